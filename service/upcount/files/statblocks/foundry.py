"""Actors exported from Foundry VTT: dnd5e, Old-School Essentials and Basic Fantasy."""

from typing import Any

from upcount.files.statblocks.block import Block, Paragraph
from upcount.files.statblocks.foundry_dnd5e import Dnd5eActor
from upcount.files.statblocks.foundry_documents import items_of, number_at, prose_of, system_of
from upcount.files.statblocks.records import at, text_at
from upcount.files.written import BadFile


def is_foundry_actor(record: dict[str, Any]) -> bool:
    return isinstance(record.get("system", record.get("data")), dict) and "type" in record and "name" in record


def from_foundry(actor: Any) -> Block:
    system = system_of(actor)
    if at(system, "attributes.hp") is not None:
        return Dnd5eActor(actor).block()
    if at(system, "hp.hd") is not None:
        return _from_old_school_essentials(actor)
    if at(system, "armorClass") is not None:
        return _from_basic_fantasy(actor)
    raise BadFile("It is no actor of dnd5e, Old-School Essentials or Basic Fantasy, the Foundry systems that are read.")


def _traits(actor: Any, *types: str) -> list[Paragraph]:
    return [Paragraph("trait", name, prose_of(text_at(item, "description"))) for name, item in items_of(actor, *types)]


def _from_old_school_essentials(actor: Any) -> Block:
    system = system_of(actor)
    is_player = at(actor, "type") == "character"
    attacks, last_pattern = "", None
    for name, weapon in items_of(actor, "weapon"):
        # Weapons that share a colour make one routine.
        pattern = text_at(weapon, "pattern")
        is_same_routine = pattern == last_pattern and pattern != "transparent" and not is_player
        joint = "" if not attacks else ", " if is_same_routine else " or "
        rider = {"death": " + poison", "paralysis": " + paralysis"}.get(text_at(weapon, "save"), "")
        attacks += f"{joint}{number_at(weapon, 'counter.max') or 1} x {name} ({text_at(weapon, 'damage')}{rider})"
        last_pattern = pattern
    worn = [armor for _, armor in items_of(actor, "armor") if at(armor, "equipped")] if is_player else []
    saves = (text_at(system, f"saves.{name}") for name in ("death", "wand", "paralysis", "breath", "spell"))
    figures = {
        "ac": text_at(system, "ac")
        if at(system, "ac.value") or not at(system, "aac.value")
        else text_at(system, "aac"),
        "hd": text_at(system, "hp.hd"),
        "hp": text_at(system, "hp.max"),
        "thac0": text_at(system, "thac0"),
        "saves": " ".join(save for save in saves if save != "0"),
        "morale": str(number_at(system, "details.morale") or ""),
        "dex": str(number_at(system, "scores.dex") or ""),
        "attacks": attacks,
    }
    block = Block(
        text_at(actor, "name"),
        figures,
        _traits(actor, "ability", "spell"),
        [],
        prose_of(text_at(system, "details.biography")),
        "old-school",
        is_player,
    )
    if is_player:
        body = min((number_at(armor, "ac") or 0 for armor in worn if at(armor, "type") != "shield"), default=9)
        figures["ac"] = str(body - sum(number_at(armor, "ac") or 0 for armor in worn if at(armor, "type") == "shield"))
        block.unclear.append(
            "Its armor class and attacks are those of its gear, with no bonus for Dexterity or Strength."
        )
    return block


def _from_basic_fantasy(actor: Any) -> Block:
    system = system_of(actor)
    bonus = number_at(system, "hitDice.mod") or 0
    weapons = (f"{name} ({text_at(weapon, 'damage')})" for name, weapon in items_of(actor, "weapon"))
    figures = {
        "ac": text_at(system, "armorClass"),
        "hd": text_at(system, "hitDice.number") + text_at(system, "hitDice.size") + (f"{bonus:+}" if bonus else ""),
        "hp": text_at(system, "hitPoints.max"),
        "attack_bonus": text_at(system, "attackBonus"),
        "saves": " ".join(
            text_at(system, f"saves.{name}") for name in ("death", "wands", "paralysis", "breath", "spells")
        ),
        "morale": text_at(system, "morale"),
        "attacks": " or ".join(weapons),
    }
    description = prose_of(text_at(system, "biography"))
    return Block(
        text_at(actor, "name"),
        figures,
        _traits(actor, "feature"),
        [],
        description,
        "old-school",
        at(actor, "type") == "character",
    )
