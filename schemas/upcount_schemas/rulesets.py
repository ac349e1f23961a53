"""Every number of each system. An encounter keeps its whole ruleset in its first event."""

from typing import Literal

from upcount_schemas.games import Game
from upcount_schemas.sheets import Weapon
from upcount_schemas.stored import stored
from upcount_schemas.values import Amount, Formula, Input, Kind, Name, Number, Whole


class GameOptions(Input, frozen=True, kw_only=True, tag_field="system"):
    """With a `game`, or with `convert_stats`, a figure that a sheet lacks is worked out from the other system's."""

    game: Game | None = None
    convert_stats: bool = False


class BaseRuleset(GameOptions, frozen=True, gc=True, weakref=True):
    name: Name
    description: str
    class_aliases: dict[Name, Name]
    attack_roll: Name


@stored
class ActionRule(Input, frozen=True):
    """An action of the count system. `range` limits a weapon action to melee or ranged weapons."""

    cost: Formula
    kind: Kind = "other"
    range: Literal["melee", "ranged"] | None = None
    defense: Number = 0
    to_hit: Number = 0
    interruptible: bool = False
    minor: bool = False
    provokes: bool = False


@stored
class ReactionRule(Input, frozen=True):
    delay: Amount


@stored
class CloseQuarters(Input, frozen=True):
    """The penalty to hit for a melee mode whose reach is above both `reach` and the target's shortest."""

    reach: Whole
    to_hit: Number


@stored
class RefocusDelays(Input, frozen=True):
    """By distance to the new target; `reaction` is added where a reaction turns the action on its provoker."""

    adjacent: Whole
    near: Whole
    far: Whole
    reaction: Whole


@stored
class CountRuleset(BaseRuleset, frozen=True, tag="count"):
    side_roll: Formula
    actions: dict[Name, ActionRule]
    weapons: dict[Name, Weapon]
    reactions: dict[Name, ReactionRule]
    class_costs: dict[Name, dict[Kind, Number]]
    least_cost: Amount
    minor_cost: Whole
    ticks_per_willpower: Amount
    disruption: Literal["damage", "manual"]
    close_quarters: CloseQuarters
    refocus: RefocusDelays
    ticks_per_round: Amount = 6
    follow_up: Amount = 1


@stored
class SneakAttack(Input, frozen=True):
    to_hit: Number
    damage_multiplier: Amount


@stored
class CoopRuleset(BaseRuleset, frozen=True, tag="coop"):
    pool_ability: Literal["luck", "dex"]
    ability_per_die: Amount
    pool_die: Amount
    enemy_base: Number
    regroup_penalty: Whole
    round_seconds: Whole
    default_ac: Number
    default_thac0: Number
    masteries: dict[Name, Whole]
    fighter_multiplier: Amount
    moves_per_damage_bonus: Amount
    sneak: SneakAttack
    effect_roll: Formula


@stored
class PlainRuleset(BaseRuleset, frozen=True, tag="plain"):
    """`by` says who rolls: each combatant once, or each side at every round."""

    initiative_roll: Name
    by: Literal["combatant", "side"]
    round_seconds: Whole


Ruleset = CountRuleset | CoopRuleset | PlainRuleset
