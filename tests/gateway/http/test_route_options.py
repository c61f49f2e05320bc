"""Every route declares its role, API key scope and rate limit class in its proto."""

from google.protobuf import descriptor_pool

from drollery_core.proto.reflection import list_rpc_methods
from drollery_core.stubs import api_pb2
from drollery_core.stubs.search_pb2 import SearchRequest

METHODS = [method for method in list_rpc_methods() if method.route]


def test_every_route_declares_a_role_a_scope_and_a_rate_limit():
    for method in METHODS:
        descriptor = descriptor_pool.Default().FindMethodByName(f"{method.api}.{method.name}")
        http = descriptor.GetOptions().Extensions[api_pb2.http]

        assert http.role, f"{method.name} needs `role`"
        assert http.scope or http.no_api_key, f"{method.name} needs `scope` or `no_api_key`"
        assert method.route.rate_limit, f"{method.name} needs the option `rate_limit`"


def test_a_variable_rate_limit_has_the_request_field_that_it_reads():
    for method in METHODS:
        request = method.request()
        if method.route.rate_limit == api_pb2.RATE_LIMIT_QUERY:
            assert isinstance(getattr(request, "query", request), SearchRequest), method.name
        if method.route.rate_limit == api_pb2.RATE_LIMIT_SESSION:
            assert hasattr(request, "session"), method.name
