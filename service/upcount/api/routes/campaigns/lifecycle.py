"""Making, listing, reading, changing and deleting a campaign."""

from typing import Annotated

from aiohttp import web
from msgspec import Meta, Struct

from upcount.api.access import campaign_of, context_of, service_of
from upcount.api.bodies import body_of, etag, no_content, query_of, reply
from upcount.api.routes.campaigns.commit import GUARDS, Version, change, change_request, committed_reply
from upcount.api.routes.encounters import creator_of
from upcount.api.routing import CAMPAIGN, ENCOUNTER, Routes
from upcount.campaigns import house_rules, lifecycle, party, views
from upcount.campaigns.steps import PendingStep
from upcount.encounters.rejection import Rejection
from upcount_schemas.campaigns import (
    CampaignChanges,
    CampaignFromFight,
    CampaignPage,
    CampaignState,
    CampaignSummary,
    HouseRules,
    NewCampaign,
    OpenedCampaign,
)
from upcount_schemas.values import Id

routes = Routes()


class CampaignsQuery(Struct):
    deleted: bool = False
    cursor: Id | None = None
    limit: Annotated[int, Meta(ge=1, le=1000)] = 50


class VersionQuery(Struct):
    version: Version | None = None


class DeletionQuery(Struct, forbid_unknown_fields=True):
    forever: bool = False


@routes.add("POST", "/v1/campaigns", "admin", {201: OpenedCampaign}, body=NewCampaign, headers=["Idempotency-Key"])
async def create_campaign(request: web.Request) -> web.Response:
    """Create a campaign. Its GM's token needs no admin key for anything inside it."""
    new: NewCampaign = await body_of(request, NewCampaign)
    return opened_campaign_reply(await lifecycle.create(service_of(request).campaigns, creator_of(request, new), new))


@routes.add(
    "POST", f"{ENCOUNTER}/campaign", "admin", {201: OpenedCampaign}, body=CampaignFromFight, headers=["Idempotency-Key"]
)
async def create_campaign_from_fight(request: web.Request) -> web.Response:
    """Make a campaign of this fight's party and ruleset.

    The fight becomes the campaign's first, and the tokens of its players and spectators hold in the campaign.
    """
    wanted: CampaignFromFight = await body_of(request, CampaignFromFight)
    campaigns, encounter = service_of(request).campaigns, context_of(request).encounter
    return opened_campaign_reply(
        await lifecycle.create_from_fight(campaigns, creator_of(request, wanted), encounter, wanted)
    )


@routes.add("GET", "/v1/campaigns", "admin", {200: CampaignPage}, query=CampaignsQuery)
async def list_campaigns(request: web.Request) -> web.Response:
    """List campaigns, newest first, or with `deleted`, those that can be restored."""
    query = query_of(request, CampaignsQuery)
    return reply(await lifecycle.listing(service_of(request).campaigns, query.deleted, query.cursor, query.limit))


@routes.add("GET", CAMPAIGN, "seated", {200: CampaignState}, query=VersionQuery)
async def get_campaign(request: web.Request) -> web.Response:
    """The campaign, with its party as it stands.

    A GM may ask for a past `version`. A hero who was then in a fight is given as it went in.
    """
    campaigns, (caller, seat, campaign) = service_of(request).campaigns, campaign_of(request)
    data, version = campaign.now, query_of(request, VersionQuery).version
    if version is None:
        return reply(await views.state_for(campaigns, campaign, data, seat), headers=etag(data.version))
    if not campaign.seating.is_gm(caller):
        raise Rejection("forbidden", "Only the GM can look back on a campaign.")
    if version > data.version:
        raise Rejection("not_found", f"There is no version {version} yet. The latest is {data.version}.")
    past = await campaigns.at(campaign.id, version)
    return reply(views.show_campaign(campaign.id, past, party.as_recorded(past), seat), headers=etag(past.version))


@routes.add("PATCH", CAMPAIGN, "gm", {200: CampaignState}, body=CampaignChanges, headers=GUARDS)
async def change_campaign(request: web.Request) -> web.Response:
    """Change a campaign's name or house rules. No fight that is already open is altered."""
    wanted: CampaignChanges = await body_of(request, CampaignChanges)
    campaigns, campaign = service_of(request).campaigns, campaign_of(request).campaign

    async def decide(step: PendingStep) -> CampaignState:
        house_rules.change(step, wanted)
        return await views.state_for(campaigns, campaign, step.data, step.seat)

    return await change(request, wanted, decide)


@routes.add("DELETE", CAMPAIGN, "gm", {204: None}, query=DeletionQuery, headers=GUARDS, even_if_deleted=True)
async def delete_campaign(request: web.Request) -> web.Response:
    """Delete a campaign, so that its tokens open nothing until it is restored.

    With `forever`, which needs the admin key, it is erased with all its fights.
    """
    campaigns, (caller, _, campaign) = service_of(request).campaigns, campaign_of(request)
    if not query_of(request, DeletionQuery).forever:
        return committed_reply(await lifecycle.set_deleted(campaigns, campaign, change_request(request), True), 204)
    if not caller.is_admin:
        raise Rejection("forbidden", "Deleting for ever needs the admin key.")
    await lifecycle.delete_forever(campaigns, campaign, change_request(request))
    return no_content()


@routes.add("POST", f"{CAMPAIGN}/restore", "gm", {200: CampaignSummary}, headers=GUARDS, even_if_deleted=True)
async def restore_campaign(request: web.Request) -> web.Response:
    """Take back the deletion of a campaign."""
    campaigns, campaign = service_of(request).campaigns, campaign_of(request).campaign
    return committed_reply(await lifecycle.set_deleted(campaigns, campaign, change_request(request), False))


@routes.add("GET", f"{CAMPAIGN}/rules", "gm", {200: HouseRules})
async def get_house_rules(request: web.Request) -> web.Response:
    """The whole ruleset that the next fight will get."""
    data = campaign_of(request).campaign.now
    return reply(HouseRules(house_rules.ruleset_of(data.settings)), headers=etag(data.version))


def opened_campaign_reply(opened: OpenedCampaign) -> web.Response:
    return reply(opened, 201, {"Location": CAMPAIGN.format(id=opened.id), **etag(opened.version)})
