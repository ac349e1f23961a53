"""What a GM can do with webhooks."""

import asyncio

import pytest
from aiohttp import web
from standardwebhooks import Webhook

from tests.support.api import START, Seat
from tests.support.waiting import until
from tests.webhooks.receiver import caught_up, note, standing
from upcount.webhooks import store


async def test_only_a_gm_may_manage_webhooks(gm, receiver, hook):
    player = await gm.invite("player", "ann")
    for method, path, body in (
        ("POST", "/webhooks", {"url": receiver.url}),
        ("GET", "/webhooks", None),
        ("GET", f"{hook}/deliveries", None),
        ("POST", f"{hook}/redeliver", {}),
        ("DELETE", hook, None),
    ):
        assert (await player.call(method, path, body)).status == 403
    assert b"whsec_" not in (await gm.call("GET", "/webhooks")).body


@pytest.mark.parametrize("url", ["", "/hook", "ftp://127.0.0.1/", "http://", "http://127.0.0.1:99999", "http://[::1"])
async def test_what_is_no_web_address_is_refused(gm, url):
    refused = await gm.call("POST", "/webhooks", {"url": url})
    assert refused.status == 400 and "`url`" in refused.json["detail"]


async def test_a_misspelt_type_or_a_future_version_is_refused(gm, receiver, hook):
    refused = await gm.call("POST", "/webhooks", {"url": receiver.url, "events": ["resolve"]})
    assert refused.status == 400 and "'resolve'" in refused.json["detail"] and "resolved" in refused.json["detail"]
    assert (await gm.call("POST", "/webhooks", {"url": receiver.url, "after": 99})).status == 404
    for future in ({"after": 99}, {"step": 99}):
        assert (await gm.call("POST", f"{hook}/redeliver", future)).status == 404


async def test_the_limit_holds_for_requests_sent_at_once(gm, receiver):
    replies = await asyncio.gather(*(gm.call("POST", "/webhooks", {"url": receiver.url}) for _ in range(22)))
    assert [reply.refusal for reply in replies if reply.status != 201] == [(422, "limit_exceeded")] * 2


async def test_a_repeat_gets_the_first_answer(gm, receiver):
    def add(**more):
        return gm.call("POST", "/webhooks", {"url": receiver.url, **more}, {"Idempotency-Key": "once"})

    first = await add()
    await note(gm)
    await caught_up(gm)
    assert (await add()).body == first.body
    assert (await add(role="gm")).refusal == (422, "idempotency_key_reused")
    assert len((await gm.get("/webhooks"))["webhooks"]) == len(receiver.received) == 1


async def test_one_step_or_all_from_a_version_are_sent_again(gm, receiver, hook):
    started = (await gm.send(START))["events"]
    steps = [started[0]["step"], await note(gm), await note(gm)]
    await caught_up(gm)

    await gm.post(f"{hook}/redeliver", {"step": started[-1]["seq"]})
    received = await receiver.first(4)
    assert (received[3].id, received[3].body) == (received[0].id, received[0].body)

    await gm.post(f"{hook}/redeliver", {"after": steps[1] - 1})
    await caught_up(gm)
    assert receiver.steps == [*steps, *steps]


async def test_a_step_that_the_receiver_keeps_refusing_can_be_skipped(gm, receiver, hook):
    receiver.replies = [web.Response(status=400, headers={"Retry-After": "600"})]
    steps = [await note(gm), await note(gm)]
    assert (await standing(gm, lambda webhook: webhook["failures"]))["retry_at"].endswith("Z")
    await gm.post(f"{hook}/redeliver", {"after": steps[0]})
    await caught_up(gm)
    assert receiver.steps == steps


@pytest.fixture
def held(receiver):
    """The first request gets its answer once this is set."""
    released = asyncio.Event()

    async def answer(_):
        await released.wait()
        return web.Response()

    receiver.replies = [answer]
    return released


async def test_a_rewind_is_not_undone_by_a_delivery_in_flight(gm, receiver, hook, held):
    step = await note(gm)
    await receiver.first(1)
    await gm.post(f"{hook}/redeliver", {"after": 0})
    held.set()
    await caught_up(gm)
    assert receiver.steps == [step, 1, step]


async def test_a_deleted_webhook_gets_no_more_and_leaves_nothing(api, gm, receiver, hook, held, redis):
    await note(gm)
    await note(gm)
    await receiver.first(1)
    assert (await gm.call("DELETE", hook)).status == 204
    held.set()
    await until(lambda: api.service.metrics.registry.get_sample_value("upcount_webhooks_active") == 0)

    assert len(receiver.received) == 1
    assert not [key async for key in redis.scan_iter() if key.endswith((b"}:webhooks", b"}:deliveries"))]
    assert {(await gm.call(*call)).status for call in (("DELETE", hook), ("GET", f"{hook}/deliveries"))} == {404}


async def test_the_history_keeps_the_latest_attempts(gm, receiver, hook):
    steps = [await note(gm) for _ in range(store.HISTORY + 3)]
    await caught_up(gm)
    assert [one["step"] for one in (await gm.get(f"{hook}/deliveries"))["deliveries"]] == steps[:2:-1]


async def test_the_next_fight_keeps_the_webhook_and_deleting_covers_the_evening(gm, receiver):
    added = await gm.post("/webhooks", {"url": receiver.url})
    request = ("POST", "/next", {"name": "Rematch", "keep": ["ann"]}, {"Idempotency-Key": "once"})
    following = Seat(gm.http, (await gm.call(*request)).ok()["id"], gm.token)
    await caught_up(following)
    await gm.call(*request)
    await note(following)
    await caught_up(following)

    payloads = [Webhook(added["secret"]).verify(one.body, one.headers) for one in receiver.received]
    events = [event for payload in payloads if payload["encounter"] == following.id for event in payload["events"]]
    assert events == await (await following.invite("spectator")).events()

    await gm.call("DELETE", f"/webhooks/{added['id']}")
    assert (await following.get("/webhooks"))["webhooks"] == []


async def test_deleting_the_encounter_forgets_its_webhooks(api, gm, hook, redis):
    await note(gm)
    await caught_up(gm)
    await api.call("DELETE", gm.base)
    assert [key async for key in redis.scan_iter()] == []


async def test_a_loaded_dump_goes_on_where_it_was(api, gm, receiver):
    hook = await api.post(f"{gm.base}/webhooks", {"url": receiver.url})  # By the admin, who is a GM of both fights.
    await gm.send(START)
    await caught_up(gm)
    log, other = api.service.registry.log, await api.create()
    dumped = await store.dump(log, gm.id)

    await store.load(log, other.id, dumped)  # into a shorter log
    step = await note(other)
    await caught_up(other)
    await store.load(log, other.id, dumped)
    assert (await caught_up(other))["id"] == hook["id"]
    assert [(one.json["encounter"], one.json["step"]) for one in receiver.received[1:]] == [(other.id, step)]
