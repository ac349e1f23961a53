"""Exports, imports and forks."""

from collections.abc import AsyncIterator

from aiohttp import web
from msgspec import Struct

from upcount.api.access import context_of, service_of
from upcount.api.bodies import body_of, etag, query_of, spooled_body
from upcount.api.routes.encounters import creator_of, opened_reply
from upcount.api.routing import ENCOUNTER, Media, Routes
from upcount.audit import copies, export
from upcount_schemas.encounters import NewFork, Opened
from upcount_schemas.values import MAX_IMPORT_BYTES, Name

routes = Routes()

EXPORT = Media(export.MEDIA_TYPE)


class ImportQuery(Struct):
    name: Name | None = None


@routes.add("GET", f"{ENCOUNTER}/export", "gm", {200: EXPORT})
async def export_encounter(request: web.Request) -> web.StreamResponse:
    """The whole log, as JSON Lines.

    It has every secret of the fight, but no token, no webhook, and no seed that is yet to be revealed.
    """
    encounter = context_of(request).encounter
    chunks = export.write(service_of(request).registry.archive, encounter.id, encounter.now)
    return await export_reply(request, f"upcount-{encounter.id}", encounter.now.version, chunks)


async def export_reply(
    request: web.Request, name: str, version: int, chunks: AsyncIterator[bytes]
) -> web.StreamResponse:
    headers = {
        "Content-Type": export.MEDIA_TYPE,
        "Content-Disposition": f'attachment; filename="{name}.jsonl"',
        **etag(version),
    }
    response = web.StreamResponse(headers=headers)
    async for chunk in chunks:
        await response.prepare(request)  # not before, so that a log out of reach still gets its 503
        await response.write(chunk)
    await response.write_eof()
    return response


@routes.add("POST", "/v1/imports", "admin", {201: Opened}, body=EXPORT, query=ImportQuery, headers=["Idempotency-Key"])
async def import_encounter(request: web.Request) -> web.Response:
    """Make a new encounter from an export, under another `name` if you give one.

    A file that is damaged, cut off or altered is refused whole as `bad_export`, naming the line, and one from a newer
    Upcount as `newer_format`. A fight that isn't over gains an `imported` event, and fresh dice.
    """
    name = query_of(request, ImportQuery).name
    async with spooled_body(request, MAX_IMPORT_BYTES) as (file, digest):
        creator = creator_of(request, digest + (name or ""))
        return await opened_reply(await copies.import_(service_of(request).registry, creator, file, name))


@routes.add("POST", f"{ENCOUNTER}/forks", "gm", {201: Opened}, body=NewFork, headers=["Idempotency-Key"])
async def fork_encounter(request: web.Request) -> web.Response:
    """Make a new encounter that goes on from a version of this one, with fresh dice.

    The version is rounded down to a step's end. The original is untouched, and its tokens and webhooks stay with it.
    The fork's GM token is revoked along with the token that made it.
    """
    wanted: NewFork = await body_of(request, NewFork)
    registry, encounter = service_of(request).registry, context_of(request).encounter
    return await opened_reply(await copies.fork(registry, creator_of(request, wanted), encounter, wanted))
