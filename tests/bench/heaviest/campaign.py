"""A campaign with as many heroes, monsters, abilities and plans as it can have, and a long history."""

import asyncio
import itertools

import msgspec

from tests.bench.heaviest.sender import webhook_receiver
from tests.bench.heaviest.sheets import ABILITIES, GIFTED
from upcount.log.keys import CAMPAIGNS
from upcount_schemas import campaigns as limits
from upcount_schemas.bestiary import MAX_LIBRARY_MONSTERS, MAX_PAGE
from upcount_schemas.values import MAX_COMBATANTS, MAX_COMMANDS, MAX_ITEMS

_FIGHTS = 1000
"""A page of the listing. Opening all that a campaign may have would take minutes."""
_ATTACK = "Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 5 (1d6 + 2) piercing damage."
_NEW = {"name": "Everything", "ruleset": {"extends": "plain", "game": "5e"}}


def monster_files(count, files):
    """In another tracker's format. Each name has a word of its own, which is the worst case for a search."""
    actions = [{"Name": f"Bite {letter}", "Content": _ATTACK} for letter in "abcd"]
    monsters = (
        {"Name": f"Ghoul of {''.join(word)}", "HP": {"Value": 7}, "AC": {"Value": 12}, "Actions": actions}
        for word in itertools.permutations("ghoulmarsk", 6)
    )
    return [msgspec.json.encode(list(itertools.islice(monsters, count))) for _ in range(files)]


async def library(send):
    id = (await send.json("create_campaign", body=_NEW))["id"]

    async def time(what, route, *ids, **request):
        return await send.time(what, route, id, *ids, **request)

    await time("saving a monster", "save_campaign_monster", "great", body={"name": "Great", **GIFTED})
    rows = [{"from": "great", "side": "orcs"}] * send.most(MAX_COMBATANTS)
    await time("saving a plan of 500", "save_plan", "great", body={"name": "Great", "combatants": rows})
    plan = {"name": "Plan", "combatants": [{"name": "Orc", "side": "orcs", "hp": 9}], "notes": "Orcs. " * 3333}
    await _save_all(send, "save_plan", id, plan, limits.MAX_PLANS - 1)
    await _save_all(send, "save_campaign_ability", id, ABILITIES[0], limits.MAX_ABILITIES - 1)
    await time("saving an ability", "save_campaign_ability", "great", body={"name": "Great", "text": "x" * 4000})
    for file in monster_files(send.most(MAX_LIBRARY_MONSTERS) - 1, limits.MAX_MONSTERS // MAX_LIBRARY_MONSTERS):
        await time("an import of 5,000 monsters", "import_monsters", body=file, filename="monsters.json")
    await time("a search of the monsters", "search_campaign_monsters", q="gohul fo mrash", limit=MAX_PAGE)
    await time("a page of monsters", "search_campaign_monsters", limit=MAX_PAGE)
    await time("a search of the abilities", "search_campaign_abilities", q="c l a w", limit=MAX_PAGE)
    await time("listing the plans", "list_plans")
    changes = msgspec.json.decode(await time("a page of changes", "list_campaign_changes", limit=200))["changes"]
    await time("taking back an import", "revert_campaign_change", changes[0]["version"])
    await time("a past version", "get_campaign", version=changes[0]["version"])
    await send.time("an import", "import_campaign", body=await time("an export", "export_campaign"))
    await send.time("a cold load", "get_house_rules", send.cold_copy(id, CAMPAIGNS))
    for route in ("delete_plan", "delete_campaign_monster", "delete_campaign_ability"):
        await time("deleting an item", route, "great")


async def party(send):
    id = msgspec.json.decode(await send.time("making it", "create_campaign", body=_NEW))["id"]

    async def time(what, route, *ids, **request):
        return await send.time(what, route, id, *ids, **request)

    for _ in range(send.most(_FIGHTS)):
        past = await send.json("open_fight", id, body={"combatants": [{"name": "Orc", "side": "orcs"}]})
        await send.call("send_commands", past["id"], body=[{"type": "start"}, {"type": "end"}])
    hero = {"name": "Hero", **GIFTED, "conditions": [{"name": f"cursed {n}"} for n in range(MAX_ITEMS)]}
    await _save_all(send, "save_hero", id, hero, limits.MAX_HEROES - 1)
    await time("saving a hero", "save_hero", "last", body=hero)
    await time("changing a hero", "change_hero", "last", body={"hp": 5})
    await send.call("save_campaign_monster", id, "great", body={"name": "Great", **GIFTED})
    late = send.most(MAX_COMMANDS) // 2
    foes = {"from": "great", "side": "orcs"}
    wanted = {"combatants": [foes] * (send.most(MAX_COMBATANTS - limits.MAX_HEROES) - late)}
    hopeless = {"combatants": [{**foes, "hp": 1}] * len(wanted["combatants"]), "runs": 1, "seconds": 0.1}
    await time("the difficulty of a fight of 400", "simulate_plan", body=hopeless, status=422)
    fight = msgspec.json.decode(await time("opening a fight of 400", "open_fight", body=wanted))["id"]
    await time("100 reinforcements", "send_reinforcements", fight, body={"combatants": [foes] * late})
    await send.call("send_commands", fight, body={"type": "start"})
    await time("reading it in mid-fight", "get_campaign")
    await time("reading a hero", "get_hero", "last")
    await time("the party's figures", "get_party_figures")
    await time("a search of its fights", "list_fights", q="orc", limit=1000)
    await send.time("a listing of all fights", "list_encounters", limit=1000)
    await send.time("a listing of campaigns", "list_campaigns", limit=1000)
    await _seats(send, id, fight)
    await send.call("send_commands", fight, body={"type": "end"})
    await time("a rest", "take_rest", body={"kind": "long_rest"})
    await time("deleting the fight", "delete_fight", fight)
    await time("deleting a hero", "delete_hero", "last")
    await time("deleting it", "delete_campaign")
    await time("restoring it", "restore_campaign")
    await time("deleting it for ever", "delete_campaign", forever="true")


async def _seats(send, id, fight):
    async with send.timing("inviting the players"):
        players = [
            await send.json("issue_campaign_token", id, body={"role": "player", "combatants": [f"item-{number}"]})
            for number in range(send.most(limits.MAX_HEROES - 1))
        ]
        gm = await send.json("issue_campaign_token", id, body={"role": "gm"})
        await send.call("list_campaign_tokens", id)
        await send.call("draw_campaign_qr_code", id, body={"link": "x" * 1000})
    async with send.timing("a change that every player follows"):
        streams = [await send.follow("stream_campaign", id, b'"Renamed"', one["token"]) for one in players[:20]]
        await send.call("change_campaign", id, body={"name": "Renamed"})
        await asyncio.gather(*streams)
    async with send.timing("revoking a GM in every fight"):
        await send.call("change_campaign_token", id, gm["id"], body={"name": "Second"})
        await send.call("revoke_campaign_token", id, gm["id"])
    async with webhook_receiver() as (url, _), send.timing("managing a webhook"):
        hook = (await send.json("add_campaign_webhook", id, body={"url": url}))["id"]
        await send.call("redeliver_in_campaign", id, hook, body={"step": 1})
        await send.call("list_campaign_webhooks", id)
        await send.call("list_campaign_deliveries", id, hook)
        await send.call("delete_campaign_webhook", id, hook)


async def _save_all(send, route, id, item, limit):
    body = msgspec.json.encode(item)
    for number in range(send.most(limit)):
        await send.call(route, id, f"item-{number}", body=body)
