"""Following a campaign, so that a phone or a TV goes to each fight by itself."""

import asyncio
from collections import Counter
from collections.abc import AsyncGenerator, Iterator
from contextlib import ExitStack, contextmanager, suppress

from upcount.campaigns import views
from upcount.campaigns.registry import Campaigns
from upcount.encounters.rejection import Rejection
from upcount.encounters.seats import Caller
from upcount.log.connection import UNREACHABLE
from upcount.log.notifier import ChangeNotifier
from upcount_schemas.campaigns import CampaignState

_POLL_SECONDS = 5


class CampaignFeeds:
    def __init__(self, campaigns: Campaigns, notifier: ChangeNotifier) -> None:
        self._campaigns = campaigns
        self._notifier = notifier
        self._followers: Counter[tuple[str, str]] = Counter()
        self._signals: set[asyncio.Event] = set()
        self._closed = False

    @contextmanager
    def following(self, id: str, caller: Caller, limit: int) -> Iterator[AsyncGenerator[CampaignState | None]]:
        """Gives the state whenever it may have changed, and every few seconds. It is None while Redis is away."""
        follower, changed = (id, caller.digest), asyncio.Event()
        if limit and self._followers[follower] >= limit:
            detail = f"This token is at the limit of {limit:,} open streams of one campaign. Close one."
            raise Rejection("busy", detail)
        self._followers[follower] += 1
        self._signals.add(changed)
        try:
            yield self._states(id, caller, changed)
        finally:
            self._signals.remove(changed)
            self._followers[follower] -= 1
            if not self._followers[follower]:
                del self._followers[follower]

    def close(self) -> None:
        self._closed = True
        for changed in self._signals:
            changed.set()

    async def _states(self, id: str, caller: Caller, changed: asyncio.Event) -> AsyncGenerator[CampaignState | None]:
        fights: tuple[str, ...] = ()
        while not self._closed:
            changed.clear()
            with ExitStack() as listeners:
                for watched in (id, *fights):
                    listeners.enter_context(self._notifier.listening(watched, changed.set))
                state = None
                with suppress(*UNREACHABLE):
                    campaign = await self._campaigns.current(id)
                    data = campaign.now
                    if data.deleted:
                        return
                    if data.unsettled != fights:  # listen to a fight before reading it, so that no step is missed
                        fights = data.unsettled
                        continue
                    async with campaign.showing:
                        await asyncio.sleep(0)  # other tables are served between two followers
                        state = await views.state_for(self._campaigns, campaign, data, campaign.seat_of(caller))
                yield state
                with suppress(TimeoutError):
                    async with asyncio.timeout(_POLL_SECONDS):
                        await changed.wait()
