"""The part of the state that every system shows. Each passes in its own fields."""

from operator import attrgetter
from typing import Any

from msgspec.structs import replace

from upcount.rules.combat.descriptions import condition_does
from upcount.rules.combat.health import health_of
from upcount.rules.combat.owed import owed_label
from upcount.rules.fight import AnyFight, Combatant
from upcount.rules.names import spelling
from upcount.rules.wording import counted
from upcount_schemas import state
from upcount_schemas.events import Declared
from upcount_schemas.values import Unit

_SIDE = attrgetter("sheet.side")


def show_fight(fight: AnyFight, **own: Any) -> state.State:
    left = fight.sides_left
    decided = fight.status != "setup" and len(left) < 2 and fight.had_two_sides
    return state.State(
        name=fight.name,
        ruleset=fight.ruleset.name,
        table_dice=fight.table_dice,
        game=fight.game.name if fight.game else None,
        party=spelling(fight.party, map(_SIDE, fight.combatants.values())) or fight.party,
        player_upkeep=fight.player_upkeep,
        status=fight.status,
        moment=fight.moment,
        decided=decided,
        winner=next(iter(left), None) if decided else None,
        undo_step=fight.last_step,
        redo_step=fight.undone[0] if fight.undone else None,
        **own,
    )


def circumstances(fight: AnyFight) -> tuple[object, object]:
    """What `show_combatant` and `show_action` read beyond a combatant: of any, and of one that has something timed.

    So a view is made again when its combatant changes, someone falls or leaves, or time passes for something of its.
    """
    down = [(id, one.can_be_harmed) for id, one in fight.combatants.items() if one.defeated]
    gone = [id for id in fight.departed if id not in fight.combatants] if fight.departed else []
    return (fight.ruleset, gone, down), (fight.ruleset, gone, down, fight.now)


def show_combatant(
    fight: AnyFight, combatant: Combatant, unit: Unit, action: state.Action | None, **own: Any
) -> state.Combatant:
    sheet, dying = combatant.sheet, combatant.fate == "dying"
    return state.Combatant(
        id=combatant.id,
        name=sheet.name,
        side=sheet.side,
        hp=sheet.hp,
        max_hp=sheet.max_hp,
        temp_hp=sheet.temp_hp,
        health=health_of(combatant.sheet, combatant.defeated),
        defeated=combatant.defeated,
        hidden=sheet.hidden,
        open_stats=bool(sheet.open_stats),
        resources=sheet.resources,
        conditions=combatant.conditions and tuple([_condition(each, fight.now, unit) for each in combatant.conditions]),
        action=action,
        class_=sheet.class_,
        group=sheet.group,
        external_id=sheet.external_id,
        sheet=sheet,
        incapacitated=combatant.incapacitated,
        fate=combatant.fate,
        death_successes=combatant.successes if dying else None,
        death_failures=combatant.failures if dying else None,
        can_get_up=combatant.can_get_up,
        concentrating=combatant.concentrating,
        owed=combatant.owed and tuple([replace(save, label=owed_label(save)) for save in combatant.owed]),
        proposal=combatant.proposal,
        **own,
    )


def show_action(fight: AnyFight, action: Declared, **own: Any) -> state.Action:
    return state.Action(
        name=action.action,
        target=action.target,
        targets=action.targets,
        target_lost=fight.target_lost(action),
        label=action.label,
        secret=action.secret,
        kind=action.kind,
        weapon=action.weapon,
        mode=action.mode,
        routine=action.routine,
        strikes_left=len(action.strikes) if action.routine else None,
        **own,
    )


def _condition(condition: state.Condition, now: int, unit: Unit) -> state.Condition:
    left = None if condition.until is None else counted(max(1, condition.until - now), unit)
    return replace(condition, does=condition_does(condition.effects, condition.modifiers), left=left)
