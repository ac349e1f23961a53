"""Hit points, falling and getting up, by the table's word."""

from collections.abc import Sequence
from typing import Literal

from upcount.rules.combat.actions import lose_action
from upcount.rules.combat.blows import blow_to, fallen, hurt
from upcount.rules.combat.damage import RolledPart, harm_to
from upcount.rules.dice import Dice
from upcount.rules.fight import AnyFight, Combatant
from upcount.rules.system import Events
from upcount_schemas.commands import Damage, Defeat, Heal, Revive
from upcount_schemas.events import Damaged, Defeated, FateChanged, Healed, RegenerationFailed, Result, Revived
from upcount_schemas.sheets import Sheet
from upcount_schemas.state import Health
from upcount_schemas.values import Roll


def health_of(sheet: Sheet, defeated: bool) -> Health:
    hp, max_hp = sheet.hp, sheet.max_hp
    if defeated:
        return "down"
    if hp is None or max_hp is None or hp >= max_hp:
        return "unhurt"
    return "bloodied" if 2 * hp <= max_hp else "hurt"


def damage(fight: AnyFight, command: Damage, dice: Dice) -> Events:
    for id in command.aimed_at:
        yield from take_damage(fight, fight.find(id), [RolledPart(command.amount or 0, command.damage_type)])


def take_damage(
    fight: AnyFight,
    target: Combatant,
    parts: Sequence[RolledPart],
    cause: str | None = None,
    rolls: tuple[Roll, ...] = (),
) -> Events:
    blow = blow_to(target, Result(target.id), harm_to(target, parts))
    result = blow.result
    yield Damaged(
        target.id, result.damage, result.hp, result.temp_hp, result.why, cause, result.stops_regeneration, rolls
    )
    if result.felled:
        yield from fall(fight, target.id, "hit_points", blow.excess)
        return
    if result.hp == 0:  # it was down already, and loses any last blow that it had coming
        yield from lose_action(fight, target.id, "defeated")
    yield from hurt(fight, blow)


def heal(fight: AnyFight, command: Heal, dice: Dice) -> Events:
    amount = command.amount or 0
    for target in map(fight.find, command.aimed_at):
        if not command.temporary:
            yield from regain(target, amount)
        elif amount > (target.sheet.temp_hp or 0):
            yield Healed(target.id, amount, temp_hp=amount)


def regain(
    target: Combatant, amount: int, cause: Literal["regeneration", "rest"] | None = None, rolls: tuple[Roll, ...] = ()
) -> Events:
    blow = blow_to(target, Result(target.id), heal=max(0, amount))
    yield Healed(target.id, blow.result.heal, blow.result.hp, cause=cause, rolls=rolls)
    if blow.revives:
        yield Revived(target.id)


def defeat(fight: AnyFight, command: Defeat, dice: Dice) -> Events:
    """One who is already down is finished off: it dies, or won't get up."""
    if fight.find(command.target).fate in ("dying", "stable"):
        yield FateChanged(command.target, "dead")
    yield from fall(fight, command.target, "decree")
    if fight.combatants[command.target].can_get_up:
        yield RegenerationFailed(command.target, stays_down=True)


def revive(fight: AnyFight, command: Revive, dice: Dice) -> Events:
    target = fight.find(command.target)
    if target.defeated:
        yield Revived(target.id, hp=1 if target.sheet.hp == 0 else None)


def fall(fight: AnyFight, id: str, cause: Literal["hit_points", "decree"], excess: int = 0) -> Events:
    """Defeat a combatant other than by an action, so that it loses its own at once."""
    was_standing = not fight.find(id).defeated
    if was_standing:
        yield Defeated(id, cause)
    yield from lose_action(fight, id, "defeated")
    if was_standing:
        yield from fallen(fight, id, excess)
