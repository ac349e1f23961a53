"""The built-in monsters, heroes and spells, and `{from: ID}`."""

import re
import subprocess
import sys

import msgspec
import pytest

from scripts.bestiary.play import PRESETS, refusal_in_play
from tests.support.api import Api
from upcount.bestiary import MonsterIndex, copy_of
from upcount.bestiary.built_in import records
from upcount.files import read_encounter
from upcount.rules import play
from upcount.rules.choices import next_step
from upcount.rules.dice import seeded
from upcount_schemas.bestiary import Monster, MonsterSearch
from upcount_schemas.commands import Command
from upcount_schemas.encounters import NewEncounter


async def names(api, **query):
    return [monster["name"] for monster in (await api.get("/v1/bestiary", **query))["monsters"]]


async def test_search(api):
    assert await names(api, q="gho", game="5e") == ["Ghost", "Ghoul"]
    for typed in ("gohul", "ghuol", "ghooul", "GHOÚL"):
        assert (await names(api, q=typed, game="5e"))[:1] == ["Ghoul"]
    assert await names(api, q="giant ant", game="old-school") == ["Ant, Giant"]
    assert await names(api, kind="Undead", game="5e", min_level="0.25", max_level="0.25") == ["Skeleton", "Zombie"]
    assert await names(api, role="hero", game="5e") == ["Cleric", "Fighter", "Rogue", "Wizard"]
    assert await names(api, q="xyzzy") == await names(api, q="(*") == []


async def test_pages_and_credits(api):
    ids, cursor = [], ""
    while cursor is not None:
        page = await api.get("/v1/bestiary", game="5e", cursor=cursor, limit=200)
        ids, cursor = ids + [monster["id"] for monster in page["monsters"]], page["next"]
    assert len(ids) == len(set(ids)) == 334
    assert [credit["license"] for credit in page["credits"]] == ["CC BY 4.0"]
    assert "undead" in page["kinds"]
    assert (await Api(api.http, "wrong").call("GET", "/v1/bestiary")).status == 401


async def test_a_ghoul_paralyzes_in_both_games(api):
    new, old = [await api.get(f"/v1/bestiary/{game}-ghoul") for game in ("5e", "old-school")]
    assert "side" not in new and (new["hp"], new["defense"], old["hd"], old["defense"]) == (22, 12, 2, 14)
    paralysis = {"name": "paralyzed", "rounds": 10, "repeat_save": True}
    assert new["abilities"][0]["save"] == {"stat": "con", "dc": 10, "conditions": [paralysis]}
    assert old["abilities"][0]["routine"] == ["Claw", "Claw", "Bite"]
    assert old["abilities"][1]["save"] == {
        "stat": "paralysis",
        "conditions": [{"name": "paralyzed", "rounds": "2d8*60"}],
    }
    assert (await api.call("GET", "/v1/bestiary/nothing")).refusal == (404, "not_found")


async def test_a_spell_has_its_casters_figures(api):
    async def ability(**query):
        return (await api.get("/v1/spells", **query))["spells"][0]["ability"]

    fireball = await ability(q="firebal", game="5e", dc=15)
    assert fireball["save"] == {"stat": "dex", "dc": 15, "damage": ["8d6 fire"], "half": True}
    assert (fireball["kind"], fireball["targets"], fireball["uses"]) == ("spell", "many", {"slot 3": 1})
    assert (await ability(q="cure wounds", game="5e", modifier=4))["heal"] == "1d8+4"
    old = await ability(q="fireball", game="old-school", caster_level=7)
    assert old["save"] == {"stat": "spells", "damage": ["7d6 fire"], "half": True}


async def test_a_copy_joins_with_its_own_fields_over_the_monsters(api):
    ghouls = {"from": "5e-ghoul", "side": "dead", "quantity": 2, "hp": 30}
    gm = await api.create({"name": "Crypt", "ruleset": "incrementing", "combatants": [ghouls]})
    await gm.send({"type": "join", "combatant": {"from": "5e-wolf", "side": "dead", "name": "Fang", "abilities": []}})
    sheets = [event["sheet"] for event in await gm.events() if event["type"] == "joined"]
    assert [(each["name"], each["hp"], len(each.get("abilities", ()))) for each in sheets] == [
        ("Ghoul 1", 30, 2),
        ("Ghoul 2", 30, 2),
        ("Fang", 11, 0),
    ]
    refused = await gm.attempt({"type": "join", "combatant": {"from": "ghoul", "side": "dead"}})
    assert refused.refusal == (400, "invalid_request") and '"5e-ghoul"' in refused.json["detail"]


def test_a_copy_in_a_file():
    (wolf,) = read_encounter(b"- {from: 5e-wolf, Side: pack, AC: 4}", "a.yaml").combatants
    assert (wolf.name, wolf.side, wolf.hp, wolf.ac, wolf.defense) == ("Wolf", "pack", 11, 4, None)


def test_a_campaigns_own_monsters_are_searched_alike():
    index = MonsterIndex({"a": Monster(name="Fen Wight", hd="1/2", ac=6), "b": Monster(name="Fen Imp")})
    (found,) = index.page(MonsterSearch(q="fen", max_level=1, game="5e")).monsters
    assert (found.id, found.level, found.level_text, found.defense) == ("a", 0.5, "HD 1/2", 13)


@pytest.mark.parametrize("source", ["SRD 5.1", "Basic Fantasy"])
def test_the_data_has_no_sentence_of_its_source(source):
    name = r"[^.,:]{1,70}"
    ours = rf"See {source}\.|{source} has more\.|(Look up in {source}: {name}(, {name})*\.)? ?(It comes in several .*)?"
    sheets = [record.sheet for record in records("monster").values() if record.source == source]
    texts = [
        text for sheet in sheets for text in (sheet.notes, *(each.text for each in sheet.abilities if not each.kind))
    ]
    assert len(sheets) > 250
    assert [text for text in texts if text and not re.fullmatch(ours, text)] == []


def test_the_data_isnt_loaded_at_the_start():
    code = "import upcount.server; from upcount.bestiary.built_in import records; print(records.cache_info().currsize)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "0\n"


@pytest.mark.parametrize("preset", PRESETS)
def test_every_monster_joins_and_some_are_played_out(preset):
    """`scripts/bestiary/coverage.py` plays them all to the end."""
    for number, (id, record) in enumerate(records("monster").items()):
        assert refusal_in_play(id, record.game, preset, taps=200 if number % 40 == 0 else 0) is None, id


def test_figures_that_a_source_misprints_or_gives_in_prose():
    sheets = {id: record.sheet for id, record in records("monster").items()}
    assert [sheets[id].abilities[1].attack.bonus for id in ("5e-kraken", "5e-purple-worm")] == [17, 14]
    assert sheets["old-school-dragon-mountain-red-dragon"].resources == {"breath": 10}
    assert sheets["old-school-vampire"].immune == ("asleep", "charmed", "held")


@pytest.mark.parametrize("game", ["5e", "old-school"])
@pytest.mark.parametrize("preset", PRESETS)
def test_next_alone_has_ghouls_paralyze(game, preset):
    victim = {"name": "Ann", "side": "party", "hp": 900, "defense": 1, "saves": {"con": -20, "paralysis": 20}}
    ghouls = copy_of({"from": f"{game}-ghoul", "side": "dead", "quantity": 3, "hp": 900})
    new = {"name": "A", "ruleset": {"extends": preset, "game": game}, "combatants": [victim, ghouls]}
    played = play.create(msgspec.convert(new, NewEncounter), seed_hash="")
    for step in range(2, 40):
        commands = msgspec.convert(next_step(played.fight).commands, list[Command])
        played = play.play(played.fight, commands, step=step, source=seeded("ghouls"), draws=played.draws)
        if "paralyzed" in str(played.fight.combatants["ann"].conditions):
            return
    pytest.fail("Nobody was paralyzed.")
