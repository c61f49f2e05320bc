"""Classifies obstore's errors, which carry their HTTP status or errno only in their text."""

import errno
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus

from obstore.exceptions import BaseError

from drollery_core.errors import DrolleryError, StorageFullError, UnavailableError

_ACCESS_STATUSES = (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN)
_TRANSIENT_STATUSES = (
    HTTPStatus.REQUEST_TIMEOUT,
    HTTPStatus.CONFLICT,
    HTTPStatus.TOO_MANY_REQUESTS,
)
_TRANSIENT_CODES = ("RequestTimeout", "IncompleteBody")
"""S3 sends these with status 400."""
_CONFIGURATION_ERRORS = {
    "InvalidCertificate": "its TLS certificate is not trusted",
    "BadScheme": "its endpoint is http://, and AWS_ALLOW_HTTP is not true",
    "BareRedirect": "the bucket is not in AWS_REGION",
}
"""By the name of the Rust error."""


@contextmanager
def translate_errors() -> Iterator[None]:
    """Raise obstore's errors as DrolleryError. A missing blob stays a FileNotFoundError."""
    try:
        yield
    except FileNotFoundError as error:
        if _find_error_code(str(error)) == "NoSuchBucket":
            raise _classify_error(str(error)) from error
        raise
    except BaseError as error:
        raise _classify_error(str(error)) from error


def _classify_error(text: str) -> DrolleryError:
    """The result is shown to users, so it names no endpoint, path or key."""
    if status := re.search(r"non-2xx status code: (\d{3})", text):
        return _classify_response(int(status[1]), _find_error_code(text))
    for name, cause in _CONFIGURATION_ERRORS.items():
        if name in text:
            return DrolleryError(f"The blob store cannot be used: {cause}.")
    if os_error := re.search(r"^Generic Local.*?\(os error (\d+)\)", text):
        return _classify_os_error(int(os_error[1]))
    if re.search("TimedOut|kind: Timeout", text):
        return UnavailableError("The blob store timed out. Retry the request.")
    if text.startswith("Generic"):
        return UnavailableError("The blob store is unavailable. Retry the request.")
    return DrolleryError("The blob store rejected a request. The log has the cause.")


def _classify_response(status: int, code: str) -> DrolleryError:
    cause = f"HTTP {status} {code}".strip()
    # Ceph reports an exhausted quota with status 403, and MinIO with 400.
    if status == HTTPStatus.INSUFFICIENT_STORAGE or "QuotaExceeded" in code:
        return StorageFullError(f"The blob store is full ({cause}). Free some space in it.")
    if status in _ACCESS_STATUSES:
        return DrolleryError(
            f"The blob store denied access ({cause}). "
            "Correct its credentials or the bucket's permissions, then retry."
        )
    if code == "NoSuchBucket":
        return DrolleryError("The blob store's bucket does not exist. Create it, then retry.")
    is_server_error = status >= HTTPStatus.INTERNAL_SERVER_ERROR
    if is_server_error or status in _TRANSIENT_STATUSES or code in _TRANSIENT_CODES:
        return UnavailableError(f"The blob store is unavailable ({cause}). Retry the request.")
    return DrolleryError(f"The blob store rejected a request ({cause}).")


def _classify_os_error(number: int) -> DrolleryError:
    cause = os.strerror(number)
    if number in (errno.ENOSPC, errno.EDQUOT):
        return StorageFullError(f"The disk for blobs is full ({cause}). Free some space on it.")
    if number in (errno.EACCES, errno.EPERM, errno.EROFS):
        return DrolleryError(
            f"The blob store denied access ({cause}). "
            "Correct its directory's permissions, then retry."
        )
    return UnavailableError(f"The blob store is unavailable ({cause}). Retry the request.")


def _find_error_code(text: str) -> str:
    code = re.search(r"<Code>(\w{1,64})</Code>", text)
    return code[1] if code else ""
