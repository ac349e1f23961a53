"""Getting a link onto a player's phone."""

import io

import segno
from aiohttp import web

from upcount.addresses import reachable_urls
from upcount.api.access import service_of
from upcount.api.bodies import body_of, reply
from upcount.api.routing import ENCOUNTER, Media, Routes
from upcount.encounters.worker import in_worker
from upcount_schemas.invites import Addresses, NewQrCode

routes = Routes()

_SVG = "image/svg+xml"


@routes.add("GET", f"{ENCOUNTER}/addresses", "gm", {200: Addresses})
async def list_addresses(request: web.Request) -> web.Response:
    """The addresses at which other devices can reach this service."""
    settings = service_of(request).settings
    return reply(Addresses(tuple(reachable_urls(settings.host, settings.port))))


@routes.add("POST", f"{ENCOUNTER}/qr-codes", "gm", {200: Media(_SVG)}, body=NewQrCode)
async def draw_qr_code(request: web.Request) -> web.Response:
    """Draw a link as a QR code, and store nothing. The link goes in the body because it holds a token."""
    wanted: NewQrCode = await body_of(request, NewQrCode)
    return web.Response(body=await in_worker(_picture, wanted.link), content_type=_SVG)


def _picture(link: str) -> bytes:
    picture = io.BytesIO()
    segno.make_qr(link, error="m").save(picture, kind="svg", light="white", omitsize=True)
    return picture.getvalue()
