"""The state, as each role may see it."""

from msgspec import UNSET
from msgspec.structs import replace

from upcount.encounters.snapshot import Snapshot
from upcount.encounters.visibility.audience import own_ids, sees_all
from upcount.encounters.visibility.past import fight_as_meant
from upcount.rules.combat.owed import owed_label
from upcount.rules.fight import AnyFight
from upcount.rules.public_view import PublicView, only
from upcount.rules.systems import system_of
from upcount_schemas.marks import Open, OpenUnlessSecret, OpenWithCoop, Public, marked
from upcount_schemas.state import Action, Combatant, Condition, Coop, Effect, Section, State
from upcount_schemas.tokens import Seat

_FIGHT = marked(State, Public)
_COMBATANT = marked(Combatant, Public)
_STATS = marked(Combatant, Open)
_STATS_OF_AN_ACTION = marked(Combatant, OpenUnlessSecret)
_STATS_OF_A_POOL = marked(Combatant, OpenWithCoop)
_ACTION = marked(Action, Public)
_OPEN_ACTION = marked(Action, Open)
_EFFECT = marked(Effect, Public)


def show_state(seat: Seat, id: str, snapshot: Snapshot, latest: Snapshot | None = None) -> State:
    """`latest` is the encounter as it stands now. It may be left out only where `snapshot` is that."""
    fight, metadata, now = snapshot.fight, snapshot.metadata, (latest or snapshot).metadata
    if sees_all(seat):
        state = _whole_state(fight)
    else:
        own = own_ids(seat)
        state = public_state(fight_as_meant(fight, snapshot.version, now, own), own)
    return replace(
        state,
        name=now.name or fight.name,
        revised_at=None if sees_all(seat) else metadata.retractions.revised_at or None,
        id=id,
        version=snapshot.version,
        head=snapshot.head,
        seed_hash=metadata.seed_hash,
        seed=metadata.seed,
        predecessor=metadata.predecessor,
        successor=metadata.successor,
        origin=metadata.origin if sees_all(seat) else None,
    )


def show_seat(seat: Seat, fight: AnyFight) -> Seat:
    """A seat as its own holder may see it."""
    if sees_all(seat):
        return seat
    return replace(seat, combatants=PublicView(fight, own_ids(seat)).visible_ids(seat.combatants))


def _whole_state(fight: AnyFight) -> State:
    """The GM's view. In rounds it lists who is `upcoming`, less those whose turns will pass by themselves."""
    state = system_of(fight.ruleset).state(fight)
    if state.turn is UNSET:
        return state
    later = state.order[state.order.index(state.turn) + 1 :] if state.turn in state.order else ()
    return replace(state, upcoming=tuple(id for id in later if fight.combatants[id].can_act))


def public_state(fight: AnyFight, own: frozenset[str] = frozenset()) -> State:
    """What everyone may see, with the viewer's `own` combatants whole."""
    state, view = _whole_state(fight), PublicView(fight, own)
    open_coops = {coop.id for coop in state.coops or () if all(map(view.has_open_stats, coop.members))}
    outline = view.outline()
    combatants = [
        fight.combatants[one.id].memoized_view(
            (one, outline, open_coops, one.id in own, one.action and _target_lost(view, one.action)),
            _combatant,
            view,
            one,
            open_coops,
        )
        for one in state.combatants
        if not one.hidden or one.id in own
    ]
    sections = (Section(section.label, view.visible_ids(section.members)) for section in state.sections)
    # Until the end, a fight that isn't decided when every foe in sight is down would tell of one that isn't in sight.
    is_settled = state.status == "ended" and (state.winner is None or view.side_visible(state.winner))
    return only(
        state,
        *_FIGHT,
        *(("decided", "winner") if is_settled else ()),
        sections=tuple(section for section in sections if section.members),
        combatants=tuple(combatants),
        order=view.visible_ids(state.order),
        upcoming=state.upcoming and view.visible_ids(state.upcoming),
        awaiting=state.awaiting and view.visible_ids(state.awaiting),
        turn=view.id_if_visible(state.turn) if isinstance(state.turn, str) else state.turn,
        coops=state.coops
        and tuple(_coop(view, coop, coop.id in open_coops) for coop in state.coops if view.visible_ids(coop.members)),
    )


def _combatant(view: PublicView, combatant: Combatant, open_coops: set[str]) -> Combatant:
    is_open, is_whole = view.has_open_stats(combatant.id), view.fully_visible(combatant.id)
    shown = [*_COMBATANT]
    if is_open:
        shown += _STATS
        shown += _STATS_OF_AN_ACTION if is_whole else ()
        shown += _STATS_OF_A_POOL if combatant.coop is None or combatant.coop in open_coops else ()
        shown += ["enemy_initiative"] if view.has_open_stats(combatant.opponent) else ()
    explained = {name: text for name, text in combatant.why.items() if name in shown}
    if combatant.id in view.own:  # the reasons for a pool's figures could tell of its other members
        shown += (*_STATS_OF_A_POOL, "opening")
    owed = filter(None, (view.owed_save(combatant.id, save) for save in combatant.owed))
    return only(
        combatant,
        *shown,
        concentrating=combatant.concentrating if view.sees_concentration(combatant.id) else None,
        proposal=combatant.proposal if view.sees_proposal(combatant.id) else None,
        owed=tuple(replace(save, label=owed_label(save)) for save in owed),
        hp=combatant.hp if is_open else None,
        resources=combatant.resources if is_whole else {},
        sheet=view.sheet(combatant.id, combatant.sheet) if is_whole and combatant.sheet else None,
        why=explained,
        opponent=view.id_if_visible(combatant.opponent),
        action=combatant.action and _action(view, combatant.id, combatant.action),
        conditions=tuple(_condition(view, combatant.id, one) for one in combatant.conditions),
        effects=tuple(only(one, *_EFFECT, by=view.id_if_visible(one.by)) for one in combatant.effects),
    )


def _condition(view: PublicView, bearer: str, condition: Condition) -> Condition:
    does = condition.does if view.has_open_stats(bearer) else None
    return Condition(**view.condition_fields(bearer, condition), does=does, left=condition.left)


def _action(view: PublicView, actor: str, action: Action) -> Action:
    if view.has_secret_action(actor):
        return Action(name=None, target=None, targets=(), target_lost=False, secret=True, due=action.due)
    return only(
        action,
        *_ACTION,
        *(_OPEN_ACTION if view.has_open_stats(actor) else ()),
        target=view.id_if_visible(action.target),
        targets=view.visible_ids(action.targets),
        target_lost=_target_lost(view, action),
    )


def _target_lost(view: PublicView, action: Action) -> bool:
    return action.target_lost and not view.is_hidden(action.target)


def _coop(view: PublicView, coop: Coop, is_open: bool) -> Coop:
    """Its members know what it has to spend. The reasons would tell of all their stats."""
    figures = []
    if is_open or not view.own.isdisjoint(coop.members):
        figures += ["moves", "moves_left"]
        if not any(map(view.has_secret_action, coop.members)):  # a sneak attack is counted as it is declared
            figures.append("sneak_attacks_left")
    why = {}
    if is_open:
        figures.append("combos")
        why = {name: text for name, text in coop.why.items() if name in figures}
    return only(
        coop, "id", *figures, members=view.visible_ids(coop.members), favor=view.visible_ids(coop.favor), why=why
    )
