"""What a receiver gets."""

import asyncio
import json
import logging
import random
import re

import pytest
from aiohttp import web
from standardwebhooks import Webhook, WebhookVerificationError

from tests.support.api import DUEL, START
from tests.support.random_play import random_command, random_encounter
from tests.support.waiting import until
from tests.webhooks.receiver import caught_up, hang, note, standing
from upcount.webhooks import retries
from upcount.webhooks.endpoint import Endpoint
from upcount.webhooks.poster import PostResult

LURKER = {"id": "lurkermark", "name": "Lurkername", "side": "shadows", "hp": 870500, "hd": 1, "hidden": True}


async def test_each_step_from_now_on_arrives_once_and_signed(gm, receiver):
    secret = (await gm.post("/webhooks", {"url": receiver.url, "role": "gm"}))["secret"]
    applied = [await gm.send(START), await gm.send({"type": "note", "text": "Ærin’s 🎲"})]
    await caught_up(gm)

    assert [Webhook(secret).verify(one.body, one.headers) for one in receiver.received] == [
        {"encounter": gm.id, "step": step["events"][0]["step"], "events": step["events"]} for step in applied
    ]
    first, second = receiver.received
    assert first.id != second.id and secret.startswith("whsec_")
    with pytest.raises(WebhookVerificationError):
        Webhook(secret).verify(first.body, second.headers)


async def test_undo_and_redo_pass_every_filter(gm, receiver):
    await gm.post("/webhooks", {"url": receiver.url, "events": ["started"]})
    for command in ({"type": "note", "text": "a"}, START, {"type": "undo"}, {"type": "redo"}):
        await gm.send(command)
    await note(gm)
    await caught_up(gm)

    types = [[event["type"] for event in one.json["events"]] for one in receiver.received]
    assert types == [["started"], ["undone"], ["redone"]]


@pytest.mark.parametrize("system", ["count", "coop"])
async def test_a_spectators_webhook_leaks_nothing_hidden(api, receivers, system):
    rng = random.Random(1)
    encounter = random_encounter(rng, system)
    gm = await api.create(encounter | {"combatants": [*encounter["combatants"], LURKER]})
    public, discord, secret_notes, behind_the_screen = [await receivers() for _ in range(4)]
    for receiver, options in (
        (public, {}),
        (discord, {"format": "discord"}),
        (secret_notes, {"events": ["noted"]}),
        (behind_the_screen, {"role": "gm"}),
    ):
        await gm.post("/webhooks", {"url": receiver.url, "after": 0, **options})
    await gm.send({"type": "note", "text": "whispermark", "secret": True})
    await gm.send({"type": "damage", "target": LURKER["id"], "amount": 1})
    for _ in range(60):
        command = random_command(rng, await gm.get())
        if LURKER["id"] not in json.dumps(command) or command["type"] in ("declare", "resolve", "start"):
            await gm.attempt(command)
    version = (await gm.get())["version"]

    async def all_delivered():
        return {webhook["delivered"] for webhook in (await gm.get("/webhooks"))["webhooks"]} == {version}

    await until(all_delivered)

    def markers(receiver):
        seen = "".join(f"{one.headers}{one.body.decode()}" for one in receiver.received)
        return set(re.findall(r"lurkermark|Lurkername|shadows|whispermark|\b870500\b", seen))

    assert len(markers(behind_the_screen)) == 5
    assert markers(public) == markers(discord) == markers(secret_notes) == set()
    assert discord.received
    spectator = await gm.invite("spectator")
    revised = (await spectator.get()).get("revised_at", 0)  # Later reads lack what the GM has taken back.
    sent = [event for one in public.received for event in one.json["events"]]
    assert len(sent) == version
    assert sent[revised:] == (await spectator.events())[revised:]


async def test_a_failed_step_is_tried_again_under_its_id_and_holds_back_the_next(gm, receiver, hook):
    receiver.replies = [500]
    steps = [await note(gm), await note(gm)]
    webhook = await caught_up(gm)

    assert receiver.steps == [steps[0], *steps]
    assert receiver.received[0].id == receiver.received[1].id
    assert (webhook["failures"], webhook["retry_at"]) == (0, None)
    history = (await gm.get(f"{hook}/deliveries"))["deliveries"]
    assert [(one["id"], one["status"], one["error"]) for one in reversed(history)] == [
        (receiver.received[0].id, 500, "status"),
        (receiver.received[1].id, 204, None),
        (receiver.received[2].id, 204, None),
    ]


async def test_retry_after_is_waited_out(gm, receiver, hook):
    receiver.replies = [web.Response(status=503, headers={"Retry-After": "2"})]
    await note(gm)
    await receiver.first(1)
    await note(gm)
    first, second, _ = await receiver.first(3)
    assert second.at - first.at > 1.9


async def test_410_disables_until_a_gm_redelivers(api, gm, receiver, hook, caplog):
    caplog.set_level(logging.DEBUG, "upcount")
    receiver.replies = [410]
    steps = [await note(gm)]
    assert (await standing(gm, lambda webhook: webhook["disabled"]))["disabled"] == "gone"
    steps += [await note(gm)]
    await asyncio.sleep(0.1)
    assert len(receiver.received) == 1

    assert (await gm.post(f"{hook}/redeliver", {}))["disabled"] is None
    await caught_up(gm)
    assert receiver.steps == [steps[0], *steps]

    logged = str([vars(record) for record in caplog.records])
    assert "A webhook is disabled" in logged and not re.search("urlsecret|whsec_", logged)
    figure = api.service.metrics.registry.get_sample_value
    assert figure("upcount_webhook_delivery_seconds_count", {"outcome": "delivered"}) == 2
    assert figure("upcount_webhook_delivery_seconds_count", {"outcome": "status"}) == 1
    assert figure("upcount_webhooks_disabled_total", {"reason": "gone"}) == 1


async def test_hanging_endpoints_delay_no_other(api, receivers):
    gm, dead, alive = await api.create(DUEL), await receivers(), await receivers()
    dead.status = hang
    for receiver in (*[dead] * 19, alive):
        await gm.post("/webhooks", {"url": receiver.url})
    steps = [await note(gm)]
    await dead.first(19)
    steps += [await note(gm)]
    await alive.first(2)

    assert alive.steps == steps
    assert {webhook["failures"] for webhook in (await gm.get("/webhooks"))["webhooks"]} == {0}  # none has timed out
    await dead.stop()


async def test_failing_endpoints_can_take_none_of_the_healthy_ones_sockets(replica, receivers, monkeypatch):
    monkeypatch.setattr("upcount.webhooks.dispatcher._HEALTHY_AT_ONCE", 1)
    gm = await (await replica(webhook_allow_private=True)).create()
    dead, alive = await receivers(), await receivers()
    dead.replies, dead.status = [500], hang
    for receiver in (dead, alive):
        await gm.post("/webhooks", {"url": receiver.url})
    await note(gm)
    await dead.first(2)
    await note(gm)
    await alive.first(2)

    assert [webhook["failures"] for webhook in (await gm.get("/webhooks"))["webhooks"]] == [1, 0]
    await dead.stop()


def test_pauses_grow_with_jitter_and_end_after_three_days():
    def pauses():
        fields = {"id": "a", "url": "", "secret": "", "fingerprint": "", "created_at": 0}
        endpoint = Endpoint(events=None, role="gm", format="json", **fields)
        while not (endpoint := retries.after(endpoint, PostResult("timeout"), 0)).disabled:
            yield endpoint.retry_at
        assert endpoint.disabled == "gave_up"

    one, other = list(pauses()), list(pauses())
    assert 0.8 <= one[0] <= 1.2 and max(one) <= 1.2 * 3600
    assert 2.7 < sum(one) / 86400 < 3.3
    assert one != other
