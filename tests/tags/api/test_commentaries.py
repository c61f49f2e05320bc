"""Importing, reading and searching commentaries."""

import json

import pytest

from tests.images import create_picture_files
from tests.installation import run_command

TABLE = """page;text
1;"Two angels hold a crown. Bottom left, a stag drinks."
2;In basso a sinistra un angelo, e gli angeli cantano.
"""


@pytest.fixture
def book(curator):
    return curator.import_files(create_picture_files(2, 1), title="Hours of the Virgin")


def upload_file(curator, document, content, name="notes.csv"):
    path = f"/api/v1/documents/{document}/commentaries"
    return curator.http.post(path, files={"file": (name, content)})


def list_words(curator, page):
    response = curator.request_json("GET", f"/pages/{page.id}/tags")
    return {item["name"] for item in response["tags"] + response["keywords"]}


def search_texts(curator, text, **more):
    return [
        item["text"]
        for item in curator.request_json("GET", "/texts", words=text, **more)["passages"]
    ]


def test_a_commentary_gives_page_keywords_and_is_linked_and_searched(curator, book):
    document, (first, second) = book
    box = {"x": 2, "y": 40, "width": 20, "height": 20}
    (stag,) = curator.request_json("POST", f"/pages/{first.id}/pictures", box=box)["pictures"]

    response = upload_file(curator, document, (TABLE + "9;Lost.\n").encode("utf-16")).json()

    assert response["problems"] == ["line 4: the document has no page named '9'."]
    assert list_words(curator, first) == {"angel", "crown", "stag"}
    assert list_words(curator, second) == {"angelo"}
    assert curator.request_json("GET", "/navigator", tags="angel")["pictures"] == 2
    assert curator.request_json("GET", f"/pictures/{stag}/commentary")["mentions"] == [
        {"sentence": "Bottom left, a stag drinks.", "picture": stag}
    ]
    assert search_texts(curator, "STAGS drinking") == ["Bottom left, a stag drinks."]
    assert search_texts(curator, "stag lion") == []
    assert search_texts(curator, "hour virgin") == ["Hours of the Virgin"]
    assert upload_file(curator, document, TABLE).json()["changes"] == []

    curator.undo_change(response["changes"][0])
    assert (list_words(curator, first), search_texts(curator, "stag")) == (set(), [])


def test_a_new_commentary_replaces_its_words_but_not_a_curators(curator, book):
    document, (page, _) = book
    upload_file(curator, document, "Angels, lions and dragons.", "001.txt")
    curator.request_json("POST", f"/pages/{page.id}/tags", tags=["lion"])
    curator.request_json("DELETE", f"/pages/{page.id}/tags", tags="dragon")

    change = curator.request_json(
        "POST", f"/pages/{page.id}/commentary", text="Dragons and a unicorn."
    )

    assert (list_words(curator, page), search_texts(curator, "angel")) == ({"lion", "unicorn"}, [])
    curator.undo_change(change["id"])
    assert list_words(curator, page) == {"angel", "lion"}


def test_search_pages_through_titles_and_commentaries_on_pictures(curator, book):
    _, pages = book
    for page in pages:
        curator.request_json(
            "POST", f"/pictures/{page.pictures[0].id}/commentary", text="The Virgin."
        )

    levels, token = [], ""
    for _ in range(3):
        response = curator.request_json(
            "GET", "/texts", words="virgin", page_size=1, page_token=token
        )
        levels, token = (
            [*levels, *(p["level"] for p in response["passages"])],
            response["next_page_token"],
        )

    assert (levels, token) == (["document", "picture", "picture"], "")
    assert curator.http.get("/api/v1/texts?words=virgin&page_token=junk").status_code == 400


def test_the_command_imports_a_directory_as_one_change(curator, book, tmp_path):
    for name, text in {"1.txt": "Un cerf à gauche.", "f. 2.txt": "Zwei Löwen."}.items():
        (tmp_path / name).write_text(text, encoding="cp1252")
    token = curator.http.headers["Authorization"].split()[1]

    process = run_command(
        "comment", "hours of the virgin", tmp_path, "--json", "--url", curator.url, "--token", token
    )

    assert len(json.loads(process.stdout)["changes"]) == 1
    assert [list_words(curator, page) for page in book[1]] == [{"cerf"}, {"Löwen"}]
