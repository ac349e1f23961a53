"""Waiting for an encounter to change. However many follow it in this process, Redis is asked once."""

import asyncio
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from upcount.encounters.registry import Encounter, Registry
from upcount.encounters.rejection import Rejection
from upcount.encounters.seats import Caller
from upcount.log.connection import UNREACHABLE
from upcount.log.notifier import ChangeNotifier
from upcount.log.store import Gone

_POLL_SECONDS = 5
_UNPACED_SECONDS = 0.005
"""Only a long round of followers takes turns with other long work. A short one that waited would fall behind."""

KeepUp = Callable[[], Awaitable[bool]]


class Feed:
    """Keeps `encounter` current. It is `over` once the encounter is deleted or the service is stopping.

    `followers` counts the streams of each token, by its hash. `shared` caches frames and views, so that each is made
    once for all followers. It is emptied after each change has been offered to them all. A follower that has to wait
    for what it makes holds `making` meanwhile.
    """

    def __init__(self, registry: Registry, notifier: ChangeNotifier, encounter: Encounter) -> None:
        self.encounter = encounter
        self.over = False
        self.followers: Counter[str] = Counter()
        self.shared: dict[Hashable, Any] = {}
        self.making = asyncio.Lock()
        self._waiters: dict[asyncio.Future[None], KeepUp] = {}
        self._task = asyncio.create_task(self._follow(registry, notifier))

    async def sleep(self, keep_up: KeepUp) -> None:
        """Wait until the feed is over, or `keep_up` returns False.

        `keep_up` is called at each change, and every few seconds in any case. It must never wait, because it runs in
        the feed's own task: waking a task for each follower would cost more than writing to it.
        """
        waiter = asyncio.get_running_loop().create_future()
        self._waiters[waiter] = keep_up
        try:
            await waiter
        finally:
            del self._waiters[waiter]

    def close(self) -> None:
        self._end()
        self._task.cancel()

    def _end(self) -> None:
        self.over = True
        for waiter in self._waiters:
            if not waiter.done():
                waiter.set_result(None)

    async def _follow(self, registry: Registry, notifier: ChangeNotifier) -> None:
        changed = asyncio.Event()
        try:
            # A cancelled task keeps its traceback, and so this feed and its fight, until a full garbage collection.
            with suppress(Gone, asyncio.CancelledError), notifier.listening(self.encounter.id, changed.set):
                while True:
                    changed.clear()
                    with suppress(*UNREACHABLE):  # followers stay, and hear the rest when Redis is back
                        self.encounter = await registry.current(self.encounter.id)
                    began = time.monotonic()
                    for waiter, keep_up in list(self._waiters.items()):
                        if time.monotonic() - began > _UNPACED_SECONDS:
                            await registry.archive.pace.keep()
                        if not waiter.done() and not await keep_up():
                            waiter.set_result(None)
                    self.shared.clear()
                    with suppress(TimeoutError):
                        async with asyncio.timeout(_POLL_SECONDS):
                            await changed.wait()
        finally:
            self._end()


class Feeds:
    """The feed of each encounter that has followers in this process."""

    def __init__(self, registry: Registry, notifier: ChangeNotifier) -> None:
        self._registry = registry
        self._notifier = notifier
        self._feeds: dict[str, Feed] = {}

    @contextmanager
    def following(self, encounter: Encounter, caller: Caller, limit: int) -> Iterator[Feed]:
        """Follow an encounter, unless the caller already does so `limit` times. A `limit` of 0 is none."""
        feed = self._feeds.get(encounter.id)
        if feed is None or feed.over:
            feed = self._feeds[encounter.id] = Feed(self._registry, self._notifier, encounter)
            self._registry.followed.add(encounter.id)
        if limit and feed.followers[caller.digest] >= limit:
            raise Rejection("busy", f"This token is at the limit of {limit:,} open streams of one fight. Close one.")
        feed.encounter = encounter
        feed.followers[caller.digest] += 1
        try:
            yield feed
        finally:
            feed.followers[caller.digest] -= 1
            if not feed.followers[caller.digest]:
                del feed.followers[caller.digest]
            if not feed.followers:
                feed.close()
                if self._feeds.get(encounter.id) is feed:
                    del self._feeds[encounter.id]
                    self._registry.followed.remove(encounter.id)

    def close(self) -> None:
        for feed in self._feeds.values():
            feed.close()
