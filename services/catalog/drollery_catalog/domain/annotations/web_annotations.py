"""Parses Web Annotations and IIIF 2 Open Annotations: single, in lists, or in a manifest."""

import html
from collections.abc import Iterator
from typing import Any

from bs4 import BeautifulSoup

from drollery_catalog.domain.annotations import selectors
from drollery_catalog.domain.annotations.types import (
    FILE_NAME_PROPERTY,
    REGION_KINDS,
    TAG_PROPERTIES,
    AnnotatedDocument,
    AnnotatedPage,
    Annotation,
    AnnotationFile,
    parse_size,
    parse_tag,
)
from drollery_catalog.domain.json_ld import get_types, normalize_terms, to_list
from drollery_core.stubs.tags_pb2 import Assignment
from drollery_core.text.normalization import build_comparison_key

_CONTAINER_KEYS = (
    "@graph",
    "first",
    "contains",
    "items",
    "resources",
    "annotations",
    "otherContent",
)
_CONTENT_MOTIVATIONS = {"painting", "supplementing", "transcribing"}
"""Motivations of annotations that supply a page's content and do not describe it."""


def parse_web_annotations(root: Any) -> AnnotationFile:
    parser = _Parser()
    parser.walk(root)
    if parser.linked_urls:
        parser.file.problems.append(
            f"{len(parser.linked_urls)} of its lists of annotations are only linked, such as "
            f"{parser.linked_urls[0]!r}. Save those and import them too."
        )
    elif not parser.annotation_count:
        raise ValueError("it holds no annotations")
    return parser.file


class _Parser:
    def __init__(self) -> None:
        self.file = AnnotationFile()
        self.linked_urls: list[str] = []
        self.annotation_count = 0
        self._pages: dict[str, AnnotatedPage] = {}
        self._documents: dict[str, AnnotatedDocument] = {}

    def walk(self, nodes: Any) -> None:
        for node in to_list(nodes):
            if not isinstance(node, dict):
                continue
            if "target" in node or "on" in node:
                self._add_annotation(node)
            elif canvases := _list_canvases(node):
                self._walk_manifest(node, canvases)
            elif (
                get_types(node) & {"annotationpage", "annotationlist"}
                and not node.keys() & _CONTAINER_KEYS
            ):
                self.linked_urls.append(_get_id(node))
            else:
                self.walk(
                    [
                        child
                        for container in _CONTAINER_KEYS
                        for child in to_list(node.get(container))
                    ]
                )

    def _walk_manifest(self, manifest: Any, canvases: list[Any]) -> None:
        for index, canvas in enumerate(canvases):
            page = self._get_or_add_page(canvas)
            page.document, page.position = (
                self._get_or_add_document(manifest),
                (index, len(canvases)),
            )
        for container in (manifest, *canvases):
            self.walk(container.get("annotations") or container.get("otherContent"))

    def _add_annotation(self, annotation: Any) -> None:
        self.annotation_count += 1
        name = _get_id(annotation) or f"number {self.annotation_count}"
        motivations = normalize_terms(annotation.get("motivation"))
        if motivations and motivations <= _CONTENT_MOTIVATIONS:
            self.file.skipped_count += 1
            return
        try:
            # Mirador 2 marks a note with tags as both, though only its `oa:Tag`s are tags.
            is_tagging = "tagging" in motivations and "commenting" not in motivations
            kind, tags = self._parse_bodies(annotation, is_tagging)
            for target in _iterate_targets(annotation.get("target") or annotation.get("on")):
                self._add_target(target, name, kind, tags)
        except ValueError as error:
            self.file.problems.append(f"The annotation {name!r} was left out: {error}.")

    def _parse_bodies(self, annotation: Any, is_tagging: bool) -> tuple[str, list[Assignment]]:
        bodies = to_list(annotation.get("body") or annotation.get("resource"))
        bodies = [*bodies, *({"value": text} for text in to_list(annotation.get("bodyValue")))]
        kind, tags = "", []
        for raw_body in bodies:
            body = _resolve_choice(raw_body)
            purposes, text = normalize_terms(body.get("purpose")), _get_body_text(body)
            if "classifying" in purposes and build_comparison_key(text) in REGION_KINDS:
                kind = build_comparison_key(text)
            elif text and (
                purposes & {"tagging", "classifying"}
                or get_types(body) & {"tag", "semantictag"}
                or (is_tagging and not purposes)
            ):
                properties = {
                    field: _get_first_text(body.get(key)) for field, key in TAG_PROPERTIES.items()
                }
                properties["link"] = properties["link"] or _get_id(
                    body.get("source") or body.get("full")
                )
                tags += parse_tag(text, **properties)
            else:
                self.file.skipped_count += 1
        return kind, tags

    def _add_target(self, target: Any, name: str, kind: str, tags: list[Assignment]) -> None:
        source = target.get("source") or target.get("full") or target
        source = source if isinstance(source, dict) else {"id": source}
        if "manifest" in get_types(source):
            self._get_or_add_document(source).tags.extend(tags)
            return
        fragment = _get_id(source).partition("#")[2]
        target_selectors = to_list(target.get("selector")) or (
            [{"value": fragment}] if fragment else []
        )
        if target_selectors:
            annotation = Annotation(
                name,
                selectors.parse_selectors(target_selectors),
                kind,
                tags,
                _get_id(target.get("scope")),
            )
            self._get_or_add_page(source).annotations.append(annotation)
        else:
            self._get_or_add_page(source).tags.extend(tags)

    def _get_or_add_page(self, canvas: Any) -> AnnotatedPage:
        url = _get_id(canvas).partition("#")[0]
        if url not in self._pages:
            self._pages[url] = AnnotatedPage(url)
            self.file.pages.append(self._pages[url])
        page = self._pages[url]
        page.file_name = page.file_name or _get_first_text(canvas.get(FILE_NAME_PROPERTY))
        page.label = page.label or _get_first_text(canvas.get("label"))
        page.size = page.size or parse_size(canvas)
        for manifest in to_list(canvas.get("partOf"))[:1]:
            page.document = self._get_or_add_document(manifest)
        return page

    def _get_or_add_document(self, manifest: Any) -> AnnotatedDocument:
        url = _get_id(manifest)
        if url not in self._documents:
            label = manifest.get("label") if isinstance(manifest, dict) else ""
            self._documents[url] = AnnotatedDocument(url, _get_first_text(label))
            self.file.documents.append(self._documents[url])
        return self._documents[url]


def _list_canvases(node: Any) -> list[Any]:
    """Return the canvases of an IIIF 2 or 3 manifest, or an empty list for any other node."""
    for sequence in to_list(node.get("sequences")):
        return to_list(sequence.get("canvases"))
    items = to_list(node.get("items"))
    return [item for item in items if isinstance(item, dict) and "canvas" in get_types(item)]


def _iterate_targets(targets: Any) -> Iterator[dict[str, Any]]:
    for target in to_list(targets):
        if not isinstance(target, dict):
            yield {"id": target}
        elif get_types(target) & {"composite", "list", "independents", "choice"}:
            yield from _iterate_targets(target.get("items"))
        else:
            yield target


def _get_id(node: Any) -> str:
    return str((node.get("id") or node.get("@id") or "") if isinstance(node, dict) else node or "")


def _resolve_choice(body: Any) -> Any:
    """Return the first item of a choice, or an empty object for a body that is only a URL."""
    if not isinstance(body, dict):
        return {}
    return _resolve_choice(to_list(body["items"])[0]) if body.get("items") else body


def _get_body_text(body: Any) -> str:
    source = body.get("source")
    label = body.get("label") or (source.get("label") if isinstance(source, dict) else "")
    text = _get_first_text(body.get("value") or body.get("chars") or label)
    if body.get("format") != "text/html":
        return text
    return BeautifulSoup(text, "lxml").get_text() if "<" in text else html.unescape(text)


def _get_first_text(value: Any) -> str:
    """Return the first string of a possibly multilingual value."""
    while value and isinstance(value, dict | list):
        value = value[0] if isinstance(value, list) else value.get("@value") or list(value.values())
    return str(value or "")
