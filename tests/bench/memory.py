"""The resident memory of a new service process. Redis's own is not counted."""

import asyncio
import subprocess
from contextlib import ExitStack

from tests.bench.rig import Row

_LIMIT = 200
_COMMANDS = 12
_STREAMS = {"states": "/stream?state=true", "views as the web table does": "/stream?view=true&choices=others"}
_GZIP = b"Accept-Encoding: gzip\r\n"


async def memory(rig):
    """A live fight has a stream open and commands coming. Then each stored one is read, too."""
    count = rig.scale.live
    stored = [await rig.table_at(100) for _ in range(9 * count)]
    rows = []
    for kind, stream in _STREAMS.items():
        live = [await rig.table_at(100) for _ in range(count)]
        rig.restart()
        with ExitStack() as stack:
            await rig.listeners(stack, rig.upcount.port, (table.get(stream, _GZIP) for table in live))
            for _ in range(_COMMANDS):
                await _send_all(rig, [table.next_command(b"") for table in live])
            rows.append(_row(rig, f"{count:,} live encounters, streaming {kind}"))
            await _send_all(rig, [table.get() for table in stored])
            await _send_all(rig, [table.next_command(b"") for table in live])
            rows.append(_row(rig, f"those, and {len(stored):,} more all read"))
    return rows


def _row(rig, what):
    used = _megabytes(rig.upcount.process)
    return Row(f"Memory with {what}", f"{used:.0f} MB", "", "", f"≤ {_LIMIT} MB", used <= _LIMIT)


async def _send_all(rig, requests):
    waiting = iter(requests)

    async def send():
        with await rig.connection() as connection:
            for request in waiting:
                await connection.ask(request)

    await asyncio.gather(*(send() for _ in range(rig.scale.connections)))


def _megabytes(process):
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(process.pid)])) * 1024 / 1e6
