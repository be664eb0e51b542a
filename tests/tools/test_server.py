"""Moot's own MCP server, as its clients see it."""

import datetime as dt
import itertools
import json
import re
from fractions import Fraction

import httpx
import httpx2
import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from moot_runtime.settings.tools import ServerSettings
from moot_services.tools.connection import Connection
from moot_services.tools.markdown import inline
from moot_services.tools.reading.unit_names import _spellings
from moot_services.tools.server.app import compute, create
from tests.support.deployment import MOOT

DEEP = "[" * 100_000
DOUBLING = {f"d{n}": {"allOf": [{"$ref": f"#/$defs/d{n + 1}"}] * 2} for n in range(60)} | {"d60": {}}


@pytest.mark.parametrize(
    ("tool", "arguments", "message"),
    [
        ("convert_units", {"value": 1, "from_unit": "m**9**9**9", "to_unit": "m"}, "is not a unit"),
        ("convert_units", {"value": 1, "from_unit": "km⁹⁹⁹⁹⁹⁹⁹⁹", "to_unit": "m"}, "is not a unit"),
        ("convert_units", {"value": "1e999999999", "from_unit": "m", "to_unit": "km"}, "must be a number"),
        ("convert_units", {"value": 1, "from_unit": "kg", "to_unit": "m"}, "Cannot convert kilograms"),
        ("convert_units", {"value": 1, "from_unit": "blorp", "to_unit": "m"}, "Unknown unit 'blorp'"),
        ("binomial_probability", {"trials": 10**9, "successes": 1, "chance": 0.5}, "trials"),
        ("future_value", {"principal": 1, "rate": 9999, "years": 1000}, "too large"),
        ("date_add", {"date": "2024-01-01", "business_days": 10**9}, "out of range"),
        ("weekday", {"date": "2023-02-30"}, "is not a date"),
        ("current_time", {"zone": "../nowhere"}, "Unknown time zone"),
        ("from_roman", {"numeral": "IC"}, "standard form"),
        ("regex_extract", {"pattern": "(a+)+$", "text": "a" * 60 + "!"}, "processor time"),
        ("regex_extract", {"pattern": "(", "text": ""}, "Not a regular expression"),
        ("json_query", {"document": "1", "query": "|".join(["[@,@]"] * 16)}, "longer than"),
        ("json_validate", {"document": DEEP}, "nested too deeply"),
        (
            "json_validate",
            {"document": "1", "schema": json.dumps({"$defs": DOUBLING, "$ref": "#/$defs/d0"})},
            "processor time",
        ),
        (
            "convert_time",
            {"time": "02:30", "date": "2025-03-09", "from_zone": "America/New_York", "to_zone": "UTC"},
            "does not exist",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_bad_or_costly_input_is_an_error_that_names_its_cause(tool, arguments, message):
    async with Client(create()) as client:
        result = await client.call_tool(tool, arguments)
    assert result.is_error and message in result.content[0].text


def test_a_reference_outside_the_schema_is_not_followed(tmp_path):
    (other := tmp_path / "other.json").write_text("{}")
    with pytest.raises(ValueError, match="must point inside the schema"):
        compute("json_validate", {"document": "1", "schema": json.dumps({"$ref": other.as_uri()})})


def test_every_unit_that_is_read_converts_to_the_others_of_its_kind():
    units = {unit for meanings in _spellings().values() for unit in meanings}
    first = {unit.kind: unit.name for unit in sorted(units, key=lambda unit: unit.name)}
    for unit in units:
        assert compute(
            "convert_units", {"value": 2, "from_unit": unit.name, "to_unit": first[unit.kind]}
        ).result


@given(st.integers(1, 4), st.integers(2, 6), st.integers(0, 25))
def test_dice_agree_with_enumeration(dice, sides, total):
    rolls = [sum(roll) for roll in itertools.product(range(1, sides + 1), repeat=dice)]
    outcome = compute(
        "dice_probability", {"dice": dice, "sides": sides, "total": total, "comparison": "at_most"}
    )
    assert Fraction(outcome.result.split()[0]) == Fraction(sum(roll <= total for roll in rolls), len(rolls))


@given(st.dates(dt.date(1900, 1, 1), dt.date(2100, 1, 1)), st.integers(1, 400), st.sampled_from([1, -1]))
def test_business_days_agree_with_numpy(day, count, sign):
    end = numpy.busday_offset(day, sign * count, roll="backward" if sign > 0 else "forward")
    assert compute("date_add", {"date": str(day), "business_days": sign * count}).result.startswith(str(end))
    between = compute("date_difference", {"start": str(day), "end": str(end), "unit": "business_days"})
    assert int(between.result.split()[0]) == numpy.busday_count(*sorted([numpy.datetime64(day), end]))


@given(st.integers(1, 3999))
def test_roman_numerals_round_trip(number):
    numeral = compute("to_roman", {"number": number}).result
    assert compute("from_roman", {"numeral": numeral}).result == str(number)


@pytest.mark.parametrize("text", ["![x](y)", "<b>", "a_b_", "`", "a\n# b", " a"])
def test_a_result_is_never_markup(text):
    assert re.fullmatch(r"(`+)[^\n]+\1", inline(text))


async def test_over_stdio_ask_uses_the_callers_key_and_never_the_servers(moot):
    moot.env["MOOT_API_KEYS"] = "ann:ann-secret,bob:bob-secret"
    await moot.start()

    async def ask(**env):
        environ = moot.environ(MOOT_URL=moot.url, **env)
        async with Client(
            StdioServerParameters(command=MOOT[0], args=[*MOOT[1:], "mcp"], env=environ)
        ) as client:
            return await client.call_tool("ask", {"query": "Hello!", "mode": "direct"})

    assert (await ask()).is_error
    assert (await ask(MOOT_API_KEY="bob-secret")).content[0].text == "A scripted answer."


async def test_over_http_it_needs_a_key_and_asks_with_it(moot, monkeypatch):
    moot.env["MOOT_API_KEYS"] = "ann:ann-secret,bob:bob-secret"
    await moot.start()
    await moot.spawn("mcp", "--port", "0", ready="Serving MCP", MOOT_URL=moot.url, MOOT_API_KEY="ann-secret")
    url = re.search(r"http://\S+", next(moot.folder.glob("process-*.log")).read_text())[0]
    async with httpx.AsyncClient(trust_env=False) as http:
        assert (await http.post(url, json={}, headers={"Authorization": "Bearer wrong"})).status_code == 401

    async with (
        httpx2.AsyncClient(headers={"Authorization": "Bearer bob-secret"}, trust_env=False) as http,
        Client(streamable_http_client(url, http_client=http)) as client,
    ):
        assert not (await client.call_tool("ask", {"query": "Is it Bob?", "mode": "direct"})).is_error
    for owner, owns in (("ann", False), ("bob", True)):
        listing = await moot.http.get("/v1/runs", headers={"Authorization": f"Bearer {owner}-secret"})
        assert ("Is it Bob?" in listing.text) == owns

    monkeypatch.setenv("OTHER_MOOT_KEY", "ann-secret")
    listed = Connection(
        "other", ServerSettings(url=url, api_key_env="OTHER_MOOT_KEY", allow=("*", "ask")), 20
    )
    await listed.refresh()
    await listed.close()
    names = {tool.name for tool in listed.tools}
    assert "weekday" in names and "ask" not in names


async def test_it_will_not_listen_beyond_loopback_without_keys(moot):
    status, _, error = await moot.command("mcp", "--host", "0.0.0.0")
    assert status == 1 and "MOOT_API_KEYS" in error
