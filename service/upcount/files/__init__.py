"""The one place that reads people's files, from their bytes and their name: encounters, rosters and stat blocks.

No format decides what a value is. Each gives a tree of text that remembers where it stood, and the contract's structs
say what belongs there. So `side: no` is a side called "no", `hidden: no` is false, and a fault is told with its line.
"""

from upcount.files.checks import prepare_draft, with_convert_stats
from upcount.files.reading import (
    MAX_FILE_BYTES,
    Scenario,
    ScenarioStep,
    read_encounter,
    read_monsters,
    read_ruleset,
    read_scenarios,
)
from upcount.files.worker import check_draft_in_worker, read_draft_in_worker, read_monsters_in_worker
from upcount.files.written import BadFile, TooLarge

__all__ = [
    "MAX_FILE_BYTES",
    "BadFile",
    "Scenario",
    "ScenarioStep",
    "TooLarge",
    "check_draft_in_worker",
    "prepare_draft",
    "read_draft_in_worker",
    "read_encounter",
    "read_monsters",
    "read_monsters_in_worker",
    "read_ruleset",
    "read_scenarios",
    "with_convert_stats",
]
