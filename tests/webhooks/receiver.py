"""A webhook receiver on loopback, and ways to wait for it."""

import asyncio
import json
import time
from typing import NamedTuple

from aiohttp import web

from tests.support.redis import free_port
from tests.support.waiting import until


class Received(NamedTuple):
    target: str
    headers: dict
    body: bytes
    at: float

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def id(self):
        return self.headers["webhook-id"]


class Receiver:
    """Each request uses up one of `replies` (a status, a response or a handler), and after those gets `status`."""

    def __init__(self):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}/hooks/urlsecret"
        self.replies, self.status = [], 204
        self.received = []
        self._runner = None

    async def start(self):
        self._runner = web.ServerRunner(
            web.Server(self._answer, handler_cancellation=True, access_log=None), shutdown_timeout=0.01
        )
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self.port).start()
        return self

    async def stop(self):
        runner, self._runner = self._runner, None
        if runner:
            await runner.cleanup()

    @property
    def steps(self):
        return [one.json["step"] for one in self.received]

    async def first(self, count):
        await until(lambda: len(self.received) >= count)
        return self.received

    async def _answer(self, request):
        self.received.append(Received(request.path_qs, request.headers, await request.read(), time.monotonic()))
        reply = self.replies.pop(0) if self.replies else self.status
        if isinstance(reply, int):
            return web.Response(status=reply)
        return reply if isinstance(reply, web.Response) else await reply(request)


async def hang(_):
    await asyncio.Future()


async def standing(gm, holds):
    """The encounter's one webhook, once `holds` is true of it."""

    async def met():
        return holds(*(await gm.get("/webhooks"))["webhooks"])

    await until(met)
    return (await gm.get("/webhooks"))["webhooks"][0]


async def caught_up(gm):
    version = (await gm.get())["version"]
    return await standing(gm, lambda webhook: webhook["delivered"] == version)


async def note(gm, text="a note"):
    """Add a step, and give its number."""
    return (await gm.send({"type": "note", "text": text}))["events"][0]["step"]
