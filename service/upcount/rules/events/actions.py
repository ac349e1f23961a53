"""Events about actions: declaring, changing, losing and landing them."""

from msgspec.structs import replace

from upcount.rules.events.changes import amend, results_landed, take_results
from upcount.rules.events.copies import felt_results, shown_results, shown_rolls
from upcount.rules.events.declaration import EventTypes
from upcount.rules.events.wording import Narrator, action_noun
from upcount.rules.fight import AnyFight, Combatant, is_attack
from upcount.rules.names import spoken
from upcount.rules.public_view import PublicView, only
from upcount_schemas import events as e
from upcount_schemas.events import Declared, Event

EVENTS = EventTypes()

_DECLARED = ("actor", "due", "secret", "action", "label", "kind", "cost", "with_", "interruptible", "sneak", "routine")
_OPEN_DECLARED = (
    *("breakdown", "rolls", "gm_cost", "weapon", "mode", "strike", "melee", "in_opening"),
    *("ability", "strikes", "tags", "finishing"),
)
_LOSSES = {"outreached": " to the longer reach", "passed": " as the turn passes"}


def proposed(fight: AnyFight, event: e.Proposed) -> None:
    fight.update(event.actor, proposal=event.label, proposal_is_secret=event.secret)


def _show_proposed(view: PublicView, event: e.Proposed) -> Event | None:
    is_shown = view.visible(event.actor) and (not event.secret or event.actor in view.own)
    return only(event, "actor", "label", "secret") if is_shown else None


def _tell_proposed(event: e.Proposed, narrator: Narrator) -> str:
    return f"{narrator.name(event.actor)} asks to try something else: {event.label}" if event.label else ""


EVENTS.add(e.Proposed, evolve=proposed, public=_show_proposed, words=_tell_proposed)


def declared(fight: AnyFight, event: e.Declared) -> None:
    fight.combatants[event.actor] = replace(fight.combatants[event.actor], action=event, proposal=None)


def _show_declared(view: PublicView, event: e.Declared) -> Event | None:
    if not view.visible(event.actor):
        return None
    if event.secret and event.actor not in view.own:
        return only(event, "actor", "due", "secret", action=None, target=None)
    stats = _OPEN_DECLARED if view.has_open_stats(event.actor) else ()
    return only(
        event, *_DECLARED, *stats, target=view.id_if_visible(event.target), targets=view.visible_ids(event.targets)
    )


def _tell_declared(event: e.Declared, narrator: Narrator) -> str:
    what = "a secret action" if event.action is None else _declared_action(event)
    extras = "".join([f" with {spoken(minor)}" for minor in event.with_])
    aim = f" at {narrator.names(event.targets)}" if event.targets else ""
    landing = "" if event.due is None else f", landing on {event.due}"
    return f"{narrator.name(event.actor)} declares {what}{extras}{aim}{landing}"


def _declared_action(event: e.Declared) -> str:
    """`attack (longsword swing)`, or with a label, `Cleave (attack, longsword swing)`."""
    mode = "" if event.mode in (None, "shoot") else f" {spoken(event.mode)}"
    weapon = event.weapon and spoken(event.weapon) + mode
    noun = f"sneak {action_noun(event.action)}" if event.sneak else action_noun(event.action)
    what, *details = filter(None, (event.label, noun, weapon, event.routine and spoken(event.routine)))
    return f"{what} ({', '.join(details)})" if details else what


EVENTS.add(e.Declared, evolve=declared, public=_show_declared, words=_tell_declared)


def refocused(fight: AnyFight, event: e.Refocused) -> None:
    target = fight.combatants.get(event.target or "")
    finishing = target is not None and target.defeated
    targets = event.targets or (event.target,)
    amend(fight, event.actor, target=event.target, targets=targets, due=event.due, finishing=finishing)


def _show_refocused(view: PublicView, event: e.Refocused) -> Event | None:
    if not view.visible(event.actor):
        return None
    if view.has_secret_action(event.actor):
        return only(event, "actor", "due", target=None)
    return only(event, "actor", "due", target=view.id_if_visible(event.target), targets=view.visible_ids(event.targets))


def _tell_refocused(event: e.Refocused, narrator: Narrator) -> str:
    targets = event.targets or ((event.target,) if event.target else ())
    aim = f" on {narrator.names(targets)}" if targets else ""
    landing = "" if event.due is None else f", landing on {event.due}"
    return f"{narrator.name(event.actor)} refocuses{aim}{landing}"


EVENTS.add(e.Refocused, evolve=refocused, public=_show_refocused, words=_tell_refocused)


def action_dropped(fight: AnyFight, event: e.Cancelled | e.ActionLost | e.Disrupted) -> None:
    fight.update(event.actor, action=None)


def _show_dropped(view: PublicView, event: e.Cancelled | e.Disrupted | e.ActionLost) -> Event | None:
    if not view.visible(event.actor):
        return None
    is_secret = view.has_secret_action(event.actor)
    fields = ("actor",) if is_secret else ("actor", "action", "label")
    if isinstance(event, e.ActionLost):  # only a melee attack can be outreached
        return only(event, *fields, cause="defeated" if is_secret and event.cause == "outreached" else event.cause)
    return only(event, *fields)


def _dropped_action(event: e.Cancelled | e.Disrupted | e.ActionLost) -> str:
    return event.label or action_noun(event.action)


def _tell_lost(event: e.ActionLost, narrator: Narrator) -> str:
    return f"{narrator.name(event.actor)} loses the {_dropped_action(event)}{_LOSSES.get(event.cause, '')}"


EVENTS.add(
    e.Cancelled,
    evolve=action_dropped,
    public=_show_dropped,
    words=lambda event, narrator: f"{narrator.name(event.actor)} cancels the {_dropped_action(event)}",
)
EVENTS.add(
    e.Disrupted,
    evolve=action_dropped,
    public=_show_dropped,
    words=lambda event, narrator: f"{narrator.name(event.actor)}'s {_dropped_action(event)} is disrupted",
)
EVENTS.add(e.ActionLost, evolve=action_dropped, public=_show_dropped, words=_tell_lost)


def last_attack_of(actor: Combatant) -> Declared | None:
    """Once its action has resolved."""
    return actor.action if actor.action is not None and is_attack(actor.action) else actor.last_attack


def resolved(fight: AnyFight, event: e.Resolved) -> None:
    actor = fight.combatants[event.actor or ""]
    fight.combatants[actor.id] = replace(actor, action=None, last_attack=last_attack_of(actor))
    take_results(fight, event.results)


def _show_resolved(view: PublicView, event: e.Resolved) -> Event | None:
    if not view.visible(event.actor) or view.has_secret_action(event.actor):
        felt = felt_results(view, event.results)
        if not felt and not view.visible(event.actor):
            return None
        return e.Resolved(view.id_if_visible(event.actor), None, felt, rolls=shown_rolls(view, None, event.rolls, felt))
    aimed = view.fight.combatants[event.actor or ""].action
    results = shown_results(view, event.actor, event.results)
    return only(
        event,
        *("actor", "action", "label", "sneak", "by_table"),
        *(("weapon", "mode") if view.has_open_stats(event.actor) else ()),
        target_lost=event.target_lost and not (aimed is not None and view.is_hidden(aimed.target)),
        results=results,
        rolls=shown_rolls(view, event.actor, event.rolls, results),
    )


def _tell_resolved(event: e.Resolved, narrator: Narrator) -> str:
    what = event.label or action_noun((event.action == "attack" and event.mode) or event.action)
    blow = narrator.blow(event.actor, f"sneak {what}" if event.sneak else what)
    if event.target_lost and not event.results:
        return f"{blow} finds no target"
    return narrator.landing(blow, event.results, by_table=event.by_table)


EVENTS.add(e.Resolved, evolve=resolved, public=_show_resolved, words=_tell_resolved)


def _show_reacted(view: PublicView, event: e.Reacted) -> Event | None:
    target = view.id_if_visible(event.target)
    if not view.visible(event.actor):
        felt = felt_results(view, event.results)
        return e.Reacted(None, None, target, felt, rolls=shown_rolls(view, None, event.rolls, felt)) if felt else None
    results = shown_results(view, event.actor, event.results)
    return only(
        event,
        *("actor", "reaction", "ready_at", "due", "by_table"),
        *(("weapon", "mode") if view.has_open_stats(event.actor) else ()),
        target=target,
        refocused=event.refocused and not view.has_secret_action(event.actor),
        results=results,
        rolls=shown_rolls(view, event.actor, event.rolls, results),
    )


def _tell_reacted(event: e.Reacted, narrator: Narrator) -> str:
    blow = narrator.blow(event.actor, spoken(event.reaction or ""))
    told = narrator.landing(blow, event.results, by_table=event.by_table)
    turned = f"turns on {narrator.name(event.target)} and " if event.refocused and event.target else ""
    return told + ("" if event.due is None else f"; the declared action {turned}now lands on {event.due}")


EVENTS.add(e.Reacted, evolve=results_landed, public=_show_reacted, words=_tell_reacted)
