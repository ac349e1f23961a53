"""A fight on the count.

No declared action is ever due below the count, and the defeated hold only one that is due on it. The first in `order`
can always resolve, since only a greater reach holds an attack back. So a running fight can always go on.
"""

from upcount.rules.fight import Combatant, Fight, reach_of
from upcount.rules.names import fold
from upcount.rules.wording import called
from upcount_schemas.events import Declared
from upcount_schemas.rulesets import ActionRule, CountRuleset
from upcount_schemas.state import Stance
from upcount_schemas.values import Roll

ATTACK = "attack"
SPELL = "spell"
SWIFT = "swift"
UNLISTED = ActionRule(cost=0)
"""The rule of an ability, and of an action that the GM has named and priced on the spot."""


class CountCombatant(Combatant, frozen=True, kw_only=True):
    """`ready_at` is None until its side has rolled.

    `opening_on` and `rolled_on` hold the count on which its opening and its `cost_rolls` are good, so that both lapse
    by themselves. `declaration` numbers its action among all declared, and `provoked` lists who has reacted to it.
    """

    ready_at: int | None = None
    waiting: bool = False
    until: int | None = None
    until_enemy: bool = False
    declaration: int = 0
    provoked: tuple[str, ...] = ()
    opening_on: int | None = None
    cost_rolls: tuple[Roll, ...] = ()
    rolled_on: int | None = None

    @property
    def stance(self) -> Stance:
        if self.defeated:
            return "defeated"
        if self.action is not None:
            return "acting"
        if self.incapacitated:
            return "incapacitated"
        return "waiting" if self.waiting else "undeclared"


class CountFight(Fight[CountCombatant, CountRuleset], tag="count"):
    """`side_values` has each side that has rolled, by its folded name, with its value.

    `any_until_enemy` says that someone has waited for an enemy, which spares other fights a search at each command.
    """

    count: int = 1
    side_values: tuple[tuple[str, int], ...] = ()
    declarations: int = 0
    any_until_enemy: bool = False

    @property
    def now(self) -> int:
        return self.count

    def moment_at(self, time: int) -> str:
        return f"Count {time}"

    @property
    def had_two_sides(self) -> bool:
        return len({side for side, _ in self.side_values}.union(map(fold, self.sides))) > 1

    @property
    def position(self) -> dict[str, int | str | None]:
        return {"count": self.count}

    def end_of(self, rounds: int) -> tuple[int, str | None]:
        return self.count + rounds * self.ruleset.ticks_per_round, None

    def lands_now(self, action: Declared) -> bool:
        """One count is one moment, so only a longer reach stops what is due on it."""
        return due_of(action) <= self.count

    def can_break(self, action: Declared) -> bool:
        return action.interruptible and not self.lands_now(action)

    def damage_disrupts(self, action: Declared) -> bool:
        return self.ruleset.disruption == "damage" and self.can_break(action)

    def side_value(self, side: str) -> int | None:
        return dict(self.side_values).get(fold(side))

    def rule_of(self, action: Declared) -> ActionRule:
        return UNLISTED if action.ability else self.ruleset.actions.get(action.action or "", UNLISTED)

    def whose_action(self, action: Declared) -> str:
        """`Ann's charge`, for a refusal."""
        return f"{self.combatants[action.actor].name}'s {called(action)}"

    def starts_on(self, actor: CountCombatant) -> int:
        """The count from which a new action of theirs would run."""
        return actor.ready_at if actor.ready_at is not None and actor.ready_at > self.count else self.count

    def has_opening(self, actor: CountCombatant) -> bool:
        return actor.opening_on == self.count

    def awaiting(self) -> list[CountCombatant]:
        return [one for one in self.combatants.values() if one.action is None and not one.waiting and one.can_act]

    def order(self) -> list[Declared]:
        """The declared actions by `due`, then greater melee reach, then earlier declaration."""
        return _in_order([one for one in self.combatants.values() if one.action])

    def due_now(self) -> list[Declared]:
        count = self.count
        due = [one for one in self.combatants.values() if one.action and one.action.due == count]
        return _in_order(due) if due else []


def _in_order(actors: list[CountCombatant]) -> list[Declared]:
    if len(actors) == 1 and (only := actors[0].action):
        return [only]
    places = [(action.due, -reach_of(action), one.declaration, action) for one in actors if (action := one.action)]
    places.sort()
    return [place[-1] for place in places]


def due_of(action: Declared) -> int:
    """Its `due` as a number. The field is optional for the sake of rounds, and is always set on the count."""
    return action.due or 0
