"""Conditions: what each does, how it comes, and how it goes."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import asdict, replace

from upcount.rules.combat import concentration
from upcount.rules.combat.actions import lose_action
from upcount.rules.combat.checks import check_condition, check_save_stat
from upcount.rules.dice import Dice, parse
from upcount.rules.fight import AnyFight, Combatant
from upcount.rules.names import has, hint, spelling
from upcount.rules.refusal import Refused, within
from upcount.rules.system import Events
from upcount_schemas.abilities import AbilityCondition, ConditionRule, Modifiers, RepeatSave
from upcount_schemas.commands import AddCondition, RemoveCondition
from upcount_schemas.events import ConditionAdded, ConditionRemoved, ConditionSkipped
from upcount_schemas.state import Condition
from upcount_schemas.stored import to_stored
from upcount_schemas.values import MAX_ITEMS, Roll

MAX_ROLLING = 6
"""Conditions on one combatant that roll dice, deal damage or repeat a save. It keeps a round's upkeep short."""
MAX_ACTING = 2_000
"""Conditions in one fight that have effects, repeat a save or are held by concentration. All may end in one step."""
_MOST_EXPIRING = 2_500
"""At one moment, so that the step stays within its limit. Any more go at the next."""
_NO_EFFECTS = ConditionRule()


class NewCondition(NamedTuple):
    """A condition for one combatant, with its `rounds` rolled."""

    target: str
    written: AbilityCondition
    rounds: int | None = None
    repeat: RepeatSave | None = None
    rolls: tuple[Roll, ...] = ()


def add(fight: AnyFight, command: AddCondition, dice: Dice) -> Events:
    written = to_stored(command, AbilityCondition)
    repeat = written.repeat_save if isinstance(written.repeat_save, RepeatSave) else None
    with within(f'the condition "{written.name}"'):
        check_condition(written)
        if repeat:
            check_save_stat(fight.ruleset, repeat.stat, repeat.dc)
    targets = [fight.find(id) for id in command.aimed_at]
    rule = rule_for(fight, written)
    for target in targets:
        if limit := _limit_reached(target, written.name, rule, repeat):
            raise Refused("limit_exceeded", f"{target.name} is at the limit of {limit}.")
    if repeat or _effects(rule):
        gaining = sum(
            not _acts(_named(one, written.name)) for one in targets if not has(one.sheet.immune, written.name)
        )
        if gaining > _room(fight):
            raise Refused("limit_exceeded", f"That is past the limit of {MAX_ACTING:,} conditions that act in a fight.")
    rounds = None
    if written.rounds is not None and not all(has(target.sheet.immune, written.name) for target in targets):
        rounds = max(1, dice.roll("duration", written.rounds).total)
    new = [
        NewCondition(one.id, written, rounds, repeat, () if has(one.sheet.immune, written.name) else dice.take())
        for one in targets
    ]
    yield from give(fight, new)


def remove(fight: AnyFight, command: RemoveCondition, dice: Dice) -> Events:
    target = fight.find(command.target)
    condition = _named(target, command.name)
    if condition is None:
        offer = hint(command.name, (condition.name for condition in target.conditions))
        raise Refused("unknown_condition", f'{target.name} has no "{command.name}".{offer}')
    yield from take_away(fight, target.id, [condition])


def rule_for(fight: AnyFight, written: AbilityCondition) -> ConditionRule:
    """What the game says of its name, with its own keys over that."""
    known = fight.game.conditions if fight.game else {}
    name = spelling(written.name, known)
    own = {key: value for key in asdict(_NO_EFFECTS) if (value := getattr(written, key)) is not None}
    rule = replace(known[name] if name else _NO_EFFECTS, **own)
    return replace(rule, modifiers=_both_ways_up(rule.modifiers)) if rule.modifiers and fight.converts else rule


def give(fight: AnyFight, conditions: Iterable[NewCondition], source: str | None = None) -> Events:
    """Each replaces one of the same name. `source` is whose concentration holds them."""
    room: int | None = None  # it takes a look at every condition in the fight, so is found only when needed
    replaced_sources = []
    for id, written, rounds, repeat, rolls in conditions:
        target, rule = fight.combatants[id], rule_for(fight, written)
        effects, replaced = _effects(rule), _named(target, written.name)
        takes_room = bool(effects or repeat or source) and not _acts(replaced)
        immune = has(target.sheet.immune, written.name)
        if takes_room and room is None:
            room = max(0, _room(fight))
        if immune or (takes_room and not room) or _limit_reached(target, written.name, rule, repeat):
            yield ConditionSkipped(id, written.name, full=not immune)
            continue
        if takes_room and room:
            room -= 1
        until, turn = _end(fight, written, rounds)
        name = replaced.name if replaced else written.name
        yield ConditionAdded(id, name, until, rule.modifiers, effects, turn, repeat, source, rolls)
        if replaced:
            replaced_sources.append(replaced.source)
        if rule.incapacitates:
            if target.action and not fight.lands_now(target.action):
                yield from lose_action(fight, id, "incapacitated")
            yield from concentration.end(fight, id)
    yield from concentration.end_if_spent(fight, replaced_sources)


def adds_nothing(fight: AnyFight, new: NewCondition) -> bool:
    """Whether its target has the same condition already, and for longer however the dice fall."""
    old, rule = _named(fight.combatants[new.target], new.written.name), rule_for(fight, new.written)
    if old is None or old.source or old.repeat_save not in (None, new.repeat):
        return False
    until, _ = _end(fight, new.written, new.rounds)
    lasts_longer = old.until is None or (until is not None and old.until > until)
    return lasts_longer and (old.modifiers, old.effects) == (rule.modifiers, _effects(rule))


def take_away(fight: AnyFight, id: str, conditions: Sequence[Condition]) -> Events:
    yield from (ConditionRemoved(id, condition.name) for condition in conditions)
    yield from concentration.end_if_spent(fight, [condition.source for condition in conditions])


def wake(fight: AnyFight, id: str) -> Events:
    held = fight.combatants[id].conditions
    if ending := [condition for condition in held if condition.effects and condition.effects.ends_on_damage]:
        yield from take_away(fight, id, ending)


def expire(fight: AnyFight, now: int, ending: Callable[[Condition], bool] = lambda condition: True) -> Events:
    """Of the conditions whose time is up by `now`, those that are `ending` at this point."""
    if not fight.any_timed_condition:
        return
    expired = [
        (combatant.id, condition)
        for combatant in fight.combatants.values()
        if combatant.conditions
        for condition in combatant.conditions
        if condition.until is not None and condition.until <= now and ending(condition)
    ]
    if not expired:
        return
    del expired[_MOST_EXPIRING:]
    yield from (ConditionRemoved(id, condition.name, expired=True) for id, condition in expired)
    yield from concentration.end_if_spent(fight, [condition.source for _, condition in expired])


def _end(fight: AnyFight, written: AbilityCondition, rounds: int | None) -> tuple[int | None, str | None]:
    return fight.end_of(rounds) if rounds else (written.duration and fight.now + written.duration, None)


def _effects(rule: ConditionRule) -> ConditionRule | None:
    """What it does beyond its modifiers, if anything."""
    effects = replace(rule, modifiers=None)
    return None if effects == _NO_EFFECTS else effects


def _acts(condition: Condition | None) -> bool:
    return condition is not None and bool(condition.effects or condition.repeat_save or condition.source)


def _room(fight: AnyFight) -> int:
    """How many more conditions that act the fight may have."""
    return MAX_ACTING - sum(_acts(condition) for one in fight.combatants.values() for condition in one.conditions)


def _named(combatant: Combatant, name: str) -> Condition | None:
    return next((condition for condition in combatant.conditions if has([condition.name], name)), None)


def _both_ways_up(modifiers: Modifiers) -> Modifiers:
    return replace(modifiers, defense=modifiers.defense or -modifiers.ac, ac=modifiers.ac or -modifiers.defense)


def _limit_reached(target: Combatant, name: str, rule: ConditionRule, repeat: RepeatSave | None) -> str | None:
    replaced = _named(target, name)
    others = [condition for condition in target.conditions if condition is not replaced]
    if len(others) >= MAX_ITEMS:
        return f"{MAX_ITEMS} conditions"
    if _rolls(rule, repeat) and sum(_rolls(other.effects, other.repeat_save) for other in others) >= MAX_ROLLING:
        return f"{MAX_ROLLING} conditions that roll dice, deal damage or repeat a save"
    return None


def _rolls(rule: ConditionRule | None, repeat: RepeatSave | None) -> bool:
    if repeat or (rule and rule.ongoing is not None):
        return True
    bonuses: Iterable[int | str | None] = (rule.attack_bonus, rule.save_bonus) if rule else ()
    return any(parse(bonus).dice for bonus in bonuses if bonus)
