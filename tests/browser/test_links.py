"""The GM and the players reach the service at different addresses, and the players get their links by camera."""

import asyncio
import socket
import subprocess

import pytest
import pytest_asyncio
from aiohttp import web
from playwright.async_api import expect

from tests.browser.screens import DESKTOP, PHONE, Table, combatant
from tests.support.programs import lacking, program

pytestmark = pytest.mark.asyncio(loop_scope="module")

SECRET = "A pit before the altar"


@pytest_asyncio.fixture(loop_scope="module")
async def guests(api, table):
    """The same service at a second address. A guest's request for the GM's address is a fault."""
    try:
        listener = socket.create_server(("127.0.0.2", 0))
    except OSError:
        lacking("This machine's loopback has no 127.0.0.2")
    await web.SockSite(api.http.server.runner, listener).start()
    guests = Table(table.browser, f"http://127.0.0.2:{listener.getsockname()[1]}", api.http)
    yield guests
    assert guests.faults == []


@pytest.fixture
def wifi(guests, monkeypatch):
    """That address stands for the home network's, as the service never offers one on loopback."""
    monkeypatch.setattr("upcount.api.routes.invites.reachable_urls", lambda *_: [guests.url])
    return guests


@pytest.fixture
def scan(tmp_path):
    """Reads the QR code off a picture of the open dialog, checks it against the written link, and closes the dialog."""
    command = [program("zbarimg"), "--quiet", "--raw", "--nodbus", "-Sdisable", "-Sqrcode.enable"]

    async def scan(screen):
        await screen.dialog.get_by_role("img", name="The link as a QR code").evaluate("image => image.decode()")
        await screen.dialog.screenshot(path=tmp_path / "dialog.png")
        read = await asyncio.to_thread(subprocess.check_output, [*command, tmp_path / "dialog.png"], text=True)
        await expect(screen.dialog.get_by_label("Link", exact=True)).to_have_value(read.strip())
        await screen.tap("Close")
        return read.strip()

    return scan


async def visit(guests, link, device=DESKTOP):
    assert link.startswith(f"{guests.url}/#/")
    return await guests.open(link, device)


async def assert_seats(fight, phone, tv, overlay, second_gm, hero):
    """Each screen is of its own kind, follows the fight, and shows only what its seat may see."""
    await fight.send({"type": "note", "text": SECRET, "secret": True}, {"type": "note", "text": "A bell rings"})
    for screen in (phone, tv, overlay, second_gm):
        await expect(screen.log).to_contain_text("A bell rings")
        assert (SECRET in await screen.page.content()) == (screen is second_gm)
        await expect(screen.next).to_have_count(int(screen is second_gm))
        await expect(screen.desk).to_have_count(int(screen in (phone, second_gm)))
        await expect(screen.page.locator("main.overlay")).to_have_count(int(screen is overlay))
        assert "token" not in screen.page.url
    await expect(phone.desk.get_by_role("heading", name=hero, exact=True)).to_be_visible()


async def test_each_of_a_fights_codes_opens_its_own_seat(table, wifi, scan, crypt):
    gm = await table.seated(crypt)

    async def invite(seat, device=DESKTOP):
        await gm.tap("Invite")
        await gm.tap(seat, gm.dialog)
        return await visit(wifi, await scan(gm), device)

    phone = await invite("Rogue", PHONE)
    others = [await invite(seat) for seat in ("Spectator or TV", "Stream overlay", "Second GM")]

    await assert_seats(crypt, phone, *others, hero="Rogue")
    await phone.choose("Move")
    await expect(gm.row("rogue")).to_contain_text("Move")
    assert (await combatant(crypt, "rogue"))["action"]["name"] == "move"

    await gm.page.get_by_role("link", name="Replay").click()
    await gm.tap("Link…")
    moment = await scan(gm)
    assert moment.startswith(f"{wifi.url}/#/fight/{crypt.id}/replay?at=")
    await phone.go(moment)
    await expect(phone.log).to_contain_text("A bell rings")
    assert SECRET not in await phone.page.content()


async def test_each_of_a_campaigns_codes_opens_its_own_seat_in_the_next_fight(table, wifi, scan, marches):
    gm = await table.in_campaign(marches, "/players")

    async def invite(seat, device=DESKTOP):
        await gm.tap(seat)
        return await visit(wifi, await scan(gm), device)

    phone = await invite("Ann", PHONE)
    tv, overlay, second_gm = [await invite(seat) for seat in ("Spectator or TV", "Stream overlay", "Second GM")]
    await expect(phone.page.get_by_role("region", name="Ann")).to_contain_text("20/20")
    await second_gm.tap("Open The ghouls")
    await expect(second_gm.next).to_be_visible()

    await assert_seats(second_gm.seat, phone, tv, overlay, second_gm, hero="Ann")

    await second_gm.tap("Invite")
    await second_gm.tap("Bob", second_gm.dialog)
    latecomer = await visit(wifi, await scan(second_gm), PHONE)
    await expect(latecomer.desk.get_by_role("heading", name="Bob", exact=True)).to_be_visible()


async def test_a_code_is_drawn_again_for_an_address_that_the_gm_types(table, guests, scan, crypt):
    gm = await table.seated(crypt, color_scheme="dark")
    await gm.tap("Invite")
    await gm.tap("Wizard", gm.dialog)
    picture = gm.dialog.get_by_role("img")
    first = await picture.get_attribute("src")

    await gm.dialog.get_by_text("The phone can't open it?").click()
    await gm.fill({"Upcount's address": guests.url})
    await gm.press("Tab")
    await expect(picture).not_to_have_attribute("src", first)

    phone = await visit(guests, await scan(gm), PHONE)
    await expect(phone.cue).to_contain_text("What does Wizard do?")
