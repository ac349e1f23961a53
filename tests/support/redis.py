"""A real, durable Redis on loopback, for tests to start, kill and start again.

The program is the first on PATH. UPCOUNT_TEST_CLUSTER=1 makes `redis_for_tests` a cluster.
"""

import os
import socket
import subprocess
import time
from contextlib import ExitStack, suppress
from itertools import cycle
from pathlib import Path
from random import SystemRandom

from redis import Redis

from upcount.embedded import find_server

_SLOTS = 16384


def redis_for_tests(directory, *extra_args):
    return (ClusterProcesses if os.environ.get("UPCOUNT_TEST_CLUSTER") == "1" else RedisProcess)(directory, *extra_args)


def free_port():
    """Below the ports that the system gives to outgoing connections, which could take one while its server restarts."""
    while True:
        with socket.socket() as probe, suppress(OSError):
            probe.bind(("127.0.0.1", next(_PORTS)))
            return probe.getsockname()[1]


def _own_ports():
    """Each of pytest's processes has its own. They are shuffled, so that two test runs on one machine seldom meet."""
    worker = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
    ports = range(12_000 + worker, 32_000, int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", "1")))
    return cycle(SystemRandom().sample(ports, len(ports)))


_PORTS = _own_ports()


class RedisProcess:
    """Keeps its port and its files from one `start` to the next. `extra_args` override the defaults."""

    def __init__(self, directory, *extra_args):
        self.directory = Path(directory)
        self.extra_args = [str(argument) for argument in extra_args]
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}"
        self.process = None
        self.nodes = [self]

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()

    def start(self):
        self.directory.mkdir(parents=True, exist_ok=True)
        log = self.directory / "server.log"
        address = ["--bind", "127.0.0.1", "--port", str(self.port)]
        durable = ["--appendonly", "yes", "--appendfsync", "always", "--save", ""]
        program = find_server().path
        with log.open("ab") as output:
            self.process = subprocess.Popen(
                [program, *address, *durable, *self.extra_args],
                cwd=self.directory,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        deadline = time.monotonic() + 60
        while not self._loaded():
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                raise RuntimeError(f"Redis didn't start:\n{log.read_text()}")
            time.sleep(0.01)
        return self

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def stop(self):
        if self.process:
            self.process.terminate()
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(30)
            self.kill()

    def call(self, *command):
        with Redis(host="127.0.0.1", port=self.port, protocol=2, decode_responses=True) as redis:
            return redis.execute_command(*command)

    def _loaded(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port), timeout=5) as connection:
            connection.sendall(b"DBSIZE\r\n")
            return connection.recv(64).startswith((b":", b"-NOAUTH"))
        return False


class ClusterProcesses:
    """A Redis Cluster of three primaries, which are its `nodes`."""

    def __init__(self, directory, *extra_args):
        self._buses = [free_port() for _ in range(3)]
        self.nodes = [
            RedisProcess(Path(directory) / f"node{n}", "--cluster-enabled", "yes", "--cluster-port", bus, *extra_args)
            for n, bus in enumerate(self._buses)
        ]
        self.url = f"redis+cluster://127.0.0.1:{self.nodes[0].port}"

    def __enter__(self):
        with ExitStack() as stack:
            for n, node in enumerate(self.nodes):
                stack.enter_context(node)
                node.call("CLUSTER", "ADDSLOTSRANGE", n * _SLOTS // 3, (n + 1) * _SLOTS // 3 - 1)
                node.call("CLUSTER", "MEET", "127.0.0.1", self.nodes[0].port, self._buses[0])
            self._wait_until_whole()
            self._running = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._running.close()

    def start(self):
        """Start every node again."""
        for node in self.nodes:
            node.start()
        self._wait_until_whole()

    def _wait_until_whole(self):
        deadline = time.monotonic() + 60
        while not all("cluster_state:ok" in node.call("CLUSTER", "INFO") for node in self.nodes):
            assert time.monotonic() < deadline, "The cluster didn't form."
            time.sleep(0.05)
