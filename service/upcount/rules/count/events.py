"""The count's own events, and what more the shared ones do on the count."""

from typing import Any

from msgspec.structs import replace

from upcount.rules.count.fight import CountCombatant, CountFight
from upcount.rules.events import SHARED_EVENTS, conditions, health
from upcount.rules.events.actions import last_attack_of
from upcount.rules.events.changes import amend, results_landed, take_results
from upcount.rules.events.copies import about, for_all
from upcount.rules.events.declaration import EventTypes
from upcount.rules.events.wording import Narrator, rolls_and, unspoken
from upcount.rules.names import fold, spoken
from upcount.rules.public_view import PublicView, only
from upcount_schemas import events as e
from upcount_schemas.events import Event
from upcount_schemas.values import Part

EVENTS = EventTypes(SHARED_EVENTS)

_NOT_WAITING: dict[str, Any] = {"waiting": False, "until": None, "until_enemy": False}


def side_rolled(fight: CountFight, event: e.SideRolled) -> None:
    fight.side_values += ((fold(event.side), event.ready_at),)
    for member in list(fight.combatants.values()):
        if member.side == event.side and member.ready_at is None:
            fight.update(member.id, ready_at=event.ready_at)


def _show_side_rolled(view: PublicView, event: e.SideRolled) -> Event | None:
    return only(event, "side", "ready_at", "rolls") if view.side_visible(event.side) else None


EVENTS.add(
    e.SideRolled,
    evolve=side_rolled,
    public=_show_side_rolled,
    words=lambda event, narrator: f"The side {event.side}{rolls_and(event.rolls)} is ready at {event.ready_at}",
)


def waited(fight: CountFight, event: e.Waited) -> None:
    fight.update(event.actor, waiting=True, until=event.until, until_enemy=event.until_enemy)
    fight.any_until_enemy |= event.until_enemy


def _tell_waited(event: e.Waited, narrator: Narrator) -> str:
    waits = "waits for an enemy" if event.until_enemy else "waits"
    until = "" if event.until is None else f" until {narrator.moment(event.until)}"
    return f"{narrator.name(event.actor)} {waits}{until}"


EVENTS.add(e.Waited, evolve=waited, public=about("actor", "until", "until_enemy"), words=_tell_waited)


def wait_ended(fight: CountFight, event: e.WaitEnded) -> None:
    fight.update(event.actor, **_NOT_WAITING)


EVENTS.add(
    e.WaitEnded,
    evolve=wait_ended,
    public=about("actor"),
    words=lambda event, narrator: f"{narrator.name(event.actor)} has waited long enough",
)


def advanced(fight: CountFight, event: e.Advanced) -> None:
    fight.count = event.count


EVENTS.add(e.Advanced, evolve=advanced, public=for_all("count"), words=unspoken)


def spent(fight: CountFight, event: e.Spent) -> None:
    actor = fight.combatants[event.actor or ""]
    spell = fight.action_of(actor.id)
    saved = Part("Willpower", (event.cost or 0) - (spell.cost or 0))
    amend(fight, actor.id, cost=event.cost, due=event.due, breakdown=(*spell.breakdown, saved))
    fight.update_sheet(actor.id, resources={**actor.sheet.resources, event.resource: event.left})


def _show_spent(view: PublicView, event: e.Spent) -> Event | None:
    if not view.visible(event.actor):
        return None
    if view.has_secret_action(event.actor):
        return only(event, "actor", "due")
    figures = ("resource", "amount", "left") if view.has_open_stats(event.actor) else ()
    return only(event, "actor", "due", "cost", *figures)


def _tell_spent(event: e.Spent, narrator: Narrator) -> str:
    deed = f"spends {event.amount} {spoken(event.resource)}" if event.resource else "hurries"
    return f"{narrator.name(event.actor)} {deed}, landing on {event.due}"


EVENTS.add(e.Spent, evolve=spent, public=_show_spent, words=_tell_spent)


@EVENTS.evolves(e.Joined)
def joined(fight: CountFight, event: e.Joined) -> None:
    ready_at = fight.side_value(event.sheet.side)
    fight.combatants[event.actor] = CountCombatant(id=event.actor, sheet=event.sheet, ready_at=ready_at)


@EVENTS.evolves(e.Declared)
def declared(fight: CountFight, event: e.Declared) -> None:
    actor = fight.combatants[event.actor]
    fight.declarations += 1
    actor = replace(actor, action=event, declaration=fight.declarations, opening_on=None)
    # Most declarations have nothing more to change, and a long replay is mostly declarations.
    if actor.waiting or actor.provoked or actor.proposal is not None:
        actor = replace(actor, provoked=(), proposal=None, **_NOT_WAITING)
    if event.rolls or actor.cost_rolls:
        kept = actor.cost_rolls if actor.rolled_on == fight.count else ()
        kept += tuple([roll for roll in event.rolls if roll.source == "service" and roll not in kept])
        actor = replace(actor, cost_rolls=kept, rolled_on=fight.count if kept else None)
    fight.combatants[actor.id] = actor


@EVENTS.evolves(e.Resolved)
def resolved(fight: CountFight, event: e.Resolved) -> None:
    actor, opening_on = fight.combatants[event.actor or ""], fight.count if event.opening else None
    fight.combatants[actor.id] = replace(actor, action=None, last_attack=last_attack_of(actor), opening_on=opening_on)
    take_results(fight, event.results)


@EVENTS.evolves(e.Defeated)
def defeated(fight: CountFight, event: e.Defeated) -> None:
    health.defeated(fight, event)
    fight.update(event.target, opening_on=None, **_NOT_WAITING)


@EVENTS.evolves(e.ConditionAdded)
def condition_added(fight: CountFight, event: e.ConditionAdded) -> None:
    """One who is incapacitated wakes undeclared."""
    conditions.condition_added(fight, event)
    if event.effects and event.effects.incapacitates:
        fight.update(event.target, opening_on=None, **_NOT_WAITING)


@EVENTS.evolves(e.Retimed)
def retimed(fight: CountFight, event: e.Retimed) -> None:
    if event.ready_at is not None:
        fight.update(event.actor, ready_at=event.ready_at)
    if event.due is not None:
        amend(fight, event.actor, due=event.due)


@EVENTS.evolves(e.Reacted)
def reacted(fight: CountFight, event: e.Reacted) -> None:
    actor, target = event.actor or "", fight.combatants.get(event.target or "")
    if target and actor not in target.provoked:
        fight.update(target.id, provoked=(*target.provoked, actor))
    if event.ready_at is not None:
        fight.update(actor, ready_at=event.ready_at)
    if event.due is not None:
        amend(fight, actor, due=event.due)
    if event.refocused:
        amend(fight, actor, target=event.target, targets=(event.target,), finishing=False)
    results_landed(fight, event)
