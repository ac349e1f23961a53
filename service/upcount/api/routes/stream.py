"""The live stream, as server-sent events.

Each stream is a cursor into the log and pulls at its own pace, so nothing queues up for a slow reader. One that is
up to date sleeps, and its feed sends it each new step.
"""

import asyncio
import time
from collections.abc import Callable, Hashable
from contextlib import aclosing, suppress
from functools import partial
from typing import Annotated, Literal, TypeVar

import msgspec
from aiohttp import web
from msgspec import Meta, Struct
from msgspec.structs import replace

from upcount.api.access import context_of, service_of
from upcount.api.bodies import accepts_gzip, etag, in_slices, query_of
from upcount.api.gzip_stream import GzipStream
from upcount.api.routes.views import LARGE_BYTES
from upcount.api.routing import ENCOUNTER, Media, Routes
from upcount.encounters.feeds import Feed
from upcount.encounters.large_json import json_pieces
from upcount.encounters.rejection import Rejection
from upcount.encounters.snapshot import Snapshot, Transition
from upcount.encounters.views import TaggedState, own_seat, view_of
from upcount.encounters.visibility import own_ids, sees_all, show_events, show_state
from upcount.encounters.worker import compute, is_light, weight_of
from upcount.log.connection import UNREACHABLE
from upcount.log.store import Gone
from upcount_schemas.events import Event
from upcount_schemas.tokens import OwnSeat, Seat

routes = Routes()

KEEP_ALIVE_SECONDS = 10
PATIENCE_SECONDS = 15
"""How long a reader may leave its full buffer unread."""

_NEVER_WAITS = 60 * 1024
"""Bytes. A write to an empty buffer can't be held up unless it passes asyncio's high-water mark of 64 KB."""

_SHARED_FRAMES = 32
_SHARED_VIEW_SECONDS = 0.02
_FEW_TOKENS = 16

T = TypeVar("T")


class Following(Struct):
    after: Annotated[int, Meta(ge=0)] | None = None
    last: Annotated[int, Meta(ge=0)] = 0
    state: bool = False
    view: bool = False
    choices: Literal["all", "others"] = "all"

    def __post_init__(self) -> None:
        if self.state and self.view:
            raise ValueError("A view holds the state, so ask for `state` or `view`, and not both")
        if self.choices != "all" and not self.view:
            raise ValueError("`choices` says which views have them, so it needs `view`")


@routes.add(
    "GET",
    f"{ENCOUNTER}/stream",
    "seated",
    {200: Media("text/event-stream")},
    query=Following,
    headers=["Last-Event-ID"],
)
async def stream_events(request: web.Request) -> web.StreamResponse:
    """Follow an encounter.

    Each event is a frame whose `id` is its `seq`. The reply's ETag is the `seq` after which the stream starts: `after`,
    or else now, less the `last` few events. With `state`, an `event: state` frame follows any backlog, and then each
    step. With `view`, an `event: view` frame does, and each but the first has a patch of the one before. With
    `choices=others`, a view that follows this token's own step leaves out the choices, which its reply can bring.
    """
    service, encounter = service_of(request), context_of(request).encounter
    query = query_of(request, Following)
    after = _resuming_after(request, query, encounter.now.version)
    response = web.StreamResponse(
        headers={"Content-Type": "text/event-stream", "X-Accel-Buffering": "no", **etag(after)}
    )
    following = service.feeds.following(encounter, context_of(request).caller, service.settings.streams_per_token)
    with following as feed, service.metrics.streams.track_inprogress():
        try:
            # The stream just ends; the reconnection is what gets the 401, 404 or 503.
            with suppress(ConnectionError, Rejection, Gone, *UNREACHABLE):
                if query.view:
                    await _ViewStream(request, response, feed, after, query.choices).follow()
                else:
                    await _Stream(request, response, feed, after, with_state=query.state).follow()
        except TimeoutError:
            service.metrics.dropped.inc()
            if request.transport:
                request.transport.abort()
    return response


def _resuming_after(request: web.Request, query: Following, version: int) -> int:
    header = request.headers.get("Last-Event-ID")
    if header and not (header.isascii() and header.isdigit() and len(header) < 20):
        raise Rejection("invalid_request", "Last-Event-ID must be an event's `seq`.")
    after = int(header) if header else max(0, version - query.last) if query.after is None else query.after
    if after > version:
        raise Rejection("stale", f"There is no event {after} to resume after. The latest is {version}.")
    return after


class _Stream:
    """`after` is the last `seq` that it has been sent."""

    def __init__(
        self, request: web.Request, response: web.StreamResponse, feed: Feed, after: int, *, with_state: bool
    ) -> None:
        self._request, self._response, self._feed = request, response, feed
        self._after, self._with_state = after, with_state
        self._caller, _, encounter = context_of(request)
        self._registry = service_of(request).registry
        self._joined_at = encounter.now.version
        self._written_at = 0.0

    async def follow(self) -> None:
        feed = self._feed
        await self._response.prepare(self._request)
        await self._write(await self._first_frame())
        while not feed.over and self._request.transport is not None:
            self._seat()
            if self._after < feed.encounter.now.version:
                await self._send_backlog()
            elif self._is_silent():
                await self._write(b": keep-alive\n\n")
            else:
                await feed.sleep(self._keep_up)

    async def _first_frame(self) -> bytes:
        """Apart from `follow`, whose locals would keep this version in memory for as long as the stream is open."""
        id, now = self._feed.encounter.id, self._feed.encounter.now
        if not self._with_state or self._after != now.version:
            return b": open\n\n"
        state = partial(_state_frame, self._seat(), id, now, now)
        return await compute(weight_of(now.fight), lambda: b"".join(state()))

    async def _send_backlog(self) -> None:
        async with aclosing(self._registry.transitions(self._feed.encounter, self._after)) as transitions:
            async for transition in transitions:
                await self._write(await self._frames_of(transition))
                self._after = transition.after.version

    async def _keep_up(self) -> bool:
        """Send what is new, if that can be done without waiting. Anything else is left to `follow`."""
        transport, encounter = self._request.transport, self._feed.encounter
        if transport is None:
            return False
        try:
            if self._after >= encounter.now.version:
                self._seat()
                return not self._is_silent()
            while transition := encounter.step_after(self._after):
                key = self._key(transition)
                frames = self._feed.shared.get(key)
                if frames is None:
                    if not is_light(transition.weight):
                        return False
                    frames = self._share(key, self._encoder(transition)())
                if transport.get_write_buffer_size() or len(frames) > _NEVER_WAITS:
                    return False
                await self._response.write(frames)
                self._after, self._written_at = transition.after.version, time.monotonic()
        except (Rejection, ConnectionError):
            return False
        return self._after == encounter.now.version

    def _seat(self) -> Seat:
        """It raises once the token is revoked."""
        return self._feed.encounter.seating.seat_of(self._caller)

    def _is_silent(self) -> bool:
        return time.monotonic() - self._written_at >= KEEP_ALIVE_SECONDS

    async def _write(self, frames: bytes) -> None:
        async for piece in in_slices(frames):
            async with asyncio.timeout(PATIENCE_SECONDS):
                await self._response.write(piece)
        self._written_at = time.monotonic()

    async def _frames_of(self, transition: Transition) -> bytes:
        async with self._feed.making:
            await self._give_way()
            key = self._key(transition)
            frames: bytes | None = self._feed.shared.get(key)
            return frames or self._share(key, await compute(transition.weight, self._encoder(transition)))

    async def _give_way(self) -> None:
        """Many audiences make a long job. An ordinary table's don't, and would fall behind if they queued as one."""
        if len(self._feed.followers) > _FEW_TOKENS:
            await self._registry.archive.pace.keep()

    def _key(self, transition: Transition) -> Hashable:
        """A step is encoded once for each audience, however many follow it: GMs, spectators, each player's heroes.

        The latest head is in the key, since a later step can change how this one reads.
        """
        seat, latest = self._seat(), self._feed.encounter.now
        with_state = self._sends_state(transition)
        return transition.after.head, latest.head, self._after, sees_all(seat), own_ids(seat), with_state

    def _sends_state(self, transition: Transition) -> bool:
        return self._with_state and transition.after.version >= self._joined_at

    def _share(self, key: Hashable, value: T) -> T:
        shared = self._feed.shared
        if len(shared) >= _SHARED_FRAMES:
            del shared[next(iter(shared))]
        shared[key] = value
        return value

    def _encoder(self, transition: Transition) -> Callable[[], bytes]:
        """What makes a step's frames. All that may change is read now, since it may run in a worker thread."""
        seat, id, latest = self._seat(), self._feed.encounter.id, self._feed.encounter.now
        after, with_state = self._after, self._sends_state(transition)

        def encode() -> bytes:
            events = [_event_frame(event) for event in show_events(seat, transition, latest) if event.seq > after]
            return b"".join(events + _state_frame(seat, id, transition.after, latest) if with_state else events)

        return encode


class _ViewStream(_Stream):
    """It sends one view whenever it has caught up, so steps that come together share one.

    It is compressed as a whole, so that a frame costs little where it repeats the last, as choices do.
    """

    def __init__(
        self, request: web.Request, response: web.StreamResponse, feed: Feed, after: int, choices: str
    ) -> None:
        super().__init__(request, response, feed, after, with_state=False)
        self._wants_all_choices = choices == "all"
        self._known: TaggedState | None = None
        self._known_seat: OwnSeat | None = None
        self._gzip = None
        if accepts_gzip(request):
            response.headers["Content-Encoding"] = "gzip"
            self._gzip = GzipStream()

    async def follow(self) -> None:
        await self._response.prepare(self._request)
        while not self._feed.over and self._request.transport is not None:
            self._seat()
            if self._after < self._feed.encounter.now.version:
                await self._send_backlog()
            elif self._has_news():
                await self._write(await self._view_frame(), flush=True)
            elif self._is_silent():
                await self._write(b": keep-alive\n\n", flush=True)
            else:
                await self._feed.sleep(self._keep_up)

    async def _keep_up(self) -> bool:
        """A view may have to wait for Redis, so every one is left to `follow`."""
        try:
            return self._request.transport is not None and not self._has_news() and not self._is_silent()
        except Rejection:
            return False

    def _has_news(self) -> bool:
        """A seat can change with no step."""
        encounter = self._feed.encounter
        seat = own_seat(encounter, self._seat())
        return self._known is None or self._known.state.head != encounter.now.head or seat != self._known_seat

    async def _view_frame(self) -> bytes:
        """A view is made once for all who have the same copy, role and combatants."""
        async with self._feed.making:
            await self._give_way()
            encounter, seat, known = self._feed.encounter, self._seat(), self._known
            if self._after < encounter.now.version:  # a step came meanwhile, and its events go first
                return b""
            known_seat, self._known_seat = self._known_seat, own_seat(encounter, seat)
            last_sender = encounter.recent[-1].step.by.id if encounter.recent else None
            is_own_step = last_sender == seat.id and known_seat == self._known_seat
            key = (known and known.tag, encounter.now.head, seat.role, seat.combatants)
            made = self._feed.shared.get(key)
            if made is None:
                made = self._share(key, await view_of(self._registry, encounter, seat, known))
                # The feed has already emptied its cache for this change, and would keep the view until the next.
                asyncio.get_running_loop().call_later(_SHARED_VIEW_SECONDS, self._feed.shared.pop, key, None)
        view, self._known = made
        choices = view.choices if self._wants_all_choices or not is_own_step else None
        own = replace(view, seat=self._known_seat, choices=choices)
        return await compute(weight_of(encounter.now.fight), lambda: b"".join(frame_pieces(b"view", own)))

    async def _write(self, frames: bytes, *, flush: bool = False) -> None:
        """Events wait in the compressor for the view that follows them."""
        if self._gzip:
            compress = partial(self._gzip.compress, frames, flush=flush)
            frames = await asyncio.to_thread(compress) if len(frames) > LARGE_BYTES else compress()
        await super()._write(frames)


def frame_pieces(name: bytes, data: object) -> list[bytes]:
    return [b"event: %s\ndata: " % name, *json_pieces(data), b"\n\n"]


def _state_frame(seat: Seat, id: str, snapshot: Snapshot, latest: Snapshot) -> list[bytes]:
    return frame_pieces(b"state", show_state(seat, id, snapshot, latest))


def _event_frame(event: Event) -> bytes:
    return b"id: %d\ndata: %s\n\n" % (event.seq, msgspec.json.encode(event))
