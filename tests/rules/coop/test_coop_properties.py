"""Random fights, with everyone joining, leaving, falling and changing sides."""

import contextlib
import random

import msgspec
import pytest

from tests.support.table import Table
from upcount.rules import history
from upcount.rules.coop.fight import CoopFight
from upcount.rules.coop.pools import pool_of
from upcount.rules.play import StepRefused, play
from upcount.shapes import convert
from upcount_schemas import events
from upcount_schemas.commands import Command

IDS = [f"zq{number}" for number in range(8)]
SEEDS = range(12)


def sheet(rng, id):
    common = {"id": id, "name": id.upper(), "hp": rng.randint(1, 12), "damage": "1d6", "ac": rng.choice([None, 3, 9])}
    if rng.random() < 0.3:
        return {**common, "side": rng.choice(["foes", "foes", "party"]), "hd": rng.choice([1, "½", "4+1"])}
    class_ = rng.choice(["fighter", "thief", "wizard", "cleric"])
    return {**common, "side": "party", "class": class_, "luck": rng.randint(1, 24), "int_bonus": rng.randint(-3, 3)}


def aimed(choice, target):
    if choice.aim is None:
        return choice.command
    return {**choice.command, choice.aim: [target] if choice.aim == "targets" else target}


def any_command(rng, table):
    id, other = rng.choice(IDS), rng.choice(IDS)
    if table.fight.turn and rng.random() < 0.55:
        choice = rng.choice(list(table.system.choices(table.fight, table.fight.turn)))
        return aimed(choice, rng.choice(choice.candidates or [None]))
    changes = rng.choice([{"side": "foes"}, {"side": "party"}, {"hd": 2}, {"hd": None, "luck": 9}, {"hp": 0}])
    return rng.choice(
        [
            {"type": "advance"},
            {"type": "join", "combatant": sheet(rng, id)},
            {"type": "leave", "actor": id},
            {"type": "defeat", "target": id},
            {"type": "heal", "target": id, "amount": 9},
            {"type": "revive", "target": id},
            {"type": "edit", "actor": id, "changes": changes},
            {"type": "retime", "actor": id, "initiative": rng.randint(0, 40)},
            {"type": "engage", "actor": id, "target": other},
            {"type": "form_coop", "coop": rng.choice("ab"), "members": [id, other]},
            {"type": "form_coop", "coop": rng.choice("ab"), "members": rng.sample(IDS, 3)},
            {"type": "resolve", "actor": id, "outcomes": [{"target": id, "damage": 9}, {"target": other, "heal": 1}]},
        ]
    )


def fought(seed, steps=200):
    """The same table, after each step."""
    rng = random.Random(seed)
    table = Table("coop", *(sheet(rng, id) for id in IDS[:6]), seed=str(seed))
    table.do("start")
    for _ in range(steps):
        with contextlib.suppress(StepRefused):
            table.send(any_command(rng, table))
            yield table


@pytest.mark.parametrize("seed", SEEDS)
def test_no_turn_is_skipped_or_repeated(seed):
    *_, table = fought(seed, 400)
    standing, owed, had, round = set(), [], [], 0
    for event in (event for step in table.steps for event in step.events):
        match event:
            case events.Joined(actor=id) | events.Revived(target=id):
                standing.add(id)
            case events.Left(actor=id) | events.Defeated(target=id):
                standing.discard(id)
                owed = [other for other in owed if other != id]
            case events.RoundBegan():
                assert (owed, event.round) == ([], round + 1)
                had, round = [], event.round
            case events.OrderSet():
                order = [*event.early, *event.monsters, *event.late]
                assert len(had) <= 1
                assert sorted(order) == sorted(standing)
                had = had if had == order[:1] else []
                owed = order[len(had) :]
            case events.TurnBegan(actor=None):
                assert not standing
            case events.TurnBegan():
                assert event.actor == owed.pop(0)
                had.append(event.actor)
    assert round > 5


@pytest.mark.parametrize("seed", SEEDS)
def test_the_state_always_adds_up(seed):
    for table in fought(seed):
        state = table.state
        assert state.turn in state.order if state.order else state.turn is None
        for coop in state.coops:
            assert 0 <= coop.moves_left <= coop.moves
            assert 0 <= coop.sneak_attacks_left <= coop.moves
            members = [each for each in state.combatants if each.coop == coop.id]
            assert len(members) > 1
            assert {each.id for each in members} == set(coop.members)
            assert {(each.side, each.monster) for each in members} == {(members[0].side, False)}
        for each in state.combatants:
            assert 0 <= each.moves_left == pool_of(table.fight, table.fight.combatants[each.id]).moves_left
            assert not each.defeated or (each.action is None and each.id not in state.order)
            figures = ("moves_left", "initiative", "enemy_initiative", "ac", "to_hit_bonus", "damage_bonus")
            assert all((getattr(each, name) is not None) == (name in each.why) for name in figures)
        assert "zq" not in str([each.why for each in (*state.combatants, *state.coops)]).lower()


@pytest.mark.parametrize("seed", SEEDS)
def test_a_snapshot_and_a_replay_are_the_fight_and_no_later_step_alters_one(seed):
    snapshots = [(table.fight, msgspec.json.encode(table.fight), table) for table in fought(seed)]
    assert all(msgspec.json.decode(kept, type=CoopFight) == fight for fight, kept, _ in snapshots)
    table = snapshots[-1][2]
    assert history.replay(table.steps) == table.fight


@pytest.mark.parametrize("seed", SEEDS[:4])
def test_every_button_is_accepted(seed):
    for table in fought(seed, 80):
        offered = [table.system.prompt(table.fight).commands]
        for id in table.fight.combatants:
            for choice in table.system.choices(table.fight, id):
                assert "zq" not in choice.label.lower()
                offered += [
                    [aimed(choice, target)] for target in choice.candidates[:1] + choice.candidates[-1:] or [None]
                ]
        for commands in offered:
            played = play(table.fight, convert(commands, list[Command]), step=2, source=table.source, draws=0)
            assert played.events
            assert not played.skipped


def test_a_long_fight_takes_no_more_room():
    table = Table("coop", *({"id": side, "name": side, "side": side, "hd": 9999, "ac": 20} for side in "ab"))
    table.do("start")
    sizes = []
    for _ in range(200):
        for actor, target in ("ab", "ba"):
            table.do("declare", actor=actor, action="attack", target=target)
            table.do("spend", actor=actor, coefficient="ac", outcome={"hit": True})
            table.do("resolve", actor=actor)
        sizes.append(len(msgspec.json.encode(table.fight)))
    assert sizes[199] < sizes[9] + 20  # a few more digits
