"""Creating an encounter, exactly once however often the request is repeated."""

import secrets
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import NamedTuple

import msgspec
from msgspec import Struct

from upcount.encounters import visibility
from upcount.encounters.commands import check_repeat, fingerprint
from upcount.encounters.directory import summary_field
from upcount.encounters.entries import make_entry, new_seed, seed_field, split_into_steps
from upcount.encounters.registry import Registry
from upcount.encounters.rejection import Rejection, telling_refusals
from upcount.encounters.seats import ADMIN, BY_ADMIN, Caller, Grant, Seating, digest, make_token
from upcount.encounters.snapshot import Snapshot, snapshot_after
from upcount.encounters.worker import compute, in_worker, weight_of
from upcount.log import index
from upcount.log.entries import Entry
from upcount.log.keys import ENCOUNTERS, StreamKind
from upcount.log.store import Log
from upcount.rules import play
from upcount.rules.dice import Source, seeded
from upcount_schemas.encounters import NewEncounter, Opened
from upcount_schemas.tokens import Seat

ID_LENGTH = 14


class Creator(NamedTuple):
    """Who asks, and what makes a later request the same one. `key` is the Idempotency-Key, or else random."""

    caller: Caller
    route: str
    key: str
    fingerprint: str

    @classmethod
    def of(cls, caller: Caller, route: str, key: str | None, body: object) -> "Creator":
        return cls(caller, route, key or secrets.token_hex(16), fingerprint(body))

    @property
    def request_id(self) -> str:
        """The same for each repeat of a request. As the new encounter's id, it lets only the first of them make it."""
        return self.caller.derive("request", self.route, self.key)[:ID_LENGTH]

    def gm_token(self, id: str, salt: str) -> str:
        return make_token(id, self.caller.derive("token", salt))


class NewLog:
    """A log that is being written. `last` is the encounter after its latest entry, and `meta` is stored beside it."""

    last: Snapshot

    def __init__(self) -> None:
        self.meta: dict[str, bytes] = {}


Writer = Callable[[NewLog], AsyncIterator[Entry]]
"""Yields the entries of a new log, and keeps the `NewLog` up to date."""


class Receipt(Struct, frozen=True, array_like=True):
    """A storage format. The GM's token is derived from `salt` and the caller's own token."""

    request_id: str
    fingerprint: str
    salt: str
    version: int


async def create(registry: Registry, creator: Creator, new: NewEncounter) -> Opened:
    write = opening_steps(ADMIN, lambda seed_hash, source: play.create(new, seed_hash=seed_hash, source=source))
    return await create_from(registry, creator, write, BY_ADMIN)


def opening_steps(seat: Seat, decide: Callable[[str, Source], play.Played]) -> Writer:
    """The log of a new fight. `decide` is given the hash of its seed, and the dice from that seed.

    What is too much for one step goes into steps that continue the first, so that no undo takes it back.
    """

    async def write(log: NewLog) -> AsyncIterator[Entry]:
        seed_hash = new_seed(log.meta)
        with telling_refusals():
            played = await in_worker(decide, seed_hash, seeded(log.meta[seed_field(seed_hash)].decode()))
        entries, log.last = await in_worker(_first_entries, seat, played)
        for entry in entries:
            yield entry

    return write


def _first_entries(seat: Seat, played: play.Played) -> tuple[list[Entry], Snapshot]:
    entries, last = [], None
    for events in split_into_steps(played.events):
        step, entry = make_entry(last, seat, events, played.draws, continues=last is not None)
        last = snapshot_after(last, [step], entry.hash, played.fight, len(entry.step))
        entries.append(entry)
    assert last is not None
    return entries, last


async def create_from(
    registry: Registry,
    creator: Creator,
    write: Writer,
    grant: Grant,
    *,
    id: str | None = None,
    seating: Seating | None = None,
) -> Opened:
    """Store a whole log as a new encounter, or nothing if `write` raises.

    It has the `seating` and a new GM's token, which has its rights by `grant`.
    """
    id = id or creator.request_id
    receipt = await create_once(
        registry.log, creator, id, lambda: _store(registry, creator, write, grant, id, seating or Seating())
    )
    first = await registry.at(await registry.current(id), receipt.version)
    state = await compute(weight_of(first.fight), visibility.show_state, ADMIN, id, first)
    return Opened(id, first.version, creator.gm_token(id, receipt.salt), state)


async def create_once(log: Log, creator: Creator, id: str, store: Callable[[], Awaitable[None]]) -> Receipt:
    """Call `store` unless the log is there already, and refuse unless this same request made it."""
    if (stored := await log.meta(id, "receipt")) is None:
        await store()
        stored = await log.meta(id, "receipt")
    receipt = msgspec.json.decode(stored, type=Receipt) if stored else None
    if receipt is None or receipt.request_id != creator.request_id:
        raise already_exists(id, log.kind)
    check_repeat(receipt.fingerprint, creator.fingerprint)
    return receipt


def already_exists(id: str, kind: StreamKind = ENCOUNTERS) -> Rejection:
    return Rejection("already_exists", f"Another request has already made this {kind.name}: it is {id}.")


async def _store(registry: Registry, creator: Creator, write: Writer, grant: Grant, id: str, seating: Seating) -> None:
    log, salt = NewLog(), secrets.token_hex(16)

    async def entries() -> AsyncIterator[Entry]:
        async for entry in write(log):
            yield entry
        receipt = Receipt(creator.request_id, creator.fingerprint, salt, log.last.version)
        log.meta |= {"receipt": msgspec.json.encode(receipt), **summary_field(id, log.last)}
        # It is listed before it is stored. A crash may then leave a stray listing, but never an unlisted fight.
        await index.add(registry.log, log.last.metadata.created_at, id)

    gm = Seat(secrets.token_hex(5), "gm", "GM", ())
    seats = seating.with_seat(digest(creator.gm_token(id, salt)), gm, grant).encode()
    await registry.log.create(id, entries(), seats, log.meta)
