"""A webhook lasts only as long as the token that added it is a GM's."""

import json

import pytest

from tests.support.api import START, Seat
from tests.support.service import ADMIN_KEY
from tests.support.waiting import until
from tests.webhooks.receiver import caught_up, note
from upcount.log.keys import key


async def revoke(gm, other):
    (await gm.call("DELETE", f"/tokens/{other.token_id}")).ok()


async def demote(gm, other):
    (await gm.call("PATCH", f"/tokens/{other.token_id}", {"role": "spectator"})).ok()


@pytest.mark.parametrize("end", [revoke, demote])
async def test_a_webhook_falls_with_its_token(gm, receivers, end):
    theirs, mine = await receivers(), await receivers()
    second = await gm.invite("gm")
    fallen = await second.post("/webhooks", {"url": theirs.url, "role": "gm"})
    await note(gm, "before")
    await caught_up(gm)
    await gm.post("/webhooks", {"url": mine.url})
    await end(gm, second)
    await note(gm, "after")
    await mine.first(1)
    assert [webhook["url"] for webhook in (await gm.get("/webhooks"))["webhooks"]] == [mine.url]
    assert (await gm.call("POST", f"/webhooks/{fallen['id']}/redeliver", {})).status == 404
    assert len(theirs.received) == 1


@pytest.mark.parametrize("way", ["invited", "from /next"])
async def test_a_webhook_falls_with_the_token_that_made_its_maker(api, gm, receiver, way):
    second = await gm.invite("gm")
    if way == "invited":
        third = await second.invite("gm")
    else:
        await gm.send(START, {"type": "end"})
        opened = await second.post("/next", {"name": "B", "keep": ["ann"]})
        third = Seat(api.http, opened["id"], opened["gm_token"])
    await third.post("/webhooks", {"url": receiver.url})
    await revoke(gm, second)
    assert (await Seat(api.http, third.id, gm.token).get("/webhooks"))["webhooks"] == []


async def test_a_webhook_that_was_carried_over_falls_too(api, gm, receivers):
    theirs, mine = await receivers(), await receivers()
    second = await gm.invite("gm")
    await second.post("/webhooks", {"url": theirs.url, "role": "gm"})
    await gm.post("/webhooks", {"url": mine.url})
    await gm.send(START, {"type": "end"})
    later = Seat(api.http, (await gm.post("/next", {"name": "B", "keep": ["ann"]}))["id"], gm.token)
    assert len((await later.get("/webhooks"))["webhooks"]) == 2
    await revoke(gm, second)
    await note(later, "whispermark")
    await until(lambda: any(b"whispermark" in one.body for one in mine.received))
    assert [webhook["url"] for webhook in (await later.get("/webhooks"))["webhooks"]] == [mine.url]
    assert not any(b"whispermark" in one.body for one in theirs.received)


async def test_a_webhook_with_no_maker_outlasts_every_token(api, gm, receivers, redis):
    stored, admins = await receivers(), await receivers()
    second = await gm.invite("gm")
    id = (await second.post("/webhooks", {"url": stored.url}))["id"]
    await Seat(api.http, gm.id, ADMIN_KEY).post("/webhooks", {"url": admins.url})
    as_an_earlier_upcount_stored_it = json.loads(await redis.hget(key(gm.id, "webhooks"), id))
    del as_an_earlier_upcount_stored_it["maker"]
    await redis.hset(key(gm.id, "webhooks"), id, json.dumps(as_an_earlier_upcount_stored_it))
    await revoke(gm, second)
    step = await note(gm)
    for receiver in (stored, admins):
        await receiver.first(1)
        assert receiver.steps == [step]
