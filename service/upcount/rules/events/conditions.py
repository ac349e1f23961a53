"""Events about conditions, and the concentration that holds some in place."""

from upcount.rules.events.changes import lapse
from upcount.rules.events.copies import about, with_stats_of
from upcount.rules.events.declaration import EventTypes, no_change
from upcount.rules.events.wording import Narrator
from upcount.rules.fight import AnyFight
from upcount.rules.names import spoken
from upcount.rules.public_view import PublicView, only
from upcount_schemas import events as e
from upcount_schemas.events import Event
from upcount_schemas.state import Condition

EVENTS = EventTypes()


def condition_added(fight: AnyFight, event: e.ConditionAdded) -> None:
    condition_removed(fight, event)
    added = Condition(
        event.name, event.until, event.modifiers, event.effects, event.turn, event.repeat_save, event.source
    )
    fight.update(event.target, conditions=(*fight.combatants[event.target].conditions, added))
    fight.any_timed_condition |= event.until is not None


def _show_condition(view: PublicView, event: e.ConditionAdded) -> Event | None:
    if not view.visible(event.target):
        return None
    rolls = event.rolls if view.has_open_stats(event.target) else ()
    return only(event, "target", rolls=rolls, **view.condition_fields(event.target, event))


def _tell_condition(event: e.ConditionAdded, narrator: Narrator) -> str:
    until = "" if event.until is None else f" until {narrator.moment(event.until)}"
    return f"{narrator.name(event.target)} is {event.name}{until}"


EVENTS.add(e.ConditionAdded, evolve=condition_added, public=_show_condition, words=_tell_condition)


def condition_removed(fight: AnyFight, event: e.ConditionRemoved | e.ConditionAdded) -> None:
    others = tuple(each for each in fight.combatants[event.target].conditions if each.name != event.name)
    fight.update(event.target, conditions=others)
    lapse(fight, event.target, lambda save: save.kind == "repeat" and save.cause == event.name)


EVENTS.add(
    e.ConditionRemoved,
    evolve=condition_removed,
    public=about("target", "name", "expired"),
    words=lambda event, narrator: f"{narrator.name(event.target)} is no longer {event.name}",
)


def _tell_skipped(event: e.ConditionSkipped, narrator: Narrator) -> str:
    name = narrator.name(event.target)
    return (
        f"{name} isn't {event.name}: it is at a limit on conditions"
        if event.full
        else f"{name} is immune to being {event.name}"
    )


EVENTS.add(e.ConditionSkipped, evolve=no_change, public=with_stats_of("target", "name", "full"), words=_tell_skipped)


def concentration_began(fight: AnyFight, event: e.ConcentrationBegan) -> None:
    fight.update(event.actor, concentrating=event.ability, concentrating_in_secret=event.secret)


def _show_concentration_began(view: PublicView, event: e.ConcentrationBegan) -> Event | None:
    is_known = event.actor in view.own or not event.secret
    return only(event, "actor", "ability", "secret") if is_known and view.visible(event.actor) else None


EVENTS.add(
    e.ConcentrationBegan,
    evolve=concentration_began,
    public=_show_concentration_began,
    words=lambda event, narrator: f"{narrator.name(event.actor)} concentrates on {spoken(event.ability)}",
)


def concentration_ended(fight: AnyFight, event: e.ConcentrationEnded) -> None:
    fight.update(event.actor, concentrating=None, concentrating_in_secret=False)
    lapse(fight, event.actor, lambda save: save.kind == "concentration")


EVENTS.add(
    e.ConcentrationEnded,
    evolve=concentration_ended,
    public=lambda view, event: only(event, "actor", "ability") if view.sees_concentration(event.actor) else None,
    words=lambda event, narrator: f"{narrator.name(event.actor)} stops concentrating on {spoken(event.ability)}",
)
