"""The Next button and the action buttons."""

from tests.support.count import declare, foe, hero, land, started


def prompt(table):
    return table.system.prompt(table.fight)


def press_next(table):
    pressed = prompt(table)
    table.send(*pressed.commands)
    return pressed.label


def buttons(table, id="ann"):
    return {choice.label: choice for choice in table.system.choices(table.fight, id)}


def test_next_plays_a_fight_to_its_end_with_one_tap_for_a_routine_action():
    table = started(hero(weapons=["spear"]), foe(quantity=2), foes=2)
    assert [press_next(table) for _ in range(5)] == [
        "Ann: attack on Orc 1",
        "Orc 1 and Orc 2: attack on Ann",
        "Advance to 6",
        "Resolve Ann's attack on Orc 1, and repeat",
        "Advance to 7",
    ]
    table.do("resolve", actor="orc-1", outcome={"defeats": True})
    assert [press_next(table) for _ in range(2)] == ["Resolve Orc 2's attack", "End the fight"]


def test_next_is_good_for_one_count():
    table = started(hero())
    assert press_next(table) == "Ann: wait"
    [command] = prompt(table).commands
    table.send(command)
    assert table.refusal(command.pop("type"), **command).code == "stale"


def test_next_lists_the_dice_that_it_may_roll():
    table = started(hero(weapons=["spear"]), foe(defense=10), ruleset="incrementing-variable")
    press_next(table)
    table.do("advance", force=True)
    assert [(roll.purpose, roll.dice) for roll in prompt(table).rolls] == [
        ("attack", "1d20"),
        ("damage", "1d8"),
        ("cost", "1d6"),
    ]


def test_a_charge_is_followed_by_an_attack_on_the_same_target_in_the_same_mode():
    table = started(hero(weapons=["longsword"]), foe(), foe("imp"))
    declare(table, "ann", "charge", target="imp", mode="club")
    table.do("advance", force=True)
    assert [press_next(table) for _ in range(2)] == ["Resolve Ann's charge on Imp", "Ann: attack on Imp"]
    assert table["ann"].action.mode == "club"


def test_next_doesnt_waste_a_swift_strike():
    table = started(hero(swift=True), foe())
    declare(table, "ann", "attack", target="orc")
    table.do("advance", force=True)
    assert [press_next(table) for _ in range(2)] == ["Resolve Ann's attack on Orc", "Ann: swift on Orc"]


def test_next_neither_attacks_the_hidden_nor_stirs_a_waiter():
    table = started(hero(), foe(quantity=3, hidden=True))
    table.do("wait", actor="orc-3")
    assert [press_next(table) for _ in range(2)] == ["Ann: wait", "Orc 1: attack on Ann"]


def test_next_works_in_a_ruleset_with_no_attack():
    ruleset = {"extends": "incrementing", "actions": {"attack": None, "swift": None}}
    assert press_next(started(hero(swift=True), foe(), ruleset=ruleset)) == "Ann: charge on Orc"


def test_each_button_shows_when_it_would_land():
    table = started(hero(weapons=["longsword", "shortbow"]), foe(), party=3)
    assert {label: choice.due for label, choice in buttons(table).items() if "Charge" not in label} == {
        "Attack: longsword swing": 8,
        "Attack: longsword thrust": 8,
        "Attack: longsword stab": 7,
        "Attack: longsword club": 8,
        "Attack: shortbow": 8,
        "Move": 6,
        "Dash": 8,
        "Aimed shot: shortbow": 10,
        "Rapid shot: shortbow": 6,
        "Spell": 10,
        "Draw": 4,
        "Move + draw": 7,
        "Attack: longsword swing + draw": 9,
        "Attack: longsword thrust + draw": 9,
        "Attack: longsword stab + draw": 8,
        "Attack: longsword club + draw": 9,
        "Attack: shortbow + draw": 9,
        "Wait": None,
    }
    assert [label for label, choice in buttons(table).items() if choice.usual] == ["Attack: longsword swing"]


def test_a_rolled_cost_shows_its_range_until_it_has_been_rolled():
    table = started(hero(), ruleset="incrementing-variable")
    assert (buttons(table)["Rapid shot"].due, buttons(table)["Rapid shot"].latest) == (2, 5)
    due = declare(table, "ann", "spell").due
    table.do("cancel", actor="ann")
    spell = buttons(table)["Spell"]
    assert (spell.due, spell.latest, spell.rolls) == (due, None, ())


def test_candidates_come_likeliest_first():
    table = started(hero(), hero("bo"), foe("corpse", hp=0), foe(), foe("imp"), foe("rat"), foe("bat"))
    declare(table, "ann", "attack", target="rat")
    land(table, "ann")
    declare(table, "imp", "attack", target="ann")
    declare(table, "bat", "move")
    assert buttons(table)["Attack"].candidates == ("rat", "imp", "orc", "bat", "bo")
    assert buttons(table)["Spell"].candidates[-2:] == ("ann", "corpse")
    assert buttons(table)["Opportunity attack"].candidates[0] == "bat"


def test_refocusing_is_the_usual_choice_once_the_target_falls():
    table = started(hero(), foe(), foe("imp"))
    declare(table, "ann", "attack", target="orc")
    table.do("defeat", target="orc")
    [usual] = [choice for choice in buttons(table).values() if choice.usual]
    assert (usual.label, usual.candidates) == ("Refocus: adjacent", ("imp",))


def test_willpower_is_offered_as_far_as_it_helps():
    table = started(hero(resources={"willpower": 9}))
    declare(table, "ann", "spell")
    table.do("advance", to=5)
    assert {label: choice.due for label, choice in buttons(table).items()} == {
        "Spend 1 Willpower": 7,
        "Spend 2 Willpower": 6,
        "Cancel": None,
    }


def test_an_attack_at_a_fallen_target_can_only_be_given_up_or_refocused():
    table = started(hero(), foe(), foe("rat"))
    declare(table, "ann", "attack", target="orc")
    table.do("advance", force=True)
    table.do("defeat", target="orc")
    assert list(buttons(table))[:2] == ["Give up the attack", "Refocus: adjacent"]


def test_next_passes_over_an_ability_that_has_an_attacks_name_but_takes_no_enemy():
    table = started(hero(abilities=[{"name": "Swift", "targets": "self", "temp_hp": 3}]), foe())
    declare(table, "ann", "attack", target="orc")
    land(table, "ann")
    assert prompt(table).label == "Ann: attack on Orc"
    assert [label for label, choice in buttons(table).items() if choice.usual] == ["Attack"]
