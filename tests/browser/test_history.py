"""Replay, proof, export, import, fork, report and odds."""

import csv
import re

import pytest
from playwright.async_api import expect

from tests.browser.screens import PHONE

pytestmark = pytest.mark.asyncio(loop_scope="module")

BLOW = {"type": "resolve", "actor": "fighter", "dice": {"attack": [15], "damage": [3, 4]}}


async def strike(seat):
    """The fighter hits for 7 with real dice. Gives the versions before and after."""
    return (await seat.send({"type": "advance"}))["version"], (await seat.send(BLOW))["version"]


async def test_a_step_says_who_sent_it_which_dice_fell_and_why_it_cost_that(table, melee):
    await strike(melee)
    rogue = await melee.invite("player", "rogue")
    await rogue.send({"type": "resolve", "actor": "rogue"})
    await melee.send({"type": "declare", "actor": "fighter", "action": "move", "with": ["draw"]})
    await melee.send({"type": "undo"})
    gm = await table.seated(melee, view="/replay")
    steps = gm.page.locator(".step")

    await expect(steps.nth(1)).to_contain_text("Dice 1d6: 3, rolled at the table")
    await expect(steps.nth(-4)).to_contain_text(re.compile("GM.*Damage 2d6: 3, 4, rolled at the table"))
    await expect(steps.nth(-3)).to_contain_text(re.compile(r"Player.*Attack 1d20: \d+, rolled by Upcount"))
    await expect(steps.nth(-2)).to_contain_text("Cost 4: move 3, draw +1")
    await expect(gm.log.locator("del")).to_have_text([re.compile("^Fighter declares move")])


async def test_the_scrubber_steps_plays_and_links_to_a_moment(table, melee):
    before, after = await strike(melee)
    gm = await table.seated(melee, view="/replay")
    await expect(gm.row("skeleton-1")).to_contain_text("5/12")

    await gm.tap("Step back")
    await expect(gm.row("skeleton-1")).to_contain_text("12/12")
    # The address, the counter and the log give the moment one number.
    step = (await melee.events())[before - 1]["step"]
    await expect(gm.page).to_have_url(re.compile(rf"/replay\?at={step}$"))
    await expect(gm.page.locator(".place-count")).to_contain_text(f"Step {step} of")
    await expect(gm.page.locator(".step[aria-current] b")).to_have_text(f"Step {step}")
    await gm.tap("Link…")
    link = await gm.dialog.get_by_label("Link", exact=True).input_value()
    await gm.press("Escape", "Home")
    await expect(gm.page.get_by_role("region", name="Sides")).to_be_visible()

    await gm.go("#/")
    await gm.go(link)
    await gm.reaches(before)
    await gm.press("Space")
    await gm.reaches(after)
    await expect(gm.button("Play")).to_be_visible()
    await gm.page.get_by_role("slider").fill("2")
    await expect(gm.page.locator(".clock")).to_have_text("Count 1")


async def test_a_player_sees_the_head_and_the_revealed_seed_but_no_secrets(table, melee):
    await melee.send({"type": "note", "text": "A trap", "secret": True})
    player = await melee.invite("player", "rogue")
    phone = await table.seated(player, PHONE, "/replay")
    proof = phone.page.get_by_role("region", name="Proof")

    await expect(proof).to_contain_text((await melee.get())["head"])
    await expect(phone.page.get_by_role("group", name="This step")).to_contain_text("Fighter declares attack")
    assert not re.search("A trap|Fork|Export|Odds", await phone.page.content())

    await melee.send({"type": "end"})
    await expect(proof).to_contain_text((await player.get())["seed"])


async def test_a_fork_plays_on_from_a_moment_and_leaves_the_original(table, melee):
    before, after = await strike(melee)
    gm = await table.seated(melee, view="/replay")
    await gm.press("ArrowLeft")
    await gm.reaches(before)

    await gm.tap("Fork from here")
    await gm.tap("Fork")
    await expect(gm.next).to_contain_text("Resolve Fighter's attack")
    await gm.press_next()

    assert gm.seat.id != melee.id
    assert (await melee.get())["version"] == after


async def test_an_export_is_imported_and_a_cut_one_is_refused(table, melee):
    await strike(melee)
    gm = await table.admin()
    await gm.go(f"#/fight/{melee.id}")
    await gm.tap("Menu")
    exported = (await gm.download("Export the fight")).read_bytes()
    await gm.go("#/")
    await expect(gm.page.locator(".fights")).to_be_visible()

    await gm.upload("cut.jsonl", exported[:-200])
    await expect(gm.alert).to_contain_text(re.compile(r"line \d+", re.IGNORECASE))
    await gm.upload("whole.jsonl", exported)

    await expect(gm.row("skeleton-1")).to_contain_text("5/12")
    assert gm.seat.id != melee.id
    assert (await gm.seat.get())["combatants"] == (await melee.get())["combatants"]


async def test_the_report_follows_the_fight_and_downloads(table, melee):
    gm = await table.seated(melee, view="/report")
    await expect(gm.page.get_by_role("table")).to_be_visible()

    await strike(melee)

    fighter = gm.page.get_by_role("row", name="Fighter").get_by_role("cell")
    await expect(fighter.nth(4)).to_have_text("7")
    await expect(gm.page.get_by_role("columnheader").nth(5)).to_have_text("Damage dealt")
    assert await gm.page.locator(".swimlanes").evaluate("image => image.decode().then(() => image.naturalWidth)") > 0
    rows = csv.DictReader((await gm.download("CSV")).read_text(encoding="utf-8-sig").splitlines())
    assert len(list(rows)) == 6


async def test_the_odds_are_the_services_from_the_moment_picked(table, api, horde):
    version = (await horde.get())["version"]
    await horde.send(*({"type": "defeat", "target": id} for id in ("brannoch", "maud")))
    [forecast] = (await horde.post("/simulations", {"runs": 3, "seed": 5, "version": version}))["forecasts"]
    gm = await table.seated(horde, view="/replay")
    await gm.press("ArrowLeft")
    await gm.reaches(version)

    await gm.page.get_by_role("link", name="Odds from here").click()
    await gm.fill({"Runs": 3, "Seed": 5})
    await gm.tap("Simulate")

    await expect(gm.page.locator(".odds b")).to_have_text(
        [f"{side['wins']['share']:.0%}" for side in forecast["sides"]]
    )
    await expect(gm.page.locator(".forecasts p b")).to_have_text(str(forecast["length"]["median"]))


async def test_the_replays_log_stays_with_its_board_through_a_network_cut(table, melee):
    _, after = await strike(melee)
    gm = await table.seated(melee, view="/replay")
    await gm.reaches(after)
    await gm.page.route(re.compile(r"\?version="), lambda route: route.fulfill(status=500))

    await gm.tap("Step back")

    await expect(gm.alert).not_to_be_empty()
    await expect(gm.row("skeleton-1")).to_contain_text("5/12")
    await expect(gm.page.locator(".step[aria-current]")).to_contain_text("Damage 2d6: 3, 4")
    await expect(gm.page.locator(".place-count")).to_have_text(re.compile(r"Step (\d+) of \1$"))


async def test_a_long_log_says_how_many_steps_are_out_of_sight(table, crypt):
    for number in range(70):
        await crypt.send({"type": "note", "text": f"Note {number}"})
    gm = await table.seated(crypt, view="/replay")

    await gm.tap("11 earlier steps…")

    await expect(gm.page.locator(".step").first).to_contain_text("Fighter joins")


async def test_odds_are_marked_once_the_fight_moves_on_and_an_ended_fight_offers_none(table, horde):
    gm = await table.seated(horde, view="/odds")
    await gm.fill({"Runs": 1})
    await gm.tap("Simulate")
    await expect(gm.page.get_by_role("heading", name=re.compile("^1 run from"))).to_be_visible()
    stale = gm.page.get_by_text("The fight has moved on")
    await expect(stale).to_have_count(0)

    await horde.send({"type": "defeat", "target": "maud"})
    await expect(stale).to_be_visible()

    await horde.send({"type": "end"})
    await expect(gm.page.get_by_role("link", name="Pick a moment")).to_be_visible()
    await expect(gm.button("Simulate")).to_have_count(0)


async def test_a_report_that_cant_be_renewed_says_so(table, melee):
    gm = await table.seated(melee, view="/report")
    await expect(gm.page.get_by_role("table")).to_be_visible()
    await gm.page.route("**/report", lambda route: route.fulfill(status=500))

    await melee.send({"type": "advance"})
    await expect(gm.page.get_by_text("These figures are out of date")).to_be_visible()

    await gm.page.unroute_all()
    await gm.tap("Try again")
    await expect(gm.page.get_by_text("These figures are out of date")).to_have_count(0)


async def test_the_replay_shows_saves_healing_hit_dice_and_free_rolls(table, api):
    blast = {"name": "Blast", "cost": 1, "save": {"stat": "dex", "dc": 13, "damage": ["2d6 fire"], "half": True}}
    combatants = [
        {"name": "Ann", "side": "party", "hp": 30, "abilities": [blast, {"name": "Cure", "cost": 1, "heal": "1d8"}]},
        {"name": "Orc", "side": "orcs", "hp_roll": "2d8+20", "saves": {"dex": 2}},
    ]
    seat = await api.create(
        {"name": "A", "ruleset": {"extends": "incrementing", "game": "5e"}, "combatants": combatants}
    )
    await seat.send({"type": "start", "dice": {"party": [1], "orcs": [6]}})
    for action, dice in [("Blast", {"save:orc": [9], "save_damage": [3, 4]}), ("Cure", {"heal": [5]})]:
        await seat.send(
            {"type": "declare", "actor": "ann", "action": action, "target": "orc"},
            {"type": "advance", "force": True},
            {"type": "resolve", "actor": "ann", "dice": dice},
        )
    await seat.send({"type": "roll", "formula": "2d20kh1", "label": "Perception"})

    gm = await table.seated(seat, view="/replay")

    for detail in [
        r"2d8.*: \d, \d, rolled by Upcount",
        "Save, Orc 1d20.*: 9, rolled at the table",
        "Orc rolls 11 against 13",
        "Save damage 2d6.*: 3, 4, rolled at the table",
        "Heal 1d8: 5, rolled at the table",
        r"2d20kh1: \d+, \d+, rolled by Upcount",
    ]:
        await expect(gm.page.locator(".steps .detail").filter(has_text=re.compile(detail))).to_have_count(1)


async def test_the_swimlanes_keep_their_size_and_their_names_in_view(table, orcs):
    await orcs.send({"type": "advance"})
    phone = await table.seated(orcs, PHONE, "/report")
    lanes = phone.page.locator(".swimlanes")
    natural = await lanes.evaluate("image => image.decode().then(() => image.naturalHeight)")

    await phone.page.get_by_role("group", name="Swimlanes").evaluate("box => box.scrollTo(box.scrollWidth, 0)")

    whole, names = await lanes.bounding_box(), await phone.page.locator(".lane-names").bounding_box()
    assert round(whole["height"]) == natural
    assert whole["x"] < 0 <= names["x"]
    assert names["width"] > 0
