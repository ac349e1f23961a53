"""From opening a link to a screen that takes a tap, on a slow device, beside the release."""

from collections import defaultdict
from pathlib import Path
from statistics import median
from typing import NamedTuple

import yaml

from tests.bench.device import DESKTOP, PHONE, slow_page
from tests.bench.rig import compared, in_turn
from tests.support.browser import chromium
from tests.support.service import ADMIN_KEY

_ENCOUNTER = yaml.safe_load((Path(__file__).parents[2] / "examples/ambush.yaml").read_bytes())
_MOST_ROUNDS = 5
# The page keeps its own time, so that watching it costs it nothing. A task after a frame's callbacks follows its paint.
_WATCH = """
performance.setResourceTimingBufferSize(1000);
window.usable = new Promise(resolve => {
  const observer = new MutationObserver(() => {
    if (!document.querySelector(%r)) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => {
      const now = performance.now();
      const entries = ["navigation", "resource"].flatMap(type => performance.getEntriesByType(type));
      const sizes = entries.map(entry => entry.transferSize).filter(Boolean);
      resolve([now, sizes.length, sizes.reduce((sum, size) => sum + size)]);
    }));
  });
  observer.observe(document, { subtree: true, childList: true, attributes: true });
});
"""


class Screen(NamedTuple):
    """`usable` matches once the screen shows what the service said, with buttons that take a tap."""

    name: str
    device: dict
    usable: str


class Load(NamedTuple):
    milliseconds: float
    requests: int
    bytes: int


GM = Screen("the GM's screen", DESKTOP, "main[data-version] button.next[aria-disabled=false]")
PLAYER = Screen("a player's phone", PHONE, "main[data-version] .desk button[aria-disabled=false]")
HOME = Screen("the home page", DESKTOP, "main a[href^='#/fight/']")


async def first_load(rig):
    ours, theirs = links(rig.upcount), links(rig.release.upcount)
    rows = []
    async with chromium() as browser:
        for screen in (GM, PLAYER, HOME) if rig.scale.rounds > 1 else (GM,):
            loads = defaultdict(list)
            for link in in_turn((ours[screen.name], theirs[screen.name]), min(rig.scale.rounds, _MOST_ROUNDS)):
                async with slow_page(browser, screen.device) as page:
                    await page.add_init_script(_WATCH % screen.usable)
                    loads["First", link].append(await load(page, link))
                    if screen is GM:
                        await page.goto("about:blank")
                        loads["Second", link].append(await load(page, link))
            for visit in dict.fromkeys(visit for visit, _ in loads):
                pair = loads[visit, ours[screen.name]], loads[visit, theirs[screen.name]]
                rows.append(_row(f"{visit} load of {screen.name}, slow device", *pair))
    return rows


def links(service):
    """A link to each screen, by its name, for a fight that has begun."""
    opened = service.call("POST", "/v1/encounters", _ENCOUNTER)[1]
    path, fight = f"/v1/encounters/{opened['id']}", f"{service.url}/#/fight/{opened['id']}"
    service.call("POST", f"{path}/commands", {"type": "start"})
    seat = service.call("POST", f"{path}/tokens", {"role": "player", "combatants": ["brannoch"]})[1]
    return {
        GM.name: f"{fight}?token={opened['gm_token']}",
        PLAYER.name: f"{fight}?token={seat['token']}",
        HOME.name: f"{service.url}/#key={ADMIN_KEY}",
    }


async def load(page, link):
    await page.goto(link, wait_until="commit")
    return Load(*await page.evaluate("Promise.race([usable, new Promise((_, fail) => setTimeout(fail, 60_000))])"))


def _row(measure, *contenders):
    ours, theirs = (Load(*map(median, zip(*loads, strict=True))) for loads in contenders)
    row = compared(measure, ours.milliseconds, theirs.milliseconds, "ms", "release 1.0.0", at_most=0.5)
    return row._replace(upcount=f"{row.upcount} {_traffic(ours)}", baseline=f"{row.baseline} {_traffic(theirs)}")


def _traffic(load):
    return f"({load.requests:.0f} request{'' if load.requests == 1 else 's'}, {load.bytes / 1000:.0f} kB)"
