"""What happens to a combatant once a round, by itself. The service rolls all of it."""

from collections.abc import Sequence
from typing import Any

from upcount.rules.combat.damage import RolledPart, damage_part
from upcount.rules.combat.health import regain, take_damage
from upcount.rules.combat.resources import RECHARGE_DIE, running_low
from upcount.rules.dice import Dice
from upcount.rules.fight import AnyFight, C, Combatant, Fight
from upcount.rules.names import listing
from upcount.rules.system import Events
from upcount_schemas.events import Adjusted, RegenerationFailed, SaveOwed
from upcount_schemas.state import Condition
from upcount_schemas.values import OwedSave

_DEATH_SAVE = OwedSave("death")


def with_upkeep(fight: Fight[C, Any]) -> list[C]:
    """Those for whom an upkeep could do anything, who are few in most fights."""
    everyone = fight.combatants.values()
    return [
        one
        for one in everyone
        if one.conditions or one.fate or one.sheet.regeneration or (one.sheet.refills and _refills_each_round(one))
    ]


def _refills_each_round(combatant: Combatant) -> bool:
    return "round" in [refill.each for refill in combatant.sheet.refills.values()]


def upkeep(fight: AnyFight, id: str, dice: Dice) -> Events:
    combatant = fight.combatants[id]
    was_dying = combatant.fate == "dying"
    if combatant.conditions:
        yield from _ongoing(fight, combatant, dice)
    if combatant.sheet.regeneration or combatant.regeneration_stopped:
        yield from _regenerate(fight.combatants[id], dice)
    if combatant.sheet.refills:
        yield from _refill(fight.combatants[id], dice)
    if was_dying and _lacks_death_save(fight.combatants[id]):
        yield SaveOwed(id, _DEATH_SAVE)


def owe_repeats(combatant: Combatant) -> Events:
    if combatant.conditions:
        yield from (SaveOwed(combatant.id, save) for save in _repeats(combatant, combatant.conditions))


def matters(combatant: Combatant, now: int, *, stopped: bool) -> bool:
    """Whether its upkeep at this count would roll, owe a save, or change hit points or resources.

    `stopped` says whether its regeneration would still be stopped then.
    """
    if combatant.conditions:
        lasting = [each for each in combatant.conditions if each.until is None or each.until >= now]
        if _hurting(combatant, lasting) or _repeats(combatant, [each for each in lasting if each.until != now]):
            return True
    return bool(
        _lacks_death_save(combatant)
        or (not combatant.defeated and running_low(combatant.sheet, "round"))
        or (not stopped and _would_regenerate(combatant))
    )


def failed_regeneration(combatant: Combatant) -> Events:
    if combatant.regeneration_stopped:
        yield RegenerationFailed(combatant.id, stays_down=combatant.defeated)


def _hurting(combatant: Combatant, conditions: Sequence[Condition]) -> dict[str, int | str]:
    """Each ongoing damage, by its condition."""
    if not combatant.can_be_harmed or combatant.fled:
        return {}
    return {each.name: each.effects.ongoing for each in conditions if each.effects and each.effects.ongoing}


def _ongoing(fight: AnyFight, combatant: Combatant, dice: Dice) -> Events:
    if hurting := _hurting(combatant, combatant.conditions):
        parts = [damage_part(written) for written in hurting.values()]
        rolled = [RolledPart(dice.roll("ongoing", part.dice).total, part.type) for part in parts]
        yield from take_damage(fight, combatant, rolled, listing(hurting), dice.take())


def _would_regenerate(combatant: Combatant) -> bool:
    sheet = combatant.sheet
    if combatant.defeated:
        return combatant.can_get_up
    return sheet.regeneration is not None and sheet.hp is not None and sheet.hp < (sheet.max_hp or 0)


def _regenerate(combatant: Combatant, dice: Dice) -> Events:
    regeneration = combatant.sheet.regeneration
    if regeneration and not combatant.regeneration_stopped and _would_regenerate(combatant):
        amount = max(1, dice.roll("regeneration", regeneration.amount).total)
        yield from regain(combatant, amount, "regeneration", dice.take())
    yield from failed_regeneration(combatant)


def _refill(combatant: Combatant, dice: Dice) -> Events:
    if combatant.defeated:
        return
    for resource, refill in running_low(combatant.sheet, "round").items():
        had = combatant.sheet.resources[resource]
        back = refill.recharge is None or dice.roll("recharge", RECHARGE_DIE).total >= refill.recharge
        left = refill.to if back else had
        yield Adjusted(combatant.id, resource, left - had, left, "refill", dice.take())


def _lacks_death_save(combatant: Combatant) -> bool:
    return combatant.fate == "dying" and _DEATH_SAVE not in combatant.owed


def _repeats(combatant: Combatant, conditions: Sequence[Condition]) -> list[OwedSave]:
    """The repeated saves that it doesn't owe already."""
    if combatant.defeated:
        return []
    owing = {save.cause for save in combatant.owed if save.kind == "repeat"}
    repeating = ((each.name, each.repeat_save) for each in conditions if each.name not in owing)
    return [OwedSave("repeat", save.stat, save.dc, name) for name, save in repeating if save]
