"""What a GM believes to be secret stays off the players' screens."""

import re

import pytest
from playwright.async_api import expect

from tests.browser.lair import open_lair
from tests.browser.screens import PHONE, combatant
from tests.support.api import DUEL

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_next_declares_in_secret_once_secret_is_pressed(table, crypt):
    gm = await table.seated(crypt)

    await gm.tap("Secret")
    await gm.press_next()

    assert (await combatant(crypt, "fighter"))["action"].get("secret")


async def test_the_gm_only_tick_stays_for_the_next_note(table, crypt):
    gm = await table.seated(crypt)
    await gm.page.get_by_label("GM only").check()

    for note in ("A trap", "Under the rug"):
        await gm.page.get_by_label("Write a note").fill(note)
        await gm.press("Enter")
        await expect(gm.log).to_contain_text(note)

    assert [event.get("secret") for event in await crypt.events() if event["type"] == "noted"] == [True, True]


async def test_the_gm_only_tick_outlasts_a_reload(table, crypt):
    gm = await table.seated(crypt)
    await gm.page.get_by_label("GM only").check()

    await gm.page.reload()

    await expect(gm.page.get_by_label("GM only")).to_be_checked()


async def test_a_note_is_withdrawn_from_an_open_phone(table, crypt):
    await crypt.send({"type": "note", "text": "The lich is upstairs"})
    phone = await table.seated(await crypt.invite("player", "rogue"), PHONE)
    gm = await table.seated(crypt)
    await expect(phone.log).to_contain_text("upstairs")

    await gm.tap("Withdraw")

    await expect(phone.log).not_to_contain_text("upstairs")
    await expect(gm.log).to_contain_text("upstairsWithdrawn")


async def test_open_screens_drop_the_line_of_a_monster_that_is_hidden_before_it_takes_part(table, api):
    seat = await api.create(DUEL)
    await seat.send({"type": "join", "combatant": {"name": "Lich King", "side": "orcs"}})
    phone = await table.seated(await seat.invite("player", "ann"), PHONE)
    overlay = await table.seated(await seat.invite("spectator"), view="/overlay")
    gm = await table.seated(seat)
    await expect(overlay.log).to_contain_text("Lich King joins")

    await gm.pick("Lich King")
    await gm.tap("Hide")

    for screen in (phone, overlay):
        await expect(screen.page.locator("body")).not_to_contain_text("Lich")


async def test_the_gm_says_which_side_is_the_party_and_whose_stats_are_open(table, api):
    ann, orc = DUEL["combatants"]
    seat = await api.create(DUEL | {"combatants": [ann | {"side": "Heroes"}, orc]})
    tv = await table.seated(await seat.invite("spectator"))
    gm = await table.seated(seat)

    await gm.desk.get_by_label("The party").select_option("Heroes")
    await expect(tv.row("ann")).to_contain_text("20/20")
    await expect(gm.desk.get_by_label("Ann", exact=True)).to_be_checked()
    await gm.rest()
    await gm.desk.get_by_label("Orc", exact=True).click()
    await expect(tv.row("orc")).to_contain_text("15/15")
    await gm.rest()
    await gm.desk.get_by_label("Ann", exact=True).click()
    await expect(tv.row("ann")).not_to_contain_text("20/20")

    await gm.tap("Menu")
    await gm.tap("Next fight…")
    await expect(gm.dialog.get_by_label("Ann")).to_be_checked()
    await expect(gm.dialog.get_by_label("Orc")).not_to_be_checked()


async def test_a_hidden_hero_who_declares_in_secret_keeps_their_own_screen(table, crypt):
    await crypt.send({"type": "edit", "actor": "wizard", "changes": {"hidden": True}})
    phone = await table.seated(await crypt.invite("player", "wizard"), PHONE)

    await phone.tap("Secret")
    await phone.choose("Spell")
    await phone.target("Skeleton 1")

    await expect(phone.desk).to_contain_text("Spell → Skeleton 1")
    await expect(phone.button(re.compile("^Spend 1 Willpower"))).to_be_visible()


async def test_a_hidden_monsters_turn_does_not_tell_one_who_has_acted_that_they_are_next(table, orcs):
    await orcs.send({"type": "edit", "actor": "chief", "changes": {"hidden": True}}, *[{"type": "advance"}] * 2)
    assert (await orcs.get())["turn"] == "chief"

    phone = await table.seated(await orcs.invite("player", "p3"), PHONE)

    await expect(phone.cue).to_contain_text("You act next round")


async def test_what_a_player_asks_for_in_secret_stays_secret_when_the_gm_allows_it(table, crypt):
    phone = await table.seated(await crypt.invite("player", "rogue"), PHONE)
    gm, other = await table.seated(crypt), await crypt.invite("player", "fighter")

    await phone.tap("Secret")
    await phone.tap("Ask the GM for something else…")
    await phone.dialog.get_by_role("textbox").fill("pocket the ruby")
    await phone.press("Enter")
    await expect(phone.cue).to_contain_text("pocket the ruby")
    seen = await other.get()
    await gm.tap("Answer Rogue…")
    await gm.tap("Allow it…")
    await gm.fill({"Ticks": 4}, gm.dialog)
    await gm.press("Enter")

    await expect(phone.cue).to_contain_text("You land on 7")
    assert "ruby" not in str([seen, await other.get(), await other.events()]).lower()


async def test_death_saves_that_a_seat_is_not_told_are_not_drawn_as_none_made(table, api):
    fight = await open_lair(api, "plain", "mira")
    await fight.send({"type": "damage", "target": "tam", "amount": 40})
    tv = await table.seated(await fight.invite("spectator"))
    await expect(tv.row("tam")).to_contain_text("Death saves ✓0 ✗0")

    await fight.send({"type": "damage", "target": "tam", "amount": 1})
    await expect(tv.row("tam")).to_contain_text("Death saves ✓0 ✗1")
    gm = await table.seated(fight)
    await gm.pick("Tam")
    await gm.tap("Close stats")

    await expect(tv.row("tam").get_by_text("Death saves")).to_have_text("Death saves")
