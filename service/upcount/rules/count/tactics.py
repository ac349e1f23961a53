"""How a fight on the count plays itself."""

from upcount.rules.combat.buttons import tried
from upcount.rules.count.advance import move_on
from upcount.rules.count.bonuses import defense_of
from upcount.rules.count.costs import ability_cost
from upcount.rules.count.declare import carry_out, plan
from upcount.rules.count.fight import CountCombatant, CountFight
from upcount.rules.count.habits import usual_weapon_attack
from upcount.rules.count.resolve import land_action
from upcount.rules.dice import Dice
from upcount.rules.system import Events
from upcount.rules.tactics import Chooser, Tactics
from upcount_schemas.commands import Advance, Command, Declare, Refocus, Resolve
from upcount_schemas.events import Declared

_ADVANCE = Advance(force=True)


class _Counts:
    """On each count, all that is due lands, and then each combatant is asked once what it does.

    Every action takes a tick or more, so nothing is added to what is due.
    """

    def __init__(self, fight: CountFight, chooser: Chooser) -> None:
        self._fight, self._chooser = fight, chooser
        self._begin_count()

    def next(self) -> Command:
        fight, chooser = self._fight, self._chooser
        if (self._due or self._count != fight.count) and self.landing():
            return chooser.resolve(fight, self._due.pop())
        for actor in self._unasked:
            if actor.action is None:
                if actor.can_act and (declare := chooser.action(fight, actor)):
                    return declare
            elif fight.target_lost(actor.action) and actor.can_act and (target := chooser.new_target(fight, actor)):
                return Refocus(actor.id, target)
        return _ADVANCE

    def landing(self) -> bool:
        if self._count != self._fight.count:
            self._begin_count()
        due = self._due
        while due and self._fight.combatants[due[-1].actor].action is not due[-1]:  # lost to an earlier blow
            due.pop()
        return bool(due)

    def _begin_count(self) -> None:
        self._count = self._fight.count
        self._due = self._fight.due_now()[::-1]
        self._unasked = iter(self._fight.combatants.values())


def _declare_free(fight: CountFight, command: Declare, dice: Dice) -> Events:
    """Only one who is free to act is asked."""
    return carry_out(fight, [plan(fight, fight.combatants[command.actor or ""], command)], dice)


def _resolve_next(fight: CountFight, command: Resolve, dice: Dice) -> Events:
    """Nothing outreaches the first of those that are due."""
    return land_action(fight, fight.action_of(command.actor), command, dice)


def _weapon_attack(fight: CountFight, actor: CountCombatant) -> Declared | None:
    usual = usual_weapon_attack(fight, actor)
    return usual.action if usual else None


TACTICS: Tactics[CountFight] = Tactics(
    timing=_Counts,
    prechecked={Declare: _declare_free, Resolve: _resolve_next, Advance: move_on},
    weapon_attack=_weapon_attack,
    missing_armor=lambda fight, target: "defense" if defense_of(fight, target) is None else None,
    can_time=lambda fight, actor, ability: tried(ability_cost, fight, actor, ability, (), 0) is not None,
    summary="On the count it takes any swift strike or flurry, and refocuses when its target falls.",
)
