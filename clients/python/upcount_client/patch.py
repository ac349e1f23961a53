"""Filling in a view whose state came as a JSON Patch (RFC 6902)."""

from typing import Any

import msgspec
from msgspec.structs import replace

from upcount_client.reading import read
from upcount_schemas.encounters import PatchOperation, SeatView
from upcount_schemas.state import State


def whole_view(view: SeatView, since: SeatView | None) -> SeatView:
    """The view with its whole state. `since` is not changed."""
    if view.patch is None or since is None:
        return view
    document = msgspec.json.decode(msgspec.json.encode(since.state))
    for operation in view.patch:
        _apply(document, operation)
    return replace(view, state=read(msgspec.json.encode(document), State), patch=None)


def _apply(parent: Any, operation: PatchOperation) -> None:
    """A newer service may change a field that was dropped here as unknown, so a missing one is passed over."""
    *path, last = [key.replace("~1", "/").replace("~0", "~") for key in operation.path.split("/")[1:]]
    for key in path:
        parent = parent[int(key)] if isinstance(parent, list) else parent.get(key)
        if parent is None:
            return
    match parent, operation.op:
        case list(), "add":
            parent.insert(int(last), operation.value)
        case list(), "remove":
            del parent[int(last)]
        case list(), _:
            parent[int(last)] = operation.value
        case _, "remove":
            parent.pop(last, None)
        case _:
            parent[last] = operation.value
