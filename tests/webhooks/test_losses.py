"""A webhook that asks only for lost hit points."""

from tests.support.api import START
from tests.support.waiting import until


async def test_a_bot_hears_of_lost_hit_points_by_one_filter(gm, receiver):
    await gm.post("/webhooks", {"url": receiver.url, "role": "gm", "events": ["losses", "ended"]})
    await gm.send(START, {"type": "damage", "target": "orc", "amount": 3})
    await gm.send({"type": "edit", "actor": "ann", "changes": {"defense": 15}})
    await gm.send({"type": "edit", "actor": "ann", "changes": {"hp": 19}}, {"type": "end"})

    async def both_arrived():
        return len(receiver.received) >= 2

    await until(both_arrived)
    heard = [(event["type"], event.get("losses")) for one in receiver.received for event in one.json["events"]]
    assert heard == [
        ("damaged", [{"target": "orc", "amount": 3, "hp": 12}]),
        ("edited", [{"target": "ann", "amount": 1, "hp": 19}]),
        ("ended", None),
    ]
