import numpy as np
import pytest

from drollery_core.numerics import patch_alignment
from drollery_core.numerics.patch_alignment import GRID


def create_descriptor(seed):
    return np.random.default_rng(seed).integers(256, size=(GRID, GRID, 48), dtype=np.uint8)


def align_grids(query, hit, textured=True):
    textured = np.broadcast_to(textured, (GRID, GRID))
    views = [
        patch_alignment.QueryView(query[:, ::step].ravel(), textured[:, ::step].ravel())
        for step in (1, -1)
    ]
    return patch_alignment.align_patches(views, hit.ravel())


@pytest.mark.parametrize("mirrored", [False, True])
def test_a_picture_aligns_fully_with_itself(mirrored):
    alignment = align_grids(
        create_descriptor(0), create_descriptor(0)[:, ::-1] if mirrored else create_descriptor(0)
    )
    assert (alignment.score, alignment.mirrored) == (pytest.approx(1), mirrored)
    np.testing.assert_allclose(
        [alignment.query_box, alignment.hit_box], [(0, 0, 1, 1)] * 2, atol=1e-4
    )


@pytest.mark.parametrize("mirrored", [False, True])
def test_each_box_is_in_its_own_pictures_frame(mirrored):
    hit = create_descriptor(1)
    hit[:12, 8:] = create_descriptor(0)[4:, :8]
    alignment = align_grids(create_descriptor(0), hit[:, ::-1] if mirrored else hit)
    assert (alignment.score, alignment.mirrored) == (pytest.approx(0.375, abs=0.02), mirrored)
    assert alignment.query_box == pytest.approx((0, 0.25, 0.5, 0.75), abs=0.01)
    assert alignment.hit_box == pytest.approx((0 if mirrored else 0.5, 0, 0.5, 0.75), abs=0.01)


def test_shuffled_patches_are_not_a_copy():
    shuffled = np.random.default_rng(0).permutation(create_descriptor(0).reshape(GRID**2, -1))
    assert (
        align_grids(create_descriptor(0), shuffled).score
        < 0.06 * patch_alignment.MIN_CONFIDENT_SCORE
    )


def test_a_shared_frame_is_not_confident_and_scores_below_a_smaller_copy():
    same_frame, same_centre = create_descriptor(0), create_descriptor(1)
    same_frame[4:12, 4:12], same_centre[4:12, 4:12] = (
        create_descriptor(1)[4:12, 4:12],
        create_descriptor(0)[4:12, 4:12],
    )
    frame_match, centre_match = (
        align_grids(create_descriptor(0), same_frame),
        align_grids(create_descriptor(0), same_centre),
    )
    assert (frame_match.confident, centre_match.confident) == (False, True)
    assert frame_match.score < patch_alignment.MIN_CONFIDENT_SCORE < centre_match.score


def test_a_shared_blank_background_is_not_confident_but_the_figure_on_it_is():
    figure = np.zeros((GRID, GRID), bool)
    figure[:7, :7] = True
    other_figure = np.where(figure[..., None], create_descriptor(1), create_descriptor(0))
    assert not align_grids(create_descriptor(0), other_figure, figure).confident
    assert align_grids(create_descriptor(0), create_descriptor(0), figure).confident
    assert not align_grids(create_descriptor(0), create_descriptor(0), textured=False).confident


def test_uniform_descriptors_do_not_align():
    assert align_grids(0 * create_descriptor(0), 0 * create_descriptor(0)) is None


@pytest.mark.parametrize(
    "descriptor", [create_descriptor(0)[1:], create_descriptor(0).astype(np.float32)]
)
def test_other_descriptors_are_refused(descriptor):
    with pytest.raises(ValueError, match="12288 bytes"):
        align_grids(create_descriptor(0), descriptor)
