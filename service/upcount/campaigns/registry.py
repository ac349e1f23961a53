"""The campaigns that this process has in memory. They are only a cache: Redis is asked before any is trusted."""

import asyncio
from collections.abc import AsyncIterator
from typing import Any, Self

import msgspec
from msgspec.structs import replace

from upcount.campaigns.events import decode_step
from upcount.campaigns.state import CampaignData
from upcount.encounters.registry import Registry
from upcount.encounters.rejection import Rejection
from upcount.encounters.seats import ADMIN, Caller, Seating
from upcount.log.cache import Cache
from upcount.log.entries import Entry, chain
from upcount.log.keys import CAMPAIGNS
from upcount.log.store import CatchUp, Gone, Known
from upcount.webhooks.endpoint import Endpoint
from upcount_schemas.tokens import Seat

_CACHED_BYTES = 128 * 2**20
_BYTES_PER_JSON_BYTE = 2
_BYTES_PER_FIGHT = 2000
_BYTES_PER_CAMPAIGN = 50_000
_PAGE = 100


class CampaignSeating(Seating, frozen=True):
    """A storage format. The webhooks are kept with the seats, so that one write revokes a GM and its webhooks."""

    webhooks: tuple[Endpoint, ...] = ()

    def without_stray_webhooks(self) -> Self:
        return replace(self, webhooks=tuple(one for one in self.webhooks if not one.has_lost_its_maker(self)))


class Campaign:
    """`now` is the latest version known here. `lock` puts this process's own changes in order."""

    def __init__(self, id: str, now: CampaignData, changes: CatchUp) -> None:
        self.id = id
        self.now = now
        self.lock = asyncio.Lock()
        self.showing = asyncio.Lock()
        """Its followers take turns, so that they never fill the worker threads between them."""
        self.derived: dict[str, tuple[object, Any]] = {}
        """What is costly to work out, by name, with what it was worked out from."""
        self.take_seats(changes)

    @property
    def known(self) -> Known:
        return Known(self.now.version, self.now.head, self.seats_tag)

    def take_seats(self, changes: CatchUp) -> None:
        self.seating = msgspec.json.decode(changes.seats, type=CampaignSeating)
        self.seats_tag = changes.seats_tag

    def seat_of(self, caller: Caller) -> Seat:
        seat = ADMIN if caller.is_admin else self.seating.seats.get(caller.digest)
        if seat is None:
            raise Rejection("unauthorized", "This token doesn't open this campaign. It may have been revoked.")
        return seat


class Campaigns:
    def __init__(self, encounters: Registry) -> None:
        self.encounters = encounters
        self.log = encounters.log.of_kind(CAMPAIGNS)
        self.pace = encounters.archive.pace
        self._cache = Cache(self.log, self._load, lambda: _CACHED_BYTES)

    async def current(self, id: str) -> Campaign:
        """The campaign, with every step and token that Redis had when this was called."""
        campaign = await self._cache.get(id)
        await self.refresh(campaign)
        return campaign

    async def refresh(self, campaign: Campaign) -> None:
        known = campaign.now
        try:
            await self.catch_up(campaign, known, await self.log.changes_since(campaign.id, campaign.known))
        except Gone:
            self._cache.forget(campaign.id)
            raise

    async def catch_up(self, campaign: Campaign, known: CampaignData, changes: CatchUp) -> None:
        """Take in what Redis has beyond `known`."""
        if changes.seats:
            campaign.take_seats(changes)
        if changes.head == known.head:
            return
        # The steps don't follow on if Redis lost some in a failover, and then the log is read from its start.
        follows_on = changes.missed and chain(known.head, changes.missed[0].step) == changes.missed[0].hash
        latest = await self.at(campaign.id, changes.version, known.copy() if follows_on else None)
        if campaign.now is known or latest.version > campaign.now.version:
            self.advance(campaign, latest)

    def advance(self, campaign: Campaign, now: CampaignData) -> None:
        campaign.now = now
        encoded = now.saved_bytes + sum(map(len, now.party.values()))
        size = _BYTES_PER_JSON_BYTE * encoded + _BYTES_PER_FIGHT * len(now.fights) + _BYTES_PER_CAMPAIGN
        self._cache.resize(campaign.id, size)

    async def at(self, id: str, version: int, data: CampaignData | None = None) -> CampaignData:
        """The campaign at the last step's end at or before `version`. An earlier `data` is evolved to it."""
        data = data or CampaignData()
        async for entry in self.entries(id, after=data.version, until=version):
            data.apply(decode_step(entry.step), entry)
        if not data.version:
            raise Gone(CAMPAIGNS)
        return data

    async def entries(self, id: str, *, after: int = 0, until: int) -> AsyncIterator[Entry]:
        while after < until and (page := await self.log.read(id, after=after, until=until, count=_PAGE)):
            for entry in page:
                await self.pace.keep()
                yield entry
            after = page[-1].version

    async def _load(self, id: str) -> Campaign:
        changes = await self.log.changes_since(id, Known())
        campaign = Campaign(id, await self.at(id, changes.version), changes)
        self.advance(campaign, campaign.now)
        return campaign
