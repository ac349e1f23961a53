"""A whole service in one file, which any Redis or Valkey can take back.

Each encounter and campaign is as it stood at one instant. Restoring only adds: what is there already is never touched.

Campaigns come after the encounters. A campaign that was older than its fights might wait for heroes from one that has
been deleted since, whereas a newer one has every hero that it lacks a fight for.
"""

import hashlib
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import IO, Annotated, Literal, NamedTuple, cast

import msgspec
from msgspec import Meta, Raw, Struct

from upcount.audit.lines import BadLine, ChainedStep, Line, Lines, line_of, lines_in, step_line
from upcount.encounters import directory
from upcount.encounters.entries import timestamp
from upcount.encounters.registry import Registry
from upcount.encounters.snapshot import LogMetadata
from upcount.log import backup_access, index
from upcount.log.entries import Entry
from upcount.log.keys import CAMPAIGNS
from upcount.log.store import Gone, Log
from upcount.webhooks import store as webhooks
from upcount_schemas.campaigns import CampaignSummary
from upcount_schemas.events import FORMAT, Step

_UNFINISHED = "restoring"
"""In `meta` until the webhooks and receipts are in too, so that a restore that was cut short can be run again."""
_RECEIPTS_A_LINE = 500
_STEPS_AT_ONCE = 200


class _Header(Struct):
    """A storage format, as are those below."""

    upcount: Literal["backup"]
    format: Annotated[int, Meta(ge=1)]
    at: str


class _EncounterLine(Struct, tag="encounter", tag_field="type"):
    """The lines of its steps follow, and then `receipt_lines` of its receipts."""

    id: str
    version: Annotated[int, Meta(ge=1)]
    head: str
    meta: dict[str, str]
    webhooks: Raw
    receipt_lines: int


class _CampaignLine(_EncounterLine, tag="campaign"):
    """Its webhooks are in its `meta`."""


class _CampaignEvent(Struct):
    type: str


class _CampaignStep(Struct):
    """All that a backup needs to know of one."""

    step: int
    at: str
    events: list[_CampaignEvent]

    @property
    def version(self) -> int:
        return self.step + len(self.events) - 1


class _Receipts(Struct):
    receipts: dict[str, str]


class _End(Struct, omit_defaults=True, tag="end", tag_field="type"):
    """`sha256` is of the lines before this, each with its newline, but for the steps': their heads vouch for those."""

    encounters: int
    sha256: str
    campaigns: int = 0


_NEXT_LINE = _EncounterLine | _CampaignLine | _End


@dataclass
class RestoreOutcome:
    """Ids, by what became of them. Those `present` have all that the backup has, and those `differing` don't."""

    added: list[str] = field(default_factory=list)
    present: list[str] = field(default_factory=list)
    differing: list[str] = field(default_factory=list)
    campaigns: set[str] = field(default_factory=set)
    """Which of all those ids are of campaigns."""


class Counts(NamedTuple):
    encounters: int
    campaigns: int


async def back_up(log: Log, file: IO[bytes]) -> Counts:
    """Write every encounter and campaign. Raises `Gone` if one is deleted while it is written."""
    digest, counts = hashlib.sha256(), Counter[type]()

    def write(value: Struct) -> None:
        line = line_of(value)
        digest.update(line)
        file.write(line)

    write(_Header("backup", FORMAT, timestamp()))
    for section, store in ((_EncounterLine, log), (_CampaignLine, log.of_kind(CAMPAIGNS))):
        for id in sorted({id async for id in index.stored_ids(store)}):
            try:  # the head last, so that no cursor or receipt is ahead of it
                endpoints = await webhooks.dump(store, id) if section is _EncounterLine else b"[]"
                receipts = await backup_access.receipts(store, id)
                version, head, meta = await backup_access.head_and_meta(store, id)
            except Gone:
                continue
            meta.pop(_UNFINISHED, None)
            pairs = iter(receipts.items())
            batches = [dict(islice(pairs, _RECEIPTS_A_LINE)) for _ in range(0, len(receipts), _RECEIPTS_A_LINE)]
            write(section(id, version, head, meta, Raw(endpoints), len(batches)))
            await _write_steps(store, id, version, head, file)
            for batch in batches:
                write(_Receipts(batch))
            counts[section] += 1
    write(_End(counts[_EncounterLine], digest.hexdigest(), counts[_CampaignLine]))
    return Counts(counts[_EncounterLine], counts[_CampaignLine])


def check(file: IO[bytes]) -> dict[str, str]:
    """Read a whole backup, and return when each encounter and campaign was created. Raises `BadLine`."""
    created = {}
    with lines_in(file, "backup") as lines:
        for section, steps, _ in _sections(lines):
            metadata = LogMetadata()
            for chained in steps:
                if not isinstance(section, _CampaignLine):
                    metadata = metadata.after([chained.step])
                elif cast(_CampaignStep, chained.step).events[0].type in ("created", "imported"):
                    metadata = LogMetadata(chained.step.at)
            created[section.id] = metadata.created_at
    return created


async def restore(log: Log, file: IO[bytes], created: dict[str, str]) -> RestoreOutcome:
    """Add the encounters and campaigns of a backup. `created` is what `check` made of it."""
    campaigns = log.of_kind(CAMPAIGNS)
    # Adding to a lost index would make it look whole.
    await directory.rebuild_index(Registry(log))
    await index.rebuild(campaigns, partial(_campaign_summary, campaigns))
    restored = RestoreOutcome()
    with lines_in(file, "backup") as lines:
        for section, steps, receipts in _sections(lines):
            id, store = section.id, log
            if isinstance(section, _CampaignLine):
                store = campaigns
                restored.campaigns.add(id)
            if not await store.exists(id):
                await _create(store, section, steps, created[id])
            if not await _has(store, section):
                restored.differing.append(id)
            elif await store.meta(id, _UNFINISHED) != section.head.encode():
                restored.present.append(id)
            else:
                await webhooks.load(store, id, bytes(section.webhooks))
                for batch in receipts:
                    await backup_access.add_receipts(store, id, batch)
                await backup_access.drop_meta(store, id, _UNFINISHED)
                restored.added.append(id)
    return restored


async def _write_steps(log: Log, id: str, version: int, head: str, file: IO[bytes]) -> None:
    last = Entry(0, "", b"")
    while page := await log.read(id, after=last.version, until=version, count=_STEPS_AT_ONCE):
        file.writelines(map(step_line, page))
        last = page[-1]
    if last.hash != head:
        raise Gone(log.kind)


async def _campaign_summary(log: Log, id: str) -> CampaignSummary | None:
    stored = await log.meta(id, "summary")
    return msgspec.json.decode(stored, type=CampaignSummary) if stored else None


async def _create(log: Log, section: _EncounterLine, steps: Iterator[ChainedStep], created_at: str) -> None:
    async def entries() -> AsyncIterator[Entry]:
        for chained in steps:
            yield chained.entry

    meta = {name: value.encode() for name, value in (section.meta | {_UNFINISHED: section.head}).items()}
    await index.add(log, created_at, section.id)
    await log.create(section.id, entries(), meta.get("seats", b"{}"), meta)


async def _has(log: Log, section: _EncounterLine) -> bool:
    stored = await log.read(section.id, after=section.version - 1, until=section.version, count=1)
    return [entry.hash for entry in stored] == [section.head]


def _sections(lines: Lines) -> Iterator[tuple[_EncounterLine, Iterator[ChainedStep], Iterator[dict[str, str]]]]:
    """Each encounter or campaign, with its steps and its receipts. Whatever the caller leaves unread is read past."""
    digest, counts = hashlib.sha256(), Counter[type]()

    def summed(line: Line) -> Line:
        digest.update(f"{line.text}\n".encode())
        return line

    def receipts_after(steps: Iterator[ChainedStep], many: int) -> Iterator[dict[str, str]]:
        _read_past(steps)
        for _ in range(many):
            yield summed(lines.take("receipts")).read(_Receipts).receipts

    summed(lines.header()).read(_Header)
    while isinstance(stated := (line := lines.take("an encounter or its end")).read(_NEXT_LINE), _EncounterLine):
        summed(line)
        steps = lines.log(stated.version, stated.head, _CampaignStep if isinstance(stated, _CampaignLine) else Step)
        receipts = receipts_after(steps, stated.receipt_lines)
        yield stated, steps, receipts
        _read_past(receipts)
        counts[type(stated)] += 1
    if stated != _End(counts[_EncounterLine], digest.hexdigest(), counts[_CampaignLine]):
        raise BadLine(line.number, "the file doesn't match this checksum, so a line before it is damaged or missing.")
    lines.finish()


def _read_past(items: Iterator[object]) -> None:
    for _ in items:
        pass
