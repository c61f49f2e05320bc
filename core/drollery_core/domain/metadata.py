"""Inheritance, updates and validation of `Details`: shelfmark, years, place, maker and medium."""

from drollery_core.errors import InvalidError
from drollery_core.stubs.records_pb2 import Details

TEXT_FIELDS = ("shelfmark", "place", "maker", "medium")


def inherit_details(picture_details: Details, document_details: Details) -> Details:
    """Return `picture_details` with its empty fields filled from `document_details`.

    Each year is inherited separately, unless that would put `earliest` after `latest`.
    """
    details = Details(
        **{
            name: getattr(picture_details, name) or getattr(document_details, name)
            for name in TEXT_FIELDS
        }
    )
    earliest, latest = (
        picture_details.earliest or document_details.earliest,
        picture_details.latest or document_details.latest,
    )
    if earliest and latest and earliest > latest:
        earliest, latest = picture_details.earliest, picture_details.latest
    details.earliest, details.latest = earliest, latest
    return details


def merge_details(survivor: Details, absorbed: Details) -> Details:
    """Fill the empty fields of `survivor` from `absorbed`. The years of the two are never mixed."""
    merged = inherit_details(survivor, absorbed)
    dated = survivor if survivor.earliest or survivor.latest else absorbed
    merged.earliest, merged.latest = dated.earliest, dated.latest
    return merged


def update_details(details: Details, changes: Details) -> None:
    """Apply the fields that `changes` has. An empty text or the year 0 clears a field."""
    for field, value in changes.ListFields():
        setattr(details, field.name, value.strip() if field.name in TEXT_FIELDS else value)
    details.CopyFrom(inherit_details(details, Details()))
    validate_details(details)


def validate_details(details: Details) -> None:
    if details.earliest and details.latest and details.earliest > details.latest:
        raise InvalidError(f"`earliest`, {details.earliest}, is after `latest`, {details.latest}.")


def get_year_range(details: Details) -> tuple[int, int] | None:
    """Return the first and last year, or None if undated. A single year is used for both."""
    first, last = details.earliest or details.latest, details.latest or details.earliest
    return (first, last) if first else None
