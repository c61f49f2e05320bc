"""Which ID tokens are accepted: RFC 7515, section 4, and RFC 7517, section 5."""

import json
import time
from base64 import b64encode, urlsafe_b64encode

import pytest
from joserfc import jws
from joserfc.jwk import ECKey, OctKey, RSAKey

from drollery_gateway.auth.id_tokens import TOKEN_ERRORS, verify_id_token
from drollery_gateway.settings import ProviderSettings
from tests.gateway.identity_provider import KEY, UNSUPPORTED_KEY

PROVIDER = ProviderSettings(name="Mock", issuer="issuer", client_id="us", client_secret="secret")
OTHER_KEY = ECKey.generate_key("P-256", {"kid": "k"})
PUBLIC_KEY, OTHER_PUBLIC_KEY = KEY.as_dict(private=False), OTHER_KEY.as_dict(private=False)
SHARED_SECRET = OctKey.generate_key(256, {"kid": "k"})


def encode_segment(content):
    return urlsafe_b64encode(content).rstrip(b"=")


def build_token(key=KEY, **header):
    """Sign without joserfc's header checks. A parameter set to None is omitted."""
    header = {"alg": "ES256", "kid": "k"} | header
    header = {name: value for name, value in header.items() if value is not None}
    claims = {"iss": "issuer", "aud": "us", "sub": "ada", "exp": time.time() + 60}
    content = b".".join(encode_segment(json.dumps(part).encode()) for part in (header, claims))
    signature = jws.JWSRegistry.algorithms[header["alg"]].sign(content, key)
    return (content + b"." + encode_segment(signature)).decode()


def get_subject(token, keys):
    return verify_id_token(token, {"keys": keys}, PROVIDER)["sub"]


@pytest.mark.parametrize(
    "header", [{"tenant": "a"}, {"x5c": [b64encode(bytes(1500)).decode()] * 3}, {"kid": None}]
)
def test_a_valid_header_is_accepted(header):
    assert get_subject(build_token(**header), [OTHER_PUBLIC_KEY, PUBLIC_KEY]) == "ada"


@pytest.mark.parametrize(
    "unrelated_key",
    [
        UNSUPPORTED_KEY,
        UNSUPPORTED_KEY | {"kid": "k"},
        {"kty": "RSA", "kid": "k"},
        {"kty": "AKP"},
        OTHER_PUBLIC_KEY | {"use": "tls"},
        OTHER_PUBLIC_KEY | {"use": "enc"},
        RSAKey.generate_key(2048, {"kid": "k"}).as_dict(private=False),
        {},
        None,
    ],
)
def test_an_unrelated_key_is_skipped(unrelated_key):
    assert get_subject(build_token(), [unrelated_key, PUBLIC_KEY]) == "ada"


@pytest.mark.parametrize(
    ("options", "key"),
    [
        ({"crit": ["tenant"], "tenant": "a"}, PUBLIC_KEY),
        ({"crit": []}, PUBLIC_KEY),
        ({"alg": "none"}, PUBLIC_KEY),
        ({"alg": "HS256", "key": SHARED_SECRET}, SHARED_SECRET.as_dict()),
        ({"key": OTHER_KEY, "jwk": OTHER_PUBLIC_KEY}, PUBLIC_KEY),
        ({}, PUBLIC_KEY | {"use": "enc"}),
        ({"kid": "unknown"}, PUBLIC_KEY),
    ],
)
def test_an_invalid_token_is_rejected(options, key):
    token = build_token(**options)

    with pytest.raises(TOKEN_ERRORS):
        get_subject(token, [key])
