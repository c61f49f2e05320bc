"""Authorization of every route in the gateway's router, for each kind of unauthorized caller.

Each request refers, wherever it can, to the records of the fixture `private`. The response must be
the same as if they did not exist, and the request must leak nothing and change nothing.
"""

import asyncio
import re
from types import SimpleNamespace
from unittest.mock import AsyncMock, MagicMock, patch

import pytest
from aiohttp import web

from drollery_core.errors import NotFoundError
from drollery_core.proto.reflection import get_enum_names, list_rpc_methods
from drollery_core.stubs.api_pb2 import Scope
from drollery_core.stubs.search_pb2 import SearchRequest
from drollery_gateway.app import start
from tests.catalog.servers import Server
from tests.images import create_picture_files
from tests.installation import Member

METHODS = {(rpc.route.verb, rpc.route.path): rpc for rpc in list_rpc_methods() if rpc.route}
SCAN = create_picture_files(1).popitem()


def list_routes():
    context = MagicMock()
    context.database.get_collection.return_value = context.database.run_transaction = AsyncMock()
    with (
        patch.object(web, "AppRunner", autospec=True) as runner,
        patch.object(web, "TCPSite", autospec=True),
    ):
        asyncio.run(start(context))
    routes = runner.call_args.args[0].router.routes()
    return [
        (route.method, route.resource.canonical)
        for route in routes
        if route.method not in ("HEAD", "*")
    ]


@pytest.fixture(scope="module")
def catalogue_url():
    with Server() as server:
        yield f"{server.url}/arcanum"


@pytest.fixture(scope="module")
def private(drollery, catalogue_url):
    owner = drollery.create_member("administrator")
    document, (page, other) = owner.import_files(create_picture_files(2, 100), title="Arcanum")
    picture = page.pictures[0].id
    source = owner.request_json("POST", "/sources", plan={"url": catalogue_url})
    table = {"file": ("arcanum.csv", b"title\nArcanum\n")}
    note = owner.request_json("POST", f"/pictures/{picture}/notes", text="Arcanum", shared=True)
    invitation = owner.request_json("POST", "/invitations", role="curator", note="Arcanum")
    ids = {
        "document": document,
        "page": page.id,
        "picture": picture,
        "other": other.pictures[0].id,
        "session": owner.create_session(picture=picture).id,
        "pile": owner.request_json("POST", "/piles", name="Arcanum", pictures=[picture])["id"],
        "note": note["id"],
        "change": owner.add_tags(picture, "arcanum").id,
        "account": owner.request_json("GET", "/me")["id"],
        "invitation": invitation["id"],
        "key": owner.request_json("POST", "/keys", name="Arcanum", scopes=["read"])["id"],
        "source": source["id"],
        "job": source["job"],
        "file": owner.http.post("/api/v1/catalogues", files=table).json()["id"],
        "webhook": owner.request_json("POST", "/webhooks", url=catalogue_url)["id"],
        "work": "1" * 24,
    }
    owner.request_json("POST", f"/pages/{page.id}/commentary", text="A cryptic arcanum.")
    owner.request_json("PATCH", f"/webhooks/{ids['webhook']}", enabled=False)
    withdrawn = drollery.create_member("curator", owner.museum)
    owner.request_json("DELETE", f"/accounts/{withdrawn.request_json('GET', '/me')['id']}")

    def create_key_client(administrator, scopes):
        key = administrator.request_json("POST", "/keys", name="k", scopes=scopes)
        return Member(drollery.url, key["secret"])

    scopes = {name for number, name in get_enum_names(Scope.DESCRIPTOR).items() if number}
    other_administrator = drollery.create_member("administrator")
    return SimpleNamespace(
        ids=ids,
        owner=owner,
        cursor=owner.request_json("GET", "/feed", from_now=True)["cursor"],
        museum=owner.museum,
        withdrawn=withdrawn,
        keys_without_scope={
            scope: create_key_client(owner, sorted(scopes - {scope}))
            for scope in [*scopes, "unspecified"]
        },
        outsiders=[
            drollery.anonymous,
            drollery.create_member("visitor", owner.museum),
            drollery.create_member("curator", other_administrator.museum),
            other_administrator,
            create_key_client(other_administrator, sorted(scopes)),
        ],
    )


def build_request(verb, path, ids, museum):
    """Return the arguments for httpx's `request`."""
    box = {"x": 1, "y": 1, "width": 9, "height": 9}
    fields = {
        **{name: ids[name] for name in ("picture", "page", "document", "pile", "file")},
        "place": ids["picture"],
        "query": {"picture": ids["picture"]},
        "others": [ids["other"]],
        "pictures": [ids["picture"]],
        "documents": [ids["document"]],
        "museum": museum,
        **dict.fromkeys(("text", "name", "tag", "into", "title"), "x"),
        **dict.fromkeys(("words", "q"), "cryptic"),
        "tags": ["x"],
        "role": "visitor",
        "version": 1,
        "box": box,
        "boxes": [box, box],
        "details": {},
    }
    content = {}
    if method := METHODS.get((verb, path)):
        field_names = set(method.request.DESCRIPTOR.fields_by_name) - set(method.route.path_fields)
        if method.request is SearchRequest:  # It accepts only one query.
            field_names = {"picture"}
        values = {name: value for name, value in fields.items() if name in field_names}
        content = {"json" if method.route.has_body else "params": values}
        if method.is_upload:
            content = {"files": {"file": SCAN}}
    image = {"region": "full", "size": "max", "rotation": "0", "file": "default.jpg"}
    # A KeyError here means that `private` needs a record of a new type.
    url = path.format(**ids | image, museum=museum, name="none.js")
    return {"method": verb, "url": url, **content}


def normalize_response(response):
    error = re.sub("[0-9a-f]{24,}", "", response.text) if response.is_error else None
    return response.status_code, error


@pytest.mark.parametrize(("verb", "path"), list_routes())
def test_a_route_reveals_nothing_to_an_unauthorized_caller(private, verb, path):
    ids, method = private.ids, METHODS.get((verb, path))
    request = build_request(verb, path, ids, private.museum)
    control_request = build_request(verb, path, dict.fromkeys(ids, "0" * 24), private.museum)
    scope = get_enum_names(Scope.DESCRIPTOR)[method.route.scope] if method else "read"
    revokes_token = method and "token" in method.request.DESCRIPTOR.fields_by_name

    assert private.withdrawn.http.request(**request).status_code == 401
    assert private.keys_without_scope[scope].http.request(**request).status_code == 403
    for outsider in [] if revokes_token else private.outsiders:
        response = outsider.http.request(**request)
        assert response.status_code < 500
        assert "arcanum" not in response.text.lower()
        if request["url"] != control_request["url"]:
            assert response.status_code in (401, 403, 404)
        if request != control_request:
            assert normalize_response(response) == normalize_response(
                outsider.http.request(**control_request)
            )
        returned_ids = {name for name, record_id in ids.items() if record_id in response.text}
        assert not {name for name in returned_ids if ids[name] not in str(request)}


def test_the_unauthorized_requests_changed_nothing(private):
    assert private.owner.request_json("GET", "/feed", cursor=private.cursor)["entries"] == []


def test_cors_is_allowed_for_iiif_but_not_for_the_api(drollery, private):
    http, origin = drollery.anonymous.http, {"Origin": "https://viewer.example"}
    collection = f"/iiif/museums/{private.museum}/collection"
    responses = [
        http.get(collection, headers=origin),
        http.options(collection, headers=origin),
        http.get(f"/iiif/3/{private.ids['page']}/info.json", headers=origin),
    ]

    assert [response.status_code for response in responses] == [200, 204, 404]
    assert {response.headers["Access-Control-Allow-Origin"] for response in responses} == {"*"}
    assert "Access-Control-Allow-Origin" not in http.get("/api/v1/me", headers=origin).headers


def test_private_pictures_are_in_no_list_search_or_image(drollery, private):
    ids = private.ids

    for outsider in [*private.outsiders, drollery.admin]:
        assert ids["document"] not in [document.id for document in outsider.list_documents()]
        assert outsider.request_json("GET", "/pictures", tags="arcanum")["pictures"] == []
        assert outsider.request_json("GET", "/navigator", prefix="arcanum")["tags"] == []
        navigator = outsider.request_json("GET", "/navigator", documents=ids["document"])
        assert navigator["pictures"] == 0
        assert outsider.request_json("GET", "/texts", words="cryptic")["passages"] == []
        for path in ("info.json", "full/max/0/default.jpg"):
            assert outsider.http.get(f"/iiif/3/{ids['page']}/{path}").status_code == 404
        with pytest.raises(NotFoundError):
            outsider.search(picture=ids["picture"])
        map_request = {"query": {"picture": ids["picture"]}, "pictures": [ids["other"]]}
        assert outsider.http.post("/api/v1/map", json=map_request).status_code == 404
