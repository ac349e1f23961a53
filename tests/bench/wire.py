"""An HTTP client that does almost nothing, so that the servers are what is measured."""

import asyncio
import itertools
import re
import time
from typing import NamedTuple

import msgspec

_LENGTH = re.compile(rb"\r\nContent-Length: (\d+)\r\n")
_keys = itertools.count()


class Reply(NamedTuple):
    status: int
    body: bytes
    seconds: float

    @property
    def json(self):
        return msgspec.json.decode(self.body)


def request(method, path, token, body=b"", headers=b""):
    """Each has an idempotency key of its own."""
    return (
        b"%s %s HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer %s\r\nContent-Type: application/json\r\n"
        b"Idempotency-Key: %032x\r\n%sContent-Length: %d\r\n\r\n%s"
    ) % (method.encode(), path.encode(), token.encode(), next(_keys), headers, len(body), body)


async def connect(port, kind):
    return (await asyncio.get_running_loop().create_connection(kind, "127.0.0.1", port))[1]


class Connection(asyncio.Protocol):
    """One request at a time, with replies of a stated length."""

    def connection_made(self, transport):
        self.transport = transport
        self._buffer = b""
        self._answered = None

    def send(self, data, answered):
        """`answered` is called with the status and the body, or with status 0 if the server hangs up."""
        self._answered = answered
        self.transport.write(data)

    async def ask(self, data):
        """The reply, which must be a success."""
        reply = asyncio.get_running_loop().create_future()
        began = time.perf_counter()
        self.send(data, lambda status, body: reply.set_result(Reply(status, body, time.perf_counter() - began)))
        if (await reply).status not in (200, 201):
            raise RuntimeError(f"{data[:80]} was answered with {reply.result()}")
        return reply.result()

    def data_received(self, data):
        buffer = self._buffer = self._buffer + data
        start = buffer.find(b"\r\n\r\n") + 4
        if start >= 4 and len(buffer) >= start + int(_LENGTH.search(buffer, 0, start)[1]):
            self._answer(int(buffer[9:12]), buffer[start:])

    def connection_lost(self, error):
        if self._answered:
            self._answer(0, b"")

    def _answer(self, status, body):
        answered, self._answered, self._buffer = self._answered, None, b""
        answered(status, body)

    def close(self):
        self._answered = None
        self.transport.close()


class Listener(asyncio.Protocol):
    """A live stream. `heard` is called with each chunk of frames, but for keep-alives."""

    def connection_made(self, transport):
        self.transport = transport
        self.heard = None
        self._buffer = b""

    async def open(self, data):
        opened = asyncio.get_running_loop().create_future()
        self.heard = opened.set_result
        self.transport.write(data)
        if not (await opened).startswith(b"HTTP/1.1 200"):
            raise RuntimeError(f"A stream was refused: {opened.result()}")
        self.heard = lambda chunk: None

    def data_received(self, data):
        chunk = self._buffer = self._buffer + data
        if chunk.endswith((b"\n\n\r\n", b"\0\0\xff\xff\r\n", b"}")):  # the end of a frame, a gzipped one or a refusal
            self._buffer = b""
            if not chunk.endswith(b": keep-alive\n\n\r\n") or len(chunk) > 20:
                self.heard(chunk)

    def close(self):
        self.transport.close()
