import numpy as np
import pytest
from scipy.linalg import eigvalsh

from drollery_core.index_replica.npz import read_npz, write_npz
from drollery_core.numerics import diffusion
from drollery_search.indexes.registry import INDEXES


def create_unit_vectors(random, count):
    vectors = random.normal(size=(count, 48))
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def create_covariances(random, count):
    """Scattered widely enough that tangent vectors alone would rank them wrongly."""
    axes = np.linalg.qr(random.normal(size=(count, 7, 7))).Q
    matrices = axes * np.exp(2 * random.normal(size=(count, 1, 7))) @ axes.mT
    return (matrices + matrices.mT).reshape(count, 49)


def compute_style_score(first, second):
    return -np.linalg.norm(np.log(eigvalsh(first.reshape(7, 7), second.reshape(7, 7))))


MAKERS = {"subject": create_unit_vectors, "style": create_covariances}
SCORES = {"subject": np.dot, "style": compute_style_score}


@pytest.fixture(params=MAKERS)
def likeness(request):
    return request.param


@pytest.fixture
def descriptors(likeness):
    return MAKERS[likeness](np.random.default_rng(0), 301).astype(np.float32)


@pytest.fixture
def index(likeness):
    return INDEXES[likeness]()


@pytest.mark.parametrize("share", [1, 0.5, 0.02])
@pytest.mark.parametrize("batch", [1, 40, 300])
def test_the_order_is_that_of_brute_force(likeness, index, descriptors, share, batch):
    query, *_ = descriptors
    rows = descriptors[1:]
    for start in range(0, len(rows), batch):
        index.add(rows[start : start + batch])
    allowed = np.random.default_rng(batch).random(len(rows)) < share
    truth = np.array([SCORES[likeness](query.astype(float), row.astype(float)) for row in rows])
    order = [row for row in np.argsort(-truth) if allowed[row]]
    for count in (1, 3, 20, 1000):
        result, scores = index.search_nearest(query, count, allowed)
        assert result.tolist() == order[:count]
        np.testing.assert_allclose(scores, truth[result], atol=1e-5)


def test_ties_go_by_row_however_many_there_are(index, descriptors):
    index.add(descriptors[np.arange(300) % 3])
    result, _ = index.search_nearest(descriptors[1], 4, np.arange(300) != 4)
    assert result.tolist() == [1, 7, 10, 13]


def test_descriptors_come_back_as_they_were_added(index, descriptors):
    index.add(descriptors[:1])
    index.add(descriptors[1:])
    assert len(index) == 301
    np.testing.assert_array_equal(
        index.get_descriptors(np.array([7, 0, 7])), descriptors[[7, 0, 7]]
    )
    assert index.get_descriptors(np.array([], int)).shape == (0, descriptors.shape[1])
    with pytest.raises(IndexError):
        index.get_descriptors(np.array([301]))


@pytest.mark.parametrize("call", ["search_nearest", "search_ranked"])
def test_nothing_is_found_when_nothing_is_there_or_allowed_or_requested_for(
    index, descriptors, call
):
    find = getattr(index, call)
    index.add(descriptors[:0])
    assert find(descriptors[0], 5, np.ones(0, bool))[0].size == 0
    assert len(index.get_descriptors(np.array([], int))) == 0
    index.add(descriptors[:9])
    assert find(descriptors[0], 5, np.zeros(9, bool))[0].size == 0
    assert find(descriptors[0], 0, np.ones(9, bool))[0].size == 0


def test_bad_descriptors_are_refused_and_change_nothing(index, descriptors):
    index.add(descriptors[:2])
    for bad in (descriptors[:, 1:], descriptors * np.nan):
        with pytest.raises(ValueError, match="finite numbers"):
            index.add(bad)
        with pytest.raises(ValueError, match="finite numbers"):
            index.search_nearest(bad[0], 1, np.ones(2, bool))
    assert len(index) == 2


def test_a_mask_of_another_length_is_refused(index, descriptors):
    index.add(descriptors[:2])
    with pytest.raises(ValueError, match="mask of 2 rows"):
        index.search_nearest(descriptors[0], 1, np.ones(3, bool))


def test_a_singular_covariance_is_refused():
    with pytest.raises(ValueError, match="positive definite"):
        INDEXES["style"]().add(np.ones((1, 49)))


@pytest.mark.parametrize("share", [1, 0.5, 0.005])
def test_a_shorter_ranking_is_the_start_of_a_longer_one(likeness, index, share):
    random = np.random.default_rng(0)
    query, *rows = MAKERS[likeness](random, diffusion.CANDIDATE_COUNT + 100)
    index.add(np.array(rows))
    allowed = random.random(len(rows)) < share
    result, scores = index.search_ranked(query, 1000, allowed)
    assert sorted(result) == np.flatnonzero(allowed).tolist()
    assert np.all(np.diff(scores) <= 0)
    for count in (1, 20, diffusion.CANDIDATE_COUNT + 10):
        assert index.search_ranked(query, count, allowed)[0].tolist() == result[:count].tolist()


def test_a_copy_of_the_query_is_ranked_first(index, descriptors):
    index.add(descriptors)
    for row in range(0, 300, 30):
        assert index.search_ranked(descriptors[row], 1, np.ones(301, bool))[0].tolist() == [row]


def test_rows_that_are_not_allowed_have_no_say_in_the_ranking(likeness, index, descriptors):
    alone = INDEXES[likeness]()
    alone.add(descriptors[:100])
    index.add(descriptors[:300])
    expected = alone.search_ranked(descriptors[300], 50, np.ones(100, bool))
    np.testing.assert_allclose(
        index.search_ranked(descriptors[300], 50, np.arange(300) < 100), expected
    )


@pytest.mark.parametrize("count", [0, 100])
def test_an_index_comes_back_from_an_archive(likeness, index, descriptors, count, tmp_path):
    index.add(descriptors[:count])
    write_npz(tmp_path / "index", index.to_arrays())
    restored = type(index)()
    restored.restore(read_npz(tmp_path / "index"))
    for target in (index, restored):
        target.add(descriptors[count:])
    question = (descriptors[0], 20, np.ones(301, bool))
    np.testing.assert_array_equal(restored.search_ranked(*question), index.search_ranked(*question))
