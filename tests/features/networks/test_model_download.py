import os
import socket
import subprocess
import sys

import pytest

from drollery_core.storage.model_download import (
    DINOV2,
    SIGLIP,
    SIGLIP_TOKENIZER,
    ModelsUnavailableError,
    download_weights,
)
from drollery_features.networks.checkpoint import Checkpoint

FETCH = "from drollery_core.storage.model_download import *; print(download_weights().dinov2)"


@pytest.fixture
def directory(tmp_path):
    """Sparse files of the right sizes, in the layout of --models."""
    for model in (DINOV2, SIGLIP, SIGLIP_TOKENIZER):
        (tmp_path / model.name).mkdir(exist_ok=True)
        with (tmp_path / model.name / model.file).open("wb") as file:
            file.truncate(model.size)
    return tmp_path


def fetch_with_the_hub_down(**environment):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        environment["HF_ENDPOINT"] = f"http://127.0.0.1:{closed.getsockname()[1]}"
        return subprocess.run(
            [sys.executable, "-c", FETCH],
            env=os.environ | {"NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"} | environment,
            capture_output=True,
            text=True,
        )


def test_a_directory_holds_each_model_under_its_name(directory):
    weights = download_weights(directory)
    assert weights.dinov2 == directory / "dinov2-small/model.safetensors"
    assert weights.siglip == directory / "siglip2-base-patch16-224/model.safetensors"


def test_a_missing_file_is_named_with_the_remedy(tmp_path):
    with pytest.raises(ModelsUnavailableError, match=r"safetensors is missing.*--models DIR"):
        download_weights(tmp_path)


def test_a_file_that_is_cut_short_is_refused(directory):
    os.truncate(download_weights(directory).siglip, 1000)
    with pytest.raises(ModelsUnavailableError, match=r"siglip2.*1,000 bytes.*truncated"):
        download_weights(directory)


def test_other_contents_of_the_right_size_are_refused_when_read(directory):
    with pytest.raises(ModelsUnavailableError, match="damaged or holds another model"):
        Checkpoint(DINOV2, download_weights(directory).dinov2)


def test_a_directory_must_hold_the_tokenizer_too(directory):
    (directory / SIGLIP.name / "tokenizer.json").unlink()
    with pytest.raises(ModelsUnavailableError, match=r"DIR/siglip2.*/tokenizer\.json"):
        download_weights(directory)


def test_cached_models_are_found_without_opening_a_socket():
    expected = download_weights().dinov2
    watch = "import sys; sys.addaudithook(lambda name, _: 'socket.' in name and print(name))"
    process = subprocess.run(
        [sys.executable, "-c", f"{watch}; {FETCH}"], capture_output=True, text=True
    )
    assert process.stdout.split() == [str(expected)]


def test_a_failed_download_says_what_to_do(tmp_path):
    message = fetch_with_the_hub_down(HF_HUB_CACHE=str(tmp_path)).stderr.splitlines()[-1]
    assert "could not be downloaded" in message
    assert "--models DIR" in message
