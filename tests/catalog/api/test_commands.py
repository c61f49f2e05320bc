"""`drollery catalogue`, `imports`, `sources`, and `import` with an address."""

import json

import pytest

from drollery.main import main
from tests.catalog.servers import Reply
from tests.images import create_picture_files


@pytest.fixture
def run(curator, capsys):
    """Return a function that runs the CLI and returns its exit status, stdout and stderr."""
    token = curator.http.headers["Authorization"].removeprefix("Bearer ")

    def run(*arguments):
        """Return a function that runs the CLI and returns its exit status, stdout and stderr."""
        status = main([*map(str, arguments), "--url", curator.url, f"--token={token}"])
        return status, *capsys.readouterr()

    return run


def test_import_takes_addresses_beside_scans_and_a_failure_can_be_retried(
    run, curator, institution, tmp_path
):
    (tmp_path / "0.png").write_bytes(create_picture_files(1)["0.png"])
    url = institution.manifest("book", ["1r", "1v"])
    institution.routes["/book/1v.jpg"] = Reply(status=404)

    status, stdout, stderr = run("import", url, tmp_path, "--kind", "pictures")

    job = json.loads(run("imports", "--json")[1])
    assert status == 1
    assert stdout.splitlines() == [
        "1 page in 1 document, 1 of them new.",
        f"{url}: failed; 1 record, 1 page (and 1 failed). "
        f"`drollery imports {job['id']} retry` resumes it.",
    ]
    assert stderr == f"1v: 127.0.0.1:{institution.port} answered HTTP 404.\n"
    assert "done     page      1r\nfailed   page      1v: " in run("imports", job["id"])[1]

    institution.routes.clear()
    assert run("imports", job["id"], "retry") == (0, f"{url}: done; 1 record, 2 pages.\n", "")
    assert curator.get_document(*job["documents"]).progress.ready == 2


def test_a_table_is_tried_and_then_imported(run, curator, tmp_path):
    table = tmp_path / "books.csv"
    table.write_text("Nr;Titel;Jahr;Hand;Regal\n7;Psalter;1450-60;Anna;B\n")
    command = ("catalogue", table, "--column", "identifier=Nr", "--column", "maker=Hand")

    assert run(*command, "--dry-run")[1].splitlines() == [
        "Columns: identifier=Nr, title=Titel, date=Jahr, maker=Hand.",
        "Kept only in the source's record: Regal.",
        "7: Psalter | 1450\u20131460 | Anna",
        "1 record: 0 known to the museum, 0 that would fail. Nothing was changed.",
    ]
    (document,) = json.loads(run(*command, "--json")[1])["documents"]
    assert curator.get_document(document).details.maker == "Anna"
    assert run("record", "psalter")[1].splitlines()[1] == "7,Psalter,1450-60,Anna,B"
    assert "There is no field 'colour'" in run("catalogue", table, "--column", "colour=Hand")[2]


def test_a_source_is_made_listed_harvested_and_deleted(run, institution, interchange):
    empty = institution.own((interchange / "oai-pmh/error-noRecordsMatch.xml").read_bytes())
    url = institution.serve("/oai", empty)

    assert run("catalogue", url, "--harvest", "lido", "--set", "maps", "--every", 24)[0] == 0
    source, description = run("sources")[1].split(maxsplit=1)

    assert description == f"every 24 h  {url}  lido  maps\n"
    assert run("sources", source, "harvest")[1] == f"{url}: done; 0 records, 0 pages.\n"
    assert "from" in institution.requests[1].query
    assert run("sources", source, "delete")[1].startswith("There are no sources.")
