"""The service describes its systems and games."""

from msgspec.structs import fields

from upcount_schemas.sheets import ABOUT, About, Sheet


def test_every_field_of_a_sheet_says_what_it_is_and_who_may_see_it():
    assert list(ABOUT) == [field.name for field in fields(Sheet)]
    assert all(isinstance(about, About) and about.label for about in ABOUT.values())
    assert About("A new field").seen == "gm"


async def test_each_system_says_how_to_draw_it_and_what_its_sheet_holds(api):
    api.token = ""
    systems = {system["name"]: system for system in (await api.get("/v1/systems"))["systems"]}
    assert {name: (one["layout"], one["unit"]) for name, one in systems.items()} == {
        "count": ("timeline", "tick"),
        "coop": ("turns", "round"),
        "plain": ("turns", "round"),
    }
    count = {field["name"]: field for field in systems["count"]["fields"]}
    assert (count["ac"]["converted"], count["hd"]["games"], "luck" in count) == (True, ["old-school"], False)
    assert [count[name]["kind"] for name in ("hp", "swift", "resists", "saves", "damage", "abilities")] == [
        *("number", "flag", "names", "numbers", "dice", "json")
    ]
    assert {name: [switch["name"] for switch in one["switches"]] for name, one in systems.items()} == {
        "count": ["variable_costs", "class_costs"],
        "coop": ["dex_pools"],
        "plain": ["side_initiative"],
    }
    assert systems["coop"]["switches"][0]["ruleset"]["pool_ability"] == "dex"
    assert systems["count"]["defaults"] == {"ticks_per_round": 6, "follow_up": 1, "game": None, "convert_stats": False}
    assert systems["plain"]["rulesets"] == ["plain", "plain-sides"]
    assert "wait" in systems["count"]["commands"] and "wait" not in systems["plain"]["commands"]


async def test_each_game_says_what_its_conditions_do(api):
    games = {game["name"]: game for game in (await api.get("/v1/systems"))["games"]}
    assert {"name": "asleep", "does": "can't act; ends on damage"} in games["old-school"]["conditions"]
    assert (await api.get("/v1/games/5E"))["critical_hits"] is True
