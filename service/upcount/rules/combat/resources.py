"""Spending resources, and getting them back."""

from msgspec.structs import replace

from upcount.rules.combat.health import regain
from upcount.rules.dice import Dice
from upcount.rules.fight import AnyFight
from upcount.rules.names import hint, spelling
from upcount.rules.refusal import Refused
from upcount.rules.system import Events
from upcount_schemas.commands import Adjust, Rest
from upcount_schemas.events import Adjusted, Rested
from upcount_schemas.games import Game
from upcount_schemas.sheets import Refill, Sheet
from upcount_schemas.values import MAX_NUMBER, RestKind

RECHARGE_DIE = "1d6"
_REFILLED_BY = {"short_rest": ("round", "short_rest"), "long_rest": ("round", "short_rest", "long_rest")}


def adjust(fight: AnyFight, command: Adjust, dice: Dice) -> Events:
    actor = fight.find(command.actor)
    resources = actor.sheet.resources
    resource = spelling(command.resource, resources)
    if resource is None:
        detail = f'{actor.name} has no resource "{command.resource}".{hint(command.resource, resources)}'
        raise Refused("not_enough" if command.by < 0 else "unknown_resource", detail, about=[actor.id])
    left = resources[resource] + command.by
    if left < 0:
        detail = f"{actor.name} has {resources[resource]} {resource}, not {-command.by}."
        raise Refused("not_enough", detail, about=[actor.id])
    if left > MAX_NUMBER:
        raise Refused("limit_exceeded", f"That is past the limit of {MAX_NUMBER:,} for a number.", about=())
    if command.by:
        yield Adjusted(actor.id, resource, command.by, left)


def rest(fight: AnyFight, command: Rest, dice: Dice) -> Events:
    party = (one.id for one in fight.combatants.values() if fight.is_party(one.side))
    resting = [fight.find(id) for id in dict.fromkeys(command.targets or party)]
    if not resting:
        raise Refused("no_target", "Nobody is on the party's side. Give the `targets` who rest.", about=())
    yield Rested(command.kind, tuple(one.id for one in resting))
    for one in (one for one in resting if one.fate != "dead"):
        for resource, refill in running_low(one.sheet, *_REFILLED_BY[command.kind]).items():
            yield Adjusted(one.id, resource, refill.to - one.sheet.resources[resource], refill.to, "rest")
        if healing := _healing(fight.game, one.sheet, command.kind, dice, f"heal:{one.id}"):
            yield from regain(one, healing, "rest", dice.take())


def rested(game: Game | None, sheet: Sheet, kind: RestKind, dice: Dice) -> Sheet:
    """A sheet after a rest that is taken outside any fight."""
    refilled = {resource: refill.to for resource, refill in running_low(sheet, *_REFILLED_BY[kind]).items()}
    healing = _healing(game, sheet, kind, dice, "heal")
    hp = min((sheet.hp or 0) + healing, sheet.max_hp or 0) if healing else sheet.hp
    return replace(sheet, resources=sheet.resources | refilled, hp=hp)


def running_low(sheet: Sheet, *each: str) -> dict[str, Refill]:
    """The resources that are below their refill, of those that come back at these times."""
    low = {}
    for written, refill in sheet.refills.items():
        name = spelling(written, sheet.resources) if refill.each in each else None
        if name is not None and sheet.resources[name] < refill.to:
            low[name] = refill
    return low


def _healing(game: Game | None, sheet: Sheet, kind: RestKind, dice: Dice, purpose: str) -> int:
    if kind != "long_rest" or sheet.hp is None or sheet.max_hp is None or sheet.hp >= sheet.max_hp:
        return 0
    if game is None or game.long_rest_heals is None:
        return sheet.max_hp
    return max(1, dice.roll(purpose, game.long_rest_heals).total)
