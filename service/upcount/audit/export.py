"""An export: a header that states how long the log is, and then a line for each step."""

from collections.abc import AsyncIterator, Iterator
from typing import Annotated, Literal

from msgspec import Meta, Struct

from upcount.audit.lines import BadLine, ChainedStep, Lines, line_of, step_line
from upcount.encounters.archive import Archive
from upcount.encounters.entries import RESERVED_EVENTS
from upcount.encounters.snapshot import Snapshot
from upcount.log.entries import Entry
from upcount.log.store import Gone
from upcount_schemas.events import FORMAT
from upcount_schemas.values import MAX_EVENTS

MEDIA_TYPE = "application/x-ndjson"
_CHUNK = 64 * 1024


class _Header(Struct):
    """A storage format."""

    upcount: Literal["export"]
    format: Annotated[int, Meta(ge=1)]
    encounter: str
    version: int
    head: str


async def write(archive: Archive, id: str, now: Snapshot) -> AsyncIterator[bytes]:
    """The export, in pieces of whole lines."""
    chunk = bytearray(line_of(_Header("export", FORMAT, id, now.version, now.head)))
    async for entry in whole_log(archive, id, now.version, now.head):
        chunk += step_line(entry)
        if len(chunk) >= _CHUNK:
            yield bytes(chunk)
            chunk.clear()
    yield bytes(chunk)


def read(lines: Lines) -> Iterator[ChainedStep]:
    line = lines.header()
    header: _Header = line.read(_Header)
    if not 1 <= header.version <= MAX_EVENTS + RESERVED_EVENTS:
        raise BadLine(line.number, f"a log has from 1 event to the limit of {MAX_EVENTS:,}.")
    yield from lines.log(header.version, header.head)
    lines.finish()


async def whole_log(archive: Archive, id: str, version: int, head: str) -> AsyncIterator[Entry]:
    """The entries up to this head. Raises `Gone` if the encounter is deleted meanwhile, rather than stop short."""
    reached = ""
    async for entry in archive.entries(id, until=version):
        reached = entry.hash
        yield entry
    if reached != head:
        raise Gone
