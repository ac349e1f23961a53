"""How long another table waits beside the heaviest request that each route's limits allow.

Requests come in families that share a fight or a campaign. A family is a coroutine that takes a `Sender`.
"""

import asyncio

from tests.bench.heaviest.campaign import library, party
from tests.bench.heaviest.crowd import ability_crowd, coop_crowd, count_crowd, large_events
from tests.bench.heaviest.long_log import long_log
from tests.bench.heaviest.others import bodies, built_in, seats
from tests.bench.heaviest.sender import ROUTES, Unavailable, sender_to
from tests.bench.rig import Row
from tests.bench.stalls import STALL_LIMIT

_IN_BOTH = {
    "a fight of 500 with weapons": (count_crowd, coop_crowd),
    "a long log": (long_log,),
    "large bodies, 1,000 tokens and what is built in": (bodies, seats, built_in),
}
_SINCE_THE_RELEASE = {
    "a fight of 500 with abilities": (ability_crowd,),
    "a full campaign": (library, party),
    "a log of very large events": (large_events,),
}

_LIGHT = {
    **dict.fromkeys(
        ("get_health", "get_readiness", "list_addresses", "list_campaign_addresses"), "it reads nothing of any size"
    ),
    **dict.fromkeys(
        ("get_ruleset", "get_game", "read_built_in_monster", "get_foundry_manifest"), "it reads one small built-in item"
    ),
    **dict.fromkeys(
        ("get_campaign_monster", "get_campaign_ability", "get_plan"), "it sends one item's bytes as they are stored"
    ),
    **dict.fromkeys(("get_seat", "get_campaign_seat"), "it reads one seat"),
}
"""By the handler's name: why no request to it can take long, once its fight or campaign is loaded."""


async def heaviest(rig):
    """It fails if a route is neither timed nor listed as light."""
    ours, timed = await _stalls(rig, _IN_BOTH | _SINCE_THE_RELEASE, is_release=False)
    if unlisted := ROUTES.keys() ^ (timed | _LIGHT.keys()):
        raise RuntimeError(f"Time the heaviest request of each, or say why it is light: {sorted(unlisted)}")
    theirs, _ = await _stalls(rig.release, _IN_BOTH, is_release=True)
    return [
        Row(
            f"Another table's slowest command beside any request: {about}",
            _shown(worst),
            f"{_shown(theirs[about])}, release 1.0.0" if about in theirs else "",
            "",
            f"≤ {STALL_LIMIT} ms",
            worst.slowest <= STALL_LIMIT,
        )
        for about, worst in ours.items()
    ]


async def _stalls(rig, groups, *, is_release):
    """The worst stall of each group, and the routes that were timed. Every stall goes to standard error."""
    worst = {}
    async with sender_to(rig, is_release=is_release) as send:
        for about, families in groups.items():
            send.stalls = []
            for family in families:
                try:
                    await family(send)
                except Unavailable as error:
                    if not is_release:
                        raise
                    rig.say(f"  The rest of {family.__name__} is left out: {error}")
                    await asyncio.sleep(1)
            worst[about] = max(send.stalls)
            rig.say(f"  {'Release 1.0.0' if is_release else 'Upcount'}, {about}:")
            for stall in send.stalls:
                rig.say(f"  {stall.slowest:7,.0f} ms  {stall.what}")
    return worst, send.routes


def _shown(stall):
    return f"{stall.slowest:,.0f} ms ({stall.what})"
