"""Commentaries' files, words and places."""

import io
import zipfile

import pytest

from drollery_core.errors import InvalidError, TooLargeError
from drollery_core.stubs.commentaries_pb2 import Commentary
from drollery_core.stubs.records_pb2 import REGION_KIND_PICTURE, Box, Page, Picture
from drollery_tags.domain.commentary import file_parser
from drollery_tags.domain.commentary.keywords import extract_keywords
from drollery_tags.domain.commentary.spatial_references import find_picture_at, parse_positions
from drollery_tags.domain.commentary.tokenizer import detect_language

PAGES = [Page(id=label, label=label, file_name=f"{label}.jpg") for label in ("001r", "001v")]
TABLE = 'page,text\n1r,"Mosè, “père”\net frère"\nf. 1 V,Löwe\n'


def parse_texts(content, name="notes.csv"):
    return file_parser.match_pages(file_parser.parse_file(name, content), PAGES)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "table",
    [
        TABLE,
        TABLE.replace("\n", "\r\n"),
        'Notes on MS 1\n\nTesto;Carta;\n"Mosè, “père”\net frère";001r.jpg;\n;;\nLöwe;c. 1v;\n',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(table, encoding):
    expected = {"001r": "Mosè, “père”\net frère", "001v": "Löwe"}

    assert parse_texts(table.encode(encoding)) == (expected, [])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"1r,Angels\n", "header"),
        ("a.csv", b"page,text\n1r,Angels, lions\n", "line 2 has more cells"),
        ("a.csv", b'page,text\n1r,Angels\n1v,"Lions\n', "line 3 is not valid CSV"),
        ("a.csv", TABLE.encode("utf-16-le"), "Save it as UTF-8"),
        ("a.xlsx", b"PK", ".csv, .txt or .zip"),
        ("a.zip", b"PK", "ZIP file cannot be read"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(name, content, cause):
    with pytest.raises(InvalidError, match=cause):
        parse_texts(content, name)


def test_an_archive_is_refused_by_its_unpacked_size():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("1r.txt", " " * ((file_parser.MAX_MEGABYTES << 20) + 1))

    with pytest.raises(TooLargeError):
        parse_texts(content.getvalue(), "a.zip")


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("The angels and an angel, with crosses and a cross.", "en", {"angel", "cross"}),
        ("Gli angeli con lo stemma dell'angelo, in basso.", "it", {"angelo", "stemma"}),
        ("Les chevaux et l'ange sont avec un cheval.", "fr", {"cheval", "ange"}),
        ("Die Drachen und ein Drache sind bei den Engeln, dem Engel.", "de", {"Drache", "Engel"}),
        ("Hic est rex cum rosis, et rosa apud regem.", "la", {"rex", "rosa"}),
    ],
)
def test_the_forms_of_a_word_are_one_tag_and_stop_words_none(text, language, expected):
    assert detect_language(text) == language
    assert (
        set(extract_keywords([Commentary(place="p", text=text, language=language)], [])["p"])
        == expected
    )


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("According to legend, the lioness bears her cub.", "en", {"legend", "lioness", "cub"}),
        ("On the third day the cubs seem to have been slowly painted.", "en", {"cub"}),
        ("A bear licks her cub.", "en", {"bear", "cub"}),
        ("La leonessa porta il cucciolo, e tutti cantano.", "it", {"leonessa", "cucciolo"}),
        ("La lionne porte son lionceau, et ils chantent.", "fr", {"lionne", "lionceau"}),
        ("Die Löwin trägt eine goldene Krone.", "de", {"Löwin", "Krone"}),
        ("Hic rex coronam portat.", "la", {"rex", "coronam"}),
    ],
)
def test_verbs_and_generic_nouns_are_no_keywords(text, language, expected):
    assert (
        set(extract_keywords([Commentary(place="p", text=text, language=language)], [])["p"])
        == expected
    )


def test_names_rank_before_nouns_and_nouns_before_other_words():
    page = Commentary(place="p", text="Blue, with a harp for David.", language="en")

    assert extract_keywords([page], [])["p"] == ["David", "harp", "Blue"]


def test_a_word_on_every_page_marks_none_and_the_museums_spelling_is_kept():
    beasts = ["lions", "stag", "hare", "fox", "owl"]
    pages = [Commentary(place=item, text=f"Gold {item}", language="en") for item in beasts]

    assert list(extract_keywords(pages, ["Lion"]).values()) == [
        ["Lion"],
        *([b] for b in beasts[1:]),
    ]


@pytest.mark.parametrize(
    ("language", "sentence", "expected"),
    [
        ("en", "Bottom left, a stag.", ["south-west"]),
        ("en", "In the upper right-hand corner an angel.", ["north-east"]),
        ("en", "At the foot of the page a hare, in the centre a king.", ["south-west", "middle"]),
        ("en", "On the left of Christ, Mary raises her right hand, and left.", []),
        ("en", "Top left, nothing is painted.", []),
        ("it", "In basso a sinistra un cervo.", ["south-west"]),
        ("it", "Nel margine superiore un'aquila.", ["north-east"]),
        ("it", "A destra di Dio, con la mano sinistra.", []),
        ("fr", "En haut à droite, un ange.", ["north-east"]),
        ("fr", "À gauche du Christ, un bas-relief.", []),
        ("de", "In der linken unteren Ecke ein Hirsch.", ["south-west"]),
        ("de", "Rechts von Maria, mit der linken Hand.", []),
        ("la", "In angulo superiore dextro angelus.", ["north-east"]),
        ("la", "Ad dexteram patris sedet.", []),
    ],
)
def test_a_sentence_is_linked_to_the_picture_whose_place_it_names(language, sentence, expected):
    corners = {"south-west": (5, 75), "north-east": (75, 5), "middle": (40, 40)}
    pictures = [
        Picture(id=name, kind=REGION_KIND_PICTURE, box=Box(x=x, y=y, width=20, height=20))
        for name, (x, y) in corners.items()
    ]
    page = Page(width=100, height=100, pictures=pictures)

    result = [find_picture_at(position, page) for position in parse_positions(sentence, language)]

    assert [picture.id for picture in result if picture] == expected
