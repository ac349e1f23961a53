"""The fight as the GM sees it."""

from upcount.rules.combat import stats
from upcount.rules.common.view import circumstances, show_action, show_combatant, show_fight
from upcount.rules.count.bonuses import defense_of
from upcount.rules.count.fight import CountCombatant, CountFight
from upcount.rules.fight import reach_of
from upcount.rules.wording import called, tell_terms
from upcount_schemas.events import Declared
from upcount_schemas.state import Action, Combatant, Figure, State

_FIGURES = (Figure("defense", "Defense"),)


def state(fight: CountFight) -> State:
    untimed, timed = circumstances(fight)
    combatants = [
        one.memoized_view(timed if one.conditions or one.opening_on is not None else untimed, _combatant, fight, one)
        for one in fight.combatants.values()
    ]
    return show_fight(
        fight,
        system="count",
        layout="timeline",
        unit="tick",
        figures=_FIGURES,
        count=fight.count,
        order=tuple([action.actor for action in fight.order()]),
        awaiting=tuple([each.id for each in fight.awaiting()]) if fight.status == "running" else (),
        combatants=tuple(combatants),
    )


def _combatant(fight: CountFight, combatant: CountCombatant) -> Combatant:
    defense = defense_of(fight, combatant)
    return show_combatant(
        fight,
        combatant,
        "tick",
        _action(fight, combatant.action) if combatant.action else None,
        stance=combatant.stance,
        ready_at=combatant.ready_at,
        until=combatant.until,
        opening=fight.has_opening(combatant),
        defense=defense,
        why={} if defense == combatant.sheet.defense else {"defense": _why_defense(fight, combatant)},
    )


def _action(fight: CountFight, action: Declared) -> Action:
    return show_action(
        fight,
        action,
        due=action.due,
        cost=action.cost,
        breakdown=action.breakdown,
        reach=reach_of(action) if action.melee else None,
        interruptible=action.interruptible,
        with_=action.with_,
    )


def _why_defense(fight: CountFight, combatant: CountCombatant) -> str:
    """`12 − 2 (charge)`."""
    sheet = combatant.sheet
    terms = [(each.name, each.modifiers.defense) for each in combatant.conditions if each.modifiers]
    if action := combatant.action:
        terms.append((called(action), fight.rule_of(action).defense))
    base = f"{stats.defense(fight, sheet)}" + ("" if sheet.defense is not None else f" (AC {sheet.ac})")
    return base + tell_terms((f"({label})", amount) for label, amount in terms if amount)
