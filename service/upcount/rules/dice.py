"""The one way that the rules get a face: from the table, or from a source given to them."""

import hashlib
from collections.abc import Callable, Collection, Sequence

from upcount.rules.dice_notation import parse
from upcount.rules.formulas import Formula
from upcount.rules.names import hint, spelling
from upcount.rules.refusal import Refused
from upcount_schemas.choices import PendingRoll
from upcount_schemas.commands import Faces
from upcount_schemas.values import MAX_DICE, Roll

__all__ = ["Dice", "Formula", "NeedsDice", "Rollable", "Source", "parse", "seed_hash", "seeded"]

Source = Callable[[int, int, int], int]
"""Gives a face for (the roll's draw, the die's place in that roll, its sides)."""

Rollable = int | str | Formula


def seeded(seed: str) -> Source:
    """The service's dice. Exports are verified against this, so it can never change."""

    def face(draw: int, place: int, sides: int) -> int:
        return int.from_bytes(hashlib.sha256(f"{seed}:{draw}:{place}".encode()).digest()) % sides + 1

    return face


def seed_hash(seed: str) -> str:
    """What is published of a seed until the fight ends."""
    return hashlib.sha256(seed.encode()).hexdigest()


class NeedsDice(Exception):
    """A preview has come to a roll, which it may not make."""

    def __init__(self, purpose: str, *parts: Formula) -> None:
        text = "+".join(part.text for part in parts if part.dice)
        super().__init__(f"The service would roll {text} for {purpose} here, and a preview rolls nothing.")
        self.roll = PendingRoll(purpose, text, purpose, tuple([abs(sides) for part in parts for sides in part.dice]))


class Dice:
    """The dice of one command. `draws` counts the service's rolls; with no source, it may make none."""

    def __init__(self, source: Source | None, draws: int, given: Faces) -> None:
        self.draws = draws
        self._source = source
        self._given = given
        self._fallen: tuple[Roll, ...] = ()
        self.any_given = bool(given)

    def allow(self, purposes: Collection[str]) -> None:
        """Refuse faces for any other purpose, so that a misspelt one doesn't lose the table's roll."""
        given = {}
        for written, faces in self._given.items():
            purpose = written if written in purposes else spelling(written, purposes)
            if purpose is None:
                raise Refused("bad_dice", f'Nothing here rolls for "{written}".{hint(written, purposes)}')
            given[purpose] = faces
        self._given = given

    def given(self, purpose: str) -> bool:
        """Whether the table rolled for this."""
        return purpose in self._given

    def check(self, purpose: str, written: Rollable) -> None:
        """Refuse the table's faces if they don't fit. Call it before an earlier roll that a refusal would waste."""
        self._share(purpose, [_formula(written)])

    def roll(self, purpose: str, written: Rollable) -> Roll:
        """Roll a formula. A fixed number gives a roll with no faces, which isn't recorded."""
        formula = written if type(written) is Formula else parse(written)
        if not formula.dice:
            return Roll(purpose, formula.text, (), formula.bonus, "table")
        if purpose in self._given:
            return self._from_the_table(purpose, formula, self._share(purpose, [formula])[0])
        source = self._source
        if source is None:
            raise NeedsDice(purpose, formula)
        if formula.simple and len(formula.dice) == 1:
            faces: tuple[int, ...] = (source(self.draws, 0, formula.dice[0]),)
            total = faces[0] + formula.bonus
        else:
            faces = _draw(source, self.draws, formula)
            total = formula.total(faces)
        roll = Roll(purpose, formula.text, faces, total, "service", self.draws)
        self.draws += 1
        self._fallen += (roll,)
        return roll

    def check_each(self, purpose: str, parts: Sequence[Rollable]) -> None:
        """As `check`, for `roll_each`."""
        self._share(purpose, [_formula(part) for part in parts])

    def roll_each(self, purpose: str, parts: Sequence[Rollable]) -> list[Roll]:
        """Roll several formulas for one purpose, each as a roll of its own. The table lists their faces in order."""
        formulas = [_formula(part) for part in parts]
        if purpose not in self._given:
            if self._source is None and any(formula.dice for formula in formulas):
                raise NeedsDice(purpose, *formulas)
            return [self.roll(purpose, formula) for formula in formulas]
        shares = self._share(purpose, formulas)
        return [self._from_the_table(purpose, *each) for each in zip(formulas, shares, strict=True)]

    def check_exploding(self, purpose: str, count: int, sides: int) -> None:
        """As `check`, for dice where each top face earns one more die."""
        self.check(purpose, f"{count}d{sides}!")

    def roll_exploding(self, purpose: str, count: int, sides: int) -> Roll:
        """Roll dice where each top face earns one more die, up to the limit for a roll. Recorded as `3d6!`."""
        return self.roll(purpose, f"{count}d{sides}!")

    def take(self) -> tuple[Roll, ...]:
        """The rolls made since the last call, for the event that they decided."""
        fallen, self._fallen = self._fallen, ()
        return fallen

    def _share(self, purpose: str, formulas: list[Formula]) -> list[tuple[int, ...]]:
        """Divide the table's faces among the formulas, or refuse them. Without any, each share is empty."""
        faces = self._given.get(purpose)
        last = max((place for place, formula in enumerate(formulas) if formula.dice), default=None)
        if faces is None or last is None:
            return [()] * len(formulas)
        shares, wanted = [], 0
        for place, formula in enumerate(formulas):
            count = sum(formula.face_counts(faces[wanted:], more_follow=place < last))
            shares.append(faces[wanted : wanted + count])
            wanted += count
        if len(faces) != wanted:
            raise Refused("bad_dice", _wrong_count(purpose, formulas, wanted, len(faces)))
        for formula, share in zip(formulas, shares, strict=True):
            for sides, face in zip(formula.sides_of(share), share, strict=True):
                if not 1 <= face <= abs(sides):
                    raise Refused("bad_dice", f"The roll for {purpose} uses a d{abs(sides)}, which has no {face}.")
        return shares

    def _from_the_table(self, purpose: str, formula: Formula, faces: tuple[int, ...]) -> Roll:
        roll = Roll(purpose, formula.text, faces, formula.total(faces), "table")
        if faces:
            self._fallen += (roll,)
        return roll


def _draw(source: Source, draw: int, formula: Formula) -> tuple[int, ...]:
    faces: list[int] = []
    spare = MAX_DICE - len(formula.dice)
    for dice in formula.sets:
        left = dice.number
        while left:
            faces.append(source(draw, len(faces), dice.sides))
            if dice.explodes and faces[-1] == dice.sides and spare > 0:
                spare -= 1
            else:
                left -= 1
    return tuple(faces)


def _formula(written: Rollable) -> Formula:
    return written if isinstance(written, Formula) else parse(written)


def _wrong_count(purpose: str, formulas: list[Formula], wanted: int, given: int) -> str:
    rolled = f"The roll for {purpose} is " + ", then ".join(formula.text for formula in formulas if formula.dice)
    tops = sorted({dice.sides for formula in formulas for dice in formula.sets if dice.explodes})
    if tops:
        earning = " or ".join(map(str, tops))
        return f"{rolled.removesuffix('!')}, and one more die for each {earning}: that makes {wanted}, not {given}."
    return f"{rolled}: give {wanted} {'face' if wanted == 1 else 'faces'}, not {given}."
