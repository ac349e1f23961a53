"""A turn is one action: declared at any time, and resolved or passed when the turn comes."""

from msgspec.structs import replace

from upcount.rules.combat import abilities, weapons
from upcount.rules.combat.actions import aim, for_actors, is_finishing, lose_action, reject_fields, turn_on
from upcount.rules.combat.blows import aftermath
from upcount.rules.combat.habits import enemies_in_sight
from upcount.rules.combat.resolving import blows_of, reacted, resolved
from upcount.rules.dice import Dice
from upcount.rules.fight import Combatant, is_attack
from upcount.rules.names import fold, hint
from upcount.rules.refusal import Refused
from upcount.rules.rounds.fight import AnyRoundsFight, RoundsCombatant
from upcount.rules.rounds.order import begin_round, pass_turn
from upcount.rules.rounds.rules import Rounds
from upcount.rules.system import Events
from upcount_schemas.abilities import Ability
from upcount_schemas.commands import Advance, Declare, React, Refocus, Resolve
from upcount_schemas.events import Declared, Refocused
from upcount_schemas.values import Kind

ACTIONS: dict[str, Kind] = {"attack": "weapon", "cast": "spell", "move": "move", "other": "other"}


def declare(fight: AnyRoundsFight, command: Declare, dice: Dice) -> Events:
    reject_fields(fight, command, "sneak")
    for action in declarations(fight, command):
        yield from abilities.declare_and_pay(fight, action)


def declarations(fight: AnyRoundsFight, command: Declare) -> list[Declared]:
    """For the command's actor, or for each member of its group that is free to do this."""
    reject_fields(fight, command, "with_", "cost", *(() if fight.converts else ("weapon", "mode")))
    return for_actors(fight, command, lambda id: declaration(fight, fight.free_to_declare(id), command))


def declaration(fight: AnyRoundsFight, actor: Combatant, command: Declare) -> Declared:
    if actor.sheet.abilities and (ability := abilities.ability_of(actor, command.action)):
        return abilities.declaration(fight, actor, ability, command)
    name = fold(command.action)
    if name not in ACTIONS:
        raise abilities.unknown_action(actor, command.action, ACTIONS)
    target, targets = aim(fight, command, attack=name == "attack")
    action = Declared(actor.id, name, target, targets, command.label, command.secret, ACTIONS[name])
    if name != "attack":
        if command.weapon or command.mode:
            raise Refused("unknown_weapon", "Only an attack has a `weapon` or a `mode`.", about=())
        return action
    # A bare `damage` is the plain attack of a sheet in rounds. Its weapons are used by name, or where it has none.
    armed = fight.converts and (command.weapon or command.mode or actor.sheet.damage is None)
    grip = weapons.grip(fight, actor, None, command.weapon, command.mode) if armed else weapons.Grip(melee=True)
    return replace(grip.used_for(action), finishing=is_finishing(fight, target))


def resolve(rules: Rounds, fight: AnyRoundsFight, command: Resolve, dice: Dice) -> Events:
    reject_fields(fight, command, "close_quarters", "repeat")
    fight.on_turn(command.actor)
    yield from _land(rules, fight, fight.action_of(command.actor), command, dice)
    while (action := fight.combatants[command.actor].action) is not None:
        # What the table gave was for one strike, and it will want to give the same for the next.
        if replace(command, expect=None, optional=False) != Resolve(command.actor, all_strikes=True):
            return
        if fight.target_lost(action):
            actor = fight.combatants[command.actor]
            standing = [one for one in enemies_in_sight(actor, rules.likely_targets(fight, actor)) if not one.defeated]
            if not standing:
                yield from lose_action(fight, actor.id, "passed")
                break
            yield Refocused(actor.id, standing[0].id, None)
        yield from _land(rules, fight, fight.action_of(command.actor), command, dice)
    yield from pass_turn(rules, fight, dice)


def _land(rules: Rounds, fight: AnyRoundsFight, action: Declared, command: Resolve, dice: Dice) -> Events:
    blows = blows_of(fight, action, command, rules.bonuses, dice)
    event = resolved(fight, action, blows, dice)
    yield event
    if is_attack(action):
        yield from rules.after_attack(fight, action, event.results)
    yield from aftermath(fight, blows or (), action)
    if action.strikes and (strike := abilities.next_strike(fight, action)):
        yield from abilities.declare_and_pay(fight, strike)


def advance(rules: Rounds, fight: AnyRoundsFight, command: Advance, dice: Dice) -> Events:
    reject_fields(fight, command, "to", "force")
    if fight.turn is None:
        yield from begin_round(rules, fight, fight.round + 1, dice)
    else:
        yield from lose_action(fight, fight.turn, "passed")
        yield from pass_turn(rules, fight, dice)


def refocus(fight: AnyRoundsFight, command: Refocus, dice: Dice) -> Events:
    """It is free in rounds, however far the new target is."""
    yield turn_on(fight, command)


def react(rules: Rounds, fight: AnyRoundsFight, command: React, dice: Dice) -> Events:
    reject_fields(fight, command, "refocus", "close_quarters")
    actor = fight.able(command.actor)
    ability = abilities.ability_of(actor, command.reaction)
    if ability is None:
        own = [each.name for each in actor.sheet.abilities if each.reaction]
        detail = f"In rounds, a reaction is one of the combatant's own abilities.{hint(command.reaction, own)}"
        raise Refused("unknown_action" if own else "wrong_system", detail, about=[actor.id])
    action = abilities.declaration(fight, actor, ability, command)
    if not can_react(fight, actor, ability):
        raise Refused("not_ready", f"{actor.name} has already reacted this round.", about=[actor.id])
    blows = blows_of(fight, action, command, rules.bonuses, dice)
    yield reacted(action, blows, dice, free=bool(ability.uses))
    yield from abilities.pay(fight, action)
    yield from aftermath(fight, blows or (), action)


def can_react(fight: AnyRoundsFight, actor: RoundsCombatant, ability: Ability) -> bool:
    """There is one reaction a round, and any number of those that use something up."""
    return bool(ability.uses) or actor.reacted_in != fight.round
