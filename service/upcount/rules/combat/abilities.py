"""Declaring an ability: its targets, what it uses up, and the strikes of a routine. Its timing is the system's."""

from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from upcount.rules.combat.actions import aim, is_finishing
from upcount.rules.fight import AnyFight, Combatant
from upcount.rules.names import fold, hint, spelling
from upcount.rules.refusal import Refused
from upcount.rules.system import Events
from upcount_schemas.abilities import Ability
from upcount_schemas.commands import Declare, React
from upcount_schemas.events import Adjusted, Declared
from upcount_schemas.values import Kind


def ability_of(actor: Combatant, name: str | None) -> Ability | None:
    wanted = fold(name or "")
    for ability in actor.sheet.abilities:
        if fold(ability.name) == wanted:
            return ability
    return None


def unknown_action(actor: Combatant, written: str, actions: Iterable[str], advice: str = "") -> Refused:
    """The refusal of a name that is neither one of its abilities nor one of the system's `actions`."""
    own = [ability.name for ability in actor.sheet.abilities]
    detail = f'There is no action "{written}".{hint(written, [*own, *actions])}{advice}'
    return Refused("unknown_action", detail, about=[actor.id] if own else ())


def kind_of(ability: Ability) -> Kind:
    return ability.kind or ("weapon" if ability.attack or ability.routine else "other")


def left_of(actor: Combatant, resource: str) -> int:
    return actor.sheet.resources.get(spelling(resource, actor.sheet.resources) or "", 0)


def lacking(actor: Combatant, ability: Ability) -> str | None:
    """The resource that it hasn't enough of."""
    for resource, amount in ability.uses.items():
        if left_of(actor, resource) < amount:
            return resource
    return None


def declaration(fight: AnyFight, actor: Combatant, ability: Ability, command: Declare | React) -> Declared:
    """Of a routine, this is its first strike."""
    if ability.reaction != isinstance(command, React):
        how = "is a reaction: use it with `react`" if ability.reaction else "isn't marked as a `reaction`"
        raise Refused("unknown_action", f"{actor.name}'s {ability.name} {how}.", about=[actor.id])
    if command.weapon is not None or command.mode is not None:
        raise Refused("unknown_weapon", "An ability takes no `weapon` or `mode`.", about=())
    if ability.uses:
        _check_uses(actor, ability)
    attack = ability.attack is not None or bool(ability.routine)
    target, targets = aim(fight, command, attack=attack, single=ability.targets != "many")
    if ability.targets == "self":
        if target not in (None, actor.id):
            raise Refused("too_many_targets", f"{ability.name} is for {actor.name} alone.", about=[actor.id])
        target, targets = actor.id, (actor.id,)
    label, secret = (command.label, command.secret) if isinstance(command, Declare) else (None, False)
    action = Declared(actor.id, None, target, targets, label, secret, finishing=attack and is_finishing(fight, target))
    if not ability.routine:
        return _using(action, ability)
    first = _strike(actor, replace(action, routine=ability.name), ability.routine, ability.uses)
    if first is None:
        raise Refused("not_enough", f"{actor.name} has too little left for any of {ability.name}.", about=[actor.id])
    return first


def next_strike(fight: AnyFight, landed: Declared) -> Declared | None:
    """What follows a strike of a routine, at the same target. One that it can't pay for is passed over."""
    actor = fight.combatants[landed.actor]
    if not landed.strikes or not actor.can_act:
        return None
    action = Declared(actor.id, None, landed.target, landed.targets, landed.label, landed.secret)
    return _strike(actor, replace(action, routine=landed.routine, finishing=landed.finishing), landed.strikes, {})


def declare_and_pay(fight: AnyFight, action: Declared) -> Events:
    yield action
    if action.ability and action.ability.uses:
        yield from pay(fight, action)


def pay(fight: AnyFight, action: Declared) -> Events:
    for written, amount in action.ability.uses.items() if action.ability else ():
        actor = fight.combatants[action.actor]
        resource = spelling(written, actor.sheet.resources)
        yield Adjusted(actor.id, resource, -amount, left_of(actor, written) - amount, "use")


def _check_uses(actor: Combatant, ability: Ability) -> None:
    if resource := lacking(actor, ability):
        detail = f"{ability.name} takes {ability.uses[resource]} {resource}, and {actor.name} has "
        raise Refused("not_enough", f"{detail}{left_of(actor, resource)}.", about=[actor.id])


def _strike(actor: Combatant, action: Declared, names: Sequence[str], also_uses: dict[str, int]) -> Declared | None:
    """The first of these that it has and can pay for, with `also_uses` added to its price."""
    for place, name in enumerate(names):
        strike = ability_of(actor, name)
        if strike is None or strike.routine:
            continue
        if also_uses or strike.uses:
            uses: Counter[str] = Counter()
            for resource, amount in (*also_uses.items(), *strike.uses.items()):
                uses[spelling(resource, actor.sheet.resources) or resource] += amount
            strike = replace(strike, uses=dict(uses))
        if not lacking(actor, strike):
            return replace(_using(action, strike), strikes=tuple(names[place + 1 :]))
    return None


def _using(action: Declared, ability: Ability) -> Declared:
    melee = ability.attack is not None and not ability.attack.ranged
    if ability.text is not None:
        ability = replace(ability, text=None)
    return replace(action, action=ability.name, kind=kind_of(ability), ability=ability, melee=melee)
