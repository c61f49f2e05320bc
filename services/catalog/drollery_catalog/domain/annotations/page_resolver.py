"""Resolves the pages and documents of an annotation file to those in the library."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote

from drollery_catalog.domain.annotations.types import (
    AnnotatedDocument,
    AnnotatedPage,
    AnnotationFile,
)
from drollery_core.stubs.records_pb2 import Document, Page
from drollery_core.text.normalization import build_comparison_key

_DROLLERY_URL = re.compile(r"/iiif/(?:pages|documents|3)/(\w+)")


class PageReference(NamedTuple):
    document_id: str
    page_id: str


class PageResolver:
    def __init__(self) -> None:
        self.documents: dict[str, Document] = {}
        self._pages_by_document: defaultdict[str, list[PageReference]] = defaultdict(list)
        self._pages_by_name: defaultdict[tuple[str, str], list[PageReference]] = defaultdict(list)
        self._ids_by_title: defaultdict[str, set[str]] = defaultdict(set)

    def add_document(self, document: Document) -> None:
        self.documents[document.id] = document
        self._ids_by_title[build_comparison_key(document.title)].add(document.id)

    def add_pages(self, pages: Sequence[Page]) -> None:
        for page in pages:
            reference = PageReference(page.document, page.id)
            path = PurePosixPath(build_comparison_key(page.file_name))
            self._pages_by_document[page.document].append(reference)
            names = {
                "id": page.id,
                "canvas": _strip_scheme(page.canvas.id),
                "file": path.name,
                "stem": path.stem,
                "label": build_comparison_key(page.label),
            }
            for name_type, name in names.items():
                self._pages_by_name[name_type, name].append(reference)

    def find_referenced_documents(self, file: AnnotationFile) -> set[str]:

        return {id_ for document in file.documents for id_ in self._find_documents(document)}

    def is_resolved_by_id(self, file: AnnotationFile) -> bool:
        """Return whether every page of `file` has a known id, so that no more need loading."""
        return all(
            ("id", _parse_drollery_id(page.url)) in self._pages_by_name for page in file.pages
        )

    def resolve_pages(self, file: AnnotationFile) -> dict[AnnotatedPage, PageReference]:
        """Resolve the pages that have annotations or tags. Add failures to `file.problems`."""
        referenced_ids = self.find_referenced_documents(file)
        candidates = {page: self._find_candidates(page, referenced_ids) for page in file.pages}
        match_counts = Counter(
            references[0] for references, _ in candidates.values() if len(references) == 1
        )
        pages = {}
        for page, (references, is_exact) in candidates.items():
            if not (page.annotations or page.tags):
                continue
            if not references:
                file.problems.append(f"There is no page for {page}, or its scan is not yet read.")
            elif len(references) > 1:
                file.problems.append(f"Several pages could be {page}. Name their document.")
            elif match_counts[references[0]] > 1 and not is_exact:
                file.problems.append(f"{page} and another image match the same page.")
            else:
                pages[page] = references[0]
        return pages

    def resolve_documents(
        self, file: AnnotationFile, pages: dict[AnnotatedPage, PageReference]
    ) -> dict[AnnotatedDocument, str]:
        """Resolve the documents that have tags, by their resolved pages or else by URL or title."""
        ids_by_pages = defaultdict(set)
        for page, reference in pages.items():
            ids_by_pages[page.document].add(reference.document_id)
        documents = {}
        for document in (document for document in file.documents if document.tags):
            sole_id = set(self.documents) if len(file.documents) == 1 else set()
            candidate_ids = ids_by_pages[document] or self._find_documents(document) or sole_id
            if len(candidate_ids) == 1:
                documents[document] = min(candidate_ids)
            else:
                file.problems.append(
                    f"There is no one document for {document.title or document.url!r}."
                )
        return documents

    def _find_documents(self, document: AnnotatedDocument | None) -> set[str]:
        if not document:
            return set()
        ids = {_parse_drollery_id(document.url)} & self.documents.keys()
        return ids or self._ids_by_title[build_comparison_key(document.title)]

    def _find_candidates(
        self, page: AnnotatedPage, referenced_ids: set[str]
    ) -> tuple[list[PageReference], bool]:
        """Return the candidate pages, and whether they matched by URL, which is exact."""
        names = {"id": _parse_drollery_id(page.url), "canvas": _strip_scheme(page.url)}
        for name_type, name in names.items():
            if name and (references := self._pages_by_name.get((name_type, name))):
                return references, True
        included = self._find_documents(page.document)
        excluded = referenced_ids if page.document else set()
        best: list[PageReference] = []
        for matches in self._iterate_name_matches(page):
            allowed = [
                p
                for p in matches
                if (p.document_id in included if included else p.document_id not in excluded)
            ]
            # The pages of a PDF share a file name, and their labels tell them apart.
            best = sorted(set(best) & set(allowed)) or best or allowed
            if len(best) == 1:
                break
        return best, False

    def _iterate_name_matches(self, page: AnnotatedPage) -> Iterator[list[PageReference]]:
        """Yield the pages that match by file name, label, file stem and position, in that order."""
        file_name = page.original_file_name or page.file_name
        file_name = file_name or unquote(page.url).partition("?")[0]
        path = PurePosixPath(build_comparison_key(file_name))
        label = build_comparison_key(page.label)
        for name_type, name in (("file", path.name), ("label", label), ("stem", path.stem)):
            if name:
                yield self._pages_by_name.get((name_type, name), [])
        if page.position and len(self.documents) == 1:
            index, count = page.position
            yield [
                references[index]
                for references in self._pages_by_document.values()
                if len(references) == count
            ]


def _parse_drollery_id(url: str) -> str:
    match = _DROLLERY_URL.search(url)
    return match[1] if match else ""


def _strip_scheme(url: str) -> str:
    return url.rpartition("://")[2].rstrip("/")
