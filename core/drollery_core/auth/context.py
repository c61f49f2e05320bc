"""The caller on whose behalf the current task works."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

from drollery_core.stubs.api_pb2 import (
    ROLE_SERVICE,
    Caller,
)

_caller: ContextVar[Caller] = ContextVar("caller")


def get_current_caller() -> Caller:
    """Return the caller set by `use_caller`. RPCs to other services carry the same caller."""
    if (caller := _caller.get(None)) is None:
        raise LookupError("No caller is set. Run this code inside `use_caller(caller)`.")
    return caller


def get_trace_id() -> str:
    """Return the current caller's `trace`, or "" if no caller is set."""
    caller = _caller.get(None)
    return caller.trace if caller else ""


@contextmanager
def use_caller(caller: Caller) -> Iterator[None]:
    token = _caller.set(caller)
    try:
        yield
    finally:
        _caller.reset(token)


def use_service_caller() -> AbstractContextManager[None]:
    """Set the service role. Never start a server inside it: its handlers would inherit the role."""
    return use_caller(Caller(role=ROLE_SERVICE))
