"""Checks of options' values, so that an error names the option and not a field of the API."""

import argparse
import math


def count(text: str, most: float = math.inf) -> int:
    if not text.isdecimal() or not 0 < int(text) <= most:
        span = f"from 1 to {most}" if most < math.inf else "above 0"
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number {span}")
    return int(text)


def deadline(text: str) -> float:
    from moot_runtime.settings.table import LONGEST_DEADLINE

    try:
        seconds = float(text)
    except ValueError:
        seconds = 0
    if not 0 < seconds <= LONGEST_DEADLINE:
        raise argparse.ArgumentTypeError(
            f"{text!r} is not a number of seconds above 0 and up to {LONGEST_DEADLINE}"
        )
    return seconds
