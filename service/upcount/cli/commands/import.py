"""`upcount import`."""

from pathlib import Path

import click

from upcount.cli.connection import Connection, connected
from upcount.cli.links import say_keys
from upcount.cli.safe_files import SOURCE, reading
from upcount.cli.terminal import Failure, say
from upcount_schemas.values import MAX_IMPORT_BYTES


@click.command("import")
@click.argument("file", type=SOURCE)
@click.option("--name", metavar="NAME", help="The new encounter's name.")
@connected
async def command(connection: Connection, file: Path, name: str | None) -> None:
    """Make a new encounter from an export.

    FILE is what `upcount export` wrote, or - for standard input. For an encounter's file, use `upcount new`.
    """
    with reading(file) as opened:
        export = opened.read(MAX_IMPORT_BYTES + 1)
    if len(export) > MAX_IMPORT_BYTES:
        limit = f"{MAX_IMPORT_BYTES // 2**20} MB"
        raise Failure(f"That is past the limit of {limit} for an import. `upcount backup` moves a fight of any size.")
    made = await connection.client.import_encounter(export, name=name)
    say(f"Imported {made.state.name} ({made.state.moment.lower()}).", "bold")
    say_keys(connection, made)
