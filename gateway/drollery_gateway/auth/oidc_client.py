"""An OpenID Connect client: the authorization code flow with PKCE, UserInfo and token refresh."""

import hashlib
from base64 import urlsafe_b64encode
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote_plus

import httpx

from drollery_core.errors import DrolleryError, UnauthenticatedError, UnavailableError
from drollery_core.runtime.logging import log
from drollery_core.stubs.providers_pb2 import Errand as LoginState
from drollery_gateway.auth.id_tokens import TOKEN_ERRORS, verify_id_token, verify_signature
from drollery_gateway.settings import ProviderSettings

TIMEOUT_SECONDS = 10
_GRANT_ERRORS = ("invalid_grant", "access_denied", "interaction_required", "login_required")
"""The token endpoint's errors that concern the user. Any other concerns the client or server."""


@dataclass(frozen=True)
class Authentication:
    claims: dict[str, Any]
    """The claims of the verified ID token."""
    access_token: str
    refresh_token: str


class OidcClient:
    def __init__(self, http_client: httpx.AsyncClient, provider: ProviderSettings) -> None:
        self._http_client = http_client
        self.provider = provider

    async def build_authorization_url(
        self, login_state: LoginState, state: str, redirect_uri: str
    ) -> str:
        metadata = await self._fetch_metadata()
        scopes = ["openid", "profile", "email"]
        supported_scopes = metadata.get("scopes_supported") or ()
        if login_state.offline_access and "offline_access" in supported_scopes:
            scopes.append("offline_access")
        challenge = urlsafe_b64encode(hashlib.sha256(login_state.verifier.encode()).digest())
        query = {
            "response_type": "code",
            "scope": " ".join(scopes),
            "client_id": self.provider.client_id,
            "redirect_uri": redirect_uri,
            "state": state,
            "nonce": login_state.nonce,
            "code_challenge": challenge.decode().rstrip("="),
            "code_challenge_method": "S256",
        }
        return str(httpx.URL(metadata["authorization_endpoint"]).copy_merge_params(query))

    async def exchange_code(
        self, login_state: LoginState, code: str, redirect_uri: str
    ) -> Authentication:
        tokens, key_set = await self._request_tokens(
            grant_type="authorization_code",
            code=code,
            redirect_uri=redirect_uri,
            code_verifier=login_state.verifier,
        )
        return Authentication(
            self._verify_id_token(tokens, key_set, nonce=login_state.nonce),
            str(tokens.get("access_token") or ""),
            str(tokens.get("refresh_token") or ""),
        )

    async def refresh_grant(self, refresh_token: str, subject: str) -> str:
        """Return the next refresh token, or raise `UnauthenticatedError` if the grant has ended."""
        tokens, key_set = await self._request_tokens(
            grant_type="refresh_token", refresh_token=refresh_token
        )
        if tokens.get("id_token"):  # It is optional here (OpenID Connect Core, section 12.2).
            self._verify_id_token(tokens, key_set, sub=subject)
        elif not tokens.get("access_token"):
            raise self._report_failure("The refresh response has no token.")
        return str(tokens.get("refresh_token") or refresh_token)

    async def fetch_user_info(self, authentication: Authentication) -> dict[str, Any]:
        """Return the UserInfo claims, or none if they are unavailable or of another subject."""
        try:
            metadata = await self._fetch_metadata()
            headers = {"Authorization": f"Bearer {authentication.access_token}"}
            response = await self._http_client.get(metadata["userinfo_endpoint"], headers=headers)
            media_type = response.raise_for_status().headers.get("Content-Type", "")
            if media_type.startswith("application/jwt"):
                key_set = await self._fetch_json(metadata["jwks_uri"])
                claims = verify_signature(response.text.strip(), key_set)
            else:
                claims = response.json()
            if claims["sub"] == authentication.claims["sub"]:  # OpenID Connect Core, section 5.3.2.
                return claims
            cause = "Its `sub` differs from the ID token's."
        except (DrolleryError, httpx.HTTPError, httpx.InvalidURL, *TOKEN_ERRORS) as error:
            cause = type(error).__name__  # The message could quote the access token.
        log.warning("UserInfo was not used", provider=self.provider.name, error=cause)
        return {}

    async def _request_tokens(self, **form: str) -> tuple[dict[str, Any], dict[str, Any]]:
        """Return the token response and the JWKS. The grant is single-use, so it is sent last."""
        metadata = await self._fetch_metadata()
        key_set = await self._fetch_json(metadata["jwks_uri"])
        secret = self.provider.client_secret.get_secret_value()
        auth = quote_plus(self.provider.client_id), quote_plus(secret)
        tokens = await self._fetch_json(metadata["token_endpoint"], "POST", data=form, auth=auth)
        return tokens, key_set

    def _verify_id_token(
        self, tokens: dict[str, Any], key_set: dict[str, Any], **expected_claims: str
    ) -> dict[str, Any]:
        try:
            return verify_id_token(tokens["id_token"], key_set, self.provider, **expected_claims)
        except TOKEN_ERRORS as error:
            name = self.provider.name
            log.warning("an ID token was rejected", provider=name, error=repr(error))
            raise UnauthenticatedError(f"The ID token from {name} is not valid.") from error

    async def _fetch_metadata(self) -> dict[str, Any]:
        url = f"{self.provider.issuer.rstrip('/')}/.well-known/openid-configuration"
        metadata = await self._fetch_json(url)
        for name in ("authorization_endpoint", "token_endpoint", "jwks_uri"):
            if not isinstance(metadata.get(name), str):
                raise self._report_failure(f"The discovery document has no `{name}`.")
        return metadata

    async def _fetch_json(self, url: str, verb: str = "GET", **content: Any) -> dict[str, Any]:
        try:
            response = await self._http_client.request(verb, url, **content)
            body = response.json()
        except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
            raise self._report_failure(f"{url}: {error!r}") from error
        if not isinstance(body, dict):
            raise self._report_failure(f"{url}: the response is not a JSON object.")
        if verb == "POST" and response.is_client_error and body.get("error") in _GRANT_ERRORS:
            raise UnauthenticatedError(f"{self.provider.name} did not sign you in.")
        if not response.is_success:
            raise self._report_failure(f"{url}: {response.status_code}, {body.get('error')!r}")
        return body

    def _report_failure(self, cause: str) -> UnavailableError:
        log.warning("an identity provider failed", provider=self.provider.name, error=cause)
        return UnavailableError("The identity provider rejected the request, or is unavailable.")
