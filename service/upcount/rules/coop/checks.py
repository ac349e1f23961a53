"""What is refused before play: a ruleset or a sheet that can't be played."""

from upcount.rules.combat.checks import check_bare_damage
from upcount.rules.combat.hit_dice import hit_dice
from upcount.rules.coop.fight import CoopFight
from upcount.rules.coop.sheets import mastery, pool_size
from upcount.rules.dice import parse
from upcount.rules.refusal import Refused, within
from upcount_schemas.rulesets import CoopRuleset
from upcount_schemas.sheets import Sheet
from upcount_schemas.values import MAX_DICE, MAX_SIDES


def check_sheet(fight: CoopFight, sheet: Sheet) -> None:
    if sheet.hd is None and pool_size(fight.ruleset, sheet) > MAX_DICE:
        raise Refused("limit_exceeded", f"{sheet.name}'s initiative is past the limit of {MAX_DICE} dice a roll.")
    with within(f"{sheet.name}'s sheet"):
        hit_dice(sheet)
        mastery(fight.ruleset, sheet)
    check_bare_damage(sheet)


def check_ruleset(ruleset: CoopRuleset) -> None:
    with within("the ruleset's `effect_roll`", "bad_ruleset"):
        effect = parse(ruleset.effect_roll)
    if effect.least < 0:
        raise Refused("bad_ruleset", "The ruleset's `effect_roll` must never come to less than 0.")
    if not 2 <= ruleset.pool_die <= MAX_SIDES:
        raise Refused("bad_ruleset", f"The ruleset's `pool_die` must have from 2 to {MAX_SIDES:,} sides.")
