"""A screen that is kept up by patches, from its stream and from replies, in whatever order they come."""

import asyncio
import random
import re

import pytest
from playwright.async_api import expect

from tests.browser.screens import PHONE, combatant
from tests.support.random_play import SYSTEMS, random_command, random_encounter
from upcount.rules.dice import seeded

pytestmark = pytest.mark.asyncio(loop_scope="module")

ADVANCE = {"type": "advance"}

# Attributes are sorted, since their order depends on when each was first set.
_SHOWN = """() => {
    const shown = node => node.nodeValue ?? [
        node.tagName,
        [...node.attributes].filter(({ name }) => name !== "aria-disabled").map(a => `${a.name}=${a.value}`).sort(),
        [...node.childNodes].map(shown),
    ];
    return [...document.querySelectorAll(".boards, .lines, .doings")].map(shown);
}"""
# While `window.stalled` is a promise, the page hears nothing from its stream.
_STALL = """const read = ReadableStreamDefaultReader.prototype.read;
ReadableStreamDefaultReader.prototype.read = async function () {
    const chunk = await read.call(this);
    await window.stalled;
    return chunk;
};"""


def hurt(target, amount):
    return {"type": "damage", "target": target, "amount": amount}


async def stalled(screen):
    """Hold up the screen's stream, until `resume()` is evaluated."""
    await screen.page.add_init_script(_STALL)
    await screen.page.reload()
    await expect(screen.desk).to_be_visible()
    await screen.page.evaluate("void (window.stalled = new Promise(resolve => (window.resume = resolve)))")
    return screen


async def hold_next_reply(screen):
    """The step is taken at once. The first event says so, and setting the second lets its reply through."""
    taken, released = asyncio.Event(), asyncio.Event()

    async def hold(route):
        reply = await route.fetch()
        taken.set()
        await released.wait()
        await route.fulfill(response=reply)

    await screen.page.route("**/commands*", hold, times=1)
    return taken, released


async def assert_as_if_just_opened(screen, seat, fresh=None):
    """`fresh` is a screen in the same seat, which is opened again."""
    state = await seat.get()
    if fresh:
        await fresh.page.evaluate("document.querySelector('main').remove(); dispatchEvent(new Event('hashchange'))")
    fresh = fresh or await screen.table.seated(seat)
    for each in (screen, fresh):
        await expect(each.page.locator("main")).to_have_attribute("data-version", str(state["version"]))
    assert await screen.page.evaluate(_SHOWN) == await fresh.page.evaluate(_SHOWN)


@pytest.mark.parametrize(("system", "role"), [*((system, "gm") for system in SYSTEMS), ("count", "player")])
async def test_a_patched_screen_is_the_same_as_one_just_opened(table, api, monkeypatch, system, role):
    monkeypatch.setattr("upcount.encounters.commands.seeded", lambda _: seeded("seed"))
    rng = random.Random(1)
    gm = await api.create(random_encounter(rng, system))
    state = (await gm.send({"type": "start"}))["state"]
    seat = gm if role == "gm" else await gm.invite("player", state["combatants"][0]["id"])
    screen, fresh = await table.seated(seat), await table.seated(seat)
    for _ in range(16):
        prompt = (await gm.get("/choices"))["next"]
        step = prompt["commands"] if prompt and rng.random() < 0.4 else [random_command(rng, state)]
        if (await gm.attempt(*step)).status == 200:
            state = await gm.get()
            await assert_as_if_just_opened(screen, seat, fresh)


async def test_a_row_follows_what_it_shows_of_others(table, melee):
    gm = await table.seated(melee)

    await melee.send({"type": "edit", "actor": "skeleton-1", "changes": {"name": "Old Bones"}})

    await expect(gm.row("fighter")).to_contain_text("Old Bones")


async def test_a_tap_is_one_request_and_needs_no_stream(table, melee):
    await melee.send({"type": "edit", "actor": "skeleton-2", "changes": {"hp": 99}}, ADVANCE)
    await melee.send({"type": "resolve", "actor": "fighter", "outcome": {"hit": False}, "repeat": True})
    gm, requests = await stalled(await table.seated(melee)), []
    gm.page.on("request", lambda request: requests.append(request.url))

    await gm.press_next()
    await expect(gm.page.locator(".clock b")).to_have_text("9")
    await gm.tap("2 damage")
    await gm.tap("Undo")
    await gm.tap("Undo")

    await expect(gm.page.locator(".clock b")).to_have_text("8")
    assert [url.split("?")[0].rsplit("/")[-1] for url in requests if "/v1/" in url] == ["commands"] * 4
    await assert_as_if_just_opened(gm, melee)


async def test_a_step_leaves_the_other_rows_and_the_older_lines_untouched(table, melee):
    await melee.send({"type": "edit", "actor": "skeleton-1", "changes": {"hp": 99}}, ADVANCE)
    gm = await table.seated(melee)
    await gm.page.evaluate(
        """() => {
            window.touched = new Set();
            const note = node => touched.add((node.closest ? node : node.parentElement)?.closest("li")?.dataset.id);
            const observer = new MutationObserver(all => all.forEach(m => [m.target, ...m.addedNodes].forEach(note)));
            const everything = { subtree: true, childList: true, attributes: true, characterData: true };
            observer.observe(document.querySelector(".rows"), everything);
        }"""
    )
    line = await gm.log.locator("li").last.element_handle()

    await gm.press_next()

    touched = set(await gm.page.evaluate("[...touched].filter(Boolean)"))
    assert {"fighter", "rogue"} <= touched <= {"fighter", "rogue", "skeleton-1"}
    assert await line.evaluate("line => line.isConnected")


async def test_a_reply_that_overtakes_another_gms_step_leaves_the_log_whole_and_in_order(table, crypt):
    gm, other = await stalled(await table.seated(crypt)), await table.seated(crypt)
    await other.tap("3 damage")

    await gm.tap("2 damage")
    await expect(gm.row("fighter")).to_contain_text(f"{(await combatant(crypt, 'fighter'))['hp']}/")
    await gm.page.evaluate("resume()")

    await expect(gm.log.get_by_text("damage")).to_have_text([re.compile("takes 2"), re.compile("takes 3")])
    for screen in (gm, other):
        await assert_as_if_just_opened(screen, crypt)


async def test_a_late_reply_does_not_take_the_screen_back(table, crypt):
    gm = await table.seated(crypt)
    taken, released = await hold_next_reply(gm)
    await gm.next.click()
    await taken.wait()
    await crypt.send({"type": "undo"})
    await crypt.send(hurt("rogue", 4))
    await expect(gm.log).to_contain_text("takes 4 damage")
    await expect(gm.next).to_have_css("opacity", "0.55")

    released.set()
    await gm.rest()

    await expect(gm.next).to_contain_text("Fighter")
    await expect(gm.next).to_have_css("opacity", "1")
    await assert_as_if_just_opened(gm, crypt)


async def test_a_late_reply_does_not_bring_back_a_seat_that_has_changed(table, crypt, monkeypatch):
    monkeypatch.setattr("upcount.encounters.feeds._POLL_SECONDS", 0.05)
    player = await crypt.invite("player", "rogue")
    phone = await table.seated(player)
    taken, released = await hold_next_reply(phone)
    await phone.button(re.compile("^Move")).click()
    await taken.wait()
    await crypt.call("PATCH", f"/tokens/{player.token_id}", {"combatants": ["wizard"]})
    await expect(phone.row("wizard")).to_contain_text("You")

    released.set()
    await phone.rest()

    await expect(phone.desk.locator("h2")).to_have_text("Wizard")
    await assert_as_if_just_opened(phone, player)


async def test_a_screen_follows_its_seat_from_gm_to_spectator(table, crypt, monkeypatch):
    monkeypatch.setattr("upcount.encounters.feeds._POLL_SECONDS", 0.05)
    await crypt.send({"type": "note", "text": "The floor is a trap", "secret": True})
    seat = await crypt.invite("gm")
    screen = await table.seated(seat)
    await expect(screen.log).to_contain_text("The floor is a trap")

    await crypt.call("PATCH", f"/tokens/{seat.token_id}", {"role": "spectator"})

    await expect(screen.page.locator("main.watching")).to_be_visible()
    await expect(screen.desk).to_have_count(0)
    await assert_as_if_just_opened(screen, seat)


async def test_frames_that_were_lost_with_a_connection_are_made_up_once(table, melee):
    player = await melee.invite("player", "rogue")
    phone = await stalled(await table.seated(player))
    await phone.tap("Cancel")
    for step in (hurt("fighter", 1), {"type": "leave", "actor": "skeleton-1"}, {"type": "undo"}, hurt("wizard", 2)):
        await melee.send(step)

    await phone.page.evaluate("document.dispatchEvent(new Event('visibilitychange')); resume()")
    await melee.send(hurt("rogue", 3))

    await assert_as_if_just_opened(phone, player)


async def test_a_revoked_seat_loses_its_screen(table, crypt):
    player = await crypt.invite("player", "rogue")
    phone = await table.seated(player, PHONE)

    await crypt.call("DELETE", f"/tokens/{player.token_id}")
    await crypt.send({"type": "note", "text": "After"})

    await expect(phone.page.get_by_role("heading", name="This link doesn't open the fight")).to_be_visible()
    await expect(phone.row("rogue")).to_have_count(0)


async def test_nothing_of_a_hidden_monster_reaches_a_phone(table, crypt):
    player = await crypt.invite("player", "rogue")
    phone = await table.seated(player)
    await phone.page.add_init_script(
        "const parse = JSON.parse; window.heard = ''; JSON.parse = text => ((heard += text), parse(text));"
    )
    await phone.page.reload()
    await expect(phone.desk).to_be_visible()
    lurker = {"id": "lurker", "name": "Lurker", "side": "undead", "hp": 9, "hidden": True}

    await crypt.send({"type": "join", "combatant": lurker})
    await phone.reaches((await crypt.send(hurt("lurker", 2), hurt("skeleton-3", 1)))["version"])
    await phone.choose("Move")

    heard = await phone.page.evaluate("heard")
    assert '"patch"' in heard
    assert "lurker" not in heard.lower()
    await assert_as_if_just_opened(phone, player)
    await crypt.send({"type": "edit", "actor": "lurker", "changes": {"hidden": False}})
    await expect(phone.row("lurker")).to_be_visible()


async def test_a_half_typed_note_and_a_focused_row_outlast_steps_that_reorder_the_board(table, melee):
    gm = await table.seated(melee)
    note, name = gm.log.get_by_role("textbox"), gm.row("fighter").locator("button.name")
    await note.press_sequentially("The dor")
    await note.press("ArrowLeft")

    await gm.reaches((await melee.send({"type": "cancel", "actor": "wizard"}))["version"])
    await gm.page.keyboard.type("o")
    await name.focus()
    await gm.reaches((await melee.send({"type": "defeat", "target": "fighter"}))["version"])

    await expect(note).to_have_value("The door")
    await expect(gm.page.locator(".row").last).to_have_attribute("data-id", "fighter")
    await expect(name).to_be_focused()


async def test_what_was_typed_for_one_combatant_is_not_kept_for_another(table, crypt):
    gm = await table.seated(crypt)
    await gm.fill({"Hit points to take or give": 7, "Dice to roll": "2d6"})

    await gm.pick("Rogue")

    for label in ("Hit points to take or give", "Dice to roll"):
        await expect(gm.page.get_by_label(label)).to_have_value("")
