"""OAI-PMH, once and as a source."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from pymongo import MongoClient

from tests.catalog.importing.institution import list_job_items, run_import, wait_for_job
from tests.catalog.servers import Reply
from tests.installation import wait_until
from tests.search.replicas import find_service_process


@pytest.fixture
def load_response(institution, interchange):
    return lambda name: institution.own((interchange / f"oai-pmh/{name}.xml").read_bytes())


@pytest.fixture
def repository(institution):
    """Return a function that queues OAI-PMH responses and returns the plan to harvest them."""

    def queue_responses(*replies):
        queue = list(replies)
        institution.routes["/oai"] = lambda _: queue.pop(0)
        return {"url": f"{institution.url}/oai", "metadata_prefix": "oai_dc", "kind": "pictures"}

    return queue_responses


def build_oai_response(day, *records):
    return f"""<OAI-PMH><responseDate>{day}T10:00:00Z</responseDate>
        <ListRecords>{"".join(records)}</ListRecords></OAI-PMH>""".encode()


def build_oai_record(name, title, image=""):
    return f"""<record><header><identifier>{name}</identifier></header><metadata>
        <dc><title>{title}</title><identifier>{image}</identifier></dc></metadata></record>"""


def build_oai_deletion(name):
    return f'<record><header status="deleted"><identifier>{name}</identifier></header></record>'


def create_source(curator, plan, **fields):
    source = curator.request_json("POST", "/sources", plan=plan, **fields)
    return source["id"], wait_for_job(curator, source["job"])


def run_harvest(curator, source):
    return wait_for_job(curator, curator.request_json("POST", f"/sources/{source}/harvest")["id"])


def list_titles(curator):
    return sorted(d.title for d in curator.list_documents() if d.museum == curator.museum)


def test_resumption_tokens_are_followed_and_an_expired_one_restarts(
    curator, institution, repository, load_response
):
    pages = [load_response(f"zenodo-listrecords-page{number}") for number in (1, 2, 3)]
    plan = repository(pages[0], load_response("error-badResumptionToken"), *pages)

    job = run_import(curator, **plan, set="maps")

    tokens = [re.search(rb">([^<]+)</resumptionToken>", page)[1].decode() for page in pages[:2]]
    first = {"verb": "ListRecords", "metadataPrefix": "oai_dc", "set": "maps"}
    second, third = ({"verb": "ListRecords", "resumptionToken": token} for token in tokens)
    assert [r.query for r in institution.list_requests("/oai")] == [
        first,
        second,
        first,
        second,
        third,
    ]
    assert (job["state"], job["records"]["done"], job["records"]["skipped"]) == ("done", 8, 1)
    assert "VL SWINIR models and test sets" in list_titles(curator)


def test_a_constant_token_is_followed_until_records_repeat(curator, repository):
    token = "<resumptionToken>more</resumptionToken>"

    job = run_import(
        curator,
        **repository(
            *(build_oai_response("2020-01-01", build_oai_record(n, n), token) for n in "abcc")
        ),
    )

    assert (job["state"], list_titles(curator)) == ("done", ["a", "b", "c"])


def test_a_harvest_of_mods_fetches_its_images(curator, repository, load_response):
    plan = repository(load_response("harvard-listrecords-mods")) | {"metadata_prefix": "mods"}

    job = run_import(curator, **plan, limit=2)

    assert list_titles(curator) == ["Plate 1. Clematis cylindrica", "Plate 2. Clematis viticella"]
    assert (job["pages"]["done"], job["limited"]) == (2, True)


def test_a_deleted_record_is_withdrawn_and_comes_back_with_its_tags(
    curator, institution, repository, load_response
):
    herbal = build_oai_record("hdl:1765/1160", "Herbal", f"{institution.url}/herbal.jpg")
    deletion = load_response("erasmus-getrecord-deleted")
    source, job = create_source(
        curator, repository(build_oai_response("2001-01-01", herbal), deletion)
    )
    (document,) = job["documents"]
    picture = curator.wait_until_processed(document)[0].pictures[0].id
    curator.add_tags(picture, "mandrake")

    run_harvest(curator, source)
    assert list_titles(curator) == []
    assert curator.http.get(f"/api/v1/pictures/{picture}").status_code == 404

    repository(build_oai_response("2030-01-01", herbal))
    assert run_harvest(curator, source)["documents"] == [document]
    assert wait_until(lambda: curator.http.get(f"/api/v1/pictures/{picture}/tags").is_success)
    assert curator.list_tags(picture) == ["mandrake"]
    assert len(institution.list_requests("herbal.jpg")) == 1


def test_a_harvest_applies_changes_and_preserves_curator_edits(curator, repository):
    a, b, c, d = (build_oai_record(name, name) for name in "abcd")
    changes = build_oai_response(
        "2020-01-02",
        a,
        build_oai_record("b", "b"),
        build_oai_record("c", "c, revised"),
        build_oai_deletion("d"),
    )
    source, job = create_source(
        curator, repository(build_oai_response("2020-01-01", a, b, c, d), *[changes] * 2)
    )
    renamed, deleted, _, restored = job["documents"]
    curator.request_json("PATCH", f"/documents/{renamed}", title="a, corrected")
    curator.delete_document(deleted)

    run_harvest(curator, source)
    assert list_titles(curator) == ["a, corrected", "c, revised"]

    curator.request_json("POST", f"/documents/{restored}/restore")
    run_harvest(curator, source)
    assert list_titles(curator) == ["a, corrected", "c, revised", "d"]


def test_from_is_the_date_of_the_last_complete_harvest(
    curator, institution, repository, load_response
):
    institution.routes["/lost.jpg"] = Reply(status=404)
    complete = build_oai_response(
        "2020-01-01", build_oai_record("a", "a", f"{institution.url}/lost.jpg")
    )
    broken = build_oai_response("2020-02-02", "<resumptionToken>next</resumptionToken>")
    plan = repository(
        complete, broken, Reply(status=403), Reply(load_response("error-noRecordsMatch"), 422)
    )

    source, first = create_source(curator, plan)
    states = [
        job["state"] for job in (first, run_harvest(curator, source), run_harvest(curator, source))
    ]

    assert states == ["failed", "failed", "done"]
    from_dates = [request.query.get("from") for request in institution.list_requests("/oai")]
    assert from_dates == [None, "2020-01-01", None, "2020-01-01"]


def test_a_due_source_is_harvested(drollery, curator, repository):
    plan = repository(
        build_oai_response("2020-01-01"),
        build_oai_response("2020-01-02", build_oai_record("a", "Herbal")),
    )
    source, _ = create_source(curator, plan, every_hours=24)

    def get_remaining_hours():
        (stored,) = curator.request_json("GET", "/sources")["sources"]
        wait = datetime.fromisoformat(stored["next_time"]) - datetime.now(UTC)
        return round(wait / timedelta(hours=1))

    assert get_remaining_hours() == 24
    with MongoClient(
        find_service_process(drollery, "catalog").environ()["DROLLERY_MONGO_URL"]
    ) as client:
        due = {"$set": {"next_time": datetime.now(UTC)}}
        client.drollery["catalog.sources"].update_one({"_id": source}, due)

    assert wait_until(lambda: list_titles(curator)) == ["Herbal"]
    assert get_remaining_hours() == 24
    curator.request_json("DELETE", f"/sources/{source}")
    assert (curator.request_json("GET", "/sources")["sources"], list_titles(curator)) == (
        [],
        ["Herbal"],
    )


def test_a_repository_error_is_reported(curator, repository):
    refusal = b'<OAI-PMH><error code="cannotDisseminateFormat">No LIDO here</error></OAI-PMH>'

    (item,) = list_job_items(curator, run_import(curator, **repository(refusal)))

    assert item["note"] == "The repository answered cannotDisseminateFormat: No LIDO here"
