"""Rights statements in IIIF resources."""

import pytest

from drollery_catalog.publishing.iiif import metadata
from drollery_core.stubs.records_pb2 import Document, Entry, Wording


@pytest.mark.parametrize(
    ("statement", "rights"),
    [
        ("http://creativecommons.org/publicdomain/mark/1.0/deed.de", "publicdomain/mark/1.0/"),
        ("https://rightsstatements.org/page/InC/1.0/?language=en", "vocab/InC/1.0/"),
    ],
)
def test_a_registered_statement_is_given_by_its_uri(statement, rights):
    uri = metadata.build_rights(Document(entry=Entry(rights=statement)))["rights"]
    assert uri.startswith("http://")
    assert uri.endswith(f".org/{rights}")


def test_any_other_statement_is_shown_in_each_language_of_the_credit():
    credit = [Wording(language="en", text="Abbey"), Wording(language="de", text="Abtei")]
    fields = metadata.build_rights(Document(entry=Entry(rights="Ask first", attribution=credit)))
    assert "rights" not in fields
    languages = fields["requiredStatement"]["value"]
    assert languages == {"en": ["Abbey", "Ask first"], "de": ["Abtei", "Ask first"]}
