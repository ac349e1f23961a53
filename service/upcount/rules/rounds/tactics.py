"""How a fight in rounds plays itself."""

from typing import Any

from upcount.rules.combat.abilities import ability_of
from upcount.rules.fight import Combatant
from upcount.rules.rounds.fight import AnyRoundsFight
from upcount.rules.rounds.rules import Rounds
from upcount.rules.rounds.turns import declaration
from upcount.rules.tactics import Chooser, Tactics
from upcount_schemas.commands import Advance, Command, Declare, Refocus
from upcount_schemas.events import Declared


def tactics(rules: Rounds, armor_field: str = "defense") -> Tactics[Any]:
    def missing_armor(fight: AnyRoundsFight, target: Combatant) -> str | None:
        any_attack = Declared(target.id, "attack", None, kind="weapon")
        return armor_field if rules.bonuses(fight, any_attack, target).needed is None else None

    return Tactics(timing=Turns, weapon_attack=_weapon_attack, missing_armor=missing_armor)


class Turns:
    """Whoever has the turn declares, and then resolves."""

    def __init__(self, fight: AnyRoundsFight, chooser: Chooser) -> None:
        self.fight, self._chooser = fight, chooser

    def next(self) -> Command:
        fight, chooser = self.fight, self._chooser
        actor = fight.combatants.get(fight.turn or "")
        if actor is None or not actor.can_act:
            return Advance()
        if actor.action is None:
            return chooser.action(fight, actor) or Advance()
        if fight.target_lost(actor.action) and (target := chooser.new_target(fight, actor)):
            return Refocus(actor.id, target)
        return chooser.resolve(fight, actor.action)

    def landing(self) -> bool:
        return False


def _weapon_attack(fight: AnyRoundsFight, actor: Combatant) -> Declared | None:
    """An ability called Attack takes the place of the plain one."""
    return None if ability_of(actor, "attack") else declaration(fight, actor, Declare("attack", actor.id))
