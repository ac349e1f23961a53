"""Finding the service, for the commands that call one."""

import asyncio
import functools
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import click

from upcount import datadir
from upcount.cli.terminal import Failure
from upcount.settings import DEFAULT_DATA_DIR
from upcount_client import NotFound, Unauthorized, Unreachable, Upcount, UpcountError

T = TypeVar("T")

_RETRIES = 3
_WHERE_IDS_ARE = "`upcount list` shows each encounter's ID."


@dataclass(frozen=True)
class Connection:
    url: str
    client: Upcount


def _id(ctx: click.Context, param: click.Parameter, id: str) -> str:
    """An empty id, as from a shell's unset variable, would name another route."""
    if not id.strip(". "):
        raise click.BadParameter(f"{id!r} names no encounter. {_WHERE_IDS_ARE}")
    return id.strip()


id_argument = click.argument("id", callback=_id)


def connected(action: Callable[..., Coroutine[Any, Any, T]]) -> Callable[..., T]:
    """Make a command of `async def action(connection, ...)`, with the options that find a service and plain errors."""

    @functools.wraps(action)
    def command(url: str | None, key: str | None, data_dir: Path, **arguments: Any) -> T:
        return asyncio.run(_run(*_find(url, key, data_dir.expanduser()), functools.partial(action, **arguments)))

    for flag, variable, details in _OPTIONS:
        click.option(flag, envvar=variable, show_envvar=True, **details)(command)
    return command


_DIRECTORY = click.Path(file_okay=False, path_type=Path)
_OPTIONS: list[tuple[str, str, dict[str, Any]]] = [
    (
        "--data-dir",
        "UPCOUNT_DATA_DIR",
        {"type": _DIRECTORY, "default": DEFAULT_DATA_DIR, "help": "The local service's directory."},
    ),
    ("--key", "UPCOUNT_ADMIN_KEY", {"metavar": "KEY", "help": "That service's admin key, or an encounter's token."}),
    ("--url", "UPCOUNT_URL", {"metavar": "URL", "help": "A service to use in place of the local one."}),
]


def _find(url: str | None, key: str | None, data_dir: Path) -> tuple[str, str]:
    """The local service's key goes only to the address that it recorded."""
    local_url = datadir.recorded_url(data_dir)
    url = (url or "").strip().rstrip("/") or local_url
    if url is None:
        raise Failure(
            f"No service is running on {data_dir}. If it has stopped, start it with `upcount serve`. "
            "Or name another with --data-dir, or with --url and --key."
        )
    key = (key or "").strip() or (datadir.recorded_admin_key(data_dir) if url == local_url else None)
    if key is None:
        local = f" The local service is at {local_url}, and needs no --url." if local_url else ""
        raise Failure(f"Give the admin key for that address, with UPCOUNT_ADMIN_KEY or --key.{local}")
    return url, key


async def _run(url: str, key: str, action: Callable[[Connection], Coroutine[Any, Any, T]]) -> T:
    try:
        client = Upcount(url, key, retries=_RETRIES)
    except ValueError as error:
        raise Failure(str(error)) from None
    try:
        async with client:
            return await action(Connection(url, client))
    except Unreachable as error:
        raise Failure(f"{error.detail} If it has stopped, start it with `upcount serve`.") from None
    except Unauthorized as error:
        raise Failure(f"{error.detail} Check --key and UPCOUNT_ADMIN_KEY.") from None
    except NotFound as error:
        hint = f" {_WHERE_IDS_ARE}" if "no such encounter" in error.detail else ""
        raise Failure(f"{error.detail}{hint}") from None
    except UpcountError as error:
        raise Failure(error.detail) from None
    except UnicodeEncodeError:
        raise Failure("An argument isn't text in this terminal's encoding. Use a UTF-8 locale.") from None
