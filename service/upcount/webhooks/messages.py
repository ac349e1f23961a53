"""What an endpoint is sent for a step."""

from typing import NamedTuple

from upcount.encounters.large_json import json_pieces
from upcount.encounters.seats import digest
from upcount.encounters.snapshot import Snapshot, Transition
from upcount.encounters.visibility import show_events
from upcount.webhooks import discord
from upcount.webhooks.endpoint import Endpoint
from upcount_schemas.events import Redone, Undone
from upcount_schemas.tokens import Seat
from upcount_schemas.webhooks import WebhookPayload


class Message(NamedTuple):
    id: str
    body: bytes


def messages_for(endpoint: Endpoint, encounter_id: str, transition: Transition, latest: Snapshot) -> list[Message]:
    """Empty where the step has nothing for it. Events are filtered after hiding, so a filter reveals nothing."""
    step = transition.step
    events = tuple(
        event
        for event in show_events(Seat(endpoint.id, endpoint.role, None, ()), transition, latest)
        if endpoint.events is None
        or event.__struct_config__.tag in endpoint.events
        or (event.losses and "losses" in endpoint.events)
        or isinstance(event, Undone | Redone)
    )
    if endpoint.format == "discord":
        bodies = discord.messages(events)
    else:
        bodies = [b"".join(json_pieces(WebhookPayload(encounter_id, step.step, events)))] if events else []
    # The hash tells a step from one that had its number before a failover or a restore, and is public as `head`.
    name = f"{encounter_id} {endpoint.id} {transition.after.head}"
    return [Message(f"msg_{digest(f'{name} {part}')[:32]}", body) for part, body in enumerate(bodies)]
