"""What could be done next, worked out by the service so that no client needs the rules."""

from typing import Any, Literal

from upcount_schemas.marks import Public
from upcount_schemas.values import Output, Part

Draft = dict[str, Any]
"""A command, ready to send once the client has added a target where it takes one."""


class PendingRoll(Output, frozen=True):
    """Dice that a command may roll. To use real ones, send their faces as `dice[purpose]`.

    Where `dice` ends in `!`, each top face earns one more die. `sides` has each die's, in the order of the faces.
    A roll with `only_if` is needed only then.
    """

    purpose: str
    dice: str
    label: str
    sides: tuple[int, ...] = ()
    only_if: str | None = None


class Ask(Output, frozen=True):
    """A `field` of the command that the client must ask for, with its present `value` if it has one."""

    field: str
    label: str
    kind: Literal["number", "text"] = "number"
    value: int | str | None = None


class Choice(Output, frozen=True):
    """One thing that a combatant may do now.

    `aim` names the field that a target goes in, and `candidates` lists who may be picked, likeliest first. The action
    would land on `due`, or from `due` to `latest` where its cost is rolled. `usual` marks the default choice.

    `id` is the same from one read to the next. A button says `short` and `detail`, under the heading `group`; the
    combatant's `own` weapons and abilities come first. A choice with `modifiers`, such as a charge, is a variant of the
    one with the same `group` and `short`. One that is `unavailable` says why, and would be refused.

    `attack` says that it rolls to hit, and `save` describes the save that it calls for. `targets` are those that a
    declared action is aimed at, where the client may change them.
    """

    label: Public[str]
    command: Public[Draft]
    aim: Public[Literal["target", "targets", "subject"] | None] = None
    candidates: tuple[str, ...] = ()
    due: Public[int | None] = None
    latest: Public[int | None] = None
    breakdown: Public[tuple[Part, ...]] = ()
    rolls: tuple[PendingRoll, ...] = ()
    interruptible: Public[bool] = False
    usual: Public[bool] = False
    id: Public[str] = ""
    group: Public[str] = ""
    short: Public[str] = ""
    detail: Public[str] = ""
    own: Public[bool] = False
    modifiers: Public[tuple[str, ...]] = ()
    asks: Public[tuple[Ask, ...]] = ()
    uses: Public[str | None] = None
    unavailable: Public[str | None] = None
    attack: Public[bool] = False
    save: Public[str | None] = None
    targets: tuple[str, ...] = ()


class Prompt(Output, frozen=True):
    """The next sensible thing: send `commands` as one step. `actors` are the combatants that it is about.

    A `quiet` advance passes over no decision, so a client may send it unasked. `volley` lists the members of a group
    who land together, from this one on.
    """

    kind: Literal["start", "declare", "resolve", "advance", "end", "save", "refocus"]
    label: str
    commands: tuple[Draft, ...]
    actors: tuple[str, ...] = ()
    rolls: tuple[PendingRoll, ...] = ()
    quiet: bool = False
    volley: tuple[str, ...] = ()


class Choices(Output, frozen=True):
    """`next` is for the GM alone. `choices` are those of `actor`, by default the one that `next` is about.

    Each of the `choices` is ready to send. `controls` are the rest: what may be done to the actor, such as rolling a
    save that it owes or hiding it, and whatever `asks` for something or is `unavailable`.
    Where it may
    declare for others too, they are `together`: send its choice with their `group` in place of `actor`.
    """

    version: int
    next: Prompt | None
    actor: str | None
    choices: tuple[Choice, ...]
    controls: tuple[Choice, ...] = ()
    together: tuple[str, ...] = ()
    group: str | None = None


class AdvisedPool(Output, frozen=True):
    """A coop, or a player alone, as it would stand."""

    members: tuple[str, ...]
    moves: int
    moves_left: int
    sneak_attacks: int
    combos: tuple[str, ...]
    why: str


class Split(Output, frozen=True):
    """One way to split a side. `regrouped` pay `initiative_cost` between them; `commands` bring it about."""

    pools: tuple[AdvisedPool, ...]
    moves: int
    moves_left: int
    regrouped: tuple[str, ...]
    initiative_cost: int
    current: bool
    commands: tuple[Draft, ...]


class Advice(Output, frozen=True):
    """The best splits first. `exhaustive` is false where the side is too large to try every one."""

    side: str
    splits: tuple[Split, ...]
    exhaustive: bool
