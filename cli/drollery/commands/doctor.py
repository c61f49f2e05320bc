import os
from argparse import Namespace

from drollery import options, output
from drollery.launcher.data_directory import DataDirectory

FAULT_MESSAGES = {
    "original": "the original {} is missing or damaged. Use --backup, or add the file again",
    "pyramid": "the image of page {} is missing or damaged",
    "recovered": "{} was missing or damaged, and was copied from the backup",
    "cache": "the cache entry {} is damaged",
    "stray": "no record refers to {}",
    "stalled": "page {} has been pending for over an hour",
    "pictures": "the picture index is out of date for page {}",
    "glyphs": "the glyph index is out of date for page {}",
}


def register_command(commands: options.Commands) -> None:
    add = options.add_local_command(commands, "doctor", run).add_argument
    add("--mend", action="store_true", help="also repair the faults that can be repaired")
    add("--quick", action="store_true", help="check that blobs exist, without reading them")
    text = "copy lost blobs from these backups"
    add("--backup", type=options.parse_existing_path, metavar="DIR", help=text)


def run(arguments: Namespace) -> int:
    """Check that the database, the blobs and the indexes are consistent."""
    import asyncio

    from drollery.maintenance.backup import Backup
    from drollery.maintenance.connection import is_in_container, read_running_settings
    from drollery.maintenance.consistency_check import CheckOptions, Inconsistency, check_documents

    data = DataDirectory(arguments.data)
    settings = read_running_settings(data)
    backup_blobs = Backup.find(arguments.backup).blobs if arguments.backup else None
    if not is_in_container():
        os.chdir(data.scratch)  # The services' socket paths are relative to this directory.
    faults = []

    def report_fault(fault: Inconsistency) -> None:
        faults.append(fault)
        message = FAULT_MESSAGES[fault.fault].format(fault.about)
        text = f"{fault.title}: {message}.{' Repaired.' if fault.mended else ''}"
        output.print_result(arguments.json, vars(fault), text)

    check_options = CheckOptions(arguments.mend, arguments.quick, backup_blobs)
    asyncio.run(check_documents(settings, check_options, report_fault))
    remaining_count = sum(not fault.mended for fault in faults)
    if not arguments.json:
        advice = "" if arguments.mend else " Nothing was changed; --mend repairs what it can."
        counts = f"Faults: {len(faults)}. Remaining: {remaining_count}.{advice}"
        output.print_message(counts if faults else "The database, the blobs and the indexes agree.")
    return bool(remaining_count)
