"""A campaign's tokens, which hold in each of its fights, and getting one onto a phone."""

from aiohttp import web
from msgspec.structs import asdict

from upcount.api.access import campaign_of, service_of
from upcount.api.bodies import body_of, no_content, reply
from upcount.api.routes import invites
from upcount.api.routes.campaigns.commit import change_request
from upcount.api.routing import CAMPAIGN, Media, Routes
from upcount.campaigns import tokens
from upcount_schemas.invites import Addresses, NewQrCode
from upcount_schemas.tokens import IssuedToken, NewToken, OwnSeat, Seat, Seats, TokenChanges

routes = Routes()

_TOKENS = f"{CAMPAIGN}/tokens"
_TOKEN = _TOKENS + "/{token_id}"


@routes.add("GET", f"{CAMPAIGN}/me", "seated", {200: OwnSeat})
async def get_campaign_seat(request: web.Request) -> web.Response:
    """The caller's role and heroes."""
    _, seat, campaign = campaign_of(request)
    return reply(OwnSeat(**asdict(seat), campaign=campaign.id))


@routes.add("POST", _TOKENS, "gm", {201: IssuedToken}, body=NewToken, headers=["Idempotency-Key"])
async def issue_campaign_token(request: web.Request) -> web.Response:
    """Issue a token for the campaign and all its fights. A player's `combatants` are heroes of the party."""
    new: NewToken = await body_of(request, NewToken)
    campaigns, (caller, _, campaign) = service_of(request).campaigns, campaign_of(request)
    return reply(await tokens.issue(campaigns, campaign, caller, change_request(request, new), new), 201)


@routes.add("GET", _TOKENS, "gm", {200: Seats})
async def list_campaign_tokens(request: web.Request) -> web.Response:
    """List the tokens and who made each, without their secrets."""
    return reply(Seats(campaign_of(request).campaign.seating.listing()))


@routes.add("PATCH", _TOKEN, "gm", {200: Seat}, body=TokenChanges)
async def change_campaign_token(request: web.Request) -> web.Response:
    """Change a token's heroes, name or role, in the campaign and all its fights."""
    changes: TokenChanges = await body_of(request, TokenChanges)
    campaigns, (caller, _, campaign) = service_of(request).campaigns, campaign_of(request)
    return reply(await tokens.change(campaigns, campaign, caller, request.match_info["token_id"], changes))


@routes.add("DELETE", _TOKEN, "gm", {204: None})
async def revoke_campaign_token(request: web.Request) -> web.Response:
    """Revoke a token in the campaign and all its fights, and close its streams.

    The GMs' tokens and the webhooks that it made go with it. Players and spectators keep their seats.
    """
    caller, _, campaign = campaign_of(request)
    await tokens.revoke(service_of(request).campaigns, campaign, caller, request.match_info["token_id"])
    return no_content()


@routes.add("GET", f"{CAMPAIGN}/addresses", "gm", {200: Addresses})
async def list_campaign_addresses(request: web.Request) -> web.StreamResponse:
    """The addresses at which other devices can reach this service."""
    return await invites.list_addresses(request)


@routes.add("POST", f"{CAMPAIGN}/qr-codes", "gm", {200: Media("image/svg+xml")}, body=NewQrCode)
async def draw_campaign_qr_code(request: web.Request) -> web.StreamResponse:
    """Draw a link as a QR code, and store nothing."""
    return await invites.draw_qr_code(request)
