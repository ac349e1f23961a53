"""Bodies of the routes under /v1/campaigns."""

from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, UnsetType

from upcount_schemas.abilities import Ability, ConditionRule, Modifiers, RepeatSave
from upcount_schemas.encounters import NewCoop
from upcount_schemas.rulesets import Ruleset
from upcount_schemas.sheets import Changes, Sheet
from upcount_schemas.state import Health
from upcount_schemas.stored import request, stored
from upcount_schemas.systems import Switch
from upcount_schemas.values import (
    MAX_COMBATANTS,
    MAX_ITEMS,
    Fate,
    Id,
    Ids,
    Input,
    Name,
    Output,
    RestKind,
    Sender,
    Status,
    TableDice,
)

MAX_HEROES = 100
MAX_MONSTERS = 20_000
MAX_ABILITIES = 5_000
MAX_PLANS = 1_000
MAX_PLAN_NOTES = 20_000
MAX_SAVED_BYTES = 48 * 2**20
"""Of a campaign's monsters, abilities and plans together, as JSON."""
MAX_FIGHTS = 5_000
MAX_UNFINISHED_FIGHTS = 20
MAX_CAMPAIGN_BYTES = 256 * 2**20
"""Of a campaign's own log."""
MAX_CAMPAIGN_IMPORT_BYTES = 2**30

Switches = Annotated[tuple[Switch, ...], Meta(max_length=MAX_ITEMS)]
WrittenRuleset = Name | dict[str, Any]
"""A preset's name, or `{extends: PRESET, ...}`, as for an encounter."""
Rows = Annotated[tuple[dict[str, Any], ...], Meta(max_length=MAX_COMBATANTS)]
"""Combatants as they join a fight. One may be `{from: ID, side, ...}`: a monster, with those fields over it."""
Coops = Annotated[tuple[NewCoop, ...], Meta(max_length=MAX_COMBATANTS)]
Section = Literal["party", "monsters", "abilities", "plans"]


class NewCampaign(Input, frozen=True):
    """`switches` apply under the ruleset's own keys. Each fight begins with `table_dice` and `player_upkeep`."""

    name: Name
    ruleset: WrittenRuleset
    switches: Switches = ()
    table_dice: TableDice = "gm"
    player_upkeep: bool = False


class CampaignChanges(Input, frozen=True):
    """Fields to replace whole. No fight that is already open is altered."""

    name: Name | UnsetType = UNSET
    ruleset: WrittenRuleset | UnsetType = UNSET
    switches: Switches | UnsetType = UNSET
    table_dice: TableDice | UnsetType = UNSET
    player_upkeep: bool | UnsetType = UNSET


class CampaignFromFight(Input, frozen=True):
    """`party` is by default everyone on the party's side."""

    name: Name
    party: Ids | None = None


class OpenedCampaign(Output, frozen=True):
    """A new campaign. The GM's token is shown only here."""

    id: str
    version: int
    gm_token: str


@stored
class LastingCondition(Input, frozen=True):
    """A condition with no end in sight. It does what the game says of its name, with these over that."""

    name: Name
    modifiers: Modifiers | None = None
    effects: ConditionRule | None = None
    repeat_save: RepeatSave | None = None


LastingConditions = Annotated[tuple[LastingCondition, ...], Meta(max_length=MAX_ITEMS)]


class Hero(Sheet, frozen=True):
    """A sheet as it stands. `encounter` is the unfinished fight that the hero is in."""

    id: str = ""
    conditions: tuple[LastingCondition, ...] = ()
    defeated: bool = False
    fate: Fate | None = None
    encounter: str | None = None
    health: Health | None = None


@request
class NewHero(Sheet, frozen=True):
    """A hero as it is read can be sent back, though its `encounter` and `health` are worked out afresh.

    With no `side`, it joins the rest of the party's.
    """

    side: Name = UNSET  # type: ignore[assignment]
    id: Id | None = None
    conditions: LastingConditions = ()
    defeated: bool = False
    fate: Fate | None = None
    encounter: Id | None = None
    health: Health | None = None


@request
class HeroChanges(Changes, frozen=True):
    """Fields to replace whole. Null clears one. Raising `hp` brings a fallen hero back."""

    conditions: LastingConditions | UnsetType = UNSET
    defeated: bool | UnsetType = UNSET


class CampaignState(Output, frozen=True):
    """`current` is the unfinished fight that the reader's hero is in, or else the latest. Between fights it is null.

    Of the ruleset, a player gets only the name of the preset. Of another's hero, it gets the id, name and side.
    """

    id: str
    version: int
    name: str
    ruleset: str | dict[str, Any]
    switches: tuple[Switch, ...]
    table_dice: TableDice
    player_upkeep: bool
    party: tuple[Hero, ...]
    current: str | None


class CampaignSummary(Output, frozen=True):
    id: str
    name: str
    created_at: str
    deleted: bool = False


class CampaignPage(Output, frozen=True):
    """Newest first. `next` is the `cursor` of the following page."""

    campaigns: tuple[CampaignSummary, ...]
    next: str | None


class HouseRules(Output, frozen=True):
    """The whole ruleset that the next fight will get."""

    ruleset: Ruleset


@request
class NewMonster(Sheet, frozen=True):
    """Any sheet. Its `side`, `group` and `opponent` belong to a fight, and aren't kept."""

    side: Name = UNSET  # type: ignore[assignment]


class Plan(Input, frozen=True):
    """An encounter that is prepared ahead. Its monsters are copied when it is opened. A listing gives its `id`."""

    name: Name
    combatants: Rows = ()
    notes: Annotated[str, Meta(max_length=MAX_PLAN_NOTES)] | None = None
    id: Id | None = None


class Plans(Output, frozen=True):
    """In the order in which they were made."""

    plans: tuple[Plan, ...]


class SavedAbility(Output, frozen=True):
    id: str
    ability: Ability


class AbilityPage(Output, frozen=True):
    abilities: tuple[SavedAbility, ...]
    next: str | None


class MonstersAdded(Output, frozen=True):
    added: int
    warnings: tuple[str, ...]


class NewFight(Input, frozen=True):
    """`party` lists the heroes who take part: by default, all but the dead. `combatants` join after the `plan`'s."""

    name: Name | None = None
    plan: Id | None = None
    combatants: Rows = ()
    party: Ids | None = None
    coops: Coops = ()


class Reinforcements(Input, frozen=True):
    """Who joins a fight: a `plan`'s combatants, other `combatants`, and heroes of the `party` who sat out."""

    plan: Id | None = None
    combatants: Rows = ()
    party: Ids = ()


class NewRest(Input, frozen=True):
    """`party` lists the heroes who rest: by default, all."""

    kind: RestKind
    party: Ids | None = None


class FightSummary(Output, frozen=True):
    """`party` has its heroes' ids, and `others` the names of everyone else, once for each group."""

    id: str
    name: str
    status: Status
    created_at: str
    party: tuple[str, ...]
    others: tuple[str, ...]
    plan: str | None = None


class FightPage(Output, frozen=True):
    """Newest first. `next` is the `cursor` of the following page."""

    encounters: tuple[FightSummary, ...]
    next: str | None


class HeroFigures(Output, frozen=True):
    """The sums of a hero's figures in the reports of its `fights`. `defeats` counts those that ended with it down."""

    id: str
    name: str
    fights: int
    defeats: int
    actions: int
    hits: int
    misses: int
    damage_dealt: int
    damage_taken: int
    healing_done: int
    critical_hits: int
    dice_rolled: int
    luck: float | None


class PartyFigures(Output, frozen=True):
    party: tuple[HeroFigures, ...]


class CampaignChange(Output, frozen=True):
    """One step of a campaign's log, which brought it to `version`. `revertible` says if it can be taken back now."""

    version: int
    at: str
    by: Sender
    type: str
    text: str
    revertible: bool


class ChangePage(Output, frozen=True):
    """Newest first. `next` is the `before` of the following page."""

    changes: tuple[CampaignChange, ...]
    next: int | None
