"""An actor of Foundry's dnd5e system.

An export holds what was entered, and not what Foundry works out from it, so armor class and bonuses are worked out
here. Each attack is then put in a stat block's wording, for the one reader of that.
"""

import re
from typing import Any

from upcount.files.statblocks.block import STATS, Block, Paragraph, Section
from upcount.files.statblocks.fifth import modifier
from upcount.files.statblocks.foundry_documents import items_of, number_at, prose_of, system_of
from upcount.files.statblocks.records import at, listed, text_at, text_of
from upcount.files.statblocks.wording import read_wording
from upcount.files.written import quoted

_SECTIONS: dict[str, Section] = {
    "action": "action",
    "bonus": "bonus action",
    "reaction": "reaction",
    "legendary": "legendary action",
}
_PERIODS = {"day": "{}/Day", "lr": "{}/Day", "sr": "Recharges after a short rest"}
_MOST_DEX_IN_ARMOR = {"light": 10, "medium": 2, "heavy": 0}


class Dnd5eActor:
    def __init__(self, actor: Any) -> None:
        self.actor, self.system = actor, system_of(actor)
        self.scores = {stat: number_at(self.system, f"abilities.{stat}") or 10 for stat in STATS}
        self.modifiers = {stat: modifier(score) for stat, score in self.scores.items()}
        self.level = (
            sum(number_at(each, "levels") or 0 for _, each in items_of(actor, "class"))
            or number_at(self.system, "details.cr")
            or 1
        )
        self.proficiency = 2 + (max(1, self.level) - 1) // 4
        self.unclear: list[str] = []

    def block(self) -> Block:
        system = self.system
        hit_points = text_at(system, "attributes.hp.max", "attributes.hp.value")
        proficient = (stat for stat in STATS if at(system, f"abilities.{stat}.proficient"))
        figures = {
            "ac": str(self._armor_class()),
            "hp": f"{hit_points} ({text_at(system, 'attributes.hp.formula')})",
            "cr": text_at(system, "details.cr"),
            "kind": text_at(system, "details.type"),
            "initiative": str(self.modifiers["dex"] + (number_at(system, "attributes.init.bonus") or 0)),
            "saves": ", ".join(f"{stat} {self.modifiers[stat] + self.proficiency}" for stat in proficient),
            "resistances": self._defenses("dr"),
            "vulnerabilities": self._defenses("dv"),
            "immunities": f"{self._defenses('di')}; {self._defenses('ci')}",
            "legendary": text_at(system, "resources.legact.max"),
            **{stat: str(score) for stat, score in self.scores.items()},
        }
        paragraphs = [self._paragraph(name, item) for name, item in items_of(self.actor, "weapon", "feat")]
        paragraphs = [
            paragraph for paragraph in paragraphs if "spellcasting" not in paragraph.name.lower()
        ] + self._spellcasting()
        description = prose_of(text_at(system, "details.biography"))
        is_player = at(self.actor, "type") == "character"
        return Block(text_at(self.actor, "name"), figures, paragraphs, [], description, "5e", is_player, self.unclear)

    def _armor_class(self) -> int:
        calculation, dex = text_at(self.system, "attributes.ac.calc"), self.modifiers["dex"]
        given = number_at(self.system, "attributes.ac.flat", "attributes.ac.value")
        if given and calculation in ("flat", ""):
            return given
        worn = {
            text_at(item, "type.value", "armor.type"): number_at(item, "armor.value") or 0
            for _, item in items_of(self.actor, "equipment")
            if at(item, "equipped")
        }
        bare = {"natural": given, "mage": 13 + dex, "draconic": 13 + dex}
        bare |= {"unarmoredMonk": 10 + dex + self.modifiers["wis"], "unarmoredBarb": 10 + dex + self.modifiers["con"]}
        if calculation not in (*bare, "default", ""):
            self.unclear.append(f"Its armor class is worked out in a way that isn't read: {quoted(calculation)}.")
        armored = (
            worn[kind] + (min(dex, most) if most else 0) for kind, most in _MOST_DEX_IN_ARMOR.items() if kind in worn
        )
        return (bare.get(calculation) or max(armored, default=10 + dex)) + worn.get("shield", 0)

    def _defenses(self, key: str) -> str:
        kinds = [text_of(kind) for kind in listed(at(self.system, f"traits.{key}.value"))]
        bypasses = listed(at(self.system, f"traits.{key}.bypasses"))
        physical = [kind for kind in kinds if kind in ("bludgeoning", "piercing", "slashing")] if bypasses else []
        mundane = f"{', '.join(physical)} from nonmagical attacks" + (
            " that aren't silvered" if "sil" in bypasses else ""
        )
        return text_of(
            [
                [kind for kind in kinds if kind not in physical],
                physical and mundane,
                at(self.system, f"traits.{key}.custom"),
            ]
        )

    def _paragraph(self, name: str, item: Any) -> Paragraph:
        activities = at(item, "activities")
        activities = list(activities.values()) if isinstance(activities, dict) else []
        first = activities[0] if activities else item
        section = _SECTIONS.get(text_at(first, "activation.type"), "trait")
        text = prose_of(text_at(item, "description"))
        # Newer items leave their figures out of the description, for Foundry to fill in.
        written = read_wording(name, text).figures
        if "damage" not in written and "damage" not in written.get("save", {}):
            text = " ".join(filter(None, [*(self._wording(item, each) for each in activities or [item]), text]))
        if name.lower() == "legendary resistance":
            return Paragraph("trait", f"{name} ({number_at(self.system, 'resources.legres.max') or 3}/Day)", text)
        return Paragraph(section, name + self._usage(item, first, section), text)

    def _usage(self, item: Any, activity: Any, section: Section) -> str:
        recovery = next(iter(listed(at(item, "uses.recovery"))), None)
        period = text_at(recovery, "period") or text_at(item, "uses.per")
        recharge = text_at(recovery, "formula") if period == "recharge" else text_at(item, "recharge.value")
        if recharge:
            return f" (Recharge {recharge}-6)"
        if section == "legendary action":
            return f" (Costs {number_at(activity, 'activation.value', 'activation.cost') or 1} Actions)"
        return f" ({_PERIODS[period].format(number_at(item, 'uses.max') or 1)})" if period in _PERIODS else ""

    def _wording(self, item: Any, activity: Any) -> str:
        """An activity, or an older item that is its own, in the wording of 2024."""
        kind = text_at(activity, "actionType") or text_at(activity, "type")
        is_ranged = (
            kind in ("rwak", "rsak")
            or text_at(activity, "attack.type") == "ranged"
            or text_at(item, "type").endswith("R")
        )
        is_finesse = "fin" in listed(at(item, "properties")) or at(item, "properties.fin")
        usual = "dex" if is_ranged or (is_finesse and self.modifiers["dex"] > self.modifiers["str"]) else "str"
        bonus = self.modifiers.get(text_at(activity, "attack.ability", "ability") or usual, 0)
        magic = number_at(item, "magicalBonus") or 0
        parts = [self._damage(part, bonus) for part in listed(at(activity, "damage.parts"))]
        if at(activity, "damage.includeBase") and at(item, "damage.base.denomination"):
            parts.insert(0, self._damage(at(item, "damage.base"), bonus, added=bonus + magic))
        damage = " plus ".join(filter(None, parts))
        if kind in ("attack", "mwak", "rwak", "msak", "rsak"):
            extra = number_at(activity, "attack.bonus", "attackBonus") or 0
            total = extra if at(activity, "attack.flat") else bonus + self.proficiency + magic + extra
            return f"{'Ranged' if is_ranged else 'Melee'} Attack Roll: {total:+}. Hit: {damage}."
        if kind == "save" and damage:
            by = self.modifiers.get(text_at(activity, "save.dc.calculation", "save.scaling"))
            dc = number_at(activity, "save.dc.formula", "save.dc") if by is None else 8 + self.proficiency + by
            area = ", each creature in its area" if text_at(activity, "target.template.type") else ""
            half = " Success: Half damage." if at(activity, "damage.onSave") == "half" else ""
            return (
                f"{text_at(activity, 'save.ability')[:3].title()} Saving Throw: DC {dc}{area}. Failure: {damage}.{half}"
            )
        return ""

    def _damage(self, part: Any, bonus: int, added: int = 0) -> str:
        if isinstance(part, list):
            formula, kind = text_of(part[:1]), text_of(part[1:])
        else:
            rolled = f"{number_at(part, 'number') or 1}d{text_at(part, 'denomination')}"
            formula = text_at(part, "custom.formula") if at(part, "custom.enabled") else rolled
            formula, kind = f"{formula}+{text_at(part, 'bonus') or 0}", text_of(listed(at(part, "types"))[:1])
        rolled, *terms = formula.replace("@mod", str(bonus)).replace(" ", "").replace("-", "+-").split("+")
        if not all(re.fullmatch(r"-?\d{1,4}|", term) for term in terms):
            self.unclear.append(f"Part of the damage {quoted(formula)} couldn't be read.")
        added += sum(int(term) for term in terms if re.fullmatch(r"-?\d{1,4}", term))
        return f"{rolled}{f'{added:+}' if added else ''} {kind} damage"

    def _spellcasting(self) -> list[Paragraph]:
        by_heading: dict[str, list[str]] = {}
        for name, spell in items_of(self.actor, "spell"):
            level, daily = number_at(spell, "level") or 0, number_at(spell, "uses.max")
            slots = number_at(self.system, f"spells.spell{level}.override", f"spells.spell{level}.value") or 1
            is_free = not level or text_at(spell, "method", "preparation.mode") in ("atwill", "innate")
            heading = f"{daily}/day each" if daily else "At will" if is_free else f"{level}th level ({slots} slots)"
            by_heading.setdefault(heading, []).append(name)
        bonus = self.proficiency + self.modifiers.get(text_at(self.system, "attributes.spellcasting"), 0)
        level = number_at(self.system, "attributes.spell.level", "details.spellLevel") or self.level
        lines = [f"A {level}th-level spellcaster, with spell save DC {8 + bonus} and {bonus:+} to hit."]
        lines += [f"{heading}: {', '.join(names)}" for heading, names in by_heading.items()]
        return [Paragraph("trait", "Spellcasting", "\n".join(lines))] if by_heading else []
