"""A fight with plain initiative."""

from upcount.rules.combat import stats
from upcount.rules.rounds.fight import RoundsCombatant, RoundsFight
from upcount_schemas.rulesets import PlainRuleset


class PlainCombatant(RoundsCombatant, frozen=True, kw_only=True):
    initiative: int = 0


class PlainFight(RoundsFight[PlainCombatant, PlainRuleset], tag="plain"):
    """`any_latecomer` says that someone has joined or got up in this round, which spares other rounds a search."""

    any_latecomer: bool = False

    @property
    def by_side(self) -> bool:
        return self.ruleset.by == "side"

    def armor_class(self, combatant: PlainCombatant) -> int | None:
        written = stats.armor_class(self, combatant.sheet)
        return None if written is None else written + combatant.modifier("ac")
