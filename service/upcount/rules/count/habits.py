"""Guesses at what a combatant will do on the count, so that the usual thing is one tap. None of this is a rule."""

from collections.abc import Iterator, Sequence

from upcount.rules.combat import habits
from upcount.rules.combat.buttons import tried
from upcount.rules.count.declare import PlannedAction, plan
from upcount.rules.count.fight import ATTACK, SWIFT, CountCombatant, CountFight
from upcount.rules.count.resolve import gives_opening, repeat_of
from upcount.rules.fight import is_attack
from upcount_schemas.commands import Declare
from upcount_schemas.events import Declared


def enemies_of(fight: CountFight, actor: CountCombatant) -> list[CountCombatant]:
    return habits.enemies_in_sight(actor, habits.likely_targets(fight, actor))


def usual_action(
    fight: CountFight, actor: CountCombatant, enemies: Sequence[CountCombatant]
) -> tuple[Declare, PlannedAction] | None:
    """What it would do to the likeliest of these: one of its abilities, or else an attack with a weapon."""
    if not enemies:
        return None
    command = habits.usual_ability(actor, enemies)
    if command and (planned := allowed(fight, actor, command)):
        return command, planned
    if (usual := usual_weapon_attack(fight, actor)) is None:
        return None
    how = {name: getattr(usual.action, name) for name in ("weapon", "mode", "label", "secret")}
    command = Declare(usual.action.routine or usual.action.action or "", actor.id, target=enemies[0].id, **how)
    return command, plan(fight, actor, command)


def usual_weapon_attack(fight: CountFight, actor: CountCombatant) -> PlannedAction | None:
    """With no target yet: a swift strike in an opening, else its last attack again, else its plainest."""
    planned = (allowed(fight, actor, command) for command in _attacks(fight, actor))
    # An ability takes the place of the action that has its name, and may be no attack.
    return next((each for each in planned if each and is_attack(each.action)), None)


def usual_repeat(fight: CountFight, action: Declared) -> PlannedAction | None:
    """An attack is repeated as it resolves, unless that would waste a swift strike, a resource or a ready breath."""
    actor, target = fight.combatants[action.actor], fight.combatants.get(action.target or "")
    swift_next = actor.sheet.swift and SWIFT in fight.ruleset.actions and gives_opening(fight, action)
    if swift_next or not _repeatable(fight, action) or action.strikes or action.finishing or (target and target.fled):
        return None
    if actor.sheet.abilities and actor.sheet.resources and habits.worthwhile_breath(actor, enemies_of(fight, actor)):
        return None
    again = repeat_of(fight, action)
    return None if again and again.action.ability and again.action.ability.uses else again


def allowed(fight: CountFight, actor: CountCombatant, command: Declare) -> PlannedAction | None:
    return tried(plan, fight, actor, command)


def _repeatable(fight: CountFight, action: Declared) -> bool:
    """An attack that provokes, as a charge does, closes the distance just once."""
    return is_attack(action) and action.action != SWIFT and not fight.rule_of(action).provokes


def _attacks(fight: CountFight, actor: CountCombatant) -> Iterator[Declare]:
    attacks = [name for name, rule in fight.ruleset.actions.items() if rule.kind == "weapon"]
    if last := actor.last_attack:
        again = last.action if _repeatable(fight, last) else ATTACK
        for name in (SWIFT, again):
            if name in attacks:
                label = last.label if name == last.action else None
                yield Declare(name, actor.id, weapon=last.weapon, mode=last.mode, label=label, secret=last.secret)
    for name in sorted(attacks, key=lambda name: name != ATTACK):
        yield Declare(name, actor.id)
