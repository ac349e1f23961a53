"""Bodies of the routes under /v1/encounters."""

from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta

from upcount_schemas.choices import Choices
from upcount_schemas.events import Event
from upcount_schemas.problems import Skipped
from upcount_schemas.rulesets import Ruleset
from upcount_schemas.sheets import NewCombatant
from upcount_schemas.state import State
from upcount_schemas.tokens import OwnSeat
from upcount_schemas.values import MAX_COMBATANTS, Ids, Input, Name, Output, Status, SystemName, TableDice


class NewCoop(Input, frozen=True):
    coop: Name
    members: Ids
    favor: Ids = ()


class NewEncounter(Input, frozen=True):
    """`ruleset` is a preset's name, or `{extends: PRESET, ...}` with keys to merge over it (null removes one).

    `party` names the side that the players are on; left out, it is the side `party`. With `player_upkeep`, players keep
    up their own hit points, resources and conditions.
    """

    name: Name
    ruleset: Name | dict[str, Any]
    combatants: Annotated[tuple[NewCombatant, ...], Meta(max_length=MAX_COMBATANTS)] = ()
    coops: Annotated[tuple[NewCoop, ...], Meta(max_length=MAX_COMBATANTS)] = ()
    table_dice: TableDice = "gm"
    party: Name | None = None
    player_upkeep: bool = False


class NextEncounter(Input, frozen=True):
    """The evening's next fight, with the combatants in `keep` as they stand."""

    name: Name
    keep: Ids = ()


class NewFork(Input, frozen=True):
    """A copy that goes on from `version`. With no `name`, it keeps the name that the fight had then."""

    version: Annotated[int, Meta(ge=1)]
    name: Name | None = None


class Opened(Output, frozen=True):
    """A new encounter. The GM's token is shown only here."""

    id: str
    version: int
    gm_token: str
    state: State


class Summary(Output, frozen=True):
    """`origin` is the encounter that this one was forked from, and `campaign` the campaign that it is in."""

    id: str
    name: str
    system: SystemName
    ruleset: str
    status: Status
    created_at: str
    origin: str | None = None
    campaign: str | None = None


class EncounterPage(Output, frozen=True):
    """Newest first. `next` is the `cursor` of the following page."""

    encounters: tuple[Summary, ...]
    next: str | None


class StepSummary(Output, frozen=True):
    """`text` tells a step in one line, along with any steps that continue it."""

    step: int
    text: str


class UndoPreview(Output, frozen=True):
    """What `undo` would take back and `redo` would put back, as of `version`."""

    version: int
    undo: StepSummary | None = None
    redo: StepSummary | None = None


class PatchOperation(Output, frozen=True):
    """One operation of a JSON Patch (RFC 6902). A `remove` has no `value`."""

    op: Literal["add", "remove", "replace"]
    path: str
    value: Any = UNSET


class SeatView(Output, frozen=True):
    """The fight as one seat sees it now, and what that seat may do.

    It has either the whole `state`, or a `patch` that makes it from the state that the client already has. `tag` names
    the resulting state: send it as `View-Since` to get the next view as a patch. A spectator has no `choices`, and
    a stream can be asked to leave them out. Only a GM has an `undo_preview`.
    """

    tag: str
    seat: OwnSeat
    state: State | None = None
    patch: tuple[PatchOperation, ...] | None = None
    choices: Choices | None = None
    undo_preview: UndoPreview | None = None


class Applied(Output, frozen=True):
    """What a step did. `state` is left out on `Prefer: return=minimal`, and where there is a `view`."""

    version: int
    events: tuple[Event, ...]
    skipped: tuple[Skipped, ...]
    state: State | None = None
    view: SeatView | None = None


class EventPage(Output, frozen=True):
    """`next` is the `after` of the following page."""

    events: tuple[Event, ...]
    next: int | None


class Presets(Output, frozen=True):
    rulesets: tuple[Ruleset, ...]


class Probe(Output, frozen=True):
    status: str
    version: str
