"""How often the cache takes one question of a pair for the other, beside a plain cosine threshold.

python -m benchmarks.cache_pairs [FILE] [--show]
"""

import argparse
import asyncio
import json
from collections import defaultdict
from pathlib import Path

from moot_runtime.embeddings import Embedder
from moot_services.cache.matching.verifier import LEAST_SIMILARITY, asks_the_same

WRONG_HITS_ALLOWED = 0.01


def share(hits: list[bool]) -> str:
    return f"{sum(hits)}/{len(hits)} ({sum(hits) / max(1, len(hits)):.1%})"


def report(label: str, pairs: list[dict]) -> None:
    """The threshold is chosen on these very pairs, which flatters it."""
    same, differing = ([pair for pair in pairs if pair["same"] is kind] for kind in (True, False))
    cosines = sorted((pair["cosine"] for pair in differing), reverse=True)
    threshold = cosines[int(WRONG_HITS_ALLOWED * len(cosines))] if cosines else 0
    print(label)
    for name, hit in (
        ("cache", lambda p: p["hit"]),
        (f"cosine > {threshold:.4f}", lambda p: p["cosine"] > threshold),
    ):
        found, wrong = ([hit(pair) for pair in group] for group in (same, differing))
        print(f"  {name:16} paraphrases hit {share(found):18} differing pairs hit {share(wrong)}")


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    default = Path(__file__).parent / "data" / "cache_pairs.jsonl"
    parser.add_argument(
        "file", type=Path, nargs="?", default=default, help='"a", "b" and "same" on each line'
    )
    parser.add_argument("--show", action="store_true", help="print the pairs that the cache gets wrong")
    args = parser.parse_args()
    pairs = [json.loads(line) for line in args.file.read_text("utf-8-sig").splitlines() if line.strip()]
    embedder, by_source = Embedder(), defaultdict(list)
    for pair in pairs:
        one, other = await embedder.embed([pair["a"], pair["b"]])
        pair["cosine"] = float(one @ other)
        either = asks_the_same(pair["a"], pair["b"]) or asks_the_same(pair["b"], pair["a"])
        pair["hit"] = either and pair["cosine"] >= LEAST_SIMILARITY
        by_source[pair.get("source", "")].append(pair)
        if args.show and pair["hit"] != pair["same"]:
            print(f"{'WRONG' if pair['hit'] else 'missed'} {pair['cosine']:.2f} {pair['a']} | {pair['b']}")
    for source, group in by_source.items() if len(by_source) > 1 else ():
        report(source, group)
    report("all", pairs)


if __name__ == "__main__":
    asyncio.run(main())
