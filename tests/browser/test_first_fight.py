"""A GM who follows docs/first-fight.md finds all that it names, and finishes a fight."""

import re

import pytest
from playwright.async_api import expect

from tests.browser.screens import PHONE, ROOT

pytestmark = pytest.mark.asyncio(loop_scope="module")

GUIDE = (ROOT / "docs/first-fight.md").read_text(encoding="utf-8")
HERO = {"Name": "Brenna", "HP": "28", "Weapons": "longsword 1d8+3", "Attack bonus": "5", "Defense": "16"}


def in_guide(label):
    assert f"**{label}**" in GUIDE
    return label


async def test_the_guide_leads_to_a_finished_fight(table):
    assert " | ".join(HERO) in GUIDE
    assert " | ".join(HERO.values()) in GUIDE
    gm = await table.admin()

    await gm.page.get_by_role("link", name=in_guide("New fight")).click()
    await gm.page.get_by_role("radio", name=in_guide("Plain initiative")).check()
    await gm.page.get_by_role("radio", name=in_guide("5e")).check()
    combatants = gm.page.get_by_role("region", name=in_guide("Combatants"))
    await gm.fill(HERO, combatants)
    await gm.tap(in_guide("Add"), combatants)
    await expect(gm.button("Edit Brenna")).to_be_visible()
    await expect(combatants).to_contain_text("28 hp · defense 16 · longsword")
    await combatants.get_by_role("searchbox").fill("goblin")
    await gm.tap(re.compile(f"^{in_guide('Goblin')} "), combatants)
    await gm.tap(in_guide("2"), combatants)
    await gm.tap(in_guide("Add"), combatants)
    await expect(combatants).to_contain_text("3 combatants")
    await gm.tap(in_guide("Open the fight"))

    await expect(gm.button(in_guide("Invite"))).to_be_visible()
    phone = await table.open(await gm.invite("Brenna"), PHONE)
    await expect(phone.desk).to_contain_text("Brenna")

    await expect(gm.button(in_guide("Real dice"))).to_be_visible()
    while (choices := await gm.seat.get("/choices"))["next"]["commands"][0]["type"] != "end":
        await gm.reaches(choices["version"])
        await gm.press_next()
    await expect(gm.next).to_contain_text(in_guide("End the fight"))
    await gm.press_next()
    await expect(gm.button(in_guide("Next fight…"))).to_be_visible()
    await expect(gm.button(in_guide("Make it a campaign…"))).to_be_visible()
