"""Imports ONNX Runtime with telemetry off, and creates its sessions."""

import os
from pathlib import Path
from typing import Any

# The runtime sends telemetry at import unless this is already set.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

onnxruntime.disable_telemetry_events()


def create_onnx_session(graph: Path | bytes, threads: int) -> Any:
    """Return a CPU session. If `threads` is 0, each call uses every core."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_mem_pattern = False  # It would cache a memory plan for each input size.
    return onnxruntime.InferenceSession(
        graph, options, providers=["CPUExecutionProvider"], enable_fallback=False
    )
