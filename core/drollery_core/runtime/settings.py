"""A service's settings, each read from the environment variable DROLLERY_<NAME>."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, SecretStr, ValidationError

from drollery_core.errors import InvalidError


class Settings(BaseModel):
    mongo_url: SecretStr
    database: str = "drollery"
    nats_url: SecretStr
    """One URL, or the comma-separated URLs of a cluster's members."""
    nats_ca: Path | None = None
    """A CA certificate. If set, NATS is reached only over TLS, and verified against it."""
    nats_replicas: int = Field(1, ge=1, le=5)
    blobs_url: str

    service_token: SecretStr = Field(min_length=16)
    """The shared secret that authenticates calls between services."""
    service_address: str = "dns:///{service}:50051"
    listen_address: str = "[::]:50051"
    tls: Path | None = None
    """A directory with ca.crt, tls.crt and tls.key, for mutual TLS between services."""

    host: str = "127.0.0.1"
    port: int = 8000
    public_url: str | None = None
    """The gateway's external URL, if it is behind a proxy."""
    admin_token: SecretStr | None = None

    models: Path | None = None
    use_models: bool = True
    """If false, only the papers' methods run, which need no download."""

    snapshot_seconds: float = Field(0, ge=0)
    """The interval between index snapshots; 0 for none. Set it on one replica only."""

    metrics_port: int | None = None
    """On `host`, for /metrics, /livez and /readyz."""
    log_level: Literal["debug", "info", "warning", "error"] = "info"


def read_settings(env: Mapping[str, str]) -> Settings:
    values = {name: env.get(f"DROLLERY_{name.upper()}") for name in Settings.model_fields}
    try:
        return Settings.model_validate({name: value for name, value in values.items() if value})
    except ValidationError as error:
        problems = (
            f"DROLLERY_{str(item['loc'][0]).upper()}: {item['msg']}" for item in error.errors()
        )
        raise InvalidError(f"The settings are wrong. {'; '.join(problems)}.") from None
