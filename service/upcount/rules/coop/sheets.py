"""What a player's sheet gives its initiative: the number of dice, and its mastery."""

from upcount.rules.fight import converts
from upcount.rules.names import fold, hint
from upcount.rules.refusal import Refused
from upcount_schemas.rulesets import CoopRuleset
from upcount_schemas.sheets import Sheet

_AVERAGE_ABILITY = 10


def pool_size(ruleset: CoopRuleset, sheet: Sheet) -> int:
    """How many dice a player starts its initiative roll with."""
    ability: int | None = getattr(sheet, ruleset.pool_ability)
    if ability is None and converts(ruleset):
        ability = sheet.luck or sheet.dex or _AVERAGE_ABILITY
    if ability is None:
        detail = f"{sheet.name} needs `{ruleset.pool_ability}` to roll initiative as a player, or `hd` to be a monster."
        raise Refused("bad_sheet", detail)
    return -(-ability // ruleset.ability_per_die)


def mastery(ruleset: CoopRuleset, sheet: Sheet) -> int:
    if not isinstance(sheet.mastery, str):
        return sheet.mastery or 0
    # A form or a spreadsheet gives the number as text.
    ranks = {str(rank): rank for rank in ruleset.masteries.values()} | ruleset.masteries
    rank = ranks.get(fold(sheet.mastery))
    if rank is None:
        raise Refused("bad_sheet", f'There is no mastery "{sheet.mastery}".{hint(sheet.mastery, ruleset.masteries)}')
    return rank
