"""Single sign-on: the RPCs that redirect to an identity provider, and the HTTP callback."""

from collections.abc import Mapping
from html import escape

from aiohttp import web

from drollery_core.auth.context import get_current_caller
from drollery_core.errors import DrolleryError, NotFoundError, UnauthenticatedError
from drollery_core.proto.timestamps import create_timestamp
from drollery_core.stubs import providers_pb2 as pb
from drollery_core.stubs.api_pb2 import Caller
from drollery_core.stubs.providers_pb2 import Errand as LoginState
from drollery_core.stubs.providers_pb2_grpc import ProviderServiceServicer
from drollery_gateway.auth.identities import IdentityResolver
from drollery_gateway.auth.oidc_client import OidcClient
from drollery_gateway.auth.repository import AuthRepository
from drollery_gateway.auth.tokens import TokenIssuer, generate_secret, hash_secret
from drollery_gateway.http import cookies

ERROR_PAGE = '<!doctype html><title>Drollery</title><p>{} <a href="/#/sign-in">Back</a>'
CALLBACK_PATH = "/oidc/callback"


class OidcServicer(ProviderServiceServicer):
    def __init__(
        self,
        repository: AuthRepository,
        clients: Mapping[str, OidcClient],
        identities: IdentityResolver,
        tokens: TokenIssuer,
    ) -> None:
        self._repository, self._clients = repository, clients
        self._identities, self._tokens = identities, tokens

    def build_routes(self) -> list[web.RouteDef]:
        return [web.get(CALLBACK_PATH, self._handle_callback, allow_head=False)]

    async def ListProviders(
        self, _request: pb.ListProvidersRequest, _caller: Caller
    ) -> pb.ListProvidersResponse:
        return pb.ListProvidersResponse(providers=self._clients)

    async def StartSignIn(
        self, request: pb.StartSignInRequest, caller: Caller
    ) -> pb.StartSignInResponse:
        provider = self._get_client(request.provider).provider
        login_state = LoginState(
            provider=provider.name, account=caller.account, offline_access=provider.offline_access
        )
        if request.invitation:
            invitation = await self._repository.get_invitation(hash_secret(request.invitation))
            login_state.invitation = invitation.digest
        return await self._start_authorization(login_state)

    async def _start_authorization(self, login_state: LoginState) -> pb.StartSignInResponse:
        state = generate_secret()
        login_state.id = hash_secret(state)
        login_state.nonce, login_state.verifier = generate_secret(), generate_secret()
        login_state.expire_time.CopyFrom(create_timestamp(plus=cookies.STATE_LIFETIME))
        client = self._get_client(login_state.provider)
        url = await client.build_authorization_url(login_state, state, _get_callback_url())
        await self._repository.login_states.insert_many([login_state])
        return pb.StartSignInResponse(url=url, state=state)

    async def _handle_callback(self, request: web.Request) -> web.Response:
        try:
            login_state = await self._consume_state(request)
            if login_state.offline_access and request.query.get("error") == "invalid_scope":
                return await self._retry_without_offline_access(login_state)
            return await self._finish_sign_in(request, login_state)
        except DrolleryError as error:  # A browser displays this response, so it is HTML.
            page = ERROR_PAGE.format(escape(str(error)))
            return web.Response(status=error.http_status, text=page, content_type="text/html")

    async def _consume_state(self, request: web.Request) -> LoginState:
        state = request.query.get("state", "")
        has_cookie = state == request.cookies.get(cookies.STATE)
        if has_cookie and (login := await self._repository.pop_login_state(hash_secret(state))):
            return login
        raise UnauthenticatedError("This sign-in is too old, or began in another browser.")

    async def _retry_without_offline_access(self, login_state: LoginState) -> web.Response:
        """A provider may advertise the scope, but not allow it for this client."""
        login_state.offline_access = False
        authorization = await self._start_authorization(login_state)
        response = web.Response(status=303, headers={"Location": authorization.url})
        cookies.set_cookie(response, cookies.STATE, authorization.state, cookies.STATE_LIFETIME)
        return response

    async def _finish_sign_in(self, request: web.Request, login_state: LoginState) -> web.Response:
        client = self._get_client(login_state.provider)
        issuer = client.provider.issuer
        # A different `iss` indicates a mix-up attack (RFC 9207).
        if "code" not in request.query or request.query.get("iss", issuer) != issuer:
            raise UnauthenticatedError(f"{client.provider.name} did not sign you in.")
        code = request.query["code"]
        authentication = await client.exchange_code(login_state, code, _get_callback_url())
        account = await self._identities.resolve_account(login_state, client, authentication)
        sign_in = await self._tokens.sign_in(account, via_provider=True)
        response = web.Response(status=303, headers={"Location": "/#/"})
        cookies.set_sign_in_cookies(response, sign_in)
        return response

    def _get_client(self, name: str) -> OidcClient:
        if name not in self._clients:
            raise NotFoundError(f"There is no provider {name!r}.")
        return self._clients[name]


def _get_callback_url() -> str:
    return get_current_caller().origin + CALLBACK_PATH
