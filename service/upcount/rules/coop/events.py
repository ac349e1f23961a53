"""The coop system's own events, and what more the shared ones do in it."""

from collections.abc import Collection

from msgspec.structs import replace

from upcount.rules.coop.fight import Coop, CoopCombatant, CoopFight, Run, Spending
from upcount.rules.coop.initiative import REGROUPING, RETIMED
from upcount.rules.events import actions
from upcount.rules.events.copies import about, shown_results
from upcount.rules.events.declaration import EventTypes
from upcount.rules.events.wording import Narrator, field_name
from upcount.rules.public_view import PublicView, only
from upcount.rules.rounds import events as rounds
from upcount.rules.wording import signed
from upcount_schemas import events as e
from upcount_schemas.events import Event
from upcount_schemas.state import Band, Effect
from upcount_schemas.values import Part

EVENTS = EventTypes(rounds.EVENTS)


def coop_formed(fight: CoopFight, event: e.CoopFormed) -> None:
    if was := fight.coops.get(event.coop):
        for id in was.members:
            fight.update(id, coop=None)
    _take_out_of_coops(fight, event.members)
    fight.coops = {**fight.coops, event.coop: Coop(event.members, event.favor)}
    for id in event.members:
        fight.update(id, coop=event.coop)
    for id in event.regrouped if event.penalty else ():
        player = fight.combatants[id]
        *parts, last = player.breakdown
        kept, lost = (parts, last.amount or 0) if last.label == REGROUPING else ([*parts, last], 0)
        breakdown = (*kept, Part(REGROUPING, lost - event.penalty))
        fight.update(id, initiative=player.initiative - event.penalty, breakdown=breakdown)


def _show_coop_formed(view: PublicView, event: e.CoopFormed) -> Event | None:
    if not view.visible_ids(event.members):
        return None
    lists = {name: view.visible_ids(getattr(event, name)) for name in ("members", "favor", "regrouped")}
    return only(event, "coop", "penalty", **lists)


def _tell_coop_formed(event: e.CoopFormed, narrator: Narrator) -> str:
    paying = narrator.names(event.regrouped) if event.penalty else ""
    cost = f" ({paying}: −{event.penalty} initiative)" if paying else ""
    return f"{_coop_name(event.coop)} is {narrator.names(event.members)}{cost}"


def _coop_name(coop: str, article: str = "The") -> str:
    """`The coop vanguard`, but not `The coop coop 1`."""
    return f"{article} {coop}" if "coop" in coop.casefold().split() else f"{article} coop {coop}"


EVENTS.add(e.CoopFormed, evolve=coop_formed, public=_show_coop_formed, words=_tell_coop_formed)


def coop_left(fight: CoopFight, event: e.CoopLeft) -> None:
    _take_out_of_coops(fight, [event.actor])


EVENTS.add(
    e.CoopLeft,
    evolve=coop_left,
    public=about("actor", "coop"),
    words=lambda event, narrator: f"{narrator.name(event.actor)} is out of {_coop_name(event.coop, 'the')}",
)


def engaged(fight: CoopFight, event: e.Engaged) -> None:
    fight.update_sheet(event.actor, opponent=event.target)


def _show_engaged(view: PublicView, event: e.Engaged) -> Event | None:
    """Older logs have it after a secret miss too, where it would say who was attacked."""
    blow = view.last_shown
    if isinstance(blow, e.Resolved) and blow.action is None and all(one.target != event.target for one in blow.results):
        return None
    return only(event, "actor", target=view.id_if_visible(event.target)) if view.visible(event.actor) else None


def _tell_engaged(event: e.Engaged, narrator: Narrator) -> str:
    return f"{narrator.name(event.actor)} faces {narrator.name(event.target)}" if event.target else ""


EVENTS.add(e.Engaged, evolve=engaged, public=_show_engaged, words=_tell_engaged)


def spent(fight: CoopFight, event: e.Spent) -> None:
    if len(event.counts_against) == 1:
        spender = fight.combatants[event.counts_against[0]]
        fight.update(spender.id, moves_spent_alone=spender.moves_spent_alone + 1)
    else:
        _count_against(fight, event.counts_against, moves=1)
    run = None
    if event.coefficient and event.subject and event.effect is not None:
        _add_effect(fight, event.subject, Effect(event.coefficient, event.effect, event.fixed, event.actor))
        run = None if event.fixed else Run(event.coefficient, event.subject, event.effect)
    fight.update(event.actor or "", has_spent=True, run=run)


def _show_combat_move(view: PublicView, event: e.Spent) -> Event | None:
    actor = event.actor
    felt = ("coefficient", "subject", "effect", "fixed") if event.effect and view.visible(event.subject) else ()
    if not view.visible(actor):
        return only(event, *felt, actor=None) if felt else None
    if view.has_secret_action(actor):
        return only(event, "actor", *felt)
    return only(
        event,
        *("actor", "coefficient", *felt),
        *(("rolls",) if view.has_open_stats(actor) else ()),
        subject=view.id_if_visible(event.subject),
        results=shown_results(view, actor, event.results),
    )


def _tell_combat_move(event: e.Spent, narrator: Narrator) -> str:
    spends = f"{narrator.name(event.actor) if event.actor else 'Something unseen'} spends a Combat Move"
    if event.effect is None or event.coefficient is None:
        return f"{spends} and misses" if any(result.hit is False for result in event.results) else spends
    lasting = "fixed for the fight" if event.fixed else "this round"
    effect = signed(event.effect)
    return f"{spends}: {narrator.name(event.subject)}'s {field_name(event.coefficient)} {effect}, {lasting}"


EVENTS.add(e.Spent, evolve=spent, public=_show_combat_move, words=_tell_combat_move)


@EVENTS.evolves(e.Joined)
def joined(fight: CoopFight, event: e.Joined) -> None:
    fight.combatants[event.actor] = CoopCombatant(id=event.actor, sheet=event.sheet)


@EVENTS.evolves(e.Left)
def left(fight: CoopFight, event: e.Left) -> None:
    _take_out_of_coops(fight, [event.actor])
    rounds.left(fight, event)
    # Its id may be given to a newcomer, who owes nothing.
    spendings = [
        _without(spending, event.actor) if event.actor in spending.against else spending for spending in fight.spendings
    ]
    fight.spendings = tuple(spending for spending in spendings if spending.against)


@EVENTS.evolves(e.InitiativeRolled)
def initiative_rolled(fight: CoopFight, event: e.InitiativeRolled) -> None:
    fight.update(event.actor, dice=event.rolls[0].faces, initiative=event.initiative, breakdown=event.breakdown)


@EVENTS.evolves(e.Retimed)
def retimed(fight: CoopFight, event: e.Retimed) -> None:
    fight.update(event.actor, initiative=event.initiative, breakdown=(Part(RETIMED, event.initiative),))


@EVENTS.evolves(e.RoundBegan)
def round_began(fight: CoopFight, event: e.RoundBegan) -> None:
    rounds.round_began(fight, event)
    for combatant in [other for other in fight.combatants.values() if other.effects or other.has_spent]:
        fight.update(
            combatant.id, effects=tuple(effect for effect in combatant.effects if effect.fixed), has_spent=False
        )


@EVENTS.evolves(e.OrderSet)
def order_set(fight: CoopFight, event: e.OrderSet) -> None:
    bands: dict[Band, tuple[str, ...]] = {"early": event.early, "monsters": event.monsters, "late": event.late}
    fight.bands = {id: band for band, ids in bands.items() for id in ids}
    rounds.order_set(fight, event)


@EVENTS.evolves(e.Declared)
def declared(fight: CoopFight, event: e.Declared) -> None:
    if event.sneak:
        _count_against(fight, event.counts_against, sneak_attacks=1)
        event = replace(event, counts_against=())
    actions.declared(fight, event)


def _take_out_of_coops(fight: CoopFight, ids: Collection[str]) -> None:
    leaving = {id: name for id in ids if (name := fight.combatants[id].coop) is not None}
    if not leaving:
        return
    fight.coops = fight.coops.copy()
    for name in set(leaving.values()):
        coop = fight.coops[name]
        if members := tuple(id for id in coop.members if id not in leaving):
            fight.coops[name] = Coop(members, tuple(id for id in coop.favor if id not in leaving))
        else:
            del fight.coops[name]
    for id in leaving:
        fight.update(id, coop=None)


def _without(spending: Spending, gone: str) -> Spending:
    return replace(spending, against=tuple(id for id in spending.against if id != gone))


def _count_against(fight: CoopFight, pool: tuple[str, ...], *, moves: int = 0, sneak_attacks: int = 0) -> None:
    """One record serves for all that the same members use, so that a long fight's state stays small."""
    against = tuple(sorted(pool))
    was = next((spending for spending in fight.spendings if spending.against == against), Spending(against))
    others = [spending for spending in fight.spendings if spending is not was]
    fight.spendings = (*others, Spending(against, was.moves + moves, was.sneak_attacks + sneak_attacks))


def _add_effect(fight: CoopFight, id: str, added: Effect) -> None:
    """One combatant's fixes of one coefficient add up in a single effect."""
    others = []
    for effect in fight.combatants[id].effects:
        if (effect.coefficient, effect.fixed, effect.by) == (added.coefficient, added.fixed, added.by):
            added = replace(added, amount=added.amount + effect.amount)
        else:
            others.append(effect)
    fight.update(id, effects=(*others, added))
