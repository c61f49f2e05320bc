"""Applies the requests that create or change a document, and records who set each field."""

from google.protobuf.timestamp_pb2 import Timestamp

from drollery_core.domain import provenance
from drollery_core.domain.document_fields import ENTRY_FIELDS, SCALAR_FIELDS, FieldValues, get_value
from drollery_core.domain.ids import create_id
from drollery_core.domain.metadata import TEXT_FIELDS
from drollery_core.domain.provenance import API_SOURCE, get_origin, set_origin
from drollery_core.errors import ConflictError, InvalidError
from drollery_core.proto.timestamps import create_timestamp
from drollery_core.stubs import records_pb2 as records
from drollery_core.stubs.api_pb2 import Caller
from drollery_core.stubs.library_pb2 import (
    CreateDocumentRequest,
    PutDocumentRequest,
    UpdateDocumentRequest,
)
from drollery_core.stubs.provenance_pb2 import ImportDocumentRequest
from drollery_core.stubs.records_pb2 import Details, Document, DocumentValues, FieldOrigin
from drollery_core.text.titles import are_titles_similar


def create_empty_document(
    request: CreateDocumentRequest | PutDocumentRequest | ImportDocumentRequest,
    caller: Caller,
    source: str = API_SOURCE,
) -> Document:
    """Return an unsaved document whose `external_id`, if it has one, belongs to `source`."""
    return Document(
        id=create_id(),
        museum=caller.museum,
        kind=request.kind or records.DOCUMENT_KIND_BOOK,
        learning=records.Learning(),
        details=Details(earliest=0, latest=0, **dict.fromkeys(TEXT_FIELDS, "")),
        entry=records.Entry(),
        external_id=request.external_id,
        origins=[FieldOrigin(field="external_id", source=source)] if request.external_id else [],
        # Whole seconds: MongoDB would round a finer value, and later reads would differ.
        create_time=Timestamp(seconds=create_timestamp().seconds),
    )


def apply_create(document: Document, request: CreateDocumentRequest, account: str) -> None:
    """Apply `request` as a catalogue's values if it has an `external_id`, else as a manual edit."""
    values = _get_request_values(document, request)
    if request.external_id:
        provenance.apply_source_values(
            document, values, API_SOURCE, overwrite=False, account=account
        )
    else:
        provenance.apply_edit(document, values, account, initial=True)


def apply_put(document: Document, request: PutDocumentRequest, account: str) -> None:
    origin = get_origin(document, "external_id")
    if request.title and origin and origin.source != API_SOURCE:
        if not (request.overwrite or _is_same_object(document, request)):
            raise ConflictError(
                f"The `external_id` {request.external_id!r} belongs to {document.title!r}, which "
                "an import created. Use another, or send `overwrite` if this is the same object."
            )
        set_origin(document, FieldOrigin(field="external_id", source=API_SOURCE))
    values = _get_request_values(document, request)
    provenance.apply_source_values(
        document, values, API_SOURCE, overwrite=request.overwrite, account=account
    )


def apply_update(document: Document, request: UpdateDocumentRequest, account: str) -> None:
    if unknown := [field for field in request.entry_fields if field not in ENTRY_FIELDS]:
        raise InvalidError(
            f"`entry_fields` names {unknown[0]!r}. The fields are: {', '.join(ENTRY_FIELDS)}."
        )
    provenance.accept_source_values(document, request.accept, account)
    values = _get_request_values(document, request)
    for field in set(ENTRY_FIELDS) - set(request.entry_fields or ENTRY_FIELDS):
        values.pop(field, None)
    provenance.apply_edit(document, values, account)
    if request.kind and request.kind != document.kind:
        document.kind = request.kind
        set_origin(document, FieldOrigin(field="kind", account=account))


def _get_request_values(
    document: Document, request: CreateDocumentRequest | PutDocumentRequest | UpdateDocumentRequest
) -> FieldValues:
    """Return the fields that are present in `request`, including those that it clears."""
    values = {
        field.name: value.strip() if isinstance(value, str) else value
        for field, value in (*request.ListFields(), *request.details.ListFields())
        if field.name in (*SCALAR_FIELDS, *TEXT_FIELDS)
    }
    if request.details.HasField("earliest") or request.details.HasField("latest"):
        merged = DocumentValues(details=document.details)
        merged.details.MergeFrom(request.details)
        values["date"] = get_value(merged, "date")
    if request.HasField("entry"):
        entry = DocumentValues(entry=request.entry)
        values |= {field: get_value(entry, field) for field in ENTRY_FIELDS}
    return values


def _is_same_object(document: Document, request: PutDocumentRequest) -> bool:
    shelfmark = request.details.shelfmark.strip()
    titles = [document.title, *(title.text for title in document.entry.titles)]
    return (
        document.title == document.external_id
        or (bool(shelfmark) and shelfmark == document.details.shelfmark)
        or any(are_titles_similar(request.title, title) for title in titles)
    )
