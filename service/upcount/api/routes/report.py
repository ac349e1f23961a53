"""The report of a fight."""

from aiohttp import web
from msgspec import Struct

from upcount.api.access import context_of, service_of
from upcount.api.bodies import query_of
from upcount.api.routing import ENCOUNTER, Media, Routes
from upcount.encounters.worker import in_worker
from upcount.report.formats import FORMATS
from upcount.report.page import POLICY
from upcount.report.reading import report_of
from upcount_schemas.report import Report, ReportFormat

routes = Routes()

_REPLIES = (Report, *(Media(format.media_type) for name, format in FORMATS.items() if name != "json"))


class ReportQuery(Struct):
    format: ReportFormat = "json"


@routes.add("GET", f"{ENCOUNTER}/report", "seated", {200: _REPLIES}, query=ReportQuery)
async def get_report(request: web.Request) -> web.Response:
    """Each combatant's figures, and the swimlanes of the fight.

    Only steps in force count, and only as the caller's seat saw them. `svg` is the swimlanes alone.
    """
    _, seat, encounter = context_of(request)
    format = FORMATS[query_of(request, ReportQuery).format]
    report = await report_of(service_of(request).registry.archive, encounter.id, encounter.now, seat)
    headers = {
        "Content-Security-Policy": POLICY,
        "Content-Disposition": f'inline; filename="report-{encounter.id}.{format.extension}"',
    }
    text = await in_worker(format.write, report)
    return web.Response(text=text, content_type=format.media_type, headers=headers)
