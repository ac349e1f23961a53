"""Deciding a step: its commands one after another, applied whole or not at all."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from msgspec import Struct, json
from msgspec.structs import replace

from upcount.rules.checks import check_ruleset, check_sheet
from upcount.rules.common import roster
from upcount.rules.common.status import check_expectation, check_status
from upcount.rules.dice import Dice, NeedsDice, Source
from upcount.rules.fight import AnyFight
from upcount.rules.history import begin, close_step
from upcount.rules.presets import ruleset_for
from upcount.rules.refusal import Refused
from upcount.rules.system import System
from upcount.rules.systems import name_of, system_of
from upcount_schemas.choices import PendingRoll
from upcount_schemas.commands import Command, FormCoop, Join, Note, Redo, Rename, RollDice, Start, Undo, WithdrawNote
from upcount_schemas.encounters import NewEncounter
from upcount_schemas.events import FORMAT, Created, Edited, Event, Joined
from upcount_schemas.rulesets import Ruleset
from upcount_schemas.values import MAX_STEP_BYTES, MAX_STEP_EVENTS

_PURPOSES = (
    *("attack", "attack_bonus", "damage", "critical", "heal", "temp_hp", "save", "save_bonus", "save_damage"),
    *("duration", "cost", "effect", "roll"),
)
_PURPOSES_BY_ID = ("save", "save_bonus", "heal")
_UNWEIGHED_EVENTS = 16
"""A step this short can't run long, so it is weighed only once, as it is stored."""
_ROLLED_BY_NAME = {Start, Join}
"""These roll by side or by combatant, which only the system knows."""
_OF_THE_LOG = {Note, Undo, Redo, Rename, WithdrawNote, RollDice}


class Skip(NamedTuple):
    """A refused command, with the fight that it met. `roll` is the one at which a preview stopped."""

    place: int
    refusal: Refused
    fight: AnyFight
    roll: PendingRoll | None = None


class StepRefused(Exception):
    def __init__(self, skip: Skip) -> None:
        super().__init__(skip.refusal.detail)
        self.skip = skip


class Played(Struct):
    """After an undo or a redo, `fight` is not yet rewound: that takes the log."""

    fight: AnyFight
    draws: int
    events: list[Event] = []
    skipped: list[Skip] = []


@dataclass(frozen=True)
class Rights:
    """How a step's sender is limited: `check` refuses what it may not do, and `knows` says whom it can see."""

    check: Callable[[AnyFight, Command], None]
    knows: Callable[[AnyFight, str], bool]


GM = Rights(check=lambda fight, command: None, knows=lambda fight, id: True)


def create(
    new: NewEncounter,
    *,
    seed_hash: str,
    predecessor: str | None = None,
    ruleset: Ruleset | None = None,
    source: Source | None = None,
) -> Played:
    """The first step of an encounter. A `ruleset` that is already merged stands in for the one that `new` names.

    With no `source` of dice, a combatant's `hp_roll` gives its average.
    """
    ruleset = ruleset or ruleset_for(new.ruleset)
    system = system_of(ruleset)
    check_ruleset(ruleset)
    created = Created(FORMAT, new.name, name_of(ruleset), new.table_dice, seed_hash, ruleset, predecessor)
    created = replace(created, party=new.party, player_upkeep=new.player_upkeep)
    played = Played(begin(created), draws=0, events=[created])
    fight = played.fight
    reserved = {id for combatant in new.combatants for id in roster.explicit_ids(combatant)}
    dice = Dice(source, 0, {})
    for combatant in new.combatants:
        played.events += _evolving(system, fight, roster.join(fight, combatant, dice if source else None, reserved))
    played.draws = dice.draws
    for event in played.events:
        if isinstance(event, Joined | Edited):
            _check_sheet(system, fight, event)
    for coop in new.coops:
        played.events += decide(system, fight, FormCoop(coop.coop, coop.members, coop.favor), dice)[0]
    return played


def play(
    fight: AnyFight, commands: Sequence[Command], *, step: int, source: Source | None, draws: int, rights: Rights = GM
) -> Played:
    """Decide the commands of step number `step`. With no `source` it is a preview, which stops at the first roll."""
    system = system_of(fight.ruleset)
    played, size = Played(fight, draws, [], []), 0
    for place, command in enumerate(commands):
        draft = played.fight.copy()
        dice = Dice(source, played.draws, getattr(command, "dice", {}))
        try:
            if len(commands) > 1 and isinstance(command, Undo | Redo):
                raise Refused("not_alone", "An undo or a redo stands alone in its request.", about=())
            if command.expect is not None:
                check_expectation(draft, command.expect, rights.knows)
            if rights is not GM:
                rights.check(draft, command)
            events, size = decide(system, draft, command, dice, len(played.events), size)
            played.events += events
            played.fight, played.draws = draft, dice.draws
        except Refused as refusal:
            skip = Skip(place, refusal, played.fight)
            # Once the service has rolled, refusing the step would throw those dice away.
            if not command.optional and played.draws == draws:
                raise StepRefused(skip) from None
            played.skipped.append(skip)
        except NeedsDice as needed:
            stop = Refused("needs_dice", str(needed))
            played.skipped.append(Skip(place, stop, played.fight, needed.roll))
            played.skipped += [Skip(later, stop, played.fight) for later in range(place + 1, len(commands))]
            break
    if played.events:
        close_step(played.fight, step, played.events)
    return played


def decide(
    system: System[Any], fight: AnyFight, command: Command, dice: Dice, earlier: int = 0, size: int = 0
) -> tuple[list[Event], int]:
    """Play one command on this very fight, which a refusal may leave half changed.

    Gives its events, and the step's size with them. `earlier` and `size` are of the step's events so far.
    """
    decision = system.decisions.get(type(command))
    if decision is None:
        name, other = command.__struct_config__.tag, name_of(fight.ruleset)
        raise Refused("wrong_system", f"This fight uses the {other} system, which has no `{name}`.", about=())
    check_status(fight, command)
    if dice.any_given and type(command) not in _ROLLED_BY_NAME:
        dice.allow(_purposes(system, fight, getattr(command, "dice", ())))
    types, events, unweighed = system.events, [], _UNWEIGHED_EVENTS - earlier
    for event in decision(fight, command, dice):
        types[type(event)].evolve(fight, event)
        if type(event) is Joined or type(event) is Edited:
            _check_sheet(system, fight, event)
        events.append(event)
        if len(events) > unweighed:
            size = _weighed(event, earlier + len(events), size)
    if events and type(command) not in _OF_THE_LOG:
        for event in system.settle(fight, dice):
            types[type(event)].evolve(fight, event)
            events.append(event)
            if len(events) > unweighed:
                size = _weighed(event, earlier + len(events), size)
    return events, size


def _weighed(event: Event, number: int, size: int) -> int:
    """The step's size with its event of this number. It is refused as soon as it is past a limit."""
    size += len(json.encode(event))
    if number > MAX_STEP_EVENTS:
        raise Refused("limit_exceeded", f"The step is past its limit of {MAX_STEP_EVENTS:,} events.", about=())
    if size > MAX_STEP_BYTES:
        detail = f"The step is past its limit of {MAX_STEP_BYTES // 1024**2} MB of events."
        raise Refused("limit_exceeded", detail, about=())
    return size


def _purposes(system: System[Any], fight: AnyFight, given: Iterable[str]) -> Collection[str]:
    """What the table may give faces for."""
    if all(purpose in _PURPOSES for purpose in given):
        return _PURPOSES
    by_id = (f"{purpose}:{id}" for id in fight.combatants for purpose in _PURPOSES_BY_ID)
    return dict.fromkeys((*_PURPOSES, *by_id, *system.purposes(fight)))


def _evolving(system: System[Any], fight: AnyFight, decided: Iterable[Event]) -> list[Event]:
    events = []
    for event in decided:
        system.events[type(event)].evolve(fight, event)
        events.append(event)
    return events


def _check_sheet(system: System[Any], fight: AnyFight, event: Joined | Edited) -> None:
    check_sheet(fight, event.sheet)
    # An old opponent may have left since; only a newly named one must be here.
    if event.sheet.opponent is not None and (isinstance(event, Joined) or "opponent" in event.changed):
        fight.find(event.sheet.opponent)
        system.check_opponent(fight, event.actor, event.sheet.opponent)
