"""Which commands a seat may send, and how much it is told when one is refused."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from upcount.encounters.rejection import Rejection
from upcount.encounters.visibility.audience import own_ids, sees_all
from upcount.rules.fight import AnyFight
from upcount.rules.play import GM, Rights, Skip
from upcount.rules.public_view import PublicView, roller_of
from upcount.rules.refusal import Refused
from upcount.rules.systems import system_of
from upcount_schemas.commands import (
    AddCondition,
    Adjust,
    Advance,
    Cancel,
    Command,
    Damage,
    Declare,
    EndConcentration,
    FormCoop,
    Heal,
    LandingCommand,
    Note,
    Propose,
    React,
    Refocus,
    RemoveCondition,
    Resolve,
    RollDice,
    RollOwedSave,
    Spend,
    Targeted,
    Wait,
)
from upcount_schemas.problems import Skipped
from upcount_schemas.tokens import Seat

_ACTIONS = (Declare, Wait, Cancel, Refocus, React, Spend, Resolve, Propose, RollOwedSave, EndConcentration)
"""What a player may send for their own combatants."""
_UPKEEP = (Damage, Heal, Adjust, AddCondition, RemoveCondition)
"""What more, in a fight with `player_upkeep`."""

# What the public is told where the rules' own words would give something away.
_DISCREET = {
    "unknown_combatant": "There is no such combatant in this fight.",
    "defeated": "That combatant is defeated.",
    "already_declared": "An action is already declared. Resolve or cancel it first.",
    "no_action": "That needs a declared action of the right kind.",
    "unknown_action": "This fight has no such action.",
    "unknown_weapon": "That weapon or mode can't be used for this.",
    "bad_dice": "Those faces don't fit the roll.",
    "not_due": "That action isn't due yet.",
    "not_ready": "It is too soon to react again.",
    "not_your_turn": "It isn't your turn.",
    "outreached": "A blow of greater reach lands first.",
    "not_enough": "There isn't enough left for that.",
    "too_much": "That is more than the action can take.",
    "no_opening": "That needs an opening.",
    "already_spent": "A Combat Move has already been spent this turn.",
    "incapacitated": "That combatant can't act.",
    "nothing_owed": "No save is owed.",
    "needs_outcome": "The GM has to say whether that hits.",
    "needs_dice": "The service would roll here, and a preview rolls nothing.",
    "forbidden": "Only the GM can allow that.",
}


def check_commands(seat: Seat, fight: AnyFight, commands: Sequence[Command], *, dry_run: bool) -> None:
    """Refuse a step that holds anything beyond this seat, before any of it is tried."""
    if sees_all(seat):
        return
    for index, command in enumerate(commands):
        if reason := _beyond(seat, fight, command, dry_run):
            raise Rejection("forbidden", reason, index)


def as_played(seat: Seat, commands: Sequence[Command]) -> Sequence[Command]:
    """Once a player's own dice have struck, the step stands, as it does once the service has rolled.

    If a later refusal could take the blow back, its `index` would say whether that damage fells the target, for free.
    """
    if sees_all(seat):
        return commands
    struck = next((place + 1 for place, command in enumerate(commands) if _is_given_blow(command)), len(commands))
    return [*commands[:struck], *(replace(command, optional=True) for command in commands[struck:])]


def rights_of(seat: Seat) -> Rights:
    if sees_all(seat):
        return GM
    own = own_ids(seat)
    return Rights(check=partial(_check_player, own), knows=lambda fight, id: PublicView(fight, own).visible(id))


def tell_refusal(seat: Seat, skip: Skip) -> Skipped:
    refusal, view = skip.refusal, PublicView(skip.fight, own_ids(seat))
    if sees_all(seat) or (refusal.about is not None and all(map(view.fully_visible, refusal.about))):
        return Skipped(skip.place, refusal.code, refusal.detail, skip.roll if sees_all(seat) else None)
    return Skipped(skip.place, refusal.code, _DISCREET.get(refusal.code, "The rules don't allow that just now."))


def _beyond(seat: Seat, fight: AnyFight, command: Command, dry_run: bool) -> str | None:
    """Why this seat may not send the command, if it may not."""
    if seat.role != "player":
        return "A spectator can only watch."
    if reason := _not_theirs(own_ids(seat), fight, command):
        return reason
    if isinstance(command, Declare) and command.cost is not None:
        return "Only the GM can set a `cost`."
    if isinstance(command, LandingCommand) and command.resist:
        return "Only the GM can spend a legendary resistance."
    if (given := _given_by_the_table(command)) and fight.table_dice != "everyone":
        what = "`dice` or an outcome" if given in ("dice", "outcome", "outcomes") else f"`{given}`"
        return f"In this fight only the GM can give {what}."
    if dry_run and _is_given_blow(command):  # trying faces one by one would spell out a target's stats
        return "Only the GM can preview a blow with given dice or an outcome."
    if dry_run and _may_land_an_ability(fight, command):  # one that needs no dice would show what it does to a target
        return "Only the GM can preview how an ability lands."
    return None


def _not_theirs(own: frozenset[str], fight: AnyFight, command: Command) -> str | None:
    if isinstance(command, Note | RollDice) or (isinstance(command, Advance) and _has_the_turn(fight, own)):
        return None
    if isinstance(command, FormCoop) and fight.status == "setup":
        return None if _is_own_coop(own, fight, command) else "You can form only a coop of your own, on your own side."
    if isinstance(command, _UPKEEP) and fight.player_upkeep:
        actors = command.aimed_at if isinstance(command, Targeted) else _named(command)
    elif isinstance(command, _ACTIONS):
        group = getattr(command, "group", None)
        members = tuple(id for id, one in fight.combatants.items() if one.sheet.group == group) if group else ()
        actors = members or (command.actor or "",)
    else:
        return f"Only the GM can send `{command.__struct_config__.tag}`."
    return None if own.issuperset(actors) else "You can act only for your own combatants."


def _is_own_coop(own: frozenset[str], fight: AnyFight, command: FormCoop) -> bool:
    """A player is in the coop before or after. One who isn't known is left to be refused as unknown."""
    view = PublicView(fight, own)
    before = [id for id, one in fight.combatants.items() if getattr(one, "coop", None) == command.coop]
    involved = view.visible_ids({*before, *command.members})
    sides = {fight.combatants[id].side for id in involved}
    return not own.isdisjoint(involved) and len(sides) == 1 and all(map(view.visible, before))


def _given_by_the_table(command: Command) -> str | None:
    """The first field in which the command says what the dice showed, or what only the table can see."""
    for name in ("dice", "saves", "advantage", "disadvantage"):
        if getattr(command, name, None):
            return name
    for name in ("outcome", "outcomes", "success", *(("targets",) if isinstance(command, Resolve) else ())):
        if getattr(command, name, None) is not None:
            return name
    return None


def _is_given_blow(command: Command) -> bool:
    return isinstance(command, Resolve | React | Spend) and _given_by_the_table(command) is not None


def _may_land_an_ability(fight: AnyFight, command: Command) -> bool:
    actor = fight.combatants.get(command.actor) if isinstance(command, Resolve | React) else None
    return actor is not None and bool(actor.sheet.abilities)


def _has_the_turn(fight: AnyFight, own: frozenset[str]) -> bool:
    return fight.position.get("turn") in own


def _check_player(own: frozenset[str], fight: AnyFight, command: Command) -> None:
    """A hidden combatant is refused just as one that doesn't exist, and at the same point."""
    if isinstance(command, Advance) and not _has_the_turn(fight, own):  # it may have passed earlier in this step
        raise Refused("not_your_turn", _DISCREET["not_your_turn"])
    if not all(map(PublicView(fight, own).visible, _named(command))):
        raise Refused("unknown_combatant", _DISCREET["unknown_combatant"])
    # Any other purpose that names someone, such as a side's initiative, would let a player try out hidden names.
    if any(":" in purpose and roller_of(purpose) is None for purpose in getattr(command, "dice", ())):
        raise Refused("bad_dice", _DISCREET["bad_dice"])
    system_of(fight.ruleset).check_player(fight, command)


def _named(command: Command) -> tuple[str, ...]:
    """Every id in the command."""
    ids = [getattr(command, name, None) for name in ("actor", "target", "subject")]
    for name in ("targets", "saves", "members", "favor"):
        ids += getattr(command, name, None) or ()
    outcomes = (getattr(command, "outcome", None), *(getattr(command, "outcomes", None) or ()))
    ids += [outcome.target for outcome in outcomes if outcome]
    ids += map(roller_of, getattr(command, "dice", ()))
    return tuple(filter(None, ids))
