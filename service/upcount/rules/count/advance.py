"""The count, which only rises: waiting, advancing, and the upkeep on the way."""

from collections.abc import Iterable, Iterator
from itertools import chain

from upcount.rules.combat import conditions, morale, upkeep
from upcount.rules.combat.actions import for_actors
from upcount.rules.count.fight import CountCombatant, CountFight
from upcount.rules.dice import Dice
from upcount.rules.names import some
from upcount.rules.refusal import Refused
from upcount.rules.system import Events
from upcount_schemas.commands import Advance, Wait
from upcount_schemas.events import Advanced, Event, Waited, WaitEnded


def wait(fight: CountFight, command: Wait, dice: Dice) -> Events:
    waiters = for_actors(fight, command, fight.free_to_declare)
    _check_ahead(fight, "until", command.until)
    for waiter in waiters:
        yield Waited(waiter.id, command.until, command.until_enemy)


def advance(fight: CountFight, command: Advance, dice: Dice) -> Events:
    if due := fight.due_now():
        actions = some(map(fight.whose_action, due))
        detail = f"Resolve or cancel what is due on {fight.count} first: {actions}."
        raise Refused("actions_due", detail, about=[action.actor for action in due])
    return move_on(fight, command, dice)


def move_on(fight: CountFight, command: Advance, dice: Dice) -> Events:
    """Advance, where nothing is due."""
    undeclared = fight.awaiting()
    if undeclared and not command.force:
        detail = f"{some(each.name for each in undeclared)} must declare or wait first; `force` makes them wait."
        raise Refused("awaiting_declarations", detail, about=[each.id for each in undeclared])
    _check_ahead(fight, "to", command.to)
    for combatant in undeclared:
        yield Waited(combatant.id)
    first_upkeep = _next_upkeep(fight)
    yield Advanced(next_count(fight, command.to))
    for combatant in [one for one in fight.combatants.values() if one.until is not None or one.regeneration_stopped]:
        if combatant.until == fight.count:
            yield WaitEnded(combatant.id)
        if combatant.regeneration_stopped and first_upkeep < fight.count:
            yield from upkeep.failed_regeneration(combatant)
    if fight.count % fight.ruleset.ticks_per_round == 0:
        yield from _upkeep(fight, dice)
    else:
        yield from conditions.expire(fight, fight.count)


def _upkeep(fight: CountFight, dice: Dice) -> Events:
    """A condition that ends on this very count still does its damage."""
    ids = [combatant.id for combatant in upkeep.with_upkeep(fight)]
    if ids:
        yield from conditions.expire(fight, fight.count - 1, lambda condition: condition.effects is not None)
    for id in ids:
        yield from upkeep.upkeep(fight, id, dice)
    yield from conditions.expire(fight, fight.count)
    for id in ids:
        yield from upkeep.owe_repeats(fight.combatants[id])


def next_count(fight: CountFight, to: int | None = None) -> int:
    stops = {each.action.due if each.action else each.until for each in fight.combatants.values()}
    for each in upkeep.with_upkeep(fight):
        stops.update(_own_stops(fight, each))
    stops.add(to)
    counts = [stop for stop in stops if stop is not None]
    return min(counts) if counts else fight.count + 1


def _next_upkeep(fight: CountFight) -> int:
    ticks = fight.ruleset.ticks_per_round
    return (fight.count // ticks + 1) * ticks


def _own_stops(fight: CountFight, combatant: CountCombatant) -> Iterator[int]:
    """Its next upkeep that matters, and the count on which it wakes."""
    first = _next_upkeep(fight)
    second = first + fight.ruleset.ticks_per_round
    if upkeep.matters(combatant, first, stopped=combatant.regeneration_stopped):
        yield first
    elif combatant.regeneration_stopped and upkeep.matters(combatant, second, stopped=False):
        yield second
    if not combatant.conditions:
        return
    ends = [each.until for each in combatant.conditions if each.effects and each.effects.incapacitates]
    if ends and None not in ends and not combatant.defeated:
        yield max(fight.count + 1, *(end or 0 for end in ends))


def settle(fight: CountFight, dice: Dice) -> Iterable[Event]:
    """Only `advance` moves the count, but morale may break, and an enemy may come into sight."""
    checks = morale.check(fight) if fight.ruleset.game else ()
    return chain(checks, _sightings(fight)) if fight.any_until_enemy else checks


def _sightings(fight: CountFight) -> Events:
    if watching := [each for each in fight.combatants.values() if each.until_enemy]:
        everyone = fight.combatants.values()
        seen = {each.side for each in everyone if not (each.defeated or each.sheet.hidden or each.fled)}
        yield from (WaitEnded(each.id) for each in watching if seen - {each.side})


def _check_ahead(fight: CountFight, field: str, count: int | None) -> None:
    if count is not None and count <= fight.count:
        detail = f"The count is {fight.count} and only rises, so `{field}` must be above that, not {count}."
        raise Refused("count_only_rises", detail, about=())
