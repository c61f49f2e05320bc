"""The descriptive properties of IIIF resources: labels, metadata and rights."""

import html
import re
from collections.abc import Iterable, Sequence

from drollery_catalog.publishing.streaming import Json
from drollery_core.domain.metadata import TEXT_FIELDS, get_year_range
from drollery_core.stubs.records_pb2 import Document, Wording
from drollery_core.stubs.tags_pb2 import Assignment

type LanguageMap = dict[str, list[str]]

_REGISTERED_RIGHTS_URL = re.compile(
    r"https?://(?:www\.)?((?:creativecommons\.org/(?:licenses|publicdomain)"
    r"|rightsstatements\.org/(?:vocab|page))/[\w./-]+?)(?:(?:deed|legalcode)[\w.-]*)?(?:\?\S*)?",
    re.ASCII,
)


def build_label(text: str, wordings: Sequence[Wording] = ()) -> LanguageMap:
    """Use the catalogue's `wordings`, unless a curator has changed `text` to something else."""
    return _build_language_map(
        wordings if text in (w.text for w in wordings) else [Wording(text=text)]
    )


def build_title(document: Document) -> LanguageMap:
    return build_label(document.title, document.entry.titles)


def build_summary(document: Document) -> Json:
    return {"summary": _build_escaped_map(document.entry.summary)} if document.entry.summary else {}


def build_metadata(document: Document, tags: Sequence[Assignment]) -> list[Json]:
    """Return the catalogue's lines, then the details that they do not repeat, then the tags."""
    lines = [
        {"label": _build_language_map(line.label), "value": _build_escaped_map(line.value)}
        for line in document.entry.lines
    ]
    line_texts = {wording.text for line in document.entry.lines for wording in line.value}
    details = {name.title(): getattr(document.details, name) for name in TEXT_FIELDS}
    details["Date"] = " to ".join(map(str, dict.fromkeys(get_year_range(document.details) or ())))
    lines += [
        _build_metadata_entry(name, [text])
        for name, text in details.items()
        if text and text not in line_texts
    ]
    return [*lines, _build_metadata_entry("Tags", [tag.name for tag in tags])] if tags else lines


def build_rights(document: Document) -> Json:
    """`rights` must be a registered URI. Any other statement goes in `requiredStatement`."""
    entry = document.entry
    fields: Json = {}
    registered = _REGISTERED_RIGHTS_URL.fullmatch(entry.rights.strip())
    if registered:
        fields["rights"] = "http://" + registered[1].replace(".org/page/", ".org/vocab/")
    statement = _build_escaped_map(entry.attribution)
    if entry.rights and not registered:
        # A viewer displays one language, so each must include the statement.
        statement = {
            language: [*texts, escape_markup(entry.rights)]
            for language, texts in (statement or {"none": []}).items()
        }
    if statement:
        fields["requiredStatement"] = {"label": {"en": ["Rights and credit"]}, "value": statement}
    return fields


def escape_markup(text: str) -> str:
    """Escape `text` for a property that viewers render as HTML if it looks like HTML."""
    return f"<span>{html.escape(text)}</span>" if "<" in text else text


def _build_metadata_entry(name: str, texts: Iterable[str]) -> Json:
    return {
        "label": {"en": [name]},
        "value": _build_escaped_map(Wording(text=text) for text in texts),
    }


def _build_escaped_map(wordings: Iterable[Wording]) -> LanguageMap:
    return _build_language_map(
        Wording(language=w.language, text=escape_markup(w.text)) for w in wordings
    )


def _build_language_map(wordings: Iterable[Wording]) -> LanguageMap:
    languages: LanguageMap = {}
    for wording in wordings:
        # The schema allows no digits, as in es-419.
        language = re.match(r"[a-zA-Z]+(-[a-zA-Z]+\b)*", wording.language)
        languages.setdefault(language[0] if language else "none", []).append(wording.text)
    return languages
