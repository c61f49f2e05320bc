"""Reduces an OpenAPI document to one line for each thing that a client can depend on.

python -m tests.upgrade.api_surface < openapi.json > tests/upgrade/format_1_api.txt
"""

import json
import sys

LIMITS = ("maxLength", "maxItems", "maximum")


def describe_api(document):
    """Return the description of each route, parameter and field of `document`, by its name.

    A description has the keys `type` and, where they apply, `required`, `enum` and `LIMITS`.
    A schema is listed once under "request" and once under "reply", if it occurs in both.
    """
    entries = {}

    def add_value(name, schema, direction, required):
        description = {"required": True} if required else {}
        type_prefix = ""
        if schema.get("type") == "array":
            description |= {key: schema[key] for key in LIMITS if key in schema}
            schema, type_prefix = schema["items"], "array of "
        description |= {key: schema[key] for key in ("enum", *LIMITS) if key in schema}
        type_name = schema.get("format") or schema.get("type")
        if "$ref" in schema:
            type_name = schema["$ref"].rpartition("/")[2]
            if (owner := f"{direction} {type_name}") not in entries:
                add_value(owner, document["components"]["schemas"][type_name], direction, False)
        entries[name] = {"type": type_prefix + type_name} | description
        for field, field_schema in schema.get("properties", {}).items():
            add_value(f"{name} .{field}", field_schema, direction, field in schema["required"])

    for path, operations in document["paths"].items():
        for verb, operation in operations.items():
            route = f"{verb.upper()} {path}"
            entries[route] = {"type": operation["operationId"]}
            for parameter in operation["parameters"]:
                name = f"request {route} {parameter['in']} {parameter['name']}"
                add_value(name, parameter["schema"], "request", parameter["required"])
            bodies = {
                "request": operation.get("requestBody", {}).get("content", {}),
                "reply": operation["responses"]["200"]["content"],
            }
            for direction, body in bodies.items():
                for media_type, content in body.items():
                    name = f"{direction} {route} {media_type}"
                    add_value(name, content["schema"], direction, False)
    return entries


def parse_entries(text):
    lines = (line.split("\t") for line in text.splitlines())
    return {name: json.loads(description) for name, description in lines}


if __name__ == "__main__":
    for name, description in sorted(describe_api(json.load(sys.stdin)).items()):
        print(name, json.dumps(description, separators=(",", ":")), sep="\t")
