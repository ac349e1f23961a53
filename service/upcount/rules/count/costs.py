"""What an action costs, term by term."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from upcount.rules.combat.abilities import kind_of
from upcount.rules.combat.weapons import Grip
from upcount.rules.count.fight import ATTACK, SPELL, SWIFT, CountCombatant, CountFight
from upcount.rules.dice import Formula, parse
from upcount.rules.names import spoken
from upcount.rules.refusal import Refused
from upcount_schemas.abilities import Ability
from upcount_schemas.sheets import Weapon
from upcount_schemas.values import Kind, Part, Roll


class Cost(Struct, frozen=True):
    """A cost before any roll: the action's own `base`, and the `terms` added to it, which come to `added`."""

    label: str
    base: Formula
    terms: tuple[Part, ...] = ()
    added: int = 0
    least: int = 1

    @property
    def dice(self) -> str:
        """What is rolled, without the number added: `1d6+2` and `1d6-1` are the same dice. Empty for a fixed cost."""
        return self.base.dice_text

    def total(self, base: int) -> int:
        total = base + self.added
        return total if total > self.least else self.least

    def base_with(self, roll: Roll | None) -> int:
        return self.base.bonus + (roll.total if roll else 0)

    def breakdown(self, base: int | None) -> tuple[Part, ...]:
        """The terms that sum to the total. `base` is None while it is yet to be rolled."""
        parts = (Part(self.label, base, self.base.text if self.base.dice else None), *self.terms)
        if base is not None and base + self.added < self.least:
            return (*parts, Part("minimum", self.least - base - self.added))
        return parts


def gm_cost(ticks: int) -> Cost:
    return Cost("GM's cost", parse(ticks))


def action_cost(
    fight: CountFight, actor: CountCombatant, name: str, grip: Grip, minors: Sequence[str], flurry: int
) -> Cost:
    rule = fight.ruleset.actions[name]
    if name == ATTACK and grip.mode and grip.mode.cost is not None:
        label, base = grip.mode.name, grip.mode.cost
    else:
        label, base = spoken(name), rule.cost
    modifiers = [] if name == SWIFT else _modifiers(fight, actor, rule.kind, grip.weapon, flurry)
    return _cost(fight, label, base, minors, modifiers)


def ability_cost(
    fight: CountFight, actor: CountCombatant, ability: Ability, minors: Sequence[str], flurry: int
) -> Cost:
    """Its own, or else that of a spell or an attack, with the same modifiers."""
    kind = kind_of(ability)
    usual = SPELL if kind == "spell" else ATTACK
    if ability.cost is None and usual not in fight.ruleset.actions:
        detail = f"The ruleset has no `{usual}` to price {ability.name} by. Give the ability a `cost`."
        raise Refused("unknown_action", detail, about=[actor.id])
    base = fight.ruleset.actions[usual].cost if ability.cost is None else ability.cost
    return _cost(fight, ability.name, base, minors, _modifiers(fight, actor, kind, None, flurry))


def follow_up_cost(fight: CountFight) -> Cost:
    """Of each strike of a routine after its first."""
    return Cost("follow-up", parse(fight.ruleset.follow_up))


def _cost(fight: CountFight, label: str, base: int | str, minors: Sequence[str], terms: list[Part]) -> Cost:
    rules = fight.ruleset
    if minors and rules.minor_cost:
        terms = [*(Part(spoken(minor), rules.minor_cost) for minor in minors), *terms]
    added = 0
    for term in terms:
        added += term.amount or 0
    return Cost(label, parse(base), tuple(terms), added, rules.least_cost)


def kept_roll(fight: CountFight, actors: Iterable[CountCombatant], cost: Cost) -> Roll | None:
    """Cancelling buys no reroll: what the service has already rolled on this count, for these dice."""
    kept = (roll for actor in actors if actor.rolled_on == fight.count for roll in actor.cost_rolls)
    return next((roll for roll in kept if roll.dice == cost.dice), None)


def _modifiers(fight: CountFight, actor: CountCombatant, kind: Kind, weapon: Weapon | None, flurry: int) -> list[Part]:
    """Those that aren't 0."""
    terms, by_class = [], fight.ruleset.class_costs
    if kind == "weapon" and weapon and weapon.speed:
        terms.append(Part(f"{spoken(weapon.name)} speed", weapon.speed))
    if by_class and (class_ := fight.class_of(actor)) in by_class and (ticks := by_class[class_].get(kind)):
        terms.append(Part(spoken(class_), ticks))
    if ticks := actor.sheet.cost_modifiers.get(kind):
        terms.append(Part("own modifier", ticks))
    for condition in actor.conditions:
        if condition.modifiers and condition.modifiers.cost:
            terms.append(Part(condition.name, condition.modifiers.cost))
    if flurry:
        terms.append(Part("flurry", -flurry))
    return terms
