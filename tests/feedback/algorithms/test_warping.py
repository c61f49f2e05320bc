from dataclasses import replace

import numpy as np
import pytest
from pyriemann.geometry.distance import distance_riemann
from pyriemann.geometry.tangentspace import tangent_space

from drollery_feedback.algorithms.registry import apply_embedding, embed_tangent
from drollery_feedback.algorithms.warping import PLAIN_WARPING, QUERY_POINT_MOVEMENT, Warping


@pytest.fixture(params=range(3))
def points(request):
    """A query, three relevant points, four irrelevant ones, and candidates."""
    rows = np.random.default_rng(request.param).normal(size=(40, 5))
    return rows[0], rows[1:4], rows[4:8], rows[8:]


@pytest.fixture
def matrices():
    samples = np.random.default_rng(0).normal(size=(20, 7, 12))
    return samples @ samples.mT


def test_weak_warping_is_the_papers_equations_9_and_10(points):
    query, relevant, irrelevant, candidates = (part - points[0] for part in points)
    centre = 0.2 * query + 0.5 * relevant.mean(axis=0) - 0.3 * irrelevant.mean(axis=0)
    judged = [(1, f) for f in relevant] + [(-1, f) for f in irrelevant]
    warped = [
        p + 0.001 * sum(u * np.exp(-0.8 * np.linalg.norm(p - f)) for u, f in judged) * (centre - p)
        for p in candidates
    ]
    scores = Warping(beta=0.5, gamma=0.3, strength=0.001, decay=0.8)(*points)
    np.testing.assert_allclose(np.exp(-scores), np.linalg.norm(warped - centre, axis=1), rtol=1e-6)


def test_more_relevant_neighbours_never_throw_a_point_past_the_centre(points):
    query, relevant, irrelevant, _ = points
    scores = [
        PLAIN_WARPING(query, relevant[[0] * count], irrelevant, relevant[:1])[0]
        for count in (0, 1, 3, 10, 30, 5000)
    ]
    assert np.isfinite(scores).all()
    assert np.all(np.diff(scores) > 0)


def test_the_origin_does_not_matter(points):
    shifted = (part + 100 for part in points)
    np.testing.assert_allclose(Warping()(*shifted), Warping()(*points))


def test_query_point_movement_ranks_by_distance_from_the_relevant_mean(points):
    _, relevant, _, candidates = points
    expected = np.linalg.norm(candidates - relevant.mean(axis=0), axis=1)
    np.testing.assert_allclose(np.exp(-QUERY_POINT_MOVEMENT(*points)), expected)


def test_plain_warping_leaves_points_far_from_every_judgement_where_they_were(points):
    query, relevant, irrelevant, candidates = points
    scores = PLAIN_WARPING(query, relevant + 100, irrelevant - 100, candidates)
    np.testing.assert_allclose(np.exp(-scores), np.linalg.norm(candidates - query, axis=1))


def test_query_point_movement_is_projected_at_the_query(matrices):
    flat, points = matrices.reshape(20, 49), tangent_space(matrices, matrices[0])
    scores = apply_embedding(embed_tangent, QUERY_POINT_MOVEMENT)(
        flat[0], flat[1:3], flat[3:6], flat[6:]
    )
    expected = np.linalg.norm(points[6:] - points[1:3].mean(axis=0), axis=1)
    np.testing.assert_allclose(np.exp(-scores), expected)


def test_plain_warping_moves_points_along_their_lines_to_the_query(matrices):
    flat, points = matrices.reshape(20, 49), tangent_space(matrices, matrices[0])
    pulls = np.exp(-0.5 * np.linalg.norm(points[3:, None] - points[1:3], axis=2)) @ (1, -1)
    method = apply_embedding(embed_tangent, replace(PLAIN_WARPING, strength=1, decay=0.5))
    scores = method(flat[0], flat[1:2], flat[2:3], flat[3:])
    np.testing.assert_allclose(np.exp(-scores), np.exp(-pulls) * np.linalg.norm(points[3:], axis=1))


def test_without_judgements_the_order_is_forstners(matrices):
    flat = matrices.reshape(20, 49)
    expected = [distance_riemann(matrices[0], matrix) for matrix in matrices[1:]]
    scores = apply_embedding(embed_tangent, Warping())(flat[0], flat[:0], flat[:0], flat[1:])
    np.testing.assert_allclose(np.exp(-scores), expected)
