"""Verification of a provider's signed tokens (RFC 7515; OpenID Connect Core, section 3.1.3.7)."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from joserfc import jwk, jws, jwt
from joserfc.errors import JoseError

from drollery_gateway.settings import ProviderSettings

ALGORITHMS = [f"{family}{bits}" for family in ("RS", "PS", "ES") for bits in (256, 384, 512)]
LEEWAY_SECONDS = 60
TOKEN_ERRORS = (JoseError, KeyError, TypeError, ValueError)
"""What joserfc raises for a malformed or invalid token or key."""

_REGISTRY = jws.JWSRegistry(algorithms=ALGORITHMS, strict_check_header=False)
_REGISTRY.max_header_length = 64 * 1024  # The default of 512 bytes cannot hold an `x5c` chain.


def verify_id_token(
    token: str, key_set: dict[str, Any], provider: ProviderSettings, **expected_claims: str
) -> dict[str, Any]:
    """Return the token's claims. Raise one of `TOKEN_ERRORS` if it is invalid."""
    claims = verify_signature(token, key_set)
    expected = {"iss": provider.issuer, "aud": provider.client_id, **expected_claims}
    options: dict[str, jwt.ClaimsOption] = {
        "azp": {"value": provider.client_id},
        "sub": {"essential": True},
        "exp": {"essential": True},
    }
    for name, value in expected.items():
        options[name] = {"essential": True, "value": value}
    jwt.JWTClaimsRegistry(None, LEEWAY_SECONDS, **options).validate(claims)
    return claims


def verify_signature(token: str, key_set: dict[str, Any]) -> dict[str, Any]:
    """Return the claims of a JWT that a key of `key_set` signed. Keys in its header are ignored."""
    header = jws.extract_compact(str(token).encode(), registry=_REGISTRY).headers()
    if "crit" in header:
        raise ValueError(f"The header has unsupported critical extensions: {header['crit']!r}.")
    _REGISTRY.check_header(header)
    _REGISTRY.get_alg(header["alg"])
    for key in _import_keys(key_set, header.get("kid")):
        with suppress(JoseError):  # Keys of different types or uses may share a `kid`.
            return jwt.decode(token, key, registry=_REGISTRY).claims
    raise ValueError(f"No key with `kid` {header.get('kid')!r} verifies the signature.")


def _import_keys(key_set: dict[str, Any], key_id: str | None) -> Iterator[jwk.Key]:
    """Yield the keys that may have `key_id`, and skip unsupported ones (RFC 7517, section 5)."""
    for entry in key_set["keys"]:
        if isinstance(entry, dict) and key_id in (None, entry.get("kid", key_id)):
            with suppress(*TOKEN_ERRORS):
                yield jwk.import_key(entry)
