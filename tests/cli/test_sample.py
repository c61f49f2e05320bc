from collections import Counter
from itertools import combinations
from random import Random

import cv2
import numpy as np
import pytest

from drollery.sample import draw_book, placeholder_text, text_renderer


@pytest.fixture
def book(drawn_book):
    return drawn_book


def test_pages_are_named_by_folio(book):
    assert [page.name for page in book] == [f"{n}{side}" for n in range(1, 7) for side in "rv"]


def test_five_motifs_recur_six_times_each(book):
    pictures = [[f.motif for f in page.figures if f.kind == "picture"] for page in book]
    assert {len(motifs) for motifs in pictures} == {2, 3}
    assert Counter(motif for motifs in pictures for motif in motifs) == dict.fromkeys(
        ("stag", "bird", "fish", "rose", "castle"), 6
    )


def test_figures_do_not_overlap(book):
    for page in book:
        for (x, y, w, h), (u, v, p, q) in combinations((f.box for f in page.figures), 2):
            assert x + w <= u or u + p <= x or y + h <= v or v + q <= y


def test_boxes_lie_on_the_page_and_contain_colour(book):
    for page in book:
        image = cv2.imdecode(np.frombuffer(page.jpeg, np.uint8), cv2.IMREAD_COLOR)
        assert image.shape == (1500, 1100, 3)
        painted = cv2.cvtColor(image, cv2.COLOR_BGR2HSV)[..., 1] > 90
        for figure in page.figures:
            x, y, width, height = figure.box
            assert painted[y : y + height, x : x + width].shape == (height, width)
            assert painted[y : y + height, x : x + width].mean() > 0.08
            if figure.kind == "picture":
                assert painted[y + 2 : y + 14, x : x + width].mean() > 0.6
                assert painted[y : y + height, x - 16 : x - 6].mean() < 0.05


def test_the_seed_determines_the_book(book):
    assert next(draw_book(0)) == book[0]
    assert next(draw_book(1)).figures != book[0].figures


@pytest.mark.parametrize("motif", placeholder_text.RUBRICS)
def test_line_breaking_keeps_every_letter_within_the_column(motif):
    # An initial may leave a lone consonant behind it, as in "Et".
    text = " ".join(["t", *placeholder_text.shuffle_sentences(Random(0), motif)])
    lines = text_renderer.wrap_lines(text, [200])
    assert "".join(lines).lower().replace(" ", "") == text.replace(" ", "")
    assert max(map(text_renderer.measure_text, lines)) <= 200
