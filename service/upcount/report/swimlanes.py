"""The fight as an SVG picture: a lane for each combatant, with time running to the right."""

import math
from collections.abc import Iterable, Iterator
from itertools import count, groupby
from typing import NamedTuple

from upcount.report.drawing import INK, LETTER, MUTED, PAPER, breadth, escaped, fitted, svg
from upcount.report.text import MOMENTS
from upcount_schemas.report import Lane, Mark, Report, Span, Swimlanes

_LONGEST_NAME = 116
_MARGIN = 14
_TOP = 34
_LANE = 46
_BAR = 22
_NARROWEST, _WIDEST = 1208, 6000
_BOLD = 1.2
_LINE, _STRIPE = "#e0d9c8", "#f7f3e9"
_RED, _GREEN, _BLUE, _VIOLET = "#b02a1e", "#1f7a47", "#1f6a8f", "#6436c4"
_COLORS = {"weapon": "#96600a", "spell": _VIOLET, "move": _BLUE, "other": MUTED, "secret": INK}
_MARKS = {
    "wound": (_RED, "▼", "wound"),
    "healing": (_GREEN, "▲", "healing"),
    "reaction": (_BLUE, "◆", "reaction"),
    "combat_move": (_VIOLET, "★", "Combat Move"),
    "save_made": (_GREEN, "✓", "save made"),
    "save_failed": (_RED, "✗", "save failed"),
}
_IDLE = {"down": (_RED, "down"), "incapacitated": (_VIOLET, "can't act")}
_CUT_SHORT = ("disrupted", "lost", "cancelled", "passed", "pending")


class _Axis(NamedTuple):
    left: int
    start: float
    end: float
    scale: float

    def x(self, at: float) -> float:
        return round(self.left + (max(at, self.start) - self.start) * self.scale, 1)


def picture(report: Report) -> str:
    swimlanes, names = report.swimlanes, {row.id: row.name for row in report.combatants}
    axis = _axis(swimlanes, _names_width(report) + _MARGIN)
    width, bottom = math.ceil(axis.x(axis.end)) + 30, _TOP + _LANE * len(swimlanes.lanes)
    parts = [*_named_lanes(report, width), *_grid(axis, swimlanes, bottom)]
    for place, lane in enumerate(swimlanes.lanes):
        parts += _lane(axis, lane, _TOP + place * _LANE, names)
    parts += _legend(swimlanes, bottom + 25)
    # A page that scrolls the picture needs the size of its names, to hold them in view.
    names_size = f'data-names-width="{_names_width(report)}" data-names-height="{bottom}" '
    return svg(width, bottom + 40, parts, title=f"Swimlanes of {report.name}", attributes=names_size)


def margin(report: Report) -> str:
    """The picture's left edge alone, for a page to hold in view while the rest scrolls."""
    width, height = _names_width(report), _TOP + _LANE * len(report.combatants)
    return svg(width, height, _named_lanes(report, width), title=None)


def _names_width(report: Report) -> int:
    longest = max((breadth(row.name) for row in report.combatants), default=0)
    return 20 + math.ceil(_BOLD * min(max(longest, 40), _LONGEST_NAME))


def _named_lanes(report: Report, width: int) -> Iterator[str]:
    yield f'<text x="12" y="22" fill="{MUTED}">{MOMENTS[report.swimlanes.unit].capitalize()}</text>'
    for place, row in enumerate(report.combatants):
        top = _TOP + place * _LANE
        if place % 2 == 0:
            yield f'<rect y="{top}" width="{width}" height="{_LANE}" fill="{_STRIPE}"/>'
        yield (
            f'<text x="12" y="{top + 30}" fill="{INK}" font-size="13" font-weight="600">'
            f"{escaped(fitted(row.name, _LONGEST_NAME))}<title>{escaped(row.name)}</title></text>"
        )


def _axis(swimlanes: Swimlanes, left: int) -> _Axis:
    """Wide enough to read a usual span, within bounds."""
    end = max(swimlanes.end, swimlanes.start + 1)
    lengths = sorted(span.end - span.start for lane in swimlanes.lanes for span in lane.spans if span.kind in _COLORS)
    usual = lengths[len(lengths) // 2] if lengths else 1
    whole = end - swimlanes.start
    width = min(max(whole / max(usual, 0.001) * 48, _NARROWEST - left), _WIDEST)
    return _Axis(left, swimlanes.start, end, width / whole)


def _grid(axis: _Axis, swimlanes: Swimlanes, bottom: int) -> Iterator[str]:
    room = max(32, LETTER * (len(str(int(axis.end))) + 2))
    step = next(size for power in count() for first in (1, 2, 5) if (size := first * 10**power) * axis.scale >= room)
    for at in range(math.ceil(axis.start / step) * step, int(axis.end) + 1, step):
        yield f'<path d="M{axis.x(at)} {_TOP - 6}V{bottom}" stroke="{_LINE}"/>'
        if at <= swimlanes.end:
            yield f'<text x="{axis.x(at)}" y="22" fill="{MUTED}" text-anchor="middle">{at}</text>'


def _lane(axis: _Axis, lane: Lane, top: int, names: dict[str, str]) -> Iterator[str]:
    for span in lane.spans:
        yield _span(axis, span, top + 17, names.get(span.target or ""))
    for at, marks in groupby(lane.marks, key=lambda mark: mark.at):
        yield f'<text x="{axis.x(at)}" y="{top + 13}" text-anchor="middle">{_marks(marks)}</text>'


def _span(axis: _Axis, span: Span, y: int, target: str | None) -> str:
    x, width = axis.x(span.start), round(max(axis.x(span.end) - axis.x(span.start) - 2, 1), 1)
    if span.kind in _IDLE:
        return (
            f'<path d="M{x} {y + _BAR // 2}h{width}" stroke="{_IDLE[span.kind][0]}" stroke-width="2" '
            f'stroke-dasharray="2 5"><title>{escaped(span.label)}</title></path>'
        )
    color = _COLORS[span.kind]
    solid = span.outcome in ("hit", "done")
    aimed = f"{span.label} → {target}" if target else span.label
    wordings = [f"{aimed}: {span.outcome}", f"{span.label}: {span.outcome}"] if span.outcome in _CUT_SHORT else [aimed]
    label = next((one for one in wordings if fitted(one, width - 8) == one), fitted(span.label, width - 6))
    return (
        f"<g><title>{escaped(aimed)}: {span.outcome}</title>"
        + _bar(x + 1, y, width, color, solid=solid, dashed=span.outcome in _CUT_SHORT)
        + f'<text x="{x + 6:.1f}" y="{y + 15}" fill="{"#fff" if solid else color}">{escaped(label)}</text></g>'
    )


def _bar(x: float, y: int, width: float, color: str, *, solid: bool, dashed: bool = False, height: int = _BAR) -> str:
    dashes = ' stroke-dasharray="4 3"' if dashed else ""
    paint = f'fill="{color if solid else PAPER}" stroke="{color}"{dashes}'
    return f'<rect x="{x:.1f}" y="{y}" width="{width}" height="{height}" rx="4" {paint}/>'


def _marks(marks: Iterable[Mark]) -> str:
    drawn = []
    for mark in marks:
        color, sign, words = _MARKS[mark.kind]
        drawn.append(f'<tspan fill="{color}">{sign}{mark.amount or ""}<title>{words}</title></tspan>')
    return " ".join(drawn)


def _legend(swimlanes: Swimlanes, y: int) -> Iterator[str]:
    """The legend, with only what the picture has."""
    spans = [span for lane in swimlanes.lanes for span in lane.spans]
    kinds: set[str] = {span.kind for span in spans if span.outcome != "passed"}
    kinds |= {mark.kind for lane in swimlanes.lanes for mark in lane.marks}
    outcomes = {span.outcome for span in spans}
    bars = [(color, kind, True, False) for kind, color in _COLORS.items() if kind in kinds]
    if "miss" in outcomes:
        bars.append((MUTED, "miss", False, False))
    if not outcomes.isdisjoint(_CUT_SHORT):
        bars.append((MUTED, "didn't land", False, True))
    signs = [sign for kind, sign in _MARKS.items() if kind in kinds]
    signs += [(color, "···", words) for kind, (color, words) in _IDLE.items() if kind in kinds]
    x = 12.0
    for color, words, solid, dashed in bars:
        yield _bar(x, y - 10, 18, color, solid=solid, dashed=dashed, height=12)
        yield f'<text x="{x + 24:.1f}" y="{y}" fill="{MUTED}">{words}</text>'
        x += 40 + len(words) * LETTER
    for color, sign, words in signs:
        yield f'<text x="{x:.1f}" y="{y}" fill="{MUTED}"><tspan fill="{color}">{sign}</tspan> {words}</text>'
        x += 32 + len(words) * LETTER
