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


def afresh(fight):
    return msgspec.json.decode(msgspec.json.encode(fight), type=type(fight))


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
            assert view(table.fight) == view(afresh(table.fight))


def test_a_view_follows_a_fallen_target_that_nobody_sees():
    orcs = [{"name": name, "side": "orcs", "hp": 5, "hidden": name == "Lurker"} for name in ("Orc", "Lurker")]
    table = Table("incrementing", {"name": "Ann", "side": "party", "weapons": ["spear"]}, *orcs)
    table.do("start")
    table.do("declare", actor="ann", action="attack", target="lurker")
    table.do("defeat", target="lurker")
    public_state(table.fight)
    table.do("leave", actor="lurker")
    assert public_state(table.fight) == public_state(afresh(table.fight))
