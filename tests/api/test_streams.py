"""Live streams."""

import asyncio
import socket

import aiohttp

from tests.support.api import START
from tests.support.redis import RedisProcess
from upcount.api.routes import stream as stream_route

NOTE = {"type": "note", "text": "line one\n\ndata: not a frame"}


async def test_a_stream_starts_from_now_and_hears_another_replica(api, replica):
    gm = await api.create()
    async with gm.stream() as stream:
        assert stream.reply.headers["ETag"] == '"3"'
        sent = await gm.through(await replica()).send(START, NOTE)
        assert await stream.until(sent["version"]) == sent["events"]


async def test_state_frames_come_on_connecting_and_after_each_step(api):
    gm = await api.create()
    async with gm.stream(state="true") as stream:
        assert await stream.message() == await gm.get()
        steps = [await gm.send(START), await gm.send(NOTE)]
        for sent in steps:
            assert [*await stream.until(sent["version"]), await stream.message()] == [*sent["events"], sent["state"]]


async def test_a_stream_resumes_anywhere_with_no_gap_or_repeat(api):
    gm = await api.create()
    for _ in range(8):
        await gm.send(NOTE, NOTE)
    events = await gm.events()
    for after in range(len(events)):
        async with gm.stream({"Last-Event-ID": str(after)}, after=0) as stream:
            assert await stream.until(len(events)) == events[after:]
    assert (await gm.call("GET", "/stream", after=99)).refusal == (409, "stale")


async def test_a_token_holds_only_so_many_streams(replica):
    gm = await (await replica(streams_per_token=2)).create()
    ann = await gm.invite("player", "ann")
    async with ann.stream(), gm.stream():
        async with ann.stream():
            refused = await ann.call("GET", "/stream")
            assert refused.refusal == (429, "busy") and "2 open streams" in refused.json["detail"]
        async with asyncio.timeout(60):
            while True:  # until the service has noticed that one is closed
                await gm.send({"type": "note", "text": "Hm"})
                async with ann.http.get(
                    f"{ann.base}/stream", headers={"Authorization": f"Bearer {ann.token}"}
                ) as reply:
                    if reply.status == 200:
                        break


async def test_a_quiet_stream_is_kept_alive(api, monkeypatch):
    monkeypatch.setattr(stream_route, "KEEP_ALIVE_SECONDS", 0.01)
    monkeypatch.setattr("upcount.encounters.feeds._POLL_SECONDS", 0.05)
    async with (await api.create()).stream() as stream:
        assert [await stream.frame(), await stream.frame()] == [{"": "open"}, {"": "keep-alive"}]


async def test_revoking_a_token_or_deleting_the_encounter_closes_streams_on_any_replica(api, replica):
    gm = await api.create()
    spectator, elsewhere = await gm.invite("spectator"), await replica()
    async with spectator.through(elsewhere).stream() as revoked, gm.through(elsewhere).stream() as deleted:
        await gm.call("DELETE", f"/tokens/{spectator.token_id}")
        await gm.send(NOTE)
        assert await revoked.message() is None
        assert (await deleted.message())["type"] == "noted"
        await api.call("DELETE", gm.base)
        assert await deleted.message() is None


async def test_a_stream_outlasts_a_restart_of_redis(replica, tmp_path):
    with RedisProcess(tmp_path) as redis:
        gm = await (await replica(redis.url)).create()
        async with gm.stream() as stream:
            before = await gm.send(NOTE)
            redis.kill()
            assert (await gm.attempt(NOTE)).refusal == (503, "log_unavailable")
            await asyncio.to_thread(redis.start)
            after = await gm.send(NOTE)
            assert await stream.until(5) == before["events"] + after["events"]


async def test_a_reader_that_stops_reading_is_dropped_and_delays_no_other(api, monkeypatch):
    monkeypatch.setattr(stream_route, "PATIENCE_SECONDS", 0.5)
    gm = await api.create()
    with socket.create_connection((api.http.host, api.http.port)) as stalled:
        stalled.sendall(
            f"GET {gm.base}/stream?after=0 HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {gm.token}\r\n\r\n".encode()
        )
        for _ in range(200):
            await gm.send(*[{"type": "note", "text": "x" * 4000}] * 50, headers={"Prefer": "return=minimal"})
            if b"upcount_streams_dropped_total 1" in (await api.call("GET", "/metrics")).body:
                break
        else:
            raise AssertionError("the stalled reader was never dropped")


async def test_only_the_listed_origins_may_call_from_a_browser(replica):
    api = await replica(cors_origins=("https://table.example",))
    asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization,if-match"}
    async with aiohttp.ClientSession(api.url) as http:
        for origin, status in (("https://table.example", 200), ("https://other.example", 403)):
            async with http.options("/v1/encounters/x/commands", headers=asking | {"Origin": origin}) as reply:
                assert reply.status == status
    refused = await api.call("GET", "/v1/encounters/x", headers={"Origin": "https://table.example"})
    assert (refused.status, refused.headers["Access-Control-Allow-Origin"]) == (404, "https://table.example")
