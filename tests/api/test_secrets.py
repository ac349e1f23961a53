"""Nothing hidden reaches a player, by any route."""

import dataclasses
import json
import logging
import random
import re
from contextlib import AsyncExitStack
from typing import get_args

import msgspec
import pytest
from msgspec.structs import replace

from tests.support.api import DUEL, START, Api
from tests.support.random_play import FEW_FIGHTS, SYSTEMS, random_command, random_encounter
from tests.support.views import Viewer
from tests.support.waiting import until
from tests.webhooks.receiver import Receiver
from upcount.api.routes import ROUTES
from upcount.api.routing import CAMPAIGN, ENCOUNTER
from upcount.encounters.seats import ADMIN
from upcount.encounters.visibility import show_events, show_state
from upcount.encounters.visibility.state import public_state
from upcount.report.reading import report_of
from upcount.rules.count import COUNT
from upcount.rules.dice import seeded
from upcount.rules.events.copies import for_all
from upcount.rules.play import create, play
from upcount.rules.public_view import PublicView
from upcount.rules.systems import system_of
from upcount_schemas.commands import Command
from upcount_schemas.encounters import NewEncounter
from upcount_schemas.events import Noted
from upcount_schemas.report import ReportFormat

LURKER = {"id": "lurker", "name": "Lurker", "side": "shadows", "hp": 9, "hidden": True}
CLOSED = {
    "count": {
        "defense": 870001,
        "attack_bonus": 870002,
        "armor": 870003,
        "resists": ["closedresist"],
        "weapons": [{"name": "closedweapon", "modes": [{"name": "closedmode", "damage": "1d4", "type": "closedtype"}]}],
    },
    "coop": {"hd": 870001, "ac": 870002, "thac0": 870003, "fatigue": 870004, "damage": "1d997"},
}
CLOSED["plain"] = CLOSED["count"] | {"initiative_bonus": 870005}
HOLD = {"stat": "wis", "dc": 870006, "conditions": [{"name": "slowed", "rounds": 3, "repeat_save": True}]}
CLOSED_COMBAT = {
    # Those that are named `closed…` are only ever declared in secret.
    "abilities": [
        {"name": "Bite", "attack": {"bonus": 870007}, "damage": ["1d4"], "tags": ["closedtag"], "text": "closedtext"},
        {"name": "Gaze", "targets": "many", "save": HOLD, "uses": {"closedmana": 1}},
        {"name": "Frenzy", "routine": ["Bite", "Bite"]},
        {"name": "closedclaw", "attack": {}, "damage": ["1d4"]},
        {"name": "closedroutine", "routine": ["closedclaw", "closedclaw"]},
        {"name": "closedhex", "kind": "spell", "concentration": True, "save": HOLD},
    ],
    "saves": {"dex": 870008, "con": 870009, "wis": 870010, "spells": 870011, "paralysis": 870012},
    "immune": ["closedimmunity", "poison", "asleep"],
    "vulnerable": ["closedweakness"],
    "hit_only_by": ["closedsilver"],
    "temp_hp": 870400,
    "hp_roll": "1d997",
    "regeneration": {"amount": 870013, "unless": ["closedacid", "fire"]},
    "refills": {"closedmana": {"to": 870300, "recharge": 4}},
    "notes": "closednotes",
}
BOSS = {
    "id": "boss",
    "name": "Boss",
    "side": "foes",
    "class": "closedclass",
    "hp": 870500,
    "resources": {"closedmana": 3},
}
OF_THE_BOSS = re.compile(r"closed[a-z]+|\b8[67]\d{4}\b|\b1d997\b")
BROKEN_SENTENCE = re.compile(r"\bNone\b|  | [,;:)]|\(\)|\) \(|[_{}]|^ |[ ,:]$")


def markers(combatant):
    """The random words that name a combatant, less any number that it has in a group; and its whole id, as JSON."""
    return {combatant["id"][:10], combatant["name"][:10], combatant["side"], f'"{combatant["id"]}"'}


class Leak(AssertionError):
    pass


def search(seen, words):
    if found := [word for word in words if word in seen] + OF_THE_BOSS.findall(seen):
        raise Leak(found)


def text_of(replies):
    assert max(reply.status for reply in replies) < 500
    return "".join(reply.body.decode() for reply in replies)


def second_thought(rng, command, state):
    """What a GM does on seeing that a newcomer is in view: hide it, or undo."""
    newcomer = state["combatants"][-1] if state["combatants"] else {"hidden": True}
    if command["type"] == "join" and not newcomer["hidden"] and rng.random() < 0.7:
        return rng.choice([{"type": "edit", "actor": newcomer["id"], "changes": {"hidden": True}}, {"type": "undo"}])
    return None


def never_met(events, state, own):
    """The words for those who are hidden now, and who did nothing and felt nothing in any version of the fight."""
    parts = ("declared", "resolved", "reacted", "damaged", "healed", "defeated", "left")
    story = json.dumps([event for event in events if event["type"] in parts])
    met = [one for one in state["combatants"] if not one["hidden"] or one["id"] in own or one["id"][:10] in story]
    unmet = {one["id"][:10] for one in state["combatants"]} - {one["id"][:10] for one in met}
    return {id for id in unmet if f'"{id}-' not in json.dumps(events)}  # a group's members share their word


def keeping_the_boss_closed(command):
    if command.get("action", "").startswith("closed"):
        return command | {"secret": True}
    opens = command.get("actor") == "boss" and {"open_stats", "side"} & command.get("changes", {}).keys()
    return None if opens else command


async def play_and_search(api, system, seed, turns, game=None):
    """Play a random fight, with a player who owns two heroes and tries each command before the GM does."""
    rng = random.Random(seed)
    encounter = random_encounter(rng, system, game)
    encounter["combatants"][0]["notes"] = "closednotes"
    boss = BOSS | CLOSED[system] | (CLOSED_COMBAT if game else {})
    own = [one["id"] for one in encounter["combatants"][:2]]
    encounter["combatants"] += [boss, LURKER | {"id": "lurkermark", "name": "Lurkername", "hd": 1}]
    encounter["combatants"].append({"id": "latecomers", "name": "Latecomers", "side": "foes", "hd": 1})
    gm = await api.create(encounter | {"table_dice": "everyone"})
    state = (await gm.send({"type": "edit", "actor": "latecomers", "changes": {"hidden": True}}))["state"]
    player, spectator = await gm.invite("player", *own), await gm.invite("spectator")
    secrets, own_secrets, served, history = set(), set(), [], await player.events()
    ever, ever_shown, ever_public = set(), set(), set()
    following = {"type": "note", "text": "whispermark", "secret": True}
    asker, follower = Viewer(), Viewer()
    async with player.stream(state="true") as stream, player.stream(view="true") as views:
        await stream.message()
        follower.take(await views.message())
        for turn in range(turns):
            command, following = keeping_the_boss_closed(following or random_command(rng, state)), None
            if command is None:
                continue
            if command.get("secret"):
                words = {command.get("text"), command.get("label")} - {None}
                (own_secrets if command.get("actor") in own else secrets).update(words)
            as_view = {"headers": asker.since, "view": "true"} if turn % 2 else {}
            before, replies = (
                state,
                [await player.attempt(command, dry_run="true"), await player.attempt(command, **as_view)],
            )
            if replies[-1].status != 200:
                await gm.attempt(command)
            state = await gm.get()
            following = second_thought(rng, command, state)
            stray = {"type": "advance", "dice": {"x": [1]}}
            replies += [await player.attempt(stray, dry_run="true")]
            replies += [await player.call("GET", path) for path in ("/me", "/advice", "/choices")]
            replies += [await player.call("GET", "/choices", actor=id) for id in ("boss", command.get("actor", "x"))]
            for id in ("lurkermark", "boss"):
                replies.append(await player.call("GET", "/view", headers=asker.since, actor=id))
            asker.take(replies[-1].json)
            now, news = await player.call("GET"), await player.call("GET", "/events", after=before["version"])
            everyone = before["combatants"] + state["combatants"]
            words = {word for one in everyone for word in markers(one)}
            public = {word for one in everyone if not one["hidden"] for word in markers(one)} | {"party", "foes"}
            shown = public | {word for one in everyone if one["id"] in own for word in markers(one)}
            ever, ever_shown, ever_public = ever | words, ever_shown | shown, ever_public | public
            search(text_of([*replies, now, news]), (words - shown) | secrets)
            search(text_of([await spectator.call("GET")]), (words - public) | secrets | own_secrets)
            if state["version"] > before["version"]:
                frames = [*await stream.until(state["version"]), await stream.message()]
                patches = await follower.follow(views, lambda viewer, head=state["head"]: viewer.state["head"] == head)
                search(json.dumps([frames, patches]), (words - shown) | secrets)
                assert frames == [*news.json["events"], now.json]
                history += frames[:-1]
                served.append(frames[-1])
            if turn % 30 == 29:
                reports = [await player.call("GET", "/report", format=format) for format in get_args(ReportFormat)]
                search(text_of(reports), (ever - ever_shown) | secrets)
    whole, watched, reread = await gm.events(), await spectator.events(), await player.events()
    unmet = never_met(whole, state, own)
    search(json.dumps(history), (ever - ever_shown) | secrets)
    search(json.dumps([reread, [await player.get(version=then["version"]) for then in served[::5]]]), unmet | secrets)
    unknown = (ever - ever_public) | secrets | own_secrets | unmet
    search(json.dumps(watched), unknown)
    await search_webhooks(gm, unknown, watched)
    # Whatever has been revealed since, the past reads as it did then, up to what was taken back.
    search(json.dumps(reread), ever - ever_shown)
    revised = served[-1].get("revised_at", 0)
    assert reread[revised:] == history[revised:]
    settled = [then for then in served if then["version"] >= revised][::5]
    assert [await player.get(version=then["version"]) for then in settled] == settled
    assert any(event["type"] == "redacted" for event in history)
    return ever | secrets, history + watched + whole


async def search_webhooks(gm, words, history):
    async def caught_up():
        return all(webhook["delivered"] == len(history) for webhook in (await gm.get("/webhooks"))["webhooks"])

    receiver = await Receiver().start()
    try:
        for format in ("json", "discord"):
            await gm.post("/webhooks", {"url": receiver.url, "role": "player", "format": format, "after": 0})
        await until(caught_up)
    finally:
        await receiver.stop()
    search("".join(one.body.decode() for one in receiver.received), words)
    assert [event for one in receiver.received for event in one.json.get("events", ())] == history
    assert any("content" in one.json for one in receiver.received)


@pytest.fixture
async def api(replica, monkeypatch):
    """Its dice are the same at every run."""
    monkeypatch.setattr("upcount.encounters.commands.seeded", lambda _: seeded("seed"))
    return await replica(webhook_allow_private=True)


@pytest.mark.parametrize(("system", "seed", "game"), FEW_FIGHTS)
async def test_no_byte_that_a_player_can_get_holds_a_marker(api, system, seed, game, caplog):
    caplog.set_level(logging.INFO, "upcount")
    words, events = await play_and_search(api, system, seed, turns=90, game=game)
    metrics = (await api.call("GET", "/metrics")).body.decode()
    logged = repr([vars(record) for record in caplog.records if record.name.startswith("upcount")])
    assert "Refused" in logged and not [word for word in words if word in metrics + logged]
    assert not [event["text"] for event in events if BROKEN_SENTENCE.search(event.get("text", ""))]
    # A new route that is open to players has to join the search. The metrics leave out streams.
    searched = {*re.findall(r'method="(\w+)",route="([^"]+)"', metrics), ("GET", f"{ENCOUNTER}/stream")}
    open_routes = [
        route for route in ROUTES if route.access in ("seated", "sender") and route.path.startswith(ENCOUNTER)
    ]
    assert {(route.method, route.path) for route in open_routes} <= searched


@pytest.mark.parametrize(
    ("name", "leaky"),
    [
        ("rules.public_view.PublicView.visible_ids", lambda view, ids: tuple(ids)),
        ("rules.public_view.PublicView.has_open_stats", PublicView.visible),
        ("rules.public_view.PublicView.has_secret_action", lambda view, id: False),
        ("encounters.visibility.past._masks_at", lambda *anything: ()),
        ("api.routes.stream.show_events", lambda seat, *step: show_events(ADMIN, *step)),
        ("encounters.views.show_state", lambda seat, *version: show_state(ADMIN, *version)),
        ("api.routes.report.report_of", lambda archive, id, now, seat: report_of(archive, id, now, ADMIN)),
        ("webhooks.messages.show_events", lambda seat, *step: show_events(ADMIN, *step)),
    ],
)
async def test_the_search_finds_a_leak_that_is_put_in(api, monkeypatch, name, leaky):
    monkeypatch.setattr(f"upcount.{name}", leaky)
    with pytest.raises(Leak):
        await play_and_search(api, "count", seed=0, turns=30 if "webhooks" in name else 120)


async def test_the_search_finds_an_event_that_is_declared_too_public(api, monkeypatch):
    events = COUNT.events
    monkeypatch.setitem(events, Noted, dataclasses.replace(events[Noted], public=for_all("note")))
    with pytest.raises(Leak):
        await play_and_search(api, "count", seed=0, turns=1)


def test_no_other_route_is_open_to_players_but_those_that_the_campaigns_tests_search():
    others = {
        route.path for route in ROUTES if route.access in ("seated", "sender") and not route.path.startswith(ENCOUNTER)
    }
    assert others == {CAMPAIGN + rest for rest in ("", "/stream", "/me", "/party/{key}")}


async def test_every_other_route_of_an_encounter_turns_players_and_spectators_away(gm):
    closed = [route for route in ROUTES if route.access in ("gm", "owner", "admin")]
    for seat in (await gm.invite("player", "ann"), await gm.invite("spectator")):
        for route in closed:
            path = re.sub(r"\{\w+\}", gm.id, route.path)
            refusal = (await Api(gm.http, seat.token).call(route.method, path, {})).refusal
            no_such_campaign = route.path.startswith(CAMPAIGN) and refusal == (404, "not_found")
            assert refusal == (403, "forbidden") or no_such_campaign, path
    assert not [route.path for route in ROUTES if route.access == "anyone" and route.path.startswith(ENCOUNTER)]


@pytest.fixture
async def gm(api):
    gm = await api.create(DUEL | {"combatants": [*DUEL["combatants"], LURKER]})
    await gm.send(START | {"dice": START["dice"] | {"shadows": [1]}})
    return gm


async def test_a_hidden_id_is_refused_exactly_as_an_unknown_one(gm):
    ann = await gm.invite("player", "ann")
    for field, value in (("target", str), ("targets", lambda id: [id]), ("actor", str)):
        commands = [{"type": "declare", "actor": "ann", "action": "spell", field: value(id)} for id in ("lurker", "x")]
        hidden, unknown = [await ann.attempt(command) for command in commands]
        assert hidden.status in (403, 422) and hidden.body == unknown.body


async def test_a_blow_from_hiding_is_felt_but_has_no_actor(gm):
    ann = await gm.invite("player", "ann")
    applied = await gm.send(
        {"type": "declare", "actor": "lurker", "action": "attack", "target": "ann"},
        {"type": "advance", "force": True},
        {"type": "resolve", "actor": "lurker", "outcome": {"hit": True, "damage": 4}},
    )
    events, step = await ann.events(), applied["events"][0]["step"]
    assert events[step - 1] == {"type": "redacted", "seq": step, "step": step}
    assert (events[-1]["actor"], events[-1]["text"]) == (None, "Something unseen hits Ann for 4")
    assert (await ann.get())["awaiting"] == []


async def test_a_closed_combatant_shows_its_health_and_action_but_no_figures(gm):
    ann = await gm.invite("player", "ann")
    await gm.send(
        {"type": "damage", "target": "orc", "amount": 8}, {"type": "declare", "actor": "orc", "action": "dash"}
    )
    orc = (await ann.get())["combatants"][1]
    assert (orc["hp"], orc["health"], orc["action"]["name"], orc["action"]["due"]) == (None, "bloodied", "dash", 6)
    assert not {"max_hp", "defense", "sheet"} & orc.keys()


async def test_a_secret_declaration_shows_only_when_it_lands(gm):
    ann = await gm.invite("player", "ann")
    await gm.send({"type": "declare", "actor": "orc", "action": "spell", "target": "ann", "secret": True})
    action = (await ann.get())["combatants"][1]["action"]
    assert action == {"name": None, "target": None, "targets": [], "target_lost": False, "secret": True, "due": 8}
    assert (await ann.events())[-1]["text"] == "Orc declares a secret action, landing on 8"


async def test_a_player_whose_own_stats_are_closed_can_still_act_from_her_choices(gm):
    orc = await gm.invite("player", "orc")
    choices = (await orc.get("/choices"))["choices"]
    attack = next(choice for choice in choices if choice["label"].startswith("Attack"))
    assert attack["command"]["weapon"] == "spear" and attack["candidates"] == ["ann"]
    assert (await orc.send(attack["command"] | {"target": "ann"}))["events"][0]["due"] == attack["due"]


async def test_a_secret_sneak_attack_does_not_show_in_what_its_coop_has_left(api):
    pair = [{"id": id, "name": id, "side": "party", "class": id, "luck": 6} for id in ("fighter", "thief")]
    rat = {"id": "rat", "name": "Rat", "side": "foes", "hd": 1}
    coops = [{"coop": "pair", "members": ["fighter", "thief"]}]
    gm = await api.create({"name": "Rat", "ruleset": "coop", "combatants": [*pair, rat], "coops": coops})
    await gm.send({"type": "start", "dice": {"fighter": [3], "thief": [3]}})
    spectator, seen = await gm.invite("spectator"), []
    assert (await spectator.get())["coops"][0]["sneak_attacks_left"] == 1
    for sneak in (False, True):
        await gm.send({"type": "declare", "actor": "thief", "action": "attack", "secret": True, "sneak": sneak})
        state = await spectator.get()
        seen.append([state["coops"], state["combatants"], (await spectator.call("GET", "/advice")).body])
        await gm.send({"type": "undo"})
    assert seen[0] == seen[1]


async def test_an_open_stream_follows_its_token_from_one_role_to_another(gm, replica):
    helper, spectator, elsewhere = await gm.invite("gm"), await gm.invite("spectator"), await replica()

    async def hurt_the_lurker():
        await gm.send({"type": "damage", "target": "lurker", "amount": 1})
        return [json.dumps([await stream.message(), await stream.message()]) for stream in streams]

    async with AsyncExitStack() as stack:
        seats = (helper.through(elsewhere), spectator.through(elsewhere), helper)
        streams = [await stack.enter_async_context(seat.stream(state="true")) for seat in seats]
        for stream in streams:
            await stream.message()
        assert ["lurker" in frames for frames in await hurt_the_lurker()] == [True, False, True]
        for seat, role in ((helper, "player"), (spectator, "gm")):
            (await gm.call("PATCH", f"/tokens/{seat.token_id}", {"role": role})).ok()
        assert ["lurker" in frames for frames in await hurt_the_lurker()] == [False, True, False]


async def test_a_repeated_request_is_answered_for_the_role_that_its_token_has_now(gm):
    helper, once = await gm.invite("gm"), {"Idempotency-Key": "once"}
    blow = {"type": "damage", "target": "lurker", "amount": 1}
    assert b"lurker" in (await helper.attempt(blow, headers=once)).body
    await gm.call("PATCH", f"/tokens/{helper.token_id}", {"role": "spectator"})
    assert "lurker" not in json.dumps(await helper.send(blow, headers=once))


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_view_that_is_reused_is_the_view_that_would_be_made_afresh(system):
    rng = random.Random(0)
    fight = create(msgspec.convert(random_encounter(rng, system, "5e"), NewEncounter), seed_hash="").fight
    draws = 0
    for step in range(1, 400):
        state = json.loads(msgspec.json.encode(system_of(fight.ruleset).state(fight)))
        command = random_command(rng, state)
        if command["type"] not in ("undo", "redo", "end"):
            step_of_one = [msgspec.convert(command | {"optional": True}, Command)]
            played = play(fight, step_of_one, step=step, source=seeded("seed"), draws=draws)
            fight, draws = played.fight, played.draws
        afresh = replace(fight, combatants={id: replace(one) for id, one in fight.combatants.items()})
        assert public_state(fight) == public_state(afresh)
