"""Changing a campaign: check the seat, decide on the cached campaign, and append unless it has moved on meanwhile."""

from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

import msgspec
from msgspec import Raw, Struct

from upcount.campaigns.events import NOTHING, CampaignStep, Event, Saved
from upcount.campaigns.registry import Campaign, Campaigns, CampaignSeating
from upcount.campaigns.state import CampaignData
from upcount.encounters.commands import check_repeat
from upcount.encounters.entries import timestamp
from upcount.encounters.rejection import Rejection
from upcount.encounters.seats import Caller, digest, sender_of
from upcount.log.entries import Entry, chain
from upcount.log.keys import CAMPAIGNS
from upcount.log.store import CatchUp, Gone, Repeat, seats_fields
from upcount_schemas import campaigns as limits
from upcount_schemas.campaigns import CampaignSummary, Section
from upcount_schemas.tokens import Seat

_MOST: dict[Section, tuple[int, str]] = {
    "party": (limits.MAX_HEROES, "heroes"),
    "monsters": (limits.MAX_MONSTERS, "monsters"),
    "abilities": (limits.MAX_ABILITIES, "abilities"),
    "plans": (limits.MAX_PLANS, "plans"),
}


class ChangeRequest(NamedTuple):
    """Who asks for a change, and on what terms. `versions` are those of `If-Match`, and `key` the Idempotency-Key.

    `seat` is given where the caller has already been admitted, by one of the campaign's fights.
    """

    caller: Caller | None
    fingerprint: str = ""
    key: str | None = None
    versions: Sequence[str] | None = None
    seat: Seat | None = None


class Committed(Struct, frozen=True, array_like=True):
    """A storage format: what a request got, so that a repeat of it gets the same. `reply` is JSON."""

    fingerprint: str
    version: int
    reply: Raw


class PendingStep:
    """A step that is being decided. `data` is the campaign with its events so far."""

    def __init__(self, id: str, before: CampaignData, seating: CampaignSeating, seat: Seat) -> None:
        self.id = id
        self.before = before
        self.data = before.copy()
        self.seating = seating
        self.seat = seat
        self.events: list[Event] = []
        self._at = timestamp()

    def add(self, event: Event) -> None:
        self.data.evolve(event, self._at)
        self.events.append(event)

    def save(self, section: Section, key: str, name: str, value: bytes | None) -> None:
        """Store an item, or with no value, remove it."""
        was = self.data.sections[section].get(key)
        if value != was:
            self.add(Saved(section, key, name, Raw(value) if value else NOTHING, Raw(was) if was else NOTHING))
            if value is not None:
                check_limits(self.data, section)

    def entry(self) -> Entry:
        step = CampaignStep(self.before.version + 1, self._at, sender_of(self.seat), tuple(self.events))
        body = msgspec.json.encode(step)
        entry = Entry(step.version, chain(self.before.head, body), body)
        self.data.close_step(entry)
        return entry


Decision = Callable[[PendingStep], Awaitable[object]]
"""Adds to the step, and returns the reply. It is called again if the campaign has moved on."""


def check_limits(data: CampaignData, section: Section, more: int = 0, more_bytes: int = 0) -> None:
    most, plural = _MOST[section]
    if len(data.sections[section]) + more > most:
        raise Rejection("limit_exceeded", f"That is past the limit of {most:,} {plural} in a campaign.")
    if section == "party":  # a full campaign can still be played
        return
    if data.saved_bytes + more_bytes > limits.MAX_SAVED_BYTES:
        limit = f"{limits.MAX_SAVED_BYTES // 2**20} MB of monsters, abilities and plans"
    elif data.log_bytes + more_bytes > limits.MAX_CAMPAIGN_BYTES:
        limit = f"{limits.MAX_CAMPAIGN_BYTES // 2**20} MB of changes"
    else:
        return
    raise Rejection("limit_exceeded", f"That is past the limit of {limit} in a campaign.")


def summary_of(id: str, data: CampaignData) -> CampaignSummary:
    return CampaignSummary(id, data.settings.name, data.created_at, data.deleted)


async def commit(
    campaigns: Campaigns, campaign: Campaign, request: ChangeRequest, decide: Decision, *, even_if_deleted: bool = False
) -> Committed:
    """`campaign` was current when the request came."""
    log, receipt_name = campaigns.log, _receipt_name(request)
    async with campaign.lock:
        while True:
            before, seating, known = campaign.now, campaign.seating, campaign.known
            step = PendingStep(campaign.id, before, seating, _gm_seat(campaign, request))
            # Deciding may write to a fight, so a repeat is looked for first.
            if receipt_name and (stored := await log.receipt(campaign.id, receipt_name)):
                return _first_answer(request, stored)
            try:
                _check_preconditions(before, request, even_if_deleted)
                reply = await decide(step)
            except Rejection:
                await campaigns.refresh(campaign)
                if campaign.known == known:
                    raise
                continue
            entry = step.entry() if step.events else None
            meta = {} if step.seating == seating else seats_fields(step.seating.encode())
            if summary_of(campaign.id, step.data) != summary_of(campaign.id, before):
                meta["summary"] = msgspec.json.encode(summary_of(campaign.id, step.data))
            committed = Committed(request.fingerprint, step.data.version, Raw(msgspec.json.encode(reply)))
            receipt = (receipt_name, msgspec.json.encode(committed)) if receipt_name else None
            match await log.append(campaign.id, known, entry, receipt, meta):
                case None:
                    if campaign.now is before:
                        campaigns.advance(campaign, step.data)
                    return committed
                case CatchUp() as changes:
                    await campaigns.catch_up(campaign, before, changes)
                case Repeat(first):
                    return _first_answer(request, first)


def _gm_seat(campaign: Campaign, request: ChangeRequest) -> Seat:
    if request.seat is not None:
        return request.seat
    assert request.caller is not None
    seat = campaign.seat_of(request.caller)
    if not campaign.seating.is_gm(request.caller):
        raise Rejection("forbidden", "Only the GM can do this.")
    return seat


def _check_preconditions(data: CampaignData, request: ChangeRequest, even_if_deleted: bool) -> None:
    if data.deleted and not even_if_deleted:
        raise Gone(CAMPAIGNS)
    if request.versions is not None and str(data.version) not in request.versions:
        raise Rejection("version_mismatch", f"The campaign has moved on: it is at version {data.version}.")


def _receipt_name(request: ChangeRequest) -> str | None:
    return digest(f"{request.caller.digest}\n{request.key}")[:32] if request.caller and request.key else None


def _first_answer(request: ChangeRequest, stored: bytes) -> Committed:
    first = msgspec.json.decode(stored, type=Committed)
    check_repeat(first.fingerprint, request.fingerprint)
    return first
