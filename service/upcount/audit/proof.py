"""Checking an export with no service: its chain, its replay, and each roll against the seed that it was drawn from."""

from collections.abc import Generator, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import IO

from msgspec.structs import replace

from upcount.audit import export
from upcount.audit.lines import BadLine, ChainedStep, lines_in, unchecked_step
from upcount.audit.timeline import ImpossibleStep, Timeline
from upcount.encounters.snapshot import Transition
from upcount.rules.dice import Dice, seed_hash, seeded
from upcount.rules.dice_notation import parse_recorded
from upcount.rules.refusal import Refused
from upcount_schemas.events import Created, Ended, Event, Forked, Imported, Redone, Undone
from upcount_schemas.values import Roll

_Opener = Created | Undone | Forked | Imported


@dataclass
class Stretch:
    """The rolls of one seed, from step `first` to `last`. `closed_by` is the event that put another in its place."""

    seed: str | None
    promised_at: int
    rolls: int = 0
    first: int = 0
    last: int = 0
    closed_by: Event | None = None


def revealed_seeds(file: IO[bytes]) -> Generator[str | None]:
    """What each step reveals, if anything. Looking ahead lets a false roll be caught at its own step."""
    with lines_in(file, "export") as lines, suppress(BadLine):  # `Proof.check` finds it again, or an earlier fault
        lines.header()
        for step in map(unchecked_step, lines):
            yield next((one.seed for one in step.events[::-1] if isinstance(one, Ended | Redone) and one.seed), None)


class Proof:
    """What has been checked so far. Of the `seeds`, each one's hash vouches for it, wherever it was found."""

    def __init__(self, seeds: Iterable[str | None] = ()) -> None:
        self.stretches: list[Stretch] = []
        self.table_rolls = 0
        self._seeds = {seed_hash(seed): seed for seed in seeds if seed is not None}
        self._promised: set[str] = set()
        self._costs: dict[int | None, Roll] = {}
        self._draws = 0

    def check(self, file: IO[bytes], timeline: Timeline | None = None) -> Generator[tuple[ChainedStep, Transition]]:
        """Each step, once it has passed. Raises `BadLine` at the first that doesn't."""
        timeline = timeline or Timeline()
        with lines_in(file, "export") as lines:
            for chained in export.read(lines):
                transition = timeline.advance(chained)
                try:
                    self._check_seed(transition)
                    self._check_rolls(transition)
                except ImpossibleStep as fault:
                    raise BadLine(chained.line, str(fault), chained.step.step) from None
                yield chained, transition

    def _check_seed(self, transition: Transition) -> None:
        before, step, after = transition
        first, metadata = step.events[0], after.metadata
        if isinstance(first, _Opener) and first.seed_hash is not None:
            if isinstance(first, Undone) and before and before.fight.status != "ended":
                raise ImpossibleStep("it changes the seed in mid-fight.")
            if first.seed_hash in self._promised:
                raise ImpossibleStep("its new seed is an old one.")
            self._promised.add(first.seed_hash)
            if self.stretches:
                self.stretches[-1].closed_by = first
            self.stretches.append(Stretch(self._seeds.get(first.seed_hash), step.step))
        if after.fight.status == "ended" and metadata.seed is None:
            raise ImpossibleStep("the fight is over, and its seed is not revealed.")
        if after.fight.status != "ended" and metadata.seed is not None:
            raise ImpossibleStep("the fight goes on with a seed that is revealed.")
        if metadata.seed is not None and seed_hash(metadata.seed) != metadata.seed_hash:
            promised = self.stretches[-1].promised_at
            raise ImpossibleStep(f"the seed that it reveals is not the one promised at step {promised}.")

    def _check_rolls(self, transition: Transition) -> None:
        for event in transition.step.events:
            for roll in getattr(event, "rolls", ()):
                self._check_roll(roll, transition.step.step)
        if transition.step.draws != self._draws:
            raise ImpossibleStep(
                f"it counts {transition.step.draws} rolls by the service so far, and {self._draws} are shown."
            )

    def _check_roll(self, roll: Roll, step: int) -> None:
        what = f"its {roll.purpose[:200]} roll"
        # Cancelling buys no reroll, and a group shares one, so a cost may be shown again just as it fell.
        if self._costs.get(roll.draw) == roll:
            return
        if roll.source == "service":
            if roll.draw != self._draws:
                raise ImpossibleStep(f"{what} is draw {roll.draw}, where draw {self._draws} was due.")
            stretch = self.stretches[-1]
            if stretch.seed is not None:
                derived = _again(Dice(seeded(stretch.seed), self._draws, {}), roll)
                if derived.faces != roll.faces:
                    raise ImpossibleStep(f"{what} shows {_faces(roll)}, and the seed gives {_faces(derived)}.")
            self._draws += 1
            stretch.rolls, stretch.first, stretch.last = stretch.rolls + 1, stretch.first or step, step
            if roll.purpose == "cost":
                self._costs[roll.draw] = roll
        else:
            self.table_rolls += 1
        as_the_tables = replace(roll, source="table", draw=None) if roll.source == "service" else roll
        if not roll.faces or _again(Dice(None, 0, {roll.purpose: roll.faces}), roll) != as_the_tables:
            raise ImpossibleStep(f"{what} shows {_faces(roll)}, which doesn't make {roll.total}.")


def _again(dice: Dice, like: Roll) -> Roll:
    """The same roll, made again with these dice."""
    try:
        return dice.roll(like.purpose, parse_recorded(like.dice))
    except Refused as refusal:
        raise ImpossibleStep(f"it has a roll that can't be. {refusal.detail[:400]}") from None


def _faces(roll: Roll) -> str:
    return ", ".join(map(str, roll.faces[:100])) or "no dice"
