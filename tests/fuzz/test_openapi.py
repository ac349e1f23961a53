"""No request gets a 5xx, or a reply outside the OpenAPI document."""

import itertools
import random
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from hypothesis import HealthCheck, settings
from schemathesis import GenerationMode

from tests.fuzz.budget import SCALE, SEED, drawn
from tests.fuzz.caller import OPERATIONS, SCHEMA, Caller
from tests.fuzz.campaign_stage import CampaignStage
from tests.fuzz.stage import Stage
from tests.support.random_play import SYSTEMS, random_encounter
from tests.support.redis import redis_for_tests
from tests.support.service import ADMIN_KEY, ServiceProcess
from upcount.rules.presets import PRESETS

pytest_plugins = ["schemathesis.pytest.plugin"] if SCALE > 1 else []

EXAMPLES = {"send_commands": 60, "create_encounter": 20}
CASES_A_FIGHT = 8
TURNED_AWAY = {400, 401, 403, 404, 412}
USING_UP = {
    *("delete_encounter", "next_encounter", "create_campaign_from_fight", "delete_campaign", "delete_fight"),
    *("delete_hero", "delete_campaign_monster", "delete_campaign_ability", "delete_plan", "revert_campaign_change"),
    "open_fight",
}
"""After one success, these would only be refused, so each case gets a stage of its own."""
ODD_RULES = [0, 1, -1, 1_000_000, -1_000_000, "100d1000", "1d4-9", "0", "x", " ", True, None, [], {}, {"cost": 0}]


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response_only(204)
        self.end_headers()


@pytest.fixture(scope="module")
def caller(tmp_path_factory):
    directory = tmp_path_factory.mktemp("fuzz")
    with ThreadingHTTPServer(("127.0.0.1", 0), Receiver) as receiver, redis_for_tests(directory / "redis") as redis:
        threading.Thread(target=receiver.serve_forever, daemon=True).start()
        with (
            ServiceProcess(directory, redis.url, webhook_allow_private=1) as service,
            Caller(service.url, f"http://127.0.0.1:{receiver.server_port}/") as caller,
        ):
            yield caller
        receiver.shutdown()
    print(f"\n{caller.checked:,} replies checked")
    assert "Traceback" not in service.output.read_text()


def test_no_operation_is_left_out(caller):
    paths = caller.ask("get_openapi").json()["paths"]
    served = sorted(f"{method.upper()} {path}" for path, methods in paths.items() for method in methods)
    assert sorted(operation.label for operation in OPERATIONS.values()) == served


def cases_of(operation, examples):
    cases = drawn(examples, operation.as_strategy())
    if operation.query or "application/json" in operation.get_request_payload_content_types():
        cases += drawn(examples // 2, operation.as_strategy(GenerationMode.NEGATIVE))
    return cases


def is_about_campaigns(operation):
    return operation.path.startswith("/v1/campaign")


@pytest.mark.parametrize("name", [name for name, operation in OPERATIONS.items() if is_about_campaigns(operation)])
def test_an_operation_on_a_campaign(caller, name):
    rng, statuses = random.Random(f"{SEED} {name}"), Counter()
    first, *cases = cases_of(OPERATIONS[name], 5)
    stage = CampaignStage(caller, rng, rng.choice(SYSTEMS))
    reply = caller.check(stage.sure_to_succeed(first))
    assert reply.status_code < 300, reply.text
    for number, case in enumerate(cases):
        if name in USING_UP or number % CASES_A_FIGHT == CASES_A_FIGHT - 1:
            stage = CampaignStage(caller, rng, rng.choice(SYSTEMS))
        squarely = number % 2 == 0
        reply = caller.check(stage.aim(case, squarely=squarely), ADMIN_KEY if squarely else stage.token())
        statuses[reply.status_code] += 1
    if OPERATIONS[name].method.upper() != "GET":
        stage.read_everything()
    print(name, dict(statuses))
    assert statuses.keys() - TURNED_AWAY, f"No generated case reached it: {statuses}"


@pytest.mark.parametrize("name", [name for name, operation in OPERATIONS.items() if not is_about_campaigns(operation)])
def test_an_operation(caller, name):
    rng, statuses = random.Random(f"{SEED} {name}"), Counter()
    cases = cases_of(OPERATIONS[name], EXAMPLES.get(name, 8))
    for first, system in enumerate(SYSTEMS):
        for number, case in enumerate(cases[first :: len(SYSTEMS)] or cases):
            if number % CASES_A_FIGHT == 0 or name in USING_UP:
                stage = Stage.set(caller, rng, system)
                if number % (4 * CASES_A_FIGHT) < 3 * CASES_A_FIGHT:
                    stage.start()
                stage.play(rng.choice([0, 6, 12]) if number else 0)
            token = stage.token()
            statuses[land(case, stage, token if number else ADMIN_KEY).status_code] += 1
    print(name, dict(statuses))
    assert min(statuses) < 300, f"No case got as far as success: {statuses}"


@pytest.fixture
def stages(caller):
    """One fight of each system, in turn."""
    rng = random.Random(SEED)
    stages = [Stage.set(caller, rng, system) for system in SYSTEMS]
    for stage in stages:
        stage.start()
    return itertools.cycle(stages)


def boundary_cases(test):
    """Merely collecting these takes half a minute, so it isn't done for a test that will be skipped."""
    if SCALE == 1:
        return test
    return SCHEMA.parametrize()(settings(deadline=None, suppress_health_check=list(HealthCheck))(test))


@pytest.mark.skipif(SCALE == 1, reason="thousands of cases: set UPCOUNT_TEST_FUZZ above 1")
@boundary_cases
def test_each_boundary_in_the_document(case, stages):
    stage = next(stages)
    if is_about_campaigns(case.operation):
        stage = CampaignStage(stage.caller, stage.rng, "count")
    land(case, stage, stage.token())


def land(case, stage, token):
    reply = stage.caller.check(stage.aim(case), token)
    if isinstance(stage, CampaignStage):
        return reply
    if reply.status_code == 201 and "state" in reply.json():
        play_and_read(Stage(stage.caller, random.Random(reply.request.body), reply.json()))
    elif reply.status_code == 200 and case.path.endswith("/commands"):
        play_and_read(stage)
    return reply


def play_and_read(stage, steps=3):
    stage.play(steps)
    stage.read_everything()


def places_in(value):
    members = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, member in members:
        yield value, key
        yield from places_in(member)


@pytest.mark.parametrize("preset", PRESETS)
def test_a_ruleset_with_odd_rules(caller, preset):
    """The document lets a ruleset's extension be any object, so schemathesis would never find its fields."""
    rng = random.Random(f"{SEED} {preset}")
    for _ in range(6 * SCALE):
        ruleset = caller.check(OPERATIONS["get_ruleset"].Case(path_parameters={"name": preset})).json()
        encounter = random_encounter(rng, ruleset["system"])
        owner, key = rng.choice(list(places_in(ruleset)))
        alike = [odd for odd in ODD_RULES if type(odd) is type(owner[key])]
        owner[key] = rng.choice(alike * 8 + ODD_RULES)
        reply = caller.ask("create_encounter", body=encounter | {"ruleset": ruleset | {"extends": preset}})
        if reply.status_code == 201:
            play_and_read(Stage(caller, rng, reply.json()), steps=20)
