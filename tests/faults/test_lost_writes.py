"""A failover to a replica that was behind. The service forgets what Redis has lost, and play goes on."""

import pytest

from tests.clients.proxy import Proxy
from tests.support.campaigns import END, START, damage, new_campaign
from tests.support.redis import RedisProcess
from tests.support.views import Viewer
from tests.webhooks.receiver import until


class Failover:
    """The standby has what was written before `fall_behind`."""

    def __init__(self, primary, standby, address):
        self.primary, self.standby, self.address = primary, standby, address

    async def fall_behind(self):
        self.primary.call("SET", "last", "")
        await until(lambda: self.standby.call("EXISTS", "last"))
        self.standby.call("REPLICAOF", "NO", "ONE")

    def happen(self):
        self.primary.kill()
        self.address.target = self.address.target.with_port(self.standby.port)
        self.address.cut()


@pytest.fixture
async def failover(tmp_path):
    with (
        RedisProcess(tmp_path / "primary", "--repl-diskless-sync-delay", 0) as primary,
        RedisProcess(tmp_path / "standby", "--replicaof", "127.0.0.1", primary.port) as standby,
    ):
        async with Proxy(primary.url) as address:
            yield Failover(primary, standby, address)


@pytest.fixture
async def api(failover, replica, monkeypatch):
    monkeypatch.setattr("upcount.encounters.feeds._POLL_SECONDS", 0.05)
    return await replica(failover.address.url.replace("http", "redis"))


async def test_a_campaign_goes_back_with_its_fights_and_tokens(api, failover):
    gm = await new_campaign(api)
    first = await gm.open()
    await first.send(START, damage("ann", 1))
    await failover.fall_behind()
    await first.send(damage("ann", 2), END)
    second, player = await gm.open(), await gm.invite("player", "ann")
    await second.send(damage("ann", 4))
    await player.at(first).get()
    failover.happen()

    assert (await gm.hp())["ann"] == 19 and (await gm.get())["current"] == first.id
    assert (await second.attempt(START)).status == 404
    assert [(await seat.call("GET")).status for seat in (player, player.at(first))] == [401, 401]
    await first.send(damage("ann", 8), END)
    await gm.fight(damage("ann", 1))
    assert (await gm.hp())["ann"] == 10 and len((await gm.get("/encounters"))["encounters"]) == 2


async def test_a_view_goes_back(api, failover):
    gm, asker, follower = await api.create(), Viewer(), Viewer()
    await failover.fall_behind()
    await gm.send(damage("ann", 1))
    asker.take(await gm.get("/view"))
    async with gm.stream(view="true") as stream:
        follower.take(await stream.message())
        failover.happen()
        state = (await gm.send(damage("orc", 2)))["state"]
        assert [one["hp"] for one in state["combatants"]] == [20, 13]
        assert asker.take((await gm.call("GET", "/view", headers=asker.since)).ok()) == state
        await follower.follow(stream, lambda viewer: viewer.state["head"] == state["head"])
        assert follower.state == state
