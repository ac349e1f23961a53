"""What a coop fight adds to the way that rounds play themselves: Combat Moves and sneak attacks."""

from dataclasses import replace

from msgspec import structs

from upcount.rules.combat.abilities import ability_of
from upcount.rules.coop.attacks import sneak_attacks_left
from upcount.rules.coop.fight import CoopCombatant, CoopFight
from upcount.rules.coop.moves import standing_target
from upcount.rules.coop.order import ROUNDS
from upcount.rules.coop.pools import pool_of
from upcount.rules.coop.stats import armor_class
from upcount.rules.rounds.tactics import Turns, tactics
from upcount.rules.tactics import Tactics
from upcount_schemas.commands import Command, Declare, Resolve, Spend


class _CoopTurns(Turns):
    fight: CoopFight

    def next(self) -> Command:
        fight, command = self.fight, super().next()
        if isinstance(command, Resolve) and _may_spend(fight, fight.combatants[command.actor]):
            return Spend(command.actor, coefficient="ac")
        if isinstance(command, Declare) and _may_sneak(fight, fight.combatants[command.actor or ""], command.action):
            return structs.replace(command, sneak=True)
        return command


def _may_spend(fight: CoopFight, actor: CoopCombatant) -> bool:
    target = standing_target(fight, actor)
    if actor.has_spent or target is None or armor_class(fight, target) is None:
        return False
    return pool_of(fight, actor).moves_left > 0


def _may_sneak(fight: CoopFight, actor: CoopCombatant, action: str) -> bool:
    if not sneak_attacks_left(fight, actor):
        return False
    ability = ability_of(actor, action)
    return ability is None or ability.attack is not None or bool(ability.routine)


TACTICS: Tactics[CoopFight] = replace(
    tactics(ROUNDS, armor_field="ac"),
    timing=_CoopTurns,
    summary="In coop it spends a Combat Move on its target's AC while it has any, and sneak attacks where it can.",
)
