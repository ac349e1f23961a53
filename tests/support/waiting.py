"""Waiting for something that happens in another task or process."""

import asyncio
import inspect

PATIENCE_SECONDS = 90


async def until(condition):
    """The first true thing that `condition` gives. It may be a plain function or an async one."""
    async with asyncio.timeout(PATIENCE_SECONDS):
        while True:
            found = condition()
            if found := await found if inspect.isawaitable(found) else found:
                return found
            await asyncio.sleep(0.01)
