"""The GM's panel for an area that this screen didn't land."""

import re

import pytest
from playwright.async_api import expect

from tests.browser.lair import open_lair
from tests.browser.screens import PHONE, combatant

pytestmark = pytest.mark.asyncio(loop_scope="module")

FIREBALL = {"type": "declare", "actor": "mira", "action": "fireball", "targets": ["goblin-1", "goblin-2", "goblin-3"]}


@pytest.mark.parametrize("preset", ["incrementing", "coop", "plain"])
async def test_the_gm_amends_a_fireball_from_a_players_phone_before_and_after_a_reload(table, api, preset):
    seat = await open_lair(api, preset, "mira")
    await seat.send(FIREBALL, *[{"type": "advance"}] * (preset == "incrementing"))
    gm = await table.seated(seat)
    phone = await table.seated(await seat.invite("player", "mira"), PHONE)
    await phone.desk.locator(".choice", has_text="Resolve").first.click()
    await expect(gm.page.locator(".area li")).to_have_count(3)
    [blow] = [event for event in await seat.events() if event["type"] == "resolved"]
    rolled = next(roll["total"] for roll in blow["rolls"] if roll["purpose"] == "save_damage")
    saved = sum(result["save"]["success"] for result in blow["results"])
    await expect(phone.page.locator(".last-result")).to_contain_text(f"{saved} of 3 saved")
    before = await seat.get()

    await gm.tap(re.compile("Goblin 1: "))
    await gm.page.reload()
    await gm.tap("Leave out Goblin 2")
    await expect(gm.page.locator(".area li")).to_have_count(2)

    first, _, third = blow["results"]
    left = [(await combatant(seat, id))["hp"] for id in FIREBALL["targets"]]
    assert left == [60 - (rolled if first["save"]["success"] else rolled // 2), 60, third["hp"]]
    assert (await seat.get()).get("turn") == before.get("turn")
    await gm.tap("Undo")
    assert (await combatant(seat, "mira"))["action"]["targets"] == FIREBALL["targets"]


async def test_a_players_fireball_leaves_the_note_that_the_gm_is_writing(table, api):
    seat = await open_lair(api, "plain", "mira")
    gm = await table.seated(seat)
    await seat.send(FIREBALL)
    await gm.log.get_by_role("textbox").fill("The bridge is")

    await gm.reaches((await seat.send({"type": "resolve", "actor": "mira"}))["version"])

    await expect(gm.log.get_by_role("textbox")).to_have_value("The bridge is")
