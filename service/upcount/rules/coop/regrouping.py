"""The `form_coop` commands that turn one split of a side into another, for as little initiative as can be found.

A player pays to enter a coop or to be dropped from one. It pays nothing to be taken out by entering another, nor to
be the last one left. No command ends a coop outright, so a side that has one can never be all lone players again.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, islice

from upcount.rules.names import fold

Members = tuple[str, ...]
Coops = Mapping[str, Members]


class Regrouping:
    """Commands, tried out on a copy of the coops. `paying` has a player once for each penalty that it takes."""

    def __init__(self, coops: Coops) -> None:
        self.coops = dict(coops)
        self.home = {id: name for name, members in coops.items() for id in members}
        self.steps: list[tuple[str, Members]] = []
        self.paying: list[str] = []

    def form(self, name: str, members: Members) -> None:
        was = self.coops.get(name, ())
        moved = set(was) ^ set(members)
        if not moved:
            return
        self.steps.append((name, members))
        self.paying += [id for id in (*members, *was) if id in moved]
        for source in {self.home[id] for id in members if id in self.home} - {name}:
            self._set(source, tuple(id for id in self.coops[source] if id not in moved))
        self._set(name, members)

    def _set(self, name: str, members: Members) -> None:
        for id in self.coops.pop(name, ()):
            del self.home[id]
        if len(members) > 1:
            self.coops[name] = members
            self.home |= dict.fromkeys(members, name)


def cheapest_plan(coops: Coops, wanted: Sequence[Members], taken: Sequence[str], tries: int) -> Regrouping | None:
    """The best of so many `tries` at making `wanted` the only coops. New ones avoid the names that are `taken`."""
    if not wanted:
        return None if coops else Regrouping(coops)
    home = Regrouping(coops).home
    homes = [[name for name, _ in Counter(home[id] for id in coop if id in home).most_common()] for coop in wanted]
    plans = (_plan(coops, wanted, names, taken) for names in islice(_namings(homes, ()), tries))
    return min(plans, key=lambda plan: (len(plan.paying), len(plan.steps)))


def _namings(homes: Sequence[Sequence[str]], chosen: tuple[str | None, ...]) -> Iterator[tuple[str | None, ...]]:
    """Each wanted coop carries on a coop that some of its members are in, or is new. The likeliest way comes first."""
    if len(chosen) == len(homes):
        yield chosen
        return
    for name in (*homes[len(chosen)], None):
        if name is None or name not in chosen:
            yield from _namings(homes, (*chosen, name))


def _plan(coops: Coops, wanted: Sequence[Members], names: Sequence[str | None], taken: Sequence[str]) -> Regrouping:
    plan = Regrouping(coops)
    placed = {id for members in wanted for id in members}
    # A coop whose members all go it alone ends most simply by lending its name to a new one.
    disbanding = [name for name, members in coops.items() if placed.isdisjoint(members)]
    fresh = _fresh_names(taken)
    goals = {
        name or (disbanding.pop() if disbanding else next(fresh)): members
        for name, members in zip(names, wanted, strict=True)
    }
    visitors = []
    for name, members in coops.items():
        lone = [id for id in members if id not in placed]
        if name not in goals and len(lone) > 1:
            # Drop all but one of those who end up alone; it is left over when the others go. With no others, a
            # second one has to pass through another coop.
            going = [id for id in members if id in placed]
            plan.form(name, (lone[0], *(going or lone[1:2])))
            visitors += [] if going else lone[1:2]
    if visitors:
        host = next(iter(goals))
        _gather(plan, {**goals, host: (*goals[host], *visitors)})
    _gather(plan, goals)
    return plan


def _gather(plan: Regrouping, goals: Coops) -> None:
    """Bring each player to its coop in an order that spares paying twice, or paying to stay."""
    bound_for = {id: name for name, members in goals.items() for id in members}
    while unmet := [name for name, members in goals.items() if set(plan.coops.get(name, ())) != set(members)]:
        options = [_next_step(plan, name, goals, bound_for) for name in unmet]
        _, name, members = min(options, key=lambda option: option[0])
        plan.form(name, members)


def _next_step(plan: Regrouping, name: str, goals: Coops, bound_for: Mapping[str, str]) -> tuple[int, str, Members]:
    """What can be done for one coop now, with how long it should wait: finishing comes first, and forcing last."""
    present, goal = plan.coops.get(name, ()), goals[name]
    leaving = any(bound_for.get(id, name) != name for id in present)
    coming = [id for id in goal if plan.home.get(id) != name]
    # A player is free to come now unless that would dissolve a coop that is to carry on.
    drawn: Counter[str] = Counter()
    free = []
    for id in coming:
        source = plan.home.get(id)
        if source is None or source not in goals:
            free.append(id)
        elif len(plan.coops[source]) - drawn[source] > 2:
            drawn[source] += 1
            free.append(id)
    if len(free) == len(coming) and not leaving:
        return 0, name, (*(id for id in present if id in bound_for), *coming)
    if free and len(present) + len(free) > 1:
        return (1 if present else 2), name, (*present, *free)
    return (3 if coming else 4), name, (*present, *coming)


def _fresh_names(taken: Sequence[str]) -> Iterator[str]:
    used = set(map(fold, taken))
    return (name for number in count(1) if fold(name := f"coop {number}") not in used)
