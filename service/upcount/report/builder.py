"""Building a report from served events: who was there, what each was doing, and for how long."""

from collections.abc import Sequence
from datetime import datetime

from msgspec.structs import replace

from upcount.report.record import MAX_SPANS, OF_DICE, Record
from upcount.report.results import ResultCounter
from upcount.rules.names import fold
from upcount.rules.public_view import roller_of
from upcount_schemas import events as e
from upcount_schemas.events import Event, Result
from upcount_schemas.report import Lane, Report, SpanOutcome, Swimlanes
from upcount_schemas.state import Combatant, State

BREAK_SECONDS = 30 * 60
"""A longer time between two steps is a break, and not time at the table."""

_OF_TICKS = ("ticks_acting", "ticks_waiting", "spells_disrupted")


class ReportBuilder:
    """Give it each event in order with `add`, and then ask for the `report`.

    `_now` is the count, or the start of the turn within its round. A turn is `_slot` long, and a count is a point.
    `_clock` is real time in seconds, with breaks left out.
    """

    def __init__(self, *, sees_all: bool) -> None:
        self._sees_all = sees_all
        self._records: dict[str, Record] = {}
        self._results = ResultCounter(self._records, sees_all=sees_all)
        self._sides: dict[str, int] = {}
        self._order: dict[str, int] = {}
        self._on_turn: Record | None = None
        self._running = self._in_turns = False
        self._now = 1.0
        self._slot = 0.0
        self._step = 0
        self._stepped_at = self._clock = self._began = self._latest = 0.0

    def add(self, event: Event) -> None:
        if isinstance(event, e.Redacted):
            return
        if event.step != self._step:
            self._begin_step(event)
        if self._running:
            self._latest = self._clock
        self._count_roster(event)
        self._count_time(event)
        self._count_action(event)
        self._count_condition(event)
        if self._running:
            self._results.add(event, self._middle)

    def report(self, state: State) -> Report:
        """Whoever has gone out of the reader's sight is left out."""
        present = {combatant.id: combatant for combatant in state.combatants}
        records = {id: record for id, record in self._records.items() if record.left or id in present}
        end = self._now + self._slot
        unit = state.unit or "tick"
        without = [] if unit == "tick" else [*_OF_TICKS]
        if unit == "round" and not any(record.sums["reactions"] for record in records.values()):
            without.append("reactions")
        if state.coops is None:
            without.append("combat_moves")
        figures = []
        for record in records.values():
            if record.action is not None:
                record.finish(end, "pending")
            record.close(end)
            closed = () if self._sees_stats(record) else ("damage_taken", *OF_DICE)
            fate = "left" if record.left else _fate(present[record.id])
            figures.append(record.figures(fate=fate, without=(*without, *closed)))
        cut = [one.spans[0].start for one in records.values() if len(one.spans) == MAX_SPANS]
        cut += [one.marks[0].at for one in records.values() if len(one.marks) == MAX_SPANS]
        start = max(cut, default=1.0)
        lanes = tuple(
            Lane(
                record.id,
                tuple(
                    span if span.target in records else replace(span, target=None)
                    for span in record.spans
                    if span.end > start
                ),
                tuple(mark for mark in record.marks if mark.at >= start),
            )
            for record in records.values()
        )
        return Report(
            *(state.id, state.name, state.system, state.ruleset, state.status, state.version),
            length=0 if state.status == "setup" else state.round or state.count or 0,
            seconds=round(max(0, self._latest - self._began), 1),
            combatants=tuple(figures),
            swimlanes=Swimlanes(unit, start, round(end, 4), lanes),
        )

    def _begin_step(self, event: Event) -> None:
        at = datetime.fromisoformat(event.at).timestamp()
        gap = at - self._stepped_at
        # Until a copy was made, nobody was playing it.
        if 0 < gap <= BREAK_SECONDS and not isinstance(event, e.Forked | e.Imported):
            self._clock += gap
        self._step, self._stepped_at = event.step, at

    def _count_roster(self, event: Event) -> None:
        match event:
            case e.Joined():
                self._admit(event)
            case e.Edited():
                self._count_edit(event)
            case e.Left() if record := self._records.get(event.actor):
                record.finish(self._now, "lost")
                record.close(self._now)
                record.left = True
            case e.Defeated() if record := self._records.get(event.target):
                record.fall(self._now + self._slot)
            case e.Revived() if record := self._records.get(event.target):
                record.stand(self._now + self._slot)
                self._ask(record)

    def _count_edit(self, event: e.Edited) -> None:
        """The GM sees a combatant being hidden. To anyone else, it was away for a time that they can't tell."""
        record = self._records.get(event.actor)
        unseen = record is None or record.left or ("hidden" in event.changed and not self._sees_all)
        if record is None or record.left:
            record = self._admit(event)
        if unseen and self._running:
            record.lose_track()
        record.sheet = event.sheet

    def _admit(self, event: e.Joined | e.Edited) -> Record:
        """One that comes back under its old id goes on with its record."""
        record = self._records.get(event.actor)
        if record is None:
            record = self._records[event.actor] = Record(event.actor, event.sheet)
        elif self._running and not record.left:  # it went unseen
            record.lose_track()
        record.sheet, record.left = event.sheet, False
        record.ready_at = self._sides.get(fold(event.sheet.side), 0)
        record.stand(self._now)
        self._ask(record)
        return record

    def _count_time(self, event: Event) -> None:
        match event:
            case e.Started():
                self._running, self._began, self._latest = True, self._clock, self._clock
                for record in self._records.values():
                    self._ask(record)
            case e.Ended():
                self._running = False
            case e.SideRolled():
                self._sides[fold(event.side)] = event.ready_at
                for record in self._records.values():
                    if record.sheet.side == event.side and not record.ready_at:
                        record.ready_at = event.ready_at
            case e.Retimed(ready_at=int(at)) | e.Reacted(ready_at=int(at)):
                if actor := self._records.get(event.actor or ""):
                    actor.ready_at = at
            case e.Advanced():
                self._now = event.count
            case e.RoundBegan():
                self._end_turn()
                self._now, self._slot, self._in_turns = event.round, 0, True
            case e.OrderSet():
                self._order = {id: place for place, id in enumerate((*event.early, *event.monsters, *event.late))}
                # A surprise can take away the turn that had begun.
                if self._on_turn is not None and self._order.get(self._on_turn.id) != 0:
                    self._on_turn.busy_from = self._on_turn.asked = None
                    self._on_turn = None
            case e.TurnBegan():
                self._end_turn()
                self._begin_turn(event.actor or "")

    def _begin_turn(self, id: str) -> None:
        record = self._on_turn = self._records.get(id)
        if record is None:
            return
        if id in self._order:
            self._now, self._slot = int(self._now) + self._order[id] / len(self._order), 1 / len(self._order)
        if not record.held_by:
            record.busy_from = self._now
            record.asked = None if record.action else (self._step, self._clock)

    def _end_turn(self) -> None:
        record, self._on_turn = self._on_turn, None
        if record is not None and record.busy_from is not None:
            record.decide(self._step, self._clock)
            record.finish(self._now + self._slot, "passed")

    def _count_action(self, event: Event) -> None:
        record = self._records.get(getattr(event, "actor", None) or "")
        if record is None:
            return
        if isinstance(event, e.Declared | e.Resolved | e.Reacted | e.Spent | e.InitiativeRolled):
            record.add_dice(roll for roll in event.rolls if roller_of(roll.purpose) is None)
            if not self._sees_stats(record) or self._is_secret(record, event):
                record.unknown.update(OF_DICE)
        match event:
            case e.Declared():
                record.decide(self._step, self._clock)
                record.action = event
                if event.due is not None:
                    record.busy_from = event.due - event.cost if event.cost else max(self._now, record.ready_at)
                elif record is self._on_turn and record.busy_from is None and record.spans:  # a routine's next strike
                    record.busy_from = max(self._now, record.spans[-1].end)
            case e.Waited():
                record.decide(self._step, self._clock)
            case e.WaitEnded():
                self._ask(record)
            case e.Refocused() if record.action:
                record.action = replace(record.action, target=event.target)
            case e.Resolved():
                record.add("actions")
                if event.action is None:  # of a secret action, only the hits are felt
                    record.unknown.add("misses")
                self._finish_strike(record, "lost" if self._found_nobody(record, event) else _outcome(event.results))
            case e.Reacted():
                record.add("reactions")
                record.mark(self._middle, "reaction")
                if event.refocused and record.action:
                    record.action = replace(record.action, target=event.target)
            case e.Spent(due=None):
                record.add("combat_moves")
                record.mark(self._middle, "combat_move")
            case e.Disrupted():
                action = record.action
                record.add("spells_disrupted", int(action.kind == "spell") if action and action.action else None)
                self._finish(record, "disrupted")
            case e.Cancelled() if record is self._on_turn:
                record.action = None
            case e.Cancelled():
                self._finish(record, "cancelled")
            case e.ActionLost():
                self._finish(record, "passed" if event.cause == "passed" else "lost")

    def _count_condition(self, event: Event) -> None:
        if not isinstance(event, e.ConditionAdded | e.ConditionRemoved) or event.target not in self._records:
            return
        record = self._records[event.target]
        if isinstance(event, e.ConditionAdded) and event.effects and event.effects.incapacitates:
            record.hold(self._now + self._slot, event.name)
        elif event.name in record.held_by:
            record.release(self._now + self._slot, event.name)
            self._ask(record)

    def _finish_strike(self, record: Record, outcome: SpanOutcome) -> None:
        """The strikes of a routine share their turn evenly."""
        if self._in_turns and record.action and record.action.strikes and record.busy_from is not None:
            share = (self._now + self._slot - record.busy_from) / (len(record.action.strikes) + 1)
            record.finish(record.busy_from + share, outcome)
        else:
            self._finish(record, outcome)

    def _finish(self, record: Record, outcome: SpanOutcome) -> None:
        record.finish(self._now + self._slot, outcome)
        self._ask(record)

    def _ask(self, record: Record) -> None:
        """On the count, the table waits for whoever has no action. In rounds, it waits only on a turn."""
        free = record.standing_from is not None and record.action is None and not record.held_by
        if self._running and not self._in_turns and free:
            record.asked = self._step, self._clock

    @property
    def _middle(self) -> float:
        """Of this turn, or the count itself."""
        return self._now + self._slot / 2

    def _sees_stats(self, record: Record) -> bool:
        return self._sees_all or bool(record.sheet.open_stats)

    def _found_nobody(self, record: Record, event: e.Resolved) -> bool:
        """Only the GM can tell an attack at nobody from one at someone hidden."""
        action = record.action
        unaimed = self._sees_all and action is not None and action.kind == "weapon" and action.target is None
        return not event.results and (event.target_lost or unaimed)

    def _is_secret(self, record: Record, event: Event) -> bool:
        """Whether the event came without its dice, as part of a secret action."""
        action = event if isinstance(event, e.Declared) else record.action
        return action is not None and action.action is None and not isinstance(event, e.Reacted)


def _outcome(results: Sequence[Result]) -> SpanOutcome:
    if any(result.hit or result.damage or (result.save and not result.save.success) for result in results):
        return "hit"
    return "miss" if any(result.hit is False or result.save for result in results) else "done"


def _fate(combatant: Combatant) -> str:
    if combatant.defeated:
        return combatant.fate or "defeated"
    return "fled" if any(one.effects and one.effects.out_of_fight for one in combatant.conditions) else "standing"
