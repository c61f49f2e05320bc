"""HTTP to gRPC transcoding: one route for each RPC that has the `http` option."""

from typing import Any

import orjson
from aiohttp import web
from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message

from drollery_core.auth.context import get_current_caller
from drollery_core.auth.permissions import require_role
from drollery_core.errors import InvalidError
from drollery_core.proto.reflection import Route, RpcMethod, get_descriptor, list_rpc_methods
from drollery_core.proto.serialization import message_to_dict, parse_request_json
from drollery_core.rpc.clients import ServiceClients
from drollery_core.stubs import accounts_pb2 as pb
from drollery_core.stubs.providers_pb2 import StartSignInResponse
from drollery_gateway.http import cookies
from drollery_gateway.http.downloads import NO_STORE, send_file
from drollery_gateway.http.middleware.rate_limit import RequestLimiter
from drollery_gateway.http.uploads import forward_files


def build_routes(clients: ServiceClients, limiter: RequestLimiter) -> list[web.RouteDef]:
    methods = list_rpc_methods()
    return [_build_route(rpc, rpc.route, clients, limiter) for rpc in methods if rpc.route]


def _build_route(
    method: RpcMethod, route: Route, clients: ServiceClients, limiter: RequestLimiter
) -> web.RouteDef:
    call, download = clients.create_call(method), clients.create_download_call(method)

    async def handle_request(request: web.Request) -> web.StreamResponse:
        # The service checks the role too. Checking it here avoids reading the body.
        require_role(get_current_caller(), route.role)
        has_json = route.has_body and not method.is_upload
        fields = await _parse_body(request) if has_json else _parse_query(request, method)
        rpc_request = parse_request_json(method.request, fields)
        for name, value in request.match_info.items():
            setattr(rpc_request, name, value)
        if isinstance(rpc_request, pb.SignOutRequest | pb.SetPasswordRequest):
            rpc_request.token = cookies.get_token(request)
        elif isinstance(rpc_request, pb.SignInRequest):
            rpc_request.address = limiter.get_client_address(request)
            rpc_request.device = request.cookies.get(cookies.DEVICE, "")
        with await limiter.apply_limits(request, method, route, rpc_request):
            if method.is_upload:
                return _build_response(await forward_files(request, rpc_request, method, call))
            if method.is_download:
                return await send_file(request, download(rpc_request))
            rpc_response = await call(rpc_request)
        response = _build_response(rpc_response)
        if isinstance(rpc_response, pb.SignInResponse):
            cookies.set_sign_in_cookies(response, rpc_response)
        elif isinstance(rpc_response, StartSignInResponse):
            cookies.set_cookie(response, cookies.STATE, rpc_response.state, cookies.STATE_LIFETIME)
        elif isinstance(rpc_request, pb.SignOutRequest):
            response.del_cookie(cookies.TOKEN)
        return response

    return web.route(route.verb, route.path, handle_request)


def _build_response(message: Message) -> web.Response:
    body = orjson.dumps(message_to_dict(message))
    return web.Response(body=body, content_type="application/json", headers=NO_STORE)


async def _parse_body(request: web.Request) -> object:
    try:
        return orjson.loads(await request.read() or b"{}")
    except orjson.JSONDecodeError as error:
        raise InvalidError(f"The body is not JSON: {error}.") from error


def _parse_query(request: web.Request, method: RpcMethod) -> dict[str, Any]:
    fields = get_descriptor(method.request).fields_by_name
    parameters: dict[str, Any] = {}
    for name in request.query:
        field = fields.get(name)
        values = [_parse_value(text, field) for text in request.query.getall(name)]
        parameters[name] = values if field and field.is_repeated else values[-1]
    return parameters


def _parse_value(text: str, field: FieldDescriptor | None) -> object:
    """Return invalid `text` unchanged, so that `parse_request_json` reports it with its field."""
    if not field or field.type in (field.TYPE_STRING, field.TYPE_ENUM):
        return text
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError:
        return text
