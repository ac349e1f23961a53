"""One campaign in one file: a header, the campaign's steps, and then an export of each of its fights.

It has no token, webhook or unrevealed seed.
"""

from collections.abc import AsyncIterator, Iterable, Iterator
from tempfile import SpooledTemporaryFile
from typing import IO, Annotated, Any, Literal

import msgspec
from msgspec import Meta, Raw, Struct
from msgspec.structs import replace

from upcount.audit import copies, export
from upcount.audit.lines import BadLine, Lines, line_of, lines_in, step_line
from upcount.campaigns import events, house_rules, lifecycle, party
from upcount.campaigns.events import CampaignStep, HeroRecord, decode_step, value_of
from upcount.campaigns.registry import Campaign, Campaigns, CampaignSeating
from upcount.campaigns.state import CampaignData
from upcount.campaigns.steps import PendingStep, check_limits
from upcount.encounters import directory, tokens
from upcount.encounters.creation import Creator
from upcount.encounters.rejection import Rejection
from upcount.encounters.seats import ADMIN
from upcount.log.entries import Entry
from upcount.log.keys import CAMPAIGNS
from upcount.log.store import Gone
from upcount_schemas.abilities import Ability
from upcount_schemas.bestiary import Monster
from upcount_schemas.campaigns import MAX_FIGHTS, OpenedCampaign, Plan, Section
from upcount_schemas.events import FORMAT
from upcount_schemas.stored import limited
from upcount_schemas.values import MAX_REQUEST_BYTES

_SHAPES: dict[Section, Any] = {
    "party": limited(HeroRecord),
    "monsters": limited(Monster),
    "abilities": limited(Ability),
    "plans": Plan,
}


class _Header(Struct):
    """A storage format. `encounters` counts the exports that follow the campaign's steps."""

    upcount: Literal["campaign"]
    format: Annotated[int, Meta(ge=1)]
    campaign: str
    version: Annotated[int, Meta(ge=1)]
    head: str
    encounters: Annotated[int, Meta(ge=0, le=MAX_FIGHTS)]


class _FightHeader(Struct):
    upcount: Literal["export"]
    encounter: str
    version: int
    head: str


async def write(campaigns: Campaigns, campaign: Campaign) -> AsyncIterator[bytes]:
    data, registry = campaign.now, campaigns.encounters
    ids = [fight.id for fight in data.listed_fights() if await registry.log.exists(fight.id)]
    yield line_of(_Header("campaign", FORMAT, campaign.id, data.version, data.head, len(ids)))
    reached = ""
    async for entry in campaigns.entries(campaign.id, until=data.version):
        reached = entry.hash
        yield step_line(entry)
    if reached != data.head:
        raise Gone(CAMPAIGNS)
    for id in ids:
        async for chunk in export.write(registry.archive, id, (await registry.current(id)).now):
            yield chunk


async def import_(campaigns: Campaigns, creator: Creator, file: IO[bytes]) -> OpenedCampaign:
    """The fights are stored first, and deleted again if the rest of the file is refused."""
    id, new_ids = creator.request_id, dict[str, str]()

    async def read() -> tuple[Iterable[Entry], PendingStep]:
        with lines_in(file, "campaign") as lines:
            header: _Header = lines.header().read(_Header)
            data = await _checked_log(campaigns, lines, header)
            for _ in range(header.encounters):
                new = await _import_fight(campaigns, creator, lines, data, new_ids)
                await tokens.change_seating(campaigns.encounters, new, lambda seating: replace(seating, campaign=id))
            lines.finish()
        step = PendingStep(id, data, CampaignSeating(), ADMIN)
        step.add(events.Imported(new_ids))
        return _entries_in(file), step

    try:
        opened = await lifecycle.create_from(campaigns, creator, id, read)
    except BadLine as fault:
        for stray in new_ids.values():
            if encounter := await party.find_encounter(campaigns.encounters, stray):
                await directory.delete(campaigns.encounters, encounter)
        raise copies.import_refused(fault) from None
    return opened


def _entries_in(file: IO[bytes]) -> Iterator[Entry]:
    with lines_in(file, "campaign") as lines:
        header: _Header = lines.header().read(_Header)
        for chained in lines.log(header.version, header.head, CampaignStep):
            yield chained.entry


async def _checked_log(campaigns: Campaigns, lines: Lines, header: _Header) -> CampaignData:
    """Readers trust the log, so a step that would fail one must not get into it."""
    data = CampaignData()
    for line, entry, _ in lines.log(header.version, header.head, CampaignStep):
        step = decode_step(entry.step)
        try:
            for event in step.events:
                await campaigns.pace.keep()
                _check_event(data, event)
                data.evolve(event, step.at)
            data.close_step(entry)
        except Rejection as rejection:
            raise BadLine(line, f"it can't be used. {rejection.detail}", step.step) from None
        except (LookupError, ValueError, RecursionError, msgspec.MsgspecError):
            raise BadLine(line, "it leaves the campaign in a state that can't be.", step.step) from None
    return data


def _check_event(data: CampaignData, event: events.Event) -> None:
    """Raises `ValueError` for an event that the service could not have made."""
    possible = isinstance(event, events.Created) == (data.version == 0)
    match event:
        case events.Created() | events.Configured():
            house_rules.checked(event.settings)
        case events.Saved():
            _check_value(event.section, event.value)
            possible &= value_of(event.was) == data.sections[event.section].get(event.key)
            possible &= event.section != "party" or data.fight_of(event.key) is None
            if value_of(event.value) and not value_of(event.was):
                check_limits(data, event.section, more=1)
        case events.FightOpened() | events.HeroesJoined():
            possible &= all(key in data.party and data.fight_of(key) is None for key in event.heroes)
            is_new = isinstance(event, events.FightOpened)
            possible &= event.encounter not in data.fights if is_new else event.encounter in data.unsettled
        case events.FightSettled():
            possible &= event.encounter in data.unsettled
            possible &= set(event.heroes) <= set(data.fights[event.encounter].heroes)
            for hero in event.heroes.values():
                msgspec.json.decode(hero, type=HeroRecord)
        case events.FightReopened():
            fight = data.fights[event.encounter]
            possible &= all(key in data.party and data.fight_of(key) in (None, fight) for key in fight.heroes)
        case events.FightDeleted():
            possible &= event.encounter not in data.unsettled
    if isinstance(event, events.Configured):
        possible &= event.was == data.settings
    if not possible:
        raise ValueError("the service makes no such event")


def _check_value(section: Section, value: Raw) -> None:
    if value_of(value):
        msgspec.json.decode(value, type=_SHAPES[section])


async def _import_fight(
    campaigns: Campaigns, creator: Creator, lines: Lines, data: CampaignData, new_ids: dict[str, str]
) -> str:
    first = lines.take("a fight's export")
    header: _FightHeader = first.read(_FightHeader)
    if header.encounter not in data.fights or header.encounter in new_ids:
        raise BadLine(first.number, "this fight isn't the campaign's, or is in the file twice.")
    with SpooledTemporaryFile(MAX_REQUEST_BYTES) as own_file:
        own_file.write(f"{first.text}\n".encode())
        for chained in lines.log(header.version, header.head):
            await campaigns.pace.keep()
            own_file.write(step_line(chained.entry))
        try:
            own_request = creator._replace(key=f"{creator.key}\n{creator.fingerprint}\n{header.encounter}")
            opened = await copies.import_(campaigns.encounters, own_request, own_file)
        except Rejection as rejection:
            detail = rejection.detail.removesuffix(" Nothing was imported.")
            raise BadLine(
                first.number, f"the fight that begins here is refused. Counting from here: {detail}"
            ) from None
    new_ids[header.encounter] = opened.id
    return opened.id
