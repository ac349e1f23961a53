"""The encounters that this process has in memory. They are only a cache: Redis is asked before any is trusted."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator
from typing import Protocol

import msgspec

from upcount.encounters.archive import Archive
from upcount.encounters.interning import interned
from upcount.encounters.rejection import Rejection
from upcount.encounters.seats import Seating
from upcount.encounters.snapshot import Snapshot, Transition, json_lines
from upcount.encounters.worker import compute, weight_of
from upcount.log.cache import Cache
from upcount.log.entries import chain
from upcount.log.store import CatchUp, Gone, Known, Log
from upcount_schemas.tokens import Seat

_CACHED_BYTES = 96 * 2**20
_BYTES_PER_JSON_BYTE = 6
_BYTES_PER_COMBATANT = 4000
_BYTES_PER_ENCOUNTER = 30_000
_RECENT = 3


class Attachment(Protocol):
    """Something else that belongs to an encounter, such as its webhooks."""

    async def carry_over(self, id: str, successor: str) -> None:
        """Give the evening's next fight the same. It may be called more than once."""

    async def forget(self, id: str) -> None:
        """The encounter is being deleted."""


class Parent(Protocol):
    """What an encounter asks of the campaign that it is in."""

    async def update_seats(self, encounter: "Encounter") -> None:
        """Bring its copy of the campaign's seats and webhooks up to date."""

    async def check_step(self, encounter: "Encounter", seat: Seat, before: Snapshot, after: Snapshot) -> None:
        """Raise `Rejection` unless this step may now be appended."""


class Encounter:
    """`now` is the latest version known here. `lock` puts this process's own commands in order."""

    def __init__(self, id: str, now: Snapshot, changes: CatchUp) -> None:
        self.id = id
        self.now = now
        self.recent: deque[Transition] = deque(maxlen=_RECENT)
        self.seeds: dict[str, str] = {}
        self.lock = asyncio.Lock()
        self.take_seats(changes)

    @property
    def known(self) -> Known:
        return Known(self.now.version, self.now.head, self.seats_tag)

    def take_seats(self, changes: CatchUp) -> None:
        self.seating = msgspec.json.decode(changes.seats, type=Seating)
        self.seats_tag = changes.seats_tag
        self._seats_size = len(changes.seats)
        self._measure_at = 0

    def reached(self, version: int) -> int:
        """This version, unless it is still to come."""
        if version > self.now.version:
            raise Rejection("not_found", f"There is no version {version} yet. The latest is {self.now.version}.")
        return version

    def step_after(self, version: int) -> Transition | None:
        """The step that follows this version, if it is a recent one."""
        for transition in reversed(self.recent):
            if transition.step.step <= version + 1:
                return transition if transition.step.step == version + 1 else None
        return None

    def advance(self, transition: Transition) -> None:
        """Take the next step, unless another task already has."""
        if transition.before is not None and transition.before.head == self.now.head:
            self.now = transition.after
            self.recent.append(transition)

    def jump_to(self, latest: Snapshot) -> None:
        self.now = latest
        self.recent.clear()
        self._measure_at = 0

    @property
    def has_grown(self) -> bool:
        """Whether it should be measured again."""
        return self.now.metadata.size > self._measure_at

    async def measure(self) -> int:
        """Estimate the memory that this takes. It is done again once the log has grown by a quarter of that."""
        fight, log_size = self.now.fight, self.now.metadata.size
        oldest = self.recent[0].before if self.recent else None
        encoded = self._seats_size + (log_size - oldest.metadata.size if oldest else 0)
        encoded += await compute(weight_of(fight), lambda: sum(map(len, json_lines(fight))))
        size = _BYTES_PER_JSON_BYTE * encoded + _BYTES_PER_COMBATANT * len(fight.combatants) + _BYTES_PER_ENCOUNTER
        self._measure_at = log_size + size // (4 * _BYTES_PER_JSON_BYTE)
        return size


class Registry:
    def __init__(self, log: Log) -> None:
        self.log = log
        self.archive = Archive(log)
        self.attachments: list[Attachment] = []
        self.parent: Parent | None = None
        self.followed: set[str] = set()
        self._cache = Cache(log, self._load, lambda: _CACHED_BYTES, pinned=self.followed)

    async def current(self, id: str) -> Encounter:
        """The encounter, with every step and token that Redis had when this was called."""
        encounter = await self.cached(id)
        await self.refresh(encounter)
        return encounter

    async def cached(self, id: str) -> Encounter:
        """The encounter, perhaps behind. That is enough for an append, which Redis checks."""
        return await self._cache.get(id)

    async def refresh(self, encounter: Encounter) -> None:
        await self.refresh_own(encounter)
        if encounter.seating.campaign and self.parent:
            await self.parent.update_seats(encounter)

    async def refresh_own(self, encounter: Encounter) -> None:
        """Catch up with the encounter's own keys, without asking its campaign."""
        known = encounter.now
        try:
            await self.catch_up(encounter, known, await self.log.changes_since(encounter.id, encounter.known))
        except Gone:
            self._cache.forget(encounter.id)
            raise

    async def catch_up(self, encounter: Encounter, known: Snapshot, changes: CatchUp) -> None:
        """Take in what Redis has beyond `known`."""
        if changes.seats:
            encounter.take_seats(changes)
        if changes.head != known.head:
            await self._take_steps(encounter, known, changes)
        if encounter.has_grown:
            await self.measure(encounter)

    async def _take_steps(self, encounter: Encounter, known: Snapshot, changes: CatchUp) -> None:
        missed = changes.missed
        if missed and missed[-1].version == changes.version and chain(known.head, missed[0].step) == missed[0].hash:
            for entry in missed:
                transition = await self.archive.transition(encounter.id, known, entry)
                encounter.advance(transition)
                known = transition.after
        else:
            # Far behind, or Redis lost steps in a failover and this process knows a history that no longer is.
            latest = await self.archive.at(encounter.id, changes.version, latest=True)
            if encounter.now is known or latest.version > encounter.now.version:
                encounter.jump_to(latest)

    async def measure(self, encounter: Encounter) -> None:
        self._cache.resize(encounter.id, await encounter.measure())

    async def at(self, encounter: Encounter, version: int) -> Snapshot:
        """The encounter as of a version that it has reached."""
        if version >= encounter.now.version:
            return encounter.now
        for transition in encounter.recent:
            if transition.before is not None and transition.before.version <= version < transition.after.version:
                return transition.before
        return await self.archive.at(encounter.id, version)

    async def transitions(self, encounter: Encounter, after: int) -> AsyncGenerator[Transition]:
        """Each step that has an event above `after`, up to where the encounter stands now."""
        recent = tuple(encounter.recent)
        if recent and recent[0].step.step <= after + 1:
            for transition in recent:
                if transition.after.version > after:
                    yield transition
        elif after < encounter.now.version:
            async for transition in self.archive.transitions(encounter.id, after=after, until=encounter.now.version):
                yield transition

    async def _load(self, id: str) -> Encounter:
        changes = await self.log.changes_since(id, Known())
        now = await self.archive.at(id, changes.version, latest=True)
        encounter = Encounter(id, now._replace(fight=await compute(weight_of(now.fight), interned, now.fight)), changes)
        await self.measure(encounter)
        return encounter
