"""What a campaign's log holds. All of it is a storage format, so nothing here has limits."""

from typing import Any

import msgspec
from msgspec import Raw, Struct

from upcount_schemas.campaigns import LastingCondition, Section
from upcount_schemas.sheets import Sheet
from upcount_schemas.systems import Switch
from upcount_schemas.values import Fate, RestKind, Sender, TableDice

NOTHING = Raw(b"null")


class CampaignSettings(Struct, frozen=True):
    name: str
    ruleset: str | dict[str, Any]
    switches: tuple[Switch, ...] = ()
    table_dice: TableDice = "gm"
    player_upkeep: bool = False


class HeroRecord(Struct, frozen=True, omit_defaults=True):
    """All that a hero takes from one fight to the next."""

    sheet: Sheet
    conditions: tuple[LastingCondition, ...] = ()
    defeated: bool = False
    fate: Fate | None = None
    death_successes: int = 0
    death_failures: int = 0


class FightFigures(Struct, frozen=True, omit_defaults=True):
    """One hero's part of a fight's report."""

    defeated: bool = False
    actions: int = 0
    hits: int = 0
    misses: int = 0
    damage_dealt: int = 0
    damage_taken: int = 0
    healing_done: int = 0
    critical_hits: int = 0
    dice_rolled: int = 0
    luck: float | None = None


class BaseEvent(Struct, frozen=True, omit_defaults=True, tag_field="type"):
    pass


class Created(BaseEvent, frozen=True, tag="created"):
    format: int
    settings: CampaignSettings


class Configured(BaseEvent, frozen=True, tag="configured"):
    settings: CampaignSettings
    was: CampaignSettings


class Saved(BaseEvent, frozen=True, tag="saved"):
    """A hero, monster, ability or plan went from `was` to `value`. Null means that there is none."""

    section: Section
    key: str
    name: str
    value: Raw
    was: Raw


class Rested(BaseEvent, frozen=True, tag="rested"):
    """What it restores follows, as `saved` events."""

    kind: RestKind
    heroes: tuple[str, ...]


class MonstersImported(BaseEvent, frozen=True, tag="monsters_imported"):
    """The monsters follow, as `saved` events."""

    filename: str


class Reverted(BaseEvent, frozen=True, tag="reverted"):
    """The events that take back the step which ended at `version` follow."""

    version: int


class FightOpened(BaseEvent, frozen=True, tag="fight_opened"):
    """From here on, the fight has these heroes."""

    encounter: str
    name: str
    heroes: tuple[str, ...]
    plan: str | None = None
    predecessor: str | None = None


class HeroesJoined(BaseEvent, frozen=True, tag="heroes_joined"):
    encounter: str
    heroes: tuple[str, ...]


class FightSettled(BaseEvent, frozen=True, tag="fight_settled"):
    """The heroes return as they stood at the fight's `head`, which is empty if its log was lost."""

    encounter: str
    head: str
    heroes: dict[str, Raw] = {}
    figures: dict[str, FightFigures] = {}
    others: tuple[str, ...] = ()


class FightReopened(BaseEvent, frozen=True, tag="fight_reopened"):
    """The fight has its heroes again, so that its ending can be undone."""

    encounter: str


class FightDeleted(BaseEvent, frozen=True, tag="fight_deleted"):
    encounter: str


class Deleted(BaseEvent, frozen=True, tag="deleted"):
    pass


class Restored(BaseEvent, frozen=True, tag="restored"):
    pass


class Imported(BaseEvent, frozen=True, tag="imported"):
    """`encounters` gives each fight's id on this service. A fight that it leaves out didn't come along."""

    encounters: dict[str, str]


Event = (
    Created
    | Configured
    | Saved
    | Rested
    | MonstersImported
    | Reverted
    | FightOpened
    | HeroesJoined
    | FightSettled
    | FightReopened
    | FightDeleted
    | Deleted
    | Restored
    | Imported
)


class CampaignStep(Struct, frozen=True):
    """One entry of the log. `step` is the number of its first event, as in an encounter's."""

    step: int
    at: str
    by: Sender
    events: tuple[Event, ...]

    @property
    def version(self) -> int:
        return self.step + len(self.events) - 1


decode_step = msgspec.json.Decoder(CampaignStep).decode
decode_hero = msgspec.json.Decoder(HeroRecord).decode


def value_of(raw: Raw) -> bytes | None:
    return None if raw == NOTHING else bytes(raw)
