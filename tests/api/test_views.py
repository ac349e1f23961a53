"""A seat's view: by itself, in a reply and on the stream, whole or as a patch."""

import json
import random
from contextlib import AsyncExitStack

import pytest

from tests.support.api import DUEL, START
from tests.support.random_play import FEW_FIGHTS, random_command, random_encounter
from tests.support.views import Viewer
from upcount.api.routes import views
from upcount.rules.dice import seeded

HURT = {"type": "damage", "target": "orc", "amount": 1}
ADVANCE = {"type": "advance"}


@pytest.fixture
async def gm(api):
    gm = await api.create()
    await gm.send(START)
    return gm


@pytest.fixture
async def landing(gm):
    """Ann's blow is due, and once it has landed there is nothing to decide until the orc's spell."""
    spell = {"type": "declare", "actor": "orc", "action": "spell", "cost": 20}
    await gm.send({"type": "declare", "actor": "ann", "action": "attack", "target": "orc"}, spell, ADVANCE)
    return {"type": "resolve", "actor": "ann", "outcome": {"hit": False}, "repeat": True}


async def viewer_of(seat):
    viewer = Viewer()
    viewer.take(await seat.get("/view"))
    return viewer


async def check(seat, viewer, state):
    """The view is what the four routes that it stands for would give."""
    view = viewer.view
    assert viewer.state == state
    assert view["seat"] == await seat.get("/me")
    if view["seat"]["role"] == "spectator":
        assert "choices" not in view
    else:
        actor = view["choices"]["actor"]
        assert view["choices"] == await seat.get("/choices", **{"actor": actor} if actor else {})
    assert view.get("undo_preview") == (await seat.get("/undo") if view["seat"]["role"] == "gm" else None)


@pytest.mark.parametrize(("system", "seed", "game"), FEW_FIGHTS)
async def test_a_patched_state_is_the_whole_state_for_every_seat(api, replica, monkeypatch, system, seed, game):
    monkeypatch.setattr("upcount.encounters.commands.seeded", lambda _: seeded("seed"))
    rng, elsewhere = random.Random(seed), await replica()
    gm = await api.create(random_encounter(rng, system, game))
    state = await gm.get()
    ids = [one["id"] for one in state["combatants"]]
    mover = await gm.invite("player", ids[0])
    seats = [gm, mover, (await gm.invite("player", *ids[:2])).through(elsewhere), await gm.invite("spectator")]
    followers, askers, sender = [Viewer() for _ in seats], [Viewer() for _ in seats], await viewer_of(gm)
    async with AsyncExitStack() as stack:
        streams = [await stack.enter_async_context(seat.stream(view="true")) for seat in seats]
        for turn in range(70):
            if turn % 10 == 9:
                role = rng.choice(["player", "player", "spectator", "gm"])
                own = [rng.choice(state["combatants"])["id"]] if role == "player" else []
                (await gm.call("PATCH", f"/tokens/{mover.token_id}", {"role": role, "combatants": own})).ok()
            command = random_command(rng, state) if turn % 10 != 9 else {"type": "note", "text": "Move up"}
            reply = await gm.attempt(command, headers=sender.since, view="true", auto_advance="true")
            if reply.status != 200:
                continue
            state = await gm.get()
            assert "patch" in reply.json["view"] and sender.take(reply.json["view"]) == state
            for seat, stream, follower, asker in zip(seats, streams, followers, askers, strict=True):
                whole = await seat.get()
                await follower.follow(stream, lambda viewer, head=state["head"]: viewer.state["head"] == head)
                assert follower.state == whole
                if rng.random() < 0.3:  # so that each has gaps, some beyond the steps that are kept in memory
                    asker.take((await seat.call("GET", "/view", headers=asker.since)).ok())
                    assert asker.view["tag"] == follower.view["tag"]
                    await check(seat, asker, whole)
                    await check(seat, follower, whole)
    assert all(viewer.patches > 3 for viewer in followers + askers)


async def test_a_patch_holds_only_what_changed(gm):
    viewer = await viewer_of(gm)
    applied = await gm.send(HURT, headers=viewer.since, view="true")
    paths = {operation["path"] for operation in applied["view"]["patch"]}
    of_the_orc = {f"/combatants/1/{field}" for field in ("hp", "health", "sheet/hp")}
    assert paths == {"/version", "/head", "/undo_step"} | of_the_orc
    assert "state" not in applied and [event["type"] for event in applied["events"]] == ["damaged"]


async def test_one_who_leaves_and_comes_back_moves_nobody_else(gm):
    viewer = await viewer_of(gm)
    for command, op in (({"type": "leave", "actor": "ann"}, "remove"), ({"type": "undo"}, "add")):
        view = (await gm.send(command, headers=viewer.since, view="true"))["view"]
        roster = [(one["op"], one["path"]) for one in view["patch"] if one["path"].startswith("/combatants")]
        assert roster == [(op, "/combatants/0")] and viewer.take(view) == await gm.get()


@pytest.mark.parametrize("tag", ["", "nonsense", "0-" + "0" * 16, "2-" + "0" * 16, "999-" + "0" * 16, "9" * 5000])
async def test_an_unknown_tag_gets_the_whole_state(gm, tag):
    assert (await gm.call("GET", "/view", headers={"View-Since": tag})).ok()["state"] == await gm.get()


async def test_the_tag_of_a_copy_that_the_seat_cannot_read_is_unknown(api):
    gm = await api.create()
    player = await gm.invite("player", "ann")
    seen = await viewer_of(player)
    await gm.send({"type": "edit", "actor": "orc", "changes": {"hidden": True}})
    for other in (seen, await viewer_of(gm)):
        reply = await player.call("GET", "/view", headers=other.since)
        assert reply.ok()["state"] == await player.get() and b"orc" not in reply.body


async def test_a_repeated_request_gets_its_first_events_and_the_view_as_it_stands(gm):
    viewer = await viewer_of(gm)
    once = {"Idempotency-Key": "once", **viewer.since}
    first = await gm.send(HURT, headers=once, view="true")
    await gm.send(HURT)
    again = await gm.send(HURT, headers=once, view="true")
    assert (again["version"], again["events"]) == (first["version"], first["events"])
    assert viewer.take(again["view"]) == await gm.get() and viewer.patches == 1


async def test_the_choices_are_the_actors_or_else_of_whoever_is_waited_for(gm):
    both, ann = await gm.invite("player", "ann", "orc"), await gm.invite("player", "ann")

    async def actor(seat, **query):
        return (await seat.get("/view", **query))["choices"]["actor"]

    await gm.send({"type": "declare", "actor": "ann", "action": "dash"})
    assert [await actor(seat) for seat in (gm, both, ann)] == ["orc", "orc", "ann"]
    assert [await actor(gm, actor="ann"), await actor(both, actor="ann")] == ["ann", "ann"]
    assert [await actor(gm, actor="nobody"), await actor(ann, actor="orc")] == ["orc", "ann"]
    await gm.send({"type": "declare", "actor": "orc", "action": "move"})
    assert await actor(gm) == "orc"  # Next is about nobody, and the orc lands first
    left = await gm.send({"type": "leave", "actor": "orc"}, view="true", actor="orc")
    assert left["view"]["choices"]["actor"] == "ann"


async def test_a_stream_tells_of_a_new_seat_with_no_step(gm, monkeypatch):
    monkeypatch.setattr("upcount.encounters.feeds._POLL_SECONDS", 0.05)
    player, viewer = await gm.invite("player", "ann"), Viewer()
    async with player.stream(view="true") as stream:
        viewer.take(await stream.message())
        await gm.call("PATCH", f"/tokens/{player.token_id}", {"combatants": ["orc"]})
        viewer.take(await stream.message())
    await check(player, viewer, await player.get())
    assert viewer.view["choices"]["actor"] == "orc"


async def test_a_stream_can_leave_out_the_choices_that_the_tokens_own_reply_brings(gm):
    other, lean, full = await gm.invite("gm"), Viewer(), Viewer()
    await gm.send(HURT)
    async with gm.stream(view="true", choices="others") as stream, gm.stream(view="true") as usual:
        lean.take(await stream.message())
        assert lean.view["choices"]
        for sender in (gm, other, gm):
            version = (await sender.send(HURT))["version"]
            for viewer, followed in ((lean, stream), (full, usual)):
                await viewer.follow(followed, lambda viewer, version=version: viewer.state["version"] == version)
            assert full.view["choices"] and lean.state == full.state
            assert lean.view.get("choices") == (None if sender is gm else full.view["choices"])
    assert (await gm.call("GET", "/stream", choices="others")).status == 400


async def test_a_stream_starts_with_the_last_events_and_resumes_with_a_whole_view(gm):
    events = await gm.events()
    for query, first in (({"last": 2}, len(events) - 2), ({"last": 999}, 0), ({"last": 2, "after": 1}, 1)):
        async with gm.stream(view="true", **query) as stream:
            *backlog, view = await Viewer().follow(stream, lambda viewer: True)
            assert backlog == events[first:] and view["state"] == await gm.get()
            assert stream.reply.headers["ETag"] == f'"{first}"'


@pytest.mark.parametrize(("accepted", "encoding"), [("gzip", "gzip"), ("identity", None)])
async def test_a_view_is_compressed_for_a_client_that_accepts_it(api, accepted, encoding):
    notes = random.Random(0).randbytes(1500).hex()
    gm = await api.create(DUEL | {"combatants": [{"name": "Rat", "side": "rats", "quantity": 30, "notes": notes}]})
    headers, state = {"Accept-Encoding": accepted}, await gm.get()
    assert len(json.dumps(state)) > 64 * 1024  # so it is compressed in a thread
    async with gm.stream(headers, view="true") as stream:
        stream.reply.content._high_water = 2**20  # the longest frame that aiohttp will read
        assert (await stream.message())["state"] == state
        assert stream.reply.headers.get("Content-Encoding") == encoding
    reply = await gm.call("GET", "/view", headers=headers)
    assert reply.json["state"] == state and reply.headers.get("Content-Encoding") == encoding


async def test_parameters_that_do_not_go_together_are_refused(gm):
    version = (await gm.get())["version"]
    for query in ({"view": "true", "dry_run": "true"}, {"auto_advance": "true", "dry_run": "true"}, {"actor": "ann"}):
        assert (await gm.attempt(HURT, **query)).refusal == (400, "invalid_request")
    assert (await gm.call("GET", "/stream", view="true", state="true")).refusal == (400, "invalid_request")
    player = await gm.invite("player", "ann")
    assert (await player.attempt({"type": "wait", "actor": "ann"}, auto_advance="true")).refusal == (403, "forbidden")
    assert (await gm.get())["version"] == version


async def test_a_quiet_advance_comes_with_its_step_once_and_one_undo_takes_back_both(gm, landing):
    before, once = await gm.get(), {"Idempotency-Key": "once"}
    applied = await gm.send(landing, headers=once, auto_advance="true")
    assert [event["type"] for event in applied["events"]] == ["resolved", "declared", "advanced"]
    assert applied["state"] == await gm.get() and applied["state"]["count"] > before["count"]
    assert await gm.send(landing, headers=once, auto_advance="true") == applied
    undone = (await gm.send({"type": "undo"}))["state"]
    assert (undone["count"], undone["combatants"]) == (before["count"], before["combatants"])


async def test_no_advance_passes_over_a_decision_or_another_step(gm, landing):
    undecided = await gm.send(landing | {"repeat": False}, auto_advance="true")
    assert [event["type"] for event in undecided["events"]] == ["resolved"]
    await gm.send({"type": "undo"})

    once = {"Idempotency-Key": "once"}
    first = await gm.send(landing, headers=once)
    later = await gm.send(HURT)
    assert await gm.send(landing, headers=once, auto_advance="true") == first
    assert (await gm.get())["version"] == later["version"]


@pytest.mark.parametrize("command", [{"type": "undo"}, {"type": "note", "text": "Rain"}])
async def test_no_advance_follows_a_step_that_it_cannot_continue(gm, landing, command):
    await gm.send(landing)
    if command["type"] == "undo":
        await gm.send(ADVANCE)
    assert len((await gm.send(command, auto_advance="true"))["events"]) == 1
    assert (await gm.get("/choices"))["next"]["quiet"]


@pytest.mark.parametrize("sends", [False, True])
async def test_a_seat_that_changes_while_its_old_copy_is_rebuilt_sees_no_later_secret(gm, monkeypatch, sends):
    player, state_tagged = await gm.invite("player", "ann", "orc"), views.state_tagged

    async def meanwhile(*arguments):
        (await gm.call("PATCH", f"/tokens/{player.token_id}", {"combatants": ["ann"]})).ok()
        await gm.send({"type": "declare", "actor": "orc", "action": "Doom", "cost": 9, "secret": True})
        return await state_tagged(*arguments)

    monkeypatch.setattr(views, "state_tagged", meanwhile)
    dash = {"type": "declare", "actor": "ann", "action": "dash"}
    view = (await player.send(dash, view="true"))["view"] if sends else await player.get("/view")
    assert "Doom" not in json.dumps(view) and view["state"] == await player.get()
