"""What must hold of an encounter after a storm. Each check raises AssertionError."""

import json
from collections import Counter
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal


@dataclass
class Sent:
    """One step as its writer knows it. `mark` tells it from all others, except that undos and redos have no room
    for one. Its fate is `unknown` where a try went unanswered and no later one was acknowledged. If the last of those
    tries was refused, `refused_at` is when it was sent."""

    writer: str
    mark: str
    fate: Literal["acknowledged", "refused", "unknown"]
    events: list
    tries: int
    refused_at: str | None = None


@dataclass
class Evidence:
    """What was seen during the storm, and then read in the calm. `logs`, `streams` and `revised_at` are by role.

    A state is kept as its version and its `fingerprint`. `patches` counts those that came as a patch.
    """

    sent: list[Sent] = field(default_factory=list)
    streams: dict[str, list] = field(default_factory=dict)
    deliveries: list[tuple[str, dict]] = field(default_factory=list)
    served_states: list[tuple[int, int]] = field(default_factory=list)
    patches: int = 0
    logs: dict[str, list] = field(default_factory=dict)
    revised_at: dict[str, int] = field(default_factory=dict)
    replayed_states: dict[int, int] = field(default_factory=dict)

    @property
    def steps(self):
        return {step: list(events) for step, events in groupby(self.logs["gm"], lambda event: event["step"])}


def fingerprint(state):
    """A past version is served under the fight's latest name, so the name is left out."""
    return hash(json.dumps(state | {"name": None}, sort_keys=True))


def _marks(events):
    return [event["note"] for event in events if event["type"] == "noted" and event["note"].startswith("#")]


def the_log_has_no_gap(evidence):
    assert [event["seq"] for event in evidence.logs["gm"]] == list(range(1, len(evidence.logs["gm"]) + 1))


def every_acknowledged_step_is_there(evidence):
    steps = evidence.steps
    for sent in evidence.sent:
        if sent.fate == "acknowledged":
            assert steps.get(sent.events[0]["step"]) == sent.events, f"{sent} is not in the log as acknowledged"


def no_step_is_there_twice_or_after_a_refusal(evidence):
    allowed = Counter((sent.writer, sent.mark) for sent in evidence.sent if sent.fate != "refused")
    found = Counter(
        (events[0]["by"]["name"], next(iter(_marks(events)), events[0]["type"]))
        for step, events in evidence.steps.items()
        if step > 1
    )
    assert not found - allowed, f"too often in the log: {found - allowed}"


def no_repeat_of_a_step_that_is_there_was_refused(evidence):
    """Only a try that was held up, and decided after the refusal, may be there."""
    refused = {(sent.writer, sent.mark): sent.refused_at for sent in evidence.sent if sent.refused_at}
    for first, *_ in evidence.steps.values():
        assert first["at"] >= refused.get((first["by"].get("name"), first.get("note")), ""), f"refused: {first}"


def no_step_is_partial(evidence):
    """A writer puts the same mark before and after its command."""
    for step, events in evidence.steps.items():
        if step > 1 and events[0]["type"] not in ("undone", "redone"):
            assert _marks(events) == [events[0].get("note")] * 2, f"step {step} is partial: {events}"


def every_stream_has_the_whole_log_in_order(evidence):
    """What the GM has since taken back from a role is missing from a later read, so only its `seq` can be compared."""
    for role, log in evidence.logs.items():
        stream, revised = evidence.streams[role], evidence.revised_at[role]
        assert [event["seq"] for event in stream] == [event["seq"] for event in log], f"the {role}'s stream has a gap"
        assert stream[revised:] == log[revised:], f"the {role}'s stream differs from the log"


def the_receiver_has_the_whole_log_in_order(evidence):
    """A delivery may come again, but then with the same `webhook-id` and body."""
    first = {}
    for id, payload in evidence.deliveries:
        assert first.setdefault(id, payload) == payload, f"delivery {id} changed"
    assert [payload["events"] for payload in first.values()] == list(evidence.steps.values()), "deliveries differ"


def every_state_served_equals_a_replay_from_nothing(evidence):
    assert evidence.served_states
    for version, served in evidence.served_states:
        assert served == evidence.replayed_states[version], f"the state served at version {version} differs"


CHECKS = (
    the_log_has_no_gap,
    every_acknowledged_step_is_there,
    no_step_is_there_twice_or_after_a_refusal,
    no_repeat_of_a_step_that_is_there_was_refused,
    no_step_is_partial,
    every_stream_has_the_whole_log_in_order,
    the_receiver_has_the_whole_log_in_order,
    every_state_served_equals_a_replay_from_nothing,
)
