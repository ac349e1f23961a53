"""A stream misses and repeats nothing, whatever happens to its connection."""

import asyncio
import json

import pytest
from aiohttp import web

from tests.clients.remote import Runtime
from tests.clients.watch import CRYPT, START, everywhere, note
from tests.support.service import ServiceProcess
from tests.support.waiting import until
from upcount_client import NotFound, Unauthorized, Unreachable

SSE = {"Content-Type": "text/event-stream", "ETag": '"0"'}


def noted(seq, text):
    event = {"type": "noted", "seq": seq, "step": seq, "note": text}
    return f"id: {seq}\r\ndata: {json.dumps(event, ensure_ascii=False)}\r\n\r\n".encode()


@everywhere
async def test_a_stream_cut_in_mid_frame_gives_the_whole_log_once(fight, gm, proxy, watch):
    await gm.send([note(f"{number} {'🎲' * 100}") for number in range(12)])
    log = [event async for event in gm.events()]
    proxy.allowances = [900, 6000, 1501, 1502, 1503]
    live = watch(fight.stream, after=0)
    await live.first(len(log))
    log += (await gm.send(note("last"))).events

    assert await live.first(len(log)) == log
    assert len(proxy.requests) >= 6


@everywhere
async def test_a_stream_begun_from_now_keeps_what_happened_while_it_was_offline(fight, gm, proxy, watch):
    live = watch(fight.stream)
    await live.connected()
    proxy.down = True
    proxy.cut()
    missed = await gm.send([note("a"), note("b")])
    await until(lambda: live.faults)
    proxy.down = False

    assert await live.first(2) == list(missed.events)
    assert live.online == [True, False, True]
    assert isinstance(live.faults[0], Unreachable)


async def test_follow_gives_the_backlog_and_then_each_step_with_its_state(fight, gm, opened, watch):
    live = watch(fight.follow, after=0)
    [(backlog, state)] = await live.first(1)
    assert ([event.seq for event in backlog], state) == (list(range(1, opened.version + 1)), opened.state)

    applied = await gm.send(START)
    assert (await live.first(2))[1] == (applied.events, applied.state)


async def test_follow_keeps_the_events_of_a_step_whose_state_was_cut_off(fight, gm, opened, proxy, watch):
    applied = await gm.send([note("x" * 500) for _ in range(4)])
    proxy.allowances = [2000]
    live = watch(fight.follow, after=opened.version)

    assert await live.first(1) == [(applied.events, applied.state)]
    assert proxy.requests[0] != proxy.requests[1]


@everywhere
async def test_a_silent_connection_is_given_up(connect, proxy, gm, opened, watch):
    live = watch(connect(proxy.url, opened.gm_token, silence=1).encounter(opened.id).stream)
    await live.connected()
    proxy.freeze()
    missed = await gm.send(note("a"))

    assert await live.first(1) == list(missed.events)
    assert live.online[:3] == [True, False, True]


@everywhere
async def test_a_phone_that_wakes_reconnects_without_going_offline(connect, proxy, gm, opened, watch):
    live = watch(connect(proxy.url, opened.gm_token, silence=600).encounter(opened.id).follow)
    await live.first(1)
    proxy.freeze()
    missed = await gm.send(START)
    live.stream.reconnect()

    assert (await live.first(2))[1] == (missed.events, missed.state)
    assert live.online == [True]
    await until(lambda: proxy.streams == 1)


@everywhere
async def test_closing_ends_the_loop_and_hangs_up(fight, proxy, watch):
    live = watch(fight.stream)
    await live.connected()
    live.stream.close()

    assert await live.ended() is None
    await until(lambda: proxy.streams == 0)
    assert live.online == [True]


@pytest.mark.parametrize("connect", ["python"], indirect=True)
async def test_closing_the_client_ends_its_streams(connect, served, opened, watch):
    async with connect(served.url, opened.gm_token) as upcount:
        live = watch(upcount.encounter(opened.id).stream)
        await live.connected()
    assert await live.ended() is None


async def test_leaving_the_loop_hangs_up(connect, proxy, opened):
    async for event in connect(proxy.url, opened.gm_token).encounter(opened.id).stream(after=0):
        assert (event.seq, proxy.streams) == (1, 1)
        break
    await until(lambda: proxy.streams == 0)


@everywhere
async def test_a_revoked_token_ends_its_stream(connect, proxy, gm, watch):
    seat = await gm.issue_token({"role": "spectator"})
    live = watch(connect(proxy.url, seat.token).encounter(gm.id).follow)
    await live.connected()
    await gm.revoke_token(seat.id)

    assert isinstance(await live.ended(), Unauthorized)
    assert live.online == [True, False]


async def test_a_deleted_encounter_ends_its_stream(connect, served, direct, opened, watch):
    live = watch(connect(served.url, served.admin_key).encounter(opened.id).stream)
    await live.connected()
    await direct.delete(opened.id)
    assert isinstance(await live.ended(), NotFound)


@pytest.mark.parametrize("connect", ["python"], indirect=True)
async def test_streams_and_steps_in_both_languages_outlast_a_killed_service(connect, node, tmp_path, redis_url, watch):
    with ServiceProcess(tmp_path, redis_url) as service:
        clients = [client(service.url, service.admin_key, retries=50) for client in (connect, Runtime(node).client)]
        fights = [upcount.encounter((await upcount.create(CRYPT)).id) for upcount in clients]
        lives = [watch(fight.stream) for fight in fights]
        await asyncio.gather(*(live.connected() for live in lives))
        before = [await fight.send(START) for fight in fights]
        service.kill()
        *during, _ = await asyncio.gather(
            *(fight.send(note("a")) for fight in fights), asyncio.to_thread(service.start)
        )

        for live, earlier, later in zip(lives, before, during, strict=True):
            events = [*earlier.events, *later.events]
            assert await live.first(len(events)) == events
            assert live.online == [True, False, True]


async def test_keep_alives_hold_a_quiet_stream_open_and_frames_may_come_in_any_pieces(connect, stub, watch):
    async def trickle(request):
        response = web.StreamResponse(headers=SSE)
        await response.prepare(request)
        pieces = [b": keep-alive\n\n"] * 60 + [b"event: newer\ndata: {}\n\n"]
        for piece in pieces:
            await response.write(piece)
            await asyncio.sleep(0.05)
        for byte in noted(1, "🎲\u2028é"):
            await response.write(bytes([byte]))
            await asyncio.sleep(0.001)
        await asyncio.Future()

    live = watch(connect(await stub(trickle), silence=2).encounter("e1").stream)
    assert [event.note for event in await live.first(1)] == ["🎲\u2028é"]
    assert live.online == [True]


async def test_a_stream_outlasts_a_sign_in_page_and_reconnect_cuts_a_long_pause_short(connect, stub, watch):
    replies = [
        web.Response(text="<h1>Sign in to the wifi</h1>", content_type="text/html"),
        web.Response(status=503, headers={"Retry-After": "600"}),
        web.Response(body=noted(1, "back"), headers=SSE),
    ]

    async def answer(_):
        return replies.pop(0) if replies else web.Response(status=403)

    live = watch(connect(await stub(answer)).encounter("e1").stream)
    await until(lambda: len(replies) == 1)
    live.stream.reconnect()

    assert (await live.ended()).status == 403
    assert [event.note for event in live.items] == ["back"]
    assert (live.online, live.faults[0].code) == ([False, True, False], "unexpected_reply")
