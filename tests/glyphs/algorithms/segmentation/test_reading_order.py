import numpy as np
import pytest

from drollery_glyphs.algorithms.segmentation import reading_order


def create_square(x, y, size=40):
    return x - size / 2, y - size / 2, x + size / 2, y + size / 2


def create_block(left, top, lines, words=4, curl=0):
    """Lines of words, 400 wide for four, whose spaces do not fall under each other."""
    rng, actual = np.random.default_rng(left), []
    for y in range(top, top + 40 * lines, 40):
        ends = left + 100 * np.arange(words + 1) + np.pad(rng.uniform(-30, 30, words - 1), 1)
        drops = y + curl * np.arange(words)
        actual.append(list(zip(ends[:-1], drops, ends[1:] - 10, drops + 32, strict=True)))
    return actual


def assert_read(read, lines):
    bounds = np.random.default_rng(0).permutation([box for line in lines for box in line])
    assert [list(map(tuple, bounds[line].tolist())) for line in read(bounds)] == lines


def test_each_note_is_read_right_half_first_between_the_text_around_it():
    notes = [
        [create_square(x, y, 22) for x in (113, 87) for y in ys] for ys in ((50, 100), (200, 250))
    ]
    noted = [
        create_square(100, 0),
        *notes[0],
        create_square(100, 150),
        *notes[1][:3],
        create_square(100, 300),
    ]
    assert_read(
        reading_order.group_columns,
        [[create_square(160, 300)], noted, [create_square(40, 0), create_square(40, 50)]],
    )


def test_a_wandering_column_is_no_note():
    xs = (100, 91, 109, 100)
    assert_read(
        reading_order.group_columns, [[create_square(x, 50 * row, 36) for row, x in enumerate(xs)]]
    )


@pytest.mark.parametrize(
    "lines",
    [
        pytest.param(create_block(0, 0, 30), id="one block"),
        pytest.param(create_block(0, 0, 12, words=8, curl=7), id="curling lines"),
        pytest.param(
            create_block(0, 0, 12) + create_block(420, 13, 11) + create_block(840, 0, 3),
            id="three columns",
        ),
        pytest.param(
            create_block(0, 0, 20) + create_block(420, 200, 2, words=1), id="marginal note"
        ),
        pytest.param(
            create_block(350, 0, 1, 1)
            + create_block(0, 60, 12)
            + create_block(420, 60, 12)
            + create_block(360, 560, 1, 1),
            id="running head and signature",
        ),
    ],
)
def test_print_is_read_block_by_block(lines):
    assert_read(reading_order.group_lines, lines)
