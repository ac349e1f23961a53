"""`upcount simulate`."""

from pathlib import Path
from typing import Any

import click
import msgspec
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from upcount.cli.connection import Connection, connected
from upcount.cli.input_files import encounter_in, game_option, is_export, is_file, ruleset_in, ruleset_option
from upcount.cli.odds import say_odds
from upcount.cli.safe_files import reading, writing
from upcount.cli.terminal import Failure
from upcount.rules.fight import AnyFight
from upcount.rules.play import create
from upcount.rules.refusal import Refused
from upcount.simulation.chart import chart
from upcount.simulation.cores import MAX_CORES, WorkerLost, all_cores
from upcount.simulation.served import fight_from
from upcount.simulation.simulate import simulate
from upcount.simulation.starting_points import starting_points
from upcount_client import NotFound
from upcount_schemas.bestiary import GameName
from upcount_schemas.simulation import MAX_SEED, Simulation

_MAX_RUNS = 10_000_000


@click.command("simulate")
@click.argument("fight", metavar="FILE|ID")
@click.option(
    "--runs", type=click.IntRange(1, _MAX_RUNS), default=1000, show_default=True, metavar="N", help="Fights to play."
)
@click.option(
    "--seed", type=click.IntRange(0, MAX_SEED), default=1, show_default=True, metavar="N", help="For the dice."
)
@click.option("--compare", metavar="RULESET", help="A preset or a ruleset's file, to set beside the fight's own.")
@ruleset_option
@game_option
@click.option("--version", type=click.IntRange(min=1), metavar="N", help="Play an export or an id from this version.")
@click.option("--cores", type=click.IntRange(1, MAX_CORES), metavar="N", help="Cores to use; by default, all.")
@click.option("--chart", "picture", type=click.Path(dir_okay=False, path_type=Path), help="Draw it in this SVG file.")
@click.option("--json", "as_json", is_flag=True, help="Print the figures as the API serves them.")
def command(
    fight: str,
    runs: int,
    seed: int,
    compare: str | None,
    ruleset: str | None,
    game: GameName | None,
    version: int | None,
    cores: int | None,
    picture: Path | None,
    as_json: bool,
    **service: Any,
) -> None:
    """Play a fight out many times, and give the odds.

    A file needs no service. An export (.jsonl) or an id plays the rest of that fight, and leaves it untouched.
    """
    if picture is not None and picture.suffix.lower() != ".svg":
        raise click.UsageError("The chart is an SVG picture, so end its name in .svg.")
    if picture is not None and not picture.parent.is_dir():
        raise click.UsageError(f"There is no folder {click.format_filename(picture.parent)} for the chart.")
    other = ruleset_in(compare)
    try:
        fights = starting_points(_fight_in(fight, ruleset, game, version, service), other)
        simulation = _play(fights, runs, seed, cores or all_cores())
    except Refused as refusal:
        raise Failure(refusal.detail) from None
    except WorkerLost as error:
        raise Failure(f"{error} Try fewer --cores.") from None
    try:
        if picture is not None:
            with writing(picture, force=True) as file:
                file.write(chart(simulation).encode())
    finally:  # the figures took a while, so they are printed even where the chart can't be written
        if as_json:
            click.echo(msgspec.json.format(msgspec.json.encode(simulation)))
        else:
            say_odds(simulation)


def _fight_in(
    argument: str, ruleset: str | None, game: GameName | None, version: int | None, service: dict[str, Any]
) -> AnyFight:
    path = Path(argument)
    if is_file(argument) and not is_export(path):
        if version is not None:
            raise click.UsageError("--version is for a live fight or an export, and this is an encounter's file.")
        return create(encounter_in(path, ruleset, game), seed_hash="").fight
    if ruleset is not None or game is not None:
        option = "--game" if ruleset is None else "--ruleset"
        raise click.UsageError(f"{option} is for an encounter's file. Use --compare to try this on other rules.")
    return _from_export(path, version) if is_export(path) else _from_service(**service, id=argument, version=version)


def _from_export(file: Path, version: int | None) -> AnyFight:
    from upcount.audit.lines import BadLine
    from upcount.audit.proof import Proof

    try:
        with reading(file) as opened:
            for _, (before, _, last) in Proof().check(opened):
                if before is None or version is None or last.version <= version:
                    fight = last.fight
    except BadLine as fault:
        raise Failure(str(fault)) from None
    if version is not None and version > last.version:
        raise Failure(f"There is no version {version} in {file.name}. Its last is {last.version}.")
    return fight


@connected
async def _from_service(connection: Connection, id: str, version: int | None) -> AnyFight:
    encounter = connection.client.encounter(id)
    try:
        seat = await encounter.me()
    except NotFound as error:
        raise Failure(f"{error.detail} For a file, give its whole name, such as {id}.yaml.") from None
    if seat.role not in ("admin", "gm"):
        raise Failure("Only the GM can simulate a fight, since the odds would tell of what is hidden.")
    state = await encounter.state(version)
    return fight_from([event async for event in encounter.events() if event.seq <= state.version])


command.params += click.command()(_from_service).params  # only an id needs a service, so only it goes looking for one


def _play(fights: list[AnyFight], runs: int, seed: int, cores: int) -> Simulation:
    console = Console(stderr=True)
    columns = ("Playing", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("", total=runs)
        return simulate(fights, runs=runs, seed=seed, cores=cores, on_progress=lambda n: bar.update(task, completed=n))
