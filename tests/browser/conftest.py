import pytest_asyncio
from aiohttp.test_utils import TestClient, TestServer

from tests.browser.screens import Table
from tests.support.api import Api, scenario
from tests.support.browser import chromium
from tests.support.service import ADMIN_KEY
from upcount.api.app import make_app
from upcount.service import running
from upcount.settings import Settings

# A file's tests share one Chromium, and so one event loop.
fixture = pytest_asyncio.fixture(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser():
    async with chromium() as browser:
        yield browser


@fixture
async def api(redis_url):
    async with (
        running(Settings(rate_limit=0), redis_url=redis_url, admin_key=ADMIN_KEY) as service,
        TestClient(TestServer(make_app(service))) as http,
    ):
        yield Api(http)


@fixture
async def table(api, browser):
    table = Table(browser, str(api.http.make_url("")), api.http)
    yield table
    for context in browser.contexts:
        await context.close()
    assert table.faults == []


@fixture
async def crypt(api):
    """The skeleton fight, begun: the party is ready at 3 and the skeletons at 4. The wizard has Willpower."""
    seat = await api.create(scenario("skeletons")["encounter"])
    await seat.send(
        {"type": "edit", "actor": "wizard", "changes": {"resources": {"willpower": 5}}},
        {"type": "start", "dice": {"party": [3], "undead": [4]}},
    )
    return seat


@fixture
async def melee(crypt):
    """All have declared: Fighter and Rogue land on 8, the skeletons on 9, and the wizard's spell on 10."""
    await crypt.send(
        {"type": "declare", "actor": "fighter", "action": "attack", "target": "skeleton-1"},
        {"type": "declare", "actor": "rogue", "action": "attack", "target": "skeleton-2"},
        {"type": "declare", "actor": "wizard", "action": "spell", "label": "Earth Grasp", "target": "skeleton-3"},
        {"type": "declare", "group": "skeleton", "action": "charge", "target": "fighter"},
    )
    return crypt


@fixture
async def orcs(api):
    """The orc fight, with the dice of the worked example. It is the thief's turn."""
    seat = await api.create(scenario("orcs")["encounter"])
    dice = {"p1": [2, 5, 6, 1], "p2": [5], "p3": [3, 6, 3], "p4": [2, 5], "p5": [2, 5, 5]}
    await seat.send({"type": "start", "dice": dice})
    return seat


@fixture
async def horde(api):
    """Forty combatants, of whom the goblins have declared."""
    heroes = [
        {"name": name, "side": "party", "hp": 24, "defense": 14, "weapons": ["longsword", "shortbow"]}
        for name in ("Brannoch", "Zoë", "Maud", "Sir Aldous Featherstonehaugh-Cholmondeley the Younger")
    ]
    foes = [
        {"name": name, "side": "horde", "quantity": quantity, "hp": 7, "defense": 12, "weapons": ["spear"]}
        for name, quantity in (("Goblin", 24), ("Hobgoblin", 8), ("Wolf rider", 4))
    ]
    seat = await api.create({"name": "The bridge", "ruleset": "incrementing", "combatants": heroes + foes})
    await seat.send(
        {"type": "start", "dice": {"party": [3], "horde": [1]}},
        {"type": "declare", "group": "goblin", "action": "attack", "target": "maud"},
        {"type": "damage", "target": "goblin-3", "amount": 5},
        {"type": "defeat", "target": "goblin-7"},
    )
    return seat


@fixture
async def marches(api):
    """A 5e campaign with two heroes and a plan, seen with its GM's token."""
    opened = await api.post(
        "/v1/campaigns", {"name": "The marches", "ruleset": {"extends": "incrementing", "game": "5e"}}
    )
    campaign = Api(api.http, opened["gm_token"], f"/v1/campaigns/{opened['id']}")
    campaign.id = opened["id"]
    for name in ("Ann", "Bob"):
        sheet = {"name": name, "hp": 20, "max_hp": 20, "defense": 15, "attack_bonus": 5, "weapons": ["longsword"]}
        (await campaign.call("PUT", f"/party/{name.lower()}", sheet)).ok()
    ghouls = {"from": "5e-ghoul", "side": "undead", "quantity": 2}
    plan = {"name": "The ghouls", "combatants": [ghouls], "notes": "They hide in the pews"}
    (await campaign.call("PUT", "/plans/ghouls", plan)).ok()
    return campaign


@fixture
async def fights(melee, orcs, horde):
    return {"melee": melee, "orcs": orcs, "horde": horde}
