"""Takes turns among the sides, and prints ratios with their spread."""

import statistics
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence


async def timed(work: Awaitable) -> float:
    start = time.perf_counter()
    await work
    return time.perf_counter() - start


def rotated(names: Sequence[str], turn: int) -> list[str]:
    return [*names[turn % len(names) :], *names[: turn % len(names)]]


async def alternating[S, T](
    sides: Mapping[str, S],
    measure: Callable[[S], Awaitable[T]],
    rounds: int,
    warm: Callable[[S], Awaitable] | None = None,
) -> dict[str, list[T]]:
    """Another side goes first in each round. Each is warmed up before, by default with one more."""
    for side in sides.values():
        await (warm or measure)(side)
    results: dict[str, list[T]] = {name: [] for name in sides}
    for turn in range(rounds):
        for name in rotated(list(sides), turn):
            results[name].append(await measure(sides[name]))
    return results


def heading(text: str) -> None:
    print(f"\n{text}", flush=True)


def line(label: str, text: str) -> None:
    print(f"  {label:<58} {text}", flush=True)


def ratio(label: str, ours: Sequence[float], theirs: Sequence[float], unit: str) -> None:
    """The median of the rounds' ratios, the lowest and the highest, and each side's median."""
    ratios = sorted(a / b for a, b in zip(ours, theirs, strict=True))
    spread = f"{statistics.median(ratios):6.2f}x ({ratios[0]:.2f} to {ratios[-1]:.2f})"
    line(label, f"{spread}   {statistics.median(ours):.4g} against {statistics.median(theirs):.4g} {unit}")


def loads(results: Mapping[str, Sequence], ours: Sequence[str], theirs: Sequence[str]) -> None:
    for what, field, unit in (("Answers a second", "rate", "/s"), ("Median latency", "latency", "s")):
        print(f" {what}")
        for a in ours:
            for b in theirs:
                figures = ([getattr(load, field) for load in results[name]] for name in (a, b))
                ratio(f"{a} / {b}", *figures, unit)
