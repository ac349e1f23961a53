"""A 5e stat block as a sheet."""

import re
from copy import deepcopy

from upcount.files.statblocks.block import (
    DICE,
    STATS,
    Block,
    Fields,
    Paragraph,
    Reading,
    dice,
    first_number,
    needed_number,
    stems,
)
from upcount.files.statblocks.routines import read_routine
from upcount.files.statblocks.spellcasting import read_spellcasting
from upcount.files.statblocks.wording import CONDITIONS, DAMAGE_TYPES, Wording, read_wording
from upcount.files.written import BadFile, quoted
from upcount.rules.dice import parse

_KINDS = [
    "swarm",
    "aberration",
    "beast",
    "celestial",
    "construct",
    "dragon",
    "elemental",
    "fey",
    "fiend",
    "giant",
    "humanoid",
    "monstrosity",
    "ooze",
    "plant",
    "undead",
]
_FRACTIONS = {"0.125": "1/8", "0.25": "1/4", "0.5": "1/2"}
_SAVE = re.compile(rf"\b({'|'.join(STATS)})[a-z]*:? ?([-+]? ?\d{{1,2}})", re.IGNORECASE)
_USAGE = re.compile(r" ?\(([^()]*(?:recharge|/ ?day|costs \d|rest\b)[^()]*)\)", re.IGNORECASE)
_OPTION = re.compile(r"\n+([A-Z][\w' -]{2,40})\. ")
_BORROWS = re.compile(r"\b(?:makes (?:an?|one)|uses(?: its)?) ([^.]{1,60})", re.IGNORECASE)
_MUNDANE = re.compile(r"(?:bludgeoning|piercing|slashing)[^;]{0,50}\bnon-?magical[^;]*", re.IGNORECASE)
_DEFENSES = {"resistances": "resists", "vulnerabilities": "vulnerable", "immunities": "immune"}
_LEGENDARY = "legendary"
_USUAL_LEGENDARY_ACTIONS = 3


def read_fifth(block: Block, reading: Reading) -> None:
    _read_figures(block, reading)
    for label, name in _DEFENSES.items():
        _read_defenses(label, block.figures.get(label, ""), name, reading)
    read_actions(block, reading)
    for paragraph in block.paragraphs:
        if not _is_action(paragraph):
            _read_trait(paragraph, reading)


def read_actions(block: Block, reading: Reading) -> None:
    """Routines and legendary actions are read last, since they name the others."""
    actions = filter(_is_action, block.paragraphs)
    abilities: list[Fields] = reading.sheet.setdefault("abilities", [])
    for paragraph in sorted(
        actions, key=lambda paragraph: (paragraph.section == "legendary action", _is_routine(paragraph))
    ):
        _read_action(paragraph, block, reading)
    abilities.sort(key=lambda ability: "routine" not in ability)


def read_save_bonuses(text: str) -> dict[str, int]:
    return {stat.lower(): int(bonus.replace(" ", "")) for stat, bonus in _SAVE.findall(text)}


def modifier(score: int) -> int:
    return (score - 10) // 2


def _read_figures(block: Block, reading: Reading) -> None:
    figures, sheet = block.figures, reading.sheet
    sheet["defense"] = needed_number(figures.get("ac", ""), "Armor class", reading)
    hit_points = figures.get("hp", "")
    if more := re.search(r"[,;] ?([A-Za-z].*)", hit_points):
        hit_points = hit_points[: more.start()]
        reading.as_text.append(more[1])
    sheet["hp"] = first_number(re.sub(DICE, "", hit_points))
    if found := re.search(DICE, f"{hit_points} {figures.get('hd', '')}"):
        roll = parse(dice(found[0]))
        sheet["hp"] = sheet["hp"] or max(1, int(roll.mean))
        # Some sources leave the Constitution bonus off the dice.
        missing = 0 if roll.bonus else sheet["hp"] - int(roll.mean)
        sheet["hp_roll"] = f"{roll.text}{missing:+}" if missing else roll.text
        sheet["hd"] = len(roll.dice)
    elif sheet["hp"] is None:
        needed_number(hit_points, "Hit points", reading)
    if block.is_player:
        sheet["hd"] = sheet["hp_roll"] = None
    else:
        sheet.setdefault("hd", max(1, (sheet["hp"] or 0) // 5))  # hit dice are what make it a monster in coop
        if rating := re.match(r"\d{1,2}(?:[./]\d{1,3})?", figures.get("cr", "")):
            sheet["challenge"] = _FRACTIONS.get(rating[0], rating[0].removesuffix(".0"))
        words = stems(figures.get("kind", ""))
        sheet["kind"] = next((kind for kind in _KINDS if stems(kind)[0] in words), None)

    scores = {stat: score for stat in STATS if (score := first_number(figures.get(stat, ""))) is not None}
    saves = {stat: modifier(score) for stat, score in scores.items()}
    saves |= read_save_bonuses(figures.get("saves", ""))
    sheet["saves"] = {stat: bonus for stat, bonus in saves.items() if bonus}
    initiative = first_number(figures.get("initiative", ""))
    sheet["initiative_bonus"] = modifier(scores.get("dex", 10)) if initiative is None else initiative
    if block.is_player:
        sheet["dex"] = scores.get("dex") or 10


def _read_defenses(label: str, text: str, name: str, reading: Reading) -> None:
    for clause in _MUNDANE.findall(text):
        text = text.replace(clause, "")
        if "(from" in clause:  # it comes from a spell that may not have been cast
            reading.as_text.append(f"{label.title()}: {clause}")
        elif name == "immune":
            reading.add(
                "hit_only_by", "magic", *(metal for metal in ("silver", "adamantine") if metal in clause.lower())
            )
        else:
            reading.add(name, *(kind for kind in DAMAGE_TYPES if kind in clause.lower()))
            reading.as_text.append(f"{label.title()}: magic weapons are halved too, though it resists only {clause}.")
    for item in re.split(r"[,;]|\band\b", text):
        word = item.strip(" .-").lower().removesuffix(" damage")
        if word in (*DAMAGE_TYPES, *CONDITIONS, "exhaustion", "invisible"):
            reading.add(name, word)
        elif word and word != "none":
            reading.as_text.append(f"{label.title()}: {item.strip()}")


def _is_action(paragraph: Paragraph) -> bool:
    return paragraph.section != "trait" and "spellcasting" not in paragraph.name.lower()


def _is_routine(paragraph: Paragraph) -> bool:
    return stems(paragraph.name)[:1] == ["multiattack"] or paragraph.name.lower().startswith("multi-attack")


def _read_action(paragraph: Paragraph, block: Block, reading: Reading) -> None:
    name, usage = _name_and_usage(paragraph)
    extra: Fields = {}
    if resource := _limit(name, usage, reading):
        extra["uses"] = {resource: 1}
    if paragraph.section == "legendary action":
        cost = re.search(r"costs (\d)", usage)
        extra = {
            "reaction": True,
            "cost": 0,
            "uses": {**extra.get("uses", {}), _LEGENDARY: int(cost[1]) if cost else 1},
        }
        actions = first_number(block.figures.get("legendary", "")) or _USUAL_LEGENDARY_ACTIONS
        reading.limit(_LEGENDARY, actions, "round")
    elif paragraph.section == "reaction":
        extra["reaction"] = True

    opening, *options = _OPTION.split(paragraph.text)
    if options and re.search(r"following|detailed below", opening):
        for option, text in zip(options[::2], options[1::2], strict=True):
            _add_ability(Paragraph(paragraph.section, option, text), extra, reading)
    else:
        _add_ability(Paragraph(paragraph.section, name, paragraph.text), extra, reading)


def _add_ability(paragraph: Paragraph, extra: Fields, reading: Reading) -> None:
    abilities: list[Fields] = reading.sheet["abilities"]
    try:
        wording = (
            read_routine(paragraph.text, abilities)
            if _is_routine(paragraph)
            else read_wording(paragraph.name, paragraph.text)
        )
    except BadFile as error:
        wording = Wording(unclear=[str(error)])
    if not wording.figures and paragraph.section == "legendary action":
        wording = _borrowed(paragraph.text, abilities) or wording
    if wording.figures and paragraph.section == "bonus action":
        wording.leave("It is a bonus action, but is declared like any other.")
    name = paragraph.name
    if any(stems(other["name"]) == stems(name) for other in abilities):
        name = f"{name} ({paragraph.section if paragraph.section != 'action' else len(abilities) + 1})"
    abilities.append({"name": name, "text": paragraph.text or name, **wording.figures, **deepcopy(extra)})
    if not wording.figures:
        reading.as_text.append(f"{name}: {paragraph.text}")
    elif wording.left:
        reading.as_text.append(f"{name}: {' '.join(wording.left)}")
    reading.unclear += [f"{name}: {doubt}" for doubt in wording.unclear]
    if not wording.figures and not wording.unclear and re.search(r"(?i)to hit\b|attack roll:|\bhit:", paragraph.text):
        reading.unclear.append(f"{name}: It looks like an attack, but {quoted(paragraph.text)} couldn't be read.")


def _borrowed(text: str, abilities: list[Fields]) -> Wording | None:
    """A legendary action such as "The dragon makes a tail attack" has the figures of the action that it names."""
    found = _BORROWS.search(text)
    said = set(stems(found[1].split(" or ")[0])) if found else set()
    for ability in abilities:
        if (
            not ability.get("reaction")
            and "routine" not in ability
            and said >= set(stems(ability["name"].split("(")[0]))
        ):
            figures = {key: deepcopy(value) for key, value in ability.items() if key not in ("name", "text", "uses")}
            return Wording(figures, [text] if re.search(r" or | and |\. ", text) else [])
    return None


def _name_and_usage(paragraph: Paragraph) -> tuple[str, str]:
    return _USAGE.sub("", paragraph.name).strip(" .,:") or "Action", " ".join(_USAGE.findall(paragraph.name)).lower()


def _limit(name: str, usage: str, reading: Reading) -> str | None:
    """Make the resource that a usage such as `Recharge 5-6` or `3/Day` calls for."""
    resource = name.lower()
    if recharge := re.search(r"recharge ([1-6])", usage):
        reading.limit(resource, 1, "round", int(recharge[1]))
    elif daily := re.search(r"([1-9]\d?) ?/ ?day", usage):
        reading.limit(resource, int(daily[1]), "long_rest")
    elif "rest" in usage:
        reading.limit(resource, 1, "short_rest" if "short" in usage else "long_rest")
    else:
        return None
    return resource


def _read_trait(paragraph: Paragraph, reading: Reading) -> None:
    name, usage = _name_and_usage(paragraph)
    key, text, sheet = name.lower(), paragraph.text, reading.sheet
    regains = re.search(r"regains ([1-9]\d{0,3}) hit points at the start", text, re.IGNORECASE)
    if key == "legendary resistance" and _limit(name, usage, reading):
        return
    if key == "magic resistance":
        reading.add("save_advantage", "spell")
    elif re.search(r"weapon attacks are magical", text):
        for ability in sheet["abilities"]:
            if "attack" in ability:
                ability["tags"] = ["magic"]
    elif key == "regeneration" and regains:
        stopped_by = re.search(r"takes ([^.]*?), this trait", text)
        sheet["regeneration"] = {
            "amount": int(regains[1]),
            "unless": [kind for kind in DAMAGE_TYPES if stopped_by and kind in stopped_by[1].lower()],
            "revives": "dies only if" in text,
        }
    elif "spellcasting" in key:
        read_spellcasting(Paragraph(paragraph.section, paragraph.name, text), reading)
    else:
        reading.as_text.append(f"{paragraph.name}: {text}")
