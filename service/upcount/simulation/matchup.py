"""Who is in a simulated fight, and who can harm whom. It is worked out once, for all the runs."""

from collections.abc import Collection, Iterator

import msgspec
from msgspec.structs import replace

from upcount.rules.fight import AnyFight, Combatant
from upcount.rules.names import listing, some
from upcount.rules.systems import system_of
from upcount.rules.warnings import unused_figures
from upcount.simulation.estimates import Estimate, estimate
from upcount.simulation.options import Option, options_of
from upcount_schemas.rulesets import BaseRuleset


class Matchup:
    """`sides` has those who are in the fight at the outset, or are down and may yet get up.

    Those with the same figures are worked out once, so that a horde costs no more than one of it. `first_alike` gives
    the first of them, who stands for the rest in `victims`, the enemies that each could do anything to, and in
    `threats`, the enemies that could fell each. `fighters` is `sides` for those who have a victim.
    """

    def __init__(self, fight: AnyFight) -> None:
        self.fight = fight
        present = [one for one in fight.combatants.values() if one.can_be_harmed and not one.fled]
        self.sides = {one.id: one.side for one in present}
        self.friends = {side: [one.id for one in present if one.side == side] for side in set(self.sides.values())}
        self.regenerators = [one.id for one in present if one.sheet.regeneration]
        # Estimates leave out what will pass, such as a condition or being down.
        self._at_rest = fight.copy()
        for one in present:
            self._at_rest.update(one.id, defeated=False, conditions=(), action=None)
        self.options = {id: options_of(self._at_rest, self._at_rest.combatants[id]) for id in self.sides}
        self.first_alike = _first_alike(present)
        self._estimates: dict[tuple[str, str | None, str], Estimate] = {}
        firsts = [one for one in present if self.first_alike[one.id] == one.id]
        self.victims: dict[str, set[str]] = {one.id: set() for one in firsts}
        self.threats: dict[str, set[str]] = {one.id: set() for one in firsts}
        for actor in firsts:
            for target in firsts:
                if actor.side != target.side and target.sheet.hp is not None:
                    self._pair(actor.id, target.id)
        self.fighters = {id: side for id, side in self.sides.items() if self.victims[self.first_alike[id]]}
        self.reactors = [id for id, options in self.options.items() if options.reactions]

    def estimate(self, actor: str, option: Option, target: str) -> Estimate:
        key = self.first_alike[actor], option.ability.name if option.ability else None, self.first_alike[target]
        if key not in self._estimates:
            fight = self._at_rest
            self._estimates[key] = estimate(
                fight, option.strikes, fight.combatants[target], system_of(fight.ruleset).bonuses
            )
        return self._estimates[key]

    def notes(self, compared: Collection[BaseRuleset]) -> Iterator[str]:
        """Who can't take a full part, the figures that only a `compared` ruleset reads, and what isn't played."""
        faults: dict[str, list[str]] = {}
        unplayed: dict[tuple[str, ...], list[str]] = {}
        for id, options in self.options.items():
            combatant = self._at_rest.combatants[id]
            missing, threats = list(self._missing_to_fall(combatant)), self.threats[self.first_alike[id]]
            if not options.actions:
                faults.setdefault("With no attack that has `damage`, these never attack", []).append(combatant.name)
            if missing and not threats:
                faults.setdefault(f"With no {' or '.join(missing)}, these can't fall", []).append(combatant.name)
            elif missing:
                faults.setdefault(f"With no {missing[0]}, no attack is made at these", []).append(combatant.name)
            elif not threats:
                faults.setdefault("No enemy's attack can wound these", []).append(combatant.name)
            for field in unused_figures(self.fight.ruleset, combatant.sheet):
                if any(field not in unused_figures(other, combatant.sheet) for other in compared):
                    faults.setdefault(f"These rules don't read `{field}`", []).append(combatant.name)
            if options.unplayed:
                unplayed.setdefault(options.unplayed, []).append(combatant.name)
        yield from (f"{fault}: {some(names)}." for fault, names in faults.items())
        yield from (f"Not played for {some(names)}: {listing(abilities)}." for abilities, names in unplayed.items())

    def _missing_to_fall(self, combatant: Combatant) -> Iterator[str]:
        if combatant.sheet.hp is None:
            yield "`hp`"
        if field := system_of(self.fight.ruleset).tactics.missing_armor(self._at_rest, combatant):
            yield f"`{field}`"

    def _pair(self, actor: str, target: str) -> None:
        options = self.options[actor]
        estimates = [self.estimate(actor, option, target) for option in options.actions + options.reactions]
        if any(one.can_fell for one in estimates):
            self.threats[target].add(actor)
        if any(one.can_fell or one.conditions for one in estimates):
            self.victims[actor].add(target)


def _first_alike(combatants: list[Combatant]) -> dict[str, str]:
    firsts: dict[bytes, str] = {}
    return {one.id: firsts.setdefault(_figures(one), one.id) for one in combatants}


def _figures(combatant: Combatant) -> bytes:
    sheet = replace(combatant.sheet, name="", group=None, hp=None, max_hp=None)
    return msgspec.json.encode((sheet, combatant.sheet.hp is None, _last_weapon(combatant)))


def _last_weapon(combatant: Combatant) -> tuple[str | None, ...]:
    last = combatant.last_attack
    return (last.action, last.weapon, last.mode) if last else ()
