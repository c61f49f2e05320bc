"""Errors that a service raises, gRPC carries, and the gateway returns as HTTP problems."""

from typing import ClassVar


class DrolleryError(Exception):
    """A failure whose message is written for the user."""

    grpc_code: ClassVar[str] = "INTERNAL"
    http_status: ClassVar[int] = 500


class InvalidError(DrolleryError):
    grpc_code, http_status = "INVALID_ARGUMENT", 400


class UnauthenticatedError(DrolleryError):
    grpc_code, http_status = "UNAUTHENTICATED", 401


class ForbiddenError(DrolleryError):
    grpc_code, http_status = "PERMISSION_DENIED", 403


class NotFoundError(DrolleryError):
    grpc_code, http_status = "NOT_FOUND", 404


class ConflictError(DrolleryError):
    grpc_code, http_status = "ABORTED", 409


class GoneError(DrolleryError):
    grpc_code, http_status = "FAILED_PRECONDITION", 410


class TooLargeError(DrolleryError):
    grpc_code, http_status = "OUT_OF_RANGE", 413


class ThrottledError(DrolleryError):
    grpc_code, http_status = "RESOURCE_EXHAUSTED", 429


class UnavailableError(DrolleryError):
    """A service or server is unavailable. The same call may succeed later."""

    grpc_code, http_status = "UNAVAILABLE", 503


class StorageFullError(UnavailableError):
    """A disk or a bucket has no space. The same call succeeds once some is freed."""

    http_status = 507


class DeadlineError(DrolleryError):
    grpc_code, http_status = "DEADLINE_EXCEEDED", 504


BY_GRPC_CODE = {error.grpc_code: error for error in DrolleryError.__subclasses__()}
BY_HTTP_STATUS: dict[int, type[DrolleryError]] = {
    error.http_status: error for error in DrolleryError.__subclasses__()
}
BY_HTTP_STATUS[StorageFullError.http_status] = StorageFullError
