"""A campaign's seats and webhooks, in each of its fights.

Each fight keeps a copy, so that all that is built on a fight's seats works as it does for any other. The campaign's
are the truth: whenever a fight is read, its copy is checked against them first. So a token is revoked everywhere by the
one write to the campaign, whatever crashes after it.
"""

from collections.abc import Collection
from contextlib import suppress

from msgspec.structs import replace

from upcount.campaigns import party
from upcount.campaigns.registry import Campaign, Campaigns, CampaignSeating
from upcount.campaigns.state import FightRecord
from upcount.campaigns.steps import ChangeRequest, PendingStep, commit
from upcount.encounters import evening, tokens
from upcount.encounters.registry import Encounter
from upcount.encounters.rejection import Rejection
from upcount.encounters.seats import ADMIN, Seating
from upcount.encounters.snapshot import Snapshot
from upcount.log.store import Gone
from upcount.webhooks import store as webhooks
from upcount_schemas.tokens import Seat

WEBHOOK_PREFIX = "campaign-"
"""Of the id of a campaign's webhook, which tells its copies from a fight's own."""


class CampaignHooks:
    """What the registry of encounters calls, for a fight that belongs to a campaign."""

    def __init__(self, campaigns: Campaigns) -> None:
        self._campaigns = campaigns

    async def update_seats(self, encounter: Encounter) -> None:
        registry, raced = self._campaigns.encounters, False
        while True:
            # The fight is read before the campaign, so that an older copy can never replace a newer one.
            seating, tag = encounter.seating, encounter.seats_tag
            campaign = await find_campaign(self._campaigns, encounter)
            if campaign is None:
                return
            record = campaign.now.fights.get(encounter.id)
            shared = CampaignSeating() if campaign.now.deleted else campaign.seating
            stamp = f"{campaign.seats_tag} {campaign.now.deleted} {len(record.heroes) if record else None}"
            if seating.copied == stamp and not raced:
                return
            if record is not None:
                await self._update_webhooks(encounter, record, campaign.seating)
            updated = replace(with_campaign_seats(seating, shared, record.heroes if record else ()), copied=stamp)
            raced = not await registry.log.replace_seats(encounter.id, tag, updated.encode())
            await registry.refresh_own(encounter)
            if not raced:
                return

    async def check_step(self, encounter: Encounter, seat: Seat, before: Snapshot, after: Snapshot) -> None:
        if encounter.seating.closed and after.fight.combatants != before.fight.combatants:
            raise _being_deleted()
        if before.fight.status != "ended" or after.fight.status == "ended":
            return
        campaigns, id = self._campaigns, encounter.id
        campaign = await find_campaign(campaigns, encounter)
        # A deleted fight may have come back from a backup. It no longer has anything to do with the party.
        if campaign and id in campaign.now.fights and not campaign.now.fights[id].deleted:
            if encounter.seating.closed:
                raise _being_deleted()
            request = ChangeRequest(None, seat=seat)
            await commit(
                campaigns,
                campaign,
                request,
                lambda step: party.reopen(campaigns, campaign, step, id),
                even_if_deleted=True,
            )

    async def _update_webhooks(self, encounter: Encounter, record: FightRecord, shared: CampaignSeating) -> None:
        log, wanted = self._campaigns.encounters.log, {endpoint.id: endpoint for endpoint in shared.webhooks}
        version, endpoints = await webhooks.read(log, encounter.id)
        for endpoint in endpoints:
            if wanted.pop(endpoint.id, None) is None and endpoint.id.startswith(WEBHOOK_PREFIX):
                await webhooks.remove(log, encounter.id, endpoint.id)
        for endpoint in wanted.values():
            # In the campaign's own record, `start` is the campaign's version when the webhook was added.
            cursor = 0 if record.opened_version > endpoint.start else version
            await webhooks.add(log, encounter.id, replace(endpoint, maker=None, start=cursor, cursor=cursor))


async def find_campaign(campaigns: Campaigns, encounter: Encounter) -> Campaign | None:
    if encounter.seating.campaign is not None:
        with suppress(Gone):
            return await campaigns.current(encounter.seating.campaign)
    return None


async def delete_encounter(campaigns: Campaigns, encounter: Encounter) -> None:
    """A campaign's revocations reach other fights by way of this one, so the campaign first takes over its links."""
    seating = encounter.seating
    for id in filter(None, (seating.campaign, *seating.linked_campaigns)):
        if seating.related or id in seating.linked_campaigns:
            with suppress(Gone):
                await _take_over_links(campaigns, await campaigns.current(id), encounter)
    await evening.delete(campaigns.encounters, encounter)


async def _take_over_links(campaigns: Campaigns, campaign: Campaign, encounter: Encounter) -> None:
    related = encounter.seating.related

    def linked(seating: Seating) -> Seating:
        return replace(seating, linked_campaigns=tuple(dict.fromkeys((*seating.linked_campaigns, campaign.id))))

    async def decide(step: PendingStep) -> None:
        step.seating = step.seating.with_forks(related).without_link(encounter.id)

    for id in related:
        await tokens.change_seating(campaigns.encounters, id, linked)
    await commit(campaigns, campaign, ChangeRequest(None, seat=ADMIN), decide, even_if_deleted=True)


async def issuer_of_seat(campaigns: Campaigns, encounter: Encounter, token_id: str) -> Campaign | None:
    """The campaign that a seat at this fight is from. It may have been made from a later fight of the evening."""
    for id in (encounter.id, *encounter.seating.evening):
        fight = await party.find_encounter(campaigns.encounters, id)
        if fight and token_id in fight.seating.inherited:
            return await find_campaign(campaigns, fight)
    return None


def heroes_elsewhere(campaign: Campaign, encounter: Encounter, token_id: str) -> list[str]:
    """Those of a seat's heroes that this fight doesn't have."""
    seating, record = campaign.seating, campaign.now.fights.get(encounter.id)
    here = record.heroes if record else encounter.now.fight.combatants
    return [key for key in seating.seats[seating.hash_of(token_id)].combatants if key not in here]


def with_campaign_seats(own: Seating, shared: Seating, heroes: Collection[str]) -> Seating:
    """A player acts only for heroes that the fight has, since a monster may have the id of one who sits it out."""
    gms = {seat.id for seat in shared.seats.values() if seat.role == "gm"}
    for hashed, seat in own.seats.items():
        if seat.id in own.inherited:
            own = own.without_seat(hashed) if hashed not in shared.seats else own
            own = own.without_grants(seat.id) if seat.role == "gm" and seat.id not in gms else own
    seats = {
        hashed: replace(seat, combatants=tuple(key for key in seat.combatants if key in heroes))
        for hashed, seat in shared.seats.items()
    }
    inherited = tuple(seat.id for seat in seats.values())
    return replace(own, seats=own.seats | seats, grants=own.grants | shared.grants, inherited=inherited)


async def update_fights(campaigns: Campaigns, ids: Collection[str]) -> None:
    """Bring these fights' copies up to date now, rather than when each is next read."""
    for id in ids:
        await party.find_encounter(campaigns.encounters, id)


def _being_deleted() -> Rejection:
    return Rejection("wrong_status", "This fight is being deleted, and its heroes have left it. Delete it again.")
