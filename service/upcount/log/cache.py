"""What a process has rebuilt from logs, kept in memory up to a number of bytes."""

import asyncio
import re
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Collection
from typing import Generic, TypeVar

from upcount.log.store import Gone, Log

T = TypeVar("T")

_ID = re.compile(r"[0-9a-z]{1,32}")
_LEAST_SHARE = 1 / 8


class Cache(Generic[T]):
    """It forgets what was used longest ago.

    Ids in `pinned` are in use, so they stay, even beyond the limit. They take their room from the others, down to a
    small share of the limit.
    """

    def __init__(
        self, log: Log, load: Callable[[str], Awaitable[T]], limit: Callable[[], int], pinned: Collection[str] = ()
    ) -> None:
        self._log = log
        self._load = load
        self._limit = limit
        self._pinned = pinned
        self._values: OrderedDict[str, T] = OrderedDict()
        self._sizes: dict[str, int] = {}
        self._total = 0
        self._loading: dict[str, asyncio.Task[T]] = {}

    async def get(self, id: str) -> T:
        """However many ask at once, it is loaded once."""
        if id in self._values:
            self._values.move_to_end(id)
            return self._values[id]
        if not _ID.fullmatch(id):
            raise Gone(self._log.kind)
        if id not in self._loading:
            self._loading[id] = asyncio.create_task(self._add(id))
        return await asyncio.shield(self._loading[id])

    def resize(self, id: str, size: int) -> None:
        """Note how many bytes a value now takes, and make room for it."""
        if id in self._values or id in self._loading:
            self._total += size - self._sizes.get(id, 0)
            self._sizes[id] = size
            if self._total > self._limit():
                self._make_room(keeping=id)

    def forget(self, id: str) -> None:
        self._values.pop(id, None)
        self._total -= self._sizes.pop(id, 0)

    async def _add(self, id: str) -> T:
        try:
            value = self._values[id] = await self._load(id)
        except Exception:
            self.forget(id)
            raise
        finally:
            del self._loading[id]
        return value

    def _make_room(self, keeping: str) -> None:
        limit = self._limit()
        in_use = sum([self._sizes.get(id, 0) for id in self._pinned])
        excess = self._total - max(limit, in_use + int(limit * _LEAST_SHARE))
        forgotten = []
        for id in self._values:
            if excess <= 0:
                break
            if id != keeping and id not in self._pinned:
                excess -= self._sizes.get(id, 0)
                forgotten.append(id)
        for id in forgotten:
            self.forget(id)
