"""What the coop system reads from a sheet, and what it refuses."""

import pytest

from tests.support.coop import join, laid, monster, player, started, types
from tests.support.table import Table
from upcount.rules.refusal import Refused


@pytest.mark.parametrize(
    ("written", "moves"),
    [(3, 3), (2.5, 2), (0.5, 0), ("3+1", 3), ("1-1", 1), ("6**", 6), ("1/2", 0), ("½", 0), ("1½", 1), (" 12 ", 12)],
)
def test_hit_dice_count_as_their_leading_number(written, moves):
    assert laid(monster("orc", written))["orc"].moves_left == moves


@pytest.mark.parametrize(
    ("sheet", "code", "says"),
    [
        ({}, "bad_sheet", "needs `luck`"),
        ({"hd": "lots"}, "bad_sheet", 'Bo\'s sheet: "lots" is not hit dice'),
        ({"hd": "9" * 30}, "limit_exceeded", "1,000,000"),
        ({"luck": 9, "mastery": "expret"}, "bad_sheet", '"expert"'),
        ({"luck": 9, "damage": "a sword"}, "bad_dice", 'Bo\'s `damage`: "a sword" is not dice'),
        ({"hd": 1, "damage": "1-6"}, "bad_dice", "is a range"),
        ({"hd": 1, "damage": "2 – 8"}, "bad_dice", "is a range"),
        ({"luck": 9, "opponent": "ann"}, "bad_opponent", "monster of another side"),
    ],
)
def test_a_sheet_that_cannot_be_played_is_refused(sheet, code, says):
    refusal = started(player("ann")).refusal("join", combatant={"name": "Bo", "side": "party", **sheet})
    assert refusal.code == code
    assert says in refusal.detail


def test_a_player_cannot_be_edited_out_of_its_luck():
    assert started(player("ann")).refusal("edit", actor="ann", changes={"luck": None}).code == "bad_sheet"


@pytest.mark.parametrize(
    "change", [{"pool_die": 1}, {"attack_roll": "7"}, {"effect_roll": "1d4-3"}, {"effect_roll": "x"}]
)
def test_a_ruleset_that_cannot_be_played_is_refused(change):
    with pytest.raises(Refused) as refused:
        Table({"extends": "coop", **change})
    assert refused.value.code == "bad_ruleset"
    assert next(iter(change)) in refused.value.detail


def test_initiative_explains_itself():
    ann = started(player("ann", dice=[2, 5, 6, 1], ac=0, dex_bonus=1, mastery="Basic"), monster("chief", 6))["ann"]
    assert ann.why["initiative"] == "16 = 14 + AC 0 + DEX 1 + mastery 1"
    assert ann.why["enemy_initiative"] == "20 = 30 + HD 6 − initiative 16"


@pytest.mark.parametrize("mastery", [5, "5", "Grand Master"])
def test_initiative_keeps_the_figures_of_the_roll(mastery):
    table = laid(player("ann", ac=-2, mastery=mastery, magic_bonus=1))
    table.do("add_condition", target="ann", name="shield", modifiers={"ac": -1})
    table.do("start", dice={"ann": [4]})
    table.do("edit", actor="ann", changes={"ac": 9, "mastery": 0})
    assert table["ann"].why["initiative"] == "7 = 4 + AC −3 + mastery 5 + magic 1"


def test_a_ruleset_may_pool_dexterity():
    table = laid(player("ann", dex=13), ruleset={"extends": "coop", "pool_ability": "dex"})
    table.do("start")
    assert len(table["ann"].dice) == 3 + table["ann"].dice.count(6)


@pytest.mark.parametrize("dice", [{"bo": [6]}, {"bo": [1, 2]}, {"bo": [7]}, {"boo": [1]}])
def test_bad_faces_are_refused_before_anyone_rolls(dice):
    table = laid(player("ann"), player("bo"))
    table.source = lambda *die: pytest.fail("rolled")
    assert table.refusal("start", dice=dice).code == "bad_dice"


def test_before_the_roll_there_are_no_moves_and_no_turn():
    state = laid(player("ann", "wizard", int_bonus=2), player("bo", "cleric"), pair=["ann", "bo"]).state
    assert (state.turn, state.order, state.coops[0].moves) == (None, (), None)
    assert [(each.initiative, each.moves_left, each.to_hit_bonus) for each in state.combatants] == [(None, None, 0)] * 2


def test_a_monster_turned_player_rolls_once():
    table = started(monster("wolf", 2), player("ann"))
    assert types(table.do("edit", actor="wolf", changes={"hd": None, "luck": 12})) == ["edited", "initiative_rolled"]
    dice = table["wolf"].dice
    table.do("edit", actor="wolf", changes={"hd": 2})
    assert (table["wolf"].dice, table["wolf"].initiative, table["wolf"].moves_left) == ((), None, 2)
    table.do("edit", actor="wolf", changes={"hd": None})
    assert table["wolf"].dice == dice


@pytest.mark.parametrize("changes", [{"side": "foes"}, {"hd": 3}])
def test_a_turncoat_leaves_its_coop_for_nothing(changes):
    table = started(player("ann"), player("bo"), pair=["ann", "bo"])
    assert types(table.do("edit", actor="bo", changes=changes)) == ["edited", "coop_left", "coop_left"]
    assert (table.state.coops, table["ann"].initiative, table.state.order) == ((), 10, ("ann", "bo"))


def test_a_latecomer_rolls_as_it_joins():
    table = started(player("ann"))
    join(table, player("bo", dice=[6, 3]))
    assert (table["bo"].initiative, table["bo"].moves_left) == (18, 1)


def test_an_opponent_is_checked_at_creation_and_when_it_changes():
    with pytest.raises(Refused) as refused:
        laid(player("ann", opponent="bo"), player("bo"))
    assert refused.value.code == "bad_opponent"
    table = laid(player("ann", opponent="rat"), player("bo"), monster("rat"))
    assert table.refusal("edit", actor="ann", changes={"opponent": "bo"}).code == "bad_opponent"
    table.do("edit", actor="ann", changes={"side": "foes"})
    assert table["ann"].opponent is None


def test_combos_explain_themselves():
    party = player("ann", "cleric", [2, 2, 6, 5]), player("bo", "thief", [5, 5]), player("cy", "thief", [2])
    table = started(*party, monster("rat"), van=["ann", "bo", "cy"])
    assert table.state.coops[0].combos == (
        "Dirty fighting: +2 damage for each thief (5 moves ÷ 2)",
        "Cleric: +2 to hit for 2 members, +1 for the rest (5 moves among 3)",
    )


def test_an_opponent_explains_itself():
    table = started(player("ann"), player("bo"), monster("rat"), monster("ogre", 4))
    table.do("engage", actor="bo", target="rat")
    assert (table["ann"].opponent, table["ann"].why["opponent"]) == ("ogre", "The standing enemy with most hit dice")
    assert (table["bo"].opponent, table["bo"].why["opponent"]) == ("rat", "Last attacked, or named by the GM")
