"""`upcount list`."""

from typing import get_args

import click

from upcount.cli.connection import Connection, connected
from upcount.cli.formatting import local_time
from upcount.cli.terminal import say, say_table
from upcount_schemas.values import Status


@click.command("list")
@click.option("--status", type=click.Choice(get_args(Status), case_sensitive=False), help="Only fights in this status.")
@connected
async def command(connection: Connection, status: Status | None) -> None:
    """List the encounters, newest first."""
    rows = [
        {
            "ID": fight.id,
            "Name": fight.name,
            "Ruleset": fight.ruleset,
            "Status": fight.status,
            "Created": local_time(fight.created_at),
        }
        async for fight in connection.client.list(status=status, page_size=500)
    ]
    say_table(rows, whole=["ID"])
    if not rows:
        say(f"No encounter has the status {status}." if status else "No encounters yet. Try `upcount new FILE`.")
