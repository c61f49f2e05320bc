"""Real installations serve the tests that need a product.

The networks take most of an import's time, so only the modules marked `networks` have them.
"""

import os
from dataclasses import dataclass
from pathlib import Path

import pytest

from drollery.sample import TITLE, draw_book
from tests.images import match_motifs
from tests.installation import Installation, Member


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A module stays on one of xdist's workers, and so do all that share the sample book."""
    for item in items:
        group = "networks" if item.get_closest_marker("networks") else item.module.__name__
        item.add_marker(pytest.mark.xdist_group(group))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"In CI a skip is a failure: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def with_networks(tmp_path_factory):
    with Installation(tmp_path_factory.mktemp("data")) as installation:
        yield installation


@pytest.fixture(scope="session")
def without_networks(tmp_path_factory):
    with Installation(tmp_path_factory.mktemp("data"), "--no-models") as installation:
        yield installation


@pytest.fixture(scope="module")
def drollery(request):
    marked = request.node.get_closest_marker("networks")
    return request.getfixturevalue("with_networks" if marked else "without_networks")


@pytest.fixture
def curator(drollery):
    """The only member of a new museum."""
    return drollery.create_member()


@pytest.fixture(scope="session")
def drawn_book():
    return list(draw_book())


@dataclass
class Sample:
    curator: Member
    document: str
    pages: list
    motifs: dict

    def get_picture_ids(self, motif):
        return [picture for picture, picture_motif in self.motifs.items() if picture_motif == motif]


@pytest.fixture(scope="session")
def sample(with_networks, drawn_book):
    """The sample book, private, in its own museum. Tests may tag it, but not correct it."""
    curator = with_networks.create_member()
    files = {page.name: page.jpeg for page in drawn_book}
    document, pages = curator.import_files(files, "book", TITLE)
    return Sample(curator, document, pages, match_motifs(drawn_book, pages))


@pytest.fixture(scope="session")
def datasets():
    """Real pages and other institutions' files, which are not part of the project."""
    default = Path(__file__).parents[2] / "shared/data"
    directory = Path(os.environ.get("DROLLERY_DATASETS") or default)
    if not directory.is_dir():
        pytest.skip(f"There are no data sets in {directory}. Set DROLLERY_DATASETS.")
    return directory
