"""The processes under test, all on loopback, and the fights that they hold."""

import io
import itertools
import os
import shutil
import socket
import subprocess
import sys
import tarfile
import time
from contextlib import ExitStack, closing, suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import msgspec
from redis import Redis

from tests.bench import wire
from tests.bench.fight import STAT_BLOCKS, WEAPONS_ONLY
from tests.support.redis import RedisProcess, free_port
from tests.support.service import ADMIN_KEY, ServiceProcess
from upcount.encounters import creation
from upcount.encounters.entries import new_seed
from upcount.encounters.registry import Registry
from upcount.encounters.seats import BY_ADMIN, Caller, digest
from upcount.log.connection import connect
from upcount.log.keys import key
from upcount.log.store import Log

RELEASE = "69c5be7"
"""The commit of release 1.0.0."""

MINIMAL = b"Prefer: return=minimal\r\n"

_ROOT = Path(__file__).parents[2]


def has_release():
    """A shallow clone or a download lacks it."""
    command = ["git", "cat-file", "-e", f"{RELEASE}^{{commit}}"]
    return bool(shutil.which("git")) and subprocess.run(command, cwd=_ROOT, capture_output=True).returncode == 0


class Scale(NamedTuple):
    """`rounds` is how often each contender takes its turn, `seconds` the length of a turn under load."""

    rounds: int
    seconds: float
    samples: int
    connections: int
    events: int
    streams: int
    live: int


class Row(NamedTuple):
    measure: str
    upcount: str
    baseline: str
    result: str
    target: str
    met: bool


def compared(measure, ours, theirs, unit, baseline, *, at_least=None, at_most=None):
    def shown(figure):
        return f"{figure:,.0f} {unit}" if figure >= 100 else f"{figure:.3g} {unit}"

    ratio = ours / theirs
    target, met = (f"≥ {at_least}×", ratio >= at_least) if at_least else (f"≤ {at_most}×", ratio <= at_most)
    return Row(measure, shown(ours), f"{shown(theirs)}, {baseline}", f"{ratio:.2f}×", target, met)


def in_turn(contenders, rounds):
    """Each in every round, starting with another each time."""
    contenders = list(contenders)
    for number in range(rounds):
        first = number % len(contenders)
        yield from contenders[first:] + contenders[:first]


def percentile(samples, share):
    return sorted(samples)[min(len(samples) - 1, int(share * len(samples)))]


class Table:
    """One encounter with its GM's token, and how far it is into the moves."""

    def __init__(self, id, token, moves, played=0):
        self.id, self.token, self.moves, self.played = id, token, moves, played
        self.path = f"/v1/encounters/{id}"

    def next_command(self, headers=MINIMAL):
        self.played += 1
        return self.post("/commands", self.moves[self.played - 1].body, headers)

    def post(self, path, body, headers=b""):
        return wire.request("POST", self.path + path, self.token, body, headers)

    def get(self, path="", headers=b""):
        return wire.request("GET", self.path + path, self.token, b"", headers)


class Rig(ExitStack):
    """Upcount and the bare handler share one Redis, and SQLite's file is on the same disk.

    `environment` has the variables under which a process imports the Upcount that this rig measures.
    """

    def __init__(self, directory, scale, fight=STAT_BLOCKS, environment=None):
        super().__init__()
        self.directory, self.scale, self.fight, self.environment = Path(directory), scale, fight, environment or {}
        self.sqlite = self.directory / "library.sqlite"
        self._stored = {}
        self._copies = itertools.count()

    @cached_property
    def release(self):
        """The first release, taken from git, with a Redis of its own. It knows no stat blocks."""
        if not has_release():
            raise SystemExit(f"This measure runs release 1.0.0 too, and needs a git clone that has commit {RELEASE}.")
        tree = self.directory / "release"
        with tarfile.open(fileobj=io.BytesIO(subprocess.check_output(["git", "archive", RELEASE], cwd=_ROOT))) as tar:
            tar.extractall(tree, filter="data")
        path = os.pathsep.join(str(tree / part) for part in ("schemas", "service", "clients/python"))
        return self.enter_context(Rig(tree, self.scale, WEAPONS_ONLY, {"PYTHONPATH": path}))

    @cached_property
    def redis_url(self):
        # A rewrite of the append-only file would fall on one contender's turn.
        return self.enter_context(RedisProcess(self.directory / "redis", "--auto-aof-rewrite-percentage", 0)).url

    @cached_property
    def redis(self):
        return self.enter_context(Redis.from_url(self.redis_url, socket_timeout=None))

    @cached_property
    def upcount(self):
        """The rate limit is counted, but never reached."""
        settings = {"rate_limit": 1_000_000, "streams_per_token": 0, "webhook_allow_private": True}
        service = ServiceProcess(self.directory / "upcount", self.redis_url, **settings)
        service.environment |= self.environment
        return self.enter_context(service)

    @cached_property
    def bare_port(self):
        return self._baseline("bare", self.redis_url)

    @cached_property
    def library_port(self):
        return self._baseline("library", self.sqlite)

    @cached_property
    def moves(self):
        return self.fight.moves(self.scale.events + 5000)

    def say(self, progress):
        print(progress, file=sys.stderr, flush=True)

    def restart(self):
        self.upcount.stop()
        self.upcount.start()

    async def connection(self, port=None):
        return closing(await wire.connect(port or self.upcount.port, wire.Connection))

    async def listeners(self, stack, port, requests):
        """Open a stream for each request, until `stack` is closed."""
        listeners = []
        for request in requests:
            listeners.append(stack.enter_context(closing(await wire.connect(port, wire.Listener))))
            await listeners[-1].open(request)
        return listeners

    async def new_tables(self, count, port=None, fight=None):
        fight, tables = fight or self.fight, []
        body, moves = msgspec.json.encode(fight.encounter), fight.moves(self.scale.events + 5000)
        with await self.connection(port) as connection:
            for _ in range(count):
                opened = (await connection.ask(wire.request("POST", "/v1/encounters", ADMIN_KEY, body))).json
                tables.append(Table(opened["id"], opened["gm_token"], moves))
        return tables

    def moves_to(self, events):
        first = len(self.fight.opening().events)
        versions = itertools.accumulate((len(move.events) for move in self.moves), initial=first)
        return self.moves[: next(count for count, version in enumerate(versions) if version >= events)]

    async def table_at(self, events, parts=("log", "meta", "snapshots")):
        """A fight of this length that the service has never seen."""
        if events not in self._stored:
            self._stored[events] = await self._store(self.moves_to(events))
        original, id = self._stored[events], f"copy{next(self._copies)}"
        with self.redis.pipeline(transaction=False) as pipeline:
            for part in parts:
                pipeline.copy(key(original.id, part), key(id, part))
            pipeline.execute()
        return Table(id, original.token, self.moves, original.played)

    def discard(self, table):
        self.redis.delete(*(key(table.id, part) for part in ("log", "meta", "snapshots", "receipts")))

    async def _store(self, moves):
        """Sending them one by one would take minutes. Its snapshots are those that a replay leaves."""

        async def write(draft):
            for entry, after in self.fight.entries(new_seed(draft.meta), moves):
                draft.last = after
                yield entry

        async with connect(self.redis_url) as client:
            creator = creation.Creator.of(Caller(ADMIN_KEY, digest(ADMIN_KEY), True), "bench", None, None)
            opened = await creation.create_from(Registry(Log(client)), creator, write, BY_ADMIN)
        return Table(opened.id, opened.gm_token, self.moves, len(moves))

    def _baseline(self, name, store):
        port = free_port()
        start = "import sys; from tests.bench.baselines import main; main(*sys.argv[1:])"
        command = [sys.executable, "-c", start, name, str(port), str(store)]
        process = self.enter_context(subprocess.Popen(command, cwd=_ROOT))
        self.callback(process.kill)
        deadline = time.monotonic() + 120
        while process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                return port
            time.sleep(0.02)
        raise RuntimeError(f"The {name} baseline didn't start.")
