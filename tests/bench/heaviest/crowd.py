"""Fights with as many combatants as they can have, each with as large a sheet."""

import asyncio

import msgspec

from tests.bench.heaviest.sender import webhook_receiver
from tests.bench.heaviest.sheets import ARMED, GIFTED, STORM
from upcount_schemas.values import MAX_COMBATANTS, MAX_COMMANDS, MAX_NAME, MAX_STEP_EVENTS
from upcount_schemas.webhooks import MAX_WEBHOOKS

_PHONES = 10


class _Opened(msgspec.Struct):
    id: str
    version: int


class Crowd:
    """One fight of the family. Its last combatant is hidden, so that the public's copy differs from the GM's."""

    def __init__(self, send, *, in_release):
        self.send, self.in_release = send, in_release
        half = send.most(MAX_COMBATANTS) // 2
        self.heroes, self.orcs = ([f"{name}-{n + 1}" for n in range(half)] for name in ("hero", "orc"))
        self.everyone = [*self.heroes, *self.orcs]
        self.commands = send.most(MAX_COMMANDS)

    async def open(self, ruleset, hero, orc):
        rows = [
            {"name": "Hero", "side": "party", "quantity": len(self.heroes), **hero},
            {"name": "Orc", "side": "orcs", "quantity": len(self.orcs), **orc},
        ]
        body = {"name": "A crowd", "ruleset": ruleset, "combatants": rows}
        opened = await self.send.time("opening it", "create_encounter", body=body, in_release=self.in_release)
        self.id = msgspec.json.decode(opened, type=_Opened).id
        await self.send.call("send_commands", self.id, body={"type": "edit", "actor": self.orcs[-1], **_HIDE})
        self.player = await self.token("player", self.heroes)

    async def token(self, role, combatants=()):
        return (await self.send.json("issue_token", self.id, body={"role": role, "combatants": combatants}))["token"]

    async def time(self, what, route, **request):
        return await self.send.time(what, route, self.id, **{"in_release": self.in_release, **request})

    async def step(self, what, commands, **request):
        return await self.time(what, "send_commands", body=commands, **request)

    async def version(self):
        return msgspec.json.decode(await self.send.call("get_state", self.id), type=_Opened).version

    async def read(self):
        for who, token in (("the GM's", {}), ("a player's", {"token": self.player})):
            await self.time(f"{who} state", "get_state", **token)
            await self.time(f"{who} choices", "get_choices", actor=self.heroes[0], **token)
            await self.time(f"{who} view", "get_view", actor=self.heroes[0], in_release=False, **token)

    async def look_back(self):
        await self.time("a page of events", "list_events", limit=10_000, token=self.player)
        await self.time("a past state", "get_state", version=await self.version() // 2, token=self.player)
        await self.time("a report", "get_report", format="html")


_HIDE = {"changes": {"hidden": True}}


async def count_crowd(send):
    """All that can be done with a fight."""
    crowd = Crowd(send, in_release=True)
    await crowd.open("incrementing", ARMED, ARMED)
    await crowd.step("the start", {"type": "start", "dice": {"party": [1], "orcs": [1]}})
    await crowd.read()
    count = (await send.json("get_state", crowd.id, token=await crowd.token("spectator")))["count"]
    notes = [{"type": "note", "text": "Hold on", "expect": {"count": count}}] * crowd.commands
    await crowd.step("a player's 200 notes", notes, token=crowd.player)
    declared = [
        {"type": "declare", "group": group, "action": "attack", "target": target, "weapon": "Blade 48"}
        for group, target in (("hero", crowd.orcs[0]), ("orc", crowd.heroes[0]))
    ]
    await crowd.step("everyone's declaration", [*declared, {"type": "advance"}])
    await crowd.read()
    await crowd.step("200 blows", [{"type": "resolve", "actor": id} for id in crowd.everyone[: crowd.commands]])
    unknown = [{"type": "defeat", "target": "orc-" * (MAX_NAME // 4), "optional": True}] * crowd.commands
    await crowd.step("200 unknown names", unknown)
    edits = [{"type": "edit", "actor": id, "changes": {"defense": 13}} for id in crowd.everyone[: crowd.commands]]
    await _followed(crowd, "200 edits", edits)
    await crowd.time("the undo's preview", "get_undo_preview", in_release=False)
    await crowd.step("an undo", {"type": "undo"})
    await crowd.step("a redo", {"type": "redo"})
    await crowd.look_back()
    export = await crowd.time("an export", "export_encounter")
    await send.time("an import", "import_encounter", body=export, in_release=False)
    await crowd.time("a fork", "fork_encounter", body={"version": await crowd.version()})
    await crowd.time("the next fight", "next_encounter", body={"name": "More", "keep": crowd.everyone})
    cold = send.cold_copy(crowd.id)
    await send.time("a cold load", "get_state", cold)
    await crowd.time("its deletion", "delete_encounter")


async def coop_crowd(send):
    crowd = Crowd(send, in_release=True)
    await crowd.open("coop", {**ARMED, "luck": 18, "class": "cleric"}, {**ARMED, "hd": 2})
    await crowd.step("one great coop", {"type": "form_coop", "coop": "All", "members": crowd.heroes})
    await crowd.step("the start", {"type": "start"})
    await crowd.read()
    await crowd.time("advice", "get_advice")
    await crowd.step("200 turns", [{"type": "advance"}] * crowd.commands)
    await crowd.time("a report", "get_report", format="html")


async def ability_crowd(send):
    crowd = Crowd(send, in_release=False)
    await crowd.open({"extends": "plain", "game": "5e"}, GIFTED, GIFTED)
    await crowd.step("the start", {"type": "start"})
    await crowd.read()
    caster = (await send.json("get_state", crowd.id))["turn"]
    caught = crowd.everyone[: len(crowd.everyone) * 4 // 5]
    storm = [
        {"type": "declare", "actor": caster, "action": "Storm", "targets": caught},
        {"type": "resolve", "actor": caster},
    ]
    await _followed(crowd, "an area ability", storm)
    await crowd.step("a trap", {"type": "call_save", "targets": caught, "save": STORM["save"]})
    conditions = [
        {"type": "add_condition", "name": f"marked {number}", "targets": crowd.everyone, "rounds": 1}
        for number in range(MAX_STEP_EVENTS // MAX_COMBATANTS)
    ]
    await crowd.step("10,000 conditions", conditions)
    await crowd.time("the undo's preview", "get_undo_preview")
    await crowd.step("200 turns", [{"type": "advance"}] * crowd.commands)
    await crowd.read()
    await crowd.look_back()
    await send.time("a cold load", "get_state", send.cold_copy(crowd.id), in_release=False)
    body = {"name": "The many", "party": crowd.heroes[:100]}
    await crowd.time("making a campaign of it", "create_campaign_from_fight", body=body)


async def large_events(send):
    """A page of the log is 1,000 events of any size. Each of these has the results of 500 saves."""
    crowd, sheet = Crowd(send, in_release=False), {"hp": 1_000_000, "saves": {"dex": 1}}
    await crowd.open({"extends": "plain", "game": "5e"}, sheet, sheet)
    save = {**STORM["save"], "conditions": [], "damage": ["1d6 fire"] * 10}
    trap = {"type": "call_save", "targets": crowd.everyone, "save": save}
    await send.call("send_commands", crowd.id, body={"type": "start"})
    for _ in range(send.most(250)):
        await send.call("send_commands", crowd.id, body=[trap] * 4)
    await crowd.time("an export", "export_encounter")


async def _followed(crowd, what, commands):
    """A step that is sent on to the GM's screen, to phones that each see it differently, and to every webhook."""
    send, id = crowd.send, crowd.id
    tokens = [await crowd.token("gm"), *[await crowd.token("player", [hero]) for hero in crowd.heroes[:_PHONES]]]
    async with webhook_receiver() as (url, delivered):
        async with send.timing("adding webhooks"):
            hooks = [
                await send.json("add_webhook", id, body={"url": url, "role": role})
                for role in ["gm", "spectator"] * (send.most(MAX_WEBHOOKS) // 2)
            ]
        last = b'"version":%d,' % await crowd.version()
        async with send.timing(f"{len(tokens)} streams opening"):
            await asyncio.gather(
                *await asyncio.gather(
                    *(send.follow("stream_events", id, last, token, state="true") for token in tokens)
                )
            )
        streams = [await send.follow("stream_events", id, b'"The end"', token, state="true") for token in tokens]
        for token in [] if send.is_release else tokens[:3]:
            streams.append(await send.follow("stream_events", id, b'"The end"', token, view="true"))
        async with send.timing(f"{what}, with streams and webhooks"):
            await send.call("send_commands", id, body=commands)
            for _ in hooks:
                await delivered.get()
            await send.call("send_commands", id, body={"type": "note", "text": "The end"})
            await asyncio.gather(*streams)
        async with send.timing("managing webhooks"):
            await send.call("list_webhooks", id)
            await send.call("list_deliveries", id, hooks[0]["id"])
            await send.call("redeliver", id, hooks[0]["id"], body={"after": 0})
            for hook in hooks:
                await send.call("delete_webhook", id, hook["id"])
