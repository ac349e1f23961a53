"""The samples of stored data. Never make one again: where its test fails, the code has broken what people have."""

import shutil
from pathlib import Path

from tests.support.exports import parsed
from upcount.audit import backup
from upcount.embedded import directory, find_server

FOLDER = Path(__file__).parent


def lines_of(path):
    return parsed(path.read_bytes())


def logs_in(path):
    """The lines of each log in a backup or an export, by its path in the API."""
    logs = {}
    for line in lines_of(path):
        if "head" in line:
            kind = "campaigns" if "campaign" in (line.get("type"), line.get("upcount")) else "encounters"
            steps = logs[f"/v1/{kind}/{line.get('id') or line.get('encounter') or line['campaign']}"] = []
        elif "step" in line:
            steps.append(line)
    return logs


async def restore(api, sample):
    with (sample / "backup.jsonl").open("rb") as file:
        await backup.restore(api.service.registry.log, file, backup.check(file))


def copy_of_data(sample, tmp_path):
    data_dir = Path(shutil.copytree(sample / "data", tmp_path / "data"))
    writer = directory.last_writer(data_dir / "redis")
    assert str(writer) == "Redis 7.0.15"
    if not find_server().reads(writer):  # Valkey, which reads Redis 7.0's files too, though it isn't trusted to
        (data_dir / "redis" / "server.json").unlink()
    return data_dir
