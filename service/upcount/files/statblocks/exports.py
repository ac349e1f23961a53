"""The JSON of 5e-bits, Open5e and Improved Initiative."""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from upcount.files.statblocks.block import STATS, Block, Paragraph, Section, first_number
from upcount.files.statblocks.fifth import modifier
from upcount.files.statblocks.foundry import from_foundry, is_foundry_actor
from upcount.files.statblocks.records import at, listed, other_lines, paragraphs_in, text_at, text_of

SCORES = dict(zip(STATS, ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma"), strict=True))
SECTIONS: dict[str, Section] = {
    "special_abilities": "trait",
    "traits": "trait",
    "actions": "action",
    "bonus_actions": "bonus action",
    "reactions": "reaction",
    "legendary_actions": "legendary action",
}
_IMPROVED_SECTIONS: dict[str, Section] = {
    "Traits": "trait",
    "Actions": "action",
    "BonusActions": "bonus action",
    "Reactions": "reaction",
    "LegendaryActions": "legendary action",
    "MythicActions": "legendary action",
}


def records_in(document: Any) -> list[Any]:
    """The monsters of another tool's file, or none if it is no such file."""
    if reader_for(document):
        return [document]
    if isinstance(document, dict):
        # Improved Initiative's backup is a map of keys, some of which hold creatures.
        found = document.get("results") or document.get("monsters")
        document = found or [value for value in map(_unpacked, document.values()) if reader_for(value)]
    return document if any(map(reader_for, listed(document))) else []


def reader_for(record: Any) -> Callable[[Any], Block] | None:
    if not isinstance(record, dict):
        return None
    if is_foundry_actor(record):
        return from_foundry
    if isinstance(at(record, "HP") or at(record, "StatBlock.HP"), dict):
        return _from_improved_initiative
    keys = record["fields"] if isinstance(record.get("fields"), dict) else record
    return from_api if "hit_points" in keys and ("challenge_rating" in keys or "actions" in keys) else None


def _unpacked(value: Any) -> Any:
    """Some tools keep JSON inside a string."""
    if isinstance(value, str):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value


def from_api(record: Any) -> Block:
    """5e-bits and Open5e have much the same fields. Open5e's own data has them under `fields`."""
    if isinstance(record.get("fields"), dict):
        record = {
            key.removesuffix("_json"): _unpacked(value) if key.endswith("_json") else value
            for key, value in record["fields"].items()
        }
    armor = record.get("armor_class")
    saves = [
        f"{stat} {text}"
        for stat, name in SCORES.items()
        if (text := text_at(record, f"{name}_save", f"saving_throws.{name}"))
    ]
    saves += [
        f"{text_at(each, 'proficiency').removeprefix('Saving Throw: ')} {text_at(each, 'value')}"
        for each in listed(record.get("proficiencies"))
        if text_at(each, "proficiency").startswith("Saving Throw")
    ]
    figures = {
        "ac": _usual_armor_class(armor),
        "hp": text_at(record, "hit_points"),
        "hd": text_at(record, "hit_points_roll", "hit_dice"),
        "cr": text_at(record, "challenge_rating", "cr"),
        "kind": text_at(record, "type"),
        "saves": ", ".join(saves),
        **defenses_in(record),
        **{stat: text_at(record, name, f"ability_scores.{name}") for stat, name in SCORES.items()},
    }
    paragraphs = [
        paragraph._replace(name=paragraph.name + _usage(at(item, "usage")))
        for key, section in SECTIONS.items()
        for item in listed(record.get(key))
        for paragraph in paragraphs_in([item], section)
    ]
    other = other_lines(record, "speed", "senses", "languages")
    return Block(text_at(record, "name"), figures, paragraphs, other, text_at(record, "desc"), "5e")


def _usual_armor_class(armor: Any) -> str:
    """5e-bits lists one for each piece of gear, and others that hold only under a spell or a condition."""
    worn = [each for each in listed(armor) if at(each, "type") not in ("spell", "condition")]
    return max(map(text_of, worn or listed(armor) or [armor]), key=lambda text: first_number(text) or 0)


def defenses_in(record: Any) -> dict[str, str]:
    return {
        "resistances": text_at(record, "damage_resistances"),
        "vulnerabilities": text_at(record, "damage_vulnerabilities"),
        "immunities": text_of([at(record, "damage_immunities"), at(record, "condition_immunities")]),
    }


def _usage(usage: Any) -> str:
    """As a stat block prints it after the name."""
    match text_at(usage, "type"):
        case "recharge on roll":
            return f" (Recharge {text_at(usage, 'min_value')}-6)"
        case "per day":
            return f" ({text_at(usage, 'times')}/Day)"
        case "recharge after rest":
            return f" (Recharges after a {text_at(usage, 'rest_types').replace(';', ' or')} rest)"
    return ""


def _from_improved_initiative(record: Any) -> Block:
    record = at(record, "StatBlock") or record
    scores = {stat: text_at(record, f"Abilities.{stat.title()}") for stat in STATS}
    # Its initiative modifier is added to that of Dexterity.
    initiative = modifier(first_number(scores["dex"]) or 10) + (
        first_number(text_at(record, "InitiativeModifier")) or 0
    )
    figures = {
        "ac": text_at(record, "AC.Value"),
        "hp": f"{text_at(record, 'HP.Value')} {text_at(record, 'HP.Notes')}",
        "cr": text_at(record, "Challenge"),
        "kind": text_at(record, "Type"),
        "initiative": str(initiative),
        "saves": ", ".join(
            f"{text_at(each, 'Name')} {text_at(each, 'Modifier')}" for each in listed(at(record, "Saves"))
        ),
        "resistances": text_at(record, "DamageResistances"),
        "vulnerabilities": text_at(record, "DamageVulnerabilities"),
        "immunities": text_of([at(record, "DamageImmunities"), at(record, "ConditionImmunities")]),
        **scores,
    }
    paragraphs = [
        Paragraph(
            section,
            text_at(item, "Name") + (f" ({usage})" if (usage := text_at(item, "Usage")) else ""),
            text_at(item, "Content"),
        )
        for key, section in _IMPROVED_SECTIONS.items()
        for item in listed(at(record, key))
    ]
    other = other_lines(record, "Speed", "Senses", "Languages")
    is_player = text_at(record, "Player") == "player"
    return Block(text_at(record, "Name"), figures, paragraphs, other, text_at(record, "Description"), "5e", is_player)
