"""`upcount report`."""

from pathlib import Path

import click

from upcount.cli.connection import Connection, connected, id_argument
from upcount.cli.safe_files import STANDARD, force_option, output_option, writing
from upcount.cli.terminal import say, say_table
from upcount.report import text
from upcount.report.formats import FORMATS
from upcount_schemas.report import Report, ReportFormat

_BY_SUFFIX = {f".{format.extension}": name for name, format in FORMATS.items()}
_COLUMNS = 5
"""Beside the name, so that a table fits a narrow terminal."""


@click.command("report")
@id_argument
@click.option("--format", type=click.Choice(list(FORMATS)), help="By default that of --output, or else plain tables.")
@output_option
@force_option
@connected
async def command(connection: Connection, id: str, format: ReportFormat | None, output: Path, force: bool) -> None:
    """Give each combatant's figures, and the swimlanes.

    `html` has both, and `svg` is the swimlanes alone. With a player's token as --key, it has only what the players saw.
    """
    encounter = connection.client.encounter(id)
    if format is None and output == STANDARD:
        _say_report(await encounter.report())
        return
    format = format or _BY_SUFFIX.get(output.suffix.lower())
    if format is None:
        raise click.UsageError(f"Give --format, or end the file's name in one of {', '.join(_BY_SUFFIX)}.")
    with writing(output, force=force) as file:
        file.write((await encounter.report_as(format)).encode())
    if output != STANDARD:
        say(f"Wrote {click.format_filename(output)}.")


def _say_report(report: Report) -> None:
    say(report.name, "bold")
    say(text.headline(report))
    names, *others = text.columns(report)
    for first in range(0, len(others) if report.combatants else 0, _COLUMNS):
        columns = [names, *others[first : first + _COLUMNS]]
        say()
        say_table([{column.heading: column.cells[row] for column in columns} for row in range(len(names.cells))])
    say()
    say(text.LEGEND, "dim")
