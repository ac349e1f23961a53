"""A fight with plain initiative, as the GM sees it."""

from collections.abc import Iterator

from upcount.rules.combat.buttons import button, command_of
from upcount.rules.common.view import circumstances
from upcount.rules.plain.fight import PlainCombatant, PlainFight
from upcount.rules.rounds.view import show_in_rounds, show_rounds
from upcount_schemas.choices import Ask, Choice
from upcount_schemas.state import Combatant, Figure, Section, State

_INITIATIVE = Figure("initiative", "Initiative")


def state(fight: PlainFight) -> State:
    rolled = fight.status != "setup"
    untimed, timed = circumstances(fight)
    combatants = [
        one.memoized_view((timed if one.conditions else untimed, rolled), _combatant, fight, one)
        for one in fight.combatants.values()
    ]
    sections = (Section("Order", fight.order),) if rolled else ()
    return show_rounds(fight, _INITIATIVE, system="plain", combatants=tuple(combatants), sections=sections)


def _combatant(fight: PlainFight, combatant: PlainCombatant) -> Combatant:
    initiative = None if fight.status == "setup" else combatant.initiative
    return show_in_rounds(fight, combatant, fight.armor_class(combatant), initiative=initiative)


def controls(fight: PlainFight, id: str) -> Iterator[Choice]:
    if fight.status == "running":
        asks = (Ask("initiative", "Initiative", value=fight.combatants[id].initiative),)
        yield button("Retime", command_of("retime", actor=id), "Timing", asks=asks)
