"""Writing and reading large JSON an item at a time, since no other thread runs during a call into msgspec."""

from functools import cache
from itertools import chain
from typing import Any, get_args, get_origin

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import fields, replace

from upcount_schemas.values import MAX_COMBATANTS, MAX_ITEMS, MAX_STEP_EVENTS

_MOST_EVENTS = 2 * MAX_STEP_EVENTS + MAX_COMBATANTS * MAX_ITEMS
"""Upcount 1.0 let a step's last command pass the limit, and that command might expire every condition."""
_ITEMS_AT_ONCE = 50
_BYTES_AT_ONCE = 2**18
_GAP = b"\0"
"""JSON never holds this byte."""

_decoder = cache(msgspec.json.Decoder)


class TooManyEvents(Exception):
    """No release could have written this step."""


def json_pieces(value: object) -> list[bytes]:
    """A value's JSON, in which each item of a struct's long tuple is a piece. `bytes.join` lets other threads run."""
    items: list[bytes] = []
    *before, last = msgspec.json.encode(_with_gaps(value, items)).split(_GAP)
    return [*chain.from_iterable(zip(before, items, strict=True)), last]


def _with_gaps(value: Any, items: list[bytes]) -> Any:
    """The value with a gap for each item of a long tuple. The items' JSON is added to `items`, in order."""
    if isinstance(value, tuple) and len(value) > _ITEMS_AT_ONCE:
        items += [msgspec.json.encode(item) for item in value]
        return (Raw(_GAP),) * len(value)
    if isinstance(value, Struct):
        members = {name: _with_gaps(getattr(value, name), items) for name in value.__struct_fields__}
        changed = {name: field for name, field in members.items() if field is not getattr(value, name)}
        return replace(value, **changed) if changed else value
    return value


def decode_step(body: bytes, shape: Any) -> Any:
    """Read a struct that has `events`. A large one is read an event at a time, once they have been counted."""
    if len(body) <= _BYTES_AT_ONCE:
        return _decoder(shape).decode(body)
    members = msgspec.json.decode(body, type=dict[str, Raw])
    events = msgspec.json.decode(members.get("events", b"[]"), type=list[Raw])
    if len(events) > _MOST_EVENTS:
        raise TooManyEvents
    step = _decoder(shape).decode(msgspec.json.encode({**members, "events": []}))
    decoder = item_decoder(shape, "events")
    return replace(step, events=tuple([decoder.decode(event) for event in events]))


@cache
def item_decoder(shape: Any, name: str) -> msgspec.json.Decoder[Any]:
    """For one item of a struct's tuple, or one value of its dict."""
    (kind,) = (field.type for field in fields(shape) if field.name == name)
    return msgspec.json.Decoder(get_args(kind)[1 if get_origin(kind) is dict else 0])
