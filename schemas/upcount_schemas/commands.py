"""What a client may ask of an encounter. One request, of one command or several, is one step."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, UnsetType, field

from upcount_schemas.abilities import ConditionRule, Modifiers, RepeatSave, Save
from upcount_schemas.sheets import Changes, NewCombatant
from upcount_schemas.stored import request, with_fields_of
from upcount_schemas.values import (
    MAX_COMBATANTS,
    Amount,
    Formula,
    Id,
    Ids,
    Input,
    Name,
    Names,
    Number,
    RestKind,
    TableDice,
    Text,
    Whole,
)

Faces = dict[Id, tuple[Number, ...]]
"""Faces rolled at the table, by purpose."""


class Expect(Input, frozen=True):
    """Where the sender believes the fight to stand. The command is refused as `stale` if it has moved on."""

    count: int | UnsetType = UNSET
    round: int | UnsetType = UNSET
    turn: Id | UnsetType | None = UNSET


class Outcome(Input, frozen=True):
    """A result from the table, applied as given. `target` defaults to the declared one."""

    target: Id | None = None
    hit: bool | None = None
    damage: Whole | None = None
    heal: Whole | None = None
    defeats: bool = False


class BaseCommand(Input, frozen=True, kw_only=True, tag_field="type"):
    expect: Expect | None = None
    optional: bool = False


class Rolling(BaseCommand, frozen=True, kw_only=True):
    """A command that may roll. The service rolls each purpose that `dice` leaves out."""

    dice: Faces = {}


def _one_of(command: BaseCommand, first: str, second: str) -> None:
    if (getattr(command, first) is None) == (getattr(command, second) is None):
        raise ValueError(f"Give either `{first}` or `{second}`")


def _require(command: BaseCommand, name: str) -> None:
    """For a field that has a default only because it follows one that does."""
    if not getattr(command, name):
        raise ValueError(f"Object missing required field `{name}`")


class Targeted(BaseCommand, frozen=True):
    """A command for one `target`, or for several `targets`."""

    target: Id | None = None

    def __post_init__(self) -> None:
        if not self.aimed_at:
            raise ValueError("Object missing required field `target`, or `targets`")

    @property
    def aimed_at(self) -> tuple[str, ...]:
        targets: tuple[str, ...] = getattr(self, "targets", ())
        return tuple(dict.fromkeys((self.target, *targets) if self.target else targets))


class LandingCommand(Rolling, frozen=True, kw_only=True):
    """A command that may land a blow, with what the table sees and the service can't.

    `saves` are those that were rolled elsewhere. Each of `resist` spends a legendary resistance, if it fails its save.
    """

    advantage: bool = False
    disadvantage: bool = False
    saves: Annotated[dict[Id, bool], Meta(max_length=MAX_COMBATANTS)] = {}
    resist: Ids = ()


class Configure(BaseCommand, frozen=True, tag="configure"):
    """Say which side is the party, who may give dice, or whether players keep up their own sheets."""

    party: Name | None = None
    table_dice: TableDice | None = None
    player_upkeep: bool | None = None

    def __post_init__(self) -> None:
        if self.party is None and self.table_dice is None and self.player_upkeep is None:
            raise ValueError("Give `party`, `table_dice` or `player_upkeep`")


class Rename(BaseCommand, frozen=True, tag="rename"):
    """Give the fight another name. Undo passes over it."""

    name: Name


class Start(Rolling, frozen=True, tag="start"):
    """Roll initiative and begin."""


class End(BaseCommand, frozen=True, tag="end"):
    """End the fight."""


class Join(Rolling, frozen=True, tag="join"):
    """Add a combatant or a group, also in mid-fight."""

    combatant: NewCombatant


class Edit(BaseCommand, frozen=True, tag="edit"):
    """Replace fields of a sheet."""

    actor: Id
    changes: Changes


class Retime(BaseCommand, frozen=True, tag="retime"):
    """The GM's override of a combatant's timing."""

    actor: Id
    ready_at: Number | None = None
    due: Number | None = None
    initiative: Number | None = None

    def __post_init__(self) -> None:
        if self.ready_at is None and self.due is None and self.initiative is None:
            raise ValueError("Give `ready_at`, `due` or `initiative`")


class Leave(BaseCommand, frozen=True, tag="leave"):
    """Remove a combatant, with its action."""

    actor: Id


class Damage(Targeted, frozen=True, tag="damage"):
    """Take hit points away. Damage with a type meets immunity, resistance and vulnerability."""

    amount: Amount | None = None
    targets: Ids = ()
    damage_type: Name | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        _require(self, "amount")


class Heal(Targeted, frozen=True, tag="heal"):
    """Give hit points back, or give `temporary` ones."""

    amount: Amount | None = None
    targets: Ids = ()
    temporary: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        _require(self, "amount")


class Adjust(BaseCommand, frozen=True, tag="adjust"):
    """Spend a resource, with a negative number, or restore it."""

    actor: Id
    resource: Name
    by: Number


class Rest(Rolling, frozen=True, tag="rest"):
    """Take a rest: the `targets`, or else the party. A long one includes a short one."""

    kind: RestKind
    targets: Ids = ()


class Defeat(BaseCommand, frozen=True, tag="defeat"):
    """Defeat by decree, leaving hit points alone."""

    target: Id


class Revive(BaseCommand, frozen=True, tag="revive"):
    """Bring back by decree, with at least 1 hit point."""

    target: Id


@request
@with_fields_of(ConditionRule)
class AddCondition(Targeted, frozen=True, tag="add_condition"):
    """Add a condition, replacing one of the same name. It lasts for `rounds`, or for `duration` ticks or rounds.

    It does what the game says of its name, with any keys given here over that.
    """

    name: Name | None = None
    duration: Amount | None = None
    modifiers: Modifiers | None = None
    targets: Ids = ()
    rounds: Amount | Name | None = None
    repeat_save: RepeatSave | None = None
    dice: Faces = {}

    def __post_init__(self) -> None:
        super().__post_init__()
        _require(self, "name")
        if self.rounds is not None and self.duration is not None:
            raise ValueError("Give either `rounds` or `duration`")


class RemoveCondition(BaseCommand, frozen=True, tag="remove_condition"):
    """Take a condition away."""

    target: Id
    name: Name


class EndConcentration(BaseCommand, frozen=True, tag="end_concentration"):
    """Stop concentrating, which ends the conditions that the ability gave."""

    actor: Id


class RollOwedSave(Rolling, frozen=True, tag="save"):
    """Settle the oldest save that a combatant owes: by its dice, or as a `success` or failure rolled elsewhere."""

    actor: Id
    success: bool | None = None


@request
class CallSave(LandingCommand, frozen=True, tag="call_save"):
    """Have some combatants make a save, as for a trap, and take whatever it brings."""

    targets: Annotated[Ids, Meta(min_length=1)]
    save: Save
    label: Name | None = None


class RollDice(Rolling, frozen=True, tag="roll"):
    """Roll any dice, and write them in the log. Only the GM sees a secret roll."""

    formula: Formula
    label: Name | None = None
    secret: bool = False


class Propose(BaseCommand, frozen=True, tag="propose"):
    """Ask the GM to price an action that isn't listed. With no `label`, take the request back.

    A `secret` request is shown only to the GM and the actor's player.
    """

    actor: Id
    label: Name | None = None
    secret: bool = False


class Declare(Rolling, frozen=True, tag="declare"):
    """Declare an action, for one `actor` or for each free member of a `group`."""

    action: Name
    actor: Id | None = None
    group: Id | None = None
    target: Id | None = None
    targets: Ids = ()
    label: Name | None = None
    secret: bool = False
    weapon: Name | None = None
    mode: Name | None = None
    with_: Names = field(default=(), name="with")
    cost: Amount | None = None
    sneak: bool = False

    def __post_init__(self) -> None:
        _one_of(self, "actor", "group")


class Wait(BaseCommand, frozen=True, tag="wait"):
    """Let the count go on. With `until_enemy`, the waiter is asked again once an enemy is in sight."""

    actor: Id | None = None
    group: Id | None = None
    until: Number | None = None
    until_enemy: bool = False

    def __post_init__(self) -> None:
        _one_of(self, "actor", "group")


class Cancel(BaseCommand, frozen=True, tag="cancel"):
    """Drop a declared action, with no refund."""

    actor: Id | None = None
    group: Id | None = None

    def __post_init__(self) -> None:
        _one_of(self, "actor", "group")


class Advance(Rolling, frozen=True, tag="advance"):
    """Raise the count to the next thing that happens, or pass the turn."""

    to: Number | None = None
    force: bool = False


class Resolve(LandingCommand, frozen=True, tag="resolve"):
    """Land a declared action, by the table's outcomes or by dice.

    `targets` are who is really caught by an ability with many. In rounds, `all_strikes` goes on through a routine, and
    turns it on the next enemy when its target falls; it stops after a strike for which the table gave anything.
    """

    actor: Id
    outcome: Outcome | None = None
    outcomes: Annotated[tuple[Outcome, ...], Meta(max_length=MAX_COMBATANTS)] | None = None
    close_quarters: bool = False
    repeat: bool = False
    targets: Ids | None = None
    all_strikes: bool = False

    def __post_init__(self) -> None:
        if self.outcome is not None and self.outcomes is not None:
            raise ValueError("Give either `outcome` or `outcomes`")


class Disrupt(BaseCommand, frozen=True, tag="disrupt"):
    """Break an interruptible action."""

    target: Id


class Refocus(BaseCommand, frozen=True, tag="refocus"):
    """Turn a declared action on a new `target`, or give it a new list of `targets`."""

    actor: Id
    target: Id | None = None
    distance: Literal["adjacent", "near", "far"] = "adjacent"
    targets: Ids = ()

    def __post_init__(self) -> None:
        if self.target is None and not self.targets:
            raise ValueError("Object missing required field `target`, or `targets`")


class React(LandingCommand, frozen=True, tag="react"):
    """Strike at once, or use an ability that is marked as a reaction."""

    actor: Id
    reaction: Name
    target: Id | None = None
    weapon: Name | None = None
    mode: Name | None = None
    refocus: bool = False
    close_quarters: bool = False
    outcome: Outcome | None = None
    targets: Ids = ()


class Spend(Rolling, frozen=True, tag="spend"):
    """Spend an `amount` of a `resource` on a spell (count system), or a Combat Move on a `coefficient` (coop)."""

    actor: Id
    resource: Name | None = None
    amount: Amount | None = None
    coefficient: Name | None = None
    subject: Id | None = None
    outcome: Outcome | None = None

    def __post_init__(self) -> None:
        _one_of(self, "resource", "coefficient")
        if self.resource is not None and self.amount is None:
            raise ValueError("Give the `amount` of the resource")


class FormCoop(BaseCommand, frozen=True, tag="form_coop"):
    """Set a coop's members, or in setup disband it with none.

    `favor` lists who is first in line for the rest of a cleric's bonus.
    """

    coop: Name
    members: Ids
    favor: Ids = ()


class Engage(BaseCommand, frozen=True, tag="engage"):
    """Name the monster that a player's initiative is compared with."""

    actor: Id
    target: Id


class Note(BaseCommand, frozen=True, tag="note"):
    """Write a line in the log. Only the GM sees a secret one."""

    text: Text
    secret: bool = False


class WithdrawNote(BaseCommand, frozen=True, tag="withdraw_note"):
    """Take a note away from the players, by its `seq`. Undo passes over this."""

    note: Annotated[int, Meta(ge=1)]


class Undo(BaseCommand, frozen=True, tag="undo"):
    """Take back the latest step still in force. With `step`, only if it is that one."""

    step: int | None = None


class Redo(BaseCommand, frozen=True, tag="redo"):
    """Put back the step last undone, with the same dice."""


Command = (
    Start
    | End
    | Join
    | Edit
    | Retime
    | Leave
    | Damage
    | Heal
    | Defeat
    | Revive
    | AddCondition
    | RemoveCondition
    | Declare
    | Wait
    | Cancel
    | Advance
    | Resolve
    | Disrupt
    | Refocus
    | React
    | Spend
    | FormCoop
    | Engage
    | Note
    | Undo
    | Redo
    | Configure
    | Rename
    | WithdrawNote
    | Adjust
    | Rest
    | EndConcentration
    | RollOwedSave
    | CallSave
    | RollDice
    | Propose
)
