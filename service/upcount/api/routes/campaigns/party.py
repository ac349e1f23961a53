"""A campaign's heroes, and their rests."""

from collections.abc import Callable

from aiohttp import web

from upcount.api.access import campaign_of, service_of
from upcount.api.bodies import body_of, etag, reply
from upcount.api.routes.campaigns.commit import GUARDS, change, key_of
from upcount.api.routing import CAMPAIGN, Routes
from upcount.campaigns import downtime, history, party, views
from upcount.campaigns.events import HeroRecord
from upcount.campaigns.steps import PendingStep
from upcount.encounters.rejection import Rejection
from upcount.encounters.worker import in_worker
from upcount_schemas.campaigns import CampaignState, Hero, HeroChanges, NewHero, NewRest, PartyFigures

routes = Routes()

_HERO = CAMPAIGN + "/party/{key}"


@routes.add("PUT", _HERO, "gm", {200: Hero}, body=NewHero, headers=GUARDS)
async def save_hero(request: web.Request) -> web.Response:
    """Add a hero to the party, or replace one. A hero who is in an unfinished fight is edited there."""
    new: NewHero = await body_of(request, NewHero)
    return await _change_hero(request, new, lambda step, key: downtime.put(step, key, new))


@routes.add("PATCH", _HERO, "gm", {200: Hero}, body=HeroChanges, headers=GUARDS)
async def change_hero(request: web.Request) -> web.Response:
    """Change some fields of a hero, and leave the rest as they stand."""
    changes: HeroChanges = await body_of(request, HeroChanges)
    return await _change_hero(request, changes, lambda step, key: downtime.change(step, key, changes))


@routes.add("GET", _HERO, "seated", {200: Hero})
async def get_hero(request: web.Request) -> web.Response:
    """A hero as it stands. A player gets its own whole, and of another only the id, name and side."""
    _, seat, campaign = campaign_of(request)
    state = await views.state_for(service_of(request).campaigns, campaign, campaign.now, seat)
    for hero in state.party:
        if hero.id == key_of(request):
            return reply(hero, headers=etag(state.version))
    raise Rejection("not_found", f'The party has no "{key_of(request)}".')


@routes.add("DELETE", _HERO, "gm", {204: None}, headers=GUARDS)
async def delete_hero(request: web.Request) -> web.Response:
    """Remove a hero from the party. The ETag is the version with which to take that back."""
    return await _change_hero(request, None, downtime.remove, 204)


@routes.add("POST", f"{CAMPAIGN}/rests", "gm", {200: CampaignState}, body=NewRest, headers=GUARDS)
async def take_rest(request: web.Request) -> web.Response:
    """Refill what is marked for this kind of rest. A long rest also restores hit points, as the game says."""
    wanted: NewRest = await body_of(request, NewRest)
    campaigns, campaign = service_of(request).campaigns, campaign_of(request).campaign

    async def decide(step: PendingStep) -> CampaignState:
        await party.settle_finished(campaigns, campaign, step)
        await in_worker(downtime.rest, step, wanted)
        return await views.state_for(campaigns, campaign, step.data, step.seat)

    return await change(request, wanted, decide)


@routes.add("GET", f"{CAMPAIGN}/figures", "gm", {200: PartyFigures})
async def get_party_figures(request: web.Request) -> web.Response:
    """Each hero's figures, over all the campaign's fights."""
    return reply(await history.figures(service_of(request).campaigns, campaign_of(request).campaign))


async def _change_hero(
    request: web.Request, body: object, edit: Callable[[PendingStep, str], HeroRecord | None], status: int = 200
) -> web.Response:
    campaigns, campaign, key = service_of(request).campaigns, campaign_of(request).campaign, key_of(request)

    async def decide(step: PendingStep) -> Hero | None:
        if fight := step.data.fight_of(key):
            await party.settle(campaigns, campaign, step, fight.id)
        hero = await in_worker(edit, step, key)
        if hero is None:
            return None
        is_new = key not in step.before.party
        return views.show_hero(key, hero, await party.hand_to_its_fight(campaigns, step, key) if is_new else None)

    return await change(request, body, decide, status)
