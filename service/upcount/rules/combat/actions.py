"""Who acts, and at whom."""

from collections.abc import Callable
from typing import Literal, TypeVar

from upcount.rules.dice import Dice
from upcount.rules.fight import AnyFight, C, is_attack
from upcount.rules.refusal import Refused
from upcount.rules.system import Events
from upcount_schemas.commands import BaseCommand, Cancel, Declare, Propose, React, Refocus, Wait
from upcount_schemas.events import ActionLost, Cancelled, Proposed, Refocused

T = TypeVar("T")


def for_actors(fight: AnyFight, command: Declare | Wait | Cancel, attempt: Callable[[str], T]) -> list[T]:
    """`attempt` for the command's actor, or for each member of its group that it doesn't refuse.

    If it refuses them all, the first refusal is raised.
    """
    if command.group is None:
        return [attempt(command.actor or "")]
    members = fight.group(command.group)
    if isinstance(command, Declare):
        members = _against(fight, members, command.target)
    made, refusals = [], []
    for member in members:
        try:
            made.append(attempt(member.id))
        except Refused as refusal:
            refusals.append(refusal)
    if not made:
        raise refusals[0]
    return made


def _against(fight: AnyFight, members: list[C], target: str | None) -> list[C]:
    """Where a group is split between sides, those on its target's side are left out."""
    side = fight.find(target).side if target else None
    return [member for member in members if member.side != side] or members


def aim(
    fight: AnyFight, command: Declare | React | Refocus, *, attack: bool, single: bool = False
) -> tuple[str | None, tuple[str, ...]]:
    """A command's `target` and `targets`. `target` is set where there is just one."""
    targets: tuple[str, ...] = (command.target,) if command.target else ()
    if command.targets:
        targets = tuple(dict.fromkeys(targets + command.targets))
    if (attack or single) and len(targets) > 1:
        raise Refused("too_many_targets", f"{'An attack' if attack else 'That'} has one target at most.", about=())
    for id in targets:
        fight.attackable(id) if attack else fight.find(id)
    return command.target or (targets[0] if len(targets) == 1 else None), targets


def is_finishing(fight: AnyFight, target: str | None) -> bool:
    return target is not None and fight.combatants[target].defeated


def turn_on(fight: AnyFight, command: Refocus, due: int | None = None) -> Refocused:
    action = fight.action_of(fight.able(command.actor).id)
    if action.ability and action.ability.targets == "self" and not action.routine:
        raise Refused("no_target", "That has no target to change.", about=[command.actor])
    single = action.ability is not None and action.ability.targets == "one"
    target, targets = aim(fight, command, attack=is_attack(action), single=single)
    return Refocused(command.actor, target, due, targets if len(targets) > 1 else ())


def reject_fields(fight: AnyFight, command: BaseCommand, *names: str) -> None:
    """Refuse fields of a shared command that only another system reads."""
    for name in names:
        value = getattr(command, name)
        if value is not None and value is not False and value != ():
            system = fight.ruleset.__struct_config__.tag
            raise Refused("wrong_system", f"The {system} system has no use for `{name.rstrip('_')}`.", about=())


def cancel(fight: AnyFight, command: Cancel, dice: Dice) -> Events:
    for action in for_actors(fight, command, fight.action_of):
        yield Cancelled(action.actor, action.action, action.label)


def propose(fight: AnyFight, command: Propose, dice: Dice) -> Events:
    actor = fight.free_to_declare(command.actor) if command.label else fight.find(command.actor)
    if actor.proposal != command.label or (command.label and actor.proposal_is_secret != command.secret):
        yield Proposed(actor.id, command.label, command.secret)


def lose_action(
    fight: AnyFight, id: str, cause: Literal["defeated", "outreached", "passed", "incapacitated"]
) -> Events:
    if action := fight.combatants[id].action:
        yield ActionLost(id, cause, action.action, action.label)
