"""The events of rounds and turns, and what more the shared ones do in rounds."""

from upcount.rules.events import SHARED_EVENTS, health, roster
from upcount.rules.events.changes import results_landed
from upcount.rules.events.copies import about, for_all
from upcount.rules.events.declaration import EventTypes, by_each_system
from upcount.rules.events.wording import Narrator, rolls_and, unspoken
from upcount.rules.public_view import PublicView
from upcount.rules.rounds.fight import AnyRoundsFight
from upcount_schemas import events as e
from upcount_schemas.events import Event

EVENTS = EventTypes(SHARED_EVENTS)


def _tell_initiative(event: e.InitiativeRolled, narrator: Narrator) -> str:
    if event.initiative is None:
        return ""
    return f"{narrator.name(event.actor)}{rolls_and(event.rolls)} has initiative {event.initiative}"


EVENTS.add(
    e.InitiativeRolled,
    evolve=by_each_system,
    public=about("actor", if_open=("initiative", "breakdown", "rolls")),
    words=_tell_initiative,
)


def round_began(fight: AnyRoundsFight, event: e.RoundBegan) -> None:
    fight.round, fight.turn, fight.first_turn_passed = event.round, None, False
    fight.early_upkeep = frozenset([id for id, combatant in fight.combatants.items() if combatant.defeated])


EVENTS.add(e.RoundBegan, evolve=round_began, public=for_all("round"), words=unspoken)


def order_set(fight: AnyRoundsFight, event: e.OrderSet) -> None:
    fight.order = tuple(dict.fromkeys((*event.early, *event.monsters, *event.late)))
    if event.begun or fight.order[:1] == (fight.turn,):
        fight.begun = event.begun or 1
        return
    if fight.turn is not None:
        fight.early_upkeep |= {fight.turn}
    fight.turn, fight.begun = None, 0


def _show_order(view: PublicView, event: e.OrderSet) -> Event:
    begun = view.visible_ids((*event.early, *event.monsters, *event.late)[: event.begun])
    return e.OrderSet(
        view.visible_ids(event.early), view.visible_ids(event.monsters), view.visible_ids(event.late), len(begun)
    )


def _tell_order(event: e.OrderSet, narrator: Narrator) -> str:
    order = (*event.early, *event.monsters, *event.late)
    return f"The order is {narrator.names(order)}" if order else ""


EVENTS.add(e.OrderSet, evolve=order_set, public=_show_order, words=_tell_order)


def turn_began(fight: AnyRoundsFight, event: e.TurnBegan) -> None:
    fight.first_turn_passed = fight.turn is not None
    fight.turn = event.actor
    if event.actor is not None:
        fight.begun = fight.order.index(event.actor, fight.begun) + 1


EVENTS.add(
    e.TurnBegan,
    evolve=turn_began,
    public=lambda view, event: e.TurnBegan(view.id_if_visible(event.actor)),
    words=lambda event, narrator: f"{narrator.name(event.actor)}'s turn" if event.actor else "",
)


@EVENTS.evolves(e.Edited)
def edited(fight: AnyRoundsFight, event: e.Edited) -> None:
    _remember_contest(fight)
    roster.edited(fight, event)


@EVENTS.evolves(e.Left)
def left(fight: AnyRoundsFight, event: e.Left) -> None:
    _remember_contest(fight)
    _drop_from_order(fight, event.actor)
    roster.left(fight, event)


@EVENTS.evolves(e.Defeated)
def defeated(fight: AnyRoundsFight, event: e.Defeated) -> None:
    health.defeated(fight, event)
    _drop_from_order(fight, event.target)


@EVENTS.evolves(e.Reacted)
def reacted(fight: AnyRoundsFight, event: e.Reacted) -> None:
    if not event.free:
        fight.update(event.actor or "", reacted_in=fight.round)
    results_landed(fight, event)


def _remember_contest(fight: AnyRoundsFight) -> None:
    fight.contested = fight.status == "running" and fight.had_two_sides


def _drop_from_order(fight: AnyRoundsFight, id: str) -> None:
    if id in fight.order:
        place = fight.order.index(id)
        if place < fight.begun:
            fight.begun -= 1
        fight.order = fight.order[:place] + fight.order[place + 1 :]
