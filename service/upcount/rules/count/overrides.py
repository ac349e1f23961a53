"""The GM's word on an action's timing: moving it, and breaking it."""

from upcount.rules.combat.actions import reject_fields
from upcount.rules.count.fight import CountFight
from upcount.rules.dice import Dice
from upcount.rules.refusal import Refused
from upcount.rules.system import Events
from upcount_schemas.commands import Disrupt, Retime
from upcount_schemas.events import Disrupted, Retimed


def retime(fight: CountFight, command: Retime, dice: Dice) -> Events:
    reject_fields(fight, command, "initiative")
    actor = fight.find(command.actor)
    if command.due is not None:
        fight.action_of(actor.id)
        if command.due < fight.count:
            detail = f"The count is {fight.count} and only rises, so nothing can be due on {command.due}."
            raise Refused("count_only_rises", detail, about=())
        if command.due > fight.count:
            fight.able(actor.id)  # a last blow lands on the count of its actor's fall, or never
    yield Retimed(actor.id, command.ready_at, command.due)


def disrupt(fight: CountFight, command: Disrupt, dice: Dice) -> Events:
    action = fight.action_of(command.target)
    if not fight.can_break(action):
        why = "is already landing" if action.interruptible else "isn't interruptible"
        detail = f"{fight.whose_action(action)} {why}. It can still be cancelled."
        raise Refused("not_interruptible", detail)
    yield Disrupted(action.actor, action.action, action.label)
