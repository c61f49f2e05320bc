"""The OpenAPI document, its viewer, and fuzzing with requests generated from it."""

import os
import re

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis import GenerationMode

from drollery_core.proto.reflection import list_rpc_methods
from tests.catalog.servers import Server
from tests.images import create_picture_files

EXAMPLE_COUNT = int(os.environ.get("DROLLERY_FUZZ_EXAMPLES", "3"))
"""The number of requests per operation, valid and invalid together."""
EXCLUDED_METHODS = {"SignOut", "SetPassword", "StartSignIn"}
"""These would revoke the test's own token, or contact a provider at a generated address."""


def redirect_urls(value, server):
    """Point every `url` in `value` at the mock server, so that Drollery contacts nothing else."""
    if isinstance(value, list):
        return [redirect_urls(item, server) for item in value]
    if not isinstance(value, dict):
        return value
    fields = {name: redirect_urls(item, server) for name, item in value.items()}
    if fields.get("url"):
        fields["url"] = f"{server.url}/{fields['url']}"
    return fields


@pytest.fixture
def server():
    with Server() as server:
        server.otherwise = b"id,title\n1,Hours\n"
        yield server


@pytest.fixture
def member(drollery, server):
    member = drollery.create_member("administrator")
    yield member
    for collection in ("webhooks", "sources"):
        for record in member.request_json("GET", f"/{collection}")[collection]:
            member.request_json("DELETE", f"/{collection}/{record['id']}")


def test_proto_comments_become_descriptions(drollery):
    document = drollery.anonymous.request_json("GET", "/openapi.json")
    search_fields = document["components"]["schemas"]["SearchRequest"]["properties"]

    assert document["paths"]["/api/v1/map"]["post"]["description"].startswith("Embeds pictures")
    assert search_fields["text"]["description"] == "A description, in any language."


def test_swagger_ui_is_served_by_the_gateway_without_its_validator(drollery):
    http = drollery.anonymous.http
    page = http.get("/api/v1/docs")
    urls = set(re.findall(r'(?:src|href)="(.*?)"', page.text)) - {"data:,"}

    assert "default-src 'self'" in page.headers["Content-Security-Policy"]
    assert len(urls) == 3
    assert all(url.startswith("/api/v1/docs/") and http.get(url).is_success for url in urls)
    assert "validatorUrl: null" in http.get("/api/v1/docs/start.js").text


def test_no_generated_request_makes_the_server_fail(member, server):
    document, (page,) = member.import_files(create_picture_files(1))
    existing_ids = {"document": document, "page": page.id, "picture": page.pictures[0].id}
    source = member.request_json("POST", "/sources", plan={"url": server.url})
    existing_ids |= {"source": source["id"], "job": source["job"]}
    existing_ids["webhook"] = member.request_json("POST", "/webhooks", url=server.url)["id"]
    api = schemathesis.openapi.from_dict(member.request_json("GET", "/openapi.json"))
    failures = []

    @settings(
        max_examples=EXAMPLE_COUNT,
        derandomize=True,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    def send_request(case):
        if case.method != "DELETE":
            case.path_parameters = {
                name: existing_ids.get(name, value) for name, value in case.path_parameters.items()
            }
        case.body, case.query = redirect_urls(case.body, server), redirect_urls(case.query, server)
        case.headers = {"Authorization": member.http.headers["Authorization"]}
        response = case.call(base_url=member.url, allow_redirects=False)
        if response.status_code >= 500:
            failures.append((case.operation.label, case.query, case.body, response.text))

    for method in list_rpc_methods():
        if method.route and method.name not in EXCLUDED_METHODS:
            operation = api[method.route.path][method.route.verb]
            cases = operation.as_strategy() | operation.as_strategy(GenerationMode.NEGATIVE)
            given(cases)(send_request)()

    assert failures == []
