"""The part of the state that every system in rounds shows."""

from typing import Any

from upcount.rules.combat.stats import PIVOT
from upcount.rules.common.view import show_action, show_combatant, show_fight
from upcount.rules.fight import Combatant
from upcount.rules.rounds.fight import AnyRoundsFight
from upcount_schemas import state


def show_rounds(fight: AnyRoundsFight, *figures: state.Figure, **own: Any) -> state.State:
    started = fight.status != "setup"
    return show_fight(
        fight,
        layout="turns",
        unit="round",
        round=fight.round if started else None,
        turn=fight.turn if fight.status == "running" else None,
        elapsed_seconds=(fight.round - 1) * fight.ruleset.round_seconds if started else None,
        order=fight.order,
        figures=(_armor_figure(fight), *figures),
        **own,
    )


def show_in_rounds(fight: AnyRoundsFight, combatant: Combatant, ac: int | None = None, **own: Any) -> state.Combatant:
    action = show_action(fight, combatant.action, sneak=combatant.action.sneak) if combatant.action else None
    defense = PIVOT - ac if ac is not None and fight.converts else None
    return show_combatant(fight, combatant, "round", action, ac=ac, defense=defense, **own)


def _armor_figure(fight: AnyRoundsFight) -> state.Figure:
    """Armor is shown the way up that the party wrote theirs."""
    ascending = fight.converts and any(
        one.sheet.ac is None and one.sheet.defense is not None and not one.sheet.hidden and fight.is_party(one.side)
        for one in fight.combatants.values()
    )
    return state.Figure("defense", "Defense") if ascending else state.Figure("ac", "AC")
