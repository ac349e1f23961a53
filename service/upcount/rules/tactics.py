"""What a system must provide for a fight to play itself: when to choose. What to choose is the simulator's."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, Protocol, TypeVar

from upcount.rules.dice import Dice
from upcount.rules.fight import AnyFight, Combatant
from upcount_schemas.abilities import Ability
from upcount_schemas.commands import BaseCommand, Command, Declare, Resolve
from upcount_schemas.events import Declared, Event

F = TypeVar("F", bound=AnyFight)


class Chooser(Protocol):
    def action(self, fight: AnyFight, actor: Combatant) -> Declare | None:
        """None where it has nothing worth doing."""

    def new_target(self, fight: AnyFight, actor: Combatant) -> str | None:
        """For an attack whose target has fallen."""

    def resolve(self, fight: AnyFight, action: Declared) -> Resolve: ...


class Timing(Protocol):
    """Follows one running fight, which changes in place as each command is played."""

    def next(self) -> Command:
        """A command that the rules will accept."""

    def landing(self) -> bool:
        """Whether something is still to land in this moment, so that it is too soon to name a winner."""


@dataclass(frozen=True, kw_only=True)
class Tactics(Generic[F]):
    timing: Callable[[F, Chooser], Timing]
    weapon_attack: Callable[[F, Any], Declared | None]
    """A combatant's usual attack that isn't one of its abilities, with no target yet."""
    missing_armor: Callable[[F, Any], str | None]
    """The field that a combatant lacks for an attack at it to be rolled, if it lacks one."""
    can_time: Callable[[F, Any, Ability], bool] = lambda fight, actor, ability: True
    """Whether it can say when a combatant's ability would land."""
    summary: str = ""
    """What is done in this system alone."""
    prechecked: Mapping[type[BaseCommand], Callable[[F, Any, Dice], Iterable[Event]]] = field(default_factory=dict)
    """Some of its decisions, less the checks that `timing` has already made. One of those searches the whole roster."""
