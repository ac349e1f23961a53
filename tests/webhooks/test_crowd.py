"""Two replicas on one Redis, 20 writers, 50 streams, and a webhook receiver that is down for part of the fight."""

import asyncio
from contextlib import AsyncExitStack

import msgspec
from standardwebhooks import Webhook

from tests.support.api import DUEL, START
from tests.support.service import ADMIN_KEY, ServiceProcess
from tests.support.waiting import until
from upcount_client import Upcount

WRITERS, STREAMS, STEPS_EACH = 20, 50, 4
ROLES = ("gm", "player", "spectator")


def commands(writer, mark):
    note = {"type": "note", "text": mark, "secret": writer % 4 == 0}
    return [note, {"type": "damage", "target": "orc", "amount": 1}, {"type": "heal", "target": "orc", "amount": 1}]


async def test_everyone_ends_with_the_same_gapless_log(tmp_path, redis_url, receiver):
    async with AsyncExitStack() as stack:
        services = [ServiceProcess(tmp_path / name, redis_url, webhook_allow_private=1) for name in "ab"]
        await asyncio.gather(*(asyncio.to_thread(stack.enter_context, service) for service in services))
        replicas = [await stack.enter_async_context(Upcount(service.url, ADMIN_KEY)) for service in services]
        id = (await replicas[0].create(DUEL)).id
        gm = replicas[0].encounter(id)
        tokens = {role: (await gm.issue_token({"role": role})).token for role in ROLES}
        webhook = await gm.add_webhook({"url": receiver.url, "after": 0})
        online, marks = [], []

        async def watch(number):
            seat, log = replicas[number % 2].encounter(id, tokens[ROLES[number % 3]]), []
            async for event in seat.stream(after=0, on_online=lambda up, _: online.append(up)):
                log.append(event)
                if event.__struct_config__.tag == "ended":
                    return log
            return None

        async def write(writer, phase):
            for turn in range(STEPS_EACH):
                marks.append(f"{phase} {writer} {turn}")
                await replicas[writer % 2].encounter(id).send(commands(writer, marks[-1]), minimal=True)

        async def play(phase):
            await asyncio.gather(*(write(writer, phase) for writer in range(WRITERS)))

        async def has_failed():
            return (await gm.webhooks())[0].failures

        async def has_all():
            return (await gm.webhooks())[0].delivered == version

        async with asyncio.timeout(240), asyncio.TaskGroup() as group:
            watchers = [group.create_task(watch(number)) for number in range(STREAMS)]
            await until(lambda: len(online) == STREAMS)
            await gm.send(START)
            await play("before")
            await receiver.first(10)
            await receiver.stop()
            await play("during")
            await until(has_failed)
            await receiver.start()
            await play("after")
            version = (await gm.send({"type": "end"})).version
        await until(has_all)
        logs = {role: [event async for event in replicas[1].encounter(id, tokens[role]).events()] for role in ROLES}

    for log in logs.values():
        assert [event.seq for event in log] == list(range(1, version + 1))
    assert sorted(event.note for event in logs["gm"] if hasattr(event, "note")) == sorted(marks)
    assert online == [True] * STREAMS
    for number, watcher in enumerate(watchers):
        assert watcher.result() == logs[ROLES[number % 3]]

    assert receiver.steps == sorted(receiver.steps)
    payloads = {one.id: Webhook(webhook.secret).verify(one.body, one.headers) for one in receiver.received}
    events = [event for payload in payloads.values() for event in payload["events"]]
    assert events == msgspec.json.decode(msgspec.json.encode(logs["spectator"]))
    assert len(receiver.received) - len(payloads) <= 1  # the one in flight as the receiver went down
    for service in services:
        output = service.output.read_text()
        assert not any(word in output for word in ("urlsecret", webhook.secret, "Traceback"))
