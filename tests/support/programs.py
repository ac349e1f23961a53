"""What only some of the tests need of the machine."""

import os
import shutil

import pytest


def lacking(reason):
    """Skips the test, except under `.ci/run`, where every test must run."""
    (pytest.fail if os.environ.get("UPCOUNT_TEST_NO_SKIPS") else pytest.skip)(reason)


def program(*names):
    """The path of a program that goes by any of these names."""
    return next(filter(None, map(shutil.which, names)), None) or lacking(f"{names[0]} isn't on PATH")
