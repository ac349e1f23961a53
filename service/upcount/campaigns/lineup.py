"""Working out who is in a new fight, from heroes, plans and monsters. The fight gets copies, and stores them whole."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec

from upcount import bestiary, shapes
from upcount.campaigns import heroes, house_rules
from upcount.campaigns.events import HeroRecord
from upcount.campaigns.party import find_hero
from upcount.campaigns.state import CampaignData
from upcount.encounters.rejection import Rejection, telling_refusals
from upcount.rules import play
from upcount.rules.dice import Source
from upcount.rules.fight import DEFAULT_PARTY, AnyFight
from upcount.rules.names import hint
from upcount_schemas.bestiary import Monster
from upcount_schemas.campaigns import NewFight, Plan
from upcount_schemas.commands import Note
from upcount_schemas.encounters import NewCoop, NewEncounter
from upcount_schemas.sheets import NewCombatant
from upcount_schemas.values import MAX_NOTE


class Lineup(NamedTuple):
    """`carried` are the heroes, and anyone else who comes from an earlier fight with injuries of its own."""

    name: str
    carried: Mapping[str, HeroRecord]
    others: Sequence[NewCombatant] = ()
    coops: tuple[NewCoop, ...] = ()
    notes: Sequence[Note] = ()


class OwnMonsters(Mapping[str, Monster]):
    """A campaign's monsters, each decoded only when it is asked for."""

    def __init__(self, data: CampaignData) -> None:
        self._stored = data.sections["monsters"]

    def __getitem__(self, key: str) -> Monster:
        return msgspec.json.decode(self._stored[key], type=Monster)

    def __iter__(self) -> Iterator[str]:
        return iter(self._stored)

    def __len__(self) -> int:
        return len(self._stored)


def lineup_for(data: CampaignData, party: Mapping[str, HeroRecord], wanted: NewFight) -> Lineup:
    for key in wanted.party or ():
        find_hero(data, key)
    keys = [key for key, hero in party.items() if hero.fate != "dead"] if wanted.party is None else wanted.party
    plan = None if wanted.plan is None else find_plan(data, wanted.plan)
    name = wanted.name or (plan.name if plan else f"Fight {len(data.listed_fights()) + 1}")
    others = combatants_of(data, plan, wanted.combatants)
    return Lineup(name, {key: party[key] for key in keys}, others, wanted.coops, notes_of(plan))


def notes_of(plan: Plan | None) -> list[Note]:
    """A plan's notes go into the fight's log, for the GM alone."""
    text = (plan.notes or "").strip() if plan else ""
    return [Note(text[start : start + MAX_NOTE], secret=True) for start in range(0, len(text), MAX_NOTE)]


def find_plan(data: CampaignData, key: str) -> Plan:
    plans = data.sections["plans"]
    if key not in plans:
        raise Rejection("not_found", f'This campaign has no plan "{key}".{hint(key, plans)}')
    return Plan(**msgspec.json.decode(plans[key]))


def combatants_of(data: CampaignData, plan: Plan | None, rows: Sequence[dict[str, Any]]) -> list[NewCombatant]:
    own = OwnMonsters(data)
    places = [(f"plan.combatants[{n}]", row) for n, row in enumerate(plan.combatants if plan else ())]
    places += [(f"combatants[{n}]", row) for n, row in enumerate(rows)]
    with telling_refusals():
        return [shapes.convert(bestiary.copy_of(row, own), NewCombatant, at=at) for at, row in places]


def first_step(
    data: CampaignData, lineup: Lineup, seed_hash: str, source: Source | None, predecessor: str | None = None
) -> play.Played:
    settings, ruleset = data.settings, house_rules.ruleset_of(data.settings)
    carried = (heroes.as_combatant(id, hero) for id, hero in lineup.carried.items())
    side = heroes.party_side({id: hero for id, hero in lineup.carried.items() if id in data.party})
    new = NewEncounter(
        lineup.name,
        ruleset.name,
        (*carried, *lineup.others),
        lineup.coops,
        settings.table_dice,
        party=None if side == DEFAULT_PARTY else side,
        player_upkeep=settings.player_upkeep,
    )
    with telling_refusals():
        created = play.create(new, seed_hash=seed_hash, predecessor=predecessor, ruleset=ruleset, source=source)
    injured = heroes.with_their_injuries(created, lineup.carried)
    noted = heroes.apply(injured.fight, list(lineup.notes))
    return play.Played(noted.fight, injured.draws, [*injured.events, *noted.events])


def trial_fight(data: CampaignData, lineup: Lineup) -> AnyFight:
    """The fight that this lineup would make. It is refused just as that fight would be."""
    return first_step(data, lineup, seed_hash="", source=None).fight
