"""Group commit: calls made while a pipeline is in flight go out together in the next, and share one fsync.

Each node of a cluster has its own queue, so that a node that is down delays no other.
"""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from redis import exceptions
from redis.asyncio import Redis, RedisCluster

from upcount.log.connection import Client
from upcount.log.pipeline import Argument, Call, Pipeline, pipeline_to
from upcount.log.scripts import CHANGES_SINCE, Script

# A script that begins so declares that it may write. Redis refuses it wherever it would refuse a write.
_WRITE_NOTHING = Script("#!lua flags=allow-oom\nreturn 1")


class Batcher:
    """Every call must name a key, and a script at least one."""

    def __init__(self, client: Client) -> None:
        self.call = _NodeQueue(pipeline_to(client)).call if isinstance(client, Redis) else _ClusterQueues(client).call

    async def run(self, script: Script, keys: Sequence[str], *arguments: Argument) -> Any:
        try:
            return await self.call("EVALSHA", script.sha, len(keys), *keys, *arguments)
        except exceptions.NoScriptError:
            return await self.call("EVAL", script.source, len(keys), *keys, *arguments)

    async def check_primary(self, key: str) -> None:
        """Raise if Redis can't be reached, or is a replica. One that refuses writes for another cause serves reads."""
        await self.call("EXISTS", key)
        try:
            await self.run(_WRITE_NOTHING, (key,))
        except exceptions.ResponseError as refusal:
            if isinstance(refusal, exceptions.ReadOnlyError):
                raise


class _ClusterQueues:
    def __init__(self, cluster: RedisCluster) -> None:
        self._cluster = cluster
        self._queues: dict[str | None, _NodeQueue] = defaultdict(lambda: _NodeQueue(pipeline_to(cluster)))

    def call(self, *command: Argument) -> asyncio.Future[Any]:
        """The pipeline finds the node for itself, so a call in the wrong queue still arrives."""
        node = None
        with suppress(exceptions.SlotNotCoveredError):
            node = self._cluster.get_node_from_key(str(_key_of(command)))
        return self._queues[node.name if node else None].call(*command)


class _NodeQueue:
    """The calls waiting for one node. After a timeout, new calls fail at once until the node answers a probe."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline
        self._waiting: list[tuple[Call, asyncio.Future[Any]]] = []
        self._sender: asyncio.Task[None] | None = None
        self._unresponsive = False

    def call(self, *command: Argument) -> asyncio.Future[Any]:
        reply = asyncio.get_running_loop().create_future()
        if self._unresponsive:
            reply.set_exception(exceptions.TimeoutError("Redis has stopped answering."))
            return reply
        self._waiting.append((command, reply))
        if self._sender is None:
            self._sender = asyncio.create_task(self._send())
        return reply

    async def _send(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting, []
            try:
                results = await self._exchange([command for command, _ in batch])
            except Exception as error:
                # The calls that queued behind this batch would fail in the same way.
                batch, self._waiting = batch + self._waiting, []
                results = [error] * len(batch)
                self._unresponsive = isinstance(error, exceptions.TimeoutError)
            for (_, reply), result in zip(batch, results, strict=True):
                if reply.cancelled():
                    continue
                if isinstance(result, Exception):
                    reply.set_exception(result)
                else:
                    reply.set_result(result)
            while self._unresponsive:
                self._unresponsive = await self._times_out(("EXISTS", _key_of(batch[0][0])))
        self._sender = None

    async def _exchange(self, calls: list[Call]) -> list[Any]:
        """Many may ask what has changed in one stream. They share an answer, as Redis copies its last step for each."""
        keys = [call if call[1] == CHANGES_SINCE.sha else place for place, call in enumerate(calls)]
        last = {key: place for place, key in enumerate(keys)}  # so that none gets an older answer than its own would be
        sent = sorted(last.values())
        replies = dict(zip(sent, await self._pipeline([calls[place] for place in sent]), strict=True))
        return [replies[last[key]] for key in keys]

    async def _times_out(self, probe: Call) -> bool:
        try:
            await self._pipeline([probe])
        except Exception as error:
            return isinstance(error, exceptions.TimeoutError)
        return False


def _key_of(call: Call) -> Argument:
    return call[3] if call[0] in ("EVAL", "EVALSHA") else call[1]
