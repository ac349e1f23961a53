"""Sending a step: check the seat, decide on the cached fight, and append unless the log has moved on meanwhile.

If it has, the cache catches up and the step is decided again.
"""

import hashlib
from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from upcount.encounters import undo, visibility
from upcount.encounters.directory import summary_field
from upcount.encounters.entries import make_entry, new_seed, seed_field
from upcount.encounters.notes import check_withdrawals
from upcount.encounters.registry import Encounter, Registry
from upcount.encounters.rejection import Rejection
from upcount.encounters.seats import Caller, digest
from upcount.encounters.snapshot import Snapshot, Transition, snapshot_after
from upcount.encounters.worker import SHEET, compute, weight_of
from upcount.log.entries import Entry
from upcount.log.store import CatchUp, Repeat
from upcount.rules.dice import seeded
from upcount.rules.fight import AnyFight
from upcount.rules.history import changes_the_fight, play_over, restores
from upcount.rules.play import Played, StepRefused, play
from upcount_schemas.commands import Command, Join
from upcount_schemas.events import Ended, Event, Redone, Undone
from upcount_schemas.problems import Skipped
from upcount_schemas.tokens import Seat

_IN_ORDER = msgspec.json.Encoder(order="deterministic")


class SendOptions(Struct, frozen=True):
    """`versions` are those of `If-Match`. `continues` is the version at which the step to be continued ended."""

    versions: Sequence[str] | None = None
    idempotency_key: str | None = None
    dry_run: bool = False
    continues: int | None = None


class Answer(Struct, frozen=True):
    """`transition` is None if the step changed nothing. After a dry run it is not in the log.

    A repeated request is answered as of an earlier version, and `latest` is then the encounter as it stands.
    """

    seat: Seat
    transition: Transition | None
    now: Snapshot
    skipped: tuple[Skipped, ...]
    latest: Snapshot | None = None

    @property
    def weight(self) -> int:
        """Of showing it."""
        return self.transition.weight if self.transition else weight_of(self.now.fight)


class _Receipt(Struct, frozen=True, array_like=True):
    """A storage format: enough to give a repeated request its first answer from the log."""

    fingerprint: str
    before: int
    after: int
    skipped: tuple[Skipped, ...]


class _Proposal(Struct, frozen=True):
    """A decided step that is not yet stored, with what to keep beside the log."""

    answer: Answer
    entry: Entry | None
    meta: dict[str, bytes]


class _Key(NamedTuple):
    """An Idempotency-Key: who sent it, the name of its receipt, and the fingerprint of its body."""

    caller: Caller
    name: str
    fingerprint: str


def fingerprint(body: object) -> str:
    return hashlib.sha256(_IN_ORDER.encode(body)).hexdigest()[:32]


def check_repeat(first: str, second: str) -> None:
    if first != second:
        raise Rejection("idempotency_key_reused", "This Idempotency-Key was already used with another body.")


async def send(
    registry: Registry, id: str, caller: Caller, commands: Sequence[Command], options: SendOptions
) -> Answer:
    def propose(encounter: Encounter) -> Awaitable[_Proposal]:
        return _decide(registry, encounter, encounter.seating.seat_of(caller), commands, options)

    if options.dry_run:
        return (await propose(await registry.current(id))).answer
    key = None
    if options.idempotency_key is not None:
        key = _Key(caller, digest(f"{caller.digest}\n{options.idempotency_key}")[:32], fingerprint(commands))
    return await _commit(registry, id, propose, key)


async def record(registry: Registry, id: str, seat: Seat, decide: Callable[[Snapshot], Sequence[Event]]) -> None:
    """Append events that are about the log rather than the fight. The caller has checked the seat."""

    async def propose(encounter: Encounter) -> _Proposal:
        now = encounter.now
        return await _propose(registry, encounter, now, seat, Played(now.fight, now.draws, list(decide(now))))

    await _commit(registry, id, propose, None)


async def _commit(
    registry: Registry, id: str, propose: Callable[[Encounter], Awaitable[_Proposal]], key: _Key | None
) -> Answer:
    encounter = await registry.cached(id)
    async with encounter.lock:
        fresh = False
        while True:
            before, known = encounter.now, encounter.known
            try:
                proposal = await propose(encounter)
                if encounter.seating.campaign and registry.parent and proposal.entry:
                    await registry.parent.check_step(encounter, proposal.answer.seat, before, proposal.answer.now)
            except Rejection:
                # The cache may be behind, and a repeat gets its first answer whatever has happened since.
                if not fresh:
                    await registry.refresh(encounter)
                    fresh = True
                    continue
                if key and (stored := await registry.log.receipt(id, key.name)):
                    return await _first_answer(registry, encounter, key, stored)
                raise
            answer, receipt = proposal.answer, None
            if key:
                kept = _Receipt(key.fingerprint, before.version, answer.now.version, answer.skipped)
                receipt = key.name, msgspec.json.encode(kept)
            match await registry.log.append(id, known, proposal.entry, receipt, proposal.meta):
                case None:
                    break
                case CatchUp() as missed:
                    await registry.catch_up(encounter, before, missed)
                    fresh = True
                case Repeat(stored) if key:
                    return await _first_answer(registry, encounter, key, stored)
        if answer.transition is not None:
            encounter.advance(answer.transition)
    if encounter.has_grown:
        await registry.measure(encounter)
    await registry.archive.keep(id, before, answer.now)
    return answer


async def _decide(
    registry: Registry, encounter: Encounter, seat: Seat, commands: Sequence[Command], options: SendOptions
) -> _Proposal:
    now = encounter.now
    visibility.check_commands(seat, now.fight, commands, dry_run=options.dry_run)
    if options.versions is not None and str(now.version) not in options.versions:
        raise Rejection("version_mismatch", f"The encounter has moved on: it is at version {now.version}.")
    await check_withdrawals(registry, encounter, commands)
    seed = None if options.dry_run else await _seed(registry, encounter, now)
    try:
        played = await compute(
            _weight(now.fight, commands),
            play,
            now.fight,
            visibility.as_played(seat, commands),
            step=now.version + 1,
            source=None if seed is None else seeded(seed),
            draws=now.draws,
            rights=visibility.rights_of(seat),
        )
    except StepRefused as refused:
        told = visibility.tell_refusal(seat, refused.skip)
        raise Rejection(told.code, told.detail, told.index) from None
    continues = False
    if options.continues is not None and played.events and changes_the_fight(played.events):
        continues = await undo.can_continue(registry, encounter.id, now, seat, options.continues)
    return await _propose(registry, encounter, now, seat, played, seed, continues=continues)


def _weight(fight: AnyFight, commands: Sequence[Command]) -> int:
    """Each command may touch everyone, or check a sheet. A join does that for each member of its group."""
    joining = sum([command.combatant.quantity for command in commands if type(command) is Join])
    return (weight_of(fight) + SHEET) * len(commands) + SHEET * joining


async def _propose(
    registry: Registry,
    encounter: Encounter,
    now: Snapshot,
    seat: Seat,
    played: Played,
    seed: str | None = None,
    *,
    continues: bool = False,
) -> _Proposal:
    skipped = tuple([visibility.tell_refusal(seat, skip) for skip in played.skipped])
    if not played.events:
        return _Proposal(Answer(seat, None, now, skipped), None, {})
    meta: dict[str, bytes] = {}
    events, fight = played.events, played.fight
    first = events[0]
    if isinstance(first, Undone | Redone):
        fight = (await registry.at(encounter, first.restores)).fight
        target = first.undoes if isinstance(first, Undone) else first.redoes
        events = [replace(first, through=await undo.last_continuation(registry, encounter.id, now, target))]
    elif continues:
        fight.last_step = now.fight.last_step
    if seed is not None and (fight.status == "ended") != (now.fight.status == "ended"):
        events = [_with_seed(event, seed, meta) for event in events]
    step, entry = make_entry(now, seat, events, played.draws, continues=continues)
    fight = fight if restores(step) is None else play_over(fight, [step])
    after = snapshot_after(now, [step], entry.hash, fight, len(entry.step))
    if (after.fight.status, after.metadata.name) != (now.fight.status, now.metadata.name):
        meta |= summary_field(encounter.id, after)
    return _Proposal(Answer(seat, Transition(now, step, after), after, skipped), entry, meta)


def _with_seed(event: Event, seed: str, meta: dict[str, bytes]) -> Event:
    """The end reveals the seed, so a fight that is reopened needs a new one."""
    if isinstance(event, Ended | Redone):
        return replace(event, seed=seed)
    return replace(event, seed_hash=new_seed(meta)) if isinstance(event, Undone) else event


async def _seed(registry: Registry, encounter: Encounter, now: Snapshot) -> str:
    published = now.metadata.seed_hash
    if now.metadata.seed is not None:
        return now.metadata.seed
    if published not in encounter.seeds:
        seed = await registry.log.meta(encounter.id, seed_field(published))
        if seed is None:
            raise Rejection("seed_lost", "The seed of this fight's dice is missing. Fork it to go on with fresh dice.")
        encounter.seeds = {published: seed.decode()}
    return encounter.seeds[published]


async def _first_answer(registry: Registry, encounter: Encounter, key: _Key, stored: bytes) -> Answer:
    """Rebuild from the log the answer that this key got the first time."""
    await registry.refresh(encounter)
    seat = encounter.seating.seat_of(key.caller)
    receipt = msgspec.json.decode(stored, type=_Receipt)
    check_repeat(receipt.fingerprint, key.fingerprint)
    steps = registry.archive.transitions(encounter.id, after=receipt.before, until=receipt.after)
    transitions = [transition async for transition in steps]
    transition = transitions[0] if transitions else None
    return Answer(
        seat,
        transition,
        transition.after if transition else await registry.at(encounter, receipt.after),
        receipt.skipped,
        encounter.now,
    )
