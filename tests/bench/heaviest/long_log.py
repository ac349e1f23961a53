"""A fight of twelve, with a very long log."""

import asyncio

_AT_ONCE = 6


async def long_log(send):
    events = send.rig.scale.events
    cold, long = await send.rig.table_at(events, parts=("log", "meta")), await send.rig.table_at(events)
    short = await send.rig.table_at(events // 5)
    await send.time("a cold replay", "get_state", cold.id)
    await send.time("an export", "export_encounter", long.id)
    await send.time("a fork", "fork_encounter", long.id, body={"version": events - 10})
    await send.time("an import", "import_encounter", body=await send.call("export_encounter", short.id))
    async with send.timing(f"{_AT_ONCE} reads of 10,000 events"):
        await asyncio.gather(*(send.call("list_events", long.id, limit=10_000) for _ in range(_AT_ONCE)))
    async with send.timing(f"{_AT_ONCE} reports"):
        await asyncio.gather(*(send.call("get_report", short.id, format="html") for _ in range(_AT_ONCE)))
    async with send.timing("a stream from the start"):
        await (await send.follow("stream_events", long.id, b"event: state", after=0, state="true"))
    await send.time("its deletion", "delete_encounter", long.id)

    mortal = [{**sheet, "hp": 30} for sheet in send.rig.fight.encounter["combatants"]]
    odds = await send.json("create_encounter", body={**send.rig.fight.encounter, "combatants": mortal})
    await send.time("a simulation", "simulate", odds["id"], body={"runs": send.most(200)})
