"""How the web table's files are sent and cached."""

import re
import shutil

import pytest

from upcount import assets


@pytest.fixture
def table(tmp_path, monkeypatch):
    """A copy of the table's folder, which the service then serves."""
    for name in ("table", "js"):
        shutil.copytree(assets.folder(name), tmp_path / name)
    monkeypatch.setattr(assets, "folder", lambda name: tmp_path / name)
    return tmp_path / "table"


async def text_of(api, path):
    return await (await api.http.get(path)).text()


async def folder_of(api):
    [folder] = set(re.findall(r'"(static/\w+)/', await text_of(api, "/")))
    return f"/{folder}"


@pytest.mark.parametrize(("accepted", "encoding"), [("gzip, br", "gzip"), ("identity", None)])
async def test_a_module_is_sent_as_written_and_may_be_kept_for_good(api, accepted, encoding):
    reply = await api.http.get(f"{await folder_of(api)}/js/upcount.js", headers={"Accept-Encoding": accepted})

    assert await reply.text() == (assets.folder("js") / "upcount.js").read_text("utf-8")
    assert (reply.headers.get("Content-Encoding"), reply.headers["Vary"]) == (encoding, "Accept-Encoding")
    assert "immutable" in reply.headers["Cache-Control"]


@pytest.mark.parametrize("path", ["/", "/table/main.js", "/table/styles/base.css", "/js/upcount.js"])
async def test_what_has_no_version_in_its_address_is_checked_each_time(api, path):
    reply = await api.http.get(path)

    assert (reply.status, reply.headers["Cache-Control"]) == (200, "no-cache")


@pytest.mark.parametrize(("edited", "served"), [("ui/dom.js", "ui/dom.js"), ("styles/desk.css", "styles/all.css")])
async def test_a_changed_file_gets_a_new_address_and_is_never_sent_from_the_old(api, table, edited, served):
    old = await folder_of(api)
    with (table / edited).open("a") as file:
        file.write("/* An upgrade. */\n")
    new = await folder_of(api)

    assert "An upgrade." in await text_of(api, f"{new}/table/{served}")
    refusal = await api.http.get(f"{old}/table/{served}")
    assert (refusal.status, refusal.headers["Cache-Control"]) == (404, "no-store")


async def test_replicas_agree_on_the_address_wherever_and_whenever_they_were_installed(api, request):
    here = await folder_of(api)
    request.getfixturevalue("table")

    assert await folder_of(api) == here


async def test_one_stylesheet_holds_them_all(api):
    sent = await text_of(api, f"{await folder_of(api)}/table/styles/all.css")

    sheets = (assets.folder("table") / "styles").glob("*.css")
    assert [sheet.name for sheet in sheets if sheet.read_text("utf-8") not in sent] == ["all.css"]
    assert "@import" not in sent


async def test_a_module_that_is_missing_spoils_only_the_pages_that_import_it(api, table):
    (table / "pages/demos.js").unlink()

    assert (await api.http.get(f"{await folder_of(api)}/table/pages/demos.js")).status == 404
