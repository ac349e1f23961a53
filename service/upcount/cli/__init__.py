"""The `upcount` command. It reads files, calls the public API, and prints what is served.

Each command is a module of `upcount.cli.commands` with a click command named `command`. A module is imported only when
its command is run or listed, and imports the service itself only inside its function, so that the others start quickly.
"""

import io
import pkgutil
import sys
from difflib import get_close_matches
from importlib import import_module

import click

from upcount.cli import commands


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in (names := self.list_commands(ctx)):
            if not ctx.resilient_parsing and (near := get_close_matches(cmd_name, names, n=1)):
                ctx.fail(f"No such command {cmd_name!r}. Did you mean {near[0]!r}?")
            return None
        command: click.Command = import_module(f"{commands.__name__}.{cmd_name}").command
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120})
@click.version_option(package_name="upcount", message="upcount %(version)s")
def _upcount() -> None:
    """A combat tracker for 5e and old-school games.

    Start with `upcount serve`. The other commands find a service on this machine by themselves.
    """


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a name that the terminal can't spell must not stop the fight
    _upcount(prog_name="upcount")
