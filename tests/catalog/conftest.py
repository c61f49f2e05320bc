import pytest

from drollery_catalog.domain.formats import registry
from drollery_core.stubs.imports_pb2 import ImportPlan
from tests.catalog.importing.institution import Institution


@pytest.fixture
def institution():
    with Institution() as institution:
        yield institution


@pytest.fixture(scope="session")
def interchange(datasets):
    return datasets / "interchange"


@pytest.fixture
def parse_file(interchange):
    """Return a function that parses a file from the shared interchange data."""
    return lambda name: registry.parse_catalogue(
        (interchange / name).read_bytes(), "", ImportPlan()
    )
