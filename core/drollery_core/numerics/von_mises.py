"""Mixtures of two Von Mises distributions (Grana et al. 2008, Eq. 3 to 13).

A mixture is (2, 3): the weight, mean and concentration of each component. Angles have a period of 2
pi, so a direction, whose period is pi, is doubled first.
"""

import numpy as np
from scipy.special import expit, i0e

from drollery_core.numerics.types import FloatArray

_ITERATION_COUNT = 12
_MAX_RESULTANT_LENGTH = 0.98  # At 1, the concentration would be infinite.


def fit_mixtures(histograms: FloatArray, rounds: int = _ITERATION_COUNT) -> FloatArray:
    """Fit (n, bins) histograms, whose bin b lies at 2 pi b / bins, by EM: (n, 2, 3).

    The components start at the highest bin and opposite it. Eq. 8 is taken with `arctan2`.
    """
    count, bins = histograms.shape
    angles = np.arange(bins) * 2 * np.pi / bins
    unit = np.stack([np.cos(angles), np.sin(angles)])
    mass = histograms + 1e-6
    mass = mass / mass.sum(axis=1, keepdims=True)
    mean = angles[histograms.argmax(axis=1), None] + (0, np.pi)
    weight, concentration = np.full((count, 2), 0.5), np.ones((count, 2))
    for _ in range(rounds):
        natural_parameters = concentration[..., None] * np.stack(
            [np.cos(mean), np.sin(mean)], axis=-1
        )
        log_scale = np.log(weight) - _compute_log_i0(concentration)
        first = expit(
            (natural_parameters[:, 0] - natural_parameters[:, 1]) @ unit
            + (log_scale[:, :1] - log_scale[:, 1:])
        )  # Eq. 6
        responsibilities = np.stack([mass * first, mass * (1 - first)], axis=1)
        weight = responsibilities.sum(axis=2) + 1e-12  # Eq. 7
        cosine, sine = (unit @ responsibilities.reshape(-1, bins).T).reshape(2, count, 2) / weight
        mean = np.arctan2(sine, cosine)  # Eq. 8
        length = np.minimum(np.hypot(cosine, sine), _MAX_RESULTANT_LENGTH)
        concentration = length * (2 - length**2) / (1 - length**2)  # Eq. 11, inverted within 7%
    return np.stack([weight, mean, concentration], axis=-1)


def compute_bhattacharyya_distance(a: FloatArray, b: FloatArray) -> FloatArray:
    """Eq. 10, for components (..., 3): sqrt(1 - I0(|m1 + m2| / 2) / sqrt(I0(|m1|) I0(|m2|))).

    Each m is the vector whose length is the concentration and whose angle is the mean.
    """
    m1, m2 = a[..., 2], b[..., 2]
    squared = m1**2 + m2**2 + 2 * m1 * m2 * np.cos(a[..., 1] - b[..., 1])
    joint = (
        _compute_log_i0(np.sqrt(np.maximum(squared, 0)) / 2)
        - (_compute_log_i0(m1) + _compute_log_i0(m2)) / 2
    )
    return np.asarray(np.sqrt(np.maximum(-np.expm1(joint), 0)))


def compute_mixture_distances(a: FloatArray, b: FloatArray) -> FloatArray:
    """Eq. 12, between (n, 2, 3) and (m, 2, 3) mixtures: (n, m).

    The nearest components are paired, then the other two, weighted by their weights' product.
    """
    first, second = a[:, None, :, None], b[None, :, None, :]
    distances: FloatArray = compute_bhattacharyya_distance(first, second).reshape(len(a), len(b), 4)
    weight: FloatArray = (first[..., 0] * second[..., 0]).reshape(distances.shape)
    best = distances.argmin(axis=-1)
    pairs = np.stack([best, 3 - best], axis=-1)
    distances, weight = (
        np.take_along_axis(values, pairs, axis=-1) for values in (distances, weight)
    )
    return np.asarray((weight * distances).sum(axis=-1) / weight.sum(axis=-1))


def _compute_log_i0(values: FloatArray) -> FloatArray:
    return np.asarray(np.log(i0e(values)) + values)
