"""An OpenID Connect provider on loopback, with PKCE, UserInfo and rotating refresh tokens."""

import hashlib
import json
import secrets
import time
from base64 import b64encode, urlsafe_b64encode
from types import SimpleNamespace
from urllib.parse import parse_qsl

import httpx
from joserfc import jwt
from joserfc.jwk import ECKey

from tests.catalog.servers import Reply, Server

KEY = ECKey.generate_key("P-256", {"kid": "k"})
UNSUPPORTED_KEY = {"kty": "EC", "kid": "other", "crv": "BP-256", "x": "AA", "y": "AA"}
CLIENT_AUTHORIZATION = f"Basic {b64encode(b'us:secret').decode()}"


def build_json_reply(body, status=200):
    return Reply(json.dumps(body).encode(), status)


class IdentityProvider(Server):
    def __init__(self):
        super().__init__()
        self.closed_subjects, self.is_available = set(), True
        self._grants = {}  # By code, access token and refresh token.
        metadata = {
            "authorization_endpoint": f"{self.url}/authorize",
            "token_endpoint": f"{self.url}/token",
            "userinfo_endpoint": f"{self.url}/userinfo",
            "jwks_uri": f"{self.url}/keys",
            "scopes_supported": ["openid", "offline_access"],
        }
        self.routes = {
            "/.well-known/openid-configuration": build_json_reply(metadata),
            "/keys": build_json_reply({"keys": [UNSUPPORTED_KEY, KEY.as_dict(private=False)]}),
            "/token": self._issue_tokens,
            "/userinfo": self._get_user_info,
        }

    def authorize(
        self,
        url,
        *,
        key=KEY,
        user_info=None,
        signs_user_info=False,
        issues_refresh_token=True,
        allows_offline_access=True,
        **claims,
    ):
        """Handle the authorization request in `url`, and return the URL of the callback."""
        query, code = httpx.URL(url).params, secrets.token_hex(8)
        callback = f"{query['redirect_uri']}?state={query['state']}"
        is_offline = "offline_access" in query["scope"].split()
        if is_offline and not allows_offline_access:
            return f"{callback}&error=invalid_scope"
        self._grants[code] = SimpleNamespace(
            challenge=query["code_challenge"],
            claims={"iss": self.url, "aud": "us", "nonce": query["nonce"]} | claims,
            key=key,
            user_info={"sub": claims["sub"]} | (user_info or {}),
            signs_user_info=signs_user_info,
            is_refreshable=is_offline and issues_refresh_token,
        )
        return f"{callback}&code={code}"

    def _issue_tokens(self, request):
        if not self.is_available:
            return Reply(status=503)
        if request.headers["Authorization"] != CLIENT_AUTHORIZATION:
            return build_json_reply({"error": "invalid_client"}, 401)
        form = dict(parse_qsl(request.body.decode()))
        grant = self._grants.pop(form.get("code") or form["refresh_token"], None)
        if grant and "code" in form:
            proof = urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest())
            grant = grant if proof.decode() == f"{grant.challenge}=" else None
        if not grant or grant.claims["sub"] in self.closed_subjects:
            return build_json_reply({"error": "invalid_grant"}, 400)
        names = ["access_token", "refresh_token"] if grant.is_refreshable else ["access_token"]
        tokens = {name: secrets.token_hex(8) for name in names}
        self._grants |= dict.fromkeys(tokens.values(), grant)
        id_token = sign_claims({"exp": time.time() + 60} | grant.claims, grant.key)
        return build_json_reply(tokens | {"id_token": id_token})

    def _get_user_info(self, request):
        grant = self._grants[request.headers["Authorization"].removeprefix("Bearer ")]
        if not grant.signs_user_info:
            return build_json_reply(grant.user_info)
        token = sign_claims(grant.user_info, KEY)
        return Reply(token.encode(), headers={"Content-Type": "application/jwt"})


def sign_claims(claims, key):
    return jwt.encode({"alg": "ES256", "kid": "k"}, claims, key)
