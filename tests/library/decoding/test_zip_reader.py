"""The names in a ZIP, and the limits on it."""

import pytest

from drollery_core.errors import InvalidError, TooLargeError
from drollery_library.decoding import zip_reader
from tests.images import create_zip


@pytest.fixture
def list_names(tmp_path):
    def list_names(content):
        (tmp_path / "scans").write_bytes(content)
        return [name for name, _ in zip_reader.iterate_members(tmp_path / "scans")]

    return list_names


def test_names_are_only_labels(list_names):
    files = ["../../10.jpg", "/2.jpg", "a\\1.jpg", "__MACOSX/1.jpg", "a/.DS_Store", "a/"]

    assert list_names(create_zip(dict.fromkeys(files, b""))) == ["2.jpg", "10.jpg", "a/1.jpg"]


def test_names_in_any_encoding_are_read(list_names):
    plain = create_zip({"xxx1.jpg": b"", "yy2.jpg": b""})
    encoded = plain.replace(b"xxx", "葉".encode()).replace(b"yy", "葉".encode("shift_jis"))

    assert {name[-5:] for name in list_names(encoded)} == {"1.jpg", "2.jpg"}
    assert "葉1.jpg" in list_names(encoded)


def test_nesting_depth_is_limited(list_names):
    nested = create_zip({"a.zip": create_zip({"b.zip": create_zip({"1.jpg": b""})})})

    assert list_names(nested) == ["a.zip/b.zip/1.jpg"]
    with pytest.raises(TooLargeError, match="deep"):
        list_names(create_zip({"c.zip": nested}))


def test_a_zip_that_unpacks_to_too_much_is_refused_from_its_directory(list_names):
    packed = bytearray(create_zip({"1.tif": b"0"}))
    size = packed.index(b"PK\1\2") + 24
    packed[size : size + 4] = (3 << 30).to_bytes(4, "little")

    with pytest.raises(TooLargeError, match="times its size"):
        list_names(packed)


def test_a_zip_cut_short_is_refused(list_names):
    with pytest.raises(InvalidError, match="cut short"):
        list_names(create_zip({"1.jpg": b"0"})[:-30])
