"""Each method reaches its route, and each refusal has its class."""

import pytest

from tests.clients.proxy import Proxy
from tests.clients.watch import CRYPT, START, everywhere, note
from tests.support.waiting import until
from tests.webhooks.receiver import Receiver
from upcount_client import Conflict, Forbidden, InvalidRequest, NotFound, Refused, Unauthorized, Unreachable, Upcount
from upcount_schemas.encounters import Applied
from upcount_schemas.events import Noted


async def test_encounters_are_created_listed_over_pages_and_deleted(connect, served):
    upcount = connect(f"{served.url}/", f"{served.admin_key}\n")
    ids = [(await upcount.create(CRYPT)).id for _ in range(4)]
    await upcount.encounter(ids[1]).send(START)
    await upcount.delete(ids[2])

    assert [one.id async for one in upcount.list(page_size=2) if one.id in ids] == [ids[3], ids[1], ids[0]]
    assert [one.id async for one in upcount.list(status="running") if one.id in ids] == [ids[1]]
    with pytest.raises(NotFound):
        await upcount.delete(ids[2])


async def test_the_presets_need_no_token(connect, served):
    assert {"incrementing", "coop"} <= {ruleset.name for ruleset in await connect(served.url).rulesets()}


@everywhere
async def test_a_step_takes_every_option(fight, opened):
    preview = await fight.send([note("a"), note("b")], dry_run=True)
    assert [event.note for event in preview.events] == ["a", "b"]
    assert (await fight.state()).version == opened.version

    options = {"if_match": opened.version, "minimal": True, "idempotency_key": "once"}
    applied = await fight.send(note("Ærin’s 🎲"), **options)
    assert (applied.version, applied.state, applied.events[0].note) == (opened.version + 1, None, "Ærin’s 🎲")
    assert await fight.send(note("Ærin’s 🎲"), **options) == applied

    with pytest.raises(Conflict) as stale:
        await fight.send(note("late"), if_match=opened.version)
    assert stale.value.status == 412


async def test_the_past_is_read_by_version_and_over_pages(fight, opened, proxy):
    applied = await fight.send([START, *map(note, "abcde")])

    assert (await fight.state(opened.version)).status == "setup"
    assert [event async for event in fight.events(after=opened.version, page_size=2)] == list(applied.events)
    assert sum("/events" in path for _, path in proxy.requests) > 2
    assert [event.seq async for event in fight.events()] == list(range(1, applied.version + 1))


async def test_choices_are_sent_as_they_come(fight):
    started = await fight.send((await fight.choices()).next.commands)
    assert started.state.status == "running"
    assert (await fight.choices("skeleton")).actor == "skeleton"


async def test_a_fight_is_reported_and_simulated(fight):
    await fight.send(START)
    assert [figures.id for figures in (await fight.report()).combatants] == ["fighter", "skeleton"]
    assert (await fight.report_as("svg")).startswith("<svg")
    assert (await fight.simulate({"runs": 5})).runs == 5


async def test_advice_is_for_the_side_asked(connect, served):
    upcount = connect(served.url, served.admin_key)
    party = [{"name": name, "side": "us & ours", "class": name, "luck": 12} for name in ("Fighter", "Thief")]
    orc = {"name": "Orc", "side": "orcs", "hd": 1}
    opened = await upcount.create({"name": "Orcs", "ruleset": "coop", "combatants": [*party, orc]})
    fight = upcount.encounter(opened.id)
    await fight.send({"type": "start"})

    advice = await fight.advice("us & ours")
    assert {member for pool in advice.splits[0].pools for member in pool.members} == {"fighter", "thief"}


@everywhere
async def test_a_token_is_issued_changed_carried_to_the_next_fight_and_revoked(connect, served, fight):
    issued = await fight.issue_token({"role": "spectator", "name": "Phone"})
    await fight.change_token(issued.id, {"role": "player", "combatants": ["fighter"]})
    assert issued.id in [seat.id for seat in await fight.tokens()]

    following = await fight.next({"name": "The tomb", "keep": ["fighter"]})
    phone = connect(served.url, issued.token).encounter(following.id)
    seat = await phone.me()
    assert (seat.role, seat.combatants) == ("player", ("fighter",))

    await fight.revoke_token(issued.id)
    with pytest.raises(Unauthorized):
        await phone.me()


@everywhere
async def test_a_fight_is_forked_exported_and_imported_once(connect, proxy, served, direct, fight, opened, tmp_path):
    applied = await fight.send([START, note("Ærin’s 🎲")])
    file = tmp_path / "fight.jsonl"
    file.write_bytes(b"".join([piece async for piece in fight.export()]))
    before = [one.id async for one in direct.list()]

    proxy.allowances = [0]
    fork = await fight.fork(opened.version)
    proxy.allowances = [0]
    copy = await connect(proxy.url, served.admin_key).import_encounter(file)

    assert [one.id async for one in direct.list()] == [copy.id, fork.id, *before]
    assert fork.state.status == "setup"
    assert applied.events[-1] in [event async for event in direct.encounter(copy.id).events()]


async def test_python_never_takes_a_cut_export_for_whole(served, proxy, gm):
    await gm.send(note("x" * 4000))
    proxy.allowances = [3000]
    async with Upcount(proxy.url, served.admin_key) as upcount:
        with pytest.raises(Unreachable):
            [piece async for piece in upcount.encounter(gm.id).export()]


async def test_a_webhook_is_added_once_redelivered_and_deleted(connect, replica):
    api, receiver = await replica(webhook_allow_private=True), await Receiver().start()
    async with Proxy(api.url) as proxy:
        fight = connect(proxy.url, api.token).encounter((await api.create()).id)
        proxy.allowances = [0]
        added = await fight.add_webhook({"url": receiver.url, "after": 0})
        assert [webhook.id for webhook in await fight.webhooks()] == [added.id]
        await until(lambda: fight.deliveries(added.id))

        assert (await fight.redeliver(added.id, step=1)).url == receiver.url
        await receiver.first(2)
        assert (await fight.deliveries(added.id))[0].id == receiver.received[1].id
        await fight.delete_webhook(added.id)
        assert await fight.webhooks() == ()
    await receiver.stop()


@everywhere
async def test_refusals_are_typed_and_not_retried(connect, proxy, served, fight, gm):
    with pytest.raises(Refused) as refused:
        await fight.send([START, {"type": "damage", "target": "nobody", "amount": 1}])
    assert (refused.value.status, refused.value.code, refused.value.index) == (422, "unknown_combatant", 1)
    assert "nobody" in refused.value.detail

    with pytest.raises(InvalidRequest, match="txet"):
        await fight.send({"type": "note", "text": "a", "txet": "b"})
    with pytest.raises(Conflict):
        await fight.send([START, note("a") | {"expect": {"count": 99}}])
    with pytest.raises(Unauthorized):
        await connect(proxy.url, served.admin_key).encounter(gm.id, "").state()
    with pytest.raises(Forbidden):
        await connect(proxy.url, (await gm.issue_token({"role": "spectator"})).token).encounter(gm.id).send(START)
    with pytest.raises(NotFound):
        await connect(proxy.url, served.admin_key).encounter(f"{gm.id}/me?").state()
    assert len(proxy.requests) == 6


async def test_a_body_past_the_limit_is_refused(connect, served, opened):
    with pytest.raises(InvalidRequest) as refused:
        await connect(served.url, opened.gm_token).encounter(opened.id).send(note("x" * 2**20))
    assert refused.value.status == 413


async def test_python_sends_a_raw_body_and_reads_a_reply_as_it_comes(gm):
    body, headers = b'{"type": "note", "text": "raw"}', {"Content-Type": "application/json"}
    applied = await gm.request("POST", "/commands", Applied, body=body, headers=headers)
    assert isinstance(applied.events[0], Noted)

    async with gm.open("GET", "/stream", query={"after": applied.version - 1}) as response:
        assert await response.content.readuntil(b'"raw"')


async def test_joined_steps_are_previewed_and_undone_as_one_and_a_fork_is_named(fight):
    started = await fight.send(START)
    await fight.send({"type": "damage", "target": "skeleton", "amount": 1}, continues=started.version)
    assert (await fight.undo_preview()).undo is not None
    assert (await fight.send({"type": "undo"})).state.status == "setup"
    assert (await fight.fork(started.version, name="What if")).state.name == "What if"


async def test_the_bestiary_and_spells_are_searched_over_pages(connect, served):
    upcount = connect(served.url, served.admin_key)
    dragons = [one async for one in upcount.bestiary(q="red dragon", game="5e", min_level=10, limit=1)]
    assert len(dragons) > 1 and all(one.level >= 10 for one in dragons)
    assert (await upcount.monster(dragons[0].id)).name == dragons[0].name
    fireball, *_ = [one async for one in upcount.spells(q="fireball", game="5e", dc=17)]
    assert fireball.ability.save.dc == 17


async def test_a_file_is_drafted_and_checked(connect, served):
    upcount = connect(served.url, served.admin_key)
    draft = await upcount.draft("orcs.csv", b"Name,Side,HP\nOrc,orcs,9\n", ruleset="incrementing")
    assert [(one.name, one.hp) for one in draft.combatants] == [("Orc", 9)]
    checked = await upcount.check_draft({"ruleset": "coop", "combatants": [{"name": "A", "side": "a", "hp": "x"}]})
    assert [problem.index for problem in checked.problems] == [0]
