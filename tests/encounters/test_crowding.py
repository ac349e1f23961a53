"""One process, with more fights and more long work than it can take on at once."""

import asyncio
import gc
import weakref

from tests.support.api import DUEL
from tests.support.waiting import until
from upcount.encounters import pace, registry
from upcount.log.scripts import CHANGES_SINCE

NOTE = {"type": "note", "text": "still here"}


async def test_long_jobs_take_turns_with_everything_else(monkeypatch):
    monkeypatch.setattr(pace, "_SLICE_SECONDS", -1)
    shared, ran = pace.Pace(), []

    async def job(name):
        for _ in range(3):
            await shared.keep()
            ran.append(name)

    jobs = asyncio.gather(*map(job, "abc"))
    while not jobs.done():
        ran.append(" ")
        await asyncio.sleep(0)
    assert "".join(ran).split() == [*"abc"] * 3


async def test_the_cache_forgets_idle_fights_and_keeps_followed_ones(api, monkeypatch):
    monkeypatch.setattr(registry, "_CACHED_BYTES", 100_000)
    cached = api.service.registry.cached
    followed, idle = await api.create(), await api.create()
    async with followed.stream() as stream:
        kept, forgotten = await cached(followed.id), await cached(idle.id)
        for _ in range(3):
            await api.create()
        assert await cached(followed.id) is kept
        assert await cached(idle.id) is not forgotten
        sent = await followed.send(NOTE)
        assert await stream.until(sent["version"]) == sent["events"]


async def test_those_who_ask_together_what_has_changed_share_one_answer(api):
    gm, other = await api.create(), await api.create()
    version, log = (await gm.send(NOTE))["version"], api.service.registry.log
    asked = (log.redis.run(CHANGES_SINCE, log.keys(seat.id, "log", "meta"), 0, "", "") for seat in [gm, other] * 2)
    first, others, again, others_again = await asyncio.gather(*asked)
    assert first is again
    assert others is others_again
    assert (first[1], others[1]) == (b"%d-0" % version, b"%d-0" % (version - 1))


async def test_followed_fights_take_their_room_from_idle_ones_but_leave_them_some(api, monkeypatch):
    monkeypatch.setattr(registry, "_CACHED_BYTES", 1_200_000)
    cached = api.service.registry.cached
    followed = await api.create(DUEL | {"combatants": [{"name": "Rat", "side": "rats", "quantity": 300}]})
    async with followed.stream():
        idle = [await cached((await api.create()).id) for _ in range(5)]
        assert await cached(idle[-2].id) is idle[-2]
        assert await cached(idle[0].id) is not idle[0]


async def test_a_fights_tokens_count_toward_its_room_in_the_cache(api, monkeypatch):
    monkeypatch.setattr(registry, "_CACHED_BYTES", 200_000)
    cached = api.service.registry.cached
    idle, crowded = await cached((await api.create()).id), await api.create()
    assert await cached(idle.id) is idle
    for _ in range(100):
        await crowded.invite("spectator")
    assert await cached(idle.id) is not idle


async def test_a_closed_stream_lets_go_of_its_feed_without_the_garbage_collector(api, monkeypatch):
    monkeypatch.setattr("upcount.encounters.feeds._POLL_SECONDS", 0.05)
    gm = await api.create()
    gc.disable()
    try:
        async with gm.stream() as stream:
            await stream.until((await gm.send(NOTE))["version"])
            feed = weakref.ref(api.service.feeds._feeds[gm.id])
        await until(lambda: feed() is None)
    finally:
        gc.enable()
