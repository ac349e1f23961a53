"""How figures and actions are put in refusals, labels and explanations."""

from collections.abc import Iterable

from upcount.rules.names import spoken
from upcount_schemas.events import Declared
from upcount_schemas.values import OwedSave

Term = tuple[str, int]
"""What something is for, and what it adds."""


def number(amount: int) -> str:
    return str(amount) if amount >= 0 else f"−{-amount}"


def signed(amount: int) -> str:
    return f"+{amount}" if amount >= 0 else f"−{-amount}"


def counted(amount: int, thing: str) -> str:
    return f"{amount} {thing}" if amount == 1 else f"{amount} {thing}s"


def tell_terms(terms: Iterable[Term]) -> str:
    """` + 3 prone − 1 fixed`, to follow a figure."""
    return "".join(f" {'+' if amount >= 0 else '−'} {abs(amount)} {label}" for label, amount in terms)


def titled(name: str) -> str:
    """A ruleset's key at the head of a label: `Aimed shot`."""
    said = spoken(name)
    return said[:1].upper() + said[1:]


def stat_name(stat: str) -> str:
    """`DEX`, or `Breath`."""
    return stat.upper() if len(stat) == 3 else titled(stat)


def save_name(save: OwedSave) -> str:
    """`death save`, or `save against being held`."""
    if save.kind == "repeat":
        return f"save against being {save.cause}" if save.cause else "save"
    return "morale check" if save.kind == "morale" else f"{save.kind} save"


def called(action: Declared) -> str:
    """What anyone may be told that an action is."""
    return "action" if action.secret else spoken(action.action or "action")
