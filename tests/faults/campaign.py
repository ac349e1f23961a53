"""Two GMs who run one campaign during a storm, and get in each other's way. Every blow takes 1 hit point from Ann."""

import asyncio
import itertools
import random
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field

from tests.faults.table import CUT_OFF
from tests.support.api import Api
from tests.support.campaigns import ANN, END, ORC, START, UNDO, damage, new_campaign

FULL = 1_000_000
_DEEDS = ["blow"] * 5 + ["open", "open", "end", "end", "reopen", "reopen", "delete", "rest", "edit", "import"]
_MONSTERS_A_FILE = 100


@dataclass
class CampaignEvidence:
    """`done` counts what was acknowledged."""

    done: Counter = field(default_factory=Counter)
    opened: list = field(default_factory=list)
    deleted: set = field(default_factory=set)
    hp: int = 0
    monsters: int = 0
    fights: list = field(default_factory=list)


def every_blow_counts_once(evidence):
    assert FULL - evidence.hp == evidence.done["blow"]


def every_import_is_there_whole(evidence):
    assert evidence.monsters == evidence.done["import"] * _MONSTERS_A_FILE


def every_fight_is_listed_once_and_one_at_most_is_unfinished(evidence):
    assert sorted(row["id"] for row in evidence.fights) == sorted(set(evidence.opened) - evidence.deleted)
    assert sum(row["status"] != "ended" for row in evidence.fights) <= 1


async def every_row(api, path):
    rows, query = [], {}
    while True:
        page = await api.get(path, limit=100, **query)
        rows += page[path.rpartition("/")[2]]
        if page["next"] is None:
            return rows
        query = {"cursor": page["next"]}


def _roster(name):
    """A file that makes one large step."""
    return "".join(["Name,HP,Notes\n", *(f"{name} {n}x,5,{'x' * 1000}\n" for n in range(_MONSTERS_A_FILE))]).encode()


class Campaign:
    def __init__(self, gm, sessions, calm):
        self.gm, self.sessions, self.calm = gm, sessions, calm
        self.evidence = CampaignEvidence()
        self._struck = Counter()

    @classmethod
    async def make(cls, sessions, calm):
        return cls(await new_campaign(Api(sessions[0]), [("ann", ANN | {"hp": FULL})]), sessions, calm)

    async def run(self, name):
        rng, evidence = random.Random(name), self.evidence
        for number in itertools.count():
            await asyncio.sleep(rng.uniform(0, 0.05))
            if self.calm.is_set() and all(evidence.done[deed] for deed in _DEEDS):
                return
            deed = rng.choice(_DEEDS) if evidence.opened else "open"
            fight = rng.choice(evidence.opened[-2:] + evidence.opened[-1:] * 2 or [""])
            # A blow whose fight is deleted before it is answered could never be known to have landed.
            if (deed == "blow" and fight in evidence.deleted) or (deed == "delete" and self._struck[fight]):
                continue
            if deed == "delete":
                evidence.deleted.add(fight)
            path, headers = f"/v1/encounters/{fight}", {"Idempotency-Key": f"{name} {number}"}
            if deed == "reopen":  # only the ending is undone, and never a blow
                state = await self._until_answered(rng, "GET", path)
                if state.json.get("status") != "ended":
                    continue
                headers["If-Match"] = str(state.json["version"])
            request = {
                "blow": ("POST", f"{path}/commands", damage("ann", 1)),
                "end": ("POST", f"{path}/commands", [START | {"optional": True}, END]),
                "reopen": ("POST", f"{path}/commands", UNDO),
                "open": ("POST", f"{self.gm.base}/encounters", {"combatants": [ORC]}),
                "delete": ("DELETE", f"{self.gm.base}/encounters/{fight}", None),
                "rest": ("POST", f"{self.gm.base}/rests", {"kind": "short_rest"}),
                "edit": ("PATCH", f"{self.gm.base}/party/ann", {"defense": rng.randrange(20)}),
                "import": ("POST", f"{self.gm.base}/imports?filename=a.csv", _roster(f"Rat {name} {number}")),
            }[deed]
            self._struck[fight] += deed == "blow"
            reply = await self._until_answered(rng, *request, headers)
            self._struck[fight] -= deed == "blow"
            assert reply.status in (200, 201, 204, 404, 409, 412, 422), reply.body
            evidence.done[deed] += reply.status < 300
            if deed == "open" and reply.status == 201:
                evidence.opened.append(reply.json["id"])

    async def read(self, api):
        gm = self.gm.through(api)
        self.evidence.hp = (await gm.hp())["ann"]
        self.evidence.fights = await every_row(gm, "/encounters")
        self.evidence.monsters = len(await every_row(gm, "/monsters"))
        return self.evidence

    async def _until_answered(self, rng, *request):
        while True:
            with suppress(*CUT_OFF):
                reply = await Api(rng.choice(self.sessions), self.gm.token).call(*request)
                if reply.status != 503:
                    return reply
            await asyncio.sleep(0.05)
