"""A crash in mid-write costs only that write, wherever the cut falls.

UPCOUNT_TEST_EVERY_BYTE=1 starts real servers on the cut at every byte, where the default checks the repaired file at
every byte and starts servers on one cut of each write.
"""

import asyncio
import os
import shutil
from contextlib import asynccontextmanager

import pytest
import redis
from aiohttp.test_utils import TestClient, TestServer

from tests.faults.aof import is_rewriting, last_file_in, writes_in
from tests.support.api import DUEL, Api
from tests.support.campaigns import new_campaign
from tests.support.redis import RedisProcess
from tests.support.service import ADMIN_KEY
from tests.support.waiting import until
from tests.webhooks.receiver import Receiver, caught_up
from upcount.api.app import make_app
from upcount.embedded import embedded_redis, find_server
from upcount.embedded.process import SETTINGS
from upcount.errors import StartupError
from upcount.service import running
from upcount.settings import Settings

EVERY_BYTE = os.environ.get("UPCOUNT_TEST_EVERY_BYTE") == "1"
CUTS_IN_A_RUN = 50
CONTENTS = """
local readers = {stream = {'XRANGE', '-', '+'}, hash = {'HGETALL'}, zset = {'ZRANGE', 0, -1}, set = {'SMEMBERS'}}
local all = {}
for _, key in ipairs(redis.call('KEYS', 'upcount:*')) do
  local reader = readers[redis.call('TYPE', key).ok] or {'GET'}
  table.insert(all, {key, redis.call('PEXPIRETIME', key), redis.call(reader[1], key, unpack(reader, 2))})
end
return all
"""


@pytest.fixture(scope="module", autouse=True)
def server_program():
    """The embedded server is found once, and looks for a stop signal more often than ten times a second."""
    with pytest.MonkeyPatch.context() as patch:
        server = find_server()
        patch.setattr("upcount.embedded.supervisor.find_server", lambda _: server)
        patch.setitem(SETTINGS, "hz", "200")
        yield


@asynccontextmanager
async def service_on(redis_url):
    settings = Settings(rate_limit=0, webhook_allow_private=True)
    async with (
        running(settings, redis_url=redis_url, admin_key=ADMIN_KEY) as service,
        TestClient(TestServer(make_app(service))) as http,
    ):
        yield Api(http)


@asynccontextmanager
async def embedded(data_dir):
    async with embedded_redis(data_dir) as url, service_on(url) as api:
        yield api


@asynccontextmanager
async def unprotected(data_dir):
    """A service whose server does its own trimming and is never rewritten, as in Upcount 1.0.0."""
    with RedisProcess(data_dir / "redis", "--rename-command", "BGREWRITEAOF", "", "--hz", 200) as server:
        async with service_on(server.url) as api:
            yield api


def last_file(data_dir):
    return last_file_in(data_dir / "redis")


async def note(gm, text, key=None):
    return await gm.send({"type": "note", "text": text}, headers={"Idempotency-Key": key} if key else {})


async def notes(gm):
    return [event["note"] for event in await gm.events() if event["type"] == "noted"]


async def make_every_kind_of_write(data_dir):
    receiver = await Receiver().start()
    async with embedded(data_dir) as api:
        gm = await api.create({"name": "A", "ruleset": "incrementing", "combatants": DUEL["combatants"][:1]})
        await note(gm, "a")
        await note(gm, "b", key="b")
        player = await gm.invite("player")
        await gm.call("DELETE", f"/tokens/{player.token_id}")
        webhook = await gm.post("/webhooks", {"url": receiver.url})
        await note(gm, "c")
        await caught_up(gm)
        await gm.call("DELETE", f"/webhooks/{webhook['id']}")
        for _ in range(110):
            await note(gm, "until there is a snapshot")
        await gm.send({"type": "start"}, {"type": "end"})
        await gm.post("/next", {"name": "B", "keep": ["ann"]})
        campaign = await new_campaign(api, [("ann", {"name": "Ann"})])
        await campaign.fight()
        await campaign.post("/rests", {"kind": "short_rest"})
    async with embedded(data_dir) as api:  # The first write after a restart has a shape of its own.
        await note(gm.through(api), "d", key="d")
        await api.call("DELETE", gm.base)
    await receiver.stop()


@pytest.fixture(scope="module")
def recording(tmp_path_factory, server_program):
    """A data directory, its append-only file, and the shortest write of each kind in it."""
    data_dir = tmp_path_factory.mktemp("recording")
    asyncio.run(make_every_kind_of_write(data_dir))
    content = last_file(data_dir).read_bytes()
    kinds = {write.kind: write for write in sorted(writes_in(content), key=lambda write: write.start - write.end)}
    return data_dir, content, list(kinds.values())


def test_the_recording_has_every_kind_of_write(recording):
    *_, writes = recording
    commands = {command for write in writes for command in write.kind.split(", ")}
    assert commands >= {
        *("XADD log", "XADD staging", "RENAME staging", "HSET meta", "HSET receipts", "ZADD snapshots", "UNLINK log"),
        *("ZADD encounters", "HSETNX webhooks", "HSET deliveries", "HDEL webhooks", "SELECT 0"),
    }


def test_a_cut_at_any_byte_is_repaired_to_the_write_before(recording, tmp_path, monkeypatch, caplog):
    from upcount.embedded.repair import repair

    source, content, writes = recording
    shutil.copytree(source / "redis", tmp_path / "redis")
    path, server = last_file(tmp_path), find_server()
    monkeypatch.setattr(os, "fsync", lambda _: None)
    caplog.set_level("ERROR")
    before = content[: next(write for write in writes_in(content) if "XADD" in write.kind).end]
    for write in writes:
        for cut in range(write.start, write.end + 1):
            path.write_bytes(before + content[write.start : cut] + bytes(cut % 2 * 9))  # Zeros follow a power cut.
            repair(tmp_path / "redis", server)
            whole = content[write.start : cut] if cut == write.end else b""
            assert path.read_bytes() == before + whole, (write.kind, cut - write.start)
    assert not list(tmp_path.glob("redis/damaged-*"))


def contents(client):
    def unordered(value):
        return sorted(value) if isinstance(value, list) and all(isinstance(one, bytes) for one in value) else value

    return {key: (expiry, unordered(value)) for key, expiry, value in client.eval(CONTENTS, 0)}


async def test_after_a_cut_later_writes_survive_two_restarts(recording, tmp_path, caplog):
    source, content, writes = recording
    shutil.copytree(source / "redis", tmp_path / "redis")
    path, cuts = last_file(tmp_path), 0
    caplog.set_level("ERROR")
    for write in writes:
        path.write_bytes(content[: write.start])
        async with embedded_redis(tmp_path) as url:
            with redis.from_url(url, protocol=2) as client:
                before = contents(client)
        sizes = range(1, write.end - write.start) if EVERY_BYTE else [write.end - write.start - 3]
        # In a run of cuts, each start is also a restart for the cuts before it. Two clean restarts end the run.
        for first in range(0, len(sizes), CUTS_IN_A_RUN):
            path.write_bytes(content[: write.start])
            for starts, size in enumerate([*sizes[first : first + CUTS_IN_A_RUN], 0, 0]):
                with path.open("ab") as file:
                    file.write(content[write.start : write.start + size])
                async with embedded_redis(tmp_path) as url:
                    with redis.from_url(url, protocol=2) as client:
                        found = contents(client), client.lrange("later", 0, -1)
                        assert found == (before, [b"a", b"b", b"c"] * starts), (write.kind, size)
                        client.pipeline().rpush("later", "a").rpush("later", "b").execute()
                        client.rpush("later", "c")
        cuts += len(sizes)
    print(f"\n{find_server()}: {cuts} cuts in {len(writes)} kinds of write")


async def fight_with_a_torn_step(data_dir, cut_in=b"HSET"):
    """Its last step has a key, and is cut short within the named command."""
    async with embedded(data_dir) as api:
        gm = await api.create()
        await note(gm, "before")
        await note(gm, "torn", key="torn")
    content = last_file(data_dir).read_bytes()
    last_file(data_dir).write_bytes(content[: content.rindex(cut_in) + 2])
    return gm


async def play(gm, keys):
    for text, keyed in zip("abc", keys, strict=True):
        await note(gm, text, key=text if keyed else None)


KEYS = pytest.mark.parametrize("keys", [(0, 0, 0), (1, 1, 1), (0, 1, 0)], ids=["no keys", "keys", "some keys"])


@KEYS
async def test_play_after_a_torn_step_survives_two_restarts(tmp_path, keys):
    gm = await fight_with_a_torn_step(tmp_path)
    async with embedded(tmp_path) as api:
        await play(gm.through(api), keys)
    for _ in range(2):
        async with embedded(tmp_path) as api:
            await note(gm.through(api), "torn", key="torn")
            assert await notes(gm.through(api)) == ["before", "a", "b", "c", "torn"]


async def test_a_server_that_dies_in_mid_write_is_repaired_before_it_comes_back(tmp_path):
    async with embedded_redis(tmp_path) as url, service_on(url) as api:
        gm = await api.create()
        await note(gm, "before", key="before")
        content = last_file(tmp_path).read_bytes()
        last_file(tmp_path).write_bytes(content + content[content.rindex(b"*1\r\n$5\r\nMULTI") : -3])
        with redis.from_url(url) as client:
            os.kill(client.info()["process_id"], 9)

        async def ready():
            return (await api.call("GET", "/readyz")).status == 200

        await until(ready)
        await play(gm, (0, 0, 0))
    async with embedded(tmp_path) as api:
        assert await notes(gm.through(api)) == ["before", "a", "b", "c"]


@KEYS
@pytest.mark.parametrize("cut_in", [b"XADD", b"HSET", b"EXEC"])
async def test_a_directory_damaged_by_an_earlier_upcount_is_copied_and_mended(tmp_path, caplog, keys, cut_in):
    gm = await fight_with_a_torn_step(tmp_path, cut_in)
    async with unprotected(tmp_path) as api:
        await play(gm.through(api), keys)
    damaged = last_file(tmp_path).read_bytes()
    for _ in range(2):
        async with embedded(tmp_path) as api:
            assert await notes(gm.through(api)) == ["before", "a", "b", "c"]
    [copy] = tmp_path.glob("redis/damaged-*")
    assert (copy / "appendonlydir" / last_file(tmp_path).name).read_bytes() == damaged
    assert caplog.text.count(str(copy)) == 1


async def test_a_step_that_a_torn_one_replaced_is_put_back(tmp_path):
    gm = await fight_with_a_torn_step(tmp_path)
    async with unprotected(tmp_path) as api:
        await play(gm.through(api), (1, 1, 1))
    async with unprotected(tmp_path) as api:
        await note(gm.through(api), "d")
    async with embedded(tmp_path) as api:
        assert await notes(gm.through(api)) == ["before", "a", "b", "c", "d"]


async def test_a_torn_step_that_play_went_on_from_is_kept_and_the_loss_is_named(tmp_path, caplog):
    gm = await fight_with_a_torn_step(tmp_path)
    for text in ("replaced", "after"):
        async with unprotected(tmp_path) as api:
            await note(gm.through(api), text, key=text)
    for _ in range(2):
        async with embedded(tmp_path) as api:
            assert await notes(gm.through(api)) == ["before", "torn", "after"]
    assert [(record.encounter, record.steps) for record in caplog.records if "replaced" in record.message] == [
        (gm.id, 1)
    ]


async def test_a_fight_whose_creation_was_torn_is_kept_if_it_was_played(tmp_path):
    async with embedded(tmp_path) as api:
        other, gm = await api.create(), await api.create()
    content = last_file(tmp_path).read_bytes()
    last_file(tmp_path).write_bytes(content[: content.rindex(b"PERSIST")])
    for seat in (other, gm):
        async with unprotected(tmp_path) as api:
            await note(seat.through(api), "a", key="a")
    async with embedded_redis(tmp_path) as url, service_on(url) as api:
        assert await notes(gm.through(api)) == await notes(other.through(api)) == ["a"]
        with redis.from_url(url) as client:
            assert client.ttl(f"upcount:{{{gm.id}}}:log") == -1


async def test_steps_that_an_earlier_upcount_has_already_lost_are_reported_once(tmp_path, caplog):
    gm = await fight_with_a_torn_step(tmp_path)
    async with unprotected(tmp_path) as api:
        await play(gm.through(api), (0, 0, 0))
    for start in (unprotected, embedded, embedded):
        async with start(tmp_path) as api:
            assert await notes(gm.through(api)) == ["before"]
    assert caplog.text.count("only a backup can bring them back") == 1


async def test_a_damaged_length_is_not_taken_for_a_torn_write(tmp_path):
    await fight_with_a_torn_step(tmp_path)
    damaged = last_file(tmp_path).read_bytes().replace(b"$4\r\nhash", b"$400000\r\nhash", 1)
    last_file(tmp_path).write_bytes(damaged)
    with pytest.raises(StartupError, match="stopped while starting"):
        async with embedded_redis(tmp_path):
            pass
    assert last_file(tmp_path).read_bytes() == damaged


async def play_on_after_a_tear(server, data_dir, keys):
    async with service_on(server.url) as api:
        gm = await api.create()
        await until(lambda: not is_rewriting(server))
        await note(gm, "before")
        await note(gm, "torn", key="torn")
        server.kill()
        content = last_file(data_dir).read_bytes()
        last_file(data_dir).write_bytes(content[: content.rindex(b"HSET")])
        server.start()
        await play(gm, keys)
    return gm


@KEYS
async def test_an_outside_redis_that_restarts_on_a_torn_step_loses_no_later_one(tmp_path, keys):
    with RedisProcess(tmp_path / "redis", "--hz", 200) as server:
        gm = await play_on_after_a_tear(server, tmp_path, keys)
        for _ in range(2):
            await until(lambda: not is_rewriting(server))
            server.stop()
            server.start()
            async with service_on(server.url) as api:
                assert await notes(gm.through(api)) == ["before", "a", "b", "c"]


async def test_an_outside_redis_that_is_stopped_before_its_rewrite_ends_needs_two_starts(tmp_path):
    with RedisProcess(tmp_path / "redis", "--hz", 200) as server:
        server.extra_args += ["--rdb-key-save-delay", "100000000"]  # From its next start, a rewrite never ends.
        gm = await play_on_after_a_tear(server, tmp_path, (0, 1, 0))
        server.stop()
        with pytest.raises(RuntimeError, match="not the last file"):
            server.start()
        server.start()
        async with service_on(server.url) as api:
            assert await notes(gm.through(api)) == ["before", "a", "b", "c"]
