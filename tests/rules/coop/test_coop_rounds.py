"""The order of a coop round, and whom each player faces."""

import pytest

from tests.support.coop import join, monster, next_turn_of, player, started, types


@pytest.fixture
def table():
    """Ann has 19 against 17, Bo 18 against 18 and Cy 10 against 26."""
    return started(
        monster("orc", 2, hp=5, ac=6),
        player("cy", hp=5),
        player("bo", dice=[4, 5]),
        player("ann", dice=[5, 5], damage="1d8"),
        monster("chief", 6, hp=20),
    )


def test_a_round_runs_in_three_bands(table):
    assert [(id, table[id].band) for id in table.state.order] == [
        ("ann", "early"),
        ("bo", "early"),
        ("chief", "monsters"),
        ("orc", "monsters"),
        ("cy", "late"),
    ]


def test_a_player_faces_what_it_last_attacked_while_that_stands(table):
    table.do("declare", actor="ann", action="Attack", target="orc")
    assert table["ann"].opponent == "chief"
    assert types(table.do("resolve", actor="ann", dice={"attack": [1]})) == ["resolved", "engaged", "turn_began"]
    assert (table["ann"].opponent, table["ann"].enemy_initiative) == ("orc", 13)
    table.do("defeat", target="orc")
    assert table["ann"].opponent == "chief"
    table.do("defeat", target="chief")
    assert (table["ann"].opponent, table["ann"].enemy_initiative) == (None, None)


def test_a_player_never_faces_its_own_sides_monster():
    table = started(player("ann"), monster("bear", 9, side="party"), monster("rat", 1))
    assert table["ann"].opponent == "rat"
    assert table.refusal("engage", actor="ann", target="bear").code == "bad_opponent"
    assert table.refusal("engage", actor="rat", target="bear").code == "not_a_player"
    table.do("defeat", target="rat")
    assert table.refusal("engage", actor="ann", target="rat").code == "defeated"


def test_latecomers_and_the_revived_wait_for_the_next_round(table):
    join(table, player("di", dice=[6, 6, 5]))
    table.do("defeat", target="cy")
    table.do("revive", target="cy")
    assert table.state.order == ("ann", "bo", "chief", "orc")
    next_turn_of(table, "di")
    assert (table.state.round, table.state.order) == (2, ("di", "ann", "bo", "chief", "orc", "cy"))


def test_a_retime_reorders_only_before_the_first_turn_has_passed(table):
    assert types(table.do("retime", actor="bo", initiative=0)) == ["retimed", "order_set"]
    assert types(table.do("retime", actor="cy", initiative=30)) == ["retimed", "order_set", "turn_began"]
    assert table.state.order == ("cy", "ann", "chief", "orc", "bo")
    table.do("defeat", target="cy")
    assert types(table.do("retime", actor="bo", initiative=40)) == ["retimed"]
    assert (table.state.turn, table["bo"].why["initiative"]) == ("ann", "40 set by the GM")


def test_with_nobody_standing_the_round_stays_until_an_advance():
    table = started(player("ann"))
    table.do("defeat", target="ann")
    table.do("revive", target="ann")
    assert (table.state.round, table.state.turn) == (1, None)
    table.do("advance")
    assert (table.state.round, table.state.turn, table.state.elapsed_seconds) == (2, "ann", 6)


def test_a_blow_that_fells_its_own_caster_passes_just_one_turn(table):
    table.do("declare", actor="orc", action="move")
    table.do("declare", actor="ann", action="cast")
    events = table.do(
        "resolve", actor="ann", outcomes=[{"target": "ann", "defeats": True}, {"target": "orc", "damage": 9}]
    )
    assert types(events) == ["resolved", "defeated", "defeated", "action_lost", "turn_began"]
    assert (table.state.turn, table.state.order) == ("bo", ("bo", "chief", "cy"))


def test_passing_drops_the_declared_action(table):
    table.do("declare", actor="ann", action="move")
    assert types(table.do("advance")) == ["action_lost", "turn_began"]


def test_an_attack_on_a_lost_target_or_an_unknown_armor_class_rolls_nothing(table):
    table.do("declare", actor="ann", action="attack", target="chief")
    assert table.do("resolve", actor="ann")[0].rolls == ()
    next_turn_of(table, "ann")
    table.do("declare", actor="ann", action="attack", target="orc")
    table.do("leave", actor="orc")
    resolved = table.do("resolve", actor="ann")[0]
    assert (resolved.target_lost, resolved.results) == (True, ())


def test_a_condition_lasts_its_rounds(table):
    table.do("add_condition", target="ann", name="prone", duration=2, modifiers={"ac": 2, "to_hit": -1})
    next_turn_of(table, "ann")
    assert (table["ann"].why["ac"], table["ann"].to_hit_bonus) == ("11 = 9 by default + 2 for prone", -1)
    next_turn_of(table, "ann")
    assert (table["ann"].ac, table["ann"].conditions) == (9, ())


@pytest.mark.parametrize(
    ("command", "fields", "code"),
    [
        ("declare", {"actor": "ann", "action": "dash"}, "unknown_action"),
        ("declare", {"actor": "ann", "action": "attack", "cost": 3}, "wrong_system"),
        ("resolve", {"actor": "ann", "repeat": True}, "wrong_system"),
        ("resolve", {"actor": "ann"}, "no_action"),
        ("resolve", {"actor": "bo"}, "not_your_turn"),
        ("advance", {"to": 3}, "wrong_system"),
        ("retime", {"actor": "ann", "due": 0}, "wrong_system"),
        ("retime", {"actor": "orc", "initiative": 9}, "not_a_player"),
        ("spend", {"actor": "ann", "resource": "willpower", "amount": 1}, "wrong_system"),
        ("wait", {"actor": "ann"}, "wrong_system"),
    ],
)
def test_refusals(table, command, fields, code):
    assert table.refusal(command, **fields).code == code


@pytest.mark.parametrize(
    ("hidden", "told"), [(False, "It isn't Ann's turn. It is Orc's."), (True, "It isn't Ann's turn.")]
)
def test_a_refusal_says_whose_turn_it_is_unless_that_is_hidden(hidden, told):
    assert started(player("ann"), monster("orc", hidden=hidden)).refusal("resolve", actor="ann").detail == told
