"""The rulesets that ship, as the data files beside this one, and a GM's extensions of them."""

from functools import cache
from importlib.resources import files
from typing import Any

import msgspec

from upcount.rules import merging
from upcount.rules.games import written_game
from upcount.rules.names import fold, hint, spelling
from upcount.rules.refusal import Refused
from upcount.shapes import BadShape, convert
from upcount_schemas.abilities import ConditionRule
from upcount_schemas.rulesets import ActionRule, ReactionRule, Ruleset
from upcount_schemas.sheets import Weapon
from upcount_schemas.stored import limited, to_stored
from upcount_schemas.values import MAX_NAME

PRESETS = ("incrementing", "incrementing-variable", "incrementing-classes", "coop", "plain", "plain-sides")

_NAMED_MAPS = ("actions", "weapons", "reactions", "class_costs", "class_aliases", "masteries")


def ruleset_for(wanted: str | dict[str, Any]) -> Ruleset:
    """A preset by its name, or `{extends: PRESET, ...}` merged over that preset."""
    if isinstance(wanted, str):
        return _preset(_preset_name(wanted))
    merged = _extended(wanted)
    shape = type(_preset(_preset_name(wanted["extends"])))
    try:
        _check_entries(merged)
        ruleset: Ruleset = to_stored(convert(merged, limited(shape), at="ruleset"), shape)
    except BadShape as problem:
        raise Refused("invalid_request", str(problem)) from None
    return ruleset


def _check_entries(merged: dict[str, Any]) -> None:
    """One at a time, since a fault in a whole map is told without the name of its entry."""
    for key, shape in (("actions", ActionRule), ("weapons", Weapon), ("reactions", ReactionRule)):
        entries = merged.get(key)
        for name, entry in entries.items() if isinstance(entries, dict) else ():
            convert(entry, limited(shape), at=f"ruleset.{key}.{name[:MAX_NAME]}")
    conditions = merged.get("game", {}).get("conditions")
    for name, rule in conditions.items() if isinstance(conditions, dict) else ():
        convert(rule, limited(ConditionRule), at=f"ruleset.game.conditions.{str(name)[:MAX_NAME]}")


def _preset_name(written: object) -> str:
    name = spelling(written, PRESETS) if isinstance(written, str) else None
    if name is None:
        shown = str(written)[:MAX_NAME]
        raise Refused("unknown_ruleset", f'There is no ruleset "{shown}".{hint(shown, PRESETS)}')
    return name


@cache
def _preset(name: str) -> Ruleset:
    ruleset: Ruleset = convert(_written(name), Ruleset)
    return ruleset


@cache
def _written(name: str) -> dict[str, Any]:
    data: dict[str, Any] = msgspec.yaml.decode(files(__name__).joinpath(f"{name}.yaml").read_bytes())
    return _extended(data) if "extends" in data else _with_named_weapons(data)


def _extended(extension: dict[str, Any]) -> dict[str, Any]:
    if "extends" not in extension:
        raise Refused("invalid_request", f"A ruleset needs `extends`, naming one of: {', '.join(PRESETS)}.")
    changes = {key: value for key, value in extension.items() if key != "extends"}
    preset = _written(_preset_name(extension["extends"]))
    for key in _NAMED_MAPS:
        if isinstance(changes.get(key), dict):
            changes[key] = {fold(name): value for name, value in changes[key].items()}
    game = changes.pop("game", None)
    merged = merging.merged(preset, changes) | ({} if game is None else {"game": written_game(game)})
    return _with_named_weapons(_with_usual_classes(merged, preset, changes))


def _with_usual_classes(merged: dict[str, Any], preset: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """Costs written for a `rogue` are the thief's."""
    aliases, costs = merged.get("class_aliases"), changes.get("class_costs")
    if not isinstance(aliases, dict):
        return merged
    aliases = {alias: fold(name) if isinstance(name, str) else name for alias, name in aliases.items()}
    if isinstance(costs, dict):
        usual = {str(aliases.get(name, name)): cost for name, cost in costs.items()}
        merged = {**merged, "class_costs": merging.merged(preset.get("class_costs"), usual, depth=1)}
    return {**merged, "class_aliases": aliases}


def _with_named_weapons(data: dict[str, Any]) -> dict[str, Any]:
    """A ruleset's weapon takes its name from its key."""
    weapons = data.get("weapons")
    if not isinstance(weapons, dict):
        return data
    named = {key: {"name": key, **weapon} if isinstance(weapon, dict) else weapon for key, weapon in weapons.items()}
    return {**data, "weapons": named}
