"""A new encounter from an old log: an import, or a fork. Its steps keep their hashes, and its dice are fresh."""

from collections.abc import AsyncIterator, Iterator
from contextlib import closing, contextmanager
from itertools import starmap
from typing import IO

import msgspec
from msgspec.structs import replace

from upcount.audit.export import whole_log
from upcount.audit.lines import BadLine, ChainedStep, NewerFormat
from upcount.audit.proof import Proof, revealed_seeds
from upcount.audit.timeline import Timeline
from upcount.encounters import tokens, visibility
from upcount.encounters.creation import Creator, NewLog, create_from
from upcount.encounters.entries import make_entry, new_seed
from upcount.encounters.registry import Encounter, Registry
from upcount.encounters.rejection import Rejection
from upcount.encounters.seats import ADMIN, BY_ADMIN, Seating
from upcount.encounters.snapshot import Snapshot, Transition, snapshot_after
from upcount.encounters.worker import each_in_worker, in_worker
from upcount.log.entries import Entry
from upcount.rules.checks import check_ruleset, check_sheet
from upcount.rules.history import play_over
from upcount.rules.refusal import Refused
from upcount_schemas.encounters import NewFork, Opened
from upcount_schemas.events import Created, Edited, Event, Forked, Imported, Joined, Renamed
from upcount_schemas.sheets import Sheet
from upcount_schemas.state import State
from upcount_schemas.stored import limited
from upcount_schemas.tokens import Seat

_SHEET = limited(Sheet)
_PUBLIC = Seat("", "spectator", None, ())


async def fork(registry: Registry, creator: Creator, origin: Encounter, wanted: NewFork) -> Opened:
    origin.reached(wanted.version)
    seat, grant = origin.seating.seat_of(creator.caller), origin.seating.grant_by(creator.caller)

    async def write(log: NewLog) -> AsyncIterator[Entry]:
        log.last = await registry.at(origin, wanted.version)
        async for entry in whole_log(registry.archive, origin.id, log.last.version, log.last.head):
            yield entry
        retractions = visibility.carried_retractions(log.last, origin.now.metadata)
        yield _append(log, seat, Forked(_fresh_dice(log), origin.id))
        if retractions:
            yield _append(log, seat, *retractions)
        if wanted.name is not None:
            yield _append(log, seat, Renamed(wanted.name))

    if creator.caller.is_admin:
        return await create_from(registry, creator, write, grant)
    # The fork's token must be revoked along with its maker's, so the two fights are linked.
    opened = await create_from(registry, creator, write, grant, seating=Seating(forks=(origin.id,)))
    await tokens.change_seating(registry, origin.id, lambda seating: seating.with_forks([opened.id]))
    await tokens.recheck_maker(registry, origin, creator.caller, seat.id)
    return opened


async def import_(registry: Registry, creator: Creator, file: IO[bytes], name: str | None = None) -> Opened:
    timeline, pace = Timeline(), registry.archive.pace

    async def write(log: NewLog) -> AsyncIterator[Entry]:
        with closing(revealed_seeds(file)) as revealed:
            seeds = {seed async for seed in each_in_worker(revealed)}
        with closing(Proof(seeds).check(file, timeline)) as steps:
            async for chained, last in each_in_worker(starmap(_checked, steps)):
                log.last = last
                yield chained.entry
        with _blaming_the_line(chained):
            for actor in (None, *log.last.fight.combatants):
                await in_worker(visibility.show_choices, ADMIN, log.last, actor)
        # A fight that is over stays just as it was, unless clients would follow it to a fight that isn't here.
        if log.last.fight.status != "ended" or log.last.metadata.successor is not None:
            yield _append(log, ADMIN, Imported(_fresh_dice(log)))
        if name is not None:
            yield _append(log, ADMIN, Renamed(name))

    try:
        return await create_from(registry, creator, write, BY_ADMIN)
    except BadLine as fault:
        raise import_refused(fault) from None
    finally:
        while timeline.forget_one():
            await pace.keep()


def import_refused(fault: BadLine) -> Rejection:
    code = "newer_format" if isinstance(fault, NewerFormat) else "bad_export"
    return Rejection(code, f"{fault} Nothing was imported.")


def _fresh_dice(log: NewLog) -> str | None:
    """A fight that is over rolls nothing, and gets its new seed if it is reopened."""
    return None if log.last.fight.status == "ended" else new_seed(log.meta)


def _append(log: NewLog, seat: Seat, *events: Event) -> Entry:
    step, entry = make_entry(log.last, seat, events, log.last.draws)
    log.last = snapshot_after(log.last, [step], entry.hash, play_over(log.last.fight, [step]))
    return entry


@contextmanager
def _blaming_the_line(chained: ChainedStep) -> Iterator[None]:
    """Turn any failure into a refusal of this line. Readers trust the log, so such a step must not get into it."""
    try:
        yield
    except Refused as refusal:
        raise BadLine(chained.line, f"it can't be played. {refusal.detail}", chained.step.step) from None
    except Exception as error:
        raise BadLine(chained.line, "it leaves the fight in a state that can't be.", chained.step.step) from error


def _checked(chained: ChainedStep, transition: Transition) -> tuple[ChainedStep, Snapshot]:
    with _blaming_the_line(chained):
        _check_servable(transition)
    return chained, transition.after


def _check_servable(transition: Transition) -> None:
    """Do with a step all that its readers will: serve its events and its state, and keep a snapshot."""
    fight = transition.after.fight
    for event in transition.step.events:
        if isinstance(event, Created):
            check_ruleset(fight.ruleset)
        elif isinstance(event, Joined | Edited):
            check_sheet(fight, event.sheet)
    visibility.show_events(ADMIN, transition)
    visibility.show_events(_PUBLIC, transition)
    visibility.show_state(_PUBLIC, "", transition.after)
    _check_invariants(visibility.show_state(ADMIN, "", transition.after))
    msgspec.json.decode(msgspec.json.encode(replace(fight, combatants={})), type=type(fight))
    checked = transition.before.fight.combatants if transition.before else {}
    for id, one in fight.combatants.items():
        if one is not checked.get(id):
            msgspec.json.decode(msgspec.json.encode(one), type=type(one))
            msgspec.json.decode(msgspec.json.encode(one.sheet), type=_SHEET)


def _check_invariants(state: State) -> None:
    """Check what clients assume of every state."""
    ids = {combatant.id for combatant in state.combatants}
    if not ids.issuperset(state.order) or (state.turn and state.turn not in ids):
        raise ValueError("the order or the turn names someone who isn't in the fight")
    for combatant in state.combatants if state.status == "running" else ():
        if not (combatant.defeated or combatant.monster) and combatant.ready_at is combatant.initiative is None:
            raise ValueError("someone has no place in the running fight")
