"""The checkout that `upcount` is imported from, which is another than the tests' while a release is being listed."""

from pathlib import Path

import upcount

ROOT = Path(upcount.__file__).parents[2]
