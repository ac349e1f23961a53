"""What a dice formula means: its range, its mean, and its total for given faces.

A formula is a sum of terms and a fixed number. A term is a set of like dice, or a smaller formula that is multiplied or
divided. Faces are always listed in the order in which their dice are written.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from math import comb
from typing import NamedTuple

from msgspec import Struct

from upcount_schemas.values import MAX_DICE


class DiceSet(NamedTuple):
    """`number` dice of one size. With `keep`, only that many count: the highest, or the lowest if it is negative."""

    sign: int
    number: int
    sides: int
    keep: int = 0
    explodes: bool = False

    @property
    def text(self) -> str:
        keep = f"k{'h' if self.keep > 0 else 'l'}{abs(self.keep)}" if self.keep else ""
        return f"{self.number}d{self.sides}{keep}{'!' if self.explodes else ''}"

    def bounds(self, spare: int) -> tuple[int, int]:
        counted = abs(self.keep) or self.number
        return counted, (counted + spare if self.explodes else counted) * self.sides

    def mean(self) -> float:
        if self.keep > 0:
            return _mean_of_highest(self.number, self.sides, self.keep)
        if self.keep < 0:
            return -self.keep * (self.sides + 1) - _mean_of_highest(self.number, self.sides, -self.keep)
        dice = self.number * self.sides / (self.sides - 1) if self.explodes and self.sides > 1 else self.number
        return dice * (self.sides + 1) / 2

    def total(self, shares: Iterator[Sequence[int]]) -> int:
        faces = next(shares)
        return sum(sorted(faces, reverse=self.keep > 0)[: abs(self.keep)]) if self.keep else sum(faces)

    def doubled(self) -> tuple["Term", ...]:
        # Keeping the best of twice as many dice would be another roll, so such a set is rolled twice.
        return (self, self) if self.keep else (self._replace(number=2 * self.number),)


class Scaled(NamedTuple):
    """A formula times `factor`, or divided by it and rounded down."""

    sign: int
    inner: "Formula"
    factor: int
    divides: bool

    @property
    def text(self) -> str:
        bare = len(self.inner.terms) == 1 and self.inner.terms[0].sign > 0 and not self.inner.bonus
        inner = self.inner.text if bare else f"({self.inner.text})"
        return f"{inner}{'/' if self.divides else '*'}{self.factor}"

    def bounds(self, spare: int) -> tuple[int, int]:
        return self._scale(self.inner.least), self._scale(self.inner.most)

    def mean(self) -> float:
        if self.divides:  # rounding down loses the remainder, taken here to be as likely to be one number as another
            return (self.inner.mean - (self.factor - 1) / 2) / self.factor
        return self.inner.mean * self.factor

    def total(self, shares: Iterator[Sequence[int]]) -> int:
        return self._scale(_sum(self.inner, shares))

    def doubled(self) -> tuple["Term", ...]:
        return (self._replace(inner=self.inner.doubled()),)

    def _scale(self, value: int) -> int:
        return value // self.factor if self.divides else value * self.factor


Term = DiceSet | Scaled


class Formula(Struct, frozen=True):
    """Made by `formula_of`. `dice` has each die's sides, negative where the die is subtracted, before any explodes.

    `sets` has every set of dice, however deep, each with the sign that it has in the whole formula. A `simple`
    one only adds up its dice and its number.
    """

    text: str
    dice: tuple[int, ...]
    bonus: int
    least: int
    most: int
    terms: tuple[Term, ...]
    sets: tuple[DiceSet, ...]
    simple: bool

    @property
    def mean(self) -> float:
        """Exact, except that it is close for a division, and ignores the limit on exploding dice."""
        mean = self.bonus + sum(term.sign * term.mean() for term in self.terms)
        return float(min(self.most, max(self.least, mean)))

    @property
    def dice_text(self) -> str:
        """What is rolled, without the number added: `1d6+2` and `d6-1` both give `1d6`. Empty for a fixed number."""
        return _dice_text(self.terms)

    def doubled(self) -> "Formula":
        """A critical hit: twice the dice, and the same numbers."""
        return formula_of([twice for term in self.terms for twice in term.doubled()], self.bonus)

    def face_counts(self, faces: Sequence[int], *, more_follow: bool = False) -> list[int]:
        """How many of these faces belong to each set. An exploding set has one more for each top face, up to the limit.

        Exploding dice that come last may be listed in any order, unless `more_follow` for another roll.
        """
        counts, start, spare = [], 0, _spare(self.dice)
        for place, dice in enumerate(self.sets, 1):
            extra = 0
            if dice.explodes and place == len(self.sets) and not more_follow:
                extra = min(spare, faces[start:].count(dice.sides))
            while dice.explodes and extra < min(spare, faces[start : start + dice.number + extra].count(dice.sides)):
                extra += 1
            counts.append(dice.number + extra)
            start, spare = start + dice.number + extra, spare - extra
        return counts

    def sides_of(self, faces: Sequence[int]) -> list[int]:
        """As `dice`, with the further dice that these faces have earned."""
        counts = self.face_counts(faces)
        return [dice.sign * dice.sides for dice, count in zip(self.sets, counts, strict=True) for _ in range(count)]

    def total(self, faces: Sequence[int]) -> int:
        if self.simple:
            return sum(faces, self.bonus)
        shares, start = [], 0
        for count in self.face_counts(faces):
            shares.append(faces[start : start + count])
            start += count
        return _sum(self, iter(shares))


def formula_of(terms: Sequence[Term], bonus: int) -> Formula:
    sets = tuple(dice for term in terms for dice in _sets(term))
    sides = tuple(dice.sign * dice.sides for dice in sets for _ in range(dice.number))
    least = most = bonus
    for term in terms:
        low, high = sorted(term.sign * end for end in term.bounds(_spare(sides)))
        least, most = least + low, most + high
    text = _joined(terms) + (f"{bonus:+}" if bonus else "") if terms else str(bonus)
    simple = all(isinstance(term, DiceSet) and term.sign > 0 and not (term.keep or term.explodes) for term in terms)
    return Formula(text, sides, bonus, least, most, tuple(terms), sets, simple)


def _sets(term: Term) -> list[DiceSet]:
    if isinstance(term, DiceSet):
        return [term]
    return [dice._replace(sign=dice.sign * term.sign) for dice in term.inner.sets]


def _spare(dice: Sequence[int]) -> int:
    """How many more dice explosions may add."""
    return max(0, MAX_DICE - len(dice))


def _sum(formula: Formula, shares: Iterator[Sequence[int]]) -> int:
    total = formula.bonus
    for term in formula.terms:
        total += term.sign * term.total(shares)
    return total


def _joined(terms: Sequence[Term]) -> str:
    return "".join(f"{'+' if term.sign > 0 else '-'}{term.text}" for term in terms).removeprefix("+")


@lru_cache(maxsize=1024)
def _dice_text(terms: tuple[Term, ...]) -> str:
    if all(isinstance(term, DiceSet) and not term.keep and not term.explodes for term in terms):
        runs = groupby(formula_of(terms, 0).dice)
        return _joined([DiceSet(1 if sides > 0 else -1, len(list(run)), abs(sides)) for sides, run in runs])
    return _joined(terms)


@lru_cache(maxsize=1024)
def _mean_of_highest(number: int, sides: int, keep: int) -> float:
    """A die that shows 4 reaches 1, 2, 3 and 4. So add up, for each value, how many kept dice should reach it."""
    ways = [comb(number, reaching) for reaching in range(number + 1)]
    return sum(
        min(keep, reaching) * ways[reaching] * chance**reaching * (1 - chance) ** (number - reaching)
        for chance in (faces / sides for faces in range(1, sides + 1))
        for reaching in range(1, number + 1)
    )
