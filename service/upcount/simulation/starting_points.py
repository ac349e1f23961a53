"""The fights that runs start from: the one asked about, and the same on a ruleset to compare."""

from typing import Any

from msgspec.structs import asdict, replace

from upcount.rules.checks import check_ruleset, check_sheet
from upcount.rules.combat.weapons import carried
from upcount.rules.fight import AnyFight, Combatant
from upcount.rules.play import create
from upcount.rules.presets import ruleset_for
from upcount.rules.refusal import Refused
from upcount.rules.systems import name_of, system_of
from upcount_schemas.encounters import NewEncounter
from upcount_schemas.rulesets import Ruleset
from upcount_schemas.sheets import NewCombatant


def starting_points(fight: AnyFight, compare: str | dict[str, Any] | None) -> list[AnyFight]:
    """The fight, and then the same on any ruleset to `compare`. Raises `Refused` where there is nothing to play."""
    if fight.status == "ended":
        raise Refused("wrong_status", "The fight has ended. Give an earlier version to play on from.")
    if len({one.side for one in fight.combatants.values() if not one.defeated and not one.fled}) < 2:
        raise Refused("no_contest", "There is no fight to play out: it takes two sides with someone standing.")
    if compare is None:
        return [fight]
    ruleset = _compared(fight, compare)
    try:
        return [fight, _on_ruleset(fight, ruleset)]
    except Refused as refusal:
        raise Refused(refusal.code, f"The fight can't be played on {ruleset.name}. {refusal.detail}") from None


def _compared(fight: AnyFight, written: str | dict[str, Any]) -> Ruleset:
    """It has the fight's game, and converts stats if the fight does, unless it says otherwise."""
    ruleset, own = ruleset_for(written), written if isinstance(written, dict) else {}
    if "game" not in own:
        ruleset = replace(ruleset, game=fight.game)
    if "convert_stats" not in own and fight.converts:
        ruleset = replace(ruleset, convert_stats=True)
    return ruleset


def _on_ruleset(fight: AnyFight, ruleset: Ruleset) -> AnyFight:
    system = system_of(ruleset)
    if system is system_of(fight.ruleset):
        other = fight.copy()
        other.ruleset = ruleset
        check_ruleset(ruleset)
        for combatant in other.combatants.values():
            check_sheet(other, combatant.sheet)
        return other
    if fight.status != "setup":
        raise Refused("wrong_system", f"It has begun, and can't change to the {name_of(ruleset)} system.")
    joining = tuple(_joining(fight, one) for one in fight.combatants.values())
    other = create(
        NewEncounter(fight.name, ruleset.name, joining, party=fight.party), seed_hash="", ruleset=ruleset
    ).fight
    for one in fight.combatants.values():
        other.update(one.id, conditions=one.conditions, defeated=one.defeated, fate=one.fate)
    other.any_timed_condition = fight.any_timed_condition
    return other


def _joining(fight: AnyFight, combatant: Combatant) -> NewCombatant:
    """Its weapons are written out where this fight's ruleset lists them, since the other's may not."""
    sheet = replace(combatant.sheet, opponent=None)
    if fight.converts or getattr(fight.ruleset, "weapons", None):
        sheet = replace(sheet, weapons=tuple(carried(fight, combatant)))
    return NewCombatant(**asdict(sheet), id=combatant.id)
