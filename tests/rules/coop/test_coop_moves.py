"""Spending Combat Moves."""

import pytest

from tests.support.coop import monster, next_turn_of, player, started


@pytest.fixture
def table():
    return started(player("ann", dice=[5] * 8, fatigue=10), monster("ogre", 4, ac=5, fatigue=10), monster("shade"))


def spend(table, coefficient, attack=20, effect=3, **more):
    """Ann spends a move on the ogre, and the fight goes on to her next turn."""
    table.do("declare", actor="ann", action="attack", target="ogre")
    (spent,) = table.do(
        "spend", actor="ann", coefficient=coefficient, dice={"attack": [attack], "effect": [effect]}, **more
    )
    during = table.state
    next_turn_of(table, "ann")
    return spent, {each.id: each for each in during.combatants}


@pytest.mark.parametrize(
    ("coefficient", "subject", "changed", "figure", "value"),
    [
        ("AC", None, "ogre", "ac", 8),
        ("ac", "ann", "ann", "ac", 6),
        ("fatigue", None, "ogre", "fatigue", 7),
        ("fatigue", "ann", "ann", "fatigue", 13),
        ("to hit", None, "ann", "to_hit_bonus", 3),
        ("to_hit", "ogre", "ogre", "to_hit_bonus", -3),
        ("damage", None, "ann", "damage_bonus", 3),
        ("damage", "ogre", "ogre", "damage_bonus", -3),
    ],
)
def test_a_move_favors_allies_and_hinders_enemies_for_the_round(table, coefficient, subject, changed, figure, value):
    before = getattr(table[changed], figure)
    _, during = spend(table, coefficient, subject=subject)
    assert getattr(during[changed], figure) == value
    assert getattr(table[changed], figure) == before


def test_any_other_word_is_only_shown(table):
    spend(table, "Morale")
    spend(table, "morale")
    assert [(effect.coefficient, effect.amount, effect.fixed) for effect in table["ann"].effects] == [
        ("morale", 3, True)
    ]


def test_two_hits_in_a_row_fix_the_first_roll_and_fixes_add_up(table):
    spent = [spend(table, "ac", effect=effect)[0] for effect in (3, 1, 2, 4)]
    assert [(each.effect, each.fixed, len(each.rolls)) for each in spent] == [
        (3, False, 2),
        (3, True, 1),
        (2, False, 2),
        (2, True, 1),
    ]
    assert table["ogre"].why["ac"] == "10 = 5 on the sheet + 5 fixed"


@pytest.mark.parametrize("between", [{"attack": 1}, {"subject": "shade"}, {"coefficient": "damage"}])
def test_a_miss_or_another_aim_breaks_the_run(table, between):
    spend(table, "ac")
    spend(table, **{"coefficient": "ac", **between})
    assert not spend(table, "ac")[0].fixed
    assert table["ann"].moves_left == 4


def test_an_unknown_armor_class_needs_the_tables_word(table):
    table.do("declare", actor="ann", action="attack", target="shade")
    assert table.refusal("spend", actor="ann", coefficient="ac").code == "needs_outcome"
    assert table.refusal("spend", actor="ann", coefficient="ac", outcome={}).code == "needs_outcome"
    assert (
        table.refusal("spend", actor="ann", coefficient="ac", outcome={"hit": True, "damage": 2}).code == "bad_outcome"
    )
    table.do("spend", actor="ann", coefficient="ac", outcome={"hit": True}, dice={"effect": [2]})
    assert (table["shade"].ac, table["shade"].effects[0].amount) == (None, 2)


def test_declaring_again_buys_no_second_move(table):
    attack = {"type": "declare", "actor": "ann", "action": "attack", "target": "ogre"}
    table.send(
        attack, {"type": "spend", "actor": "ann", "coefficient": "ac"}, {"type": "cancel", "actor": "ann"}, attack
    )
    assert table.refusal("spend", actor="ann", coefficient="ac").code == "already_spent"


def test_a_monster_has_as_many_moves_as_hit_dice(table):
    next_turn_of(table, "shade")
    table.do("declare", actor="shade", action="attack", target="ann")
    table.do("spend", actor="shade", coefficient="ac")
    next_turn_of(table, "shade")
    table.do("declare", actor="shade", action="attack", target="ann")
    assert table.refusal("spend", actor="shade", coefficient="ac").code == "not_enough"


def test_a_bad_effect_face_is_refused_before_the_attack_is_rolled(table):
    table.do("declare", actor="ann", action="attack", target="ogre")
    table.source = lambda *die: pytest.fail("rolled")
    assert table.refusal("spend", actor="ann", coefficient="ac", dice={"effect": [5]}).code == "bad_dice"


def test_no_move_is_spent_on_a_target_that_is_down():
    troll = monster("troll", 6, ac=5, hp=9, regeneration={"amount": 3, "revives": True})
    table = started(player("ann", dice=[5] * 8), troll, monster("rat"))
    table.do("damage", target="troll", amount=9)
    table.do("declare", actor="ann", action="attack", target="troll")
    assert table.refusal("spend", actor="ann", coefficient="ac").code == "no_action"


def attacking_with(condition, bearer):
    table = started(player("ann", dice=[5] * 8), monster("ogre", 4, ac=5), ruleset={"extends": "coop", "game": "5e"})
    table.do("add_condition", target=bearer, name=condition)
    table.do("declare", actor="ann", action="attack", target="ogre")
    return table


@pytest.mark.parametrize(
    ("condition", "bearer", "faces", "total"),
    [
        ("blinded", "ann", {"attack": [18, 3]}, 3),
        ("paralyzed", "ogre", {"attack": [3, 18]}, 18),
        ("blessed", "ann", {"attack": [11], "attack_bonus": [3]}, 14),
    ],
)
def test_conditions_bear_on_the_extra_roll_as_on_any_attack(condition, bearer, faces, total):
    table = attacking_with(condition, bearer)
    offer = next(one for one in table.system.choices(table.fight, "ann") if one.label == "Spend a move on AC")
    assert [roll.purpose for roll in offer.rolls] == [*faces, "effect"]
    (spent,) = table.do("spend", actor="ann", coefficient="ac", dice=faces)
    assert [(one.total, one.hit, one.critical) for one in spent.results] == [(total, total >= 14, False)]


@pytest.mark.parametrize("faces", [{"attack_bonus": [5]}, {"attack": [11], "effect": [5]}])
def test_bad_faces_are_refused_before_any_part_of_a_blessed_roll(faces):
    table = attacking_with("blessed", "ann")
    table.source = lambda *die: pytest.fail("rolled")
    assert table.refusal("spend", actor="ann", coefficient="ac", dice=faces).code == "bad_dice"
