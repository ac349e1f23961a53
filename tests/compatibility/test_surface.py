"""Nothing that a release made public is gone, and nothing more is asked of its callers."""

from functools import cache
from itertools import chain
from pathlib import Path

import pytest

import upcount_client
from tests.compatibility import contract, javascript, packages, service
from tests.compatibility.checkout import ROOT
from tests.compatibility.surface import SOURCES, breaks, gathered, read
from tests.support.programs import lacking
from upcount import cli
from upcount.api import problems
from upcount_schemas import commands

KEPT = sorted(Path(__file__).parent.glob("*.txt"))
ALLOWED = {
    # Only in rounds, where 1.0.0 had no such event. Its clients read the null.
    "field Refocused.due has lost: never null",
}


@cache
def facts_of(source):
    return gathered(source.facts()).items()


def breaks_with(changed, kept=KEPT[0]):
    """`changed` has the facts to use in place of some sources' own."""
    if not (ROOT / "node_modules" / "typescript").exists():
        lacking("run `npm ci` first")
    now = gathered(chain.from_iterable(changed.get(source) or facts_of(source) for source in SOURCES))
    return set(breaks(read(kept.read_text(encoding="utf-8")), now)) - ALLOWED


@pytest.mark.parametrize("kept", KEPT, ids=lambda path: path.stem)
def test_a_program_written_against_a_release_keeps_working(kept):
    if found := breaks_with({}, kept):
        pytest.fail("\n".join(sorted(found)))


@pytest.mark.parametrize("path", ["/", "/js/upcount.js", "/js/types.d.ts", "/js/schema.d.ts"])
async def test_a_file_that_a_release_served_is_served(api, path):
    reply = await api.call("GET", path)
    assert reply.status == 200 and reply.body


def test_a_loss_in_the_document_is_found():
    document = contract.document()
    paths, schemas = document["paths"], document["components"]["schemas"]
    del paths["/v1/rulesets"]["get"], paths["/v1/imports"]["post"]["responses"]["201"]
    del schemas["State"]["properties"]["seed"]
    sending = paths["/v1/encounters/{id}/commands"]["post"]
    sending["parameters"] = [one for one in sending["parameters"] if one["name"] != "If-Match"]
    schemas["NewToken"]["properties"]["role"]["enum"].remove("spectator")
    schemas["Event"]["anyOf"].remove({"$ref": "#/components/schemas/Healed"})
    schemas["Problem"]["required"].remove("code")
    schemas["NewToken"]["required"].append("name")
    schemas["NewWeapon"]["required"].append("tags")
    assert breaks_with({contract: contract.facts(document)}) >= {
        "route GET /v1/rulesets is gone",
        "route POST /v1/imports reply 201 is gone",
        "field State.seed is gone",
        "route POST /v1/encounters/{id}/commands header If-Match is gone",
        'field NewToken.role has lost: "spectator"',
        "schema Event has lost: Healed",
        "field Problem.code has lost: always sent",
        "schema NewToken now requires name",
        "schema Weapon now requires tags",
    }


def test_a_loss_in_the_service_is_found(monkeypatch):
    serve = cli._upcount.get_command(None, "serve")
    monkeypatch.setattr(serve, "params", [one for one in serve.params if one.name != "lan"])
    monkeypatch.setattr(next(one for one in serve.params if one.name == "port"), "envvar", "PORT")
    monkeypatch.setitem(problems._STATUSES, "stale", 400)
    assert breaks_with({service: service.facts()}) == {
        "command upcount serve --lan is gone",
        "command upcount serve --port has lost: variable UPCOUNT_PORT",
        "error stale has lost: status 409",
    }


def test_a_loss_in_a_python_package_is_found(monkeypatch):
    monkeypatch.delattr(commands, "Heal")
    monkeypatch.delattr(upcount_client.Upcount, "rulesets")
    monkeypatch.setattr(upcount_client.Encounter, "choices", lambda self, actor: None)
    assert breaks_with({packages: packages.facts()}) == {
        "python upcount_schemas.commands.Heal is gone",
        "python upcount_client.Upcount.rulesets is gone",
        "python upcount_client.Encounter.choices now requires actor",
    }


def test_a_loss_in_javascript_is_found(tmp_path):
    renames = {"ifMatch": "version", "async rulesets(": "async presets(", '"unlinked"': '"left"', '"rolls"': '"dice"'}
    for path in (ROOT / "clients").rglob("*"):
        if path.suffix in (".js", ".ts", ".json"):
            source, copy = path.read_text(encoding="utf-8"), tmp_path / path.relative_to(ROOT)
            for old, new in renames.items():
                source = source.replace(old, new)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_text(source, encoding="utf-8")
    (tmp_path / "package.json").write_text('{"type": "module"}')
    assert breaks_with({javascript: javascript.facts(tmp_path)}) >= {
        "javascript Encounter.send has lost: 2 {ifMatch}",
        "javascript Upcount.rulesets is gone",
        "foundry hook upcount.unlinked is gone",
        "foundry setting upcount.rolls is gone",
    }
