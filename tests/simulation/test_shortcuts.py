"""Each of the simulator's short ways gives what the long way does."""

import random
from collections import Counter

import pytest

from tests.support.random_play import random_encounter
from tests.support.table import Table
from upcount.simulation import matchup, run
from upcount.simulation.alternation import Alternation
from upcount.simulation.simulate import simulate


@pytest.mark.parametrize("game", [None, "5e", "old-school"])
def test_the_results_are_the_same_with_every_check_made_and_every_choice_made_afresh(game, monkeypatch):
    fights = []
    for seed in range(6):
        encounter = random_encounter(random.Random(seed), "count", game)
        fights.append(Table(encounter.pop("ruleset"), *encounter.pop("combatants"), **encounter).fight)
    short = [simulate([fight], runs=3, seed=1) for fight in fights]
    assert any(simulation.forecasts[0].length for simulation in short)

    options_of = matchup.options_of
    monkeypatch.setattr(run, "_with_prechecked", lambda system: system)
    monkeypatch.setattr(matchup, "options_of", lambda *given: options_of(*given)._replace(only_one=False))
    monkeypatch.setattr(matchup, "_figures", lambda combatant: combatant.id)
    assert [simulate([fight], runs=3, seed=1) for fight in fights] == short


@pytest.mark.parametrize("seed", range(5))
def test_gaps_are_counted_as_they_would_be_pair_by_pair(seed):
    rng = random.Random(seed)
    sides = {str(number): rng.choice("abc") for number in range(9)}
    alternation, standing, actions, since, gaps = Alternation(sides), set(), Counter(), {}, Counter()
    for _ in range(200):
        standing ^= {changed := rng.choice(list(sides))}
        alternation.set_standing(changed, changed in standing)
        actors = rng.sample(list(sides), rng.randint(1, 4))
        actions.update(actors)
        assert alternation.count(actors) == max(actions[actor] for actor in actors)
        for actor in actors:
            for enemy in standing if actor in since else ():
                if sides[enemy] != sides[actor]:
                    gaps[actions[actor] > 3, actions[enemy] - since[actor][enemy] == 1] += 1
            since[actor] = actions.copy()
    assert alternation.single_gaps == [gaps[late, True] for late in (False, True)]
    assert alternation.gaps == [gaps[late, True] + gaps[late, False] for late in (False, True)]
