"""One token for the whole campaign, which opens nothing else, and webhooks that hold in each fight."""

import json
import re

import pytest

from tests.support.api import Seat
from tests.support.campaigns import END, GHOUL, START, CampaignSeat, damage, new_campaign
from tests.support.waiting import until
from tests.webhooks.receiver import Receiver, caught_up, note
from upcount.api.routes import ROUTES
from upcount.api.routing import CAMPAIGN

OF_A_CAMPAIGN = [route for route in ROUTES if route.about == "campaign"]


def path_of(route):
    return re.sub(r"{\w+}", "1", route.path.removeprefix(CAMPAIGN))


@pytest.fixture
async def receiver():
    receiver = await Receiver().start()
    yield receiver
    await receiver.stop()


async def test_one_token_holds_in_every_fight_until_it_is_revoked(gm, replica):
    earlier = await gm.fight()
    player = (await gm.invite("player", "ann")).through(other := await replica())
    token_id = (await player.get("/me"))["id"]
    fight = await gm.open()
    await fight.send(START)
    assert await player.at(fight).get("/me") == await player.get("/me")
    await player.at(earlier).get()
    await player.at(fight).send({"type": "declare", "actor": "ann", "action": "move"})
    assert (await player.at(fight).attempt({"type": "declare", "actor": "bo", "action": "move"})).status == 403
    await gm.patch(f"/tokens/{token_id}", {"combatants": ["bo"]})
    await player.at(fight).send({"type": "declare", "actor": "bo", "action": "move"})
    async with player.at(fight).stream() as of_fight, player.stream() as of_campaign:
        await of_campaign.message()
        assert (await fight.call("DELETE", f"/tokens/{token_id}")).status == 204
        assert await of_fight.message() is None
        assert await of_campaign.message() is None
    for seat in (player, player.at(fight), player.at(earlier)):
        assert (await seat.through(other).call("GET")).status == 401


async def test_a_phone_follows_the_campaign_into_each_fight_and_out(gm, replica):
    player = (await gm.invite("player", "ann")).through(await replica())

    async with player.stream() as stream:

        async def until_it_shows(current, hp):
            while ((state := await stream.message())["current"], state["party"][0]["hp"]) != (current, hp):
                pass

        await until_it_shows(None, 20)
        fight = await gm.open()
        await until_it_shows(fight.id, 20)
        await fight.send(START, damage("ann", 4))
        await until_it_shows(fight.id, 16)
        await fight.send(END)
        await until_it_shows(None, 16)
        await gm.patch("/party/ann", {"hp": 17})
        await until_it_shows(None, 17)


async def test_a_token_opens_nothing_of_another_campaign(api, gm):
    rival, fight, lone = await new_campaign(api), await gm.open(), await api.create()
    for token in (rival.token, fight.opened["gm_token"], lone.token):
        outsider = CampaignSeat(api.http, gm.id, token)
        assert {(await outsider.call(route.method, path_of(route), {})).status for route in OF_A_CAMPAIGN} == {401}
    assert {(await seat.call("GET")).status for seat in (rival.at(fight), gm.at(lone))} == {401}
    for path, body in [("", None), ("/reinforcements", {"party": ["ann"]})]:
        assert (await rival.call("POST" if body else "DELETE", f"/encounters/{fight.id}{path}", body)).status == 404
    api.token = gm.token
    assert (await api.call("GET", "/v1/campaigns")).status == 403
    assert (await api.call("GET", "/v1/bestiary")).status == 200


@pytest.mark.parametrize("role", ["player", "spectator"])
async def test_players_learn_of_no_plan_monster_or_note(api, role):
    gm = await new_campaign(api, ruleset={"extends": "incrementing", "actions": {"marker": {"cost": 1}}})
    await gm.put("/monsters/marker", GHOUL | {"name": "Marker"})
    await gm.put("/abilities/marker", {"name": "Marker", "text": "marker"})
    await gm.put("/plans/marker", {"name": "Marker", "notes": "marker"})
    await gm.put("/party/spy", {"name": "Marker", "hidden": True})
    hexed = {"name": "hexed", "repeat_save": {"stat": "wis", "dc": 4321}}
    await gm.patch("/party/ann", {"notes": "marker", "kind": "marker", "conditions": [hexed]})
    await gm.patch("/party/bo", {"resources": {"marker": 1}})
    seat, fight = await gm.invite(role, *["ann"] * (role == "player")), await gm.open(party=["ann"])
    for route in OF_A_CAMPAIGN:
        if route.access == "gm":
            assert (await seat.call(route.method, path_of(route), {})).status == 403
    assert (await seat.call("GET", version=1)).status == 403
    seen = [await seat.call("GET", path) for path in ("", "/me", "/party/ann", "/party/bo", "/party/spy")]
    async with seat.stream() as stream:
        assert await stream.message() == seen[0].json
    assert not [reply for reply in seen if re.search(rb"(?i)marker|\b4321\b", reply.body)]
    assert seen[2].json.get("hp") == (20 if role == "player" else None)

    def join(id):
        return {"type": "join", "combatant": {"from": id, "side": "foes"}}

    assert len({(await seat.at(fight).attempt(join(id))).status for id in ("marker", "absent")}) == 1
    assert (await fight.send(join("marker")))["events"][0]["sheet"]["hp"] == 22


async def test_all_that_a_second_gm_made_falls_with_its_token(api, gm, receiver):
    second = await gm.invite("gm")
    third, player = await second.invite("gm"), await second.invite("player", "ann")
    fight = await second.open()
    local = await fight.invite("gm")
    fork = await fight.post("/forks", {"version": 1})
    await second.post("/webhooks", {"url": receiver.url})
    await fight.post("/webhooks", {"url": receiver.url})
    assert len((await gm.at(fight).get("/webhooks"))["webhooks"]) == 2
    await gm.delete(f"/tokens/{second.token_id}")
    made = [Seat(api.http, one["id"], one["gm_token"]) for one in (fight.opened, fork)]
    assert {(await seat.call("GET")).status for seat in (*made, local, third, third.at(fight), fight)} == {401}
    assert await gm.get("/webhooks") == await gm.at(fight).get("/webhooks") == {"webhooks": []}
    await player.at(fight).get()


async def test_only_the_campaigns_gm_changes_its_tokens_and_deletes_its_fights(api, gm):
    player, fight = await gm.invite("player", "ann"), await gm.open()
    guest = Seat(api.http, fight.id, fight.opened["gm_token"])
    assert (await guest.call("DELETE", f"/tokens/{player.token_id}")).status == 403
    assert {(await seat.call("DELETE")).status for seat in (guest, player.at(fight))} == {403}
    assert (await (await new_campaign(api)).at(fight).call("DELETE")).status == 403
    assert (await guest.call("PATCH", f"/tokens/{player.token_id}", {"role": "gm"})).status == 403
    assert (await fight.call("DELETE")).status == 204


async def test_a_webhook_gets_each_fights_steps_from_when_it_was_added(gm, receiver):
    first = await gm.open()
    added = await gm.post("/webhooks", {"url": receiver.url})
    step = await note(first)
    await first.send(START, END)
    second = await gm.open()
    await receiver.first(3)
    got = {(one.json["encounter"], one.json["step"]) for one in receiver.received}
    assert got == {(first.id, step), (first.id, step + 1), (second.id, 1)}
    assert "cursed" not in json.dumps([one.json for one in receiver.received])
    path = f"/webhooks/{added['id']}"

    async def recorded():
        return len((await gm.get(f"{path}/deliveries"))["deliveries"]) == 3

    await until(recorded)
    assert (await gm.get("/webhooks"))["webhooks"][0]["delivered"] == second.opened["version"]
    await gm.post(f"{path}/redeliver", {"step": 1})
    await receiver.first(4)
    await gm.delete(path)
    assert [(await seat.get("/webhooks"))["webhooks"] for seat in (gm, first, second)] == [[]] * 3


async def test_restoring_a_campaign_delivers_nothing_again(gm, receiver):
    await gm.post("/webhooks", {"url": receiver.url})
    fight = await gm.open()
    await caught_up(fight)
    await gm.delete()
    await gm.post("/restore", None)
    step = await note(fight)
    await caught_up(fight)
    assert receiver.steps == [1, step]


async def test_a_deleted_campaign_opens_to_nobody_until_it_is_restored(api, gm, redis):
    player, fight = await gm.invite("player", "ann"), await gm.fight(damage("ann", 3))
    await gm.delete()
    assert [(await seat.call("GET")).status for seat in (gm, player, player.at(fight))] == [404, 404, 401]
    assert (await api.get("/v1/campaigns"))["campaigns"] == []
    assert [row["id"] for row in (await api.get("/v1/campaigns", deleted="true"))["campaigns"]] == [gm.id]
    assert (await player.call("POST", "/restore")).status == 403
    await gm.post("/restore", None)
    assert (await player.hp())["ann"] == 17
    await player.at(fight).get()

    assert (await gm.call("DELETE", forever="true")).status == 403
    assert (await api.call("DELETE", gm.base, forever="true")).status == 204
    assert [name async for name in redis.scan_iter("*")] == []


@pytest.mark.parametrize("forks", [1, 3])
async def test_deleting_a_fight_hides_none_of_its_forks_from_a_revocation(api, gm, forks):
    second = await gm.invite("gm")
    chain = [await second.open()]
    for _ in range(forks):
        made = await chain[-1].post("/forks", {"version": 1})
        chain.append(Seat(api.http, made["id"], made["gm_token"]))
    for seat in chain[:-1]:
        (await api.call("DELETE", seat.base)).ok()
    await chain[-1].get()
    await gm.delete(f"/tokens/{second.token_id}")
    assert (await chain[-1].call("GET")).status == 401


async def test_a_fight_names_its_campaign_only_to_tokens_that_open_it(api, gm):
    """The table asks the campaign for links and plans wherever one is named."""
    fight = await gm.open()
    own = Seat(api.http, fight.id, fight.opened["gm_token"])
    seats = [fight, (await gm.invite("player", "ann")).at(fight), Seat(api.http, fight.id, api.token), own]
    seats.append(await own.invite("spectator"))
    assert [(await seat.get("/me")).get("campaign") for seat in seats] == [gm.id] * 3 + [None] * 2
