"""Removing torn writes from the append-only files, before each start of the server."""

import logging
import mmap
import os
import re
import shutil
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path

from upcount.embedded import aof, directory
from upcount.embedded.binaries import Release
from upcount.embedded.torn_writes import RepairPlan, plan_repair
from upcount.errors import StartupError

_TRUNCATION = re.compile(rb"Truncating the AOF (\S+) at offset (\d+)")
_REVERT = b"Revert incomplete MULTI/EXEC"
_logger = logging.getLogger(__name__)


def repair(folder: Path, writer: Release | None, *, is_copy: bool = False) -> None:
    """Files that are damaged in any other way are left as they are, for the server to refuse with its own reason."""
    log_path = folder / directory.SERVER_LOG
    server_log = log_path.read_bytes() if log_path.exists() else b""
    with ExitStack() as stack:
        contents = {path: _mapped(path, stack) for path in aof.read_manifest(folder).incremental}
        try:
            files = {path: aof.read_commands(content) for path, content in contents.items()}
        except aof.Corrupt:
            return
        commands = list(chain.from_iterable(files.values()))
        plan = plan_repair(commands, _known_restarts(files, server_log, writer))
        if plan.buried:
            original = None if is_copy else _copy_aside(folder)
            _rewrite(files, plan)
            _report(plan, original)
        else:
            torn = [commands[index] for index in plan.replaced]
            for path, content in contents.items():
                whole_until = files[path][-1].end if files[path] else 0
                _trim(path, min([whole_until, *(each.start for each in torn if each.content is content)]))
    if first_truncation := _TRUNCATION.search(server_log):
        # The server no longer truncates its files, so these lines are an earlier Upcount's, and are acted on once.
        kept_log = log_path.replace(log_path.with_suffix(".old.log"))
        if _REVERT in server_log[first_truncation.end() :]:
            _logger.warning(
                "Under an earlier Upcount, the server twice cut writes from its files after a crash. Steps played "
                "between those two starts may be gone, and only a backup can bring them back. %s has the dates.",
                kept_log,
            )


def _mapped(path: Path, stack: ExitStack) -> bytes | mmap.mmap:
    with path.open("rb") as file:
        if not path.stat().st_size:  # An empty file can't be mapped.
            return b""
        return stack.enter_context(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))


def _known_restarts(files: dict[Path, list[aof.Command]], server_log: bytes, writer: Release | None) -> set[int]:
    """A server logs where it truncated a file, which is where it went on. In Redis 7.0, any SELECT marks a restart."""
    truncations = {(name.decode(), int(offset)) for name, offset in _TRUNCATION.findall(server_log)}
    any_select = writer is not None and writer.series == (7, 0)
    located = ((path, command) for path, commands in files.items() for command in commands)
    return {
        index
        for index, (path, command) in enumerate(located)
        if command.name == b"SELECT" and (any_select or (path.name, command.start) in truncations)
    }


def _trim(path: Path, size: int) -> None:
    """This needs no free space, since a full disk is one of the things that tear a write."""
    excess = path.stat().st_size - size
    if not excess:
        return
    with path.open("r+b") as file:
        file.seek(size)
        with suppress(OSError), (path.parents[1] / "torn-write").open("wb") as kept:
            shutil.copyfileobj(file, kept)
        file.truncate(size)
        os.fsync(file.fileno())
    _logger.warning("A crash cut off the last write, which was never acknowledged. Its %d bytes are dropped.", excess)


def _copy_aside(folder: Path) -> Path:
    copy = folder / f"damaged-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"
    try:
        directory.copy_files(folder, copy)
    except OSError as error:
        shutil.rmtree(copy, ignore_errors=True)
        raise StartupError(
            f"A crash under an earlier Upcount damaged the files in {folder}. They can be mended, but the copy that "
            f"is made first failed: {error.strerror}. Nothing was changed. Make room, and start again."
        ) from error
    return copy


def _rewrite(files: dict[Path, list[aof.Command]], plan: RepairPlan) -> None:
    first_index = 0
    for path, commands in files.items():
        pieces: Iterable[bytes] = (
            plan.replaced.get(index, command.encoded()) for index, command in enumerate(commands, first_index)
        )
        is_last = path == next(reversed(files))
        directory.replace_file(path, chain(pieces, [plan.appended]) if is_last else pieces)
        first_index += len(commands)


def _report(plan: RepairPlan, original: Path | None) -> None:
    _logger.warning(
        "A crash under an earlier Upcount damaged this data directory: it left a torn write among later ones. %s",
        f"It is mended, and the files as they were are in {original}. `upcount verify` checks a fight."
        if original
        else "A mended copy is being read. The directory itself is mended when the service next starts.",
    )
    for id, count in plan.lost_steps.items():
        _logger.warning(
            "In one fight the torn step had replaced acknowledged ones, and play went on from it, so it stays. "
            "The replaced steps are only in the damaged files.",
            extra={"encounter": id, "steps": count},
        )
