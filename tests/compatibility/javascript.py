"""The public names of the JavaScript client and of the Foundry module, which two scripts for Node list."""

import json
import subprocess
from pathlib import Path

from tests.clients.hosts import NODE
from tests.compatibility.checkout import ROOT


def facts(root=ROOT):
    for script in ("client.js", "foundry.js"):
        yield from json.loads(subprocess.check_output([NODE, Path(__file__).parent / script, root], timeout=600))
