import numpy as np
import pytest

from drollery_core.numerics import spd_geometry
from drollery_core.storage.model_download import download_weights
from drollery_features.algorithms.resize import letterbox_image, resize_image
from drollery_features.extractors import style
from drollery_features.extractors.base import TextFeatureExtractor
from drollery_features.extractors.cached_dinov2 import CachedDinov2
from drollery_features.extractors.registry import create_extractors
from drollery_features.networks.dinov2 import Dinov2
from drollery_features.networks.siglip import Siglip
from tests.features.drawings import create_drawing

AWKWARD = {
    "one pixel": create_drawing(1, 1),
    "one row": create_drawing(1, 512),
    "one column": create_drawing(512, 1),
    "black": np.zeros((40, 60, 3), np.uint8),
    "grey": create_drawing(90, 70)[..., [0, 0, 0]],
    "a mirrored view": create_drawing(90, 70)[:, ::-1],
}


@pytest.fixture(scope="module")
def extractors():
    weights = download_weights()
    return create_extractors(Dinov2(weights.dinov2), Siglip(weights.siglip))


@pytest.mark.parametrize("name", AWKWARD)
def test_any_picture_has_descriptors_that_can_be_searched(extractors, name):
    subject = extractors["subject"].extract(AWKWARD[name])
    assert (subject.shape, subject.dtype) == ((1152,), np.float32)
    assert np.linalg.norm(subject) == pytest.approx(1, abs=1e-5)
    flat = extractors["style"].extract(AWKWARD[name])
    assert (flat.shape, flat.dtype) == ((49,), np.float32)
    assert np.linalg.eigvalsh(spd_geometry.as_matrices(flat)).min() > style.RIDGE / 2


@pytest.mark.parametrize(
    ("likeness", "score"),
    [
        ("subject", np.dot),
        (
            "style",
            lambda *pair: (
                -spd_geometry.compute_riemann_distance(*map(spd_geometry.as_matrices, pair))
            ),
        ),
    ],
)
def test_a_smaller_tighter_copy_is_more_alike_than_other_pictures(extractors, likeness, score):
    extract = extractors[likeness].extract
    query = extract(resize_image(create_drawing(300, 260)[8:-8, 8:-8], 170, 150))
    scores = [score(query, extract(create_drawing(300, 260, seed))) for seed in range(3)]
    assert np.argmax(scores) == 0


def test_the_covariance_is_the_papers_formula_pixel_by_pixel():
    picture = create_drawing(12, 17)
    intensity = np.pad(picture / 255 @ [0.299, 0.587, 0.114], 1, mode="reflect")
    features, weights = [], []
    for row, column in np.ndindex(12, 17):
        x, y = (column + 0.5) / 17, (row + 0.5) / 12
        across = intensity[row + 1, column + 2] - intensity[row + 1, column]
        down = intensity[row + 2, column + 1] - intensity[row, column + 1]
        features.append([x, y, *picture[row, column] / 255, abs(across), abs(down)])
        weights.append(np.exp(-((x - 0.5) ** 2 + (y - 0.5) ** 2) / (2 * style.CENTRE_SIGMA**2)))
    centred = features - np.average(features, axis=0, weights=weights)
    expected = np.average([np.outer(z, z) for z in centred], axis=0, weights=weights)
    actual = style.compute_covariance(picture) - style.RIDGE * np.eye(7)
    np.testing.assert_allclose(actual, expected, atol=1e-7)


def test_hatching_averages_out_when_one_side_shrinks_and_the_other_grows():
    hatching = np.zeros((512, 20, 3), np.uint8)
    hatching[::4] = 200
    assert np.unique(resize_image(hatching, 128, 128)).tolist() == [50]


def test_a_letterboxed_picture_keeps_its_proportions():
    square = letterbox_image(np.zeros((30, 10, 3), np.uint8), 12)
    assert square[..., 0].tolist() == [[128] * 4 + [0] * 4 + [128] * 4] * 12


def test_only_subject_can_be_searched_with_words(extractors):
    assert [name for name in extractors if isinstance(extractors[name], TextFeatureExtractor)] == [
        "subject"
    ]


@pytest.mark.parametrize(
    "texts", [("a red circle", "a blue cross"), ("Un cercle rouge", "Une croix bleue")]
)
def test_words_are_nearest_to_the_picture_that_they_name(extractors, texts):
    y, x = np.mgrid[-60:60, -80:80]
    circle, cross = np.full((2, 120, 160, 3), 240, np.uint8)
    circle[x**2 + y**2 < 45**2] = (210, 20, 20)
    cross[(np.minimum(abs(x), abs(y)) < 10) & (np.maximum(abs(x), abs(y)) < 50)] = (20, 40, 200)
    subject = extractors["subject"]
    pictures = np.array([subject.extract(circle), subject.extract(cross)])
    assert [np.argmax(pictures @ subject.embed_text(text)) for text in texts] == [0, 1]


@pytest.mark.parametrize(
    "text", ["", " \n", "{}", "<eos>", "\0", pytest.param("🦌" * 500, id="long")]
)
def test_any_text_gives_a_query_of_unit_length(extractors, text):
    query = extractors["subject"].embed_text(text)
    assert (query.shape, query.dtype) == ((1152,), np.float32)
    assert np.linalg.norm(query) == pytest.approx(1, abs=1e-5)


def test_one_pass_gives_both_likenesses_what_a_pass_each_would():
    alone, shared = Dinov2(download_weights().dinov2, 1), CachedDinov2(download_weights().dinov2, 1)
    square = create_drawing(224, 224)

    for layers in ((12,), (6,), (6,)):
        assert np.array_equal(
            shared.compute_patch_tokens(square, layers), alone.compute_patch_tokens(square, layers)
        )
