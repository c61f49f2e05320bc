"""Sign-in, cookies and roles."""

import pytest

from drollery_core.errors import ForbiddenError, UnauthenticatedError
from tests.installation import PASSWORD, Member


def sign_in(drollery, **body):
    return Member(drollery.url).http.post("/api/v1/sign-in", json=body)


def test_a_link_signs_in_once(drollery, curator):
    secret = curator.create_sign_in_link().partition("link=")[2]

    first, second = sign_in(drollery, link=secret), sign_in(drollery, link=secret)

    assert first.json()["account"]["username"] == curator.username
    assert "HttpOnly" in first.headers["Set-Cookie"]
    assert "password_hash" not in first.text
    assert second.status_code == 401


def test_a_cookie_works_until_sign_out_and_only_from_the_same_origin(drollery, curator):
    browser = Member(drollery.url)
    username = curator.username.upper()
    token = browser.request_json("POST", "/sign-in", username=username, password=PASSWORD)["token"]
    cross_origin = {"Origin": "https://example.org"}

    forged = browser.http.post("/api/v1/documents", json={"title": "x"}, headers=cross_origin)
    assert forged.status_code == 403
    assert browser.request_json("GET", "/me")["role"] == "curator"
    browser.request_json("POST", "/sign-out")
    with pytest.raises(UnauthenticatedError):
        Member(drollery.url, token).get_status()


def test_an_account_without_a_password_rejects_an_empty_password(drollery):
    assert sign_in(drollery, username="admin", password="").status_code == 401


def test_a_new_password_revokes_other_sessions(drollery, curator):
    other_session = sign_in(drollery, username=curator.username, password=PASSWORD).json()

    curator.request_json("POST", "/me/password", password="a new and longer one")

    assert curator.get_status().services
    assert sign_in(drollery, username=curator.username, password=PASSWORD).status_code == 401
    with pytest.raises(UnauthenticatedError):
        Member(drollery.url, other_session["token"]).get_status()


def test_roles_limit_what_members_do(drollery, curator):
    administrator = drollery.create_member("administrator")
    account = {"username": "newcomer", "password": PASSWORD, "role": "curator"}

    with pytest.raises(ForbiddenError):
        drollery.create_member("visitor").create_document("Mine")
    assert curator.http.post("/api/v1/accounts", json=account).status_code == 403
    for fields, expected_status in [({"museum": curator.museum}, 403), ({"role": "operator"}, 400)]:
        response = administrator.http.post("/api/v1/accounts", json=account | fields)
        assert response.status_code == expected_status
