"""One tap is one undo. A client whose tap takes several steps has each continue the one before."""

from collections.abc import Sequence
from contextlib import aclosing

from upcount.encounters import visibility
from upcount.encounters.registry import Encounter, Registry
from upcount.encounters.seats import ADMIN
from upcount.encounters.snapshot import Snapshot, steps_in
from upcount.encounters.worker import compute
from upcount.rules.history import changes_the_fight
from upcount_schemas.encounters import StepSummary, UndoPreview
from upcount_schemas.events import Event
from upcount_schemas.tokens import Seat

_STEPS_AT_ONCE = 4


async def can_continue(registry: Registry, id: str, now: Snapshot, seat: Seat, version: int) -> bool:
    """Whether the latest step ends at `version`, is this seat's own, and can be undone."""
    if version != now.version or now.fight.last_step is None:
        return False
    steps = await steps_in(await registry.log.read(id, after=version - 1, until=version, count=1))
    return any(step.by.id == seat.id and changes_the_fight(step.events) for step in steps)


async def last_continuation(registry: Registry, id: str, now: Snapshot, first: int) -> int | None:
    """The last of the steps that continue step `first`, if any does."""
    last, after = None, first - 1
    while entries := await registry.log.read(id, after=after, until=now.version, count=_STEPS_AT_ONCE):
        for step in await steps_in(entries):
            if step.continues:
                last = step.step
            elif step.step != first:
                return last
        after = entries[-1].version
    return last


async def preview(registry: Registry, encounter: Encounter) -> UndoPreview:
    """What undo and redo would act on, in words for the GM."""
    now = encounter.now
    undo, redo = now.fight.last_step, now.fight.undone
    return UndoPreview(
        now.version,
        undo=await _summarize(registry, encounter, undo) if undo else None,
        redo=await _summarize(registry, encounter, redo[0]) if redo else None,
    )


async def _summarize(registry: Registry, encounter: Encounter, first: int) -> StepSummary:
    events: list[Event] = []
    async with aclosing(registry.transitions(encounter, first - 1)) as transitions:
        async for transition in transitions:
            if events and not transition.step.continues:
                break
            events += await compute(transition.weight, visibility.show_events, ADMIN, transition)
    return StepSummary(first, _headline(events))


def _headline(events: Sequence[Event]) -> str:
    """The first line of the log, and how many more there are of its kind. The passing of time has no line."""
    told = [event for event in events if event.text]
    if not told:
        return f"On to {events[-1].moment.lower()}" if events else ""
    more = sum(type(event) is type(told[0]) for event in told[1:])
    return f"{told[0].text}, and {more} more" if more else told[0].text
