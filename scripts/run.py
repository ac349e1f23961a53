#!/usr/bin/env python3
"""Run Upcount from a checkout, with nothing installed but Python 3.11 or newer.

    python3 scripts/run.py serve [OPTIONS]    or any other upcount command
    python3 scripts/run.py test [PYTEST OPTIONS]  on all cores; -n0 keeps it in one process
    python3 scripts/run.py bench [--short] [MEASURES]

What they need is installed in .venv, the first time and whenever the dependencies change.
"""

# Older Pythons must get as far as the message that says so: keep the syntax plain, and import only the library.
from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if sys.platform == "win32" else "bin")
PYTHON = BIN / ("python.exe" if sys.platform == "win32" else "python")
PIP_ZIPAPP = "https://bootstrap.pypa.io/pip/pip.pyz"
# The tests of one file share a browser or a service, so each file stays in one process.
ON_ALL_CORES = ("--numprocesses=auto", "--maxprocesses=8", "--dist=loadfile")
QUIETLY = ("--quiet", "--disable-pip-version-check")


def main(arguments: list[str]) -> NoReturn:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Upcount needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    if not arguments:
        sys.exit(__doc__)
    if arguments[0] not in ("test", "bench"):
        install(dev=False)
        become(BIN / "upcount", *arguments)
    install(dev=True)
    os.chdir(ROOT)
    if arguments[0] == "bench":
        become(PYTHON, "-m", "tests.bench", *arguments[1:])
    install_browser()
    # The tests start hundreds of processes. Where Python is told to write no bytecode, each would compile it all again.
    succeeds(PYTHON, "-m", "compileall", "service", "schemas", "clients/python")
    become(PYTHON, "-m", "pytest", *ON_ALL_CORES, *arguments[1:])


def install(*, dev: bool) -> None:
    stamp = VENV / ("upcount-dev.stamp" if dev else "upcount.stamp")
    wanted = fingerprint()
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    say(f"Installing Upcount{' and its test tools' if dev else ''} in {VENV}")
    if not succeeds(PYTHON, "-m", "pip", "--version"):
        make_venv()
    project = ".[dev]" if dev else "."
    if not succeeds(PYTHON, "-m", "pip", "install", *QUIETLY, "-c", "constraints.txt", "-e", project, show=True):
        sys.exit("The install failed; pip's reason is above. Run the same command to try again.")
    stamp.write_text(wanted)
    (VENV / "upcount.stamp").write_text(wanted)


def fingerprint() -> str:
    """Covers the checkout's path too, which an editable install records."""
    parts = [bytes(ROOT), (ROOT / "pyproject.toml").read_bytes(), (ROOT / "constraints.txt").read_bytes()]
    return hashlib.sha256(b"\0".join(parts)).hexdigest()


def make_venv() -> None:
    """Debian and Ubuntu ship Python without ensurepip, and often without pip, so there are three ways to get one."""
    if not PYTHON.exists():
        shutil.rmtree(VENV, ignore_errors=True)  # its Python may have been removed from under it
    if not succeeds(sys.executable, "-m", "venv", "--without-pip", VENV, show=True):
        sys.exit(f"Python couldn't make a virtual environment in {VENV}; its reason is above.")
    if not (
        succeeds(PYTHON, "-m", "ensurepip")
        or succeeds(sys.executable, "-m", "pip", "--python", PYTHON, "install", "pip")
        or download_pip()
    ):
        sys.exit(
            "This Python has no pip, and none could be downloaded. Check the network, or install Python's venv "
            "package (on Debian and Ubuntu: sudo apt install python3-venv), and run the same command again."
        )


def download_pip() -> bool:
    say(f"This Python has no pip; downloading {PIP_ZIPAPP}")
    with tempfile.TemporaryDirectory() as folder:
        zipapp = Path(folder) / "pip.pyz"
        try:
            with urllib.request.urlopen(PIP_ZIPAPP, timeout=60) as response:
                zipapp.write_bytes(response.read())
        except OSError as error:
            say(str(error))
            return False
        return succeeds(PYTHON, zipapp, "install", *QUIETLY, "--ignore-installed", "pip", show=True)


def install_browser() -> None:
    if os.environ.get("UPCOUNT_TEST_CHROMIUM") or shutil.which("chromium"):
        return
    if not succeeds(PYTHON, "-m", "playwright", "install", "chromium", show=True):
        say("The browser tests need Chromium, and its download failed. Put chromium on PATH to run them.")


def succeeds(*command: str | Path, show: bool = False) -> bool:
    """What is shown goes to stderr, as stdout belongs to the command that the user asked for."""
    output = sys.stderr if show else subprocess.DEVNULL
    try:
        return subprocess.call(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=output, stderr=output) == 0
    except OSError:
        return False


def become(*command: str | Path) -> NoReturn:
    """Replace this process, so that signals reach the command. Windows has no such call."""
    if sys.platform == "win32":
        sys.exit(subprocess.call(command))
    os.execv(command[0], [str(word) for word in command])


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
