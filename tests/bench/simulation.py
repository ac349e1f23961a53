"""The simulator: fights a second, the cost of a large fight, and how soon a plan shows its difficulty."""

import json
import os
import subprocess
import sys
from collections import defaultdict
from contextlib import ExitStack, asynccontextmanager
from itertools import product
from pathlib import Path
from statistics import mean, median
from unittest.mock import patch

import msgspec
import yaml

from tests.bench.device import DESKTOP, slow_page
from tests.bench.rig import Row, compared, in_turn
from tests.support.browser import chromium
from upcount.bestiary import copy_of
from upcount.rules.play import create
from upcount.simulation.alternation import Alternation
from upcount.simulation.simulate import simulate
from upcount_schemas.encounters import NewEncounter

_AMBUSH = yaml.safe_load((Path(__file__).parents[2] / "examples/ambush.yaml").read_bytes())
_HEROES = ("fighter", "rogue", "cleric", "wizard")
_MONSTERS = {"orc": 4, "goblin": 3, "bugbear": 1}
_MOST_ROUNDS = 5
# The release has these same names. Both run on the same core, since two cores of a shared host may differ in speed.
_PLAYER = """
import json, os, sys, time, msgspec
from upcount.rules.play import create
from upcount.simulation.simulate import simulate
from upcount_schemas.encounters import NewEncounter

os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
for line in sys.stdin:
    encounter, runs = json.loads(line)
    fight = create(msgspec.convert(encounter, NewEncounter), seed_hash="").fight
    began = time.process_time()
    (forecast,) = simulate([fight], runs=runs, seed=1).forecasts
    outcome = [[side.wins.runs for side in forecast.sides], forecast.length.mean, forecast.alternation]
    print(json.dumps([time.process_time() - began, outcome]), flush=True)
"""
# The page keeps its own time. A task after a frame's callbacks follows its paint.
_TAP_AND_WATCH = """link => new Promise((resolve, fail) => {
  const began = performance.now(), figures = [];
  let shown = 0;
  new MutationObserver(() => {
    const [, digits] = document.querySelector(".difficulty")?.textContent.match(/From ([\\d,]+) run/) ?? [];
    const runs = Number(digits?.replace(",", ""));
    if (!(runs > shown)) return;
    shown = runs;
    requestAnimationFrame(() => setTimeout(() => {
      figures.push([performance.now() - began, runs]);
      if (figures.length === 2) resolve(figures);
    }));
  }).observe(document, { subtree: true, childList: true, characterData: true });
  setTimeout(fail, 60_000, new Error("The difficulty was never refined."));
  link.click();
})"""


async def simulation(rig):
    """Processor time, with the setting up and the summing up. Both versions must play the very same fights."""
    small, large = (100, 500) if rig.scale.rounds > 1 else (10, 50)
    jobs = {"ambush": (_AMBUSH, min(100, rig.scale.samples)), small: (_horde(small), 3), large: (_horde(large), 3)}
    seconds, outcomes = defaultdict(list), {}
    with ExitStack() as stack:
        players = {"ours": _player(stack, rig), "theirs": _player(stack, rig.release)}
        # A host's speed drifts, so the turns that are compared are short, many and side by side.
        turns = [
            *in_turn(product(players, ["ambush"]), 4 * rig.scale.rounds),
            *in_turn(product(["ours"], [small, large]), 4 * rig.scale.rounds),
            *in_turn(product(["theirs"], [small, large]), min(3, rig.scale.rounds)),
        ]
        for who, name in turns:
            print(json.dumps(jobs[name]), file=players[who].stdin, flush=True)
            taken, outcome = json.loads(players[who].stdout.readline())
            seconds[who, name].append(taken)
            if outcome != outcomes.setdefault(name, outcome):
                raise RuntimeError(f"The simulations disagree: {outcome} and {outcomes[name]}")
    ours, theirs = (jobs["ambush"][1] / mean(seconds[who, "ambush"]) for who in players)
    actions = {size: _actions(*jobs[size]) for size in (small, large)}
    each = {(who, size): 1e6 * mean(seconds[who, size]) / actions[size] for who in players for size in actions}
    growth = compared(
        f"A simulated action among {large}",
        each["ours", large],
        each["ours", small],
        "µs",
        f"among {small}",
        at_most=1.25,
    )
    return [
        compared(
            "Simulated fights on one core, `examples/ambush.yaml`",
            ours,
            theirs,
            "a second",
            "release 1.0.0",
            at_least=2,
        ),
        growth._replace(
            result=f"{growth.result} (release 1.0.0: {each['theirs', large] / each['theirs', small]:.2f}×)"
        ),
    ]


async def difficulty(rig):
    """From a tap on a plan, as soon as it is listed, with a service that has just started and an empty cache."""
    path = _campaign(rig.upcount)
    pages, figures = {"desktop": _desktop_page, "slow device": slow_page}, defaultdict(list)
    async with chromium() as browser:
        for device in in_turn(pages, min(rig.scale.rounds, _MOST_ROUNDS)):
            rig.restart()
            async with pages[device](browser) as page:
                await page.goto(rig.upcount.url + path, wait_until="commit")
                first, refined = await page.locator("a[href*='key=raid']").evaluate(_TAP_AND_WATCH, timeout=120_000)
                figures[device].append((*first, *refined))
    return [_difficulty_row(device, *map(median, zip(*figures[device], strict=True))) for device in pages]


def _difficulty_row(device, first_ms, first_runs, refined_ms, refined_runs):
    ours = f"{first_ms:,.0f} ms from {first_runs:.0f} runs, then {refined_runs:.0f} runs at {refined_ms:,.0f} ms"
    measure = f"A plan's first difficulty, 4 heroes against 8 monsters, {device}"
    return Row(measure, ours, "", "", "≤ 1,000 ms", first_ms <= 1000)


@asynccontextmanager
async def _desktop_page(browser):
    async with await browser.new_context(**DESKTOP) as context:
        yield await context.new_page()


def _horde(size):
    """The ambush's five sheets, in equal numbers."""
    return _AMBUSH | {"combatants": [sheet | {"quantity": size // 5} for sheet in _AMBUSH["combatants"]]}


def _player(stack, rig):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    return stack.enter_context(
        subprocess.Popen([sys.executable, "-c", _PLAYER], env=os.environ | rig.environment, **pipes)
    )


def _actions(encounter, runs):
    """How many are taken in these runs."""
    counts, count = [], Alternation.count

    def counting(alternation, actors):
        counts.append(len(actors))
        return count(alternation, actors)

    with patch.object(Alternation, "count", counting):
        simulate([create(msgspec.convert(encounter, NewEncounter), seed_hash="").fight], runs=runs, seed=1)
    return sum(counts)


def _campaign(service):
    """Gives the GM's link to it."""

    def call(method, path, body):
        status, reply = service.call(method, f"/v1/campaigns{path}", body)
        if status >= 300:
            raise RuntimeError(reply)
        return reply

    opened = call("POST", "", {"name": "The marches", "ruleset": {"extends": "incrementing", "game": "5e"}})
    for kind in _HEROES:
        call("PUT", f"/{opened['id']}/party/{kind}", copy_of({"from": f"5e-hero-{kind}"}))
    monsters = [{"from": f"5e-{kind}", "side": "foes", "quantity": number} for kind, number in _MONSTERS.items()]
    call("PUT", f"/{opened['id']}/plans/raid", {"name": "The raid", "combatants": monsters})
    return f"/#/campaign/{opened['id']}?token={opened['gm_token']}"
