"""A client of the first release's OpenAPI document keeps working."""

from copy import deepcopy
from math import inf
from pathlib import Path

import pytest
from google.protobuf import descriptor_pool

from drollery_core.proto.reflection import get_field_rule
from drollery_gateway.http import openapi
from tests.upgrade.api_surface import LIMITS, describe_api, parse_entries

RELEASED = parse_entries(Path(__file__).with_name("format_1_api.txt").read_text())

LOWERED_LIMITS = {}
"""The limits that were lowered on purpose, by entry. The changelog states each."""


def list_breaking_changes(released, current):
    problems = []
    for name, old in released.items():
        if not (new := current.get(name)):
            problems.append(f"{name}: removed")
            continue
        if new["type"] != old["type"]:
            problems.append(f"{name}: type is {new['type']}, not {old['type']}")
        if missing := set(old.get("enum", ())) - set(new.get("enum", ())):
            problems.append(f"{name}: lacks the values {sorted(missing)}")
        if name.startswith("reply") and old.get("required") and not new.get("required"):
            problems.append(f"{name}: may be absent")
        if name.startswith("request"):
            old = old | LOWERED_LIMITS.get(name, {})
            lowered = [key for key in LIMITS if new.get(key, inf) < old.get(key, inf)]
            problems += [f"{name}: {key} is lowered to {new[key]}" for key in lowered]
    for name, new in current.items():
        is_newly_required = new.get("required") and not released.get(name, {}).get("required")
        route = " ".join(name.split()[1:3])
        if name.startswith("request") and route in released and is_newly_required:
            problems.append(f"{name}: newly required")
    return problems


def test_every_released_route_parameter_and_field_still_exists():
    assert list_breaking_changes(RELEASED, describe_api(openapi.build_document())) == []


def test_no_message_nested_in_a_released_request_has_a_required_field():
    """None had. OpenAPI cannot show it, since a schema lists the fields that replies hold."""
    entries = (name.split() for name in RELEASED)
    names = [words[1] for words in entries if len(words) == 2 and words[0] == "request"]
    messages = [descriptor_pool.Default().FindMessageTypeByName(f"drollery.v1.{n}") for n in names]

    assert "ImportPlan" in names
    assert [f.full_name for m in messages for f in m.fields if get_field_rule(f).required] == []


def get_schema(document, name):
    return document["components"]["schemas"][name]


def get_request_body(document, path):
    operation = document["paths"][f"/api/v1{path}"]["post"]
    return operation["requestBody"]["content"]["application/json"]["schema"]


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda d: d["paths"].pop("/api/v1/me"), "GET /api/v1/me: removed"),
        (lambda d: d["paths"]["/api/v1/texts"]["get"]["parameters"].pop(0), "words: removed"),
        (lambda d: get_schema(d, "Box")["properties"].pop("x"), "reply Box .x: removed"),
        (lambda d: get_schema(d, "Box")["required"].remove("x"), "Box .x: may be absent"),
        (lambda d: get_schema(d, "Box")["properties"]["x"].update(type="string"), "type is"),
        (lambda d: get_schema(d, "Page")["properties"]["state"]["enum"].pop(1), "['pending']"),
        (lambda d: get_request_body(d, "/piles")["required"].append("shared"), "newly required"),
        (lambda d: get_request_body(d, "/piles")["properties"]["name"].update(maxLength=1), "to 1"),
    ],
)
def test_a_breaking_change_is_detected(change, expected):
    document = deepcopy(openapi.build_document())
    change(document)

    problems = list_breaking_changes(RELEASED, describe_api(document))

    assert any(expected in problem for problem in problems)
