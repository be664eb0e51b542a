"""Within v1, fields are only added."""

import json
import subprocess
from pathlib import Path

import jsonschema
import pytest
from pydantic import create_model

from moot_contracts.messages import STAGES, Asked, Ended
from moot_contracts.state import Snapshot
from moot_runtime.log.fold import fold
from moot_runtime.specification import CONTRACTS, documents

SCHEMAS = Path(__file__).parents[2] / "contracts" / "schemas"
KINDS = {kind.__name__: kind for kind in CONTRACTS.values()}
# Written by a release and never edited: add lines for new fields.
SAMPLES = [json.loads(line) for line in (Path(__file__).parent / "v1_samples.jsonl").read_text().splitlines()]


def without_prose(field):
    return {key: value for key, value in field.items() if key not in ("title", "description")}


def breaks(old, new):
    """How `new` would fail a reader or a writer of `old`."""
    shapes = [{"message": schema, **schema.get("$defs", {})} for schema in (old, new)]
    for name, before in shapes[0].items():
        after = shapes[1].get(name, {})
        for field, shape in before.get("properties", {}).items():
            if without_prose(shape) != without_prose(after.get("properties", {}).get(field, {"gone": True})):
                yield f"{name}.{field} was changed or removed"
        if set(before.get("required", ())) != set(after.get("required", ())):
            yield f"{name} requires other fields"


def git(*arguments):
    return subprocess.run(["git", *arguments], cwd=SCHEMAS, capture_output=True, text=True).stdout


def test_the_committed_documents_are_those_of_the_code():
    committed = {str(p.relative_to(SCHEMAS)): json.loads(p.read_text()) for p in SCHEMAS.rglob("*.json")}
    assert committed == documents(), "run `make schemas`"


def test_every_schema_ever_committed_is_still_honoured():
    """Regenerating the schemas cannot hide a break, since each commit of main counts as released."""
    current = documents()
    history = git(
        "log", "--format=", "--raw", "--no-abbrev", "--no-renames", "--relative", "--diff-filter=AM", "v1"
    )
    released = [(line.split()[-1], git("show", line.split()[3])) for line in history.splitlines() if line]
    on_disk = [(f"v1/{path.name}", path.read_text()) for path in (SCHEMAS / "v1").iterdir()]
    for name, text in released + on_disk:
        assert not list(breaks(json.loads(text), current.get(name, {}))), name


@pytest.mark.parametrize(
    ("fields", "broken"),
    [
        ({"a": (int, ...), "b": (str, ""), "c": (int, 0)}, False),
        ({"a": (int, ...), "b": (str, ""), "c": (int, ...)}, True),
        ({"a": (str, ...), "b": (str, "")}, True),
        ({"a": (int, ...)}, True),
    ],
)
def test_the_check_tells_an_addition_from_a_break(fields, broken):
    old = create_model("M", a=(int, ...), b=(str, "")).model_json_schema()
    assert bool(list(breaks(old, create_model("M", **fields).model_json_schema()))) == broken


def test_samples_of_every_kind_parse_even_with_fields_from_the_future():
    assert {sample["kind"] for sample in SAMPLES} == set(KINDS)
    for sample in SAMPLES:
        kind = KINDS[sample["kind"]]
        jsonschema.validate(sample["data"], kind.model_json_schema())
        assert kind.model_validate(sample["data"] | {"new": 1}) == kind.model_validate(sample["data"])


def test_a_stored_run_folds_to_its_stored_snapshot():
    parsed = [KINDS[sample["kind"]].model_validate(sample["data"]) for sample in SAMPLES]
    messages = [each for each in parsed if type(each) in STAGES.values()]
    snapshot = next(each for each in parsed if isinstance(each, Snapshot))
    assert isinstance(messages[0], Asked)
    assert any(isinstance(message, Ended) for message in messages)
    assert fold(messages[0], messages[0].conversation.turns, messages) == snapshot.state
