"""Mean Shift Feature Space Warping: Borghesani, Grana and Cucchiara (2010), section 6."""

from dataclasses import dataclass

import numpy as np

from drollery_core.numerics.types import FloatArray
from drollery_feedback.algorithms.kernel_ridge import compute_squared_distances
from drollery_feedback.algorithms.rocchio import move_query


@dataclass(frozen=True)
class Warping:
    """Moves the centre w by Rocchio's formula, then every point p along its line to w.

        pull = strength * sum over the judged f of u * exp(-decay * |p - f|)
        p' - w = exp(-pull) * (p - w)

    u is +1 for a relevant f and -1 for an irrelevant one; `strength` and `decay` are the paper's
    lambda and c. Its Eq. 9 has 1 - pull for exp(-pull). The two agree for small pulls, but a pull
    above 1 would throw the best points past the centre. The defaults are the best for `style`.
    """

    beta: float = 2.0
    gamma: float = 2.0
    strength: float = 1.0
    decay: float = 5.0

    def __call__(
        self,
        query: FloatArray,
        relevant: FloatArray,
        irrelevant: FloatArray,
        candidates: FloatArray,
    ) -> FloatArray:
        """Score points of a Euclidean space by -ln|p' - w|, which no pull can overflow."""
        centre = move_query(query, relevant, irrelevant, self.beta, self.gamma)
        anchors = np.vstack([centre, *relevant, *irrelevant])
        distances = np.sqrt(
            compute_squared_distances(anchors, candidates.astype(np.float64, copy=False))
        )
        signs = np.repeat([1, -1], [len(relevant), len(irrelevant)])
        pull = self.strength * signs @ np.exp(-self.decay * distances[1:])
        return np.asarray(pull - np.log(np.maximum(distances[0], 1e-6)))


QUERY_POINT_MOVEMENT = Warping(beta=1, gamma=0, strength=0)
PLAIN_WARPING = Warping(beta=0, gamma=0)
