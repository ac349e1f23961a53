"""The coop system: rounds in three bands, where players pool their initiative dice for Combat Moves."""

from upcount.rules import rounds
from upcount.rules.coop import (
    adviser,
    attacks,
    checks,
    choices,
    coops,
    events,
    initiative,
    moves,
    opponents,
    order,
    roster,
    view,
)
from upcount.rules.coop.fight import CoopFight
from upcount.rules.coop.tactics import TACTICS
from upcount_schemas import commands

COOP = rounds.system(
    order.ROUNDS,
    label="Coop rounds",
    fight=CoopFight,
    decisions={
        commands.Start: order.start,
        commands.Retime: order.retime,
        commands.Join: roster.join,
        commands.Edit: roster.edit,
        commands.Leave: roster.leave,
        commands.FormCoop: coops.form_coop,
        commands.Engage: opponents.engage,
        commands.Declare: attacks.declare,
        commands.Spend: moves.spend,
    },
    events=events.EVENTS,
    state=view.state,
    starting_rolls=initiative.starting_rolls,
    controls=choices.controls,
    tactics=TACTICS,
    check_ruleset=checks.check_ruleset,
    check_sheet=checks.check_sheet,
    check_opponent=opponents.check_opponent,
    advise=adviser.advise,
)

__all__ = ["COOP"]
