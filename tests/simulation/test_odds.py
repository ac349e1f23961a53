"""Simulated odds, held against odds that are worked out exactly."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from tests.support.table import Table
from upcount.rules.refusal import Refused
from upcount.simulation.forecast import odds
from upcount.simulation.simulate import simulate
from upcount.simulation.starting_points import starting_points

RED = {"name": "Red", "side": "red", "hp": 7, "defense": 12, "attack_bonus": 4, "weapons": ["shortbow"]}
BLUE = {"name": "Blue", "side": "blue", "hp": 6, "defense": 13, "attack_bonus": 2, "weapons": ["dagger"]}
ORC = {"name": "Orc", "side": "orcs", "hd": 2, "hp": 7, "ac": 6, "damage": "1d8"}
HERO = {"name": "Hero", "side": "party", "luck": 6, "hp": 8, "thac0": 15, "damage": "1d6"}


def forecasts(table, runs, compare=None, **more):
    return simulate(starting_points(table.fight, compare), runs=runs, seed=1, **more).forecasts


def blows_to_fell(hp, *, hitting_faces, die):
    """The chance that the nth attack is the one. What is left after 60 is below one in a billion."""
    hit, alive, chances = Fraction(hitting_faces, 20), {hp: Fraction(1)}, {}
    for number in range(1, 61):
        after = Counter()
        for left, chance in alive.items():
            after[left] += chance * (1 - hit)
            for damage in range(1, die + 1):
                after[max(0, left - damage)] += chance * hit / die
        chances[number], alive = float(after.pop(0, 0)), after
    assert sum(alive.values()) < 1e-9
    return chances.items()


def test_a_duel_on_the_count_matches_its_exact_odds():
    """Red shoots every 5 ticks, hitting on 9. Blue stabs every 4, hitting on 10. On one count, both land."""
    exact, length = Counter(), 0
    shots, stabs = blows_to_fell(6, hitting_faces=12, die=6), blows_to_fell(7, hitting_faces=11, die=4)
    for red_roll, blue_roll, (shot, p), (stab, q) in product(range(1, 7), range(1, 7), shots, stabs):
        red, blue = red_roll + 5 * shot, blue_roll + 4 * stab
        exact["red" if red < blue else "blue" if blue < red else "draw"] += p * q / 36
        length += min(red, blue) * p * q / 36
    assert [round(exact[name], 4) for name in ("red", "blue", "draw")] == [0.6384, 0.3336, 0.028]

    (forecast,) = forecasts(Table("incrementing", RED, BLUE), 3000)
    for name, found in [*((side.side, side.wins) for side in forecast.sides), ("draw", forecast.draws)]:
        assert found.low < exact[name] < found.high
    assert forecast.length.mean == pytest.approx(length, abs=0.3)
    assert forecast.casualties[0].falls.runs == forecast.sides[1].wins.runs + forecast.draws.runs


def test_a_duel_in_rounds_matches_its_exact_odds():
    """The hero goes first on an initiative of 16, which takes a 6. With effects of 0, Combat Moves change nothing."""
    heros, orcs = blows_to_fell(7, hitting_faces=12, die=6), blows_to_fell(8, hitting_faces=11, die=8)
    exact = sum(p * q * (1 if hero < orc else (hero == orc) / 6) for (hero, p), (orc, q) in product(heros, orcs))
    (forecast,) = forecasts(Table({"extends": "coop", "effect_roll": 0}, HERO, ORC), 3000)
    assert forecast.sides[0].wins.low < exact < forecast.sides[0].wins.high
    assert forecast.alternation == 1


@pytest.mark.parametrize(
    ("pair", "side"),
    [(({**HERO, "luck": 120, "thac0": 22}, {**ORC, "hd": 0}), 0), ((HERO, {**ORC, "hd": 9, "thac0": 23}), 1)],
)
def test_players_and_monsters_gain_by_their_combat_moves(pair, side):
    table = Table({"extends": "coop", "effect_roll": 0}, *pair)
    idle, strong = forecasts(table, 400, {"extends": "coop", "effect_roll": 20})
    assert strong.sides[side].wins.low > idle.sides[side].wins.high


def test_wilsons_interval():
    """Newcombe's examples, from "Two-sided confidence intervals for the single proportion"."""
    assert (round(odds(81, 263).low, 4), round(odds(81, 263).high, 4)) == (0.2553, 0.3662)
    assert (odds(0, 20).low, round(odds(0, 20).high, 4)) == (0, 0.1611)


def test_a_seed_gives_the_same_figures_on_any_number_of_cores():
    fights = starting_points(Table("incrementing", RED, {**BLUE, "quantity": 2}).fight, "incrementing-variable")
    alone = simulate(fights, runs=150, seed=7)
    assert simulate(fights, runs=150, seed=7, cores=3) == alone
    assert simulate(fights, runs=150, seed=8).forecasts != alone.forecasts


def test_equal_fixed_costs_alternate_and_rolled_ones_do_not():
    table = Table("incrementing", {**RED, "hp": 30}, {**RED, "name": "Twin", "side": "blue", "hp": 30})
    fixed, rolled = forecasts(table, 30, "incrementing-variable")
    assert (fixed.alternation, fixed.late_alternation) == (1, 1)
    assert rolled.alternation < 0.7


def test_timing_only_combatants_are_cut_off_with_the_reason():
    (forecast,) = forecasts(Table("incrementing", {"name": "A", "side": "a"}, {"name": "B", "side": "b"}), 50)
    assert (forecast.cut_off.runs, forecast.length) == (50, None)
    assert "could never end" in forecast.notes[0]
    assert "With no `hp` or `defense`, these can't fall: A and B." in forecast.notes


def test_armor_that_nothing_pierces_is_a_deadlock():
    (forecast,) = forecasts(Table("incrementing", {**RED, "armor": 4}, {**BLUE, "armor": 6}), 5)
    assert forecast.cut_off.runs == 5
    assert "No enemy's attack can wound these: Red and Blue." in forecast.notes


def test_a_fight_that_would_take_for_ever_stops_early():
    table = Table("incrementing", {**RED, "hp": 1_000_000}, {**BLUE, "hp": 1_000_000})
    simulation = simulate([table.fight], runs=10_000, seed=1)
    assert (simulation.runs, simulation.forecasts[0].cut_off.runs) == (20, 20)
    assert "Stopped after 20 of 10,000" in simulation.stopped


def test_the_hidden_and_the_waiting_fight_too():
    table = Table("incrementing", RED, {**BLUE, "hidden": True})
    table.do("start")
    table.do("advance", force=True)
    (forecast,) = forecasts(table, 40)
    assert all(side.wins.runs for side in forecast.sides)


def test_the_systems_can_be_compared_before_the_start_but_not_after():
    table = Table("incrementing", {**HERO, **RED}, {**ORC, **BLUE})
    assert [forecast.unit for forecast in forecasts(table, 5, "coop")] == ["tick", "round"]
    table.do("start")
    with pytest.raises(Refused, match="has begun"):
        starting_points(table.fight, "coop")


def test_one_side_is_no_fight():
    with pytest.raises(Refused, match="two sides"):
        starting_points(Table("incrementing", RED).fight, None)


def test_a_comparison_names_the_figures_that_one_side_of_it_passes_over():
    count, plain = forecasts(Table("incrementing", {**RED, "armor": 1}, BLUE), 1, "plain")
    assert (count.notes, plain.notes) == ((), ("These rules don't read `armor`: Red.",))
