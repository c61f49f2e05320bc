"""Lenient accessors for the JSON-LD of IIIF and Web Annotations. Contexts are not expanded."""

import re
from typing import Any

import orjson

from drollery_core.errors import InvalidError
from drollery_core.text.csv_reader import decode_text
from drollery_core.text.normalization import build_comparison_key

type Node = dict[str, Any]


def parse_json(content: bytes) -> Node:
    try:
        root = orjson.loads(decode_text(content))
    except orjson.JSONDecodeError as error:
        raise InvalidError(f"This is not valid JSON: {error}.") from error
    return root if isinstance(root, dict) else {}


def to_list(value: Any) -> list[Any]:
    """JSON-LD allows a single value in place of a list."""
    return value if isinstance(value, list) else [] if value is None else [value]


def get_nodes(node: Node, *keys: str) -> list[Node]:
    """Return the objects under `keys`. A string becomes an object with that id."""
    values = [value for key in keys for value in to_list(node.get(key))]
    return [{"id": v} if isinstance(v, str) else v for v in values if isinstance(v, str | dict)]


def get_string(node: Node, key: str) -> str:
    values = to_list(node.get(key)) or to_list(node.get(f"@{key}"))
    return values[0].strip() if values and isinstance(values[0], str) else ""


def get_integer(node: Node, key: str) -> int:
    match = re.fullmatch(r"([0-9]{1,9})(\.\d*)?", str(node.get(key)))
    return int(match[1]) if match else 0


def get_types(node: Node) -> set[str]:
    return normalize_terms(node.get("type") or node.get("@type"))


def normalize_terms(values: Any) -> set[str]:
    """Return `values` in lower case without their prefixes: `oa:Tag` becomes `tag`."""
    keys = (build_comparison_key(str(value)) for value in to_list(values))
    return {re.split("[:#/]", key)[-1] for key in keys} - {""}
