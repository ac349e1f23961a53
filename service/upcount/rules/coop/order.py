"""The three bands of a round's order."""

from upcount.rules.combat.actions import reject_fields
from upcount.rules.coop import attacks, choices, habits, initiative
from upcount.rules.coop.fight import CoopFight
from upcount.rules.coop.opponents import enemy_initiative, opponents, standing_monsters
from upcount.rules.dice import Dice
from upcount.rules.rounds import Rounds
from upcount.rules.rounds.order import begin_round, reorder
from upcount.rules.system import Events
from upcount_schemas.commands import Retime, Start
from upcount_schemas.events import OrderSet, Retimed, Started


def start(fight: CoopFight, command: Start, dice: Dice) -> Events:
    dice.allow(fight.combatants)
    yield Started()
    yield from initiative.roll(fight, fight.combatants, dice)
    yield from begin_round(ROUNDS, fight, 1, dice)


def retime(fight: CoopFight, command: Retime, dice: Dice) -> Events:
    reject_fields(fight, command, "ready_at", "due")
    player = fight.player(command.actor, "It has no initiative of its own: retime the players who face it.")
    yield Retimed(player.id, initiative=command.initiative)
    if not fight.first_turn_passed:
        yield from reorder(ROUNDS, fight, dice)


def _order(fight: CoopFight) -> OrderSet:
    facing = opponents(fight)
    players = (combatant for combatant in fight.combatants.values() if not combatant.monster and not combatant.defeated)
    early: list[str] = []
    late: list[str] = []
    for player in sorted(players, key=lambda player: -player.initiative):
        monster = facing.get(player.id)
        beaten = monster is not None and player.initiative < enemy_initiative(fight, player, monster)
        (late if beaten else early).append(player.id)
    return OrderSet(tuple(early), tuple(monster.id for monster in standing_monsters(fight)), tuple(late))


ROUNDS = Rounds(
    order=_order,
    bonuses=attacks.bonuses,
    likely_targets=habits.likely_targets,
    after_attack=attacks.face_target,
    variants=attacks.sneak_variant,
    before_resolving=choices.spends,
)
