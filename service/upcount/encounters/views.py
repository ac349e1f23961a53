"""All that one seat's screen needs, with the state as a patch of the copy that it already has.

A patch is worked out from two of the viewer's own copies, so it says no more than they do. A copy's tag is a hash of
its bytes. Whatever makes the client's copy differ from the one that the service would patch, such as a change of seat,
therefore shows as another tag, and the client gets the whole state.
"""

import hashlib
import re
from typing import NamedTuple, Self

from msgspec.structs import asdict

from upcount.encounters import undo
from upcount.encounters.large_json import json_pieces
from upcount.encounters.patches import patch_between
from upcount.encounters.registry import Encounter, Registry
from upcount.encounters.snapshot import Snapshot
from upcount.encounters.visibility import own_ids, sees_all, show_choices, show_seat, show_state
from upcount.encounters.worker import compute, weight_of, weight_of_choices
from upcount_schemas.choices import Choices
from upcount_schemas.encounters import SeatView
from upcount_schemas.state import Combatant, State
from upcount_schemas.tokens import OwnSeat, Seat

_TAG = re.compile(r"([1-9][0-9]{0,8})-[0-9a-f]{16}")


class TaggedState(NamedTuple):
    """A viewer's copy of the state."""

    tag: str
    state: State

    @classmethod
    def of(cls, state: State) -> Self:
        return cls(f"{state.version}-{hashlib.sha256(b''.join(json_pieces(state))).hexdigest()[:16]}", state)


async def state_tagged(
    registry: Registry, encounter: Encounter, seat: Seat, tag: str, latest: Snapshot
) -> TaggedState | None:
    """The copy that has this tag, if the seat could read it when `latest` was the encounter as it stood."""
    parts = _TAG.fullmatch(tag)
    if parts is None or int(parts[1]) > latest.version:
        return None
    snapshot = await registry.at(encounter, int(parts[1]))
    found = await compute(
        weight_of(snapshot.fight), lambda: TaggedState.of(show_state(seat, encounter.id, snapshot, latest))
    )
    return found if found.tag == tag else None


async def view_of(
    registry: Registry, encounter: Encounter, seat: Seat, known: TaggedState | None, actor: str | None = None
) -> tuple[SeatView, TaggedState]:
    """The view as the encounter stands at the call, and the copy that the client has once it has read it."""
    now, own = encounter.now, own_seat(encounter, seat)
    undo_preview = await undo.preview(registry, encounter) if sees_all(seat) else None

    def make() -> tuple[SeatView, TaggedState]:
        shown = TaggedState.of(show_state(seat, encounter.id, now))
        view = SeatView(
            shown.tag,
            own,
            state=None if known else shown.state,
            patch=patch_between(known.state, shown.state) if known else None,
            choices=None if seat.role == "spectator" else _choices(seat, now, shown.state, actor),
            undo_preview=undo_preview,
        )
        return view, shown

    return await compute(weight_of_choices(now.fight), make)


def own_seat(encounter: Encounter, seat: Seat) -> OwnSeat:
    # A crash can leave a fight marked for a campaign that was never made. Nothing has been copied from that one.
    seating = encounter.seating
    opens_it = seating.copied and (seat.role == "admin" or seat.id in seating.inherited)
    return OwnSeat(**asdict(show_seat(seat, encounter.now.fight)), campaign=seating.campaign if opens_it else None)


def _choices(seat: Seat, now: Snapshot, state: State, actor: str | None) -> Choices:
    """An `actor` that the seat has no choices for isn't refused, since the step being answered may have removed it."""
    by_id = {one.id: one for one in state.combatants}
    if not sees_all(seat):
        own = [id for id in seat.combatants if id in by_id and id in own_ids(seat)]
        called = next((id for id in own if _is_called(state, by_id[id])), None)
        return show_choices(seat, now, actor if actor in own else called)
    choices = show_choices(seat, now, actor if actor in by_id else None)
    if choices.actor is not None or state.status != "running":
        return choices
    coming = (*(state.awaiting or ()), *state.order, *by_id)
    return show_choices(seat, now, next((id for id in coming if not by_id[id].defeated), next(iter(by_id), None)))


def _is_called(state: State, one: Combatant) -> bool:
    """Whether the fight is waiting for this combatant."""
    lands = one.action is not None and state.count is not None and one.action.due == state.count
    return state.status == "running" and (
        lands or state.turn == one.id or bool(one.owed) or one.id in (state.awaiting or ())
    )
