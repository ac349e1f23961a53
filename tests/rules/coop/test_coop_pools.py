"""The moves and combos that a pool of dice earns."""

import pytest

from tests.support.coop import join, monster, next_turn_of, player, started

HIT = {"hit": True}


def coop_of(*players):
    return started(*players, monster("ogre", 0, ac=5), all=[each["id"] for each in players])


def test_moves_come_from_sixes_and_matches():
    table = coop_of(player("ann", dice=[2, 5, 6, 1]), player("bo", dice=[3, 6, 3]))
    assert table.state.coops[0].why["moves"] == "4 moves: two 6s, a pair of 6s, a pair of 3s"
    assert table["ann"].scoring_faces == (6, 3)


def test_a_lone_player_has_no_combos():
    table = started(player("ann", "fighter", [4, 4], fatigue=3), player("bo", "wizard", int_bonus=3))
    assert (table["ann"].moves_left, table["ann"].fatigue, table["bo"].moves_left) == (1, 3, 0)


def test_wizards_add_up_and_never_take_moves_below_zero():
    wizards = player("ann", "Mage", [1], int_bonus=-3), player("bo", "magic user", [1], int_bonus=1)
    assert coop_of(*wizards).state.coops[0].moves == 0
    assert coop_of(*wizards, player("cy", dice=[1, 1])).state.coops[0].moves == 1


def test_the_clerics_remainder_goes_to_the_favored_then_fighters_then_the_rest():
    table = coop_of(player("ann", "cleric"), player("bo"), player("cy", "fighter"), player("di"))
    assert [table[id].to_hit_bonus for id in ("ann", "bo", "cy", "di")] == [1, 1, 1, 0]
    table.do("form_coop", coop="all", members=["ann", "bo", "cy", "di"], favor=["di"])
    assert [table[id].to_hit_bonus for id in ("ann", "bo", "cy", "di")] == [1, 0, 1, 1]
    assert table["di"].initiative == 10


def test_the_defeated_keep_their_dice_in_the_pool_and_the_gone_do_not():
    table = coop_of(player("ann"), player("bo"), player("cy"))
    table.do("defeat", target="cy")
    assert table["ann"].moves_left == 2
    table.do("leave", actor="cy")
    assert table["ann"].moves_left == 1
    table.do("leave", actor="bo")
    assert (table.state.coops, table["ann"].coop) == ((), None)


def test_entering_or_being_dropped_costs_each_time_and_being_left_over_is_free():
    table = started(*map(player, ["ann", "bo", "cy", "di"]), left=["ann", "bo"], right=["cy", "di"])
    table.do("form_coop", coop="Left", members=["ann", "cy"])
    assert [each.initiative for each in table.state.combatants] == [10, 6, 6, 10]
    assert [(coop.id, coop.members) for coop in table.state.coops] == [("left", ("ann", "cy"))]
    table.do("form_coop", coop="left", members=["ann", "cy", "bo"])
    assert table["bo"].why["initiative"] == "2 = 1 + AC 9 − 8 for regrouping"


@pytest.mark.parametrize(
    "coop",
    [
        {"members": ["ann"]},
        {"members": ["ann", "ann"]},
        {"members": ["ann", "pet"]},
        {"members": ["ann", "spy"]},
        {"members": ["ann", "bo"], "favor": ["spy"]},
    ],
)
def test_a_coop_is_two_or_more_players_of_one_side(coop):
    table = started(player("ann"), player("bo"), player("spy", side="foes"), monster("pet", side="party"))
    assert table.refusal("form_coop", coop="new", **coop).code == "bad_coop"


def test_a_spent_move_follows_everyone_who_was_in_the_pool():
    table = started(
        player("ann", dice=[5, 5]),
        player("bo", dice=[2, 2]),
        player("cy", dice=[3, 3]),
        monster("rat", 0),
        a=["ann", "bo"],
    )
    next_turn_of(table, "ann")
    table.do("declare", actor="ann", action="attack", target="rat")
    table.do("spend", actor="ann", coefficient="ac", outcome=HIT)
    table.do("form_coop", coop="b", members=["bo", "cy"])
    assert [table[id].moves_left for id in ("ann", "bo")] == [0, 1]
    table.do("form_coop", coop="b", members=["ann", "bo", "cy"])
    assert table["cy"].why["moves_left"] == "2 = 3 moves − 1 spent"
    table.do("leave", actor="ann")
    join(table, player("ann", dice=[5, 5]))
    assert table["ann"].moves_left == 1


def test_thieves_share_the_sneak_attacks_and_cancelling_returns_none():
    table = coop_of(
        player("ann", "fighter"), *(player(id, "rogue", [face], group="g") for id, face in [("bo", 1), ("cy", 2)])
    )
    assert table.refusal("declare", actor="ann", action="attack", sneak=True).code == "not_enough"
    assert table.refusal("declare", actor="bo", action="move", sneak=True).code == "not_an_attack"
    assert [event.actor for event in table.do("declare", group="g", action="attack", sneak=True)] == ["bo"]
    table.do("cancel", actor="bo")
    assert table.refusal("declare", actor="cy", action="attack", sneak=True).code == "not_enough"
    assert (table.state.coops[0].sneak_attacks_left, table.state.coops[0].moves_left) == (0, 1)


def test_a_sneak_attack_doubles_the_roll_but_not_the_bonus():
    table = coop_of(player("ann", "thief", [5, 5, 5], damage="1d6+1"), player("bo", "thief"), player("cy", "fighter"))
    table.do("declare", actor="ann", action="attack", target="ogre", sneak=True)
    (result,) = table.do("resolve", actor="ann", dice={"attack": [10], "damage": [3]})[0].results
    assert (result.hit, result.total, result.needed, result.damage) == (True, 14, 14, 9)


def test_a_refused_sneak_attack_says_what_is_lacking():
    party = player("ann", "fighter"), player("bo", "thief"), player("cy", "thief")
    table = started(*party, monster("orc"), van=["ann", "bo"])
    sneak = {"action": "attack", "target": "orc", "sneak": True}
    table.send({"type": "declare", "actor": "bo", **sneak}, {"type": "cancel", "actor": "bo"})
    for actor, lack in [("ann", "Only a thief"), ("bo", "used up"), ("cy", "a coop with a fighter")]:
        assert lack in table.refusal("declare", actor=actor, **sneak).detail
