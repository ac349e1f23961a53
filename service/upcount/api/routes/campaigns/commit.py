"""What every route that changes a campaign shares."""

from typing import Annotated

from aiohttp import web
from msgspec import Meta

from upcount.api.access import campaign_of, service_of
from upcount.api.bodies import etag, idempotency_key, if_match
from upcount.campaigns import steps
from upcount.encounters.commands import fingerprint
from upcount.encounters.rejection import Rejection
from upcount_schemas.values import MAX_NAME

GUARDS = ("Idempotency-Key", "If-Match")
Version = Annotated[int, Meta(ge=1, le=2**53)]


def change_request(request: web.Request, body: object = None) -> steps.ChangeRequest:
    asked = fingerprint((request.method, request.path_qs, body))
    return steps.ChangeRequest(campaign_of(request).caller, asked, idempotency_key(request), if_match(request))


async def change(request: web.Request, body: object, decide: steps.Decision, status: int = 200) -> web.Response:
    campaigns, campaign = service_of(request).campaigns, campaign_of(request).campaign
    return committed_reply(await steps.commit(campaigns, campaign, change_request(request, body), decide), status)


def committed_reply(committed: steps.Committed, status: int = 200) -> web.Response:
    headers = etag(committed.version)
    if status == 204:
        return web.Response(status=204, headers=headers)
    return web.Response(body=bytes(committed.reply), status=status, headers=headers, content_type="application/json")


def key_of(request: web.Request) -> str:
    key = request.match_info["key"]
    if len(key) > MAX_NAME or not key.strip() or not key.isprintable():
        raise Rejection("invalid_request", f"A key is printable text of 1 to {MAX_NAME} characters.")
    return key
