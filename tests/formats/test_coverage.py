"""Every type of stored event, and every Redis key, is in some sample. docs/contributing.md says how to add one."""

import ast
import re
from pathlib import Path
from typing import get_args

import pytest

import upcount
from tests.formats.samples import FOLDER, logs_in
from upcount.campaigns import events as campaign_events
from upcount.log.keys import CHANGES_CHANNEL
from upcount.log.store import RECEIPT_KEYS
from upcount_schemas import events
from upcount_schemas.values import SystemName


def sampled_events(kind):
    logs = [logs_in(path) for path in FOLDER.glob("*/*.jsonl") if path.stem not in ("served", "requests")]
    steps = [line["step"] for some in logs for path, lines in some.items() if kind in path for line in lines]
    return [event for step in steps for event in step["events"]]


@pytest.mark.parametrize(("kind", "union"), [("encounters", events.Event), ("campaigns", campaign_events.Event)])
def test_every_type_of_event_has_a_sample(kind, union):
    stored = {event.__struct_config__.tag for event in get_args(union) if event is not events.Redacted}
    assert {event["type"] for event in sampled_events(kind)} == stored


def test_every_system_has_a_sample():
    sampled = {event["system"] for event in sampled_events("encounters") if event["type"] == "created"}
    assert sampled == set(get_args(SystemName))


def keys_in_the_source():
    """Each key that is written out whole, and each part that is given to `key` or `keys`."""
    found = set(RECEIPT_KEYS)
    for path in Path(upcount.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            match node:
                case ast.Call(func=ast.Name(id="key") | ast.Attribute(attr="key" | "keys"), args=[_, *parts]):
                    written = [part.values[0] if isinstance(part, ast.JoinedStr) else part for part in parts]
                    found |= {part.value.rstrip(":") for part in written if isinstance(part, ast.Constant)}
                case ast.Constant(value=str(text)) if re.fullmatch(r"upcount(:[\w-]+)+", text):
                    found.add(text)
    return found - {CHANGES_CHANNEL}


def test_every_key_has_a_sample():
    files = b"".join(path.read_bytes() for path in FOLDER.glob("*/data/redis/appendonlydir/*.incr.aof")).decode()
    keys = set(re.findall(r"^upcount:\S+", files, re.MULTILINE))
    assert {re.sub(r".*\}:|:[0-9a-f]{16}$", "", key) for key in keys} == keys_in_the_source()
    of_campaigns = {key.partition("}:")[2] for key in keys if key.startswith("upcount:campaign:")}
    assert of_campaigns >= {"log", "meta", "receipts"}
