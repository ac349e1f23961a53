"""What a blow does to hit points, and all that follows from it, whoever rolled."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from upcount.rules.combat import concentration, conditions, death
from upcount.rules.combat.actions import lose_action
from upcount.rules.combat.damage import Harm
from upcount.rules.combat.saves import legendary_resistance
from upcount.rules.fight import AnyFight, Combatant, reach_of
from upcount.rules.refusal import Refused
from upcount.rules.system import Events
from upcount_schemas.abilities import AbilityCondition, RepeatSave, Save
from upcount_schemas.commands import Outcome
from upcount_schemas.events import (
    Adjusted,
    ConcentrationBegan,
    Declared,
    Defeated,
    Disrupted,
    RegenerationFailed,
    Result,
    Revived,
)
from upcount_schemas.values import MAX_NUMBER


class GivenCondition(NamedTuple):
    """An ability's condition, with its `rounds` rolled, and the `save` that it may repeat."""

    written: AbilityCondition
    rounds: int | None
    save: Save | None


class Blow(Struct, frozen=True):
    """What an action does to one target. `excess` is the damage that was left over at 0 hit points."""

    result: Result
    excess: int = 0
    revives: bool = False
    conditions: tuple[GivenCondition, ...] = ()


def blow_to(
    target: Combatant,
    result: Result,
    harm: Harm | None = None,
    *,
    heal: int | None = None,
    temp_hp: int = 0,
    defeats: bool = False,
) -> Blow:
    """Damage takes temporary hit points first. Then comes healing, which the dead don't get."""
    sheet, damage = target.sheet, harm.amount if harm else 0
    had = temporary = sheet.temp_hp or 0
    absorbed = 0
    if had or temp_hp:
        absorbed = min(had, damage)
        temporary = max(had - absorbed, min(temp_hp, MAX_NUMBER))
    hp, excess = sheet.hp, 0
    revives = bool(heal) and target.fate != "dead"
    gained = heal if revives or not heal else 0
    if hp is not None:
        hp -= damage - absorbed
        if hp < 0:
            hp, excess = 0, -hp
        gained = gained and min(gained, (sheet.max_hp or MAX_NUMBER) - hp)
        hp += gained or 0
    stays_down = target.defeated and not revives
    felled = not stays_down and (defeats or hp == 0)
    why = harm.why if harm else None
    if absorbed:
        why = "; ".join(filter(None, (why, f"{absorbed} from temporary hit points")))
    result = replace(
        result,
        damage=harm.amount if harm else None,
        heal=gained,
        hp=hp if harm or heal else None,
        temp_hp=temporary if temporary != had else None,
        felled=felled,
        why=why,
        stops_regeneration=harm is not None and harm.stops_regeneration,
    )
    return Blow(result, excess, revives and target.defeated and not felled)


def table_blows(fight: AnyFight, action: Declared, outcomes: Iterable[Outcome]) -> list[Blow]:
    """Outcomes as the table gave them, one after another, but for those on a target that the action has lost."""
    gone: set[str | None] = {id for id in action.targets if id not in fight.combatants}
    lost = gone | {action.target} if fight.target_lost(action) else gone
    struck: dict[str, Combatant] = {}
    blows = []
    for outcome in outcomes:
        id = outcome.target or action.target
        if id is None and (outcome.damage or outcome.heal or outcome.defeats):
            raise Refused("no_target", "This action has no single target: give each outcome a `target`.", about=())
        if id is None or id in lost:
            continue
        target = struck.get(id) or fight.find(id)
        harm = Harm(outcome.damage) if outcome.damage else None
        blow = blow_to(target, Result(id, outcome.hit), harm, heal=outcome.heal, defeats=outcome.defeats)
        blows.append(replace(blow, result=replace(blow.result, damage=outcome.damage)))
        down = blow.result.felled or (target.defeated and not blow.revives)
        struck[id] = replace(after(target, blow.result), defeated=down)
    return blows


def after(target: Combatant, result: Result) -> Combatant:
    """The target with the hit points that a result leaves it."""
    sheet = target.sheet if result.hp is None else replace(target.sheet, hp=result.hp)
    if result.temp_hp is not None:
        sheet = replace(sheet, temp_hp=result.temp_hp)
    if result.stops_regeneration:
        return replace(target, sheet=sheet, regeneration_stopped=True)
    return replace(target, sheet=sheet)


def results_of(blows: Sequence[Blow]) -> tuple[Result, ...]:
    return (blows[0].result,) if len(blows) == 1 else tuple([blow.result for blow in blows])


def aftermath(fight: AnyFight, blows: Sequence[Blow], action: Declared | None = None) -> Events:
    """All that follows, once the results have been applied: falls, lost actions, owed saves and conditions."""
    for blow in blows:
        result, target = blow.result, fight.combatants[blow.result.target]
        if result.save and result.save.resisted and (resource := legendary_resistance(target)):
            yield Adjusted(target.id, resource, -1, target.sheet.resources[resource] - 1, "use")
        if result.felled and not target.defeated:
            yield Defeated(target.id, "blow")
            if target.sheet.hp and fight.combatants[target.id].can_get_up:  # slain outright, and not by its wounds
                yield RegenerationFailed(target.id, stays_down=True)
        elif blow.revives and target.defeated:
            yield Revived(target.id)
    for blow in blows:
        if blow.result.felled:
            yield from _last_action(fight, blow.result.target, reach_of(action) if action else 0)
            if fight.combatants[blow.result.target].defeated:  # a later outcome may have healed it
                yield from fallen(fight, blow.result.target, blow.excess)
        elif blow.result.damage:
            yield from hurt(fight, blow)
    ability = action.ability if action else None
    if action is None or (ability and (ability.concentration or ability.conditions or ability.save)):
        yield from _give_conditions(fight, blows, action)


def hurt(fight: AnyFight, blow: Blow) -> Events:
    """What damage does to someone that it didn't fell, even where temporary hit points took it all."""
    id, damage = blow.result.target, blow.result.damage
    if not damage:
        return
    target = fight.combatants[id]
    if target.action and fight.damage_disrupts(target.action):
        yield Disrupted(id, target.action.action, target.action.label)
    if target.conditions:
        yield from conditions.wake(fight, id)
    if target.concentrating:
        yield from concentration.shake(fight, id, damage)
    if target.fate:
        yield from death.struck(fight, id, blow.excess, critical=blow.result.critical)


def fallen(fight: AnyFight, id: str, excess: int = 0) -> Events:
    yield from death.fell(fight, id, excess)
    yield from conditions.wake(fight, id)
    yield from concentration.end(fight, id)


def _last_action(fight: AnyFight, id: str, reach: int) -> Events:
    """The felled keep an action that lands in this very moment, unless a longer reach got there first."""
    action = fight.combatants[id].action
    if action and not fight.lands_now(action):
        yield from lose_action(fight, id, "defeated")
    elif action and action.melee and reach > reach_of(action):
        yield from lose_action(fight, id, "outreached")


def _give_conditions(fight: AnyFight, blows: Sequence[Blow], action: Declared | None) -> Events:
    source = None
    if action and action.ability and action.ability.concentration:
        source = action.actor
        yield from concentration.end(fight, source)
        if not fight.combatants[source].can_act:
            return
        yield ConcentrationBegan(source, action.ability.name, action.secret)
    if any(blow.conditions for blow in blows):
        yield from conditions.give(fight, _new_conditions(fight, blows, source), source)
    ability = action.ability if action else None
    rolled = any(blow.conditions or blow.result.save or blow.result.total is not None for blow in blows)
    if source and ability and rolled and (ability.conditions or (ability.save and ability.save.conditions)):
        yield from concentration.end_if_spent(fight, [source])


def _new_conditions(fight: AnyFight, blows: Sequence[Blow], source: str | None) -> Iterator[conditions.NewCondition]:
    """They are given one at a time, so a caster who incapacitates itself gives no more."""
    for blow in blows:
        for written, rounds, save in blow.conditions:
            still_held = source is None or fight.combatants[source].concentrating is not None
            if still_held and fight.combatants[blow.result.target].can_be_harmed:
                repeat = RepeatSave(save.stat, save.dc) if written.repeat_save is True and save else None
                repeat = written.repeat_save if isinstance(written.repeat_save, RepeatSave) else repeat
                new = conditions.NewCondition(blow.result.target, written, rounds, repeat)
                if not conditions.adds_nothing(fight, new):
                    yield new
