"""The cookies that hold the session token, the device secret and the OIDC state."""

import re
from datetime import timedelta

from aiohttp import web

from drollery_core.auth.context import get_current_caller
from drollery_core.stubs.accounts_pb2 import PURPOSE_DEVICE, PURPOSE_TOKEN, SignInResponse
from drollery_gateway.auth.tokens import LIFETIMES

TOKEN, DEVICE, STATE = "drollery", "drollery-device", "drollery-state"
STATE_LIFETIME = timedelta(minutes=10)
# Parsing the whole Cookie header is too slow to do for every tile request.
_TOKEN_PATTERN = re.compile(rf"(?:^|;\s*){TOKEN}=([\w-]+)")


def get_token(request: web.Request) -> str:
    """Return the bearer token or, without an Authorization header, the session cookie."""
    if header := request.headers.get("Authorization"):
        scheme, _, token = header.partition(" ")
        return token.strip() if scheme.lower() == "bearer" else ""
    match = _TOKEN_PATTERN.search(request.headers.get("Cookie", ""))
    return match[1] if match else ""


def set_sign_in_cookies(response: web.StreamResponse, sign_in: SignInResponse) -> None:
    set_cookie(response, TOKEN, sign_in.token, LIFETIMES[PURPOSE_TOKEN])
    set_cookie(response, DEVICE, sign_in.device, LIFETIMES[PURPOSE_DEVICE], "/api/v1/sign-in")


def set_cookie(
    response: web.StreamResponse, name: str, secret: str, lifetime: timedelta, path: str = "/"
) -> None:
    response.set_cookie(
        name,
        secret,
        path=path,
        max_age=int(lifetime.total_seconds()),
        httponly=True,
        samesite="Lax",
        secure=get_current_caller().origin.startswith("https:"),
    )
