"""A player's phone, and the overlay."""

import re

import pytest
from playwright.async_api import expect

from tests.browser.lair import open_lair
from tests.browser.screens import DESKTOP, PHONE, combatant
from tests.support.api import DUEL

pytestmark = pytest.mark.asyncio(loop_scope="module")

ADVANCE = {"type": "advance"}


async def test_the_cue_says_when_it_is_on_me_and_when_i_land(table, crypt):
    phone = await table.seated(await crypt.invite("player", "wizard"), PHONE)
    await expect(phone.cue).to_contain_text("Your move")
    await expect(phone.page).to_have_title(re.compile("Your move"))

    await phone.choose("Spell")
    await phone.target("Skeleton 1")
    await expect(phone.cue).to_contain_text("You land on 10")
    await phone.tap(re.compile("^Spend 2 Willpower"))

    await expect(phone.cue).to_contain_text("You land on 8")
    await expect(phone.cue).to_be_in_viewport()
    assert await phone.taps() == 3


async def test_a_player_sees_nothing_that_is_hidden(table, crypt):
    phone = await table.seated(await crypt.invite("player", "rogue"), PHONE)
    joining = {"name": "Lich", "side": "undead", "hp": 77, "hidden": True}

    await crypt.send({"type": "join", "combatant": joining}, {"type": "note", "text": "A trap", "secret": True})
    await phone.reaches((await crypt.get())["version"])

    assert not re.search("Lich|A trap|12/12", await phone.page.content())
    await crypt.send({"type": "edit", "actor": "lich", "changes": {"hidden": False}})
    await expect(phone.row("lich")).to_be_visible()


async def test_a_phone_says_when_it_is_offline_and_catches_up(table, crypt):
    phone = await table.seated(await crypt.invite("player", "rogue"), PHONE)
    offline = phone.page.get_by_text("Offline.")

    await phone.page.context.set_offline(True)
    await expect(offline).to_be_in_viewport()
    await expect(phone.desk.locator(".choice").first).to_be_disabled()
    await crypt.send({"type": "note", "text": "The torch goes out"})
    await phone.page.context.set_offline(False)

    await expect(offline).to_have_count(0)
    await expect(phone.log.get_by_text("The torch goes out")).to_have_count(1)
    await phone.choose("Move")
    assert (await combatant(crypt, "rogue"))["action"]["name"] == "move"


async def test_a_phone_that_wakes_drops_its_old_connection(table, crypt):
    phone = await table.seated(await crypt.invite("player", "rogue"), PHONE)

    async with phone.page.expect_request(re.compile("/stream")):
        await phone.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    await crypt.send({"type": "note", "text": "Morning"})

    await expect(phone.log.get_by_text("Morning")).to_have_count(1)
    await expect(phone.log.get_by_text("The fight begins")).to_have_count(1)


async def test_a_closed_tab_finds_its_way_back(table, crypt):
    phone = await table.seated(await crypt.invite("player", "rogue"), PHONE)
    page = await phone.page.context.new_page()
    await phone.page.close()

    await page.goto(table.url)
    await page.get_by_role("link", name="Back to your fight").click()

    await expect(page.get_by_text("What does Rogue do?")).to_be_visible()


async def test_a_step_whose_reply_is_lost_applies_once(table, melee):
    await melee.send({"type": "edit", "actor": "skeleton-1", "changes": {"hp": 50}}, ADVANCE)
    phone = await table.seated(await melee.invite("player", "fighter"), PHONE)

    async def lose_the_reply(route):
        await route.fetch()
        await route.abort()

    await phone.page.route("**/commands*", lose_the_reply, times=1)
    await phone.choose("Resolve and repeat")

    await expect(phone.cue).to_contain_text("You land on 13")
    await expect(phone.alert).to_be_empty()
    assert [event["type"] for event in await melee.events()].count("resolved") == 1


async def test_the_overlay_is_transparent_and_refuses_a_gms_link(table, melee):
    overlay = await table.seated(await melee.invite("spectator"), view="/overlay")

    grounds = "[document.documentElement, document.body].map(element => getComputedStyle(element).backgroundColor)"
    assert await overlay.page.evaluate(grounds) == ["rgba(0, 0, 0, 0)"] * 2
    await expect(overlay.row("wizard")).to_contain_text("Earth Grasp")

    await overlay.go(f"#/fight/{melee.id}/overlay?token={melee.token}")
    await expect(overlay.page.get_by_role("heading", name="The overlay needs its own link")).to_be_visible()


@pytest.mark.parametrize("preset", ["incrementing", "coop", "plain"])
async def test_a_phone_shows_the_move_the_abilities_the_slots_and_the_last_dice_without_a_scroll(table, api, preset):
    seat = await open_lair(api, preset, "mira")
    await seat.send({"type": "roll", "formula": "1d4"})
    phone = await table.seated(await seat.invite("player", "mira"), PHONE)
    await phone.choose("Fire bolt")
    await phone.target("Troll")
    while preset == "incrementing" and (await seat.get("/choices"))["next"]["kind"] == "advance":
        await phone.reaches((await seat.send(ADVANCE))["version"])
    await phone.desk.locator(".choice").first.click()
    await expect(phone.desk.locator(".choice", has_text="Misty step")).to_be_attached()
    await phone.rest()

    [blow] = [event for event in await seat.events() if event["type"] == "resolved"]
    await expect(phone.page.locator(".last-result")).to_contain_text(f"Attack {blow['rolls'][0]['faces'][0]}")
    assert await phone.page.evaluate("scrollY") == 0
    for part in await phone.page.locator(".cue, .strip, .last-result, .resource, .ways .choice").all():
        await expect(part).to_be_in_viewport(ratio=0.99)
    await phone.log.scroll_into_view_if_needed()
    await expect(phone.page.locator(".strip")).to_be_in_viewport()
    assert await phone.barriers() == []


async def test_a_player_rolls_their_own_save_and_keeps_up_their_sheet_once_the_gm_allows_it(table, api):
    seat = await open_lair(api, "plain", "mira")
    await seat.send(
        {"type": "declare", "actor": "mira", "action": "hold", "target": "troll"},
        {"type": "resolve", "actor": "mira", "saves": {"troll": False}},
    )
    phone = await table.seated(await seat.invite("player", "mira"), PHONE)
    await expect(phone.button("3 damage")).to_have_count(0)
    await phone.reaches((await seat.send({"type": "configure", "player_upkeep": True}))["version"])

    await phone.tap("Restore one slot 2")
    await phone.tap("3 damage")
    await expect(phone.cue).to_contain_text("Roll a save")
    await phone.desk.locator(".alert.owed button.primary").click()

    await expect(phone.desk.locator(".alert.owed")).to_have_count(0)
    mira = await combatant(seat, "mira")
    assert (mira["hp"], mira["resources"]["slot 2"]) == (29, 3)
    assert [event["by"]["role"] for event in await seat.events() if event["type"] == "save_settled"] == ["player"]


async def test_a_player_asks_for_something_else_and_the_gm_prices_it(table, crypt):
    phone = await table.seated(await crypt.invite("player", "rogue"), PHONE)
    gm = await table.seated(crypt)

    await phone.tap("Ask the GM for something else…")
    await phone.dialog.get_by_role("textbox").fill("swing on the rope")
    await phone.press("Enter")
    await expect(phone.cue).to_contain_text("Over to the GM")
    await gm.tap("Answer Rogue…")
    await gm.tap("Allow it…")
    await gm.fill({"Ticks": 4}, gm.dialog)
    await gm.press("Enter")

    await expect(phone.cue).to_contain_text("You land on 7")
    await expect(phone.desk).to_contain_text("Swing on the rope")


async def test_a_player_passes_in_rounds_and_is_not_asked_to_strike_the_fallen(table, orcs):
    await orcs.send({"type": "declare", "actor": "p3", "action": "attack", "target": "chief"})
    phone = await table.seated(await orcs.invite("player", "p3"), PHONE)

    await phone.reaches((await orcs.send({"type": "defeat", "target": "chief"}))["version"])
    await expect(phone.cue).to_contain_text("Your target is gone")
    await expect(phone.button("Resolve attack")).to_have_count(0)
    await phone.tap("Pass")

    assert (await orcs.get())["turn"] == "p5"


async def test_a_phone_says_nothing_of_landing_once_the_fight_is_over(table, melee):
    await melee.send({"type": "end"})
    phone = await table.seated(await melee.invite("player", "fighter"), PHONE)

    await expect(phone.cue).to_contain_text("The fight is over")
    await expect(phone.page.locator("main").get_by_text("lands on")).to_have_count(0)


async def test_the_offline_banner_leaves_the_cue_in_sight(table, horde):
    phone = await table.seated(await horde.invite("player", "maud"), PHONE)
    await phone.log.scroll_into_view_if_needed()

    await phone.page.context.set_offline(True)

    banner, cue = await phone.page.locator(".connection p").bounding_box(), await phone.cue.bounding_box()
    assert cue["y"] >= 0
    assert cue["y"] + cue["height"] <= banner["y"]


async def test_a_phone_asks_to_stay_awake(table, crypt):
    phone = await table.seated(await crypt.invite("player", "rogue"), PHONE)
    await phone.page.add_init_script("navigator.wakeLock.request = async kind => void (window.lock = kind)")

    await phone.page.reload()

    await expect(phone.cue).to_be_visible()
    assert await phone.page.evaluate("window.lock") == "screen"


@pytest.mark.parametrize("view", ["", "/overlay"])
async def test_a_tv_and_an_overlay_fit_thirteen_rows_on_any_screen(table, api, view):
    names = ["Ada", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ivy", "Jo", "Kit", "Lu", "Max"]
    seat = await api.create(DUEL | {"combatants": [{"name": name, "side": "party", "hp": 9} for name in names]})
    await seat.send({"type": "start"})
    screen = await table.seated(await seat.invite("spectator"), view=view)

    for width, height in [(1920, 1080), (1280, 720), (800, 600)]:
        await screen.page.set_viewport_size({"width": width, "height": height})
        await expect(screen.row("max")).to_be_in_viewport(ratio=0.99)
        await screen.page.wait_for_function("document.documentElement.scrollHeight <= innerHeight")
        assert await screen.sideways() <= 0


@pytest.mark.parametrize("device", [PHONE, DESKTOP], ids=["phone", "tv"])
async def test_names_line_up_though_only_the_partys_initiative_is_shown(table, api, device):
    fight = await open_lair(api, "plain", "mira")
    screen = await table.seated(await fight.invite("spectator"), device)
    await expect(screen.row("mira").locator(".initiative")).to_be_visible()
    await expect(screen.row("troll").locator(".initiative")).to_have_count(0)

    lefts = await screen.page.locator(".place .name").evaluate_all("names => names.map(name => name.offsetLeft)")

    assert max(lefts) - min(lefts) <= 2
