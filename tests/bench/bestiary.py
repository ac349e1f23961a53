"""Searching a large library, and how long another table waits while one is read."""

import io
import itertools
import json
import time

import aiohttp

from tests.bench.rig import Row, percentile
from tests.bench.stalls import STALL_LIMIT, waits_during
from tests.support.service import ADMIN_KEY
from upcount.bestiary import MonsterIndex
from upcount.bestiary.built_in import records
from upcount_schemas.bestiary import MAX_LIBRARY_MONSTERS, Monster, MonsterSearch

_SEARCH_LIMIT = 50
"""Milliseconds."""

_QUERIES = ("", "g", "gho", "gohul", "adult red dargon", "xyzzyxyzzy qwertyuiop")
_ATTACK = "Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 5 (1d6 + 2) piercing damage."


async def bestiary(rig):
    count = min(MAX_LIBRARY_MONSTERS, rig.scale.events)
    # Each name has a word of its own, which is the worst case for the index.
    known = itertools.cycle(record.sheet.name for record in records("monster").values())
    names = [
        f"{next(known)} of {''.join(word)}" for word in itertools.islice(itertools.permutations("ghoulmarsh", 6), count)
    ]
    index, times = MonsterIndex({name: Monster(name=name, hd=2) for name in names}), []
    for query in _QUERIES * rig.scale.rounds:
        began = time.process_time()
        index.page(MonsterSearch(q=query))
        times.append(1000 * (time.process_time() - began))

    actions = [{"Name": f"Bite {letter}", "Content": _ATTACK} for letter in "abcd"]
    file = json.dumps(
        [{"Name": name, "HP": {"Value": 7}, "AC": {"Value": 12}, "Actions": actions} for name in names]
    ).encode()
    async with aiohttp.ClientSession(
        rig.upcount.url, headers={"Authorization": f"Bearer {ADMIN_KEY}"}, raise_for_status=True
    ) as http:
        async with http.post("/v1/campaigns", json={"name": "Library", "ruleset": "plain"}) as reply:
            path = f"/v1/campaigns/{(await reply.json())['id']}"

        async def add_and_search():
            async with http.post(f"{path}/imports?filename=a.json", data=io.BytesIO(file)) as reply:
                await reply.read()
            async with http.get(f"{path}/monsters?q=gho") as reply:
                assert (await reply.json())["monsters"]

        waits = await waits_during(rig, add_and_search())
    return [
        _row(f"The slowest search of {count:,} monsters, in CPU time", times, _SEARCH_LIMIT),
        _row(f"Another table's slowest command during an import of {count:,} monsters", waits, STALL_LIMIT),
    ]


def _row(measure, times, limit):
    shown = f"{max(times):.0f} ms (median {percentile(times, 0.5):.1f})"
    return Row(measure, shown, "", "", f"≤ {limit} ms", max(times) <= limit)
