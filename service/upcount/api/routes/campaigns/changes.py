"""Looking back on a campaign's changes, and taking one back."""

from typing import Annotated

from aiohttp import web
from msgspec import Meta, Struct

from upcount.api.access import campaign_of, service_of
from upcount.api.bodies import query_of, reply
from upcount.api.routes.campaigns.commit import GUARDS, Version, change
from upcount.api.routing import CAMPAIGN, Routes
from upcount.campaigns import changes, views
from upcount.campaigns.steps import PendingStep
from upcount.encounters.rejection import Rejection
from upcount_schemas.campaigns import (
    CampaignState,
    ChangePage,
)

routes = Routes()


class ChangesQuery(Struct):
    before: Version | None = None
    limit: Annotated[int, Meta(ge=1, le=200)] = 50


@routes.add("GET", f"{CAMPAIGN}/changes", "gm", {200: ChangePage}, query=ChangesQuery)
async def list_campaign_changes(request: web.Request) -> web.Response:
    """List a campaign's changes, newest first."""
    query, campaign = query_of(request, ChangesQuery), campaign_of(request).campaign
    return reply(await changes.page(service_of(request).campaigns, campaign, query.before, query.limit))


@routes.add("POST", CAMPAIGN + "/changes/{version}/revert", "gm", {200: CampaignState}, headers=GUARDS)
async def revert_campaign_change(request: web.Request) -> web.Response:
    """Take back an edit, a deletion, an import or a rest, unless what it changed has changed again since."""
    campaigns, campaign = service_of(request).campaigns, campaign_of(request).campaign
    written = request.match_info["version"]
    if not (written.isascii() and written.isdigit() and len(written) < 16 and int(written)):
        raise Rejection("not_found", "A change is named by the version that it brought the campaign to.")

    async def decide(step: PendingStep) -> CampaignState:
        await changes.revert(campaigns, campaign, step, int(written))
        return await views.state_for(campaigns, campaign, step.data, step.seat)

    return await change(request, None, decide)
