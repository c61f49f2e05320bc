import cv2
import numpy as np
import pytest

from drollery_core.numerics import patch_alignment
from drollery_core.storage.model_download import download_weights
from drollery_features.extractors.patches import PatchExtractor, mirror_to_grey
from drollery_features.networks.dinov2 import Dinov2
from tests.features.drawings import create_drawing


@pytest.fixture(scope="module")
def extractor():
    return PatchExtractor(Dinov2(download_weights().dinov2))


def create_scribble(seed):
    random = np.random.default_rng(seed)
    paper = np.full((300, 240, 3), 230, np.uint8)
    for x, y, width, height, angle in random.integers(5, (240, 300, 60, 30, 180), (40, 5)).tolist():
        cv2.ellipse(paper, (x, y), (width, height), angle, 0, 300, (30, 30, 30), 2)
    return paper


def test_a_mirrored_blue_detail_on_tiles_is_found_in_its_print(extractor):
    panel = (create_scribble(0)[90:, :180][:, ::-1] * (0.5, 0.6, 0.5) + (0, 40, 120)).astype(
        np.uint8
    )
    panel[::30], panel[:, ::30] = 120, 120
    views = extractor.extract_views(panel)
    actual, *others = (
        patch_alignment.align_patches(views, extractor.extract(create_scribble(seed)))
        for seed in range(4)
    )
    assert actual.mirrored
    assert actual.confident
    assert not any(other.confident for other in others if other)
    assert actual.hit_box == pytest.approx((0, 0.3, 0.75, 0.7), abs=0.06)
    assert actual.query_box == pytest.approx((0, 0, 1, 1), abs=0.06)
    assert actual.score > 2 * max(other.score for other in others if other)


def test_two_blank_pages_are_not_confident_copies(extractor):
    first, second = np.random.default_rng(0).integers(222, 232, (2, 300, 240, 3), np.uint8)
    assert not patch_alignment.align_patches(
        extractor.extract_views(first), extractor.extract(second)
    ).confident


@pytest.mark.parametrize(
    "picture", [create_drawing(1, 1), create_drawing(1, 512), 0 * create_drawing(40, 60)]
)
def test_any_picture_can_be_stored_and_requested_about(extractor, picture):
    descriptor = extractor.extract(picture)
    assert (descriptor.shape, descriptor.dtype) == ((patch_alignment.SIZE,), np.uint8)
    assert not patch_alignment.align_patches(extractor.extract_views(picture), descriptor).mirrored


def test_the_second_view_for_the_shortlist_is_mirrored_and_grey():
    picture = create_drawing(20, 30)
    luma = picture[:, ::-1] @ (0.299, 0.587, 0.114)
    np.testing.assert_allclose(mirror_to_grey(picture), np.dstack([luma] * 3), atol=0.6)
