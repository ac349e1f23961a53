"""A campaign's fights."""

from typing import Annotated

from aiohttp import web
from msgspec import Meta, Struct

from upcount.api.access import campaign_of, service_of
from upcount.api.bodies import body_of, etag, query_of, reply
from upcount.api.routes.campaigns.commit import GUARDS, change_request, committed_reply
from upcount.api.routes.commands import applied_reply
from upcount.api.routes.encounters import creator_of, opened_reply
from upcount.api.routing import CAMPAIGN, Routes
from upcount.campaigns import fights, history
from upcount_schemas.campaigns import FightPage, NewFight, Reinforcements
from upcount_schemas.encounters import Applied, Opened
from upcount_schemas.values import MAX_NAME, Status

routes = Routes()

_FIGHTS = f"{CAMPAIGN}/encounters"
_FIGHT = _FIGHTS + "/{encounter_id}"


class FightSearch(Struct):
    q: Annotated[str, Meta(max_length=MAX_NAME)] = ""
    status: Status | None = None
    cursor: Annotated[int, Meta(ge=1)] | None = None
    limit: Annotated[int, Meta(ge=1, le=1000)] = 50


@routes.add("POST", _FIGHTS, "gm", {201: Opened}, body=NewFight, headers=GUARDS)
async def open_fight(request: web.Request) -> web.Response:
    """Open a fight with the party as it stands, on the campaign's house rules.

    A hero is in one unfinished fight at a time. The campaign's tokens and webhooks hold in the fight.
    """
    wanted: NewFight = await body_of(request, NewFight)
    campaigns, campaign = service_of(request).campaigns, campaign_of(request).campaign
    asked, creator = change_request(request, wanted), creator_of(request, wanted)
    return await opened_reply(await fights.open_fight(campaigns, campaign, asked, creator, wanted))


@routes.add("GET", _FIGHTS, "gm", {200: FightPage}, query=FightSearch)
async def list_fights(request: web.Request) -> web.Response:
    """List the campaign's fights, newest first. `q` searches their names and dates, and who was in them."""
    query = query_of(request, FightSearch)
    campaigns, campaign = service_of(request).campaigns, campaign_of(request).campaign
    return reply(await history.fights(campaigns, campaign, query.q, query.status, query.cursor, query.limit))


@routes.add("DELETE", _FIGHT, "gm", {204: None}, headers=GUARDS)
async def delete_fight(request: web.Request) -> web.Response:
    """Delete a fight for good. The party keeps all that the fight did to it."""
    campaigns, campaign = service_of(request).campaigns, campaign_of(request).campaign
    id = request.match_info["encounter_id"]
    return committed_reply(await fights.delete(campaigns, campaign, change_request(request), id), 204)


@routes.add("POST", f"{_FIGHT}/reinforcements", "gm", {200: Applied}, body=Reinforcements, headers=GUARDS)
async def send_reinforcements(request: web.Request) -> web.Response:
    """Bring a plan, other combatants, or heroes who sat out into a fight, as one step of that fight."""
    wanted: Reinforcements = await body_of(request, Reinforcements)
    campaigns, campaign = service_of(request).campaigns, campaign_of(request).campaign
    id = request.match_info["encounter_id"]
    answer = await fights.reinforce(campaigns, campaign, change_request(request, wanted), id, wanted)
    return await applied_reply(request, id, [answer], etag(campaign.now.version))
