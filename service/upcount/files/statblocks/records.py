"""Reaching into another tool's JSON or YAML, whose shape can't be trusted."""

from typing import Any

from upcount.files.statblocks.block import Paragraph, Section

_DEEPEST = 4


def at(record: Any, path: str) -> Any:
    """The value at a dotted path, or None."""
    for key in path.split("."):
        record = record.get(key) if isinstance(record, dict) else None
    return record


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def text_of(value: Any, depth: int = 0) -> str:
    """Any value as a stat block would print it. An object stands for its `name` or its `value`."""
    if value is None or isinstance(value, bool) or depth > _DEEPEST:
        return ""
    if isinstance(value, list):
        return "; ".join(filter(None, (text_of(item, depth + 1) for item in value)))
    if isinstance(value, dict):
        if "name" in value or "value" in value:
            return text_of(value.get("name", value.get("value")), depth + 1)
        return ", ".join(f"{key} {text_of(item, depth + 1)}" for key, item in value.items())
    return f"{value:g}" if isinstance(value, float) else str(value)


def text_at(record: Any, *paths: str) -> str:
    """The first of these that has any text."""
    return next(filter(None, (text_of(at(record, path)) for path in paths)), "")


def paragraphs_in(items: Any, section: Section) -> list[Paragraph]:
    """From a list of `{name, desc}`, or of `[name, desc]`."""
    pairs = (
        (text_of(item[:1]), text_of(item[1:]))
        if isinstance(item, list)
        else (text_at(item, "name"), text_at(item, "desc"))
        for item in listed(items)
    )
    return [Paragraph(section, name, text) for name, text in pairs if name or text]


def other_lines(record: Any, *paths: str) -> list[str]:
    """Labelled lines that no rule reads, for the notes."""
    found = ((path.split(".")[-1].replace("_", " ").capitalize(), text_at(record, path)) for path in paths)
    return [f"{label}: {text}" for label, text in found if text]
