"""Changing course in mid-action: turning on a new target, and striking at once. Both are paid for in ticks."""

from upcount.rules.combat import abilities, weapons
from upcount.rules.combat.actions import aim, is_finishing, turn_on
from upcount.rules.combat.blows import aftermath
from upcount.rules.combat.resolving import blows_of, reacted
from upcount.rules.count.bonuses import bonuses, in_close_quarters
from upcount.rules.count.fight import CountCombatant, CountFight, due_of
from upcount.rules.dice import Dice, parse
from upcount.rules.names import hint, spelling
from upcount.rules.refusal import Refused
from upcount.rules.system import Events
from upcount_schemas.abilities import Ability
from upcount_schemas.commands import React, Refocus
from upcount_schemas.events import Declared

_USUAL_DELAY = 2


def refocus(fight: CountFight, command: Refocus, dice: Dice) -> Events:
    action = fight.action_of(fight.able(command.actor).id)
    yield turn_on(fight, command, refocused_due(fight, action, command.distance))


def refocused_due(fight: CountFight, action: Declared, distance: str) -> int:
    """It is never slower than starting over."""
    due, delay = due_of(action), int(getattr(fight.ruleset.refocus, distance))
    afresh = fight.starts_on(fight.combatants[action.actor]) + (action.cost or 0)
    return max(due, min(due + delay, afresh))


def react(fight: CountFight, command: React, dice: Dice) -> Events:
    actor = fight.able(command.actor)
    ability = abilities.ability_of(actor, command.reaction)
    name = ability.name if ability else _reaction(fight, actor, command.reaction)
    delay = delay_of(ability) if ability else fight.ruleset.reactions[name].delay
    if delay and fight.starts_on(actor) > fight.count:
        detail = f"{actor.name} isn't ready to react until {actor.ready_at}; the count is {fight.count}."
        raise Refused("not_ready", detail, about=[actor.id])
    action = abilities.declaration(fight, actor, ability, command) if ability else strike(fight, actor, name, command)
    blows = blows_of(fight, action, command, in_close_quarters if command.close_quarters else bonuses, dice)
    turns = command.refocus and action.target is not None and can_turn_on(actor, action.target)
    delay += fight.ruleset.refocus.reaction if turns else 0
    ready_at = max(fight.count + delay, actor.ready_at or 0) if delay else None
    due = due_of(actor.action) + delay if actor.action and delay else None
    yield reacted(action, blows, dice, ready_at=ready_at, due=due, refocused=turns)
    yield from abilities.pay(fight, action)
    yield from aftermath(fight, blows or (), action)


def strike(fight: CountFight, actor: CountCombatant, reaction: str, command: React) -> Declared:
    """One of the ruleset's reactions, which is a melee attack with a weapon."""
    target, targets = aim(fight, command, attack=True)
    if target is None:
        raise Refused("no_target", "That reaction needs a `target`.", about=())
    grip = weapons.grip(fight, actor, "melee", command.weapon, command.mode)
    return grip.used_for(
        Declared(actor.id, reaction, target, targets, kind="weapon", finishing=is_finishing(fight, target))
    )


def delay_of(ability: Ability) -> int:
    return _USUAL_DELAY if ability.cost is None else max(0, parse(ability.cost).bonus)


def can_turn_on(actor: CountCombatant, target: str) -> bool:
    """Whether it has a declared action with another target."""
    action = actor.action
    if action is None or (action.ability and action.ability.targets == "self"):
        return False
    return any(other != target for other in action.targets)


def provokes(fight: CountFight, target: CountCombatant, reactor: str) -> bool:
    """Whether it is openly doing something that this reactor has yet to answer."""
    action = target.action
    return (
        action is not None and not action.secret and fight.rule_of(action).provokes and reactor not in target.provoked
    )


def _reaction(fight: CountFight, actor: CountCombatant, written: str) -> str:
    name = spelling(written, fight.ruleset.reactions)
    if name is None:
        own = [ability.name for ability in actor.sheet.abilities if ability.reaction]
        detail = f'There is no reaction "{written}".{hint(written, [*own, *fight.ruleset.reactions])}'
        raise Refused("unknown_action", detail, about=[actor.id] if own else ())
    return name
