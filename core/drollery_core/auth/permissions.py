"""Authorization checks."""

from typing import Protocol

from drollery_core.errors import ForbiddenError, UnauthenticatedError
from drollery_core.proto.reflection import get_enum_names
from drollery_core.stubs.api_pb2 import (
    ROLE_ADMINISTRATOR,
    ROLE_ANONYMOUS,
    ROLE_CURATOR,
    ROLE_OPERATOR,
    ROLE_SERVICE,
    Caller,
    Role,
)


class Publishable(Protocol):
    @property
    def museum(self) -> str: ...
    @property
    def published(self) -> bool: ...
    @property
    def deleted(self) -> bool: ...


def can_view(caller: Caller, document: Publishable) -> bool:
    """Return whether `caller` may see `document` and its contents. No other rule decides this."""
    if document.deleted:
        return caller.role == ROLE_SERVICE
    return document.published or is_curator_of(caller, document.museum)


def is_curator_of(caller: Caller, museum_id: str) -> bool:
    return caller.role == ROLE_SERVICE or (
        caller.museum == museum_id and caller.role >= ROLE_CURATOR
    )


def require_curator(caller: Caller, museum_id: str) -> None:
    if not is_curator_of(caller, museum_id):
        raise ForbiddenError("Only the curators of its own museum can change this.")


def is_administrator_of(caller: Caller, museum_id: str) -> bool:
    """Return whether `caller` manages the members of `museum`, as the operator does for all."""
    return caller.role >= (ROLE_ADMINISTRATOR if caller.museum == museum_id else ROLE_OPERATOR)


def resolve_admin_museum(caller: Caller, museum_id: str) -> str:
    """Return the caller's museum, or `museum` if an operator names another one."""
    if museum_id not in ("", caller.museum):
        require_role(caller, ROLE_OPERATOR)
    return museum_id or caller.museum


def require_role(caller: Caller, role: Role.ValueType) -> None:
    if caller.role >= role:
        return
    if caller.role <= ROLE_ANONYMOUS:
        raise UnauthenticatedError("Sign in, or send a bearer token, to do this.")
    raise ForbiddenError(f"This needs the role of {get_enum_names(Role.DESCRIPTOR)[role]}.")
