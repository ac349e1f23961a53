"""A campaign's live stream."""

import asyncio
import time
from contextlib import aclosing, suppress

import msgspec
from aiohttp import web

from upcount.api.access import campaign_of, service_of
from upcount.api.routes.stream import KEEP_ALIVE_SECONDS, PATIENCE_SECONDS
from upcount.api.routing import CAMPAIGN, Media, Routes
from upcount.encounters.rejection import Rejection
from upcount.log.store import Gone

routes = Routes()


@routes.add("GET", f"{CAMPAIGN}/stream", "seated", {200: Media("text/event-stream")})
async def stream_campaign(request: web.Request) -> web.StreamResponse:
    """Follow a campaign.

    An `event: campaign` frame has the campaign as the caller may see it: at once, and again whenever that changes.
    """
    service, (caller, _, campaign) = service_of(request), campaign_of(request)
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream", "X-Accel-Buffering": "no"})
    following = service.campaign_feeds.following(campaign.id, caller, service.settings.streams_per_token)
    sent, sent_at = None, 0.0
    # The stream just ends; the reconnection is what gets the 401 or 404.
    with following as states, service.metrics.streams.track_inprogress(), suppress(ConnectionError, Rejection, Gone):
        await response.prepare(request)
        async with aclosing(states):
            async for state in states:
                if state is not None and state != sent:
                    frame, sent = b"event: campaign\ndata: %s\n\n" % msgspec.json.encode(state), state
                elif time.monotonic() - sent_at >= KEEP_ALIVE_SECONDS or request.transport is None:
                    frame = b": keep-alive\n\n"
                else:
                    continue
                await _write(request, response, frame)
                sent_at = time.monotonic()
    return response


async def _write(request: web.Request, response: web.StreamResponse, frame: bytes) -> None:
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            await response.write(frame)
    except TimeoutError:
        service_of(request).metrics.dropped.inc()
        if request.transport:
            request.transport.abort()
        raise ConnectionError from None
