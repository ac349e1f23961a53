"""Commands a second, with every connection kept busy."""

import asyncio
import itertools
import time
from statistics import median
from typing import NamedTuple

from tests.bench.fight import WEAPONS_ONLY
from tests.bench.rig import MINIMAL, Table, compared, in_turn

_TABLES_A_CONNECTION = 4


class Load(NamedTuple):
    port: int
    tables: list
    headers: bytes


async def commands(rig):
    scale, release = rig.scale, rig.release
    count = scale.connections * _TABLES_A_CONNECTION
    unchecked = [Table(f"table{number}", "none", rig.moves) for number in range(count)]
    # Both kinds of reply go to the same fights. Twice as many would not fit the cache, and each turn would reload them.
    stat_blocks, older = await rig.new_tables(count), await release.new_tables(count)
    simple = await rig.new_tables(count, fight=WEAPONS_ONLY)
    loads = {
        "minimal": Load(rig.upcount.port, stat_blocks, MINIMAL),
        "bare": Load(rig.bare_port, unchecked, MINIMAL),
        "full": Load(rig.upcount.port, stat_blocks, b""),
        "weapons, minimal": Load(rig.upcount.port, simple, MINIMAL),
        "release, minimal": Load(release.upcount.port, older, MINIMAL),
        "weapons, full": Load(rig.upcount.port, simple, b""),
        "release, full": Load(release.upcount.port, older, b""),
        "library": Load(rig.library_port, await rig.new_tables(count, rig.library_port), MINIMAL),
    }
    for load in loads.values():
        await keep_busy(rig, load, scale.seconds / 2)
    rates = {name: [] for name in loads}
    for name in in_turn(loads, scale.rounds):
        began = time.process_time()
        rates[name].append(await keep_busy(rig, loads[name], scale.seconds))
        busy = (time.process_time() - began) / scale.seconds
        rig.say(f"{name}: {rates[name][-1]:,.0f} a second; the load generator used {busy:.0%} of a core")
    rate = {name: median(turns) for name, turns in rates.items()}
    released = f"release 1.0.0 ({rate['release, minimal'] / rate['bare']:.2f}× one XADD)"
    return [
        compared(f"Commands, {what}", rate[ours], rate[theirs], "/s", baseline, at_least=target)
        for what, ours, theirs, baseline, target in [
            ("minimal replies", "minimal", "bare", "one XADD", 0.65),
            ("minimal replies", "minimal", "library", "`eventsourcing`", 1.5),
            ("full state", "full", "bare", "one XADD", 0.6),
            ("minimal replies, no stat blocks", "weapons, minimal", "release, minimal", released, 1),
            ("full state, no stat blocks", "weapons, full", "release, full", "release 1.0.0", 1),
        ]
    ]


async def keep_busy(rig, load, seconds):
    """The rate of 200s. Any other answer ends the run, as its fight could not go on."""
    count = rig.scale.connections
    began = time.perf_counter()

    async def drive(tables):
        done, turns, answers = asyncio.get_running_loop().create_future(), itertools.cycle(tables), itertools.count(1)

        def answered(status, body):
            count = next(answers)
            if status != 200:
                done.set_exception(RuntimeError(f"A command was answered with {status} {body}"))
            elif time.perf_counter() - began >= seconds:
                done.set_result(count)
            else:
                connection.send(next(turns).next_command(load.headers), answered)

        with await rig.connection(load.port) as connection:
            connection.send(next(turns).next_command(load.headers), answered)
            return await done

    answered = await asyncio.gather(*(drive(load.tables[first::count]) for first in range(count)))
    return sum(answered) / (time.perf_counter() - began)
