"""The routes of one encounter."""

from collections.abc import AsyncIterator, Sequence
from typing import Any, Literal
from urllib.parse import quote

from msgspec.structs import replace

from upcount_client.patch import whole_view
from upcount_client.shared import SharedRoutes
from upcount_client.stream import OnOnline, Stream, Update, ViewUpdate, events_in, updates_in, views_in
from upcount_client.transport import Transport, new_key
from upcount_schemas.campaigns import CampaignFromFight, OpenedCampaign
from upcount_schemas.choices import Advice, Choices, Draft
from upcount_schemas.commands import Command
from upcount_schemas.encounters import Applied, EventPage, NewFork, NextEncounter, Opened, SeatView, UndoPreview
from upcount_schemas.events import Event
from upcount_schemas.report import Report, ReportFormat
from upcount_schemas.simulation import NewSimulation, Simulation
from upcount_schemas.state import State


class Encounter(SharedRoutes):
    """One encounter, seen with one token. Get it from `Upcount.encounter`."""

    def __init__(self, transport: Transport, id: str) -> None:
        super().__init__(transport, f"/v1/encounters/{quote(id, safe='')}")
        self.id = id

    async def state(self, version: int | None = None) -> State:
        """The state now, or at a past version."""
        return await self.request("GET", "", State, query={"version": version})

    async def view(self, *, since: SeatView | None = None, actor: str | None = None) -> SeatView:
        """This token's seat, state, choices and undo preview at once.

        With `since`, a view that you have, only what has changed in its state is sent. The choices are those of
        `actor`, by default whoever the fight is waiting for.
        """
        view = await self.request("GET", "/view", SeatView, query={"actor": actor}, headers=_since_header(since))
        return whole_view(view, since)

    async def send(
        self,
        commands: Command | Draft | Sequence[Command | Draft],
        /,
        *,
        if_match: int | None = None,
        dry_run: bool = False,
        minimal: bool = False,
        continues: int | None = None,
        auto_advance: bool = False,
        view: bool = False,
        since: SeatView | None = None,
        actor: str | None = None,
        idempotency_key: str | None = None,
    ) -> Applied:
        """Apply one command, or several, as one step.

        `if_match` refuses with `Conflict` unless the encounter is still at that version. `dry_run` previews costs and
        refusals, and stores and rolls nothing. `minimal` leaves the state out of the reply. `continues` joins
        this step to the sender's step that ended at that version, so that one undo takes back both. For a GM,
        `auto_advance` continues the step with the next one, if that is a quiet advance.

        With `view` or `since`, the reply has this seat's view in place of the state, as the method `view` gives it.
        """
        headers = _since_header(since)
        if if_match is not None:
            headers["If-Match"] = f'"{if_match}"'
        if minimal:
            headers["Prefer"] = "return=minimal"
        query = {
            "dry_run": dry_run or None,
            "continues": continues,
            "auto_advance": auto_advance or None,
            "view": view or since is not None or None,
            "actor": actor,
        }
        key = idempotency_key or new_key()
        applied = await self.request(
            "POST", "/commands", Applied, json=commands, query=query, headers=headers, idempotency_key=key
        )
        return replace(applied, view=whole_view(applied.view, since)) if applied.view else applied

    async def events(self, *, after: int = 0, page_size: int | None = None) -> AsyncIterator[Event]:
        """The log so far, fetched a page at a time."""
        page = EventPage((), after)
        while page.next is not None:
            page = await self.request("GET", "/events", EventPage, query={"after": page.next, "limit": page_size})
            for event in page.events:
                yield event

    def stream(self, *, after: int | None = None, on_online: OnOnline | None = None) -> Stream[Event]:
        """Each event as it happens. `after=0` gives the whole fight; by default it starts with the first connection."""
        return Stream(self._transport, f"{self._path}/stream", after, on_online, events_in)

    def follow(self, *, after: int | None = None, on_online: OnOnline | None = None) -> Stream[Update]:
        """`(events, state)` on each connection and after each step."""
        return Stream(self._transport, f"{self._path}/stream?state=true", after, on_online, updates_in)

    def follow_view(
        self,
        *,
        after: int | None = None,
        last: int = 0,
        choices: Literal["all", "others"] = "all",
        on_online: OnOnline | None = None,
    ) -> Stream[ViewUpdate]:
        """`(events, view)` on each connection, after each step and when the seat changes. Only what changed is sent.

        Without `after`, it starts with the `last` few events. With `choices="others"`, a view that follows this token's
        own step has no choices: ask for a view in that step's reply.
        """
        path = f"{self._path}/stream?view=true&last={last}&choices={choices}"
        return Stream(self._transport, path, after, on_online, views_in)

    async def choices(self, actor: str | None = None) -> Choices:
        """What could be done next."""
        return await self.request("GET", "/choices", Choices, query={"actor": actor})

    async def undo_preview(self) -> UndoPreview:
        """What `undo` would take back, and what `redo` would put back."""
        return await self.request("GET", "/undo", UndoPreview)

    async def advice(self, side: str | None = None) -> Advice:
        """The best ways to split a side into coops."""
        return await self.request("GET", "/advice", Advice, query={"side": side})

    async def report(self) -> Report:
        """Each combatant's figures and the swimlanes, as far as this token may know them."""
        return await self.request("GET", "/report", Report)

    async def report_as(self, format: ReportFormat) -> str:
        """The report as a document."""
        async with self.open("GET", "/report", query={"format": format}) as response:
            return await response.text()

    async def simulate(self, wanted: NewSimulation | dict[str, Any] | None = None, /) -> Simulation:
        """The odds of the rest of the fight, for the GM. Raises `RateLimited` while the service is playing another."""
        return await self.request("POST", "/simulations", Simulation, json=wanted or {}, timeout=60)

    async def next(self, fight: NextEncounter | dict[str, Any], /, *, idempotency_key: str | None = None) -> Opened:
        """Open the evening's next fight, which the same tokens cover."""
        return await self.request("POST", "/next", Opened, json=fight, idempotency_key=idempotency_key or new_key())

    async def fork(self, version: int, *, name: str | None = None, idempotency_key: str | None = None) -> Opened:
        """Copy the fight as of a version into a new encounter, with fresh dice."""
        key = idempotency_key or new_key()
        return await self.request(
            "POST", "/forks", Opened, json=NewFork(version, name), idempotency_key=key, timeout=600
        )

    async def make_campaign(
        self, campaign: CampaignFromFight | dict[str, Any], /, *, idempotency_key: str | None = None
    ) -> OpenedCampaign:
        """Turn this fight's party into a campaign, with this as its first fight."""
        key = idempotency_key or new_key()
        return await self.request("POST", "/campaign", OpenedCampaign, json=campaign, idempotency_key=key)


def _since_header(since: SeatView | None) -> dict[str, str]:
    return {"View-Since": since.tag} if since else {}
