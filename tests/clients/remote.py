"""The JavaScript client behind the Python client's interface, so that one test holds both to the same behavior."""

import asyncio
import itertools
import json
import re
from collections.abc import AsyncIterator
from typing import Any, get_args, get_origin, get_type_hints

import msgspec

import upcount_client
from upcount_client import Campaign, Encounter, Stream, Upcount, Update, ViewUpdate
from upcount_schemas.encounters import Opened

_NUMBERS = itertools.count()


class Runtime:
    """One test's messages to `remote.js`, and its answers. Those that come late for an earlier test are dropped."""

    def __init__(self, host):
        self.listeners = {}
        self._calls = {}
        self._host = host
        loop = asyncio.get_running_loop()
        host.listener = lambda line: loop.call_soon_threadsafe(self.receive, line)

    def post(self, on, method, args, options, keep=None):
        call = next(_NUMBERS)
        args = [argument.decode() if isinstance(argument, bytes) else argument for argument in args]
        args = [*args, {camel(name): value for name, value in options.items()}] if options else args
        message = {"call": call, "on": on, "method": camel(method), "args": args}
        self._host.send(msgspec.json.encode(message if keep is None else message | {"keep": keep}).decode())
        self._calls[call] = asyncio.get_running_loop().create_future()
        return self._calls[call]

    def keep(self, on, method, args, options):
        number = next(_NUMBERS)
        if listener := options.pop("on_online", None):
            self.listeners[number] = listener
            options["on_online"] = True
        self.post(on, method, args, options, number)
        return number

    def receive(self, line):
        message = json.loads(line)
        error = message.get("error") and as_exception(message["error"])
        if message.get("stream") in self.listeners:
            self.listeners[message["stream"]](message["online"], error)
        elif (answer := self._calls.pop(message.get("call"), None)) and not answer.cancelled():
            answer.set_exception(error) if error else answer.set_result(message.get("value"))

    def client(self, url, token=None, **settings):
        return Remote(self, self.keep(None, "new", [url, token], settings), Upcount)


class Remote:
    def __init__(self, runtime, number, twin):
        self._runtime, self._number, self._twin = runtime, number, twin

    async def export(self):
        yield (await self._runtime.post(self._number, "export", [], {})).encode()

    async def import_encounter(self, file):
        return msgspec.convert(
            await self._runtime.post(self._number, "import_encounter", [file.read_text()], {}), Opened
        )

    def __getattr__(self, method):
        shape = Any if method == "request" else get_type_hints(getattr(self._twin, method))["return"]

        def keep(*args, **options):
            number = self._runtime.keep(self._number, method, args, options)
            if shape in (Encounter, Campaign):
                return Remote(self._runtime, number, shape)
            return RemoteStream(self._runtime, number, get_args(shape)[0])

        async def call(*args, **options):
            return msgspec.convert(await self._runtime.post(self._number, method, args, options), shape)

        return keep if shape in (Encounter, Campaign) or get_origin(shape) in (Stream, AsyncIterator) else call


class RemoteStream:
    def __init__(self, runtime, number, shape):
        self._runtime, self._number, self._shape = runtime, number, shape

    async def __aiter__(self):
        try:
            while not (taken := await self._runtime.post(self._number, "take", [], {}))["done"]:
                item = taken["value"]
                if self._shape in (Update, ViewUpdate):
                    item = [item[field] for field in self._shape._fields]
                yield msgspec.convert(item, self._shape)
        except GeneratorExit:
            self._runtime.post(self._number, "leave", [], {})
            raise

    def reconnect(self):
        self._runtime.post(self._number, "reconnect", [], {})

    def close(self):
        self._runtime.post(self._number, "close", [], {})


def camel(name):
    return re.sub(r"_(.)", lambda match: match[1].upper(), name)


def as_exception(fields):
    if not hasattr(upcount_client, fields["name"]):
        return RuntimeError(f"{fields['name']}: {fields['detail']}")
    error = getattr(upcount_client, fields["name"])(fields["detail"], fields["status"], fields["code"], fields["index"])
    error.retry_after, error.idempotency_key = fields["retryAfter"], fields["idempotencyKey"]
    return error
