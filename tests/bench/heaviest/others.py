"""The largest bodies and files, as many tokens as a fight can have, and what the service has built in."""

import msgspec

from tests.bench.heaviest.campaign import monster_files
from tests.bench.heaviest.sheets import ARMED
from upcount_schemas.bestiary import MAX_PAGE
from upcount_schemas.invites import MAX_LINK
from upcount_schemas.values import MAX_COMBATANTS, MAX_COMMANDS, MAX_ITEMS, MAX_REQUEST_BYTES, MAX_TOKENS


async def bodies(send):
    count = send.most(MAX_COMBATANTS)
    roster = "Name,Side,HP,Weapons\n" + "".join(f"Orc {n},orcs,9,spear\n" for n in range(count))
    await send.time("a roster", "read_draft", body=roster.encode(), filename="roster.csv")
    (file,) = monster_files(count, 1)
    await send.time("a file of monsters", "read_draft", body=file, filename="monsters.json", in_release=False)
    whole = [{"name": "Orc", "side": "orcs", **ARMED}] * send.most(60)
    new = {"name": "Typed", "ruleset": "incrementing", "combatants": whole}
    await send.time("checking 1 MB of rows", "check_draft", body=new, in_release=False)
    await send.time("opening a fight of 1 MB", "create_encounter", body=new)
    liches = {**new, "ruleset": "plain", "combatants": [{"from": "5e-lich", "side": "dead"}] * count}
    await send.time("opening a fight of 500 liches", "create_encounter", body=liches, in_release=False)
    weapons = {
        f"blade {n}": {"modes": [{"name": f"cut {m}", "damage": "1d6"} for m in range(send.most(MAX_ITEMS))]}
        for n in range(send.most(MAX_ITEMS))
    }
    rules = {"name": "House rules", "ruleset": {"extends": "incrementing", "weapons": weapons}}
    carried = [*weapons][:10]  # all 100 would take half a minute
    rules["combatants"] = [{"name": name, "side": name, "hp": 9, "weapons": carried} for name in ("party", "orc")]
    armed = msgspec.json.decode(await send.time("the largest ruleset", "create_encounter", body=rules))["id"]
    await send.call("send_commands", armed, body={"type": "start"})
    await send.time("the choices among 1,000 modes", "get_choices", armed, actor="party")
    nested = b'{"name":"Junk","ruleset":{"extends":"coop","junk":[%s[]]}}' % (
        b"[]," * send.most(MAX_REQUEST_BYTES // 3 - 100)
    )
    await send.time("1 MB of empty lists", "create_encounter", body=nested, status=400)

    duel = {**new, "combatants": [{"name": name, "side": name, "hp": 1_000_000} for name in ("party", "orc")]}
    id = (await send.json("create_encounter", body=duel))["id"]
    notes = [{"type": "note", "text": "Hold on. " * 444}] * send.most(MAX_COMMANDS)
    for _ in range(send.most(50)):
        await send.time("200 long notes", "send_commands", id, body=notes)
    await send.time("a page of long notes", "list_events", id, limit=10_000)
    await send.time("an export of long notes", "export_encounter", id)


async def seats(send):
    heroes = {"name": "Hero", "side": "party", "quantity": send.most(MAX_COMBATANTS)}
    id = (
        await send.json(
            "create_encounter", body={"name": "Open table", "ruleset": "incrementing", "combatants": [heroes]}
        )
    )["id"]
    for _ in range(send.most(MAX_TOKENS) - 2):
        await send.call("issue_token", id, body={"role": "player", "combatants": ["hero-1"]})
    token = msgspec.json.decode(await send.time("the last token", "issue_token", id, body={"role": "gm"}))["id"]
    await send.time("listing tokens", "list_tokens", id)
    await send.time("changing a token", "change_token", id, token, body={"name": "Second"})
    await send.time("revoking a token", "revoke_token", id, token)
    await send.time("a QR code", "draw_qr_code", id, body={"link": "x" * MAX_LINK})


async def built_in(send):
    await send.time("the OpenAPI document", "get_openapi")
    await send.time("the Foundry module", "get_foundry_module")
    await send.time("the rulesets", "list_rulesets")
    await send.time("the metrics", "get_metrics")
    await send.time("the systems", "list_systems", in_release=False)
    await send.time("a search of the bestiary", "search_bestiary", q="adlut red dargon " * 8, in_release=False)
    await send.time("a page of spells", "search_spells", limit=MAX_PAGE, in_release=False)
