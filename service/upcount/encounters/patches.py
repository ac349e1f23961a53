"""The JSON Patch (RFC 6902) from one copy of a state to another."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import to_builtins
from msgspec.structs import replace

from upcount_schemas.encounters import PatchOperation
from upcount_schemas.state import Combatant, State


def patch_between(before: State, after: State) -> tuple[PatchOperation, ...]:
    """The combatants are nearly all of a state and a step changes few, so only those few are turned into JSON."""
    rest = [to_builtins(replace(state, combatants=())) for state in (before, after)]
    return (*_changes("", *rest), *_roster_changes(before.combatants, after.combatants))


def _roster_changes(before: Sequence[Combatant], after: Sequence[Combatant]) -> Iterator[PatchOperation]:
    """Combatants are matched by id, so that one who leaves or comes into view doesn't change all who follow."""
    old, new = {one.id: one for one in before}, {one.id for one in after}
    if [one.id for one in before if one.id in new] != [one.id for one in after if one.id in old]:
        yield PatchOperation("replace", "/combatants", after)
        return
    for index in reversed(range(len(before))):
        if before[index].id not in new:
            yield PatchOperation("remove", f"/combatants/{index}")
    for index, one in enumerate(after):
        was = old.get(one.id)
        if was is None:
            yield PatchOperation("add", f"/combatants/{index}", one)
        elif was is not one and was != one:
            yield from _changes(f"/combatants/{index}", to_builtins(was), to_builtins(one))


def _changes(path: str, before: Any, after: Any) -> Iterator[PatchOperation]:
    if before == after:
        return
    if isinstance(before, dict) and isinstance(after, dict):
        for key in before:
            if key not in after:
                yield PatchOperation("remove", _member(path, key))
        for key, value in after.items():
            if key not in before:
                yield PatchOperation("add", _member(path, key), value)
            elif before[key] != value:
                yield from _changes(_member(path, key), before[key], value)
    elif _holds_objects(before) and _holds_objects(after) and len(before) == len(after):
        for index, pair in enumerate(zip(before, after, strict=True)):
            yield from _changes(f"{path}/{index}", *pair)
    else:
        yield PatchOperation("replace", path, after)


def _holds_objects(value: object) -> bool:
    """A list of anything else, such as ids, is shorter whole than as an operation for each item."""
    return isinstance(value, list | tuple) and all(isinstance(item, dict) for item in value)


def _member(path: str, key: str) -> str:
    return f"{path}/{key.replace('~', '~0').replace('/', '~1')}"
