"""`upcount serve`: take the port, reach or start Redis, serve until told to stop, and stop in the reverse order."""

import asyncio
import errno
import gc
import logging
import os
import signal
import socket
import sys
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from urllib.parse import quote

from aiohttp import web

from upcount import __version__, datadir, logging_setup, open_files
from upcount.addresses import local_url, reachable_urls
from upcount.api.app import make_app
from upcount.embedded import embedded_redis
from upcount.errors import StartupError
from upcount.log.connection import UNREACHABLE
from upcount.log.redis_checks import check_redis
from upcount.service import running
from upcount.settings import Settings

_DRAIN_SECONDS = 10
_THREAD_SLICE_SECONDS = 0.0005
"""How long a thread that draws a report or reads a file may hold the interpreter while the event loop waits."""

_logger = logging.getLogger(__name__)


def serve(settings: Settings) -> None:
    """Serve until Ctrl-C or SIGTERM."""
    logging_setup.configure(settings.log_format)
    open_files.raise_limit()
    with _listen(settings.host, settings.port) as listener, suppress(KeyboardInterrupt):
        main = _serve(replace(settings, port=listener.getsockname()[1]), listener)
        if sys.platform == "win32":
            asyncio.run(main)
        else:
            import uvloop

            uvloop.run(main)


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError, TypeError) as error:
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            raise StartupError(
                f"Port {port} is already in use. Stop what is using it, or pick another with --port."
            ) from None
        raise StartupError(f"Upcount can't listen on {host}, port {port}: {error}.") from None


async def _serve(settings: Settings, listener: socket.socket) -> None:
    url = local_url(settings.host, settings.port)
    async with AsyncExitStack() as stack:
        try:
            if not settings.admin_key:
                datadir.check_admin_key(settings.data_dir)
            redis_url = settings.redis_url or await stack.enter_async_context(embedded_redis(settings.data_dir))
            admin_key = settings.admin_key or datadir.lasting_admin_key(settings.data_dir)
            await check_redis(redis_url)
            service = await stack.enter_async_context(running(settings, redis_url=redis_url, admin_key=admin_key))
        except (*UNREACHABLE, ValueError) as error:
            raise StartupError(f"Upcount can't use the Redis that it was given: {error}") from None
        except OSError as error:
            raise StartupError(f"Upcount can't use its data directory: {error}.") from None
        app = make_app(service, None if settings.redis_url else settings.data_dir / "redis")
        runner = web.AppRunner(app, access_log=None)
        await runner.setup()
        stack.push_async_callback(_drain, runner)
        stack.callback(asyncio.create_task(open_files.warn_when_exhausted()).cancel)
        stopping = _stop_signal()
        with suppress(OSError):  # a replica with a URL and a key needs no directory, and may have none
            stack.enter_context(datadir.announced(settings.data_dir, url, admin_key))
        tune_garbage_collector()
        sys.setswitchinterval(_THREAD_SLICE_SECONDS)
        await web.SockSite(runner, listener, backlog=1024).start()
        _print_greeting(settings, url, admin_key)
        await stopping.wait()
        _logger.info("Stopping. Press Ctrl-C again to stop at once.")


async def _drain(runner: web.AppRunner) -> None:
    """Let requests in flight finish, within one deadline. aiohttp's own timeout can be spent twice over."""
    connections = runner.server.connections if runner.server else []
    try:
        async with asyncio.timeout(_DRAIN_SECONDS):
            await runner.cleanup()
    except TimeoutError:
        _logger.warning("Cutting off the requests that didn't finish in %d seconds", _DRAIN_SECONDS)
        for connection in connections:
            if connection.transport:
                connection.transport.abort()


def tune_garbage_collector() -> None:
    """Collect garbage rarely: a request's objects are freed as it ends, and those from start-up live for good."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(10_000, 2, 100)


def _stop_signal() -> asyncio.Event:
    stopping = asyncio.Event()

    def on_signal(number: int) -> None:
        if stopping.is_set():
            # Every acknowledged step is on disk, and the watchdog stops the embedded server.
            os._exit(128 + number)
        stopping.set()

    with suppress(NotImplementedError):  # on Windows, Ctrl-C cancels the main task instead
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, on_signal, number)
    return stopping


def _print_greeting(settings: Settings, url: str, admin_key: str) -> None:
    if settings.log_format == "json":
        _logger.info("Serving", extra={"url": url, "version": __version__})
        return
    # A key from the environment is printed only to a terminal, so that it stays out of a deployment's logs.
    show_key = settings.admin_key is None or sys.stdout.isatty()
    lines = [f"Upcount {__version__} is serving on {url}"]
    lines += [f"Open the table: {url}/" + (f"#key={quote(admin_key, safe='')}" if show_key else "")]
    lines += [f"Players on your network reach it at {other}" for other in reachable_urls(settings.host, settings.port)]
    print(*lines, "Press Ctrl-C to stop.", sep="\n", flush=True)
