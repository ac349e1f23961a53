"""Changes to a fight that several events make."""

from collections.abc import Callable, Iterable
from typing import Any

from msgspec.structs import replace

from upcount.rules.combat.blows import after
from upcount.rules.fight import AnyFight
from upcount_schemas import events as e
from upcount_schemas.values import OwedSave


def results_landed(fight: AnyFight, event: e.SaveCalled | e.Reacted) -> None:
    take_results(fight, event.results)


def take_results(fight: AnyFight, results: Iterable[e.Result]) -> None:
    for result in results:
        if result.hp is not None or result.temp_hp is not None or result.stops_regeneration:
            fight.combatants[result.target] = after(fight.combatants[result.target], result)


def amend(fight: AnyFight, id: str, **changes: Any) -> None:
    fight.update(id, action=replace(fight.action_of(id), **changes))


def lapse(fight: AnyFight, id: str, lapses: Callable[[OwedSave], bool]) -> None:
    """A save that is owed lapses with its cause."""
    if owed := fight.combatants[id].owed:
        fight.update(id, owed=tuple(save for save in owed if not lapses(save)))
