"""The fights that the measures play: five heroes against seven monsters, who never fall.

Costs are fixed and nothing is interruptible, so the same commands are legal whatever the service rolls.
"""

from functools import cache
from typing import NamedTuple

import msgspec

from upcount.bestiary import copy_of
from upcount.encounters.entries import make_entry
from upcount.encounters.seats import ADMIN
from upcount.encounters.snapshot import snapshot_after
from upcount.rules.dice import seeded
from upcount.rules.play import create, play
from upcount_schemas.commands import Advance, Declare, Resolve, Start
from upcount_schemas.encounters import NewEncounter

_HEROES = {"Brannoch": "fighter", "Zoë": "rogue", "Maud": "cleric", "Teodor": "wizard", "Ilse": "fighter"}
_MONSTERS = ["orc", "bugbear", "gnoll", "hobgoblin", "ogre", "owlbear", "mage"]
_ARMS = [["longsword", "dagger"], ["spear"], ["shortbow", "dagger"], ["dagger"]]
_HP = 1_000_000


class Move(NamedTuple):
    """A command as it is sent, and the events that it led to in one playing."""

    body: bytes
    events: list
    draws: int


class Fight:
    def __init__(self, ruleset, sheet):
        heroes = [
            (f"hero-{place}", name, "party", f"5e-hero-{kind}") for place, (name, kind) in enumerate(_HEROES.items())
        ]
        monsters = [(f"foe-{place}", kind.title(), "foes", f"5e-{kind}") for place, kind in enumerate(_MONSTERS)]
        combatants = [
            {**sheet(source, place), "id": id, "name": name, "side": side, "hp": _HP}
            for place, (id, name, side, source) in enumerate(heroes + monsters)
        ]
        self.encounter = {"name": "The long night", "ruleset": ruleset, "combatants": combatants}
        self.opening, self.moves = cache(self._opening), cache(self._moves)

    def entries(self, seed_hash, played):
        """The log that sending these moves would leave, as each entry and the snapshot after it.

        Only the log is kept of it, so each snapshot carries the opening's fight.
        """
        first, now = self.opening(seed_hash), None
        for _, events, draws in [Move(b"", first.events, 0), *played]:
            step, entry = make_entry(now, ADMIN, events, draws)
            now = snapshot_after(now, [step], entry.hash, first.fight)
            yield entry, now

    def _opening(self, seed_hash=""):
        return create(msgspec.convert(self.encounter, NewEncounter), seed_hash=seed_hash)

    def _moves(self, events):
        """The fight, a command at a time, until its log has this many events."""
        played, source = self.opening(), seeded("bench")
        version, made = len(played.events), []
        while version < events:
            command = _next(played.fight)
            played = play(played.fight, [command], step=version + 1, source=source, draws=played.draws)
            version += len(played.events)
            made.append(Move(msgspec.json.encode(command), played.events, played.draws))
        return made


def _stat_block(source, place):
    """The wizard has only spells, which a blow could interrupt, so fights with a dagger."""
    return copy_of({"from": source, **({"weapons": ["dagger"]} if source == "5e-hero-wizard" else {})})


def _weapons_only(source, place):
    return {"weapons": _ARMS[place % len(_ARMS)], "defense": 11 + place % 4, "attack_bonus": place % 5}


def _next(fight):
    """Heroes declare each action afresh, and one in four is a move. Monsters resolve and repeat in one command."""
    if fight.status == "setup":
        return Start(dice={"party": (2,), "foes": (4,)})
    if due := fight.due_now():
        return Resolve(due[0].actor, repeat=due[0].actor.startswith("foe"))
    for actor in fight.awaiting():
        if actor.side == "party" and fight.declarations % 4 == 0:
            return Declare("move", actor.id)
        foes = [other.id for other in fight.combatants.values() if other.side != actor.side]
        attack = "attack" if actor.sheet.weapons else next(one.name for one in actor.sheet.abilities if one.attack)
        return Declare(attack, actor.id, target=foes[fight.declarations % len(foes)])
    return Advance()


STAT_BLOCKS = Fight({"extends": "incrementing", "game": "5e"}, _stat_block)
WEAPONS_ONLY = Fight("incrementing", _weapons_only)
"""What the first release can play too."""
