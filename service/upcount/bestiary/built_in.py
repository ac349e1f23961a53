"""The data files beside this one, which `scripts/bestiary/build.py` writes. NOTICE has their licences."""

from functools import cache
from importlib.resources import files
from typing import Literal, TypeVar

import msgspec

from upcount.bestiary.monsters import MonsterIndex
from upcount.bestiary.names import words_of
from upcount_schemas.bestiary import Credit, GameName, Monster

T = TypeVar("T")

SRD, BASIC_FANTASY, UPCOUNT = "SRD 5.1", "Basic Fantasy", "Upcount"
CREDITS = (
    Credit(
        SRD,
        'This work includes material taken from the System Reference Document 5.1 ("SRD 5.1") by Wizards of the Coast '
        "LLC, available at https://dnd.wizards.com/resources/systems-reference-document. The SRD 5.1 is licensed under "
        "the Creative Commons Attribution 4.0 International License, available at "
        "https://creativecommons.org/licenses/by/4.0/legalcode.",
        "CC BY 4.0",
        "https://creativecommons.org/licenses/by/4.0/",
    ),
    Credit(
        BASIC_FANTASY,
        "Names and figures adapted from the Basic Fantasy Role-Playing Game, Copyright © 2006-2025 Chris Gonnerman, "
        "https://www.basicfantasy.org, under CC BY-SA 4.0.",
        "CC BY-SA 4.0",
        "https://creativecommons.org/licenses/by-sa/4.0/",
    ),
)
_FILES = {"monster": ("srd-monsters", "basic-fantasy-monsters"), "hero": ("heroes",)}


class BuiltInMonster(msgspec.Struct, frozen=True):
    """A line of a data file."""

    id: str
    game: GameName
    source: str
    sheet: Monster


def read_data(name: str, line: type[T]) -> list[T]:
    return msgspec.json.Decoder(line).decode_lines(files(__package__).joinpath("data", f"{name}.jsonl").read_bytes())


@cache
def records(role: Literal["monster", "hero"]) -> dict[str, BuiltInMonster]:
    return {record.id: record for name in _FILES[role] for record in read_data(name, BuiltInMonster)}


@cache
def built_in_monsters(role: Literal["monster", "hero"] = "monster") -> MonsterIndex:
    found = records(role).values()
    origins = {record.id: (record.game, record.source) for record in found}
    return MonsterIndex({record.id: record.sheet for record in found}, origins, CREDITS)


def built_in_monster(id: str) -> Monster | None:
    record = records("monster").get(id) or records("hero").get(id)
    return record.sheet if record else None


def monster_named(name: str, game: GameName) -> Monster | None:
    return built_in_monster(id_for(name, game))


def id_for(name: str, game: GameName) -> str:
    return "-".join([game, *words_of(name)])
