"""Firefox through WebDriver BiDi, and WebKit through classic WebDriver. Playwright drives only its own builds of them.

Each engine opens windows that can `go` to a link, `call` a function and `perform` input.
"""

import asyncio
import itertools
import json
import os
import signal
import subprocess
from contextlib import asynccontextmanager, contextmanager, suppress

import aiohttp

from tests.support.programs import program
from tests.support.redis import free_port

PATIENCE = 120

# With no name lookups, none of Firefox's own services can be reached. The rest spare it the attempts.
_FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.normandy.enabled": False,
    "browser.newtabpage.enabled": False,
    "browser.newtab.preload": False,
    "browser.region.network.url": "",
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "ui.prefersReducedMotion": 1,
}


async def until(probe, what):
    """The first true thing that `probe` gives."""
    deadline = asyncio.get_running_loop().time() + PATIENCE
    while not (found := await probe()):
        assert asyncio.get_running_loop().time() < deadline, f"Gave up waiting for {what}"
        await asyncio.sleep(0.05)
    return found


@contextmanager
def _running(command, home, **variables):
    """A program with a home of its own. It and its children are a group, so that they all end with it."""
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "C.UTF-8", **variables}
    with (home / "output.log").open("ab") as output:
        process = subprocess.Popen(command, env=environment, stdout=output, stderr=output, start_new_session=True)
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


async def _once_started(process, home, probe):
    async def attempt():
        assert process.poll() is None, (home / "output.log").read_text()
        with suppress(OSError, ValueError, aiohttp.ClientError):
            return await probe()

    return await until(attempt, f"{process.args[0]} to start")


@asynccontextmanager
async def firefox(home):
    command = [program("firefox-esr", "firefox"), "--headless", "--no-remote", "--remote-debugging-port=0"]
    lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});" for name, value in _FIREFOX_PREFERENCES.items()]
    (home / "user.js").write_text("\n".join(lines))

    async def connect():
        server = json.loads((home / "WebDriverBiDiServer.json").read_text())
        return await http.ws_connect(f"ws://127.0.0.1:{server['ws_port']}/session", max_msg_size=0)

    with _running([*command, "--profile", home], home) as process:
        async with aiohttp.ClientSession() as http:
            engine = _Firefox(process, await _once_started(process, home, connect))
            await engine.send("session.new", capabilities={})
            yield engine


class _Engine:
    def __init__(self, process):
        self.process = process

    @contextmanager
    def frozen(self):
        """Suspends the whole browser, as a phone does."""
        os.killpg(self.process.pid, signal.SIGSTOP)
        try:
            yield
        finally:
            os.killpg(self.process.pid, signal.SIGCONT)


class _Firefox(_Engine):
    def __init__(self, process, socket):
        super().__init__(process)
        self.socket, self.ids = socket, itertools.count()

    async def send(self, method, **params):
        await self.socket.send_json({"id": next(self.ids), "method": method, "params": params})
        reply = await self.socket.receive_json(timeout=PATIENCE)
        assert reply["type"] == "success", reply
        return reply["result"]

    async def window(self, width, height):
        context = (await self.send("browsingContext.create", type="window"))["context"]
        await self.send("browsingContext.setViewport", context=context, viewport={"width": width, "height": height})
        return _FirefoxWindow(self.send, context)


class _FirefoxWindow:
    def __init__(self, send, context):
        self.send, self.context = send, context

    async def go(self, link):
        await self.send("browsingContext.navigate", context=self.context, url=link, wait="complete")

    async def call(self, function, *arguments):
        expression = f"JSON.stringify(({function})(...{json.dumps(arguments)}) ?? null)"
        target = {"context": self.context}
        outcome = await self.send("script.evaluate", expression=expression, target=target, awaitPromise=False)
        assert outcome["type"] == "success", outcome
        return json.loads(outcome["result"]["value"])

    async def perform(self, source):
        await self.send("input.performActions", context=self.context, actions=[source])


@asynccontextmanager
async def webkit(home):
    """WebKitGTK has no headless mode, so it gets a virtual screen. It has no services of its own to reach."""
    screen = [program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1920x1200x24"]
    port = free_port()
    driver = [program("WebKitWebDriver"), "--host=127.0.0.1", f"--port={port}"]
    (screen_home := home / "screen").mkdir()

    async def display():
        return next((line for line in (screen_home / "output.log").read_text().splitlines() if line.isdigit()), None)

    with _running(screen, screen_home) as xvfb:
        variables = {
            "DISPLAY": f":{await _once_started(xvfb, screen_home, display)}",
            "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
            "NO_AT_BRIDGE": "1",
        }
        with _running(driver, home, **variables) as process:
            timeout = aiohttp.ClientTimeout(total=PATIENCE)
            async with aiohttp.ClientSession(f"http://127.0.0.1:{port}", timeout=timeout) as http:
                engine = _WebKit(process, http)
                await _once_started(process, home, lambda: engine.send("GET", "/status"))
                session = await engine.send("POST", "/session", capabilities={})
                engine.base = f"/session/{session['sessionId']}"
                yield engine


class _WebKit(_Engine):
    def __init__(self, process, http):
        super().__init__(process)
        self.http, self.base, self.current = http, "", None

    async def send(self, method, path, **body):
        async with self.http.request(method, self.base + path, json=body if method == "POST" else None) as reply:
            assert reply.ok, await reply.text()
            return (await reply.json())["value"]

    async def window(self, width, height):
        """Its toolbar keeps a window from being narrower than about 450 pixels."""
        window = _WebKitWindow(self, (await self.send("POST", "/window/new", type="window"))["handle"])
        frame = await window.call("() => [outerWidth - innerWidth, outerHeight - innerHeight]")
        await window.send("POST", "/window/rect", width=width + frame[0], height=height + frame[1])
        return window


class _WebKitWindow:
    def __init__(self, engine, handle):
        self.engine, self.handle = engine, handle

    async def send(self, method, path, **body):
        if self.engine.current != self.handle:
            await self.engine.send("POST", "/window", handle=self.handle)
            self.engine.current = self.handle
        return await self.engine.send(method, path, **body)

    async def go(self, link):
        await self.send("POST", "/url", url=link)

    async def call(self, function, *arguments):
        return await self.send("POST", "/execute/sync", script=f"return ({function})(...arguments)", args=arguments)

    async def perform(self, source):
        await self.send("POST", "/actions", actions=[source])
