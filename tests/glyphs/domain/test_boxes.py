"""The boxes that people draw: to ask, and to correct."""

import pytest

from drollery_core.errors import InvalidError
from drollery_core.stubs.glyphs_pb2 import CutPage, CutTerms
from drollery_core.stubs.records_pb2 import WRITING_HORIZONTAL_LR, WRITING_VERTICAL_RL
from drollery_glyphs.algorithms.segmentation import Box
from drollery_glyphs.domain.box_matching import find_matching_glyph
from drollery_glyphs.domain.manual_edits import (
    apply_edits,
    insert_boxes,
    reapply_edits,
    rescale_edits,
)
from drollery_glyphs.domain.serialization import pack_boxes, unpack_boxes

COLUMNS = [Box(x, y, 90, 90) for x in (400, 200, 0) for y in (0, 100, 200, 300)]
LINES = [Box(y, 400 - x, 90, 90) for x, y, _, _ in COLUMNS]


@pytest.mark.parametrize(
    "drawn", [(200, 100, 90, 90), (160, 60, 170, 170), (225, 125, 40, 40), (230, 130, 90, 90)]
)
def test_a_loose_box_means_the_glyph_under_it(drawn):
    assert find_matching_glyph(Box(*drawn), COLUMNS) == (200, 100, 90, 90)


def test_a_box_stands_for_itself_where_the_page_is_badly_cut():
    drawn = Box(0, 0, 90, 90)
    assert find_matching_glyph(drawn, [Box(0, 0, 90, 190)]) == drawn
    assert find_matching_glyph(Box(0, 0, 99, 99), [Box(0, 0, 90, 40), Box(0, 50, 90, 40)]) == drawn


@pytest.mark.parametrize(
    ("boxes", "writing"), [(COLUMNS, WRITING_VERTICAL_RL), (LINES, WRITING_HORIZONTAL_LR)]
)
def test_added_glyphs_take_their_places_in_the_reading_order(boxes, writing):
    for index, box in enumerate(boxes):
        assert insert_boxes(boxes[:index] + boxes[index + 1 :], [box], writing) == boxes
    assert insert_boxes([], boxes[::-1], writing) == boxes


def test_corrections_outlast_a_new_cutting_and_a_larger_scan():
    terms = CutTerms(writing=WRITING_VERTICAL_RL, width=500, height=400)
    page, merged = CutPage(terms=terms, boxes=pack_boxes(COLUMNS)), Box(400, 0, 90, 190)
    apply_edits(page, [0, 1, 7], [merged], "someone")
    expected = [merged, *COLUMNS[2:7], *COLUMNS[8:]]
    assert unpack_boxes(page) == reapply_edits(COLUMNS, page) == expected

    def double_boxes(boxes):
        return [Box(*(2 * side for side in box)) for box in boxes]

    rescale_edits(page, CutTerms(width=1000, height=800))
    assert reapply_edits(double_boxes(COLUMNS), page) == double_boxes(expected)
    with pytest.raises(InvalidError, match="has 10 glyphs"):
        apply_edits(page, [10], [], "someone")
