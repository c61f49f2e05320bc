"""Runs a release through `tests.history`, and archives its data, a backup and its replies.

    git worktree add ../release b02c063 && (cd ../release && uv sync)
    python -m tests.upgrade.generate_fixture ../release

The archive is named for the format that the release wrote.
"""

import json
import os
import shutil
import sys
import tarfile
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.history import capture_replies, create_history, fetch_reply
from tests.installation import Installation, wait_until
from tests.recovery import create_backup


def generate_fixture(checkout, directory):
    """Fill `directory`, and return the format of the data."""
    packages = [checkout / "cli", checkout / "core", checkout / "gateway"]
    packages += checkout.glob("services/*")
    os.environ["PYTHONPATH"] = os.pathsep.join(map(str, packages))
    os.environ["DROLLERY_SNAPSHOT_SECONDS"] = "2"
    with Installation(directory / "data", "--no-models") as installation:
        history = create_history(installation)
        wait_until(lambda: not any(directory.glob(f"data/blobs/*/*/{history.ids['erased']}/*/*")))
        replies = capture_replies(installation, history)
        create_backup(installation, directory / "backups")
        for request, reply in replies.items():
            assert fetch_reply(installation, history, request) == reply, request
        with installation.open_database() as database:
            data_format = database["format"].find_one()["version"]
    # After a clean shutdown the checkpoint holds everything, and the journal takes 300 MB.
    for name in ("logs", "mongodb/journal"):
        shutil.rmtree(directory / "data" / name)
    recording = {"time": datetime.now(UTC).isoformat(), "history": asdict(history)}
    (directory / "recording.json").write_text(json.dumps(recording | {"replies": replies}))
    return data_format


def remove_owner(member):
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        data_format = generate_fixture(Path(sys.argv[1]).resolve(), Path(temporary))
        archive_path = Path(__file__).with_name(f"format_{data_format}.tar.xz")
        with tarfile.open(archive_path, "w:xz", preset=9) as archive:
            archive.add(temporary, ".", filter=remove_owner)
    print(f"Wrote {archive_path}, of {archive_path.stat().st_size:,} bytes.")
