"""`upcount backup`."""

import asyncio
from pathlib import Path
from typing import IO

import click

from upcount.cli.formatting import encounters_and_campaigns
from upcount.cli.safe_files import TARGET, force_option, writing
from upcount.cli.storage import opened_log, place_of, storage_options
from upcount.cli.terminal import Failure, plain


@click.command("backup")
@click.argument("file", type=TARGET)
@force_option
@storage_options
def command(file: Path, force: bool, data_dir: Path, redis_url: str | None) -> None:
    """Write every encounter and campaign to one file.

    It holds their tokens, seeds and webhooks too, so keep it as you would the admin key. Give - for standard output.
    """
    from upcount.audit.backup import Counts, back_up
    from upcount.embedded.attach import has_data
    from upcount.log.store import Gone

    place = place_of(data_dir, redis_url)
    if not redis_url and not has_data(data_dir):
        raise Failure(f"No fights are kept in {place}. Give the service's --data-dir, or its --redis-url.")

    async def write(opened: IO[bytes]) -> Counts:
        async with opened_log(data_dir, redis_url, read_only=True) as log:
            return await back_up(log, opened)

    try:
        with writing(file, force=force) as opened:
            counts = asyncio.run(write(opened))
    except Gone:
        raise Failure("An encounter or a campaign was deleted just as it was being copied. Run this again.") from None
    click.echo(plain(f"Backed up {encounters_and_campaigns(*counts)} from {place}."), err=True)
