"""The best ways to split a side into coops, once the dice are known.

Splits rank by the moves that they leave to standing players, then by least initiative lost, then by combo bonuses.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby, islice
from operator import itemgetter
from typing import NamedTuple

from upcount.rules.coop.fight import CoopFight
from upcount.rules.coop.pools import Pool, pool_for
from upcount.rules.coop.regrouping import Members, Regrouping, cheapest_plan
from upcount.rules.refusal import Refused
from upcount_schemas.choices import Advice, AdvisedPool, Draft, Split
from upcount_schemas.values import MAX_COMMANDS

Parts = tuple[Members, ...]
"""A split, with its pools and their members in joining order."""

EVERY_SPLIT_UP_TO = 8
BEST_SHOWN = 5
_NAMINGS = 48
"""How many ways are tried, for one split, to match its coops with those that there are."""
_EFFORT = 12_000
"""For a larger side: how many splits are looked at, times its players."""
_IMPROVEMENTS = 3
"""For a larger side: how many times the best split so far is varied, after the current one has been."""


class _Candidate(NamedTuple):
    parts: Parts
    plan: Regrouping


def advise(fight: CoopFight, side_name: str, among: Collection[str]) -> Advice:
    """The best few splits, each cheaper one that no other beats at its price, and the current one."""
    if fight.status != "running":
        detail = "There is no advice until the dice are rolled." if fight.status == "setup" else "The fight has ended."
        raise Refused("wrong_status", detail, about=())
    side = _Side(fight, side_name, set(among))
    exhaustive = len(side.players) <= EVERY_SPLIT_UP_TO
    splits = _every_split(side.players) if exhaustive else _likely_splits(side)
    listed = _shortlist(side, splits, tries=_NAMINGS if exhaustive else 1)
    return Advice(side_name, tuple(side.show(candidate) for candidate in listed), exhaustive)


class _Side:
    """The players that the advice is about, as if there were no others."""

    def __init__(self, fight: CoopFight, side: str, among: Collection[str]) -> None:
        self.fight = fight
        self.players = tuple(
            id for id, each in fight.combatants.items() if id in among and each.side == side and not each.monster
        )
        self._place = {id: place for place, id in enumerate(self.players)}
        inside = {name: tuple(id for id in coop.members if id in self._place) for name, coop in fight.coops.items()}
        self.coops = {name: members for name, members in inside.items() if len(members) > 1}
        self.current = self.split(self.coops.values())
        self.pool = cache(self._pool)
        self._usable = cache(self._usable_moves)
        self._bonuses = cache(self._combo_bonuses)
        self._entering = cache(self._fewest_entering)

    def split(self, coops: Iterable[Iterable[str]]) -> Parts:
        """These coops, with everyone else alone."""
        number = {id: n for n, members in enumerate(coops) for id in members}
        parts: dict[int | str, list[str]] = {}
        for id in self.players:
            parts.setdefault(number.get(id, id), []).append(id)
        return tuple(map(tuple, parts.values()))

    def worth(self, parts: Parts) -> int:
        return sum(map(self._usable, parts))

    def fewest_paying(self, parts: Parts) -> int:
        """No plan costs less than this, which is far quicker to find than a plan."""
        return sum(map(self._entering, parts))

    def plan(self, parts: Parts, tries: int) -> Regrouping | None:
        wanted = [members for members in parts if len(members) > 1]
        plan = cheapest_plan(self.coops, wanted, list(self.fight.coops), tries)
        return plan if plan and len(plan.steps) <= MAX_COMMANDS else None

    def bonuses(self, parts: Parts) -> int:
        return sum(map(self._bonuses, parts))

    def show(self, candidate: _Candidate) -> Split:
        pools = [self.pool(members) for members in candidate.parts]
        return Split(
            pools=tuple(
                AdvisedPool(
                    pool.members, pool.moves, pool.moves_left, pool.sneak_attacks_left, pool.combos, pool.why_moves
                )
                for pool in pools
            ),
            moves=sum(pool.moves for pool in pools),
            moves_left=sum(pool.moves_left for pool in pools),
            regrouped=tuple(sorted(set(candidate.plan.paying), key=self._place.__getitem__)),
            initiative_cost=len(candidate.plan.paying) * self.fight.ruleset.regroup_penalty,
            current=candidate.parts == self.current,
            commands=tuple(self._command(name, members) for name, members in candidate.plan.steps),
        )

    def _command(self, name: str, members: Members) -> Draft:
        was = self.fight.coops.get(name)
        favor = [id for id in was.favor if id in members] if was else []
        return {"type": "form_coop", "coop": name, "members": list(members)} | ({"favor": favor} if favor else {})

    def _pool(self, members: Members) -> Pool:
        return pool_for(self.fight, members)

    def _usable_moves(self, members: Members) -> int:
        return 0 if all(self.fight.combatants[id].defeated for id in members) else self.pool(members).moves_left

    def _combo_bonuses(self, members: Members) -> int:
        pool = self.pool(members)
        return pool.sneak_attacks_left + sum(pool.to_hit.values()) + sum(pool.damage.values())

    def _fewest_entering(self, members: Members) -> int:
        if len(members) == 1:
            return 0
        inside = set(members)
        return len(members) - max((len(inside.intersection(coop)) for coop in self.coops.values()), default=0)


def _shortlist(side: _Side, splits: Iterable[Parts], tries: int) -> list[_Candidate]:
    listed: list[_Candidate] = []
    for _, equals in groupby(sorted(splits, key=side.worth, reverse=True), key=side.worth):
        room = BEST_SHOWN - len(listed)
        # Past the best few, a split earns its place only by costing less than every better one.
        under = min(len(each.plan.paying) for each in listed) if room <= 0 else None
        if under == 0:
            break
        listed += _cheapest(side, equals, max(room, 1), under, tries)
    if all(each.parts != side.current for each in listed):
        listed.append(_Candidate(side.current, Regrouping(side.coops)))
    return listed


def _cheapest(side: _Side, equals: Iterable[Parts], room: int, under: int | None, tries: int) -> list[_Candidate]:
    """Of splits with equal moves: the `room` best, among those with fewer penalties than `under` if that is given."""
    kept: list[tuple[tuple[int, int], _Candidate]] = []
    cheap = (parts for parts in equals if under is None or side.fewest_paying(parts) < under)
    for at_best, parts in sorted(((side.fewest_paying(parts), -side.bonuses(parts)), parts) for parts in cheap):
        if len(kept) == room and at_best >= kept[-1][0]:
            break
        plan = side.plan(parts, tries)
        if plan is not None and (under is None or len(plan.paying) < under):
            kept.append(((len(plan.paying), at_best[1]), _Candidate(parts, plan)))
            kept = sorted(kept, key=itemgetter(0))[:room]
    return [candidate for _, candidate in kept]


def _every_split(players: Sequence[str]) -> list[Parts]:
    splits: list[Parts] = [()]
    for id in players:
        splits = [grown for parts in splits for grown in _placings(parts, id)]
    return splits


def _placings(parts: Parts, id: str) -> Iterator[Parts]:
    """The split with one more player: in each of its pools, and alone."""
    for place, members in enumerate(parts):
        yield (*parts[:place], (*members, id), *parts[place + 1 :])
    yield (*parts, (id,))


def _likely_splits(side: _Side) -> list[Parts]:
    """Bigger pools match more dice, and only fighters gain by keeping apart. Start there, and try single changes."""
    classes = {id: side.fight.class_of(side.fight.combatants[id]) for id in side.players}
    fighters = [id for id in side.players if classes[id] == "fighter"]
    # A wizard with a negative `int_bonus` takes moves from its coop.
    helpful = [id for id in side.players if classes[id] != "wizard" or (side.fight.find(id).sheet.int_bonus or 0) >= 0]
    lone = [members[0] for members in side.current if len(members) == 1]
    starts: tuple[list[Sequence[str]], ...] = (
        [side.players],
        [side.players, fighters],
        [helpful],
        [helpful, fighters],
        [*side.current, fighters],
        [*side.current, lone],
    )
    seen = dict.fromkeys([side.current, *map(side.split, starts)])
    allowance = _EFFORT // len(side.players) // (1 + _IMPROVEMENTS)
    seen |= dict.fromkeys(islice(_one_change_from(side, side.current), allowance))
    for _ in range(_IMPROVEMENTS):
        seen |= dict.fromkeys(islice(_one_change_from(side, max(seen, key=side.worth)), allowance))
    return list(seen)


def _one_change_from(side: _Side, parts: Parts) -> Iterator[Parts]:
    for id in side.players:
        yield side.split([*parts, [id]])
        for members in parts:
            if id not in members:
                yield side.split([*parts, [*members, id]])
