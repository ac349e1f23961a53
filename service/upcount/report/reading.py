"""Reading a log for its report, leaving out the steps that were undone."""

from bisect import bisect_left

from upcount.encounters import visibility
from upcount.encounters.archive import Archive
from upcount.encounters.snapshot import Snapshot, Transition, snapshot_after, step_in, steps_in
from upcount.encounters.worker import compute, in_worker, weight_of_json
from upcount.log.entries import Entry
from upcount.report.builder import ReportBuilder
from upcount.rules import history
from upcount_schemas.report import Report
from upcount_schemas.tokens import Seat


async def report_of(archive: Archive, id: str, now: Snapshot, seat: Seat) -> Report:
    stretches = await _in_force(archive, id, now.version)
    builder = ReportBuilder(sees_all=visibility.sees_all(seat))

    def add(before: Snapshot | None, entry: Entry) -> Snapshot:
        step = step_in(entry)
        fight = history.play_over(before.fight if before else None, [step])
        transition = Transition(before, step, snapshot_after(before, [step], entry.hash, fight, len(entry.step)))
        for event in visibility.show_events(seat, transition, now):
            builder.add(event)
        return transition.after

    before: Snapshot | None = None
    async for entry in archive.entries(id, until=now.version):
        after, _ = stretches[bisect_left(stretches, entry.version, key=lambda stretch: stretch[1])]
        if entry.version > after:
            before = await compute(_weight(entry), add, before, entry)
    return await in_worker(lambda: builder.report(visibility.show_state(seat, id, now)))


def _weight(entry: Entry) -> int:
    """A small event takes about a tenth of a kilobyte."""
    return 10 * weight_of_json(len(entry.step))


async def _in_force(archive: Archive, id: str, version: int) -> list[tuple[int, int]]:
    """The stretches of the log that no undo has taken back, in order. Each is (after, until), in versions."""
    jumps = []
    async for entry in archive.entries(id, until=version):
        (step,) = await steps_in([entry])
        if (restores := history.restores(step)) is not None:
            jumps.append((entry.version, restores))
    stretches = []
    for jump, restores in reversed(jumps):
        if jump <= version:
            stretches.append((jump, version))
            version = restores
    return [(0, version), *reversed(stretches)]
