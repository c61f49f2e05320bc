"""Loads and parses a catalogue from a URL or an uploaded file."""

import asyncio
from dataclasses import dataclass

from drollery_catalog.domain.formats.record_builder import ParseResult
from drollery_catalog.domain.formats.registry import parse_catalogue
from drollery_catalog.http_client.client import ExternalHttpClient
from drollery_catalog.http_client.errors import RemoteError
from drollery_catalog.repository.files import CatalogueFileRepository
from drollery_core.stubs.imports_pb2 import ImportPlan

MAX_CATALOGUE_MEGABYTES = 64


@dataclass(frozen=True)
class CatalogueLoader:
    files: CatalogueFileRepository
    http_client: ExternalHttpClient

    async def load(self, url: str, plan: ImportPlan, museum_id: str) -> ParseResult:
        """Parse the content at `url`, or `plan.file` if `url` is empty."""
        try:
            if url:
                content = await self.http_client.get(url, MAX_CATALOGUE_MEGABYTES)
            else:
                content = await self.files.read_content(plan.file, museum_id)
        except RemoteError as error:
            # Some OAI-PMH repositories send an HTTP error status even with `noRecordsMatch`.
            if b"<OAI-PMH" not in error.body_prefix:
                raise
            content = error.body_prefix
        return await asyncio.to_thread(parse_catalogue, content, url, plan)
