"""Creates obstore's client for a remote store."""

import os
from datetime import timedelta
from typing import Any

from obstore.store import ObjectStore, from_url

_ENV_PREFIXES = {"gs": "GOOGLE", "az": "AZURE", "azure": "AZURE", "abfs": "AZURE", "abfss": "AZURE"}
_ENV_OPTIONS = (
    "allow_http",
    "allow_invalid_certificates",
    "connect_timeout",
    "proxy_ca_certificate",
    "proxy_excludes",
    "proxy_url",
)
"""obstore reads these from the environment (AWS_ALLOW_HTTP) only if given no `client_options`."""


def create_client(url: str, **timeout_seconds: float) -> ObjectStore:
    prefix = _ENV_PREFIXES.get(url.partition(":")[0], "AWS")
    from_env = {name: os.environ.get(f"{prefix}_{name.upper()}") for name in _ENV_OPTIONS}
    options: Any = {
        "client_options": {name: value for name, value in from_env.items() if value}
        | {name: timedelta(seconds=seconds) for name, seconds in timeout_seconds.items()},
        # Callers retry transient errors themselves, so the client retries only briefly.
        "retry_config": {"max_retries": 2, "retry_timeout": timedelta(seconds=10)},
    }
    return from_url(url, **options)
