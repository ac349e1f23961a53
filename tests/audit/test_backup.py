"""A whole server, moved."""

import asyncio
import io

import pytest
from aiohttp import web

from tests.support.api import Seat
from tests.support.exports import exported, play_demo, play_duel, states
from tests.support.redis import RedisProcess
from tests.support.service import ServiceProcess
from upcount.audit import backup
from upcount.audit.lines import BadLine
from upcount.webhooks import store

NOTE = {"type": "note", "text": "After the move"}


@pytest.fixture
def file(tmp_path):
    return tmp_path / "backup.jsonl"


async def test_fights_tokens_seeds_and_keys_all_move(api, replica, redis_url, upcount, tmp_path, file):
    coop, duel = await play_demo(api, "orcs"), await play_duel(api, end=False)
    player, revoked = await duel.invite("player", "ann"), await duel.invite("player", "orc")
    await duel.call("DELETE", f"/tokens/{revoked.token_id}")
    later = Seat(api.http, (await coop.post("/next", {"name": "Later"}))["id"], coop.token)
    answer = await duel.send(NOTE, headers={"Idempotency-Key": "once"})
    assert "Backed up 3 encounters" in await upcount("backup", file, "--redis-url", redis_url)
    assert file.stat().st_mode & 0o077 == 0
    with RedisProcess(tmp_path / "empty") as empty:
        other = await replica(redis_url=empty.url)
        assert "Restored 3 encounters" in await upcount("restore", file, "--redis-url", empty.url)
        assert await other.get("/v1/encounters") == await api.get("/v1/encounters")
        for seat in (coop, duel, later, player):
            assert await states(seat.through(other)) == await states(seat)
        assert (await revoked.through(other).call("GET")).status == 401
        assert await duel.through(other).send(NOTE, headers={"Idempotency-Key": "once"}) == answer
        seeds = [(await seat.send({"type": "end"}))["state"]["seed"] for seat in (duel, duel.through(other))]
        assert seeds[0] == seeds[1]


async def test_a_webhook_goes_on_after_the_move(replica, redis, redis_url, aiohttp_server, upcount, file):
    heard = asyncio.Queue()

    async def receive(request):
        heard.put_nowait(await request.json())
        return web.Response()

    app = web.Application()
    app.router.add_post("/", receive)
    receiver, api = await aiohttp_server(app), await replica(webhook_allow_private=True)
    gm, log = await play_duel(api), api.service.registry.log
    await gm.post("/webhooks", {"url": str(receiver.make_url("/"))})
    endpoints = await store.dump(log, gm.id)
    await upcount("backup", file, "--redis-url", redis_url)
    await api.call("DELETE", gm.base)
    await upcount("restore", file, "--redis-url", redis_url)
    assert await store.dump(log, gm.id) == endpoints
    await gm.send(NOTE)
    assert (await asyncio.wait_for(heard.get(), 60))["events"][0]["note"] == NOTE["text"]


async def test_a_restore_overwrites_nothing(api, redis_url, upcount, tmp_path, file):
    ahead, diverged, deleted = [await play_duel(api) for _ in range(3)]
    player, older, at = await ahead.invite("player"), tmp_path / "older.jsonl", ("--redis-url", redis_url)
    await upcount("backup", older, *at)
    await diverged.send(NOTE)
    await upcount("backup", file, *at)
    await api.call("DELETE", diverged.base)
    await upcount("restore", older, *at)
    await diverged.send(NOTE | {"text": "Another way"})
    await ahead.send(NOTE)
    await ahead.call("DELETE", f"/tokens/{player.token_id}")
    before = [await exported(seat) for seat in (ahead, diverged, deleted)]
    await api.call("DELETE", deleted.base)

    told = await upcount("restore", file, *at, status=1)
    assert "Restored 1 encounter " in told
    assert "Left alone: 1 encounter " in told
    assert f"lacks in {diverged.id}." in told
    assert [await exported(seat) for seat in (ahead, diverged, deleted)] == before
    assert (await player.call("GET")).status == 401


async def test_a_restore_that_was_cut_short_is_finished_by_the_next(replica, monkeypatch):
    api = await replica(webhook_allow_private=True)
    gm, log, file = await play_duel(api), api.service.registry.log, io.BytesIO()
    await gm.post("/webhooks", {"url": f"{api.url}/healthz"})
    await backup.back_up(log, file)
    await api.call("DELETE", gm.base)

    async def crash(*_):
        raise ConnectionError

    with monkeypatch.context() as patched, pytest.raises(ConnectionError):
        patched.setattr(store, "load", crash)
        await backup.restore(log, file, backup.check(file))
    assert (await backup.restore(log, file, backup.check(file))).added == [gm.id]
    assert len((await gm.get("/webhooks"))["webhooks"]) == 1
    assert (await backup.restore(log, file, backup.check(file))).present == [gm.id]


async def test_a_backup_in_mid_fight_has_each_encounter_at_one_instant(api):
    gm, log = await play_duel(api), api.service.registry.log

    async def reopen_and_end():
        for _ in range(15):
            await gm.send({"type": "undo"})
            await gm.send({"type": "end"})

    playing, files = asyncio.create_task(reopen_and_end()), []
    while not playing.done():
        files.append(io.BytesIO())
        await backup.back_up(log, files[-1])
    await playing
    for file in files[:: len(files) // 10 + 1]:
        await api.call("DELETE", gm.base)
        await backup.restore(log, file, backup.check(file))
        status = (await gm.get())["status"]
        assert (await api.get("/v1/encounters"))["encounters"][0]["status"] == status
        await gm.send(NOTE)


async def test_any_line_missing_or_changed_is_refused(api):
    gm, file = await play_duel(api), io.BytesIO()
    await gm.send(NOTE, headers={"Idempotency-Key": "once"})
    await play_duel(api)
    await backup.back_up(api.service.registry.log, file)
    lines = file.getvalue().splitlines()
    assert len(backup.check(io.BytesIO(b"\xef\xbb\xbf" + b"\r\n\r\n".join(lines)))) == 2
    for place, line in enumerate(lines):
        before, after = lines[:place], lines[place + 1 :]
        changed = line[:-12] + bytes([line[-12] ^ 1]) + line[-11:]
        for damaged in (before, before + after, [*before, changed, *after], [*before, line, line, *after]):
            with pytest.raises(BadLine):
                backup.check(io.BytesIO(b"\n".join(damaged)))


async def test_a_damaged_backup_restores_nothing(api, redis_url, upcount, tmp_path, file):
    gm = await play_duel(api)
    await upcount("backup", file, "--redis-url", redis_url)
    told = await upcount("restore", "-", input=b"".join(file.read_bytes().splitlines(True)[:-1]), status=1)
    assert "Line 10: the file is cut off" in told
    assert not (tmp_path / "data").exists()
    assert "an export, for `upcount import`" in await upcount("restore", "-", input=await exported(gm), status=1)
    assert "a backup, for `upcount restore`" in await upcount("import", file, at=api, status=1)
    newer = file.read_bytes().replace(b'"format":1', b'"format":2', 1)
    assert "format 2" in await upcount("restore", "-", input=newer, status=1)


async def test_a_backup_of_the_wrong_place_is_no_backup(upcount, tmp_path, file):
    assert "No fights are kept in" in await upcount("backup", file, status=1)
    assert "Redis can't be used" in await upcount("backup", file, "--redis-url", f"unix://{tmp_path}/none", status=1)
    assert "redis://" in await upcount("backup", file, "--redis-url", "nonsense", status=1)
    assert list(tmp_path.iterdir()) == []


async def test_a_data_directory_is_reached_whether_its_service_runs_or_not(api, redis_url, upcount, tmp_path, file):
    gm = await play_duel(api)
    await upcount("backup", file, "--redis-url", redis_url)
    await upcount("restore", file)
    await upcount("backup", tmp_path / "stopped.jsonl")
    with ServiceProcess(tmp_path) as service:
        assert service.call("GET", gm.base, token=gm.token) == (200, await gm.get())
        await upcount("backup", tmp_path / "running.jsonl")
    first, *others = [
        (tmp_path / f"{name}.jsonl").read_bytes().splitlines()[2:-1] for name in ("backup", "stopped", "running")
    ]
    assert others == [first, first]
