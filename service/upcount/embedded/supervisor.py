"""Running the embedded server: lock its files, repair them, start it, restart it if it dies, and stop it."""

import asyncio
import logging
import os
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import IO
from urllib.parse import quote

from upcount.embedded import directory, disk
from upcount.embedded.binaries import find_server, require_unix
from upcount.embedded.process import STOP_SECONDS, ServerProcess, ask, private_socket, watched_group
from upcount.embedded.repair import repair
from upcount.errors import StartupError

_logger = logging.getLogger(__name__)


@asynccontextmanager
async def embedded_redis(data_dir: Path, *, is_copy: bool = False) -> AsyncIterator[str]:
    """Run a durable server on `data_dir`, and yield its URL once it has loaded its files.

    `is_copy` says that the directory is a temporary copy, so that damaged files needn't be copied again.
    """
    require_unix()
    async with AsyncExitStack() as stack:
        try:
            process = await _start(data_dir, stack, is_copy)
        except OSError as error:
            raise StartupError(f"Upcount can't keep its data in {data_dir}: {error}.") from error
        keeper = asyncio.create_task(_keep_alive(process))
        try:
            yield f"unix://{quote(str(process.socket))}"
        finally:
            keeper.cancel()
            await asyncio.wait([keeper])


async def _start(data_dir: Path, stack: AsyncExitStack, is_copy: bool) -> ServerProcess:
    folder = directory.prepare(data_dir)
    service_lock = stack.enter_context((folder / "service.lock").open("a+"))
    server_lock = stack.enter_context((folder / "server.lock").open("a+"))
    await _lock_directory(data_dir, service_lock, server_lock)

    directory.check_complete(folder)
    writer = directory.last_writer(folder)
    server = await asyncio.to_thread(find_server, writer)
    await asyncio.to_thread(repair, folder, writer, is_copy=is_copy)
    if writer is not None:  # First, since a newer server may write files that the last one can't read.
        directory.record_writer(folder, server)

    socket = stack.enter_context(private_socket())
    directory.leave_note(server_lock, str(socket))
    group = stack.enter_context(watched_group(socket))
    process = ServerProcess(server, folder, socket, group, server_lock.fileno())
    stack.push_async_callback(process.stop)
    await process.start()
    directory.record_writer(folder, server)
    return process


async def _lock_directory(data_dir: Path, service_lock: IO[str], server_lock: IO[str]) -> None:
    if not await directory.lock(service_lock, patience=2):
        raise StartupError(
            f"The data directory {data_dir} is in use by another Upcount (process {directory.read_note(service_lock)})."
            " Stop that one, or give this one another --data-dir."
        )
    directory.leave_note(service_lock, str(os.getpid()))
    if await directory.lock(server_lock, patience=0):
        return
    # A server has outlived its service. Its watchdog is stopping it, unless that was killed too.
    await ask(Path(directory.read_note(server_lock)), "SHUTDOWN")
    if not await directory.lock(server_lock, patience=STOP_SECONDS):
        raise StartupError(
            f"The data directory {data_dir} is in use by a Redis left from an earlier run, which doesn't answer. "
            f"End the process that holds {server_lock.name} open, and start again."
        )


async def _keep_alive(process: ServerProcess) -> None:
    while True:
        await asyncio.sleep(0.1)
        try:
            if not process.running:
                await _restart(process)
            elif process.refuses_writes and not disk.is_full(process.folder):
                await process.accept_writes()
                _logger.info("The disk has room again, so steps are accepted")
        except (StartupError, OSError) as error:
            _logger.error("%s", error)
            await asyncio.sleep(5)


async def _restart(process: ServerProcess) -> None:
    """The server exits when a write fails. On a full disk it comes back refusing writes, so that reads go on."""
    process.refuses_writes = disk.is_full(process.folder)
    if process.refuses_writes:
        _logger.error("The disk that holds %s is full. No step can be saved until it has room.", process.folder)
    else:
        _logger.warning("%s stopped, and is being started again: %s", process.server, process.stop_reason())
    directory.check_complete(process.folder)
    await asyncio.to_thread(repair, process.folder, process.server)
    await process.start()
