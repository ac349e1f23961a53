"""A block of either game as a combatant, with its preview."""

from typing import Any, NamedTuple

import msgspec

from upcount import shapes
from upcount.files.statblocks.block import Block, Fields, Reading, first_number, plain
from upcount.files.statblocks.fifth import read_fifth
from upcount.files.statblocks.old_school import read_old_school
from upcount.files.statblocks.preview import automated
from upcount.files.written import BadFile
from upcount_schemas.bestiary import GameName
from upcount_schemas.drafts import StatBlockPreview
from upcount_schemas.sheets import NewCombatant
from upcount_schemas.values import MAX_NOTE, MAX_SHEET_BYTES

MONSTERS, PARTY = "monsters", "party"

_UNNAMED = "Monster"
_MAX_PARAGRAPHS = 100
_LONGEST_FIGURE = 400
_ROOM_TO_JOIN = 1024
_DISABLING = {"paralyzed", "petrified", "stunned", "unconscious", "asleep"}


class ReadBlock(NamedTuple):
    combatant: NewCombatant
    preview: StatBlockPreview


def read_block(block: Block, game: GameName | None = None) -> ReadBlock:
    """`game` is used where the block doesn't show its own. Raises `BadFile`."""
    if len(block.paragraphs) > _MAX_PARAGRAPHS:
        raise BadFile(f"It has more than {_MAX_PARAGRAPHS} traits and actions. That is the limit.")
    block.figures = {name: plain(text[:_LONGEST_FIGURE]).strip() for name, text in block.figures.items() if text}
    block.paragraphs = [
        paragraph._replace(name=plain(paragraph.name[:_LONGEST_FIGURE]), text=plain(paragraph.text[: 2 * MAX_NOTE]))
        for paragraph in block.paragraphs
    ]
    block.description = plain(block.description[: 4 * MAX_NOTE])
    name = plain(block.name[:_LONGEST_FIGURE])
    reading = Reading({"name": name or _UNNAMED, "side": PARTY if block.is_player else MONSTERS}, [], [*block.unclear])
    is_old_school = (block.game or _game_of(block) or game) == "old-school"
    (read_old_school if is_old_school else read_fifth)(block, reading)

    sheet = reading.sheet
    sheet["quantity"] = first_number(block.figures.get("quantity", ""))
    paragraphs = {
        f"{paragraph.name}: {paragraph.text}" for paragraph in block.paragraphs if paragraph.section != "trait"
    }
    kept = [line for line in reading.as_text if line not in paragraphs]
    sheet["notes"] = "\n".join(filter(None, (*kept, *block.other, block.description)))
    _lead_with_disabling_attack(sheet.get("abilities", []))
    _note_what_is_missing(name, reading)
    _shorten(reading)
    try:
        combatant: NewCombatant = shapes.convert(_without_blanks(sheet), NewCombatant)
    except shapes.BadShape as error:
        raise BadFile(str(error)) from None
    preview = StatBlockPreview(
        automated(combatant), *(tuple(dict.fromkeys(each)) for each in (reading.as_text, reading.unclear))
    )
    return ReadBlock(combatant, preview)


def _game_of(block: Block) -> GameName | None:
    if block.figures.keys() & {"thac0", "morale", "attacks", "damage"} or "[" in block.figures.get("ac", ""):
        return "old-school"
    if block.figures.keys() & {"cr", "str"}:
        return "5e"
    return "old-school" if "d" not in block.figures.get("hd", "d") else None


def _lead_with_disabling_attack(abilities: list[Fields]) -> None:
    """Next makes the first attack of one that has no routine. In its book's order, a ghoul would only ever bite."""
    if any("routine" in ability for ability in abilities):
        return
    attacks = [at for at, ability in enumerate(abilities) if "attack" in ability and not ability.get("uses")]
    for at in attacks:
        if any(condition["name"] in _DISABLING for condition in abilities[at].get("save", {}).get("conditions", ())):
            abilities.insert(attacks[0], abilities.pop(at))
            return


def _note_what_is_missing(name: str, reading: Reading) -> None:
    sheet = reading.sheet
    lacks = {
        "name": not name,
        "hit points": sheet.get("hp") is None,
        "armor class": sheet.get("ac") is None and sheet.get("defense") is None,
        "attack": not any("attack" in ability or "save" in ability for ability in sheet.get("abilities", ())),
    }
    reading.unclear += [f"No {what} could be found." for what, is_lacking in lacks.items() if is_lacking]


def _shorten(reading: Reading) -> None:
    """Cut the longest texts until the sheet is within its limits."""
    sheet, longest = reading.sheet, MAX_NOTE
    texts = [(sheet, "notes"), *((ability, "text") for ability in sheet.get("abilities", ()) if "text" in ability)]
    was_cut = False
    while longest >= 10:
        for holder, key in texts:
            if len(holder[key]) > longest:
                holder[key], was_cut = holder[key][: longest - 1] + "…", True
        if len(msgspec.json.encode(sheet)) <= MAX_SHEET_BYTES - _ROOM_TO_JOIN:
            break
        longest = longest * 3 // 4
    else:
        raise BadFile(f"It is past the limit of {MAX_SHEET_BYTES // 1024} kB for a sheet.")
    if was_cut:
        reading.unclear.append("Some of its text was cut, to fit the limit of a sheet.")


def _without_blanks(sheet: Fields) -> dict[str, Any]:
    return {key: value for key, value in sheet.items() if value not in (None, "")}
