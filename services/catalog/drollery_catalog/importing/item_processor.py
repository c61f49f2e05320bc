"""Processes one item of an import job: a list, a manifest, a record or a page."""

from dataclasses import dataclass

from drollery_catalog.domain.claims import ImportSource
from drollery_catalog.domain.formats.oai import ExpiredTokenError
from drollery_catalog.domain.import_items import (
    create_child_items,
    create_first_item,
    create_page_item,
)
from drollery_catalog.http_client.errors import RateLimitedError, TransientRemoteError
from drollery_catalog.importing.catalogue_loader import CatalogueLoader
from drollery_catalog.importing.record_importer import RecordImporter
from drollery_catalog.importing.record_matcher import RecordMatcher
from drollery_catalog.repository.imports import ImportJobRepository
from drollery_core.errors import DrolleryError
from drollery_core.runtime.logging import log
from drollery_core.runtime.retry import is_transient_error
from drollery_core.stubs import imports_pb2 as pb

RETRY_DELAYS_SECONDS = (1, 4, 15)
"""Used when the response has no Retry-After header."""
MAX_RETRY_AFTER_ATTEMPTS, MAX_HARVEST_RESTARTS = 20, 3
DEFAULT_RECORD_LIMIT, EXTRA_LIST_LIMIT = 10_000, 1000


@dataclass(frozen=True)
class ImportItemProcessor:
    jobs: ImportJobRepository
    loader: CatalogueLoader
    matcher: RecordMatcher
    importer: RecordImporter

    async def attempt_item(self, item: pb.ImportItem, job: pb.ImportJob) -> float:
        """Process `item` and set its state. Return the seconds until its retry, or 0."""
        item.state, item.note = pb.ITEM_STATE_DONE, ""
        try:
            await self._process_item(item, job)
        except Exception as error:
            if is_transient_error(error):
                raise
            # Dead-lettering the event would block the rest of the job behind this item.
            if not isinstance(error, DrolleryError):
                log.exception("import item failed", item=item.id)
            item.state, item.note = pb.ITEM_STATE_FAILED, str(error) or type(error).__name__
            if isinstance(error, TransientRemoteError):
                item.tries += not isinstance(error, RateLimitedError)
                delay = error.retry_after
                if item.tries <= (MAX_RETRY_AFTER_ATTEMPTS if delay else len(RETRY_DELAYS_SECONDS)):
                    item.state = pb.ITEM_STATE_WAITING
                    return delay or RETRY_DELAYS_SECONDS[item.tries - 1]
        else:
            item.ClearField("record")
        return 0

    async def _process_item(self, item: pb.ImportItem, job: pb.ImportJob) -> None:
        if item.kind == pb.ITEM_KIND_PAGE:
            await self.importer.import_page(item)
        elif item.kind == pb.ITEM_KIND_RECORD:
            await self.importer.import_record(item, job)
            images = item.record.images if item.document else []
            await self.jobs.add_items(job, [create_page_item(i, item.document) for i in images])
        else:
            await self._expand_link(item, job)

    async def _expand_link(self, item: pb.ImportItem, job: pb.ImportJob) -> None:
        """Load a list or a manifest, and add its records and links to `job`."""
        try:
            result = await self.loader.load(item.url, job.plan, job.museum)
        except ExpiredTokenError:
            if item.round == MAX_HARVEST_RESTARTS:
                raise
            item.state = pb.ITEM_STATE_SKIPPED
            item.note = "The resumption token expired, so the harvest restarts."
            await self.jobs.add_items(job, [create_first_item(job.plan, item.round + 1)])
            return
        await self.matcher.match_records(result, ImportSource(job.plan, job.name, job.museum))
        job.began = job.began or result.response_date
        children = create_child_items(result, item)
        if item.kind == pb.ITEM_KIND_MANIFEST and len(children) == len(result.records) == 1:
            # The manifest item already counts toward the limit, so it becomes the record item.
            item.kind, item.label = pb.ITEM_KIND_RECORD, children[0].label
            item.record.CopyFrom(children[0].record)
            await self._process_item(item, job)
        else:
            await self._add_within_limit(job, children)

    async def _add_within_limit(self, job: pb.ImportJob, items: list[pb.ImportItem]) -> None:
        limit = job.plan.limit or max(0 if job.plan.url else len(items), DEFAULT_RECORD_LIMIT)
        lists = [item for item in items if item.kind == pb.ITEM_KIND_LIST]
        records = [item for item in items if item.kind != pb.ITEM_KIND_LIST]
        records = await self.jobs.filter_new_items(job, records)
        record_quota = max(limit - await self.jobs.count_items(job, "record", "manifest"), 0)
        list_quota = limit + EXTRA_LIST_LIMIT - await self.jobs.count_items(job, "list")
        list_quota = max(list_quota, 0) if len(records) < record_quota else 0
        job.limited |= len(records) > record_quota or len(lists) > list_quota
        await self.jobs.add_items(job, records[:record_quota] + lists[:list_quota])
