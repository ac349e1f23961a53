"""The systems and the games, described for clients that draw forms and boards."""

from functools import cache

from msgspec import inspect, structs

from upcount.rules.combat.descriptions import condition_does
from upcount.rules.combat.stats import PIVOT, SAVE_NUMBERS
from upcount.rules.games import GAMES, game_for
from upcount.rules.presets import PRESETS, ruleset_for
from upcount.rules.presets.switches import switched, switches_for
from upcount.rules.systems import SYSTEMS, name_of
from upcount_schemas.games import Game
from upcount_schemas.reflection import members_of
from upcount_schemas.rulesets import BaseRuleset
from upcount_schemas.sheets import ABOUT, Sheet
from upcount_schemas.systems import (
    Complement,
    ConditionDescription,
    FieldKind,
    GameDescription,
    SheetField,
    SwitchDescription,
    SystemDescription,
    Systems,
)

_COMPLEMENTS = {"ac": Complement("defense", PIVOT)}
_SPECIAL_KINDS: dict[str, FieldKind] = {"weapons": "weapons", "notes": "long_text", "hd": "text", "mastery": "text"}


@cache
def catalog() -> Systems:
    return Systems(tuple(map(_system, SYSTEMS)), tuple(describe_game(game_for(name)) for name in GAMES))


def describe_game(game: Game) -> GameDescription:
    conditions = tuple(
        ConditionDescription(name, condition_does(rule, rule.modifiers) or "") for name, rule in game.conditions.items()
    )
    return GameDescription(
        game.name, game.description, game.saves, set(game.saves).isdisjoint(SAVE_NUMBERS), conditions
    )


def _system(kind: type[BaseRuleset]) -> SystemDescription:
    system = SYSTEMS[kind]
    presets = tuple(name for name in PRESETS if isinstance(ruleset_for(name), kind))
    commands = tuple(str(command.__struct_config__.tag) for command in system.decisions)
    sheet = inspect.type_info(Sheet)
    assert isinstance(sheet, inspect.StructType)
    fields = tuple(filter(None, (_field(name_of(kind), field) for field in sheet.fields)))
    switches = tuple(
        SwitchDescription(name, rule.label, rule.help, switched(presets[0], [name]))
        for name, rule in switches_for(ruleset_for(presets[0])).items()
    )
    defaults = {key.encode_name: key.default for key in structs.fields(kind) if not key.required}
    return SystemDescription(
        name_of(kind), system.label, system.layout, system.unit, presets, commands, fields, switches, defaults
    )


def _field(system: str, field: inspect.Field) -> SheetField | None:
    about = ABOUT[field.name]
    own = system in about.systems or not (about.systems or about.game)
    games = () if own or not about.game else tuple(name for name in GAMES if getattr(game_for(name), about.game))
    if not about.help or not (own or about.converts or games):
        return None
    kind, options = _kind(field.type)
    kind, converted = _SPECIAL_KINDS.get(field.name, kind), about.converts and not own
    basic, complement = about.basic and not converted, _COMPLEMENTS.get(field.name)
    return SheetField(
        field.encode_name, about.label, about.help, kind, field.required, basic, converted, games, options, complement
    )


def _kind(shape: inspect.Type) -> tuple[FieldKind, tuple[str, ...]]:
    match [member for member in members_of(shape) if not isinstance(member, inspect.NoneType)]:
        case [inspect.BoolType()]:
            return "flag", ()
        case [inspect.IntType()]:
            return "number", ()
        case [inspect.StrType()]:
            return "text", ()
        case [inspect.IntType(), inspect.StrType()]:
            return "dice", ()
        case [inspect.VarTupleType(item_type=inspect.StrType() | inspect.LiteralType() as item)]:
            return "names", getattr(item, "values", ())
        case [inspect.DictType(key_type=key, value_type=inspect.IntType())]:
            return "numbers", getattr(key, "values", ())
    return "json", ()
