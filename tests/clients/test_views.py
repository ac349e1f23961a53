"""Both libraries fill in the views that come as patches."""

import random

import msgspec
from aiohttp import web

from tests.support.random_play import random_command, random_encounter
from upcount_client import UpcountError


async def test_a_view_has_the_whole_state_after_any_step(connect, direct, proxy):
    rng = random.Random(1)
    opened = await direct.create(random_encounter(rng, "count", "5e"))
    gm = direct.encounter(opened.id, opened.gm_token)
    fight = connect(proxy.url).encounter(opened.id, opened.gm_token)
    stream = fight.follow_view(last=1)
    updates = aiter(stream)
    heard, followed = await anext(updates)
    first = sent = await fight.view()
    odd = {"type": "edit", "actor": first.state.combatants[0].id, "changes": {"resources": {"a": 1}}}
    commands = [odd, odd | {"changes": {"resources": {"a/b": 1, "~0": 2, "__proto__": 3}}}, {"type": "undo"}]
    for turn in range(80):
        command = commands.pop(0) if commands else random_command(rng, msgspec.to_builtins(sent.state))
        try:
            sent = (await fight.send(command, since=sent)).view
        except UpcountError:
            assert turn > 2
            continue
        if turn % 25 == 24:
            stream.reconnect()
        while followed.tag != sent.tag:
            events, followed = await anext(updates)
            heard += events
        assert sent == followed == await gm.view() and sent.patch is None
    await updates.aclose()
    assert await fight.view(since=first) == sent
    assert list(heard) == [event async for event in gm.events(after=first.state.version - 1)]


async def test_a_patch_is_asked_for_and_may_change_what_the_library_does_not_know(connect, gm, stub):
    view, asked = msgspec.to_builtins(await gm.view()), []
    view["state"]["weather"] = {"rain": 1, "wind": 2}
    patch = [
        {"op": "replace", "path": "/weather/rain", "value": 2},
        {"op": "remove", "path": "/weather"},
        {"op": "replace", "path": "/name", "value": "Wet"},
    ]

    async def answer(request):
        asked.append(request.headers.get("View-Since"))
        return web.json_response({"tag": "next", "seat": view["seat"], "patch": patch} if asked[-1] else view)

    fight = connect(await stub(answer), "key").encounter("x")
    since = await fight.view()
    if not isinstance(fight, type(gm)):  # JavaScript keeps what it doesn't know
        since = view
    assert (await fight.view(since=since)).state.name == "Wet"
    assert asked == [None, view["tag"]]
