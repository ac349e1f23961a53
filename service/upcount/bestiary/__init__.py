"""The built-in monsters, heroes and spells, and searching these or a campaign's own. The data loads on first use."""

from upcount.bestiary.built_in import CREDITS, built_in_monster, built_in_monsters, monster_named
from upcount.bestiary.copies import UnknownMonster, copy_of
from upcount.bestiary.monsters import MonsterIndex
from upcount.bestiary.spells import Caster, cast_by, search_spells, spell_named

__all__ = [
    "CREDITS",
    "Caster",
    "MonsterIndex",
    "UnknownMonster",
    "built_in_monster",
    "built_in_monsters",
    "cast_by",
    "copy_of",
    "monster_named",
    "search_spells",
    "spell_named",
]
