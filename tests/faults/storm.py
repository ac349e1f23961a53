"""A storm: tables play on while faults strike one after another. The seed fixes the faults, but not the timing."""

import asyncio
import itertools
import random
from collections import Counter
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field

import aiohttp
from aiohttp.test_utils import RawTestServer

from tests.faults.campaign import Campaign, CampaignEvidence, every_row
from tests.faults.checks import Evidence, fingerprint
from tests.faults.receiver import Receiver
from tests.faults.site import site
from tests.faults.table import CUT_OFF, PADDING, Table
from tests.support.api import DUEL, Api, Seat
from tests.support.campaigns import seat_at
from tests.support.random_play import random_encounter
from tests.support.service import ServiceProcess
from upcount.log.connection import connect
from upcount.log.keys import key

_PATIENCE = 300
_FIGHTS = [("count", "5e", "/late"), ("coop", "old-school", "/early"), ("plain", "5e", "/late")]
"""Each table's system, its game and its webhook's path. The last is a fight of a campaign."""


@dataclass
class Aftermath:
    """`created` has the encounters that were acknowledged during the storm, and `listed` those there after it."""

    tables: list[Evidence] = field(default_factory=list)
    faults: Counter = field(default_factory=Counter)
    created: list[str] = field(default_factory=list)
    listed: list[str] = field(default_factory=list)
    campaign: CampaignEvidence | None = None
    output: str = ""

    def __str__(self):
        sent = [sent for table in self.tables for sent in table.sent]
        figures = {
            **self.faults,
            **Counter(f"steps {one.fate}" for one in sent),
            "steps acknowledged on a later try": sum(one.fate == "acknowledged" and one.tries > 1 for one in sent),
            "large steps acknowledged": sum(len(one.events) > len(PADDING) for one in sent),
            "steps in the logs": sum(len(table.steps) for table in self.tables),
            "events in the logs": sum(len(table.logs["gm"]) for table in self.tables),
            "abilities declared": sum("ability" in event for table in self.tables for event in table.logs["gm"]),
            "states patched": sum(table.patches for table in self.tables),
            "deliveries": sum(len(table.deliveries) for table in self.tables),
            "states compared": sum(len(table.served_states) for table in self.tables),
            "encounters created": len(self.created),
            **{f"in the campaign: {deed}": count for deed, count in self.campaign.done.items()},
        }
        return "\n".join(f"{figure:8,} {name}" for name, figure in figures.items())


async def storm(directory, *, seed, kills):
    rng, calm, aftermath, tables = random.Random(seed), asyncio.Event(), Aftermath(), {}
    receiver = Receiver()
    async with AsyncExitStack() as stack:
        hooks = await stack.enter_async_context(RawTestServer(receiver.receive, host="127.0.0.1"))
        place = await stack.enter_async_context(site(directory, rng))
        patient = aiohttp.ClientTimeout(sock_read=_PATIENCE)
        sessions = [
            await stack.enter_async_context(aiohttp.ClientSession(entrance.url, timeout=patient))
            for entrance in place.entrances
        ]
        async with asyncio.TaskGroup() as tasks:
            admin, writers, followers = Api(sessions[0]), [], []
            for system, game, path in _FIGHTS:
                gm = issuer = await admin.create(random_encounter(rng, system, game))
                if system == _FIGHTS[-1][0]:
                    issuer = seat_at(admin, await admin.post(f"{gm.base}/campaign", {"name": "Stormy"}))
                seats = {role: await _seat(issuer, gm, role) for role in ("gm", "spectator")}
                table = tables[gm.id] = Table(f"{seed} {system}", seats, sessions, calm)
                table.see(await gm.get())
                table.evidence.deliveries = receiver.deliveries[gm.id]
                await gm.post("/webhooks", {"url": str(hooks.make_url(path)), "role": "gm", "after": 0})
                followers += [*map(table.follow, seats), table.follow_views()]
                for name in ("first", "second", "keyless"):
                    seat = await _seat(issuer, gm, "gm", name)
                    writers.append(table.write(seat, name, keyed=name != "keyless"))
            writers.append(_create_encounters(random.Random(seed), sessions, calm, aftermath.created))
            campaign = await Campaign.make(sessions, calm)
            writers += (campaign.run(f"{seed} {name}") for name in ("first", "second"))
            writers, followers = [[tasks.create_task(one) for one in some] for some in (writers, followers)]

            for fault in _schedule(rng, place, kills):
                await _play_on(tables.values())
                if fault in place.kills:
                    await place.let_rewrites_end()
                    await _in_mid_delivery(fault, receiver)
                else:
                    await fault()
                aftermath.faults[fault.__name__.replace("_", " ")] += 1
            await _play_on(tables.values())
            calm.set()
            await asyncio.wait(writers)
            for table in tables.values():
                await _settle(table)
            for follower in followers:
                follower.cancel()

        await place.restart_redis()
        await _read_afresh(directory, place.redis.url, tables, campaign, aftermath)
        aftermath.output = "".join(replica.output.read_text() for replica in place.replicas)
    return aftermath


async def _seat(issuer, fight, role, name=None):
    return Seat(fight.http, fight.id, (await issuer.post("/tokens", {"role": role, "name": name}))["token"])


def _schedule(rng, place, kills):
    """Each kind of fault comes at least once, and there are at least as many other faults as kills."""
    faults = [
        *itertools.islice(itertools.cycle(place.kills), kills),
        *itertools.islice(itertools.cycle(place.mishaps), max(kills, len(place.mishaps))),
    ]
    return rng.sample(faults, len(faults))


async def _until(happened):
    async with asyncio.timeout(_PATIENCE):
        while not happened():  # noqa: ASYNC110
            await asyncio.sleep(0.02)


async def _play_on(tables):
    """Nothing but the service itself makes it resume."""
    wanted = {table: table.acknowledged + 10 for table in tables}
    await _until(lambda: all(table.acknowledged >= count for table, count in wanted.items()))


async def _in_mid_delivery(kill, receiver):
    """Unless the webhooks are still waiting out the lease of a sender that was killed before."""
    with receiver.holding():
        with suppress(TimeoutError):
            async with asyncio.timeout(0.5):
                await _until(lambda: receiver.waiting >= len(receiver.deliveries))
        await kill()


async def _create_encounters(rng, sessions, calm, created):
    while not calm.is_set():
        guard, reply = {"Idempotency-Key": str(len(created))}, None
        while reply is None or reply.status == 503:
            await asyncio.sleep(0.1)
            with suppress(*CUT_OFF):
                reply = await Api(rng.choice(sessions)).call("POST", "/v1/encounters", DUEL, guard)
        created.append(reply.ok()["id"])


async def _settle(table):
    """Take each replica's last word on the state, and wait for the streams and the receiver to get that far."""
    evidence = table.evidence
    for session in table.sessions:
        table.see(await table.seats["gm"].through(Api(session)).get())
    last = table.state["version"]
    await _until(lambda: all(heard and heard[-1]["seq"] >= last for heard in evidence.streams.values()))
    await _until(lambda: table.viewer.state and table.viewer.state["version"] >= last)
    evidence.patches = table.viewer.patches
    await _until(lambda: any(payload["events"][-1]["seq"] >= last for _, payload in reversed(evidence.deliveries)))


async def _read_afresh(directory, redis_url, tables, campaign, aftermath):
    """Through a new process, with the snapshots gone, so that all it has is the streams."""
    async with connect(redis_url) as redis:
        for id in tables:
            await redis.delete(key(id, "snapshots"))
    with ServiceProcess(directory / "reader", redis_url, webhook_allow_private=1) as reader:
        async with aiohttp.ClientSession(reader.url) as http:
            api = Api(http)
            for table in tables.values():
                evidence, gm = table.evidence, table.seats["gm"].through(api)
                for version in sorted(dict(evidence.served_states)):
                    evidence.replayed_states[version] = fingerprint((await gm.call("GET", version=version)).json)
                evidence.logs = {role: await seat.through(api).events() for role, seat in table.seats.items()}
                public = await table.seats["spectator"].through(api).get()
                evidence.revised_at = {"gm": 0, "spectator": public.get("revised_at", 0)}
                aftermath.tables.append(evidence)
            aftermath.campaign = await campaign.read(api)
            rows = await every_row(api, "/v1/encounters")
            aftermath.listed = [row["id"] for row in rows if "campaign" not in row and row["id"] not in tables]
