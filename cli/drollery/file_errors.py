"""Converts errors from reading the user's files into `InvalidError`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from drollery_core.errors import InvalidError


@contextmanager
def translate_file_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InvalidError(f"{error.filename or path} cannot be read: {error.strerror}.") from error


@contextmanager
def translate_json_errors(path: Path) -> Iterator[None]:
    """Wrap a parser that assumes the structure of the JSON file at `path`."""
    try:
        yield
    except KeyError as error:
        raise InvalidError(f"{path} is incomplete: it lacks the key or id {error}.") from error
    except (OSError, ValueError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise InvalidError(f"{path} cannot be read: {error}.") from error
