"""Sheets at the limit of 16 kB. They are made of many small values, which cost far more than long text."""

WEAPONS = [
    {
        "name": f"Blade {weapon}",
        "modes": [
            {"name": f"cut {mode}", "reach": 1, "damage": "1d8+1", "type": "slashing", "cost": 6} for mode in range(4)
        ],
    }
    for weapon in range(49)
]
ARMED = {"hp": 1_000_000, "defense": 12, "attack_bonus": 3, "weapons": WEAPONS}
"""Release 1.0 can read this one too."""

STORM = {
    "name": "Storm",
    "kind": "spell",
    "targets": "many",
    "cost": 1,
    "save": {
        "stat": "dex",
        "dc": 30,
        "half": True,
        "damage": ["100d6 fire"] * 10,
        "conditions": [{"name": f"singed {number}", "ongoing": "20d6 fire"} for number in range(10)],
    },
}
"""An area ability with as many dice and conditions as a save can bring."""

ABILITIES = [
    {
        "name": f"Claw {number}",
        "attack": {"bonus": 5},
        "damage": ["2d6+4 slashing", "1d6 fire"],
        "save": {"stat": "con", "dc": 12, "conditions": [{"name": "poisoned", "rounds": 2}]},
    }
    for number in range(88)
]
GIFTED = {"hp": 1_000_000, "defense": 12, "saves": {"dex": 1, "con": 1}, "abilities": [STORM, *ABILITIES]}
