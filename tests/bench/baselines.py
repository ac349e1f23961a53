"""What Upcount is measured against.

Each is set up to be as quick as it can while still writing to disk before it replies. Neither checks a token, keeps
an idempotency key, or runs a rule.
"""

import asyncio
import sys
from uuid import UUID

import msgspec
import uvloop
from aiohttp import web
from eventsourcing.application import Application
from eventsourcing.domain import Aggregate
from redis.asyncio import Redis

from tests.bench.fight import STAT_BLOCKS
from upcount.server import tune_garbage_collector

COMMANDS = "/v1/encounters/{id}/commands"
LIBRARY_EVENTS = 5000
"""How far the library's server can play a fight."""


def bare(redis_url):
    """One XADD a request. A broadcast is that, and then a write to each stream."""
    redis = Redis.from_url(redis_url, protocol=2, socket_timeout=None)
    streams = []

    async def append(request):
        entry = await redis.xadd(f"bare:{request.match_info['id']}", {"step": await request.read()})
        return web.Response(body=b'{"version":"%s"}' % entry, content_type="application/json")

    async def follow(request):
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(request)
        await response.write(b": open\n\n")
        streams.append(response)
        try:
            await asyncio.Future()
        finally:
            streams.remove(response)

    async def broadcast(request):
        frames = await request.read()
        await redis.xadd("bare:broadcast", {"step": frames})
        for stream in streams:
            await stream.write(frames)
        return web.Response(body=b"{}")

    return [web.post(COMMANDS, append), web.get("/stream", follow), web.post("/broadcast", broadcast)]


class Fight(Aggregate):
    """The same events as Upcount's, field for field, applied to plain dicts."""

    def __init__(self):
        self.count = 1
        self.combatants = {}

    class Happened(Aggregate.Event):
        facts: dict

    class Joined(Happened):
        def apply(self, fight):
            fight.combatants[self.facts["actor"]] = dict(self.facts["sheet"])

    class Declared(Happened):
        def apply(self, fight):
            fight.combatants[self.facts["actor"]]["action"] = self.facts

    class Advanced(Happened):
        def apply(self, fight):
            fight.count = self.facts["count"]

    class Resolved(Happened):
        def apply(self, fight):
            fight.combatants[self.facts["actor"]]["action"] = None
            for result in self.facts["results"]:
                if "hp" in result:
                    fight.combatants[result["target"]]["hp"] = result["hp"]

    def record(self, events):
        for facts in events:
            self.trigger_event(_KINDS.get(facts["type"], Fight.Happened), facts=facts)


_KINDS = {"joined": Fight.Joined, "declared": Fight.Declared, "advanced": Fight.Advanced, "resolved": Fight.Resolved}


class Fights(Application):
    """The aggregate cache is on, with no copy and no check of the store on a hit."""

    def __init__(self, path):
        cached = {"AGGREGATE_CACHE_MAXSIZE": "0", "AGGREGATE_CACHE_FASTFORWARD": "n"}
        store = {"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": str(path)}
        super().__init__({**store, **cached, "DEEPCOPY_FROM_AGGREGATE_CACHE": "n"})
        with self.recorder.datastore.transaction(commit=False) as cursor:
            cursor.execute("PRAGMA synchronous")
            if cursor.fetchone()[0] != 2:
                raise RuntimeError("This SQLite doesn't default to synchronous=FULL, so it would not be a fair match.")

    def begin(self, moves=()):
        begun = Fight()
        begun.record(
            msgspec.to_builtins([*STAT_BLOCKS.opening().events, *(one for move in moves for one in move.events)])
        )
        self.save(begun)
        return begun.id


def library(path):
    """`eventsourcing` on SQLite. In place of deciding a command, it looks up the events that come next."""
    fights = Fights(path)
    following, version = {}, 1 + len(STAT_BLOCKS.opening().events)
    for move in STAT_BLOCKS.moves(LIBRARY_EVENTS):
        following[version] = msgspec.to_builtins(move.events)
        version += len(move.events)

    async def create(request):
        return web.json_response({"id": fights.begin().hex, "gm_token": "none"})

    async def append(request):
        msgspec.json.decode(await request.read())
        playing = fights.repository.get(UUID(request.match_info["id"]))
        playing.record(following[playing.version])
        fights.save(playing)
        return web.Response(body=b'{"version":%d}' % playing.version, content_type="application/json")

    async def replay(request):
        """Asking for a version goes round the cache."""
        replayed = fights.repository.get(UUID(request.match_info["id"]), version=sys.maxsize)
        return web.json_response({"count": replayed.count, "combatants": list(replayed.combatants.values())})

    return [web.post("/v1/encounters", create), web.post(COMMANDS, append), web.get("/v1/encounters/{id}", replay)]


def main(name, port, store):
    app = web.Application()
    app.add_routes({"bare": bare, "library": library}[name](store))
    tune_garbage_collector()
    settings = {"access_log": None, "print": None, "backlog": 1024, "handler_cancellation": True}
    web.run_app(app, host="127.0.0.1", port=int(port), loop=uvloop.new_event_loop(), **settings)
