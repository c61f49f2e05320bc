"""Concurrency limits."""

import os

CPU_COUNT = int(os.environ.get("DROLLERY_CORES") or os.cpu_count() or 1)
"""A container sees every core of its node, so a cluster sets DROLLERY_CORES."""
WORKER_COUNT = min(CPU_COUNT, 4)
"""Pages or pictures processed in parallel. That is faster than using all cores for one."""
