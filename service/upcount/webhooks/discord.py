"""A step as Discord messages. Names and notes are users' text, so none of it may format, link or ping."""

import re
from collections.abc import Iterable, Iterator

import msgspec
from yarl import URL

from upcount import __version__
from upcount_schemas.events import Event
from upcount_schemas.webhooks import Disabled

USER_AGENT = f"DiscordBot (https://upcount.invalid, {__version__})"
"""Discord requires this form. Upcount has no address of its own, so it gives one that is reserved for that purpose."""

_GONE = (401, 404, 410)
"""Discord's answers once a webhook's token is reset, or it is deleted."""

_LASTING = (400, 403, 405)
_BLOCKED_BY_CLOUDFLARE = 40333
_LONGEST_REASON = 200
_LIMIT = 2000
_SUPPRESS_EMBEDS = 1 << 2
_HOST = re.compile(r"(.+\.)?discord(app)?\.com")
_SPECIAL = re.compile(r"[\\*_~`|\[\]</]|:(?=\S)|^[-+#>]")
_PIECE = re.compile(r"\\.|@\u200b|.")


class ErrorBody(msgspec.Struct):
    """The body of one of Discord's errors."""

    code: int | None = None
    message: str = ""
    retry_after: float | None = None

    @property
    def reason(self) -> str | None:
        if self.code is None and self.retry_after is None:  # Some other server's JSON, which the GM isn't shown.
            return None
        message = " ".join(self.message.split())[:_LONGEST_REASON]
        return f"{message} (code {self.code})" if self.code else message or None

    def disables(self, status: int) -> Disabled | None:
        """Discord refuses the same request the same way each time. A proxy in front of it may relent."""
        if status in _GONE:
            return "gone"
        return "gave_up" if status in _LASTING and self.code not in (None, _BLOCKED_BY_CLOUDFLARE) else None


def read_error(body: bytes) -> ErrorBody:
    try:
        return msgspec.json.decode(body, type=ErrorBody)
    except ValueError:
        return ErrorBody()


def address(url: URL) -> URL:
    """Without `wait`, Discord doesn't say whether it kept a message. With no version, it gives waits in ms."""
    if _HOST.fullmatch(url.host or ""):
        url = url.with_path(re.sub(r"^/api(/v\d+)?/", "/api/v10/", url.path), keep_query=True)
    return url.update_query(wait="true")


def messages(events: Iterable[Event]) -> list[bytes]:
    contents: list[str] = []
    for line in (line for event in events if event.text for line in _lines(event)):
        if contents and _length(contents[-1]) + 1 + _length(line) <= _LIMIT:
            contents[-1] += f"\n{line}"
        else:
            contents.append(line)
    quiet = {"allowed_mentions": {"parse": ()}, "flags": _SUPPRESS_EMBEDS}
    return [msgspec.json.encode({"content": content, **quiet}) for content in contents]


def _lines(event: Event) -> Iterator[str]:
    """One line, so that a note can't pass for other events; several only where it is longer than a message."""
    text = " ".join((f"{event.moment}: {event.text}" if event.moment else event.text).split())
    line, length = "", 0
    for piece in _PIECE.findall(_SPECIAL.sub(r"\\\g<0>", text).replace("@", "@\u200b")):
        if length + _length(piece) > _LIMIT:
            yield line
            line, length = "…", 1  # which also keeps what follows from starting a heading or a list
        line, length = line + piece, length + _length(piece)
    yield line


def _length(text: str) -> int:
    """In UTF-16 units, the larger of the ways to count characters."""
    return len(text.encode("utf-16-le")) // 2
