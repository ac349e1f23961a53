"""The initiative systems and the games, described so that a client needs no code for any one of them."""

from typing import Any, Literal

from upcount_schemas.rulesets import Ruleset
from upcount_schemas.values import Layout, Output, SystemName, Unit

Switch = Literal["variable_costs", "class_costs", "dex_pools", "side_initiative"]
FieldKind = Literal["text", "long_text", "number", "dice", "flag", "names", "numbers", "weapons", "json"]


class Complement(Output, frozen=True):
    """Another `field` that says the same thing the other way round. The two add up to `sum`."""

    field: str
    sum: int


class SheetField(Output, frozen=True):
    """How a form asks for one field of a sheet.

    `names` is a list of names, `numbers` has a number for each name, and `json` has a struct of its own. `options` are
    the only values or keys that it takes. A `converted` one belongs to another system, and is read only in a fight that
    converts stats. One with `games` is read only in those.
    """

    name: str
    label: str
    help: str
    kind: FieldKind
    required: bool = False
    basic: bool = False
    converted: bool = False
    games: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    complement: Complement | None = None


class SwitchDescription(Output, frozen=True):
    """An optional rule, which combines with the others. `ruleset` is the system's first preset with this one on."""

    name: Switch
    label: str
    help: str
    ruleset: Ruleset


class SystemDescription(Output, frozen=True):
    """`layout` says how to draw a fight, and `unit` what its time is counted in.

    `defaults` has the value of each key that one of its rulesets may leave out.
    """

    name: SystemName
    label: str
    layout: Layout
    unit: Unit
    rulesets: tuple[str, ...]
    commands: tuple[str, ...]
    fields: tuple[SheetField, ...]
    switches: tuple[SwitchDescription, ...]
    defaults: dict[str, Any]


class ConditionDescription(Output, frozen=True):
    name: str
    does: str


class GameDescription(Output, frozen=True):
    """`saves` are its stats for saving throws. With `save_dcs` they are rolled against a DC."""

    name: str
    description: str
    saves: tuple[str, ...]
    save_dcs: bool
    conditions: tuple[ConditionDescription, ...]


class Systems(Output, frozen=True):
    systems: tuple[SystemDescription, ...]
    games: tuple[GameDescription, ...]
