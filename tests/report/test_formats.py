"""A report in each format, with names that stay text."""

import csv
import io
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from tests.support.api import DUEL, START
from upcount_client import Upcount

NAMES = ["=1+1", " @sum", "-2", "a;=1+1", '<img src=x onerror="document.title=1">', "a|b *c* [d](e)", "x\n\x01y", "Zoë"]


@pytest.fixture
async def gm(api):
    combatants = [{"id": f"c{place}", "name": name, "side": "+side"} for place, name in enumerate(NAMES)]
    gm = await api.create({"name": "</title><b>", "ruleset": "incrementing", "combatants": combatants})
    declare = {"type": "declare", "actor": "c0", "action": "spell", "label": "<script>", "target": "c4"}
    await gm.send({"type": "start"}, declare, {"type": "advance", "force": True})
    return gm


async def fetch(seat, format):
    reply = await seat.call("GET", "/report", format=format)
    assert reply.status == 200, reply.body
    return reply.body.decode("utf-8-sig")


async def test_no_cell_of_the_csv_is_a_formula(gm):
    rows = list(csv.DictReader(io.StringIO(await fetch(gm, "csv"))))
    assert [row["name"].replace(" ", "") for row in rows[:4]] == ["'=1+1", "'@sum", "'-2", "a;'=1+1"]
    assert (rows[-1]["name"], rows[-1]["side"], rows[-1]["actions"], rows[-1]["luck"]) == ("Zoë", "'+side", "0", "")


async def test_markdown_has_names_as_text(gm):
    tokens = MarkdownIt("commonmark").enable("table").parse(await fetch(gm, "markdown"))
    inline = [child for token in tokens for child in token.children or ()]
    assert {child.type for child in inline} == {"text"}
    assert {NAMES[4], NAMES[5], "</title><b>"} <= {child.content for child in inline}


async def test_the_picture_is_valid_xml_with_names_as_text(gm):
    picture = ElementTree.fromstring(await fetch(gm, "svg"))
    assert {node.tag.split("}")[1] for node in picture.iter()} <= {"svg", "title", "rect", "path", "text", "g"}
    assert NAMES[4] in picture.itertext()


async def test_the_page_shows_names_as_text_and_loads_nothing(gm, browser):
    reply = await gm.call("GET", "/report", format="html")
    assert "default-src 'none'" in reply.headers["Content-Security-Policy"]
    page = await browser.new_page()
    await page.set_content(reply.body.decode())
    assert await page.title() == "</title><b>: report"
    assert NAMES[4] in await page.locator("tbody th").all_inner_texts()
    assert await page.locator("img, script, b, link").count() == 0
    assert await page.get_by_role("img", name="Swimlanes of </title><b>").is_visible()


@pytest.mark.parametrize("format", ["json", "markdown", "csv", "svg", "html"])
async def test_an_empty_fight_and_a_far_count_are_reported(api, format):
    assert await fetch(await api.create({"name": "Empty", "ruleset": "coop"}), format)
    gm = await api.create(DUEL)
    await gm.send(START, {"type": "advance", "force": True, "to": 1_000_000})
    assert len(await fetch(gm, format)) < 50_000


async def test_an_unknown_format_names_the_others(gm):
    reply = await gm.call("GET", "/report", format="pdf")
    assert reply.refusal == (400, "invalid_request")
    assert "markdown" in reply.json["detail"]


async def test_the_python_client(api, gm):
    async with Upcount(api.url, gm.token) as client:
        assert (await client.encounter(gm.id).report()).combatants[-1].name == "Zoë"
        assert (await client.encounter(gm.id).report_as("svg")).startswith("<svg")


async def test_on_a_phone_the_names_stay_in_view_as_the_page_scrolls(demo, browser):
    page = await browser.new_page(viewport={"width": 390, "height": 700})
    await page.set_content(await fetch(await demo("skeletons"), "html"))
    assert await page.evaluate("document.documentElement.scrollWidth") == 390
    for card in await page.get_by_role("region").all():
        assert await card.evaluate("card => (card.scrollLeft = 400, card.scrollLeft)") == 400
        name = card.locator("text, th").filter(has_text="Wizard").last
        assert 0 < (await name.bounding_box())["x"] < 40
