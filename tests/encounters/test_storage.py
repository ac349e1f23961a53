"""What is kept beside the logs and in memory: losing it, sharing it, and keeping it within bounds."""

import asyncio
import io
from urllib.parse import urlsplit

import pytest

from tests.support.api import DUEL, START, Seat
from upcount.audit import backup
from upcount.encounters import archive, registry
from upcount.log import scripts
from upcount.log.entries import Entry
from upcount.log.keys import INDEX, key
from upcount.log.store import Known

NOTE = {"type": "note", "text": "still here"}
NOTHING = {"type": "resolve", "actor": "nobody", "optional": True}


@pytest.mark.parametrize("fields", [(), ("seats", "seats_tag")])
async def test_a_fight_that_loses_its_meta_loses_only_its_tokens_and_seeds(api, replica, redis, fields):
    hurt, other = await api.create(), await api.create()
    await hurt.send(START)
    await (redis.hdel(key(hurt.id, "meta"), *fields) if fields else redis.delete(key(hurt.id, "meta")))
    admin = Seat(api.http, hurt.id, api.token)
    async with asyncio.timeout(30):
        assert (await hurt.attempt(NOTE)).status == 401
        assert (await admin.attempt(NOTE)).status == 200  # this process still has the seed
        assert (await (await admin.invite("player", "ann")).get())["status"] == "running"
    await redis.delete(key(hurt.id, "meta"), INDEX)
    again = await replica()
    assert {row["id"] for row in (await again.get("/v1/encounters"))["encounters"]} == {hurt.id, other.id}
    await admin.through(again).post("/forks", {"version": 3})

    log, file = again.service.registry.log, io.BytesIO()
    await backup.back_up(log, file)
    for id in (hurt.id, other.id):
        await api.call("DELETE", f"/v1/encounters/{id}")
    restored = await backup.restore(log, file, backup.check(file))
    assert sorted(restored.added) == sorted([hurt.id, other.id])
    assert (await admin.get())["status"] == "running"
    await other.send(NOTE)


@pytest.fixture
def limited(redis_server, redis_url, replica):
    """Starts a service as a Redis user with no channels, and gives it with a function that changes the rights."""

    def grant(*rules):
        for node in redis_server.nodes:
            node.call("ACL", "SETUSER", "limited", *rules)

    async def start():
        grant("reset", "on", ">word", "~*", "+@all", "resetchannels")
        url = urlsplit(redis_url)
        return await replica(f"{url.scheme}://limited:word@{url.netloc}"), grant

    yield start
    grant("+@all")


async def test_nothing_fails_for_want_of_the_right_to_publish(limited):
    api, _ = await limited()
    gm = await api.create()
    await gm.send(NOTE)
    player = await gm.invite("player", "ann")
    assert (await gm.call("DELETE", f"/tokens/{player.token_id}")).status == 204
    assert (await api.call("DELETE", gm.base)).status == 204


@pytest.mark.parametrize("command", ["hset", "expire"])
async def test_a_step_that_could_not_be_written_whole_is_not_written(limited, command):
    api, grant = await limited()
    gm = await api.create()
    before = await gm.get()
    grant(f"-{command}")
    assert (await gm.attempt(START, headers={"Idempotency-Key": "k"})).status == 503
    assert await gm.get() == before


async def test_steps_that_change_nothing_leave_few_receipts_and_push_out_no_others(api, redis):
    gm = await api.create()
    real = await gm.send(NOTE, headers={"Idempotency-Key": "real"})
    for batch in range(12):
        await asyncio.gather(*(gm.send(NOTHING, headers={"Idempotency-Key": f"{batch} {n}"}) for n in range(100)))
    hashes = [name async for name in redis.scan_iter(key(gm.id, "*receipts*"))]
    assert sum([await redis.hlen(name) for name in hashes]) <= 1001
    assert await gm.send(NOTE, headers={"Idempotency-Key": "real"}) == real
    assert (await gm.attempt(NOTE, headers={"Idempotency-Key": "9 0"})).refusal == (422, "idempotency_key_reused")
    await api.call("DELETE", gm.base)
    assert not [name async for name in redis.scan_iter(key(gm.id, "*"))]


async def test_two_versions_keep_their_own_snapshots(api, replica, redis, monkeypatch):
    gm = await api.create()
    state = (await gm.send(*[NOTE] * 150))["state"]
    ours = await redis.zrange(key(gm.id, "snapshots"), 0, -1)
    with monkeypatch.context() as other_version:
        other_version.setattr(archive, "_shape", lambda: b"0123456789abcdef")
        assert await gm.through(await replica()).get() == state
    assert await gm.through(await replica()).get() == state
    both = await redis.zrange(key(gm.id, "snapshots"), 0, -1)
    assert len(ours) == 1
    assert len(both) == 2
    assert ours[0] in both
    # The first release deletes the whole key if it finds a stranger's snapshot at a version's own score.
    assert not await redis.zrangebyscore(key(gm.id, "snapshots"), "-inf", 2_000_000)


async def test_the_cache_is_bounded_in_bytes_as_fights_load_and_as_they_grow(api, monkeypatch):
    monkeypatch.setattr(registry, "_CACHED_BYTES", 1_000_000)
    cached = api.service.registry.cached
    crowd = {"name": "Rat", "side": "rats", "hp": 1, "quantity": 150}
    first = await api.create(DUEL | {"combatants": [crowd]})
    loaded = await cached(first.id)
    growing = await api.create()
    assert await cached(first.id) is loaded
    await growing.send({"type": "join", "combatant": crowd})
    assert await cached(first.id) is not loaded


async def test_wrong_tokens_share_one_allowance_and_lock_nobody_out(replica):
    api = await replica(rate_limit=0.5)
    gm = await api.create()
    for method, path in [("GET", ""), ("POST", "/commands"), ("GET", "0")]:
        replies = [await Seat(api.http, gm.id, f"{path}{n}").call(method, path, NOTE) for n in range(20)]
        assert sum(reply.status == 429 for reply in replies) >= 10
    await gm.send(NOTE)


@pytest.mark.parametrize("undos", [1, 5])
async def test_a_replay_follows_undos_within_a_run_of_steps_and_across_runs(api, replica, redis, monkeypatch, undos):
    monkeypatch.setattr(archive, "_RUN", 4)
    gm = await api.create()
    for amount in range(1, 8):
        await gm.send({"type": "edit", "actor": "ann", "changes": {"hp": amount}})
    for _ in range(undos):
        await gm.send({"type": "undo"})
    for command in (NOTE, NOTE, {"type": "redo"}, NOTE, {"type": "undo"}, NOTE, START):
        state = (await gm.send(command))["state"]
        await redis.delete(key(gm.id, "snapshots"))
        assert await gm.through(await replica()).get() == state


async def test_loaded_fights_share_what_is_equal_and_read_as_they_did(api, replica):
    orcs = [{"from": "5e-orc", "side": "orcs", "id": "orc"}, {"from": "5e-orc", "side": "party", "id": "odd"}]
    one, other = [await api.create({"name": "Orcs", "ruleset": "incrementing", "combatants": orcs}) for _ in "ab"]
    await one.send({"type": "edit", "actor": "odd", "changes": {"abilities": [{"name": "Shout"}]}}, START)
    state = (await one.send({"type": "declare", "actor": "orc", "action": "Greataxe", "target": "odd"}))["state"]
    again = await replica()
    assert await one.through(again).get() == state
    first, second = [(await again.service.registry.cached(gm.id)).now.fight for gm in (one, other)]
    assert first.ruleset is second.ruleset
    assert first.combatants["orc"].action.ability is second.combatants["orc"].sheet.abilities[0]


async def test_redis_gives_large_steps_a_few_at_a_time_and_none_is_missed(api):
    log, step = api.service.registry.log, b"x" * (scripts.READ_BYTES // 2)
    entries = [Entry(version, "hash", step) for version in range(2, 42, 2)]

    async def each():
        for entry in entries:
            yield entry

    await log.create("large", each(), b"{}", {})
    assert len((await log.redis.run(scripts.READ, log.keys("large", "log"), 0, 99, 99))[0]) == 3 * 2
    assert (await log.changes_since("large", Known(2, "another"))).missed == entries[1:3]
    assert await log.read("large", after=3, until=39, count=99) == entries[1:-1]
    assert await log.read("large", after=0, until=99, count=11) == entries[:11]
