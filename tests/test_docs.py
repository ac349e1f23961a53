"""The manual is true to the product."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from upcount.api.routes import ROUTES
from upcount.api.routing import CAMPAIGN, ENCOUNTER

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


@pytest.mark.parametrize("page", PAGES[1:], ids=lambda page: page.name)
def test_every_page_opens_by_saying_who_it_is_for(page):
    title, opening, *_ = page.read_text().split("\n\n")
    assert title.startswith("# ")
    assert opening.startswith("For ")


def test_the_api_page_lists_every_route():
    for page, stem, about_campaigns in [("api.md", ENCOUNTER, False), ("campaigns.md", CAMPAIGN, True)]:
        text = (ROOT / "docs" / page).read_text()
        routes = [route for route in ROUTES if ("campaign" in route.path) == about_campaigns]
        written = [f"`{route.method} {route.path.replace(stem, '…')}`" for route in routes]
        assert [route for route in written if route not in text] == []


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
@pytest.mark.parametrize("page", ["api.md", "campaigns.md"])
def test_the_opening_example_answers_as_its_comments_say(served, page):
    script = re.search(r"```sh\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)[1]
    environment = os.environ | {"URL": served.url, "KEY": served.admin_key, "no_proxy": "127.0.0.1"}
    ran = subprocess.run(["sh", "-ec", script], env=environment, capture_output=True, text=True, check=True)
    promised = re.findall(r"^# (.*)", script, re.MULTILINE)
    assert promised
    for answer, promise in zip(ran.stdout.splitlines(), promised, strict=True):
        assert promise in answer
