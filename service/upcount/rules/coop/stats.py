"""A combatant's coefficients as they stand: its sheet's, with combos, conditions and the effects of Combat Moves."""

from msgspec import Struct

from upcount.rules.combat import stats
from upcount.rules.coop.fight import CoopCombatant, CoopFight
from upcount.rules.coop.pools import Pool
from upcount.rules.wording import Term, number, signed, tell_terms


class Stat(Struct, frozen=True):
    value: int
    why: str


_NO_BONUS = Stat(0, "No bonus")


def armor_class(fight: CoopFight, combatant: CoopCombatant) -> Stat | None:
    """None for a monster whose sheet doesn't say."""
    written = stats.armor_class(fight, combatant.sheet)
    source = "on the sheet" if combatant.sheet.ac is not None else f"from Defense {combatant.sheet.defense}"
    if written is None:
        if combatant.monster:
            return None
        written, source = fight.ruleset.default_ac, "by default"
    return _adjusted(written, f"{number(written)} {source}", _changes(combatant, "ac"))


def fatigue(combatant: CoopCombatant, pool: Pool) -> Stat | None:
    written, times = combatant.sheet.fatigue, pool.fatigue_multiplier
    if written is None:
        return None
    told = f"{number(written)} on the sheet"
    terms = _changes(combatant, "fatigue")
    if times == 1:
        return _adjusted(written, told, terms)
    return _sum(written * times, f"{told} × {times} for all fighters", terms)


def to_hit_bonus(combatant: CoopCombatant, pool: Pool) -> Stat:
    share = [("from the cleric combo", amount)] if (amount := pool.to_hit.get(combatant.id)) else []
    return _bonus(share + _changes(combatant, "to_hit"))


def damage_bonus(combatant: CoopCombatant, pool: Pool) -> Stat:
    share = [("from dirty fighting", amount)] if (amount := pool.damage.get(combatant.id)) else []
    return _bonus(share + _changes(combatant, "damage"))


def _changes(combatant: CoopCombatant, coefficient: str) -> list[Term]:
    """What conditions and Combat Moves add. A condition has no modifier for fatigue or damage."""
    terms = []
    for condition in combatant.conditions:
        if amount := getattr(condition.modifiers, coefficient, 0):
            terms.append((f"for {condition.name}", amount))
    for effect in combatant.effects:
        if effect.coefficient == coefficient:
            terms.append(("fixed" if effect.fixed else "this round", effect.amount))
    return terms


def _adjusted(base: int, told: str, terms: list[Term]) -> Stat:
    return _sum(base, told, terms) if terms else Stat(base, told)


def _sum(base: int, told: str, terms: list[Term]) -> Stat:
    value = base + sum(amount for _, amount in terms)
    return Stat(value, f"{number(value)} = {told}{tell_terms(terms)}")


def _bonus(terms: list[Term]) -> Stat:
    if not terms:
        return _NO_BONUS
    (label, amount), *rest = terms
    return _adjusted(amount, f"{signed(amount)} {label}", rest)
