"""Two replicas on one Redis, and each way that a storm can hurt them. A fault ends with its cause put right."""

import asyncio
import signal
import tempfile
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager

from hiredis import pack_command

from tests.clients.proxy import Proxy
from tests.faults.aof import is_rewriting, last_file_in, writes_in
from tests.faults.failover import failed_over
from tests.support.redis import redis_for_tests
from tests.support.service import ServiceProcess
from tests.support.waiting import until

REFUSALS = {"full": ("maxmemory", 1), "short of replicas": ("min-replicas-to-write", 1)}


@contextmanager
def frozen(server):
    server.process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        server.process.send_signal(signal.SIGCONT)


@contextmanager
def refusing_writes(node, cause):
    setting, value = REFUSALS[cause]
    node.call("CONFIG", "SET", setting, value)
    try:
        yield
    finally:
        node.call("CONFIG", "SET", setting, 0)


@asynccontextmanager
async def site(directory, rng):
    async with AsyncExitStack() as stack:
        redis = stack.enter_context(redis_for_tests(directory / "redis"))
        wire = await stack.enter_async_context(Proxy(redis.url))
        # A cluster's client goes straight to the nodes that it hears of, and so around any proxy.
        urls = [redis.url, wire.url.replace("http", "redis") if len(redis.nodes) == 1 else redis.url]
        replicas = [ServiceProcess(directory / f"replica{n}", urls[n], webhook_allow_private=1) for n in range(2)]
        for replica in replicas:
            stack.push_async_callback(asyncio.to_thread, replica.kill)
        await _start(replicas)
        entrances = [await stack.enter_async_context(Proxy(replica.url)) for replica in replicas]
        yield Site(rng, redis, wire, replicas, entrances)


async def _start(servers):
    await asyncio.gather(*(asyncio.to_thread(server.start) for server in servers))


def _steps_in(node):
    return node.call("INFO", "commandstats").get("cmdstat_xadd", {}).get("calls", 0)


class Site:
    """Clients come in by `entrances`, one for each replica. `wire` lies between the second replica and Redis."""

    def __init__(self, rng, redis, wire, replicas, entrances):
        self.rng, self.redis, self.wire, self.replicas, self.entrances = rng, redis, wire, replicas, entrances
        self.kills = [self.kill_a_replica, self.kill_redis, self.kill_everything, self.kill_redis_in_mid_write]
        self.mishaps = [
            self.lose_replies_to_clients,
            self.lose_replies_from_redis,
            self.cut_every_connection,
            self.refuse_writes,
            self.freeze_redis,
            self.freeze_a_replica,
            self.fail_over,
        ]

    async def kill_a_replica(self):
        replica = self.rng.choice(self.replicas)
        replica.kill()
        await _start([replica])

    async def kill_redis(self):
        node = self.rng.choice(self.redis.nodes)
        node.kill()
        await self._a_while()
        await _start([node])

    async def kill_redis_in_mid_write(self):
        """A real kill rarely lands in a write, so this adds part of a large step that nobody sent."""
        node = self.rng.choice(self.redis.nodes)
        logs = sorted(node.call("KEYS", "upcount:*:log"), key=lambda log: node.call("XLEN", log)) or ["none"]
        node.kill()
        path = last_file_in(node.directory)
        content = path.read_bytes()
        whole = content[: max((write.end for write in writes_in(content)), default=0)]
        step = pack_command(("MULTI",)) + pack_command(
            ("XADD", logs[-1], "9999999-0", "hash", "", "step", "x" * 800_000)
        )
        receipt = pack_command(("HSET", logs[-1].replace(":log", ":receipts"), "torn", ""))
        path.write_bytes(whole + step + receipt[: self.rng.randrange(1, len(receipt))])
        await _start([node])

    async def restart_redis(self):
        """Whatever a torn write has done to the files shows only at the next start."""
        await self.let_rewrites_end()
        for node in self.redis.nodes:
            await asyncio.to_thread(node.stop)
        await asyncio.to_thread(self.redis.start)

    async def let_rewrites_end(self):
        """A Redis that is stopped between a torn write and the end of its rewrite takes two tries to start."""
        while any(map(is_rewriting, self.redis.nodes)):  # noqa: ASYNC110
            await asyncio.sleep(0.02)

    async def kill_everything(self):
        for server in self.rng.sample(servers := [*self.replicas, *self.redis.nodes], len(servers)):
            server.kill()
        await asyncio.to_thread(self.redis.start)
        await _start(self.replicas)

    async def lose_replies_to_clients(self):
        """The next requests get through, and none or a part of each reply gets back."""
        for entrance in self.entrances:
            entrance.allowances += [self.rng.choice([0, 0, 20, 400]) for _ in range(10)]
        while any(entrance.allowances for entrance in self.entrances):  # noqa: ASYNC110
            await asyncio.sleep(0.02)

    async def lose_replies_from_redis(self):
        for _ in range(10):
            for link in self.wire.links:
                link.allowance = 0
            await asyncio.sleep(self.rng.uniform(0, 0.1))

    async def cut_every_connection(self):
        for entrance in self.entrances:
            entrance.cut()
        for node in self.redis.nodes:
            for kind in ("normal", "pubsub"):
                node.call("CLIENT", "KILL", "TYPE", kind)

    async def refuse_writes(self):
        with refusing_writes(self.rng.choice(self.redis.nodes), self.rng.choice(list(REFUSALS))):
            await self._a_while()

    async def freeze_redis(self):
        """For longer than the service waits, so that writes which were given up on land afterwards."""
        with frozen(self.rng.choice(self.redis.nodes)):
            await asyncio.sleep(3.5)

    async def freeze_a_replica(self):
        with frozen(self.rng.choice(self.replicas)):
            await self._a_while()

    async def fail_over(self):
        """The wire follows the primary. The first replica is left with the old one, except in a cluster."""
        node, address = self.rng.choice(self.redis.nodes), self.wire.target
        async with failed_over(self.redis, node, tempfile.mkdtemp(dir=node.directory.parent)) as standby:
            self.wire.target, before = address.with_port(standby.port), _steps_in(standby)
            await until(lambda: _steps_in(standby) >= before + 10)
        self.wire.target = address

    async def _a_while(self):
        await asyncio.sleep(self.rng.uniform(0.2, 0.8))
