"""Obsidian notes: Fantasy Statblocks' `statblock`, and Initiative Tracker's `encounter`."""

import re
from typing import Any, NamedTuple

from upcount.files.statblocks.block import STATS, Block, Paragraph
from upcount.files.statblocks.exports import SCORES, SECTIONS, defenses_in
from upcount.files.statblocks.records import at, listed, other_lines, paragraphs_in, text_at, text_of

_FENCE = re.compile(
    r"^(?P<quote>(?:> ?)*)```(?P<kind>statblock|encounter(?:-table)?) *\n(?P<body>(?:(?!(?:> ?)*```).*\n)*+)",
    re.MULTILINE,
)
_FRONT_MATTER = re.compile(r"---\n((?:(?!---).*\n)*+)---")


class Fenced(NamedTuple):
    """The YAML of one block of a note."""

    is_encounter: bool
    text: str


class Mention(NamedTuple):
    """A monster that is named, not written out. `changes` are the fields of a combatant that it gives."""

    monster: str
    changes: dict[str, str]


def fenced_in(note: str) -> list[Fenced]:
    front = _FRONT_MATTER.match(note)
    found = [Fenced(False, front[1])] if front and re.search(r"^statblock: *true", front[1], re.MULTILINE) else []
    for fence in _FENCE.finditer(note):
        body = "\n".join(line.removeprefix(fence["quote"]) for line in fence["body"].split("\n"))
        found.append(Fenced(fence["kind"] != "statblock", body))
    return found


def from_statblock(record: Any) -> Block | Mention:
    """Its layouts name their own fields, so the old-school ones have several names."""
    if base := text_at(record, "monster", "extends"):
        given = {"name": "name", "hp": "hp", "ac": "defense"}
        changes = {
            given.get(key, key): text_of(value) for key, value in record.items() if key not in ("monster", "extends")
        }
        return Mention(base, changes)
    attacks, damage = text_at(record, "attacks", "attack"), text_at(record, "damage")
    thac0 = text_at(record, "thac0", "thaco")
    scores = listed(at(record, "stats"))
    is_old_school = bool(attacks or damage or thac0)
    figures = {
        "ac": text_at(record, "ac"),
        "hp": text_at(record, "hp"),
        "hd": text_at(record, "hit_dice", "hd"),
        "cr": text_at(record, "cr"),
        "kind": text_at(record, "type"),
        "saves": text_at(record, "saves", "jds").replace(";", ","),
        "attacks": attacks,
        "damage": damage,
        "thac0": thac0,
        "morale": text_at(record, "morale", "moral"),
        **defenses_in(record),
        **(dict(zip(STATS, map(text_of, scores), strict=True)) if len(scores) == len(SCORES) else {}),
    }
    paragraphs = [
        paragraph for key, section in SECTIONS.items() for paragraph in paragraphs_in(at(record, key), section)
    ]
    if spells := listed(at(record, "spells")):
        lines = (
            f"{text_of(list(line))}: {text_of(list(line.values()))}" if isinstance(line, dict) else text_of(line)
            for line in spells
        )
        paragraphs.append(Paragraph("trait", "Spellcasting", "\n".join(lines)))
    other = other_lines(record, "speed", "senses", "languages")
    return Block(text_at(record, "name"), figures, paragraphs, other, game="old-school" if is_old_school else None)


def mentions_in(encounter: Any) -> list[Mention]:
    return [_mention(creature) for creature in listed(at(encounter, "creatures"))]


def _mention(creature: Any) -> Mention:
    """A creature is `name, hp, ac, modifier`, as text, a list or a map, and may come after how many there are."""
    changes = {}
    if isinstance(creature, dict) and len(creature) == 1 and re.match(r"d?\d", key := next(iter(creature))):
        changes["quantity"], creature = key, creature[key]
    if isinstance(creature, dict):
        names = [text_at(creature, "creature", "name"), text_at(creature, "name")]
        figures = [text_at(creature, key) for key in ("hp", "ac", "modifier")]
        is_hidden = text_at(creature, "hidden") == "true"
    else:
        items = creature if isinstance(creature, list) and creature else text_of(creature).split(",")
        names = listed(items[0]) or items[:1]  # `[Wolf, Fang]` is a wolf called Fang
        figures = [text_of(item).strip() for item in items[1:]]
        is_hidden = "hidden" in figures
    for name, figure in zip(("hp", "defense", "initiative_bonus"), figures, strict=False):
        if re.search(r"\d", figure):
            changes["hp_roll" if name == "hp" and "d" in figure else name] = figure
    if called := text_of(names[1:]):
        changes["name"] = called
    if is_hidden:
        changes["hidden"] = "yes"
    return Mention(text_of(names[0]).strip(), changes)
