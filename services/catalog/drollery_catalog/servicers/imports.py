"""ImportService: catalogue uploads, previews and import jobs."""

import asyncio
import zlib
from collections.abc import AsyncIterator
from dataclasses import dataclass

from drollery_catalog.domain.claims import ImportSource
from drollery_catalog.domain.formats import oai
from drollery_catalog.domain.import_items import get_display_url
from drollery_catalog.importing.catalogue_loader import MAX_CATALOGUE_MEGABYTES, CatalogueLoader
from drollery_catalog.importing.record_matcher import RecordMatcher
from drollery_catalog.library_reader import LibraryReader
from drollery_catalog.presenters import build_preview
from drollery_catalog.repository.files import CatalogueFileRepository
from drollery_catalog.repository.records import RecordRepository
from drollery_catalog.servicers.sources import SourceMixin
from drollery_core.errors import InvalidError, NotFoundError
from drollery_core.rpc.uploads import receive_bytes
from drollery_core.stubs import imports_pb2 as pb
from drollery_core.stubs.api_pb2 import Caller, Download
from drollery_core.stubs.imports_pb2_grpc import ImportServiceServicer


@dataclass(frozen=True)
class ImportServicer(SourceMixin, ImportServiceServicer):
    files: CatalogueFileRepository
    records: RecordRepository
    loader: CatalogueLoader
    matcher: RecordMatcher
    reader: LibraryReader

    async def UploadCatalogue(
        self, requests: AsyncIterator[pb.UploadCatalogueRequest], caller: Caller
    ) -> pb.CatalogueFile:
        name = (await anext(requests)).file_name
        content = await receive_bytes(requests, MAX_CATALOGUE_MEGABYTES, "Send it in parts.")
        return await self.files.create_file(name, content, caller.museum)

    async def PreviewImport(self, request: pb.ImportPlan, caller: Caller) -> pb.ImportPreview:
        source = ImportSource(request, await self._validate_plan(request, caller), caller.museum)
        result = await self.loader.load(oai.build_first_url(request), request, caller.museum)
        await self.matcher.match_records(result, source)
        await self.matcher.add_conflicts(result.records, source)
        await self.files.link_documents(
            request.file, (record.document for record in result.records)
        )
        return build_preview(result)

    async def CreateImport(self, request: pb.ImportPlan, caller: Caller) -> pb.ImportJob:
        name = await self._validate_plan(request, caller)
        job = pb.ImportJob(name=name, plan=request, museum=caller.museum)
        await self.jobs.run_transaction(lambda: self.scheduler.start_job(job))
        return await self.jobs.fill_progress(job)

    async def GetImport(self, request: pb.ImportRequest, caller: Caller) -> pb.ImportJob:
        job = await self.jobs.get_job(request.job, museum=caller.museum)
        return await self.jobs.fill_progress(job)

    async def ListImports(
        self, request: pb.ListImportsRequest, caller: Caller
    ) -> pb.ListImportsResponse:
        jobs, token = await self.jobs.list_jobs(request, caller.museum)
        imports = await asyncio.gather(*map(self.jobs.fill_progress, jobs))
        return pb.ListImportsResponse(imports=imports, next_page_token=token)

    async def ListImportItems(
        self, request: pb.ListImportItemsRequest, caller: Caller
    ) -> pb.ListImportItemsResponse:
        await self.jobs.get_job(request.job, museum=caller.museum)  # Checks the ownership.
        items, token = await self.jobs.list_items(request)
        return pb.ListImportItemsResponse(items=items, next_page_token=token)

    async def RetryImport(self, request: pb.ImportRequest, caller: Caller) -> pb.ImportJob:
        async def retry_job() -> pb.ImportJob:
            job = await self.jobs.get_job(request.job, museum=caller.museum)
            await self.jobs.reset_failed_items(job)
            return job if job.item else await self.scheduler.advance_job(job)

        return await self.jobs.fill_progress(await self.jobs.run_transaction(retry_job))

    async def CancelImport(self, request: pb.ImportRequest, caller: Caller) -> pb.ImportJob:
        async def cancel_job() -> pb.ImportJob:
            job = await self.jobs.get_job(request.job, museum=caller.museum)
            if job.state == pb.IMPORT_STATE_RUNNING:
                job.state, job.item = pb.IMPORT_STATE_CANCELLED, ""
                job.ClearField("resume_time")
                await self.jobs.save_job(job)
            return job

        return await self.jobs.fill_progress(await self.jobs.run_transaction(cancel_job))

    async def GetSourceRecord(
        self, request: pb.GetSourceRecordRequest, caller: Caller
    ) -> AsyncIterator[Download]:
        record = await self.records.find_record(request.document) or pb.SourceRecord()
        is_readable = record.original and record.museum == caller.museum
        if not (is_readable and await self.reader.has_document(record.id)):
            raise NotFoundError(f"There is no catalogue record for {request.document!r}.")
        file_name = f"{record.id}.{record.media_type.partition('/')[2].partition(';')[0]}"
        content = zlib.decompress(record.original)
        yield Download(media_type=record.media_type, file_name=file_name, chunk=content)

    async def _validate_plan(self, plan: pb.ImportPlan, caller: Caller) -> str:
        """Validate `plan`, and return its URL or file name as the name of the job."""
        if bool(plan.url) == bool(plan.file):
            raise InvalidError("Give either a `url` or a `file`.")
        if plan.url:
            return get_display_url(plan)
        if plan.metadata_prefix:
            raise InvalidError("`metadata_prefix` needs a `url`: a file cannot be harvested.")
        return (await self.files.get_file(plan.file, caller.museum)).name
