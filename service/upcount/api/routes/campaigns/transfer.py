"""Exporting and importing a campaign."""

from aiohttp import web

from upcount.api.access import campaign_of, service_of
from upcount.api.bodies import spooled_body
from upcount.api.routes.audit import EXPORT, export_reply
from upcount.api.routes.campaigns.lifecycle import opened_campaign_reply
from upcount.api.routes.encounters import creator_of
from upcount.api.routing import CAMPAIGN, Routes
from upcount.campaigns import transfer
from upcount_schemas.campaigns import (
    MAX_CAMPAIGN_IMPORT_BYTES,
    OpenedCampaign,
)

routes = Routes()


@routes.add("GET", f"{CAMPAIGN}/export", "gm", {200: EXPORT})
async def export_campaign(request: web.Request) -> web.StreamResponse:
    """The campaign and all its fights, as JSON Lines. It has no token, no webhook and no unrevealed seed."""
    campaign = campaign_of(request).campaign
    chunks = transfer.write(service_of(request).campaigns, campaign)
    return await export_reply(request, f"upcount-campaign-{campaign.id}", campaign.now.version, chunks)


@routes.add("POST", "/v1/campaign-imports", "admin", {201: OpenedCampaign}, body=EXPORT, headers=["Idempotency-Key"])
async def import_campaign(request: web.Request) -> web.Response:
    """Make a new campaign from an export. A damaged file is refused whole as `bad_export`, naming the line."""
    async with spooled_body(request, MAX_CAMPAIGN_IMPORT_BYTES) as (file, digest):
        return opened_campaign_reply(
            await transfer.import_(service_of(request).campaigns, creator_of(request, digest), file)
        )
