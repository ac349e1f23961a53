import subprocess
import sys
from pathlib import Path

import pytest

from tests.bench.rig import has_release


@pytest.mark.skipif(not has_release(), reason="the benchmark needs the history of a full git clone")
def test_the_benchmark_still_runs(tmp_path):
    command = [sys.executable, "-m", "tests.bench", "--smoke", "--dir", tmp_path]
    run = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, encoding="utf-8", timeout=600)
    assert run.returncode == 0, run.stderr
    assert sum(line.endswith(("| met |", "| **missed** |")) for line in run.stdout.splitlines()) == 45
