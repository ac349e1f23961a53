"""Marks that say when players and spectators get a field of the state or of a choice.

A field with no mark is for the GM alone, unless the service makes a filtered copy of it, as it does of ids that could
name a hidden combatant.
"""

from typing import Annotated, Any, TypeVar, get_args

from msgspec import Struct
from msgspec.structs import fields

T = TypeVar("T")

Public = Annotated[T, "public"]
"""Whoever sees its owner gets it."""
Open = Annotated[T, "open"]
"""Shown where the combatant's stats are open, or are the viewer's own."""
OpenUnlessSecret = Annotated[T, "open unless secret"]
"""Open, except during a secret action, which it could give away: a dash lowers defense, and a spell spends a slot."""
OpenWithCoop = Annotated[T, "open with coop"]
"""Open only where the stats of all its coop are, as it is worked out from theirs. Its own player always gets it."""


def marked(struct: type[Struct], mark: Any) -> tuple[str, ...]:
    """The names of the fields that have this mark."""
    return tuple(one.name for one in fields(struct) if get_args(mark)[-1] in getattr(one.type, "__metadata__", ()))
