"""A campaign's name, ruleset and switches."""

from typing import get_args

from msgspec import UNSET
from msgspec.structs import asdict, replace

from upcount.campaigns.events import CampaignSettings, Configured
from upcount.campaigns.steps import PendingStep
from upcount.encounters.rejection import Rejection, telling_refusals
from upcount.rules.checks import check_ruleset
from upcount.rules.presets.switches import switched, switches_for
from upcount.rules.systems import name_of
from upcount_schemas.bestiary import GameName
from upcount_schemas.campaigns import CampaignChanges
from upcount_schemas.rulesets import Ruleset


def ruleset_of(settings: CampaignSettings) -> Ruleset:
    """Stats are converted by default, so that the party's sheets still serve if the GM changes system."""
    with telling_refusals():
        return switched(settings.ruleset, settings.switches, convert_stats=True)


def built_in_game(settings: CampaignSettings) -> GameName | None:
    game = ruleset_of(settings).game
    return next((name for name in get_args(GameName) if game and game.name == name), None)


def checked(settings: CampaignSettings) -> CampaignSettings:
    ruleset = ruleset_of(settings)
    with telling_refusals():
        check_ruleset(ruleset)
    for name in settings.switches:
        if name not in switches_for(ruleset):
            raise Rejection("invalid_request", f"The {name_of(ruleset)} system has no switch `{name}`.")
    return replace(settings, switches=tuple(dict.fromkeys(settings.switches)))


def change(step: PendingStep, changes: CampaignChanges) -> None:
    was = step.data.settings
    settings = replace(was, **{name: value for name, value in asdict(changes).items() if value is not UNSET})
    if changes.switches is UNSET:  # the old system's switches go with it
        offered = switches_for(ruleset_of(settings))
        settings = replace(settings, switches=tuple(name for name in settings.switches if name in offered))
    if (settings := checked(settings)) != was:
        step.add(Configured(settings, was))
