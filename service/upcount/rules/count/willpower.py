"""Spending Willpower to land a spell sooner."""

from upcount.rules.combat.abilities import left_of
from upcount.rules.combat.actions import reject_fields
from upcount.rules.count.fight import CountFight, due_of
from upcount.rules.dice import Dice
from upcount.rules.names import fold, spelling
from upcount.rules.refusal import Refused
from upcount.rules.system import Events
from upcount_schemas.commands import Spend
from upcount_schemas.events import Declared, Spent

WILLPOWER = "willpower"


def spend(fight: CountFight, command: Spend, dice: Dice) -> Events:
    reject_fields(fight, command, "coefficient", "subject", "outcome")
    actor = fight.standing(command.actor)
    spell, amount = fight.action_of(actor.id), command.amount or 0
    if spell.kind != "spell":
        raise Refused("no_action", f"{actor.name} has declared no spell to spend Willpower on.", about=[actor.id])
    if fold(command.resource or "") != WILLPOWER:
        raise Refused("not_enough", f'Only `{WILLPOWER}` speeds a spell, not "{command.resource}".', about=())
    points = left_of(actor, WILLPOWER)
    if amount > points:
        raise Refused("not_enough", f"{actor.name} has {points} Willpower, not {amount}.", about=[actor.id])
    if amount > (most := most_useful(fight, spell)):
        detail = f"{actor.name}'s spell is due on {spell.due}, and can take {most or 'no'} more Willpower."
        raise Refused("too_much", detail, about=[actor.id])
    resource = spelling(WILLPOWER, actor.sheet.resources) or WILLPOWER
    ticks = amount * fight.ruleset.ticks_per_willpower
    yield Spent(actor.id, resource, amount, points - amount, cost=(spell.cost or 0) - ticks, due=due_of(spell) - ticks)


def most_useful(fight: CountFight, spell: Declared) -> int:
    """The most points that leave the spell its least cost, and due above the count."""
    spare = min((spell.cost or 0) - fight.ruleset.least_cost, due_of(spell) - fight.count - 1)
    return max(0, spare) // fight.ruleset.ticks_per_willpower
