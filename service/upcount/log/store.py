"""Appending to a stream of any kind and reading it back, with the few things that are kept beside it.

Beside the stream, `meta` holds what must stay out of the log (seeds, seats, the receipt of its creation) and a summary
for listings. `receipts` remembers idempotency keys. `snapshots` and the index can be deleted at any time.
"""

import copy
import hashlib
import secrets
from collections.abc import AsyncIterable, Mapping
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import astuple

from upcount.log import scripts
from upcount.log.batcher import Batcher
from upcount.log.connection import Client
from upcount.log.entries import Entry
from upcount.log.keys import ENCOUNTERS, StreamKind
from upcount.log.pipeline import Argument

RECEIPT_SECONDS = 25 * 3600
RECEIPT_KEYS = ("receipts", "receipts:no-op", "receipts:no-op:older")
"""Requests that changed nothing are kept apart, so that they can be limited without pushing out any other."""

_STAGING_SECONDS = 3600
_STAGED_AT_ONCE = 500
_STAGED_BYTES = 2**20
_SCORES_PER_SHAPE = 2**24


class Gone(Exception):
    """There is no such stream."""

    def __init__(self, kind: StreamKind = ENCOUNTERS) -> None:
        super().__init__(f"There is no such {kind.name}. It may have been deleted.")
        self.kind = kind


class Known(Struct, frozen=True):
    """How far a process has followed a stream."""

    version: int = 0
    head: str = ""
    seats_tag: str = ""


class CatchUp(NamedTuple):
    """Where a stream stands. `seats` is empty if they are unchanged, and `missed` may stop short of `version`."""

    version: int
    head: str
    seats_tag: str
    seats: bytes
    missed: list[Entry]


class Repeat(NamedTuple):
    """The idempotency key has been used."""

    receipt: bytes


def seats_tag(seats: bytes) -> str:
    return hashlib.sha256(seats).hexdigest()[:24]


def seats_fields(seats: bytes) -> dict[str, bytes]:
    """What to put in meta to replace the seats."""
    return {"seats": seats, "seats_tag": seats_tag(seats).encode()}


class Log:
    """The streams of one kind."""

    def __init__(self, client: Client, kind: StreamKind = ENCOUNTERS) -> None:
        # As scripts give entries, with no dicts.
        client.set_response_callback("XREVRANGE", lambda response, **_: response)
        self.client = client
        self.redis = Batcher(client)
        self.kind = kind

    def of_kind(self, kind: StreamKind) -> "Log":
        """The streams of another kind, over the same connection."""
        other = copy.copy(self)
        other.kind = kind
        return other

    def key(self, id: str, part: str) -> str:
        return self.kind.key(id, part)

    def keys(self, id: str, *parts: str) -> list[str]:
        return [self.kind.key(id, part) for part in parts]

    async def changes_since(self, id: str, known: Known) -> CatchUp:
        return self._catch_up(
            await self.redis.run(scripts.CHANGES_SINCE, self.keys(id, "log", "meta"), *astuple(known))
        )

    async def append(
        self, id: str, known: Known, entry: Entry | None, receipt: tuple[str, bytes] | None, meta: Mapping[str, bytes]
    ) -> CatchUp | Repeat | None:
        """Append if nothing has happened beyond `known`, and return None once it is on disk."""
        reply = await self.redis.run(
            scripts.APPEND,
            self.keys(id, "log", "meta", *(RECEIPT_KEYS if receipt else ())),
            *astuple(known),
            *(_fields(entry) if entry else ("", "", "")),
            *(receipt or ("", "")),
            RECEIPT_SECONDS,
            id,
            *(_pairs(meta) if meta else ()),
        )
        if reply[0] == b"appended":
            return None
        return Repeat(reply[1]) if reply[0] == b"repeat" else self._catch_up(reply)

    async def create(self, id: str, entries: AsyncIterable[Entry], seats: bytes, meta: Mapping[str, bytes]) -> None:
        """Store a whole new log at once, unless the id is taken. `meta` is read after the last entry."""
        staging = self.key(id, f"staging:{secrets.token_hex(8)}")
        count = size = 0
        batch: list[Argument] = []
        try:
            async for entry in entries:
                if len(batch) == 3 * _STAGED_AT_ONCE or size > _STAGED_BYTES:
                    await self.redis.run(scripts.STAGE, (staging,), _STAGING_SECONDS, *batch)
                    batch, size = [], 0
                batch += _fields(entry)
                count += 1
                size += len(entry.step)
        except Exception:
            await self.redis.call("UNLINK", staging)
            raise
        await self.redis.run(scripts.STAGE, (staging,), _STAGING_SECONDS, *batch)
        pairs = _pairs({**meta, **seats_fields(seats)})
        await self.redis.run(scripts.CREATE, (*self.keys(id, "log", "meta"), staging), count, *pairs)

    async def read(self, id: str, *, after: int, until: int, count: int) -> list[Entry]:
        """The entries whose version is above `after` and at most `until`."""
        entries: list[Entry] = []
        while True:
            some, has_more = await self.redis.run(
                scripts.READ, self.keys(id, "log"), after, until, count - len(entries)
            )
            entries += _entries(some)
            if not has_more:
                return entries
            after = entries[-1].version

    async def read_back(self, id: str, *, until: int, count: int) -> list[Entry]:
        """The latest entries whose version is at most `until`, newest first."""
        found = await self.redis.call("XREVRANGE", self.key(id, "log"), until, "-", "COUNT", count)
        return _entries([part for at, fields in found for part in (at, fields[1], fields[3])])

    async def meta(self, id: str, field: str) -> bytes | None:
        value: bytes | None = await self.redis.call("HGET", self.key(id, "meta"), field)
        return value

    async def receipt(self, id: str, name: str) -> bytes | None:
        value: bytes | None = await self.redis.run(scripts.RECEIPT, self.keys(id, *RECEIPT_KEYS), name)
        return value

    async def replace_seats(self, id: str, known_tag: str, seats: bytes) -> bool:
        """Replace the seats, unless they have changed since `known_tag`."""
        keys = self.keys(id, "log", "meta")
        return bool(await self.redis.run(scripts.REPLACE_SEATS, keys, known_tag, seats_tag(seats), seats, id))

    async def snapshot(self, id: str, shape: bytes, version: int) -> bytes | None:
        """The latest one of this shape, at or before this version."""
        scores = _score(shape, version), _score(shape, 0)
        found = await self.redis.call("ZREVRANGEBYSCORE", self.key(id, "snapshots"), *scores, "LIMIT", 0, 1)
        return found[0].removeprefix(shape) if found and found[0].startswith(shape) else None

    async def keep_snapshot(self, id: str, shape: bytes, version: int, head: str, snapshot: bytes) -> None:
        """`shape` is a hash, in hex, that tells one version of the code's snapshots from another's."""
        keys = self.keys(id, "log", "snapshots")
        await self.redis.run(scripts.SNAPSHOT, keys, version, head, _score(shape, version), shape + snapshot)

    async def exists(self, id: str) -> bool:
        return bool(await self.redis.call("EXISTS", self.key(id, "log")))

    async def delete(self, id: str) -> None:
        await self.redis.run(scripts.DELETE, self.keys(id, "log", "meta", "snapshots", *RECEIPT_KEYS), id)

    def _catch_up(self, reply: list[Any]) -> CatchUp:
        if reply[0] == b"gone":
            raise Gone(self.kind)
        _, last, head, tag, seats, missed = reply
        return CatchUp(int(last[:-2]), head.decode(), tag.decode(), seats, _entries(missed))


def _score(shape: bytes, version: int) -> int:
    """Each shape has a range of scores to itself, so that versions of Upcount never meet each other's snapshots."""
    return (int(shape[:7], 16) + 1) * _SCORES_PER_SHAPE + version


def _fields(entry: Entry) -> tuple[str, str, bytes]:
    return f"{entry.version}-0", entry.hash, entry.step


def _pairs(meta: Mapping[str, bytes]) -> list[Argument]:
    return [part for field, value in meta.items() for part in (field, value)]


def _entries(flat: list[bytes]) -> list[Entry]:
    """From each entry's id, hash and step in turn. An id is its version and `-0`."""
    entries = zip(flat[::3], flat[1::3], flat[2::3], strict=True)
    return [Entry(int(at[:-2]), hashed.decode(), step) for at, hashed, step in entries]
