"""Every failure as problem details."""

import logging
from http import HTTPStatus
from pathlib import Path

import msgspec
from aiohttp import web
from aiohttp.http import HttpProcessingError

from upcount.api.rate_limit import TooFast
from upcount.embedded import disk
from upcount.encounters.rejection import Rejection
from upcount.log.connection import UNREACHABLE
from upcount.log.store import Gone
from upcount.shapes import BadShape
from upcount_schemas.problems import Problem

_STATUSES = {
    "invalid_request": 400,
    "unauthorized": 401,
    "forbidden": 403,
    "not_found": 404,
    "method_not_allowed": 405,
    "stale": 409,
    "already_exists": 409,
    "superseded": 409,
    "in_fight": 409,
    "changed_since": 409,
    "version_mismatch": 412,
    "too_large": 413,
    "rate_limited": 429,
    "busy": 429,
    "internal_error": 500,
    "log_unavailable": 503,
    "stopping": 503,
    "disk_full": 503,
}
_BY_THE_RULES = 422
_logger = logging.getLogger(__name__)


def rejection_for(error: Exception, embedded_folder: Path | None) -> Rejection:
    """Always a new one: the error itself, held by a frame in its traceback, would keep the request's body in memory."""
    match error:
        case Rejection():
            return Rejection(error.code, error.detail, error.index)
        case BadShape():
            return Rejection("invalid_request", str(error))
        case Gone():
            return Rejection("not_found", str(error))
        case web.HTTPMethodNotAllowed():
            return Rejection("method_not_allowed", f"This route takes {', '.join(sorted(error.allowed_methods))}.")
        case web.HTTPForbidden():
            return Rejection("forbidden", "That origin or path isn't allowed.")
        case web.HTTPNotFound():
            return Rejection("not_found", "There is no such route. /v1/openapi.json lists them.")
        case web.RequestPayloadError() | HttpProcessingError() | ConnectionError():
            return Rejection("invalid_request", "The body was cut off, or is not encoded as its headers say.")
    if isinstance(error, UNREACHABLE):
        # The embedded server's disk can be looked at. An outside Redis may name the cause in its refusal.
        if "No space left on device" in str(error) or (embedded_folder and disk.is_full(embedded_folder)):
            detail = "The service's disk is full, so nothing can be saved. Play goes on from here once it has room."
            return Rejection("disk_full", detail)
        _logger.warning("The log can't be reached: %s", type(error).__name__)
        detail = "The log can't be reached. Try again shortly; with the same Idempotency-Key, a step applies only once."
        return Rejection("log_unavailable", detail)
    _logger.error("A request failed", exc_info=error)
    return Rejection("internal_error", "The service failed. Its log has the cause.")


def problem_reply(rejection: Rejection, cause: Exception) -> web.Response:
    status = _STATUSES.get(rejection.code, _BY_THE_RULES)
    headers = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "5"}, 503: {"Retry-After": "1"}}.get(
        status, {}
    )
    if isinstance(cause, TooFast):
        headers = {"Retry-After": str(int(cause.wait) + 1)}
    elif isinstance(cause, web.HTTPMethodNotAllowed):
        headers = {"Allow": cause.headers["Allow"]}
    problem = Problem(
        "about:blank", HTTPStatus(status).phrase, status, rejection.code, rejection.detail, rejection.index
    )
    body = msgspec.json.encode(problem)
    return web.Response(body=body, status=status, headers=headers, content_type="application/problem+json")
