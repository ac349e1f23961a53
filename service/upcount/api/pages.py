"""The web table and the JavaScript client, served as files."""

from aiohttp import web

from upcount import assets
from upcount.api import table_files
from upcount.api.bodies import accepts_gzip
from upcount.encounters.rejection import Rejection

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
)
_FILE_HEADERS = {"Content-Security-Policy": _POLICY, "Referrer-Policy": "no-referrer", "Cache-Control": "no-cache"}
_FOR_GOOD = "public, max-age=31536000, immutable"


def add_to(app: web.Application) -> None:
    table = _Table()
    app.router.add_get("/", table.index)
    app.router.add_get("/static/{version}/{path:.+}", table.file)
    app.router.add_static("/table", assets.folder("table"))
    app.router.add_static("/js", assets.folder("js"))
    app.on_response_prepare.append(_harden)


class _Table:
    """Looks at the disk once for each load of the page, and not for each of its files."""

    def __init__(self) -> None:
        self._latest = table_files.current()

    async def index(self, request: web.Request) -> web.Response:
        self._latest = table_files.current()
        return _reply(request, self._latest.index, "no-cache")

    async def file(self, request: web.Request) -> web.Response:
        file = self._latest.files.get(request.match_info["path"])
        if file is None or request.match_info["version"] != self._latest.version:
            raise Rejection("not_found", "This version of Upcount has no such file. Reload the page.")
        return _reply(request, file, _FOR_GOOD)


def _reply(request: web.Request, file: table_files.File, caching: str) -> web.Response:
    headers = _FILE_HEADERS | {"Cache-Control": caching, "Vary": "Accept-Encoding"}
    if accepts_gzip(request):
        body, headers["Content-Encoding"] = file.gzipped, "gzip"
    else:
        body = file.text.encode()
    return web.Response(body=body, content_type=file.content_type, charset="utf-8", headers=headers)


async def _harden(request: web.Request, response: web.StreamResponse) -> None:
    headers = response.headers
    headers["X-Content-Type-Options"] = "nosniff"
    if isinstance(response, web.FileResponse):
        headers.update(_FILE_HEADERS)
    else:
        headers.setdefault("Cache-Control", "no-store")
