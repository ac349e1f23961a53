"""Handing a Redis's work to a standby and back, by Redis's own commands for a planned failover, which lose no write."""

import asyncio
from contextlib import asynccontextmanager, suppress

from redis import ResponseError

from tests.support.redis import RedisProcess, free_port
from tests.support.waiting import until

_PATIENCE = 120


@asynccontextmanager
async def failed_over(redis, node, directory):
    """Gives the new primary. Meanwhile `node` is its replica."""
    node.call("CONFIG", "SET", "repl-diskless-sync-delay", 0)
    standing_by = _standing_by_in_cluster if len(redis.nodes) > 1 else _standing_by
    async with standing_by(redis, node, directory) as (standby, hand_over):
        await hand_over(node, standby)
        yield standby
        await hand_over(standby, node)


@asynccontextmanager
async def _standing_by(redis, node, directory):
    async def hand_over(old, new):
        await _in_step(old, new)
        old.call("FAILOVER")
        await until(lambda: old.call("INFO")["master_failover_state"] == "no-failover")
        assert _is_primary(new)

    with RedisProcess(directory, "--replicaof", "127.0.0.1", node.port) as standby:
        yield standby, hand_over


@asynccontextmanager
async def _standing_by_in_cluster(cluster, node, directory):
    async def hand_over(old, new):
        """The cluster gives up on a try after five seconds."""
        await _in_step(old, new)
        async with asyncio.timeout(_PATIENCE):
            while not _is_primary(new):
                with suppress(ResponseError, TimeoutError):
                    new.call("CLUSTER", "FAILOVER")
                    async with asyncio.timeout(6):
                        await until(lambda: _is_primary(new))
                await asyncio.sleep(0.05)

    with RedisProcess(directory, "--cluster-enabled", "yes", "--cluster-port", bus := free_port()) as standby:
        primary, own = node.call("CLUSTER", "MYID"), standby.call("CLUSTER", "MYID")
        for other in cluster.nodes:
            other.call("CLUSTER", "MEET", "127.0.0.1", standby.port, bus)
        await until(lambda: primary in standby.call("CLUSTER", "NODES"))
        standby.call("CLUSTER", "REPLICATE", primary)
        await until(lambda: all(other.call("CLUSTER", "REPLICAS", primary) for other in cluster.nodes))
        yield standby, hand_over
    for other in cluster.nodes:
        other.call("CLUSTER", "FORGET", own)


async def _in_step(primary, replica):
    await until(lambda: primary.call("INFO").get("slave0", {}).get("state") == "online")
    await until(lambda: replica.call("INFO").get("master_link_status") == "up")


def _is_primary(node):
    return node.call("INFO")["role"] == "master"
