"""Reading requests and writing replies."""

import asyncio
import hashlib
from codecs import BOM_UTF8
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from tempfile import SpooledTemporaryFile
from typing import IO, Any, TypeVar

import msgspec
from aiohttp import web

from upcount import shapes
from upcount.encounters.rejection import Rejection
from upcount.encounters.worker import json_of
from upcount_schemas.values import MAX_NAME, MAX_REQUEST_BYTES

T = TypeVar("T")

_WRITTEN_AT_ONCE = 2**18
"""Bytes. What is written is first copied, and other tables wait for that."""

_MAX_UNANNOUNCED_BYTES = 64 * 2**20
"""A body of no stated length has to be read before it can be refused, so its limit is lower."""


def too_large(limit: int) -> Rejection:
    return Rejection("too_large", f"The body is past the limit of {limit // 2**20} MB.")


async def raw_body(request: web.Request, limit: int = MAX_REQUEST_BYTES) -> bytes:
    if request.headers.get("Content-Encoding", "identity").lower() != "identity":
        raise Rejection("invalid_request", "Send the body as it is, with no Content-Encoding.")
    if (request.content_length or 0) > limit:
        raise too_large(limit)
    try:
        return await (request if limit == MAX_REQUEST_BYTES else request.clone(client_max_size=limit + 1)).read()
    except web.HTTPRequestEntityTooLarge:
        raise too_large(limit) from None


@asynccontextmanager
async def spooled_body(request: web.Request, limit: int) -> AsyncIterator[tuple[IO[bytes], str]]:
    """A body that may be too large for memory, as a file, and its hash."""
    if request.content_length is None:
        limit = min(limit, _MAX_UNANNOUNCED_BYTES)
    elif request.content_length > limit:
        raise too_large(limit)
    digest = hashlib.sha256()
    with SpooledTemporaryFile(MAX_REQUEST_BYTES) as file:
        async for chunk in request.content.iter_any():
            if file.tell() + len(chunk) > limit:
                detail = f"The body is past the limit of {limit // 2**20} MB. Send a larger one with a Content-Length."
                raise Rejection("too_large", detail)
            file.write(chunk)
            digest.update(chunk)
        yield file, digest.hexdigest()


async def body_of(request: web.Request, shape: type[T] | Any) -> T:
    body: T = shapes.decode((await raw_body(request)).removeprefix(BOM_UTF8), shape)
    return body


def query_of(request: web.Request, shape: type[T]) -> T:
    """An empty parameter counts as left out."""
    given = {_text(name): _text(value) for name, value in request.query.items() if value}
    query: T = shapes.convert(given, shape, at="query", strict=False)
    return query


def idempotency_key(request: web.Request) -> str | None:
    key = request.headers.get("Idempotency-Key")
    if key is not None and not 0 < len(key) <= MAX_NAME:
        raise Rejection("invalid_request", f"An Idempotency-Key has from 1 to {MAX_NAME} characters.")
    return key


def if_match(request: web.Request) -> list[str] | None:
    """A proxy that compresses makes an ETag weak, and people leave its quotes off; both still name the version."""
    header = request.headers.get("If-Match", "*").strip()
    return None if header == "*" else [tag.strip().removeprefix("W/").strip('"') for tag in header.split(",")]


def accepts_gzip(request: web.Request) -> bool:
    return "gzip" in request.headers.get("Accept-Encoding", "").lower()


def reply(body: object, status: int = 200, headers: Mapping[str, str] | None = None) -> web.Response:
    return web.Response(body=msgspec.json.encode(body), status=status, headers=headers, content_type="application/json")


async def computed_reply(
    weight: int, make: Callable[[], object], status: int = 200, headers: Mapping[str, str] | None = None
) -> web.Response:
    """As `reply`, for a body that may be heavy to make."""
    body = await json_of(weight, make)
    if len(body) <= _WRITTEN_AT_ONCE:
        return web.Response(body=body, status=status, headers=headers, content_type="application/json")
    headers = {**(headers or {}), "Content-Length": str(len(body))}
    return web.Response(body=in_slices(body), status=status, headers=headers, content_type="application/json")


async def in_slices(body: bytes) -> AsyncIterator[bytes]:
    """Other tables are served between two slices."""
    for start in range(0, len(body), _WRITTEN_AT_ONCE):
        if start:
            await asyncio.sleep(0)
        yield body[start : start + _WRITTEN_AT_ONCE]


def no_content() -> web.Response:
    return web.Response(status=204)


def etag(version: int) -> dict[str, str]:
    return {"ETag": f'"{version}"'}


def _text(value: str) -> str:
    return value.encode(errors="replace").decode()
