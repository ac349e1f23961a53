"""What must hold of any fight, tried on seeded random ones of every system, with each game and with none."""

import random
from functools import cache
from typing import NamedTuple, get_args

import msgspec
import pytest
from msgspec.structs import replace

from tests.support.random_play import GAMES, SYSTEMS, random_command, random_encounter
from tests.support.table import Table, as_commands
from upcount.rules import history
from upcount.rules.dice import seeded
from upcount.rules.play import StepRefused, play
from upcount.rules.systems import system_of
from upcount_schemas.commands import Command

SEEDS = range(12)
COMMANDS = 150
FIGHTS = [
    *((system, None, seed) for system in SYSTEMS for seed in (SEEDS[:3] if system == "plain" else SEEDS)),
    *((system, game, seed) for system in SYSTEMS for game in GAMES for seed in SEEDS[:3]),
]
LACKS = {
    "count": {"form_coop", "engage"},
    "coop": {"wait", "disrupt"},
    "plain": {"wait", "disrupt", "spend", "form_coop", "engage"},
}

every_fight = pytest.mark.parametrize(("system", "game", "seed"), FIGHTS)


class Move(NamedTuple):
    """One command, with the fight that it met, that fight's JSON at the time, and the steps logged by its end."""

    command: dict
    before: object
    before_json: bytes
    after: object
    accepted: bool
    steps: int


@cache
def played(system, game, seed):
    """Anything but a refusal escapes from here, and fails every property."""
    rng = random.Random(f"{system}{game or ''}{seed}")
    encounter = random_encounter(rng, system, game)
    table = Table(encounter.pop("ruleset"), *encounter.pop("combatants"), **encounter)
    moves = []
    for _ in range(COMMANDS):
        command = random_command(rng, msgspec.json.decode(msgspec.json.encode(table.state)))
        before, before_json, accepted = table.fight, msgspec.json.encode(table.fight), True
        try:
            table.send(command)
        except StepRefused:
            accepted = False
        moves.append(Move(command, before, before_json, table.fight, accepted, len(table.steps)))
    return table, moves


def running(system, game, seed, *, every):
    return [move.after for move in played(system, game, seed)[1][::every] if move.after.status == "running"]


def send(fight, *commands):
    return play(fight, as_commands(commands), step=10**6, source=seeded("aside"), draws=10**6)


def state_of(fight):
    return system_of(fight.ruleset).state(fight)


@pytest.mark.parametrize("system", SYSTEMS)
def test_random_play_is_mostly_accepted_and_sends_every_command(system):
    moves = [move for fight in FIGHTS if fight[0] == system for move in played(*fight)[1]]
    accepted = [move.command["type"] for move in moves if move.accepted]
    assert set(accepted) == {command.__struct_config__.tag for command in get_args(Command)} - LACKS[system]
    assert 0.75 * len(moves) < len(accepted) < len(moves)


@every_fight
def test_replay_equals_the_live_fight_at_every_version(system, game, seed):
    table, moves = played(system, game, seed)
    for move in moves:
        assert history.replay(table.steps[: move.steps]) == move.after


@every_fight
def test_the_count_or_round_never_falls_but_by_undo(system, game, seed):
    for move in played(system, game, seed)[1]:
        assert move.after.now >= move.before.now or move.command["type"] == "undo"


@every_fight
def test_a_refusal_changes_nothing_and_no_command_changes_the_fight_that_it_met(system, game, seed):
    for move in played(system, game, seed)[1]:
        assert msgspec.json.encode(move.before) == move.before_json
        assert move.accepted or move.after is move.before


@every_fight
def test_undo_then_redo_changes_nothing(system, game, seed):
    table, moves = played(system, game, seed)
    for move in moves[::3]:
        if move.after.last_step is None:
            continue
        aside = Table(table.fight.ruleset.name)
        aside.fight, aside.steps = move.after, table.steps[: move.steps]
        aside.do("undo")
        earlier = [step for step in aside.steps if step.step < move.after.last_step]
        assert replace(aside.fight, undone=None) == replace(history.replay(earlier), undone=None)
        aside.do("redo")
        assert aside.fight == move.after


@every_fight
def test_hit_points_and_resources_stay_in_bounds(system, game, seed):
    for move in played(system, game, seed)[1]:
        for one in move.after.combatants.values():
            sheet = one.sheet
            assert sheet.hp is None or 0 <= sheet.hp <= (sheet.max_hp or 0)
            assert sheet.hp != 0 or one.defeated
            assert min([sheet.temp_hp or 0, *sheet.resources.values()]) >= 0


@every_fight
def test_a_running_fight_can_always_go_on_by_its_prompt(system, game, seed):
    for fight in running(system, game, seed, every=3):
        now = fight.now
        most = 3 if game is None else 8  # a combatant may also roll the saves that it owes, and refocus a routine
        for _ in range(most * len(fight.combatants) + 3):
            step = send(fight, *system_of(fight.ruleset).prompt(fight).commands)
            assert step.events and not step.skipped
            fight = step.fight
            if fight.now > now or fight.status == "ended":
                break
        else:
            pytest.fail(f"the prompts never got past {fight.moment}")


@every_fight
def test_every_choice_is_accepted_and_lands_when_it_said(system, game, seed):
    rng = random.Random(seed)
    for fight in running(system, game, seed, every=7):
        names = [combatant.name for combatant in fight.combatants.values()]
        for id in fight.combatants:
            for choice in system_of(fight.ruleset).choices(fight, id):
                command = dict(choice.command)
                if choice.aim and choice.candidates:
                    target = rng.choice(choice.candidates)
                    command[choice.aim] = [target] if choice.aim == "targets" else target
                step = send(fight, command)
                assert not step.skipped
                assert not any(name in choice.label for name in names)
                if choice.due is not None:
                    assert choice.due <= step.fight.combatants[id].action.due <= (choice.latest or choice.due)


@every_fight
def test_a_fight_survives_a_round_trip_through_json(system, game, seed):
    for move in played(system, game, seed)[1][::2]:
        snapshot = msgspec.json.decode(move.before_json, type=type(move.before))
        assert snapshot == move.before
        assert state_of(snapshot) == state_of(move.before)


@every_fight
def test_a_command_at_the_wrong_moment_is_only_ever_refused(system, game, seed):
    rng = random.Random(seed)
    moves = played(system, game, seed)[1]
    foreign = played("coop" if system == "count" else "count", game, seed % 3)[1]
    refused = 0
    for move in moves:
        for other in (*rng.sample(moves, 3), rng.choice(foreign)):
            try:
                send(move.after, other.command)
            except StepRefused as refusal:
                refused += 1
                assert refusal.skip.refusal.detail.endswith((".", "?"))
    assert refused


@pytest.mark.parametrize("seed", SEEDS)
def test_no_action_is_overdue_and_each_breakdown_sums_to_its_cost(seed):
    for fight in running("count", None, seed, every=1):
        for combatant in state_of(fight).combatants:
            if action := combatant.action:
                assert action.due == fight.count if combatant.defeated else action.due >= fight.count
                assert sum(part.amount for part in action.breakdown) == action.cost >= 1
