"""Searching the writing of a woodblock book, and correcting how it is cut."""

import json

import cv2
import numpy as np
import pytest

from drollery.evaluation import glyph_metrics
from drollery.evaluation.glyph_ground_truth import read_books
from drollery_core.imaging.boxes import compute_iou
from tests.installation import run_command, wait_until

SIDES = ("x", "y", "width", "height")


@pytest.fixture(scope="module")
def sutra(datasets):
    (book,) = read_books(datasets / "glyphs/yongle-north-diamond-kumarajiva")
    return book


def import_scans(curator, files, writing="vertical-rl", kind="pictures"):
    document = curator.create_document("Sutra", kind, writing=writing).id
    for number, file in enumerate(files):
        content = file if isinstance(file, bytes) else file.read_bytes()
        curator.add_pages(document, f"{number}.jpg", content)
    return document, [page.id for page in curator.wait_until_processed(document)]


def list_glyphs(member, page):
    return member.request_json("GET", f"/pages/{page}/glyphs")


def list_boxes(member, page):
    return [glyph["box"] for glyph in list_glyphs(member, page)["glyphs"]]


def search_glyphs(member, page, boxes, **fields):
    return member.request_json("POST", "/glyphs/search", page=page, boxes=boxes, **fields)["hits"]


def get_search_error(member, page, boxes, **fields):
    reply = member.http.post("/api/v1/glyphs/search", json={"page": page, "boxes": boxes, **fields})
    return reply.status_code, reply.json().get("detail")


def correct_glyphs(curator, page, **changes):
    version = list_glyphs(curator, page)["version"]
    return curator.request_json("PATCH", f"/pages/{page}/glyphs", version=version, **changes)[
        "glyphs"
    ]


def box_to_tuple(box):
    return tuple(box[side] for side in SIDES)


def list_locations(hit):
    return [(glyph["page"], box_to_tuple(glyph["box"])) for glyph in hit["glyphs"]]


@pytest.fixture(scope="module")
def imported_book(drollery, sutra):
    """Five pages, and the true places of a phrase that is on most of them."""
    curator, files = drollery.create_member(), sutra.files[2:7]
    document, pages = import_scans(curator, files)
    ids = dict(zip(map(str, files), pages, strict=True))
    glyphs = [glyph._replace(page=ids[glyph.page]) for glyph in sutra.glyphs if glyph.page in ids]
    query, expected = max(glyph_metrics.select_queries(glyphs, 2), key=lambda query: len(query[1]))
    boxes = [dict(zip(SIDES, glyph.box, strict=True)) for glyph in query]
    return curator, document, query[0].page, boxes, expected


def test_a_phrase_is_found_from_loose_boxes_and_shown_in_context(imported_book):
    curator, document, page, boxes, expected = imported_book
    oversized = [
        {"x": x - 20, "y": y - 25, "width": width + 45, "height": height + 40}
        for x, y, width, height in map(box_to_tuple, boxes)
    ]
    hits = search_glyphs(curator, page, oversized, documents=[document])
    assert hits == search_glyphs(curator, page, boxes, documents=[document])
    assert (
        glyph_metrics.compute_phrase_average_precision(
            glyph_metrics.label_hits(map(list_locations, hits), expected), len(expected)
        )
        > 0.8
    )
    assert (hits[0]["document"], hits[0]["document_title"]) == (document, "Sutra")
    strip = hits[0]["strips"][0]
    assert strip["box"]["height"] > 3 * hits[0]["glyphs"][0]["box"]["height"]
    assert strip["image"] == curator.get_page(strip["page"]).image
    assert hits != search_glyphs(curator, page, boxes, documents=[document], descriptor="chen")


def test_tolerance_and_paging_only_lengthen_the_list(imported_book):
    curator, document, page, boxes, _ = imported_book
    query = {"page": page, "boxes": boxes, "documents": [document]}
    lists = [search_glyphs(curator, **query, tolerance=level, limit=1000) for level in (0, 5, 10)]
    assert len(lists[0]) <= len(lists[1]) < len(lists[2])
    assert all(hits == lists[2][: len(hits)] for hits in lists)
    first = curator.request_json("POST", "/glyphs/search", **query, tolerance=10, limit=4)
    rest = search_glyphs(
        curator, **query, tolerance=10, limit=4, page_token=first["next_page_token"]
    )
    assert first["hits"] + rest == lists[2][:8]


def test_marked_hits_are_kept_or_left_out(imported_book):
    curator, document, page, boxes, _ = imported_book
    hits = search_glyphs(curator, page, boxes, documents=[document], tolerance=10)
    right, wrong = ({"glyphs": hit["glyphs"]} for hit in (hits[-1], hits[0]))
    after = search_glyphs(
        curator, page, boxes, documents=[document], relevant=[right], irrelevant=[wrong]
    )
    assert list_locations(after[0]) == list_locations(right)
    assert list_locations(wrong) not in map(list_locations, after)


def test_bad_queries_are_told_why(imported_book):
    curator, _, page, boxes, _ = imported_book
    assert "outside the page" in get_search_error(curator, page, [boxes[0] | {"x": 5000}])[1]
    assert "`tolerance`" in get_search_error(curator, page, boxes, tolerance=11)[1]
    assert (
        "one glyph for each"
        in get_search_error(curator, page, boxes, irrelevant=[{"glyphs": []}])[1]
    )
    blank = cv2.imencode(".jpg", np.full((300, 200), 255, np.uint8))[1].tobytes()
    _, (empty,) = import_scans(curator, [blank])
    assert "no writing" in get_search_error(curator, empty, [dict.fromkeys(SIDES, 50)])[1]


def test_private_writing_stays_private(drollery, imported_book, sutra):
    _, private, private_page, boxes, _ = imported_book
    other, anyone = drollery.create_member(), drollery.anonymous
    document, (page,) = import_scans(other, sutra.files[2:3])
    query = {"page": page, "boxes": list_boxes(other, page)[:1], "tolerance": 10}
    assert search_glyphs(other, **query, documents=[private]) == []
    assert (
        get_search_error(other, private_page, boxes)[0]
        == get_search_error(anyone, **query)[0]
        == 404
    )
    assert other.http.get(f"/api/v1/pages/{private_page}/glyphs").status_code == 404
    other.request_json("PATCH", f"/documents/{document}", published=True)

    def find_public_documents():
        return {hit["document"] for hit in search_glyphs(anyone, **query)}

    wait_until(lambda: document in find_public_documents())  # Other tests publish writing too.
    assert private not in find_public_documents()
    assert search_glyphs(anyone, **query, documents=[private]) == []
    change = {"version": 1, "remove": [0]}
    assert (
        imported_book[0].http.patch(f"/api/v1/pages/{page}/glyphs", json=change).status_code == 403
    )
    other.delete_document(document)
    assert (
        search_glyphs(imported_book[0], private_page, boxes, documents=[document], tolerance=10)
        == []
    )


def test_numbers_and_phrases_follow_the_order_of_pages(curator, sutra):
    document, (a, b) = import_scans(curator, sutra.files[2:4], writing="")
    assert "`writing`" in get_search_error(curator, a, [dict.fromkeys(SIDES, 50)])[1]
    curator.request_json("PATCH", f"/documents/{document}", writing="vertical-rl")
    curator.wait_until_processed(document)
    end, start = list_boxes(curator, a)[-2:], list_boxes(curator, b)[:2]
    assert list_glyphs(curator, b)["glyphs"][0]["number"] == len(list_boxes(curator, a)) + 1

    # The two pages side by side, so that the phrase across their break is on one.
    spread = np.hstack([cv2.imread(str(file)) for file in reversed(sutra.files[2:4])])
    _, (both,) = import_scans(curator, [cv2.imencode(".jpg", spread)[1].tobytes()])
    phrase = [box | {"x": box["x"] + spread.shape[1] // 2} for box in end] + start

    def find_page_spanning_hits():
        hits = search_glyphs(curator, both, phrase, documents=[document])
        return [hit for hit in hits if [page for page, _ in list_locations(hit)] == [a, a, b, b]]

    assert [strip["page"] for strip in find_page_spanning_hits()[0]["strips"]] == [a, b]
    curator.request_json("POST", f"/documents/{document}/order", pages=[b, a])
    wait_until(lambda: list_glyphs(curator, b)["glyphs"][0]["number"] == 1, 20)
    assert not find_page_spanning_hits()
    curator.request_json("DELETE", f"/pages/{b}")
    wait_until(lambda: list_glyphs(curator, a)["glyphs"][0]["number"] == 1, 20)
    hits = search_glyphs(curator, both, start, documents=[document], tolerance=10)
    assert {page for hit in hits for page, _ in list_locations(hit)} == {a}


def test_a_correction_is_searchable_at_once_and_outlasts_a_new_cutting(curator, sutra):
    document, (page, twin) = import_scans(curator, [sutra.files[2]] * 2, kind="book")
    before = list_boxes(curator, page)
    x, y, width, height = box_to_tuple(before[3])
    halves = [
        dict(zip(SIDES, (x, y + n, width, height // 2), strict=True)) for n in (height // 2, 0)
    ]
    after = correct_glyphs(curator, page, remove=[3, 9], add=halves)
    assert [g["box"] for g in after] == [*before[:3], *halves[::-1], *before[4:9], *before[10:]]
    assert [glyph["corrected"] for glyph in after[2:6]] == [False, True, True, False]
    stale = curator.http.patch(f"/api/v1/pages/{page}/glyphs", json={"version": 1, "remove": [0]})
    assert stale.status_code == 409

    scope = {"documents": [document]}
    assert search_glyphs(curator, twin, halves[:1], **scope)[0]["glyphs"][0]["box"] == halves[0]
    forgiven = list_locations(search_glyphs(curator, twin, before[1:6], **scope)[0])
    assert forgiven[2][0] == page
    assert compute_iou(forgiven[2][1], box_to_tuple(before[3])) > 0.9

    picture = {"x": 0, "y": 0, "width": 280, "height": 1600}
    curator.request_json("POST", f"/pages/{page}/pictures", box=picture)
    curator.wait_until_processed(document)
    again = list_glyphs(curator, page)["glyphs"]
    assert again[:20] == after[:20]
    assert all(glyph["box"]["x"] > 200 for glyph in again)


def test_the_evaluation_scores_a_book(drollery, datasets, tmp_path):
    directory = datasets / "glyphs/yongle-north-diamond-kumarajiva"
    ground_truth = json.loads((directory / "truth.json").read_bytes())
    ground_truth["pages"] = [
        page | {"file": str(directory / page["file"])} for page in ground_truth["pages"][3:5]
    ]
    (tmp_path / "truth.json").write_text(json.dumps(ground_truth))
    result = run_command("evaluate", "glyphs", tmp_path, "--data", drollery.data, "--json")
    assert result.returncode == 0, result.stderr
    figures = json.loads(result.stdout)
    assert figures["cut_f1"] > 0.9
    assert figures["map_1"] > 0.8
