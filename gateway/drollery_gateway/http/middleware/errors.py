"""Converts every exception to a response of type `application/problem+json` (RFC 9457)."""

from http import HTTPStatus

import orjson
from aiohttp import web
from aiohttp.typedefs import Handler

from drollery_core.errors import DrolleryError, ThrottledError
from drollery_core.runtime.logging import log
from drollery_core.runtime.retry import convert_transient_error, is_transient_error
from drollery_gateway.auth.repository import LOGIN_ATTEMPT_WINDOW
from drollery_gateway.http.middleware.rate_limit import RateLimitError

_RETRY_SECONDS: dict[int, int] = {
    HTTPStatus.SERVICE_UNAVAILABLE: 1,
    HTTPStatus.INSUFFICIENT_STORAGE: 30,
}


@web.middleware
async def handle_errors(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except RateLimitError as error:
        return _build_problem(error.http_status, str(error), retry_seconds=error.retry_seconds)
    except ThrottledError as error:
        seconds = LOGIN_ATTEMPT_WINDOW.seconds if request.path == "/api/v1/sign-in" else 1
        return _build_problem(error.http_status, str(error), retry_seconds=seconds)
    except DrolleryError as error:
        return _build_problem(error.http_status, str(error))
    except web.HTTPNotFound:
        return _build_problem(404, "There is nothing at this address.")
    except web.HTTPMethodNotAllowed as error:
        methods = error.headers["Allow"]
        return _build_problem(405, f"This URL allows only {methods}.", Allow=methods)
    except web.HTTPError as error:
        return _build_problem(error.status, error.text or error.reason)
    except Exception as error:
        if is_transient_error(error):
            outage = convert_transient_error(error)
            return _build_problem(outage.http_status, str(outage))
        log.exception("a request failed", path=request.path)
        return _build_problem(500, "Internal error. Drollery's log has the cause.")


def _build_problem(
    status: int, detail: str, retry_seconds: int = 0, **headers: str
) -> web.Response:
    if status == HTTPStatus.UNAUTHORIZED:
        headers["WWW-Authenticate"] = "Bearer"
    if retry_seconds := retry_seconds or _RETRY_SECONDS.get(status, 0):
        headers["Retry-After"] = str(retry_seconds)
    body = {"title": HTTPStatus(status).phrase, "status": status, "detail": detail}
    return web.Response(
        status=status,
        body=orjson.dumps(body),
        content_type="application/problem+json",
        headers=headers,
    )
