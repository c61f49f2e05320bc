import numpy as np
import pytest
from scipy.ndimage import gaussian_filter
from skimage import morphology

from drollery_glyphs.algorithms.descriptors.thinning import compute_skeleton


@pytest.mark.parametrize("blur", [0, 1, 2, 4])
def test_thinning_agrees_with_scikit_image(blur):
    shape = gaussian_filter(np.random.default_rng(blur).normal(size=(90, 70)), blur) > 0
    assert np.array_equal(compute_skeleton(shape), morphology.thin(shape))
