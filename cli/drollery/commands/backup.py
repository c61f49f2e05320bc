from argparse import ArgumentTypeError, Namespace
from pathlib import Path

from drollery import options
from drollery.launcher.data_directory import DataDirectory
from drollery.output import print_json, print_message, print_warning
from drollery_core.errors import DrolleryError, InvalidError


def register_command(commands: options.Commands) -> None:
    add = options.add_local_command(commands, "backup", run).add_argument
    add("directory", type=Path, metavar="DIR", help="reuse it to copy only the new scans")
    text = (
        "then delete all but the newest COUNT intact backups, and the scans that only the "
        "deleted ones had (by default nothing is deleted)"
    )
    add("--keep", type=_parse_keep_count, metavar="COUNT", help=text)


def run(arguments: Namespace) -> int:
    """Copy all data into a directory, even while Drollery is running."""
    from drollery.maintenance import mongo_dump
    from drollery.maintenance.backup import create_backup
    from drollery.maintenance.connection import is_in_container, open_storage
    from drollery.maintenance.pruning import prune_backups

    data = DataDirectory(arguments.data)
    if not (is_in_container() or data.root.is_dir()):
        raise InvalidError(f"There is no installation in {data.root}. Specify it with --data.")
    with open_storage(data) as storage:
        if not mongo_dump.has_data(storage.database):
            raise InvalidError("This installation has no data to back up.")
        root = arguments.directory.expanduser().resolve()
        if arguments.keep:
            _require_separate_blobs(root, storage.blobs_url)
        backup, damaged = create_backup(storage.database, storage.blobs, root)
    for name in damaged:
        print_warning(f"{name} is damaged, and was skipped. Run `drollery doctor`.")
    if not arguments.json:
        print_message(f"Saved {backup.directory}.")
    pruned = None
    if arguments.keep and damaged:
        print_warning("Nothing was pruned, because the new backup is incomplete.")
    elif arguments.keep:
        try:  # The backup is saved, so a failure here must not suppress the report.
            pruned = prune_backups(backup, arguments.keep)
        except DrolleryError as error:
            print_warning(str(error))
        except OSError as error:
            print_warning(f"Pruning stopped, and the next run continues it: {error}")
    if arguments.json:
        names = [str(path) for path in pruned.backups] if pruned else []
        print_json({"backup": str(backup.directory), "damaged": damaged, "pruned": names})
    elif pruned:
        print_message(
            f"Backups deleted: {len(pruned.backups)}. Blobs deleted: {pruned.blob_count}."
        )
    return bool(damaged or (arguments.keep and not pruned))


def _require_separate_blobs(root: Path, blobs_url: str) -> None:
    """Pruning deletes from `root/blobs`, which must not hold an installation's own blobs."""
    blob_root = (root / "blobs").resolve()
    has_live_blobs = blobs_url.startswith("file:") and (
        Path.from_uri(blobs_url).resolve().is_relative_to(blob_root)
    )
    if has_live_blobs or (root / "mongodb").is_dir():
        raise InvalidError(
            f"--keep cannot be used with {root}, which holds an installation's own blobs. "
            "Back up into a separate directory."
        )


def _parse_keep_count(text: str) -> int:
    if not (text.isdecimal() and int(text) >= 1):
        raise ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)
