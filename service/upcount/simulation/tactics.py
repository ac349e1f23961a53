"""What each combatant does in a run. It is the same in every system, which only says when to choose."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from upcount.rules.combat.abilities import lacking
from upcount.rules.combat.habits import CAUGHT
from upcount.rules.combat.saves import legendary_resistance
from upcount.rules.fight import AnyFight, Combatant
from upcount.rules.systems import system_of
from upcount.simulation.matchup import Matchup
from upcount.simulation.options import Option, Options
from upcount.simulation.standing import Standing
from upcount_schemas.abilities import Ability
from upcount_schemas.commands import Declare, React, Resolve
from upcount_schemas.events import Declared
from upcount_schemas.values import MAX_COMBATANTS

SUMMARY = (
    "Everyone heals a friend who is down or nearly so, if it can. Otherwise it stays on one random enemy that it can "
    "harm, with whichever attack or spell should do most, and saves nothing for later. "
    f"An area catches {CAUGHT} enemies."
)
_NEARLY_DOWN = 0.25
"""Of its hit points."""


class SimpleTactics:
    """The `Chooser` of one run. `random` gives a number from 0 up to 1.

    `_repeats` has the last declaration of each who has nothing to choose but its target.
    """

    def __init__(self, matchup: Matchup, standing: Standing, random: Callable[[], float]) -> None:
        self._matchup, self._standing, self._random = matchup, standing, random
        self._weapon_attack = system_of(matchup.fight.ruleset).tactics.weapon_attack
        self._targets = {id: one.sheet.opponent or one.last_target for id, one in matchup.fight.combatants.items()}
        self._repeats: dict[str, Declare] = {}

    def action(self, fight: AnyFight, actor: Combatant) -> Declare | None:
        if (repeat := self._repeats.get(actor.id)) and self._targets[actor.id] in self._standing.ids:
            return repeat
        options = self._matchup.options.get(actor.id)
        if options is None:
            return None
        declare = self._choose(fight, actor, options)
        if declare and options.only_one and not self._matchup.regenerators:
            self._repeats[actor.id] = declare
        return declare

    def _choose(self, fight: AnyFight, actor: Combatant, options: Options) -> Declare | None:
        if options.healing and (healing := self._healing(fight, actor, options.healing)):
            return healing
        usable = _usable(actor, options.actions)
        finishing = self._matchup.regenerators and self._finishing_blow(fight, actor, usable)
        chosen = finishing or self._attack(fight, actor, usable)
        if chosen is None:
            return None
        option, targets = chosen
        if option.ability is not None:
            return Declare(option.ability.name, actor.id, targets=targets)
        # Only one who can strike swiftly has another attack from one moment to the next.
        how = (actor.sheet.swift and self._weapon_attack(fight, actor)) or option.strikes[0]
        return Declare(how.action or "", actor.id, target=targets[0], weapon=how.weapon, mode=how.mode)

    def reaction(self, fight: AnyFight, actor: Combatant) -> React | None:
        """What it does just after an enemy has acted."""
        chosen = self._attack(fight, actor, _usable(actor, self._matchup.options[actor.id].reactions))
        if chosen is None or (ability := chosen[0].ability) is None:
            return None
        return React(actor.id, ability.name, targets=chosen[1], resist=_resisting(fight, ability, chosen[1]))

    def new_target(self, fight: AnyFight, actor: Combatant) -> str | None:
        enemies = self._standing.victims_of(actor.id) if actor.id in self._matchup.sides else ()
        target = self._targets[actor.id] = self._any(enemies) if enemies else None
        self._repeats.pop(actor.id, None)
        return target

    def resolve(self, fight: AnyFight, action: Declared) -> Resolve:
        ability = action.ability
        if ability is None or ability.save is None or fight.target_lost(action):
            return _resolve(action.actor)
        return Resolve(action.actor, resist=_resisting(fight, ability, action.targets))

    def _healing(self, fight: AnyFight, actor: Combatant, abilities: Sequence[Ability]) -> Declare | None:
        friends = [fight.combatants[id] for id in self._matchup.friends[actor.side]]
        tended = {id for one in friends if one.action and _heals(one.action) for id in one.action.targets}
        needy = sorted((one for one in friends if one.id not in tended and _needs_healing(one)), key=_health)
        for ability in _affordable(actor, abilities):
            patients = [one.id for one in needy if ability.targets != "self" or one.id == actor.id]
            if patients:
                return Declare(ability.name, actor.id, targets=tuple(patients[: _reach(ability)]))
        return None

    def _finishing_blow(
        self, fight: AnyFight, actor: Combatant, options: Sequence[Option]
    ) -> tuple[Option, tuple[str, ...]] | None:
        """The cheapest way to keep a fallen enemy from regenerating, unless a friend is already at it."""
        for fallen in (fight.combatants[id] for id in self._matchup.regenerators):
            if fallen.side == actor.side or not fallen.can_get_up:
                continue
            if any(
                one.action and one.action.finishing and one.action.target == fallen.id
                for one in fight.combatants.values()
            ):
                continue
            stopping = [one for one in options if self._matchup.estimate(actor.id, one, fallen.id).stops_regeneration]
            if stopping:
                return min(stopping, key=_uses_something), (fallen.id,)
        return None

    def _attack(
        self, fight: AnyFight, actor: Combatant, options: Sequence[Option]
    ) -> tuple[Option, tuple[str, ...]] | None:
        """The best option against its target. Where none would do anything to that one, it turns to another."""
        if not options:
            return None
        untried, target = self._standing.victims_of(actor.id), self._targets[actor.id]
        if not self._standing.is_victim(target, actor.id):
            target = None
        while untried:
            target = target or self._any(untried)
            if best := self._best(fight, actor, options, target):
                self._targets[actor.id] = target
                return best
            untried, target = [id for id in untried if id != target], None
        return None

    def _best(
        self, fight: AnyFight, actor: Combatant, options: Sequence[Option], target: str
    ) -> tuple[Option, tuple[str, ...]] | None:
        """Of two options that are as good, the free one wins."""
        best, best_rank = None, (0.0, True)
        for option in options:
            caught = self._area(actor, target) if _reach(option.ability) > 1 else (target,)
            worth = 0.0
            for id in caught:
                worth += self._matchup.estimate(actor.id, option, id).worth(fight.combatants[id])
            if (rank := (worth, not _uses_something(option))) > best_rank:
                best, best_rank = (option, caught), rank
        return best

    def _area(self, actor: Combatant, target: str) -> tuple[str, ...]:
        others = [id for id in self._standing.victims_of(actor.id)[:CAUGHT] if id != target]
        return target, *others[: CAUGHT - 1]

    def _any(self, ids: Sequence[str]) -> str:
        return ids[int(self._random() * len(ids))]


@lru_cache(maxsize=MAX_COMBATANTS)
def _resolve(actor: str) -> Resolve:
    return Resolve(actor)


def _usable(actor: Combatant, options: Iterable[Option]) -> list[Option]:
    return [option for option in options if _can_use(actor, option)]


def _can_use(actor: Combatant, option: Option) -> bool:
    """A routine needs its first strike paid for too, and the two may draw on one resource."""
    if option.ability is None:
        return True
    if not option.ability.routine:
        return bool(_affordable(actor, [option.ability]))
    first = option.strikes[0].ability
    return (
        first is not None
        and not (first.uses and option.ability.uses)
        and len(_affordable(actor, [option.ability, first])) == 2
    )


def _affordable(actor: Combatant, abilities: Iterable[Ability]) -> list[Ability]:
    """Those that it can pay for, and that wouldn't end a spell that it is concentrating on."""
    return [one for one in abilities if not lacking(actor, one) and not (one.concentration and actor.concentrating)]


def _uses_something(option: Option) -> bool:
    return option.ability is not None and bool(option.ability.uses)


def _reach(ability: Ability | None) -> int:
    """How many it is aimed at."""
    return CAUGHT if ability and ability.targets == "many" and not ability.attack and not ability.routine else 1


def _heals(action: Declared) -> bool:
    return action.ability is not None and action.ability.heal is not None


def _health(combatant: Combatant) -> float:
    sheet = combatant.sheet
    return 0 if combatant.defeated else sheet.hp / sheet.max_hp if sheet.hp and sheet.max_hp else 1


def _needs_healing(combatant: Combatant) -> bool:
    return combatant.fate != "dead" and not combatant.fled and _health(combatant) <= _NEARLY_DOWN


def _resisting(fight: AnyFight, ability: Ability, targets: Iterable[str]) -> tuple[str, ...]:
    """Legendary resistance is kept for saves against a condition or against defeat."""
    if ability.save is None or not (ability.save.conditions or ability.save.defeats):
        return ()
    present = filter(None, map(fight.combatants.get, targets))
    return tuple(one.id for one in present if not one.defeated and legendary_resistance(one))
