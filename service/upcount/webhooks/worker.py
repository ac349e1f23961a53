"""Bringing one endpoint up to date.

A worker holds its endpoint under a short lease, which it keeps renewing. It stores the cursor only after a step has
arrived, so whoever takes over from a crash repeats at most that step.
"""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import aclosing, suppress
from dataclasses import dataclass, field
from secrets import token_hex

from msgspec.structs import replace

from upcount.encounters.entries import timestamp
from upcount.encounters.registry import Encounter, Registry
from upcount.encounters.snapshot import Transition
from upcount.encounters.worker import compute
from upcount.log.connection import UNREACHABLE
from upcount.metrics import Metrics
from upcount.webhooks import retries, store
from upcount.webhooks.endpoint import Endpoint
from upcount.webhooks.messages import Message, messages_for
from upcount.webhooks.poster import WebhookPoster
from upcount_schemas.webhooks import Delivery

_LEASE_SECONDS = 6
_RENEWAL_SECONDS = 2
_logger = logging.getLogger(__name__)

Change = Callable[[Endpoint], Endpoint]


@dataclass
class DeliveryContext:
    """What one process's workers share. They hold their leases under its `name`."""

    registry: Registry
    poster: WebhookPoster
    metrics: Metrics
    name: str = field(default_factory=lambda: token_hex(8))
    closing: bool = False


class _LeaseLost(Exception):
    """The endpoint is deleted, or another process has it."""


class DeliveryWorker:
    def __init__(self, context: DeliveryContext, encounter_id: str, endpoint: Endpoint) -> None:
        self._context = context
        self._id = encounter_id
        self._endpoint = endpoint

    async def run(self) -> None:
        """Deliver until the endpoint has everything or must wait, unless another process is already at it."""
        try:
            if await self._claim():
                await self._catch_up()
        except _LeaseLost:
            pass
        finally:
            if self._endpoint.holder == self._context.name:
                with suppress(_LeaseLost):
                    await self._change(Endpoint.released)

    async def _claim(self) -> bool:
        def claimed(endpoint: Endpoint) -> Endpoint | None:
            if endpoint.disabled or endpoint.free_at(self._context.name) > time.time():
                return None
            return _renewed(replace(endpoint, holder=self._context.name))

        held = await store.change(self._context.registry.log, self._id, self._endpoint.id, claimed)
        self._endpoint = held or self._endpoint
        return held is not None

    async def _keep_renewing(self) -> None:
        with suppress(_LeaseLost):
            while True:
                await asyncio.sleep(_RENEWAL_SECONDS)
                with suppress(*UNREACHABLE):
                    await self._change(_renewed)

    async def _change(self, change: Change, delivery: Delivery | None = None) -> None:
        def if_held(endpoint: Endpoint) -> Endpoint | None:
            return change(endpoint) if endpoint.holder == self._context.name else None

        changed = await store.change(self._context.registry.log, self._id, self._endpoint.id, if_held, delivery)
        if changed is None:
            raise _LeaseLost
        self._endpoint = changed

    @property
    def _may_send(self) -> bool:
        endpoint = self._endpoint
        return (
            not (self._context.closing or endpoint.disabled) and endpoint.retry_at <= time.time() < endpoint.held_until
        )

    async def _catch_up(self) -> None:
        renewing = asyncio.create_task(self._keep_renewing())
        try:
            while self._may_send:
                encounter = await self._context.registry.current(self._id)
                if not self._endpoint.is_behind(encounter.now.version):
                    break
                self._check_maker(encounter)
                if self._endpoint.again:
                    await self._repeat(encounter)
                else:
                    await self._continue(encounter)
        finally:
            renewing.cancel()

    def _check_maker(self, encounter: Encounter) -> None:
        """The dispatcher will delete such an endpoint, but no later step may reach it in the meantime."""
        if self._endpoint.has_lost_its_maker(encounter.seating):
            raise _LeaseLost

    async def _repeat(self, encounter: Encounter) -> None:
        step = self._endpoint.again[0]
        async with aclosing(self._context.registry.transitions(encounter, step - 1)) as transitions:
            messages = await self._messages(encounter, await anext(transitions))

        def done(endpoint: Endpoint) -> Endpoint:
            return replace(endpoint, again=tuple(other for other in endpoint.again if other != step))

        if messages:
            await self._deliver(step, messages, done)
        else:
            await self._change(done)

    async def _continue(self, encounter: Encounter) -> None:
        """Steps with nothing for the endpoint are passed over without a write each."""
        stored = reached = self._endpoint.cursor
        async with aclosing(self._context.registry.transitions(encounter, stored)) as transitions:
            async for transition in transitions:
                self._check_maker(encounter)
                if messages := await self._messages(encounter, transition):
                    if reached > stored:
                        await self._change(_cursor_move(stored, reached))
                    if self._endpoint.cursor != reached or self._endpoint.again:
                        return  # a GM has asked for a redelivery
                    stored = transition.after.version
                    await self._deliver(transition.step.step, messages, _cursor_move(reached, stored))
                    if self._endpoint.cursor != stored:
                        return
                    if stored < encounter.now.version:  # another replica may since have hidden what comes next
                        await self._context.registry.refresh(encounter)
                reached = transition.after.version
        if reached > stored:
            await self._change(_cursor_move(stored, reached))

    async def _messages(self, encounter: Encounter, transition: Transition) -> list[Message]:
        return await compute(transition.weight, messages_for, self._endpoint, self._id, transition, encounter.now)

    async def _deliver(self, step: int, messages: list[Message], done: Change) -> None:
        """Send those of a step's messages that haven't arrived, and store `done` along with the last."""
        begun, arrived = self._endpoint.sent
        for part in range(min(arrived, len(messages) - 1) if begun == step else 0, len(messages)):

            def progress(endpoint: Endpoint, count: int = part + 1) -> Endpoint:
                finished = count == len(messages)
                return replace(done(endpoint), sent=(0, 0)) if finished else replace(endpoint, sent=(step, count))

            if not (self._may_send and await self._attempt(step, messages[part], progress)):
                return

    async def _attempt(self, step: int, message: Message, progress: Change) -> bool:
        at, began = timestamp(), time.perf_counter()
        result = await self._context.poster.send(self._endpoint, message)
        seconds = time.perf_counter() - began
        self._context.metrics.deliveries.labels(result.error or "delivered").observe(seconds)

        def settled(endpoint: Endpoint) -> Endpoint:
            return retries.after(endpoint if result.error else progress(endpoint), result, time.time())

        await self._change(
            settled, Delivery(message.id, step, at, round(seconds, 3), result.status, result.error, result.reason)
        )
        about = {"encounter": self._id, "webhook": self._endpoint.id, "error": result.error, "status": result.status}
        if self._endpoint.disabled:
            self._context.metrics.disabled.labels(self._endpoint.disabled).inc()
            _logger.warning("A webhook is disabled", extra=about | {"reason": self._endpoint.disabled})
        elif self._endpoint.failures == 1:
            _logger.info("A webhook is failing", extra=about)
        return result.error is None


def _renewed(endpoint: Endpoint) -> Endpoint:
    return replace(endpoint, held_until=time.time() + _LEASE_SECONDS)


def _cursor_move(start: int, end: int) -> Change:
    """A change that moves the cursor, unless a GM has moved it meanwhile."""
    return lambda endpoint: replace(endpoint, cursor=end) if endpoint.cursor == start else endpoint
