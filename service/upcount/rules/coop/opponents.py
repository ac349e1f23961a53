"""The one monster that each player's initiative is compared with."""

from upcount.rules.combat.hit_dice import hit_dice
from upcount.rules.coop.fight import CoopCombatant, CoopFight
from upcount.rules.dice import Dice
from upcount.rules.refusal import Refused
from upcount.rules.system import Events
from upcount_schemas.commands import Engage
from upcount_schemas.events import Engaged


def engage(fight: CoopFight, command: Engage, dice: Dice) -> Events:
    check_opponent(fight, command.actor, command.target)
    yield Engaged(command.actor, fight.standing(command.target).id)


def check_opponent(fight: CoopFight, actor: str, target: str) -> None:
    player, monster = fight.player(actor, "Only a player has an opponent."), fight.find(target)
    if not can_face(player, monster):
        detail = f"{player.name}'s opponent must be a monster of another side, which {monster.name} is not."
        raise Refused("bad_opponent", detail, about=[actor, target])


def can_face(player: CoopCombatant, other: CoopCombatant) -> bool:
    return other.monster and not player.monster and other.side != player.side


def standing_monsters(fight: CoopFight) -> list[CoopCombatant]:
    """Most hit dice first."""
    monsters = [one for one in fight.combatants.values() if not one.defeated and one.monster]
    return sorted(monsters, key=lambda monster: -hit_dice(monster.sheet))


def opponents(fight: CoopFight) -> dict[str, CoopCombatant]:
    """By player, where it has one: the monster that it engaged while that stands, else the one of most hit dice."""
    monsters = standing_monsters(fight)
    if not monsters:
        return {}
    strongest = monsters[0]
    its_rival = next((monster for monster in monsters if monster.side != strongest.side), None)
    facing = {}
    for player in fight.combatants.values():
        if player.monster:
            continue
        opponent = fight.combatants.get(player.sheet.opponent or "")
        if opponent is None or opponent.defeated or not can_face(player, opponent):
            opponent = its_rival if player.side == strongest.side else strongest
        if opponent is not None:
            facing[player.id] = opponent
    return facing


def enemy_initiative(fight: CoopFight, player: CoopCombatant, monster: CoopCombatant) -> int:
    return fight.ruleset.enemy_base + hit_dice(monster.sheet) - player.initiative
