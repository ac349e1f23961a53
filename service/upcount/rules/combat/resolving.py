"""Landing an action by a command: with the table's outcomes, by dice, or by timing alone."""

from typing import Any

from msgspec.structs import replace

from upcount.rules.combat.blows import Blow, aftermath, results_of, table_blows
from upcount.rules.combat.checks import check_save
from upcount.rules.combat.landing import BonusesOf, Landing, land, landing_of, plan_rolls
from upcount.rules.combat.rolls import pending
from upcount.rules.combat.saves import legendary_resistance
from upcount.rules.dice import Dice
from upcount.rules.fight import AnyFight
from upcount.rules.names import listing
from upcount.rules.refusal import Refused
from upcount.rules.system import Events
from upcount_schemas.abilities import Ability, Save
from upcount_schemas.choices import PendingRoll
from upcount_schemas.commands import CallSave, React, Resolve
from upcount_schemas.events import Declared, Reacted, Resolved, SaveCalled
from upcount_schemas.stored import to_stored

_EASILY_MISTAKEN = ("attack", "damage", "heal", "temp_hp", "save", "save_bonus", "save_damage")


def blows_of(
    fight: AnyFight, action: Declared, command: Resolve | React, bonuses_of: BonusesOf, dice: Dice
) -> list[Blow] | None:
    """None where the action completes by timing alone."""
    outcomes = (command.outcome,) if command.outcome else getattr(command, "outcomes", None)
    caught = command.targets if isinstance(command, Resolve) else None
    if outcomes is not None:
        if caught is not None or _says_more(command):
            raise Refused(
                "bad_outcome", "Outcomes replace the rolls, so give no targets, saves or advantage.", about=()
            )
        return table_blows(fight, action, outcomes)
    if caught is not None:
        if action.ability is None or action.ability.targets != "many":
            raise Refused("too_many_targets", "Only an ability with many targets takes them as it lands.", about=())
        caught = tuple(fight.find(id).id for id in dict.fromkeys(caught))
    landing = landing_of(fight, action, bonuses_of, caught)
    if landing is None:
        return [] if caught == () else None
    if action.ability and dice.any_given:
        _check_purposes(fight, landing, dice)
    return land(fight, _as_the_table_sees(fight, landing, command) if _says_more(command) else landing, dice)


def resolved(
    fight: AnyFight, action: Declared, blows: list[Blow] | None, dice: Dice, *, opening: bool = False
) -> Resolved:
    lost = fight.target_lost(action)
    return Resolved(
        action.actor,
        action.action,
        results_of(blows or ()),
        action.label,
        action.weapon,
        action.mode,
        action.sneak,
        lost,
        dice.take(),
        opening,
        by_table=blows is None and not lost and needs_a_result(action),
    )


def reacted(action: Declared, blows: list[Blow] | None, dice: Dice, **own: Any) -> Reacted:
    return Reacted(
        action.actor,
        action.action,
        action.target,
        results_of(blows or ()),
        weapon=action.weapon,
        mode=action.mode,
        rolls=dice.take(),
        by_table=blows is None,
        **own,
    )


def needs_a_result(action: Declared) -> bool:
    """A move or a draw is complete once its time has passed. An attack, a spell or an ability should do something."""
    return action.ability is not None or action.kind in ("weapon", "spell")


def pending_rolls(fight: AnyFight, action: Declared, bonuses_of: BonusesOf) -> tuple[PendingRoll, ...]:
    landing = landing_of(fight, action, bonuses_of)
    return pending(plan_rolls(fight, landing)) if landing else ()


def call_save(fight: AnyFight, command: CallSave, dice: Dice) -> Events:
    save = to_stored(command.save, Save)
    check_save(fight.ruleset, save)
    targets = tuple(fight.attackable(id) for id in dict.fromkeys(command.targets))
    landing = Landing(Ability("The save", save=save), targets)
    _check_purposes(fight, landing, dice)
    blows = land(fight, _as_the_table_sees(fight, landing, command), dice)
    yield SaveCalled(save.stat, results_of(blows), command.label, dice.take())
    yield from aftermath(fight, blows)


def _check_purposes(fight: AnyFight, landing: Landing, dice: Dice) -> None:
    """Refuse faces that it has no use for, such as `damage` for `save_damage`, rather than roll without them."""
    plan = plan_rolls(fight, landing)
    saves = () if landing.ability.save else [f"save:{target.id}" for target in landing.targets]
    for purpose in (*_EASILY_MISTAKEN, *saves):
        if dice.given(purpose) and purpose not in plan:
            used = dict.fromkeys(f"{each.partition(':')[0]}:ID" if ":" in each else each for each in plan)
            offer = f" Its dice are for {listing(used)}." if used else ""
            about = [landing.actor.id] if landing.actor else []
            raise Refused("bad_dice", f'{landing.ability.name} has no roll for "{purpose}".{offer}', about=about)


def _says_more(command: Resolve | React | CallSave) -> bool:
    return bool(command.advantage or command.disadvantage or command.saves or command.resist)


def _as_the_table_sees(fight: AnyFight, landing: Landing, command: Resolve | React | CallSave) -> Landing:
    if (command.advantage or command.disadvantage) and not landing.ability.attack:
        raise Refused("not_an_attack", "Only an attack takes advantage or disadvantage.", about=())
    saving = {target.id for target in landing.targets} if landing.ability.save else set()
    for id in (*command.saves, *command.resist):
        if fight.find(id).id not in saving:
            raise Refused("no_target", f"{fight.combatants[id].name} makes no save against this.")
    for target in map(fight.find, command.resist):
        if not legendary_resistance(target):
            raise Refused("not_enough", f"{target.name} has no legendary resistance left.")
    edges = {"advantage": command.advantage, "disadvantage": command.disadvantage}
    return replace(landing, saves=command.saves, resist=command.resist, **edges)
