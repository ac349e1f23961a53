"""The state as the GM sees it, with each derived figure explained in `why`."""

from typing import Any

from upcount.rules.combat.hit_dice import hit_dice
from upcount.rules.common.view import circumstances
from upcount.rules.coop import initiative, stats
from upcount.rules.coop.explanations import tell_left
from upcount.rules.coop.fight import Coop, CoopCombatant, CoopFight
from upcount.rules.coop.opponents import enemy_initiative, opponents
from upcount.rules.coop.pools import Pool, every_pool
from upcount.rules.coop.stats import Stat
from upcount.rules.rounds.view import show_in_rounds, show_rounds
from upcount.rules.wording import number
from upcount_schemas import state as shown

_BANDS = {"early": "Before the monsters", "monsters": "Monsters", "late": "After the monsters"}
_FIGURES = (
    shown.Figure("initiative", "Initiative"),
    shown.Figure("enemy_initiative", "Against"),
    shown.Figure("moves_left", "Moves"),
    shown.Figure("to_hit_bonus", "To hit"),
    shown.Figure("damage_bonus", "Damage"),
    shown.Figure("fatigue", "Fatigue"),
)


def state(fight: CoopFight) -> shown.State:
    pools, facing = every_pool(fight), opponents(fight)
    in_order = {id: fight.bands[id] for id in fight.order}
    sections = (
        shown.Section(label, tuple([id for id, own in in_order.items() if own == band]))
        for band, label in _BANDS.items()
    )
    untimed, timed = circumstances(fight)
    combatants = []
    for id, one in fight.combatants.items():
        pool, opponent, band = pools[id], facing.get(id), in_order.get(id)
        read = timed if one.conditions else untimed, pool, opponent and (opponent.id, opponent.sheet.hd), band
        combatants.append(one.memoized_view(read, _combatant, fight, one, pool, opponent, band))
    return show_rounds(
        fight,
        *_FIGURES,
        system="coop",
        sections=tuple(sections) if fight.status != "setup" else (),
        coops=tuple(_coop(name, coop, pools[coop.members[0]]) for name, coop in fight.coops.items()),
        combatants=tuple(combatants),
    )


def _coop(name: str, coop: Coop, pool: Pool) -> shown.Coop:
    if not pool.rolled:
        return shown.Coop(name, coop.members, coop.favor, combos=pool.combos)
    why = {
        "moves": pool.why_moves,
        "moves_left": tell_left(pool.moves, pool.moves_spent, "move"),
        "sneak_attacks_left": tell_left(pool.sneak_attacks, pool.sneak_attacks_spent, "sneak attack")
        if pool.sneak_attacks
        else "None: they take a fighter, a thief and at least 1 move",
    }
    return shown.Coop(
        name, coop.members, coop.favor, pool.moves, pool.moves_left, pool.sneak_attacks_left, pool.combos, why
    )


def _combatant(
    fight: CoopFight, combatant: CoopCombatant, pool: Pool, opponent: CoopCombatant | None, band: shown.Band | None
) -> shown.Combatant:
    dice = () if combatant.monster else combatant.dice
    figures = {
        "initiative": _initiative(combatant) if dice else None,
        "enemy_initiative": _enemy_initiative(fight, combatant, opponent) if dice and opponent else None,
        "moves_left": Stat(pool.moves_left, tell_left(pool.moves, pool.moves_spent, "move")) if pool.rolled else None,
        "ac": stats.armor_class(fight, combatant),
        "fatigue": stats.fatigue(combatant, pool),
        "to_hit_bonus": stats.to_hit_bonus(combatant, pool),
        "damage_bonus": stats.damage_bonus(combatant, pool),
    }
    values: dict[str, Any] = {}
    # A coop's dice belong to several combatants, so the coop explains them.
    why = {"moves": pool.why_moves} if pool.rolled and combatant.coop is None else {}
    for name, figure in figures.items():
        if figure is not None:
            values[name], why[name] = figure.value, figure.why
    if opponent:
        named = opponent.id == combatant.sheet.opponent
        why["opponent"] = "Last attacked, or named by the GM" if named else "The standing enemy with most hit dice"
    return show_in_rounds(
        fight,
        combatant,
        monster=combatant.monster,
        band=band,
        dice=dice,
        opponent=opponent.id if opponent else None,
        coop=combatant.coop,
        scoring_faces=pool.scoring_faces,
        effects=combatant.effects,
        why=why,
        **values,
    )


def _initiative(player: CoopCombatant) -> Stat:
    return Stat(player.initiative, initiative.tell(player.initiative, player.breakdown))


def _enemy_initiative(fight: CoopFight, player: CoopCombatant, monster: CoopCombatant) -> Stat:
    value = enemy_initiative(fight, player, monster)
    base, own = number(fight.ruleset.enemy_base), number(player.initiative)
    return Stat(value, f"{number(value)} = {base} + HD {hit_dice(monster.sheet)} − initiative {own}")
