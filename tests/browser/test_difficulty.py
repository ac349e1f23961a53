"""A plan's difficulty comes from a few runs at first, and is then refined."""

import asyncio
import re

import pytest
from playwright.async_api import expect

pytestmark = pytest.mark.asyncio(loop_scope="module")

FEW_RUNS = re.compile(r"From (\d|[1-4]\d|50) runs? ")


async def test_the_first_figure_shows_at_once_even_while_another_is_being_refined(table, marches):
    gm = await table.in_campaign(marches, "/rules")
    refinements = asyncio.Queue()

    async def hold_refinements(route):
        if "runs" in route.request.post_data_json:
            await route.continue_()
        else:
            refinements.put_nowait(route)

    await gm.page.route("**/simulations", hold_refinements)
    await gm.go(f"#/campaign/{marches.id}")
    await expect(gm.page.locator("[data-difficulty]")).to_be_visible()
    await asyncio.wait_for(refinements.get(), 60)  # the list's, which is never answered

    await gm.page.get_by_role("link", name=re.compile("^The ghouls")).click()
    figures = gm.page.locator(".difficulty")
    await expect(figures).to_contain_text(FEW_RUNS)
    refinement = await asyncio.wait_for(refinements.get(), 60)
    # By runs and not by time, so that a slow machine plays as many.
    await refinement.continue_(post_data=refinement.request.post_data_json | {"runs": 60, "seconds": 20})
    await expect(figures).to_contain_text("From 60 runs")


async def test_the_figure_does_not_wait_for_the_monsters_sheets(table, marches):
    gm, held = await table.in_campaign(marches, "/rules"), asyncio.Queue()
    await gm.page.route("**/monsters/5e-ghoul", lambda route: held.put_nowait(route), times=1)

    await gm.go(f"#/campaign/{marches.id}/plan?key=ghouls")

    await expect(gm.page.locator(".difficulty")).to_contain_text(re.compile(r"From [\d,]+ runs? "))
    await expect(gm.page.get_by_text("Fetching the plan…")).to_be_visible()
    await (await held.get()).continue_()
    await expect(gm.button("Edit Ghoul")).to_be_visible()
