"""A combatant keeps its view from one step to the next. It must never differ from one made afresh."""

import random
from contextlib import suppress

import msgspec
import pytest

from tests.support.random_play import GAMES, SYSTEMS, random_command, random_encounter
from tests.support.table import Table
from upcount.encounters.visibility.state import public_state
from upcount.rules.play import StepRefused
from upcount.rules.systems import system_of


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("seed", range(10))
def test_each_role_sees_what_it_would_after_a_restart(system, seed):
    rng = random.Random(seed)
    encounter = random_encounter(rng, system, GAMES[seed] if seed < len(GAMES) else None)
    table = Table(encounter.pop("ruleset"), *encounter.pop("combatants"), **encounter)
    for _ in range(150):
        with suppress(StepRefused):
            table.send(random_command(rng, msgspec.json.decode(msgspec.json.encode(table.state))))
        for view in (system_of(table.fight.ruleset).state, public_state):
            afresh = msgspec.json.decode(msgspec.json.encode(table.fight), type=type(table.fight))
            assert view(table.fight) == view(afresh)
