"""Reads and writes a document's editable fields by name, across its details and its entry."""

from copy import deepcopy
from typing import Any

from drollery_core.domain.metadata import TEXT_FIELDS, update_details
from drollery_core.proto.reflection import get_enum_names
from drollery_core.stubs.records_pb2 import (
    Details,
    Direction,
    Document,
    DocumentValues,
    Entry,
    Writing,
)

SCALAR_FIELDS = ("title", "direction", "writing", "published")
DETAIL_FIELDS = (*TEXT_FIELDS, "date")
"""`date` is the pair of `earliest` and `latest`."""
ENTRY_FIELDS = tuple(field.name for field in Entry.DESCRIPTOR.fields)
FIELDS = (*SCALAR_FIELDS, *DETAIL_FIELDS, *ENTRY_FIELDS)

type FieldValues = dict[str, Any]
type Container = Document | DocumentValues


def get_value(container: Container, field: str) -> Any:
    """Return a copy of the value of `field`. It is falsy if the field is empty."""
    if field == "date":
        years = (container.details.earliest, container.details.latest)
        return years if any(years) else ()
    if field in ENTRY_FIELDS:
        value = getattr(container.entry, field)
        return value if isinstance(value, str) else [deepcopy(item) for item in value]
    return getattr(container.details if field in DETAIL_FIELDS else container, field)


def set_value(container: Container, field: str, value: Any) -> None:
    if field == "date":
        earliest, latest = value or (0, 0)
        update_details(container.details, Details(earliest=earliest, latest=latest))
    elif field in DETAIL_FIELDS:
        update_details(container.details, Details(**{field: value}))
    elif field in ENTRY_FIELDS:
        container.entry.ClearField(field)  # type: ignore[arg-type]
        container.entry.MergeFrom(Entry(**{field: value}))
    else:
        setattr(container, field, value)


def get_non_empty_values(container: Container) -> FieldValues:
    return {field: value for field in FIELDS if (value := get_value(container, field))}


def format_value(field: str, value: Any) -> str:
    """Return `value` as text for a person. Enums and booleans are spelled as in JSON."""
    match field:
        case "date":
            return "\u2013".join(str(year) for year in dict.fromkeys(value) if year)
        case "direction" | "writing":
            return get_enum_names((Direction if field == "direction" else Writing).DESCRIPTOR)[
                value
            ]
        case "published":
            return str(value).lower()
        case "lines":
            return "; ".join(wording.text for line in value for wording in line.value)
    return value if isinstance(value, str) else "; ".join(wording.text for wording in value)
