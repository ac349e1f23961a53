"""Double taps, held keys, and a fight that moves on under the GM's hand."""

import pytest
from playwright.async_api import expect

from tests.browser.screens import PHONE, combatant

pytestmark = pytest.mark.asyncio(loop_scope="module")


def moves(actor):
    return {"type": "declare", "actor": actor, "action": "move"}


async def test_a_double_tap_on_next_sends_one_step(table, crypt):
    gm = await table.seated(crypt)
    await gm.stop_time()

    await gm.double_tap(gm.next)

    assert (await crypt.get())["order"] == ["fighter"]


async def test_a_tap_while_a_step_is_on_its_way_sends_nothing(table, crypt):
    gm = await table.seated(crypt)

    await gm.next.evaluate("button => { button.click(); button.click(); }")
    await gm.rest()

    assert (await crypt.get())["order"] == ["fighter"]
    await expect(gm.alert).to_be_empty()


async def test_a_double_tap_leaves_its_dialog_open_and_a_tap_beside_it_closes_it(table, crypt):
    gm = await table.seated(crypt)
    await gm.stop_time()

    await gm.double_tap(gm.button("Add"))
    await expect(gm.dialog.get_by_label("Search monsters")).to_be_focused()

    await gm.page.mouse.click(5, 5)
    await expect(gm.dialog).to_have_count(0)


@pytest.mark.parametrize("key", ["Space", "Enter", "u", "U"])
async def test_a_held_key_sends_one_step(table, crypt, key):
    version = (await crypt.send(moves("fighter")))["version"]
    gm = await table.seated(crypt)
    await gm.next.focus()

    for _ in range(3):
        await gm.page.keyboard.down(key)
        await gm.rest()

    assert len({event["step"] for event in (await crypt.events())[version:]}) == 1


async def test_a_tap_meant_for_a_player_who_has_just_declared_does_not_go_to_the_next(table, crypt):
    gm = await table.seated(crypt)
    await gm.stop_time()
    version = (await crypt.send(moves("fighter")))["version"]
    await expect(gm.next).to_contain_text("Rogue")

    await gm.page.keyboard.press("Space")
    await gm.button("Defeat").click(force=True)
    await gm.page.clock.run_for(1000)
    await gm.rest()

    assert (await crypt.get())["version"] == version
    await gm.press("Space")
    assert (await combatant(crypt, "rogue"))["action"]


async def test_a_tap_meant_for_resolve_does_not_cancel_what_the_gm_has_just_repeated(table, melee):
    await melee.send({"type": "advance"})
    phone = await table.seated(await melee.invite("player", "fighter"), PHONE)
    await phone.stop_time()
    await melee.send({"type": "resolve", "actor": "fighter", "outcome": {"hit": False}, "repeat": True})
    await expect(phone.button("Resolve")).to_have_count(0)

    await phone.button("Cancel").click(force=True)
    await phone.page.clock.run_for(1000)
    await phone.rest()

    assert (await combatant(melee, "fighter"))["action"]["due"] == 13


async def test_a_tap_beside_a_dialog_loses_nothing_that_was_typed(table, crypt):
    gm = await table.seated(crypt)
    await gm.tap("Add")
    await gm.fill({"Name": "Ghoul"})

    await gm.page.mouse.click(5, 5)

    await expect(gm.dialog.get_by_label("Name", exact=True)).to_have_value("Ghoul")


async def test_a_slow_step_leaves_open_a_dialog_that_came_after_it(table, crypt):
    gm = await table.seated(crypt)

    async def open_a_dialog_first(route):
        await gm.page.keyboard.press("a")
        await route.continue_()

    await gm.page.route("**/commands*", open_a_dialog_first)
    await gm.press_next()

    await expect(gm.dialog).to_contain_text("Add combatants")


async def test_damage_that_is_being_typed_stays_with_its_combatant(table, crypt):
    gm = await table.seated(crypt)
    await gm.press("d", "1")

    await gm.reaches((await crypt.send(moves("fighter")))["version"])
    await gm.press("2", "Enter")

    assert (await combatant(crypt, "fighter"))["hp"] == 18


async def test_a_dialog_opened_for_one_combatant_never_declares_for_the_next_group(table, crypt):
    await crypt.send(moves("fighter"), moves("rogue"))
    gm = await table.seated(crypt)
    await gm.tap("Something else…")
    await gm.fill({"What it does": "read the scroll", "Ticks": 6}, gm.dialog)

    await gm.reaches((await crypt.send({"type": "wait", "actor": "wizard"}))["version"])
    await gm.press("Enter")

    assert (await combatant(crypt, "wizard"))["action"]["name"] == "read the scroll"
    assert not (await combatant(crypt, "skeleton-1")).get("action")


async def test_one_undo_takes_back_a_blow_and_the_advance_that_came_with_it(table, melee):
    await melee.send({"type": "edit", "actor": "skeleton-2", "changes": {"hp": 99}}, {"type": "advance"})
    await melee.send({"type": "resolve", "actor": "fighter", "outcome": {"hit": False}, "repeat": True})
    before = await melee.get()
    gm = await table.seated(melee)
    await gm.press_next()
    after = await melee.get()
    assert (before["count"], after["count"]) == (8, 9)

    for button, wanted in [("Undo", before), ("Redo", after)] * 2:
        await gm.tap(button)
        state = await melee.get()
        assert (state["count"], state["combatants"]) == (wanted["count"], wanted["combatants"])


async def test_a_gms_phone_shows_the_board_and_the_desk_without_a_scroll(table, horde, orcs):
    await orcs.send(*[{"type": "advance"}] * 6)
    for seat in (horde, orcs):
        gm = await table.seated(seat, PHONE)

        action, bar = [await gm.page.locator(part).first.bounding_box() for part in (".choice", ".next-bar")]

        assert action["y"] + action["height"] <= bar["y"]
        await expect(gm.page.locator(".boards .selected")).to_be_in_viewport()
