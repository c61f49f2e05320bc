"""Prints the result of a catalogue import's dry run."""

from drollery.importing.job_progress import format_conflict
from drollery.output import format_count, print_json, print_message, print_warning
from drollery_core.domain.metadata import get_year_range
from drollery_core.proto.serialization import message_to_dict
from drollery_core.stubs.imports_pb2 import ImportPreview

MAX_PRINTED_RECORDS = 10


def print_preview(preview: ImportPreview, as_json: bool) -> None:
    for problem in preview.problems:
        print_warning(problem)
    for conflicting_record in preview.conflicting_records:
        for conflict in conflicting_record.conflicts:
            print_warning(f"{conflicting_record.identifier}: {format_conflict(conflict)}")
    if as_json:
        print_json(message_to_dict(preview))
        return
    if columns := {field.name: heading for field, heading in preview.columns.ListFields()}:
        print_message(f"Columns: {', '.join(map('='.join, columns.items()))}.")
    if unmapped := [name for name in preview.headings if name not in ("", *columns.values())]:
        print_message(f"Kept only in the source's record: {', '.join(unmapped)}.")
    for record in preview.records[:MAX_PRINTED_RECORDS]:
        details = record.details
        date = "\u2013".join(map(str, dict.fromkeys(get_year_range(details) or ())))
        values = record.title, details.shelfmark, date, details.place, details.maker, details.medium
        pages = format_count(len(record.images), "page") if record.images else ""
        parts = filter(None, (*values, pages, "deleted" if record.deleted else ""))
        print_message(f"{record.identifier}: {' | '.join(parts)}")
    if preview.conflict_count:
        print_message(
            f"Curators set other values in {format_count(preview.conflict_count, 'record')}. "
            "Only `--overwrite` replaces those."
        )
    if preview.match_conflict_count:
        print_message(
            f"{format_count(preview.match_conflict_count, 'record')} may describe other objects "
            "than the documents that they match. `--on-match-conflict` decides."
        )
    links = f" It links to {preview.link_count} more to read." if preview.link_count else ""
    print_message(
        f"{format_count(preview.record_count, 'record')}: {preview.known_count} known to the "
        f"museum, {preview.failing_count} that would fail.{links} Nothing was changed."
    )
