from argparse import Namespace

from drollery import options, output
from drollery.launcher.data_directory import DataDirectory


def register_command(commands: options.Commands) -> None:
    add = options.add_local_command(commands, "restore", run).add_argument
    text = "the backup directory, for its latest backup, or one of its dated subdirectories"
    add("backup", type=options.parse_existing_path, metavar="DIR", help=text)
    add("--replace", action="store_true", help="discard the installation's existing records")


def run(arguments: Namespace) -> int:
    """Restore a backup into a stopped installation."""
    from drollery.maintenance.backup import open_backup
    from drollery.maintenance.restore import restore_backup

    with open_backup(arguments.backup) as backup:
        lost = restore_backup(backup, DataDirectory(arguments.data), replace=arguments.replace)
    for name in lost:
        output.print_warning(f"{name} is missing or damaged in the backup. Run `drollery doctor`.")
    text = f"Restored {backup.directory}. Drollery can be started now."
    output.print_result(arguments.json, {"backup": str(backup.directory), "lost": lost}, text)
    return bool(lost)
