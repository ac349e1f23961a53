"""Any past version of an encounter, rebuilt from the nearest stored snapshot and the steps since."""

import asyncio
import hashlib
import logging
import zlib
from collections.abc import AsyncIterator
from functools import cache, reduce
from operator import or_
from typing import Any

import msgspec
from msgspec import Raw

from upcount import __version__
from upcount.encounters.large_json import item_decoder
from upcount.encounters.pace import Pace
from upcount.encounters.snapshot import LogMetadata, Snapshot, Transition, json_lines, size_of, snapshot_after, steps_in
from upcount.encounters.worker import compute, in_worker, is_light, weight_of, weight_of_json
from upcount.log.connection import UNREACHABLE
from upcount.log.entries import Entry
from upcount.log.store import Gone, Log
from upcount.rules import history
from upcount.rules.systems import SYSTEMS
from upcount_schemas.events import Step
from upcount_schemas.values import MAX_EVENTS

_PAGE = 1000
"""Events read and replayed at a time; other tables are served in between."""
_RUN = 64
"""Steps decoded at a time. So few stay in the processor's cache, and a whole page doesn't."""

_logger = logging.getLogger(__name__)


class Archive:
    def __init__(self, log: Log) -> None:
        self._log = log
        self.pace = Pace()

    async def at(self, id: str, version: int, *, latest: bool = False) -> Snapshot:
        """The encounter at the last step's end at or before `version`; at the least, as it was created.

        A snapshot is stored after each whole page, and of the `latest` version; so browsing can't pile them up.
        """
        snapshot = earlier = await self._stored(id, version)
        if snapshot is not None and snapshot.version == version:
            return snapshot
        after = snapshot.version if snapshot else 0
        entries = await self._page(id, after, version)
        while entries and after + _PAGE < version:
            after = entries[-1].version
            entries, _, later = await asyncio.gather(
                self._page(id, after, version),
                self.keep(id, earlier, snapshot),
                self._replay_while_fetching(id, snapshot, entries),
            )
            earlier, snapshot = snapshot, later
        await self.keep(id, earlier, snapshot)
        if not entries and snapshot is None:
            entries = await self._log.read(id, after=0, until=MAX_EVENTS, count=1)
        if entries:
            earlier, snapshot = snapshot, await self._snapshot_after(id, snapshot, entries)
            if latest:
                await self.keep(id, earlier, snapshot)
        if snapshot is None:
            raise Gone
        return snapshot

    async def transitions(self, id: str, *, after: int, until: int) -> AsyncIterator[Transition]:
        """Each step that has an event above `after`, up to version `until`."""
        before = None
        while entries := await self._page(id, after, until):
            for entry in entries:
                await self.pace.keep()
                transition = await self.transition(id, before, entry)
                yield transition
                before, after = transition.after, entry.version

    async def entries(self, id: str, *, until: int) -> AsyncIterator[Entry]:
        """The log as it is stored, up to a version. It pauses now and then, so that other tables are served."""
        after = 0
        while entries := await self._page(id, after, until):
            for entry in entries:
                await self.pace.keep()
                yield entry
            after = entries[-1].version

    async def transition(self, id: str, before: Snapshot | None, entry: Entry) -> Transition:
        """`before` is rebuilt if it isn't given."""
        (step,) = steps = await steps_in([entry])
        if before is None and step.step > 1:
            before = await self.at(id, step.step - 1)
        return Transition(before, step, await self._replay(id, before, [entry], steps))

    async def keep(self, id: str, earlier: Snapshot | None, snapshot: Snapshot | None) -> None:
        """Store a snapshot if enough has happened. Larger fights get fewer, so they never outweigh the log."""
        if snapshot is None:
            return
        every = 100 * (1 + len(snapshot.fight.combatants) // 25)
        if snapshot.version // every == (earlier.version if earlier else 0) // every:
            return
        if is_light(weight_of(snapshot.fight)):
            encoded = _encode(snapshot)
        else:  # every table waits while Redis takes it in
            encoded = await in_worker(lambda: zlib.compress(_encode(snapshot), level=1))
        try:
            await self._log.keep_snapshot(id, _shape(), snapshot.version, snapshot.head, encoded)
        except UNREACHABLE as error:
            _logger.warning("A snapshot was not stored: %s", error, extra={"encounter": id})

    async def _page(self, id: str, after: int, until: int) -> list[Entry]:
        """The next steps: a page of events in all, or else one longer step."""
        near = min(until, after + _PAGE)
        entries = await self._log.read(id, after=after, until=near, count=_PAGE)
        return entries if entries or near == until else await self._log.read(id, after=after, until=until, count=1)

    async def _replay_while_fetching(self, id: str, before: Snapshot | None, entries: list[Entry]) -> Snapshot:
        await asyncio.sleep(0)  # the calls for the next page go out first
        await self.pace.keep()
        return await self._snapshot_after(id, before, entries)

    async def _snapshot_after(self, id: str, before: Snapshot | None, entries: list[Entry]) -> Snapshot:
        """A few steps are played at a time, unless an undo reaches back from one such run into another."""
        run = entries[:_RUN]
        snapshot = await self._replay(id, before, run, await steps_in(run))
        for place in range(_RUN, len(entries), _RUN):
            await self.pace.keep()
            run = entries[place : place + _RUN]
            steps = await steps_in(run)
            if history.in_force(steps)[0] != snapshot.version:
                return await self._replay(id, before, entries, await steps_in(entries))
            snapshot = await self._replay(id, snapshot, run, steps)
        return snapshot

    async def _replay(self, id: str, before: Snapshot | None, entries: list[Entry], steps: list[Step]) -> Snapshot:
        start, kept = history.in_force(steps)
        earlier, size = None, size_of(entries)
        if start:
            earlier = (before if before is not None and before.version == start else await self.at(id, start)).fight
        return await compute(
            weight_of_json(size),
            lambda: snapshot_after(before, steps, entries[-1].hash, history.play_over(earlier, kept), size),
        )

    async def _stored(self, id: str, version: int) -> Snapshot | None:
        stored = await self._log.snapshot(id, _shape(), version)
        if stored is None:
            return None
        if stored.startswith(b"["):
            return await compute(weight_of_json(len(stored)), _decode, stored)
        return await in_worker(lambda: _decode(zlib.decompress(stored)))


def _encode(snapshot: Snapshot) -> bytes:
    fight, *combatants = json_lines(snapshot.fight)
    return b"\n".join([msgspec.json.encode((*snapshot[:-1], Raw(fight))), *combatants])


def _decode(stored: bytes) -> Snapshot:
    first, *lines = stored.split(b"\n")
    snapshot = Snapshot(*_decoder().decode(first))
    decoder = item_decoder(type(snapshot.fight), "combatants")
    for line in lines:
        combatant = decoder.decode(line)
        snapshot.fight.combatants[combatant.id] = combatant
    return snapshot


@cache
def _decoder() -> msgspec.json.Decoder[Any]:
    fights: Any = reduce(or_, (system.fight for system in SYSTEMS.values()))
    return msgspec.json.Decoder(tuple[int, str, int, LogMetadata, fights])


@cache
def _shape() -> bytes:
    """Marks a snapshot as this code's. Those of other versions of Upcount are left alone."""
    schema = msgspec.json.encode(msgspec.json.schema(_decoder().type))
    return hashlib.sha256(__version__.encode() + schema).hexdigest()[:16].encode()
