"""Where each hero is, and how it stands.

A fight has its heroes from the step that opens it to the step that settles it. In between, they are read from the
fight. Settling copies them back, in the same step as the next change that needs them, such as a rest.

An undo of the ending could race with that, and the two streams can't be written together. So each side first writes
to the other's stream: settling changes the fight's `fence`, and an undo appends `fight_reopened` to the campaign. Then
each appends to its own, which fails if the other got there first. A crash between the two writes changes nothing.
"""

import asyncio
import secrets
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

import msgspec
from msgspec import Raw
from msgspec.structs import replace

from upcount.campaigns import heroes
from upcount.campaigns.events import FightFigures, FightReopened, FightSettled, HeroesJoined, HeroRecord, decode_hero
from upcount.campaigns.registry import Campaign, Campaigns
from upcount.campaigns.state import CampaignData, FightRecord, hash_of
from upcount.campaigns.steps import PendingStep
from upcount.encounters.registry import Encounter, Registry
from upcount.encounters.rejection import Rejection
from upcount.encounters.seats import ADMIN
from upcount.encounters.snapshot import Snapshot, steps_in
from upcount.encounters.worker import SHEET, compute, weight_of, weight_of_json
from upcount.log.store import Gone, seats_fields
from upcount.report.reading import report_of
from upcount.rules import history
from upcount.rules.fight import AnyFight
from upcount.rules.names import hint
from upcount_schemas.events import Created, Left


class Party(NamedTuple):
    """The heroes as they stand, and the fights that are unfinished, oldest first."""

    heroes: dict[str, HeroRecord]
    unfinished: list[FightRecord]

    def fight_of(self, hero: str) -> str | None:
        return next((fight.id for fight in self.unfinished if hero in fight.heroes), None)


def as_recorded(data: CampaignData) -> Party:
    return Party({key: decode_hero(hero) for key, hero in data.party.items()}, [])


def weight_of_party(data: CampaignData) -> int:
    return weight_of_json(sum(map(len, data.party.values())))


async def as_it_stands(campaigns: Campaigns, campaign: Campaign, data: CampaignData) -> Party:
    party = await compute(weight_of_party(data), as_recorded, data)
    records = [data.fights[id] for id in data.unsettled]
    encounters = await asyncio.gather(*(find_encounter(campaigns.encounters, record.id) for record in records))
    for record, encounter in zip(records, encounters, strict=True):
        if encounter is not None:
            now = encounter.now
            if not _is_over(encounter):
                party.unfinished.append(record)
            party.heroes.update(await _heroes_in(campaigns, campaign, data, record, now))
    return party


async def find_encounter(registry: Registry, id: str) -> Encounter | None:
    with suppress(Gone):
        return await registry.current(id)
    return None


def find_hero(data: CampaignData, key: str) -> HeroRecord:
    if key not in data.party:
        raise Rejection("not_found", f'The party has no "{key}".{hint(key, data.party)}')
    return decode_hero(data.party[key])


def check_free(data: CampaignData, keys: Iterable[str], advice: str) -> None:
    """Call this after `settle_finished`."""
    for key in keys:
        if fight := data.fight_of(key):
            name = find_hero(data, key).sheet.name
            raise Rejection("in_fight", f'{name} is in "{fight.name}", which hasn\'t ended. {advice}')


async def settle_finished(campaigns: Campaigns, campaign: Campaign, step: PendingStep, but: str = "") -> None:
    for id in step.data.unsettled:
        if id != but:
            await settle(campaigns, campaign, step, id)


async def settle(campaigns: Campaigns, campaign: Campaign, step: PendingStep, id: str, *, close: bool = False) -> None:
    """Take a fight's heroes back if it is over. With `close`, it is made over: it will take no more steps."""
    record = step.data.fights[id]
    try:
        now = await _fence(campaigns.encounters, id, close)
        if now is None:
            return
        returning = await _heroes_in(campaigns, campaign, step.data, record, now)
        figures = await figures_in(campaigns, record, now)
    except Gone:
        step.add(FightSettled(id, head=""))
        return
    encoded = await compute(
        SHEET * len(returning), lambda: {key: Raw(msgspec.json.encode(hero)) for key, hero in returning.items()}
    )
    step.add(FightSettled(id, now.head, encoded, figures, others_in(record, now.fight)))


async def hand_to_its_fight(campaigns: Campaigns, step: PendingStep, key: str) -> str | None:
    """Where a new hero was saved from an unfinished fight, the rest of that fight counts for it. Gives the fight."""
    name = find_hero(step.data, key).sheet.name
    for id in reversed(step.data.unsettled):
        encounter = await find_encounter(campaigns.encounters, id)
        there = encounter.now.fight.combatants.get(key) if encounter and not _is_over(encounter) else None
        if there is not None and there.name == name:
            step.add(HeroesJoined(id, (key,)))
            return id
    return None


async def reopen(campaigns: Campaigns, campaign: Campaign, step: PendingStep, id: str) -> None:
    """Give a fight its heroes again, if they are still just as it left them."""
    if step.data.fights[id].deleted:
        raise Gone
    if step.data.fights[id].settled:
        await settle_finished(campaigns, campaign, step, but=id)
        returned = step.data.fights[id].returned
        check_free(step.data, returned, "End or delete that fight first, or fork this one to play on from here.")
        for key, hashed in returned.items():
            hero = step.data.party.get(key)
            if hero and (later := step.data.fought_since(key, step.data.fights[id].settled_version)):
                detail = f'{decode_hero(hero).sheet.name} has fought in "{later.name}" since this fight ended'
                raise Rejection("changed_since", f"{detail}, so it can't be reopened. Fork it to play on.")
            if hero is None or hash_of(hero) != hashed:
                name = decode_hero(hero).sheet.name if hero else f'"{key}"'
                detail = f"{name} has rested or been edited since this fight ended, so it can't be reopened."
                raise Rejection("changed_since", f"{detail} Take that change back, or fork the fight to play on.")
    step.add(FightReopened(id))


async def figures_in(campaigns: Campaigns, record: FightRecord, now: Snapshot) -> dict[str, FightFigures]:
    if now.fight.status == "setup":
        return {}
    report = await report_of(campaigns.encounters.archive, record.id, now, ADMIN)
    return {
        one.id: FightFigures(
            one.fate not in ("standing", "left", "fled"),
            one.actions or 0,
            one.hits or 0,
            one.misses or 0,
            one.damage_dealt or 0,
            one.damage_taken or 0,
            one.healing_done or 0,
            one.critical_hits or 0,
            one.dice_rolled or 0,
            one.luck,
        )
        for one in report.combatants
        if one.id in record.heroes
    }


def others_in(record: FightRecord, fight: AnyFight) -> tuple[str, ...]:
    """The names of those who aren't its heroes. Goblin 1 and Goblin 2 are both Goblin."""
    names = (one.name for one in fight.combatants.values() if one.id not in record.heroes)
    return tuple(dict.fromkeys(name.rstrip("0123456789").strip() or name for name in names))


def _is_over(encounter: Encounter) -> bool:
    return encounter.now.fight.status == "ended" or encounter.seating.closed


async def _fence(registry: Registry, id: str, close: bool) -> Snapshot | None:
    """Make any step that was decided before now fail, and return the fight as it then is. None if it isn't over."""
    while True:
        encounter = await registry.current(id)
        if not (close or _is_over(encounter)):
            return None
        now = encounter.now
        seating = replace(encounter.seating, fence=secrets.token_hex(8), closed=close or encounter.seating.closed)
        if await registry.log.append(id, encounter.known, None, None, seats_fields(seating.encode())) is None:
            return now


async def _heroes_in(
    campaigns: Campaigns, campaign: Campaign, data: CampaignData, record: FightRecord, now: Snapshot
) -> dict[str, HeroRecord]:
    weight = weight_of(now.fight) + weight_of_party(data)
    found = await compute(weight, heroes.records_in, now.fight, record.heroes)
    if departed := frozenset(key for key in record.heroes if key not in found and key in now.fight.departed):
        found |= await _as_they_left(campaigns, campaign, record.id, now, departed)
    return await compute(weight, _between_fights, data, record, found)


def _between_fights(data: CampaignData, record: FightRecord, found: dict[str, HeroRecord]) -> dict[str, HeroRecord]:
    kept = {}
    for key, hero in found.items():
        was = decode_hero(data.party[key]).sheet
        # If a latecomer's joining was undone, a monster may have been given its id since.
        if key not in record.latecomers or was.name == hero.sheet.name or was.side == hero.sheet.side:
            kept[key] = heroes.between_fights(hero, was)
    return kept


async def _as_they_left(
    campaigns: Campaigns, campaign: Campaign, id: str, now: Snapshot, keys: frozenset[str]
) -> dict[str, HeroRecord]:
    """Heroes who were removed from a fight keep what had happened to them by then."""
    source, known = campaign.derived.get("departed", (None, {}))
    if source == (now.head, keys):
        return dict(known)
    entries = campaigns.encounters.archive.entries(id, until=now.version)
    steps = await steps_in([entry async for entry in entries])
    if not steps or not isinstance(created := steps[0].events[0], Created):
        return {}
    fight, found = history.begin(created), dict[str, HeroRecord]()
    for step in history.in_force(steps)[1]:
        await campaigns.pace.keep()
        for event in step.events:
            if isinstance(event, Left) and event.actor in keys:
                found |= heroes.records_in(fight, [event.actor])
            history.evolve(fight, event)
    campaign.derived["departed"] = (now.head, keys), found
    return found
