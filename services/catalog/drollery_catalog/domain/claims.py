"""A claim records that a source describes a document, with the identifier and values it sent."""

import re
import zlib
from contextlib import suppress
from dataclasses import dataclass, field

from drollery_catalog.domain.formats import csv_catalogue, registry
from drollery_catalog.domain.formats.field_aliases import normalize_heading
from drollery_catalog.domain.formats.record_builder import compute_digest
from drollery_catalog.http_client.ssrf_guard import parse_http_url
from drollery_core.domain.provenance import get_origin
from drollery_core.errors import DrolleryError
from drollery_core.stubs import imports_pb2 as pb
from drollery_core.stubs.provenance_pb2 import ImportDocumentRequest
from drollery_core.stubs.records_pb2 import Document, DocumentValues, Entry
from drollery_core.text.csv_reader import decode_text

UPLOAD_PREFIX = "file:"
MAX_IMAGES = 5

_URI = re.compile(r"[a-z][a-z0-9+.-]+:\S", re.IGNORECASE)


@dataclass(frozen=True)
class ImportSource:
    """The catalogue that an import reads."""

    plan: pb.ImportPlan
    name: str
    museum_id: str
    legacy_records: dict[str, pb.CatalogueRecord | None] = field(default_factory=dict)
    """Parsed format-1 records by document id, cached because a preview needs each twice."""

    @property
    def key(self) -> str:
        """Identifies the source: constant for a URL, and unique for each uploaded file."""
        if not self.plan.url:
            return UPLOAD_PREFIX + self.plan.file
        return str(parse_http_url(self.plan.url).with_user(None)).partition("://")[2].rstrip("/")

    def is_owner_of(self, claim: pb.SourceClaim) -> bool:
        """Format 1 stored no source, so there a URI counts as unique across sources."""
        return claim.source == self.key or (not claim.source and bool(_URI.match(claim.identifier)))


def create_claim(
    record: pb.CatalogueRecord, source_key: str = "", source_name: str = ""
) -> pb.SourceClaim:
    entry = Entry(summary=record.entry.summary[:1])
    return pb.SourceClaim(
        identifier=record.identifier,
        source=source_key,
        source_name=source_name,
        values=DocumentValues(title=record.title, details=record.details, entry=entry),
        images=filter(None, (image.service or image.url for image in record.images[:MAX_IMAGES])),
    )


def create_document_claim(document: Document) -> pb.SourceClaim:
    """Return the claim of the source that set `document.external_id`, with the current values."""
    owner = get_origin(document, "external_id")
    title = "" if document.title == document.external_id else document.title
    return pb.SourceClaim(
        identifier=document.external_id,
        source=owner.source if owner else "",
        values=DocumentValues(title=title, details=document.details, entry=document.entry),
    )


def list_claims(stored: pb.SourceRecord, source: ImportSource) -> list[pb.SourceClaim]:
    if stored.claims or not stored.identifier:
        return list(stored.claims)
    record = _get_legacy_record(stored, source) or pb.CatalogueRecord()
    record.identifier = stored.identifier
    return [create_claim(record)]


def add_claim(claims: list[pb.SourceClaim], new: pb.SourceClaim) -> list[pb.SourceClaim]:
    """For each identifier, a document keeps one claim per URL and one for the latest upload."""

    def is_replaced(claim: pb.SourceClaim) -> bool:
        are_uploads = all(c.source.startswith(UPLOAD_PREFIX) for c in (claim, new))
        return claim.identifier == new.identifier and (
            are_uploads or claim.source in ("", new.source)
        )

    return [*(claim for claim in claims if not is_replaced(claim)), new]


def hash_claim(source_key: str, identifier: str) -> str:
    return compute_digest(f"{source_key}\n{identifier}".encode())


def _get_legacy_record(stored: pb.SourceRecord, source: ImportSource) -> pb.CatalogueRecord | None:
    if stored.claims or not stored.original:
        return None
    if stored.id not in source.legacy_records:
        source.legacy_records[stored.id] = _parse_legacy_record(stored, source.plan)
    return source.legacy_records[stored.id]


def _parse_legacy_record(stored: pb.SourceRecord, plan: pb.ImportPlan) -> pb.CatalogueRecord | None:
    """Parse a record that format 1 stored. Its column mapping was not stored, so use `plan`'s."""
    content = zlib.decompress(stored.original)
    columns = {column.name: heading for column, heading in plan.columns.ListFields()}
    if stored.media_type == csv_catalogue.MEDIA_TYPE:
        headings = normalize_heading(decode_text(content).partition("\n")[0])
        columns = {
            name: heading
            for name, heading in columns.items()
            if normalize_heading(heading) in headings
        }
    with suppress(DrolleryError):
        result = registry.parse_catalogue(
            content, "", pb.ImportPlan(columns=pb.ColumnMapping(**columns))
        )
        return next(iter(result.records), None)
    return None


def create_import_request(
    record: pb.CatalogueRecord, stored: pb.SourceRecord | None, source: ImportSource
) -> ImportDocumentRequest:
    """Return the request that applies `record`. `stored` is its document's last record."""
    plan, identifier = source.plan, record.identifier
    values, previous = _get_values(record), stored and _get_legacy_record(stored, source)
    if plan.HasField("writing"):
        values.writing = plan.writing
    prefix = f"{compute_digest(source.key.encode())[:8]}:" if record.unrelated_documents else ""
    return ImportDocumentRequest(
        document=record.document,
        external_id=prefix + identifier,
        kind=record.kind,
        source=source.key,
        identifier=identifier,
        values=values,
        previous=_get_values(previous) if previous else None,
        merge_lines=record.media_type == csv_catalogue.MEDIA_TYPE,
        overwrite=plan.overwrite,
    )


def _get_values(record: pb.CatalogueRecord) -> DocumentValues:
    return DocumentValues(
        title=record.title, details=record.details, entry=record.entry, direction=record.direction
    )
