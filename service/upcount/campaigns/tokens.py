"""Issuing, changing and revoking a campaign's tokens."""

import secrets

import msgspec
from msgspec import UNSET
from msgspec.structs import asdict

from upcount.campaigns import party, sharing
from upcount.campaigns.registry import Campaign, Campaigns
from upcount.campaigns.steps import ChangeRequest, Decision, PendingStep, commit
from upcount.encounters import tokens as fight_tokens
from upcount.encounters.rejection import Rejection
from upcount.encounters.seats import Caller, Seating, digest, make_token
from upcount_schemas.tokens import IssuedToken, NewToken, Seat, TokenChanges
from upcount_schemas.values import MAX_TOKENS


async def issue(
    campaigns: Campaigns, campaign: Campaign, caller: Caller, request: ChangeRequest, new: NewToken
) -> IssuedToken:
    secret = caller.derive("issued token", campaign.id, request.key or secrets.token_hex(16))
    token, seat = make_token(campaign.id, secret), Seat(digest(secret)[:10], new.role, new.name, new.combatants)

    async def decide(step: PendingStep) -> None:
        for key in new.combatants:
            party.find_hero(step.data, key)
        if len(step.seating.seats) >= MAX_TOKENS:
            raise Rejection("limit_exceeded", f"This campaign is at the limit of {MAX_TOKENS:,} tokens. Revoke some.")
        step.seating = step.seating.with_seat(digest(token), seat, step.seating.grant_by(caller))

    await commit(campaigns, campaign, request, decide)
    return IssuedToken(**asdict(seat), token=token)


async def change(
    campaigns: Campaigns, campaign: Campaign, caller: Caller, token_id: str, changes: TokenChanges
) -> Seat:
    given = {name: value for name, value in asdict(changes).items() if value is not UNSET}
    demotes = changes.role not in (UNSET, "gm")

    async def decide(step: PendingStep) -> Seat:
        seating = step.seating
        hashed = seating.hash_of(token_id)
        for key in set(given.get("combatants", ())) - set(seating.seats[hashed].combatants):
            party.find_hero(step.data, key)
        if changes.role == "gm":
            seating = seating.promoted(hashed, seating.grant_by(caller))
        seating = seating.edited(hashed, **given)
        if demotes:
            fight_tokens.check_not_a_maker(step.seating, caller, token_id)
            seating = seating.without_grants(token_id).without_stray_webhooks()
            await _in_linked_fights(campaigns, campaign, step.seating.seats[hashed], _demotion(token_id))
        step.seating = seating
        return seating.seats[hashed]

    was = campaign.seating.seats[campaign.seating.hash_of(token_id)]
    committed = await _commit_and_share(campaigns, campaign, caller, decide)
    if demotes:
        await _in_linked_fights(campaigns, campaign, was, _demotion(token_id))
    return msgspec.json.decode(committed, type=Seat)


async def revoke(campaigns: Campaigns, campaign: Campaign, caller: Caller, token_id: str) -> None:
    async def decide(step: PendingStep) -> tuple[str, Seat]:
        hashed = step.seating.hash_of(token_id)
        fight_tokens.check_not_a_maker(step.seating, caller, token_id)
        seat = step.seating.seats[hashed]
        await _in_linked_fights(campaigns, campaign, seat, _revocation(hashed, token_id))
        step.seating = step.seating.without_seat(hashed).without_grants(token_id).without_stray_webhooks()
        return hashed, seat

    committed = await _commit_and_share(campaigns, campaign, caller, decide)
    hashed, seat = msgspec.json.decode(committed, type=tuple[str, Seat])
    await _in_linked_fights(campaigns, campaign, seat, _revocation(hashed, token_id))


def _demotion(token_id: str) -> fight_tokens.SeatingChange:
    return lambda seating: seating.without_grants(token_id)


def _revocation(hashed: str, token_id: str) -> fight_tokens.SeatingChange:
    return lambda seating: seating.without_seat(hashed).without_grants(token_id)


async def _commit_and_share(campaigns: Campaigns, campaign: Campaign, caller: Caller, decide: Decision) -> bytes:
    committed = await commit(campaigns, campaign, ChangeRequest(caller), decide)
    await sharing.update_fights(campaigns, campaign.now.unsettled)
    return bytes(committed.reply)


async def _in_linked_fights(
    campaigns: Campaigns, campaign: Campaign, seat: Seat, change: fight_tokens.SeatingChange
) -> None:
    """Change the forks of the campaign's fights, and the evening that it was made from, which don't check with it.

    This is done before the campaign's own write, so that a request that is cut short can be sent again, and once more
    after it, since until then the token could still make a fork. A player can only have a seat in that first evening.
    """

    def outside(seating: Seating) -> Seating:
        return seating if seating.campaign == campaign.id else change(seating)

    await fight_tokens.change_reachable(campaigns.encounters, campaign.id, campaign.seating, outside)
    fights = campaign.now.listed_fights()
    for record in fights if seat.role == "gm" else fights[:1]:
        if encounter := await party.find_encounter(campaigns.encounters, record.id):
            await fight_tokens.change_reachable(campaigns.encounters, encounter.id, encounter.seating, outside)
