"""The web table: how long a tap on Next takes on a slow device, and how many bytes a step sends to each screen."""

import asyncio
import math
import re
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from statistics import median

import msgspec
from playwright.async_api import TimeoutError as PlaywrightTimeout

from tests.bench import wire
from tests.bench.device import DESKTOP, PHONE, slow_page
from tests.bench.rig import Row, Table, compared, in_turn
from tests.support.browser import chromium
from tests.support.service import ADMIN_KEY

_HEROES = ["fighter", "rogue", "cleric", "wizard"]
_MONSTERS = """
    lich goblin adult-red-dragon orc archmage ogre vampire-spawn gnoll mummy-lord troll aboleth bugbear
    androsphinx ghoul balor hobgoblin drider kobold druid manticore efreeti minotaur guardian-naga owlbear kraken
    skeleton mage wight medusa wolf night-hag wyvern pit-fiend zombie priest harpy tarrasque hydra unicorn chimera
""".split()  # noqa: SIM905
"""No two are alike, so each has a row of its own. Many have long sheets, with spells or legendary actions."""

_LOG_EVENTS = 400
"""A fight is played this far before it is measured, so that the log on the screen is full."""

_PLAYERS_TAPS = re.compile("^(Move|Resolve)")
_TAPS = 16
_STEP_BYTES = 4000

# The message is handled once the frame has been laid out and painted.
_TIME_THE_NEXT_TAP = """() => {
    const version = () => document.querySelector("main").dataset.version;
    const before = version();
    const usable = () => version() !== before && document.querySelector("button.next[aria-disabled=false]");
    window.tapTime = new Promise(resolve => addEventListener("pointerup", ({ timeStamp }) => {
        const afterFrame = new MessageChannel();
        afterFrame.port1.onmessage = () => resolve(performance.now() - timeStamp);
        const observer = new MutationObserver(() => usable() && requestAnimationFrame(() => {
            if (!usable()) return;
            observer.disconnect();
            afterFrame.port2.postMessage(null);
        }));
        observer.observe(document.body, { subtree: true, attributeFilter: ["aria-disabled", "data-version"] });
    }, { once: true, capture: true }));
}"""
_AT_REST = """version => document.querySelector(`main[data-version="${version}"]`)
    && !document.querySelector("[aria-disabled=true]") && !document.getAnimations().length"""


async def tap(rig):
    """The release has no stat blocks, so its combatants have a weapon each."""
    contenders = [(server, size) for server in (rig, rig.release) for size in (40, 8)]
    times = {contender: [] for contender in contenders}
    async with chromium() as browser, AsyncExitStack() as stack:
        fights = {
            (server, size): await _Fight.begun(stack, server, size - len(_HEROES), stat_blocks=server is rig)
            for server, size in contenders
        }
        for server, size in in_turn(contenders, math.ceil(rig.scale.rounds / 5)):
            # A slowed page keeps most of a core busy even when idle, so only one is open at a time.
            async with slow_page(browser) as page:
                fight = fights[server, size]
                await fight.open(page, server.upcount.port, fight.table.token)
                if server is rig:
                    await _until_all_is_fetched(page, rig.scale)
                for _ in range(min(rig.scale.samples // 3, _TAPS)):
                    times[server, size].append(await _timed_tap(page, fight))
    for (server, size), taps in times.items():
        name = "Upcount" if server is rig else "the release"
        rig.say(f"  {name}, {size} combatants: median {median(taps):.0f} ms, {min(taps):.0f} to {max(taps):.0f}")
    large, small, released, _ = (median(taps) for taps in times.values())
    measure = "A tap on Next to the next usable screen, 40 combatants, slow device"
    return [
        compared(measure, large, released, "ms", "release 1.0.0", at_most=0.4),
        compared(measure, large, small, "ms", "with 8 combatants", at_most=1.5),
    ]


async def step_bytes(rig):
    """All that the service sends to a screen, headers included, from one tap to the next."""
    async with chromium() as browser:
        ours, released = [await _bytes_sent(browser, server, server is rig) for server in (rig, rig.release)]
    return [
        Row(
            f"Bytes to {screen} for one step, 40 monsters: median and worst",
            f"{median(sent):,.0f} and {max(sent):,}",
            f"{median(before):,.0f} and {max(before):,}, release 1.0.0",
            f"{median(sent) / median(before):.2f}×",
            f"< {_STEP_BYTES:,}",
            max(sent) < _STEP_BYTES,
        )
        for screen, sent, before in zip(("the GM's table", "a phone"), ours, released, strict=True)
    ]


async def _until_all_is_fetched(page, scale):
    """Three seconds after it has loaded, a page fetches the modules of the other pages. A smoke run doesn't wait."""
    with suppress(PlaywrightTimeout):
        while True:
            await page.wait_for_event("requestfinished", timeout=4000 * min(1, scale.seconds))


async def _timed_tap(page, fight):
    await page.evaluate(_TIME_THE_NEXT_TAP)
    await page.locator("button.next").click()
    milliseconds = await page.evaluate("window.tapTime")
    await fight.shown_on(page)
    return milliseconds


async def _bytes_sent(browser, server, stat_blocks):
    """The GM taps Next from the first declaration on. The phone has the heroes, and moves them itself."""
    async with AsyncExitStack() as stack:
        fight = await _Fight.begun(stack, server, len(_MONSTERS), stat_blocks=stat_blocks, events=0)
        player = await fight.post("/tokens", {"role": "player", "combatants": _HEROES})
        pages, meters = [], []
        for screen, token in ((DESKTOP, fight.table.token), (PHONE, player["token"])):
            meters.append(await stack.enter_async_context(_metered(server.upcount.port)))
            context = await stack.enter_async_context(await browser.new_context(**screen, reduced_motion="reduce"))
            pages.append(await fight.open(await context.new_page(), meters[-1].port, token))
        gm, phone = pages
        await asyncio.gather(*(_until_all_is_fetched(page, server.scale) for page in pages))
        sent = [[], []]
        for _ in range(max(2, server.scale.samples // 5)):
            before, version = [meter.sent for meter in meters], await fight.version()
            own_move = phone.locator("main:has(.called)").get_by_role("button", name=_PLAYERS_TAPS).first
            await (own_move if await own_move.count() else gm.locator("button.next")).click()
            await gm.wait_for_selector(f"main:not([data-version='{version}'])")
            for page in (gm, phone):
                await fight.shown_on(page)
            for counts, meter, earlier in zip(sent, meters, before, strict=True):
                counts.append(meter.sent - earlier)
    return sent


class _Fight:
    """Four heroes against some monsters. Nobody falls."""

    def __init__(self, connection, table):
        self.connection, self.table = connection, table

    @classmethod
    async def begun(cls, stack, server, monsters, *, stat_blocks, events=_LOG_EVENTS):
        heroes = [(kind, "party", f"5e-hero-{kind}") for kind in _HEROES]
        foes = [(kind, "foes", f"5e-{kind}") for kind in _MONSTERS[:monsters]]
        combatants = [
            {"id": id, "name": id.replace("-", " ").title(), "side": side, "hp": 9000}
            | ({"from": source} if stat_blocks else {"weapons": ["spear"], "defense": 13})
            for id, side, source in heroes + foes
        ]
        ruleset = {"extends": "incrementing", "game": "5e"} if stat_blocks else "incrementing"
        body = msgspec.json.encode({"name": "The last stand", "ruleset": ruleset, "combatants": combatants})
        connection = stack.enter_context(await server.connection())
        opened = (await connection.ask(wire.request("POST", "/v1/encounters", ADMIN_KEY, body))).json
        fight = cls(connection, Table(opened["id"], opened["gm_token"], moves=[]))
        version = (await fight.post("/commands", {"type": "start"}))["version"]
        while version < min(events, server.scale.events):
            version = (await fight.post("/commands", (await fight.get("/choices"))["next"]["commands"]))["version"]
        return fight

    async def get(self, path):
        return (await self.connection.ask(self.table.get(path))).json

    async def post(self, path, body):
        return (await self.connection.ask(self.table.post(path, msgspec.json.encode(body)))).json

    async def version(self):
        return (await self.get("/choices"))["version"]

    async def open(self, page, port, token):
        await page.goto(f"http://127.0.0.1:{port}/#/fight/{self.table.id}?token={token}")
        await self.shown_on(page)
        return page

    async def shown_on(self, page):
        """Until the page has caught up and is still. The release may follow a tap with an advance meanwhile."""
        while not await page.evaluate(_AT_REST, await self.version()):  # noqa: ASYNC110
            await asyncio.sleep(0.05)


class _Meter:
    port = sent = 0


@asynccontextmanager
async def _metered(port):
    """A relay to the service, which counts the bytes that come back."""
    meter = _Meter()

    async def pass_on(reader, writer, *, counted):
        with suppress(ConnectionError):
            while data := await reader.read(65536):
                meter.sent += len(data) if counted else 0
                writer.write(data)
        writer.close()

    async def relay(from_browser, to_browser):
        from_service, to_service = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(
            pass_on(from_browser, to_service, counted=False), pass_on(from_service, to_browser, counted=True)
        )

    async with await asyncio.start_server(relay, "127.0.0.1", 0) as server:
        meter.port = server.sockets[0].getsockname()[1]
        yield meter
