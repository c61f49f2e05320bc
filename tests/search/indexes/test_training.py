"""The indexes once they have fitted themselves to a collection."""

import asyncio

import numpy as np
import pytest

from drollery_core.index_replica.npz import read_npz, write_npz
from drollery_core.numerics import spd_geometry
from drollery_search.algorithms.scalar_quantizer import ScalarQuantizer
from drollery_search.indexes import subject
from drollery_search.indexes.style import StyleIndex

ROWS = 4000


def normalize_rows(rows):
    return (rows / np.linalg.norm(rows, axis=-1, keepdims=True)).astype(np.float32)


def create_subject_descriptors(random, count):
    """Like the networks' descriptors: about one mean, in clusters, with a falling spectrum."""
    spectrum = np.arange(1, 257) ** -0.6
    centres = np.random.default_rng(0).normal(size=(30, 256)) * spectrum + 0.15
    return normalize_rows(
        centres[random.integers(30, size=count)] + random.normal(size=(count, 256)) * spectrum
    )


def create_covariances(random, count):
    """In clusters far apart, so that most cells can be skipped."""
    centres = np.random.default_rng(0).normal(size=(12, 7, 9))
    roots = centres[random.integers(12, size=count)] + 0.2 * random.normal(size=(count, 7, 9))
    return (roots @ roots.mT).reshape(count, 49).astype(np.float32)


def train_index(index, rows):
    """Its last rows come after the training."""
    index.add(rows[:-100])
    asyncio.run(index.train())
    index.add(rows[-100:])
    return index, rows


@pytest.fixture(scope="module", autouse=True)
def _early_training():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(subject, "MIN_TRAINING_ROWS", 1000)
        yield


@pytest.fixture(scope="module")
def subjects():
    return train_index(
        subject.SubjectIndex(), create_subject_descriptors(np.random.default_rng(1), ROWS)
    )


@pytest.fixture(scope="module")
def styles():
    return train_index(StyleIndex(), create_covariances(np.random.default_rng(1), ROWS))


@pytest.mark.parametrize("share", [1, 0.3, 0.01, 0.001])
@pytest.mark.parametrize("count", [1, 20, 300])
def test_style_stays_exact(styles, share, count):
    index, rows = styles
    random = np.random.default_rng(count)
    allowed = random.random(ROWS) < share
    kept = np.flatnonzero(allowed)
    for query in [*create_covariances(random, 3), rows[-1], 50 * rows[0], np.eye(7).ravel()]:
        matrix = query.astype(np.float32).reshape(7, 7)
        truth = spd_geometry.compute_riemann_distance(matrix, spd_geometry.as_matrices(rows[kept]))
        result, scores = index.search_nearest(query, count, allowed)
        assert result.tolist() == kept[np.argsort(truth)[:count]].tolist()
        np.testing.assert_allclose(-scores, np.sort(truth)[:count], atol=1e-6)


@pytest.mark.parametrize("kind", ["pictures", "words"])
@pytest.mark.parametrize("keep", ["all", "a third", "few", "other regions"])
def test_subject_finds_nearly_all_of_the_nearest(subjects, kind, keep):
    index, rows = subjects
    random = np.random.default_rng(2)
    queries = (
        create_subject_descriptors(random, 30)
        if kind == "pictures"
        else normalize_rows(random.normal(size=(30, 256)))
    )
    regions, recalls = (rows @ rows[:4].T).argmax(axis=1), []
    for query in queries:
        cosines = rows @ query
        allowed = {
            "all": np.ones(ROWS, bool),
            "a third": random.random(ROWS) < 0.3,
            "few": random.random(ROWS) < 0.025,
            "other regions": regions != regions[cosines.argmax()],
        }[keep]
        result, scores = index.search_nearest(query, 20, allowed)
        assert len(set(result)) == 20
        assert allowed[result].all()
        np.testing.assert_allclose(scores, cosines[result], atol=0.02)
        recalls.append(np.mean(cosines[result] >= np.sort(cosines[allowed])[-20] - 0.002))
    assert np.mean(recalls) > 0.93


@pytest.mark.parametrize("which", ["subjects", "styles"])
@pytest.mark.parametrize("kept", [0, 5, 500, ROWS])
def test_a_long_list_holds_every_allowed_row(request, which, kept):
    index, rows = request.getfixturevalue(which)
    result, _ = index.search_ranked(rows[0], 5000, np.arange(ROWS) < kept)
    assert sorted(result) == list(range(kept))


@pytest.mark.parametrize("which", ["subjects", "styles"])
def test_the_rows_around_examples_are_mostly_their_nearest(request, which):
    index, rows = request.getfixturevalue(which)
    allowed = np.arange(ROWS) % 2 == 0
    result = index.find_neighbours(rows[:5], 100, allowed)
    assert allowed[result].all()
    nearest = [index.search_nearest(row, 20, allowed)[0] for row in rows[:5]]
    assert np.isin(nearest, result).mean() > 0.95


@pytest.mark.parametrize("which", ["subjects", "styles"])
def test_an_index_comes_back_from_an_archive_and_goes_on_growing(request, which, tmp_path):
    index, rows = request.getfixturevalue(which)
    write_npz(tmp_path / "index", index.to_arrays())
    restored = type(index)()
    restored.restore(read_npz(tmp_path / "index"))
    for allowed in (np.ones(ROWS, bool), np.arange(ROWS) < 100):
        expected = index.search_ranked(rows[7], 30, allowed)
        np.testing.assert_array_equal(restored.search_ranked(rows[7], 30, allowed), expected)
    restored.add(rows[:1])
    assert restored.search_nearest(rows[0], 2, np.ones(ROWS + 1, bool))[0].tolist() == [0, ROWS]


@pytest.mark.parametrize(
    ("kind", "make"),
    [(subject.SubjectIndex, create_subject_descriptors), (StyleIndex, create_covariances)],
)
async def test_rows_are_added_and_found_while_an_index_trains(kind, make):
    random, index = np.random.default_rng(3), kind()
    for _ in range(2):
        index.add(make(random, 1000 + len(index)))
        training, added = asyncio.create_task(index.train()), {}
        while not training.done():
            added[len(index) - 1] = row = index.get_descriptors(np.array([len(index) - 1]))[0]
            assert index.search_nearest(row, 1, np.ones(len(index), bool))[0] == len(index) - 1
            index.add(make(random, 1))
            await asyncio.sleep(0.002)
        await training
        assert len(added) > 1
        for number, row in added.items():
            assert index.search_nearest(row, 1, np.ones(len(index), bool))[0] == number


def test_a_narrow_filter_is_reused_only_while_it_cannot_change(subjects):
    index, rows = subjects
    filter_ids = np.arange(ROWS) % 40
    changing = np.zeros(ROWS, bool)
    for filter_id in (0, 1):
        fixed = filter_ids == filter_id
        fixed.setflags(write=False)
        changing[:] = fixed
        for allowed in (changing, fixed, fixed, changing):
            assert index.search_nearest(rows[filter_id], 5, allowed)[0][0] == filter_id


def test_pictures_unlike_the_sample_are_not_clipped():
    random = np.random.default_rng(4)
    quantizer = ScalarQuantizer.fit(create_subject_descriptors(random, 500))
    strangers = normalize_rows(random.normal(size=(50, 256)))
    quantizer.add(strangers)
    rows = np.arange(50)
    decoded = quantizer.get_descriptors(rows)
    assert (decoded * strangers).sum(axis=1).min() > 0.98
    np.testing.assert_allclose(
        quantizer.compute_products(strangers[0], rows), decoded @ strangers[0], atol=1e-5
    )


def test_a_damaged_archive_is_refused(tmp_path):
    path = tmp_path / "archive"
    write_npz(path, {"numbers": np.arange(1000)})
    content = bytearray(path.read_bytes())
    content[4000] ^= 1
    path.write_bytes(content)
    with pytest.raises(Exception, match="CRC"):
        read_npz(path)
    with path.open("wb") as file:
        np.savez(file, objects=np.array([{}]))
    with pytest.raises(ValueError, match="object dtype"):
        read_npz(path)
