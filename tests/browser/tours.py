"""Walks past every page and dialog. Each tour yields a name and the screen whenever there is something new on it."""

import re

from playwright.async_api import expect

from tests.browser.screens import ROOT
from tests.support.api import scenario

ADVANCE = {"type": "advance"}


async def front(table, api, fights):
    screen = await table.open("")
    await expect(screen.button("Sign in")).to_be_visible()
    yield "signed out", screen
    await screen.go(f"#key={api.token}")
    await expect(screen.page.locator(".fights a").first).to_be_visible()
    yield "home", screen
    await screen.tap("Delete The bridge")
    yield "delete", screen
    await screen.go("#/new")
    await screen.upload("goblins.csv", (ROOT / "examples/goblins.csv").read_bytes())
    await expect(screen.button("Edit Maud")).to_be_visible()
    await screen.page.get_by_text("Adjust action costs").click()
    yield "setup", screen
    await screen.page.route(re.compile(r"/v1/encounters\?"), lambda route: route.abort())
    await screen.go("#/")
    await expect(screen.button("Try again")).to_be_visible()
    yield "unreachable", screen
    await screen.page.route("**/stream?*", lambda route: route.abort())
    await screen.go(f"#/fight/{fights['orcs'].id}")
    await expect(screen.page.get_by_text("Opening the fight…")).to_be_visible()
    yield "loading", screen
    await screen.page.unroute_all()
    await screen.go("#/fight/gone")
    await expect(screen.page.get_by_role("heading", name="This fight is gone")).to_be_visible()
    yield "gone", screen
    await screen.go(f"#/fight/{(await api.create({'name': 'Empty', 'ruleset': 'coop'})).id}")
    await expect(screen.page.get_by_text("Nobody is here yet")).to_be_visible()
    yield "empty fight", screen
    await screen.go(f"#/fight/{(await api.create(scenario('skeletons')['encounter'])).id}")
    await expect(screen.next).to_contain_text("Roll initiative")
    yield "before the fight", screen


async def count(table, api, fights):
    seat = fights["melee"]
    await seat.send(ADVANCE)
    gm = await table.seated(seat)
    yield "landing", gm
    await gm.choose("Resolve")
    yield "declaring", gm
    await gm.choose("Spell")
    yield "aiming", gm
    await gm.reaches((await seat.send({"type": "defeat", "target": "skeleton-2"}))["version"])
    await gm.tap("Refocus Rogue…")
    yield "refocusing", gm
    for name in ("Enter the result…", "Other condition…", "Retime…", "Edit…", "Menu", "Add", "Invite"):
        await gm.tap(name)
        await expect(gm.dialog).to_be_visible()
        await expect(gm.dialog.locator(".loading")).to_have_count(0)
        yield name.rstrip("…").lower(), gm
        await gm.tap("Close")
    await gm.press("i")
    await gm.tap("Wizard", gm.dialog)
    await expect(gm.dialog.get_by_role("img")).to_be_visible()
    yield "link", gm
    await gm.press("Escape", "?")
    await expect(gm.dialog).to_be_visible()
    yield "keys", gm
    await gm.press("Escape")
    await gm.reaches((await seat.send({"type": "end"}))["version"])
    yield "over", gm
    await gm.tap("Next fight…")
    await expect(gm.dialog).to_be_visible()
    yield "next fight", gm
    await gm.go(f"#/fight/{fights['horde'].id}?token={fights['horde'].token}")
    await expect(gm.row("maud")).to_be_visible()
    yield "forty", gm
    await fights["horde"].send(ADVANCE | {"force": True})
    await expect(gm.button("Roll all 23")).to_be_visible()
    yield "volley", gm


async def coop(table, api, fights):
    gm = await table.seated(fights["orcs"])
    yield "round", gm
    await gm.tap("Form coops…")
    for id in ("p1", "p5"):
        await gm.dialog.locator(f"input[value={id}]").check()
    await expect(gm.dialog.locator(".pool").first).to_be_visible()
    await expect(gm.dialog.locator(".split").first).to_be_visible()
    yield "coops", gm
    await gm.tap("Close")
    await gm.tap("Real dice")
    await gm.choose("Attack")
    await gm.target("Orc Chief")
    await gm.press_next()
    await gm.dialog.get_by_role("textbox").first.fill("twelve")
    await gm.press("Enter")
    await expect(gm.alert).not_to_be_empty()
    yield "dice", gm


async def players(table, api, fights):
    melee, orcs = fights["melee"], fights["orcs"]
    screen = await table.seated(await melee.invite("player", "wizard"))
    yield "casting", screen
    await screen.reaches((await melee.send({"type": "cancel", "actor": "wizard"}))["version"])
    yield "called", screen
    await screen.page.context.set_offline(True)
    await expect(screen.page.get_by_text("Offline.")).to_be_visible()
    yield "offline", screen
    await screen.page.context.set_offline(False)
    for name, seat, view in [
        ("coop player", await orcs.invite("player", "p3"), ""),
        ("spectator", await fights["horde"].invite("spectator"), ""),
        ("coop overlay", await orcs.invite("spectator"), "/overlay"),
        ("overlay", await melee.invite("spectator"), "/overlay"),
    ]:
        await screen.go(f"#/fight/{seat.id}{view}?token={seat.token}")
        await screen.reaches((await seat.get())["version"])
        yield name, screen


async def history(table, api, fights):
    seat = fights["melee"]
    for _ in range(14):
        await seat.send(*(await seat.get("/choices"))["next"]["commands"])
    await seat.send({"type": "undo"})
    gm = await table.seated(seat, view="/replay")
    yield "replay", gm
    await gm.tap("Link…")
    await expect(gm.dialog).to_be_visible()
    yield "moment", gm
    await gm.go(f"#/fight/{seat.id}/report")
    await expect(gm.page.get_by_role("table")).to_be_visible()
    yield "report", gm
    await gm.go(f"#/fight/{seat.id}/odds")
    await gm.fill({"Runs": 40})
    await gm.page.get_by_label("Compare with").select_option(index=1)
    await gm.tap("Simulate")
    await expect(gm.page.get_by_role("heading", name=re.compile("^40 runs"))).to_be_visible()
    yield "odds", gm
    player = await fights["orcs"].invite("player", "p3")
    await player.send(
        {"type": "declare", "actor": "p3", "action": "attack", "target": "chief"}, {"type": "resolve", "actor": "p3"}
    )
    await gm.go(f"#/fight/{player.id}/replay?token={player.token}")
    await expect(gm.row("chief")).to_be_visible()
    yield "coop replay", gm
    await gm.go(f"#/fight/{player.id}/report")
    await expect(gm.page.get_by_role("table")).to_be_visible()
    yield "coop report", gm


TOURS = [front, count, coop, players, history]
