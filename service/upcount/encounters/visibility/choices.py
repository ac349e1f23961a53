"""Choices and advice, as each role may have them."""

from collections.abc import Iterable, Iterator

import msgspec
from msgspec.structs import replace

from upcount.encounters.rejection import Rejection, telling_refusals
from upcount.encounters.snapshot import Snapshot
from upcount.encounters.visibility.audience import own_ids, sees_all
from upcount.encounters.visibility.rights import check_commands, rights_of
from upcount.rules.choices import choices_of, controls_of, declares_with, next_step
from upcount.rules.combat.owed import owed_label
from upcount.rules.fight import AnyFight
from upcount.rules.names import hint, spelling
from upcount.rules.public_view import PublicView, only, roller_of
from upcount.rules.refusal import Refused
from upcount.rules.systems import system_of
from upcount_schemas.choices import Advice, Choice, Choices, PendingRoll
from upcount_schemas.commands import Command, React, Resolve
from upcount_schemas.marks import Public, marked
from upcount_schemas.tokens import Seat

_CHOICE = marked(Choice, Public)
_COMMAND: msgspec.json.Decoder[Command] = msgspec.json.Decoder(Command)
_SAMPLE_ANSWERS = {"number": 1, "text": "x"}
"""These complete a command that asks for something, so that a player's right to send it can be checked."""


def show_choices(seat: Seat, snapshot: Snapshot, actor: str | None) -> Choices:
    fight = snapshot.fight
    if not sees_all(seat):
        return _players_choices(seat, snapshot, actor)
    prompt = next_step(fight)
    actor = actor or next(iter(prompt.actors if prompt else ()), None)
    if actor is None:
        return Choices(snapshot.version, prompt, None, ())
    with telling_refusals():
        group, together = declares_with(fight, actor)
    choices, controls = choices_of(fight, actor), controls_of(fight, actor)
    return Choices(snapshot.version, prompt, actor, choices, controls, together, group)


def show_advice(seat: Seat, fight: AnyFight, side: str | None) -> Advice:
    """The public is advised only on a side of which nothing is withheld."""
    advise, view = system_of(fight.ruleset).advise, PublicView(fight, own_ids(seat))
    if advise is None:
        raise Rejection("wrong_system", "Only the coop system has coops to advise on.")
    sides = dict.fromkeys(one.side for id, one in fight.combatants.items() if sees_all(seat) or view.visible(id))
    wanted = spelling(side, sides) if side else spelling(fight.party, sides) or next(iter(sides), None)
    if wanted is None:
        raise Rejection("unknown_side", f"This fight has no such side.{hint(side or '', sides)}")
    members = [id for id, one in fight.combatants.items() if one.side == wanted]
    if not sees_all(seat) and not all(map(view.fully_visible, members)):
        raise Rejection("forbidden", "Only the GM has advice for that side.")
    with telling_refusals():  # these are only about the status, which anyone may hear
        return advise(fight, wanted, members)


def _players_choices(seat: Seat, snapshot: Snapshot, actor: str | None) -> Choices:
    fight = snapshot.fight
    view = PublicView(fight, own_ids(seat))
    own = [id for id in view.visible_ids(seat.combatants) if id in view.own]
    if actor is not None and actor not in own:
        raise Rejection("forbidden", "You have choices only for your own combatants.")
    actor = actor or next(iter(own), None)
    if actor is None:
        return Choices(snapshot.version, None, None, ())
    choices = tuple(_offered(seat, view, choices_of(fight, actor)))
    controls = tuple(_without_a_dc(view, actor, one) for one in _offered(seat, view, controls_of(fight, actor)))
    group, together = declares_with(fight, actor)
    if group is None or not view.own.issuperset(member.id for member in fight.group(group)):
        group, together = None, ()
    return Choices(snapshot.version, None, actor, choices, controls, together, group)


def _offered(seat: Seat, view: PublicView, choices: Iterable[Choice]) -> Iterator[Choice]:
    """Those that this player may send, with nothing in them of what the player can't see."""
    fight = view.fight
    known = set(view.visible_ids(fight.combatants))
    for choice in choices:
        candidates = [id for id in choice.candidates if id in known]
        command = _completed(choice, next(iter(candidates), None))
        if isinstance(command, React) and choice.candidates:  # only a reaction's right depends on its target
            candidates = [id for id in candidates if _provoked(fight, command, id)]
            command = _completed(choice, candidates[0]) if candidates else None
        if command is None or not _allowed(seat, fight, command):
            continue
        if isinstance(command, Resolve) and fight.table_dice != "everyone":  # only the table says who is caught
            candidates = []
        rolls = tuple(roll for roll in choice.rolls if _is_players_roll(view, roll))
        yield only(
            choice, *_CHOICE, candidates=tuple(candidates), targets=view.visible_ids(choice.targets), rolls=rolls
        )


def _completed(choice: Choice, candidate: str | None) -> Command | None:
    """The choice as a client would send it. None where it needs a target and has none."""
    draft = choice.command | {ask.field: _SAMPLE_ANSWERS[ask.kind] for ask in choice.asks}
    if choice.aim and candidate is not None:
        draft[choice.aim] = [candidate] if choice.aim == "targets" else candidate
    try:
        return _COMMAND.decode(msgspec.json.encode(draft))
    except msgspec.ValidationError:
        return None


def _provoked(fight: AnyFight, reaction: React, target: str) -> bool:
    try:
        system_of(fight.ruleset).check_player(fight, replace(reaction, target=target))
    except Refused:
        return False
    return True


def _allowed(seat: Seat, fight: AnyFight, command: Command) -> bool:
    try:
        check_commands(seat, fight, [command], dry_run=False)
        rights_of(seat).check(fight, command)
    except (Rejection, Refused):
        return False
    return True


def _is_players_roll(view: PublicView, roll: PendingRoll) -> bool:
    """The dice of a save tell of its maker's stats, and a system's own rolls may be those of a hidden side."""
    saver = roller_of(roll.purpose)
    if saver is not None:
        return view.has_open_stats(saver)
    return roll.purpose not in system_of(view.fight.ruleset).purposes(view.fight)


def _without_a_dc(view: PublicView, actor: str, control: Choice) -> Choice:
    """The button for an owed save is worded from the player's own copy of that save."""
    owed = view.fight.combatants[actor].owed
    save = view.owed_save(actor, owed[0]) if control.command["type"] == "save" else None
    return control if save is None else replace(control, label=owed_label(save), short=owed_label(save))
