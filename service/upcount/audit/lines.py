"""The JSON Lines that exports and backups share. They are a storage format.

A step's line holds its bytes just as the log does, since its hash is made from them.
"""

import io
import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any, Literal, NamedTuple

import msgspec
from msgspec import Raw, Struct

from upcount.encounters.large_json import TooManyEvents, decode_step
from upcount.log.entries import Entry, chain
from upcount_schemas.events import FORMAT, Step
from upcount_schemas.stored import limited
from upcount_schemas.values import MAX_STEP_EVENTS

_MAX_LINE_LENGTH = {"export": 64 * 2**20, "campaign": 64 * 2**20, "backup": 2**30}
"""An export may come from anyone, but a backup must take back whatever Redis held."""
_MAX_BLANK_LINES = 10_000
"""A file may have this many, and two more for each line that isn't blank."""
_WITHIN_LIMITS = limited(Step)
"""A file is input, so its sheets and rulesets meet the limits of a request, and have no field that isn't known here."""
_MAX_RESPELT_VALUES = 500_000
"""A step with more values than this must match its hash as written: respelling it takes too much memory."""

Kind = Literal["export", "campaign", "backup"]
_DESCRIPTIONS = {
    "export": "an export, for `upcount import`",
    "campaign": "a campaign's export, for `upcount campaign import`",
    "backup": "a backup, for `upcount restore`",
}
_ALTERED = "it was altered, if only by a tool that sorts keys or respells text"
_WRONG_ENCODING = "it was saved in another encoding than UTF-8, or damaged"


class BadLine(Exception):
    """A file can't be trusted from this line on. `step` is the step on that line, where there is one."""

    def __init__(self, line: int, fault: str, step: int | None = None) -> None:
        super().__init__(f"Line {line}{'' if step is None else f', step {step}'}: {fault}")
        self.line = line
        self.step = step


class NewerFormat(BadLine):
    def __init__(self, line: int, format: int) -> None:
        super().__init__(line, f"this is format {format}, and this Upcount reads up to {FORMAT}. Upgrade Upcount.")


class Line(NamedTuple):
    number: int
    text: str

    def read(self, shape: Any, step: int | None = None) -> Any:
        return _decode(self.text, shape, self.number, step)


class ChainedStep(NamedTuple):
    """A step whose hash follows from the step before, and the line that it is on."""

    line: int
    entry: Entry
    step: Step


class _CommonHeader(Struct):
    """The fields that the first line has in every format, past or future."""

    upcount: Kind
    format: int


class _StepLine(Struct, forbid_unknown_fields=True):
    hash: str
    step: Raw


def line_of(value: Struct) -> bytes:
    return msgspec.json.encode(value) + b"\n"


def step_line(entry: Entry) -> bytes:
    return line_of(_StepLine(entry.hash, Raw(entry.step)))


class Lines:
    """The lines of a file that aren't blank."""

    def __init__(self, text: IO[str], kind: Kind) -> None:
        self._text = text
        self._kind = kind
        self._number = 0
        self._not_blank = 0

    def __iter__(self) -> Iterator[Line]:
        longest = _MAX_LINE_LENGTH[self._kind]
        while text := self._text.readline(longest + 1):
            self._number += 1
            if len(text) > longest:
                raise BadLine(self._number, f"it is past the limit of {longest // 2**20} MB for a line.")
            if text := text.strip():
                self._not_blank += 1
                yield Line(self._number, text)
            elif self._number > 3 * self._not_blank + _MAX_BLANK_LINES:
                raise BadLine(self._number, f"the file is past the limit of {_MAX_BLANK_LINES:,} blank lines.")

    def take(self, wanted: str) -> Line:
        line = next(iter(self), None)
        if line is None:
            raise BadLine(self._number + 1, f"the file is cut off: it ends where {wanted} should be.")
        return line

    def finish(self) -> None:
        if line := next(iter(self), None):
            raise BadLine(line.number, "the file goes on past its stated end.")

    def header(self) -> Line:
        kind, line = self._kind, self.take("its header")
        try:
            header: _CommonHeader = line.read(_CommonHeader)
        except BadLine:
            wanted = f'one line of JSON that starts {{"upcount":"{kind}"'
            raise BadLine(line.number, f"this is not an Upcount {kind}, which begins with {wanted}.") from None
        if header.upcount != kind:
            raise BadLine(line.number, f"this is {_DESCRIPTIONS[header.upcount]}.")
        if header.format > FORMAT:
            raise NewerFormat(line.number, header.format)
        return line

    def log(self, version: int, head: str, shape: Any = Step) -> Iterator[ChainedStep]:
        """The steps of a log that is said to end at this version and head. Each is decoded as `shape`."""
        last = Entry(0, "", b"")
        while last.version < version:
            chained = _chained_step(
                self.take(f"step {last.version + 1} of a log that goes up to {version}"), last, shape
            )
            yield chained
            last = chained.entry
        if (last.version, last.hash) != (version, head):
            fault = "the log doesn't end on the version and head that its header states. One of the two was altered."
            raise BadLine(self._number, fault)


@contextmanager
def lines_in(file: IO[bytes], kind: Kind) -> Iterator[Lines]:
    """Read a file from its start, and leave it open."""
    file.seek(0)
    encoding = json.detect_encoding(file.read(4))
    file.seek(0)
    text = io.TextIOWrapper(file, encoding, errors="replace")
    try:
        yield Lines(text, kind)
    finally:
        text.detach()


def unchecked_step(line: Line) -> Step:
    """The step on this line, without checking its hash."""
    step: Step = _decode(bytes(line.read(_StepLine).step), Step, line.number, None)
    return step


def _chained_step(line: Line, last: Entry, shape: Any) -> ChainedStep:
    due = last.version + 1
    stated: _StepLine = line.read(_StepLine, due)
    body = bytes(stated.step)
    if chain(last.hash, body) != stated.hash and sum(map(body.count, b",[{")) <= _MAX_RESPELT_VALUES:
        # A JSON tool may have spaced or escaped it in its own way, so write it in ours before comparing hashes.
        body = msgspec.json.encode(_decode(body, Any, line.number, due))
    step: Step = _decode(body, shape, line.number, due)
    if shape is Step:
        _decode(body, _WITHIN_LIMITS, line.number, due)
    if step.step != due:
        raise BadLine(line.number, f"step {step.step} stands in its place. A line is missing, repeated or moved.", due)
    if chain(last.hash, body) != stated.hash:
        cause = _WRONG_ENCODING if "\ufffd" in line.text else _ALTERED
        raise BadLine(line.number, f"it doesn't match its hash, so {cause}.", due)
    if not step.events:
        raise BadLine(line.number, "it has no events.", due)
    return ChainedStep(line.number, Entry(step.version, stated.hash, body), step)


def _decode(text: str | bytes, shape: Any, line: int, step: int | None) -> Any:
    try:
        if isinstance(text, bytes) and shape in (Step, _WITHIN_LIMITS):
            return decode_step(text, shape)
        return msgspec.json.decode(text, type=shape)
    except msgspec.ValidationError as error:
        fault = f"it is damaged, or from a newer Upcount ({str(error)[:300]})."
    except msgspec.DecodeError as error:
        fault = f"it is damaged or cut off ({error})."
    except TooManyEvents:
        fault = f"it is past the limit of {MAX_STEP_EVENTS:,} events in a step."
    except RecursionError:
        fault = "it is nested too deeply."
    raise BadLine(line, fault, step)
