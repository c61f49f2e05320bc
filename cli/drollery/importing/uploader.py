"""Uploads scans and waits until their pages are processed, with progress bars."""

import time
from argparse import Namespace
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path

from drollery.client import Client
from drollery.importing.discovery import Failure, ImportSource, Scan, discover_sources
from drollery.importing.shortages import ShortageReporter
from drollery.output import create_progress_bars, format_count, print_result, print_warning
from drollery_core.errors import InvalidError, TooLargeError
from drollery_core.proto.serialization import parse_request_json
from drollery_core.stubs.library_pb2 import AddPagesRequest, AddPagesResponse, UpdateDocumentRequest
from drollery_core.stubs.library_pb2_grpc import LibraryServiceStub
from drollery_core.stubs.records_pb2 import Document

UPLOAD_CONCURRENCY = 3
POLL_INTERVAL_SECONDS = 0.3


@dataclass
class ScanUploader:
    """Accumulates the results of an import. `page_ids` is keyed by each scan's location."""

    failures: list[Failure] = field(default_factory=list)
    document_ids: list[str] = field(default_factory=list)
    page_ids: dict[str, list[str]] = field(default_factory=dict)
    added_count: int = 0

    def record_failure(self, failure: Failure) -> None:
        self.failures.append(failure)
        print_warning(f"{failure.file}: {failure.cause}")

    def upload_sources(
        self, client: Client, sources: Sequence[ImportSource], kind: str, writing: str = ""
    ) -> None:
        with create_progress_bars() as bars, ThreadPoolExecutor(UPLOAD_CONCURRENCY) as pool:
            bar = bars.add_task("Sending files", total=sum(len(s.scans) for s in sources))
            for source in sources:
                document_id = client.create_document(source.title, kind, source.external_id).id
                if writing:
                    fields = {"document": document_id, "writing": writing}
                    request = parse_request_json(UpdateDocumentRequest, fields)
                    client.call("UpdateDocument", request, Document)
                self.document_ids.append(document_id)
                results = pool.map(partial(_upload_scan, client, document_id), source.scans)
                for scan, result in zip(source.scans, results, strict=True):
                    if isinstance(result, Failure):
                        self.record_failure(result)
                    else:
                        self._record_pages(scan, result)
                    bars.advance(bar)

    def wait_until_processed(self, client: Client) -> None:
        """Wait until each page is searchable or has failed, and record the failures."""
        locations = {page_id: key for key, ids in self.page_ids.items() for page_id in ids}
        shortages = ShortageReporter(client)
        with create_progress_bars() as bars:
            bar, done_count = bars.add_task("Finding pictures", total=len(locations)), 0
            for document_id in self.document_ids:
                while (progress := client.get_document(document_id).progress).pending:
                    bars.update(bar, completed=done_count + progress.ready + progress.failed)
                    shortages.report_change()
                    time.sleep(POLL_INTERVAL_SECONDS)
                done_count += progress.ready + progress.failed
                for page in client.list_pages(document_id, "failed") if progress.failed else ():
                    if location := locations.get(page.id):
                        self.record_failure(Failure(location, page.error))

    def print_summary(self, as_json: bool) -> None:
        page_count = sum(map(len, self.page_ids.values()))
        summary = {"documents": self.document_ids, "pages": page_count, "added": self.added_count}
        text = (
            f"{format_count(page_count, 'page')} in "
            f"{format_count(len(self.document_ids), 'document')}, {self.added_count} of them new."
        )
        if self.failures:
            text += f" {format_count(len(self.failures), 'file')} failed."
        print_result(as_json, summary | {"failures": list(map(asdict, self.failures))}, text)

    def _record_pages(self, scan: Scan, response: AddPagesResponse) -> None:
        self.page_ids[scan.location] = [page.id for page in response.pages]
        self.added_count += len(response.pages) * response.added
        if response.removed:
            pages = format_count(len(response.removed), "page")
            print_warning(f"{scan.location}: skipped {pages} that a curator removed.")


def import_paths(
    client: Client, paths: Sequence[Path], arguments: Namespace, *, wait: bool
) -> list[Failure]:
    """Import the scans under `paths`, using the `kind`, `writing` and `json` of `arguments`."""
    sources, failures = discover_sources(paths)
    uploader = ScanUploader()
    for failure in failures:
        uploader.record_failure(failure)
    if not sources:
        raise InvalidError(f"There are no scans in {', '.join(map(str, paths))}.")
    uploader.upload_sources(client, sources, arguments.kind or "book", arguments.writing)
    if wait:
        uploader.wait_until_processed(client)
    uploader.print_summary(arguments.json)
    return uploader.failures


def _upload_scan(client: Client, document_id: str, scan: Scan) -> AddPagesResponse | Failure:
    method = client.service(LibraryServiceStub).AddPages
    request = AddPagesRequest(document=document_id, skip_removed=True)
    try:
        with scan.open() as file:
            return client.send(method, request, scan.name, file)
    except OSError as error:
        return Failure(scan.location, f"{error.strerror}.")
    except (InvalidError, TooLargeError) as error:
        return Failure(scan.location, str(error).removeprefix(f"{scan.name}: "))
