"""Reading a weapon that is written as text, and writing it back."""

import pytest

from upcount.rules.presets import ruleset_for
from upcount.rules.refusal import Refused
from upcount.rules.weapon_text import is_written_out, read_weapon, split_weapons, write_weapon
from upcount_schemas.sheets import Mode, Weapon


def melee(name, damage, reach, type=None, **more):
    return Weapon(name, (Mode("strike", reach, damage, type, **more),))


def ranged(name, damage, type=None):
    return Weapon(name, (Mode("shot", 0, damage, type),), ranged=True)


READ = {
    "bite 1d6": melee("bite", "1d6", 1),
    "greatsword 2d6+4 slashing": melee("greatsword", "2d6+4", 5, "slashing"),
    "bow ranged 1d6": ranged("bow", "1d6"),
    "rock 2d6 ranged": ranged("rock", "2d6"),
    "Light crossbow 1d8 + 2 piercing damage": ranged("Light crossbow", "1d8+2", "piercing"),
    "pike 1d10": melee("pike", "1d10", 8),
    "short sword d6": melee("short sword", "d6", 2),
    "mace 1d6 reach 2 ap 1 cost 1d4": melee("mace", "1d6", 2, ap=1, cost="1d4"),
    "claws (1d4, slashing)": melee("claws", "1d4", 2, "slashing"),
    "bite: 7 (2d6) piercing": melee("bite", "2d6", 1, "piercing"),
    "dagger 1d4 tag silver": Weapon("dagger", (Mode("strike", 1, "1d4"),), tags=("silver",)),
    "2d6 bite": melee("bite", "2d6", 1),
    "+1 sword 1d8+1": melee("+1 sword", "1d8+1", 4),
    "beak 1 piercing": melee("beak", 1, 1, "piercing"),
    "bow 1d4 melee": melee("bow", "1d4", 3),
    "axe: chop 1d8 / poke 1d4 reach 2 speed -1": Weapon(
        "axe", (Mode("chop", 3, "1d8"), Mode("poke", 2, "1d4")), speed=-1
    ),
}


@pytest.mark.parametrize("text", READ)
def test_a_written_weapon_is_read(text):
    assert read_weapon(text) == READ[text]


@pytest.mark.parametrize(
    "weapon",
    [
        *READ.values(),
        *ruleset_for("incrementing").weapons.values(),
        melee("sword, 2d6 of them", 3, 0, "holy fire"),
        melee("long reach", "1d6", 2),
        Weapon("net", (Mode("shot"),), ranged=True),
    ],
)
def test_an_edit_box_keeps_all_of_a_weapon(weapon):
    (text,) = split_weapons(write_weapon(weapon))
    assert read_weapon(text) == weapon


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("arrows 20", "needs its damage"),
        ("1d6", "no name"),
        ("bite 1d6 claw 1d4", "given twice"),
        ("bite 1d6 plus poison", '"plus poison" is not one type'),
        ("pike 1d10 reach 10 ft", "isn't a distance"),
        ("pike 1d10 reach -1", "reach"),
        ("club 101d6", "limit"),
        ("bow 1d6 ranged melee", "given twice"),
    ],
)
def test_what_is_not_understood_is_refused(text, cause):
    with pytest.raises(Refused, match=cause):
        read_weapon(text)


def test_a_list_keeps_brackets_together_and_a_bare_name_is_the_rulesets():
    items = split_weapons("dagger; bite (1d6, piercing), longsword +1")
    assert items == ["dagger", "bite (1d6, piercing)", "longsword +1"]
    assert [is_written_out(item) for item in items] == [False, True, False]
