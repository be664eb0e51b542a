"""Neo4j's own linter, which holds its parser and its semantic analysis, reads every query."""

import json
import re
import shutil
import subprocess

import pytest

from moot_runtime.graph import existing, neo4j
from tests.support.bolt import tool

LINT = """
const { lintCypherQuery, isNotParamError } = require('@neo4j-cypher/language-support');
const queries = JSON.parse(require('fs').readFileSync(0, 'utf8'));
const faults = queries.map((q) => lintCypherQuery(q, {}).diagnostics.filter(isNotParamError));
console.log(JSON.stringify(faults.map((found) => found.map((fault) => fault.message))));
"""


def queries(module):
    texts = [value for name, value in vars(module).items() if name[0].isupper() and isinstance(value, str)]
    return [text for text in texts if " " in text]


@pytest.mark.skipif(not shutil.which("npm"), reason="the linter needs Node.js")
def test_every_query_passes_in_both_versions_of_cypher():
    ours = [*neo4j.SCHEMA, *queries(neo4j), *queries(existing)]
    asked = [f"CYPHER {version} {query}" for version in (5, 25) for query in ours]
    control = "MATCH (a) RETURN undefined"
    linted = subprocess.run(
        ["node", "-e", LINT],
        input=json.dumps([control, *asked]),
        cwd=tool("cypher-linter"),
        capture_output=True,
        text=True,
        check=True,
    )
    caught, *faults = json.loads(linted.stdout)
    assert "not defined" in caught[0]
    assert len(ours) > 20
    assert {query: found for query, found in zip(asked, faults, strict=True) if found} == {}


def test_no_query_of_an_existing_database_writes():
    assert not re.search(r"\b(CREATE|MERGE|SET|DELETE|REMOVE|DROP)\b", " ".join(queries(existing)))
