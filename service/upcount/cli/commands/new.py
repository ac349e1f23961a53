"""`upcount new`."""

from pathlib import Path

import click
from msgspec.structs import replace

from upcount.cli.connection import Connection, connected
from upcount.cli.formatting import counted
from upcount.cli.input_files import FILE, encounter_in, game_option, ruleset_option
from upcount.cli.links import say_keys
from upcount.cli.state_table import say_state
from upcount.cli.terminal import Failure, say
from upcount.rules.names import has, hint
from upcount_schemas.bestiary import GameName


@click.command("new")
@click.argument("file", type=FILE)
@click.option("--name", metavar="NAME", help="The fight's name, in place of the one in the file.")
@ruleset_option
@game_option
@click.option("--party", metavar="SIDE", help="The side that the players are on.")
@connected
async def command(
    connection: Connection, file: Path, name: str | None, ruleset: str | None, game: GameName | None, party: str | None
) -> None:
    """Create an encounter from YAML, JSON, TOML or a CSV roster."""
    fight = encounter_in(file, ruleset, game, name)
    if party is not None and not has((one.side for one in fight.combatants), party):
        raise Failure(f'{file.name} has no side "{party}".{hint(party, (one.side for one in fight.combatants))}')
    opened = await connection.client.create(replace(fight, party=party or fight.party))
    say(f"Created {opened.state.name}, with {counted(len(opened.state.combatants), 'combatant')}.", "bold")
    say()
    say_state(opened.state)
    say()
    say_keys(connection, opened)
