"""Speaking plain HTTP and JSON to the service, as a module author would."""

import asyncio
import json
from contextlib import asynccontextmanager
from pathlib import Path
from typing import NamedTuple

import msgspec
import yaml

from tests.support.service import ADMIN_KEY

SCENARIOS = Path(__file__).parents[1] / "scenarios"
DUEL = {
    "name": "Duel",
    "ruleset": "incrementing",
    "combatants": [
        {"id": "ann", "name": "Ann", "side": "party", "hp": 20, "defense": 12, "weapons": ["longsword"]},
        {"id": "orc", "name": "Orc", "side": "orcs", "hp": 15, "defense": 11, "weapons": ["spear"]},
    ],
}
START = {"type": "start", "dice": {"party": [1], "orcs": [1]}}


def scenario(name):
    """The first fight in a scenario file."""
    return next(yaml.safe_load_all((SCENARIOS / f"{name}.yaml").read_text(encoding="utf-8")))


class Reply(NamedTuple):
    status: int
    headers: dict
    body: bytes

    @property
    def json(self):
        return msgspec.json.decode(self.body)

    @property
    def refusal(self):
        return self.status, self.json["code"]

    def ok(self):
        """The JSON of a reply that must have succeeded."""
        assert self.status < 300, self.body
        return self.json if self.body else None


class Api:
    """`http` is an aiohttp session or test client that takes paths. `base` is put before each."""

    def __init__(self, http, token=ADMIN_KEY, base=""):
        self.http, self.token, self.base = http, token, base

    async def call(self, method, path="", body=None, headers=None, **query):
        data = body if body is None or isinstance(body, bytes) else json.dumps(body)
        headers = {"Authorization": f"Bearer {self.token}", **(headers or {})}
        async with self.http.request(method, self.base + path, data=data, headers=headers, params=query) as reply:
            return Reply(reply.status, reply.headers, await reply.read())

    async def get(self, path="", **query):
        return (await self.call("GET", path, **query)).ok()

    async def post(self, path, body):
        return (await self.call("POST", path, body)).ok()

    async def create(self, encounter=DUEL):
        """Create an encounter, and return the GM's seat at it."""
        opened = await self.post("/v1/encounters", encounter)
        return Seat(self.http, opened["id"], opened["gm_token"])


class Seat(Api):
    """One token at one encounter. Paths start after the encounter's own."""

    def __init__(self, http, id, token):
        super().__init__(http, token, f"/v1/encounters/{id}")
        self.id = id

    def through(self, api):
        """The same seat, by way of another replica."""
        return Seat(api.http, self.id, self.token)

    async def invite(self, role, *combatants):
        issued = await self.post("/tokens", {"role": role, "combatants": combatants})
        seat = Seat(self.http, self.id, issued["token"])
        seat.token_id = issued["id"]
        return seat

    async def attempt(self, *commands, headers=None, **query):
        return await self.call("POST", "/commands", commands[0] if len(commands) == 1 else commands, headers, **query)

    async def send(self, *commands, headers=None, **query):
        return (await self.attempt(*commands, headers=headers, **query)).ok()

    async def events(self):
        events, after = [], 0
        while after is not None:
            page = await self.get("/events", after=after)
            events, after = events + page["events"], page["next"]
        return events

    @asynccontextmanager
    async def stream(self, headers=None, **query):
        headers = {"Authorization": f"Bearer {self.token}", **(headers or {})}
        async with self.http.get(f"{self.base}/stream", headers=headers, params=query) as reply:
            assert reply.status == 200, await reply.text()
            yield Stream(reply)


class Stream:
    def __init__(self, reply):
        self.reply = reply

    async def frame(self):
        """The next frame as a dict of its fields, a comment under the key ""; None once the stream has ended."""
        async with asyncio.timeout(60):
            text = (await self.reply.content.readuntil(b"\n\n")).decode()
        return dict(line.split(": ", 1) for line in text.split("\n") if line) if text.endswith("\n\n") else None

    async def message(self):
        """The next event or state."""
        while (frame := await self.frame()) is not None:
            if "data" in frame:
                return msgspec.json.decode(frame["data"])
        return None

    async def until(self, seq):
        """Every event and state up to that event."""
        messages = [await self.message()]
        while messages[-1].get("seq") != seq:
            messages.append(await self.message())
        return messages
