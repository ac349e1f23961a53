"""Makes a sample of all that a running service has stored, and of what it served from that.

    python -m tests.formats.record URL DATA_DIR NEW_FOLDER TOKEN...

The service must be idle, on its embedded Redis. To record another release, put its packages first on PYTHONPATH.
"""

import asyncio
import json
import shutil
import subprocess
import sys
from pathlib import Path

import aiohttp

from tests.formats.outlines import served_outline
from tests.support.api import Api
from tests.support.exports import parsed, version_of

_LIBRARY = ("monsters", "abilities", "plans")
_NO_CHANGE = {"type": "heal", "target": "nobody", "amount": 1, "optional": True}


async def record(url, data_dir, folder, tokens):
    folder.mkdir()
    async with aiohttp.ClientSession(url) as http:
        api = Api(http, (data_dir / "admin-key").read_text().strip())
        requests = await _send_keyed_requests(api)
        fights, campaigns = await _paths(api, "encounters"), await _paths(api, "campaigns")
        reads = [(api.token, "/v1/encounters")]
        for path in fights + campaigns:
            export = (await api.call("GET", f"{path}/export")).body
            if path in campaigns or "campaign" not in await api.get(f"{path}/me"):
                (folder / f"export-{path.rpartition('/')[2]}.jsonl").write_bytes(export)
            parts = _fight_parts(export) if path in fights else await _campaign_parts(api, path)
            reads += [(api.token, path + part) for part in ("", "/tokens", "/webhooks", *parts)]
            for token in tokens:  # one that was revoked is refused where it was made, and its text says where
                if token.split("_")[1] in path or (await Api(http, token).call("GET", f"{path}/me")).status == 200:
                    reads.append((token, f"{path}/me"))
        replies = [[token, path, await served_outline(Api(http, token), path)] for token, path in reads]
    _write_lines(folder / "requests.jsonl", requests)
    _write_lines(folder / "served.jsonl", [[None if token == api.token else token, *rest] for token, *rest in replies])
    _copy_storage(data_dir, folder)


async def _send_keyed_requests(api):
    """Each kind of receipt: of a creation, of a step, of no change, and of a campaign's change."""
    fight = (await _paths(api, "encounters"))[0]
    requests = [("POST", "/v1/encounters", {"name": "Made once", "ruleset": "coop"})]
    for command in ({"type": "note", "text": "Sent once"}, *[_NO_CHANGE] * 3):
        requests.append(("POST", f"{fight}/commands", command))
    requests += [("PATCH", path, {"name": "Renamed once"}) for path in await _paths(api, "campaigns")]
    sent = []
    for key, (method, path, body) in enumerate(requests):
        request = (method, path, body, {"Idempotency-Key": f"sample {key}"})
        reply = (await api.call(*request)).ok()
        sent.append([request, {name: reply[name] for name in ("id", "version", "gm_token") if name in reply}])
    return sent


async def _paths(api, kind):
    """Release 1.0.0 has no campaigns."""
    reply = await api.call("GET", f"/v1/{kind}")
    return [] if reply.status == 404 else [f"/v1/{kind}/{row['id']}" for row in reply.ok()[kind]]


def _fight_parts(export):
    return [f"?version={version_of(line)}" for line in parsed(export)[1:-1]]


async def _campaign_parts(api, path):
    items = [f"/{kind}/{row['id']}" for kind in _LIBRARY for row in (await api.get(f"{path}/{kind}"))[kind]]
    return ["/encounters", "/figures", *items]


def _write_lines(path, values):
    path.write_text("".join(json.dumps(value, separators=(",", ":")) + "\n" for value in values), newline="\n")


def _copy_storage(data_dir, folder):
    backup = [sys.executable, "-m", "upcount", "backup", folder / "backup.jsonl", "--data-dir", data_dir]
    subprocess.run(backup, check=True)
    shutil.copytree(data_dir, folder / "data", ignore=shutil.ignore_patterns("*.log", "*.lock", "*.sock", "running"))


if __name__ == "__main__":
    url, data_dir, folder, *tokens = sys.argv[1:]
    asyncio.run(record(url, Path(data_dir), Path(folder), tokens))
