"""The routes of campaigns."""

from upcount.api.routes.campaigns import changes, fights, library, lifecycle, party, stream, tokens, transfer, webhooks
from upcount.api.routing import Routes

routes = Routes(
    [
        *lifecycle.routes,
        *stream.routes,
        *changes.routes,
        *transfer.routes,
        *party.routes,
        *library.routes,
        *fights.routes,
        *tokens.routes,
        *webhooks.routes,
    ]
)
