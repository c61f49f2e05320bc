"""Catalogue CSV."""

import pytest

from drollery_catalog.domain.formats import registry
from drollery_core.errors import InvalidError
from drollery_core.proto.serialization import message_to_dict
from drollery_core.stubs.imports_pb2 import ImportPlan


def parse_rows(text, **columns):
    return registry.parse_catalogue(text.encode(), "", ImportPlan(columns=columns)).records


@pytest.mark.parametrize(
    ("name", "row", "title", "details"),
    [
        (
            "met-objects-semicolon-cp1252",
            0,
            "One-dollar Liberty Head Coin",
            ["1979.486.1", 1853, 1853, "James Barton Longacre", "Gold"],
        ),
        ("tate-artworks", 4, "The Circle of the", ["A00005", 1826, 1827, "Blake, William"]),
        ("tate-artists", 0, "Abakanowicz, Magdalena", []),
        ("walters-creators", 0, "Riza 'Abbasi", [1565, 1635]),
    ],
)
def test_museum_tables_are_parsed_by_their_headings(parse_file, name, row, title, details):
    records = parse_file(f"csv/{name}.csv").records

    assert len(records) == 300
    assert not any(record.error for record in records)
    assert records[row].title.startswith(title)
    assert list(message_to_dict(records[row].details).values()) == details


def test_a_url_column_is_an_image_and_not_the_identifier():
    pictured, bare = parse_rows("id,image\n1,http://museum.test/1.jpg\n2,\n")

    assert (pictured.identifier, pictured.images[0].url) == ("1", "http://museum.test/1.jpg")
    assert (bare.identifier, bare.error) == ("2", "")


def test_spreadsheet_artifacts_are_repaired_or_rejected():
    (pasted,) = parse_rows(
        "```csv\nid,date,earliest,latest\n-,-,-,-\n7.0,1450,n/a,1.460E+03\n```\n"
    )
    rounded, total = parse_rows("id,title,width\n1.23457E+11,Hours,20\nTotal,,20\n")

    assert (pasted.identifier, pasted.details.earliest, pasted.details.latest) == ("7", 1450, 1460)
    assert "has rounded 1.23457E+11" in rounded.error
    assert "line 3 is a total" in total.error


def test_unparsed_dates_and_duplicate_rows_are_reported():
    vague, repeated = parse_rows("id,date\n1,olden times\n1,1500\n")

    assert vague.note == "line 2: 'olden times' is not read as a date."
    assert repeated.error == "line 3 repeats '1', of line 2."


@pytest.mark.parametrize(
    ("text", "columns", "cause"),
    [
        (
            "id,title\n1,a\n",
            {"maker": "Painter"},
            "no column 'Painter'. The columns are: id, title",
        ),
        ("date,place\n1500,Ghent\n", {}, "which column holds the identifier"),
        ("id,date\n1,1039\n2,18343\n3,4020\n", {}, "counts of days, such as 18343 in line 3"),
        ("id,title\n1,Hours, Use of Rome\n", {}, "line 2 has more cells"),
        ('id,title\n1,"Hours\n2,Psalter\n', {}, "line 2 is not valid CSV"),
    ],
)
def test_an_invalid_table_is_rejected_with_its_cause(text, columns, cause):
    with pytest.raises(InvalidError, match=cause):
        parse_rows(text, **columns)
