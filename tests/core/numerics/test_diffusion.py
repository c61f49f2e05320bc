import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from drollery_core.numerics import diffusion


def normalize_rows(rows):
    return rows / np.linalg.norm(rows, axis=-1, keepdims=True)


def create_descriptors(count, size=20, seed=0):
    return normalize_rows(1 + np.random.default_rng(seed).normal(size=(count, size)))


@pytest.mark.parametrize("count", [5, 60])
def test_whitening_agrees_with_transforming_the_descriptors(count):
    rows = create_descriptors(count)
    values, axes = np.linalg.eigh(rows.T @ rows)
    white = normalize_rows(
        rows @ axes / np.sqrt(values + diffusion.SHRINKAGE * rows.var(axis=0).sum())
    )
    np.testing.assert_allclose(
        diffusion.compute_whitened_cosines(rows), white @ white.T, atol=1e-10
    )


def test_the_graph_is_its_definition_pair_by_pair():
    cosines = diffusion.compute_whitened_cosines(create_descriptors(30))

    def get_directed_weight(source, target):
        rank = np.argsort(-cosines[source]).tolist().index(target)
        return 1 / rank if 1 <= rank <= diffusion.NEIGHBOUR_COUNT else 0

    weights = np.zeros((30, 30))
    for first, second in np.ndindex(30, 30):
        smaller, larger = sorted(
            [get_directed_weight(first, second), get_directed_weight(second, first)]
        )
        weights[first, second] = smaller + diffusion.ONE_SIDED_WEIGHT * (larger - smaller)
    root = np.diag(weights.sum(axis=0) ** -0.5)
    np.testing.assert_allclose(diffusion.build_neighbour_graph(cosines), root @ weights @ root)


def test_the_kernel_sums_the_walks_of_every_length():
    rows = create_descriptors(30)
    cosines = diffusion.compute_whitened_cosines(rows)
    step = diffusion.DIFFUSION_ALPHA * diffusion.build_neighbour_graph(cosines)
    walks = sum(np.linalg.matrix_power(step, length) for length in range(500))
    walks /= np.sqrt(np.outer(walks.diagonal(), walks.diagonal()))
    expected = walks + diffusion.DIRECT_WEIGHT * (cosines - walks)
    np.testing.assert_allclose(diffusion.compute_kernel(rows), expected, atol=1e-8)


def test_smoothing_agrees_with_transforming_the_descriptors():
    rows = create_descriptors(60)
    graph = diffusion.build_neighbour_graph(rows @ rows.T)
    offsets = rows - graph @ rows / graph.sum(axis=1, keepdims=True)
    values, axes = np.linalg.eigh(offsets.T @ offsets)
    smooth = normalize_rows(rows @ axes / np.sqrt(1 + values))
    np.testing.assert_allclose(
        diffusion.smooth_cosines(rows @ rows.T), smooth @ smooth.T, atol=1e-10
    )


@pytest.mark.parametrize(
    ("compute_kernel", "min_count"),
    [(diffusion.compute_kernel, 1), (diffusion.compute_smoothed_kernel, 2)],
)
@settings(deadline=None, derandomize=True, max_examples=50)
@given(count=st.integers(1, 60), distinct=st.integers(1, 60), size=st.integers(2, 40))
def test_the_kernel_is_positive_semidefinite_even_with_duplicates(
    compute_kernel, min_count, count, distinct, size
):
    rows = create_descriptors(distinct, size)[np.arange(max(count, min_count)) % distinct]
    kernel = compute_kernel(rows.astype(np.float32))
    np.testing.assert_allclose(kernel, kernel.T, atol=1e-6)
    np.testing.assert_allclose(kernel.diagonal(), 1, atol=1e-5)
    assert np.linalg.eigvalsh(kernel).min() > -1e-3


def test_the_order_of_the_rows_and_the_choice_of_axes_do_not_matter():
    random = np.random.default_rng(1)
    rows, order = create_descriptors(40), random.permutation(40)
    rotated = rows[order] @ np.linalg.qr(random.normal(size=(20, 20))).Q
    expected = diffusion.compute_kernel(rows)[np.ix_(order, order)]
    np.testing.assert_allclose(diffusion.compute_kernel(rotated), expected, atol=1e-10)


def test_a_chain_of_neighbours_outranks_a_nearer_separate_cluster():
    angles = np.linspace(0, 1, 25)
    chain = np.column_stack([np.cos(angles), np.sin(angles), np.zeros(25)])
    cluster = normalize_rows([1, 0, 0.6] + 0.02 * np.random.default_rng(0).normal(size=(25, 3)))
    rows = np.vstack([chain, cluster])
    assert rows[0] @ chain[-1] < (cluster @ rows[0]).min()
    likeness = diffusion.compute_kernel(rows)[0]
    assert likeness[:25].min() > likeness[25:].max()


def test_rows_that_are_not_candidates_follow_in_their_old_order():
    scores = np.random.default_rng(0).normal(size=diffusion.CANDIDATE_COUNT + 50)
    candidates = diffusion.select_candidates(scores)
    order = np.argsort(-diffusion.merge_rankings(scores, candidates, -100 - scores[candidates]))
    assert order.tolist() == [*candidates[::-1], *np.argsort(-scores)[diffusion.CANDIDATE_COUNT :]]
