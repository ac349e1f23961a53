"""Replaying the steps of a file. The log's own steps are trusted, but each of these is checked first."""

import re
from datetime import datetime
from typing import NamedTuple

import msgspec

from upcount.audit.lines import BadLine, ChainedStep, NewerFormat
from upcount.encounters.snapshot import Snapshot, Transition, snapshot_after, step_in
from upcount.log.entries import Entry
from upcount.rules import history
from upcount.rules.fight import AnyFight
from upcount.rules.systems import name_of
from upcount_schemas.events import (
    FORMAT,
    Continued,
    CoopFormed,
    Created,
    Event,
    Forked,
    Imported,
    InitiativeRolled,
    Redone,
    Relinked,
    Step,
    Undone,
)
from upcount_schemas.values import MAX_COMBATANTS

_TIME = re.compile(r"[1-9]\d{3}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z", re.ASCII)
_STAND_ALONE = (Undone, Redone, Forked, Imported, Continued, Relinked)
_FIGHT_KEPT_EVERY = 32


class ImpossibleStep(Exception):
    """No service could have written this step."""


class _PlayedStep(NamedTuple):
    """A step, and the one that it was played over. Only some keep their fight, so a long log fits in memory."""

    entry: Entry
    over: "_PlayedStep | None"
    depth: int
    fight: AnyFight | None


class Timeline:
    """The steps replayed so far, keyed by version, so that an undo or a redo can jump to any of them."""

    def __init__(self) -> None:
        self.now: Snapshot | None = None
        self._steps: dict[int, _PlayedStep] = {}
        self._can_be_continued = False

    def advance(self, chained: ChainedStep) -> Transition:
        before, step = self.now, chained.step
        first = step.events[0]
        if isinstance(first, Created) and first.format > FORMAT:
            raise NewerFormat(chained.line, first.format)
        try:
            _check_form(step, before)
            if step.continues and not (self._can_be_continued and history.changes_the_fight(step.events)):
                raise ImpossibleStep("it continues a step that it can't be undone with.")
            jump = history.restores(step)
            over = self._steps.get(step.step - 1 if jump is None else jump)
            earlier = before.fight if before else None
            if jump and over:
                earlier = self._fight_at(over)
            fight = _play(earlier, step)
        except ImpossibleStep as fault:
            raise BadLine(chained.line, str(fault), step.step) from None
        depth = over.depth + 1 if over else 0
        self._steps[step.version] = _PlayedStep(
            chained.entry, over, depth, None if depth % _FIGHT_KEPT_EVERY else fight
        )
        self.now = snapshot_after(before, [step], chained.entry.hash, fight)
        self._can_be_continued = history.changes_the_fight(step.events)
        return Transition(before, step, self.now)

    def forget_one(self) -> bool:
        """Let go of the latest step, if any is left. Freeing a long log all at once would stall other tables."""
        return bool(self._steps and self._steps.popitem())

    def _fight_at(self, played: _PlayedStep) -> AnyFight:
        steps: list[Step] = []
        while played.fight is None and played.over is not None:
            steps.insert(0, step_in(played.entry))
            played = played.over
        assert played.fight is not None
        return history.play_over(played.fight, steps) if steps else played.fight


def _check_form(step: Step, before: Snapshot | None) -> None:
    first = step.events[0]
    try:
        msgspec.msgpack.encode(step)  # MessagePack refuses a number over 64 bits, so this checks them all quickly
    except OverflowError:
        raise ImpossibleStep("it holds a number that is too large.") from None
    if not _is_time(step.at):
        raise ImpossibleStep("its time is not written like 2030-01-31T20:15:00.000Z.")
    if isinstance(first, Created) != (before is None) or any(type(event) is Created for event in step.events[1:]):
        raise ImpossibleStep("a log has one `created` event, at its start.")
    if len(step.events) > 1 and any(isinstance(event, _STAND_ALONE) for event in step.events):
        raise ImpossibleStep("it mixes an event that stands alone with others.")
    for event in step.events:
        _check_event(event)
    match first:
        case Created() if first.ruleset is None or first.system != name_of(first.ruleset):
            raise ImpossibleStep("it has no ruleset of its system.")
        case Undone() if before and (first.undoes != before.fight.last_step or first.restores != first.undoes - 1):
            raise ImpossibleStep("it undoes something other than the latest step in force.")
        case Redone() if before and (first.redoes, first.restores) != before.fight.undone:
            raise ImpossibleStep("it redoes something other than the step last undone.")


def _check_event(event: Event) -> None:
    """Check what later commands rely on, where replaying the event wouldn't fail by itself."""
    match event:
        case CoopFormed() if len(set(event.members)) < len(event.members):
            raise ImpossibleStep("it has someone twice in one coop.")
        case InitiativeRolled() if not event.breakdown or event.initiative is None:
            raise ImpossibleStep("it rolls an initiative, and doesn't say what made it.")


def _is_time(text: str) -> bool:
    try:
        return bool(_TIME.fullmatch(text) and datetime.fromisoformat(text))
    except ValueError:
        return False


def _play(earlier: AnyFight | None, step: Step) -> AnyFight:
    try:
        fight = history.play_over(earlier, [step])
    except Exception as error:  # evolving trusts its events, so a false one can fail in any way
        raise ImpossibleStep("it can't have happened in the fight as it stood.") from error
    if len(fight.combatants) > MAX_COMBATANTS:
        raise ImpossibleStep(f"it is past the limit of {MAX_COMBATANTS} combatants in a fight.")
    return fight
