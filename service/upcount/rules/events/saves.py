"""Events about saving throws that are owed, or that the GM calls for."""

from upcount.rules.events.changes import lapse, results_landed
from upcount.rules.events.copies import shown_results, shown_rolls, shown_save
from upcount.rules.events.declaration import EventTypes
from upcount.rules.events.wording import Narrator, save_figures, unspoken
from upcount.rules.fight import AnyFight
from upcount.rules.names import fold
from upcount.rules.public_view import PublicView, only
from upcount.rules.wording import save_name, stat_name
from upcount_schemas import events as e
from upcount_schemas.events import Event

EVENTS = EventTypes()


def save_owed(fight: AnyFight, event: e.SaveOwed) -> None:
    actor = fight.combatants[event.actor]
    fight.update(actor.id, owed=(*actor.owed, event.save))
    if event.instead_of is not None:
        lapse(fight, event.instead_of, lambda save: save == event.save)
    if event.save.kind == "morale":
        fight.morale_checks |= {(fold(actor.side), event.save.cause or "")}


def _show_owed(view: PublicView, event: e.SaveOwed) -> Event | None:
    save = view.owed_save(event.actor, event.save)
    return None if save is None else only(event, "actor", save=save, instead_of=view.id_if_visible(event.instead_of))


EVENTS.add(
    e.SaveOwed,
    evolve=save_owed,
    public=_show_owed,
    words=lambda event, narrator: f"{narrator.name(event.actor)} owes a {save_name(event.save)}",
)


def save_lapsed(fight: AnyFight, event: e.SaveLapsed) -> None:
    lapse(fight, event.actor, lambda save: save == event.save)


def _show_lapsed(view: PublicView, event: e.SaveLapsed) -> Event | None:
    save = view.owed_save(event.actor, event.save)
    return None if save is None else only(event, "actor", save=save)


EVENTS.add(e.SaveLapsed, evolve=save_lapsed, public=_show_lapsed, words=unspoken)


def save_settled(fight: AnyFight, event: e.SaveSettled) -> None:
    fight.update(event.actor, owed=fight.combatants[event.actor].owed[1:])


def _show_settled(view: PublicView, event: e.SaveSettled) -> Event | None:
    """Of a combatant with closed stats, players see only whether it shook off a condition."""
    if (save := view.owed_save(event.actor, event.save)) is not None:
        result = shown_save(view, event.actor, event.result, knows_dc=save.dc == event.save.dc)
        return only(event, "actor", "rolls", save=save, result=result)
    if view.visible(event.actor) and event.save.kind == "repeat":
        result = shown_save(view, event.actor, event.result, knows_dc=False)
        return only(event, "actor", save=only(event.save, "kind", "stat", "cause"), result=result)
    return None


def _tell_settled(event: e.SaveSettled, narrator: Narrator) -> str:
    verb = "makes" if event.result.success else "fails"
    how = " by legendary resistance" if event.result.resisted else save_figures(event.result)
    return f"{narrator.name(event.actor)} {verb} a {save_name(event.save)}{how}"


EVENTS.add(e.SaveSettled, evolve=save_settled, public=_show_settled, words=_tell_settled)


def _show_called(view: PublicView, event: e.SaveCalled) -> Event | None:
    """Its DC and its damage dice are the GM's."""
    results = shown_results(view, None, event.results)
    rolls = shown_rolls(view, None, event.rolls, results)
    return only(event, "stat", "label", results=results, rolls=rolls) if results else None


def _tell_called(event: e.SaveCalled, narrator: Narrator) -> str:
    return narrator.landing(event.label or f"A hazard ({stat_name(event.stat)})", event.results)


EVENTS.add(e.SaveCalled, evolve=results_landed, public=_show_called, words=_tell_called)
