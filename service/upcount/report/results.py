"""Counting wounds, healing and saves, for those who dealt them and those who took them."""

from collections.abc import Mapping, Sequence

from upcount.report.record import OF_DICE, Record
from upcount.rules.public_view import roller_of
from upcount_schemas import events as e
from upcount_schemas.events import Event, Result
from upcount_schemas.values import Roll


class ResultCounter:
    def __init__(self, records: Mapping[str, Record], *, sees_all: bool) -> None:
        self._records = records
        self._sees_all = sees_all
        self._at = 0.0

    def add(self, event: Event, at: float) -> None:
        """`at` is where its marks go in the swimlanes."""
        self._at = at
        match event:
            case e.Resolved() | e.Reacted() | e.SaveCalled():
                actor = None if isinstance(event, e.SaveCalled) else self._records.get(event.actor or "")
                for result in event.results:
                    self._count_result(actor, result)
                    if result.save and (target := self._records.get(result.target)):
                        self._count_save(
                            target, result.save, [one for one in event.rolls if roller_of(one.purpose) == target.id]
                        )
            case e.SaveSettled() if record := self._records.get(event.actor):
                self._count_save(record, event.result, event.rolls, low_is_good=event.save.kind == "morale")
            case e.Damaged() if record := self._records.get(event.target):
                record.add("damage_taken", event.amount)
                record.mark(self._at, "wound", event.amount)
            case e.Healed(temp_hp=None) if record := self._records.get(event.target):
                record.mark(self._at, "healing", event.amount)

    def _count_result(self, actor: Record | None, result: Result) -> None:
        target = self._records.get(result.target)
        if target is None:
            return
        damage = (result.damage or 0) if self._sees_stats(target) or result.hit is False else None
        target.add("damage_taken", damage)
        if damage or (damage is None and result.hit):
            target.mark(self._at, "wound", damage)
        if result.heal:
            target.mark(self._at, "healing", result.heal)
        if actor is not None:
            actor.add("damage_dealt", damage)
            if result.hit is not None:
                actor.add("hits" if result.hit else "misses")
            actor.add("critical_hits", int(result.critical))
            may_hide_healing = not self._sees_stats(target) and result.hit is None and result.save is None
            actor.add("healing_done", None if may_hide_healing else result.heal or 0)

    def _count_save(
        self, record: Record, save: e.SaveResult, rolls: Sequence[Roll], *, low_is_good: bool = False
    ) -> None:
        record.add("saves_made" if save.success else "saves_failed")
        record.mark(self._at, "save_made" if save.success else "save_failed")
        record.add_dice(rolls, low_is_good=low_is_good)
        if not rolls and not self._sees_all:
            record.unknown.update(OF_DICE)

    def _sees_stats(self, record: Record) -> bool:
        return self._sees_all or bool(record.sheet.open_stats)
