"""Guesses at whom a combatant will attack in coop, so that the usual thing is one tap. None of this is a rule."""

from upcount.rules.coop.fight import CoopCombatant, CoopFight
from upcount.rules.coop.opponents import opponents


def likely_targets(fight: CoopFight, actor: CoopCombatant) -> list[CoopCombatant]:
    """Everyone, likeliest first: standing enemies, friends, and then the rest.

    Among enemies, the one that it is already fighting leads, then those in plain sight, and of these, who faces whom.
    """
    facing = opponents(fight)

    def rank(other: CoopCombatant) -> tuple[bool, ...]:
        standing = not other.defeated and not other.fled
        if other.side == actor.side or not standing:
            return False, standing and other is not actor
        faces = facing.get(actor.id) is other or facing.get(other.id) is actor
        return True, other.id == actor.sheet.opponent, other.id == actor.last_target, not other.sheet.hidden, faces

    return sorted(fight.combatants.values(), key=rank, reverse=True)
