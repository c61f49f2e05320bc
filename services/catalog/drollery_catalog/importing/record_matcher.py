"""Loads the documents and pictures that records may describe, and matches the records to them."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from itertools import batched

from drollery_catalog.domain import claims, name_matching
from drollery_catalog.domain.claims import ImportSource
from drollery_catalog.domain.formats.record_builder import ParseResult
from drollery_catalog.domain.identifier_matching import Candidate, match_by_identifier
from drollery_catalog.library_reader import LibraryReader
from drollery_catalog.repository.records import RecordRepository
from drollery_core.domain.provenance import apply_import
from drollery_core.rpc.pagination import iterate_responses
from drollery_core.stubs.imports_pb2 import CatalogueRecord, SourceRecord
from drollery_core.stubs.library_pb2 import ListDocumentsRequest, ListPagesRequest
from drollery_core.stubs.provenance_pb2 import FindDocumentsRequest
from drollery_core.stubs.records_pb2 import (
    DOCUMENT_KIND_BOOK,
    DOCUMENT_KIND_PICTURES,
    Document,
    Page,
)

BATCH_SIZE = 5000


@dataclass(frozen=True)
class RecordMatcher:
    repository: RecordRepository
    reader: LibraryReader

    async def match_records(self, result: ParseResult, source: ImportSource) -> None:
        """Set each record's `document`, `picture`, `kind`, `match_conflict` or `error`."""
        valid_records = [record for record in result.records if not record.error]
        records = [record for record in valid_records if not record.file]
        await self.match_identifiers(records, source)
        await self._match_names(records, source, is_table=bool(result.headings))
        for record in records:
            default_kind = record.kind if record.images else None
            record.kind = source.plan.kind or default_kind or DOCUMENT_KIND_BOOK
        if picture_rows := [record for record in valid_records if record.file]:
            name_matching.match_pictures(picture_rows, await self._list_standalone_pages(source))

    async def match_identifiers(
        self, records: Sequence[CatalogueRecord], source: ImportSource
    ) -> None:
        candidates = defaultdict(list)
        for batch in batched({record.identifier for record in records}, BATCH_SIZE, strict=False):
            matches = await self.repository.find_by_identifiers(batch, source.museum_id)
            stored = {record.id: record for record in matches}
            request = FindDocumentsRequest(documents=[*batch, *stored], external_ids=batch)
            documents, identifiers = await self.reader.find_documents(request), set(batch)
            for candidate in await asyncio.to_thread(_list_candidates, documents, stored, source):
                for identifier in {candidate.claim.identifier, candidate.document.id} & identifiers:
                    candidates[identifier].append(candidate)
        await asyncio.to_thread(match_by_identifier, records, candidates, source)

    async def add_conflicts(self, records: Sequence[CatalogueRecord], source: ImportSource) -> None:
        """Set the `conflicts` of matched `records`, by applying each to a copy of its document."""
        matched = (record for record in records if record.document and not record.picture)
        for batch in batched(matched, BATCH_SIZE, strict=False):
            ids = [record.document for record in batch]
            documents = await self.reader.find_documents(FindDocumentsRequest(documents=ids))
            stored = await self.repository.find_by_document_ids(ids)
            await asyncio.to_thread(_add_conflicts, batch, documents, stored, source)

    async def _match_names(
        self, records: Sequence[CatalogueRecord], source: ImportSource, *, is_table: bool
    ) -> None:
        """Match by name every remaining CSV row, and any other record that has no images."""
        unmatched = [r for r in records if not (r.document or r.error or r.deleted)]
        unmatched = [record for record in unmatched if is_table or not record.images]
        if not unmatched:
            return
        names = {name for r in unmatched for name in (r.identifier, r.details.shelfmark, r.title)}
        documents = await self.reader.find_documents(FindDocumentsRequest(names=names))
        stored = await self.repository.find_by_document_ids([document.id for document in documents])
        matched_ids = {record.document for record in records}
        available = [document for document in documents if document.id not in matched_ids]

        def match_names() -> None:
            claims_by_id = {
                id_: claims.list_claims(record, source) for id_, record in stored.items()
            }
            name_matching.match_by_name(unmatched, available, claims_by_id, source)

        await asyncio.to_thread(match_names)

    async def _list_standalone_pages(self, source: ImportSource) -> list[Page]:
        pages: list[Page] = []
        document_request = ListDocumentsRequest(museum=source.museum_id, page_size=1000)
        responses = iterate_responses(self.reader.library.ListDocuments, document_request)
        for document in [d async for r in responses for d in r.documents if not d.deleted]:
            if document.kind == DOCUMENT_KIND_PICTURES and source.plan.document in (
                "",
                document.id,
            ):
                request = ListPagesRequest(document=document.id, page_size=1000)
                async for response in iterate_responses(self.reader.library.ListPages, request):
                    pages.extend(response.pages)
        return pages


def _list_candidates(
    documents: Iterable[Document], stored: dict[str, SourceRecord], source: ImportSource
) -> list[Candidate]:
    candidates = []
    for document in documents:
        document_claims = claims.list_claims(stored.get(document.id, SourceRecord()), source)
        if document.external_id not in (claim.identifier for claim in document_claims):
            document_claims.append(claims.create_document_claim(document))
        candidates += [Candidate(document, claim) for claim in document_claims]
    return candidates


def _add_conflicts(
    records: Iterable[CatalogueRecord],
    documents: Iterable[Document],
    stored: dict[str, SourceRecord],
    source: ImportSource,
) -> None:
    documents_by_id = {document.id: document for document in documents}
    for record in records:
        if document := documents_by_id.get(record.document):
            request = claims.create_import_request(record, stored.get(document.id), source)
            request.overwrite, record.kind = False, document.kind
            record.conflicts.extend(apply_import(deepcopy(document), request))
