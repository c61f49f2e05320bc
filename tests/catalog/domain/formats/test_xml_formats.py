"""LIDO, METS, MODS and Dublin Core, and the dates in them."""

import pytest

from drollery_catalog.domain.formats import registry
from drollery_catalog.domain.formats.dates import parse_year_range
from drollery_core.errors import InvalidError
from drollery_core.stubs.imports_pb2 import ImportPlan


def test_mets_gives_its_largest_images_in_order(parse_file):
    (book,) = parse_file("mets/halle-oai-getrecord-mets-mods.xml").records

    assert [image.labels[0].text for image in book.images[:2]] == ["[Seite 3]", "[Seite 4]"]
    assert all("/1504/" in image.url for image in book.images)


def test_mets_may_hold_dublin_core_and_needs_no_identifier():
    groups = "".join(
        f'<fileGrp USE="{use}"><file ID="{use}"><FLocat href="{use}.jpg"/></file></fileGrp>'
        for use in ("thumb", "reference")
    )
    mets = f"""<mets><dmdSec><mdWrap><xmlData><title>Hours\x0bof&#x1F;Anne</title>
        <coverage>1400-1500</coverage><coverage>Tours</coverage>
        <format>image/jpeg</format><format>Vellum</format></xmlData></mdWrap></dmdSec>
        <fileSec>{groups}</fileSec>
        <structMap><div><fptr FILEID="thumb"/><fptr FILEID="reference"/></div></structMap></mets>"""

    (book,) = registry.parse_catalogue(mets.encode(), "http://library.test/m", ImportPlan()).records

    assert (book.identifier, book.title) == ("http://library.test/m", "Hours of Anne")
    assert (book.details.place, book.details.medium) == ("Tours", "Vellum")
    assert book.images[0].url == "http://library.test/reference.jpg"


@pytest.mark.parametrize(
    ("name", "count", "deleted", "title"),
    [
        ("erasmus-getrecord-deleted", 1, 1, ""),
        ("erasmus-listrecords-deleted", 81, 2, "The Causality of Supply Relationships"),
        ("erasmus-listrecords", 16, 0, "Kijken in het brein"),
        ("harvard-listrecords-mods", 10, 0, "Plate 1. Clematis cylindrica"),
    ],
)
def test_a_repository_s_reply_gives_its_records(parse_file, name, count, deleted, title):
    records = parse_file(f"oai-pmh/{name}.xml").records

    assert (len(records), sum(record.deleted for record in records)) == (count, deleted)
    assert records[0].title.startswith(title)
    assert not any(record.error for record in records)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"<!DOCTYPE html><title>Gone</title>", "a web page titled 'Gone'"),
        (b'{"type": "Manifest"', "not valid JSON"),
        (b'{"type": "Canvas"}', "neither a IIIF manifest nor"),
        (b"<lido><title></lido>", "not well-formed"),
        (b"<TEI/>", "holds no record"),
        (b'<!DOCTYPE dc [<!ENTITY a "b">]><dc><title>&a;</title></dc>', "entities"),
        (b"PK\3\4", "Save its table as CSV"),
        (b"", "It is empty"),
        (b"Not found", "is not IIIF"),
    ],
)
def test_invalid_content_is_rejected_with_its_cause(content, cause):
    with pytest.raises(InvalidError, match=cause):
        registry.parse_catalogue(content, "", ImportPlan())


@pytest.mark.parametrize(
    ("date", "expected"),
    [
        ("?c.1785", (1785, 1785)),
        ("1826\u20137, reprinted 1892", (1826, 1827)),
        ("1882-04-12", (1882, 1882)),
        ("12/04/1882", (1882, 1882)),
        ("1826-07", (1826, 1826)),
        ("1850s", (1850, 1859)),
        ("[18--]", (1800, 1899)),
        ("Mid 13th Century", (1233, 1266)),
        ("14th\u201315th century", (1300, 1499)),
        ("2. Hälfte 15. Jh.", (1450, 1499)),
        ("XVe siècle", (1400, 1499)),
        ("s. xiv", (1300, 1399)),
        ("ca. 30 B.C.\u2013A.D. 20", (-30, 20)),
        ("A.H. 1011/A.D. 1602", (1602, 1602)),
        ("1,455", (1455, 1455)),
        ("-0500-01-01", (-500, -500)),
        ("18820412", (1882, 1882)),
        ("17世紀", (1600, 1699)),
        ("-500", (-500, -500)),
        ("date not known", None),
        ("44927", None),
    ],
)
def test_free_text_dates_are_parsed(date, expected):
    assert parse_year_range(date) == expected
