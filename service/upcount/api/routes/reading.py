"""Reading an encounter: its state, its events, and what could be done next."""

from contextlib import aclosing
from functools import partial
from typing import Annotated

from aiohttp import web
from msgspec import Meta, Struct

from upcount.api.access import context_of, service_of
from upcount.api.bodies import computed_reply, etag, query_of
from upcount.api.routing import ENCOUNTER, Routes
from upcount.encounters import visibility
from upcount.encounters.worker import compute, weight_of, weight_of_choices, weight_of_json
from upcount_schemas.choices import Advice, Choices
from upcount_schemas.encounters import EventPage
from upcount_schemas.events import Event
from upcount_schemas.state import State
from upcount_schemas.values import Id, Name

routes = Routes()


class AtVersion(Struct):
    version: Annotated[int, Meta(ge=1)] | None = None


class Paging(Struct):
    after: Annotated[int, Meta(ge=0)] = 0
    limit: Annotated[int, Meta(ge=1, le=10_000)] = 1000


class OfActor(Struct):
    actor: Id | None = None


class OfSide(Struct):
    side: Name | None = None


@routes.add("GET", ENCOUNTER, "seated", {200: State}, query=AtVersion)
async def get_state(request: web.Request) -> web.Response:
    """The state, now or at a past version. Players get the past without what the GM has since taken back.

    A version is rounded down to a step's end, but not below the first step's.
    """
    _, seat, encounter = context_of(request)
    version = encounter.reached(query_of(request, AtVersion).version or encounter.now.version)
    snapshot = await service_of(request).registry.at(encounter, version)
    state = partial(visibility.show_state, seat, encounter.id, snapshot, encounter.now)
    return await computed_reply(weight_of(snapshot.fight), state, headers=etag(snapshot.version))


@routes.add("GET", f"{ENCOUNTER}/events", "seated", {200: EventPage}, query=Paging)
async def list_events(request: web.Request) -> web.Response:
    """The events after a `seq`, in order."""
    _, seat, encounter = context_of(request)
    query = query_of(request, Paging)
    events: list[Event] = []
    size = 0
    async with aclosing(service_of(request).registry.transitions(encounter, query.after)) as transitions:
        async for transition in transitions:
            shown = await compute(transition.weight, visibility.show_events, seat, transition, encounter.now)
            size += transition.size
            events += (event for event in shown if event.seq > query.after)
            if len(events) >= query.limit:
                break
    last = query.after + min(len(events), query.limit)
    page = EventPage(tuple(events[: query.limit]), last if last < encounter.now.version else None)
    return await computed_reply(weight_of_json(size), lambda: page)


@routes.add("GET", f"{ENCOUNTER}/choices", "seated", {200: Choices}, query=OfActor)
async def get_choices(request: web.Request) -> web.Response:
    """The next sensible thing, and all that one combatant may do, as commands that are ready to send."""
    _, seat, encounter = context_of(request)
    choices = partial(visibility.show_choices, seat, encounter.now, query_of(request, OfActor).actor)
    return await computed_reply(weight_of_choices(encounter.now.fight), choices)


@routes.add("GET", f"{ENCOUNTER}/advice", "seated", {200: Advice}, query=OfSide)
async def get_advice(request: web.Request) -> web.Response:
    """The best ways to split a side into coops, once its dice are rolled. The side is the party unless named."""
    _, seat, encounter = context_of(request)
    advice = partial(visibility.show_advice, seat, encounter.now.fight, query_of(request, OfSide).side)
    return await computed_reply(weight_of(encounter.now.fight), advice)
