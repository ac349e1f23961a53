"""An encounter, live. Each connection starts after the last whole event received, so none is missed or repeated."""

import asyncio
import re
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import aclosing
from typing import Generic, NamedTuple, TypeVar

from upcount_client.errors import UpcountError, foreign
from upcount_client.frames import Frame, read_frames
from upcount_client.patch import whole_view
from upcount_client.reading import read
from upcount_client.transport import Transport, pause
from upcount_schemas.campaigns import CampaignState
from upcount_schemas.encounters import SeatView
from upcount_schemas.events import Event
from upcount_schemas.state import State

T = TypeVar("T")

OnOnline = Callable[[bool, UpcountError | None], object]
"""Told at first, and at each change."""


class Update(NamedTuple):
    """The state, and the events since the update before."""

    events: tuple[Event, ...]
    state: State


class ViewUpdate(NamedTuple):
    """The view, and the events since the update before."""

    events: tuple[Event, ...]
    view: SeatView


class Stream(Generic[T]):
    """Read it with `async for`, which connects.

    It reconnects by itself for as long as that could help, and raises once it can't: the token is revoked, or the
    encounter is deleted.
    """

    def __init__(
        self,
        transport: Transport,
        path: str,
        after: int | None,
        on_online: OnOnline | None,
        items_in: Callable[[AsyncIterator[Frame]], AsyncGenerator[T]],
    ) -> None:
        self._transport = transport
        self._path = path
        self._after = after
        self._on_online = on_online
        self._items_in = items_in
        self._online: bool | None = None
        self._closed = False
        self._stale = False
        self._waiting: asyncio.Timeout | None = None

    async def __aiter__(self) -> AsyncGenerator[T]:
        async with aclosing(self._frames()) as frames, aclosing(self._items_in(frames)) as items:
            async for item in items:
                yield item

    @property
    def online(self) -> bool:
        return self._online is True

    def reconnect(self) -> None:
        """Connect afresh at once. Call it when a machine wakes: its connection may be dead without knowing it."""
        self._stale = True
        if self._waiting and not self._waiting.expired():
            self._waiting.reschedule(0)

    def close(self) -> None:
        """Hang up and end the loop. Leaving the loop does the same."""
        self._closed = True
        self._online = False
        self.reconnect()

    async def _frames(self) -> AsyncGenerator[Frame]:
        """`reconnect` cuts any wait short by making its deadline pass."""
        try:
            while not self._closed:
                self._stale = False
                async with aclosing(self._connections()) as frames:
                    while not self._stale:
                        try:
                            async with asyncio.timeout(None) as self._waiting:
                                frame = await anext(frames)
                        except TimeoutError:
                            break
                        except StopAsyncIteration:
                            return
                        finally:
                            self._waiting = None
                        if frame.id:
                            self._after = int(frame.id)
                        yield frame
        finally:
            self.close()

    async def _connections(self) -> AsyncGenerator[Frame]:
        """The frames of one connection after another, until the client is closed."""
        transport = self._transport
        timeout = min(transport.timeout, transport.silence)
        failures = 0
        while not transport.closed:
            try:
                query = {"after": self._after}
                async with transport.open("GET", self._path, query=query, retries=0, timeout=timeout) as response:
                    if response.content_type != "text/event-stream":
                        raise foreign(response)
                    if self._after is None and (start := re.search(r"\d+", response.headers.get("ETag", ""))):
                        self._after = int(start[0])
                    self._tell(True, None)
                    async for frame in read_frames(response.content, transport.silence):
                        failures = 0
                        yield frame
            except UpcountError as error:
                if transport.closed:
                    return
                self._tell(False, error)
                if 400 <= error.status < 500 and error.status not in (408, 429):
                    raise
                await asyncio.sleep(pause(failures, error))
                failures += 1

    def _tell(self, online: bool, error: UpcountError | None) -> None:
        if online is not self._online:
            self._online = online
            if self._on_online:
                self._on_online(online, error)


async def events_in(frames: AsyncIterator[Frame]) -> AsyncGenerator[Event]:
    async for frame in frames:
        if not frame.event and (event := read(frame.data, Event)):
            yield event


async def updates_in(frames: AsyncIterator[Frame]) -> AsyncGenerator[Update]:
    events: list[Event] = []
    async for frame in frames:
        if frame.event == b"state":
            yield Update(tuple(events), read(frame.data, State))
            events.clear()
        elif not frame.event and (event := read(frame.data, Event)):
            events.append(event)


async def views_in(frames: AsyncIterator[Frame]) -> AsyncGenerator[ViewUpdate]:
    events: list[Event] = []
    view = None
    async for frame in frames:
        if frame.event == b"view":
            view = whole_view(read(frame.data, SeatView), view)
            yield ViewUpdate(tuple(events), view)
            events.clear()
        elif not frame.event and (event := read(frame.data, Event)):
            events.append(event)


async def campaigns_in(frames: AsyncIterator[Frame]) -> AsyncGenerator[CampaignState]:
    async for frame in frames:
        if frame.event == b"campaign":
            yield read(frame.data, CampaignState)
