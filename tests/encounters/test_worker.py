"""Heavy work is done in a thread. Other tables play meanwhile, and nothing else changes."""

import asyncio
import threading
from contextlib import asynccontextmanager

import msgspec
import pytest
from msgspec import Struct

from tests.support.api import START
from upcount.api import bodies
from upcount.encounters import commands, large_json, worker
from upcount.log.keys import key
from upcount.rules import play
from upcount_schemas.encounters import NewEncounter

NOTE = {"type": "note", "text": "still here"}
MANY = [{"type": "note", "text": f"note {number}"} for number in range(100)]


class Page(Struct, omit_defaults=True):
    first: tuple = ()
    inner: "Page | None" = None
    last: tuple = ()


@pytest.fixture
def held(monkeypatch):
    """`async with held(gm)` sends `MANY`, and keeps the thread that decides them waiting until the block ends."""
    decide, began, go = commands.play, threading.Event(), threading.Event()

    def slow(fight, sent, **how):
        if len(sent) == len(MANY):
            began.set()
            assert go.wait(20)
        return decide(fight, sent, **how)

    @asynccontextmanager
    async def hold(gm):
        sending = asyncio.create_task(gm.attempt(*MANY))
        try:
            assert await asyncio.to_thread(began.wait, 20)
            yield sending
            assert not sending.done()
        finally:
            go.set()

    monkeypatch.setattr(commands, "play", slow)
    return hold


def test_the_pieces_of_json_make_the_whole():
    long = tuple(f"\0 {number}" for number in range(60))
    page = Page(long, Page(("short",), last=tuple(Page(long) for _ in long)), long[::-1])
    pieces = large_json.json_pieces(page)
    assert b"".join(pieces) == msgspec.json.encode(page)
    assert max(map(len, pieces)) == len(msgspec.json.encode(Page(long)))


def test_an_ordinary_table_is_light_and_a_duel_with_many_weapons_is_not():
    def weight(combatants, quantity):
        rows = [{"name": side, "side": side, "quantity": quantity, **combatants} for side in ("party", "orcs")]
        new = msgspec.convert({"name": "Weighed", "ruleset": "incrementing", "combatants": rows}, NewEncounter)
        return worker.weight_of_choices(play.create(new, seed_hash="").fight)

    many = [{"name": f"Blade {number}", "modes": [{"name": "cut", "damage": "1d6"}]} for number in range(100)]
    assert worker.is_light(weight({"weapons": ["longsword", "shortbow", "dagger", "spear"]}, quantity=20))
    assert not worker.is_light(weight({"weapons": many}, quantity=1))


async def test_another_table_plays_during_a_heavy_step_and_its_own_table_waits(api, held):
    gm, other = await api.create(), await api.create()
    before = await gm.get()
    async with held(gm) as heavy:
        later = asyncio.create_task(gm.send(NOTE))
        assert (await other.send(START))["state"]["status"] == "running"
        assert await gm.get() == before
        assert not later.done()
    assert (await heavy).ok()["version"] == before["version"] + len(MANY)
    assert (await later)["version"] == before["version"] + len(MANY) + 1


async def test_one_heavy_step_does_not_hold_up_another_tables(api, held):
    gm, other = await api.create(), await api.create()
    async with held(gm) as heavy:
        assert len((await other.send(*MANY[1:]))["events"]) == len(MANY) - 1
    (await heavy).ok()


async def test_a_heavy_step_is_decided_again_after_one_that_came_meanwhile(api, replica, held):
    gm = await api.create()
    async with held(gm) as heavy:
        started = await gm.through(await replica()).send(START)
        assert await gm.get() == started["state"]
    sent = (await heavy).ok()
    assert (sent["version"], sent["state"]["status"]) == (started["version"] + len(MANY), "running")
    assert (await gm.events())[started["version"] :] == sent["events"]


async def test_a_heavy_step_is_refused_whole_if_its_token_is_revoked_meanwhile(api, held):
    gm = await api.create()
    issued, before = await gm.post("/tokens", {"role": "gm"}), await gm.events()
    async with held(type(gm)(gm.http, gm.id, issued["token"])) as heavy:
        assert (await gm.call("DELETE", f"/tokens/{issued['id']}")).status == 204
    assert (await heavy).refusal == (401, "unauthorized")
    assert await gm.events() == before


async def test_all_reads_the_same_from_the_thread(api, replica, monkeypatch):
    gm = await api.create()
    for step in ([START], MANY, [NOTE], [{"type": "undo"}]):
        await gm.send(*step)
    seats = [gm, await gm.invite("spectator")]

    async def read(through):
        paths = ("", "/events", "/view", "/report")
        return [await seat.through(through).get(path) for seat in seats for path in paths]

    on_the_spot = await read(api)
    monkeypatch.setattr(worker, "_HEAVIEST_ON_THE_SPOT", -1)
    monkeypatch.setattr(large_json, "_BYTES_AT_ONCE", 0)
    assert await read(await replica()) == on_the_spot


async def test_a_heavy_fight_loads_from_its_compressed_snapshot(api, replica, redis, monkeypatch):
    monkeypatch.setattr(worker, "_HEAVIEST_ON_THE_SPOT", -1)
    gm = await api.create()
    sent = await gm.send(START, *MANY)
    (stored,) = await redis.zrange(key(gm.id, "snapshots"), 0, -1)
    assert b"combatants" not in stored
    await redis.xtrim(key(gm.id, "log"), maxlen=1, approximate=False)  # so that a replay can't stand in for it
    assert await gm.through(await replica()).get() == sent["state"]


async def test_a_large_reply_arrives_whole_with_its_length(api, monkeypatch):
    gm = await api.create()
    whole = await gm.call("GET")
    monkeypatch.setattr(bodies, "_WRITTEN_AT_ONCE", 100)
    sliced = await gm.call("GET")
    assert sliced.body == whole.body
    assert all(sliced.headers[name] == whole.headers[name] for name in ("Content-Length", "Content-Type", "ETag"))


async def test_streams_keep_their_order_when_frames_are_made_in_the_thread(api, monkeypatch):
    monkeypatch.setattr(worker, "_HEAVIEST_ON_THE_SPOT", -1)
    gm = await api.create()
    first = (await gm.get())["version"]
    async with gm.stream(state="true") as states, gm.stream(view="true") as views:
        await asyncio.gather(*(gm.send(NOTE) for _ in range(20)))
        events = (await gm.events())[first:]
        for stream in (states, views):
            heard, shown = [], None
            while shown != events[-1]["seq"]:
                message = await stream.message()
                if "seq" in message:
                    heard.append(message)
                else:
                    shown = message.get("version") or int(message["tag"].split("-")[0])
                    assert shown == first + len(heard)
            assert heard == events
