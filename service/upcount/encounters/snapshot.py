"""An encounter as of one version, and one step of it with what stood before and after."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from upcount.encounters.large_json import decode_step
from upcount.encounters.retractions import Retractions
from upcount.encounters.worker import compute, weight_of, weight_of_json
from upcount.log.entries import Entry
from upcount.rules.fight import AnyFight
from upcount_schemas.events import Continued, Created, Ended, Forked, Imported, Redone, Relinked, Renamed, Step, Undone

_METADATA_EVENTS = frozenset({Created, Ended, Undone, Redone, Forked, Imported, Continued, Relinked, Renamed})


class LogMetadata(Struct, frozen=True):
    """What the log says of itself. Unlike the fight, no undo takes it back. `seed` is set once it is revealed.

    `origin` is the encounter that this one was forked from. `size` is the bytes of all its steps. `name` is the
    latest, where the encounter has been renamed.
    """

    created_at: str = ""
    seed_hash: str = ""
    seed: str | None = None
    predecessor: str | None = None
    successor: str | None = None
    origin: str | None = None
    size: int = 0
    name: str | None = None
    retractions: Retractions = Retractions()

    def after(self, steps: Sequence[Step], size: int | None = None) -> "LogMetadata":
        """`size` is the steps' bytes as stored, where the caller has them at hand."""
        metadata, retractions, watched = self, self.retractions, self.retractions.watched
        for step in steps:
            seq = step.step - 1
            for event in step.events:
                seq += 1
                if type(event) in watched:
                    retractions = retractions.after(seq, event)
                    watched = retractions.watched
                if type(event) not in _METADATA_EVENTS:
                    continue
                match event:
                    case Created():
                        metadata = LogMetadata(step.at, event.seed_hash, predecessor=event.predecessor)
                    case Forked() | Imported():
                        origin = event.origin if isinstance(event, Forked) else None
                        metadata = replace(
                            metadata, created_at=step.at, predecessor=None, successor=None, origin=origin
                        )
                    case Relinked():
                        metadata = replace(metadata, predecessor=event.predecessor, successor=event.successor)
                    case Renamed():
                        metadata = replace(metadata, name=event.name)
                    case Continued():
                        metadata = replace(metadata, successor=event.successor)
                    case Ended(seed=str(seed)) | Redone(seed=str(seed)):
                        metadata = replace(metadata, seed=seed)
                if isinstance(event, Undone | Forked | Imported) and event.seed_hash is not None:
                    metadata = replace(metadata, seed_hash=event.seed_hash, seed=None)
        added = sum(map(len, map(msgspec.json.encode, steps))) if size is None else size
        return replace(metadata, size=self.size + added, retractions=retractions)


class Snapshot(NamedTuple):
    version: int
    head: str
    draws: int
    metadata: LogMetadata
    fight: AnyFight


class Transition(NamedTuple):
    """`before` is None for the first step."""

    before: Snapshot | None
    step: Step
    after: Snapshot

    @property
    def size(self) -> int:
        """The step's bytes as stored."""
        return self.after.metadata.size - (self.before.metadata.size if self.before else 0)

    @property
    def weight(self) -> int:
        """Of showing it."""
        return weight_of(self.after.fight) + len(self.step.events) + weight_of_json(self.size)


def step_in(entry: Entry) -> Step:
    step: Step = decode_step(entry.step, Step)
    return step


async def steps_in(entries: Sequence[Entry]) -> list[Step]:
    return await compute(weight_of_json(size_of(entries)), lambda: [step_in(entry) for entry in entries])


def size_of(entries: Sequence[Entry]) -> int:
    return sum([len(entry.step) for entry in entries])


def json_lines(fight: AnyFight) -> list[bytes]:
    """The fight without its combatants, and then each of them, so that a worker thread can give way."""
    return [msgspec.json.encode(part) for part in (replace(fight, combatants={}), *fight.combatants.values())]


def snapshot_after(
    before: Snapshot | None, steps: Sequence[Step], head: str, fight: AnyFight, size: int | None = None
) -> Snapshot:
    metadata = LogMetadata() if before is None else before.metadata
    return Snapshot(steps[-1].version, head, steps[-1].draws, metadata.after(steps, size), fight)
