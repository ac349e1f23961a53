"""`upcount replay`."""

from collections.abc import Iterator, Sequence

import click

from upcount.cli.connection import Connection, connected, id_argument
from upcount.cli.state_table import say_state
from upcount.cli.story import Story
from upcount.cli.terminal import say
from upcount_schemas.events import (
    Declared,
    Event,
    InitiativeRolled,
    Reacted,
    Redone,
    Resolved,
    SaveCalled,
    SaveResult,
    SaveSettled,
    Spent,
    Undone,
)
from upcount_schemas.values import Part, Sender


@click.command("replay")
@id_argument
@click.option("--version", type=click.IntRange(min=1), metavar="N", help="Only up to this version.")
@connected
async def command(connection: Connection, id: str, version: int | None) -> None:
    """Tell a fight line by line, with its senders, dice and costs.

    The number before a line is its version. With a player's token as --key, it tells only what the players saw.
    """
    encounter = connection.client.encounter(id)
    state = await encounter.state(version)
    events: list[Event] = []
    undone: set[int] = set()
    async for event in encounter.events():
        if event.seq > state.version:
            break
        events.append(event)
        if isinstance(event, Undone):
            undone.update(range(event.undoes, (event.through or event.undoes) + 1))
        elif isinstance(event, Redone):
            undone.difference_update(range(event.redoes, (event.through or event.redoes) + 1))
    say(state.name, "bold")
    _tell(events, undone, width=len(str(state.version)))
    say()
    say_state(state)
    say()
    say(f"Head at version {state.version}: {state.head}")


def _tell(events: Sequence[Event], undone: set[int], width: int) -> None:
    story = Story()
    for event in events:
        if not event.text or event.by is None:
            continue
        mark, style = ("(undone) ", "dim strike") if event.step in undone else ("", "")
        story.line(event.moment, f"{event.seq:>{width}}  {mark}[{_sender(event.by)}] {event.text}", style)
        for detail in _details(event):
            story.line(event.moment, f"{'':{width}}    {detail}", style or "dim")


def _sender(by: Sender) -> str:
    role = "GM" if by.role == "gm" else by.role.title()
    name = by.name or (by.id if by.role == "player" else role)  # two players with no name must not read as one
    return role if name == role else f"{role} {name}"


def _details(event: Event) -> Iterator[str]:
    for roll in getattr(event, "rolls", ()):
        faces = ", ".join(map(str, roll.faces))
        total = "" if roll.faces == (roll.total,) else f", making {roll.total}"
        yield f"The {roll.source} rolled {roll.dice} for {roll.purpose}: {faces}{total}"
    match event:
        case Declared(cost=int(cost)):
            yield f"Cost {cost}{_terms(event.breakdown)}"
        case InitiativeRolled(initiative=int(initiative)) if event.breakdown:
            yield f"Initiative {initiative}{_terms(event.breakdown)}"
        case SaveSettled():
            yield from _save(event.result, "")
        case Resolved() | Reacted() | Spent() | SaveCalled():
            for result in event.results:
                if result.total is not None and result.needed is not None:
                    yield f"To hit: {result.total}, needing {result.needed}"
                if result.save:
                    yield from _save(result.save, f" of {result.target}")


def _save(save: SaveResult, whose: str) -> Iterator[str]:
    if save.total is not None and save.needed is not None:
        yield f"Save{whose}: {save.total}, against {save.needed}"


def _terms(parts: Sequence[Part]) -> str:
    terms = [
        f"{part.label} {part.amount or 0:{'+' if place else ''}}" + (f" ({part.dice})" if part.dice else "")
        for place, part in enumerate(parts)
    ]
    return f": {', '.join(terms)}" if terms else ""
