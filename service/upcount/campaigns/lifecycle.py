"""Making a campaign, listing them, and deleting one."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import suppress

import msgspec
from msgspec.structs import asdict, replace

from upcount.campaigns import events, heroes, house_rules, party, sharing
from upcount.campaigns.events import CampaignSettings
from upcount.campaigns.registry import Campaign, Campaigns, CampaignSeating
from upcount.campaigns.state import CampaignData
from upcount.campaigns.steps import ChangeRequest, Committed, PendingStep, commit, summary_of
from upcount.encounters import evening, tokens
from upcount.encounters.creation import ID_LENGTH, Creator, Receipt, create_once
from upcount.encounters.registry import Encounter
from upcount.encounters.rejection import Rejection, telling_refusals
from upcount.encounters.seats import ADMIN, BY_ADMIN, Seating, digest
from upcount.log import index
from upcount.log.entries import Entry
from upcount.log.store import Gone
from upcount.rules.presets.switches import as_extension
from upcount_schemas.campaigns import CampaignFromFight, CampaignPage, CampaignSummary, NewCampaign, OpenedCampaign
from upcount_schemas.encounters import EncounterPage, Summary
from upcount_schemas.events import FORMAT
from upcount_schemas.tokens import Seat

Writer = Callable[[], Awaitable[tuple[Iterable[Entry], PendingStep]]]
"""Gives a new log: any entries that it has from elsewhere, and the step that follows them."""


async def create(campaigns: Campaigns, creator: Creator, new: NewCampaign) -> OpenedCampaign:
    async def write() -> tuple[Iterable[Entry], PendingStep]:
        return (), _first_step(creator.request_id, CampaignSettings(**asdict(new)))

    return await create_from(campaigns, creator, creator.request_id, write)


async def create_from_fight(
    campaigns: Campaigns, creator: Creator, encounter: Encounter, wanted: CampaignFromFight
) -> OpenedCampaign:
    """The fight becomes the campaign's first, and its players and spectators get seats in the campaign."""
    # The id follows from the fight's, so that two requests can't make two campaigns of it.
    id, registry = digest(f"campaign of {encounter.id}")[:ID_LENGTH], campaigns.encounters
    if (owner := await sharing.find_campaign(campaigns, encounter)) and owner.id != id:
        raise Rejection("already_exists", f"This fight is already in a campaign: it is {owner.id}.")

    async def write() -> tuple[Iterable[Entry], PendingStep]:
        now, seating = encounter.now, encounter.seating
        fight, name = now.fight, now.metadata.name or now.fight.name
        if now.metadata.successor is not None:
            raise Rejection("stale", f"The party has gone on to {now.metadata.successor}. Use the latest fight.")
        ids = wanted.party or [one.id for one in fight.combatants.values() if fight.is_party(one.side)]
        with telling_refusals():
            chosen = heroes.records_in(fight, {fight.find(one).id for one in ids})
        if not chosen:
            raise Rejection("invalid_request", "Nobody in this fight is on the party's side. List them in `party`.")
        ruleset = as_extension(fight.ruleset)
        step = _first_step(id, CampaignSettings(wanted.name, ruleset, (), fight.table_dice, fight.player_upkeep))
        for key, hero in chosen.items():
            usual = replace(hero.sheet, hidden=False)
            step.save("party", key, usual.name, msgspec.json.encode(heroes.between_fights(hero, usual)))
        step.add(events.FightOpened(encounter.id, name, tuple(chosen)))
        for hashed, seat in seating.seats.items():
            if seat.role != "gm" and set(seat.combatants) <= chosen.keys():
                step.seating = step.seating.with_seat(hashed, seat, seating.grants.get(seat.id))
        # The fight is marked first: until the campaign exists, the mark does nothing.
        await tokens.change_seating(registry, encounter.id, lambda old: replace(old, campaign=id))
        return (), step

    opened = await create_from(campaigns, creator, id, write)
    await sharing.update_fights(campaigns, [encounter.id])
    return opened


async def create_from(campaigns: Campaigns, creator: Creator, id: str, write: Writer) -> OpenedCampaign:
    """Store a whole log as a new campaign, exactly once however often the request is repeated."""
    receipt = await create_once(campaigns.log, creator, id, lambda: _store(campaigns, creator, id, write))
    return OpenedCampaign(id, receipt.version, creator.gm_token(id, receipt.salt))


async def listing(campaigns: Campaigns, deleted: bool, cursor: str | None, limit: int) -> CampaignPage:
    found, following = await index.page(
        campaigns.log, lambda id: stored_summary(campaigns, id), lambda row: row.deleted == deleted, cursor, limit
    )
    return CampaignPage(found, following)


async def with_campaigns(campaigns: Campaigns, page: EncounterPage) -> EncounterPage:
    """Name each fight's campaign. A fight that a crash kept its campaign from opening is left out."""

    async def row_for(summary: Summary) -> Summary | None:
        seats = await campaigns.encounters.log.meta(summary.id, "seats")
        id = msgspec.json.decode(seats or b"{}", type=Seating).campaign
        if id is None or not await campaigns.log.exists(id):
            return summary
        if summary.status == "setup" and summary.id not in (await campaigns.current(id)).now.fights:
            return None
        return replace(summary, campaign=id)

    return replace(page, encounters=tuple(filter(None, await asyncio.gather(*map(row_for, page.encounters)))))


async def set_deleted(campaigns: Campaigns, campaign: Campaign, request: ChangeRequest, deleted: bool) -> Committed:
    """A deleted campaign keeps all that it has, but its tokens open nothing."""

    async def decide(step: PendingStep) -> CampaignSummary:
        if step.data.deleted != deleted:
            step.add(events.Deleted() if deleted else events.Restored())
        return summary_of(campaign.id, step.data)

    committed = await commit(campaigns, campaign, request, decide, even_if_deleted=True)
    await sharing.update_fights(campaigns, campaign.now.unsettled)
    return committed


async def delete_forever(campaigns: Campaigns, campaign: Campaign, request: ChangeRequest) -> None:
    """The campaign goes last, so that a deletion that is cut short can be sent again."""
    await set_deleted(campaigns, campaign, request, deleted=True)
    for id in campaign.now.fights:
        if encounter := await party.find_encounter(campaigns.encounters, id):
            await evening.delete(campaigns.encounters, encounter)
    await campaigns.log.delete(campaign.id)
    await index.remove(campaigns.log, campaign.now.created_at, campaign.id)


async def rebuild_index(campaigns: Campaigns) -> None:
    await index.rebuild(campaigns.log, lambda id: stored_summary(campaigns, id))


async def stored_summary(campaigns: Campaigns, id: str) -> CampaignSummary | None:
    if stored := await campaigns.log.meta(id, "summary"):
        return msgspec.json.decode(stored, type=CampaignSummary)
    with suppress(Gone):
        return summary_of(id, (await campaigns.current(id)).now)
    return None


def _first_step(id: str, settings: CampaignSettings) -> PendingStep:
    step = PendingStep(id, CampaignData(), CampaignSeating(), ADMIN)
    step.add(events.Created(FORMAT, house_rules.checked(settings)))
    return step


async def _store(campaigns: Campaigns, creator: Creator, id: str, write: Writer) -> None:
    earlier, step = await write()
    last, salt = step.entry(), secrets.token_hex(16)

    async def entries() -> AsyncIterator[Entry]:
        for entry in earlier:
            await campaigns.pace.keep()
            yield entry
        yield last

    gm = Seat(secrets.token_hex(5), "gm", "GM", ())
    seating = step.seating.with_seat(digest(creator.gm_token(id, salt)), gm, BY_ADMIN)
    meta = {
        "receipt": msgspec.json.encode(Receipt(creator.request_id, creator.fingerprint, salt, last.version)),
        "summary": msgspec.json.encode(summary_of(id, step.data)),
    }
    # It is listed before it is stored. A crash may then leave a stray listing, but never an unlisted campaign.
    await index.add(campaigns.log, step.data.created_at, id)
    await campaigns.log.create(id, entries(), seating.encode(), meta)
