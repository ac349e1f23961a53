"""The one way that an action lands, for weapons and abilities alike: the attack, its own effects, and then the save."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from upcount.rules.combat.blows import Blow, GivenCondition, blow_to
from upcount.rules.combat.damage import DamagePart, Harm, RolledPart, damage_part, harm_to
from upcount.rules.combat.rolls import PlannedRoll, RollPlan
from upcount.rules.combat.saves import SavingThrow, legendary_resistance, plan_save, roll_save
from upcount.rules.dice import Dice, parse
from upcount.rules.fight import AnyFight, Combatant
from upcount.rules.names import has, listing
from upcount.rules.refusal import Refused
from upcount_schemas.abilities import Ability, AbilityCondition, Attack, Edge, EdgeByRange, Save
from upcount_schemas.events import Declared, Result, SaveResult
from upcount_schemas.values import Kind

_WEAPON = Ability("weapon", attack=Attack())
_ON_A_HIT = "on a hit"
_TO_HIT = ("attack", "attack_bonus")


class Bonuses(Struct, frozen=True):
    """What a system adds to one attack.

    It hits on the roll + `to_hit` ≥ `needed`, which is None where the target's armor isn't known. The first part of its
    damage is multiplied by `times`, gains `damage`, and loses `armor`. `thac0` is given where `needed` includes it.
    """

    to_hit: int = 0
    needed: int | None = None
    armor: int = 0
    times: int = 1
    damage: int = 0
    thac0: int | None = None


BonusesOf = Callable[[Any, Declared, Any], Bonuses]
"""For (the fight, an attack, its target or None)."""


class Landing(Struct, frozen=True):
    """An action at the moment that it lands. A weapon is an ability with an attack, whose damage is its mode's."""

    ability: Ability
    targets: Sequence[Combatant]
    damage: tuple[DamagePart, ...] = ()
    kind: Kind = "other"
    actor: Combatant | None = None
    melee: bool = False
    tags: tuple[str, ...] = ()
    bonuses: Bonuses = Bonuses()
    advantage: bool = False
    disadvantage: bool = False
    saves: Mapping[str, bool] = {}
    resist: tuple[str, ...] = ()


class _Share(Struct, frozen=True):
    """What one target gets beyond the action's own damage."""

    save: SaveResult | None
    damage: list[RolledPart]
    conditions: tuple[GivenCondition, ...]
    defeats: bool = False


_NO_SHARE = _Share(None, [], ())


def damage_of(fight: AnyFight, action: Declared) -> tuple[DamagePart, ...]:
    """An ability's, or a weapon's, or else the bare `damage` of the actor's sheet."""
    if action.ability:
        return tuple(map(damage_part, action.ability.damage))
    if action.strike and action.strike.damage is not None:
        return _weapon_damage(action.strike.damage, action.strike.type)
    bare = fight.combatants[action.actor].sheet.damage
    return (damage_part(bare),) if action.kind == "weapon" and bare is not None and fight.reads_bare_damage else ()


@lru_cache(maxsize=1024)
def _weapon_damage(dice: int | str, type: str | None) -> tuple[DamagePart]:
    return (DamagePart(parse(dice), type),)


def has_effects(ability: Ability) -> bool:
    """Whether the service has anything to work out. Otherwise the result is the table's."""
    numbers = ability.heal is not None or ability.temp_hp is not None
    return numbers or bool(ability.attack or ability.damage or ability.conditions or ability.save)


def landing_of(
    fight: AnyFight, action: Declared, bonuses_of: BonusesOf, caught: Iterable[str] | None = None
) -> Landing | None:
    """None where the service can do nothing with it: it has no effects, no target, or lacks a figure."""
    damage, ability = damage_of(fight, action), action.ability or _WEAPON
    if not (damage or (action.ability and has_effects(ability))):
        return None
    if ability.targets == "self":  # as a strike of a routine, it is still declared at the routine's target
        caught = (action.actor,)
    if caught is None and fight.target_lost(action):
        return None
    targets = []
    for id in action.targets if caught is None else caught:
        one = fight.combatants.get(id)
        if one is not None and (not one.defeated or one.can_be_harmed or ability.heal is not None):
            targets.append(one)
    if not targets:
        return None
    bonuses = bonuses_of(fight, action, targets[0]) if ability.attack else Bonuses()
    if ability.attack and bonuses.needed is None:
        return None
    actor = fight.combatants[action.actor]
    return Landing(ability, targets, damage, action.kind, actor, action.melee, ability.tags or action.tags, bonuses)


def plan_rolls(fight: AnyFight, landing: Landing) -> RollPlan:
    plan = plan_attack(fight, landing) if landing.ability.attack else RollPlan()
    _plan_effects(fight, landing, plan, may_be_critical=True)
    return plan


def plan_attack(fight: AnyFight, landing: Landing, label: str = "To hit") -> RollPlan:
    plan = RollPlan()
    plan["attack"] = _attack_roll(fight.ruleset.attack_roll, _edge(landing), label)
    if landing.actor and landing.actor.conditions:
        bonuses = [each.attack_bonus for each in landing.actor.effects_of_conditions if each.attack_bonus]
        plan.add("attack_bonus", "Bonus to hit", bonuses)
    return plan


@lru_cache(maxsize=64)
def _attack_roll(written: int | str, edge: Edge | None, label: str) -> PlannedRoll:
    die = parse(written)
    return PlannedRoll(f"{label}, with {edge}", (die, die)) if edge else PlannedRoll(label, (die,))


def _plan_effects(fight: AnyFight, landing: Landing, plan: RollPlan, *, may_be_critical: bool) -> None:
    ability, game = landing.ability, fight.ruleset.game
    if landing.damage:
        plan["damage"] = PlannedRoll("Damage", tuple([part.dice for part in landing.damage]))
    if landing.damage and ability.attack and may_be_critical:
        certain = _always_critical(landing)
        if certain or (game and game.critical_hits):
            extra = [part.dice.dice_text or 0 for part in landing.damage]
            plan.add("critical", "Extra damage", extra, _ON_A_HIT if certain else "on a critical hit")
    if ability.heal is not None:
        plan.add("heal", "Healing", [ability.heal])
    if ability.temp_hp is not None:
        plan.add("temp_hp", "Temporary hit points", [ability.temp_hp])
    after = _ON_A_HIT if ability.attack else None
    if ability.save:
        for target in landing.targets:
            if target.id not in landing.saves:
                plan_save(plan, _throw(landing, ability.save, target), after)
        plan.add("save_damage", "Damage of the save", [damage_part(part).dice for part in ability.save.damage], after)
    if ability.conditions or ability.save:
        plan.add("duration", "Rounds", [each.rounds or 0 for each in _conditions(ability)], after)


def land(fight: AnyFight, landing: Landing, dice: Dice) -> list[Blow]:
    """Roll it all, and work out what it does to each target. Nothing is applied yet."""
    ability, aimed = landing.ability, None
    plan = plan_attack(fight, landing) if ability.attack else RollPlan()
    # Faces are checked before the service rolls, so that a refusal tells nothing of a roll and wastes none.
    if dice.any_given and not (ability.attack and all(dice.given(each) for each in _TO_HIT if each in plan)):
        _with_critical(plan_rolls(fight, landing), landing, dice, critical=_always_critical(landing)).check(dice)
    if ability.attack:
        aimed = roll_attack(fight, landing, plan, dice)
        if not aimed.hit:
            return [Blow(aimed)]
    # The table's faces for a critical hit are checked even where it wasn't one.
    may_be_critical = aimed is not None and (aimed.critical or dice.any_given)
    _plan_effects(fight, landing, plan, may_be_critical=may_be_critical)
    if aimed and may_be_critical:
        plan = _with_critical(plan, landing, dice, critical=aimed.critical)
        plan.check(dice)
    own = _own_damage(landing, plan, dice)
    heal = max(0, *plan.roll(dice, "heal")) if "heal" in plan else None
    temp_hp = max(0, *plan.roll(dice, "temp_hp")) if "temp_hp" in plan else 0
    shares = _after_saves(fight, landing, plan, dice) if ability.save or ability.conditions else None
    blows = []
    for place, target in enumerate(landing.targets):
        share = shares[place] if shares else _NO_SHARE
        result, parts = aimed or Result(target.id), own + share.damage
        harm = harm_of(landing, target, parts) if parts else None
        result = replace(result, save=share.save) if share.save else result
        blow = blow_to(target, result, harm, heal=heal, temp_hp=temp_hp, defeats=share.defeats)
        blows.append(replace(blow, conditions=share.conditions) if share.conditions else blow)
    return blows


def roll_attack(fight: AnyFight, landing: Landing, plan: RollPlan, dice: Dice) -> Result:
    """The highest roll always hits, and the lowest always misses."""
    die = plan["attack"].parts
    if len(die) == 1:
        rolled = dice.roll("attack", die[0]).total
    else:
        rolled = (min if _edge(landing) == "disadvantage" else max)(plan.roll(dice, "attack"))
    bonus = landing.bonuses.to_hit + (sum(plan.roll(dice, "attack_bonus")) if "attack_bonus" in plan else 0)
    total, needed = rolled + bonus, landing.bonuses.needed
    hit = rolled == die[0].most or (rolled != die[0].least and total >= (needed or 0))
    result = Result(landing.targets[0].id, hit, total, needed)
    if not hit:
        return result
    game = fight.ruleset.game
    natural = game is not None and game.critical_hits and rolled == die[0].most
    return replace(result, critical=True) if natural or _always_critical(landing) else result


def _edge(landing: Landing) -> Edge | None:
    """Having both advantage and disadvantage cancels both."""
    better, worse = landing.advantage, landing.disadvantage
    target = landing.targets[0]
    written = [effects.attacked for effects in target.effects_of_conditions] if target.conditions else []
    if landing.actor and landing.actor.conditions:
        written += [effects.attacks for effects in landing.actor.effects_of_conditions]
    for each in written:
        edge = (each.melee if landing.melee else each.ranged) if isinstance(each, EdgeByRange) else each
        better, worse = better or edge == "advantage", worse or edge == "disadvantage"
    if better == worse:
        return None
    return "advantage" if better else "disadvantage"


def _always_critical(landing: Landing) -> bool:
    target = landing.targets[0]
    if not target.conditions or not landing.melee:
        return False
    return any(effects.melee_hits_critical for effects in target.effects_of_conditions)


def _with_critical(plan: RollPlan, landing: Landing, dice: Dice, *, critical: bool) -> RollPlan:
    """A critical hit rolls each part's dice twice. A table that gave them once has the rest rolled as `critical`."""
    if "critical" not in plan or not critical:
        return plan
    if dice.given("critical") or (dice.given("damage") and _fits(dice, "damage", plan["damage"].parts)):
        return RollPlan(plan | {"critical": replace(plan["critical"], only_if=None)})
    doubled = RollPlan({purpose: planned for purpose, planned in plan.items() if purpose != "critical"})
    doubled.add("damage", "Damage", [part.dice.doubled() for part in landing.damage])
    return doubled


def _fits(dice: Dice, purpose: str, parts: Sequence[Any]) -> bool:
    try:
        dice.check_each(purpose, parts)
    except Refused:
        return False
    return True


def _own_damage(landing: Landing, plan: RollPlan, dice: Dice) -> list[RolledPart]:
    amounts = plan.roll(dice, "damage")
    if "critical" in plan and plan["critical"].only_if is None:
        amounts = [first + extra for first, extra in zip(amounts, plan.roll(dice, "critical"), strict=True)]
    if not amounts:
        return []
    bonuses, parts = landing.bonuses, landing.damage
    rolled = [RolledPart(amounts[0] * bonuses.times + bonuses.damage, parts[0].type, bonuses.armor)]
    if len(parts) > 1:
        rolled += [RolledPart(amount, part.type) for amount, part in zip(amounts[1:], parts[1:], strict=True)]
    return rolled


def _after_saves(fight: AnyFight, landing: Landing, plan: RollPlan, dice: Dice) -> list[_Share]:
    """Each target's share. The save's damage and each duration are rolled once for all, and only if they are needed."""
    ability, save = landing.ability, landing.ability.save
    if save is None:
        return [_Share(None, [], _given_conditions(ability, plan, dice))] * len(landing.targets)
    results = [_save(fight, landing, save, plan, target, dice) for target in landing.targets]
    any_failed = not all(result.success for result in results)
    damage = []
    if any_failed or save.half:
        amounts = plan.roll(dice, "save_damage")
        damage = [RolledPart(amount, damage_part(part).type) for amount, part in zip(amounts, save.damage, strict=True)]
    halved = [replace(part, saved=True) for part in damage] if save.half else []
    conditions = _given_conditions(ability, plan, dice) if any_failed or ability.conditions else ()
    own_conditions = conditions[: len(ability.conditions)]
    return [
        _Share(result, halved, own_conditions) if result.success else _Share(result, damage, conditions, save.defeats)
        for result in results
    ]


def _throw(landing: Landing, save: Save, target: Combatant) -> SavingThrow:
    return SavingThrow(target, save.stat, save.dc, save.bonus, landing.kind, f":{target.id}")


def _save(fight: AnyFight, landing: Landing, save: Save, plan: RollPlan, target: Combatant, dice: Dice) -> SaveResult:
    if target.id in landing.saves:
        result = SaveResult(landing.saves[target.id], save.stat)
    else:
        result = roll_save(fight, plan, _throw(landing, save, target), dice)
    if result.success or not legendary_resistance(target):
        return result
    resisted = target.id in landing.resist
    return replace(result, success=resisted, resisted=resisted, can_resist=not resisted)


def _conditions(ability: Ability) -> Iterator[AbilityCondition]:
    yield from ability.conditions
    yield from ability.save.conditions if ability.save else ()


def _given_conditions(ability: Ability, plan: RollPlan, dice: Dice) -> tuple[GivenCondition, ...]:
    """The ability's own, and then its save's."""
    rounds = plan.roll(dice, "duration")
    return tuple(
        GivenCondition(condition, None if condition.rounds is None else max(1, lasting), ability.save)
        for condition, lasting in zip(_conditions(ability), rounds, strict=True)
    )


def harm_of(landing: Landing, target: Combatant, parts: list[RolledPart]) -> Harm:
    needs = target.sheet.hit_only_by
    if needs and landing.kind == "weapon" and not any(has(needs, tag) for tag in landing.tags):
        return Harm(0, f"only harmed by {listing(needs).replace(' and ', ' or ')}")
    return harm_to(target, parts)
