import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from drollery_catalog.domain.annotations import region_merge, selectors
from drollery_catalog.domain.annotations.format_detection import parse_annotation_file
from drollery_catalog.domain.annotations.page_resolver import PageResolver
from drollery_core.errors import InvalidError
from drollery_core.stubs.records_pb2 import (
    REGION_KIND_INITIAL,
    Box,
    Canvas,
    Document,
    Page,
    Picture,
)

CANVAS = "https://example.org/canvas/1"


def parse_file(file):
    return parse_annotation_file(json.dumps(file).encode())


def resolve_boxes(file, page):
    """Return the box and tag names of each annotation of `file`, in the pixels of `page`."""
    resolver = PageResolver()
    resolver.add_document(Document(id=page.document))
    resolver.add_pages([page])
    return [
        (
            (r.box.x, r.box.y, r.box.width, r.box.height),
            [t.name for a in r.annotations for t in a.tags],
        )
        for annotated in resolver.resolve_pages(file)
        for r in region_merge.build_target_regions(page, annotated, False, [])
    ]


@pytest.mark.parametrize(
    ("value", "box"),
    [
        ("xywh=pixel:10,20,30.5,40", (10, 20, 30.5, 40)),
        ('<svg><rect x="10" y="20" width="30" height="40"/></svg>', (10, 20, 30, 40)),
        ('<svg:svg><svg:polygon points="1,2 9,2 5,8"/></svg:svg>', (1, 2, 8, 6)),
        ('<svg><circle cx="50" cy="60" r="10"/></svg>', (40, 50, 20, 20)),
        ('<svg><ellipse cx="50" cy="60" rx="10" ry="5"/></svg>', (40, 55, 20, 10)),
        ('<svg><path d="m10,10h20v10c0,8 -20,8 -20,0z"/></svg>', (10, 10, 20, 16)),
        (
            '<svg transform="translate(5 5)"><path transform="scale(2)" d="M0 0H4V3Z"/></svg>',
            (5, 5, 8, 6),
        ),
    ],
)
def test_a_selector_is_parsed_to_a_box(value, box):
    assert selectors.parse_selectors([{"value": value}]).box == pytest.approx(box)


def test_an_iiif_2_list_is_scaled_from_the_source_canvas():
    choice = {"@type": "oa:Choice", "default": {"value": "xywh=100,100,200,50"}}
    tag, note = {"@type": "oa:Tag", "chars": "hare"}, {"@type": "dctypes:Text", "chars": "Look"}
    annotations = [
        {
            "motivation": ["oa:tagging", "oa:commenting"],
            "resource": [tag, note],
            "on": [{"full": CANVAS, "selector": choice}],
        },
        {"resource": tag, "on": f"{CANVAS}#xywh=percent:50,50,25,10"},
        {"motivation": "sc:painting", "resource": note, "on": f"{CANVAS}#xywh=0,0,9,9"},
    ]
    file = parse_file({"@type": "sc:AnnotationList", "resources": annotations})
    page = Page(id="p", width=2000, height=1000, canvas=Canvas(id=CANVAS, width=1000, height=1000))
    assert resolve_boxes(file, page) == [
        ((200, 100, 400, 50), ["hare"]),
        ((1000, 500, 500, 100), ["hare"]),
    ]
    assert (file.skipped_count, file.problems) == (2, [])


@pytest.mark.parametrize(
    ("name", "box"),
    [
        ("0021-tagging", (66, 165, 315, 310)),
        ("0261-non-rectangular-commenting", (68, 165, 314, 310)),
    ],
)
def test_a_manifests_annotations_are_scaled_to_a_smaller_scan(datasets, name, box):
    file = parse_annotation_file(
        (datasets / f"interchange/iiif3-cookbook/{name}.json").read_bytes()
    )
    assert resolve_boxes(file, Page(id="p", width=1008, height=756)) == [
        (box, ["Gänseliesel-Brunnen"])
    ]


def test_specification_examples_are_parsed_or_reported(datasets):
    directory = datasets / "interchange/web-annotation"
    file = {
        path.stem: parse_annotation_file(path.read_bytes()) for path in directory.glob("*.json")
    }
    annotated_pages = [
        annotated for annotated in file["collection1"].pages if annotated.annotations
    ]
    assert [
        annotation.shape.box
        for annotated in annotated_pages
        for annotation in annotated.annotations
    ] == [(100, 100, 300, 300)]
    assert all("neither an `xywh`" in file[name].problems[0] for name in ("anno27", "anno38"))


def test_lists_that_a_manifest_only_links_are_reported(datasets):
    file = parse_annotation_file((datasets / "interchange/iiif2/wales-bilingual.json").read_bytes())
    assert "only linked" in file.problems[0]


def test_only_unconfirmed_regions_are_reshaped():
    kind = {"purpose": "classifying", "value": "initial"}
    annotations = [{"body": kind, "target": f"{CANVAS}#xywh={x},0,100,100"} for x in (0, 200, 400)]
    existing = [
        Picture(id=f"at{x}", box=Box(x=x, width=100, height=100), confirmed=confirmed)
        for x, confirmed in ((10, False), (210, True))
    ]
    page = Page(width=600, height=100)
    regions = region_merge.build_target_regions(page, parse_file(annotations).pages[0], False, [])
    request, new = region_merge.build_correction(page, regions, existing)
    assert [(u.picture, u.box.x, u.kind) for u in request.updates] == [
        ("at10", 0, REGION_KIND_INITIAL)
    ]
    assert ([region.id for region in regions], new) == (["at10", "at210", ""], regions[2:])


def test_equal_file_names_are_resolved_by_document_or_skipped():
    resolver = PageResolver()
    for title in ("Hours", "Psalter"):
        resolver.add_document(Document(id=title, title=title))
        resolver.add_pages([Page(id=f"{title}1", document=title, file_name="1.jpg")])

    def resolve_pages(*names):
        images = [{"id": n, "file_name": name, "tags": "a"} for n, name in enumerate(names)]
        file = parse_file({"images": images, "categories": [], "annotations": []})
        return [reference.page_id for reference in resolver.resolve_pages(file).values()], len(
            file.problems
        )

    assert resolve_pages("psalter/1.jpg", "hours/1.jpg", "missal/1.jpg") == (
        ["Psalter1", "Hours1"],
        1,
    )
    assert resolve_pages("1.jpg") == ([], 1)


NAMES = "id type target on body items selector source value label width height purpose partOf"
KEYS = st.sampled_from(NAMES.split())
WORDS = st.sampled_from(
    ["Manifest", "Choice", "tagging", "xywh=1,2,3,4", "<svg><path d='M1'/>", ""]
)
JSON = st.recursive(
    st.none() | st.floats() | WORDS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=4),
)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(JSON, JSON)
def test_arbitrary_json_is_parsed_or_raises_invalid_error(target, body):
    with suppress(InvalidError):
        file = parse_file({"target": target, "body": body})
        assert all(
            len(annotation.shape.box) == 4
            for annotated in file.pages
            for annotation in annotated.annotations
        )
