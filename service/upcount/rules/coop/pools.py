"""Combat Moves: what a pool of dice earns, what its classes add, and how much of that is left."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct

from upcount.rules.combat.hit_dice import hit_dice
from upcount.rules.coop.explanations import tell_dice
from upcount.rules.coop.fight import CoopCombatant, CoopFight, Spending
from upcount.rules.wording import counted, signed


class Pool(Struct, gc=False):
    """A coop, a lone player or a monster. `sources` and `combos` put its figures in words, and name nobody."""

    members: tuple[str, ...]
    moves: int
    sources: tuple[str, ...]
    scoring_faces: tuple[int, ...] = ()
    rolled: bool = True
    sneak_attacks: int = 0
    fatigue_multiplier: int = 1
    to_hit: dict[str, int] = {}
    damage: dict[str, int] = {}
    combos: tuple[str, ...] = ()
    moves_spent: int = 0
    sneak_attacks_spent: int = 0

    @property
    def moves_left(self) -> int:
        return max(0, self.moves - self.moves_spent)

    @property
    def sneak_attacks_left(self) -> int:
        return max(0, self.sneak_attacks - self.sneak_attacks_spent)

    @property
    def why_moves(self) -> str:
        return f"{counted(self.moves, 'move')}: {', '.join(self.sources)}"

    def charge(self, spending: Spending) -> None:
        self.moves_spent += spending.moves
        self.sneak_attacks_spent += spending.sneak_attacks


def pool_of(fight: CoopFight, combatant: CoopCombatant) -> Pool:
    if combatant.coop is None:
        return pool_for(fight, (combatant.id,))
    coop = fight.coops[combatant.coop]
    return pool_for(fight, coop.members, coop.favor)


def pool_for(fight: CoopFight, members: tuple[str, ...], favor: tuple[str, ...] = ()) -> Pool:
    """The pool that these combatants have, or would have. What counts against any of them counts against it."""
    pool = _earned(fight, members, favor)
    if fight.spendings:
        inside = set(members)
        for spending in fight.spendings:
            if not inside.isdisjoint(spending.against):
                pool.charge(spending)
    return pool


def every_pool(fight: CoopFight) -> dict[str, Pool]:
    """Each combatant's pool, in one pass over the fight."""
    pools = {id: _earned(fight, (id,), ()) for id, combatant in fight.combatants.items() if combatant.coop is None}
    for coop in fight.coops.values():
        pools |= dict.fromkeys(coop.members, _earned(fight, coop.members, coop.favor))
    for spending in fight.spendings:
        for first in {pools[id].members[0] for id in spending.against}:
            pools[first].charge(spending)
    return pools


def _earned(fight: CoopFight, ids: tuple[str, ...], favor: tuple[str, ...]) -> Pool:
    """Less what its members spent while they were alone."""
    first = fight.combatants[ids[0]]
    if first.monster:
        moves = hit_dice(first.sheet)
        return Pool(ids, moves, (f"HD {moves}",), moves_spent=first.moves_spent_alone)
    if len(ids) == 1:
        moves, sources, scoring = _score(first.dice, fight.ruleset.pool_die)
        return Pool(ids, moves, sources, scoring, bool(first.dice), moves_spent=first.moves_spent_alone)
    members = [fight.combatants[id] for id in ids]
    faces = tuple([face for member in members for face in member.dice])
    pool = Pool(ids, *_score(faces, fight.ruleset.pool_die), rolled=bool(faces))
    pool.moves_spent = sum([member.moves_spent_alone for member in members])
    _add_combos(fight, pool, members, favor)
    return pool


@lru_cache(maxsize=1024)
def _score(faces: tuple[int, ...], top: int) -> tuple[int, tuple[str, ...], tuple[int, ...]]:
    """A move for each top face, and n − 1 for each face that shows n times."""
    shown = Counter(faces)
    scoring = tuple(sorted((face for face, times in shown.items() if times > 1 or face == top), reverse=True))
    return shown[top] + len(faces) - len(shown), tell_dice(shown, top), scoring


def _add_combos(fight: CoopFight, pool: Pool, members: Sequence[CoopCombatant], favor: tuple[str, ...]) -> None:
    rules = fight.ruleset
    classes: dict[str | None, list[str]] = {"wizard": [], "fighter": [], "thief": [], "cleric": []}
    for member in members:
        classes.setdefault(fight.class_of(member), []).append(member.id)
    fighters, thieves = classes["fighter"], classes["thief"]

    if pool.rolled and (wizardry := sum(fight.combatants[id].sheet.int_bonus or 0 for id in classes["wizard"])):
        gained = max(wizardry, -pool.moves)
        pool.moves += gained
        pool.sources += (f"{signed(gained)} for wizardry",)
        pool.combos += (f"Wizardry: {signed(gained)} to moves",)
    if len(fighters) == len(members):
        pool.moves *= rules.fighter_multiplier
        pool.fatigue_multiplier = rules.fighter_multiplier
        pool.sources += (f"× {rules.fighter_multiplier} for all fighters",)
        pool.combos += (f"All fighters: moves and fatigue × {rules.fighter_multiplier}",)
    if not pool.rolled:
        return
    if fighters and thieves:
        pool.sneak_attacks = pool.moves
        pool.combos += (f"Fighter and thief: {counted(pool.moves, 'sneak attack')}",)
    if len(thieves) > 1:
        bonus = pool.moves // rules.moves_per_damage_bonus
        pool.damage = dict.fromkeys(thieves, bonus)
        division = f"{counted(pool.moves, 'move')} ÷ {rules.moves_per_damage_bonus}"
        pool.combos += (f"Dirty fighting: {signed(bonus)} damage for each thief ({division})",)
    if classes["cleric"]:
        share, rest = divmod(pool.moves, len(members))
        in_line = dict.fromkeys((*favor, *fighters, *pool.members))
        pool.to_hit = {id: share + (place < rest) for place, id in enumerate(in_line)}
        pool.combos += (f"Cleric: {_tell_shares(share, rest)} ({counted(pool.moves, 'move')} among {len(members)})",)


def _tell_shares(share: int, rest: int) -> str:
    if not rest:
        return f"{signed(share)} to hit for each member"
    first = f"{signed(share + 1)} to hit for {counted(rest, 'member')}"
    return f"{first}, {signed(share)} for the rest" if share else first
