"""The aiohttp application."""

import logging
import time
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

import aiohttp_cors
from aiohttp import hdrs, web
from aiohttp.typedefs import Middleware

from upcount.api import pages
from upcount.api.access import SERVICE, Authenticator
from upcount.api.problems import problem_reply, rejection_for
from upcount.api.routes import ROUTES
from upcount.api.routing import Handler, Route
from upcount.metrics import Metrics
from upcount.service import Service
from upcount_schemas.values import MAX_REQUEST_BYTES

_ALLOWED = (
    "Authorization",
    "Content-Type",
    "Idempotency-Key",
    "If-Match",
    "Last-Event-ID",
    "Prefer",
    "View-Since",
    "Cache-Control",
)
_EXPOSED = ("ETag", "Retry-After", "Location", "Content-Disposition")
_logger = logging.getLogger(__name__)


def make_app(service: Service, embedded_folder: Path | None = None) -> web.Application:
    """`embedded_folder` is where the embedded Redis keeps its files, if it is the one in use."""
    app = web.Application(
        middlewares=[_problems_and_metrics(service.metrics, embedded_folder)],
        client_max_size=MAX_REQUEST_BYTES + 1,
        handler_args={"auto_decompress": False},  # or it would inflate even a body that has been refused
    )
    app[SERVICE] = service
    authenticator = Authenticator(service)
    # By path, so that its methods share one preflight. Paths are tried in turn, so that of commands goes first.
    for route in sorted(ROUTES, key=lambda route: (route.access != "sender", route.path)):
        app.router.add_route(route.method, route.path, _with_access_check(authenticator, route))
    pages.add_to(app)
    _allow_origins(app, service.settings.cors_origins or ["*"])
    app.on_shutdown.append(_close_streams)
    app.on_shutdown.append(lambda app: service.simulator.close())
    return app


def _allow_origins(app: web.Application, origins: Sequence[str]) -> None:
    allowed = aiohttp_cors.ResourceOptions(allow_headers=_ALLOWED, expose_headers=_EXPOSED, max_age=7200)
    cors = aiohttp_cors.setup(app, defaults=dict.fromkeys(origins, allowed))
    for added in list(app.router.routes()):
        cors.add(added)
    add_headers = app.on_response_prepare.pop()

    async def if_from_a_page(request: web.Request, response: web.StreamResponse) -> None:
        """The library looks up all its settings before it looks for an origin."""
        if hdrs.ORIGIN in request.headers:
            await add_headers(request, response)

    app.on_response_prepare.append(if_from_a_page)


def _with_access_check(authenticator: Authenticator, route: Route) -> Handler:
    return route.handler if route.access == "anyone" else partial(authenticator.handle, route=route)


def _problems_and_metrics(metrics: Metrics, embedded_folder: Path | None) -> Middleware:
    """Turn any failure into problem details, and count the request."""
    histogram = cache(metrics.requests.labels)

    @web.middleware
    async def middleware(request: web.Request, handler: Handler) -> web.StreamResponse:
        began = time.perf_counter()
        resource = request.match_info.route.resource
        route, method = (resource.canonical, request.method) if resource else ("none", "none")
        try:
            response = await handler(request)
        except Exception as error:
            rejection = rejection_for(error, embedded_folder)
            response = problem_reply(rejection, error)
            if request.writer.output_size and request.transport:  # cut a streamed reply off: it mustn't pass as whole
                request.transport.abort()
            if resource and rejection.code != "rate_limited":
                refused = {"route": f"{method} {route}", "status": response.status, "code": rejection.code}
                _logger.info("Refused", extra=refused)
        if response.headers.get(hdrs.CONTENT_TYPE) != "text/event-stream":
            histogram(method, route, response.status).observe(time.perf_counter() - began)
        return response

    return middleware


async def _close_streams(app: web.Application) -> None:
    app[SERVICE].feeds.close()
    app[SERVICE].campaign_feeds.close()
