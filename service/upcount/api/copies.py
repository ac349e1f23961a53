"""Reading a body whose combatants may be `{from: ID, ...}`."""

from codecs import BOM_UTF8
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, TypeVar

import msgspec
from aiohttp import web

from upcount import shapes
from upcount.api.bodies import raw_body
from upcount.bestiary import copy_of
from upcount.encounters.worker import SHEET, compute, weight_of_json
from upcount_schemas.bestiary import Monster
from upcount_schemas.values import MAX_COMBATANTS, MAX_COMMANDS

T = TypeVar("T")
FindOwn = Callable[[web.Request], Awaitable[Mapping[str, Monster] | None]]
"""Finds the monsters that a request may copy beyond the built-in ones."""


async def body_with_copies(request: web.Request, shape: type[T] | Any, find_own: FindOwn | None = None) -> T:
    """As `body_of`, for an encounter or commands. The rules get whole sheets, so a log never depends on a library."""
    raw = (await raw_body(request)).removeprefix(BOM_UTF8)
    if copies := raw.count(b'"from"'):
        own = await find_own(request) if find_own else None
        raw = await compute(weight_of_json(len(raw)) + SHEET * copies, _expanded, raw, own)
    body: T = await compute(weight_of_json(len(raw)), shapes.decode, raw, shape)
    return body


def _expanded(raw: bytes, own: Mapping[str, Monster] | None) -> bytes:
    try:
        return msgspec.json.encode(_with_copies(msgspec.json.decode(raw), own))
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):  # decoding it as its shape says what is wrong
        return raw


def _with_copies(body: Any, own: Mapping[str, Monster] | None) -> Any:
    """What is past a limit is left as it is, to be refused."""
    if isinstance(body, dict) and isinstance(rows := body.get("combatants"), list):
        rows[:MAX_COMBATANTS] = [copy_of(row, own) if isinstance(row, dict) else row for row in rows[:MAX_COMBATANTS]]
    for command in body[:MAX_COMMANDS] if isinstance(body, list) else [body]:
        if isinstance(command, dict) and isinstance(command.get("combatant"), dict):
            command["combatant"] = copy_of(command["combatant"], own)
    return body
