"""Authenticates each request, enforces API key scopes, and blocks cross-site request forgery."""

import asyncio
from collections.abc import Sequence

from aiohttp import web
from aiohttp.typedefs import Handler

from drollery_core.auth.context import get_current_caller
from drollery_core.errors import ForbiddenError, UnauthenticatedError
from drollery_core.proto.reflection import get_enum_names, list_rpc_methods
from drollery_core.stubs import api_pb2 as pb
from drollery_gateway.auth.repository import AuthRepository
from drollery_gateway.auth.tokens import API_KEY_PREFIX, TokenIssuer, hash_secret
from drollery_gateway.http import cookies
from drollery_gateway.http.middleware.rate_limit import RequestLimiter
from drollery_gateway.http.middleware.tracing import get_route_key

CACHE_SECONDS = 0.5
_SAFE_METHODS = ("GET", "HEAD", "OPTIONS")
_ROUTES = [method.route for method in list_rpc_methods() if method.route]
_SCOPES = {(route.verb, route.path): route.scope for route in _ROUTES}
_ADMINISTRATIVE_WRITES = {
    (route.verb, route.path)
    for route in _ROUTES
    if route.role >= pb.ROLE_ADMINISTRATOR and route.verb not in _SAFE_METHODS
}
"""These can create access that outlives the caller's: keys, invitations, accounts and webhooks."""

type Principal = tuple[pb.Caller, Sequence[pb.Scope.ValueType]]
"""An authenticated caller and its scopes, which are empty unless it is an API key."""


class Authenticator:
    def __init__(
        self, repository: AuthRepository, tokens: TokenIssuer, limiter: RequestLimiter
    ) -> None:
        self._repository, self._tokens, self._limiter = repository, tokens, limiter
        self._cache: dict[str, asyncio.Task[Principal | None]] = {}

    @web.middleware
    async def authenticate(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        caller, has_bearer = get_current_caller(), "Authorization" in request.headers
        # A browser adds the cookie to a request from any site, but never a bearer token.
        is_cross_origin = request.headers.get("Origin", caller.origin) != caller.origin
        if is_cross_origin and not (has_bearer or request.method in _SAFE_METHODS):
            raise ForbiddenError(
                f"Only pages at {caller.origin} may send this without a bearer token."
            )
        token, principal = cookies.get_token(request), None
        if token and request.path.startswith("/api/"):  # Uncached, so revocation applies at once.
            is_administrative = get_route_key(request) in _ADMINISTRATIVE_WRITES
            principal = await self._find_principal(token, is_administrative=is_administrative)
        elif token:
            principal = await self._find_cached_principal(token)
        if principal:
            authenticated_caller, scopes = principal
            if scopes:
                _require_scope(request, scopes)
            caller.MergeFrom(authenticated_caller)
        elif has_bearer:
            raise UnauthenticatedError("The bearer token is wrong or has expired.")
        if not request.path.startswith("/iiif/"):
            return await handler(request)
        with self._limiter.get_image_limiter(caller):
            return await handler(request)

    def _find_cached_principal(self, token: str) -> asyncio.Task[Principal | None]:
        if token not in self._cache:
            self._cache[token] = asyncio.create_task(self._find_principal(token))
            asyncio.get_running_loop().call_later(CACHE_SECONDS, self._cache.pop, token)
        return self._cache[token]

    async def _find_principal(
        self, token: str, *, is_administrative: bool = False
    ) -> Principal | None:
        is_key = token.startswith(API_KEY_PREFIX)
        if is_key and (key := await self._repository.use_key(hash_secret(token))):
            role = pb.ROLE_ADMINISTRATOR if pb.SCOPE_MANAGE in key.scopes else pb.ROLE_CURATOR
            return pb.Caller(museum=key.museum, account=key.id, role=role), key.scopes
        account = await self._tokens.verify_token(
            token, require_recent_confirmation=is_administrative
        )
        if account:
            return pb.Caller(museum=account.museum, account=account.id, role=account.role), ()
        return None


def _require_scope(request: web.Request, scopes: Sequence[pb.Scope.ValueType]) -> None:
    verb, path = get_route_key(request)
    # Routes that are not RPCs, such as images and static files, declare no scope.
    default_scope = pb.SCOPE_READ if verb in (*_SAFE_METHODS, "other") else pb.SCOPE_UNSPECIFIED
    required_scope = _SCOPES.get(("GET" if verb == "HEAD" else verb, path), default_scope)
    if not required_scope:
        raise ForbiddenError("An API key cannot do this. Sign in as a member.")
    if required_scope not in scopes:
        name = get_enum_names(pb.Scope.DESCRIPTOR)[required_scope]
        raise ForbiddenError(f"This key lacks the scope `{name}`.")
