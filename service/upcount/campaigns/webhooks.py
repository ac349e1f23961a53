"""A campaign's webhooks. Each fight delivers its own steps to them, so their progress is the latest fight's."""

import secrets

from msgspec.structs import asdict, replace

from upcount.campaigns import party, sharing
from upcount.campaigns.registry import Campaign, Campaigns
from upcount.campaigns.steps import ChangeRequest, Committed, PendingStep, commit
from upcount.encounters.rejection import Rejection
from upcount.encounters.seats import Caller
from upcount.webhooks import manage, store
from upcount.webhooks.endpoint import Endpoint
from upcount_schemas.webhooks import MAX_WEBHOOKS, AddedWebhook, Delivery, NewWebhook, Redelivery, Webhook

_FIGHTS_LOOKED_AT = 5


async def add(
    campaigns: Campaigns,
    campaign: Campaign,
    caller: Caller,
    request: ChangeRequest,
    new: NewWebhook,
    *,
    allow_private: bool,
) -> Committed:
    if new.after is not None:
        raise Rejection("invalid_request", "`after` is a version of one fight. Add the webhook, and then redeliver.")
    endpoint = manage.new_endpoint(
        sharing.WEBHOOK_PREFIX + secrets.token_hex(6), caller, new, cursor=0, allow_private=allow_private
    )

    async def decide(step: PendingStep) -> AddedWebhook:
        if len(step.seating.webhooks) >= MAX_WEBHOOKS:
            raise Rejection("limit_exceeded", f"This campaign is at the limit of {MAX_WEBHOOKS} webhooks. Delete one.")
        added = replace(endpoint, start=step.data.version)
        step.seating = replace(step.seating, webhooks=(*step.seating.webhooks, added))
        return AddedWebhook(**asdict(manage.as_webhook(endpoint)), secret=endpoint.secret)

    committed = await commit(campaigns, campaign, request, decide)
    await sharing.update_fights(campaigns, campaign.now.unsettled)
    return committed


async def listing(campaigns: Campaigns, campaign: Campaign) -> tuple[Webhook, ...]:
    latest = await _latest_fights(campaigns, campaign, 1)
    copies = {one.id: one for id in latest for one in (await store.read(campaigns.encounters.log, id)).endpoints}
    return tuple(manage.as_webhook(copies.get(endpoint.id, endpoint)) for endpoint in campaign.seating.webhooks)


async def delete(campaigns: Campaigns, campaign: Campaign, caller: Caller, id: str) -> None:
    async def decide(step: PendingStep) -> None:
        _find(step.seating.webhooks, id)
        step.seating = replace(step.seating, webhooks=tuple(one for one in step.seating.webhooks if one.id != id))

    await commit(campaigns, campaign, ChangeRequest(caller), decide)
    # Even a fight that nobody reads again may have deliveries that are waiting to be tried once more.
    for fight in reversed(campaign.now.listed_fights()):
        await store.remove(campaigns.encounters.log, fight.id, id)


async def deliveries(campaigns: Campaigns, campaign: Campaign, id: str) -> tuple[Delivery, ...]:
    _find(campaign.seating.webhooks, id)
    log, found = campaigns.encounters.log, []
    for fight in await _latest_fights(campaigns, campaign, _FIGHTS_LOOKED_AT):
        if endpoint := await store.get(log, fight, id):
            found += await store.deliveries(log, fight, endpoint)
    return tuple(sorted(found, key=lambda delivery: delivery.at, reverse=True)[: store.HISTORY])


async def redeliver(campaigns: Campaigns, campaign: Campaign, id: str, wanted: Redelivery) -> Webhook:
    _find(campaign.seating.webhooks, id)
    registry = campaigns.encounters
    for fight in await _latest_fights(campaigns, campaign, 1):
        return await manage.redeliver(registry, await registry.current(fight), id, wanted)
    raise Rejection("not_found", "This campaign has had no fight, so there is nothing to deliver.")


async def _latest_fights(campaigns: Campaigns, campaign: Campaign, count: int) -> list[str]:
    ids = [fight.id for fight in campaign.now.listed_fights()[-count:]]
    return [id for id in ids if await party.find_encounter(campaigns.encounters, id)]


def _find(endpoints: tuple[Endpoint, ...], id: str) -> None:
    if all(endpoint.id != id for endpoint in endpoints):
        raise Rejection("not_found", "This campaign has no webhook with that id.")
