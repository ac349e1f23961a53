"""`upcount restore`."""

import asyncio
from pathlib import Path
from typing import IO

import click

from upcount.cli.formatting import encounters_and_campaigns
from upcount.cli.safe_files import SOURCE, reading
from upcount.cli.storage import opened_log, place_of, storage_options
from upcount.cli.terminal import Failure, say


@click.command("restore")
@click.argument("file", type=SOURCE)
@storage_options
def command(file: Path, data_dir: Path, redis_url: str | None) -> None:
    """Add a backup's encounters and campaigns to a service, new or old.

    One that is there already is left as it is. Give - for standard input.
    """
    from upcount.audit import backup
    from upcount.audit.lines import BadLine

    async def restore(opened: IO[bytes], created: dict[str, str]) -> backup.RestoreOutcome:
        async with opened_log(data_dir, redis_url) as log:
            return await backup.restore(log, opened, created)

    with reading(file) as opened:
        try:
            created = backup.check(opened)
        except BadLine as fault:
            raise Failure(f"{fault} Nothing was restored.") from None
        restored = asyncio.run(restore(opened, created))

    def tally(ids: list[str]) -> str:
        campaigns = len(restored.campaigns.intersection(ids))
        return encounters_and_campaigns(len(ids) - campaigns, campaigns)

    say(f"Restored {tally(restored.added)} to {place_of(data_dir, redis_url)}.")
    if restored.present:
        say(f"Left alone: {tally(restored.present)} already there, with all the backup's steps.")
    if restored.differing:
        raise Failure(
            f"The backup has steps that the service lacks in {', '.join(restored.differing)}. Nothing of those was "
            "changed. To have the backup's, export and delete the service's, and run this again."
        )
