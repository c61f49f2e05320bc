"""Reads the options in the protos (routes and field rules), and the JSON names of enum values."""

import re
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import cast

from google.protobuf import descriptor_pool
from google.protobuf.descriptor import Descriptor, EnumDescriptor, FieldDescriptor, MethodDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from drollery_core import stubs
from drollery_core.stubs import api_pb2


@dataclass(frozen=True)
class Route:
    verb: str
    path: str
    role: api_pb2.Role.ValueType
    scope: api_pb2.Scope.ValueType
    """The scope that an API key needs. Unspecified if no API key may call the route."""
    rate_limit: api_pb2.RateLimit.ValueType

    @property
    def has_body(self) -> bool:
        return self.verb in ("POST", "PATCH", "PUT")

    @property
    def path_fields(self) -> list[str]:
        return re.findall(r"{(\w+)}", self.path)


@dataclass(frozen=True)
class RpcMethod:
    """A gRPC method, and its HTTP route if it has one."""

    name: str
    api: str
    served_by: str
    request: type[Message]
    response: type[Message]
    is_upload: bool
    is_download: bool
    route: Route | None

    @property
    def path(self) -> str:
        return f"/{self.api}/{self.name}"

    @property
    def servicer_base(self) -> type:
        """The generated base class of the servicer that implements this method."""
        service = descriptor_pool.Default().FindServiceByName(self.api)
        module = import_module(f"{stubs.__name__}.{Path(service.file.name).stem}_pb2_grpc")
        return cast(type, getattr(module, f"{service.name}Servicer"))


@cache
def list_rpc_methods() -> tuple[RpcMethod, ...]:
    return tuple(
        _parse_method(method)
        for module in iter_modules(stubs.__path__, f"{stubs.__name__}.")
        if module.name.endswith("_pb2")
        for service in import_module(module.name).DESCRIPTOR.services_by_name.values()
        for method in service.methods
    )


def _parse_method(method: MethodDescriptor) -> RpcMethod:
    return RpcMethod(
        name=method.name,
        api=method.containing_service.full_name,
        served_by=method.containing_service.GetOptions().Extensions[api_pb2.served_by],
        request=GetMessageClass(method.input_type),
        response=GetMessageClass(method.output_type),
        is_upload=method.client_streaming,
        is_download=method.server_streaming,
        route=_parse_route(method),
    )


def _parse_route(method: MethodDescriptor) -> Route | None:
    options = method.GetOptions().Extensions
    http = options[api_pb2.http]
    if not (verb := http.WhichOneof("route")):
        return None
    path = getattr(http, verb)
    return Route(verb.upper(), path, http.role, http.scope, options[api_pb2.rate_limit])


@cache
def get_field_rule(field: FieldDescriptor) -> api_pb2.Rule:
    return field.GetOptions().Extensions[api_pb2.rule]


def get_descriptor(message_type: type[Message]) -> Descriptor:
    return cast(Descriptor, message_type.DESCRIPTOR)  # Declared as a union with a private class.


def to_snake_case(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()


@cache
def get_enum_names(enum: EnumDescriptor) -> dict[int, str]:
    """Return the JSON name of each enum value: WRITING_VERTICAL_RL is `vertical-rl`."""
    start = len(to_snake_case(enum.name)) + 1
    return {value.number: value.name[start:].lower().replace("_", "-") for value in enum.values}


@cache
def get_enum_values(enum: EnumDescriptor) -> dict[str, int]:
    return {name: number for number, name in get_enum_names(enum).items()}


SERVICES = tuple(sorted({method.served_by for method in list_rpc_methods()}))
