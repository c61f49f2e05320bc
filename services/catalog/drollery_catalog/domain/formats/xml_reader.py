"""XML accessors that use local names, because real records often have wrong namespaces."""

import re

from lxml import etree

from drollery_catalog.domain.formats.record_builder import create_wordings
from drollery_core.errors import InvalidError
from drollery_core.stubs.records_pb2 import Wording
from drollery_core.text.normalization import normalize_name

Element = etree._Element

_CONTROL_CHARACTERS = re.compile(
    rb"[\x01-\x08\x0b\x0c\x0e-\x1f]"
    rb"|&#(?:x0*(?:[1-8bcef]|1[\da-f])|0*(?:[1-8]|1[124-9]|2\d|3[01]));",
    re.IGNORECASE,
)
"""Forbidden in XML. They are replaced, so that one bad record does not fail a whole harvest."""


def parse_xml(content: bytes) -> Element:
    """Parse `content` without expanding entities or loading external resources."""
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    if b"\0" not in content:  # In UTF-16 these bytes are parts of ordinary characters.
        content = _CONTROL_CHARACTERS.sub(b" ", content)
    try:
        root = etree.fromstring(content.lstrip(b" \t\r\n"), parser)
    except etree.XMLSyntaxError as error:
        raise InvalidError(f"This is not well-formed XML: {error.msg}.") from error
    if next(root.iter(etree.Entity), None) is not None:
        raise InvalidError("This XML uses entities of its own, which Drollery does not expand.")
    return root


def get_local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def find_all(element: Element, *paths: str) -> list[Element]:
    """Return the matches of `paths`. A leading `/`, or `//`, matches descendants at any depth."""
    steps = ("/".join(step and f"{{*}}{step}" for step in path.split("/")) for path in paths)
    return [match for path in steps for match in element.iterfind(f"./{path}")]


def get_content(element: Element) -> str:
    return normalize_name("".join(element.itertext()))


def find_texts(element: Element, *paths: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(get_content, find_all(element, *paths)))))


def find_text(element: Element, *paths: str) -> str:
    return next(iter(find_texts(element, *paths)), "")


def get_attribute(element: Element, local_name: str) -> str:
    values = (value for key, value in element.items() if key.rpartition("}")[2] == local_name)
    return next(values, "").strip()


def find_wordings(element: Element, *paths: str) -> list[Wording]:
    return create_wordings(
        (_get_language(match), get_content(match)) for match in find_all(element, *paths)
    )


def _get_language(element: Element) -> str:
    tags = (get_attribute(node, "lang") for node in (element, *element.iterancestors()))
    return next(filter(None, tags), "")
