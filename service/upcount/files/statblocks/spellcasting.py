"""A monster's list of spells, as abilities from the built-in spells."""

import re

import msgspec

from upcount import bestiary
from upcount.files.statblocks.block import Paragraph, Reading

_LIST = re.compile(
    r"(?:cantrips? \(at will\)|at will|(?P<level>[1-9])(?:st|nd|rd|th) level \((?P<slots>[1-9]) slots?\)"
    r"|(?P<daily>[1-9]) ?/ ?day(?: each)?) ?:",
    re.IGNORECASE,
)


def read_spellcasting(paragraph: Paragraph, reading: Reading) -> None:
    text = paragraph.text
    dc, bonus = re.search(r"DC (\d\d?)", text), re.search(r"([-+]\d\d?) to hit", text)
    level = re.search(r"(\d\d?)\w\w[- ]level spellcaster", text)
    lists = list(_LIST.finditer(text))
    if dc is None or not lists:
        reading.as_text.append(f"{paragraph.name}: {text}")
        return
    caster_level = int(level[1]) if level else 1
    proficiency = 2 + (caster_level - 1) // 4
    attack_bonus = int(bonus[1]) if bonus else int(dc[1]) - 8
    caster = bestiary.Caster(int(dc[1]), attack_bonus, attack_bonus - proficiency, caster_level)
    others = []
    for heading, end in zip(lists, [*(found.start() for found in lists[1:]), len(text)], strict=True):
        if heading["level"]:
            reading.limit(f"slot {heading['level']}", int(heading["slots"]), "long_rest")
        for written in re.sub(r"\([^()]*\)", "", text[heading.end() : end].strip().split("\n")[0]).split(","):
            name = written.strip(" *.-•")
            spell = bestiary.spell_named(name, "5e")
            if spell is None:
                others += [name] if name else []
                continue
            ability = msgspec.to_builtins(bestiary.cast_by(spell, caster))
            if not heading["level"]:
                ability["uses"] = {}
            if heading["daily"]:
                ability["uses"] = {name.lower(): 1}
                reading.limit(name.lower(), int(heading["daily"]), "long_rest")
            elif heading["level"]:
                ability["uses"] = {f"slot {heading['level']}": 1}
            if all(other["name"] != ability["name"] for other in reading.sheet["abilities"]):
                reading.sheet["abilities"].append(ability)
    if others:
        reading.as_text.append(f"{paragraph.name}: {', '.join(others)}")
