"""The two libraries have the same public names, and docs/clients.md has them all."""

import json
import re
import subprocess

import upcount_client
from tests.clients.hosts import NODE, ROOT

CLASSES = ("Upcount", "Encounter", "Campaign", "Stream")
# fetch holds no connection open, and JavaScript's updates are only types.
ONLY_IN_PYTHON = {"Upcount.close", "Update", "ViewUpdate"}

LISTING = f"""
import * as library from {json.dumps((ROOT / "clients/js/upcount.js").as_uri())};
const names = (of) =>
  of === Object.prototype ? [] : [...Object.getOwnPropertyNames(of), ...names(Object.getPrototypeOf(of))];
const members = (name) => names(library[name].prototype).map((member) => `${{name}}.${{member}}`);
console.log(JSON.stringify([...Object.keys(library), ...{json.dumps(CLASSES)}.flatMap(members)]));
"""


def in_python():
    members = (f"{name}.{member}" for name in CLASSES for member in dir(getattr(upcount_client, name)))
    return {*upcount_client.__all__, *(member for member in members if "._" not in member)}


def test_both_libraries_have_the_same_names():
    listed = json.loads(subprocess.check_output([NODE, "--input-type=module", "-e", LISTING], timeout=60))
    in_javascript = {re.sub(r"\b[a-z]\w*", snake_case, name) for name in listed if not name.endswith(".constructor")}
    assert in_javascript == in_python() - ONLY_IN_PYTHON


def snake_case(match):
    return re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", match[0])


def test_every_name_is_in_the_docs():
    docs = (ROOT / "docs/clients.md").read_text()
    assert [name for name in in_python() if not re.search(rf"`{name.rpartition('.')[2]}[`(]", docs)] == []
