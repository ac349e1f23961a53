"""A coop fight, as it stands. Every figure that can be worked out from this is left out of it."""

from msgspec import Struct
from msgspec.structs import replace

from upcount.rules.combat.hit_dice import estimated_hit_dice
from upcount.rules.refusal import Refused
from upcount.rules.rounds.fight import RoundsCombatant, RoundsFight
from upcount_schemas.rulesets import CoopRuleset
from upcount_schemas.sheets import Sheet
from upcount_schemas.state import Band, Effect
from upcount_schemas.values import Part


class Run(Struct, frozen=True):
    """A Combat Move that hit. Its `effect` is fixed if the same actor's next one hits in the same place."""

    coefficient: str
    subject: str
    effect: int


class Coop(Struct, frozen=True):
    members: tuple[str, ...]
    favor: tuple[str, ...]


class Spending(Struct, frozen=True):
    """What was used up while just these combatants made a pool."""

    against: tuple[str, ...]
    moves: int = 0
    sneak_attacks: int = 0


class CoopCombatant(RoundsCombatant, frozen=True, kw_only=True):
    """`breakdown` sums to `initiative`. `has_spent` is of this round, in which it has one turn.

    `moves_spent_alone` counts those of its own pool. What a coop uses is in the fight's `spendings`.
    """

    dice: tuple[int, ...] = ()
    initiative: int = 0
    breakdown: tuple[Part, ...] = ()
    coop: str | None = None
    effects: tuple[Effect, ...] = ()
    run: Run | None = None
    has_spent: bool = False
    moves_spent_alone: int = 0

    @property
    def monster(self) -> bool:
        return self.sheet.hd is not None


class CoopFight(RoundsFight[CoopCombatant, CoopRuleset], tag="coop"):
    """`bands` and `coops` are replaced, never changed, since copies of a fight share them."""

    bands: dict[str, Band] = {}
    coops: dict[str, Coop] = {}
    spendings: tuple[Spending, ...] = ()

    def complete(self, sheet: Sheet) -> Sheet:
        """Where stats are converted, a sheet from outside the party that is neither player nor monster is a monster."""
        undecided = sheet.hd is None and sheet.luck is None and sheet.dex is None
        if self.converts and undecided and not self.is_party(sheet.side):
            return replace(sheet, hd=estimated_hit_dice(sheet))
        return sheet

    def player(self, id: str, otherwise: str) -> CoopCombatant:
        combatant = self.find(id)
        if combatant.monster:
            raise Refused("not_a_player", f"{combatant.name} is a monster. {otherwise}", about=[id])
        return combatant
