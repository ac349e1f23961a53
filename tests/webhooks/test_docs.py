"""The receiver in docs/webhooks.md works."""

import re
from pathlib import Path

from aiohttp import web

from tests.support.waiting import until
from tests.webhooks.receiver import caught_up, note


async def test_the_example_checks_signatures_and_drops_repeats(gm, aiohttp_server, capsys):
    page = (Path(__file__).parents[2] / "docs/webhooks.md").read_text(encoding="utf-8")
    example, app = {}, web.Application()
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], example)
    app.router.add_post("/", example["receive"])
    added = await gm.post("/webhooks", {"url": str((await aiohttp_server(app)).make_url("/"))})
    example["secret"] = added["secret"]

    step = await note(gm, "once")
    await caught_up(gm)
    await gm.post(f"/webhooks/{added['id']}/redeliver", {"step": step})

    async def came_twice():
        return [one["status"] for one in (await gm.get(f"/webhooks/{added['id']}/deliveries"))["deliveries"]] == [
            204
        ] * 2

    await until(came_twice)
    assert capsys.readouterr().out == "GM notes: once\n"
