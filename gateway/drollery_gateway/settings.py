"""The gateway's settings, each read from the environment variable DROLLERY_<NAME>."""

from pydantic import BaseModel, Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict


class ProviderSettings(BaseModel):
    name: str
    issuer: str
    client_id: str
    client_secret: SecretStr
    offline_access: bool = True
    """Whether to request the `offline_access` scope, if the provider advertises it."""


class GatewaySettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="DROLLERY_", env_ignore_empty=True)

    proxies: int = Field(default=0, ge=0)
    """The number of trusted proxies in front of the gateway that append to X-Forwarded-For."""
    queries_per_minute: int = Field(default=3000, ge=1)
    calls_in_flight: int = Field(default=256, ge=1)
    oidc: list[ProviderSettings] = []
    oidc_session_minutes: int = Field(default=480, ge=10, le=30 * 24 * 60)
    """How long an account has access after its identity provider last confirmed it."""
