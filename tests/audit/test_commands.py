"""Export, import, fork and replay on the command line."""

import re

import pytest
from redis import RedisError

from tests.support.api import Seat
from tests.support.exports import exported, play_demo, play_duel, states
from tests.support.redis import RedisProcess
from upcount.audit import export
from upcount.cli.safe_files import writing
from upcount.cli.terminal import Failure
from upcount.log.store import Gone


def seat_in(api, told):
    return Seat(api.http, re.search(r"ID: +(\w+)", told)[1], re.search(r"GM token: (\w+)", told)[1])


@pytest.mark.parametrize("demo", ["skeletons", "orcs"])
async def test_a_demo_survives_export_verify_import_and_replay(api, replica, upcount, tmp_path, demo):
    gm, file = await play_demo(api, demo), tmp_path / "fight.jsonl"
    before, state = await states(gm), await gm.get()
    await upcount("export", gm.id, "-o", file, at=api)
    assert f"vouches for all up to version {state['version']}" in await upcount("verify", file, "--head", state["head"])
    with RedisProcess(tmp_path / "empty") as empty:
        other = await replica(redis_url=empty.url)
        copy = seat_in(other, await upcount("import", file, at=other))
        assert await states(copy, len(before)) == before
        told = await upcount("replay", copy.id, "--version", state["version"], at=other)
        assert told == await upcount("replay", gm.id, at=api)
        publics = [await seat.invite("spectator") for seat in (gm, copy)]
        assert await states(publics[0]) == await states(publics[1], len(before))


async def test_an_export_goes_through_a_pipe(api, upcount):
    gm = await play_duel(api)
    piped = await upcount("export", gm.id, at=api, key=gm.token)
    assert piped.encode() == await exported(gm)
    assert "Imported Duel at Höllental" in await upcount("import", "-", at=api, input=piped.encode())


async def test_an_export_replaces_no_file_unasked_and_leaves_none_behind(api, upcount, tmp_path):
    gm, file = await play_duel(api), tmp_path / "fight.jsonl"
    player = await gm.invite("player")
    assert "Only the GM" in await upcount("export", gm.id, "-o", file, at=api, key=player.token, status=1)
    assert list(tmp_path.iterdir()) == []
    file.write_text("mine")
    assert "already exists" in await upcount("export", gm.id, "-o", file, at=api, status=1)
    await upcount("export", "nosuch", "-o", file, "--force", at=api, status=1)
    assert file.read_text() == "mine"
    await upcount("export", gm.id, "-o", file, "--force", at=api)
    assert file.read_bytes() == await exported(gm)
    assert list(tmp_path.iterdir()) == [file]
    assert "can't be written" in await upcount("export", gm.id, "-o", tmp_path / "no" / "such", at=api, status=1)


def test_a_file_that_appears_meanwhile_is_kept(tmp_path):
    file = tmp_path / "fight.jsonl"
    with pytest.raises(Failure, match="already exists"), writing(file, force=False) as draft:
        draft.write(b"new")
        file.write_text("mine")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["mine"]


async def test_a_fork_is_of_the_latest_version_unless_told(api, upcount):
    gm = await play_duel(api, end=False)
    told = await upcount("fork", gm.id, at=api, key=gm.token)
    assert f"at version {(await gm.get())['version']} " in told
    early = seat_in(api, await upcount("fork", gm.id, "--version", 1, at=api))
    assert (await early.get())["status"] == "setup"
    assert "no version 999" in await upcount("fork", gm.id, "--version", 999, at=api, status=1)


async def test_a_replay_says_who_sent_what_fell_and_why(api, upcount):
    gm = await play_duel(api, end=False)
    issued = await gm.post("/tokens", {"role": "player", "name": "Pat", "combatants": ["ann"]})
    await Seat(api.http, gm.id, issued["token"]).send({"type": "cancel", "actor": "ann"})
    await gm.send({"type": "add_condition", "target": "ann", "name": "slowed", "modifiers": {"cost": 2}})
    await gm.send({"type": "declare", "actor": "ann", "action": "attack", "target": "orc", "dice": {"cost": [3]}})
    told = await upcount("replay", gm.id, at=api)
    assert "[Player Pat] Ann cancels the attack" in told
    assert re.search(r"\[GM\] The side party rolls (\d+) .*\n +The service rolled 1d\d+ for party: \1\n", told)
    assert re.search(r"The table rolled 1d\d for cost: 3\n +Cost \d+: \w+ \d+ \(1d\d[+\d]*\), slowed \+2\n", told)


async def test_a_replay_marks_what_stood_undone_at_its_version(api, upcount):
    gm = await play_duel(api, end=False)
    before = (await gm.send({"type": "note", "text": "Still true"}))["version"]
    undone = (await gm.send({"type": "undo"}))["version"]
    await gm.send({"type": "redo"})
    marked = re.findall(r"\(undone\) (.*?) at ", await upcount("replay", gm.id, "--version", undone, at=api))
    assert marked == ["[GM] Orc declares attack (spear thrust)"]
    assert "(undone)" not in await upcount("replay", gm.id, at=api)
    assert "undone" not in await upcount("replay", gm.id, "--version", before, at=api)


async def test_a_players_replay_has_only_what_players_saw(api, upcount):
    gm = await play_duel(api, end=False)
    await gm.send({"type": "join", "combatant": {"name": "Lurker", "side": "orcs", "hidden": True}})
    await gm.send({"type": "note", "text": "A trap", "secret": True})
    whole = await upcount("replay", gm.id, at=api)
    public = await upcount("replay", gm.id, at=api, key=(await gm.invite("player", "ann")).token)
    for secret in ("Lurker", "A trap", "The table rolled"):
        assert secret in whole
        assert secret not in public


async def test_a_replay_tells_unnamed_players_apart(api, upcount):
    gm = await play_duel(api, end=False)
    players = [await gm.invite("player") for _ in range(2)]
    for player in players:
        await player.send({"type": "note", "text": "Hello"})
    assert re.findall(r"\[Player (\w+)\]", await upcount("replay", gm.id, at=api)) == [one.token_id for one in players]


async def test_a_version_yet_to_come_is_not_blamed_on_the_id(api, upcount):
    gm = await play_duel(api)
    assert "upcount list" not in await upcount("replay", gm.id, "--version", 999, at=api, status=1)
    assert "upcount list" in await upcount("replay", "0" * 14, at=api, status=1)


@pytest.mark.parametrize("demo", ["skeletons", "orcs"])
async def test_an_export_is_simulated_as_its_fight_is(api, upcount, tmp_path, demo):
    gm, file = await play_demo(api, demo), tmp_path / "fight.jsonl"
    await upcount("export", gm.id, "-o", file, at=api)
    options = ("--runs", 5, "--cores", 1, "--json", "--version")
    for version in (1, 20):
        assert await upcount("simulate", file, *options, version) == await upcount(
            "simulate", gm.id, *options, version, at=api
        )
    assert "no version 999" in await upcount("simulate", file, *options, 999, status=1)
    file.write_bytes(file.read_bytes()[:-9])
    assert "cut off" in await upcount("simulate", file, *options, 20, status=1)


@pytest.mark.parametrize("fault", [Gone(), RedisError()])
async def test_an_export_that_breaks_off_leaves_no_file(api, upcount, tmp_path, monkeypatch, fault):
    async def write(archive, id, now):
        yield b"{}\n"
        raise fault

    monkeypatch.setattr(export, "write", write)
    await upcount("export", (await api.create()).id, "-o", tmp_path / "fight.jsonl", at=api, status=1)
    assert not list(tmp_path.iterdir())
