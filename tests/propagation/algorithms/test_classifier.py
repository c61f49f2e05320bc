"""The methods of annotation, against independent implementations and on made-up collections."""

import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import average_precision_score, f1_score

from drollery.evaluation.tags import compute_metrics
from drollery_propagation.algorithms import active_learning
from drollery_propagation.algorithms.classifier import METHODS, TagClassifier
from drollery_propagation.algorithms.cooccurrence import normalize_exclusive_groups
from drollery_propagation.algorithms.kernel_ridge import RIDGE, KernelRidgeScorer
from drollery_propagation.algorithms.kernels import CosineKernel
from drollery_propagation.algorithms.labels import Labels
from drollery_propagation.algorithms.random_walk import RandomWalkScorer


def create_collection(count, seed=0):
    """Descriptors, and three tags that depend on them loosely."""
    rng = np.random.default_rng(seed)
    descriptors = rng.normal(size=(count, 8))
    return descriptors, descriptors[:, :3] + 0.7 * rng.normal(size=(count, 3)) > [0, 0.8, 1.5]


def predict_probabilities(method, likeness, examples, positive, others, known=None):
    kernel = CosineKernel(likeness, examples)
    classifier = TagClassifier(
        METHODS[method], kernel(examples), Labels(positive, np.zeros_like(positive))
    )
    known = np.zeros((len(others), positive.shape[1]), bool) if known is None else known
    return classifier.predict_probabilities(
        kernel(others), np.full(len(others), -1), known, np.arange(positive.shape[1])
    )


def test_regression_and_its_held_out_scores_are_those_of_separate_weighted_fits():
    descriptors, positive = create_collection(20)
    labels = Labels(positive, ~positive & (np.random.default_rng(1).random(positive.shape) < 0.3))
    similarities = CosineKernel("subject", descriptors)(descriptors)
    fit = KernelRidgeScorer(similarities, labels)

    def fit_reference(tag, rows):
        model, rate = KernelRidge(RIDGE, kernel="precomputed"), labels.priors[tag]
        model.fit(
            similarities[np.ix_(rows, rows)], positive[rows, tag] - rate, labels.weights[rows, tag]
        )
        return rate + model.predict(similarities[:, rows])

    for tag in range(3):
        assert fit.predict_scores(similarities)[:, tag] == pytest.approx(
            fit_reference(tag, range(20)), abs=1e-5
        )
        left_out = [fit_reference(tag, np.delete(np.arange(20), row))[row] for row in range(20)]
        assert fit.leave_one_out_scores[:, tag] == pytest.approx(left_out, abs=1e-5)


def test_the_walk_is_the_mean_of_sampled_walks():
    rng = np.random.default_rng(0)
    positive = np.array([[1, 0], [1, 1], [0, 1], [1, 0], [0, 1]], bool)
    descriptors, _ = create_collection(6)
    similarities = CosineKernel("subject", descriptors[:5])(descriptors)
    among, query = similarities[:5], similarities[5]
    edges = (positive / positive.sum(axis=0)) @ positive.T * among * query * (1 - np.eye(5))

    visits = [rng.choice(5, 20_000, p=query / query.sum())]
    for _ in range(2):
        ladder = (edges / edges.sum(axis=1, keepdims=True)).cumsum(axis=1)[visits[-1]]
        visits.append((ladder < rng.random((20_000, 1))).sum(axis=1))

    walk = RandomWalkScorer(
        among, Labels(positive, np.zeros_like(positive)), step_count=3, exponent=1
    )
    assert walk.predict_scores(query[None])[0] == pytest.approx(
        positive[visits].mean(axis=(0, 1)), abs=0.01
    )


@pytest.mark.parametrize("method", METHODS)
def test_probabilities_are_calibrated(method):
    descriptors, positive = create_collection(2500)
    positive = np.column_stack([positive, ~positive.any(axis=1)])

    response = predict_probabilities(
        method, "subject", descriptors[:400], positive[:400], descriptors[400:]
    )

    for low, high in [(0, 0.1), (0.1, 0.4), (0.4, 0.7), (0.7, 1)]:
        cells = (low < response) & (response <= high)
        assert positive[400:][cells].mean() == pytest.approx(response[cells].mean(), abs=0.07)


def test_a_tag_is_likelier_beside_one_that_it_goes_with():
    descriptors, _ = create_collection(201)
    kinds = np.arange(200) % 2 == 0
    positive = np.column_stack([kinds, kinds, ~kinds, ~kinds])
    known = np.array([[1, 0, 0, 0], [0, 0, 1, 0]], bool)

    response = predict_probabilities(
        "regression", "subject", descriptors[1:], positive, descriptors[[0, 0]], known
    )

    assert response[0, 1] > 0.8 > 0.2 > response[1, 1]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("count", [1, 2, 6])
def test_a_few_covariances_are_enough(method, count):
    scales = np.random.default_rng(0).uniform(1, 1.2, (count + 2, 7))
    scales[1::2, 0] *= 9
    matrices = np.array([np.diag(row).ravel() for row in scales], np.float32)
    positive = np.eye(2, dtype=bool)[np.arange(count) % 2]

    response = predict_probabilities(method, "style", matrices[:count], positive, matrices[count:])

    assert ((response >= 0) & (response <= 1)).all()
    assert count == 1 or response.argmax(axis=1).tolist() == [0, 1]


def test_a_group_shares_one_chance():
    shared, leading = normalize_exclusive_groups(
        np.array([[0.9, 0.6, 0.7], [0.1, 0.2, 0.7]]), ["a", "a", ""]
    )

    assert shared == pytest.approx(np.array([[0.6, 0.4, 0.7], [0.1, 0.2, 0.7]]))
    assert leading.tolist() == [[True, False, True], [False, True, True]]


def test_active_learning_finds_a_cluster_and_stops_long_before_the_end():
    descriptors = np.random.default_rng(0).normal(size=(400, 32))
    is_candidate = np.arange(400) < 25
    descriptors[is_candidate, :8] += 3
    judged = np.arange(400) == 0

    while True:
        response = active_learning.predict_relevance(
            "subject", descriptors, judged & is_candidate, judged & ~is_candidate
        )
        if active_learning.should_stop(response, judged & is_candidate, judged & ~is_candidate):
            break
        judged[np.argsort(np.where(judged, 1, -response))[: active_learning.BATCH_SIZE]] = True

    assert judged[is_candidate].all()
    assert judged.sum() < 100


@pytest.mark.parametrize(
    ("positive", "negative", "size", "dry"),
    [(1, 10, 99, False), (1, 30, 99, True), (2, 10, 99, True), (1, 10, 11, True)],
)
def test_a_single_positive_does_not_stop_early(positive, negative, size, dry):
    rows = np.arange(size)
    assert (
        active_learning.should_stop(np.zeros(size), rows < positive, rows >= size - negative) == dry
    )


def test_the_evaluations_figures_are_scikit_learns():
    scores, truth = np.random.default_rng(0).random((60, 3)), create_collection(60)[1]

    response = compute_metrics(scores, scores > 0.5, truth, np.arange(60) % 10)

    assert response["mean_ap"] == pytest.approx(average_precision_score(truth, scores))
    assert response["f1"] == pytest.approx(f1_score(truth, scores > 0.5, average="macro"))
