"""One run of a fight, and the totals of many."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from random import Random
from typing import Any

from upcount.rules.dice import Dice
from upcount.rules.play import decide
from upcount.rules.system import System
from upcount.rules.systems import system_of
from upcount.simulation.alternation import Alternation
from upcount.simulation.matchup import Matchup
from upcount.simulation.standing import Standing
from upcount.simulation.tactics import SimpleTactics
from upcount_schemas.commands import Command, Resolve, RollOwedSave, Start
from upcount_schemas.events import (
    ConditionAdded,
    ConditionRemoved,
    Defeated,
    Disrupted,
    Event,
    Revived,
    SaveOwed,
)

MAX_ACTIONS = 300
"""A run is cut off once one combatant has taken this many."""
_IDLE_COMMANDS, _IDLE_COMMANDS_EACH = 200, 10
"""A run has stalled once nobody has acted for the first of these, plus the second for each combatant."""

_BATCH_SECONDS = 0.1
_WATCHED = frozenset({Defeated, Revived, ConditionAdded, ConditionRemoved, Disrupted, SaveOwed})


@dataclass
class Totals:
    """`endings` counts `draw`, `deadlock`, `stalled` and `too_long`.

    `falls`, `deaths`, `flights`, `hp_left` and `disruptions` are by combatant. `any_falls` and `any_deaths` count runs,
    by side. `gaps` is by (whether late, whether the enemy acted once).
    """

    wins: Counter[str] = field(default_factory=Counter)
    endings: Counter[str] = field(default_factory=Counter)
    lengths: Counter[int] = field(default_factory=Counter)
    falls: Counter[str] = field(default_factory=Counter)
    deaths: Counter[str] = field(default_factory=Counter)
    flights: Counter[str] = field(default_factory=Counter)
    hp_left: Counter[str] = field(default_factory=Counter)
    disruptions: Counter[str] = field(default_factory=Counter)
    any_falls: Counter[str] = field(default_factory=Counter)
    any_deaths: Counter[str] = field(default_factory=Counter)
    gaps: Counter[tuple[bool, bool]] = field(default_factory=Counter)

    @property
    def runs(self) -> int:
        return self.wins.total() + self.endings.total()

    def add(self, other: "Totals") -> None:
        for each in fields(self):
            getattr(self, each.name).update(getattr(other, each.name))


def play_runs(matchups: Sequence[Matchup], seed: int, numbers: range) -> Iterator[list[Totals]]:
    """These runs, on each of the matchups. The totals come in batches, several times a second."""
    batch, due = [Totals() for _ in matchups], 0.0
    systems = [_with_prechecked(system_of(matchup.fight.ruleset)) for matchup in matchups]
    for number in numbers:
        for matchup, system, totals in zip(matchups, systems, batch, strict=True):
            _Run(matchup, system, Random(f"{seed}:{number}"), totals).play()
        if time.monotonic() > due or number == numbers[-1]:
            yield batch
            batch, due = [Totals() for _ in matchups], time.monotonic() + _BATCH_SECONDS


def _with_prechecked(system: System[Any]) -> System[Any]:
    return replace(system, decisions={**system.decisions, **system.tactics.prechecked})


class _Run:
    """It plays on a copy of its own, in place. `_acted` has those who have acted in this moment."""

    def __init__(self, matchup: Matchup, system: System[Any], random: Random, totals: Totals) -> None:
        self._matchup, self._fight, self._totals = matchup, matchup.fight.copy(), totals
        self._system = system
        uniform = random.random  # the one method whose sequence Python promises to keep
        self._dice = Dice(lambda draw, place, sides: int(uniform() * sides) + 1, 0, {})
        self._standing, self._alternation = Standing(matchup), Alternation(matchup.fighters)
        self._tactics = SimpleTactics(matchup, self._standing, uniform)
        for id in matchup.sides:
            self._see_if_standing(id)
        self._fallen = matchup.sides.keys() - self._standing.ids
        self._acted: list[str] = []
        self._commands_left = self._most_idle = _IDLE_COMMANDS + _IDLE_COMMANDS_EACH * len(matchup.sides)
        self._may_react: list[str] = []
        self._saves_owed = self._standing_changed = True  # so that the outset is looked at too

    def play(self) -> None:
        if self._fight.status == "setup":
            self._send(Start())
        timing = self._system.tactics.timing(self._fight, self._tactics)
        while self._commands_left >= 0:
            if (self._acted or self._standing_changed) and not timing.landing() and (ending := self._ending()):
                return self._add_up(ending)
            urgent = (self._saves_owed and self._owed_save()) or (self._may_react and self._reaction())
            self._send(urgent or timing.next())
        return self._add_up("stalled")

    def _ending(self) -> str | None:
        """None while the fight goes on. A side is beaten once all of it is down or has fled, even if it regenerates."""
        too_long = self._alternation.count(self._acted) >= MAX_ACTIONS
        self._acted.clear()
        if self._standing_changed:
            self._standing_changed = False
            if len(sides := self._standing.sides()) < 2:
                return "won" if sides else "draw"
            if self._standing.deadlocked() and not self._someone_may_get_up():
                return "deadlock"
        return "too_long" if too_long else None

    def _add_up(self, ending: str) -> None:
        totals, sides = self._totals, self._matchup.sides
        winners = self._standing.sides() if ending == "won" else set()
        totals.wins.update(winners)
        totals.endings[ending] += ending != "won"
        if ending in ("won", "draw"):
            totals.lengths[self._fight.now] += 1
        dead = []
        for id, side in sides.items():
            one = self._fight.combatants[id]
            totals.hp_left[id] += one.sheet.hp or 0
            totals.flights[id] += one.fled and not one.defeated
            # Those who are down but alive are looked after, unless their side has lost.
            lost = ending in ("won", "draw") and side not in winners
            if one.defeated and (lost or not one.can_be_harmed):
                dead.append(id)
        totals.falls.update(self._fallen)
        totals.deaths.update(dead)
        totals.any_falls.update({sides[id] for id in self._fallen})
        totals.any_deaths.update({sides[id] for id in dead})
        for late in (False, True):
            single = self._alternation.single_gaps[late]
            totals.gaps[late, True] += single
            totals.gaps[late, False] += self._alternation.gaps[late] - single

    def _owed_save(self) -> Command | None:
        owing = next((one for one in self._fight.combatants.values() if one.owed), None)
        self._saves_owed = owing is not None
        return RollOwedSave(owing.id) if owing else None

    def _reaction(self) -> Command | None:
        while self._may_react:
            actor = self._fight.combatants[self._may_react.pop()]
            if actor.can_act and (reaction := self._tactics.reaction(self._fight, actor)):
                return reaction
        return None

    def _send(self, command: Command) -> None:
        action = self._fight.combatants[command.actor].action if type(command) is Resolve else None
        events, _ = decide(self._system, self._fight, command, self._dice)
        self._commands_left -= 1
        for event in events:
            if type(event) in _WATCHED:
                self._see(event)
        # A routine counts once, at its last strike.
        if action and not action.strikes and action.actor in self._matchup.fighters:
            self._acted.append(action.actor)
            self._commands_left = self._most_idle
            if self._matchup.reactors:
                sides = self._matchup.sides
                self._may_react = [id for id in self._matchup.reactors if sides[id] != sides[action.actor]]

    def _see(self, event: Event) -> None:
        match event:
            case Defeated() | Revived() | ConditionAdded() | ConditionRemoved():
                self._see_if_standing(event.target)
                self._standing_changed = True
                if type(event) is Defeated and event.target in self._matchup.sides:
                    self._fallen.add(event.target)
            case Disrupted():
                self._totals.disruptions[event.actor] += 1
            case SaveOwed():
                self._saves_owed = True

    def _see_if_standing(self, id: str) -> None:
        if self._standing.update(self._fight.combatants[id]):
            self._alternation.set_standing(id, id in self._standing.ids)

    def _someone_may_get_up(self) -> bool:
        return any(self._fight.combatants[id].can_get_up for id in self._matchup.regenerators)
