"""Runs a graph in ONNX Runtime, and caches built graphs in the user's cache directory."""

import contextlib
import hashlib
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs
from numpy.typing import NDArray

from drollery_core.numerics.onnx_session import create_onnx_session
from drollery_core.numerics.types import FloatArray
from drollery_core.storage import model_download


class OnnxNetwork:
    """A loaded graph with one output. Thread-safe.

    `build` is called only if the cache has no graph `name` built by the current source code. If
    `thread_count` is 0, each call uses every core.
    """

    def __init__(self, name: str, build: Callable[[], bytes], thread_count: int = 0) -> None:
        path = (
            platformdirs.user_cache_path("drollery") / "graphs" / f"{name}.{_hash_sources()}.onnx"
        )
        try:
            self._session = create_onnx_session(path, thread_count)
        except Exception:  # Missing or corrupt. ONNX Runtime's errors have no common base.
            graph = build()
            self._session = create_onnx_session(
                path if _write_graph(graph, path) else graph, thread_count
            )

    def __call__(self, **inputs: NDArray[Any]) -> FloatArray:
        return np.asarray(self._session.run(None, inputs)[0][0])


def _hash_sources() -> str:
    # `model_download` pins the weights that a graph contains.
    sources = [*sorted(Path(__file__).parent.glob("*.py")), Path(model_download.__file__)]
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()[:16]


def _write_graph(graph: bytes, path: Path) -> bool:
    """Write `graph` atomically and delete its other revisions. Return False on an OS error."""
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as directory:
            temporary_path = Path(directory, path.name)
            temporary_path.write_bytes(graph)
            temporary_path.replace(path)
        for other in set(path.parent.glob(f"{path.name.partition('.')[0]}.*.onnx")) - {path}:
            other.unlink(missing_ok=True)
        return True
    return False
