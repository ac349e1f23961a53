"""Heavy work is done in threads, so that the event loop goes on serving other tables.

Work is judged by its weight, in units of about a tenth of a millisecond at worst. Light work is done on the spot.
Heavy work may read only values that never change, such as snapshots, and change only what its caller alone holds.

There are two threads, so that no one long job holds up all other heavy work. Python runs one thread at a time, so each
more would make the loop wait longer for its turn.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from operator import attrgetter
from typing import ParamSpec, TypeVar

import msgspec

from upcount.encounters.large_json import json_pieces
from upcount.rules.choices import most_choices
from upcount.rules.fight import AnyFight

P = ParamSpec("P")
T = TypeVar("T")

SHEET = 8
"""The weight of checking a sheet. A combatant weighs 1, as does an event."""

_HEAVIEST_ON_THE_SPOT = 200
_RULESET = 4
_CONDITIONS_PER_UNIT = 4
_BYTES_PER_UNIT = 1000
_TURN_SECONDS = 0.01

_CONDITIONS = attrgetter("conditions")
"""Every command weighs its fight, and a loop in Python would add 2% to its cost."""
_THREADS = ThreadPoolExecutor(2, "worker")


def weight_of(fight: AnyFight) -> int:
    conditions = sum(map(len, map(_CONDITIONS, fight.combatants.values())))
    return _RULESET + len(fight.combatants) + conditions // _CONDITIONS_PER_UNIT


def weight_of_choices(fight: AnyFight) -> int:
    """Those of a fight that is heavy anyway aren't counted, as that is work too."""
    weight = weight_of(fight)
    return weight + most_choices(fight) if is_light(weight) else weight


def weight_of_json(size: int) -> int:
    return size // _BYTES_PER_UNIT


def is_light(weight: int) -> bool:
    return weight <= _HEAVIEST_ON_THE_SPOT


async def compute(weight: int, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    return work(*args, **kwargs) if is_light(weight) else await in_worker(work, *args, **kwargs)


async def in_worker(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """For work whose weight can't be told beforehand, and which no turn at a table waits for."""
    return await asyncio.get_running_loop().run_in_executor(_THREADS, partial(work, *args, **kwargs))


async def each_in_worker(items: Iterator[T]) -> AsyncIterator[T]:
    """The items of an iterator that takes work to advance. Other heavy work gets its turns in between."""

    def some() -> list[T]:
        found, until = [], time.monotonic() + _TURN_SECONDS
        for item in items:
            found.append(item)
            if time.monotonic() > until:
                break
        return found

    while found := await in_worker(some):
        for item in found:
            yield item


async def json_of(weight: int, make: Callable[[], object]) -> bytes:
    """Make a value and encode it."""
    if is_light(weight):
        return msgspec.json.encode(make())
    return await in_worker(lambda: b"".join(json_pieces(make())))
