"""Who is still in the fight during one run."""

from upcount.rules.fight import Combatant
from upcount.simulation.matchup import Matchup


class Standing:
    """`ids` has those who are neither down nor fled. `_alike` counts them by the first with the same figures."""

    def __init__(self, matchup: Matchup) -> None:
        self._matchup = matchup
        self.ids: set[str] = set()
        self._alike: dict[str, int] = {}
        self._victims: dict[str, list[str]] = {}

    def update(self, combatant: Combatant) -> bool:
        """True if it has dropped out of the fight, or come back."""
        id, stands = combatant.id, not combatant.defeated and not combatant.fled
        first = self._matchup.first_alike.get(id)
        if first is None or stands == (id in self.ids):
            return False
        if stands:
            self.ids.add(id)
            self._alike[first] = self._alike.get(first, 0) + 1
            self._victims.clear()
            return True
        self.ids.remove(id)
        self._alike[first] -= 1
        if not self._alike[first]:
            del self._alike[first]
        for actor, victims in self._victims.items():
            if first in self._matchup.victims[actor]:
                victims.remove(id)
        return True

    def sides(self) -> set[str]:
        return {self._matchup.sides[first] for first in self._alike}

    def victims_of(self, actor: str) -> list[str]:
        """The enemies that it could do anything to, in the order of the roster. The list is shared."""
        first_alike = self._matchup.first_alike
        first = first_alike[actor]
        if first not in self._victims:
            victims = self._matchup.victims[first]
            self._victims[first] = [id for id, like in first_alike.items() if like in victims and id in self.ids]
        return self._victims[first]

    def is_victim(self, target: str | None, actor: str) -> bool:
        first_alike = self._matchup.first_alike
        return target in self.ids and first_alike[target] in self._matchup.victims[first_alike[actor]]

    def deadlocked(self) -> bool:
        """Whether two sides each have someone whom no standing enemy can harm."""
        matchup, standing = self._matchup, self._alike.keys()
        return len({matchup.sides[first] for first in standing if standing.isdisjoint(matchup.threats[first])}) > 1
