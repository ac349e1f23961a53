"""What each seat sees of a campaign. A player sees its own heroes, and only the names of the others."""

from msgspec.structs import asdict, replace

from upcount.campaigns import party
from upcount.campaigns.events import HeroRecord
from upcount.campaigns.party import Party
from upcount.campaigns.registry import Campaign, Campaigns
from upcount.campaigns.state import CampaignData
from upcount.encounters.visibility import sees_all
from upcount.rules.combat.health import health_of
from upcount_schemas.campaigns import CampaignState, Hero
from upcount_schemas.sheets import ABOUT, Sheet
from upcount_schemas.tokens import Seat


async def state_for(campaigns: Campaigns, campaign: Campaign, data: CampaignData, seat: Seat) -> CampaignState:
    return show_campaign(campaign.id, data, await party.as_it_stands(campaigns, campaign, data), seat)


def show_campaign(id: str, data: CampaignData, standing: Party, seat: Seat) -> CampaignState:
    settings, is_gm = data.settings, sees_all(seat)
    own = seat.combatants if seat.role == "player" else ()
    shown = []
    for key, hero in standing.heroes.items():
        if is_gm:
            shown.append(show_hero(key, hero, standing.fight_of(key)))
        elif key in own:
            shown.append(show_hero(key, _for_its_player(hero), standing.fight_of(key)))
        elif not hero.sheet.hidden:
            shown.append(Hero(hero.sheet.name, hero.sheet.side, id=key))
    theirs = [fight for fight in standing.unfinished if any(key in fight.heroes for key in own)]
    fights = theirs or standing.unfinished
    written = settings.ruleset
    return CampaignState(
        id,
        data.version,
        settings.name,
        written if is_gm or isinstance(written, str) else written["extends"],
        settings.switches,
        settings.table_dice,
        settings.player_upkeep,
        tuple(shown),
        fights[-1].id if fights else None,
    )


def show_hero(key: str, hero: HeroRecord, encounter: str | None) -> Hero:
    return Hero(
        **asdict(hero.sheet),
        id=key,
        conditions=hero.conditions,
        defeated=hero.defeated,
        fate=hero.fate,
        encounter=encounter,
        health=health_of(hero.sheet, hero.defeated),
    )


def _for_its_player(hero: HeroRecord) -> HeroRecord:
    """Without what is for the GM alone, as in a fight. The DC of a save is a figure of the monster that forced it."""
    sheet = Sheet(**{name: value for name, value in asdict(hero.sheet).items() if ABOUT[name].seen != "gm"})
    conditions = tuple(
        replace(condition, repeat_save=condition.repeat_save and replace(condition.repeat_save, dc=None))
        for condition in hero.conditions
    )
    return replace(hero, sheet=sheet, conditions=conditions)
