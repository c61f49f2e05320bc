"""Detects an HTML page, such as an error or a sign-in form, in place of data."""

import html
import re

from drollery_core.text.normalization import normalize_name

SNIFF_BYTES = 8192

_HTML_START = re.compile(
    r"\ufeff?\s*(?:<\?xml[^>]*>\s*)?(?:<!--[^>]*>\s*)*<(?:!doctype html|html|head|body|title|h1)\b",
    re.IGNORECASE,
)
_TITLE = re.compile(r"<(?:title|h1)[^<>]*>([^<]+)", re.IGNORECASE)


def describe_html_page(content: bytes) -> str:
    """Return "" unless `content` is HTML. Content-Type is ignored, as data is often mislabelled."""
    text = content[:SNIFF_BYTES].decode(errors="replace")
    if not _HTML_START.match(text):
        return ""
    title = _TITLE.search(text)
    if not title:
        return "a web page"
    return f"a web page titled {normalize_name(html.unescape(title[1]))[:120]!r}"
