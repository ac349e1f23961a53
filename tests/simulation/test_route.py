"""Simulating the rest of a fight over HTTP."""

import asyncio

import pytest

from tests.support.api import DUEL, START
from upcount_client import Upcount

LONG = {**DUEL, "combatants": [{**combatant, "hp": 300} for combatant in DUEL["combatants"]]}


async def playing(api, gm):
    """A long simulation, once its worker has started."""
    reply = asyncio.create_task(gm.call("POST", "/simulations", {"runs": 10_000}))
    async with asyncio.timeout(60):
        while api.service.simulator.worker is None:
            await gm.get("/me")
    return reply


async def test_the_rest_of_a_fight_from_now_or_from_a_version(api):
    gm = await api.create()
    started = (await gm.send(START))["version"]
    hurt = (await gm.send({"type": "damage", "target": "ann", "amount": 19}))["version"]
    async with Upcount(api.url, gm.token) as client:
        now = await client.encounter(gm.id).simulate({"runs": 100, "compare": "incrementing-variable"})
        then = await client.encounter(gm.id).simulate({"runs": 100, "version": started})
    assert [forecast.ruleset for forecast in now.forecasts] == ["incrementing", "incrementing-variable"]
    assert now.forecasts[0].sides[0].wins.high < then.forecasts[0].sides[0].wins.low
    assert (await gm.get())["version"] == hurt


@pytest.mark.parametrize(
    ("body", "refusal"),
    [
        ({"runs": 10_001}, (400, "invalid_request")),
        ({"version": 99}, (404, "not_found")),
        ({"compare": "nope"}, (422, "unknown_ruleset")),
        ({"compare": "coop"}, (422, "bad_sheet")),
    ],
)
async def test_refusals(api, body, refusal):
    assert (await (await api.create()).call("POST", "/simulations", body)).refusal == refusal


async def test_it_is_for_the_gm_and_a_fight_that_goes_on(api):
    gm = await api.create()
    assert (await (await gm.invite("player", "ann")).call("POST", "/simulations", {})).refusal == (403, "forbidden")
    await gm.send(START, {"type": "end"})
    assert (await gm.call("POST", "/simulations", {})).refusal == (422, "wrong_status")


async def test_at_the_time_limit_it_gives_the_runs_so_far(api):
    api.service.simulator.seconds = 0.2
    simulation = await (await api.create(LONG)).post("/simulations", {"runs": 10_000})
    assert 0 < simulation["runs"] < 10_000
    assert "limit of 0.2 seconds" in simulation["stopped"]


async def test_tables_go_on_a_second_one_is_refused_and_stopping_ends_the_worker(api):
    gm = await api.create(LONG)
    reply = await playing(api, gm)
    worker = api.service.simulator.worker
    await gm.send(START)
    second = await gm.call("POST", "/simulations", {})
    assert (second.refusal, second.headers["Retry-After"]) == ((429, "busy"), "5")

    await api.http.app.shutdown()
    assert (await reply).refusal == (503, "stopping")
    assert worker.returncode is not None
