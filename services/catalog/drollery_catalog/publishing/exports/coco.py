"""COCO detection format. The categories are region kinds; `tags` and `parent_id` are extensions.

Sizes and coordinates refer to the image at `coco_url`, which is reduced if the page is large.
"""

from collections.abc import AsyncIterator, Iterator
from itertools import count
from pathlib import PurePosixPath
from tempfile import TemporaryFile
from typing import IO

import orjson

from drollery_catalog.library_reader import TaggedPage
from drollery_catalog.publishing import urls
from drollery_catalog.publishing.exports import crops
from drollery_catalog.publishing.streaming import Json, stream_json
from drollery_core.imaging.image_sizes import compute_confined_size
from drollery_core.proto.reflection import get_enum_names
from drollery_core.stubs.records_pb2 import REGION_KIND_TEXT, Picture, RegionKind

HEADER = {
    "info": {"description": "Pictures and their tags, from Drollery"},
    "categories": [
        {"id": number, "name": name, "supercategory": "region"}
        for number, name in get_enum_names(RegionKind.DESCRIPTOR).items()
        if number not in (0, REGION_KIND_TEXT)
    ],
}


async def stream_export(pages: AsyncIterator[TaggedPage]) -> AsyncIterator[bytes]:
    """Annotations and licences are buffered on disk while the images are streamed."""
    with TemporaryFile() as annotations, TemporaryFile() as licences:

        async def iterate_images() -> AsyncIterator[Json]:
            image_ids, annotation_ids = count(1), count(1)
            document_id, licence_id = "", 0
            async for tagged in pages:
                if tagged.document.id != document_id:
                    document_id, licence_id = tagged.document.id, licence_id + 1
                    _write_json_line(licences, _build_licence(tagged, licence_id))
                image = _build_image(tagged, next(image_ids), licence_id)
                for annotation in _iterate_annotations(tagged, image["id"], annotation_ids):
                    _write_json_line(annotations, annotation)
                yield image

        lists = {
            "annotations": _read_json_lines(annotations),
            "licenses": _read_json_lines(licences),
        }
        async for chunk in stream_json(HEADER, images=iterate_images(), **lists):
            yield chunk


def _write_json_line(file: IO[bytes], item: Json) -> None:
    file.write(orjson.dumps(item, option=orjson.OPT_APPEND_NEWLINE))


async def _read_json_lines(file: IO[bytes]) -> AsyncIterator[Json]:
    file.seek(0)
    for line in file:
        yield orjson.loads(line)


def _build_licence(tagged: TaggedPage, licence_id: int) -> Json:
    entry = tagged.document.entry
    name = "; ".join(filter(None, [entry.rights, *(w.text for w in entry.attribution)]))
    url = entry.rights if entry.rights.startswith(("http://", "https://")) else ""
    return {"id": licence_id, "name": name or "No rights statement", "url": url}


def _build_image(tagged: TaggedPage, image_id: int, licence_id: int) -> Json:
    page = tagged.page
    width, height = compute_confined_size(page.width, page.height)
    stem = crops.sanitize_file_name(PurePosixPath(page.file_name).stem)
    return {
        "id": image_id,
        "file_name": f"{stem}-{page.id}.jpg",
        "original_file_name": page.file_name,
        "width": width,
        "height": height,
        "license": licence_id,
        "coco_url": f"{page.image}/full/max/0/default.jpg",
        "canvas": urls.build_page_url(page.id),
        "book": tagged.document.title,
        "label": page.label,
        "tags": [tag.name for tag in tagged.tags[page.id]],
        "book_tags": [tag.name for tag in tagged.tags[page.document]],
    }


def _iterate_annotations(
    tagged: TaggedPage, image_id: int, annotation_ids: Iterator[int]
) -> Iterator[Json]:
    ids = {picture.id: next(annotation_ids) for picture in tagged.pictures}
    page = tagged.page
    width, height = compute_confined_size(page.width, page.height)
    x_scale, y_scale = width / max(page.width, 1), height / max(page.height, 1)

    def scale_point(x: int, y: int) -> tuple[float, float]:
        """Two decimals are enough for an import to recover the page's own pixels."""
        return (x, y) if x_scale == y_scale == 1 else (round(x * x_scale, 2), round(y * y_scale, 2))

    for picture in tagged.pictures:
        box = picture.box
        yield {
            "id": ids[picture.id],
            "image_id": image_id,
            "category_id": picture.kind,
            "bbox": [*scale_point(box.x, box.y), *scale_point(box.width, box.height)],
            "segmentation": [[value for p in picture.outline for value in scale_point(p.x, p.y)]],
            "area": _compute_outline_area(picture) * x_scale * y_scale,
            "iscrowd": 0,
            "url": urls.build_citation_url(picture.page, picture.id),
            "tags": [tag.name for tag in tagged.tags[picture.id]],
            "parent_id": ids.get(picture.parent),
        }


def _compute_outline_area(picture: Picture) -> float:
    """The shoelace formula: |sum(x[i] * y[i+1] - x[i+1] * y[i])| / 2."""
    points = list(picture.outline)
    edges = zip(points, points[1:] + points[:1], strict=True)
    return abs(sum(a.x * b.y - b.x * a.y for a, b in edges)) / 2
