"""Rounds beginning, and the turn passing along their order."""

from upcount.rules.combat import conditions, morale
from upcount.rules.combat.upkeep import owe_repeats, upkeep
from upcount.rules.dice import Dice
from upcount.rules.rounds.fight import AnyRoundsFight
from upcount.rules.rounds.rules import Rounds
from upcount.rules.system import Events
from upcount_schemas.events import RoundBegan, TurnBegan

_MOST_SKIPPED = 50
"""Turns that pass by themselves at once. Any more go with the next command, so that no step runs long."""


def begin_round(rules: Rounds, fight: AnyRoundsFight, round: int, dice: Dice) -> Events:
    yield from _open_round(rules, fight, round, dice)
    yield from _next_turn(rules, fight, dice, may_go_on=False)


def reorder(rules: Rounds, fight: AnyRoundsFight, dice: Dice) -> Events:
    """Set this round's order anew. Whoever is still first keeps the turn."""
    yield rules.order(fight)
    if fight.turn is None:
        yield from _next_turn(rules, fight, dice, may_go_on=False)


def pass_turn(rules: Rounds, fight: AnyRoundsFight, dice: Dice) -> Events:
    yield from rules.latecomers(fight)
    yield from _end_turn(fight)
    yield from _next_turn(rules, fight, dice, may_go_on=True)


def settle(rules: Rounds, fight: AnyRoundsFight, dice: Dice) -> Events:
    """The turn passes from a combatant that has dropped out of the order, or can no longer act."""
    if fight.status != "running":
        return
    if fight.turn is not None and not _can_take_turn(fight):
        yield from pass_turn(rules, fight, dice)
    yield from rules.latecomers(fight)
    yield from morale.check(fight)


def _can_take_turn(fight: AnyRoundsFight) -> bool:
    return fight.turn_is_in_order and not fight.combatants[fight.turn or ""].incapacitated


def _open_round(rules: Rounds, fight: AnyRoundsFight, round: int, dice: Dice) -> Events:
    yield from conditions.expire(fight, round - 1, lambda condition: condition.turn is not None)
    yield RoundBegan(round)
    for id in [id for id, combatant in fight.combatants.items() if combatant.defeated]:
        yield from upkeep(fight, id, dice)
    yield from conditions.expire(fight, round, lambda condition: condition.turn is None)
    yield from rules.roll_round(fight, dice)
    yield rules.order(fight)


def _next_turn(rules: Rounds, fight: AnyRoundsFight, dice: Dice, *, may_go_on: bool) -> Events:
    """Give the turn to the next who can act. It goes on into one new round at most."""
    for _ in range(_MOST_SKIPPED):
        if fight.begun == len(fight.order) and may_go_on and _anyone_stands(fight):
            yield from _open_round(rules, fight, fight.round + 1, dice)
            may_go_on = False
        if fight.begun == len(fight.order):
            if fight.turn is not None:
                yield TurnBegan(None)
            return
        yield from _begin_turn(fight, fight.order[fight.begun], dice)
        if _can_take_turn(fight):
            return
        yield from _end_turn(fight)


def _anyone_stands(fight: AnyRoundsFight) -> bool:
    return any(not combatant.defeated for combatant in fight.combatants.values())


def _begin_turn(fight: AnyRoundsFight, id: str, dice: Dice) -> Events:
    yield TurnBegan(id)
    if id not in fight.early_upkeep:
        yield from upkeep(fight, id, dice)
    yield from conditions.expire(fight, fight.round, lambda condition: condition.turn == id)


def _end_turn(fight: AnyRoundsFight) -> Events:
    if holder := fight.combatants.get(fight.turn or ""):
        yield from owe_repeats(holder)
