"""On PYTHONPATH, this makes every disk report the free bytes in the file SIMULATED_FREE_BYTES."""

import os
import shutil
from pathlib import Path

_get_real_usage = shutil.disk_usage


def _get_simulated_usage(path):
    free_bytes = int(Path(os.environ["SIMULATED_FREE_BYTES"]).read_text())
    return _get_real_usage(path)._replace(free=free_bytes)


shutil.disk_usage = _get_simulated_usage
