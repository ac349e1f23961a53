"""A fight on the pure rules, for tests that read like the game."""

import msgspec
import pytest

from upcount.rules import history
from upcount.rules.dice import seeded
from upcount.rules.play import StepRefused, create, play
from upcount.rules.systems import system_of
from upcount.shapes import convert, decode
from upcount_schemas.commands import Command
from upcount_schemas.encounters import NewEncounter
from upcount_schemas.events import Step
from upcount_schemas.values import Sender


def as_commands(dicts):
    """Through JSON, as they are sent."""
    return decode(msgspec.json.encode(dicts), list[Command])


class Table:
    """`table.do("declare", actor="ann", action="move")` sends one command; `table["ann"]` is her state."""

    def __init__(self, ruleset, *combatants, seed="test", **more):
        body = {"name": "Test", "ruleset": ruleset, "combatants": combatants, **more}
        self.source = seeded(seed)
        self.steps = []
        self._keep(create(convert(body, NewEncounter), seed_hash=""))

    @property
    def version(self):
        return self.steps[-1].version if self.steps else 0

    @property
    def system(self):
        return system_of(self.fight.ruleset)

    @property
    def state(self):
        return self.system.state(self.fight)

    def __getitem__(self, id):
        return next(combatant for combatant in self.state.combatants if combatant.id == id)

    def send(self, *commands):
        """Play one step of commands given as dicts, and return what it did."""
        commands = as_commands(commands)
        return self._keep(play(self.fight, commands, step=self.version + 1, source=self.source, draws=self.draws))

    def do(self, type, /, **fields):
        """Send one command, and return its events."""
        return self.send({"type": type, **{name.rstrip("_"): value for name, value in fields.items()}}).events

    def refusal(self, type, /, **fields):
        """Send one command that must be refused, and return the refusal."""
        with pytest.raises(StepRefused) as refused:
            self.do(type, **fields)
        return refused.value.skip.refusal

    def _keep(self, played):
        self.fight, self.draws = played.fight, played.draws
        if played.events:
            step = Step(self.version + 1, "", Sender("gm", "gm", None), "", tuple(played.events), played.draws)
            # Through JSON, as the log keeps it.
            self.steps.append(msgspec.json.decode(msgspec.json.encode(step), type=Step))
            if history.restores(step) is not None:
                self.fight = history.replay(self.steps)
        return played
