"""A campaign's webhooks. Each of its fights delivers to them."""

from aiohttp import web

from upcount.api.access import campaign_of, service_of
from upcount.api.bodies import body_of, no_content, reply
from upcount.api.routes.campaigns.commit import change_request, committed_reply
from upcount.api.routing import CAMPAIGN, Routes
from upcount.campaigns import webhooks
from upcount_schemas.webhooks import AddedWebhook, Deliveries, NewWebhook, Redelivery, Webhook, Webhooks

routes = Routes()

_WEBHOOKS = f"{CAMPAIGN}/webhooks"
_WEBHOOK = _WEBHOOKS + "/{webhook_id}"


@routes.add("POST", _WEBHOOKS, "gm", {201: AddedWebhook}, body=NewWebhook, headers=["Idempotency-Key"])
async def add_campaign_webhook(request: web.Request) -> web.Response:
    """Add a webhook. It gets the steps of every fight of the campaign from now on, signed with one secret."""
    new: NewWebhook = await body_of(request, NewWebhook)
    service, (caller, _, campaign) = service_of(request), campaign_of(request)
    asked, private = change_request(request, new), service.settings.webhook_allow_private
    return committed_reply(
        await webhooks.add(service.campaigns, campaign, caller, asked, new, allow_private=private), 201
    )


@routes.add("GET", _WEBHOOKS, "gm", {200: Webhooks})
async def list_campaign_webhooks(request: web.Request) -> web.Response:
    """List the webhooks and how far each has got in the latest fight, without their secrets."""
    return reply(Webhooks(await webhooks.listing(service_of(request).campaigns, campaign_of(request).campaign)))


@routes.add("DELETE", _WEBHOOK, "gm", {204: None})
async def delete_campaign_webhook(request: web.Request) -> web.Response:
    """Delete a webhook from the campaign and all its fights."""
    caller, _, campaign = campaign_of(request)
    await webhooks.delete(service_of(request).campaigns, campaign, caller, request.match_info["webhook_id"])
    return no_content()


@routes.add("GET", f"{_WEBHOOK}/deliveries", "gm", {200: Deliveries})
async def list_campaign_deliveries(request: web.Request) -> web.Response:
    """List a webhook's last 100 attempts in the latest five fights, newest first."""
    campaigns, campaign = service_of(request).campaigns, campaign_of(request).campaign
    return reply(Deliveries(await webhooks.deliveries(campaigns, campaign, request.match_info["webhook_id"])))


@routes.add("POST", f"{_WEBHOOK}/redeliver", "gm", {202: Webhook}, body=Redelivery)
async def redeliver_in_campaign(request: web.Request) -> web.Response:
    """Have a webhook try again at once in the latest fight. For an earlier fight, use that fight's route."""
    wanted: Redelivery = await body_of(request, Redelivery)
    campaigns, campaign = service_of(request).campaigns, campaign_of(request).campaign
    return reply(await webhooks.redeliver(campaigns, campaign, request.match_info["webhook_id"], wanted), 202)
