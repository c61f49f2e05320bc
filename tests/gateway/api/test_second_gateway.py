"""Single sign-on and rate limits, on a second gateway replica that is configured for them."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx
import pytest
from joserfc.jwk import ECKey

from drollery.launcher import ports
from tests.gateway.identity_provider import IdentityProvider
from tests.images import create_picture_files
from tests.installation import COMMAND, PASSWORD, Member, wait_until
from tests.search.replicas import find_service_process

UNKNOWN_KEY = ECKey.generate_key("P-256", {"kid": "k"})
QUERIES_PER_MINUTE = 200


@pytest.fixture(scope="module")
def provider():
    with IdentityProvider() as server:
        yield server


@pytest.fixture(scope="module")
def format_1_account(drollery):
    """Stored before the replica starts, so that it has to migrate the row."""
    row = {"museum": drollery.create_museum(), "role": "curator", "identity": "issuer subject"}
    with drollery.open_database() as database:
        database["gateway.accounts"].insert_one(row | {"_id": "format-1", "username": "format-1"})
        database["gateway.migrations"].delete_one({"_id": "single-sign-on"})
    return row


@pytest.fixture(scope="module")
def replica_url(drollery, provider, format_1_account, tmp_path_factory):
    gateway, directory = (
        find_service_process(drollery, "gateway"),
        tmp_path_factory.mktemp("gateway"),
    )
    for socket in Path(gateway.cwd()).glob("*.socket"):
        if socket.stem != "gateway":
            (directory / socket.name).symlink_to(socket)
    port = ports.check_port("127.0.0.1", 0)
    mock = {"name": "Mock", "issuer": provider.url, "client_id": "us", "client_secret": "secret"}
    environment = {
        "DROLLERY_PORT": str(port),
        "DROLLERY_PROXIES": "1",
        "DROLLERY_QUERIES_PER_MINUTE": str(QUERIES_PER_MINUTE),
        "DROLLERY_OIDC": json.dumps([mock]),
        "NO_PROXY": "127.0.0.1",
    }
    command = [*COMMAND, "serve", "gateway"]
    with subprocess.Popen(command, env=gateway.environ() | environment, cwd=directory) as process:
        try:
            wait_until(Member(url := f"http://127.0.0.1:{port}").is_ready, 60)
            yield url
        finally:
            process.terminate()


def authorize_browser(browser, provider, invitation="", **options):
    """Start a sign-in, and return the callback URL to which the provider redirects."""
    start = browser.request_json("POST", "/sign-in/start", provider="Mock", invitation=invitation)
    return provider.authorize(start["url"], **options)


def test_an_identity_becomes_a_member_by_invitation(drollery, replica_url, provider):
    url = drollery.admin.request_json("POST", "/invitations", role="curator")["url"]
    claims, browser, other_browser = (
        {"sub": "1", "email": "ada@example.org"},
        Member(replica_url),
        Member(replica_url),
    )
    assert browser.http.get(authorize_browser(browser, provider, **claims)).status_code == 403

    browser.http.get(
        authorize_browser(browser, provider, url.partition("invitation=")[2], **claims)
    )
    callback = authorize_browser(other_browser, provider, **claims)

    assert Member(replica_url).http.get(callback).status_code == 401
    assert [other_browser.http.get(callback).status_code for _ in range(2)] == [303, 401]
    assert other_browser.request_json("GET", "/me") == browser.request_json("GET", "/me")
    assert other_browser.request_json("GET", "/me")["username"] == "ada@example.org"


def test_a_member_adds_an_identity_to_their_account(replica_url, provider, curator):
    browser, other_browser = Member(replica_url), Member(replica_url)
    browser.request_json("POST", "/sign-in", username=curator.username, password=PASSWORD)

    for client in (browser, other_browser):
        client.http.get(authorize_browser(client, provider, sub="2"))

    assert other_browser.request_json("GET", "/me")["username"] == curator.username


@pytest.mark.parametrize(
    "override",
    [{"key": UNKNOWN_KEY}, {"aud": "them"}, {"iss": "them"}, {"nonce": "old"}, {"exp": 1}],
)
def test_an_invalid_id_token_is_rejected(replica_url, provider, override):
    browser = Member(replica_url)

    response = browser.http.get(authorize_browser(browser, provider, sub="1", **override))

    assert (response.status_code, "not valid" in response.text) == (401, True)


@pytest.fixture
def join(drollery, replica_url, provider):
    def create_member(role="curator", **options):
        """Return a browser that has joined a new museum, as a new subject of the provider."""
        museum, browser = drollery.create_museum(), Member(replica_url)
        url = drollery.admin.request_json("POST", "/invitations", role=role, museum=museum)["url"]
        callback = authorize_browser(
            browser, provider, url.partition("invitation=")[2], sub=museum, **options
        )
        assert browser.http.get(callback).status_code == 303
        browser.subject, browser.account = museum, browser.request_json("GET", "/me")
        return browser

    return create_member


def set_confirmation_age(drollery, member, **duration):
    confirm_time = datetime.now(UTC) - timedelta(**duration)
    times = {"confirm_time": confirm_time, "next_refresh_time": confirm_time + timedelta(minutes=5)}
    with drollery.open_database() as database:
        database["gateway.grants"].update_one({"_id": member.account["id"]}, {"$set": times})


def has_access(member):
    return member.http.get("/api/v1/piles").is_success


def create_key(member):
    return member.http.post("/api/v1/keys", json={"name": "Key", "scopes": ["read"]})


def test_a_member_is_named_from_user_info(join):
    assert join(user_info={"email": "Bea@example.org"}).account["username"] == "bea@example.org"
    assert join(user_info={"name": "Cy"}, signs_user_info=True).account["username"] == "cy"


def test_user_info_of_another_subject_is_ignored_and_a_later_one_renames(join, provider):
    member = join(user_info={"sub": "another", "email": "another@example.org"})
    assert member.account["username"].startswith("member")

    member.http.get(
        authorize_browser(member, provider, sub=member.subject, user_info={"name": "Di"})
    )

    assert member.request_json("GET", "/me")["username"] == "di"


def test_sign_in_is_retried_without_offline_access(replica_url, provider, join):
    subject, browser = join().subject, Member(replica_url)
    callback = authorize_browser(browser, provider, sub=subject, allows_offline_access=False)
    assert "invalid_scope" in callback

    retry_url = browser.http.get(callback).headers["Location"]
    browser.http.get(provider.authorize(retry_url, sub=subject, allows_offline_access=False))

    assert has_access(browser)


def test_closing_the_account_ends_its_sessions_password_and_links(
    drollery, replica_url, provider, join
):
    member, other_device = join(), Member(replica_url)
    member.request_json("POST", "/me/password", password=PASSWORD)
    password = {"username": member.account["username"], "password": PASSWORD}
    other_device.request_json("POST", "/sign-in", **password)
    link = {"link": member.request_json("POST", "/me/sign-in-links")["url"].partition("link=")[2]}

    provider.closed_subjects.add(member.subject)
    set_confirmation_age(drollery, member, minutes=6)

    assert not has_access(member)
    assert not has_access(other_device)
    for body in (password, link):
        response = Member(replica_url).http.post("/api/v1/sign-in", json=body)
        assert (response.status_code, "single sign-on" in response.text) == (401, True)

    provider.closed_subjects.remove(member.subject)
    member.http.get(authorize_browser(member, provider, sub=member.subject))
    assert (has_access(member), has_access(other_device)) == (True, False)


def test_concurrent_requests_use_a_rotating_refresh_token_once(drollery, join):
    member = join()

    for _ in range(2):
        set_confirmation_age(drollery, member, days=3)
        with ThreadPoolExecutor(8) as pool:
            assert all(pool.map(has_access, [member] * 8))


@pytest.mark.parametrize("cause", ["no refresh token", "outage"])
def test_unconfirmed_access_lasts_eight_hours(drollery, provider, join, monkeypatch, cause):
    member = join("administrator", issues_refresh_token=cause == "outage")
    monkeypatch.setattr(provider, "is_available", False)
    assert create_key(member).is_success

    set_confirmation_age(drollery, member, hours=7, minutes=59)
    assert has_access(member)
    assert create_key(member).status_code == 403

    set_confirmation_age(drollery, member, hours=8, minutes=1)
    assert not has_access(member)


def test_a_closed_administrator_cannot_create_a_key(provider, join):
    member = join("administrator")
    assert create_key(member).is_success

    provider.closed_subjects.add(member.subject)

    assert create_key(member).status_code == 401


def test_a_session_from_format_1_needs_a_new_sign_in(drollery, provider, join):
    member = join()
    old_session = Member(member.url, member.http.cookies["drollery"])
    with drollery.open_database() as database:
        database["gateway.grants"].delete_one({"_id": member.account["id"]})
        new_fields = {"$unset": {"grant_generation": "", "independent": ""}}
        database["gateway.credentials"].update_many({"account": member.account["id"]}, new_fields)
    assert not has_access(member)

    member.http.get(authorize_browser(member, provider, sub=member.subject))

    assert (has_access(member), has_access(old_session)) == (True, False)


@pytest.mark.usefixtures("replica_url")
def test_an_account_from_format_1_is_marked_as_connected(drollery, format_1_account):
    response = drollery.admin.request_json("GET", "/accounts", museum=format_1_account["museum"])

    assert [account["single_sign_on"] for account in response["accounts"]] == [True]


def test_only_another_administrator_can_disconnect_an_identity(
    drollery, replica_url, provider, join
):
    member = join("administrator")
    member.request_json("POST", "/me/password", password=PASSWORD)
    path = f"/accounts/{member.account['id']}/identity"
    assert member.http.delete(f"/api/v1{path}").status_code == 403
    assert (
        member.http.get(authorize_browser(member, provider, sub="private account")).status_code
        == 409
    )

    assert drollery.admin.request_json("DELETE", path)["single_sign_on"] is False

    assert not has_access(member)
    member.request_json("POST", "/sign-in", username=member.account["username"], password=PASSWORD)
    assert has_access(member)


def test_a_provider_cannot_lock_the_operator_out(drollery, replica_url, provider):
    def sign_in_by_link():
        browser = Member(replica_url)
        browser.request_json(
            "POST", "/sign-in", link=drollery.admin.create_sign_in_link().partition("link=")[2]
        )
        return browser

    browser = sign_in_by_link()
    browser.http.get(authorize_browser(browser, provider, sub="operator"))
    provider.closed_subjects.add("operator")

    assert create_key(browser).status_code == 401
    assert has_access(sign_in_by_link())


def count_accepted_requests(replica_url, address, verb, path, **options):
    """Return how many requests pass before the first 429, and its `Retry-After`."""
    with httpx.Client(headers={"X-Forwarded-For": address}, trust_env=False) as http:
        for count in range(40):
            response = http.request(verb, f"{replica_url}{path}", **options)
            if response.status_code == 429:
                return count, int(response.headers["Retry-After"])
    pytest.fail("No request was throttled.")


COPY_QUERY = {"picture": "a", "likeness": "copy"}
BOX_QUERY = {"page": "a", "box": {"x": 0, "y": 0, "width": 9, "height": 9}}


@pytest.mark.parametrize(
    ("address", "path", "body", "expected_count"),
    [
        ("192.0.2.11", "search", COPY_QUERY, 4),
        ("192.0.2.12", "sessions", COPY_QUERY, 4),
        ("192.0.2.13", "map", {"query": COPY_QUERY}, 4),
        ("192.0.2.14", "search", BOX_QUERY, 8),
    ],
)
def test_queries_that_run_a_network_cost_more(replica_url, address, path, body, expected_count):
    count, _ = count_accepted_requests(replica_url, address, "POST", f"/api/v1/{path}", json=body)

    assert expected_count <= count <= expected_count + 1  # The bucket refills meanwhile.


@pytest.mark.parametrize(
    ("address", "verb", "suffix"),
    [
        ("192.0.2.21", "GET", ""),
        ("192.0.2.22", "POST", "/feedback"),
        ("192.0.2.23", "POST", "/undo"),
    ],
)
def test_each_call_on_a_copy_session_is_charged(drollery, replica_url, address, verb, suffix):
    with drollery.open_database() as database:  # Creating it by HTTP would need the networks.
        database["feedback.sessions"].insert_one({"_id": address, "query": COPY_QUERY})

    path = f"/api/v1/sessions/{address}{suffix}"
    count, retry_seconds = count_accepted_requests(replica_url, address, verb, path)

    assert count == 1
    assert retry_seconds > 30


def test_a_large_image_is_charged_and_a_thumbnail_is_not(replica_url, curator):
    document, (page,) = curator.import_files(create_picture_files(1, 340))
    curator.request_json("PATCH", f"/documents/{document}", published=True)
    address, visitor = "192.0.2.31", Member(replica_url)
    count_accepted_requests(replica_url, address, "POST", "/api/v1/search", json=BOX_QUERY)

    status_codes = [
        visitor.http.get(
            f"/iiif/3/{page.id}/full/{size}/0/default.jpg", headers={"X-Forwarded-For": address}
        ).status_code
        for size in ("^6300,6300", "48,")
    ]

    curator.request_json("PATCH", f"/documents/{document}", published=False)
    assert status_codes == [429, 200]


def test_a_curator_has_no_rate_limit(replica_url, curator):
    responses = [
        curator.http.post(f"{replica_url}/api/v1/search", json=COPY_QUERY) for _ in range(8)
    ]

    assert 429 not in [response.status_code for response in responses]


def test_expensive_queries_are_limited_by_the_address_that_the_proxy_saw(replica_url):
    visitor = Member(replica_url)

    def create_session(forwarded):
        headers = {"X-Forwarded-For": forwarded}
        return visitor.http.post("/api/v1/sessions", json=COPY_QUERY, headers=headers)

    responses = [create_session(f"claimed-{index}, 2001:db8::{index}") for index in range(8)]

    assert 429 not in [response.status_code for response in responses[:4]]
    assert 429 in [response.status_code for response in responses]
    assert create_session("192.0.2.1").status_code != 429
