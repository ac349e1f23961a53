"""An old-school stat block as a sheet."""

import re

from upcount.files.statblocks.block import DICE, OLD_SAVES, Block, Reading, dice, first_number, needed_number
from upcount.files.statblocks.old_attacks import read_attacks
from upcount.files.statblocks.wording import sentences
from upcount.files.written import quoted
from upcount.rules.combat.stats import PIVOT
from upcount.rules.dice import parse

WORST_DESCENDING_AC = 10

_BOTH_WAYS = re.compile(r"(-?\d{1,2}) ?\[ ?(-?\d{1,2}) ?\]")
_HIT_DICE = re.compile(
    r"(?P<part>1/[248]|0?\.5)|(?P<count>\d{1,2})(?:d(?P<sides>\d{1,2}))?(?: ?(?P<bonus>[-+] ?\d{1,2}))?"
)
_ONLY_HIT_POINTS = re.compile(rf"({DICE}|\d{{1,3}}) ?(?:hp|hit points?)\b", re.IGNORECASE)
_SEVERAL = re.compile(r"^[^(]*(?:\d\** ?(?:to|or|,) ?-?\d|\d\** / \d|\*-\d|\] ?(?:,|/|or|to) )|\) to")
_FIVE_SAVES = re.compile(r"[ ,/]*".join(rf"{letter}? ?(\d{{1,2}})\b" for letter in "DWPBS"))
_MAX_BONUS_BY_HIT_DICE = 8
_IMMUNITIES = {"sleep": "asleep", "charm": "charmed", "hold": "held", "poison": "poison"}
_IMMUNITIES |= {kind: kind for kind in ("fire", "cold", "acid", "lightning")}
_KINDS = ("undead", "dragon", "elemental", "golem", "giant", "lycanthrope", "dinosaur")


def read_old_school(block: Block, reading: Reading) -> None:
    # A table of several sizes puts a dash on each side of what they share.
    figures = {name: re.sub(r"^- (.*) -$", r"\1", text) for name, text in block.figures.items()}
    sheet = reading.sheet
    prose = "\n".join([*(f"{paragraph.name}: {paragraph.text}" for paragraph in block.paragraphs), block.description])
    sheet |= read_armor_class(figures.get("ac", ""), reading)
    hit_dice = _read_hit_dice(figures.get("hd", ""), reading)
    if (hit_points := first_number(written := figures.get("hp", ""))) is not None:
        sheet["hp"] = hit_points
        if re.search(r"\d\D+\d", written):
            reading.unclear.append(f"Hit points {quoted(written)} has several numbers. The first is used.")
    _read_attack_bonus(figures, hit_dice, reading)
    sheet["saves"] = read_saves(figures.get("saves", ""), reading)
    sheet["morale"] = first_number(morale := figures.get("morale", ""))
    if morale.strip(" -") not in ("", str(sheet["morale"])):
        reading.as_text.append(f"Morale: {morale}")
    if (sheet["morale"] or 0) > 12:
        reading.unclear.append(f"Morale {sheet.pop('morale')} isn't on the scale of 2 to 12, so it was left out.")
    read_attacks(figures.get("attacks", ""), figures.get("damage", ""), prose, hit_dice, reading)
    _read_traits(prose, reading)
    reading.as_text += [f"{paragraph.name}: {paragraph.text}" for paragraph in block.paragraphs]
    if block.is_player:
        sheet |= {"hd": None, "hp_roll": None, "morale": None, "dex": first_number(figures.get("dex", ""))}
    else:
        sheet.setdefault("hd", max(1, (sheet.get("hp") or 0) // 4))
        is_undead = re.search(r"(?i)^undead:|(?:all|are|is|an) undead", prose, re.MULTILINE)
        by_name = re.split(r",| \(", block.name.lower())[0].split()[-1:]
        sheet["kind"] = "undead" if is_undead else next((kind for kind in _KINDS if kind in by_name), None)


def read_armor_class(text: str, reading: Reading) -> dict[str, int]:
    """`ac` or `defense`, from `6 [13]`, `15 (11)` or `4`. Above 10 it can only be ascending."""
    if marks := re.search(r"\((m|s)\)", text):  # Basic Fantasy's marks for magic and for silver
        reading.add("hit_only_by", "magic", *(["silver"] if marks[1] == "s" else []))
    elif re.search(r"[a-z]{4}", text):
        reading.as_text.append(f"Armor class: {text}")
    if _SEVERAL.search(text):
        reading.unclear.append(f"Armor class {quoted(text)} gives several. The first is used.")
    if both := _BOTH_WAYS.search(text):
        descending, ascending = int(both[1]), int(both[2])
        return {"ac": descending} if descending + ascending == PIVOT else {"ac": descending, "defense": ascending}
    number = needed_number(text, "Armor class", reading)
    if number == WORST_DESCENDING_AC:
        reading.unclear.append("Armor class 10 is read as descending. If it is ascending, give it as defense.")
    return {} if number is None else {"defense" if number > WORST_DESCENDING_AC else "ac": number}


def read_saves(text: str, reading: Reading) -> dict[str, int]:
    """The five numbers, or one for all five."""
    if five := _FIVE_SAVES.match(text):
        return dict(zip(OLD_SAVES, map(int, five.groups()), strict=True))
    if re.fullmatch(r"\d{1,2}", text):
        return dict.fromkeys(OLD_SAVES, int(text))
    if text:
        reading.as_text.append(f"Saves as {text}. The game's table by hit dice is used.")
    return {}


def _read_hit_dice(text: str, reading: Reading) -> int:
    """Gives the whole number of them."""
    sheet = reading.sheet
    only, found = _ONLY_HIT_POINTS.match(text), _HIT_DICE.match(text)
    stated = _ONLY_HIT_POINTS.search(text)
    if _SEVERAL.search(text):
        reading.unclear.append(f"Hit dice {quoted(text)} gives several sizes. The first is used.")
        stated = None
    if only:
        sheet["hd"], roll = 0, only[1]
    elif found is None:
        needed_number(text, "Hit dice", reading)
        return 0
    elif found["part"]:
        sheet["hd"], roll = found["part"].replace("0.5", "1/2").replace(".5", "1/2"), "1d4"
    else:
        count, bonus = int(found["count"]), (found["bonus"] or "").replace(" ", "")
        sheet["hd"] = f"{count}{bonus}" if bonus else count
        roll = f"{count}d{found['sides'] or 8}{bonus}" if count else "1d4"
    if stated and "d" in stated[1]:
        roll = stated[1]
    formula = parse(dice(roll))
    sheet["hp"] = int(stated[1]) if stated and stated[1].isdigit() else max(1, int(formula.mean))
    sheet["hp_roll"] = formula.text if formula.dice else None
    return int(found["count"] or 0) if found and not only else 0


def _read_attack_bonus(figures: dict[str, str], hit_dice: int, reading: Reading) -> None:
    sheet = reading.sheet
    beside_hit_dice = re.search(r"\((?:AB )?(\+\d{1,2})\)", figures.get("hd", ""))
    if (thac0 := needed_number(figures.get("thac0", ""), "THAC0", reading)) is not None:
        sheet["thac0"] = thac0
    elif (bonus := needed_number(figures.get("attack_bonus", ""), "Attack bonus", reading)) is not None:
        sheet["attack_bonus"] = bonus
    elif "defense" in sheet and "ac" not in sheet:
        # Games with only ascending armor class give a point for each hit die, and say so where it is less.
        stated = int(beside_hit_dice[1]) if beside_hit_dice else _MAX_BONUS_BY_HIT_DICE
        sheet["attack_bonus"] = min(hit_dice, stated)


def _read_traits(prose: str, reading: Reading) -> None:
    for sentence in sentences(prose):
        immune = re.search(r"(?<!Elves are )\b[Ii]mmune to (.*?)(?:\bhalf\b|;|$)", sentence)
        own_clause = sentence[: immune.start()].rpartition(", and ")[2] if immune else ""
        if immune and not re.search(r"normal|non-magical|unless|saves", immune[1] + own_clause):
            reading.add("immune", *(name for word, name in _IMMUNITIES.items() if word in immune[1]))
        if re.search(r"only (?:be )?(?:harmed|hit) by (?:silver|magic)", sentence, re.IGNORECASE):
            reading.add("hit_only_by", "magic", *(["silver"] if "silver" in sentence else []))
        heals = re.search(r"(?i)regenerat.{0,120}?\b([1-9]) ?(?:hp|hit points?).{0,20}(?:per|each) round", sentence)
        if heals and "regeneration" not in reading.sheet:
            unless = [kind for kind in ("fire", "acid") if re.search(r"(?i)fire (?:and|or) acid", prose)]
            reading.sheet["regeneration"] = {"amount": int(heals[1]), "unless": unless, "revives": bool(unless)}
