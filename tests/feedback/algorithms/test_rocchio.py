import numpy as np
import pytest

from drollery_feedback.algorithms.rocchio import score_with_rocchio

AXES = np.eye(4)


@pytest.mark.parametrize(
    ("relevant", "irrelevant", "expected"),
    [
        ([1, 2], [3], [0.5, 0.4, 0.4, -0.3]),
        ([1], [], [0.2, 0.8, 0, 0]),
        ([], [3], [1.3, 0, 0, -0.3]),
        ([], [], [1, 0, 0, 0]),
    ],
)
def test_the_query_moves_towards_the_relevant_and_from_the_rest(relevant, irrelevant, expected):
    scores = score_with_rocchio(
        AXES[0], AXES[relevant], AXES[irrelevant], AXES, beta=0.8, gamma=0.3
    )
    np.testing.assert_allclose(scores, expected)
