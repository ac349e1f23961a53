"""The heaviest request that each route's limits allow, in families that share a fight or a campaign.

A family is a coroutine that takes a `Sender`. Every route is timed by a family, or is listed in `LIGHT`.
"""

LIGHT = {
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
