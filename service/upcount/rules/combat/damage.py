"""Damage: its parts, and how much of each gets through."""

import re
from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct

from upcount.rules.dice import Formula, parse
from upcount.rules.fight import Combatant
from upcount.rules.names import has

_TYPED = re.compile(r"(.*?[0-9%!)])\s+([^\W\d]{2}[^\d]*?)(?:\s+damage)?\s*", re.DOTALL)


class DamagePart(Struct, frozen=True):
    dice: Formula
    type: str | None = None

    @property
    def text(self) -> str:
        return f"{self.dice.text} {self.type}" if self.type else self.dice.text


class RolledPart(Struct, frozen=True):
    """`armor` comes off it, and then a save halves it."""

    amount: int
    type: str | None = None
    armor: int = 0
    saved: bool = False


class Harm(Struct, frozen=True):
    """What gets through. `why` explains it, where it isn't simply what was rolled."""

    amount: int
    why: str | None = None
    stops_regeneration: bool = False


@lru_cache(maxsize=1024)
def damage_part(written: int | str) -> DamagePart:
    """Read dice or a number, with a type if it has one: `2d6+4 slashing`."""
    typed = _TYPED.fullmatch(written) if isinstance(written, str) else None
    if typed is None:
        return DamagePart(parse(written))
    return DamagePart(parse(typed[1]), None if typed[2] == "damage" else typed[2])


def harm_to(target: Combatant, parts: Sequence[RolledPart]) -> Harm:
    total, stops, told = 0, False, []
    regeneration = target.sheet.regeneration
    for part in parts:
        amount, changes = _mitigated(target, part)
        total += amount
        stops |= amount > 0 and regeneration is not None and has(regeneration.unless, part.type)
        if changes or len(parts) > 1:
            told.append(", ".join([f"{part.amount} {part.type}" if part.type else str(part.amount), *changes]))
    return Harm(total, "; ".join(told) if told else None, stops)


def _mitigated(target: Combatant, part: RolledPart) -> tuple[int, list[str]]:
    """The amount that is left, and what it was after each thing that changed it."""
    sheet, amount, changes = target.sheet, part.amount if part.amount > 0 else 0, []
    if part.armor:
        amount = max(0, amount - part.armor)
        changes.append(f"past armor {amount}")
    if part.saved:
        amount //= 2
        changes.append(f"saved {amount}")
    if sheet.immune and has(sheet.immune, part.type):
        return 0, [*changes, "immune 0"]
    if sheet.resists and has(sheet.resists, part.type):
        amount //= 2
        changes.append(f"resisted {amount}")
    if sheet.vulnerable and has(sheet.vulnerable, part.type):
        amount *= 2
        changes.append(f"vulnerable {amount}")
    return amount, changes
