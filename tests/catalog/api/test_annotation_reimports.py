"""A repeated annotation import does not revert a curator's later corrections."""

import pytest

from tests.catalog.api.test_annotation_imports import (
    dump_document,
    parse_report,
    upload_annotations,
)


def delete_initial(album, _whole):
    album.curator.request_json("DELETE", f"/pictures/{album.initial}")


def merge_initial(album, whole):
    album.curator.request_json("POST", f"/pictures/{whole}/merge", others=[album.initial])


def split_whole(album, whole):
    boxes = [{"x": x, "y": 0, "width": 133, "height": 300} for x in (0, 133, 266)]
    album.curator.request_json("POST", f"/pictures/{whole}/split", boxes=boxes)


@pytest.mark.parametrize("correct", [delete_initial, merge_initial, split_whole])
def test_a_corrected_region_is_not_drawn_again(album, correct):
    curator, coco = album.curator, album.export("coco").json()
    if correct is split_whole:  # Another tool's file does not name the picture.
        del coco["annotations"][0]["url"]
    correct(album, curator.get_page(album.pages[0]).pictures[0].id)
    before = dump_document(curator, album.document)

    report = parse_report(upload_annotations(curator, coco))

    assert "a curator deleted, moved, merged or split" in report.problems[0]
    assert dump_document(curator, album.document) == before


def test_a_citation_follows_only_a_merge_that_still_stands(album):
    curator, page = album.curator, album.pages[0]
    merge_initial(album, curator.get_page(page).pictures[0].id)
    curator.request_json("POST", f"/pages/{page}/undo")
    delete_initial(album, None)

    response = curator.http.get(f"/cite/{page}/{album.initial}")

    assert response.headers["Location"] == f"{curator.url}/#/pages/{page}"


def test_a_tag_that_a_curator_removed_is_not_given_again(album):
    curator, exported = album.curator, album.export("annotations").content
    curator.request_json("DELETE", f"/pictures/{album.tail}/tags", tags="tail")

    report = parse_report(upload_annotations(curator, exported))

    assert report.problems == ["A curator removed 'tail', so it was not given again."]
    assert curator.list_tags(album.tail) == []
