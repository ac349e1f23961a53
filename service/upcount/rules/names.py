"""Names as people type them."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from functools import lru_cache

_GAPS = re.compile(r"[\s_-]+")
_WORD = re.compile(r"\w+")
_LISTED = 12
_NAMED = 6


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """The form in which names are compared: `Aimed Shot` and `aimed-shot` are both `aimed_shot`."""
    return _GAPS.sub("_", name.strip().casefold())


def slug(name: str) -> str:
    """The id that a name suggests: `Orc Chief` is `orc-chief`. It is empty for a name with no letter or digit."""
    return "-".join(_WORD.findall(name.casefold()))


def spelling(name: str, known: Iterable[str]) -> str | None:
    """The known name that this one is, but for letter case and spacing."""
    wanted = fold(name)
    for other in known:
        if fold(other) == wanted:
            return other
    return None


def has(known: Iterable[str], name: str | None) -> bool:
    return bool(known) and name is not None and spelling(name, known) is not None


def hint(name: str, known: Iterable[str]) -> str:
    """A sentence, with a leading space, that offers the nearest known name or lists them."""
    folded = {fold(other): other for other in known}
    if near := get_close_matches(fold(name), folded, n=1):
        return f' Did you mean "{folded[near[0]]}"?'
    return f" Choose from: {', '.join(folded.values())}." if 0 < len(folded) <= _LISTED else ""


def spoken(name: str) -> str:
    """A ruleset's key as it is said: `aimed shot`."""
    return name.replace("_", " ")


def listing(names: Iterable[str]) -> str:
    """`Ann, Bo and Cy`."""
    *rest, last = list(names) or [""]
    return f"{', '.join(rest)} and {last}" if rest else last


def some(names: Iterable[str]) -> str:
    """`Ann and Bo`, or the first few of a crowd."""
    every = list(names)
    return listing(every if len(every) <= _NAMED + 1 else [*every[:_NAMED], f"{len(every) - _NAMED} more"])
