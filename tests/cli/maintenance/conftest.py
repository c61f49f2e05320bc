import pytest

from tests.installation import Installation


@pytest.fixture(scope="package")
def installation(tmp_path_factory):
    """An installation that these tests may stop and damage."""
    with Installation(tmp_path_factory.mktemp("maintenance"), "--no-models") as started:
        yield started
