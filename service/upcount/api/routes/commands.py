"""Sending a step, and asking what an undo would take back."""

from collections.abc import Mapping, Sequence
from typing import Annotated, NewType

from aiohttp import web
from msgspec import Meta, Struct

from upcount.api.access import caller_of, context_of, service_of
from upcount.api.bodies import computed_reply, etag, idempotency_key, if_match, query_of, reply
from upcount.api.copies import body_with_copies
from upcount.api.routes.views import compressed_reply, requested_view
from upcount.api.routing import ENCOUNTER, Routes
from upcount.campaigns.lineup import OwnMonsters
from upcount.campaigns.sharing import find_campaign
from upcount.encounters import commands, undo
from upcount.encounters.advancing import send_and_advance
from upcount.encounters.visibility import show_events, show_state
from upcount_schemas.commands import Command
from upcount_schemas.encounters import Applied, UndoPreview
from upcount_schemas.events import Event
from upcount_schemas.values import MAX_COMMANDS, Id

routes = Routes()

_STEP = Command | Annotated[list[Command], Meta(min_length=1, max_length=MAX_COMMANDS)]
_Step = NewType("_Step", _STEP)  # type: ignore[valid-newtype]
"""Decoders are cached by type, and this name for the union is much quicker to hash than the union itself."""


class StepQuery(Struct, forbid_unknown_fields=True):
    """An unknown parameter is refused, so that a misspelt `dry_run` isn't taken for a real step."""

    dry_run: bool = False
    continues: Annotated[int, Meta(ge=1)] | None = None
    auto_advance: bool = False
    view: bool = False
    actor: Id | None = None

    def __post_init__(self) -> None:
        if self.dry_run and (self.view or self.auto_advance):
            raise ValueError("A dry run stores no step, so it can't have `view` or `auto_advance`")
        if self.actor is not None and not self.view:
            raise ValueError("`actor` says whose choices the view has, so it needs `view`")


@routes.add(
    "POST",
    f"{ENCOUNTER}/commands",
    "sender",
    {200: Applied},
    body=_STEP,
    query=StepQuery,
    headers=["Idempotency-Key", "If-Match", "Prefer", "View-Since"],
)
async def send_commands(request: web.Request) -> web.Response:
    """Send one command, or an array of them, as one step.

    A dry run stores and rolls nothing: it stops at the first roll that the service would make, and lists the rest in
    `skipped`. With `continues`, the version that your last step ended at, one undo takes back both steps, unless
    something else was logged in between. With `auto_advance`, a GM's step is continued by the next one, if that is a
    `quiet` advance. With `view`, the reply has the sender's view in place of the state, with the choices of `actor`.
    """
    id = request.match_info["id"]
    body: Command | list[Command] = await body_with_copies(request, _Step, _own_monsters)
    query = query_of(request, StepQuery) if request.query_string else StepQuery()
    options = commands.SendOptions(if_match(request), idempotency_key(request), query.dry_run, query.continues)
    step = body if isinstance(body, list) else [body]
    registry, caller = service_of(request).registry, caller_of(request)
    if query.auto_advance:
        answers = await send_and_advance(registry, id, caller, step, options)
    else:
        answers = [await commands.send(registry, id, caller, step, options)]
    if query.view:
        return await _reply_with_view(request, id, answers, query.actor)
    return await applied_reply(request, id, answers, None if query.dry_run else etag(answers[-1].now.version))


@routes.add("GET", f"{ENCOUNTER}/undo", "gm", {200: UndoPreview})
async def get_undo_preview(request: web.Request) -> web.Response:
    """What `undo` would take back and `redo` would put back, in words."""
    return reply(await undo.preview(service_of(request).registry, context_of(request).encounter))


async def applied_reply(
    request: web.Request, id: str, answers: Sequence[commands.Answer], headers: Mapping[str, str] | None
) -> web.Response:
    """The answers are those to the step that was sent, and to any advance that continued it."""
    last, is_minimal = answers[-1], "return=minimal" in request.headers.get("Prefer", "")

    def applied() -> Applied:
        state = None if is_minimal else show_state(last.seat, id, last.now, last.latest)
        return Applied(last.now.version, _events_of(answers), answers[0].skipped, state)

    return await computed_reply(_weight(answers), applied, headers=headers)


async def _reply_with_view(
    request: web.Request, id: str, answers: Sequence[commands.Answer], actor: str | None
) -> web.Response:
    first, last = answers[0], answers[-1]
    encounter = await service_of(request).registry.cached(id)
    # A repeated request took its step long ago, and the GM may have taken something back since.
    just_before = first.transition.before if first.transition and first.latest is None else None
    view = await requested_view(request, encounter, last.seat, actor, just_before or encounter.now)
    response = await compressed_reply(
        _weight(answers), lambda: Applied(last.now.version, _events_of(answers), first.skipped, view=view)
    )
    response.headers.update(etag(last.now.version))
    return response


def _weight(answers: Sequence[commands.Answer]) -> int:
    return max([answer.weight for answer in answers])


def _events_of(answers: Sequence[commands.Answer]) -> tuple[Event, ...]:
    events: list[Event] = []
    for answer in answers:
        if answer.transition:
            events += show_events(answer.seat, answer.transition, answer.latest)
    return tuple(events)


async def _own_monsters(request: web.Request) -> OwnMonsters | None:
    """The monsters of the fight's campaign. Anyone but a GM could learn of them from the refusals, so gets none."""
    service = service_of(request)
    encounter = await service.registry.current(request.match_info["id"])
    campaign = await find_campaign(service.campaigns, encounter)
    return OwnMonsters(campaign.now) if campaign and encounter.seating.is_gm(caller_of(request)) else None
