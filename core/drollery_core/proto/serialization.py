"""Converts messages to and from dicts, for both JSON bodies and MongoDB rows.

Protobuf's own JSON mapping omits zeros, prefixes enums, quotes 64-bit numbers and has no notion of
internal fields, so it serves neither.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from typing import Any

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import Message

from drollery_core.errors import InvalidError
from drollery_core.proto.reflection import (
    get_descriptor,
    get_enum_names,
    get_enum_values,
    get_field_rule,
)

type Converter = Callable[[Any], Any]

TIMESTAMP_TYPE = "google.protobuf.Timestamp"
MAX_NUMBER = 10**9
"""The largest magnitude that a request may have. The sum of two still fits 32 bits."""


def message_to_dict(message: Message, *, internal: bool = False) -> dict[str, Any]:
    """Return all fields that are not absent. Internal fields are included only if `internal`."""
    values: dict[str, Any] = _build_message_encoder(message.DESCRIPTOR, internal)(message)
    return values


@cache
def _build_message_encoder(message_type: Descriptor, internal: bool) -> Converter:
    fields = [
        field for field in message_type.fields if internal or not get_field_rule(field).internal
    ]
    converters = [
        (field.name, field.has_presence, _build_field_encoder(field, internal)) for field in fields
    ]

    def encode_message(message: Message) -> dict[str, Any]:
        values = {}
        for name, has_presence, convert in converters:
            if not has_presence or message.HasField(name):
                value = getattr(message, name)
                values[name] = convert(value) if convert else value
        return values

    return encode_message


def _build_field_encoder(field: FieldDescriptor, internal: bool) -> Converter | None:
    convert: Converter
    if field.enum_type:
        convert = get_enum_names(field.enum_type).__getitem__
    elif not field.message_type:
        return (lambda items: items[:]) if field.is_repeated else None
    elif field.message_type.full_name == TIMESTAMP_TYPE:
        return lambda time: time.ToDatetime(UTC)
    else:
        convert = _build_message_encoder(field.message_type, internal)
    # Slicing is faster: iteration over a repeated field ends by raising an exception.
    return (lambda items: list(map(convert, items[:]))) if field.is_repeated else convert


def dict_to_message[M: Message](message_type: type[M], values: Mapping[str, Any]) -> M:
    """Invert `message_to_dict`, for values that Drollery wrote. Unknown fields are ignored."""
    return message_type(**_build_message_decoder(get_descriptor(message_type))(values))


@cache
def _build_message_decoder(message_type: Descriptor) -> Converter:
    converters = {field.name: _build_field_decoder(field) for field in message_type.fields}
    names, needs_no_conversion = converters.keys(), not any(converters.values())

    def build_arguments(values: Mapping[str, Any]) -> Mapping[str, Any]:
        if needs_no_conversion and values.keys() <= names:
            return values
        return {
            name: convert(value) if convert else value
            for name, convert in converters.items()
            if (value := values.get(name)) not in (None, [])
        }

    return build_arguments


def _build_field_decoder(field: FieldDescriptor) -> Converter | None:
    convert: Converter
    if field.enum_type:
        convert = get_enum_values(field.enum_type).__getitem__
    elif not field.message_type:
        return None
    elif field.message_type.full_name == TIMESTAMP_TYPE:
        return lambda time: datetime.fromisoformat(time) if isinstance(time, str) else time
    else:
        convert = _build_message_decoder(field.message_type)
    return (lambda items: list(map(convert, items))) if field.is_repeated else convert


def parse_request_json[M: Message](message_type: type[M], values: object) -> M:
    """Parse a request's JSON. Raise `InvalidError` with the name of an invalid field."""
    return message_type(**_parse_object(get_descriptor(message_type), values, ""))


def _parse_object(message_type: Descriptor, values: object, path: str) -> dict[str, Any]:
    if not isinstance(values, dict):
        raise InvalidError(f"{f'`{path}`' if path else 'The body'} must be a JSON object.")
    fields = {
        field.name: field for field in message_type.fields if not get_field_rule(field).internal
    }
    arguments: dict[str, Any] = {}
    for name, value in values.items():
        field_path = f"{path}.{name}" if path else name
        if name not in fields:
            raise InvalidError(
                f"There is no field `{field_path}`. The fields are: {', '.join(fields)}."
            )
        if value is None:
            continue
        if not fields[name].is_repeated:
            arguments[name] = _parse_value(fields[name], value, field_path)
        elif isinstance(value, list):
            arguments[name] = [_parse_value(fields[name], item, field_path) for item in value]
        else:
            raise InvalidError(f"`{field_path}` must be a list.")
    return arguments


def _parse_value(field: FieldDescriptor, value: Any, path: str) -> Any:
    if field.message_type and field.message_type.full_name == TIMESTAMP_TYPE:
        with suppress(TypeError, ValueError, OverflowError):
            time = datetime.fromisoformat(value)
            return time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC)
        expected = "a time, such as 2026-01-31T12:00:00Z"
    elif field.message_type:
        return _parse_object(field.message_type, value, path)
    elif field.enum_type:
        enum_values = get_enum_values(field.enum_type)
        if isinstance(value, str) and value in enum_values:
            return enum_values[value]
        expected = "one of: " + ", ".join(
            enum_name for enum_name, number in enum_values.items() if number
        )
    elif field.type == field.TYPE_STRING:
        if isinstance(value, str):
            return value
        expected = "a string"
    elif field.type == field.TYPE_BYTES:
        expected = "sent as a file"
    elif field.type == field.TYPE_BOOL:
        if isinstance(value, bool):
            return value
        expected = "true or false"
    else:
        is_number = type(value) in (int, float) and abs(value) <= MAX_NUMBER
        if is_number and field.type == field.TYPE_DOUBLE:
            return value
        if is_number and (value == round(value) or get_field_rule(field).rounded):
            return round(value)
        expected = "a number" if field.type == field.TYPE_DOUBLE else "a whole number"
    raise InvalidError(f"`{path}` must be {expected}.")
