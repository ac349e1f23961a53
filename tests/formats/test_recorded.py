"""Each sample that `record.py` made opens whole, plays on and verifies."""

import io

import pytest

from tests.formats.outlines import narrowed, served_outline
from tests.formats.samples import FOLDER, copy_of_data, lines_of, logs_in, restore
from tests.support.api import Api, Seat
from tests.support.campaigns import END, ORC, UNDO, seat_at
from tests.support.exports import exported, imported, parsed, version_of
from upcount.audit.proof import Proof, revealed_seeds
from upcount.datadir import lasting_admin_key
from upcount.embedded import embedded_redis

SAMPLES = sorted(path.parent for path in FOLDER.glob("*/served.jsonl"))
every_sample = pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)


async def assert_no_field_is_lost(seat, steps):
    """A stored struct passes over a field that it doesn't know, so one that was renamed would go in silence."""
    stored = [event for line in steps for event in line["step"]["events"]]
    assert narrowed((await seat.events())[: len(stored)], stored) == stored


async def assert_it_plays_on_and_verifies(seat):
    """By Next, to an ending, which reveals the seed that the new rolls are checked against."""
    state = await seat.get()
    if state["status"] != "ended":
        await seat.send({"type": "join", "combatant": ORC | {"id": "newcomer", "side": "newcomers", "hd": 1}})
        await seat.send({"type": "start", "optional": True}, {"type": "roll", "formula": "1d20"})
        for _ in range(12):
            if prompt := (await seat.get("/choices"))["next"]:
                await seat.send(*prompt["commands"])
        await seat.send(END | {"optional": True})
    for path in ("/report", "/view"):
        await seat.get(path)
    proof = assert_it_verifies(await exported(seat))
    assert state["status"] == "ended" or [one for one in proof.stretches if one.rolls][-1].seed


def assert_it_verifies(export):
    proof = Proof(revealed_seeds(io.BytesIO(export)))
    heads = [transition.after.head for _, transition in proof.check(io.BytesIO(export))]
    assert heads == [line["hash"] for line in parsed(export)[1:]]
    return proof


async def assert_the_party_fights_again(gm):
    before = await gm.hp()
    fight = await gm.fight({"type": "damage", "targets": list(before), "amount": 1, "optional": True})
    await fight.send(UNDO)
    assert {one["id"]: one["hp"] for one in fight.opened["state"]["combatants"] if one["id"] in before} == before
    assert await gm.hp() != before


async def assert_the_service_is_whole(api, sample):
    for token, path, then in lines_of(sample / "served.jsonl"):
        now = await served_outline(Api(api.http, token or api.token), path)
        assert (now if "version=" in path else narrowed(now, then)) == then, path
    for path, steps in logs_in(sample / "backup.jsonl").items():
        _, _, kind, id = path.split("/")
        assert parsed((await api.call("GET", f"{path}/export")).body)[1 : len(steps) + 1] == steps
        if kind == "campaigns":  # they come last, so their fights have ended
            await assert_the_party_fights_again(seat_at(api, {"id": id, "gm_token": api.token}))
        else:
            await assert_no_field_is_lost(Seat(api.http, id, api.token), steps)
            await assert_it_plays_on_and_verifies(Seat(api.http, id, api.token))


@every_sample
async def test_the_data_directory_opens(replica, tmp_path, sample):
    async with embedded_redis(copy_of_data(sample, tmp_path)) as url:
        await assert_the_service_is_whole(await replica(redis_url=url), sample)


@every_sample
async def test_the_backup_restores(api, sample):
    await restore(api, sample)
    await assert_the_service_is_whole(api, sample)


@every_sample
async def test_a_request_from_before_the_backup_gets_its_first_answer(replica, sample):
    """Only the backup can show this: the data directory's receipts have expired."""
    api = await replica(admin_key=lasting_admin_key(sample / "data"))
    await restore(api, sample)
    for request, _ in (requests := lines_of(sample / "requests.jsonl")):
        if request[1] != "/v1/encounters":  # so that a request that was decided again would get another version
            await api.call(*request[:2], {"type": "rename", "name": "Later"} if request[0] == "POST" else {"name": "B"})
    for request, then in requests:
        assert narrowed((await api.call(*request)).ok(), then) == then


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*/export-*.jsonl")), ids=lambda path: path.parent.name)
async def test_an_export_verifies_and_imports(api, path):
    served = {read: then for token, read, then in lines_of(path.parent / "served.jsonl") if token is None}
    logs = logs_in(path)
    if (first := next(iter(logs))).startswith("/v1/campaigns"):
        del logs[first]
        gm = seat_at(api, await api.post("/v1/campaign-imports", path.read_bytes()))
        assert await gm.hp() == {hero["id"]: hero.get("hp") for hero in served[first]["party"]}
        seats = [Seat(api.http, row["id"], gm.token) for row in reversed((await gm.get("/encounters"))["encounters"])]
    else:
        assert_it_verifies(path.read_bytes())
        seats = [await imported(api, path.read_bytes())]
    for seat, (origin, steps) in zip(seats, logs.items(), strict=True):
        for version in map(version_of, steps):
            then = served.get(f"{origin}?version={version}", served[origin])
            assert await served_outline(seat, f"?version={version}") == then
        await assert_no_field_is_lost(seat, steps)
        await assert_it_plays_on_and_verifies(seat)
