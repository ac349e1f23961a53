"""Abilities, saves and conditions on the GM's desk, and how many taps they take."""

import re

import pytest
from playwright.async_api import expect

from tests.browser.lair import open_lair
from tests.browser.screens import combatant

pytestmark = pytest.mark.asyncio(loop_scope="module")

SYSTEMS = ["incrementing", "coop", "plain"]
LAPTOP = {"viewport": {"width": 1366, "height": 768}}
GOBLINS = [f"goblin-{number}" for number in range(1, 9)]


async def events_of(seat, type):
    return [event for event in await seat.events() if event["type"] == type]


async def hit_points(seat):
    return {one["id"]: one["hp"] for one in (await seat.get())["combatants"]}


async def throw_fireball(gm):
    sheet = gm.page.locator(".area")
    await gm.choose("Fireball")
    await gm.tap("All 8 × Goblin")
    for _ in range(3):
        if not await sheet.count():
            await gm.press_next()
    return sheet


@pytest.mark.parametrize("preset", SYSTEMS)
async def test_a_fireball_on_a_group_takes_at_most_four_taps(table, api, preset):
    seat = await open_lair(api, preset, "mira")
    gm = await table.seated(seat)

    sheet = await throw_fireball(gm)

    assert await gm.taps() <= 4
    [blow] = await events_of(seat, "resolved")
    left = await hit_points(seat)
    assert [result["target"] for result in blow["results"]] == GOBLINS
    for row, result in zip(await sheet.get_by_role("listitem").all(), blow["results"], strict=True):
        verdict = "Saved" if result["save"]["success"] else "Failed"
        await expect(row).to_contain_text(f"{verdict}{result['save']['total']}")
        await expect(row).to_contain_text(f"−{60 - left[result['target']]}")


@pytest.mark.parametrize("preset", ["incrementing", "plain"])
async def test_changing_an_area_keeps_its_dice_and_is_still_one_undo(table, api, preset):
    seat = await open_lair(api, preset, "mira")
    gm = await table.seated(seat)
    sheet = await throw_fireball(gm)
    [first] = await events_of(seat, "resolved")
    rolled = sum(next(roll["faces"] for roll in first["rolls"] if roll["purpose"] == "save_damage"))
    saved = first["results"][0]["save"]["success"]
    before = await hit_points(seat)

    await gm.tap(re.compile("^Goblin 1: "), sheet)
    await gm.tap("Leave out Goblin 2")
    await sheet.get_by_label("Also catch").select_option(label="Brannoch")
    await expect(sheet.get_by_role("listitem").last).to_contain_text("Brannoch")
    await gm.rest()

    after = await hit_points(seat)
    assert after["goblin-1"] == 60 - (rolled if saved else rolled // 2)
    assert after["goblin-2"] == 60
    assert 49 - after["brannoch"] in (rolled, rolled // 2)
    assert [after[id] for id in GOBLINS[2:]] == [before[id] for id in GOBLINS[2:]]

    await gm.tap("Undo")
    assert {(await hit_points(seat))[id] for id in GOBLINS} == {60}
    assert (await combatant(seat, "mira"))["action"]["targets"] == GOBLINS


async def test_a_legendary_resistance_turns_a_failed_save_in_one_tap(table, api):
    seat = await open_lair(api, "plain", "mira")
    changes = {"saves": {"wis": -20}, "resources": {"legendary resistance": 3}}
    await seat.send(
        {"type": "edit", "actor": "troll", "changes": changes},
        {"type": "declare", "actor": "mira", "action": "hold", "target": "troll"},
    )
    gm = await table.seated(seat)
    await gm.press_next()
    await expect(gm.row("troll")).to_contain_text("paralyzed")

    await gm.tap("Spend a legendary resistance of Troll")

    troll = await combatant(seat, "troll")
    assert (troll["conditions"], troll["resources"]) == ([], {"legendary resistance": 2})


@pytest.mark.parametrize("preset", ["coop", "plain"])
async def test_a_whole_routine_takes_one_tap_in_rounds(table, api, preset):
    seat = await open_lair(api, preset, "troll")
    gm = await table.seated(seat)

    await gm.press_next()

    assert await gm.taps() == 1
    assert [event["action"].lower() for event in await events_of(seat, "resolved")] == ["claw", "claw", "bite"]


@pytest.mark.parametrize("preset", SYSTEMS)
async def test_a_new_ability_at_one_target_takes_two_taps(table, api, preset):
    seat = await open_lair(api, preset, "mira")
    gm = await table.seated(seat)
    await expect(gm.desk.locator(".choice").first).to_contain_text(re.compile(r"Fire bolt.*\+7.*2d10 fire"))
    await expect(gm.desk.locator(".choice", has_text="Fireball")).to_contain_text(re.compile("DC 15.*8d6 fire.*2"))

    await gm.choose("Hold")
    await gm.target("Wolf 3")

    assert await gm.taps() == 2
    mira = await combatant(seat, "mira")
    assert (mira["action"]["targets"], mira["resources"]["slot 2"]) == (["wolf-3"], 2)


@pytest.mark.parametrize("preset", SYSTEMS)
async def test_a_condition_on_a_group_takes_at_most_three_taps(table, api, preset):
    seat = await open_lair(api, preset, "mira")
    gm = await table.seated(seat)

    await gm.pick("Goblin × 8")
    await gm.tap("Other condition…")
    await gm.tap("Restrained", gm.dialog)

    assert await gm.taps() == 3
    assert [one["id"] for one in (await seat.get())["combatants"] if one["conditions"]] == GOBLINS
    await expect(gm.row("goblin-1")).to_contain_text("restrained × 8")


async def test_several_are_picked_then_hurt_healed_and_made_to_save_together(table, api):
    seat = await open_lair(api, "plain", "mira")
    gm = await table.seated(seat)
    await gm.tap("Pick several")
    for name in ("Brannoch", "Wren", "Goblin 3", "Wren"):
        await gm.pick(name)
    await expect(gm.desk).to_contain_text("2 picked")

    await gm.tap("10 damage")
    for amount, change in [(4, "Heal"), (5, "Temp")]:
        await gm.fill({"Hit points to take or give": amount})
        await gm.tap(change)
    await gm.fill({"DC": 14})
    await gm.tap("Roll a dex save")

    left = await hit_points(seat)
    assert (left["brannoch"], left["wren"], left["goblin-3"]) == (43, 33, 54)
    await expect(gm.row("brannoch")).to_contain_text("43/49 +5")
    [called] = await events_of(seat, "save_called")
    assert [(each["target"], each["save"]["needed"]) for each in called["results"]] == [
        ("brannoch", 14),
        ("goblin-3", 14),
    ]


async def test_the_stat_block_rolls_written_dice_and_spends_resources(table, api):
    seat = await open_lair(api, "plain", "mira")
    gm = await table.seated(seat)

    for _ in range(2):
        await gm.tap("Spend one slot 3")
    await expect(gm.desk.locator(".choice", has_text="Fireball")).to_be_disabled()
    await gm.tap("Restore one slot 3")
    await gm.pick("Troll")
    await gm.tap("Roll 3d6")

    assert (await combatant(seat, "mira"))["resources"]["slot 3"] == 1
    [roll] = await events_of(seat, "rolled")
    assert (len(roll["rolls"][0]["faces"]), roll["secret"]) == (3, True)
    await expect(gm.page.locator(".latest")).to_contain_text(str(roll["total"]))


async def test_conditions_concentration_owed_saves_and_dying_show_on_the_board_and_the_desk(table, api):
    seat = await open_lair(api, "plain", "mira")
    await seat.send(
        {"type": "declare", "actor": "mira", "action": "hold", "target": "troll"},
        {"type": "resolve", "actor": "mira", "saves": {"troll": False}},
        {"type": "damage", "target": "mira", "amount": 4},
        {"type": "damage", "target": "wren", "amount": 33},
    )
    gm = await table.seated(seat)

    await expect(gm.row("mira")).to_contain_text("Owes a saveConcentrating: Hold")
    await expect(gm.row("wren")).to_contain_text("Dying")
    await gm.pick("Troll")
    [held] = (await combatant(seat, "troll"))["conditions"]
    await expect(gm.desk.locator(".alerts")).to_contain_text(f"Paralyzed {held['left']}, held by Mira · {held['does']}")

    await gm.tap("Real dice")
    await gm.pick("Mira")
    await gm.desk.locator(".alert.owed button.primary").click()
    await gm.dialog.get_by_role("textbox").fill("2")
    await gm.tap("Use these dice")

    await expect(gm.row("troll")).not_to_contain_text("paralyzed")


async def test_advantage_is_a_switch_that_next_obeys(table, api):
    seat = await open_lair(api, "plain", "mira")
    await seat.send({"type": "declare", "actor": "mira", "action": "fire bolt", "target": "troll"})
    gm = await table.seated(seat)

    await gm.tap("Advantage")
    await gm.tap("Real dice")
    await gm.press_next()
    await gm.dialog.get_by_label("To hit (1d20+1d20)").fill("2 19")
    await gm.tap("Use these dice")

    [blow] = await events_of(seat, "resolved")
    assert blow["results"][0]["total"] == 26


async def test_real_dice_are_asked_for_each_of_those_called_to_save(table, api):
    seat = await open_lair(api, "plain", "mira")
    gm = await table.seated(seat)
    await gm.tap("Real dice")
    await gm.pick("Tam")
    await gm.button("Troll", gm.page.locator(".boards")).click(modifiers=["Shift"])
    await gm.tap("Call for a save…")
    await gm.fill({"DC": 12, "Damage on a failure": "2d6 fire"}, gm.dialog)
    await gm.tap("Roll the saves")

    await gm.fill({"Save, Tam (1d20)": 3, "Save, Troll (1d20)": 19, "Save damage (2d6)": "4 5"}, gm.dialog)
    await gm.tap("Use these dice")

    left = await hit_points(seat)
    assert (left["tam"], left["troll"]) == (31, 84)


@pytest.mark.parametrize("preset", SYSTEMS)
async def test_a_fight_of_twenty_fits_a_laptop(table, api, preset):
    seat = await open_lair(api, preset, "mira")
    gm = await table.seated(seat, LAPTOP)

    await expect(gm.page.locator(".boards [data-id]")).to_have_count(8)
    await expect(gm.page.locator(".pool")).to_have_count(3 if preset == "coop" else 0)
    for part in await gm.page.locator(".boards [data-id], .pool, .desk .choice, .upkeep").all():
        await expect(part).to_be_in_viewport(ratio=0.99)
    assert await gm.page.evaluate("document.documentElement.scrollHeight") == 768


async def test_the_end_screen_says_who_won(table, api):
    seat = await open_lair(api, "plain", "mira")
    foes = [one["id"] for one in (await seat.get())["combatants"] if one["side"] == "monsters"]
    await seat.send(*({"type": "defeat", "target": id} for id in foes))
    gm = await table.seated(seat)

    await gm.press_next()

    await expect(gm.page.locator(".over")).to_contain_text("The party wins")
    await expect(gm.desk).to_contain_text("0 of 15 combatants standing")


async def test_axe_finds_nothing_serious_around_abilities(table, api):
    seat = await open_lair(api, "plain", "mira")
    await seat.send({"type": "damage", "target": "wren", "amount": 33})
    gm = await table.seated(seat)
    assert await gm.barriers() == []
    await gm.choose("Fireball")
    assert await gm.barriers() == []
    await gm.tap("All 8 × Goblin")
    await gm.press_next()
    await gm.pick("Wolf × 6")
    assert await gm.barriers() == []
    await gm.pick("Wren")
    await gm.tap("Other condition…")
    assert await gm.barriers() == []


async def test_the_desk_starts_at_its_top_for_each_combatant(table, api):
    gm = await table.seated(await open_lair(api, "incrementing", "mira"), {"viewport": {"width": 1366, "height": 600}})
    body = gm.desk.locator(".desk-body")
    assert await body.evaluate("body => { body.scrollTop = 30; return body.scrollTop; }") == 30
    await gm.tap("1 damage")
    assert await body.evaluate("body => body.scrollTop") == 30

    await gm.pick("Troll")

    await expect(gm.desk.get_by_role("heading", name="Troll")).to_be_visible()
    assert await body.evaluate("body => [body.scrollTop, body.scrollHeight > body.clientHeight]") == [0, True]
