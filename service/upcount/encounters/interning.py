"""A fight that is read from Redis has its own copy of everything. To save memory, equal parts are made to share one."""

from functools import cache
from weakref import WeakValueDictionary

import msgspec
from msgspec.structs import replace

from upcount.bestiary.built_in import records
from upcount.rules.fight import AnyFight, Combatant
from upcount_schemas.abilities import Abilities
from upcount_schemas.events import Declared
from upcount_schemas.rulesets import BaseRuleset

_RULESETS: WeakValueDictionary[bytes, BaseRuleset] = WeakValueDictionary()


def interned(fight: AnyFight) -> AnyFight:
    """An equal fight, which shares its ruleset with other fights and its monsters' abilities with the bestiary."""
    ruleset = _RULESETS.setdefault(msgspec.json.encode(fight.ruleset), fight.ruleset)
    return replace(fight, ruleset=ruleset, combatants={id: _combatant(one) for id, one in fight.combatants.items()})


def _combatant(one: Combatant) -> Combatant:
    abilities = _bestiarys_abilities().get(msgspec.json.encode(one.sheet.abilities), one.sheet.abilities)
    return replace(
        one,
        sheet=replace(one.sheet, abilities=abilities),
        action=_action(one.action, abilities),
        last_attack=_action(one.last_attack, abilities),
    )


def _action(action: Declared | None, abilities: Abilities) -> Declared | None:
    if action is None or action.ability not in abilities:
        return action
    return replace(action, ability=abilities[abilities.index(action.ability)])


@cache
def _bestiarys_abilities() -> dict[bytes, Abilities]:
    return {msgspec.json.encode(one.sheet.abilities): one.sheet.abilities for one in records("monster").values()}
