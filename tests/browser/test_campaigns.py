"""A campaign, from its making to its export."""

import re

import pytest
from playwright.async_api import expect

from tests.browser.screens import PHONE, combatant
from tests.support.service import ServiceProcess

pytestmark = pytest.mark.asyncio(loop_scope="module")

MONSTERS = "Search monsters, or paste a stat block"
HEROES = "Search ready-made heroes, or paste a stat block"


async def pick_from_search(gm, box, name, quantity=None):
    await gm.fill({box: name})
    await expect(gm.page.get_by_role("list", name="Found")).to_have_attribute("aria-busy", "false")
    await gm.page.locator(".found-row").filter(has=gm.page.get_by_text(name, exact=True)).first.click()
    if quantity:
        await gm.tap(str(quantity))
    await gm.tap("Add")
    await expect(gm.page.get_by_label(box)).to_have_value("")


async def go_to(gm, tab):
    await gm.page.get_by_role("navigation").get_by_role("link", name=tab).click()


async def link_for(gm, name):
    await gm.tap(name)
    link = await gm.dialog.get_by_label("Link", exact=True).input_value()
    await gm.tap("Close")
    return link


def heading(screen, name):
    return expect(screen.page.get_by_role("heading", name=name, exact=True)).to_be_visible()


async def test_three_prepared_fights_over_two_evenings_with_one_scan(table, redis_url, tmp_path):
    """No figure is typed at all: the heroes and the monsters come from the search."""
    with ServiceProcess(tmp_path, redis_url) as service:
        table.url = service.url
        gm = await table.admin()
        await gm.page.get_by_role("link", name="New campaign").click()
        await gm.fill({"Name of the campaign": "The marches"})
        await gm.page.get_by_role("radio", name=re.compile("^5e")).check()
        await gm.tap("Make the campaign")
        await gm.tap("Add heroes")
        for hero in ("Fighter", "Cleric"):
            await pick_from_search(gm, HEROES, hero)
        await gm.tap("Close")
        for plan, monster in [("The cellar", "Rat"), ("The pond", "Crab"), ("The belfry", "Bat")]:
            await gm.tap("New plan")
            await gm.fill({"Its name": plan})
            await gm.press("Enter")
            await pick_from_search(gm, MONSTERS, monster, 2)
            await expect(gm.page.get_by_role("region", name="Difficulty")).to_contain_text("The party wins100%")
            await expect(gm.page.locator(".save-status")).to_have_text("Saved")
            await go_to(gm, "Table")
        await go_to(gm, "Players")
        phone = await table.open(await link_for(gm, "Fighter"), PHONE)
        await heading(phone, "Between fights")
        await go_to(gm, "Table")

        async def run(plan, begins_with, wound=0):
            await gm.tap(f"Open {plan}")
            await expect(gm.next).to_contain_text("Roll initiative")
            await heading(phone, plan)
            await expect(phone.desk).to_contain_text(f"{begins_with}/28")
            await gm.seat.send(
                {"type": "start"}, *([{"type": "damage", "target": "fighter", "amount": wound}] * bool(wound))
            )
            await gm.play_to_the_end()
            left = (await combatant(gm.seat, "fighter"))["hp"]
            await go_to(gm, "Campaign")
            await expect(gm.page.locator(".heroes li").first).to_contain_text(f"{left}/28")
            return left

        left = await run("The cellar", 28, wound=5)
        left = await run("The pond", left)

        service.stop()
        service.start()

        await gm.page.reload()
        await expect(gm.page.locator(".heroes li").first).to_contain_text(f"{left}/28")
        await gm.tap("Long rest")
        await expect(gm.page.locator(".heroes li").first).to_contain_text("28/28")
        await run("The belfry", 28)
        await go_to(gm, "History")
        await expect(gm.page.locator(".fights strong")).to_have_text(["The belfry", "The pond", "The cellar"])
        await expect(gm.page.get_by_role("row", name="Fighter").get_by_role("cell").first).to_have_text("3")
        await gm.fill({"Search the fights": "crab"})
        await expect(gm.page.locator(".fights strong")).to_have_text(["The pond"])


async def test_the_tv_and_the_overlay_follow_and_revoking_is_one_act(table, marches):
    gm = await table.in_campaign(marches, "/players")
    tv = await table.open(await link_for(gm, "Spectator or TV"))
    overlay = await table.open(await link_for(gm, "Stream overlay"))
    await heading(tv, "Between fights")

    opened = await marches.post("/encounters", {"plan": "ghouls"})
    await heading(tv, "The ghouls")
    await expect(overlay.page.locator("main.overlay")).to_contain_text("The ghouls")

    await marches.call("DELETE", f"/encounters/{opened['id']}")
    await heading(tv, "Between fights")
    await gm.tap("Revoke the link of Spectator or TV")
    await heading(tv, "This link doesn't open the campaign")


async def test_a_phone_goes_back_to_its_hero_a_while_after_the_end(table, marches):
    token = (await marches.post("/tokens", {"role": "player", "combatants": ["ann"]}))["token"]
    gm = await table.in_campaign(marches)
    await gm.tap("Open The ghouls")
    phone = await table.open(f"#/campaign/{marches.id}?token={token}", PHONE)
    await heading(phone, "The ghouls")
    await expect(gm.log).to_contain_text("They hide in the pews")
    await expect(phone.log).not_to_contain_text("pews")
    await phone.page.clock.install()

    await gm.seat.send({"type": "start"}, {"type": "damage", "target": "ann", "amount": 3}, {"type": "end"})
    await expect(phone.cue).to_contain_text(re.compile("over|win"))
    await phone.page.clock.fast_forward(30_000)

    await expect(phone.page.get_by_role("region", name="Ann")).to_contain_text("17/20")


async def test_someone_sits_out_and_a_plan_comes_in_as_reinforcements(table, marches):
    gm = await table.in_campaign(marches)
    await gm.page.get_by_label("Bob sits out").check()
    await gm.tap("Fight now")
    await gm.fill({"Its name": "The road"})
    await gm.press("Enter")
    await expect(gm.page.locator(".boards .name")).to_have_text(["Ann"])

    for name, id in [("The ghouls", "ghoul-1"), ("Bob", "bob")]:
        await gm.tap("Add")
        await gm.tap(name, gm.dialog)
        await expect(gm.dialog).to_have_count(0)
        assert await combatant(gm.seat, id)


async def test_someone_who_joins_in_mid_fight_is_kept_in_the_party(table, marches):
    cy = {"name": "Cy", "side": "party", "hp": 9, "defense": 12, "weapons": ["dagger"]}
    opened = await marches.post("/encounters", {"plan": "ghouls", "combatants": [cy]})
    gm = await table.open(f"#/fight/{opened['id']}?token={marches.token}")
    await gm.pick("Cy")
    await gm.tap("Edit…")
    await gm.tap("Keep in the party")
    await expect(gm.alert).to_contain_text("Cy joins the party")

    await gm.seat.send({"type": "start"}, {"type": "damage", "target": "cy", "amount": 2}, {"type": "end"})
    assert (await marches.get("/party/cy"))["hp"] == 7


async def test_a_monster_and_an_ability_are_saved_from_a_sheet_in_one_tap_each(table, marches):
    gm = await table.in_campaign(marches)
    await gm.tap("Open The ghouls")
    await expect(gm.next).to_contain_text("Roll initiative")
    await gm.reaches((await gm.seat.send({"type": "damage", "target": "ghoul-2", "amount": 5}))["version"])
    await gm.pick("Ghoul 2")
    await gm.tap("Edit…")

    await gm.tap("Save to your monsters")
    await expect(gm.alert).to_contain_text("Ghoul is saved")
    await gm.dialog.locator("summary", has_text="Abilities").click()
    await gm.dialog.locator("summary", has_text="Claws").click()
    await gm.tap("Save to your abilities")
    await expect(gm.alert).to_contain_text("Claws is saved")

    await gm.tap("Close")
    await gm.tap("Add")
    await gm.fill({MONSTERS: "ghoul"})
    await expect(gm.page.locator(".found-row").first).to_have_text(re.compile("^Ghoul .*22 hp.*yours$"))
    assert [saved["ability"]["name"] for saved in (await marches.get("/abilities"))["abilities"]] == ["Claws"]


async def test_a_file_of_monsters_is_previewed_and_goes_into_the_library(table, marches):
    gm = await table.in_campaign(marches, "/library")

    await gm.upload("monsters.csv", b"Name,HP,AC,Damage\nBog imp,7,13,1d4\nMud man,19,11,1d8\n")
    await gm.dialog.get_by_role("checkbox", name=re.compile("^Mud man")).uncheck()
    await gm.tap("Add 1")

    await expect(gm.page.get_by_role("region", name="Your monsters").locator("li strong")).to_have_text(["Bog imp"])


async def test_house_rules_hold_from_the_next_fight_and_a_deletion_is_taken_back(table, marches):
    written = {"extends": "incrementing", "game": "5e", "actions": {"dash": None}}
    (await marches.call("PATCH", "", {"ruleset": written})).ok()
    gm = await table.in_campaign(marches, "/rules")
    await gm.page.get_by_role("checkbox", name=re.compile("^Class costs")).check()
    await gm.page.get_by_text("Adjust action costs").click()
    await gm.fill({"Move": 2})
    await gm.tap("Save")
    await expect(gm.page.get_by_text("Saved. A change holds")).to_be_visible()
    saved = await marches.get()
    assert (saved["switches"], "class_costs" in saved["ruleset"]) == (["class_costs"], False)
    await gm.page.reload()
    await expect(gm.page.get_by_role("checkbox", name=re.compile("^Class costs"))).to_be_checked()

    await go_to(gm, "Table")
    await gm.tap("Delete The ghouls")
    await expect(gm.button("Open The ghouls")).to_have_count(0)
    await gm.tap("Undo")
    await gm.tap("Open The ghouls")

    await expect(gm.next).to_contain_text("Roll initiative")
    ruleset = (await gm.seat.events())[0]["ruleset"]
    assert (ruleset["actions"]["move"]["cost"], ruleset["game"]["name"]) == (2, "5e")
    assert ruleset["class_costs"]["fighter"] == {"weapon": -1}
    assert "dash" not in ruleset["actions"]


async def test_a_hero_is_edited_between_fights(table, marches):
    await marches.call("PATCH", "/party/ann", {"conditions": [{"name": "poisoned"}]})
    gm = await table.in_campaign(marches)

    await gm.tap("End poisoned on Ann")
    await expect(gm.button("End poisoned on Ann")).to_have_count(0)
    await gm.tap("Edit Ann")
    await gm.fill({"HP": 12, "Weapons": "pike 1d10"})
    await gm.press("Enter")

    await expect(gm.page.locator(".heroes li").first).to_contain_text("12/20")
    assert (await marches.get("/party/ann"))["weapons"][0]["name"] == "pike"


async def test_a_campaign_is_exported_imported_deleted_and_brought_back(table, marches):
    gm = await table.admin()
    await expect(gm.page.locator(".demos")).to_be_hidden()
    await gm.page.get_by_role("link", name=re.compile("^The marches")).click()
    await go_to(gm, "History")
    exported = (await gm.download("Export the campaign")).read_bytes()
    await gm.tap("Delete the campaign")
    await gm.tap("Delete")
    await gm.page.get_by_text("Deleted campaigns").click()
    await gm.tap("Bring back The marches")
    await expect(gm.page.locator(".campaigns li")).to_have_count(1)

    await gm.drop("marches.jsonl", exported)

    await expect(gm.button("Open The ghouls")).to_be_visible()
    assert marches.id not in gm.page.url


async def test_a_fights_party_becomes_a_campaign_and_its_phones_come_along(table, crypt):
    await crypt.send({"type": "damage", "target": "fighter", "amount": 7}, {"type": "end"})
    phone = await table.seated(await crypt.invite("player", "fighter"), PHONE)
    gm = await table.admin()
    await gm.go(f"#/fight/{crypt.id}")

    await gm.tap("Make it a campaign…")
    await gm.fill({"Its name": "The crypts"})
    await gm.press("Enter")
    await expect(gm.page.locator(".heroes li").first).to_contain_text("23/30")
    await gm.tap("Fight now")
    await gm.fill({"Its name": "The stairs"})
    await gm.press("Enter")

    await heading(phone, "The stairs")
