import numpy as np
import pytest
from scipy import signal

from drollery_core.numerics import texture

BLOCK = texture.BLOCK
DAUBECHIES = np.array([0.4829629131445, 0.8365163037378, 0.2241438680420, -0.1294095225513])


def test_autocorrelation_is_the_sum_of_equation_1():
    block = np.random.default_rng(0).random((BLOCK, BLOCK))
    direct = signal.correlate2d(block - block.mean(), block - block.mean())
    lags = np.arange(-BLOCK // 2, BLOCK // 2 + 1)
    actual = texture.compute_autocorrelation(block[None])[0][np.ix_(lags, lags)]
    np.testing.assert_allclose(actual, direct[np.ix_(*[lags + BLOCK - 1] * 2)], atol=1e-9)


@pytest.mark.parametrize("degrees", [0, 30, 90, 135])
def test_the_direction_histogram_peaks_along_the_stripes(degrees):
    ys, xs = np.indices((BLOCK, BLOCK))
    angle = np.radians(degrees)
    stripes = np.sin(ys * np.cos(angle) - xs * np.sin(angle))
    assert (
        texture.compute_direction_histograms(stripes[None]).argmax() * 180 / texture.DIRECTIONS
        == degrees
    )


def test_wavelet_bands_follow_the_definition_at_each_level():
    image = np.random.default_rng(1).random((64, 64)).astype(np.float32)
    low, high = DAUBECHIES, DAUBECHIES[::-1] * (1, -1, 1, -1)
    expected, smooth = [], image
    for _ in range(2):
        padded = np.pad(smooth, (2, 1), "reflect")
        smooth, *details = (
            signal.correlate2d(padded, np.outer(vertical, horizontal), "valid")[::2, ::2]
            for vertical, horizontal in ((low, low), (high, low), (low, high), (high, high))
        )
        expected += details
    for band, expected_band in zip(
        texture.compute_wavelet_details(image, 2), expected, strict=True
    ):
        np.testing.assert_allclose(band, expected_band, atol=1e-5)


def test_hues_count_by_their_chroma_so_grey_has_none():
    page = np.full((64, 192, 3), 200, np.uint8)
    page[:, :64], page[:, 128:] = (255, 0, 0), (0, 0, 255)
    red, grey, blue = texture.compute_hue_histograms(page)[1, [1, 5, 10]]
    np.testing.assert_allclose(red, np.eye(texture.HUES)[0], atol=1e-5)
    np.testing.assert_allclose(blue, np.eye(texture.HUES)[texture.HUES * 2 // 3], atol=1e-5)
    assert not grey.any()
