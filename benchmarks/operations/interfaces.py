"""Timed API calls, by plain HTTP or through the Python client's transport."""

from collections import defaultdict
from time import perf_counter
from typing import Any

from drollery.http_transport import File, Transport
from drollery_core.proto.reflection import RpcMethod, list_rpc_methods
from drollery_core.proto.serialization import message_to_dict, parse_request_json

METHODS = {method.name: method for method in list_rpc_methods() if method.route}


class TimedCaller:
    """`call("GetPage", page=...)` returns the reply as JSON. A label may follow a colon."""

    def __init__(self, url: str, token: str) -> None:
        self.transport = Transport(url, token)
        self.milliseconds: dict[str, list[float]] = defaultdict(list)

    def __call__(self, name: str, file: File | None = None, /, **fields: Any) -> Any:
        method = METHODS[name.partition(":")[0]]
        start = perf_counter()
        reply = self.send(method, fields, file)
        self.milliseconds[name].append(1000 * (perf_counter() - start))
        return reply if method.is_download or isinstance(reply, dict) else message_to_dict(reply)

    def measure_url(self, name: str, url: str) -> None:
        start = perf_counter()
        assert not self.transport.http.get(url).is_error, url
        self.milliseconds[name].append(1000 * (perf_counter() - start))

    def send(self, method: RpcMethod, fields: dict[str, Any], file: File | None) -> Any:
        raise NotImplementedError


class HttpCaller(TimedCaller):
    def send(self, method: RpcMethod, fields: dict[str, Any], file: File | None) -> Any:
        route = method.route
        path = route.path.format_map({name: fields.pop(name) for name in route.path_fields})
        content = {"json" if route.has_body and not file else "params": fields}
        reply = self.transport.http.request(
            route.verb, path, files=file and {"file": file}, **content
        )
        assert not reply.is_error, (method.name, reply.text)
        return reply.content if method.is_download else reply.json()


class ClientCaller(TimedCaller):
    def send(self, method: RpcMethod, fields: dict[str, Any], file: File | None) -> Any:
        request = parse_request_json(method.request, fields)
        if method.is_download:
            return b"".join(part.chunk for part in self.transport.download(method.name, request))
        return self.transport.call(method.name, request, method.response, file)
