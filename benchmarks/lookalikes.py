"""Prints the questions of a JSONL file that a branch would answer by code. No model is needed.

python benchmarks/lookalikes.py FILE
"""

import argparse
import json
from collections import Counter
from pathlib import Path

from moot_services.math.claim import claim as math
from moot_services.tools.claim import claim as tools


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help='a JSON object with a "question" on each line')
    lines = parser.parse_args().file.read_text("utf-8-sig").splitlines()
    questions = [json.loads(line)["question"] for line in lines if line.strip()]
    counts: Counter[str] = Counter()
    for question in questions:
        claims = {"math": math(question, []), "tools": tools(question, [])}
        for kind in ("exact", "partial"):
            if branches := [name for name, claim in claims.items() if claim == kind]:
                counts[kind] += 1
                print(f"{kind:8}{branches[0]:6}{question}")
                break
    print(f"{len(questions)} questions: {counts['exact']} claimed as exact, {counts['partial']} as partial.")


if __name__ == "__main__":
    main()
