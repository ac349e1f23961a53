"""Next and the action buttons in the coop system."""

import pytest

from tests.support.coop import monster, next_turn_of, player, started
from upcount.rules.play import StepRefused


@pytest.fixture
def table():
    return started(
        player("ann", "thief", [5, 5, 5], damage="1d6", hp=30),
        player("bo", "fighter", damage="1d8", hp=30, opponent="orc"),
        monster("lurker", 9, hidden=True, ac=9, hp=1),
        monster("chief", 3, ac=9, hp=9, damage="1d4"),
        monster("orc", 1, ac=9, hp=4),
        pair=["ann", "bo"],
    )


def prompt(table):
    return table.system.prompt(table.fight)


def choices(table, id):
    return {choice.label: choice for choice in table.system.choices(table.fight, id)}


def test_next_attacks_in_one_tap_and_a_second_tap_is_stale(table):
    first = prompt(table)
    assert (first.kind, first.label) == ("resolve", "Ann attacks Chief")
    assert [(roll.purpose, roll.dice) for roll in first.rolls] == [("attack", "1d20"), ("damage", "1d6")]
    table.send(*first.commands)
    with pytest.raises(StepRefused) as refused:
        table.send(*first.commands)
    assert refused.value.skip.refusal.code == "stale"


def test_next_never_picks_a_hidden_enemy_for_one_in_plain_sight():
    table = started(player("ann"), monster("ghost", hd=0, hidden=True))
    next_turn_of(table, "ann")
    assert prompt(table).label == "Pass Ann's turn"
    table.do("edit", actor="ghost", changes={"hidden": False})
    assert prompt(table).label == "Ann attacks Ghost"


def test_next_alone_plays_a_fight_to_its_end(table):
    for hidden in (each.id for each in table.state.combatants if each.hidden):
        table.do("edit", actor=hidden, changes={"hidden": False})
    for _ in range(200):
        if table.state.status == "running":
            table.send(*prompt(table).commands)
    assert table.state.status == "ended"
    assert [each.id for each in table.state.combatants if not each.defeated] == ["ann", "bo"]


def test_next_ends_a_fight_whose_foes_have_left_but_passes_where_there_were_none():
    table = started(player("ann"), monster("rat"))
    table.do("leave", actor="rat")
    assert prompt(table).kind == "end"
    assert prompt(started(player("ann"))).kind == "advance"


def test_a_monster_keeps_to_its_last_target_and_else_turns_on_who_faces_it(table):
    assert choices(table, "orc")["Attack"].candidates[0] == "bo"
    next_turn_of(table, "orc")
    table.do("declare", actor="orc", action="attack", target="ann")
    table.do("resolve", actor="orc")
    assert choices(table, "orc")["Attack"].candidates[0] == "ann"


def test_choices_follow_the_turn(table):
    assert list(choices(table, "bo")) == ["Attack", "Cast", "Move"]
    assert list(choices(table, "ann")) == ["Attack", "Sneak attack", "Cast", "Move", "Pass"]
    table.do("declare", actor="ann", action="attack", target="orc", label="Stab the Lurker")
    spends = [f"Spend a move on {name}" for name in ("AC", "fatigue", "to-hit", "damage")]
    assert list(choices(table, "ann")) == ["Resolve attack", *spends, "Refocus", "Cancel", "Pass"]
    table.send(choices(table, "ann")[spends[0]].command)
    assert list(choices(table, "ann")) == ["Resolve attack", "Refocus", "Cancel", "Pass"]
