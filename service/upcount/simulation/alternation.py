"""How often an enemy acts just once between two actions of a combatant: "you go, they go"."""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Mapping, Sequence

from msgspec import Struct

_LATE = 3
"""A gap is late once its combatant has taken more actions than this."""


class Alternation:
    """Counts the gaps of one run, over all pairs of enemies, without going through the pairs.

    Moments are numbered from 1. An enemy has acted just once since a moment if its latest action came after it and its
    previous one didn't. So each side keeps its standing members' `latest` and `previous` moments sorted, to be counted
    by bisection. `gaps` and `single_gaps` have the early ones and then the late.
    """

    def __init__(self, fighters: Mapping[str, str]) -> None:
        """`fighters` has the side of each who can do anything to an enemy. None of them is standing yet."""
        self.gaps, self.single_gaps = [0, 0], [0, 0]
        self._moment = 0
        sides = {name: _Side() for name in fighters.values()}
        enemies = {name: [side for other, side in sides.items() if other != name] for name in sides}
        self._fighters = {id: _Fighter(sides[name], enemies[name]) for id, name in fighters.items()}

    def set_standing(self, id: str, standing: bool) -> None:
        if fighter := self._fighters.get(id):
            fighter.standing = standing
            side = fighter.side
            for moments, own in ((side.latest, fighter.latest), (side.previous, fighter.previous)):
                if standing:
                    insort(moments, own)
                else:
                    del moments[bisect_left(moments, own)]

    def count(self, actors: Sequence[str]) -> int:
        """Count one moment's actions together, since none came before another. Gives the most that any has taken."""
        now = self._moment = self._moment + 1
        gaps, most = [], 0
        for id in actors:
            fighter = self._fighters[id]
            if fighter.standing:
                latest, previous = fighter.side.latest, fighter.side.previous
                del latest[bisect_left(latest, fighter.latest)], previous[bisect_left(previous, fighter.previous)]
                latest.append(now)
                insort(previous, fighter.latest)
            if fighter.latest:
                gaps.append((fighter, fighter.latest))
            fighter.previous, fighter.latest = fighter.latest, now
            fighter.actions += 1
            if fighter.actions > most:
                most = fighter.actions
        for fighter, since in gaps:
            late = fighter.actions > _LATE
            for side in fighter.enemies:
                self.gaps[late] += len(side.latest)
                self.single_gaps[late] += bisect_right(side.previous, since) - bisect_right(side.latest, since)
        return most


class _Side(Struct):
    latest: list[int] = []
    previous: list[int] = []


class _Fighter(Struct):
    side: _Side
    enemies: list[_Side]
    standing: bool = False
    actions: int = 0
    latest: int = 0
    previous: int = 0
