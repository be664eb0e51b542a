"""Reads questions about subnets."""

from moot_services.tools.reading.sheet import CUT, Call, Reader, Sheet

_V4 = r"\d{1,3}(?:\.\d{1,3}){3}(?!\.?\d)"
ADDRESS = rf"(?<![\w.:])(?:{_V4}|(?=[0-9a-f:]*::|(?:[0-9a-f]+:){{7}})[0-9a-f:]{{2,39}})"
_IPS = r"(?:ips|(?:ip |ipv[46] )?addresses)"
_FACTS = {
    "first_host": r"first(?= and last)|first (?:usable |valid )?(?:host|ip)(?: address)?|"
    r"first usable(?: address)?",
    "last_host": r"last (?:usable |valid )?(?:host|ip)(?:s| address(?:es)?)?|last usable(?: address(?:es)?)?",
    "host_range": rf"(?:usable|host|valid) (?:host |ip |address )*range|range of (?:usable (?:hosts|"
    rf"{_IPS})|hosts)",
    "address_range": rf"range(?: of {_IPS})?",
    "usable_hosts": rf"(?:usable|assignable|host) (?:host )?{_IPS}|hosts|host(?= count)|devices|"
    rf"{_IPS}(?= are (?:usable|available))",
    "wildcard_mask": r"wildcard(?: mask)?",
    "broadcast_address": r"broadcast(?: address(?:es)?| ip)?",
    "network_address": r"(?:network|subnet) (?:address|id)|network(?= and)|(?:what|which) (?:network|"
    r"subnet)(?! mask)",
    "total_addresses": _IPS,
    "netmask": r"(?:subnet |net|network )?mask|dotted[ -]decimal",
    "prefix": r"cidr|prefix(?: length)?|slash notation",
}


def _subnet(sheet: Sheet) -> Call | None:
    network_first = bool(sheet.has(rf"{ADDRESS} ?/.*[^\d./]{ADDRESS}"))
    counted = sheet.has(r"\bhow many /(\d{1,3})")
    masks = [found[0] for found in sheet.take_all(rf"(?<![\w./])(?=255\.){_V4}")]
    networks = [found[0].replace(" ", "") for found in sheet.take_all(rf"{ADDRESS} ?/(?:{_V4}|\d{{1,3}}\b)")]
    addresses = [found[0] for found in sheet.take_all(ADDRESS)]
    prefixes = [found[1] for found in sheet.take_all(r"(?<!\S)/(\d{1,3})s?\b")]
    if len(networks) == len(addresses) == 1 and not masks + prefixes:
        pair = {"network": networks[0], "address": addresses[0]}
        return Call("subnet_contains", pair) if _asks_membership(sheet, network_first) else None
    if prefixes and sheet.has(r"\bhow many\b") and len(networks + prefixes) == 2 and not masks + addresses:
        *outer, inner = sorted(map(int, prefixes))
        counts_subnets = not sheet.has(rf"\b(?:hosts|{_IPS})\b") and (not counted or int(counted[1]) == inner)
        network = networks[0] if networks else f"/{outer[0]}"
        return Call("subnet_count", {"network": network, "prefix": inner}) if counts_subnets else None
    if len(addresses) == 2 and len(prefixes) == 1 and not networks + masks and sheet.take(r"\bsame\b"):
        pair = {"network": f"{addresses[0]}/{prefixes[0]}", "address": addresses[1]}
        return None if sheet.has(r"\b(?:what|which|how)\b") else Call("subnet_contains", pair)
    if len(networks + masks + prefixes) != 1 or len(networks + addresses) > 1:
        return None
    return _facts(sheet, networks, addresses, masks, prefixes)


def _asks_membership(sheet: Sheet, network_first: bool) -> bool:
    holds = sheet.take_all(r"\b(?:contains?|includes?|covers?)\b")
    lies = sheet.take_all(
        r"\b(?:in|on|inside|within|under|belongs?|(?:part|member) of|falls?|lies?|sits?|contained|included)\b"
    )
    # An address can be in a network without being a usable host, or free.
    more = sheet.has(r"\b(?:what|which|how|usable|available|hosts?|network address)\b")
    # A network holds an address, and not the other way round.
    return bool(holds or lies) and bool(holds) == network_first and not more


def _facts(
    sheet: Sheet, networks: list[str], addresses: list[str], masks: list[str], prefixes: list[str]
) -> Call | None:
    ends = r"(?:the )?network and (?:the )?broadcast(?: addresses)?"
    if sheet.has(r"\btotal\b") and not sheet.has(r"\b(?:hosts|usable|not)\b"):
        sheet.take(rf"\b(?:including|counting) {ends}")
    elif sheet.has(r"\b(?:hosts|usable)\b"):
        sheet.take(rf"\b(?:excluding|minus|without|not counting) {ends}")
    facts = sheet.take_named(_FACTS)
    # The mask or prefix that the question gives is not what it asks for.
    facts = [fact for fact in facts if fact != ("netmask" if masks else "prefix")]
    if {"usable_hosts", "total_addresses"} & set(facts) and not sheet.has(
        rf"\b(?:how many|number|count|total|per)\b|^\W|^{CUT}"
    ):
        return None
    if sheet.take(r"\bipv6\b") and not networks + addresses:
        addresses = ["::"]
    network = networks[0] if networks else f"{''.join(addresses)}/{(masks + prefixes)[0]}"
    return Call("subnet_facts", {"network": network, "facts": facts}) if facts else None


READERS = (
    Reader(
        r"\d\.\d+\.\d+\.\d|::|(?<!\S)/\d",
        _subnet,
        "subnet subnets network networks block cidr ip ipv4 address host range notation number total "
        "count usable "
        "available fit fits hold holds has contain contains support supports provide allow belong "
        "belongs convert "
        "from split divided make correspond corresponds form format per size carve",
    ),
)
