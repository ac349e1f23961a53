"""What the GM has taken back from the players, worked out from the log.

A GM who hides a monster before it has done anything believes that nobody will learn of it, though the log already says
that it joined. So the versions in which it was in view are read as if it had been hidden all along. The same holds for
stats that are closed, or a name that is changed, before the combatant has taken part, and for any showing that is
undone. The log itself never changes, and the GM reads it whole.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from upcount_schemas import events as e
from upcount_schemas.events import Event

_CHANGING = frozenset({e.Started, e.Undone, e.Redone, e.Joined, e.Edited, e.Left, e.NoteWithdrawn, e.Renamed})
_TAKING_PART = frozenset({e.Declared, e.Resolved, e.Reacted, e.SaveCalled, e.Damaged, e.Healed, e.Defeated})
_EITHER = _CHANGING | _TAKING_PART
_APPEARANCE_FIELDS = frozenset({"hidden", "open_stats", "name"})


class Mask(NamedTuple):
    """From version `since` up to `until`, but not at it, players read the actor's sheet with these `changes`."""

    actor: str
    since: int
    until: int
    changes: dict[str, Any]


class _Appearance(Struct, frozen=True, omit_defaults=True):
    """How a combatant looked to players from the event `seq` on. With `took_part`, that can't be taken back."""

    seq: int
    name: str = ""
    visible: bool = False
    open_stats: bool = False
    took_part: bool = False
    undone_at: int | None = None
    redone_at: int | None = None


_UNSEEN = _Appearance(0)


class Retractions(Struct, frozen=True, omit_defaults=True, dict=True):
    """`idle` are those who have taken no part since their appearance changed.

    `updated_at` is the latest event that an undo or a redo could act on here. `revised_at` is the latest that changed
    how the past reads.
    """

    appearances: dict[str, tuple[_Appearance, ...]] = {}
    idle: frozenset[str] = frozenset()
    started_at: int | None = None
    start_undone_at: int | None = None
    updated_at: int = 0
    revised_at: int = 0
    withdrawn_notes: frozenset[int] = frozenset()

    @cached_property
    def masks(self) -> tuple[Mask, ...]:
        """A later one overrides an earlier."""
        return tuple(
            mask
            for id, appearances in self.appearances.items()
            for mask in (*_undone_masks(id, appearances), *_corrected_masks(id, appearances))
        )

    @property
    def _has_started(self) -> bool:
        return self.started_at is not None and self.start_undone_at is None

    @property
    def watched(self) -> frozenset[type]:
        """The types of event that could change it. Once everyone has taken part, most events can't."""
        return _EITHER if self.idle else _CHANGING

    def after(self, seq: int, event: Event) -> "Retractions":
        if type(event) in _TAKING_PART:
            return self._taking_part(seq, event) if self._has_started else self
        match event:
            case e.Joined() | e.Edited() if isinstance(event, e.Joined) or _APPEARANCE_FIELDS & set(event.changed):
                visible = not event.sheet.hidden
                appearance = _Appearance(seq, event.sheet.name, visible, visible and bool(event.sheet.open_stats))
                return self._adding(event.actor, appearance)
            case e.Left():  # leaving a running fight is part of its story, but leaving in setup corrects a mistake
                return self._adding(event.actor, _Appearance(seq, took_part=self._has_started))
            case e.NoteWithdrawn():
                return replace(self, withdrawn_notes=self.withdrawn_notes | {event.note}, revised_at=seq)
            case e.Renamed():
                return replace(self, revised_at=seq)
            case e.Started():
                return replace(self, started_at=seq, start_undone_at=None, updated_at=seq)
            case e.Undone() | e.Redone() if event.restores < self.updated_at:
                return self._jumping(seq, event)
        return self

    def _taking_part(self, seq: int, event: Event) -> "Retractions":
        named = [getattr(event, "actor", None), *(result.target for result in getattr(event, "results", ()))]
        if isinstance(event, e.Damaged | e.Healed | e.Defeated):
            named.append(event.target)
        retractions = self
        for id in self.idle.intersection(named):
            retractions = retractions._adding(id, replace(_latest(self.appearances[id]), seq=seq, took_part=True))
        return retractions

    def _adding(self, id: str, appearance: _Appearance) -> "Retractions":
        earlier = self.appearances.get(id, ())
        revises = id in self.idle and not appearance.took_part and bool(_withheld(_latest(earlier), appearance))
        return replace(
            self,
            appearances=self.appearances | {id: (*earlier, appearance)},
            idle=self.idle - {id} if appearance.took_part else self.idle | {id},
            updated_at=appearance.seq,
            revised_at=appearance.seq if revises else self.revised_at,
        )

    def _jumping(self, seq: int, jump: e.Undone | e.Redone) -> "Retractions":
        def undone_at(happened_at: int, so_far: int | None) -> int | None:
            if isinstance(jump, e.Undone):
                return seq if so_far is None and happened_at > jump.restores else so_far
            return None if so_far == jump.restores + 1 else so_far  # a redo restores the version before its undo

        def jumped(one: _Appearance) -> _Appearance:
            at = undone_at(one.seq, one.undone_at)
            return one if at == one.undone_at else replace(one, undone_at=at, redone_at=None if at else seq)

        appearances, idle, revised_at = self.appearances.copy(), set(self.idle), self.revised_at
        for id, before in self.appearances.items():
            if all(undone_at(one.seq, one.undone_at) == one.undone_at for one in before):
                continue
            after = appearances[id] = tuple(map(jumped, before))
            was, now = _latest(before), _latest(after)
            if _withheld(was, now) or _withheld(now, was):
                revised_at = seq
            if now.took_part or now is _UNSEEN:
                idle.discard(id)
            else:
                idle.add(id)
        start_undone_at = undone_at(self.started_at, self.start_undone_at) if self.started_at else None
        return replace(
            self,
            appearances=appearances,
            idle=frozenset(idle),
            start_undone_at=start_undone_at,
            updated_at=seq,
            revised_at=revised_at,
        )


def _latest(appearances: Sequence[_Appearance]) -> _Appearance:
    return next((one for one in reversed(appearances) if one.undone_at is None), _UNSEEN)


def _withheld(shown: _Appearance, meant: _Appearance) -> dict[str, Any]:
    """The changes to a sheet that make it show no more than was meant."""
    if not shown.visible:
        return {}
    if not meant.visible:
        return {"hidden": True}
    changes: dict[str, Any] = {}
    if shown.open_stats and not meant.open_stats:
        changes["open_stats"] = False
    if shown.name != meant.name:
        changes["name"] = meant.name
    return changes


def _undone_masks(id: str, appearances: Sequence[_Appearance]) -> Iterator[Mask]:
    """Each appearance that was undone reads as the one to which the undo went back."""
    in_force = [_UNSEEN]
    masks: list[Mask] = []
    for one in appearances:
        while in_force[-1].undone_at is not None and in_force[-1].undone_at < one.seq:
            in_force.pop()
        if one.undone_at is not None and (changes := _withheld(one, in_force[-1])):
            masks.append(Mask(id, one.seq, one.undone_at, changes))
        in_force.append(one)
    yield from reversed(masks)  # of several steps that were undone, the earliest has the last word


def _corrected_masks(id: str, appearances: Sequence[_Appearance]) -> Iterator[Mask]:
    """What was shown, and was taken back before the combatant took part."""
    shown_at: int | None = None
    opened_at: int | None = None
    before = _UNSEEN
    for one in appearances:
        if one.undone_at is not None:
            continue
        if one.took_part:
            shown_at = opened_at = None
        until = one.redone_at or one.seq  # between an undo and its redo, the mistake was on show again
        if shown_at and not one.visible:
            yield Mask(id, shown_at, until, {"hidden": True})
            shown_at = None
        if shown_at and one.name != before.name:
            yield Mask(id, shown_at, until, {"name": one.name})
        if opened_at and not one.open_stats:
            yield Mask(id, opened_at, until, {"open_stats": False})
            opened_at = None
        if one.visible and not before.visible:
            shown_at = one.seq
        if one.open_stats and not before.open_stats:
            opened_at = one.seq
        before = one
