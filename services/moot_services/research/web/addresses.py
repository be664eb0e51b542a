"""Which addresses a page may be fetched from."""

import asyncio
import socket
from collections.abc import Awaitable, Callable, Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

Address = IPv4Address | IPv6Address
Resolver = Callable[[str], Awaitable[list[Address]]]

_NAT64 = ip_network("64:ff9b::/96")
_UNICAST = ip_network("2000::/3")
# Python calls these global, in some versions or in all. The third is Azure's address for its host agent.
_RESERVED = [ip_network(text) for text in ("192.0.0.0/24", "192.88.99.0/24", "168.63.129.16", "3fff::/20")]


async def resolve(host: str) -> list[Address]:
    """Also turns odd forms such as 0x7f.1 into the address that a connection would reach."""
    answers = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(ip_address(answer[4][0]) for answer in answers))


def permitted(address: Address, allowed: Sequence[IPv4Network | IPv6Network] = ()) -> bool:
    if any(address in network for network in allowed):
        return True
    if isinstance(address, IPv6Address):
        if address.ipv4_mapped:
            return permitted(address.ipv4_mapped, allowed)
        # These two reach an IPv4 address in a gateway's network, which is not the one that was allowed.
        if address in _NAT64:
            return permitted(IPv4Address(address.packed[-4:]))
        if address.sixtofour:
            return permitted(address.sixtofour)
        if address not in _UNICAST:
            return False
    return address.is_global and not address.is_multicast and not any(address in n for n in _RESERVED)
