"""A slow device: Chromium with its CPU slowed 4 times, on 10 Mbit/s with 50 ms of latency."""

from contextlib import asynccontextmanager

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}

_CPU_SLOWDOWN = 4
_BYTES_A_SECOND = 10_000_000 // 8
_LATENCY_MS = 50


@asynccontextmanager
async def slow_page(browser, screen=DESKTOP):
    """A blank page with an empty cache, in a browser from `tests.support.browser.chromium`."""
    async with await browser.new_context(**screen) as context:
        page = await context.new_page()
        devtools = await context.new_cdp_session(page)
        await devtools.send("Network.enable")
        await devtools.send(
            "Network.emulateNetworkConditions",
            {
                "offline": False,
                "latency": _LATENCY_MS,
                "downloadThroughput": _BYTES_A_SECOND,
                "uploadThroughput": _BYTES_A_SECOND,
            },
        )
        await devtools.send("Emulation.setCPUThrottlingRate", {"rate": _CPU_SLOWDOWN})
        yield page
