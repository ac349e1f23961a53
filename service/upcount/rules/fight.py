"""The state that every system shares.

Combatants are frozen and a fight is not: whoever evolves a fight owns a `copy()` of it, which is cheap because the
copies share their combatants. A fight that has been handed on is never changed again.
"""

from collections.abc import Callable
from typing import Any, Generic, Self, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from upcount.rules.names import fold, hint
from upcount.rules.refusal import Refused
from upcount_schemas.abilities import ConditionRule
from upcount_schemas.events import Declared
from upcount_schemas.games import Game
from upcount_schemas.rulesets import BaseRuleset
from upcount_schemas.sheets import About, Sheet
from upcount_schemas.state import Condition
from upcount_schemas.values import Fate, OwedSave, Status, TableDice

T = TypeVar("T")

DEFAULT_PARTY = "party"


class Combatant(Struct, frozen=True, kw_only=True, omit_defaults=True, dict=True):
    """`action` is its declaration, amended by whatever has happened to it since.

    `successes` and `failures` are of its death saves. `regeneration_stopped` lasts until its next upkeep.
    """

    id: str
    sheet: Sheet
    defeated: bool = False
    conditions: tuple[Condition, ...] = ()
    action: Declared | None = None
    last_attack: Declared | None = None
    proposal: str | None = None
    proposal_is_secret: bool = False
    owed: tuple[OwedSave, ...] = ()
    concentrating: str | None = None
    concentrating_in_secret: bool = False
    fate: Fate | None = None
    successes: int = 0
    failures: int = 0
    regeneration_stopped: bool = False
    stays_down: bool = False

    @property
    def name(self) -> str:
        return self.sheet.name

    @property
    def side(self) -> str:
        return self.sheet.side

    @property
    def last_target(self) -> str | None:
        return self.last_attack.target if self.last_attack else None

    @property
    def effects_of_conditions(self) -> list[ConditionRule]:
        return [condition.effects for condition in self.conditions if condition.effects] if self.conditions else []

    @property
    def incapacitated(self) -> bool:
        return any(effects.incapacitates for effects in self.effects_of_conditions) if self.conditions else False

    @property
    def can_act(self) -> bool:
        return not self.defeated and not (self.conditions and self.incapacitated)

    @property
    def fled(self) -> bool:
        return any(effects.out_of_fight for effects in self.effects_of_conditions) if self.conditions else False

    @property
    def can_get_up(self) -> bool:
        """Whether it is down, and its regeneration will bring it back."""
        regeneration = self.sheet.regeneration
        if not self.defeated or regeneration is None or not regeneration.revives or self.sheet.hp is None:
            return False
        return not (self.regeneration_stopped or self.stays_down or self.fate == "dead")

    @property
    def can_be_harmed(self) -> bool:
        return not self.defeated or self.fate in ("dying", "stable") or self.can_get_up

    def modifier(self, number: str) -> int:
        """What its conditions add to `defense`, `ac`, `to_hit` or `cost`."""
        if not self.conditions:
            return 0
        return sum(getattr(condition.modifiers, number) for condition in self.conditions if condition.modifiers)

    def memoized_view(self, circumstances: object, view: Callable[..., T], *arguments: object) -> T:
        """`view(*arguments)`, made again only if `circumstances`, all that it reads beyond this combatant, differ.

        A step replaces few combatants, so most of a state is the same as the last.
        """
        views: dict[Any, tuple[object, T]] = self.__dict__
        kept = views.get(view)
        if kept is None or kept[0] != circumstances:
            kept = views[view] = circumstances, view(*arguments)
        return kept[1]


C = TypeVar("C", bound=Combatant)
R = TypeVar("R", bound=BaseRuleset)


class Fight(Struct, Generic[C, R], kw_only=True, tag_field="system"):
    """`last_step` is the latest step in force. `undone` is the step to redo, with the version that it restores.

    `morale_checks` has each side that has had to check its morale, with the cause. `any_timed_condition` says that
    someone has had one, which spares other fights a search at each turn. The methods that raise `NotImplementedError`
    are all that shared rules need to know of a system's time.

    A system's own fields must be immutable values, since `copy()` is shallow but for `combatants`.
    """

    name: str
    ruleset: R
    table_dice: TableDice
    party: str = DEFAULT_PARTY
    player_upkeep: bool = False
    status: Status = "setup"
    combatants: dict[str, C] = {}
    departed: frozenset[str] = frozenset()
    last_step: int | None = None
    undone: tuple[int, int] | None = None
    morale_checks: frozenset[tuple[str, str]] = frozenset()
    any_timed_condition: bool = False

    @property
    def now(self) -> int:
        """The count or the round. In setup it is 1."""
        raise NotImplementedError

    def moment_at(self, time: int) -> str:
        """A count or a round, in words: `Count 13`."""
        raise NotImplementedError

    @property
    def had_two_sides(self) -> bool:
        """Whether there has been a fight to win."""
        raise NotImplementedError

    @property
    def position(self) -> dict[str, int | str | None]:
        """What a command's `expect` is compared with, by field."""
        raise NotImplementedError

    def end_of(self, rounds: int) -> tuple[int, str | None]:
        """When something that lasts so many rounds from now ends: the count or round, and any turn within it."""
        raise NotImplementedError

    def lands_now(self, action: Declared) -> bool:
        """Whether it is so close to landing that what befalls its actor can't stop it."""
        return False

    def damage_disrupts(self, action: Declared) -> bool:
        return False

    def complete(self, sheet: Sheet) -> Sheet:
        """A sheet that is joining, with anything filled in that this system can't do without."""
        return sheet

    @property
    def moment(self) -> str:
        """Where the fight stands, in words."""
        return "Setup" if self.status == "setup" else self.moment_at(self.now)

    @property
    def reads_bare_damage(self) -> bool:
        return self.converts

    @property
    def game(self) -> Game | None:
        return self.ruleset.game

    @property
    def sides(self) -> list[str]:
        """In joining order."""
        return list(dict.fromkeys(combatant.side for combatant in self.combatants.values()))

    @property
    def sides_left(self) -> list[str]:
        """The sides that still have someone in the fight, or the first two of them."""
        sides: list[str] = []
        for one in self.combatants.values():
            if one.sheet.side not in sides and (one.can_get_up if one.defeated else not one.fled):
                sides.append(one.sheet.side)
                if len(sides) == 2:
                    break
        return sides

    @property
    def decided(self) -> bool:
        return len(self.sides_left) < 2 and self.had_two_sides

    @property
    def converts(self) -> bool:
        return converts(self.ruleset)

    def is_party(self, side: str) -> bool:
        return fold(side) == fold(self.party)

    def copy(self) -> Self:
        return replace(self, combatants=self.combatants.copy())

    def update(self, id: str, **changes: Any) -> None:
        self.combatants[id] = replace(self.combatants[id], **changes)

    def update_sheet(self, id: str, **changes: Any) -> None:
        combatant = self.combatants[id]
        self.combatants[id] = replace(combatant, sheet=replace(combatant.sheet, **changes))

    def find(self, id: str) -> C:
        if id not in self.combatants:
            raise Refused("unknown_combatant", f'There is no "{id}" in this fight.{hint(id, self.combatants)}')
        return self.combatants[id]

    def standing(self, id: str) -> C:
        combatant = self.find(id)
        if combatant.defeated:
            raise Refused("defeated", f"{combatant.name} is defeated.", about=[id])
        return combatant

    def able(self, id: str) -> C:
        combatant = self.find(id)
        if combatant.defeated or (combatant.conditions and combatant.incapacitated):
            self.standing(id)
            cause = next(one.name for one in combatant.conditions if one.effects and one.effects.incapacitates)
            raise Refused("incapacitated", f"{combatant.name} is {cause}, and can't act.", about=[id])
        return combatant

    def attackable(self, id: str) -> C:
        """One who stands, or who is down and may yet be finished off."""
        combatant = self.find(id)
        return combatant if not combatant.defeated or combatant.can_be_harmed else self.standing(id)

    def free_to_declare(self, id: str) -> C:
        combatant = self.able(id)
        if combatant.action is not None:
            detail = f"{combatant.name} has already declared an action. Resolve or cancel it first."
            raise Refused("already_declared", detail, about=[id])
        return combatant

    def action_of(self, id: str) -> Declared:
        combatant = self.find(id)
        if combatant.action is None:
            raise Refused("no_action", f"{combatant.name} has declared no action.", about=[id])
        return combatant.action

    def group(self, name: str) -> list[C]:
        members = [combatant for combatant in self.combatants.values() if combatant.sheet.group == name]
        if not members:
            groups = dict.fromkeys(other.sheet.group for other in self.combatants.values() if other.sheet.group)
            raise Refused("unknown_combatant", f'There is no group "{name}" in this fight.{hint(name, groups)}')
        return members

    def target_lost(self, action: Declared) -> bool:
        """Whether this is an attack whose target is defeated or gone."""
        if action.target is None:
            return False
        target = self.combatants.get(action.target)
        if (target is not None and not target.defeated) or not is_attack(action):
            return False
        return target is None or not (action.finishing and target.can_be_harmed)

    def class_of(self, combatant: C) -> str | None:
        """Its class by the ruleset's name for it: a rogue is a thief."""
        if combatant.sheet.class_ is None:
            return None
        written = fold(combatant.sheet.class_)
        return self.ruleset.class_aliases.get(written, written)


AnyFight = Fight[Any, Any]


def is_attack(action: Declared) -> bool:
    """Whether it has one target at most, who must be there to be hit. Each strike of a routine counts as one."""
    if action.ability is None:
        return action.kind == "weapon"
    return action.ability.attack is not None or action.routine is not None


def reach_of(action: Declared) -> int:
    """0, unless it is a melee attack."""
    reaching = action.ability or action.strike
    return reaching.reach if action.melee and reaching else 0


def converts(ruleset: BaseRuleset) -> bool:
    """Whether a figure that a sheet lacks is worked out from the other system's."""
    return ruleset.convert_stats or ruleset.game is not None


def is_read(ruleset: BaseRuleset, about: About) -> bool:
    """Whether a fight on this ruleset reads a field of a sheet."""
    if about.game is not None and ruleset.game is not None and getattr(ruleset.game, about.game):
        return True
    if not about.systems:
        return about.game is None
    return ruleset.__struct_config__.tag in about.systems or (about.converts and converts(ruleset))
