"""Declaring an action: what it is, what it costs, and when it lands."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from upcount.rules.combat import abilities, weapons
from upcount.rules.combat.actions import aim, for_actors, is_finishing, reject_fields
from upcount.rules.combat.weapons import Grip
from upcount.rules.count.costs import Cost, ability_cost, action_cost, follow_up_cost, gm_cost, kept_roll
from upcount.rules.count.fight import ATTACK, SPELL, SWIFT, UNLISTED, CountCombatant, CountFight
from upcount.rules.dice import Dice
from upcount.rules.names import hint, spelling
from upcount.rules.refusal import Refused
from upcount.rules.system import Events
from upcount_schemas.abilities import Ability
from upcount_schemas.commands import Declare
from upcount_schemas.events import Declared
from upcount_schemas.rulesets import ActionRule
from upcount_schemas.values import Roll


class PlannedAction(Struct, frozen=True):
    """A declaration that the rules allow, whose cost is yet to be rolled and summed."""

    actor: CountCombatant
    action: Declared
    cost: Cost


def declare(fight: CountFight, command: Declare, dice: Dice) -> Events:
    if command.sneak:
        reject_fields(fight, command, "sneak")
    return carry_out(fight, plans(fight, command), dice)


def plans(fight: CountFight, command: Declare) -> list[PlannedAction]:
    """For the command's actor, or for each member of its group that is free to do this."""
    return for_actors(fight, command, lambda id: plan(fight, fight.free_to_declare(id), command))


def plan(fight: CountFight, actor: CountCombatant, command: Declare) -> PlannedAction:
    if actor.sheet.abilities and (ability := abilities.ability_of(actor, command.action)):
        return _plan_ability(fight, actor, ability, command)
    name, rule = _action(fight, actor, command)
    minors = _minors(fight, command) if command.with_ else ()
    if name == SWIFT:
        _check_swift(fight, actor)
    attack = rule.kind == "weapon"
    target, targets = aim(fight, command, attack=attack)
    grip = (
        weapons.grip(fight, actor, rule.range, command.weapon, command.mode) if attack else _held(fight, actor, command)
    )
    flurry = _flurry(fight, actor, command) if actor.sheet.flurry and name == ATTACK and grip.melee else 0
    action = Declared(
        actor.id,
        name,
        target,
        targets,
        command.label,
        command.secret,
        rule.kind,
        gm_cost=command.cost is not None,
        with_=minors,
        interruptible=rule.interruptible or flurry > 0,
        in_opening=name == SWIFT or flurry > 0,
        finishing=attack and is_finishing(fight, target),
    )
    cost = action_cost(fight, actor, name, grip, minors, flurry) if command.cost is None else gm_cost(command.cost)
    return PlannedAction(actor, grip.used_for(action), cost)


def _plan_ability(fight: CountFight, actor: CountCombatant, ability: Ability, command: Declare) -> PlannedAction:
    action = abilities.declaration(fight, actor, ability, command)
    minors, kind = _minors(fight, command) if command.with_ else (), abilities.kind_of(ability)
    flurry = _flurry(fight, actor, command) if actor.sheet.flurry and kind == "weapon" and action.melee else 0
    spell = fight.ruleset.actions.get(SPELL)
    interruptible = flurry > 0 or (kind == "spell" and (spell is None or spell.interruptible))
    cost = ability_cost(fight, actor, ability, minors, flurry) if command.cost is None else gm_cost(command.cost)
    by_gm = command.cost is not None
    action = replace(action, with_=minors, gm_cost=by_gm, interruptible=interruptible, in_opening=flurry > 0)
    return PlannedAction(actor, action, cost)


def follow_up(fight: CountFight, landed: Declared) -> PlannedAction | None:
    """The next strike of a routine. It can be interrupted, and losing it loses the rest."""
    strike = abilities.next_strike(fight, landed)
    if strike is None:
        return None
    strike = replace(strike, interruptible=True, gm_cost=landed.gm_cost, in_opening=landed.in_opening)
    return PlannedAction(fight.combatants[strike.actor], strike, follow_up_cost(fight))


def check_faces(cost: Cost, dice: Dice) -> None:
    dice.check("cost", cost.base.text)


def carry_out(fight: CountFight, plans: Sequence[PlannedAction], dice: Dice) -> Events:
    """Declare them all, on one cost roll."""
    if dice.any_given:
        for each in plans:
            check_faces(each.cost, dice)
    shared: dict[str, Roll] = {}
    rolls: tuple[Roll, ...]
    for each in plans:
        cost = each.cost
        if cost.base.dice:
            roll = shared[cost.dice] = _cost_roll(fight, each, plans, shared.get(cost.dice), dice)
            base, rolls = cost.base_with(roll), (roll,)
        else:
            base, rolls = cost.base.bonus, ()
        total = cost.total(base)
        due = fight.starts_on(each.actor) + total
        action = replace(each.action, due=due, cost=total, breakdown=cost.breakdown(base), rolls=rolls)
        yield from abilities.declare_and_pay(fight, action)


def _cost_roll(
    fight: CountFight, own: PlannedAction, group: Sequence[PlannedAction], shared: Roll | None, dice: Dice
) -> Roll:
    kept = None if dice.given("cost") else kept_roll(fight, [own.actor, *[each.actor for each in group]], own.cost)
    roll = kept or shared or dice.roll("cost", own.cost.dice)
    dice.take()  # the roll goes in this event, and not in a later one
    return roll


def _action(fight: CountFight, actor: CountCombatant, command: Declare) -> tuple[str, ActionRule]:
    rules = fight.ruleset.actions
    if name := command.action if command.action in rules else spelling(command.action, rules):
        return name, rules[name]
    if command.cost is None:
        raise abilities.unknown_action(actor, command.action, rules, " The GM can give a new one a `cost`.")
    return command.action, UNLISTED


def _minors(fight: CountFight, command: Declare) -> tuple[str, ...]:
    minors = [name for name, rule in fight.ruleset.actions.items() if rule.minor]
    return tuple([_minor(written, minors) for written in command.with_])


def _minor(written: str, minors: Sequence[str]) -> str:
    name = spelling(written, minors)
    if name is None:
        detail = f'Only a minor action goes with another, and "{written}" isn\'t one.{hint(written, minors)}'
        raise Refused("unknown_action", detail, about=())
    return name


def _held(fight: CountFight, actor: CountCombatant, command: Declare) -> Grip:
    """An action that is no attack may still say which weapon it is about, as a draw does."""
    if command.mode is not None:
        raise Refused("unknown_weapon", "Only a weapon action has a `mode`.", about=())
    return Grip(weapons.named(fight, actor, command.weapon)[0] if command.weapon else None)


def _check_swift(fight: CountFight, actor: CountCombatant) -> None:
    if not actor.sheet.swift:
        raise Refused("no_opening", f"{actor.name} can't strike swiftly: that takes `swift: true`.", about=[actor.id])
    if not fight.has_opening(actor):
        detail = f"{actor.name} has no opening. One comes on resolving a weapon action, and lasts for that count."
        raise Refused("no_opening", detail, about=[actor.id])


def _flurry(fight: CountFight, actor: CountCombatant, command: Declare) -> int:
    follows_melee = fight.has_opening(actor) and actor.last_attack is not None and actor.last_attack.melee
    return (actor.sheet.flurry or 0) if follows_melee and command.cost is None else 0
