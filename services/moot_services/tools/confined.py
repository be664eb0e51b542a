"""Work whose cost its input decides: regular expressions, JMESPath and JSON Schema.

None of them can be interrupted in a thread, so each call gets a process with caps on time and memory.
This file is also that process's program, and imports nothing of Moot so that it starts quickly.
"""

import json
import re
import resource
import subprocess
import sys
from typing import Any

CPU_SECONDS = 2
MEMORY_BYTES = 512 * 2**20
OUTPUT_CHARACTERS = 100_000


def matches(pattern: str, text: str) -> list[Any]:
    try:
        return re.findall(pattern, text)
    except (re.error, OverflowError) as error:
        raise ValueError(f"Not a regular expression: {error}") from None


def query(expression: str, document: Any) -> Any:
    import jmespath

    return jmespath.search(expression, document)


def violations(schema: Any, document: Any) -> list[str]:
    from jsonschema import Draft202012Validator, SchemaError
    from jsonschema.validators import validator_for
    from referencing import Registry
    from referencing.exceptions import Unresolvable

    kind = validator_for(schema, Draft202012Validator)
    try:
        kind.check_schema(schema)
        # Without a registry of our own, jsonschema would fetch a remote $ref.
        errors = zip(kind(schema, registry=Registry()).iter_errors(document), range(5), strict=False)
        return [f"{error.json_path}: {error.message[:200]}" for error, _ in errors]
    except SchemaError as error:
        raise ValueError(f"Not a JSON Schema: {error.message[:200]}") from None
    except Unresolvable as error:
        raise ValueError(f"A $ref must point inside the schema; {error.ref} does not") from None


def run(work: Any, *arguments: Any) -> Any:
    """Calls one of the functions above. Raises ValueError if the input is bad or too costly."""
    try:
        child = subprocess.run(
            [sys.executable, "-P", __file__],
            input=json.dumps([work.__name__, arguments]).encode(),
            capture_output=True,
            timeout=10 * CPU_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise ValueError(f"Stopped after waiting {10 * CPU_SECONDS} s") from None
    if child.returncode < 0:
        raise ValueError(f"Stopped: the input needs more than {CPU_SECONDS} s of processor time")
    if child.returncode:
        raise ValueError(child.stderr.decode(errors="replace").strip()[-400:])
    return json.loads(child.stdout)


def _main() -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform == "linux":  # macOS refuses to lower this limit.
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    name, arguments = json.load(sys.stdin)
    try:
        output = json.dumps(globals()[name](*arguments))
    except MemoryError, RecursionError:
        sys.exit("Stopped: the input is nested too deeply or needs too much memory")
    except (ValueError, TypeError, ArithmeticError) as error:
        sys.exit(str(error)[:400])
    if len(output) > OUTPUT_CHARACTERS:
        sys.exit(f"The result is longer than {OUTPUT_CHARACTERS:,} characters")
    print(output)


if __name__ == "__main__":
    _main()
