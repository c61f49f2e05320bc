"""Wires the gateway."""

from datetime import timedelta
from functools import partial

import httpx
from aiohttp import web

from drollery_core.errors import DrolleryError
from drollery_core.runtime.lifecycle import GRACE_SECONDS, ServiceContext, ServiceDefinition
from drollery_core.runtime.settings import Settings
from drollery_gateway.auth.grants import GrantValidator
from drollery_gateway.auth.identities import IdentityResolver
from drollery_gateway.auth.oidc_client import TIMEOUT_SECONDS, OidcClient
from drollery_gateway.auth.passwords import PasswordChecker
from drollery_gateway.auth.registration import ensure_operator
from drollery_gateway.auth.repository import AuthRepository
from drollery_gateway.auth.servicers.accounts import AccountServicer
from drollery_gateway.auth.servicers.api_keys import ApiKeyServicer
from drollery_gateway.auth.servicers.members import MemberServicer
from drollery_gateway.auth.servicers.oidc import OidcServicer
from drollery_gateway.auth.tokens import TokenIssuer
from drollery_gateway.http import api_docs, downloads, static_files, transcoding
from drollery_gateway.http.middleware.authentication import Authenticator
from drollery_gateway.http.middleware.errors import handle_errors
from drollery_gateway.http.middleware.rate_limit import RequestLimiter
from drollery_gateway.http.middleware.request_costs import CostEstimator
from drollery_gateway.http.middleware.tracing import create_tracing_middleware
from drollery_gateway.iiif.handlers import ImageHandlers
from drollery_gateway.repository import DeadLetterRepository
from drollery_gateway.settings import GatewaySettings
from drollery_gateway.status_servicer import StatusServicer

MAX_JSON_BYTES = 1024 * 1024


async def start(context: ServiceContext) -> ServiceDefinition:
    settings = GatewaySettings()
    repository = AuthRepository(context.database)
    dead_letters = DeadLetterRepository(context.database)
    await repository.create_indexes()
    await dead_letters.create_indexes()
    await ensure_operator(repository)
    await repository.migrate()

    http_client = httpx.AsyncClient(timeout=TIMEOUT_SECONDS)
    context.exit_stack.push_async_callback(http_client.aclose)
    oidc_clients = {provider.name: OidcClient(http_client, provider) for provider in settings.oidc}
    max_grant_age = timedelta(minutes=settings.oidc_session_minutes)
    grants = GrantValidator(repository, oidc_clients, max_grant_age)
    tokens = TokenIssuer(repository, grants, context.settings.admin_token)
    passwords = PasswordChecker(repository)
    accounts = AccountServicer(repository, tokens, passwords)
    members = MemberServicer(repository, tokens, passwords)
    oidc = OidcServicer(repository, oidc_clients, IdentityResolver(repository, grants), tokens)
    status = StatusServicer(context, dead_letters)
    limiter = RequestLimiter(settings, CostEstimator(context.clients))

    middlewares = [
        create_tracing_middleware(context.settings.public_url),
        handle_errors,
        Authenticator(repository, tokens, limiter).authenticate,
    ]
    app = web.Application(middlewares=middlewares, client_max_size=MAX_JSON_BYTES)
    app.add_routes(transcoding.build_routes(context.clients, limiter))
    for handlers in (ImageHandlers(context, limiter), status, oidc):
        app.add_routes(handlers.build_routes())
    for module in (api_docs, downloads, static_files):
        app.add_routes(module.build_routes())
    app.on_response_prepare.extend([static_files.add_security_headers, downloads.add_cors_header])

    runner = web.AppRunner(app, access_log=None, shutdown_timeout=GRACE_SECONDS)
    await runner.setup()
    context.exit_stack.push_async_callback(runner.cleanup)
    return ServiceDefinition(
        [accounts, members, ApiKeyServicer(repository), oidc, status],
        start_http_server=partial(_start_http_server, runner, context.settings),
    )


async def _start_http_server(runner: web.AppRunner, settings: Settings) -> None:
    try:
        await web.TCPSite(runner, settings.host, settings.port).start()
    except OSError as error:
        raise DrolleryError(f"The gateway cannot listen: {error.strerror}.") from error
