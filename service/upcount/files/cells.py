"""A roster's row as a combatant, with its cells as GMs write them: `7 (2d6)`, `6 [13]`, `D12 W13 P14 B15 S16`."""

import re
from typing import Any

import msgspec

from upcount.files.coercion import coerce
from upcount.files.columns import is_strict
from upcount.files.statblocks.block import DICE, Block, Reading, dice, plain
from upcount.files.statblocks.fifth import read_actions, read_save_bonuses
from upcount.files.statblocks.old_attacks import read_attacks
from upcount.files.statblocks.old_school import read_armor_class, read_saves
from upcount.files.statblocks.pasted_fifth import read_paragraphs
from upcount.files.written import BadFile, Tree, Written, as_tree, fault, quoted
from upcount.rules.dice import parse
from upcount_schemas.sheets import NewCombatant

_BLANKS = {"", "-", "–", "—", "n/a"}
_FORMULA_ERROR = re.compile(r"#+|#N/[AD]|#NV|#[¡¿]?[^\W\d]+(?:/0)?[!?]")
_AS_TEXT = re.compile(r"""="(.*)"|'([-+=@\d].*)""")
_DATE = re.compile(
    r"\d{1,4}[-/.] ?\d{1,2}[-/.] ?\d{1,4}\b.*"  # 1/2/2026
    r"|\d{1,2}[-/. ]+[^\W\d]{3,}\.?(?:[-/. ]+\d+)?"  # 2-Jan
    r"|[^\W\d]{3,}[-/. ]+\d+"  # Jan-02
    r"|0\d[-/.]\d\d\.?"  # 01.02.
    r"|.*\d[月월].*"
    r"|[3-6]\d{4}"  # a date's serial number
)
_HIT_POINTS = re.compile(rf"(?P<mean>\d+)? ?\(?(?<!\d)(?P<dice>{DICE})\)?|(?P<now>\d+) ?(?:/|of) ?(?P<most>\d+)")
_ARMOR_CLASS = re.compile(r"-?\d{1,2} ?[\[(].*")
_KEEP_LINES = ("weapons", "resists", "resources", "cost_modifiers", "notes", "attacks")
_LONGEST_CELL = 4_000


class Row:
    """`cells` has those that aren't blank, by their column's meaning."""

    def __init__(self, number: int, texts: list[str], header: list[str], columns: dict[int, str]) -> None:
        self.cells: dict[str, Written] = {}
        self.warnings: list[str] = []
        self._where = f"row {number}"
        self._headings = {name: header[index] for index, name in columns.items()}
        self._notes: list[str] = []
        for index, text in enumerate(texts):
            if text and not (index < len(header) and header[index]):
                raise fault(
                    self._where,
                    f"{quoted(text)} is in a column with no name. Name the column, or put a list such as "
                    '"spear, dagger" in quotes.',
                )
            name = columns.get(index)
            if name is None or not text or (text.casefold() in _BLANKS and name != "name"):
                continue
            where = f"{self._where}, column {quoted(header[index])}"
            if name == "notes":
                self._notes.append(text)
            else:
                self.cells[name] = _cell(text, name, where) if is_strict(header[index]) else Written(text, where)

    def combatant(self, side: str | None) -> NewCombatant:
        """`side` is for a roster that has no such column."""
        cells = self.cells | ({"side": Written(side)} if side else {})
        for name in ("name", "side"):
            if name not in cells:
                first = cells.get("name") or next(iter(cells.values()), "")
                raise fault(self._where, f"The row with {quoted(first)} has no {name}.")
        if willpower := cells.pop("willpower", None):
            where = self._where if "resources" in cells else willpower.where
            cells["resources"] = Written(f"{cells.get('resources', '')}, willpower: {willpower}", where)
        sheet: dict[Written, Tree] = {
            Written(name, cell.where): cell for name, cell in cells.items() if self._is_strict(name)
        }
        for name, cell in cells.items():
            if self._is_strict(name):
                self._read_strictly(name, cell, sheet)
        for name, cell in cells.items():
            if not self._is_strict(name):
                self._read_leniently(name, cell, sheet)
        if len(notes := "\n".join(self._notes)) > _LONGEST_CELL:
            self._warn(self._where, f"Its notes were cut at the limit of {_LONGEST_CELL:,} characters.")
        return coerce(sheet | ({Written("notes"): Written(notes[:_LONGEST_CELL])} if notes else {}), NewCombatant)

    def _is_strict(self, name: str) -> bool:
        return name in ("name", "side", "resources") or is_strict(self._headings[name])

    def _read_strictly(self, name: str, cell: Written, sheet: dict[Written, Tree]) -> None:
        try:
            fields = self._fields(name, cell)
        except BadFile as error:
            raise fault(cell.where, str(error)) from None
        if name not in fields:
            del sheet[Written(name)]
        for other, value in fields.items():
            if other == name or other not in self.cells:
                sheet[Written(other, cell.where)] = as_tree(value, cell.where)

    def _read_leniently(self, name: str, cell: Written, sheet: dict[Written, Tree]) -> None:
        try:
            fields = self._fields(name, cell)
            tried = {Written(other): as_tree(value, cell.where) for other, value in fields.items()}
            for other in fields.keys() & sheet.keys() & {"saves", "resources", "refills"}:
                had = msgspec.to_builtins(getattr(coerce(sheet, NewCombatant), other))
                tried[Written(other)] = as_tree(had | fields[other], cell.where)
            if not tried:
                raise BadFile("")
            coerce({Written("name"): Written("x"), Written("side"): Written("x"), **tried}, NewCombatant)
        except BadFile:
            self._notes.append(f"{self._headings[name]}: {cell}")
            self._warn(cell.where, f"{quoted(cell)} isn't a figure that can be used, so it is kept in the notes.")
            return
        sheet |= tried
        if name == "attacks" and "abilities" in fields and not re.search(r"(?i)to hit|attack roll", cell):
            sheet.pop(Written("damage"), None)

    def _fields(self, name: str, cell: Written) -> dict[str, Any]:
        """The fields of a sheet that the cell gives."""
        text, reading = plain(cell[:_LONGEST_CELL]), Reading({})
        if name in ("hp", "max_hp") and (found := _HIT_POINTS.fullmatch(text)):
            if found["now"]:
                return {"hp": found["now"], "max_hp": found["most"]}
            return {"hp_roll": dice(found["dice"])} | ({name: found["mean"]} if found["mean"] else {})
        if name == "quantity" and re.fullmatch(DICE, text):
            quantity = max(1, round(parse(dice(text)).mean))
            self._warn(cell.where, f"{quoted(text)} is taken as {quantity}, its average.")
            return {name: quantity}
        if name in ("ac", "defense") and _ARMOR_CLASS.fullmatch(text):
            reading.sheet |= read_armor_class(text, reading) if "[" in text else {name: re.split(r" ?\(", text)[0]}
            reading.as_text = [f"{self._headings[name]}: {text}"] if "(" in text else []
        elif name in ("thac0", "morale") and (found := re.fullmatch(r"(\d+) ?[\[(].*", text)):
            reading.sheet[name] = found[1]
            reading.as_text = [f"{self._headings[name]}: {text}"] if "(" in text else []
        elif name == "saves":
            saves = read_save_bonuses(text) or (not text.startswith(("+", "-")) and read_saves(text, Reading({})))
            return {name: saves} if saves else {}
        elif name.endswith(" save"):
            return {"saves": {name.removesuffix(" save"): cell}}
        elif name == "attacks" and re.fullmatch(r"[-+]\d{1,2}", text) and "attack_bonus" not in self.cells:
            return {"attack_bonus": text}
        elif name == "attacks":
            self._read_attacks(text, reading)
        else:
            return {name: cell}
        self._notes += reading.as_text
        for doubt in reading.unclear:
            self._warn(cell.where, doubt)
        return reading.sheet

    def _read_attacks(self, text: str, reading: Reading) -> None:
        if paragraphs := [
            paragraph
            for paragraph in read_paragraphs(text)
            if re.search(r"(?i)to hit|attack roll|saving throw|makes", paragraph.text)
        ]:
            read_actions(Block("", paragraphs=paragraphs), reading)
        elif not text.startswith(("+", "-")):
            hit_dice = re.match(r"\d{1,2}(?![\d/])", self.cells.get("hd", ""))
            read_attacks(
                text,
                plain(self.cells.get("damage", "")),
                "\n".join(self._notes),
                int(hit_dice[0]) if hit_dice else 0,
                reading,
            )
        if not any("damage" in ability or "save" in ability for ability in reading.sheet.get("abilities", ())):
            raise BadFile("It has no damage.")

    def _warn(self, where: str, message: str) -> None:
        self.warnings.append(f"{where[0].upper()}{where[1:]}: {message}")


def _cell(text: str, name: str, where: str) -> Written:
    if _FORMULA_ERROR.fullmatch(text):
        raise fault(where, f"{quoted(text)} is the spreadsheet's error, not a value.")
    if marked := _AS_TEXT.fullmatch(text):
        text = marked[1] or marked[2] or ""
    if name == "hd" and _DATE.fullmatch(text[:40]):
        raise fault(
            where,
            f"{quoted(text)} is a date: spreadsheets make one of hit dice such as 1/2 or 1-1. "
            "Type it again after an apostrophe, as '1/2.",
        )
    if name == "damage" and _DATE.fullmatch(text[:40]):
        raise fault(where, f"{quoted(text)} isn't dice. Spreadsheets make a date of 1-6, so write 1d6.")
    return Written(text if name in _KEEP_LINES else " ".join(text.split()), where)
