"""The list of the streams of one kind, by time of creation. Its members are `CREATED_AT_ID`, which sort as text."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Protocol, TypeVar

from upcount.log.keys import id_in
from upcount.log.store import Log

_SCANNED_AT_ONCE = 200


class _Dated(Protocol):
    @property
    def created_at(self) -> str: ...


S = TypeVar("S", bound=_Dated)


async def add(log: Log, created_at: str, id: str) -> None:
    await log.redis.call("ZADD", log.kind.index, 0, f"{created_at}_{id}")


async def remove(log: Log, created_at: str, id: str) -> None:
    await log.redis.call("ZREM", log.kind.index, f"{created_at}_{id}")


async def page(
    log: Log,
    summary_of: Callable[[str], Awaitable[S | None]],
    wanted: Callable[[S], bool],
    cursor: str | None,
    limit: int,
) -> tuple[tuple[S, ...], str | None]:
    """The wanted summaries after a cursor, newest first, and the cursor of the following page."""
    found: list[tuple[str, S]] = []
    while len(found) <= limit and (members := await _before(log, cursor)):
        summaries = await asyncio.gather(*(summary_of(member.partition("_")[2]) for member in members))
        for cursor, summary in zip(members, summaries, strict=True):
            # A member that was left by a crash, or by a stream since deleted, matches no summary.
            if summary and cursor.startswith(summary.created_at) and wanted(summary):
                found.append((cursor, summary))
    return tuple(summary for _, summary in found[:limit]), found[limit - 1][0] if len(found) > limit else None


async def rebuild(log: Log, summary_of: Callable[[str], Awaitable[_Dated | None]]) -> None:
    """Make the index again from the streams, if it has been lost."""
    if not await exists(log):
        async for id in stored_ids(log):
            if summary := await summary_of(id):
                await add(log, summary.created_at, id)


async def exists(log: Log) -> bool:
    return bool(await log.redis.call("EXISTS", log.kind.index))


async def stored_ids(log: Log) -> AsyncIterator[str]:
    """The id of every stream, found without the index."""
    async for found in log.client.scan_iter(match=log.key("*", "log"), count=1000):
        yield id_in(found)


async def _before(log: Log, cursor: str | None) -> list[str]:
    start = "+" if cursor is None else f"({cursor}"
    members = await log.redis.call("ZREVRANGEBYLEX", log.kind.index, start, "-", "LIMIT", 0, _SCANNED_AT_ONCE)
    return [member.decode() for member in members]
