"""Spending a Combat Move: an extra attack roll that shifts one coefficient, for the round or for good."""

from typing import NamedTuple

from msgspec.structs import replace

from upcount.rules.combat.actions import reject_fields
from upcount.rules.combat.landing import Landing, plan_attack, roll_attack
from upcount.rules.coop.attacks import bonuses
from upcount.rules.coop.fight import CoopCombatant, CoopFight
from upcount.rules.coop.pools import Pool, pool_of
from upcount.rules.dice import Dice
from upcount.rules.fight import is_attack
from upcount.rules.names import fold, spelling
from upcount.rules.refusal import Refused
from upcount.rules.system import Events
from upcount_schemas.abilities import Ability, Attack
from upcount_schemas.commands import Outcome, Spend
from upcount_schemas.events import Result, Spent
from upcount_schemas.values import MAX_ITEMS


class Coefficient(NamedTuple):
    """By default it is the target's or the actor's. `better` is the direction that favors whoever has it."""

    spoken: str
    of_target: bool
    better: int


COEFFICIENTS = {
    "ac": Coefficient("AC", of_target=True, better=-1),
    "fatigue": Coefficient("fatigue", of_target=True, better=1),
    "to_hit": Coefficient("to-hit", of_target=False, better=1),
    "damage": Coefficient("damage", of_target=False, better=1),
}
_EXTRA_ATTACK = Ability("Combat Move", attack=Attack())


def spend(fight: CoopFight, command: Spend, dice: Dice) -> Events:
    reject_fields(fight, command, "resource", "amount")
    actor, target, pool = ready_to_spend(fight, command.actor)
    written = command.coefficient or ""
    rule = COEFFICIENTS.get(fold(written))
    subject = fight.find(command.subject or (target.id if rule and rule.of_target else actor.id))
    coefficient = fold(written) if rule else _own_word(subject, written.strip())
    first_roll = roll_to_fix(actor, coefficient, subject.id)
    if command.outcome is None:
        result = _roll_to_hit(fight, actor, target, dice, fixing=first_roll is not None)
    else:
        result = _as_the_table_says(target, command.outcome)
    effect = None
    if result.hit:
        effect = dice.roll("effect", fight.ruleset.effect_roll).total if first_roll is None else first_roll
        if rule:
            effect *= rule.better if subject.side == actor.side else -rule.better
    yield Spent(
        actor.id,
        coefficient=coefficient,
        subject=subject.id,
        effect=effect,
        fixed=effect is not None and first_roll is not None,
        counts_against=pool.members,
        results=(result,),
        rolls=dice.take(),
    )


def ready_to_spend(fight: CoopFight, id: str) -> tuple[CoopCombatant, CoopCombatant, Pool]:
    """The actor, its target and its pool, where it may spend a move now."""
    fight.standing(id)
    actor = fight.on_turn(id)
    target = standing_target(fight, actor)
    if target is None:
        detail = f"To spend a move, {actor.name} must first declare an attack on a standing target."
        raise Refused("no_action", detail, about=[id])
    if actor.has_spent:
        raise Refused("already_spent", f"{actor.name} has already spent a move this turn.", about=[id])
    pool = pool_of(fight, actor)
    if not pool.moves_left:
        raise Refused("not_enough", f"{actor.name} has no Combat Moves left.", about=pool.members)
    return actor, target, pool


def standing_target(fight: CoopFight, actor: CoopCombatant) -> CoopCombatant | None:
    """Whom it has declared an attack on, unless they are down or gone."""
    action = actor.action
    target = fight.combatants.get(action.target or "") if action and is_attack(action) else None
    return None if target is None or target.defeated else target


def extra_attack(fight: CoopFight, actor: CoopCombatant, target: CoopCombatant) -> Landing | None:
    """The declared attack, with no sneak bonus and no damage. None where the target has no AC."""
    action = replace(fight.action_of(actor.id), sneak=False)
    added = bonuses(fight, action, target)
    if added.needed is None:
        return None
    return Landing(_EXTRA_ATTACK, (target,), actor=actor, melee=action.melee, bonuses=added)


def roll_to_fix(actor: CoopCombatant, coefficient: str, subject: str) -> int | None:
    """The earlier roll that a hit on this coefficient would fix."""
    run = actor.run
    return abs(run.effect) if run and run.subject == subject and fold(run.coefficient) == fold(coefficient) else None


def _own_word(subject: CoopCombatant, written: str) -> str:
    """A coefficient of the table's own, spelt as it was before."""
    words = {effect.coefficient for effect in subject.effects}.difference(COEFFICIENTS)
    word = spelling(written, words)
    if word is None and len(words) >= MAX_ITEMS:
        detail = f"{subject.name} is at the limit of {MAX_ITEMS} changed coefficients."
        raise Refused("limit_exceeded", detail, about=[subject.id])
    return word or written


def _as_the_table_says(target: CoopCombatant, outcome: Outcome) -> Result:
    if outcome.hit is None:
        raise Refused("needs_outcome", "Say whether the move's attack roll hit: `outcome: {hit}`.", about=())
    if outcome.damage or outcome.heal or outcome.defeats or outcome.target not in (None, target.id):
        detail = "A move only hits or misses the declared target. Give any other outcome with `resolve`."
        raise Refused("bad_outcome", detail, about=())
    return Result(target.id, outcome.hit)


def _roll_to_hit(fight: CoopFight, actor: CoopCombatant, target: CoopCombatant, dice: Dice, *, fixing: bool) -> Result:
    attack = extra_attack(fight, actor, target)
    if attack is None:
        detail = f"{target.name} has no `ac` to roll against. Say whether the move hit: `outcome: {{hit}}`."
        raise Refused("needs_outcome", detail, about=[target.id])
    plan = plan_attack(fight, attack)
    # Faces are checked before the service rolls, so that a refusal wastes no roll.
    plan.check(dice)
    if not fixing and not all(map(dice.given, plan)):
        dice.check("effect", fight.ruleset.effect_roll)
    return replace(roll_attack(fight, attack, plan, dice), critical=False)
