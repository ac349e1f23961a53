"""Real Redis, the real service and a real browser."""

import gc
import random
from contextlib import AsyncExitStack
from types import SimpleNamespace

import pytest

from tests.support.api import Api
from tests.support.browser import chromium
from tests.support.redis import redis_for_tests
from tests.support.service import ADMIN_KEY, ServiceProcess
from upcount.api.access import SERVICE
from upcount.api.app import make_app
from upcount.log.connection import connect
from upcount.service import running
from upcount.settings import Settings


def pytest_collection_finish():
    """As the service does once it has started: what is loaded by now will never be garbage."""
    gc.freeze()
    gc.set_threshold(10_000, 2, 100)


@pytest.fixture(autouse=True)
def same_dice(monkeypatch):
    """A service in this process gets the same run of seeds in each test, so that no test passes or fails by luck."""
    seeds = random.Random(1)
    source = SimpleNamespace(token_hex=lambda size: seeds.randbytes(size).hex())
    monkeypatch.setattr("upcount.encounters.entries.secrets", source)


@pytest.fixture(scope="session")
def redis_server(tmp_path_factory):
    """No test kills this one, so it needn't wait for the disk."""
    with redis_for_tests(tmp_path_factory.mktemp("redis"), "--appendfsync", "no") as server:
        yield server


@pytest.fixture
def redis_url(redis_server):
    """An empty Redis."""
    for node in redis_server.nodes:
        node.call("FLUSHALL")
    return redis_server.url


@pytest.fixture
async def redis(redis_url):
    """A client of that Redis, whether or not it is a cluster. List keys with `scan_iter`, which asks every node."""
    async with connect(redis_url) as client:
        yield client


@pytest.fixture
async def replica(aiohttp_client, redis_url):
    """`await replica(rate_limit=5)` starts a service in this process, and gives its `Api` with the admin key."""
    async with AsyncExitStack() as stack:

        async def start(redis_url=redis_url, admin_key=ADMIN_KEY, **settings):
            settings = Settings(**{"rate_limit": 0, **settings})
            service = await stack.enter_async_context(running(settings, redis_url=redis_url, admin_key=admin_key))
            http = await aiohttp_client(make_app(service))
            stack.push_async_callback(http.close)
            api = Api(http, admin_key)
            api.url, api.service = str(http.make_url("")), http.app[SERVICE]
            return api

        yield start


@pytest.fixture
async def api(replica):
    return await replica()


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    """An `upcount serve` process on its embedded Redis, shared by all tests."""
    with ServiceProcess(tmp_path_factory.mktemp("served")) as service:
        yield service


@pytest.fixture
async def browser():
    async with chromium() as browser:
        yield browser
