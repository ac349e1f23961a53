"""From the first screen to the first roll, and on to the next fight."""

import re
from urllib.parse import unquote

import pytest
from playwright.async_api import expect

from tests.browser.screens import PHONE, ROOT, combatant
from tests.support.api import DUEL
from tests.support.service import ServiceProcess

pytestmark = pytest.mark.asyncio(loop_scope="module")

EXCEL = 'Name;Side;Qty;HP;Weapons\r\nZoë;party;;18;"shortbow, dagger"\r\nGoblin;goblins;3;7;spear\r\n;;;;\r\n'


async def new_fight(table):
    gm = await table.admin()
    await gm.page.get_by_role("link", name="New fight").click()
    await expect(gm.button("Open the fight")).to_be_visible()
    return gm


async def add(gm, fields):
    await gm.fill(fields)
    await gm.press("Enter")
    await expect(gm.page.get_by_label("Name", exact=True)).to_have_value("")


async def opened(gm):
    await gm.tap("Open the fight")
    await expect(gm.next).to_contain_text("Roll initiative")
    return await gm.seat.get()


async def test_the_printed_link_signs_in_and_its_key_leaves_the_address_bar(table, redis_url, tmp_path):
    with ServiceProcess(tmp_path, redis_url, admin_key=None) as service:
        table.url = service.url
        gm = await table.open(re.search(r"http\S+#key=\S+", service.output.read_text())[0])

        await expect(gm.page.get_by_text("No fights yet")).to_be_visible()
        assert gm.page.url == f"{service.url}/#/"


async def test_a_wrong_key_is_refused_and_the_right_one_signs_in(table, api):
    screen = await table.open("")

    for key, told in [
        ("wrong", screen.alert.filter(has_text=re.compile("key|token"))),
        (api.token, screen.page.get_by_text("No fights yet")),
    ]:
        await screen.fill({"Admin key": key})
        await screen.press("Enter")
        await expect(told).to_be_visible()


async def test_the_form_makes_a_fight_with_a_group_and_its_own_costs(table):
    gm = await new_fight(table)
    await gm.page.get_by_text("Adjust action costs").click()
    await gm.fill({"Move": 2, "Spell": "1d6+2", "Longsword stab": 3}, gm.page.get_by_role("region", name="Rules"))
    await gm.fill({"Name of the fight": "The ford"})
    await add(gm, {"Name": "Ann", "HP": 20, "Weapons": "longsword"})
    await gm.page.reload()
    # The last one is typed in, and Add is forgotten.
    await gm.fill({"Name": "Bandit", "Side": "bandits", "How many": 2})

    state = await opened(gm)

    assert (state["name"], [one["name"] for one in state["combatants"]]) == (
        "The ford",
        ["Ann", "Bandit 1", "Bandit 2"],
    )
    await gm.seat.send({"type": "start", "dice": {"party": [1], "bandits": [2]}})
    for name in ("Move lands on 3 ", "Spell lands on 4–9 ", "Attack: longsword stab lands on 4 "):
        await expect(gm.button(re.compile(f"^{name}"))).to_be_visible()


async def test_a_bad_cost_is_named_and_the_draft_stays(table):
    gm = await new_fight(table)
    await gm.upload("goblins.csv", (ROOT / "examples/goblins.csv").read_bytes())
    await expect(gm.page.get_by_text("7 combatants")).to_be_visible()
    await gm.page.get_by_text("Adjust action costs").click()
    await gm.fill({"Dash": "quick"})

    await gm.tap("Open the fight")
    await expect(gm.alert).to_contain_text("quick")

    await gm.fill({"Dash": 4})
    assert len((await opened(gm))["combatants"]) == 7


async def test_a_roster_is_dropped_as_excel_saves_it(table):
    gm = await new_fight(table)

    await gm.drop("Roster.CSV", EXCEL.encode("utf-8-sig"), ".drop")

    await expect(gm.page.get_by_text("Goblin × 3")).to_be_visible()
    assert [one["name"] for one in (await opened(gm))["combatants"]] == ["Zoë", "Goblin 1", "Goblin 2", "Goblin 3"]


async def test_a_roster_that_is_slow_to_read_joins_the_fight_that_was_begun_meanwhile(table):
    gm = await table.admin()
    await gm.page.evaluate("""() => {
        const { text } = Blob.prototype;
        const held = new Promise(resolve => (window.release = resolve));
        Blob.prototype.text = function () { return held.then(() => text.call(this)); };
    }""")
    await gm.upload("roster.csv", EXCEL.encode())
    await gm.page.get_by_role("link", name="New fight").click()
    await expect(gm.page.get_by_text("0 combatants")).to_be_visible()

    await gm.page.evaluate("release()")

    await expect(gm.page.get_by_text("Goblin × 3")).to_be_visible()


async def test_a_bad_file_is_explained_and_an_encounter_file_brings_its_rules(table):
    gm = await new_fight(table)

    await gm.upload("roster.csv", b"Name,Side,HP\nAnn,party,lots\n")
    await expect(gm.alert).to_contain_text("lots")
    await gm.upload("roster.csv", EXCEL.encode("cp1252"))
    await expect(gm.alert).to_contain_text("CSV UTF-8")
    await gm.upload("warband.yaml", (ROOT / "examples/warband.yaml").read_bytes())

    await expect(gm.page.get_by_role("radio", name=re.compile("^Coop"))).to_be_checked()
    state = await opened(gm)
    assert state["system"] == "coop"
    assert state["coops"]


async def test_an_invitation_is_a_link_and_its_qr_code_until_it_is_revoked(table, crypt):
    gm = await table.seated(crypt)
    await gm.tap("Invite")
    await expect(gm.dialog).to_contain_text("again with --lan")
    await gm.tap("Rogue", gm.dialog)

    link = await gm.dialog.get_by_label("Link", exact=True).input_value()
    picture = await gm.dialog.get_by_role("img").get_attribute("src")
    assert unquote(picture.partition(",")[2]) == (await crypt.call("POST", "/qr-codes", {"link": link})).body.decode()
    phone = await table.open(link, PHONE)
    await expect(phone.cue).to_contain_text("What does Rogue do?")
    assert "token" not in phone.page.url

    await gm.tap("Invite another")
    await gm.tap("Revoke the link of Rogue")
    await expect(phone.page.get_by_role("heading", name="This link doesn't open the fight")).to_be_visible()


async def test_the_next_fight_keeps_the_party_and_takes_its_phones_along(table, crypt):
    await crypt.send({"type": "damage", "target": "fighter", "amount": 7}, {"type": "end"})
    gm = await table.seated(crypt)
    phone = await table.seated(await crypt.invite("player", "fighter"), PHONE)

    await gm.tap("Next fight…")
    await gm.fill({"Its name": "The stairs"})
    await gm.press("Enter")

    await expect(phone.page.get_by_role("heading", name="The stairs")).to_be_visible()
    await expect(phone.desk).to_contain_text("23/30")
    await expect(gm.next).to_contain_text("Add combatants")
    await gm.press_next()
    await add(gm, {"Name": "Ghoul"})
    await gm.press("Escape")
    await expect(gm.next).to_contain_text("Roll initiative")
    await expect(phone.page.locator(".boards .name")).to_have_text(["Fighter", "Rogue", "Wizard", "Ghoul"])


async def test_a_sheet_is_edited_in_the_middle_of_a_fight(table, crypt):
    gm = await table.seated(crypt)

    await gm.tap("Edit…")
    await gm.fill({"Name": "Brannoch", "Defense": 16}, gm.dialog)
    await gm.press("Enter")

    await expect(gm.row("fighter")).to_contain_text("Brannoch")
    assert (await combatant(crypt, "fighter"))["defense"] == 16


async def test_a_reinforcement_brings_weapons_of_its_own(table, crypt):
    gm = await table.seated(crypt)
    await gm.tap("Add")

    await gm.fill({"Name": "Ghoul", "Weapons": "claws"})
    await gm.press("Enter")
    await expect(gm.alert).to_contain_text("claws")
    await gm.fill({"Weapons": "long claws 1d6 + 1, sling 1D4 ranged, dagger"})
    await gm.press("Enter")

    await expect(gm.row("ghoul")).to_be_attached()
    ghoul = await combatant(crypt, "ghoul")
    claws, sling, dagger = ghoul["sheet"]["weapons"]
    assert (ghoul["side"], claws["name"], claws["modes"][0]["damage"]) == ("undead", "long claws", "1d6+1")
    assert (sling["ranged"], dagger) == (True, "dagger")


async def test_running_fights_are_listed_before_past_ones_and_deleting_asks_first(table, api, crypt, orcs):
    await orcs.send({"type": "end"})
    gm = await table.admin()
    await expect(gm.page.locator(".fights li")).to_have_text([re.compile("^Skel.*Running$"), re.compile("Ended$")])

    await gm.tap("Delete The orc chief")
    await gm.tap("Keep it")
    assert (await orcs.call("GET")).status == 200
    await gm.tap("Delete The orc chief")
    await gm.tap("Delete")

    await expect(gm.page.locator(".fights li")).to_have_count(1)


async def test_the_list_is_searched_and_keeps_an_old_running_fight_in_sight(table, api, crypt):
    for number in range(51):
        await (await api.create(DUEL | {"name": f"Duel {number}"})).send({"type": "start"}, {"type": "end"})
    await crypt.post("/forks", {"version": 1, "name": "What if"})
    gm = await table.admin()
    rows = gm.page.locator(".fights li")

    await expect(rows.first).to_contain_text("Skeletons in the crypt")
    await expect(rows.nth(1)).to_contain_text(re.compile("What if.*fork of Skeletons in the crypt"))
    await gm.tap("Show older fights")
    await expect(rows).to_have_count(53)

    await gm.fill({"Search the fights": "duel 50"})
    await expect(rows).to_have_text([re.compile("^Duel 50")])


@pytest.mark.parametrize("system", ["^The count", "^Coop", "^Plain"])
async def test_a_roster_from_libreoffice_is_dropped_on_the_table_and_played_to_its_end(table, system):
    gm = await table.admin()
    await expect(gm.page.get_by_text("No fights yet")).to_be_visible()

    await gm.drop("roster.csv", (ROOT / "tests/files/fixtures/libreoffice-roster.csv").read_bytes())
    await expect(gm.page.get_by_label("The party is the side")).to_have_value("Heroes")
    await gm.page.get_by_role("radio", name=re.compile(system)).check()
    await opened(gm)
    phone = await table.open(await gm.invite("Ann"), PHONE)
    await expect(phone.desk).to_contain_text("24/24")
    state = await gm.play_to_the_end()

    results = [result for event in await gm.seat.events() for result in event.get("results", ())]
    assert sum(result.get("damage", 0) for result in results if result["hit"]) >= 9 + 9 + 7
    assert len({one["side"] for one in state["combatants"] if not one["defeated"]}) <= 1
    # Ann's AC of 16 is ascending, and an orc adds 3 to its d20.
    orcs = [event for event in await gm.seat.events() if event["type"] == "resolved" and "orc" in event["actor"]]
    for event in orcs:
        for result in event["results"]:
            face = event["rolls"][0]["faces"][0]
            if result["target"] == "ann" and face not in (1, 20):
                assert result["hit"] == (face + 3 >= 16)


async def test_the_gm_says_which_side_is_the_party(table):
    gm = await new_fight(table)
    await gm.upload("duel.csv", b"Name,Side,HP\nAnn,Red,9\nBob,Blue,9\n")

    await gm.page.get_by_label("The party is the side").select_option("Blue")

    state = await opened(gm)
    assert (state["party"], [one["open_stats"] for one in state["combatants"]]) == ("Blue", [False, True])


async def test_a_figure_that_the_system_wont_read_is_named_before_the_fight_opens(table):
    gm = await new_fight(table)
    await gm.upload("roster.csv", b"Name,Side,HP,Luck\nAnn,party,12,14\n")
    warning = gm.page.get_by_role("status").filter(has_text=re.compile("luck", re.IGNORECASE))

    await expect(warning).to_contain_text("Ann")

    await gm.page.get_by_role("radio", name=re.compile("^Coop")).check()
    await expect(warning).to_have_count(0)


async def test_a_bad_entry_is_refused_at_add_and_bad_rows_are_all_marked(table):
    gm = await new_fight(table)
    await gm.fill({"Name": "Ghoul", "Weapons": "claws"})
    await gm.press("Enter")
    await expect(gm.alert).to_contain_text("claws")
    await expect(gm.page.get_by_text("0 combatants")).to_be_visible()
    await gm.fill({"Name": "", "Weapons": ""})

    await gm.upload("roster.csv", b"Name,Side,Weapons\nAnn,party,flail\nBob,party,dagger\nOrc,orcs,halberd\n")

    rows = gm.page.locator(".lineup li").filter(has=gm.page.locator(".row-problem"))
    await expect(rows).to_have_text([re.compile("^Ann.*flail"), re.compile("^Orc.*halberd")])
    await gm.tap("Remove Ann")
    await gm.tap("Edit Orc")
    await gm.fill({"Weapons": "halberd 1d10", "How many": 3}, gm.dialog)
    await gm.press("Enter")
    await expect(gm.dialog).to_have_count(0)
    assert [one["name"] for one in (await opened(gm))["combatants"]] == ["Bob", "Orc 1", "Orc 2", "Orc 3"]


async def ruleset_of(gm):
    await opened(gm)
    return (await gm.seat.events())[0]["ruleset"]


async def test_switches_combine_and_keep_only_the_costs_that_were_set(table):
    gm = await new_fight(table)
    await gm.upload("duel.yaml", (ROOT / "examples/duel.yaml").read_bytes())
    await expect(gm.page.get_by_text("2 combatants")).to_be_visible()
    await gm.page.get_by_text("Adjust action costs").click()
    await gm.fill({"Dash": -1})
    await expect(gm.page.locator(".notice.problem")).to_contain_text("dash")
    await gm.fill({"Dash": "", "Longsword stab": 3})

    for switch in ("Variable costs", "Class costs"):
        await gm.page.get_by_role("checkbox", name=re.compile(f"^{switch}")).check()

    ruleset = await ruleset_of(gm)
    assert [mode.get("cost") for mode in ruleset["weapons"]["longsword"]["modes"]] == [None, None, 3, None]
    assert (ruleset["actions"]["attack"]["cost"], ruleset["actions"]["dash"]["cost"]) == ("1d6", "1d4+2")
    assert ruleset["class_costs"]["fighter"] == {"weapon": -1}


async def test_a_ruleset_file_sets_the_rules(table):
    gm = await new_fight(table)
    await gm.upload("duel.yaml", (ROOT / "examples/duel.yaml").read_bytes())
    await expect(gm.page.get_by_text("2 combatants")).to_be_visible()

    await gm.upload("slow.yaml", b"extends: incrementing\nname: slow\nactions: {move: {cost: 9}}\n")

    await expect(gm.page.get_by_role("region", name="Rules").get_by_label("Move", exact=True)).to_have_value("9")
    ruleset = await ruleset_of(gm)
    assert (ruleset["name"], ruleset["actions"]["move"]["cost"]) == ("slow", 9)


async def test_house_rules_are_written_with_no_yaml(table):
    gm = await new_fight(table)
    await gm.upload("duel.yaml", (ROOT / "examples/duel.yaml").read_bytes())
    await expect(gm.page.get_by_text("2 combatants")).to_be_visible()
    await gm.page.get_by_role("radio", name=re.compile("^5e")).check()

    for fold, noun, name, fields in [
        ("Your own actions", "action", "Shield bash", {"Cost": 4, "Defense ±": 2}),
        ("The ruleset's weapons", "weapon", "Pike", {"Damage": "1d10", "Reach": 8}),
        ("Your own conditions", "condition", "Dazed", {"Its attacks ±": -2}),
    ]:
        await gm.page.get_by_text(fold).click()
        await gm.fill({f"Name of a new {noun}": name})
        await gm.press("Enter")
        await gm.fill(fields, gm.page.get_by_role("group", name=name, exact=True))

    ruleset = await ruleset_of(gm)
    assert ruleset["actions"]["shield_bash"] == {"cost": 4, "defense": 2}
    assert ruleset["weapons"]["pike"]["modes"] == [{"name": "strike", "reach": 8, "damage": "1d10"}]
    assert ruleset["game"]["conditions"]["dazed"] == {"attack_bonus": -2}
    assert "paralyzed" in ruleset["game"]["conditions"]
