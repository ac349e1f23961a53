"""Every route of the API."""

from functools import cache

import msgspec
from aiohttp import web

from upcount.api import openapi
from upcount.api.routes import (
    audit,
    bestiary,
    campaigns,
    commands,
    drafts,
    encounters,
    foundry,
    invites,
    reading,
    report,
    service,
    simulation,
    stream,
    tokens,
    views,
    webhooks,
)
from upcount.api.routing import Routes
from upcount.encounters.worker import in_worker

ROUTES = Routes(
    [
        *encounters.routes,
        *campaigns.routes,
        *drafts.routes,
        *bestiary.routes,
        *commands.routes,
        *reading.routes,
        *views.routes,
        *audit.routes,
        *report.routes,
        *simulation.routes,
        *stream.routes,
        *tokens.routes,
        *invites.routes,
        *webhooks.routes,
        *foundry.routes,
        *service.routes,
    ]
)


@ROUTES.add("GET", "/v1/openapi.json", "anyone", {200: dict})
async def get_openapi(request: web.Request) -> web.Response:
    """This document."""
    return web.Response(body=await in_worker(_document), content_type="application/json")


@cache
def _document() -> bytes:
    return msgspec.json.encode(openapi.document(ROUTES))
