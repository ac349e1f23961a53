"""The service's simulations: one at a time, in a process of their own, so that no table waits on them."""

import asyncio
import pickle
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Awaitable, Callable, Hashable, Sequence
from contextlib import suppress
from types import SimpleNamespace

import msgspec

from upcount.encounters.rejection import Rejection
from upcount.encounters.worker import in_worker
from upcount.rules.fight import AnyFight
from upcount_schemas.simulation import MAX_SECONDS, Simulation

MAX_WAITING = 20
_GRACE_SECONDS = 8
"""For the worker to start, and to finish the runs that it has begun."""


class Simulator:
    def __init__(self, seconds: float = MAX_SECONDS) -> None:
        self.seconds = seconds
        self.worker: Process | None = None
        self._lock = asyncio.Lock()
        self._latest: dict[Hashable, asyncio.Task[Simulation]] = {}
        self._closed = False

    async def run(self, fights: Sequence[AnyFight], *, runs: int, seed: int) -> Simulation:
        """Refused while another is playing."""
        if self._lock.locked():
            raise self._busy()
        return await self._play(fights, runs, seed, self.seconds)

    async def run_latest(
        self,
        asker: Hashable,
        prepare: Callable[[], Awaitable[Sequence[AnyFight]]],
        *,
        runs: int,
        seed: int,
        seconds: float,
    ) -> Simulation:
        """Wait for a turn. The asker's earlier simulation is dropped, as when a GM adds one monster after another.

        The fights are prepared here, so that the latest is the last to be asked for, and not the last to be ready.
        """

        async def play() -> Simulation:
            return await self._play(await prepare(), runs, seed, min(seconds, self.seconds))

        if earlier := self._latest.get(asker):
            earlier.cancel()
        elif len(self._latest) >= MAX_WAITING:
            raise self._busy()
        task = self._latest[asker] = asyncio.create_task(play())
        try:
            return await task
        except asyncio.CancelledError:
            if self._latest.get(asker) is task:  # it was this request that was cancelled
                raise
            raise Rejection("superseded", "A later simulation by this token has taken this one's place.") from None
        finally:
            if self._latest.get(asker) is task:
                del self._latest[asker]

    async def close(self) -> None:
        self._closed = True
        await self._stop_worker()

    async def _play(self, fights: Sequence[AnyFight], runs: int, seed: int, seconds: float) -> Simulation:
        try:
            async with asyncio.timeout(self.seconds + _GRACE_SECONDS):
                await self._lock.acquire()
        except TimeoutError:
            raise self._busy() from None
        try:
            answer = await self._ask_worker(await in_worker(_pickled, (fights, runs, seed, seconds)))
        except TimeoutError:
            detail = (
                f"This fight is too large, or the service too busy, for the limit of {self.seconds:g} s. "
                "`upcount simulate` has none."
            )
            raise Rejection("limit_exceeded", detail) from None
        finally:
            self._lock.release()
        return msgspec.json.decode(answer, type=Simulation)

    async def _ask_worker(self, job: bytes) -> bytes:
        """A job with a short budget has as long as any other, since a busy host may be slow to start it."""
        command = (sys.executable, "-P", "-m", "upcount.simulation.worker")
        # In its own session, so that Ctrl-C reaches only the service, which then stops it.
        worker = await asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE, start_new_session=True)
        self.worker, answer = worker, b""
        try:
            if not self._closed:
                async with asyncio.timeout(self.seconds + _GRACE_SECONDS):
                    answer, _ = await worker.communicate(job)
        finally:
            await self._stop_worker()
        if self._closed:
            raise Rejection("stopping", "The service is stopping, so the simulation was dropped.")
        if worker.returncode != 0:
            raise RuntimeError(f"the simulation's worker ended with status {worker.returncode}")
        return answer

    async def _stop_worker(self) -> None:
        worker, self.worker = self.worker, None
        if worker is not None:
            with suppress(ProcessLookupError):
                worker.kill()
            await worker.wait()

    def _busy(self) -> Rejection:
        detail = f"The service is playing another simulation, for up to {self.seconds:g} seconds. Try again then."
        return Rejection("busy", detail)


def _pickled(job: object) -> bytes:
    """It is written a piece at a time to a function in Python, since each call of one lets the event loop run."""
    pieces: list[bytes] = []
    pickle.dump(job, SimpleNamespace(write=lambda piece: pieces.append(piece)))
    return b"".join(pieces)
