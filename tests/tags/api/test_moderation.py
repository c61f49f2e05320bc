"""Shared notes and piles of withdrawn members, and their removal by an administrator."""

from types import SimpleNamespace

import pytest

from tests.images import create_picture_files
from tests.installation import PASSWORD, Member


@pytest.fixture(scope="module")
def museum(drollery):
    administrator = drollery.create_member("administrator")
    document, (page,) = administrator.import_files(create_picture_files(1, 310))
    administrator.request_json("PATCH", f"/documents/{document}", published=True)
    yield SimpleNamespace(id=administrator.museum, admin=administrator, picture=page.pictures[0].id)
    administrator.request_json("PATCH", f"/documents/{document}", published=False)


def create_shared_items(owner, picture):
    note = owner.request_json("POST", f"/pictures/{picture}/notes", text="A snail", shared=True)
    pile = owner.request_json("POST", "/piles", name="Snails", pictures=[picture], shared=True)
    return SimpleNamespace(
        owner=owner,
        account=owner.request_json("GET", "/me")["id"],
        picture=picture,
        note_id=note["id"],
        paths=[f"/notes/{note['id']}", f"/piles/{pile['id']}"],
    )


@pytest.fixture
def shared(drollery, museum):
    return create_shared_items(drollery.create_member("visitor", museum.id), museum.picture)


def get_status_codes(member, verb, shared, suffix="", **options):
    return [
        member.http.request(verb, f"/api/v1{path}{suffix}", **options).status_code
        for path in shared.paths
    ]


def get_public_visibility(drollery, shared):
    notes = drollery.anonymous.request_json("GET", f"/pictures/{shared.picture}/notes")["notes"]
    pile_response = drollery.anonymous.http.get(f"/api/v1{shared.paths[1]}")
    return [shared.note_id in [note["id"] for note in notes], pile_response.is_success]


def test_withdrawal_hides_notes_and_piles_until_reinstatement(drollery, museum, shared):
    assert get_public_visibility(drollery, shared) == [True, True]

    museum.admin.request_json("DELETE", f"/accounts/{shared.account}")

    assert get_public_visibility(drollery, shared) == [False, False]
    withdrawn = museum.admin.request_json("GET", "/withdrawn-accounts")["accounts"]
    assert shared.account in [account["id"] for account in withdrawn]

    museum.admin.request_json("POST", f"/accounts/{shared.account}/reinstate")

    assert get_public_visibility(drollery, shared) == [True, True]
    assert shared.owner.http.get("/api/v1/notes").status_code == 401
    link = museum.admin.request_json("POST", f"/accounts/{shared.account}/sign-in-links")["url"]
    browser = Member(drollery.url)
    browser.request_json("POST", "/sign-in", link=link.partition("link=")[2])
    assert [note["id"] for note in browser.request_json("GET", "/notes")["notes"]] == [
        shared.note_id
    ]


def test_reinstatement_needs_an_unused_username(drollery, museum, shared):
    username, path = shared.owner.username, f"/accounts/{shared.account}/reinstate"
    museum.admin.request_json("DELETE", f"/accounts/{shared.account}")
    museum.admin.request_json(
        "POST", "/accounts", username=username, password=PASSWORD, role="visitor"
    )

    assert museum.admin.http.post(f"/api/v1{path}").status_code == 409
    assert drollery.create_member("administrator").http.post(f"/api/v1{path}").status_code == 404
    assert museum.admin.request_json("POST", path, username=f"{username}-2")["id"] == shared.account


def test_a_withdrawal_in_format_1_hides_them_too(drollery, shared):
    with drollery.open_database() as database:  # Format 1 deleted the row, and recorded nothing.
        database["gateway.accounts"].delete_one({"_id": shared.account})

    assert get_public_visibility(drollery, shared) == [False, False]


def test_a_revoked_key_leaves_them_shared(drollery, museum):
    key = museum.admin.request_json("POST", "/keys", name="Importer", scopes=["read", "tag"])
    shared = create_shared_items(Member(drollery.url, key["secret"]), museum.picture)

    museum.admin.request_json("DELETE", f"/keys/{key['id']}")

    assert get_public_visibility(drollery, shared) == [True, True]
    assert get_status_codes(shared.owner, "GET", shared) == [401, 401]
    assert get_status_codes(museum.admin, "DELETE", shared) == [200, 200]


def test_only_the_administrator_can_delete_and_restore_them(drollery, museum, shared):
    for other in (
        drollery.create_member("curator", museum.id),
        drollery.create_member("administrator"),
    ):
        assert get_status_codes(other, "DELETE", shared) == [403, 403]
        assert [other.request_json("GET", path)["deletable"] for path in shared.paths] == [
            False,
            False,
        ]
    assert [museum.admin.request_json("GET", path)["deletable"] for path in shared.paths] == [
        True,
        True,
    ]

    assert get_status_codes(museum.admin, "DELETE", shared) == [200, 200]

    assert get_public_visibility(drollery, shared) == [False, False]
    assert get_status_codes(shared.owner, "POST", shared, "/restore") == [403, 403]
    assert get_status_codes(museum.admin, "POST", shared, "/restore") == [200, 200]
    assert get_public_visibility(drollery, shared) == [True, True]


def test_an_administrator_can_unshare_but_not_edit_or_reach_private_ones(museum, shared):
    for path, change in zip(shared.paths, [{"text": "No"}, {"name": "No"}], strict=True):
        response = museum.admin.http.patch(f"/api/v1{path}", json=change | {"shared": False})
        assert response.status_code == 403

    assert get_status_codes(museum.admin, "PATCH", shared, json={"shared": False}) == [200, 200]

    assert get_status_codes(museum.admin, "DELETE", shared) == [404, 404]
    assert [shared.owner.request_json("GET", path)["shared"] for path in shared.paths] == [
        False,
        False,
    ]


def test_an_administrator_can_delete_those_of_a_withdrawn_member(drollery, museum, shared):
    museum.admin.request_json("DELETE", f"/accounts/{shared.account}")

    assert get_status_codes(museum.admin, "DELETE", shared) == [200, 200]

    museum.admin.request_json("POST", f"/accounts/{shared.account}/reinstate")
    assert get_public_visibility(drollery, shared) == [False, False]
