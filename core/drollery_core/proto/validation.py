"""Validates a request against the `rule` options of its fields."""

from functools import cache

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import Message

from drollery_core.errors import InvalidError
from drollery_core.proto.reflection import get_field_rule


def validate_request(request: Message) -> Message:
    for field in _list_validated_fields(request.DESCRIPTOR):
        rule, name, value = get_field_rule(field), field.name, getattr(request, field.name)
        if field.has_presence and not request.HasField(name):
            if rule.required and field.message_type:
                raise InvalidError(f"`{name}` is required.")
            continue
        items = value if field.is_repeated else [value]
        for item in items if field.message_type else ():
            validate_request(item)
        if rule.required and not value:
            raise InvalidError(f"`{name}` is required.")
        if rule.required and any(isinstance(item, str) and not item.strip() for item in items):
            raise InvalidError(f"`{name}` must not be blank.")
        if rule.max_items and len(items) > rule.max_items:
            raise InvalidError(f"`{name}` may hold {rule.max_items} items at most.")
        if rule.max_length and any(len(item) > rule.max_length for item in items):
            raise InvalidError(f"`{name}` may be {rule.max_length} characters long at most.")
        if rule.maximum and not 0 <= value <= rule.maximum:
            raise InvalidError(f"`{name}` must be between 0 and {rule.maximum}.")
    return request


@cache
def _list_validated_fields(descriptor: Descriptor) -> list[FieldDescriptor]:
    return [
        field
        for field in descriptor.fields
        if field.message_type or get_field_rule(field).ListFields()
    ]
