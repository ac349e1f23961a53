"""What the GM takes back, in the order in which people really do things, is in no later read of any version."""

import json
from typing import get_args

import msgspec
import pytest
from msgspec.structs import replace

from tests.support.api import DUEL, START, Seat
from tests.support.waiting import until
from tests.webhooks.receiver import Receiver
from upcount.encounters.entries import make_entry
from upcount.encounters.seats import ADMIN
from upcount.encounters.snapshot import Transition, snapshot_after
from upcount.encounters.visibility import show_events
from upcount.rules.history import play_over
from upcount.rules.play import create
from upcount_schemas.encounters import NewEncounter
from upcount_schemas.events import Declared, Engaged, Resolved, Result
from upcount_schemas.report import ReportFormat

LICH = {"id": "lich", "name": "Lich King", "side": "undead", "hp": 8765, "hd": 9}
JOIN, UNDO, REDO = {"type": "join", "combatant": LICH}, {"type": "undo"}, {"type": "redo"}
JOIN_HIDDEN = {"type": "join", "combatant": LICH | {"hidden": True}}
BEGIN, WOUND = {"type": "start"}, {"type": "damage", "target": "lich", "amount": 1}
DEN = {
    "name": "Den",
    "ruleset": "coop",
    "combatants": [
        {"id": "ann", "name": "Ann", "side": "party", "luck": 6},
        {"id": "ogre", "name": "Ogre", "side": "foes", "hd": 2},
        {"id": "rat", "name": "Rat", "side": "foes", "hd": 1},
    ],
}


def edit(**changes):
    return {"type": "edit", "actor": "lich", "changes": changes}


HIDE, REVEAL = edit(hidden=True), edit(hidden=False)


@pytest.fixture
async def api(replica):
    return await replica(webhook_allow_private=True)


async def played(api, *steps, ruleset="incrementing"):
    combatants = [one | {"luck": 6} for one in DUEL["combatants"]]
    gm = await api.create(DUEL | {"ruleset": ruleset, "combatants": combatants})
    for step in steps:
        await gm.send(step)
    return gm


async def all_that_a_player_can_read(gm):
    """In lower case: the events, every version, the stream from its start, the reports, and a new webhook's backlog."""
    player, version = await gm.invite("player", "ann"), (await gm.get())["version"]
    seen = [await player.events(), *[await player.get(version=then) for then in range(1, version + 1)]]
    async with player.stream(after=0, state="true") as stream:
        seen += [*await stream.until(version), await stream.message()]
    for format in get_args(ReportFormat):
        seen.append((await player.call("GET", "/report", format=format)).body.decode())

    async def caught_up():
        return all(webhook["delivered"] == version for webhook in (await gm.get("/webhooks"))["webhooks"])

    receiver = await Receiver().start()
    try:
        for format in ("json", "discord"):
            await gm.post("/webhooks", {"url": receiver.url, "role": "player", "format": format, "after": 0})
        await until(caught_up)
    finally:
        await receiver.stop()
    return json.dumps([seen, [one.json for one in receiver.received]]).lower()


async def lines(gm):
    return [event["text"] for event in await (await gm.invite("spectator")).events() if "text" in event]


async def forked(gm, version):
    opened = await gm.post("/forks", {"version": version})
    return Seat(gm.http, opened["id"], opened["gm_token"])


ORDERS = {
    "hidden in setup": [JOIN, HIDE, BEGIN],
    "hurt in setup, then hidden": [JOIN, WOUND, HIDE, BEGIN],
    "hidden after the roll": [JOIN, BEGIN, HIDE],
    "added in mid-fight, then hidden": [BEGIN, JOIN, HIDE],
    "removed, and added hidden": [JOIN, {"type": "leave", "actor": "lich"}, JOIN_HIDDEN],
    "its joining undone": [BEGIN, JOIN, UNDO],
    "its reveal undone": [JOIN_HIDDEN, BEGIN, WOUND, REVEAL, UNDO],
    "revealed, and hidden again": [JOIN_HIDDEN, BEGIN, WOUND, REVEAL, HIDE],
    "its reveal and its part undone": [JOIN_HIDDEN, BEGIN, REVEAL, WOUND, UNDO, UNDO],
    "its part undone, then hidden": [JOIN, BEGIN, WOUND, UNDO, HIDE],
    "the start undone, then hurt and hidden": [JOIN, BEGIN, UNDO, WOUND, HIDE],
    "its hiding undone and redone": [JOIN, HIDE, UNDO, REDO],
    "its reveal redone and undone": [JOIN_HIDDEN, REVEAL, UNDO, REDO, UNDO],
}


@pytest.mark.parametrize(
    ("order", "ruleset"),
    [*((order, "incrementing") for order in ORDERS), ("hidden after the roll", "coop"), ("its reveal undone", "coop")],
)
async def test_one_hidden_before_it_takes_part_is_named_by_no_read(api, order, ruleset):
    gm = await played(api, *ORDERS[order], ruleset=ruleset)
    seen = await all_that_a_player_can_read(gm)
    assert "lich" not in seen and "undead" not in seen and "ann joins" in seen
    assert "Lich King joins" in json.dumps(await gm.events())


@pytest.mark.parametrize(
    "steps",
    [
        [JOIN, BEGIN, WOUND, HIDE],
        [JOIN, BEGIN, {"type": "declare", "actor": "lich", "action": "dash"}, HIDE],
        [JOIN, BEGIN, {"type": "leave", "actor": "lich"}],
        [JOIN, HIDE, UNDO],
        [JOIN, UNDO, REDO],
        [JOIN, BEGIN, WOUND, UNDO, REDO, HIDE],
    ],
)
async def test_what_is_not_taken_back_stays_in_the_log(api, steps):
    assert "Lich King joins the side undead" in await lines(await played(api, *steps))


async def test_a_later_reveal_does_not_bring_the_dropped_line_back(api):
    told = await lines(await played(api, JOIN, HIDE, BEGIN, REVEAL))
    assert [line for line in told if "Lich" in line] == ["Lich King comes into view"]


@pytest.mark.parametrize(
    "steps",
    [
        [{"type": "join", "combatant": LICH | {"open_stats": True}}, edit(open_stats=False)],
        [JOIN, BEGIN, WOUND, WOUND, edit(hp=8765), edit(open_stats=True), UNDO],
    ],
)
async def test_figures_that_were_opened_by_mistake_are_taken_back(api, steps):
    seen = await all_that_a_player_can_read(await played(api, *steps))
    assert ": 8765" not in seen and "lich king joins" in seen


@pytest.mark.parametrize(
    "steps",
    [
        [JOIN, edit(name="Stranger")],
        [JOIN_HIDDEN, edit(name="Stranger"), REVEAL, BEGIN, WOUND, edit(name="Lich King"), UNDO],
    ],
)
async def test_a_name_that_was_shown_by_mistake_is_taken_back(api, steps):
    seen = await all_that_a_player_can_read(await played(api, *steps))
    assert "lich king" not in seen and "stranger" in seen


async def test_an_open_screen_learns_that_it_must_read_the_log_again(api):
    gm = await played(api, JOIN)
    async with (await gm.invite("spectator")).stream(state="true") as stream:
        assert "revised_at" not in await stream.message()
        revisions = []
        for command in (HIDE, {"type": "note", "text": "Ready?"}, UNDO):
            version = (await gm.send(command))["version"]
            await stream.until(version)
            revisions.append((await stream.message())["revised_at"] - version)
    assert revisions == [0, -1, 0]


async def test_a_repeated_request_is_answered_without_what_was_taken_back_since(api):
    gm = await played(api, JOIN)
    ann, note, once = await gm.invite("player", "ann"), {"type": "note", "text": "Hi"}, {"Idempotency-Key": "once"}
    assert "lich" in json.dumps(await ann.send(note, headers=once))
    await gm.send(HIDE)
    assert "lich" not in json.dumps(await ann.send(note, headers=once))


async def test_it_stays_taken_back_in_forks_the_next_fight_and_a_replica_that_starts_cold(api, replica):
    gm = await played(api, JOIN)
    shown = (await gm.get())["version"]
    hidden = (await gm.send(HIDE))["version"]
    await gm.send(*[{"type": "note", "text": "Enough for a snapshot"}] * 120)
    following = await gm.post("/next", {"name": "Next", "keep": ["ann", "lich"]})
    copies = [await forked(gm, shown), await forked(gm, hidden), Seat(gm.http, following["id"], gm.token)]
    for copy in copies:
        assert "lich" not in await all_that_a_player_can_read(copy)
    assert "Lich" not in " ".join(await lines(gm.through(await replica())))
    assert (await api.call("POST", "/v1/imports", (await copies[0].call("GET", "/export")).body)).status == 201


async def test_a_secret_miss_in_coop_does_not_say_whom_its_maker_faces(api):
    gm = await api.create(DEN)
    await gm.send(BEGIN, {"type": "retime", "actor": "ann", "initiative": 40})
    spectator, before = await gm.invite("spectator"), (await gm.get())["version"]
    await gm.send(
        {"type": "declare", "actor": "ann", "action": "attack", "target": "rat", "secret": True},
        {"type": "resolve", "actor": "ann", "outcome": {"hit": False}},
    )
    assert '"rat"' not in json.dumps(await spectator.get("/events", after=before))
    assert (await spectator.get())["combatants"][0]["opponent"] == "ogre"


@pytest.mark.parametrize(("hit", "told"), [(False, ""), (True, "Ann faces Rat")])
def test_an_older_log_does_not_say_whom_a_secret_miss_was_aimed_at(hit, told):
    """The first release had an attacker face its target even then."""
    opening = create(msgspec.convert(DEN, NewEncounter), seed_hash="")
    step, entry = make_entry(None, ADMIN, opening.events, 0)
    before = snapshot_after(None, [step], entry.hash, opening.fight)
    declared = Declared("ann", "attack", "rat", ("rat",), secret=True, kind="weapon")
    blow = [declared, Resolved("ann", "attack", (Result("rat", hit),)), Engaged("ann", "rat")]
    step, entry = make_entry(before, ADMIN, blow, 0)
    after = snapshot_after(before, [step], entry.hash, play_over(before.fight, [step]))
    assert show_events(replace(ADMIN, role="spectator"), Transition(before, step, after))[-1].text == told


async def test_a_duel_with_nothing_taken_back_is_never_revised(api):
    gm = await played(api, START, {"type": "damage", "target": "orc", "amount": 1}, UNDO, REDO)
    assert "revised_at" not in await (await gm.invite("spectator")).get()


async def test_a_withdrawn_note_and_an_old_name_are_in_no_later_read(api):
    gm = await api.create(DUEL | {"name": "The lich's ambush"})
    (note,) = (await gm.send({"type": "note", "text": "The lich is behind the door"}))["events"]
    await gm.send(START, {"type": "rename", "name": "Still the lich"})
    await gm.send({"type": "withdraw_note", "note": note["seq"]}, {"type": "rename", "name": "A quiet room"})
    state = (await gm.send(UNDO))["state"]
    assert (state["status"], state["name"]) == ("setup", "A quiet room")
    assert [one["name"] for one in (await api.get("/v1/encounters"))["encounters"]] == ["A quiet room"]
    for fight in (gm, await forked(gm, note["seq"])):
        assert "lich" not in await all_that_a_player_can_read(fight) and note in await fight.events()


async def test_only_a_note_can_be_withdrawn_and_only_by_the_gm(api):
    gm = await played(api, {"type": "note", "text": "Hello"})
    version = (await gm.get())["version"]
    for seq in (version - 1, version + 1):
        assert (await gm.attempt({"type": "withdraw_note", "note": seq})).refusal == (422, "not_a_note")
    ann = await gm.invite("player", "ann")
    assert (await ann.attempt({"type": "withdraw_note", "note": version})).refusal == (403, "forbidden")


async def test_the_figures_of_one_put_in_the_party_by_mistake_are_taken_back(api):
    gm = await played(api, {"type": "join", "combatant": LICH | {"side": "party"}}, edit(side="undead"))
    assert ": 8765" not in await all_that_a_player_can_read(gm)
