from moot.doctor.findings import examine


async def report(check):
    """Each finding as one line."""
    findings = await examine("", check, 100)
    assert all(bool(each.fix) == (each.status != "ok") for each in findings)
    return [f"{each.status}: {each.text} {each.fix or ''}".strip() for each in findings]


def only(lines, start):
    [line] = [line for line in lines if line.startswith(start)]
    return line
