"""Creating, listing and deleting encounters."""

from typing import Annotated

from aiohttp import web
from msgspec import Meta, Struct

from upcount.api.access import caller_of, context_of, service_of
from upcount.api.bodies import body_of, computed_reply, etag, idempotency_key, no_content, query_of, reply
from upcount.api.copies import body_with_copies
from upcount.api.routing import ENCOUNTER, Routes
from upcount.campaigns import fights, lifecycle, sharing
from upcount.campaigns.steps import ChangeRequest
from upcount.encounters import creation, directory, evening
from upcount.encounters.creation import Creator
from upcount_schemas.encounters import EncounterPage, NewEncounter, NextEncounter, Opened
from upcount_schemas.values import MAX_NAME, Id, Status

routes = Routes()


class ListQuery(Struct):
    q: Annotated[str, Meta(max_length=MAX_NAME)] = ""
    status: Status | None = None
    cursor: Id | None = None
    limit: Annotated[int, Meta(ge=1, le=1000)] = 50


def creator_of(request: web.Request, body: object) -> Creator:
    return Creator.of(caller_of(request), request.path, idempotency_key(request), body)


async def opened_reply(opened: Opened) -> web.Response:
    headers = {"Location": ENCOUNTER.format(id=opened.id), **etag(opened.version)}
    return await computed_reply(len(opened.state.combatants), lambda: opened, 201, headers)


@routes.add("POST", "/v1/encounters", "admin", {201: Opened}, body=NewEncounter, headers=["Idempotency-Key"])
async def create_encounter(request: web.Request) -> web.Response:
    """Create an encounter."""
    new: NewEncounter = await body_with_copies(request, NewEncounter)
    return await opened_reply(await creation.create(service_of(request).registry, creator_of(request, new), new))


@routes.add("GET", "/v1/encounters", "admin", {200: EncounterPage}, query=ListQuery)
async def list_encounters(request: web.Request) -> web.Response:
    """List encounters, newest first. `q` searches their names and dates."""
    query = query_of(request, ListQuery)
    service = service_of(request)
    page = await directory.listing(service.registry, query.status, query.cursor, query.limit, query.q)
    return reply(await lifecycle.with_campaigns(service.campaigns, page))


@routes.add("DELETE", ENCOUNTER, "owner", {204: None})
async def delete_encounter(request: web.Request) -> web.Response:
    """Delete an encounter, with its tokens and webhooks.

    The fights before and after it in the evening are linked to each other instead. A campaign's party keeps all that
    the fight did to it.
    """
    service, (caller, _, encounter) = service_of(request), context_of(request)
    campaign = await sharing.find_campaign(service.campaigns, encounter)
    if campaign and encounter.id in campaign.now.fights:
        await fights.delete(service.campaigns, campaign, ChangeRequest(caller), encounter.id)
    else:
        await sharing.delete_encounter(service.campaigns, encounter)
    return no_content()


@routes.add("POST", f"{ENCOUNTER}/next", "gm", {201: Opened}, body=NextEncounter, headers=["Idempotency-Key"])
async def next_encounter(request: web.Request) -> web.Response:
    """Open the evening's next fight.

    It has the kept combatants as they stand, and the same ruleset, tokens and webhooks. An encounter has one successor.
    A campaign's fight must have ended, and is followed by a fight of that campaign, on its house rules.
    """
    wanted: NextEncounter = await body_of(request, NextEncounter)
    service, encounter, creator = service_of(request), context_of(request).encounter, creator_of(request, wanted)
    if campaign := await sharing.find_campaign(service.campaigns, encounter):
        return await opened_reply(await fights.open_next(service.campaigns, campaign, creator, encounter, wanted))
    return await opened_reply(await evening.create_next(service.registry, creator, encounter, wanted))
