"""Reads "the median of 3, 9 and 4"."""

from moot_services.tools.reading.numbers import take_decimals, take_list
from moot_services.tools.reading.sheet import CUT, Call, Reader, Sheet

_DEVIATION = r"standard deviation|std\.? ?dev(?:iation)?|stdev|std|sd"
_MEASURES = {
    "geometric_mean": "geometric (?:mean|average)",
    "harmonic_mean": "harmonic (?:mean|average)",
    "interquartile_range": "inter-?quartile range|iqr",
    "standard_deviation": _DEVIATION,
    "variance": "variance",
    "median": "median|middle (?:value|number)",
    "mode": "modes?|most (?:common|frequent)(?: value| number)?|(?:appears|occurs|"
    "(?:comes|shows|turns) up) (?:the )?most(?: often)?",
    "mean": rf"(?:arithmetic )?(?:mean(?![^\w{CUT}]*$)|average|avg)|(?:the|my|their|its) mean",
    "range": "range",
    "minimum": "min|minimum",
    "maximum": "max|maximum",
    "sum": "sum",
}
_ANY = "|".join(_MEASURES.values())
_QUARTILES = {"25": "(?:first|1st|lower) quartile|q1", "75": "(?:third|3rd|upper) quartile|q3"}


def _statistics(sheet: Sheet) -> Call | None:
    rounding = take_decimals(sheet)
    ranks = [found[1] for found in sheet.take_all(r"\b(\d\d?(?:\.\d+)?)(?:st|nd|rd|th) percentile\b")]
    ranks += sheet.take_named(_QUARTILES)
    if sheet.has(r"\b(?:does|do|did)\b.*\bmean\b|\b(?:speed|velocity|rate|moving|between|from \d+ to)\b"):
        return None
    if sheet.has(r"\b(?:in|for|during) (?:19|20)\d\d\b|\b(?:mode|range) of (?:an? |[a-z]+ (?:on|in|for) )"):
        return None
    if sheet.has(r"\bmean (?:absolute )?deviation|\b(?:squares|cubes|roots|logs|reciprocals|differences)\b"):
        return None
    if sheet.has(rf"\b(?:{_ANY}) (?:value )?(?:of|in) (?:the )?(?:sample )?(?:{_ANY})\b"):
        return None
    numbers, measures = take_list(sheet), sheet.take_named(_MEASURES)
    sheet.take(rf"\b{len(numbers)} (?=[a-z]+)")
    if not numbers or len(ranks) + bool(measures) != 1 or measures == ["sum"]:
        return None
    if ranks:
        return Call("percentile", {"numbers": numbers, "percent": ranks[0], **rounding})
    kinds = sheet.take_named({"population": "population", "sample": "sample"})
    spreads = [measure for measure in measures if measure in ("variance", "standard_deviation")]
    if spreads and not kinds:
        sheet.notes.append("The numbers are taken as a sample (n − 1); say “population” to divide by n.")
    named = [
        name
        for measure in measures
        for name in (
            [f"{kind}_{measure}" for kind in kinds or ["sample"]] if measure in spreads else [measure]
        )
    ]
    return Call("describe_numbers", {"numbers": numbers, "measures": named, **rounding})


READERS = (
    Reader(
        rf"\b(?:{_ANY}|percentile|quartile|q[13])\b",
        _statistics,
        "numbers number values data set dataset list scores their take figures among from series points "
        "prices marks grades whole entire treat treating ages readings results times temperatures heights "
        "measurements test",
    ),
)
