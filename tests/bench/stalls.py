"""How long another table waits for its commands while the service does something long."""

import asyncio

import aiohttp

from tests.bench.rig import Row, percentile
from tests.support.service import ADMIN_KEY

STALL_LIMIT = 100
"""Milliseconds. Below this a reply still feels instant."""

_AT_ONCE = 6


async def stalls(rig):
    events = rig.scale.events
    cold, long = await rig.table_at(events, parts=("log", "meta")), await rig.table_at(events)
    told = await rig.table_at(events // 5)
    admin = {"Authorization": f"Bearer {ADMIN_KEY}"}
    async with aiohttp.ClientSession(rig.upcount.url, headers=admin, raise_for_status=True) as http:

        async def call(method, path, **body):
            async with http.request(method, path, **body) as reply:
                return await reply.read()

        def together(path):
            return asyncio.gather(*(call("GET", path) for _ in range(_AT_ONCE)))

        export = await call("GET", f"{long.path}/export")
        mortal = [{**sheet, "hp": 30} for sheet in rig.fight.encounter["combatants"]]
        async with http.post("/v1/encounters", json={**rig.fight.encounter, "combatants": mortal}) as reply:
            odds = f"/v1/encounters/{(await reply.json())['id']}/simulations"
        runs = rig.scale.samples
        jobs = {
            f"a cold replay of {events:,} events": lambda: call("GET", cold.path),
            f"an import of {events:,} events": lambda: call("POST", "/v1/imports", data=_in_pieces(export)),
            f"an export of {events:,} events": lambda: call("GET", f"{long.path}/export"),
            f"{_AT_ONCE} reads of 10,000 events": lambda: together(f"{long.path}/events?limit=10000"),
            f"{_AT_ONCE} reports on {events // 5:,} events": lambda: together(f"{told.path}/report?format=html"),
            f"a simulation of {runs:,} runs": lambda: call("POST", odds, json={"runs": runs}),
        }
        rows = []
        for what, job in jobs.items():
            quiet, busy = await waits_during(rig, asyncio.sleep(rig.scale.seconds)), await waits_during(rig, job())
            shown = [f"{max(waits):.0f} ms (median {percentile(waits, 0.5):.1f})" for waits in (busy, quiet)]
            measure = f"Another table's slowest command during {what}"
            rows.append(
                Row(measure, shown[0], f"{shown[1]}, when idle", "", f"≤ {STALL_LIMIT} ms", max(busy) <= STALL_LIMIT)
            )
    return rows


async def waits_during(rig, job):
    """A command every few milliseconds, for as long as the job takes."""
    table, waits = await rig.table_at(100), []
    with await rig.connection() as connection:
        await connection.ask(table.get())
        running = asyncio.ensure_future(job)
        while not running.done() and table.played < len(table.moves):
            waits.append(1000 * (await connection.ask(table.next_command())).seconds)
            await asyncio.sleep(0.005)
    await running
    return waits


async def _in_pieces(body, size=2**16):
    for start in range(0, len(body), size):
        yield body[start : start + size]
