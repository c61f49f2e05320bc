"""Starts catalogue import jobs, which run on the server, and reports their progress."""

import time
from collections.abc import Iterator
from dataclasses import asdict

from drollery.client import Client
from drollery.importing.discovery import Failure
from drollery.importing.shortages import ShortageReporter
from drollery.importing.uploader import POLL_INTERVAL_SECONDS, ScanUploader
from drollery.output import (
    create_progress_bars,
    format_count,
    print_message,
    print_result,
    print_warning,
)
from drollery_core.proto.serialization import message_to_dict, parse_request_json
from drollery_core.stubs import imports_pb2 as pb
from drollery_core.stubs.imports_pb2_grpc import ImportServiceStub
from drollery_core.stubs.records_pb2 import FieldConflict


class ImportJobMonitor:
    def __init__(self, client: Client, *, as_json: bool, wait: bool) -> None:
        self.stub = client.service(ImportServiceStub)
        self._client, self._as_json, self._wait = client, as_json, wait

    def start_job(self, plan: pb.ImportPlan, interval_hours: int | None = None) -> pb.ImportJob:
        """Start an import. With `interval_hours`, also save `plan` as a recurring source."""
        if interval_hours is None:
            return self.stub.CreateImport(plan)
        fields = {"plan": message_to_dict(plan), "every_hours": interval_hours}
        source = self.stub.CreateSource(parse_request_json(pb.CreateSourceRequest, fields))
        return self.stub.GetImport(pb.ImportRequest(job=source.job))

    def watch(self, *jobs: pb.ImportJob) -> bool:
        """Report each job once it is searchable. Return whether any failed or is incomplete."""
        outcomes = [self._watch_job(job) for job in jobs]
        return any(outcomes)

    def print_latest_jobs(self) -> None:
        jobs = self.stub.ListImports(pb.ListImportsRequest(page_size=100)).imports
        for job in jobs:
            fields = message_to_dict(job)
            start_time = job.create_time.ToDatetime().strftime("%Y-%m-%d %H:%M UTC")
            text = f"{job.id}  {start_time}  {fields['state']:9}  {job.name}"
            print_result(self._as_json, fields, text)
        if not (jobs or self._as_json):
            print_message("There are no imports. `drollery catalogue` starts one.")

    def print_job(self, job: pb.ImportJob, *, with_items: bool) -> None:
        items = list(self._iterate_items(job)) if with_items else []
        fields = message_to_dict(job) | {"items": [message_to_dict(item) for item in items]}
        text = "\n".join([*map(_format_item, items), format_summary(job)])
        print_result(self._as_json, fields, text)

    def _iterate_items(self, job: pb.ImportJob) -> Iterator[pb.ImportItem]:
        request = pb.ListImportItemsRequest(job=job.id, page_size=1000)
        for response in self._client.replies(self.stub.ListImportItems, request):
            yield from response.items

    def _watch_job(self, job: pb.ImportJob) -> bool:
        failures = []
        if self._wait:
            job = self._wait_for_job(job)
            failures = self._wait_for_pages(job)
        fields = message_to_dict(job) | {"unreadable": list(map(asdict, failures))}
        print_result(self._as_json, fields, format_summary(job))
        is_truncated = job.limited and not job.plan.limit
        has_failed = job.state in (pb.IMPORT_STATE_FAILED, pb.IMPORT_STATE_CANCELLED)
        return has_failed or is_truncated or bool(failures)

    def _wait_for_job(self, job: pb.ImportJob) -> pb.ImportJob:
        shortages = ShortageReporter(self._client)
        with create_progress_bars() as bars:
            tasks = bars.add_task("Reading records"), bars.add_task("Fetching pages")
            try:
                while job.state == pb.IMPORT_STATE_RUNNING:
                    for task, counts in zip(tasks, (job.records, job.pages), strict=True):
                        ended = counts.done + counts.failed + counts.skipped
                        bars.update(task, completed=ended, total=ended + counts.waiting or None)
                    shortages.report_change()
                    time.sleep(POLL_INTERVAL_SECONDS)
                    job = self.stub.GetImport(pb.ImportRequest(job=job.id))
            except KeyboardInterrupt:
                print_warning(f"The import continues. `drollery imports {job.id} cancel` stops it.")
                raise
        return job

    def _wait_for_pages(self, job: pb.ImportJob) -> list[Failure]:
        uploader, document_ids = ScanUploader(), []
        for item in self._iterate_items(job):
            if item.note:
                print_warning(f"{item.label or item.url or job.name}: {item.note}")
            for conflict in item.conflicts:
                print_warning(f"{item.label}: {format_conflict(conflict)}")
            if item.page:
                uploader.page_ids.setdefault(item.url, []).append(item.page)
                document_ids.append(item.document)
        uploader.document_ids.extend(dict.fromkeys(document_ids))
        uploader.wait_until_processed(self._client)
        return uploader.failures


def format_summary(job: pb.ImportJob) -> str:
    command, state = f"drollery imports {job.id}", message_to_dict(job)["state"]
    records, pages = _format_counts(job.records, "record"), _format_counts(job.pages, "page")
    text = f"{job.name}: {state}; {records}, {pages}."
    if job.conflict_count:
        text += (
            f" Curators' values were kept in {format_count(job.conflict_count, 'record')}; "
            "`drollery catalogue --overwrite` replaces them."
        )
    if job.limited:
        text += " It stopped at its limit of records, which `drollery catalogue --limit` raises."
    if job.state == pb.IMPORT_STATE_RUNNING:
        return f"{text} `{command}` shows its progress."
    return text if job.state == pb.IMPORT_STATE_DONE else f"{text} `{command} retry` resumes it."


def format_conflict(conflict: FieldConflict) -> str:
    return (
        f"a curator set the {conflict.field} to {conflict.value[:100]!r}, "
        f"and the catalogue has {conflict.source_value[:100]!r}."
    )


def _format_item(item: pb.ImportItem) -> str:
    notes = [item.note, *map(format_conflict, item.conflicts)]
    note = "Its document was erased." if item.erased else " ".join(filter(None, notes))
    fields, suffix = message_to_dict(item), f": {note}" if note else ""
    return f"{fields['state']:7}  {fields['kind']:8}  {item.label or item.url}{suffix}"


def _format_counts(counts: pb.ItemCounts, noun: str) -> str:
    others = [f"{n} {field.name}" for field, n in counts.ListFields() if field.name != "done"]
    return format_count(counts.done, noun) + (f" (and {', '.join(others)})" if others else "")
