"""`upcount play`."""

from collections.abc import Iterable
from pathlib import Path

import click

from upcount.cli.connection import Connection, connected
from upcount.cli.expectations import mismatches
from upcount.cli.input_files import FILE, read_file
from upcount.cli.links import table_link
from upcount.cli.state_table import say_state
from upcount.cli.story import Story
from upcount.cli.terminal import Failure, say
from upcount.files import Scenario, ScenarioStep, read_scenarios
from upcount_client import Conflict, Encounter, InvalidRequest, Refused
from upcount_schemas.events import Event

_TURNED_DOWN = (Refused, Conflict, InvalidRequest)


class _Mismatch(Exception):
    """The fight didn't go as the scenario says."""


@click.command("play")
@click.argument("file", type=FILE)
@click.option("--scenario", "number", type=click.IntRange(min=1), metavar="N", help="Only the file's Nth scenario.")
@click.option("--stop-after", type=click.IntRange(min=0), metavar="STEP", help="Stop there, and leave the fight open.")
@click.option("--resume", metavar="ID", help="Go on with this encounter, after the steps that it already has.")
@connected
async def command(
    connection: Connection, file: Path, number: int | None, stop_after: int | None, resume: str | None
) -> None:
    """Play a scenario file through the service, and tell the fight.

    The exit status is 1 where a step doesn't go as its `expect` or `refuse` says.
    """
    scenarios = read_file(file, read_scenarios)
    if number is not None and number > len(scenarios):
        raise Failure(f"There is no scenario {number}: {file.name} has {len(scenarios)}.")
    if number is not None:
        scenarios = [scenarios[number - 1]]
    if resume and len(scenarios) > 1:
        raise Failure(f"{file.name} has {len(scenarios)} scenarios. Say which one to resume, with --scenario.")
    faults = []
    for index, scenario in enumerate(scenarios):
        if index:
            say()
        try:
            await _play(connection, scenario, stop_after, resume)
        except _Mismatch as mismatch:
            faults.append(f"{scenario.name or scenario.encounter.name}: {mismatch}")
    if faults:
        raise Failure(f"{len(faults)} of {len(scenarios)} didn't go as written. {' '.join(faults)}")


async def _play(connection: Connection, scenario: Scenario, stop_after: int | None, resume: str | None) -> None:
    story = Story()
    say(scenario.encounter.name, "bold")
    if resume:
        encounter = connection.client.encounter(resume)
        played = await _steps_played(encounter, scenario)
        say(f"Going on after step {played}.")
    else:
        encounter, played = await _create(connection, scenario), 0
        _tell(story, [event async for event in encounter.events()])
    for step in scenario.steps[played:stop_after]:
        played += 1
        if faults := await _take(encounter, step, story):
            raise _Mismatch(f"step {played}: {' '.join(faults)}")
    state = await encounter.state()
    story.reach(state.moment)
    say()
    say_state(state)
    say()
    if played < len(scenario.steps):
        say(
            f"Stopped after step {played} of {len(scenario.steps)}. Go on at the table, or with --resume {encounter.id}"
        )
    else:
        say(f"Every step went as written ({played} in all).", "green")


async def _create(connection: Connection, scenario: Scenario) -> Encounter:
    try:
        opened = await connection.client.create(scenario.encounter)
    except _TURNED_DOWN as error:
        raise _Mismatch(f"the encounter was refused: {error.detail}") from None
    say(f"ID:    {opened.id}")
    say(f"Table: {table_link(connection, opened)}")
    return connection.client.encounter(opened.id, opened.gm_token)


async def _steps_played(encounter: Encounter, scenario: Scenario) -> int:
    """The log has a step for its creation, and one for each of the scenario's that wasn't refused."""
    name = (await encounter.state()).name
    if name != scenario.encounter.name:
        raise Failure(f'{encounter.id} is "{name}", and this scenario is "{scenario.encounter.name}".')
    logged = len({event.step async for event in encounter.events()}) - 1
    ends = [0, *(number for number, step in enumerate(scenario.steps, 1) if step.refuse is None)]
    if logged >= len(ends):
        raise Failure(f"{encounter.id} has more steps than the scenario, so it has been played some other way.")
    return ends[logged]


def _tell(story: Story, events: Iterable[Event]) -> None:
    for event in events:
        if event.text:
            story.line(event.moment, event.text)


async def _take(encounter: Encounter, step: ScenarioStep, story: Story) -> list[str]:
    """Send one step, tell it, and return what didn't go as written."""
    before = await encounter.state() if step.refuse else None
    try:
        applied = await encounter.send(step.do)
    except _TURNED_DOWN as error:
        if before is None or error.code != step.refuse:
            wanted = f", and should be refused as {step.refuse}" if step.refuse else ""
            return [f"it was refused as {error.code}{wanted}: {error.detail}"]
        story.line(before.moment, f"Refused, as it should be: {error.detail}", "dim")
        if await encounter.state() != before:
            return ["the refusal changed the fight."]
        return list(mismatches(before, step.expect))
    state = applied.state or await encounter.state()
    _tell(story, applied.events)
    for skipped in applied.skipped:
        story.line(state.moment, f"Skipped: {skipped.detail}", "dim")
    if step.refuse:
        return [f"it went through, and should be refused as {step.refuse}."]
    return list(mismatches(state, step.expect))
