"""The `drollery` command, the single-machine launcher and the Python client."""
