"""The people and programs at one encounter during a storm. Each picks a replica at random for each request."""

import asyncio
import itertools
import json
import random
from contextlib import suppress

import aiohttp

from tests.faults.checks import Evidence, Sent, fingerprint
from tests.support.api import Seat
from tests.support.random_play import random_command
from tests.support.views import Viewer
from upcount.encounters.entries import timestamp

CUT_OFF = (aiohttp.ClientError, TimeoutError)
PADDING = [{"type": "note", "text": "x" * 4000}] * 60
"""It makes a step large enough for a kill to land in the middle of its write."""

_PAUSE = 0.05


class Table:
    """`seats` are by role, and `sessions` lead to the replicas. Writers finish their step once `calm` is set."""

    def __init__(self, seed, seats, sessions, calm):
        self.seed, self.seats, self.sessions, self.calm = seed, seats, sessions, calm
        self.evidence = Evidence()
        self.acknowledged = 0
        self.viewer = Viewer()

    def see(self, state):
        self.state = state
        self.evidence.served_states.append((state["version"], fingerprint(state)))

    async def write(self, seat, name, *, keyed):
        """With a key, try until there is an answer. Without, a step may be sent only once."""
        rng = random.Random(f"{self.seed} {name}")
        for number in itertools.count():
            await asyncio.sleep(rng.uniform(0, 2 * _PAUSE))
            if self.calm.is_set():
                return
            is_large = name == "first" and number % 20 == 1
            command = PADDING[0] if is_large else random_command(rng, self.state)
            mark = {"undo": "undone", "redo": "redone"}.get(command["type"], f"#{number}")
            note = {"type": "note", "text": mark}
            step = [note, *(PADDING if is_large else []), command, note] if mark.startswith("#") else [command]
            headers = {"Idempotency-Key": str(number)} if keyed else {}
            tries, sent_at = 1, timestamp()
            while (reply := await self._try(rng, seat, step, headers)) is None and keyed:
                await asyncio.sleep(_PAUSE)
                tries, sent_at = tries + 1, timestamp()
            if reply and reply.status == 200:
                self.evidence.sent.append(Sent(name, mark, "acknowledged", reply.json["events"], tries))
                self.see(reply.json["state"])
                self.acknowledged += 1
            else:
                fate = "refused" if reply and tries == 1 else "unknown"
                self.evidence.sent.append(Sent(name, mark, fate, [], tries, reply and sent_at))

    async def follow(self, role):
        heard = self.evidence.streams[role] = []
        async for message in self._messages(role, "state", heard):
            if "seq" in message:
                heard.append(message)
            elif role == "gm":
                self.see(message)

    async def follow_views(self):
        """As the GM's screen does, which is sent each state as a patch of the last."""
        async for message in self._messages("gm", "view"):
            if "tag" in message:
                self.see(self.viewer.take(message))

    async def _messages(self, role, kind, heard=None):
        """It connects again whenever the stream is cut, and resumes after the events that were `heard`."""
        rng, seat = random.Random(f"{self.seed} {role} {kind}"), self.seats[role]
        headers = {"Authorization": f"Bearer {seat.token}"}
        while True:
            if heard is not None:
                headers["Last-Event-ID"] = str(heard[-1]["seq"] if heard else 0)
            with suppress(*CUT_OFF):
                session, path = rng.choice(self.sessions), f"{seat.base}/stream?{kind}=true"
                async with session.get(path, headers=headers, read_bufsize=2**20) as reply:
                    assert reply.status in (200, 503), await reply.text()
                    while reply.status == 200 and (frame := await reply.content.readuntil(b"\n\n")).endswith(b"\n\n"):
                        if not frame.startswith(b":"):
                            yield json.loads(frame.partition(b"data: ")[2])
            await asyncio.sleep(_PAUSE)

    async def _try(self, rng, seat, step, headers):
        try:
            reply = await Seat(rng.choice(self.sessions), seat.id, seat.token).attempt(*step, headers=headers)
        except CUT_OFF:
            return None
        assert reply.status in (200, 422, 503), reply.body
        return None if reply.status == 503 else reply
