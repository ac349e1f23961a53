"""What the tactics can do with a sheet: its ways to harm and to heal, and the abilities that they leave unplayed."""

from typing import NamedTuple

from upcount.rules.combat.abilities import ability_of, kind_of
from upcount.rules.combat.landing import damage_of
from upcount.rules.dice import parse
from upcount.rules.fight import AnyFight, Combatant
from upcount.rules.systems import system_of
from upcount.simulation.estimates import is_harmful
from upcount_schemas.abilities import Ability
from upcount_schemas.events import Declared


class Option(NamedTuple):
    """One way to do harm. With no `ability`, it is the weapon attack. `strikes` have no target yet."""

    ability: Ability | None
    strikes: tuple[Declared, ...]


class Options(NamedTuple):
    """`reactions` cost no time and use something up, as legendary actions do. `healing` has the strongest first.

    `only_one` says that it has a single attack, which is always to be had and always worth making.
    """

    actions: tuple[Option, ...]
    reactions: tuple[Option, ...]
    healing: tuple[Ability, ...]
    unplayed: tuple[str, ...]
    only_one: bool


def options_of(fight: AnyFight, actor: Combatant) -> Options:
    tactics = system_of(fight.ruleset).tactics
    weapon = tactics.weapon_attack(fight, actor)
    actions = [Option(None, (weapon,))] if weapon and not weapon.ability and damage_of(fight, weapon) else []
    reactions, healing, unplayed = [], [], []
    for ability in actor.sheet.abilities:
        strikes = [strike for name in ability.routine if (strike := ability_of(actor, name))] or [ability]
        option = Option(ability, tuple(_declared(actor, strike) for strike in strikes))
        harmful = any(is_harmful(fight, strike) for strike in strikes)
        if not tactics.can_time(fight, actor, ability):
            unplayed.append(ability.name)
        elif harmful and not ability.reaction:
            actions.append(option)
        elif harmful and ability.cost == 0 and ability.uses and not ability.routine:
            reactions.append(option)
        elif ability.heal is not None and not ability.reaction and not ability.attack:
            healing.append(ability)
        else:
            unplayed.append(ability.name)
    healing.sort(key=lambda ability: -parse(ability.heal or 0).mean)
    only_one = len(actions) == 1 and _is_plain_attack(actions[0]) and not (reactions or healing or actor.sheet.swift)
    return Options(tuple(actions), tuple(reactions), tuple(healing), tuple(unplayed), only_one)


def _is_plain_attack(option: Option) -> bool:
    ability = option.ability
    if ability is None:
        return True
    more = ability.uses or ability.concentration or ability.conditions or ability.save or ability.routine
    return ability.attack is not None and not more


def _declared(actor: Combatant, ability: Ability) -> Declared:
    melee = ability.attack is not None and not ability.attack.ranged
    return Declared(actor.id, ability.name, None, kind=kind_of(ability), ability=ability, melee=melee)
