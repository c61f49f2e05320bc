from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from drollery_core.storage.model_download import ModelsUnavailableError, download_weights
from drollery_features.networks.dinov2 import Dinov2
from drollery_features.networks.siglip import Siglip
from tests.features.drawings import create_drawing
from tests.features.phrases import PHRASES

REFERENCES = dict(np.load(Path(__file__).with_name("references.npz")))


@pytest.fixture(scope="module")
def dinov2():
    return Dinov2(download_weights().dinov2)


@pytest.fixture(scope="module")
def siglip():
    return Siglip(download_weights().siglip)


def compute_relative_errors(actual, name):
    expected = REFERENCES[name].astype(np.float32)
    return np.linalg.norm(actual - expected, axis=-1) / np.linalg.norm(expected, axis=-1)


def test_dinov2_embeds_pictures_as_transformers_does(dinov2):
    actual = np.array([dinov2.embed(create_drawing(224, 224, seed)) for seed in range(3)])
    assert compute_relative_errors(actual, "dinov2").max() < 0.14


def test_siglip_embeds_pictures_as_transformers_does(siglip):
    actual = np.array([siglip.embed(create_drawing(224, 224, seed)) for seed in range(3)])
    assert compute_relative_errors(actual, "siglip").max() < 0.1


def test_siglip_embeds_words_as_transformers_does(siglip):
    actual = np.array([siglip.embed_text(phrase) for phrase in PHRASES])
    assert compute_relative_errors(actual, "phrases").max() < 0.07


def test_the_tokenizer_is_read_only_when_words_are_first_embedded(tmp_path):
    weights = tmp_path / "model.safetensors"
    weights.symlink_to(download_weights().siglip)
    siglip = Siglip(weights)
    with pytest.raises(ModelsUnavailableError, match=r"tokenizer\.json is missing"):
        siglip.embed_text("a stag")


def test_the_patches_of_a_page_are_those_of_transformers(dinov2):
    actual = dinov2.compute_patch_tokens(create_drawing(560, 420), (6, 12))
    assert actual.shape == (40, 30, 768)
    compute_errors = compute_relative_errors(actual[::8, ::7], "page")
    assert compute_errors.mean() < 0.1
    assert compute_errors.max() < 0.25


def test_a_layer_is_the_same_whichever_others_are_requested_for(dinov2):
    image = create_drawing(42, 70)
    both = dinov2.compute_patch_tokens(image, (6, 12))
    np.testing.assert_allclose(dinov2.compute_patch_tokens(image), both[..., 384:], atol=1e-4)


def test_concurrent_calls_do_not_affect_each_other(dinov2):
    images = [create_drawing(14 * rows, 56, rows) for rows in range(1, 7)]
    alone = [dinov2.embed(image) for image in images]
    with ThreadPoolExecutor(3) as pool:
        np.testing.assert_array_equal(list(pool.map(dinov2.embed, images)), alone)


@pytest.mark.parametrize("shape", [(15, 14, 3), (14, 20, 3), (14, 14), (0, 14, 3)])
def test_an_image_that_does_not_divide_into_patches_is_refused(dinov2, shape):
    with pytest.raises(ValueError, match="multiples of 14"):
        dinov2.embed(np.zeros(shape, np.uint8))


@pytest.mark.parametrize("layers", [(), (0,), (6, 13)])
def test_a_layer_that_does_not_exist_is_refused(dinov2, layers):
    with pytest.raises(ValueError, match="from 1 to 12"):
        dinov2.compute_patch_tokens(create_drawing(14, 14), layers)


def test_focus_steers_siglip_to_a_part_of_the_picture(siglip):
    left, right = create_drawing(224, 224, 0), np.full((224, 224, 3), (20, 60, 200), np.uint8)
    both = np.hstack([left[:, :112], right[:, 112:]])
    focus = np.where(np.arange(14) < 7, 1, 1e-9) * np.ones((14, 1))
    towards_left = siglip.embed(left) - siglip.embed(right)
    on_left, on_right = siglip.embed(both, focus), siglip.embed(both, focus[:, ::-1])
    assert on_left @ towards_left > on_right @ towards_left
