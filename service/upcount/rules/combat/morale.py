"""When monsters check their morale, in a game that has it."""

from collections import defaultdict
from collections.abc import Iterable

from upcount.rules.combat import conditions
from upcount.rules.fight import AnyFight, Combatant
from upcount.rules.names import fold
from upcount.rules.system import Events
from upcount_schemas.abilities import AbilityCondition
from upcount_schemas.events import Event, SaveLapsed, SaveOwed
from upcount_schemas.games import MoraleRule
from upcount_schemas.values import OwedSave


def check(fight: AnyFight) -> Iterable[Event]:
    """Owe the checks that the fight now calls for. Each side has each cause once."""
    game = fight.ruleset.game
    return _checks(fight, game.morale) if game and game.morale and fight.status == "running" else ()


def _checks(fight: AnyFight, rule: MoraleRule) -> Events:
    sides: dict[str, list[Combatant]] = defaultdict(list)
    for combatant in fight.combatants.values():
        sides[fold(combatant.side)].append(combatant)
    for side, members in sides.items():
        leaders = _leaders(members, rule)
        yield from _hand_over(members, leaders)
        for cause in _causes(members) if leaders else ():
            if (side, cause) not in fight.morale_checks:
                yield from (SaveOwed(leader.id, OwedSave("morale", cause=cause)) for leader in leaders.values())


def flee(fight: AnyFight, leader: Combatant, rule: MoraleRule) -> Events:
    fleeing = [
        conditions.NewCondition(member.id, AbilityCondition(rule.condition))
        for member in fight.combatants.values()
        if _group_of(member) == _group_of(leader) and member.side == leader.side and not member.defeated
    ]
    yield from conditions.give(fight, fleeing)


def _group_of(combatant: Combatant) -> tuple[bool, str]:
    """A combatant with no group is one by itself."""
    return combatant.sheet.group is None, combatant.sheet.group or combatant.id


def _leaders(members: list[Combatant], rule: MoraleRule) -> dict[tuple[bool, str], Combatant]:
    """Who checks for each group: its first member that can act."""
    leaders: dict[tuple[bool, str], Combatant] = {}
    for member in members:
        if member.sheet.morale is not None and member.sheet.morale < rule.fearless and member.can_act:
            leaders.setdefault(_group_of(member), member)
    return leaders


def _hand_over(members: list[Combatant], leaders: dict[tuple[bool, str], Combatant]) -> Events:
    """A check that its owner can no longer make passes to the next of its group."""
    for member in members:
        for save in member.owed:
            if save.kind == "morale" and not member.can_act:
                leader = leaders.get(_group_of(member))
                yield SaveOwed(leader.id, save, instead_of=member.id) if leader else SaveLapsed(member.id, save)


def _causes(members: list[Combatant]) -> list[str]:
    if len(members) == 1:
        sheet = members[0].sheet
        return ["first hurt"] if sheet.hp is not None and sheet.hp < (sheet.max_hp or 0) else []
    causes = ["first loss"] if any(member.defeated for member in members) else []
    return [*causes, "half down"] if 2 * sum(not member.can_act for member in members) >= len(members) else causes
