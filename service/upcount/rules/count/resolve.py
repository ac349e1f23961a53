"""Landing an action that is due, and declaring it again."""

from upcount.rules.combat.actions import reject_fields
from upcount.rules.combat.blows import aftermath
from upcount.rules.combat.resolving import blows_of, resolved
from upcount.rules.count.bonuses import bonuses, in_close_quarters
from upcount.rules.count.declare import PlannedAction, carry_out, check_faces, follow_up, plan
from upcount.rules.count.fight import SWIFT, CountFight
from upcount.rules.dice import Dice
from upcount.rules.fight import reach_of
from upcount.rules.refusal import Refused
from upcount.rules.system import Events
from upcount_schemas.commands import Declare, Resolve
from upcount_schemas.events import Declared


def resolve(fight: CountFight, command: Resolve, dice: Dice) -> Events:
    if command.all_strikes:
        reject_fields(fight, command, "all_strikes")
    action = fight.action_of(command.actor)
    _check_due(fight, action)
    if command.repeat and dice.given("cost") and (foreseen := repeat_of(fight, action)):
        check_faces(foreseen.cost, dice)
    return land_action(fight, action, command, dice)


def land_action(fight: CountFight, action: Declared, command: Resolve, dice: Dice) -> Events:
    """Resolve an action that is known to be next."""
    blows = blows_of(fight, action, command, in_close_quarters if command.close_quarters else bonuses, dice)
    yield resolved(fight, action, blows, dice, opening=gives_opening(fight, action))
    yield from aftermath(fight, blows or (), action)
    following = follow_up(fight, action) if action.strikes else None
    if following is None and command.repeat:
        following = repeat_of(fight, action)
    if following is not None:
        yield from carry_out(fight, [following], dice)


def gives_opening(fight: CountFight, action: Declared) -> bool:
    last_strike = action.kind == "weapon" and not action.strikes
    return last_strike and not action.in_opening and fight.combatants[action.actor].can_act


def repeat_of(fight: CountFight, action: Declared) -> PlannedAction | None:
    """The same action again, or the whole of its routine. None where it is to be left out."""
    if action.action is None or action.action == SWIFT or action.gm_cost or fight.target_lost(action):
        return None
    again = Declare(
        action.routine or action.action,
        action.actor,
        target=action.target,
        targets=action.targets,
        label=action.label,
        secret=action.secret,
        weapon=action.weapon,
        mode=action.mode,
    )
    try:
        return plan(fight, fight.able(action.actor), again)
    except Refused:
        return None


def outreached_by(fight: CountFight, action: Declared) -> Declared | None:
    """A melee attack at this one's actor that is due, and has the greater reach."""
    if not action.melee:
        return None
    for combatant in fight.combatants.values():
        other = combatant.action
        if other and other.target == action.actor and other.due == fight.count and reach_of(other) > reach_of(action):
            return other
    return None


def _check_due(fight: CountFight, action: Declared) -> None:
    if action.due != fight.count:
        detail = f"{fight.whose_action(action)} is due on {action.due}; the count is {fight.count}."
        raise Refused("not_due", detail, about=[action.actor])
    if first := outreached_by(fight, action):
        rival = fight.combatants[first.actor].name
        detail = f"{rival} has the greater reach, and resolves before {fight.whose_action(action)}."
        raise Refused("outreached", detail, about=None if first.secret else [action.actor, first.actor])
