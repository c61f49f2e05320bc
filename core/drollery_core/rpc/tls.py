"""TLS to NATS, and mutual TLS between services from a directory laid out like a TLS secret."""

import ssl
from pathlib import Path

import grpc

from drollery_core.errors import InvalidError


def load_server_credentials(directory: Path) -> grpc.ServerCredentials:
    ca_certificate, key, certificate = _read_credentials(directory)
    return grpc.ssl_server_credentials(
        [(key, certificate)], ca_certificate, require_client_auth=True
    )


def load_channel_credentials(directory: Path) -> grpc.ChannelCredentials:
    return grpc.ssl_channel_credentials(*_read_credentials(directory))


def create_nats_context(ca_file: Path | None) -> ssl.SSLContext | None:
    try:
        return ssl.create_default_context(cafile=ca_file) if ca_file else None
    except OSError as error:
        raise InvalidError(f"DROLLERY_NATS_CA: {ca_file}: {error.strerror}.") from error


def _read_credentials(directory: Path) -> list[bytes]:
    try:
        return [(directory / name).read_bytes() for name in ("ca.crt", "tls.key", "tls.crt")]
    except OSError as error:
        raise InvalidError(f"DROLLERY_TLS: {error.filename}: {error.strerror}.") from error
