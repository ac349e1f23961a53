"""Reading dice as people write them."""

import re
from functools import lru_cache

from msgspec.structs import replace

from upcount.rules.formulas import DiceSet, Formula, Scaled, Term, formula_of
from upcount.rules.refusal import Refused
from upcount_schemas.values import MAX_DICE, MAX_NUMBER, MAX_SIDES

MAX_CHARACTERS = 1_000
MAX_BRACKETS = 10
"""How deep brackets may go."""
MAX_SCALINGS = 10
"""Multiplications and divisions in one formula."""
MAX_KEPT_SIDES = 100
"""The largest die that may be kept or dropped."""

_DICE = re.compile(r"([0-9]*)[dw]([0-9]+|%)(!?)(?:(k[hl]?|d[hl]?)([0-9]*))?(!?)")
_NUMBER = re.compile(r"[0-9]+")
_SIGN = re.compile(r"[+-]")
_SCALING = re.compile(r"[*x×/]")
_OPEN, _CLOSE, _END = re.compile(r"\("), re.compile(r"\)"), re.compile(r"\Z")
_SPACE = re.compile(r"\s*")
_RANGE = re.compile(r"[0-9]+\s*-\s*[0-9]+")
_SIMPLE_SUM = re.compile(r"[+-]?[0-9d]+(?:[+-][0-9d]+)*")


@lru_cache(maxsize=1024)
def parse(written: int | str) -> Formula:
    """Read a number, or dice such as `2d6 + 1`, `4d6dl1` or `(2d6+3)/2`."""
    return _Parser(written, recorded=False).formula()


@lru_cache(maxsize=1024)
def parse_recorded(text: str) -> Formula:
    """Read the `dice` of a stored roll, which a critical hit may have doubled past the limits on what is written."""
    return _Parser(text, recorded=True).formula()


class _Parser:
    """A recursive descent: a formula is a sum of products of dice, numbers and bracketed sums."""

    def __init__(self, written: int | str, *, recorded: bool) -> None:
        self._written = written
        self._text = str(written).strip().lower().replace("−", "-").replace("–", "-")
        self._recorded = recorded
        self._place = self._dice = self._scalings = self._depth = 0

    def formula(self) -> Formula:
        if len(self._text) > MAX_CHARACTERS:
            raise Refused("bad_dice", f"Dice are written in at most {MAX_CHARACTERS:,} characters.")
        if _RANGE.fullmatch(self._text):
            raise self._refusal("is a range. Write its dice: 1d6 for 1-6, 2d4 for 2-8.")
        formula = self._sum()
        if not self._take(_END) or (self._scalings and not formula.dice):
            raise self._not_dice()
        if abs(formula.bonus) > MAX_NUMBER:
            raise self._too_large()
        # A simple sum keeps its own spelling, such as `d8`, since stored rolls have it that way.
        compact = "".join(self._text.split())
        simple = _SIMPLE_SUM.fullmatch(compact) and not any(dice.keep for dice in formula.sets)
        return replace(formula, text=compact) if simple else formula

    def _sum(self) -> Formula:
        terms: list[Term] = []
        bonus, sign = 0, self._sign() or 1
        while sign:
            part = self._product()
            terms += [term._replace(sign=sign * term.sign) for term in part.terms]
            bonus += sign * part.bonus
            if sign := self._sign():
                sign *= self._sign() or 1  # character sheets write `1d4 + -1`
        return formula_of(terms, bonus)

    def _sign(self) -> int:
        """1 or −1, and 0 if no sign comes next."""
        found = self._take(_SIGN)
        return int(f"{found[0]}1") if found else 0

    def _product(self) -> Formula:
        product = self._value()
        while operator := self._take(_SCALING):
            self._scalings += 1
            if self._scalings > MAX_SCALINGS:
                raise self._refusal(f"is past the limit of {MAX_SCALINGS} multiplications and divisions.")
            product = self._scaled(product, operator[0], self._value())
        return product

    def _scaled(self, left: Formula, operator: str, right: Formula) -> Formula:
        if right.dice and (left.dice or operator == "/"):
            raise self._refusal("multiplies or divides by dice. Use a number, as in 2d6*10.")
        if right.dice and operator != "*":
            raise self._refusal(
                f"may mean several attacks. To multiply, put the dice first, as in {right.text}*{left.text}."
            )
        inner, factor = (right, left.bonus) if right.dice else (left, right.bonus)
        if not 1 <= factor <= MAX_NUMBER:
            raise self._refusal(f"must be multiplied or divided by a number from 1 to {MAX_NUMBER:,}.")
        scaled = formula_of([Scaled(1, inner, factor, operator == "/")], 0)
        if max(-scaled.least, scaled.most) > MAX_NUMBER and not self._recorded:
            raise self._too_large()
        return scaled if inner.dice else formula_of([], scaled.least)

    def _value(self) -> Formula:
        if dice := self._take(_DICE):
            return formula_of([self._dice_set(dice)], 0)
        if number := self._take(_NUMBER):
            bracket = self._take(_OPEN)
            if bracket is None:
                return formula_of([], int(number[0]))
            return self._after_average(int(number[0]), spaced=bracket.start() > number.end())
        if self._take(_OPEN):
            return self._bracketed()
        raise self._not_dice()

    def _after_average(self, average: int, *, spaced: bool) -> Formula:
        """A stat block's `7 (2d6)`. Printed averages can be wrong, but `2(1d6)` looks more like a product."""
        inner = self._bracketed()
        if not inner.dice:
            raise self._not_dice()
        if not spaced and abs(average - inner.mean) > 1:
            raise self._refusal(
                f"is ambiguous: {average} is not the average of {inner.text}. To multiply, use *, as in 2d6*10."
            )
        return inner

    def _bracketed(self) -> Formula:
        self._depth += 1
        if self._depth > MAX_BRACKETS:
            raise self._refusal(f"is past the limit of {MAX_BRACKETS} brackets inside one another.")
        inner = self._sum()
        if not self._take(_CLOSE):
            raise self._not_dice()
        self._depth -= 1
        return inner

    def _dice_set(self, found: re.Match[str]) -> DiceSet:
        number, sides = int(found[1] or 1), 100 if found[2] == "%" else int(found[2])
        explodes, choice, chosen = bool(found[3] or found[6]), found[4], int(found[5] or 1)
        if number < 1 or sides < 1:
            raise self._refusal("has no dice to roll. Write them like 2d6+1.")
        self._dice += number
        if self._dice > (2 * MAX_DICE if self._recorded else MAX_DICE) or sides > MAX_SIDES:
            raise self._refusal(f"is past the limit of {MAX_DICE} dice of {MAX_SIDES:,} sides.")
        if found[3] and found[6]:
            raise self._not_dice()
        if not choice:
            return DiceSet(1, number, sides, explodes=explodes)
        if explodes:
            raise self._refusal("both explodes and keeps or drops dice. Use one or the other.")
        if sides > MAX_KEPT_SIDES:
            raise self._refusal(f"is past the limit of {MAX_KEPT_SIDES} sides for dice that are kept or dropped.")
        kept = chosen if choice.startswith("k") else number - chosen
        if not 1 <= kept <= number:
            raise self._refusal(f"must keep from 1 to {number} of its dice.")
        return DiceSet(1, number, sides, -kept if choice in ("kl", "dh") else kept)

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Move past the pattern, and any space before it, if it comes next."""
        space = _SPACE.match(self._text, self._place)
        found = pattern.match(self._text, space.end() if space else self._place)
        if found:
            self._place = found.end()
        return found

    def _refusal(self, why: str) -> Refused:
        return Refused("bad_dice", f'"{self._written}" {why}')

    def _not_dice(self) -> Refused:
        return self._refusal("is not dice. Write them like 2d6+1.")

    def _too_large(self) -> Refused:
        return self._refusal(f"is past the limit of ±{MAX_NUMBER:,} for a number.")
