"""From a file's bytes and name to an encounter, to monsters, to scenarios or to a ruleset."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated, Any

from msgspec import Meta, structs

from upcount.files.coercion import coerce
from upcount.files.documents import from_json, from_toml, from_yaml
from upcount.files.roster import read_roster
from upcount.files.statblocks.drafts import (
    NO_STAT_BLOCK,
    check_count,
    stat_blocks_in,
    stat_blocks_in_json,
    stat_blocks_in_text,
)
from upcount.files.statblocks.sheets import MONSTERS
from upcount.files.tables import csv_rows, has_header, workbook_rows
from upcount.files.written import BadFile, TooLarge, Tree, Written, fault, normalized
from upcount_schemas.bestiary import MAX_LIBRARY_BYTES, MAX_LIBRARY_MONSTERS, GameName, Monster
from upcount_schemas.commands import Command
from upcount_schemas.drafts import EncounterDraft
from upcount_schemas.encounters import NewCoop, NewEncounter
from upcount_schemas.sheets import NewCombatant
from upcount_schemas.stored import to_stored
from upcount_schemas.values import MAX_COMBATANTS, MAX_COMMANDS, MAX_REQUEST_BYTES, Input, Name, TableDice

MAX_FILE_BYTES = MAX_REQUEST_BYTES

_DOCUMENTS: dict[str, Callable[[str], list[Tree]]] = {
    "yaml": from_yaml,
    "yml": from_yaml,
    "json": from_json,
    "toml": from_toml,
}
_TEXTS = ("csv", "tsv", "txt", "md", "markdown")
_WORKBOOKS = ("xlsx", "xlsm", "ods")
_OTHER_WORKBOOKS = ("xls", "numbers")


class ScenarioStep(Input, frozen=True):
    """`expect` maps dotted paths in the state to values. `refuse` is the code that the step must be refused with."""

    do: Command | Annotated[tuple[Command, ...], Meta(min_length=1, max_length=MAX_COMMANDS)]
    expect: dict[str, Any] = {}
    refuse: Name | None = None


class Scenario(Input, frozen=True):
    """A fight written out step by step."""

    encounter: NewEncounter
    steps: tuple[ScenarioStep, ...] = ()
    name: str | None = None


class _EncounterFile(Input, frozen=True):
    """A file may leave the name and the ruleset to whoever opens it."""

    name: Name | None = None
    ruleset: Name | dict[str, Any] | None = None
    combatants: Annotated[tuple[NewCombatant, ...], Meta(max_length=MAX_COMBATANTS)] = ()
    coops: Annotated[tuple[NewCoop, ...], Meta(max_length=MAX_COMBATANTS)] = ()
    table_dice: TableDice | None = None
    party: Name | None = None


def read_encounter(data: bytes, filename: str, game: GameName | None = None) -> EncounterDraft:
    """Read an encounter, the encounter of a scenario, a roster or stat blocks. Raises `BadFile`.

    `game` settles what a file leaves open, such as which way up its armor classes are.
    """
    with _errors_naming(filename):
        draft = _read(data, _extension(filename), game, for_library=False)
        return structs.replace(draft, combatants=_with_one_spelling_per_side(draft.combatants))


def read_monsters(data: bytes, filename: str, game: GameName | None = None) -> tuple[list[Monster], list[str]]:
    """Read the same files for a library: more monsters, with no sides. Also gives warnings. Raises `BadFile`."""
    with _errors_naming(filename):
        draft = _read(data, _extension(filename), game, for_library=True)
    previews = zip(draft.combatants, draft.previews, strict=False)
    unclear = [f"{combatant.name}: {doubt}" for combatant, preview in previews for doubt in preview.unclear]
    return [to_stored(combatant, Monster) for combatant in draft.combatants], [*draft.warnings, *unclear]


def is_workbook(filename: str) -> bool:
    return filename.lower().rpartition(".")[2] in _WORKBOOKS


def read_scenarios(data: bytes, filename: str) -> list[Scenario]:
    """Read each document of a file, or each item where it is a list, as a scenario. Raises `BadFile`."""
    with _errors_naming(filename):
        extension = _extension(filename)
        documents = _documents(_text(data), extension) if extension in _DOCUMENTS else []
        trees = [tree for document in documents for tree in (document if isinstance(document, list) else [document])]
        if not any(map(_is_scenario, trees)):
            raise BadFile('It has no "encounter" and "steps", so there is nothing to play. Open it with `upcount new`.')
        return [coerce(tree, Scenario) for tree in trees]


def read_ruleset(data: bytes, filename: str) -> str | dict[str, Any]:
    """Read `{extends: PRESET, ...}`, or the ruleset of an encounter. Raises `BadFile`."""
    with _errors_naming(filename):
        extension = _extension(filename)
        documents = _documents(_text(data), extension) if extension in _DOCUMENTS else []
        ruleset = _draft(documents).ruleset if documents else None
        if ruleset is None:
            raise BadFile('It has no ruleset. Begin one with "extends", naming a preset.')
        return ruleset


def _read(data: bytes, extension: str, game: GameName | None, *, for_library: bool) -> EncounterDraft:
    limit = MAX_LIBRARY_MONSTERS if for_library else MAX_COMBATANTS
    _check_size(data, MAX_LIBRARY_BYTES if for_library or extension == "json" else MAX_FILE_BYTES)
    if extension in _WORKBOOKS:
        rows, warnings = workbook_rows(data)
        draft = read_roster(rows, limit, game=game, skips_bad_rows=for_library)
        return structs.replace(draft, warnings=(*warnings, *draft.warnings))
    text = _text(data, MAX_LIBRARY_BYTES)
    if extension in _TEXTS:
        is_table = extension in ("csv", "tsv") or (extension == "txt" and has_header(text))
        blocks = None if is_table else stat_blocks_in_text(text, limit, game)
        if blocks is None and not is_table and extension != "txt":
            raise BadFile(NO_STAT_BLOCK)
        return blocks or _roster(text, limit, game, is_table=is_table, for_library=for_library)
    if extension == "json" and (blocks := stat_blocks_in_json(text, limit, game)):
        return blocks
    if not for_library:
        _check_size(data, MAX_FILE_BYTES)
    documents = _documents(text, extension)
    if blocks := stat_blocks_in(documents, limit, game):
        return blocks
    return _library(documents) if for_library else _draft(documents)


def _roster(text: str, limit: int, game: GameName | None, *, is_table: bool, for_library: bool) -> EncounterDraft:
    try:
        rows = csv_rows(text)
    except BadFile as error:
        raise error if is_table else BadFile(f"{error} {NO_STAT_BLOCK}") from None
    return read_roster(rows, limit, game=game, skips_bad_rows=for_library)


def _library(documents: list[Tree]) -> EncounterDraft:
    """Upcount's own sheets, which need no side here."""
    rows = documents[0]
    if isinstance(rows, dict):
        rows = rows.get(Written("combatants")) or rows.get(Written("monsters")) or [rows]
    if len(documents) > 1 or not isinstance(rows, list) or any(map(_is_scenario, rows)):
        return _draft(documents)
    check_count(len(rows), MAX_LIBRARY_MONSTERS)
    monsters, warnings = [], []
    for number, row in enumerate(rows, 1):
        if isinstance(row, dict) and "side" not in map(normalized, row):
            row[Written("side")] = Written(MONSTERS)
        try:
            monsters.append(coerce(row, NewCombatant))
        except BadFile as error:
            warnings.append(f"Monster {number} was left out: {error}")
    if not monsters:
        raise BadFile(warnings[0] if warnings else "It has no monsters.")
    return EncounterDraft(tuple(monsters), (), warnings=tuple(warnings))


@contextmanager
def _errors_naming(filename: str) -> Iterator[None]:
    try:
        yield
    except BadFile as error:
        joint = ", " if re.match(r"(line|row) \d|`", str(error)) else ": "
        raise type(error)(f"{filename}{joint}{error}") from None


def _extension(filename: str) -> str:
    *_, inner, extension = ["", "", *filename.lower().split(".")[1:]]
    if extension == "txt" and inner in _DOCUMENTS:  # Notepad adds it
        return inner
    if extension in _OTHER_WORKBOOKS:
        raise BadFile('This kind of workbook isn\'t read. Save the sheet as .xlsx or "CSV UTF-8", and use that file.')
    if extension not in (*_DOCUMENTS, *_TEXTS, *_WORKBOOKS):
        raise BadFile(
            "Its name should end in .yaml, .json or .toml, in .csv, .xlsx or .ods for a roster, "
            "or in .txt or .md for a stat block."
        )
    return extension


def _check_size(data: bytes, limit: int) -> None:
    if len(data) > limit:
        raise TooLarge(f"It is larger than {limit >> 20} MB. That is the limit.")


def _text(data: bytes, limit: int = MAX_FILE_BYTES) -> str:
    _check_size(data, limit)
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise fault(
            f"line {line}",
            'This isn\'t Unicode text, so its letters could be misread. Save it as UTF-8 (in Excel, "CSV UTF-8").',
        ) from None
    if not text.strip():
        raise BadFile("It is empty.")
    return re.sub(r"\r\n?", "\n", unicodedata.normalize("NFC", text)).replace("\N{NO-BREAK SPACE}", " ")


def _documents(text: str, extension: str) -> list[Tree]:
    documents: list[Tree] = [tree for tree in _DOCUMENTS[extension](text) if tree]
    if not documents:
        raise BadFile("It is empty.")
    return documents


def _is_scenario(tree: Tree) -> bool:
    return isinstance(tree, dict) and any(normalized(key) in ("encounter", "steps") for key in tree)


def _draft(documents: list[Tree]) -> EncounterDraft:
    if len(documents) == 1 and isinstance(ruleset := documents[0], dict) and "extends" in map(normalized, ruleset):
        documents = [{Written("ruleset"): ruleset}]
    if len(documents) == 1 and isinstance(items := documents[0], list):
        documents = items if any(map(_is_scenario, items)) else [{Written("combatants"): items}]
    if len(documents) > 1:
        raise BadFile(f"It holds {len(documents)} fights. Keep the one that you want, in a file of its own.")
    tree = documents[0]
    found = coerce(tree, Scenario).encounter if _is_scenario(tree) else coerce(tree, _EncounterFile)
    return EncounterDraft(found.combatants, found.coops, found.name, found.ruleset, found.table_dice, party=found.party)


def _with_one_spelling_per_side(combatants: tuple[NewCombatant, ...]) -> tuple[NewCombatant, ...]:
    """`Party` among rows of `party` is a slip, not a third side: each side takes its commonest spelling."""

    def form(side: str) -> str:
        return unicodedata.normalize("NFKC", side).casefold().rstrip(".")

    spellings: dict[str, str] = {}
    for side, _ in Counter(combatant.side for combatant in combatants).most_common():
        spellings.setdefault(form(side), side)
    return tuple(structs.replace(combatant, side=spellings[form(combatant.side)]) for combatant in combatants)
