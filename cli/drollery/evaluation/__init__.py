"""Scores a running Drollery on a labelled dataset, through its HTTP API.

Each task's module has `evaluate(client, directory, keep)`, which returns its metrics by name.
A `_second_half` metric covers half of the dataset, so that parameters can be tuned on the other.
"""

type Metrics = dict[str, float | int | None]
