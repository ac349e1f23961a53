"""What the clients' tests share: a small fight, and a way to watch a stream."""

import asyncio

import pytest

from tests.support.waiting import until
from upcount_client import UpcountError

CRYPT = {
    "name": "The crypt",
    "ruleset": "incrementing",
    "combatants": [
        {"id": "fighter", "name": "Fighter", "side": "party", "hp": 12},
        {"id": "skeleton", "name": "Skeleton", "side": "undead", "hp": 6},
    ],
}
START = {"type": "start", "dice": {"party": [3], "undead": [4]}}
PATIENCE = 30

everywhere = pytest.mark.parametrize("connect", ["python", "node", "chromium"], indirect=True)


def note(text):
    return {"type": "note", "text": text}


class Watcher:
    """Reads a stream in the background. `online` lists what `on_online` was told."""

    def __init__(self, method, options):
        self.items, self.online, self.faults = [], [], []
        self.stream = method(on_online=self._told, **options)
        self._task = asyncio.create_task(self._read())

    def _told(self, online, error):
        self.online.append(online)
        if error:
            self.faults.append(error)

    async def _read(self):
        try:
            async for item in self.stream:
                self.items.append(item)
        except UpcountError as error:
            return error
        return None

    async def connected(self):
        await until(lambda: self.online[-1:] == [True])

    async def first(self, count):
        await until(lambda: len(self.items) >= count or self._task.done())
        return self.items

    async def ended(self):
        """The error that ended it, if any."""
        return await asyncio.wait_for(asyncio.shield(self._task), PATIENCE)

    async def stop(self):
        self.stream.close()
        await self.ended()
