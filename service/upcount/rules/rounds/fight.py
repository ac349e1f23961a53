"""A fight in rounds, as it stands."""

from typing import Any, Generic, TypeVar

from upcount.rules.fight import Combatant, Fight, R
from upcount.rules.refusal import Refused


class RoundsCombatant(Combatant, frozen=True, kw_only=True):
    """`reacted_in` is the round of its last reaction that used nothing up."""

    reacted_in: int = 0


C = TypeVar("C", bound=RoundsCombatant)


class RoundsFight(Fight[C, R], Generic[C, R], kw_only=True):
    """`order` is this round's, less those who have dropped out; the first `begun` of them have had or have the turn.

    `early_upkeep` has those who have had this round's upkeep though their turn is still to come. `contested` remembers
    that there were two sides, once one of them may be gone.
    """

    round: int = 1
    order: tuple[str, ...] = ()
    begun: int = 0
    turn: str | None = None
    first_turn_passed: bool = False
    early_upkeep: frozenset[str] = frozenset()
    contested: bool = False

    @property
    def now(self) -> int:
        return self.round

    def moment_at(self, time: int) -> str:
        return f"Round {time}"

    @property
    def had_two_sides(self) -> bool:
        return self.contested or len({combatant.side for combatant in self.combatants.values()}) > 1

    @property
    def position(self) -> dict[str, int | str | None]:
        turn = self.turn if self.status == "running" else None
        return {"round": None if self.status == "setup" else self.round, "turn": turn}

    @property
    def reads_bare_damage(self) -> bool:
        return True

    @property
    def turn_is_in_order(self) -> bool:
        """False where nobody has the turn, or its holder has dropped out."""
        return self.begun > 0 and self.order[self.begun - 1 : self.begun] == (self.turn,)

    def end_of(self, rounds: int) -> tuple[int, str | None]:
        return self.round + rounds, self.turn

    def on_turn(self, id: str) -> C:
        combatant = self.find(id)
        if self.turn != id:
            holder = self.combatants.get(self.turn or "")
            whose = f" It is {holder.name}'s." if holder and not holder.sheet.hidden else ""
            raise Refused("not_your_turn", f"It isn't {combatant.name}'s turn.{whose}", about=[id])
        return combatant


AnyRoundsFight = RoundsFight[Any, Any]
