"""Lines for a Discord channel."""

import json
import re

import pytest
from aiohttp import web
from yarl import URL

from tests.support.api import DUEL, START
from tests.webhooks.receiver import caught_up, note, standing
from upcount.webhooks import discord
from upcount_schemas.events import Noted


def contents(*texts):
    events = [Noted("", moment="Count 3", text=text) for text in texts]
    return [json.loads(body)["content"] for body in discord.messages(events)]


async def test_a_blow_reads_as_a_line_that_pings_nobody(api, receiver):
    ann, orc = DUEL["combatants"]
    gm = await api.create(DUEL | {"combatants": [ann | {"name": "Fighter"}, orc | {"name": "Skeleton 2"}]})
    await gm.send(START, {"type": "declare", "actor": "ann", "action": "attack", "target": "orc", "label": "swing"})
    await gm.post("/webhooks", {"url": f"{receiver.url}?thread_id=7", "format": "discord"})
    await gm.send({"type": "note", "text": "psst", "secret": True})
    blow = {"type": "resolve", "actor": "ann", "outcome": {"hit": True, "damage": 15}}
    count = (await gm.send({"type": "advance", "force": True}, blow))["state"]["count"]
    await caught_up(gm)

    [message] = receiver.received
    lines = f"Count 1: Skeleton 2 waits\nCount {count}: Fighter's swing fells Skeleton 2"
    assert message.json == {"content": lines, "allowed_mentions": {"parse": []}, "flags": 4}
    assert message.target.endswith("?thread_id=7&wait=true")


@pytest.mark.parametrize(
    ("text", "sent"),
    [
        ("@everyone <@&12> <#3>", "@\u200beveryone \\<@\u200b&12> \\<#3>"),
        (r"*a* _b_ ~~c~~ `d` ||e|| \ :fire:", r"\*a\* \_b\_ \~\~c\~\~ \`d\` \|\|e\|\| \\ \:fire:"),
        ("[gift](https://example.com)", r"\[gift\](https\:\/\/example.com)"),
        ("one\n# two\r\nCount 4: Orc falls", "one # two Count 4: Orc falls"),
    ],
)
def test_users_text_stays_text(text, sent):
    assert contents(text) == [f"Count 3: {sent}"]


@pytest.mark.parametrize("character", ["a", "*", "\\", "🎲", "@"])
def test_a_long_note_is_split_with_nothing_lost_or_unescaped(character):
    parts = contents(character * 4000)
    assert max(len(part.encode("utf-16-le")) // 2 for part in parts) in (1999, 2000)
    shown = "".join(re.sub(r"\\(.)|\u200b|^…", r"\1", part) for part in parts)
    assert shown == f"Count 3: {character * 4000}"


def test_lines_share_a_message_while_they_fit():
    assert [part.count("\n") + 1 for part in contents(*["a" * 600] * 7)] == [3, 3, 1]


async def test_a_retry_repeats_none_of_a_steps_earlier_messages(gm, receiver):
    await gm.post("/webhooks", {"url": receiver.url, "format": "discord"})
    receiver.replies = [200, 500]
    await note(gm, "a" * 2000 + "b" * 2000)
    await caught_up(gm)

    ids = [one.id for one in receiver.received]
    assert [ids.index(id) for id in ids] == [0, 1, 1, 3]


def test_discords_own_address_is_given_a_version():
    address = discord.address(URL("https://discord.com/api/webhooks/1/token?wait=false"))
    assert str(address) == "https://discord.com/api/v10/webhooks/1/token?wait=true"


async def test_a_lasting_refusal_shows_its_reason_and_stops(gm, receiver):
    id = (await gm.post("/webhooks", {"url": receiver.url, "format": "discord"}))["id"]
    receiver.replies = [web.json_response({"code": 220001, "message": "A forum needs a thread_id"}, status=400)]
    await note(gm)
    assert (await standing(gm, lambda webhook: webhook["failures"] or webhook["delivered"] > 3))[
        "disabled"
    ] == "gave_up"
    [delivery] = (await gm.get(f"/webhooks/{id}/deliveries"))["deliveries"]
    assert delivery["reason"] == "A forum needs a thread_id (code 220001)"

    await gm.post(f"/webhooks/{id}/redeliver", {})
    await caught_up(gm)


@pytest.mark.parametrize(
    ("status", "body", "disabled", "reason"),
    [
        (403, b'{"code": 50013, "message": "Not\\nallowed"}', "gave_up", "Not allowed (code 50013)"),
        (404, b'{"code": 10015, "message": "Unknown"}', "gone", "Unknown (code 10015)"),
        (403, b'{"code": 40333, "message": "Blocked"}', None, "Blocked (code 40333)"),
        (429, b'{"message": "Slow down", "retry_after": 1}', None, "Slow down"),
        (400, b'{"message": "Not from Discord"}', None, None),
        (403, b"<html>A proxy's page\xff", None, None),
        (400, b'{"code": 0, "message": "%s"}' % (b"a" * 3000), "gave_up", "a" * 200),
    ],
    ids=range(7),
)
def test_which_refusals_last(status, body, disabled, reason):
    refusal = discord.read_error(body)
    assert (refusal.disables(status), refusal.reason) == (disabled, reason)


async def test_the_user_agent_is_in_discords_form(gm, receiver):
    await gm.post("/webhooks", {"url": receiver.url, "format": "discord"})
    await note(gm)
    [message] = await receiver.first(1)
    assert re.fullmatch(r"DiscordBot \(https://\S+, [\d.]+\)", message.headers["User-Agent"])
