"""Console output. Results go to standard output, and progress and warnings to standard error."""

import json
from collections.abc import Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import Progress


def print_message(text: str) -> None:
    _get_console(stderr=False).print(_sanitize_text(text))


def print_warning(text: str) -> None:
    _get_console(stderr=True).print(_sanitize_text(text))


def print_json(value: object) -> None:
    print(json.dumps(value, default=lambda time: time.isoformat()), flush=True)


def print_result(as_json: bool, value: object, text: str) -> None:
    """Print `value` as JSON if `as_json` is true, and `text` otherwise."""
    print_json(value) if as_json else print_message(text)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a table whose first column holds names, and whose other columns hold numbers."""
    from rich.table import Table

    table = Table(box=None, pad_edge=False)
    for index, heading in enumerate(headings):
        table.add_column(heading, justify="right" if index else "left", overflow="fold")
    for row in rows:
        table.add_row(*(_sanitize_text(str(cell)) for cell in row))
    _get_console(stderr=False).print(table, soft_wrap=False)


def create_progress_bars() -> Progress:
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = "{task.description}", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    console = _get_console(stderr=True)
    return Progress(*columns, console=console, transient=True, disable=not console.is_terminal)


def format_count(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


@cache
def _get_console(*, stderr: bool) -> Console:
    from rich.console import Console  # Too slow to import for `drollery --help`.

    return Console(markup=False, emoji=False, highlight=False, soft_wrap=True, stderr=stderr)


def _sanitize_text(text: str) -> str:
    """Replace control characters, so that a file name or title cannot inject escape sequences."""
    controls = [*range(0x0A), *range(0x0B, 0x20), *range(0x7F, 0xA0)]
    return text.encode(errors="replace").decode().translate(dict.fromkeys(controls, "\ufffd"))
