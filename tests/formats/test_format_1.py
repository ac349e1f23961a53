"""Files that Upcount 1.0.0 wrote, which every later one must open whole.

Never make them again: where one of these tests fails, the code has broken what people have on their disks. A new format
gets a folder of its own. `served.json` has the tokens, and an outline of each state as it was served at the time.
"""

import json

import pytest

from tests.formats.samples import copy_of_data, restore
from tests.support.api import Seat
from tests.support.exports import SAMPLES, exported, imported, outline, sample
from upcount import datadir
from upcount.audit.proof import Proof, revealed_seeds
from upcount.embedded import embedded_redis

SERVED = json.loads((SAMPLES / "served.json").read_text(encoding="utf-8"))


async def assert_equal_at_every_version(seat, outlines):
    ends = {state["version"]: state for state in outlines}
    expected = outlines[0]
    for version in range(1, max(ends) + 1):
        expected = ends.get(version, expected)
        assert outline(await seat.get(version=version)) == expected


async def assert_the_server_is_whole(api):
    listed = (await api.get("/v1/encounters"))["encounters"]
    assert [summary["id"] for summary in listed] == [SERVED[name]["id"] for name in ("coop", "next", "count")]
    seats = {name: Seat(api.http, fight["id"], fight["gm_token"]) for name, fight in SERVED.items()}
    for name, seat in seats.items():
        await assert_equal_at_every_version(seat, SERVED[name]["states"])
    for name in ("count", "coop"):
        assert (await exported(seats[name])).splitlines()[1:] == sample(name).splitlines()[1:]
    for name in ("count", "next"):
        player = Seat(api.http, seats[name].id, SERVED["count"]["player_token"])
        assert (await player.get("/me"))["combatants"] == ["ann"]
        assert [hook["id"] for hook in (await seats[name].get("/webhooks"))["webhooks"]] == SERVED[name]["webhooks"]
    await seats["coop"].send({"type": "end"})
    assert (await seats["coop"].get())["seed"] == SERVED["coop"]["secret_seed"]


@pytest.mark.parametrize("name", ["count", "coop"])
async def test_an_export_imports(api, name):
    await assert_equal_at_every_version(await imported(api, sample(name)), SERVED[name]["states"])


@pytest.mark.parametrize("name", ["count", "coop"])
def test_an_export_verifies(name):
    with (SAMPLES / f"{name}.jsonl").open("rb") as file:
        proof = Proof([*SERVED[name].get("earlier_seeds", ()), *revealed_seeds(file)])
        heads = [transition.after.head for _, transition in proof.check(file)]
    assert heads == [state["head"] for state in SERVED[name]["states"]]
    assert sum(stretch.rolls for stretch in proof.stretches if stretch.seed) == SERVED[name]["derived_rolls"] > 0


async def test_a_backup_restores(api):
    await restore(api, SAMPLES)
    await assert_the_server_is_whole(api)


async def test_a_request_from_before_the_backup_gets_its_first_answer(api):
    """Only the backup can show this: the data directory's copy of the receipt expires, as receipts do."""
    await restore(api, SAMPLES)
    fight, key = SERVED["count"], {"Idempotency-Key": "last"}
    gm = Seat(api.http, fight["id"], fight["gm_token"])
    answer = await gm.send({"type": "end"}, headers=key)
    assert [(event["seq"], event["type"]) for event in answer["events"]] == [(40, "ended")]
    assert outline(answer["state"]) == fight["states"][-2]
    assert (await gm.attempt({"type": "undo"}, headers=key)).refusal == (422, "idempotency_key_reused")
    assert outline(await gm.get()) == fight["states"][-1]


async def test_a_data_directory_opens(replica, tmp_path):
    data_dir = copy_of_data(SAMPLES, tmp_path)
    assert datadir.lasting_admin_key(data_dir) == "the-admin-key-of-the-sample"
    async with embedded_redis(data_dir) as url:
        await assert_the_server_is_whole(await replica(redis_url=url))
