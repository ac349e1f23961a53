"""A plan's difficulty."""

import asyncio

from tests.support.campaigns import ORC, new_campaign
from upcount.campaigns import fights


async def test_it_is_for_the_party_as_it_stands_and_stores_nothing(api):
    gm = await new_campaign(api)
    await gm.put("/plans/orc", {"name": "Orc", "combatants": [ORC]})
    wanted = {"plan": "orc", "runs": 60, "seconds": 20}
    fresh = (await gm.post("/simulations", wanted))["forecasts"][0]["difficulty"]
    await gm.patch("/party/ann", {"hp": 1})
    version = (await gm.get())["version"]
    hurt = (await gm.post("/simulations", wanted | {"party": ["ann"]}))["forecasts"][0]["difficulty"]
    assert hurt["wins"]["high"] < fresh["wins"]["low"]
    assert hurt["word"] in ("deadly", "hopeless")
    assert (await gm.get())["version"] == version


async def test_refusals(api):
    gm = await new_campaign(api)
    assert (await gm.call("POST", "/simulations", {})).refusal == (422, "no_contest")
    assert (await gm.call("POST", "/simulations", {"plan": "nope"})).refusal == (404, "not_found")
    player = await gm.invite("player", "ann")
    assert (await player.call("POST", "/simulations", {"combatants": [ORC]})).refusal == (403, "forbidden")


async def test_a_later_request_takes_the_place_of_its_own_and_waits_for_anothers(api):
    gm, other = await new_campaign(api), await new_campaign(api)
    long = {"combatants": [{**ORC, "hp": 300}], "runs": 10_000, "seconds": 20}
    first = asyncio.create_task(gm.call("POST", "/simulations", long))
    async with asyncio.timeout(60):
        while api.service.simulator.worker is None:
            await gm.get("/me")
    worker = api.service.simulator.worker
    quick = long | {"seconds": 0.01}
    answers = await asyncio.gather(other.post("/simulations", quick), gm.post("/simulations", quick))
    assert (await first).refusal == (409, "superseded")
    assert worker.returncode is not None
    assert all(0 < answer["runs"] < 10_000 for answer in answers)


async def test_one_that_is_slow_to_prepare_does_not_take_the_place_of_a_later_one(api, monkeypatch):
    gm, began, may_go_on = await new_campaign(api), asyncio.Event(), asyncio.Event()
    preview = fights.preview

    async def slow_at_first(*arguments):
        if not began.is_set():
            began.set()
            await may_go_on.wait()
        return await preview(*arguments)

    monkeypatch.setattr(fights, "preview", slow_at_first)
    wanted = {"combatants": [ORC], "runs": 5}
    earlier = asyncio.create_task(gm.call("POST", "/simulations", wanted))
    await began.wait()
    later = asyncio.create_task(gm.call("POST", "/simulations", wanted))
    while api.service.simulator.worker is None and not later.done():
        await gm.get("/me")
    may_go_on.set()
    assert ((await earlier).status, (await later).status) == (409, 200)


async def test_a_short_budget_is_no_deadline_for_a_worker_that_is_slow_to_start(api, monkeypatch):
    monkeypatch.setattr("upcount.simulation.simulator._GRACE_SECONDS", 0)
    gm, wanted = await new_campaign(api), {"combatants": [ORC], "seconds": 0.001}
    assert (await gm.post("/simulations", wanted))["runs"] > 0
    api.service.simulator.seconds = 0.002
    refused = await gm.call("POST", "/simulations", wanted)
    assert refused.refusal == (422, "limit_exceeded") and "too busy" in refused.json["detail"]
