"""Rolling for plain initiative, and the order that it gives."""

from collections.abc import Collection, Container, Iterable

from upcount.rules.combat.actions import reject_fields
from upcount.rules.combat.landing import Bonuses
from upcount.rules.combat.rolls import pending_roll
from upcount.rules.common import roster
from upcount.rules.dice import Dice, parse
from upcount.rules.plain.fight import PlainCombatant, PlainFight
from upcount.rules.refusal import within
from upcount.rules.rounds import Rounds
from upcount.rules.rounds.hitting import against
from upcount.rules.rounds.order import begin_round, reorder
from upcount.rules.system import Events
from upcount_schemas.choices import PendingRoll
from upcount_schemas.commands import Join, Retime, Start
from upcount_schemas.events import Declared, InitiativeRolled, OrderSet, Retimed, SideInitiativeRolled, Started
from upcount_schemas.rulesets import PlainRuleset
from upcount_schemas.values import Part


def check_ruleset(ruleset: PlainRuleset) -> None:
    with within("the ruleset's `initiative_roll`", "bad_ruleset"):
        parse(ruleset.initiative_roll)


def start(fight: PlainFight, command: Start, dice: Dice) -> Events:
    purposes = fight.sides if fight.by_side else _purposes(fight.combatants.values())
    _check_faces(fight, purposes, dice)
    yield Started()
    yield from _roll(fight, fight.combatants.values(), dice)
    yield from begin_round(ROUNDS, fight, 1, dice)


def join(fight: PlainFight, command: Join, dice: Dice) -> Events:
    members = yield from roster.join(fight, command.combatant, dice)
    _check_faces(fight, [] if fight.by_side else _purposes(members), dice, also=roster.hp_purposes(members))
    if fight.status == "running":
        yield from _roll(fight, members, dice)


def retime(fight: PlainFight, command: Retime, dice: Dice) -> Events:
    """Once a turn has passed, only those who are still to act in this round change places."""
    reject_fields(fight, command, "ready_at", "due")
    yield Retimed(fight.find(command.actor).id, initiative=command.initiative)
    if not fight.first_turn_passed:
        yield from reorder(ROUNDS, fight, dice)
    elif command.actor in (waiting := set(fight.order[fight.begun :])):
        yield _rest_of_round(fight, waiting)


def starting_rolls(fight: PlainFight) -> list[PendingRoll]:
    labels = {side: side for side in fight.sides} if fight.by_side else {}
    for one in () if fight.by_side else fight.combatants.values():
        labels.setdefault(one.sheet.group or one.id, one.sheet.group or one.name)
    return _pending(fight, labels)


def round_purposes(fight: PlainFight) -> dict[str, str]:
    """After the first round, each side's roll, with its label."""
    return {f"initiative:{side}": f"{side}, next round" for side in fight.sides} if fight.by_side else {}


def _pending(fight: PlainFight, labels: dict[str, str]) -> list[PendingRoll]:
    formula = fight.ruleset.initiative_roll
    return [roll for purpose, label in labels.items() for roll in pending_roll(purpose, formula, label)]


def _purposes(combatants: Iterable[PlainCombatant]) -> list[str]:
    return list(dict.fromkeys(name for one in combatants for name in (one.id, one.sheet.group) if name))


def _check_faces(fight: PlainFight, purposes: Collection[str], dice: Dice, also: Iterable[str] = ()) -> None:
    dice.allow([*purposes, *also])
    for purpose in purposes:
        dice.check(purpose, fight.ruleset.initiative_roll)


def _roll(fight: PlainFight, combatants: Iterable[PlainCombatant], dice: Dice) -> Events:
    """A group rolls once, but for a member whose own faces are given."""
    rolled: dict[str, int] = {}
    for one in [] if fight.by_side else list(combatants):
        purpose = one.id if dice.given(one.id) else one.sheet.group or one.id
        if purpose not in rolled:
            rolled[purpose] = dice.roll(purpose, fight.ruleset.initiative_roll).total
        bonus = one.sheet.initiative_bonus or 0
        parts = (Part("dice", rolled[purpose], fight.ruleset.initiative_roll), Part("bonus", bonus))
        yield InitiativeRolled(one.id, rolled[purpose] + bonus, parts, dice.take())


def _roll_sides(fight: PlainFight, dice: Dice) -> Events:
    for side in fight.sides if fight.by_side else ():
        roll = dice.roll(side if fight.round == 1 else f"initiative:{side}", fight.ruleset.initiative_roll)
        yield SideInitiativeRolled(side, roll.total, dice.take())


def _ranking(fight: PlainFight) -> list[PlainCombatant]:
    """Ties go to the higher bonus, or to the side that joined first, and then by joining order."""
    sides = {side: place for place, side in enumerate(fight.sides)}

    def place(one: PlainCombatant) -> tuple[int, int]:
        return -one.initiative, sides[one.side] if fight.by_side else -(one.sheet.initiative_bonus or 0)

    return sorted(fight.combatants.values(), key=place)


def _order(fight: PlainFight) -> OrderSet:
    return OrderSet(tuple(one.id for one in _ranking(fight) if not one.defeated), (), ())


def _rest_of_round(fight: PlainFight, waiting: Container[str]) -> OrderSet:
    rest = [one.id for one in _ranking(fight) if one.id in waiting]
    return OrderSet((*fight.order[: fight.begun], *rest), (), (), fight.begun)


def _latecomers(fight: PlainFight) -> Events:
    """Someone who joins or gets up before its place has come acts in this round."""
    if not fight.any_latecomer:
        return
    absent = {id for id, one in fight.combatants.items() if not one.defeated}.difference(fight.order)
    if absent and fight.turn_is_in_order:
        ranked = [one.id for one in _ranking(fight)]
        if in_time := absent.intersection(ranked[ranked.index(fight.turn or "") :]):
            yield _rest_of_round(fight, in_time.union(fight.order[fight.begun :]))


def _bonuses(fight: PlainFight, action: Declared, target: PlainCombatant | None) -> Bonuses:
    ac = fight.armor_class(target) if target else None
    return against(fight, action, ac, fight.combatants[action.actor].modifier("to_hit"))


ROUNDS = Rounds(
    order=_order,
    bonuses=_bonuses,
    latecomers=_latecomers,
    roll_round=_roll_sides,
    round_rolls=lambda fight: _pending(fight, round_purposes(fight)),
)
