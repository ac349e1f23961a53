"""A seat's view of a fight, by itself or in the reply to a step."""

from collections.abc import Callable

from aiohttp import web

from upcount.api.access import caller_of, context_of, service_of
from upcount.api.bodies import query_of
from upcount.api.routes.reading import OfActor
from upcount.api.routing import ENCOUNTER, Routes
from upcount.encounters.registry import Encounter
from upcount.encounters.snapshot import Snapshot
from upcount.encounters.views import state_tagged, view_of
from upcount.encounters.worker import json_of, weight_of_choices
from upcount_schemas.encounters import SeatView
from upcount_schemas.tokens import Seat

routes = Routes()

LARGE_BYTES = 64 * 1024
"""More than this is compressed in a thread, so that other tables don't wait for it."""


@routes.add("GET", f"{ENCOUNTER}/view", "seated", {200: SeatView}, query=OfActor, headers=["View-Since"])
async def get_view(request: web.Request) -> web.Response:
    """The caller's seat, state, choices and undo preview at once.

    The choices are those of `actor`, if the caller has choices for it, and else of whoever the fight is waiting for.
    """
    _, seat, encounter = context_of(request)
    actor = query_of(request, OfActor).actor
    view = await requested_view(request, encounter, seat, actor, encounter.now)
    return await compressed_reply(weight_of_choices(encounter.now.fight), lambda: view)


async def requested_view(
    request: web.Request, encounter: Encounter, seat: Seat, actor: str | None, latest: Snapshot
) -> SeatView:
    """`latest` is the encounter as it stood before this request changed it."""
    registry = service_of(request).registry
    known = await state_tagged(registry, encounter, seat, request.headers.get("View-Since", ""), latest)
    # The fight may have moved on meanwhile, and the seat that had that copy may not be the one to see it now.
    view, _ = await view_of(registry, encounter, encounter.seating.seat_of(caller_of(request)), known, actor)
    return view


async def compressed_reply(weight: int, make: Callable[[], object]) -> web.Response:
    """Choices repeat themselves, and shrink to a quarter."""
    response = web.Response(
        body=await json_of(weight, make), content_type="application/json", zlib_executor_size=LARGE_BYTES
    )
    response.enable_compression()
    return response
