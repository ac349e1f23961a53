"""What the count adds to an attack: Defense while acting, armor, and close quarters."""

from msgspec.structs import replace

from upcount.rules.combat import stats
from upcount.rules.combat.landing import Bonuses
from upcount.rules.combat.weapons import shortest_reach
from upcount.rules.count.fight import CountCombatant, CountFight
from upcount.rules.fight import reach_of
from upcount_schemas.events import Declared


def defense_of(fight: CountFight, combatant: CountCombatant) -> int | None:
    written = stats.defense(fight, combatant.sheet)
    if written is None:
        return None
    exposure = fight.rule_of(combatant.action).defense if combatant.action else 0
    return written + exposure + (combatant.modifier("defense") if combatant.conditions else 0)


def bonuses(fight: CountFight, action: Declared, target: CountCombatant | None) -> Bonuses:
    actor = fight.combatants[action.actor]
    own = action.ability.attack.bonus if action.ability and action.ability.attack else None
    to_hit = stats.attack_bonus(fight, actor.sheet) if own is None else own
    to_hit += fight.rule_of(action).to_hit + (actor.modifier("to_hit") if actor.conditions else 0)
    if target is None:
        return Bonuses(to_hit)
    armor = max(0, target.sheet.armor - (action.strike.ap if action.strike else 0)) if target.sheet.armor else 0
    return Bonuses(to_hit, defense_of(fight, target), armor)


def is_too_long(fight: CountFight, action: Declared, target: CountCombatant) -> bool:
    """Whether close quarters would hamper this attack."""
    return reach_of(action) > max(fight.ruleset.close_quarters.reach, shortest_reach(fight, target))


def in_close_quarters(fight: CountFight, action: Declared, target: CountCombatant) -> Bonuses:
    usual = bonuses(fight, action, target)
    penalty = fight.ruleset.close_quarters.to_hit if is_too_long(fight, action, target) else 0
    return replace(usual, to_hit=usual.to_hit + penalty)
