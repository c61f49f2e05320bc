"""Prevents server-side request forgery by restricting URL schemes and IP addresses."""

import socket
from collections.abc import Sequence
from ipaddress import IPv4Network, IPv6Address, IPv6Network, ip_address

from aiohttp import AddrInfoType
from yarl import URL

from drollery_catalog.http_client.errors import RemoteError

type Network = IPv4Network | IPv6Network

_NAT64 = IPv6Network("64:ff9b::/96")
_GLOBAL_UNICAST = IPv6Network("2000::/3")


class ForbiddenAddressError(OSError):
    """An OSError, so that aiohttp still tries the host's other addresses."""


def parse_http_url(text: str) -> URL:
    try:
        url = URL(text.strip())
        if url.scheme in ("http", "https") and url.host:
            return url
    except ValueError:
        pass
    raise RemoteError(f"{text[:200]!r} is not an http:// or https:// address.")


def is_allowed_address(host: str, allowed_networks: Sequence[Network]) -> bool:
    try:
        address = ip_address(host)
    except ValueError:  # Such as 0177.1, which the OS would resolve to 127.0.0.1.
        return False
    if any(address in network for network in allowed_networks):
        return True
    if isinstance(address, IPv6Address):
        if address in _NAT64:
            return is_allowed_address(str(ip_address(address.packed[-4:])), allowed_networks)
        if address not in _GLOBAL_UNICAST or address.sixtofour or address.teredo:
            return False
    return address.is_global and not address.is_multicast


def create_guarded_socket(
    address_info: AddrInfoType, allowed_networks: Sequence[Network]
) -> socket.socket:
    """Check the address of each socket, so that redirects and DNS rebinding are covered too."""
    family, socket_type, protocol, _, address = address_info
    if not is_allowed_address(address[0], allowed_networks):
        raise ForbiddenAddressError("not a public address")
    return socket.socket(family, socket_type, protocol)
