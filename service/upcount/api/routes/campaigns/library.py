"""A campaign's own monsters, abilities and plans. Only a GM can see them."""

import hashlib
from collections.abc import Callable
from typing import Annotated, Any

from aiohttp import web
from msgspec import Meta, Raw, Struct

from upcount.api.access import campaign_of, service_of
from upcount.api.bodies import body_of, computed_reply, etag, query_of, raw_body, reply
from upcount.api.routes.campaigns.commit import GUARDS, change, change_request, committed_reply, key_of
from upcount.api.routing import CAMPAIGN, Media, Routes
from upcount.campaigns import house_rules, library
from upcount.campaigns.steps import PendingStep
from upcount.encounters.rejection import Rejection
from upcount.encounters.worker import in_worker, weight_of_json
from upcount.files import BadFile, TooLarge, read_monsters_in_worker
from upcount_schemas.abilities import Ability
from upcount_schemas.bestiary import MAX_LIBRARY_BYTES, MAX_PAGE, GameName, Monster, MonsterPage, MonsterSearch
from upcount_schemas.campaigns import AbilityPage, MonstersAdded, NewMonster, Plan, Plans, Section
from upcount_schemas.stored import limited
from upcount_schemas.values import MAX_NAME, Name

routes = Routes()

_MONSTER, _ABILITY, _PLAN = (f"{CAMPAIGN}/{section}/{{key}}" for section in ("monsters", "abilities", "plans"))
_NEW_ABILITY = limited(Ability)


class AbilitySearch(Struct):
    q: Annotated[str, Meta(max_length=MAX_NAME)] = ""
    cursor: Annotated[int, Meta(ge=0)] = 0
    limit: Annotated[int, Meta(ge=1, le=MAX_PAGE)] = 50


class MonsterFile(Struct):
    """`game` is by default the campaign's."""

    filename: Name
    game: GameName | None = None


@routes.add("GET", f"{CAMPAIGN}/monsters", "gm", {200: MonsterPage}, query=MonsterSearch)
async def search_campaign_monsters(request: web.Request) -> web.Response:
    """Search the campaign's own monsters."""
    search = query_of(request, MonsterSearch)
    return reply((await library.monster_index(campaign_of(request).campaign)).page(search))


@routes.add("PUT", _MONSTER, "gm", {200: Monster}, body=NewMonster, headers=GUARDS)
async def save_campaign_monster(request: web.Request) -> web.Response:
    """Keep a monster. Any sheet will do: its `side`, `group` and `opponent` belong to a fight, and aren't kept."""
    return await _save(request, NewMonster, library.save_monster)


@routes.add("GET", _MONSTER, "gm", {200: Monster})
async def get_campaign_monster(request: web.Request) -> web.Response:
    """One of the campaign's monsters."""
    return _get(request, "monsters")


@routes.add("DELETE", _MONSTER, "gm", {204: None}, headers=GUARDS)
async def delete_campaign_monster(request: web.Request) -> web.Response:
    """Delete a monster. The ETag is the version with which to take that back."""
    return await _delete(request, "monsters")


@routes.add(
    "POST",
    f"{CAMPAIGN}/imports",
    "gm",
    {200: MonstersAdded},
    body=Media("application/octet-stream"),
    query=MonsterFile,
    headers=GUARDS,
)
async def import_monsters(request: web.Request) -> web.Response:
    """Add a file's monsters to the campaign. None that it already has is replaced, or added twice."""
    campaigns, campaign = service_of(request).campaigns, campaign_of(request).campaign
    query, data = query_of(request, MonsterFile), await raw_body(request, MAX_LIBRARY_BYTES)
    game = query.game or house_rules.built_in_game(campaign.now.settings)
    try:
        monsters, warnings = await read_monsters_in_worker(data, query.filename, game)
    except BadFile as error:
        raise Rejection("too_large" if isinstance(error, TooLarge) else "invalid_request", str(error)) from None
    asked = change_request(request, hashlib.sha256(data).hexdigest())
    return committed_reply(await library.add_monsters(campaigns, campaign, asked, query.filename, monsters, warnings))


@routes.add("GET", f"{CAMPAIGN}/abilities", "gm", {200: AbilityPage}, query=AbilitySearch)
async def search_campaign_abilities(request: web.Request) -> web.Response:
    """Search the campaign's own abilities, in the order of their names."""
    query = query_of(request, AbilitySearch)
    return reply(library.abilities(campaign_of(request).campaign.now, query.q, query.cursor, query.limit))


@routes.add("PUT", _ABILITY, "gm", {200: Ability}, body=_NEW_ABILITY, headers=GUARDS)
async def save_campaign_ability(request: web.Request) -> web.Response:
    """Keep an ability, to copy onto any sheet."""
    return await _save(request, _NEW_ABILITY, library.save_ability)


@routes.add("GET", _ABILITY, "gm", {200: Ability})
async def get_campaign_ability(request: web.Request) -> web.Response:
    """One of the campaign's abilities."""
    return _get(request, "abilities")


@routes.add("DELETE", _ABILITY, "gm", {204: None}, headers=GUARDS)
async def delete_campaign_ability(request: web.Request) -> web.Response:
    """Delete an ability. The ETag is the version with which to take that back."""
    return await _delete(request, "abilities")


@routes.add("GET", f"{CAMPAIGN}/plans", "gm", {200: Plans})
async def list_plans(request: web.Request) -> web.Response:
    """List the plans, each with its `id`."""
    data = campaign_of(request).campaign.now
    return await computed_reply(weight_of_json(data.saved_bytes), lambda: library.plans(data))


@routes.add("PUT", _PLAN, "gm", {200: Plan}, body=Plan, headers=GUARDS)
async def save_plan(request: web.Request) -> web.Response:
    """Keep a prepared encounter. It is refused now for whatever would stop it from opening."""
    return await _save(request, Plan, library.save_plan)


@routes.add("GET", _PLAN, "gm", {200: Plan})
async def get_plan(request: web.Request) -> web.Response:
    """A plan, as it was saved."""
    return _get(request, "plans")


@routes.add("DELETE", _PLAN, "gm", {204: None}, headers=GUARDS)
async def delete_plan(request: web.Request) -> web.Response:
    """Delete a plan. The ETag is the version with which to take that back."""
    return await _delete(request, "plans")


async def _save(request: web.Request, shape: Any, save: Callable[[PendingStep, str, Any], object]) -> web.Response:
    key = key_of(request)
    item: object = await body_of(request, shape)

    async def decide(step: PendingStep) -> object:
        return await in_worker(save, step, key, item)

    return await change(request, item, decide)


def _get(request: web.Request, section: Section) -> web.Response:
    data = campaign_of(request).campaign.now
    return reply(Raw(library.find(data, section, key_of(request))), headers=etag(data.version))


async def _delete(request: web.Request, section: Section) -> web.Response:
    async def decide(step: PendingStep) -> None:
        library.remove(step, section, key_of(request))

    return await change(request, None, decide, 204)
