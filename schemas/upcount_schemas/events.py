"""What has happened in an encounter.

These names and fields are a storage format: add to them, and never rename or reinterpret one. An event records what
was decided, so that replay needs neither dice nor rules. A field that players may not see has a default, because
their copy of the event leaves it out.
"""

from typing import Literal

from msgspec import field

from upcount_schemas.abilities import Ability, ConditionRule, Modifiers, RepeatSave
from upcount_schemas.rulesets import Ruleset
from upcount_schemas.sheets import Mode, Sheet
from upcount_schemas.values import Fate, Kind, Output, OwedSave, Part, RestKind, Roll, Sender, SystemName, TableDice

FORMAT = 1


class Loss(Output, frozen=True):
    """Hit points that a combatant lost, temporary ones included, and the `hp` that it has left."""

    target: str
    amount: int | None = None
    hp: int | None = None


class BaseEvent(Output, frozen=True, kw_only=True, tag_field="type"):
    """These fields are filled in when an event is served. `text` tells it in a GM's words, where it needs telling.

    `losses` lists everyone who lost hit points by this event, whatever its type.
    """

    seq: int = 0
    step: int = 0
    at: str = ""
    by: Sender | None = None
    moment: str = ""
    text: str = ""
    losses: tuple[Loss, ...] = ()


class SaveResult(Output, frozen=True):
    """A saving throw. Its `total` had to reach `needed`, or for morale, not pass it.

    One that has no `total` was settled by the table, or failed by a condition. `resisted` says that a legendary
    resistance turned it, and `can_resist` that one could have.
    """

    success: bool
    stat: str | None = None
    total: int | None = None
    needed: int | None = None
    resisted: bool = False
    can_resist: bool = False


class Result(Output, frozen=True):
    """What an action did to one combatant. The attack's `total` had to reach `needed`.

    `hp` and `temp_hp` are what it has left, where they changed. `why` explains damage that isn't just as it was rolled.
    """

    target: str
    hit: bool | None = None
    total: int | None = None
    needed: int | None = None
    damage: int | None = None
    heal: int | None = None
    hp: int | None = None
    felled: bool = False
    critical: bool = False
    save: SaveResult | None = None
    temp_hp: int | None = None
    why: str | None = None
    stops_regeneration: bool = False


# The encounter and its log


class Created(BaseEvent, frozen=True, tag="created"):
    """The first event. `seed_hash` commits the service to its dice."""

    format: int
    name: str
    system: SystemName
    table_dice: TableDice
    seed_hash: str
    ruleset: Ruleset | None = None
    predecessor: str | None = None
    party: str | None = None
    player_upkeep: bool = False


class Configured(BaseEvent, frozen=True, tag="configured"):
    """Only what changed is given."""

    party: str | None = None
    table_dice: TableDice | None = None
    player_upkeep: bool | None = None


class Renamed(BaseEvent, frozen=True, tag="renamed"):
    name: str


class Started(BaseEvent, frozen=True, tag="started"):
    pass


class Ended(BaseEvent, frozen=True, tag="ended"):
    """The fight is over, and the seed of its dice is revealed."""

    seed: str | None = None


class Noted(BaseEvent, frozen=True, tag="noted"):
    note: str
    secret: bool = False


class NoteWithdrawn(BaseEvent, frozen=True, tag="note_withdrawn"):
    """From now on, the note with this `seq` is for the GM alone."""

    note: int


class Rolled(BaseEvent, frozen=True, tag="rolled"):
    """A free roll."""

    total: int
    rolls: tuple[Roll, ...] = ()
    label: str | None = None
    secret: bool = False


class Undone(BaseEvent, frozen=True, tag="undone"):
    """Step `undoes` is taken back: the fight stands as at version `restores`. A reopened fight has a new seed.

    Where later steps continued that one, they are taken back too, and `through` is the last of them.
    """

    undoes: int
    restores: int
    seed_hash: str | None = None
    through: int | None = None


class Redone(BaseEvent, frozen=True, tag="redone"):
    """Step `redoes` is put back: the fight stands as at version `restores`. Ending again reveals the seed.

    Where later steps continued that one, they are put back too, and `through` is the last of them.
    """

    redoes: int
    restores: int
    seed: str | None = None
    through: int | None = None


class Forked(BaseEvent, frozen=True, tag="forked"):
    """All before this is a copy of `origin`. From here the dice are fresh."""

    seed_hash: str | None = None
    origin: str | None = None


class Imported(BaseEvent, frozen=True, tag="imported"):
    """All before this came from an export. From here the dice are fresh."""

    seed_hash: str | None = None


class Continued(BaseEvent, frozen=True, tag="continued"):
    """The evening goes on in another encounter."""

    successor: str


class Relinked(BaseEvent, frozen=True, tag="relinked"):
    """The fight before or after this one was deleted. These are now its neighbors in the evening, where it has any."""

    predecessor: str | None = None
    successor: str | None = None


class Redacted(BaseEvent, frozen=True, tag="redacted"):
    """Stands in for an event that the viewer may not see. It has only `seq` and `step`."""


# Combatants


class Joined(BaseEvent, frozen=True, tag="joined"):
    """`rolls` are for its hit points."""

    actor: str
    sheet: Sheet
    rolls: tuple[Roll, ...] = ()


class Edited(BaseEvent, frozen=True, tag="edited"):
    """`sheet` is the whole sheet afterwards, and `changed` names the fields that differ."""

    actor: str
    sheet: Sheet
    changed: tuple[str, ...] = ()


class Left(BaseEvent, frozen=True, tag="left"):
    actor: str


class Damaged(BaseEvent, frozen=True, tag="damaged"):
    """`amount` is what got through. `cause` names the condition, where it is ongoing damage."""

    target: str
    amount: int | None = None
    hp: int | None = None
    temp_hp: int | None = None
    why: str | None = None
    cause: str | None = None
    stops_regeneration: bool = False
    rolls: tuple[Roll, ...] = ()


class Healed(BaseEvent, frozen=True, tag="healed"):
    """`amount` is what it gained. With `temp_hp`, those are temporary hit points."""

    target: str
    amount: int | None = None
    hp: int | None = None
    temp_hp: int | None = None
    cause: Literal["regeneration", "rest"] | None = None
    rolls: tuple[Roll, ...] = ()


class RegenerationFailed(BaseEvent, frozen=True, tag="regeneration_failed"):
    """It doesn't regenerate this time. With `stays_down`, it won't get up again."""

    target: str
    stays_down: bool = False


class FateChanged(BaseEvent, frozen=True, tag="fate_changed"):
    """Where a fallen combatant's death saves now stand."""

    target: str
    fate: Fate
    successes: int = 0
    failures: int = 0


class Adjusted(BaseEvent, frozen=True, tag="adjusted"):
    """A resource changes by `change`, and has so much `left`. A recharge that fails changes it by 0."""

    actor: str
    resource: str | None = None
    change: int | None = None
    left: int | None = None
    cause: Literal["use", "refill", "rest"] | None = None
    rolls: tuple[Roll, ...] = ()


class Rested(BaseEvent, frozen=True, tag="rested"):
    """What the rest restores follows in its own events."""

    kind: RestKind
    targets: tuple[str, ...]


class Defeated(BaseEvent, frozen=True, tag="defeated"):
    """Follows whatever felled the combatant. A `blow` is a result of `resolved` or `reacted`."""

    target: str
    cause: Literal["blow", "hit_points", "decree"]


class Revived(BaseEvent, frozen=True, tag="revived"):
    target: str
    hp: int | None = None


class ConditionAdded(BaseEvent, frozen=True, tag="condition_added"):
    """The condition is gone once the count or round reaches `until`, or as that round reaches `turn`.

    `effects` are what it does beyond its `modifiers`. `source` is who holds it in place by concentrating.
    """

    target: str
    name: str
    until: int | None = None
    modifiers: Modifiers | None = None
    effects: ConditionRule | None = None
    turn: str | None = None
    repeat_save: RepeatSave | None = None
    source: str | None = None
    rolls: tuple[Roll, ...] = ()


class ConditionRemoved(BaseEvent, frozen=True, tag="condition_removed"):
    target: str
    name: str
    expired: bool = False


class ConditionSkipped(BaseEvent, frozen=True, tag="condition_skipped"):
    """The target is immune to it, or is `full`: at a limit on conditions."""

    target: str
    name: str
    full: bool = False


class ConcentrationBegan(BaseEvent, frozen=True, tag="concentration_began"):
    actor: str
    ability: str
    secret: bool = False


class ConcentrationEnded(BaseEvent, frozen=True, tag="concentration_ended"):
    actor: str
    ability: str


class SaveOwed(BaseEvent, frozen=True, tag="save_owed"):
    """`instead_of` is who owed this morale check for its group, and can no longer make it."""

    actor: str
    save: OwedSave
    instead_of: str | None = None


class SaveLapsed(BaseEvent, frozen=True, tag="save_lapsed"):
    """Nobody is left to make this morale check."""

    actor: str
    save: OwedSave


class SaveSettled(BaseEvent, frozen=True, tag="save_settled"):
    """The oldest save that the actor owed. What comes of it follows in its own events."""

    actor: str
    save: OwedSave
    result: SaveResult
    rolls: tuple[Roll, ...] = ()


class SaveCalled(BaseEvent, frozen=True, tag="save_called"):
    """The GM called for a save."""

    stat: str
    results: tuple[Result, ...]
    label: str | None = None
    rolls: tuple[Roll, ...] = ()


class Retimed(BaseEvent, frozen=True, tag="retimed"):
    actor: str
    ready_at: int | None = None
    due: int | None = None
    initiative: int | None = None


# Actions


class Declared(BaseEvent, frozen=True, tag="declared"):
    """`breakdown` sums to `cost`. `strike` is the weapon's mode as it stood at the declaration.

    `ability` is as it stood too, without its text. In a `routine`, `strikes` names those that follow this one.
    `finishing` says that its target was already down.
    """

    actor: str
    action: str | None
    target: str | None
    targets: tuple[str, ...] = ()
    label: str | None = None
    secret: bool = False
    kind: Kind = "other"
    due: int | None = None
    cost: int | None = None
    breakdown: tuple[Part, ...] = ()
    rolls: tuple[Roll, ...] = ()
    gm_cost: bool = False
    with_: tuple[str, ...] = field(default=(), name="with")
    weapon: str | None = None
    mode: str | None = None
    strike: Mode | None = None
    melee: bool = False
    interruptible: bool = False
    in_opening: bool = False
    sneak: bool = False
    counts_against: tuple[str, ...] = ()
    ability: Ability | None = None
    routine: str | None = None
    strikes: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    finishing: bool = False


class Proposed(BaseEvent, frozen=True, tag="proposed"):
    """The actor asks the GM to price this. With no `label`, it no longer does."""

    actor: str
    label: str | None = None
    secret: bool = False


class Cancelled(BaseEvent, frozen=True, tag="cancelled"):
    actor: str
    action: str | None = None
    label: str | None = None


class ActionLost(BaseEvent, frozen=True, tag="action_lost"):
    actor: str
    cause: Literal["defeated", "outreached", "passed", "incapacitated"]
    action: str | None = None
    label: str | None = None


class Resolved(BaseEvent, frozen=True, tag="resolved"):
    """`opening` says that it gave its actor one, in the count system.

    `by_table` says that the service had nothing to work out, so that the result is the table's.
    """

    actor: str | None
    action: str | None
    results: tuple[Result, ...]
    label: str | None = None
    weapon: str | None = None
    mode: str | None = None
    sneak: bool = False
    target_lost: bool = False
    rolls: tuple[Roll, ...] = ()
    opening: bool = False
    by_table: bool = False


class Spent(BaseEvent, frozen=True, tag="spent"):
    """Willpower (`resource`, `amount`, what is `left`, and the spell's new `cost` and `due`), or a Combat Move.

    A move that hits adds `effect` to the `coefficient` of `subject`; a `fixed` one lasts for the whole fight.
    """

    actor: str | None
    resource: str | None = None
    amount: int | None = None
    left: int | None = None
    cost: int | None = None
    due: int | None = None
    coefficient: str | None = None
    subject: str | None = None
    effect: int | None = None
    fixed: bool = False
    counts_against: tuple[str, ...] = ()
    results: tuple[Result, ...] = ()
    rolls: tuple[Roll, ...] = ()


# The count system


class SideRolled(BaseEvent, frozen=True, tag="side_rolled"):
    side: str
    ready_at: int
    rolls: tuple[Roll, ...] = ()


class Waited(BaseEvent, frozen=True, tag="waited"):
    actor: str
    until: int | None = None
    until_enemy: bool = False


class WaitEnded(BaseEvent, frozen=True, tag="wait_ended"):
    actor: str


class Advanced(BaseEvent, frozen=True, tag="advanced"):
    count: int


class Disrupted(BaseEvent, frozen=True, tag="disrupted"):
    actor: str
    action: str | None = None
    label: str | None = None


class Refocused(BaseEvent, frozen=True, tag="refocused"):
    """`due` is null in rounds."""

    actor: str
    target: str | None
    due: int | None
    targets: tuple[str, ...] = ()


class Reacted(BaseEvent, frozen=True, tag="reacted"):
    """`due` is when the actor's own declared action now lands; `refocused` says that it turned on the target.

    In rounds, a `free` one leaves the actor its reaction for the round.
    """

    actor: str | None
    reaction: str | None
    target: str | None
    results: tuple[Result, ...]
    ready_at: int | None = None
    due: int | None = None
    refocused: bool = False
    weapon: str | None = None
    mode: str | None = None
    rolls: tuple[Roll, ...] = ()
    by_table: bool = False
    free: bool = False


# Rounds, and the coop system


class InitiativeRolled(BaseEvent, frozen=True, tag="initiative_rolled"):
    """`breakdown` sums to `initiative`. Of a group that shares one roll, the first has the `rolls`."""

    actor: str
    initiative: int | None = None
    breakdown: tuple[Part, ...] = ()
    rolls: tuple[Roll, ...] = ()


class SideInitiativeRolled(BaseEvent, frozen=True, tag="side_initiative_rolled"):
    """Everyone on the side has this initiative for the round."""

    side: str
    initiative: int
    rolls: tuple[Roll, ...] = ()


class CoopFormed(BaseEvent, frozen=True, tag="coop_formed"):
    """`members` leave their former coops for this one. Each of `regrouped` loses `penalty` initiative."""

    coop: str
    members: tuple[str, ...]
    favor: tuple[str, ...] = ()
    regrouped: tuple[str, ...] = ()
    penalty: int = 0


class CoopLeft(BaseEvent, frozen=True, tag="coop_left"):
    """The actor is out of the coop at no penalty: it changed sides, or was the last one in it."""

    actor: str
    coop: str


class Engaged(BaseEvent, frozen=True, tag="engaged"):
    actor: str
    target: str | None


class RoundBegan(BaseEvent, frozen=True, tag="round_began"):
    round: int


class OrderSet(BaseEvent, frozen=True, tag="order_set"):
    """The round's three bands: the players who beat their monster, the monsters, and the other players.

    A system with no bands has everyone in `early`. Where the order changes in mid-round, the first `begun` of them
    have had or have the turn.
    """

    early: tuple[str, ...]
    monsters: tuple[str, ...]
    late: tuple[str, ...]
    begun: int = 0


class TurnBegan(BaseEvent, frozen=True, tag="turn_began"):
    """`actor` is null where nobody can act."""

    actor: str | None


Event = (
    Created
    | Started
    | Ended
    | Noted
    | Undone
    | Redone
    | Forked
    | Imported
    | Continued
    | Relinked
    | Redacted
    | Joined
    | Edited
    | Left
    | Damaged
    | Healed
    | Defeated
    | Revived
    | ConditionAdded
    | ConditionRemoved
    | Retimed
    | Declared
    | Cancelled
    | ActionLost
    | Resolved
    | Spent
    | SideRolled
    | Waited
    | WaitEnded
    | Advanced
    | Disrupted
    | Refocused
    | Reacted
    | InitiativeRolled
    | CoopFormed
    | CoopLeft
    | Engaged
    | RoundBegan
    | OrderSet
    | TurnBegan
    | Configured
    | Renamed
    | NoteWithdrawn
    | Rolled
    | RegenerationFailed
    | FateChanged
    | Adjusted
    | Rested
    | ConditionSkipped
    | ConcentrationBegan
    | ConcentrationEnded
    | SaveOwed
    | SaveLapsed
    | SaveSettled
    | SaveCalled
    | Proposed
    | SideInitiativeRolled
)


class Step(Output, frozen=True):
    """One request's events, as stored and exported.

    `salt` keeps the step's hash from betraying a hidden event. `draws` counts the service's rolls up to its end.
    A step that `continues` the one before it is undone and redone with that one.
    """

    step: int
    at: str
    by: Sender
    salt: str
    events: tuple[Event, ...]
    draws: int = 0
    continues: bool = False

    @property
    def version(self) -> int:
        """The `seq` of its last event."""
        return self.step + len(self.events) - 1
