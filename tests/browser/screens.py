"""People at the web table: each has a browser of their own, and does only what a person could."""

import re
from pathlib import Path

import pytest
from playwright.async_api import expect

from tests.support.api import Seat
from tests.support.service import ADMIN_KEY

ROOT = Path(__file__).parents[2]
AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
PATIENCE = 60_000
DESKTOP = {"viewport": {"width": 1366, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}

# Loopback counts as a secure context, and a home network doesn't.
_PLAIN_HTTP = "delete Crypto.prototype.randomUUID; delete Navigator.prototype.clipboard;"
_COUNT_TAPS = "window.taps = 0; addEventListener('pointerdown', () => window.taps++, true);"
_MARK_OLD_PAGE = """url => {
    if (new URL(url).href !== location.href) document.querySelector(".page")?.setAttribute("data-old", "");
}"""
# The themes differ in their colors alone, so the second needs only the rules about color.
_BARRIERS = """async () => {
    const found = [];
    for (const [theme, runOnly] of [["dark", undefined], ["light", ["color-contrast", "link-in-text-block"]]]) {
        document.documentElement.dataset.theme = theme;
        const { violations } = await axe.run({ runOnly, resultTypes: ["violations"], preload: false });
        for (const { id, impact, nodes } of violations) {
            if (impact === "serious" || impact === "critical") {
                found.push(...nodes.map(node => [theme, id, node.html, node.failureSummary]));
            }
        }
    }
    return found;
}"""

expect.set_options(timeout=PATIENCE)


class Table:
    """Opens screens on one service. `faults` gathers script errors, CSP violations and outside requests."""

    def __init__(self, browser, url, http=None):
        self.browser, self.url, self.http = browser, url.rstrip("/"), http
        self.faults = []

    async def open(self, link, device=DESKTOP, **options):
        context = await self.browser.new_context(**device, reduced_motion="reduce", **options)
        context.set_default_timeout(PATIENCE)
        await context.add_init_script(_PLAIN_HTTP + _COUNT_TAPS)
        context.on("weberror", lambda error: self.faults.append(error.error.stack))
        context.on("console", self._hear)
        context.on("request", self._watch)
        screen = Screen(await context.new_page(), self)
        await screen.go(link)
        return screen

    async def admin(self, device=DESKTOP, **options):
        return await self.open(f"#key={ADMIN_KEY}", device, **options)

    async def seated(self, seat, device=DESKTOP, view="", **options):
        screen = await self.open(f"#/fight/{seat.id}{view}?token={seat.token}", device, **options)
        await expect(screen.page.locator("main[data-version], main.broad")).to_be_attached()
        return screen

    async def in_campaign(self, campaign, tab=""):
        screen = await self.open(f"#/campaign/{campaign.id}{tab}?token={campaign.token}")
        await expect(screen.page.locator("main.campaign")).to_be_visible()
        await expect(screen.page.locator(".loading")).to_have_count(0)
        return screen

    def _hear(self, message):
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            self.faults.append(message.text)

    def _watch(self, request):
        if not request.url.startswith((f"{self.url}/", "data:", "blob:")) or "token=" in request.url.split("#")[0]:
            self.faults.append(f"A request for {request.url}")


class Screen:
    def __init__(self, page, table):
        self.page, self.table = page, table
        self.next = page.locator("button.next")
        self.desk = page.locator(".desk")
        self.dialog = page.get_by_role("dialog")
        self.log = page.get_by_role("region", name="Log")
        self.cue = page.locator(".cue")
        self.alert = page.get_by_role("alert")

    async def go(self, link):
        """`goto` returns before the page has seen a new hash, so this waits until the old page has gone."""
        url = link if link.startswith("http") else f"{self.table.url}/{link}"
        await self.page.evaluate(_MARK_OLD_PAGE, url)
        await self.page.goto(url)
        await expect(self.page.locator("[data-old]")).to_have_count(0)

    @property
    def seat(self):
        """The API of the fight that is on the screen, with the admin key."""
        return Seat(self.table.http, re.search(r"#/fight/(\w+)", self.page.url)[1], ADMIN_KEY)

    def row(self, id):
        return self.page.locator(f".boards [data-id='{id}']")

    def button(self, name, within=None):
        """By its whole name, or by a pattern."""
        return (within or self.page).get_by_role("button", name=name, exact=True)

    async def tap(self, name, within=None):
        await self.button(name, within).click()
        await self.rest()

    async def pick(self, name):
        await self.tap(name, self.page.locator(".boards"))

    async def choose(self, label):
        """An action on the desk, whatever count and breakdown follow its label."""
        await self.tap(re.compile(rf"^{re.escape(label)}( +lands on|$)"), self.desk)

    async def target(self, name):
        await self.tap(re.compile(rf"^{re.escape(name)}\b"), self.page.locator(".targets"))

    async def press_next(self, times=1):
        for _ in range(times):
            await self.next.click()
            await self.rest()

    async def press(self, *keys):
        for key in keys:
            await self.page.keyboard.press(key)
            await self.rest()

    async def fill(self, values, within=None):
        for label, value in values.items():
            await (within or self.page).get_by_label(label, exact=True).fill(str(value))

    async def rest(self):
        """Until the buttons take a tap again."""
        await expect(self.page.locator("[aria-disabled=true]")).to_have_count(0)

    async def reaches(self, version):
        await expect(self.page.locator("main")).to_have_attribute("data-version", str(version))
        await self.rest()

    async def stop_time(self):
        """So that a busy machine can't make two things that are close together far apart."""
        await self.page.clock.install(time=0)
        await self.page.clock.pause_at(3600)

    async def double_tap(self, button):
        """With time for a step between the halves, as on a quick network."""
        await button.hover()
        for count in (1, 2):
            await self.page.mouse.down(click_count=count)
            await self.page.mouse.up(click_count=count)
            await self.rest()

    async def invite(self, name):
        """The link that the GM is given for a seat."""
        await self.press("i")
        await self.tap(name, self.dialog)
        link = await self.dialog.get_by_label("Link", exact=True).input_value()
        await self.tap("Close")
        return link

    async def download(self, name):
        async with self.page.expect_download() as saving:
            await self.tap(name)
        return await (await saving.value).path()

    async def upload(self, name, content):
        await self.page.locator("[type=file]").set_input_files({"name": name, "mimeType": "", "buffer": content})

    async def drop(self, name, content, on="h1"):
        dragged = await self.page.evaluate_handle(
            """([name, bytes]) => {
                const dragged = new DataTransfer();
                dragged.items.add(new File([new Uint8Array(bytes)], name));
                return dragged;
            }""",
            [name, list(content)],
        )
        await self.page.locator(on).dispatch_event("drop", {"dataTransfer": dragged})

    async def play_to_the_end(self):
        """By the space bar alone. Gives the last state."""
        for _ in range(1000):
            state = await self.seat.get()
            if state["status"] == "ended":
                return state
            if await self.page.locator(f"main[data-version='{state['version']}']").count():
                await self.rest()
                await self.page.keyboard.press("Space")
        raise AssertionError("Next never ended the fight")

    async def taps(self):
        """How many there have been since the last call."""
        return await self.page.evaluate("() => { const { taps } = window; window.taps = 0; return taps; }")

    async def sideways(self):
        """By how many pixels the page, or its dialog, is too wide."""
        return await self.page.evaluate(
            """width => Math.max(document.documentElement.scrollWidth - width,
                ...[...document.querySelectorAll(".dialog-body")].map(body => body.scrollWidth - body.clientWidth))""",
            self.page.viewport_size["width"],
        )

    async def barriers(self):
        """What axe finds serious or critical."""
        if not AXE.exists():
            pytest.skip("axe-core is missing: run `npm ci` to install it")
        if not await self.page.evaluate("'axe' in window"):
            await self.page.evaluate(AXE.read_text(encoding="utf-8"))
        return await self.page.evaluate(_BARRIERS)


async def combatant(seat, id):
    return next(one for one in (await seat.get())["combatants"] if one["id"] == id)
