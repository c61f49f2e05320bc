"""AnnotationService: imports a file's regions page by page, and then its tags."""

import asyncio
from collections.abc import AsyncIterator, Iterable, Sequence
from copy import deepcopy
from itertools import batched

from tenacity import retry, retry_if_exception_type, stop_after_attempt

from drollery_catalog.domain.annotations import region_merge
from drollery_catalog.domain.annotations.format_detection import parse_annotation_file
from drollery_catalog.domain.annotations.page_resolver import PageResolver
from drollery_catalog.domain.annotations.region_merge import SAME_REGION_IOU, TargetRegion
from drollery_catalog.domain.annotations.types import AnnotatedPage, AnnotationFile
from drollery_catalog.library_reader import LibraryReader
from drollery_core.auth.permissions import require_curator
from drollery_core.errors import ConflictError, InvalidError, NotFoundError, TooLargeError
from drollery_core.imaging.boxes import compute_iou
from drollery_core.rpc.clients import ServiceClients
from drollery_core.rpc.uploads import receive_bytes
from drollery_core.stubs import annotations_pb2 as pb
from drollery_core.stubs.annotations_pb2_grpc import AnnotationServiceServicer
from drollery_core.stubs.api_pb2 import Caller
from drollery_core.stubs.corrections_pb2_grpc import CorrectionServiceStub
from drollery_core.stubs.digest_pb2 import ImportTagsRequest, SelectDocumentsRequest
from drollery_core.stubs.records_pb2 import (
    DOCUMENT_KIND_PICTURES,
    REGION_KIND_OBJECT,
    Page,
    Picture,
)
from drollery_core.stubs.tags_pb2 import Assignment

MAX_FILE_MEGABYTES, MAX_TAGS_PER_CHANGE, MAX_PROBLEMS = 100, 50_000, 100


class AnnotationServicer(AnnotationServiceServicer):
    def __init__(self, reader: LibraryReader, clients: ServiceClients) -> None:
        self._reader = reader
        self._corrections = CorrectionServiceStub(clients.get_channel("library"))

    async def ImportAnnotations(
        self, requests: AsyncIterator[pb.ImportAnnotationsRequest], caller: Caller
    ) -> pb.ImportAnnotationsResponse:
        header = await anext(requests)
        if header.document:
            require_curator(caller, (await self._reader.get_document(header.document)).museum)
        content = await receive_bytes(requests, MAX_FILE_MEGABYTES, "Import a document at a time.")
        file = await asyncio.to_thread(parse_annotation_file, content)
        resolver = await self._create_resolver(file, header.document, caller)
        pages = resolver.resolve_pages(file)
        documents, problems = resolver.resolve_documents(file, pages), file.problems
        if not (pages or documents):
            raise InvalidError(" ".join(problems[:3]) or "The file has no regions and no tags.")

        report = pb.AnnotationReport(file_name=header.file_name, passed_over=file.skipped_count)
        tags = [
            tag for document, id_ in documents.items() for tag in _copy_tags_to(id_, document.tags)
        ]
        for annotated, (document_id, page_id) in pages.items():
            is_standalone = resolver.documents[document_id].kind == DOCUMENT_KIND_PICTURES
            try:
                regions = await self._import_page(
                    annotated, page_id, is_standalone, report, problems
                )
            except (InvalidError, TooLargeError, ConflictError, NotFoundError) as error:
                problems.append(f"{annotated} was left out. {error}")
                continue
            tags += _copy_tags_to(page_id, annotated.tags)
            tags += [t for r in regions for a in r.annotations for t in _copy_tags_to(r.id, a.tags)]
        for batch in batched(tags, MAX_TAGS_PER_CHANGE, strict=False):
            response = await self._reader.bulk_tags.ImportTags(ImportTagsRequest(tags=batch))
            report.tags += response.given
            report.changes.extend(filter(None, [response.change.id]))
            problems += response.problems
        report.problems.extend(list(dict.fromkeys(problems))[:MAX_PROBLEMS])
        report.pages[:] = dict.fromkeys(report.pages)
        return pb.ImportAnnotationsResponse(files=[report])

    ImportDocumentAnnotations = ImportAnnotations

    async def _create_resolver(
        self, file: AnnotationFile, document_id: str, caller: Caller
    ) -> PageResolver:
        """Load the pages of the documents that `file` names, and other pages only if needed."""
        resolver = PageResolver()
        request = SelectDocumentsRequest(
            museum=caller.museum, documents=filter(None, [document_id])
        )
        async for document in self._reader.iterate_documents(request):
            resolver.add_document(document)
        referenced_ids = resolver.find_referenced_documents(file)
        for document_ids in (referenced_ids, resolver.documents.keys() - referenced_ids):
            for id_ in document_ids:
                async for pages in self._reader.iterate_page_batches(id_, bare=True):
                    resolver.add_pages(pages)
            if resolver.is_resolved_by_id(file):
                break
        return resolver

    # A page's revision can change during the import, for example while it is being segmented.
    @retry(retry=retry_if_exception_type(ConflictError), stop=stop_after_attempt(3), reraise=True)
    async def _import_page(
        self,
        annotated: AnnotatedPage,
        page_id: str,
        is_standalone: bool,
        report: pb.AnnotationReport,
        problems: list[str],
    ) -> list[TargetRegion]:
        """Apply the pictures and then the objects. Return the regions that are on the page."""
        page = await self._reader.get_page(page_id)
        regions = region_merge.build_target_regions(page, annotated, is_standalone, problems)
        pictures = [region for region in regions if region.kind != REGION_KIND_OBJECT]
        page = await self._apply_correction(page, pictures, page.pictures, report)
        objects = []
        superseded_names = {a.name for r in pictures if r.is_superseded for a in r.annotations}
        for region in (region for region in regions if region.kind == REGION_KIND_OBJECT):
            annotation = region.annotations[0]
            region.parent_id = region_merge.find_parent(region, page, pictures)
            exists = any(compute_iou(region.box, o.box) >= SAME_REGION_IOU for o in page.objects)
            if annotation.parent_name in superseded_names and not exists:
                region.is_superseded = True
            elif region.parent_id:
                objects.append(region)
            else:
                problems.append(f"The object {annotation.name!r} is in no picture of {annotated}.")
        await self._apply_correction(page, objects, page.objects, report)
        problems += [
            f"The annotation {region.annotations[0].name!r} of {annotated} was left out, because "
            "a curator deleted, moved, merged or split its region."
            for region in regions
            if region.is_superseded
        ]
        return [region for region in (*pictures, *objects) if region.id]

    async def _apply_correction(
        self,
        page: Page,
        regions: Sequence[TargetRegion],
        existing: Sequence[Picture],
        report: pb.AnnotationReport,
    ) -> Page:
        request, new_regions = await asyncio.to_thread(
            region_merge.build_correction, page, regions, existing
        )
        update_count = len(request.updates)
        if update_count or new_regions:
            response = await self._corrections.CorrectPage(request)
            for region, id_ in zip(new_regions, response.pictures[update_count:], strict=True):
                region.id = id_
            page = response.page
            report.pages.append(page.id)
        report.drawn += len(new_regions)
        report.reshaped += update_count
        report.unchanged += sum(bool(r.id) for r in regions) - len(new_regions) - update_count
        return page


def _copy_tags_to(node_id: str, tags: Iterable[Assignment]) -> list[Assignment]:
    copies = [deepcopy(tag) for tag in tags]
    for tag in copies:
        tag.place = node_id
    return copies
