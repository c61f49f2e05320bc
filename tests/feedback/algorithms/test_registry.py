import numpy as np
import pytest

from drollery_core.numerics import colour_descriptor
from drollery_feedback.algorithms.registry import MAX_EXAMPLES, METHODS, pin_judged_results


def create_unit_vectors(factors):
    rows = factors.reshape(len(factors), -1)
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def create_colour_descriptors(factors):
    counts = np.exp(factors.reshape(len(factors), -1)[:, np.arange(368) % 140])
    shapes = [(2, 64), (1, 80), (16, 6), (1, 64)]
    parts = (zip(np.split(row, [128, 208, 304]), shapes, strict=True) for row in counts)
    places, mixture = np.zeros((3, 64)), np.full((2, 3), 0.5)
    return np.array(
        [
            colour_descriptor.pack_histograms([c.reshape(s) for c, s in p], places, mixture)
            for p in parts
        ]
    )


DESCRIPTOR_FACTORIES = {
    "subject": create_unit_vectors,
    "style": lambda factors: (factors @ factors.mT).reshape(-1, 49),
    "colour": create_colour_descriptors,
}


@pytest.fixture(params=METHODS)
def likeness(request):
    return request.param


@pytest.fixture
def method(likeness):
    return METHODS[likeness]


@pytest.fixture
def clusters(likeness):
    """Two clusters of 20 descriptors, and a query that lies nearer to the second."""
    random = np.random.default_rng(0)
    centres = random.normal(size=(2, 7, 20))
    members = centres.repeat(20, axis=0) + 0.2 * random.normal(size=(40, 7, 20))
    query = 0.4 * centres[:1] + 0.6 * centres[1:]
    rows = DESCRIPTOR_FACTORIES[likeness](np.concatenate([query, members])).astype(np.float32)
    return rows[0], rows[1:]


def test_judgements_carry_over_to_pictures_like_the_judged_ones(method, clusters):
    query, rows = clusters
    before = method(query, rows[:0], rows[:0], rows)
    after = method(query, rows[:2], rows[20:23], rows)
    assert before[:20].mean() < before[20:].mean()
    assert after[:20].min() > after[20:].max()


@pytest.mark.parametrize(("positive", "negative"), [([0, 25], [1, 21, 22]), ([3], []), ([], [30])])
def test_right_ones_come_first_and_wrong_ones_last(method, clusters, positive, negative):
    query, rows = clusters
    order = np.argsort(-method(query, rows[positive], rows[negative], rows))
    assert sorted(order[: len(positive)]) == positive
    assert sorted(order[len(order) - len(negative) :]) == negative


def test_copies_of_the_query_judged_both_ways_still_give_numbers(method, clusters):
    query, rows = clusters
    copies = np.array([query, query])
    assert np.isfinite(method(query, copies, copies, np.vstack([copies, rows]))).all()


def test_every_candidate_may_be_judged(method, clusters):
    query, rows = clusters
    scores = method(query, rows[:20], rows[20:], rows)
    assert scores[:20].min() > scores[20:].max()


def test_a_method_sees_a_bounded_sample_of_the_judgements_and_all_are_obeyed():
    rows, seen = np.random.default_rng(0).normal(size=(1200, 4)).astype(np.float32), []

    def record_sizes(_, *sets):
        seen.extend(map(len, sets))
        return sets[-1][:, 0]

    order = np.argsort(-pin_judged_results(record_sizes)(rows[0], rows[:300], rows[500:], rows))
    assert seen == [MAX_EXAMPLES, MAX_EXAMPLES, 200]
    assert order[0] == 0
    assert order[:300].max() < 300
    assert order[500:].min() >= 500
    assert np.all(np.diff(rows[order[300:500], 0]) < 0)


def test_empty_sets_may_have_any_width(method, clusters):
    query, rows = clusters
    nothing = np.empty((0, 0), np.float32)
    assert method(query, nothing, nothing, rows).shape == (40,)
    assert method(query, rows[:1], nothing, nothing).shape == (0,)
