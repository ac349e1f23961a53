"""Searching a set of monsters."""

import re
from collections.abc import Mapping

from upcount.bestiary.names import NameIndex, page_of, suits
from upcount.rules.combat.stats import PIVOT
from upcount_schemas.bestiary import Credit, GameName, Monster, MonsterPage, MonsterSearch, MonsterSummary

_LEVEL = re.compile(r"\s*(\d{1,6}(?:\.\d+)?)(?: ?/ ?([1-9]\d{0,2}))?")


class MonsterIndex:
    """Build it once for a set of monsters, by their ids. `origins` has the game and the source of built-in ones."""

    def __init__(
        self,
        monsters: Mapping[str, Monster],
        origins: Mapping[str, tuple[GameName, str]] | None = None,
        credits: tuple[Credit, ...] = (),
    ) -> None:
        origins = origins or {}
        self._rows = [_summary(id, monster, *origins.get(id, (None, None))) for id, monster in monsters.items()]
        self._names = NameIndex(row.name for row in self._rows)
        self._credits = credits

    def page(self, search: MonsterSearch) -> MonsterPage:
        rows = (self._rows[place] for place in self._names.find(search.q))
        kind = search.kind and search.kind.casefold()
        found = [row for row in rows if suits(search, row.game, row.level) and kind in (None, row.kind)]
        of_game = [row for row in self._rows if search.game in (None, row.game) or row.game is None]
        kinds, sources = {row.kind for row in of_game if row.kind}, {row.source for row in of_game}
        credits = tuple(credit for credit in self._credits if credit.source in sources)
        return MonsterPage(*page_of(found, search), tuple(sorted(kinds)), credits)


def _summary(id: str, monster: Monster, game: GameName | None, source: str | None) -> MonsterSummary:
    label, written = ("CR", monster.challenge) if monster.challenge else ("HD", monster.hd)
    level = _LEVEL.match(str(written).replace("½", "1/2"))
    has_only_ac = monster.defense is None and monster.ac is not None
    return MonsterSummary(
        id,
        monster.name,
        game,
        level=float(level[1]) / int(level[2] or 1) if level else None,
        level_text=None if written is None else f"{label} {written}",
        kind=monster.kind and monster.kind.casefold(),
        hp=monster.max_hp or monster.hp,
        hp_roll=monster.hp_roll,
        defense=PIVOT - monster.ac if has_only_ac else monster.defense,
        source=source,
    )
