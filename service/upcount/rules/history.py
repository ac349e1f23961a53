"""Rebuilding a fight from its steps.

An undo or a redo jumps to the fight as it stood at an earlier version. So the fight at any version is some earlier
fight with only the steps still in force played over it, however long the log.
"""

from collections.abc import Sequence

from upcount.rules.fight import AnyFight
from upcount.rules.systems import system_of
from upcount_schemas.events import (
    Continued,
    Created,
    Event,
    Forked,
    Imported,
    Noted,
    NoteWithdrawn,
    Redone,
    Relinked,
    Renamed,
    Rolled,
    Step,
    Undone,
)

_JUMPS = {Undone, Redone}
_UNCOUNTED = {Noted, NoteWithdrawn, Renamed, Rolled, Redone, Forked, Imported, Continued, Relinked}


def begin(created: Created) -> AnyFight:
    """The fight before anyone has joined."""
    if created.ruleset is None:
        raise ValueError("the first event has no ruleset")
    system = system_of(created.ruleset)
    fight: AnyFight = system.fight(name=created.name, ruleset=created.ruleset, table_dice=created.table_dice)
    fight.party, fight.player_upkeep = created.party or fight.party, created.player_upkeep
    return fight


def evolve(fight: AnyFight, event: Event) -> None:
    system_of(fight.ruleset).events[type(event)].evolve(fight, event)


def close_step(fight: AnyFight, step: int, events: Sequence[Event]) -> None:
    """Note what undo and redo would now act on."""
    first = events[0]
    if type(first) is Undone:
        fight.undone = (first.undoes, step - 1)
    elif step > 1 and changes_the_fight(events):
        fight.last_step, fight.undone = step, None


def changes_the_fight(events: Sequence[Event]) -> bool:
    """False for a step that is only about the log, such as a note or an undo. Undo passes over those."""
    first = type(events[0])
    return first is not Undone and (first not in _UNCOUNTED or not _UNCOUNTED.issuperset(map(type, events)))


def restores(step: Step) -> int | None:
    """The version that an undo or a redo jumps to."""
    return jump_of(step.events[0])


def jump_of(event: Event) -> int | None:
    return event.restores if type(event) is Undone or type(event) is Redone else None


def in_force(steps: Sequence[Step]) -> tuple[int, list[Step]]:
    """Of these consecutive steps: the earlier version to start from, and the steps to play over it."""
    if _JUMPS.isdisjoint([type(step.events[0]) for step in steps]):
        return steps[0].step - 1, list(steps)
    version = steps[-1].version
    kept = []
    for step in reversed(steps):
        if step.step <= version:
            kept.append(step)
            jump = jump_of(step.events[0])
            version = step.step - 1 if jump is None else jump
    return version, kept[::-1]


def play_over(earlier: AnyFight | None, steps: Sequence[Step]) -> AnyFight:
    """The fight after steps that are in force. `earlier` is left as it is; with none, they start at creation."""
    first = steps[0].events[0]
    if earlier is not None:
        fight = earlier.copy()
    elif isinstance(first, Created):
        fight = begin(first)
    else:
        raise ValueError("the log doesn't begin with `created`")
    types = system_of(fight.ruleset).events
    for step in steps:
        for event in step.events:
            types[type(event)].evolve(fight, event)
    for step in _since_last_change(steps):
        if not step.continues:
            close_step(fight, step.step, step.events)
    return fight


def _since_last_change(steps: Sequence[Step]) -> Sequence[Step]:
    """Only these bear on what undo and redo would act on."""
    for place in reversed(range(len(steps))):
        if not steps[place].continues and changes_the_fight(steps[place].events):
            return steps[place:]
    return steps


def replay(steps: Sequence[Step]) -> AnyFight:
    """The fight at the end of a whole log."""
    return play_over(None, in_force(steps)[1])
