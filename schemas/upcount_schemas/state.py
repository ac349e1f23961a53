"""An encounter as it stands, with every rule already applied. A value that doesn't apply is null or left out."""

from typing import Literal

from msgspec import UNSET, UnsetType, field

from upcount_schemas.abilities import ConditionRule, Modifiers, RepeatSave
from upcount_schemas.marks import Open, OpenUnlessSecret, OpenWithCoop, Public
from upcount_schemas.sheets import Sheet
from upcount_schemas.values import Fate, Kind, Layout, Output, OwedSave, Part, Status, SystemName, TableDice, Unit

Health = Literal["unhurt", "hurt", "bloodied", "down"]
Stance = Literal["undeclared", "acting", "waiting", "defeated", "incapacitated"]
Band = Literal["early", "monsters", "late"]


class Condition(Output, frozen=True):
    """It is gone once the count or round reaches `until`, or as that round reaches `turn`.

    `does` and `left` say in words what it does, and for how long. `source` holds it in place by concentrating.
    """

    name: str
    until: int | None = None
    modifiers: Modifiers | None = None
    effects: ConditionRule | None = None
    turn: str | None = None
    repeat_save: RepeatSave | None = None
    source: str | None = None
    does: str | None = None
    left: str | None = None


class Figure(Output, frozen=True):
    """A `field` of the combatants that is worth a place on the board, and what it is called."""

    field: str
    label: str


class Section(Output, frozen=True):
    """A part of a round's order."""

    label: str
    members: tuple[str, ...]


class Effect(Output, frozen=True):
    """A Combat Move's change to a coefficient: for this round, or `fixed` for the fight."""

    coefficient: Public[str]
    amount: Public[int]
    fixed: Public[bool]
    by: str | None


class Action(Output, frozen=True):
    """A declared action. Of a secret one, players get `due` alone."""

    name: Public[str | None]
    target: str | None
    targets: tuple[str, ...]
    target_lost: bool
    label: Public[str | None] = None
    secret: Public[bool] = False
    kind: Public[Kind | None] = None
    # The count system
    due: Public[int | None] = None
    cost: Public[int | None] = None
    breakdown: Open[tuple[Part, ...]] = ()
    reach: Public[int | None] = None
    interruptible: Public[bool | None] = None
    weapon: Open[str | None] = None
    mode: Open[str | None] = None
    with_: Public[tuple[str, ...]] = field(default=(), name="with")
    # The coop system
    sneak: Public[bool | None] = None
    # A routine
    routine: Public[str | None] = None
    strikes_left: Public[int | None] = None


class Combatant(Output, frozen=True):
    """Stats are current, with all modifiers; `sheet` has them as written. `why` explains derived ones, by field."""

    id: Public[str]
    name: Public[str]
    side: Public[str]
    hp: Open[int | None]
    health: Public[Health]
    defeated: Public[bool]
    hidden: Public[bool]
    open_stats: Public[bool]
    resources: OpenUnlessSecret[dict[str, int]]
    conditions: tuple[Condition, ...]
    action: Action | None
    max_hp: Open[int | None] = None
    class_: Open[str | None] = field(default=None, name="class")
    group: Public[str | None] = None
    external_id: Public[str | None] = None
    sheet: Sheet | None = None
    why: dict[str, str] = {}
    # The count system
    stance: Public[Stance | None] = None
    ready_at: Public[int | None] = None
    until: Public[int | None] = None
    opening: bool | None = None
    defense: OpenUnlessSecret[int | None] = None
    # The coop system
    monster: Public[bool | None] = None
    band: Public[Band | None] = None
    dice: Open[tuple[int, ...]] = ()
    initiative: Open[int | None] = None
    enemy_initiative: int | None = None
    opponent: str | None = None
    coop: Public[str | None] = None
    moves_left: OpenWithCoop[int | None] = None
    scoring_faces: OpenWithCoop[tuple[int, ...]] = ()
    ac: Open[int | None] = None
    fatigue: OpenWithCoop[int | None] = None
    to_hit_bonus: OpenWithCoop[int | None] = None
    damage_bonus: OpenWithCoop[int | None] = None
    effects: tuple[Effect, ...] = ()
    # Combat
    temp_hp: Open[int | None] = None
    incapacitated: Public[bool] = False
    fate: Public[Fate | None] = None
    death_successes: Open[int | None] = None
    death_failures: Open[int | None] = None
    can_get_up: Open[bool] = False
    concentrating: str | None = None
    owed: tuple[OwedSave, ...] = ()
    proposal: str | None = None


class Coop(Output, frozen=True):
    """`combos` says what each class combo gives. `why` explains the figures, by field."""

    id: str
    members: tuple[str, ...]
    favor: tuple[str, ...] = ()
    moves: int | None = None
    moves_left: int | None = None
    sneak_attacks_left: int | None = None
    combos: tuple[str, ...] = ()
    why: dict[str, str] = {}


class State(Output, frozen=True):
    """`head` is the hash of the latest step. `undo_step` and `redo_step` are what those commands would act on.

    `revised_at` is the latest event that changed how earlier ones read for players: when it changes, read them again.
    `upcoming` lists those who are still to have a turn in this round.

    `layout`, `unit`, `sections` and `figures` say how to draw the fight. `decided` is true once one side at most is
    left in it, and that side is the `winner`.
    """

    name: Public[str]
    system: Public[SystemName]
    ruleset: Public[str]
    table_dice: Public[TableDice]
    status: Public[Status]
    moment: Public[str]
    order: tuple[str, ...]
    combatants: tuple[Combatant, ...]
    # The log. These are always sent; the rules leave them for the service to fill in.
    id: str = ""
    version: int = 0
    head: str = ""
    seed_hash: str = ""
    # The log, where it applies
    seed: str | None = None
    predecessor: str | None = None
    successor: str | None = None
    origin: str | None = None
    undo_step: int | None = None
    redo_step: int | None = None
    revised_at: int | None = None
    # The count system
    count: Public[int | None] = None
    awaiting: tuple[str, ...] | None = None
    # The coop system
    round: Public[int | None] = None
    turn: str | UnsetType | None = UNSET
    upcoming: tuple[str, ...] | None = None
    elapsed_seconds: Public[int | None] = None
    coops: tuple[Coop, ...] | None = None
    # Every system
    layout: Public[Layout | None] = None
    unit: Public[Unit | None] = None
    sections: tuple[Section, ...] = ()
    figures: Public[tuple[Figure, ...]] = ()
    game: Public[str | None] = None
    party: Public[str | None] = None
    player_upkeep: Public[bool] = False
    decided: bool = False
    winner: str | None = None
