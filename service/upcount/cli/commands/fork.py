"""`upcount fork`."""

import click

from upcount.cli.connection import Connection, connected, id_argument
from upcount.cli.links import say_keys
from upcount.cli.terminal import say


@click.command("fork")
@id_argument
@click.option("--version", type=click.IntRange(min=1), metavar="N", help="From this version, and not the latest.")
@click.option("--name", metavar="NAME", help="The copy's name.")
@connected
async def command(connection: Connection, id: str, version: int | None, name: str | None) -> None:
    """Copy a fight as it stood, to go on with fresh dice.

    The original is untouched. `upcount replay` shows each line's version.
    """
    origin = connection.client.encounter(id)
    version = version or (await origin.state()).version
    fork = await origin.fork(version, name=name)
    say(f"Forked {fork.state.name} at version {version} ({fork.state.moment.lower()}).", "bold")
    say_keys(connection, fork)
