"""Times each CLI command, from start to exit, on a small and a large collection.

python -m benchmarks.commands
"""

import statistics
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import report
from benchmarks.installations import SIZES, format_size, open_populated_installation
from tests.installation import Installation, run_command
from training.dataset import DATASETS

RUN_COUNT = 3


def time_commands(installation: Installation, directory: Path) -> Iterator[tuple[str, float]]:
    def time_command(*arguments: object, runs: int = RUN_COUNT) -> float:
        def run_once() -> None:
            result = run_command(
                *arguments, *(["--data", installation.data] if arguments != ("--help",) else [])
            )
            # The synthetic books share one book's scans, which `doctor` reports as an error.
            has_shared_scans = arguments[0] == "doctor" and '"title": "Book ' in result.stdout
            assert not result.returncode or has_shared_scans, result.stdout + result.stderr

        return statistics.median(report.measure_seconds(run_once) for _ in range(runs))

    (scans := directory / "Timed").mkdir()  # A new title, so the page is not a duplicate.
    min((DATASETS / "pages/train").rglob("*.jpg")).copy_into(scans)
    notes, export_path = directory / "notes.csv", directory / "book.json"
    label = next(installation.admin.list_pages(next(installation.admin.list_documents()).id)).label
    notes.write_text(f"page,text\n{label},A stag at a fountain\n")
    (table := directory / "list.csv").write_text("identifier,title,date\nms-1,A psalter,1340\n")
    for arguments in ("--help", "status", "link", "imports", "sources"):
        yield f"`{arguments}`", time_command(arguments)
    yield "`import`, one page", time_command("import", scans, runs=1)
    installation.admin.delete_document(
        next(d.id for d in installation.admin.list_documents() if d.title == scans.name)
    )
    yield "`catalogue --dry-run`", time_command("catalogue", table, "--dry-run")
    yield "`comment`", time_command("comment", "Pages", notes)
    yield "`export`, one book", time_command("export", export_path, "--document", "Pages")
    yield "`annotate`, the same", time_command("annotate", export_path)
    yield "`export`, everything as CSV", time_command("export", directory / "all.csv", runs=1)
    yield "`doctor --quick`", time_command("doctor", "--quick", "--json", runs=1)
    yield "`backup`", time_command("backup", directory / "backups", runs=1)
    installation.stop()
    yield "`up`, until ready", report.measure_seconds(installation.start)


def main() -> None:
    columns = []
    for size in SIZES:
        with open_populated_installation(size) as installation, TemporaryDirectory() as directory:
            columns.append(dict(time_commands(installation, Path(directory))))
    rows = [[name, *(f"{column[name]:.2f}" for column in columns)] for name in columns[0]]
    report.print_table("Seconds", ["Command", *map(format_size, SIZES)], rows)


if __name__ == "__main__":
    main()
