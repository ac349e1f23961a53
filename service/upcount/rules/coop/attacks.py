"""What the coop system adds to an attack: sneak attacks, combos, and turning to face the target."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from upcount.rules.combat.abilities import declare_and_pay
from upcount.rules.combat.landing import Bonuses
from upcount.rules.coop.fight import CoopCombatant, CoopFight
from upcount.rules.coop.opponents import can_face
from upcount.rules.coop.pools import pool_of
from upcount.rules.coop.stats import armor_class, damage_bonus, to_hit_bonus
from upcount.rules.dice import Dice
from upcount.rules.fight import is_attack
from upcount.rules.refusal import Refused
from upcount.rules.rounds.hitting import against
from upcount.rules.rounds.turns import declarations
from upcount.rules.system import Events
from upcount_schemas.commands import Declare
from upcount_schemas.events import Declared, Engaged, Result


def bonuses(fight: CoopFight, action: Declared, target: CoopCombatant | None) -> Bonuses:
    actor, sneak = fight.combatants[action.actor], fight.ruleset.sneak
    to_hit, damage = sneak.to_hit if action.sneak else 0, 0
    if actor.coop is not None or actor.conditions or actor.effects:
        pool = pool_of(fight, actor)
        to_hit, damage = to_hit + to_hit_bonus(actor, pool).value, damage_bonus(actor, pool).value
    ac = target and armor_class(fight, target)
    hitting = against(fight, action, ac.value if ac else None, to_hit, fight.ruleset.default_thac0)
    return replace(hitting, times=sneak.damage_multiplier if action.sneak else 1, damage=damage)


def declare(fight: CoopFight, command: Declare, dice: Dice) -> Events:
    actions = declarations(fight, command)
    for action in _sneaking(fight, actions) if command.sneak else actions:
        yield from declare_and_pay(fight, action)


def sneak_variant(fight: CoopFight, action: Declared) -> Iterator[Declared]:
    if is_attack(action) and sneak_attacks_left(fight, fight.combatants[action.actor]):
        yield replace(action, sneak=True)


def sneak_attacks_left(fight: CoopFight, combatant: CoopCombatant) -> int:
    """A coop's sneak attacks are for its thieves alone."""
    return pool_of(fight, combatant).sneak_attacks_left if fight.class_of(combatant) == "thief" else 0


def face_target(fight: CoopFight, action: Declared, results: Sequence[Result]) -> Events:
    """A secret attack that nobody felt leaves its maker facing as it was, since turning would give it away."""
    if action.secret and not any(result.hit or result.damage or result.felled for result in results):
        return
    actor = fight.combatants[action.actor]
    target = fight.combatants.get(action.target or (results[0].target if results else ""))
    if target is not None and target.id != actor.sheet.opponent and can_face(actor, target):
        yield Engaged(actor.id, target.id)


def _sneaking(fight: CoopFight, actions: list[Declared]) -> list[Declared]:
    """Those that there are sneak attacks enough for, each counted against the members of its coop."""
    if not all(map(is_attack, actions)):
        raise Refused("not_an_attack", "Only an attack can be a sneak attack.", about=())
    left: dict[str, int] = {}
    sneaking = []
    for action in actions:
        actor = fight.combatants[action.actor]
        if actor.coop is not None and fight.class_of(actor) == "thief":
            if actor.coop not in left:
                left[actor.coop] = sneak_attacks_left(fight, actor)
            if left[actor.coop]:
                left[actor.coop] -= 1
                sneaking.append(replace(action, sneak=True, counts_against=fight.coops[actor.coop].members))
    if not sneaking:
        first = fight.combatants[actions[0].actor]
        pool = pool_of(fight, first)
        if fight.class_of(first) != "thief":
            detail = f"Only a thief makes sneak attacks, and {first.name} isn't one."
        elif pool.sneak_attacks:
            detail = f"{first.name}'s coop has used up its sneak attacks."
        else:
            detail = f"{first.name} has no sneak attacks. A thief earns one for each move of a coop with a fighter."
        raise Refused("not_enough", detail, about=pool.members)
    return sneaking
