"""What a sample keeps of a reply: all that was stored, and none of the wording that a later release may change."""

from tests.support.exports import outline

_OF_COMBAT = ("temp_hp", "incapacitated", "fate", "death_successes", "death_failures", "concentrating")


async def served_outline(api, path):
    """A refusal is kept as its status."""
    reply = await api.call("GET", path)
    if reply.status != 200:
        return reply.status
    return _state_outline(reply.json) if "head" in reply.json else reply.json


def _state_outline(state):
    kept = outline(state)
    for short, whole in zip(kept["combatants"], state["combatants"], strict=True):
        short |= {name: whole[name] for name in _OF_COMBAT if whole.get(name)}
        if whole.get("owed"):
            short["owed"] = [save["kind"] for save in whole["owed"]]
    return kept


def narrowed(now, then):
    """`now` without the fields that `then` lacks, since a later release may add some."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: narrowed(now[name], then[name]) for name in then if name in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(narrowed, now, then))
    return now
