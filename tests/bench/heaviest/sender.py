"""Sending a heavy request, while another table sends a command every few milliseconds."""

import asyncio
import io
import re
import time
from contextlib import asynccontextmanager
from typing import NamedTuple

import aiohttp
import msgspec
from aiohttp import web

from tests.bench import wire
from tests.bench.rig import Table
from tests.support.service import ADMIN_KEY
from upcount.api import routes
from upcount.log.keys import ENCOUNTERS

ROUTES = {route.handler.__name__: route for route in routes.ROUTES}
_OTHER_FIGHT = {
    "name": "Next door",
    "ruleset": "incrementing",
    "combatants": [{"name": side, "side": side, "hp": 1_000_000, "quantity": 6} for side in ("party", "orcs")],
}
_COMMAND = b'{"type": "damage", "target": "orcs-1", "amount": 1}'
_PAUSE_SECONDS = 0.005
_FULL_SCALE_EVENTS = 100_000


class Unavailable(Exception):
    """The service was held up so long that it took Redis for unreachable."""


class Stall(NamedTuple):
    """The other table's slowest command, in milliseconds, beside one request."""

    slowest: float
    what: str


class Sender:
    """A route is named by its handler, and its path is filled in with `ids`. `routes` are those that were timed."""

    def __init__(self, rig, http, other_table, connection, *, is_release):
        self.rig, self.is_release = rig, is_release
        self.stalls, self.routes = [], set()
        self._http, self._other_table, self._connection = http, other_table, connection
        self._timing = False

    def most(self, limit):
        """The limit at the full scale, and a share of it at the smaller ones."""
        return max(min(limit, 6), limit * self.rig.scale.events // _FULL_SCALE_EVENTS)

    def cold_copy(self, id, kind=ENCOUNTERS):
        """The id of a copy that the service has never loaded."""
        copy = f"cold{id}"
        for part in ("log", "meta", "snapshots"):
            self.rig.redis.copy(kind.key(id, part), kind.key(copy, part))
        return copy

    async def call(self, route, *ids, body=None, token=ADMIN_KEY, status=None, **query):
        """The reply's bytes. It must be a success, or else a refusal with this `status`."""
        async with self._request(route, ids, _encoded(body), token, query) as reply:
            received = io.BytesIO()
            async for chunk in reply.content.iter_any():
                received.write(chunk)
        if not reply.ok and reply.status != status:
            failure = Unavailable if reply.status == 503 else RuntimeError
            raise failure(f"{route} was answered with {reply.status}: {received.getvalue()[:500]}")
        return received.getvalue()

    async def json(self, route, *ids, **request):
        return msgspec.json.decode(await self.call(route, *ids, **request))

    async def time(self, what, route, *ids, body=None, in_release=True, **request):
        """As `call`, beside the other table. A request that the release can't serve isn't sent to it."""
        if self.is_release and not in_release:
            return None
        body = _encoded(body)
        async with self.timing(what):
            return await self.call(route, *ids, body=body, **request)

    @asynccontextmanager
    async def timing(self, what):
        """The other table plays throughout. This process must do nothing long meanwhile, or that would be counted."""
        self._timing = True
        playing = asyncio.create_task(self._play())
        try:
            yield
        finally:
            self._timing = False
            self.stalls.append(Stall(await playing, what))

    async def follow(self, route, id, until, token=ADMIN_KEY, **query):
        """Open a stream. The task that is returned reads it up to the end of the frame that holds `until`."""
        reply = await self._request(route, [id], None, token, query)
        reply.raise_for_status()

        async def read():
            found, tail = False, b""
            async for chunk in reply.content.iter_any():
                found, tail = found or until in tail + chunk, (tail + chunk)[-len(until) :]
                if found and tail.endswith(b"\n\n"):
                    return reply.close()
            raise RuntimeError(f"{route} ended early.")

        return asyncio.create_task(read())

    def _request(self, name, ids, body, token, query):
        route, ids = ROUTES[name], iter(ids)
        if self._timing:
            self.routes.add(name)
        path = re.sub(r"\{\w+\}", lambda _: str(next(ids)), route.path)
        headers = {"Authorization": f"Bearer {token}"}
        return self._http.request(route.method, path, params=query, data=body and io.BytesIO(body), headers=headers)

    async def _play(self):
        """The last command comes after the reply, to meet whatever the service does then.

        The release may refuse one that has waited for seconds, and that counts as its wait.
        """
        waits, last = [], False
        while not last:
            last = not self._timing
            began, answer = time.perf_counter(), asyncio.get_running_loop().create_future()
            command = self._other_table.post("/commands", _COMMAND)
            self._connection.send(command, lambda status, _, answer=answer: answer.set_result(status))
            if await answer not in ((200, 503) if self.is_release else (200,)):
                raise RuntimeError(f"The other table was answered with {answer.result()}.")
            waits.append(time.perf_counter() - began)
            await asyncio.sleep(_PAUSE_SECONDS)
        return 1000 * max(waits)


@asynccontextmanager
async def sender_to(rig, *, is_release=False):
    connector, timeout = aiohttp.TCPConnector(limit=0), aiohttp.ClientTimeout(total=600)
    async with aiohttp.ClientSession(rig.upcount.url, connector=connector, timeout=timeout) as http:
        with await rig.connection() as connection:
            opening = wire.request("POST", "/v1/encounters", ADMIN_KEY, _encoded(_OTHER_FIGHT))
            opened = (await connection.ask(opening)).json
            yield Sender(rig, http, Table(opened["id"], opened["gm_token"], ()), connection, is_release=is_release)


@asynccontextmanager
async def webhook_receiver():
    """Gives the URL of a receiver on loopback, and a queue that gets an item for each delivery."""
    delivered = asyncio.Queue()

    async def receive(request):
        await request.release()
        delivered.put_nowait(None)
        return web.Response()

    runner = web.ServerRunner(web.Server(receive), shutdown_timeout=1)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    try:
        yield f"http://127.0.0.1:{runner.addresses[0][1]}/", delivered
    finally:
        await runner.cleanup()


def _encoded(body):
    return body if body is None or isinstance(body, bytes) else msgspec.json.encode(body)
