"""Each side rolls once, for when its members are first ready."""

from upcount.rules.combat.rolls import pending_roll
from upcount.rules.common import roster
from upcount.rules.count.fight import CountFight
from upcount.rules.dice import Dice
from upcount.rules.system import Events
from upcount_schemas.choices import PendingRoll
from upcount_schemas.commands import Join, Start
from upcount_schemas.events import SideRolled, Started


def start(fight: CountFight, command: Start, dice: Dice) -> Events:
    sides = fight.sides
    dice.allow(sides)
    for side in sides:
        dice.check(side, fight.ruleset.side_roll)
    yield Started()
    for side in sides:
        yield _roll(fight, side, dice, after=0)


def starting_rolls(fight: CountFight) -> list[PendingRoll]:
    return [roll for side in fight.sides for roll in pending_roll(side, fight.ruleset.side_roll, side)]


def join(fight: CountFight, command: Join, dice: Dice) -> Events:
    members = yield from roster.join(fight, command.combatant, dice)
    side = members[0].side
    dice.allow([side, *roster.hp_purposes(members)])
    if fight.status == "running" and fight.side_value(side) is None:
        yield _roll(fight, side, dice, after=fight.count)


def _roll(fight: CountFight, side: str, dice: Dice, *, after: int) -> SideRolled:
    return SideRolled(side, after + dice.roll(side, fight.ruleset.side_roll).total, dice.take())
