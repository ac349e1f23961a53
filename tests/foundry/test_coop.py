"""The coop system, in an Old-School Essentials world, which has its own ideas about initiative."""

import pytest
from playwright.async_api import expect

from tests.foundry.table import NAMES, until
from tests.foundry.test_time import assert_each_once, play_to

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest.fixture
def system():
    return "ose"


async def linked(table):
    gm = await table.join("gm", key=True)
    await gm.run("game.settings.set('upcount', 'ruleset', 'coop')")
    await gm.press("Link to Upcount")
    await expect(gm.dialog.locator("legend")).to_have_text(["Brand", "Ilse"])
    brand, ilse = (gm.dialog.get_by_role("group", name=name) for name in ("Brand", "Ilse"))
    await brand.get_by_label("Luck").fill("13")
    await brand.get_by_text("More figures").click()
    await brand.get_by_label("Mastery").fill("3")
    await ilse.get_by_label("Luck").fill("7")
    await gm.submit()
    await gm.shows("Not begun")
    return gm


async def test_a_gm_and_a_player_play_a_fight(table):
    gm, ann = await linked(table), await table.join("ann")
    sheets = {one["id"]: one["sheet"] for one in (await table.call("GET"))["combatants"]}
    assert sheets["fighter"].items() >= {"luck": 13, "mastery": 3, "ac": 4, "dex_bonus": 1, "class": "Fighter"}.items()
    assert [sheet.get("hd") for sheet in sheets.values()] == [None, None, 2, 0]

    await gm.press("Form a coop")
    await gm.dialog.get_by_label("Name").fill("Vanguard")
    await gm.submit()
    await ann.shows("Vanguard")
    await gm.api("send", {"type": "start", "dice": {"fighter": [5, 5, 5], "wizard": [1, 2]}})
    await ann.shows("Round 1")
    await expect(gm.page.locator(".upcount-section").first).to_have_text("Before the monsters")
    await ann.shows("Vanguard: 2 of 2 Combat Moves left")
    await until(gm.order, ["Brand", "Orc", "Lurker", "Ilse"])
    assert await ann.order() == ["Brand", "Orc", "Ilse"]
    await expect(ann.row("fighter").locator(".upcount-figure")).to_have_text("23")

    await ann.target("orc")
    await ann.choose("fighter")
    await ann.press("Act", "fighter")
    await ann.dialog.get_by_role("group", name="Spend a Combat Move").get_by_role("radio").first.check()
    await ann.submit()
    await ann.shows("1 of 2 Combat Moves left")
    [spent] = await table.events("spent")
    assert (spent["subject"], spent["results"][0]["hit"]) == ("orc", True)
    assert [roll["purpose"] for roll in spent["rolls"]] == ["effect"]
    await gm.set_hp("orc", 10)
    await ann.press("End Turn")
    await until(lambda: ann.run("game.combat.combatant.id"), "orc")
    assert (await table.events("resolved"))[0]["results"][0]["damage"] == 5

    await gm.next("Orc attacks Brand")
    await until(lambda: ann.run("game.combat.turn"), None)
    await expect(gm.page.locator("li.active .name")).to_have_text("Lurker")
    await gm.choose("lurker", "Pass")
    await gm.next("Ilse attacks")

    # The game system now tries to clear every initiative.
    await ann.shows("Round 2")
    ranks = "game.combat.turns.map((one) => [one.id, one.initiative])"
    await until(lambda: ann.run(ranks), [["fighter", 3], ["orc", 2], ["wizard", 1], ["lurker", None]])
    await until(lambda: ann.run("[game.combat.round, game.combat.combatant?.id]"), [2, "fighter"])
    assert (await table.call("GET"))["turn"] == "fighter"

    await ann.press("End Turn")
    await ann.submit()
    await until(lambda: ann.run("game.combat.combatant?.id"), "orc")
    await gm.set_hp("orc", -3)
    await until(lambda: table.combatant("orc", "defeated"))
    await gm.press("skull", "lurker")
    await gm.next("End the fight")
    await ann.shows("Ended")
    assert table.hp("orc") == -3
    assert "Lurker" not in "".join(table.foundry.wire)


async def test_a_groups_initiative_moves_neither_the_rows_nor_the_turn(table):
    table.foundry.documents["red"] = {"_id": "red", "kind": "CombatantGroup", "parent": "combat", "initiative": None}
    table.foundry.documents["orc"]["group"] = "red"
    gm = await linked(table)
    await gm.api("send", {"type": "start", "dice": {"fighter": [5, 5, 5], "wizard": [1, 2]}})
    await until(lambda: gm.run("game.combat.combatant?.id"), "fighter")
    await gm.run("game.combat.updateEmbeddedDocuments('CombatantGroup', [{ _id: 'red', initiative: 6 }])")
    await until(lambda: table.foundry.documents["red"]["initiative"], None)
    await until(lambda: gm.run("[game.combat.turn, game.combat.combatant.id]"), [0, "fighter"])
    assert await gm.order() == ["Brand", "Orc", "Lurker", "Ilse"]
    await gm.run("game.combat.update({ turn: 0, flags: { weather: { rain: true } } })")
    assert table.foundry.documents["combat"]["flags"]["weather"] == {"rain": True}


async def test_a_figure_that_the_service_cannot_take_holds_up_nothing_else(table):
    gm = await linked(table)
    await gm.run("game.combat.combatants.get('wizard').actor.update({ 'system.details.class': 'x'.repeat(201) })")
    await gm.is_told("Ilse: Expected")
    await gm.press("hide", "wizard")
    await gm.set_hp("wizard", 7)
    await gm.set_hp("orc", 1_000_010)
    await gm.next("Roll initiative")
    wizard = await table.combatant("wizard")
    assert (wizard["hidden"], wizard["hp"], table.hp("orc"), await table.events("healed")) == (True, 7, 1_000_010, [])

    await gm.unlink()
    await gm.press("Link to Upcount")
    await expect(gm.dialog.get_by_role("alert")).to_contain_text("Ilse: Expected")


async def test_a_late_monster_waits_for_its_hit_dice_and_answers_are_kept(table):
    gm = await linked(table)
    await gm.next("Roll initiative")
    await gm.add("ogre")
    await gm.press("Needs HD", "ogre")
    await gm.dialog.get_by_label("HD").fill("4")
    await gm.submit()
    await until(lambda: table.combatant("ogre", "hp"), 30)

    first = table.link()["encounter"]
    await gm.unlink()
    await gm.press("Link to Upcount")
    await gm.shows("Not begun")
    assert table.link()["encounter"] != first
    assert (await table.combatant("ogre", "sheet"))["hd"] == 4


async def test_a_sheet_is_saved_though_another_tab_adds_the_monster_first(table):
    gm = await linked(table)
    await until(gm.leads)
    assistant = await table.join("helper", key=True)
    await gm.add("ogre")

    async def overtake(route):
        [join] = route.request.post_data_json
        await table.call("POST", "/commands", {**join, "combatant": {**join["combatant"], "hd": 1}})
        await route.continue_()

    await assistant.page.route("**/commands", overtake, times=1)
    await assistant.press("Needs HD", "ogre")
    await assistant.dialog.get_by_label("HD").fill("4")
    await assistant.submit()

    async def hit_dice():
        return (await table.combatant("ogre", "sheet") or {}).get("hd")

    await until(hit_dice, 4)


async def test_each_turn_starts_and_ends_once_a_round_even_after_undo(table):
    gm = await linked(table)
    await until(gm.leads)
    await play_to(gm, 2)
    while await gm.run("game.combat.round") == 2:
        await gm.api("undo")
    await play_to(gm, 3)
    await assert_each_once(gm, (1, 2))
    assert table.foundry.time == 20


async def linked_by_macro(table, ruleset):
    gm = await table.join("gm", key=True)
    answers = {f"{await gm.run('game.world.id')}:{id}-actor": {"luck": 9, "hd": 1} for id in NAMES}
    await gm.run("answers => game.settings.set('upcount', 'answers', answers)", answers)
    await gm.api("link", ruleset)
    await until(gm.leads)
    return gm


@pytest.mark.parametrize("system", ["dnd5e"])
async def test_descending_armor_class_follows_an_actors_ascending_one(table):
    gm = await linked_by_macro(table, "coop")
    orc = await table.combatant("orc")
    assert (orc["sheet"]["ac"], orc["ac"]) == (6, 6)

    await gm.run("game.combat.combatants.get('orc').actor.update({ 'system.attributes.ac.value': 18 })")
    await until(lambda: table.combatant("orc", "ac"), 1)
