"""Parses IIIF Presentation 2 and 3 leniently, because most real manifests violate the schema."""

import html
import re
from collections.abc import Iterable, Iterator
from typing import Any

from drollery_catalog.domain.formats.dates import parse_year_range
from drollery_catalog.domain.formats.field_aliases import (
    is_alias_of,
    map_fields_to_indices,
    normalize_heading,
)
from drollery_catalog.domain.formats.record_builder import (
    MAX_LINES,
    ParseResult,
    create_details,
    create_wordings,
    finalize_record,
    get_preferred_text,
    resolve_url,
    strip_html,
    truncate_identifier,
)
from drollery_catalog.domain.json_ld import (
    Node,
    get_integer,
    get_nodes,
    get_string,
    get_types,
    parse_json,
)
from drollery_core.domain.metadata import TEXT_FIELDS
from drollery_core.errors import InvalidError
from drollery_core.proto.reflection import get_enum_values
from drollery_core.stubs import imports_pb2 as pb
from drollery_core.stubs.records_pb2 import Canvas, Details, Direction, Entry, EntryLine, Wording

_BOX = r"(?:pct:)?[\d.]+(?:,[\d.]+){3}"
_IMAGE_REQUEST = re.compile(r"/(?P<region>[^/]+)/[^/]+/(?P<rotation>[^/]+)/[^/]+")
_MAX_DEPTH = 8


def parse_catalogue(content: bytes, url: str, _plan: pb.ImportPlan) -> ParseResult:
    root = parse_json(content)
    if "manifest" in get_types(root) or "sequences" in root:
        return ParseResult(
            [finalize_record(_parse_manifest(root, url), content, "application/json")]
        )
    if get_types(root) & {"collection", "collectionpage"} or "manifests" in root:
        return ParseResult(links=list(_iterate_links(root, url)))
    raise InvalidError("This JSON is neither a IIIF manifest nor a IIIF collection.")


def _parse_wordings(*values: Any) -> list[Wording]:
    return create_wordings(_iterate_texts(list(values), "", _MAX_DEPTH))


def _iterate_texts(value: Any, language: str, depth: int) -> Iterator[tuple[str, str]]:
    if isinstance(value, str | int | float):
        yield "" if language in ("none", "@none") else language, str(value)
    elif isinstance(value, list) and depth:
        for node in value:
            yield from _iterate_texts(node, language, depth - 1)
    elif isinstance(value, dict) and depth:
        is_value = "@value" in value or "value" in value
        texts = {get_string(value, "language"): value.get("@value", value.get("value"))}
        for tag, node in (texts if is_value else value).items():
            yield from _iterate_texts(node, tag, depth - 1)


def _iterate_links(collection: Node, url: str) -> Iterator[pb.ImportItem]:
    for name in ("manifests", "collections", "members", "items", "first", "next"):
        for member in get_nodes(collection, name):
            is_manifest = name == "manifests" or "manifest" in get_types(member)
            if member_url := resolve_url(get_string(member, "id"), url):
                yield pb.ImportItem(
                    kind=pb.ITEM_KIND_MANIFEST if is_manifest else pb.ITEM_KIND_LIST,
                    url=member_url,
                    label=get_preferred_text(_parse_wordings(member.get("label"))),
                )


def _parse_manifest(manifest: Node, url: str) -> pb.CatalogueRecord:
    # Further sequences are other orders of the same pages or, at some libraries, further volumes.
    sequences = get_nodes(manifest, "sequences")
    canvases = get_nodes(manifest, "items")
    for sequence in sequences:
        canvas_ids = {get_string(canvas, "id") for canvas in canvases}
        canvases += [
            c for c in get_nodes(sequence, "canvases") if get_string(c, "id") not in canvas_ids
        ]
    entry = _parse_entry(
        _get_common_rights(sequences) | _get_common_rights(canvases) | manifest, url
    )
    layered_count = sum(len(_list_paintings(canvas)) > 1 for canvas in canvases)
    direction_names = [get_string(node, "viewingDirection") for node in (*sequences[:1], manifest)]
    directions = get_enum_values(Direction.DESCRIPTOR)
    return pb.CatalogueRecord(
        identifier=get_string(manifest, "id") or url,
        entry=entry,
        details=_parse_details(entry, get_string(manifest, "navDate")),
        direction=next((directions[name] for name in direction_names if name in directions), None),  # type: ignore[arg-type]
        images=[_parse_canvas(canvas, url) for canvas in canvases],
        note=f"{layered_count} of its canvases hold several images, and give one."
        if layered_count
        else "",
    )


def _get_common_rights(parts: list[Node]) -> Node:
    """Return the rights and attribution properties that are equal in all `parts`."""
    return {
        name: parts[0][name]
        for name in ("rights", "license", "requiredStatement", "attribution")
        if parts and all(name in part and part[name] == parts[0][name] for part in parts)
    }


def _parse_entry(manifest: Node, url: str) -> Entry:
    lines = [
        EntryLine(label=_parse_wordings(line.get("label")), value=value)
        for line in get_nodes(manifest, "metadata")[:MAX_LINES]
        if (value := _parse_wordings(line.get("value")))
    ]
    statements = [statement.get("value") for statement in get_nodes(manifest, "requiredStatement")]
    providers = [provider.get("label") for provider in get_nodes(manifest, "provider")]
    rights = next((get_string(node, "id") for node in get_nodes(manifest, "rights", "license")), "")
    rights = rights or _get_field_values(lines).get("rights", "")
    href = re.search(r"""href=["'](http[^"']+)""", rights)
    homepages = [
        resolve_url(get_string(page, "id"), url)
        for page in get_nodes(manifest, "homepage", "related")
    ]
    return Entry(
        titles=_parse_wordings(manifest.get("label")),
        summary=_parse_wordings(manifest.get("summary"), manifest.get("description")),
        lines=lines,
        rights=(href and resolve_url(html.unescape(href[1]))) or strip_html(rights),
        attribution=_parse_wordings(statements, manifest.get("attribution"))
        or _parse_wordings(providers),
        homepage=next(filter(None, homepages), ""),
    )


def _get_field_values(lines: Iterable[EntryLine]) -> dict[str, str]:
    """Map each field that a metadata line provides to its text."""
    labelled = [(label.text, line.value) for line in lines for label in line.label]
    indices = map_fields_to_indices([name for name, _ in labelled])
    return {
        field: get_preferred_text(labelled[index][1], join_all=True)
        for field, index in indices.items()
    }


def _parse_details(entry: Entry, navigation_date: str) -> Details:
    """Use the date that ends first, because later dates refer to the digitisation."""
    dates = [
        get_preferred_text(line.value, join_all=True)
        for line in entry.lines
        for label in line.label
        if is_alias_of(label.text, "date") or normalize_heading(label.text) == "published"
    ]
    end_years = {date: span[1] for date in dates if (span := parse_year_range(date))}
    field_values = _get_field_values(entry.lines)
    texts = {name: field_values.get(name, "") for name in TEXT_FIELDS}
    return create_details(
        min(end_years, key=end_years.__getitem__, default=navigation_date), **texts
    )


def _list_paintings(canvas: Node) -> list[Node]:
    """Return the painting annotations, starting with those that cover the whole canvas."""
    paintings = get_nodes(canvas, "images") + [
        a for p in get_nodes(canvas, "items") for a in get_nodes(p, "items")
    ]
    return sorted(
        paintings, key=lambda painting: "xywh=" in str(get_nodes(painting, "target", "on")[:1])
    )


def _parse_canvas(canvas: Node, url: str) -> pb.RemoteImage:
    name = truncate_identifier(get_string(canvas, "id"))
    image = pb.RemoteImage(
        identifier=name,
        labels=_parse_wordings(canvas.get("label")),
        canvas=Canvas(
            id=name, width=get_integer(canvas, "width"), height=get_integer(canvas, "height")
        ),
    )
    bodies = (
        body for node in _list_paintings(canvas) for body in get_nodes(node, "body", "resource")
    )
    for body, selector in (
        choice for node in bodies for choice in _iterate_choices(node, {}, _MAX_DEPTH)
    ):
        body_url, _, fragment = get_string(body, "id").partition("#")
        services = filter(_is_image_service, get_nodes(body, "service"))
        service = resolve_url(next((get_string(service, "id") for service in services), ""), url)
        image.service = service.removesuffix("/info.json").rstrip("/")
        image.url = resolve_url(body_url, url)
        image_request = _IMAGE_REQUEST.fullmatch(image.url.removeprefix(image.service))
        url_parameters = image_request.groupdict() if image_request else {}
        regions = (get_string(selector, "region"), get_string(selector, "value"), fragment)
        image.region = next(
            filter(None, map(_normalize_region, (*regions, get_string(url_parameters, "region")))),
            "",
        )
        rotation = get_integer(selector, "rotation") or get_integer(url_parameters, "rotation")
        image.rotation = rotation if rotation in (90, 180, 270) else 0
        if image.service or image.url:
            break
    return image


def _iterate_choices(body: Node, selector: Node, depth: int) -> Iterator[tuple[Node, Node]]:
    """Yield each image of `body`, default first, with the selector that crops or rotates it."""
    if get_types(body) & {"choice", "specificresource"} and depth:
        for body_selector in get_nodes(body, "selector"):
            selector = selector | body_selector
        for child in get_nodes(body, "default", "items", "item", "source", "full"):
            yield from _iterate_choices(
                {"service": body.get("service")} | child, selector, depth - 1
            )
    elif (get_types(body) or {"image"}) & {"image", "stillimage"} and get_string(
        body, "id"
    ) != "rdf:nil":
        yield body, selector


def _normalize_region(region: str) -> str:
    box = re.sub("^xywh=(pixel:)?", "", region).replace("percent:", "pct:")
    return box if re.fullmatch(_BOX, box) else ""


def _is_image_service(service: Node) -> bool:
    descriptors = " ".join(
        [*get_types(service), get_string(service, "profile"), get_string(service, "context")]
    )
    return not descriptors.strip() or bool(
        re.search(r"imageservice|/image[/-]|level\d", descriptors)
    )
