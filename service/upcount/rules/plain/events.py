"""Plain initiative's own event, and what the shared ones do in it."""

from upcount.rules.events import health
from upcount.rules.events.declaration import EventTypes
from upcount.rules.plain.fight import PlainCombatant, PlainFight
from upcount.rules.public_view import PublicView, only
from upcount.rules.rounds import events as rounds
from upcount_schemas import events as e
from upcount_schemas.events import Event

EVENTS = EventTypes(rounds.EVENTS)


def side_rolled(fight: PlainFight, event: e.SideInitiativeRolled) -> None:
    for member in [member for member in fight.combatants.values() if member.side == event.side]:
        fight.update(member.id, initiative=event.initiative)


def _show_side_rolled(view: PublicView, event: e.SideInitiativeRolled) -> Event | None:
    return only(event, "side", "initiative", "rolls") if view.side_visible(event.side) else None


EVENTS.add(
    e.SideInitiativeRolled,
    evolve=side_rolled,
    public=_show_side_rolled,
    words=lambda event, narrator: f"The side {event.side} has initiative {event.initiative}",
)


@EVENTS.evolves(e.Joined)
def joined(fight: PlainFight, event: e.Joined) -> None:
    fight.combatants[event.actor] = PlainCombatant(id=event.actor, sheet=event.sheet)
    fight.any_latecomer = True


@EVENTS.evolves(e.Revived)
def revived(fight: PlainFight, event: e.Revived) -> None:
    health.revived(fight, event)
    fight.any_latecomer = True


@EVENTS.evolves(e.RoundBegan)
def round_began(fight: PlainFight, event: e.RoundBegan) -> None:
    rounds.round_began(fight, event)
    fight.any_latecomer = False


@EVENTS.evolves(e.InitiativeRolled, e.Retimed)
def initiative_set(fight: PlainFight, event: e.InitiativeRolled | e.Retimed) -> None:
    fight.update(event.actor, initiative=event.initiative)
