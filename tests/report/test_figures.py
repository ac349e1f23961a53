"""Each combatant's figures in a report."""

from datetime import UTC, datetime, timedelta

import pytest
from msgspec.structs import replace

from tests.support.api import DUEL, START
from tests.support.table import Table
from upcount.encounters.seats import ADMIN
from upcount.encounters.snapshot import Transition, snapshot_after
from upcount.encounters.visibility import show_events, show_state
from upcount.report.builder import ReportBuilder
from upcount.report.record import FIGURES, MAX_SPANS
from upcount.rules.history import play_over
from upcount_schemas.events import Forked, Imported

ADVANCE = {"type": "advance", "force": True}
LURKER = {"id": "lurker", "name": "Lurker", "side": "orcs", "hp": 9, "hidden": True}


async def figures(seat):
    return {row["id"]: row for row in (await seat.get("/report"))["combatants"]}


def pick(row, *names):
    return tuple(row[name] for name in names)


def declare(actor, action, **more):
    return {"type": "declare", "actor": actor, "action": action, **more}


def resolve(actor, **more):
    return {"type": "resolve", "actor": actor, **more}


async def test_the_count_demo(demo):
    gm = await demo("skeletons")
    report, rows = await gm.get("/report"), await figures(gm)
    names = ("fate", "actions", "hits", "misses", "damage_dealt", "damage_taken", "ticks_acting", "ticks_waiting")
    assert pick(rows["fighter"], *names) == ("standing", 3, 3, 0, 23, 4, 15, 2)
    assert pick(rows["rogue"], *names) == ("standing", 4, 2, 0, 7, 0, 14, 3)
    assert pick(rows["skeleton-2"], *names) == ("defeated", 1, 0, 1, 0, 15, 9, 3)
    assert rows["fighter"]["combat_moves"] is None
    lane = report["swimlanes"]["lanes"][4]
    assert [(span["start"], span["end"], span["label"], span.get("outcome")) for span in lane["spans"]] == [
        (4, 9, "charge", "miss"),
        (9, 13, "attack", "lost"),
        (13, 18, "down", None),
    ]
    assert lane["marks"] == [{"at": 8, "kind": "wound", "amount": 7}, {"at": 13, "kind": "wound", "amount": 8}]


async def test_the_coop_demo(demo):
    gm = await demo("orcs")
    rows, swimlanes = await figures(gm), (await gm.get("/report"))["swimlanes"]
    assert pick(rows["p1"], "actions", "hits", "misses", "damage_dealt", "combat_moves") == (2, 1, 1, 5, 2)
    assert pick(rows["chief"], "damage_taken", "ticks_acting", "reactions") == (13, None, None)
    assert rows["p2"]["luck"] == 75  # one d6, showing 5
    thief = swimlanes["lanes"][2]["spans"]
    assert (swimlanes["unit"], thief[0]["start"], thief[0]["end"], thief[0]["outcome"]) == ("round", 1, 1.1111, "hit")
    assert [span["outcome"] for span in thief[1:]] == ["passed", "passed"]


async def test_disruption_reactions_and_willpower(api):
    ann = {**DUEL["combatants"][0], "resources": {"willpower": 2}}
    gm = await api.create({**DUEL, "combatants": [ann, DUEL["combatants"][1]]})
    await gm.send(
        START, declare("ann", "spell"), {"type": "spend", "actor": "ann", "resource": "willpower", "amount": 1}
    )
    react = {"type": "react", "actor": "orc", "reaction": "opportunity_attack", "target": "ann"}
    await gm.send({**ADVANCE, "to": 4}, {**react, "dice": {"attack": [20], "damage": [8]}})
    rows = await figures(gm)
    assert pick(rows["ann"], "spells_disrupted", "actions", "ticks_acting", "damage_taken") == (1, 0, 3, 8)
    assert pick(rows["orc"], "reactions", "damage_dealt", "ticks_waiting", "luck") == (1, 8, 3, 95.6)


async def test_a_low_cost_is_lucky(api):
    gm = await api.create({**DUEL, "ruleset": "incrementing-variable"})
    await gm.send(START, declare("ann", "move", dice={"cost": [1]}))
    assert (await figures(gm))["ann"]["luck"] == 87.5


async def test_only_steps_in_force_count(api):
    gm = await api.create()
    await gm.send(START)

    async def taken_after(*types):
        for type in types:
            await gm.send({"type": "damage", "target": "orc", "amount": type} if type in (1, 2, 4) else {"type": type})
        return (await figures(gm))["orc"]["damage_taken"]

    assert await taken_after(1, 2) == 3
    assert await taken_after("undo") == 1
    assert await taken_after("undo") == 0
    assert await taken_after("redo") == 1
    assert await taken_after(4) == 5
    assert await taken_after("undo", "undo", "redo", "redo") == 5


async def test_what_a_player_cannot_know_is_null(demo):
    rows = await figures(await (await demo("skeletons")).invite("player", "fighter"))
    assert pick(rows["fighter"], "damage_dealt", "damage_taken", "hits") == (None, 4, 3)
    assert pick(rows["skeleton-1"], "damage_dealt", "damage_taken", "luck", "dice_rolled") == (4, None, None, None)


async def test_the_hidden_are_in_no_format_and_their_past_stays_unknown(api):
    gm = await api.create({**DUEL, "combatants": [*DUEL["combatants"], LURKER]})
    player = await gm.invite("player", "ann")
    await gm.send(START, declare("lurker", "attack", target="ann"), declare("ann", "attack", target="lurker"), ADVANCE)
    await gm.send(resolve("ann"), resolve("lurker", outcome={"hit": True, "damage": 3}))
    for format in ("json", "markdown", "csv", "svg", "html"):
        assert b"lurker" in (await gm.call("GET", "/report", format=format)).body.lower()
        assert b"lurker" not in (await player.call("GET", "/report", format=format)).body.lower()
    assert (await figures(player))["ann"]["damage_taken"] == 3

    await gm.send({"type": "edit", "actor": "lurker", "changes": {"hidden": False}})
    assert set(pick((await figures(player))["lurker"], *FIGURES)) == {None}
    assert (await figures(gm))["lurker"]["damage_dealt"] == 3

    await gm.send({"type": "edit", "actor": "orc", "changes": {"hidden": True}}, {"type": "leave", "actor": "lurker"})
    assert {id: row["fate"] for id, row in (await figures(player)).items()} == {"ann": "standing", "lurker": "left"}


async def test_a_secret_action_gives_nothing_away(api):
    gm = await api.create()
    spectator = await gm.invite("spectator")
    await gm.send(START, declare("ann", "spell", label="Doom", secret=True), {**ADVANCE, "to": 3})
    await gm.send({"type": "disrupt", "target": "ann"})
    report = await spectator.get("/report")
    assert pick(report["combatants"][0], "spells_disrupted", "dice_rolled", "ticks_acting") == (None, None, 2)
    assert report["swimlanes"]["lanes"][0]["spans"] == [
        {"start": 1, "end": 3, "kind": "secret", "label": "secret", "outcome": "disrupted"}
    ]


def report_at(table, seconds):
    """The GM's report, had the table's steps come at these times."""
    builder, before = ReportBuilder(sees_all=True), None
    for step, second in zip(table.steps, seconds, strict=True):
        step = replace(step, at=(datetime(2025, 1, 1, tzinfo=UTC) + timedelta(seconds=second)).isoformat())
        after = snapshot_after(before, [step], "", play_over(before and before.fight, [step]))
        for event in show_events(ADMIN, Transition(before, step, after)):
            builder.add(event)
        before = after
    return builder.report(show_state(ADMIN, "id", before))


def test_deciding_on_the_count_runs_from_being_free_to_declaring():
    table = Table("incrementing", *DUEL["combatants"])
    steps = [START, declare("ann", "move"), {"type": "wait", "actor": "orc"}, ADVANCE, resolve("ann", repeat=True)]
    for command in [*steps, ADVANCE, resolve("ann"), declare("ann", "move")]:
        table.send(command)
    report = report_at(table, [0, 100, 104, 110, 111, 112, 113, 120, 123])
    assert [(row.decisions, row.decision_seconds) for row in report.combatants] == [(2, 7), (1, 10)]
    assert report.seconds == 23


def test_deciding_in_rounds_runs_from_the_turns_beginning():
    table = Table("coop", {"name": "a", "side": "x", "hd": 2}, {"name": "b", "side": "y", "hd": 1})
    for command in [{"type": "start"}, declare("a", "move"), resolve("a"), {"type": "advance"}]:
        table.send(command)
    report = report_at(table, [0, 10, 15, 30, 32])
    assert [(row.decisions, row.decision_seconds) for row in report.combatants] == [(1, 5), (1, 2)]


def test_a_long_fight_keeps_whole_figures_and_its_latest_spans():
    table = Table("incrementing", *DUEL["combatants"])
    table.send(START, declare("ann", "draw"))
    table.send(*[ADVANCE, resolve("ann", repeat=True)] * (MAX_SPANS + 50))
    report = report_at(table, range(3))
    assert report.combatants[0].actions == MAX_SPANS + 50
    assert (report.swimlanes.start, len(report.swimlanes.lanes[0].spans)) == (51, MAX_SPANS)


async def test_one_that_leaves_and_comes_back_keeps_its_figures(api):
    gm = await api.create()
    await gm.send(START, {"type": "damage", "target": "ann", "amount": 3}, {"type": "leave", "actor": "ann"})
    await gm.send(
        {"type": "join", "combatant": DUEL["combatants"][0]}, {"type": "damage", "target": "ann", "amount": 4}
    )
    for seat in (gm, await gm.invite("spectator")):
        assert pick((await figures(seat))["ann"], "fate", "damage_taken") == ("standing", 7)


async def test_a_report_gives_way_to_other_tables_at_each_step(api, monkeypatch):
    gm, other, played = await api.create(), await api.create(), []
    await gm.send(START, declare("ann", "draw"))
    for _ in range(20):
        await gm.send(ADVANCE, resolve("ann", repeat=True))

    async def give_way():
        played.append(await other.send({"type": "note", "text": "Still here."}))

    monkeypatch.setattr(api.service.registry.archive.pace, "keep", give_way)
    assert (await figures(gm))["ann"]["actions"] == 20
    assert len(played) >= 20


def test_a_break_is_neither_time_at_the_table_nor_time_to_decide():
    table = Table("incrementing", *DUEL["combatants"])
    for command in [START, declare("ann", "move"), declare("orc", "move"), ADVANCE]:
        table.send(command)
    week = 7 * 24 * 3600
    report = report_at(table, [0, 10, 15, week, week + 4])
    assert (report.seconds, [row.decision_seconds for row in report.combatants]) == (9, [5, 5])


@pytest.mark.parametrize("copied", [Forked(), Imported()])
def test_the_time_until_a_fight_was_copied_is_not_counted(copied):
    table = Table("incrementing", *DUEL["combatants"])
    table.send(START)
    table.send(declare("ann", "move"))
    last = table.steps[-1]
    table.steps.append(replace(last, step=last.version + 1, events=(copied,)))
    assert report_at(table, [0, 10, 15, 600]).seconds == 5


@pytest.mark.parametrize("aim", [{"target": "orc"}, {}])
async def test_an_attack_that_finds_no_target_is_drawn_as_not_landing(api, aim):
    gm = await api.create()
    await gm.send(START, declare("ann", "attack", **aim), {"type": "defeat", "target": "orc"}, ADVANCE, resolve("ann"))
    assert [span["outcome"] for span in (await gm.get("/report"))["swimlanes"]["lanes"][0]["spans"]] == ["lost"]
    assert b"didn't land" in (await gm.call("GET", "/report", format="svg")).body


async def test_a_half_is_rounded_up_as_the_table_does(api):
    gm = await api.create({**DUEL, "ruleset": "incrementing-variable"})
    await gm.send(START, declare("ann", "move", dice={"cost": [2]}))
    assert (await figures(gm))["ann"]["luck"] == 62.5
    assert b"| 63 |" in (await gm.call("GET", "/report", format="markdown")).body
