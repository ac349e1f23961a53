"""While Redis is away the answer is 503, and service resumes by itself."""

import asyncio
from contextlib import contextmanager
from functools import partial

import pytest

from tests.faults.site import REFUSALS, frozen, refusing_writes
from tests.support.api import DUEL
from tests.support.redis import ClusterProcesses, RedisProcess
from tests.support.waiting import until

NOTE = {"type": "note", "text": "x"}
UNAVAILABLE = (503, "log_unavailable")
PHONES = 40
"""So many that the deadline is generous for one timeout, and too short for one each."""


@contextmanager
def dead(node):
    node.kill()
    try:
        yield
    finally:
        node.start()


@pytest.fixture
def node(tmp_path):
    with RedisProcess(tmp_path) as node:
        yield node


async def once_it_resumes(request):
    async with asyncio.timeout(60):
        while (reply := await request()).status == 503:  # noqa: ASYNC110
            await asyncio.sleep(0.05)
    return reply.ok()


def keyed_notes(gm):
    return [partial(gm.attempt, NOTE, headers={"Idempotency-Key": str(n)}) for n in range(PHONES)]


@pytest.mark.parametrize("away", [dead, frozen])
async def test_without_redis_every_request_gets_503_and_its_repeat_applies_once(replica, node, away):
    api = await replica(node.url)
    gm = await api.create()
    others = [partial(gm.call, "GET", path) for path in ("", "/events", "/stream", "/tokens")]
    others += [partial(api.call, "GET", path) for path in ("/readyz", "/v1/encounters")]
    others += [partial(api.call, "POST", "/v1/encounters", DUEL)]
    async with gm.stream() as stream:
        with away(node):
            async with asyncio.timeout(30):
                replies = await asyncio.gather(*(request() for request in keyed_notes(gm) + others))
            assert {(*reply.refusal, reply.headers["Retry-After"]) for reply in replies} == {(*UNAVAILABLE, "1")}
            assert (await api.get("/healthz"))["status"] == "ok"
        events = [event for request in keyed_notes(gm) for event in (await once_it_resumes(request))["events"]]
        assert (await gm.get())["version"] == 3 + PHONES
        assert await stream.until(3 + PHONES) == sorted(events, key=lambda event: event["seq"])


@pytest.mark.parametrize("cause", REFUSALS)
async def test_a_redis_that_refuses_writes_is_still_read(replica, node, cause):
    api = await replica(node.url)
    gm = await api.create()
    before = await gm.get()
    with refusing_writes(node, cause):
        assert (await gm.attempt(NOTE, headers={"Idempotency-Key": "k"})).refusal == UNAVAILABLE
        assert (await gm.call("POST", "/tokens", {"role": "gm"})).refusal == UNAVAILABLE
        assert (await api.call("POST", "/v1/encounters", DUEL)).refusal == UNAVAILABLE
        assert await gm.get() == await gm.through(await replica(node.url)).get() == before
    assert (await gm.send(NOTE, headers={"Idempotency-Key": "k"}))["version"] == before["version"] + 1
    assert len((await api.get("/v1/encounters"))["encounters"]) == 1


async def test_a_full_redis_can_be_emptied(replica, node):
    api = await replica(node.url)
    gm = await api.create()
    with refusing_writes(node, "full"):
        assert (await api.call("DELETE", gm.base)).status == 204
    assert node.call("DBSIZE") == 0


@pytest.fixture
def cluster(tmp_path):
    with ClusterProcesses(tmp_path) as cluster:
        yield cluster


async def a_table_on_each_node(api, cluster):
    tables = {}
    while len(tables) < len(cluster.nodes):
        gm = await api.create()
        tables[next(node for node in cluster.nodes if node.call("KEYS", f"*{gm.id}*"))] = gm
    return [tables[node] for node in cluster.nodes]


async def statuses(tables):
    return [reply.status for reply in await asyncio.gather(*(gm.attempt(NOTE) for gm in tables))]


@pytest.mark.parametrize("away", [dead, frozen])
async def test_a_cluster_that_has_lost_one_node_serves_the_tables_on_the_others(replica, cluster, away):
    tables = await a_table_on_each_node(await replica(cluster.url), cluster)
    with away(cluster.nodes[0]):
        assert await statuses(tables) == [503, 200, 200]
    for gm in tables:
        await once_it_resumes(partial(gm.attempt, NOTE))


@pytest.mark.parametrize(("full_coverage", "others"), [("yes", 503), ("no", 200)])
async def test_a_cluster_that_has_given_a_node_up(replica, cluster, full_coverage, others):
    tables = await a_table_on_each_node(await replica(cluster.url), cluster)
    lost, *left = cluster.nodes
    with dead(lost):
        for node in left:
            node.call("CONFIG", "SET", "cluster-require-full-coverage", full_coverage, "cluster-node-timeout", 1000)
        await until(lambda: all("cluster_slots_fail:0" not in node.call("CLUSTER", "INFO") for node in left))
        for node in left:  # or on a busy machine they would give each other up
            node.call("CONFIG", "SET", "cluster-node-timeout", 15_000)
        for _ in range(3):
            assert await statuses(tables) == [503, others, others]
        for node in left:  # they take a node back no sooner than twice this after giving it up
            node.call("CONFIG", "SET", "cluster-node-timeout", 1000)
    for gm in tables:
        await once_it_resumes(partial(gm.attempt, NOTE))
