"""Reads questions about a JSON document."""

import json
import re
from collections.abc import Iterator
from typing import Any

from moot_services.tools.reading.sheet import QUOTE, Call, Reader, Sheet

_PATH = r"(?<!\S)(?:\$?\.)?([a-z_]\w*(?:\.[a-z_]\w*|\[(?:-?\d+|\*)?\])+)(?![\w\[])"
_INDEXES = {"first": 0, "second": 1, "third": 2, "fourth": 3, "fifth": 4, "last": -1}


def _documents(sheet: Sheet) -> list[str]:
    return [quote for quote in sheet.quotes if quote.lstrip().startswith(("{", "["))]


def _validation(sheet: Sheet) -> Call | None:
    documents = _documents(sheet)
    schema = sheet.take_quote(r"\bschema\W{1,3}") if len(documents) == 2 else None
    if not documents or not (schema or (sheet.has(r"\bjson\b") and not sheet.has("schema"))):
        return None
    kind = sheet.has(r"\b(?:object|array|list)\b")
    if kind and not schema and documents[0].lstrip().startswith("{") != (kind[0].lower() == "object"):
        return None
    return Call("json_validate", {"document": sheet.take_quote()} | ({"schema": schema} if schema else {}))


def _query(sheet: Sheet) -> Call | None:
    documents = _documents(sheet)
    if len(documents) != 1 or sheet.has(r"^\W*(?:is|does)\b"):
        return None
    form = _form(sheet)
    places = _places(documents[0])
    queries = [quote for quote in sheet.quotes if quote not in documents]
    queries += [found[1] for found in sheet.take_all(_PATH)]
    if not queries:
        words = [word for word in re.finditer(r"\w+", sheet.text) if word[0] in places and word[0] != "value"]
        queries = [word[0] for word in words]
        for word in words:
            sheet.cut(*word.span())
    sheet.take_all(QUOTE)
    if not queries and ("keys" in form or (form != "{}" and documents[0].startswith("["))):
        queries = ["@"]
    arrays = re.findall(r'"(\w+)":\s*\[', documents[0])
    if not queries and form != "{}" and len(arrays) == 1 and sheet.has(r"\b(?:array|list)\b"):
        queries = arrays
    if len(queries) != 1 or sheet.has(r"\bhow many\b"):
        return None
    query = queries[0].removeprefix("$").removeprefix(".")
    if query in places and len(places[query]) == 1:
        query = places[query][0]
    elif re.fullmatch(r"[\w ]*", query) and query not in places.get(query, ()):
        return None
    return Call("json_query", {"document": documents[0], "query": form.format(query)})


def _form(sheet: Sheet) -> str:
    """What is wanted of the value, as a JMESPath query with a place for its path."""
    item = r"(?:element|item|entry|value)"
    if nth := sheet.take(rf"\b({'|'.join(_INDEXES)}) {item}\b"):
        return f"{{}} | [{_INDEXES[nth[1].lower()]}]"
    if sheet.take(r"\b(?:how many|number of) (?:top[- ]level )?(?:keys|fields|properties)\b"):
        return "length(keys({}))"
    if sheet.take(r"\b(?:how many|number of) (?:elements|items|entries|values)\b|\blength of\b"):
        return "length({})"
    return "keys({})" if sheet.take(r"\bthe (?:top[- ]level )?keys\b") else "{}"


def _places(document: str) -> dict[str, list[str]]:
    """For each key, the JMESPath queries that reach it."""

    def walk(node: Any, path: str) -> Iterator[tuple[str, str]]:
        for key, child in node.items() if isinstance(node, dict) else ():
            step = key if re.fullmatch(r"[A-Za-z_]\w*", key, re.ASCII) else json.dumps(key)
            yield key, (below := f"{path}.{step}".lstrip("."))
            yield from walk(child, below)
        for child in node if isinstance(node, list) else ():
            yield from walk(child, f"{path}[]")

    places: dict[str, list[str]] = {}
    try:
        for key, path in dict.fromkeys(walk(json.loads(document), "")):
            places.setdefault(key, []).append(path)
    except ValueError, RecursionError:
        return {}
    return places


_WORDS = "json document object data string text using "
READERS = (
    Reader(
        r"\b(?:valid|validate|well[- ]formed|schema|parses?|legal|json ok)\b",
        _validation,
        _WORDS + "valid validate well formed conform conforms satisfy satisfies match matches schema against "
        "under whether parse legal",
        True,
    ),
    Reader(
        QUOTE,
        _query,
        _WORDS + "key field path query jmespath jsonpath extract from run apply pull jq set read list array "
        "under property stored inside",
        True,
    ),
)
