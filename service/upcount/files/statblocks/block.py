"""A stat block between its format and its sheet. Every format gives a `Block`, which its game's reader takes."""

import html
import re
import unicodedata
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from upcount.files.written import BadFile, quoted
from upcount.rules.dice import parse
from upcount.rules.refusal import Refused
from upcount_schemas.bestiary import GameName

Section = Literal["trait", "action", "bonus action", "reaction", "legendary action"]
Fields = dict[str, Any]
"""A struct of the contract as its JSON, while it is being filled in."""

LONGEST_LINE = 8_000
STATS = ("str", "dex", "con", "int", "wis", "cha")
OLD_SAVES = ("death", "wands", "paralysis", "breath", "spells")
DICE = r"\d{0,3}d\d{1,4}(?: ?[-+] ?(?:\d{1,3}d\d{1,4}|\d{1,4}(?![\dd/]| point [A-Z])))?(?: ?[x*] ?\d{1,3}\b)?"

_SAME_LETTERS = str.maketrans(
    {"−": "-", "–": "-", "‐": "-", "‒": "-", "—": "--", "×": "x", "⁄": "/", "’": "'", "\xad": None, "\u200b": None}
)
# A scanned page has `(ld8 + 4)` or `(2 d6)`, and a word processor puts its longest dash in `1d6 — 1`.
_SCANNED_DICE = re.compile(r"\((?:[lI]|(\d{1,3})) ?d ?(?=\d)")
_LONG_MINUS = re.compile(r"(?<=\d)( ?)--(?= ?\d{1,3} ?[)(])")
_BREAK = re.compile(r"</(?:p|div|li|h\d|tr)>|<br ?/?>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-z][^<>]{0,500}>", re.IGNORECASE)
_LINK = re.compile(
    r"\[\[(?!/)(?:[^\[\]|]{0,200}\|)?([^\[\]]{1,200})\]\]|\[([^\[\]]{1,200})\]\((?:http|[./#])[^()]{0,500}\)"
)
# The stars of hit dice, as in `6**`, follow a digit, and so open no emphasis.
_EMPHASIS = re.compile(r"(?<![\w*])[*_]{1,3}(?=[A-Za-z])([^*_\n]{1,200})[*_]{1,3}")


class Paragraph(NamedTuple):
    """A named paragraph, such as a trait or an action."""

    section: Section
    name: str
    text: str


@dataclass
class Block:
    """`figures` has its labelled lines as they were written, under the names in `labels.py`.

    `game` is set by a format that serves only one. `other` has the labelled lines that no rule reads.
    """

    name: str
    figures: dict[str, str] = field(default_factory=dict)
    paragraphs: list[Paragraph] = field(default_factory=list)
    other: list[str] = field(default_factory=list)
    description: str = ""
    game: GameName | None = None
    is_player: bool = False
    unclear: list[str] = field(default_factory=list)


@dataclass
class Reading:
    """A sheet as it is being read, with what the GM should know of how."""

    sheet: Fields
    as_text: list[str] = field(default_factory=list)
    unclear: list[str] = field(default_factory=list)

    def add(self, name: str, *items: Any) -> None:
        """Add to one of the sheet's lists, with no repeats."""
        listed = self.sheet.setdefault(name, [])
        listed += [item for index, item in enumerate(items) if item not in (*listed, *items[:index])]

    def limit(self, resource: str, amount: int, each: str, recharge: int | None = None) -> None:
        """Give it a resource that starts full, and comes back."""
        self.sheet.setdefault("resources", {})[resource] = amount
        refill = {"to": amount, "each": each} | ({"recharge": recharge} if recharge else {})
        self.sheet.setdefault("refills", {})[resource] = refill


def plain(text: str) -> str:
    """Without the markup, ligatures and odd dashes that PDFs, web pages and notes put in."""
    text = html.unescape(_TAG.sub("", _BREAK.sub("\n", text)))
    text = unicodedata.normalize("NFKC", text.encode(errors="replace").decode()).translate(_SAME_LETTERS)
    text = _EMPHASIS.sub(r"\1", _LINK.sub(lambda link: link[1] or link[2], text))
    text = _LONG_MINUS.sub(r"\1-", _SCANNED_DICE.sub(lambda found: f"({found[1] or 1}d", text))
    lines = (" ".join(line.split()) for line in re.sub("--?-", "--", text).replace("\0", "").splitlines())
    return "\n".join(lines).strip()


def joined(text: str, line: str) -> str:
    """A PDF breaks lines anywhere, and breaks words with a hyphen."""
    if re.search(r"[a-z]-$", text[-2:]) and line[:1].islower():
        return text[:-1] + line
    return text + line if re.search(r"\d-$", text[-2:]) else f"{text} {line}".strip()


def dice(written: str) -> str:
    """Dice in their usual form. Raises `BadFile` for those that can't be rolled."""
    try:
        return parse(written.replace(" ", "")).text
    except Refused as refusal:
        raise BadFile(refusal.detail) from None


def first_number(text: str) -> int | None:
    found = re.search(r"(?<![\w.])([-+]?) ?(\d{1,6})(?![\dd])", text)
    return int(found[1] + found[2]) if found else None


def needed_number(text: str, label: str, reading: Reading) -> int | None:
    """The first number of a labelled line. A line that has none is reported."""
    number = first_number(text)
    if text and number is None:
        reading.unclear.append(f"{label} {quoted(text)} has no number, so it was left out.")
    return number


def stem(word: str) -> str:
    """Enough of a noun to match its plural: `claws` and `claw`, `hooves` and `hoof`."""
    return re.sub(r"ves$", "f", word.casefold()).removesuffix("s").removesuffix("er").removesuffix("e")


def stems(text: str) -> list[str]:
    return [stem(word) for word in re.findall(r"[^\W\d_]+", text)]
