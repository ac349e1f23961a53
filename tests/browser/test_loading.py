"""Each page loads its own modules, all at once, and the others when they are needed."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from upcount.api import table_files

pytestmark = pytest.mark.asyncio(loop_scope="module")

_PRELOADED = "[...document.querySelectorAll('link[rel=modulepreload]')].map(link => link.href)"
_BARE = '<template id="modules"></template><div id="page"></div>'
_IMPORT = "async pages => { for (const page of pages) await import(page); }"
_FETCHED = "performance.getEntriesByType('resource').map(entry => entry.name).filter(name => name.endsWith('.js'))"
_ALL_FETCHED = f"count => new Set({_FETCHED}).size === count"


def paths(addresses):
    return {re.sub(r".*?/(table|js)/", r"\1/", address, count=1) for address in addresses}


@pytest.mark.parametrize(("link", "page"), [("#/", "home"), ("#/fight/x", "fight"), ("#/campaign/x", "campaign")])
async def test_a_page_preloads_just_what_the_browser_finds_that_it_imports(table, link, page):
    screen = await table.open(link)
    await expect(screen.page.locator("main")).to_be_attached()
    preloaded = paths(await screen.page.evaluate(_PRELOADED))

    bare = await screen.page.context.new_page()
    await bare.route("**/bare", lambda route: route.fulfill(content_type="text/html", body=_BARE))
    await bare.goto(f"{table.url}/bare#/nowhere")
    await bare.evaluate(_IMPORT, ["/table/main.js", f"/table/pages/{page}.js"])

    assert preloaded == paths(await bare.evaluate(_FETCHED))


async def test_a_page_that_fails_to_load_says_so_and_can_be_tried_again(table):
    screen = await table.open("#/nowhere")
    await screen.page.route("**/pages/home.js", lambda route: route.abort())
    await screen.page.get_by_role("link", name="All fights", exact=True).click()
    await expect(screen.page.get_by_role("heading", name="This page didn't load")).to_be_visible()

    await screen.page.unroute_all()
    await screen.button("Try again").click()
    await expect(screen.page.get_by_label("Admin key")).to_be_visible()


async def test_keys_do_nothing_while_a_dialog_loads_and_a_failure_is_told(table, melee):
    gm = await table.seated(melee)
    version = (await melee.get())["version"]
    release = asyncio.Event()

    async def fail_later(route):
        await release.wait()
        await route.abort()

    await gm.page.route("**/fight/roster.js", fail_later)
    await gm.press("a", "u")
    release.set()

    await expect(gm.alert).to_contain_text("Reload the page")
    assert (await melee.get())["version"] == version


async def test_an_open_page_outlives_an_upgrade(table, melee, monkeypatch):
    gm = await table.seated(melee)
    modules = [path for path in table_files.current().files if path.endswith(".js")]
    await gm.page.wait_for_function(_ALL_FETCHED, arg=len(modules))
    upgraded = table_files.TableFiles({"table/index.html": "", "table/main.js": ""})
    monkeypatch.setattr(table_files, "current", lambda: upgraded)
    await table.http.get("/")

    await gm.tap("Add")
    await expect(gm.dialog.get_by_role("searchbox").first).to_be_visible()


async def test_the_table_works_under_a_path(table, melee):
    screen = await table.open("#/nowhere")
    outside = []

    async def proxy(route):
        if "/games/upcount/" not in route.request.url:
            outside.append(route.request.url)
        await route.continue_(url=route.request.url.replace("/games/upcount/", "/"))

    page = await screen.page.context.new_page()
    await page.route("**/*", proxy)
    await page.goto(f"{table.url}/games/upcount/#/fight/{melee.id}?token={melee.token}")
    await page.get_by_role("button", name="Menu", exact=True).click()

    await expect(page.get_by_role("dialog")).to_contain_text("Export the fight")
    assert outside == []
