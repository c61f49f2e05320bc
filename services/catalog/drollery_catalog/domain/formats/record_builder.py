"""Builds the parts of a CatalogueRecord within the library's size limits."""

import hashlib
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from urllib.parse import urljoin

from bs4 import BeautifulSoup

from drollery_catalog.domain.formats.dates import parse_year_range
from drollery_core.errors import TooLargeError
from drollery_core.stubs.imports_pb2 import CatalogueRecord, ColumnMapping, ImportItem, RemoteImage
from drollery_core.stubs.records_pb2 import Details, EntryLine, Wording
from drollery_core.text.normalization import normalize_name

MAX_PAGES = 20_000
MAX_RECORD_BYTES = 12 * 1024 * 1024
MAX_LONG_TEXT_LENGTH, MAX_SHORT_TEXT_LENGTH, MAX_IDENTIFIER_LENGTH, MAX_WORDINGS, MAX_LINES = (
    20_000,
    1000,
    500,
    100,
    1000,
)

_BREAK = re.compile(r"<br\b[^<>]*>|</(?:p|div|li)>", re.IGNORECASE)
_MARKUP = re.compile(r"</\w+>|<(?:br|img)\b|&#?\w+;", re.IGNORECASE)


@dataclass
class ParseResult:
    """The content of one catalogue file or HTTP response."""

    records: list[CatalogueRecord] = field(default_factory=list)
    links: list[ImportItem] = field(default_factory=list)
    """The manifests and lists to load next."""
    response_date: str = ""
    """The `responseDate` of an OAI-PMH response."""
    headings: list[str] = field(default_factory=list)
    columns: ColumnMapping | None = None


def strip_html(text: str) -> str:
    """Remove HTML tags, but keep angle brackets that are not markup, as in "Sibylle <Sachsen>"."""
    text = text[: 4 * MAX_LONG_TEXT_LENGTH]
    if _MARKUP.search(text):
        text = BeautifulSoup(f"<div>{_BREAK.sub(chr(10), text)}</div>", "lxml").get_text()
    return "\n".join(filter(None, map(normalize_name, text.splitlines())))[:MAX_LONG_TEXT_LENGTH]


def create_wordings(texts: Iterable[tuple[str, str]]) -> list[Wording]:
    """Convert (language, text) pairs to unique, non-empty plain-text wordings."""
    pairs = dict.fromkeys((language[:100], strip_html(text)) for language, text in texts)
    return [Wording(language=tag, text=text) for tag, text in pairs if text][:MAX_WORDINGS]


def create_untagged_wordings(*texts: str) -> list[Wording]:
    return create_wordings(("", text) for text in texts)


def get_preferred_text(choices: Sequence[Wording], *, join_all: bool = False) -> str:
    """Return the first text in English or else the first language; all of them if `join_all`."""
    english = [choice for choice in choices if choice.language.lower().startswith("en")]
    texts = [c.text for c in english or choices if c.language == (english or choices)[0].language]
    return normalize_name("; ".join(texts if join_all else texts[:1]))[:MAX_SHORT_TEXT_LENGTH]


def create_entry_lines(**values: Sequence[Wording]) -> list[EntryLine]:
    return [
        EntryLine(label=[Wording(language="en", text=name.capitalize())], value=value)
        for name, value in values.items()
        if value
    ]


def create_details(*dates: str, **texts: str) -> Details:
    """Leave empty fields unset, so that an import does not clear a curator's values."""
    details = Details()
    for name, text in texts.items():
        if normalize_name(text):
            setattr(details, name, normalize_name(text)[:MAX_SHORT_TEXT_LENGTH])
    if years := [year for date in dates for year in parse_year_range(date) or ()]:
        details.earliest, details.latest = min(years), max(years)
    return details


def resolve_url(text: str, base: str = "") -> str:
    """Resolve `text` against `base`. Return "" unless the result is an HTTP(S) URL."""
    try:
        url = urljoin(base, text.strip()) if text.strip() else ""
    except ValueError:
        return ""
    return url if url.lower().startswith(("http://", "https://")) and len(url) <= 2000 else ""


def create_images(urls: Iterable[str]) -> list[RemoteImage]:
    return [RemoteImage(identifier=url, url=url) for url in dict.fromkeys(urls) if url]


def finalize_record(record: CatalogueRecord, original: bytes, media_type: str) -> CatalogueRecord:
    """Attach `original`, and give each image a position and a unique identifier."""
    record.original, record.media_type = zlib.compress(original), media_type
    if len(record.images) > MAX_PAGES or record.ByteSize() > MAX_RECORD_BYTES:
        raise TooLargeError(f"A record may hold {MAX_PAGES} pages and, compressed, 12 MB at most.")
    record.identifier = truncate_identifier(record.identifier)
    record.title = record.title or get_preferred_text(record.entry.titles)
    name_counts: Counter[str] = Counter()
    for position, image in enumerate(record.images, 1):
        name = image.identifier or image.service or image.url
        name_counts[name] += 1
        image.identifier = truncate_identifier(
            name if name_counts[name] == 1 else f"{name} {name_counts[name]}"
        )
        image.position = position
    return record


def truncate_identifier(identifier: str) -> str:
    if len(identifier) <= MAX_IDENTIFIER_LENGTH:
        return identifier
    return identifier[: MAX_IDENTIFIER_LENGTH - 64] + compute_digest(identifier.encode())


def compute_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
