"""Seats and their tokens."""

from aiohttp import web
from msgspec import UNSET
from msgspec.structs import replace

from upcount.api.access import context_of, service_of
from upcount.api.bodies import body_of, idempotency_key, no_content, reply
from upcount.api.routing import ENCOUNTER, Routes
from upcount.campaigns import sharing
from upcount.campaigns import tokens as campaign_tokens
from upcount.campaigns.registry import Campaign
from upcount.encounters import tokens
from upcount.encounters.rejection import Rejection
from upcount.encounters.views import own_seat
from upcount_schemas.tokens import IssuedToken, NewToken, OwnSeat, Seat, Seats, TokenChanges

routes = Routes()

_TOKENS = f"{ENCOUNTER}/tokens"
_TOKEN = _TOKENS + "/{token_id}"


@routes.add("GET", f"{ENCOUNTER}/me", "seated", {200: OwnSeat})
async def get_seat(request: web.Request) -> web.Response:
    """The caller's role and combatants, and the encounter's campaign if the token opens that too."""
    _, seat, encounter = context_of(request)
    return reply(own_seat(encounter, seat))


@routes.add("POST", _TOKENS, "gm", {201: IssuedToken}, body=NewToken, headers=["Idempotency-Key"])
async def issue_token(request: web.Request) -> web.Response:
    """Issue a token."""
    new: NewToken = await body_of(request, NewToken)
    caller, _, encounter = context_of(request)
    issued = await tokens.issue(service_of(request).registry, encounter, caller, new, idempotency_key(request))
    return reply(issued, 201)


@routes.add("GET", _TOKENS, "gm", {200: Seats})
async def list_tokens(request: web.Request) -> web.Response:
    """List the tokens and who made each, without their secrets."""
    return reply(Seats(context_of(request).encounter.seating.listing()))


@routes.add("PATCH", _TOKEN, "gm", {200: Seat}, body=TokenChanges)
async def change_token(request: web.Request) -> web.Response:
    """Change a token's combatants, name or role. A campaign's token is changed in the whole campaign."""
    changes: TokenChanges = await body_of(request, TokenChanges)
    service, (caller, _, encounter), id = service_of(request), context_of(request), request.match_info["token_id"]
    if campaign := await _issuing_campaign(request):
        if changes.combatants is not UNSET:  # this fight knows nothing of the heroes who sit it out
            changes = replace(
                changes, combatants=(*changes.combatants, *sharing.heroes_elsewhere(campaign, encounter, id))
            )
        return reply(await campaign_tokens.change(service.campaigns, campaign, caller, id, changes))
    return reply(await tokens.change(service.registry, encounter, caller, id, changes))


@routes.add("DELETE", _TOKEN, "gm", {204: None})
async def revoke_token(request: web.Request) -> web.Response:
    """Revoke a token in every fight of the evening, or of the campaign that it is from, and close its streams.

    The GMs' tokens and the webhooks that it made go with it. Players and spectators keep their seats.
    """
    service, (caller, _, encounter), id = service_of(request), context_of(request), request.match_info["token_id"]
    if campaign := await _issuing_campaign(request):
        await campaign_tokens.revoke(service.campaigns, campaign, caller, id)
    else:
        await tokens.revoke(service.registry, encounter, caller, id)
    return no_content()


async def _issuing_campaign(request: web.Request) -> Campaign | None:
    caller, _, encounter = context_of(request)
    campaign = await sharing.issuer_of_seat(service_of(request).campaigns, encounter, request.match_info["token_id"])
    if campaign and not campaign.seating.is_gm(caller):
        raise Rejection("forbidden", "That token is the campaign's, so this needs the campaign's GM token.")
    return campaign
