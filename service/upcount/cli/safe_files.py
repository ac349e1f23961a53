"""Reading and writing exports, backups and reports.

A file may be the only copy, so none is left half-written or replaced unasked.
"""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryFile
from typing import IO

import click

from upcount.cli.terminal import Failure

SOURCE = click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path)
TARGET = click.Path(dir_okay=False, allow_dash=True, path_type=Path)
STANDARD = Path("-")
output_option = click.option("-o", "--output", type=TARGET, default=STANDARD, help="Write to this file.")
force_option = click.option("--force", is_flag=True, help="Replace the file if it exists.")


@contextmanager
def reading(file: Path) -> Iterator[IO[bytes]]:
    """A file that can be read twice, even where it comes through a pipe."""
    try:
        with click.open_file(file, "rb") as opened, TemporaryFile() as copy:
            if not opened.seekable():
                shutil.copyfileobj(opened, copy)
                copy.seek(0)
            yield opened if opened.seekable() else copy
    except OSError as error:
        raise Failure(f"{click.format_filename(file)} can't be read: {error.strerror}.") from None


@contextmanager
def writing(file: Path, *, force: bool) -> Iterator[IO[bytes]]:
    """The file comes into being once it is whole and on disk, and only its owner can read it."""
    name = "Standard output" if file == STANDARD else click.format_filename(file)
    try:
        if file == STANDARD:
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
            return
        if file.exists() and not file.is_file():
            raise Failure(f"{name} is not a plain file. Give - to write to standard output.")
        if file.exists() and not force:
            raise FileExistsError
        with _drafting(Path(os.path.realpath(file)), force) as draft:
            yield draft
    except FileExistsError:
        raise Failure(f"{name} already exists. Give another name, or --force to replace it.") from None
    except BrokenPipeError:
        raise  # as from `| head`, at which click ends quietly
    except OSError as error:
        raise Failure(f"{name} can't be written: {error.strerror}.") from None


@contextmanager
def _drafting(file: Path, force: bool) -> Iterator[IO[bytes]]:
    draft = NamedTemporaryFile(dir=file.parent, prefix=".upcount-", delete=False)  # noqa: SIM115
    try:
        with draft:
            yield draft
            draft.flush()
            os.fsync(draft.fileno())
        file.touch(exist_ok=force)  # it may have come meanwhile, and a memory stick has no hard links to claim it with
        Path(draft.name).replace(file)
    finally:
        Path(draft.name).unlink(missing_ok=True)
