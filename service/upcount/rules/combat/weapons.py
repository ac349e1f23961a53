"""Which weapon an action uses, and how."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from upcount.rules.fight import AnyFight, Combatant
from upcount.rules.names import fold, has, hint, spelling, spoken
from upcount.rules.presets import ruleset_for
from upcount.rules.refusal import Refused
from upcount.rules.weapon_text import is_written_out, read_weapon
from upcount_schemas.events import Declared
from upcount_schemas.rulesets import BaseRuleset
from upcount_schemas.sheets import Mode, Weapon

Range = Literal["melee", "ranged"] | None

_WITH_STANDARD_WEAPONS = "incrementing"


class Grip(Struct, frozen=True):
    """A weapon in one of its modes. A combatant with no weapons has neither."""

    weapon: Weapon | None = None
    mode: Mode | None = None
    melee: bool = False

    @property
    def weapon_name(self) -> str | None:
        return self.weapon.name if self.weapon else None

    @property
    def mode_name(self) -> str | None:
        return self.mode.name if self.mode else None

    def used_for(self, action: Declared) -> Declared:
        weapon, mode = self.weapon, self.mode
        if weapon is None:
            return replace(action, melee=self.melee)
        mode_name = mode.name if mode else None
        return replace(action, weapon=weapon.name, mode=mode_name, strike=mode, melee=self.melee, tags=weapon.tags)


def listed(ruleset: BaseRuleset, name: str) -> Weapon:
    weapons: dict[str, Weapon] = getattr(ruleset, "weapons", {})
    key = name if name in weapons else spelling(name, weapons)
    if key is None:
        raise Refused("unknown_weapon", f'The ruleset has no weapon "{name}".{hint(name, weapons)}')
    return weapons[key]


def in_full(fight: AnyFight, written: str | Weapon) -> str | Weapon:
    """A weapon as its sheet keeps it. Only one that the fight's own ruleset lists stays a name."""
    own: dict[str, Weapon] | None = getattr(fight.ruleset, "weapons", None)
    if not isinstance(written, str) or has(own or (), written) or (own is None and not fight.converts):
        return written
    if is_written_out(written):
        return read_weapon(written)
    return listed(ruleset_for(_WITH_STANDARD_WEAPONS), written) if own is None else written


def carried(fight: AnyFight, actor: Combatant) -> list[Weapon]:
    return [listed(fight.ruleset, weapon) if isinstance(weapon, str) else weapon for weapon in actor.sheet.weapons]


def named(fight: AnyFight, actor: Combatant, name: str) -> list[Weapon]:
    """Its weapons that go by this name, on its sheet or in the ruleset."""
    weapons = carried(fight, actor)
    found = [each for written, each in zip(actor.sheet.weapons, weapons, strict=True) if _goes_by(name, written, each)]
    if not found:
        offer = hint(name, (weapon.name for weapon in weapons))
        raise Refused("unknown_weapon", f'{actor.name} has no weapon "{name}".{offer}', about=[actor.id])
    return found


def _goes_by(name: str, written: str | Weapon, weapon: Weapon) -> bool:
    return fold(name) == fold(weapon.name) or (isinstance(written, str) and fold(name) == fold(written))


def _suits(weapon: Weapon, range: Range) -> bool:
    return range is None or weapon.ranged == (range == "ranged")


def grip(fight: AnyFight, actor: Combatant, range: Range, weapon: str | None, mode: str | None) -> Grip:
    """The first weapon that suits, in its first mode, unless the command names others."""
    for written in actor.sheet.weapons:
        each = listed(fight.ruleset, written) if isinstance(written, str) else written
        if (weapon is None or weapon == each.name or _goes_by(weapon, written, each)) and _suits(each, range):
            for way in each.modes:
                if mode is None or mode == way.name or fold(mode) == fold(way.name):
                    return Grip(each, way, not each.ranged)
    if not actor.sheet.weapons and weapon is None and mode is None:
        return Grip(melee=range != "ranged")
    raise _no_grip(fight, actor, range, weapon, mode)


def _no_grip(fight: AnyFight, actor: Combatant, range: Range, weapon: str | None, mode: str | None) -> Refused:
    weapons = carried(fight, actor) if weapon is None else named(fight, actor, weapon)
    suitable = [each for each in weapons if _suits(each, range)]
    if weapons and not suitable:
        lack = f"{actor.name} has none" if weapon is None else f"{actor.name}'s {weapons[0].name} isn't one"
        return Refused("unknown_weapon", f"That takes a {range} weapon, and {lack}.", about=[actor.id])
    offer = hint(mode or "", (way.name for each in suitable for way in each.modes))
    return Refused("unknown_weapon", f'{actor.name} has no mode "{mode}" for that.{offer}', about=[actor.id])


def shortest_reach(fight: AnyFight, combatant: Combatant) -> int:
    melee = (weapon for weapon in carried(fight, combatant) if not weapon.ranged)
    return min((mode.reach for weapon in melee for mode in weapon.modes), default=0)


def mention(fight: AnyFight, actor: Combatant, action: Declared) -> str:
    """`: longsword swing`, to follow an action in a label. A weapon's only mode goes without saying."""
    if not action.weapon:
        return ""
    modes = sum(len(weapon.modes) for weapon in named(fight, actor, action.weapon))
    return f": {spoken(action.weapon)}" + (f" {action.mode}" if modes > 1 else "")
