"""`upcount export`."""

from pathlib import Path

import click

from upcount.cli.connection import Connection, connected, id_argument
from upcount.cli.safe_files import STANDARD, force_option, output_option, writing
from upcount.cli.terminal import say


@click.command("export")
@id_argument
@output_option
@force_option
@connected
async def command(connection: Connection, id: str, output: Path, force: bool) -> None:
    """Write a fight's whole log, as JSON Lines.

    It holds all that the GM can see, hidden combatants and secret notes too.
    """
    with writing(output, force=force) as file:
        async for piece in connection.client.encounter(id).export():
            file.write(piece)
    if output != STANDARD:
        say(f"Wrote {click.format_filename(output)}.")
