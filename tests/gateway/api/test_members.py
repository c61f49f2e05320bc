"""Invitations, roles, withdrawal and API keys."""

import pytest

from drollery_core.errors import ForbiddenError, UnauthenticatedError
from tests.images import create_picture_files
from tests.installation import PASSWORD, Member, wait_until


@pytest.fixture
def administrator(drollery):
    return drollery.create_member("administrator")


def create_invitation(administrator):
    invitation = administrator.request_json("POST", "/invitations", role="curator")
    return invitation["id"], invitation["url"].partition("invitation=")[2]


def get_account_path(member):
    return f"/accounts/{member.request_json('GET', '/me')['id']}"


def accept_invitation(drollery, invitation, username):
    body = {"invitation": invitation, "username": username, "password": PASSWORD}
    return Member(drollery.url).http.post("/api/v1/join", json=body)


def test_an_invitation_is_single_use_and_revocable(drollery, administrator):
    (_, secret), (revoked_id, revoked_secret) = (
        create_invitation(administrator),
        create_invitation(administrator),
    )
    administrator.request_json("DELETE", f"/invitations/{revoked_id}")

    assert secret not in str(administrator.request_json("GET", "/invitations"))
    assert accept_invitation(drollery, secret, administrator.username).status_code == 409
    account = accept_invitation(drollery, secret, "Invited").json()["account"]
    assert (account["museum"], account["role"]) == (administrator.museum, "curator")
    for invalid_secret in (secret, revoked_secret):
        assert accept_invitation(drollery, invalid_secret, "late").status_code == 404


def test_the_last_administrator_stays_and_demotion_revokes_links(drollery, administrator):
    account_path, (_, secret) = get_account_path(administrator), create_invitation(administrator)
    assert administrator.http.delete(f"/api/v1{account_path}").status_code == 409
    assert (
        administrator.http.patch(f"/api/v1{account_path}", json={"role": "curator"}).status_code
        == 409
    )

    successor = drollery.create_member("administrator", administrator.museum)
    link = administrator.request_json("POST", f"{get_account_path(successor)}/sign-in-links")["url"]
    successor.request_json("PATCH", account_path, role="visitor")

    assert administrator.request_json("GET", "/me")["role"] == "visitor"
    assert accept_invitation(drollery, secret, "returning").status_code == 404
    body = {"link": link.partition("link=")[2]}
    assert Member(drollery.url).http.post("/api/v1/sign-in", json=body).status_code == 401


def test_a_recovery_link_signs_a_member_in_and_withdrawal_revokes_image_access(
    drollery, administrator
):
    member, browser = drollery.create_member("curator", administrator.museum), Member(drollery.url)
    path = get_account_path(member)
    _, (page,) = member.import_files(create_picture_files(1))
    link = administrator.request_json("POST", f"{path}/sign-in-links")["url"].partition("link=")[2]
    browser.request_json("POST", "/sign-in", link=link)
    assert browser.http.get(f"{page.image}/info.json").status_code == 200

    administrator.request_json("DELETE", path)

    assert wait_until(lambda: browser.http.get(f"{page.image}/info.json").status_code == 404, 5)


def test_only_its_own_administrator_renames_a_museum(drollery, administrator, curator):
    administrator.request_json("PATCH", f"/museums/{administrator.museum}", name="Estense")

    museums = drollery.anonymous.request_json("GET", "/museums")["museums"]
    assert {"id": administrator.museum, "name": "Estense"} in museums
    response = administrator.http.patch(f"/api/v1/museums/{curator.museum}", json={"name": "Mine"})
    assert response.status_code == 403


def test_a_key_works_within_its_scopes_until_it_is_revoked(drollery, administrator):
    key = administrator.request_json("POST", "/keys", name="Catalogue", scopes=["edit", "manage"])
    key_client = Member(drollery.url, key["secret"])

    assert key_client.create_document("Hours").museum == administrator.museum
    for forbidden_call in (key_client.get_status, key_client.create_sign_in_link):
        with pytest.raises(ForbiddenError):
            forbidden_call()
    (listed_key,) = administrator.request_json("GET", "/keys")["keys"]
    assert listed_key["use_time"]
    assert not listed_key["secret"]
    administrator.request_json("DELETE", f"/keys/{key['id']}")
    with pytest.raises(UnauthenticatedError):
        key_client.create_document("Psalter")


def test_failed_attempts_from_the_same_address_do_not_lock_out_a_known_browser(drollery, curator):
    browser, other_browser = Member(drollery.url), Member(drollery.url)
    browser.request_json("POST", "/sign-in", username=curator.username, password=PASSWORD)
    guess = {"username": curator.username, "password": "guess"}

    responses = [other_browser.http.post("/api/v1/sign-in", json=guess) for _ in range(11)]

    assert [response.status_code for response in responses] == [401] * 10 + [429]
    assert responses[-1].headers["Retry-After"] == "300"
    assert browser.request_json("POST", "/sign-in", **guess | {"password": PASSWORD})["token"]
