"""Records who set each field, and merges a catalogue's values without replacing a person's.

The functions change their first argument and do no I/O, so that the preview of an import and the
import itself apply the same rules.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from drollery_core.domain.document_fields import (
    FieldValues,
    format_value,
    get_non_empty_values,
    get_value,
    set_value,
)
from drollery_core.errors import InvalidError
from drollery_core.stubs.provenance_pb2 import ImportDocumentRequest
from drollery_core.stubs.records_pb2 import (
    Details,
    Document,
    DocumentValues,
    EntryLine,
    FieldConflict,
    FieldOrigin,
    Picture,
)
from drollery_core.text.normalization import build_comparison_key

API_SOURCE = "api"
"""The source of the values that a program sends with its own `external_id`."""


def get_origin(document: Document, field: str) -> FieldOrigin | None:
    return next((origin for origin in document.origins if origin.field == field), None)


def set_origin(document: Document, origin: FieldOrigin) -> FieldOrigin:
    stored = get_origin(document, origin.field) or document.origins.add()
    stored.CopyFrom(origin)
    return stored


def apply_edit(
    document: Document, values: FieldValues, account: str, *, initial: bool = False
) -> None:
    """Apply a person's `values`. Each field that changes is protected from catalogues."""
    for field, value in values.items():
        if value == get_value(document, field):
            continue
        set_value(document, field, value)
        origin = get_origin(document, field) or document.origins.add(field=field)
        origin.account, origin.source, origin.initial = account, "", initial


def apply_source_values(
    document: Document, values: FieldValues, source: str, *, overwrite: bool, account: str = ""
) -> list[FieldConflict]:
    """Apply the `values` of the fields that no person set, and return the conflicts in the rest.

    A field without an origin was last set in format 1. If it differs, a person may have set it.
    """
    for field, value in values.items():
        current, origin = get_value(document, field), get_origin(document, field)
        if not (current or value or (origin and origin.HasField("rejected"))):
            continue
        is_protected = not origin.source if origin else bool(current) and current != value
        if overwrite or not is_protected:
            if value != current or not (origin and origin.source):
                set_value(document, field, value)
                set_origin(document, FieldOrigin(field=field, account=account, source=source))
            continue
        origin = origin or document.origins.add(field=field)
        origin.ClearField("rejected")
        if value != current and (value or field == "published"):
            set_value(origin.rejected, field, value)
    return [conflict for conflict in list_conflicts(document) if conflict.field in values]


def apply_import(document: Document, request: ImportDocumentRequest) -> list[FieldConflict]:
    """Apply a catalogue's record, and return the conflicts."""
    values, previous = map(get_non_empty_values, (request.values, request.previous))
    for field_values in (values, previous):
        if request.merge_lines and "lines" in field_values:
            field_values["lines"] = _merge_lines(
                get_value(document, "lines"), field_values["lines"]
            )
    for field, value in previous.items():
        if not get_origin(document, field):
            is_unchanged = value == get_value(document, field)
            document.origins.add(field=field, source=request.source if is_unchanged else "")
    if "title" in values and _has_placeholder_title(document, request):
        set_origin(document, FieldOrigin(field="title", source=request.source))
    return apply_source_values(document, values, request.source, overwrite=request.overwrite)


def list_conflicts(document: Document) -> list[FieldConflict]:
    """`titles` is left out: it only translates the title, and is not shown beside another."""
    return [
        _create_conflict(origin.field, current, rejected)
        for origin in document.origins
        if origin.HasField("rejected")
        and origin.field != "titles"
        and (current := get_value(document, origin.field))
        != (rejected := get_value(origin.rejected, origin.field))
    ]


def accept_source_values(document: Document, fields: Iterable[str], account: str) -> None:
    """Give `fields` the values that were rejected, and let catalogues update them again."""
    for field in dict.fromkeys(fields):
        origin = get_origin(document, field)
        if not (origin and origin.HasField("rejected")):
            raise InvalidError(f"`accept` names {field!r}, which is not in `conflicts`.")
        set_value(document, field, get_value(origin.rejected, field))
        set_origin(document, FieldOrigin(field=field, account=account, source=API_SOURCE))


def apply_picture_details(
    picture: Picture, details: Details, *, overwrite: bool
) -> list[FieldConflict]:
    """Apply the `details` in which `picture` still has what a catalogue last set, or nothing."""
    current_values = DocumentValues(details=picture.own_details)
    imported = DocumentValues(details=picture.source_details)
    conflicts = []
    for field, value in get_non_empty_values(DocumentValues(details=details)).items():
        current = get_value(current_values, field)
        if overwrite or current == get_value(imported, field):
            set_value(current_values, field, value)
            set_value(imported, field, value)
        elif current != value:
            conflicts.append(_create_conflict(field, current, value))
    picture.own_details.CopyFrom(current_values.details)
    picture.source_details.CopyFrom(imported.details)
    return conflicts


def _has_placeholder_title(document: Document, request: ImportDocumentRequest) -> bool:
    """Return whether the document was created under the record's identifier or shelfmark."""
    origin = get_origin(document, "title")
    names = (
        build_comparison_key(request.identifier),
        build_comparison_key(request.values.details.shelfmark),
    )
    return (not origin or origin.initial) and build_comparison_key(document.title) in names


def _merge_lines(
    current: Sequence[EntryLine], imported_lines: Sequence[EntryLine]
) -> list[EntryLine]:
    labels = [list(line.label) for line in imported_lines]
    return [*(line for line in current if list(line.label) not in labels), *imported_lines]


def _create_conflict(field: str, value: Any, source_value: Any) -> FieldConflict:
    return FieldConflict(
        field=field,
        value=format_value(field, value),
        source_value=format_value(field, source_value),
    )
