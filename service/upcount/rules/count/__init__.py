"""The count system: no rounds, but one count that rises, and each action lands when the count reaches it."""

from upcount.rules import common
from upcount.rules.count import (
    advance,
    bonuses,
    checks,
    choices,
    declare,
    overrides,
    prompt,
    reactions,
    resolve,
    sides,
    view,
    willpower,
)
from upcount.rules.count.events import EVENTS
from upcount.rules.count.fight import CountFight
from upcount.rules.count.tactics import TACTICS
from upcount.rules.system import System
from upcount_schemas import commands

COUNT: System[CountFight] = System(
    label="The count",
    layout="timeline",
    unit="tick",
    fight=CountFight,
    decisions={
        **common.DECISIONS,
        commands.Start: sides.start,
        commands.Join: sides.join,
        commands.Declare: declare.declare,
        commands.Wait: advance.wait,
        commands.Advance: advance.advance,
        commands.Retime: overrides.retime,
        commands.Resolve: resolve.resolve,
        commands.Disrupt: overrides.disrupt,
        commands.Refocus: reactions.refocus,
        commands.React: reactions.react,
        commands.Spend: willpower.spend,
    },
    events=EVENTS,
    settle=advance.settle,
    bonuses=bonuses.bonuses,
    controls=choices.controls,
    check_ruleset=checks.check_ruleset,
    check_sheet=checks.check_sheet,
    check_player=checks.check_player,
    state=view.state,
    starting_rolls=sides.starting_rolls,
    prompt=prompt.prompt,
    choices=choices.choices,
    tactics=TACTICS,
)

__all__ = ["COUNT"]
