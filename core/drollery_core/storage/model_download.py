"""Downloads and verifies the neural networks' weights. Imports no inference library."""

import hashlib
import os
from dataclasses import dataclass, replace
from pathlib import Path


class ModelsUnavailableError(Exception):
    """The weights are missing or are not the pinned ones. The message gives the remedy."""


@dataclass(frozen=True)
class ModelFile:
    """One published file of a model, pinned so that stored descriptors stay comparable."""

    repository: str
    revision: str
    size: int
    sha256: str
    file: str = "model.safetensors"

    @property
    def name(self) -> str:
        return self.repository.partition("/")[2]


DINOV2 = ModelFile(
    repository="facebook/dinov2-small",
    revision="ed25f3a31f01632728cabb09d1542f84ab7b0056",
    size=88_249_960,
    sha256="ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
)
SIGLIP = ModelFile(
    repository="google/siglip2-base-patch16-224",
    revision="75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
    size=1_500_800_904,
    sha256="612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b",
)
SIGLIP_TOKENIZER = replace(
    SIGLIP,
    file="tokenizer.json",
    size=34_363_039,
    sha256="cb9140fae3ac5122c972d37adf83e1248471a38147ad76f8215c8872c6fd8322",
)


@dataclass(frozen=True)
class WeightPaths:
    """Each network's safetensors file. SigLIP's tokenizer is in the directory of its weights."""

    dinov2: Path
    siglip: Path


def download_weights(directory: Path | None = None) -> WeightPaths:
    """Return the weights' paths, as `directory/<name>/<file>` if `directory` is given.

    Otherwise they come from the Hugging Face cache, and are downloaded only if it lacks them.
    """
    dinov2, siglip, _ = (
        _find_file(model, directory) for model in (DINOV2, SIGLIP, SIGLIP_TOKENIZER)
    )
    return WeightPaths(dinov2, siglip)


def verify_checksum(model: ModelFile, path: Path) -> None:
    """Raise `ModelsUnavailableError` unless the file has the pinned size and SHA-256."""
    _check_size(model, path)
    with path.open("rb") as file:
        if hashlib.file_digest(file, "sha256").hexdigest() != model.sha256:
            raise _create_error(model, f"{path} is damaged or holds another model; delete it")


def _find_file(model: ModelFile, directory: Path | None) -> Path:
    path = _download_file(model) if directory is None else directory / model.name / model.file
    _check_size(model, path)
    return path


def _download_file(model: ModelFile) -> Path:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # Read once, when the library is imported.
    import huggingface_hub as hub

    cached_path = hub.try_to_load_from_cache(model.repository, model.file, revision=model.revision)
    if isinstance(cached_path, str):
        return Path(cached_path)
    try:
        # Without a network the download retries for 30 seconds, whereas this fails at once.
        url = hub.hf_hub_url(model.repository, model.file, revision=model.revision)
        hub.get_hf_file_metadata(url, token=False, timeout=15)
        return Path(
            hub.hf_hub_download(model.repository, model.file, revision=model.revision, token=False)
        )
    except Exception as error:  # The client propagates its HTTP and Xet libraries' errors.
        cause = str(error.__cause__ or error).strip().partition("\n")[0]
        raise _create_error(model, f"it could not be downloaded ({cause})") from error


def _check_size(model: ModelFile, path: Path) -> None:
    if not (os.access(path, os.R_OK) and path.is_file()):
        raise _create_error(model, f"{path} is missing or unreadable")
    if (size := path.stat().st_size) != model.size:
        raise _create_error(
            model,
            f"{path} has {size:,} bytes, not {model.size:,}, "
            "so it is truncated or holds another model; delete it",
        )


def _create_error(model: ModelFile, reason: str) -> ModelsUnavailableError:
    return ModelsUnavailableError(
        f"The model {model.repository} is not available: {reason}. "
        f"To supply it yourself, save {model.file} from its Hugging Face page as "
        f"DIR/{model.name}/{model.file}, and pass --models DIR."
    )
