"""`python3 scripts/run.py bench`: measure Upcount beside its baselines, and print the table of docs/performance.md."""

import gc
import os
import platform
import resource
import tempfile
from pathlib import Path

import click
import uvloop

from tests.bench.bestiary import bestiary
from tests.bench.crowd import crowd
from tests.bench.first_load import first_load
from tests.bench.heaviest import heaviest
from tests.bench.history import depth, replay, restart
from tests.bench.memory import memory
from tests.bench.rig import Rig, Scale
from tests.bench.simulation import difficulty, simulation
from tests.bench.stalls import stalls
from tests.bench.streams import streams
from tests.bench.table import step_bytes, tap
from tests.bench.throughput import commands

MEASURES = {
    measure.__name__: measure
    for measure in (
        first_load,  # before other measures fill the home page with their fights
        commands,
        replay,
        depth,
        restart,
        streams,
        memory,
        stalls,
        crowd,
        bestiary,
        heaviest,
        tap,
        step_bytes,
        simulation,
        difficulty,
    )
}
SCALES = {
    "full": Scale(rounds=9, seconds=2, samples=600, connections=64, events=100_000, streams=1000, live=1000),
    "short": Scale(rounds=3, seconds=1, samples=100, connections=64, events=20_000, streams=200, live=200),
    "smoke": Scale(rounds=1, seconds=0.05, samples=3, connections=2, events=300, streams=3, live=2),
}


@click.command()
@click.argument("measures", nargs=-1, type=click.Choice(list(MEASURES)))
@click.option("--short", "scale", flag_value="short", help="Smaller sizes and fewer rounds, for a first look.")
@click.option("--smoke", "scale", flag_value="smoke", help="Only see that it runs; the figures mean nothing.")
@click.option(
    "--dir",
    "parent",
    default="/var/tmp",
    show_default=True,
    type=click.Path(exists=True, file_okay=False),
    help="Where the logs are written. It must be a real disk, which /tmp often isn't.",
)
def main(measures, scale, parent):
    """Run these measures, or all of them. Progress goes to standard error."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(4096, hard)), hard))
    with tempfile.TemporaryDirectory(dir=parent) as directory, Rig(Path(directory), SCALES[scale or "full"]) as rig:
        server = rig.redis.info("server")
        click.echo(
            f"{os.cpu_count()} cores, {platform.system()} {platform.machine()}, Python {platform.python_version()}, "
            f"{server.get('server_name', 'redis').capitalize()} {server.get('valkey_version', server['redis_version'])}"
            f"; load average {os.getloadavg()[0]:.1f} at the start.\n"
        )
        rows = uvloop.run(_measure(rig, measures or MEASURES))
    click.echo("| Measure | Upcount | Baseline | Ratio | Target | |\n|---|---|---|---|---|---|")
    for *cells, met in rows:
        click.echo(f"| {' | '.join(cells)} | {'met' if met else '**missed**'} |")


async def _measure(rig, names):
    gc.disable()  # a pause here would be put down to a server
    rows = []
    for name in names:
        rig.say(f"Measuring {name}")
        rows += await MEASURES[name](rig)
        gc.collect()
    return rows


if __name__ == "__main__":
    main(prog_name="python3 scripts/run.py bench")
