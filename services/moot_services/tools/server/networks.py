"""IPv4 and IPv6 subnets. Addresses are only computed with, never contacted."""

from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network
from typing import Annotated, Literal

from pydantic import Field

from moot_services.tools.server.values import Outcome, labelled

Network = Annotated[
    str,
    Field(
        max_length=80, description="CIDR such as 10.0.0.0/8 or 10.0.0.0/255.0.0.0; /24 for any of that size"
    ),
]
Fact = Literal[
    "usable_hosts",
    "total_addresses",
    "netmask",
    "wildcard_mask",
    "prefix",
    "network_address",
    "broadcast_address",
    "first_host",
    "last_host",
    "host_range",
    "address_range",
]

_OF_ANY = ("usable_hosts", "total_addresses", "netmask", "wildcard_mask", "prefix")


def subnet_facts(
    network: Network, facts: Annotated[list[Fact], Field(min_length=1, max_length=11)]
) -> Outcome:
    """Find a subnet's usable hosts, netmask, prefix, network or broadcast address, or address range."""
    net = _network(network)
    if network.startswith("/") and not set(facts) <= set(_OF_ANY):
        raise ValueError(f"That needs an address as well as the prefix {network}")
    if net.version == 6 and "broadcast_address" in facts:
        raise ValueError("IPv6 has no broadcast address")
    # Links of one or two addresses use them all (RFC 3021); IPv6 sets aside only the first.
    below = int(net.num_addresses > 2)
    above = below * (net.version == 4)
    known = {
        "usable_hosts": net.num_addresses - below - above,
        "total_addresses": net.num_addresses,
        "netmask": net.netmask,
        "wildcard_mask": net.hostmask,
        "prefix": f"/{net.prefixlen}",
        "network_address": net[0],
        "broadcast_address": net[-1],
        "first_host": net[below],
        "last_host": net[-1 - above],
        "host_range": f"{net[below]} to {net[-1 - above]}",
        "address_range": f"{net[0]} to {net[-1]}",
    }
    names, result = labelled((fact, str(known[fact])) for fact in facts)
    return Outcome(f"The {names} of {_named(network)}", result)


def subnet_contains(network: Network, address: Annotated[str, Field(max_length=80)]) -> Outcome:
    """Tell whether an IP address is inside a subnet."""
    net, host = ip_network(network, strict=False), ip_address(address)
    return Outcome(f"Whether {host} is in {net}", "Yes" if host in net else "No")


def subnet_count(network: Network, prefix: Annotated[int, Field(ge=0, le=128)]) -> Outcome:
    """Count the smaller subnets with a given prefix length that a network splits into."""
    net = _network(network)
    if not net.prefixlen <= prefix <= net.max_prefixlen:
        raise ValueError(f"The prefix must be from {net.prefixlen} to {net.max_prefixlen}")
    return Outcome(
        f"The number of /{prefix} subnets in {_named(network)}", str(2 ** (prefix - net.prefixlen))
    )


def _network(text: str) -> IPv4Network | IPv6Network:
    return ip_network("0.0.0.0" + text if text.startswith("/") else text, strict=False)


def _named(text: str) -> str:
    return f"an IPv4 {text.lstrip('/') if '.' in text else text} subnet" if text.startswith("/") else text
