"""A Redis that fails over, is full, or withholds some rights."""

import pytest

from tests.clients.proxy import Proxy
from tests.faults.site import REFUSALS, refusing_writes
from tests.support.redis import RedisProcess
from tests.support.service import ServiceProcess
from tests.support.waiting import until
from tests.webhooks.receiver import Receiver, note


@pytest.fixture
def node(tmp_path):
    with RedisProcess(tmp_path / "node", "--repl-diskless-sync-delay", 0) as node:
        yield node


@pytest.fixture
async def receiver():
    receiver = await Receiver().start()
    yield receiver
    await receiver.stop()


@pytest.mark.parametrize("first_request", ["a step", "/readyz"])
async def test_after_a_failover_the_service_finds_the_new_primary(replica, node, receiver, tmp_path, first_request):
    with RedisProcess(tmp_path / "standby", "--replicaof", "127.0.0.1", node.port) as standby:
        async with Proxy(node.url) as address:
            api = await replica(address.url.replace("http", "redis"), webhook_allow_private=True)
            gm = await api.create()
            await gm.post("/webhooks", {"url": receiver.url})
            await until(lambda: standby.call("KEYS", f"*{gm.id}*webhooks"))
            standby.call("REPLICAOF", "NO", "ONE")
            node.call("REPLICAOF", "127.0.0.1", address.target.port)  # Itself, so that it hears nothing more.
            assert (await api.call("GET", "/readyz")).refusal == (503, "log_unavailable")

            await until(lambda: node.call("PUBSUB", "CHANNELS"))
            address.target = address.target.with_port(standby.port)
            if first_request == "/readyz":
                await api.get("/readyz")
            step = await note(gm)
            await receiver.first(1)
            assert receiver.steps == [step]


@pytest.mark.parametrize("cause", REFUSALS)
async def test_a_primary_that_serves_only_reads_is_still_ready(replica, node, cause):
    api = await replica(node.url)
    with refusing_writes(node, cause):
        assert (await api.call("GET", "/readyz")).status == 200


def as_user(node, *rules):
    node.call("ACL", "SETUSER", "table", "on", ">password", "~*", "+@all", *rules)
    return node.url.replace("//", "//table:password@")


@pytest.mark.parametrize(
    ("rules", "warning"),
    [
        (["resetchannels"], "&upcount:doorbell"),
        (["allchannels", "-subscribe"], "+subscribe"),
        (["allchannels", "-bgrewriteaof"], "+bgrewriteaof"),
        (["resetchannels", "&upcount:doorbell"], None),
    ],
)
def test_a_missing_right_is_named_at_start(node, tmp_path, rules, warning):
    with ServiceProcess(tmp_path, as_user(node, *rules)) as service:
        warnings = [line for line in service.output.read_text().splitlines() if " warning " in line]
    assert [warning in line for line in warnings] == ([True] if warning else [])


async def test_webhooks_work_without_the_channel(replica, node, receiver):
    api = await replica(as_user(node, "resetchannels"), webhook_allow_private=True)
    gm = await api.create()
    await gm.post("/webhooks", {"url": receiver.url})
    for count in (1, 2):
        step = await note(gm)
        await receiver.first(count)
        assert receiver.steps[-1] == step
