"""Conditions that act, upkeep, and the saves that are owed."""

import pytest

from tests.support.combat import a_round_passes, advance, conditions, every_system, fight, owed, press_next, prompt, use
from tests.support.count import foe, hero, types
from upcount.rules.events.wording import Narrator

TROLL = {"hp": 20, "max_hp": 84, "regeneration": {"amount": 10, "unless": ["fire"], "revives": True}}
HOLD = {
    "name": "Hold",
    "kind": "spell",
    "concentration": True,
    "save": {"stat": "wis", "dc": 13, "conditions": [{"name": "paralyzed", "repeat_save": True}]},
}


@every_system
def test_a_burning_lasts_and_hurts_for_as_many_rounds_as_it_says(preset):
    table = fight(preset, "5e", hero(), foe(vulnerable=["fire"]))
    table.do("add_condition", target="orc", name="Burning", rounds=2, ongoing="3 fire")
    seen = []
    for _ in range(3):
        a_round_passes(table)
        seen.append((table["orc"].hp, conditions(table, "orc")))
    assert seen == [(34, ["Burning"]), (28, []), (28, [])]


@every_system
def test_a_condition_is_told_with_the_count_or_round_of_its_end(preset):
    table = fight(preset, "5e", hero(), foe())
    [added] = table.do("add_condition", target="orc", name="cursed", rounds=100)
    told = table.system.events[type(added)].words(added, Narrator(table.fight, table.steps[-1].by))
    assert told == f"Orc is cursed until {'count 601' if preset == 'incrementing' else 'round 101'}"


@every_system
def test_the_incapacitated_lose_their_action_and_can_do_nothing(preset):
    table = fight(preset, "5e", hero(), foe(abilities=[{"name": "Parry", "reaction": True}]))
    table.do("declare", actor="orc", action="move")
    assert "action_lost" in types(table.do("add_condition", target="orc", name="stunned"))
    assert table.refusal("declare", actor="orc", action="move").code == "incapacitated"
    assert table.refusal("react", actor="orc", reaction="parry").code == "incapacitated"
    assert list(table.system.choices(table.fight, "orc")) == []


@every_system
def test_immunity_skips_a_condition_and_says_so(preset):
    table = fight(preset, "old-school", hero(), foe(immune=["Asleep"]))
    assert types(table.do("add_condition", target="orc", name="asleep", rounds="1d4")) == ["condition_skipped"]


def test_the_count_stops_for_one_who_wakes():
    table = fight("incrementing", "5e", hero(), foe())
    table.do("wait", actor="orc")
    table.do("add_condition", target="orc", name="stunned", duration=3)
    table.do("declare", actor="ann", action="climb", cost=20)
    table.do("advance")
    assert (table.state.count, table.state.awaiting) == (4, ("orc",))


def test_the_count_passes_upkeeps_at_which_nothing_would_happen():
    table = fight("incrementing", "5e", hero(), foe(**TROLL))
    table.do("damage", target="orc", amount=1, damage_type="fire")
    advance(table)
    assert (table.state.count, table["orc"].hp) == (12, 29)


@pytest.mark.parametrize("preset", ["coop", "plain"])
def test_after_a_whole_round_of_sleepers_the_turn_is_nobodys(preset):
    table = fight(preset, "5e", hero(), foe())
    table.do("add_condition", targets=["ann", "orc"], name="asleep", rounds=2)
    assert (table.state.round, table.state.turn) == (2, None)
    press_next(table)
    assert (table.state.round, table.state.turn, conditions(table, "orc")) == (3, "ann", [])


def test_a_crowd_of_sleepers_passes_a_few_turns_at_a_time():
    table = fight("plain", "5e", hero(), foe(quantity=400, regeneration={"amount": 1}, max_hp=99))
    table.do("add_condition", targets=[f"orc-{n}" for n in range(1, 401)], name="asleep")
    assert len(advance(table)) <= 200
    while table.state.round == 1:
        press_next(table)
    assert (table.state.turn, {each.hp for each in table.state.combatants[1:]}) == ("ann", {41})


def test_a_condition_whose_turn_is_gone_ends_with_that_round():
    table = fight("plain", "5e", hero(), hero("bo"), foe())
    table.do("add_condition", target="orc", name="prone", rounds=1)
    table.do("leave", actor="ann")
    a_round_passes(table)
    assert conditions(table, "orc") == ["prone"]
    a_round_passes(table)
    assert conditions(table, "orc") == []


@every_system
def test_a_troll_gets_up_once_a_round_and_the_fight_waits_for_it(preset):
    table = fight(preset, "5e", hero(), foe(**TROLL))
    table.do("damage", target="orc", amount=20)
    assert not table.state.decided
    a_round_passes(table)
    assert (table["orc"].hp, table["orc"].defeated) == (10, False)
    if table.state.layout == "turns":
        advance(table)
        assert (table.state.turn, table["orc"].hp) == ("orc", 10)
    a_round_passes(table)
    assert table["orc"].hp == 20


@every_system
@pytest.mark.parametrize("command", [{"type": "damage", "amount": 1, "damage_type": "Fire"}, {"type": "defeat"}])
def test_fire_or_a_decree_keeps_a_troll_down(preset, command):
    table = fight(preset, "5e", hero(), foe(**TROLL))
    table.do("damage", target="orc", amount=20)
    table.send(command | {"target": "orc"})
    a_round_passes(table)
    a_round_passes(table)
    assert (table["orc"].defeated, table.state.winner) == (True, "party")


@every_system
def test_next_burns_a_fallen_troll(preset):
    sword = {"name": "Sword", "attack": {"bonus": 30}, "damage": [5]}
    torch = {"name": "Torch", "damage": ["1 fire"]}
    table = fight(preset, "5e", hero(abilities=[sword, torch]), foe(**TROLL))
    table.do("damage", target="orc", amount=20)
    assert prompt(table).label == "Ann: Torch on Orc"


@every_system
def test_a_breath_comes_back_on_its_recharge_roll(preset):
    table = fight(preset, "5e", hero(), foe(resources={"breath": 0}, refills={"Breath": {"to": 1, "recharge": 5}}))
    faces = []
    while not table["orc"].resources["breath"]:
        faces += [
            roll.total for event in a_round_passes(table) if types([event]) == ["adjusted"] for roll in event.rolls
        ]
    assert faces[-1] >= 5 and all(face < 5 for face in faces[:-1])
    assert "adjusted" not in types(a_round_passes(table))


@pytest.mark.parametrize(
    ("game", "kind", "resources", "hp"),
    [
        ("5e", "short_rest", {"wind": 1, "slot": 0}, 5),
        ("5e", "long_rest", {"wind": 1, "slot": 3}, 40),
        ("old-school", "long_rest", {"wind": 1, "slot": 3}, 7),
    ],
)
def test_a_rest_restores_what_it_should(game, kind, resources, hp):
    refills = {"wind": {"to": 1, "each": "short_rest"}, "slot": {"to": 3, "each": "long_rest"}}
    table = fight(
        "plain", game, hero(hp=5, max_hp=40, resources={"wind": 0, "slot": 0}, refills=refills), foe(max_hp=50)
    )
    table.do("rest", kind=kind, dice={"heal:ann": [2]})
    assert (table["ann"].resources, table["ann"].hp, table["orc"].hp) == (resources, hp, 40)


def holding(preset):
    table = fight(preset, "5e", hero(hp=200, abilities=[HOLD]), foe(), foe("rat"))
    use(table, "ann", "hold", "orc", saves={"orc": False})
    return table


@every_system
def test_a_repeated_save_is_owed_once_and_its_success_ends_the_spell(preset):
    table = holding(preset)
    a_round_passes(table)
    a_round_passes(table)
    assert owed(table, "orc") == ["repeat"]
    assert prompt(table).label == "Roll Orc's save against being paralyzed (DC 13 WIS)"
    table.do("save", actor="orc", dice={"save": [13]})
    assert (conditions(table, "orc"), table["ann"].concentrating) == ([], None)


@every_system
def test_next_names_a_death_save_in_one_phrase(preset):
    table = fight(preset, "5e", hero(), hero("bo"), foe())
    table.do("damage", target="bo", amount=40)
    a_round_passes(table)
    assert prompt(table).label == "Roll Bo's death save"


@every_system
def test_next_names_a_save_that_has_no_dc_just_once(preset):
    table = fight(preset, "old-school", hero(), foe())
    table.do("add_condition", target="orc", name="charmed", repeat_save={"stat": "spells"})
    a_round_passes(table)
    assert prompt(table).label == "Roll Orc's save against being charmed"


@every_system
def test_each_blow_shakes_concentration_and_a_failure_lapses_the_rest(preset):
    table = holding(preset)
    for amount in (1, 25, 99):
        table.do("damage", target="ann", amount=amount)
    assert [save.dc for save in table["ann"].owed] == [10, 12, 30]
    table.do("save", actor="ann", success=False)
    assert (owed(table, "ann"), conditions(table, "orc"), owed(table, "orc")) == ([], [], [])


@every_system
@pytest.mark.parametrize(
    "command",
    [
        {"type": "defeat", "target": "ann"},
        {"type": "leave", "actor": "ann"},
        {"type": "add_condition", "target": "ann", "name": "stunned"},
        {"type": "end_concentration", "actor": "ann"},
    ],
    ids=lambda command: command["type"],
)
def test_what_ends_concentration_frees_its_target(preset, command):
    table = holding(preset)
    table.send(command)
    assert conditions(table, "orc") == []


@every_system
def test_a_second_spell_ends_the_first(preset):
    table = holding(preset)
    use(table, "ann", "hold", "rat", saves={"rat": False})
    assert (conditions(table, "orc"), conditions(table, "rat")) == ([], ["paralyzed"])


def dying(preset):
    table = fight(preset, "5e", hero("bo"), hero(), foe(abilities=[{"name": "Bite", "attack": {}, "damage": [1]}]))
    table.do("damage", target="ann", amount=79)
    return table


@every_system
@pytest.mark.parametrize(
    ("faces", "fate", "hp"),
    [([10, 9, 10, 9, 19], "stable", 0), ([9, 1], "dead", 0), ([1, 20], None, 1), ([2, 10], "dying", 0)],
)
def test_death_saves_are_owed_each_round(preset, faces, fate, hp):
    table = dying(preset)
    for face in faces:
        a_round_passes(table)
        assert owed(table, "ann") == ["death"]
        table.do("save", actor="ann", dice={"save": [face]})
    assert (table["ann"].fate, table["ann"].hp) == (fate, hp)


@every_system
def test_the_dying_may_be_attacked_by_name_and_the_dead_stay_dead(preset):
    table = dying(preset)
    use(table, "orc", "bite", "ann", dice={"attack": [20]})
    assert table["ann"].death_failures == 2
    table.do("damage", target="ann", amount=1)
    table.do("heal", target="ann", amount=5)
    assert (table["ann"].fate, table["ann"].hp) == ("dead", 0)
    assert table.refusal("declare", actor="orc", action="bite", target="ann").code == "defeated"
    table.do("revive", target="ann")
    assert (table["ann"].fate, table["ann"].hp) == (None, 1)


def test_a_decree_fells_a_hero_and_a_second_one_kills():
    table = fight("plain", "5e", hero(), foe())
    for fate in ("dying", "dead"):
        table.do("defeat", target="ann")
        assert table["ann"].fate == fate


@pytest.mark.parametrize(
    ("game", "sheet", "amount", "fate"),
    [
        ("5e", hero(), 80, "dead"),
        ("5e", hero(temp_hp=1), 80, "dying"),
        ("5e", hero(death_saves=False), 40, None),
        ("5e", foe("ann", death_saves=True), 40, "dying"),
        ("old-school", hero(), 40, None),
    ],
)
def test_who_is_dying_when_they_fall(game, sheet, amount, fate):
    table = fight("plain", game, sheet, foe())
    table.do("damage", target="ann", amount=amount)
    assert table["ann"].fate == fate


@every_system
def test_a_morale_check_passes_to_the_next_who_stands_and_a_rout_decides_the_fight(preset):
    table = fight(preset, "old-school", hero(), foe(quantity=5, morale=7))
    table.do("defeat", target="orc-1")
    table.do("defeat", target="orc-2")
    assert [owed(table, f"orc-{n}") for n in (2, 3, 4)] == [[], ["morale"], []]
    table.do("save", actor="orc-3", dice={"save": [4, 4]})
    assert (conditions(table, "orc-5"), table.state.winner, prompt(table).kind) == (["fleeing"], "party", "end")


@pytest.mark.parametrize(("morale", "checks"), [(11, ["morale"]), (12, [])])
def test_a_lone_monster_checks_when_first_hurt_unless_it_is_fearless(morale, checks):
    table = fight("plain", "old-school", hero(), foe(morale=morale))
    for _ in range(2):
        table.do("damage", target="orc", amount=1)
    assert owed(table, "orc") == checks


def test_a_game_of_the_gms_own_changes_and_adds_conditions():
    game = {"extends": "5e", "conditions": {"Prone": {"attacked": None}, "dazed": {"modifiers": {"ac": 2}}}}
    table = fight("incrementing", game, hero(), foe())
    for name in ("prone", "dazed"):
        table.do("add_condition", target="orc", name=name)
    assert [each.does for each in table["orc"].conditions] == ["its attacks have disadvantage", "2 easier to hit"]
    assert table["orc"].defense == 10


@every_system
def test_a_troll_that_is_slain_outright_stays_down(preset):
    death = {"name": "Death", "kind": "spell", "save": {"stat": "death", "defeats": True}}
    table = fight(preset, "old-school", hero(abilities=[death]), foe(**TROLL))
    use(table, "ann", "death", "orc", saves={"orc": False})
    assert prompt(table).kind == "end"


def test_a_fight_holds_no_more_conditions_than_one_upkeep_can_end():
    drowsy = [{"name": f"drowsy {number}", "ends_on_damage": True} for number in range(10)]
    lull = {"name": "Lull", "targets": "many", "conditions": drowsy}
    table = fight("incrementing", "5e", hero(abilities=[lull]), foe(quantity=499))
    orcs = [f"orc-{number}" for number in range(1, 500)]
    table.do("add_condition", targets=orcs, name="burning")
    assert types(use(table, "ann", "lull", at=orcs)).count("condition_added") == 2_000 - 499
    assert table.refusal("add_condition", target="ann", name="blessed").code == "limit_exceeded"
    assert types(table.do("add_condition", target="orc-1", name="burning")) == ["condition_added"]
    assert types(table.do("add_condition", target="ann", name="marked")) == ["condition_added"]
    assert types(advance(table)).count("condition_removed") == 2_000 - 499


@every_system
@pytest.mark.parametrize(("first", "lengthens"), [(None, False), (50, False), (3, True)])
def test_a_second_paralysis_never_shortens_the_first(preset, first, lengthens):
    touch = {"name": "Touch", "conditions": [{"name": "paralyzed", "rounds": 10}]}
    table = fight(preset, "old-school", hero(abilities=[touch]), foe())
    table.do("add_condition", target="orc", name="paralyzed", rounds=first)
    before = table["orc"].conditions[0].until
    use(table, "ann", "touch", "orc")
    after = table["orc"].conditions[0].until
    assert after > before if lengthens else after == before
