"""The OpenAPI document, derived from the protos. The web app's types are derived from it."""

from functools import cache
from importlib.resources import files
from typing import Any

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.descriptor_pb2 import FileDescriptorSet

from drollery_core import stubs
from drollery_core.proto.reflection import (
    Route,
    RpcMethod,
    get_descriptor,
    get_enum_names,
    get_field_rule,
    list_rpc_methods,
)
from drollery_core.proto.serialization import TIMESTAMP_TYPE
from drollery_core.stubs.api_pb2 import Role, Scope

type Json = dict[str, Any]

_SCALAR_TYPES = {
    FieldDescriptor.TYPE_STRING: "string",
    FieldDescriptor.TYPE_BOOL: "boolean",
    FieldDescriptor.TYPE_DOUBLE: "number",
    FieldDescriptor.TYPE_INT32: "integer",
    FieldDescriptor.TYPE_INT64: "integer",
}
_PROBLEM_SCHEMA = {
    "type": "object",
    "required": ["title", "status", "detail"],
    "properties": {
        "title": {"type": "string"},
        "status": {"type": "integer"},
        "detail": {"type": "string"},
    },
}
_FILE_SCHEMA = {"type": "string", "format": "binary"}
_UPLOAD_SCHEMA = {"type": "object", "required": ["file"], "properties": {"file": _FILE_SCHEMA}}


@cache
def build_document() -> Json:
    paths: Json = {}
    schemas: Json = {}
    for method in list_rpc_methods():
        if route := method.route:
            operation = _build_operation(method, route, schemas)
            paths.setdefault(route.path, {})[route.verb.lower()] = operation
    return {
        "openapi": "3.1.0",
        "info": {"title": "Drollery", "version": "1"},
        "paths": paths,
        "security": [{"bearer": []}, {}],
        "components": {
            "schemas": schemas,
            "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer"}},
        },
    }


def _build_operation(method: RpcMethod, route: Route, schemas: Json) -> Json:
    request = get_descriptor(method.request)
    fields = [
        field for field in _list_public_fields(request) if field.name not in route.path_fields
    ]
    if method.is_download:
        content = _build_content("*/*", _FILE_SCHEMA)
    else:
        content = _build_content(
            "application/json", _build_reference(get_descriptor(method.response), schemas)
        )
    operation: Json = {
        "operationId": method.name,
        "tags": [method.api.rpartition(".")[2].removesuffix("Service")],
        "description": _build_description(method, route),
        "parameters": [
            {"name": name, "in": "path", "required": True, "schema": {"type": "string"}}
            for name in route.path_fields
        ],
        "responses": {
            "200": {"description": "Success", **content},
            "default": {
                "description": "Error",
                **_build_content("application/problem+json", _PROBLEM_SCHEMA),
            },
        },
    }
    if method.is_upload:
        operation["requestBody"] = _build_content("multipart/form-data", _UPLOAD_SCHEMA)
        fields = [field for field in fields if field.name not in ("file_name", "chunk")]
    if method.is_upload or not route.has_body:
        operation["parameters"] += [
            {"name": field.name, "in": "query", "required": _is_required(field)}
            | {"schema": _build_field_schema(field, schemas)}
            for field in fields
            if not field.message_type or field.message_type.full_name == TIMESTAMP_TYPE
        ]
    elif fields:
        body = _build_object_schema(
            fields, [field for field in fields if _is_required(field)], schemas
        )
        body |= _describe_element(request.full_name)
        operation["requestBody"] = _build_content("application/json", body)
    return operation


def _build_description(method: RpcMethod, route: Route) -> str:
    comment = _load_comments().get(f"{method.api}.{method.name}", "")
    role = get_enum_names(Role.DESCRIPTOR)[route.role]
    scope = get_enum_names(Scope.DESCRIPTOR)[route.scope]
    key_rule = f"API key scope: `{scope}`." if route.scope else "Not available to API keys."
    return f"{comment} Minimum role: `{role}`. {key_rule}".strip()


def _describe_element(name: str) -> Json:
    return {"description": text} if (text := _load_comments().get(name)) else {}


@cache
def _load_comments() -> dict[str, str]:
    """Return the proto comments, keyed by the full name of their message, field or method."""
    comments = {}
    for file in FileDescriptorSet.FromString((files(stubs) / "protos.binpb").read_bytes()).file:
        for location in file.source_code_info.location:
            lines = location.leading_comments.splitlines()
            if text := " ".join(line.strip() for line in lines if "buf:lint" not in line):
                # The path alternates the number of a descriptor's field with an index into it.
                element: Any = file
                names = [file.package]
                for number, index in zip(location.path[::2], location.path[1::2], strict=False):
                    field_name = element.DESCRIPTOR.fields_by_number[number].name
                    element = getattr(element, field_name)[index]
                    names.append(getattr(element, "name", ""))
                comments[".".join(names)] = text
    return comments


def _build_content(media_type: str, schema: Json) -> Json:
    return {"content": {media_type: {"schema": schema}}}


def _list_public_fields(descriptor: Descriptor) -> list[FieldDescriptor]:
    return [field for field in descriptor.fields if not get_field_rule(field).internal]


def _is_required(field: FieldDescriptor) -> bool:
    return get_field_rule(field).required and not field.containing_oneof


def _build_reference(descriptor: Descriptor, schemas: Json) -> Json:
    if descriptor.name not in schemas:
        fields = _list_public_fields(descriptor)
        schemas[descriptor.name] = _describe_element(
            descriptor.full_name
        )  # First: messages may be recursive.
        required = [field for field in fields if not field.containing_oneof]
        schemas[descriptor.name] |= _build_object_schema(fields, required, schemas)
    return {"$ref": f"#/components/schemas/{descriptor.name}"}


def _build_object_schema(
    fields: list[FieldDescriptor], required: list[FieldDescriptor], schemas: Json
) -> Json:
    return {
        "type": "object",
        "required": [field.name for field in required],
        "properties": {field.name: _build_field_schema(field, schemas) for field in fields},
    }


def _build_field_schema(field: FieldDescriptor, schemas: Json) -> Json:
    rule = get_field_rule(field)
    schema: Json
    if field.enum_type:
        schema = {"type": "string", "enum": list(get_enum_names(field.enum_type).values())}
    elif not field.message_type:
        schema = {"type": _SCALAR_TYPES[field.type]}
    elif field.message_type.full_name == TIMESTAMP_TYPE:
        schema = {"type": "string", "format": "date-time"}
    else:
        schema = _build_reference(field.message_type, schemas)
    if rule.max_length:
        schema["maxLength"] = rule.max_length
    if rule.maximum:
        schema |= {"minimum": 0, "maximum": rule.maximum}
    if field.is_repeated:
        schema = {"type": "array", "items": schema}
    if rule.max_items:
        schema["maxItems"] = rule.max_items
    return schema | _describe_element(field.full_name)
