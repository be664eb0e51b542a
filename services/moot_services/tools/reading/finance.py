"""Reads questions about interest, loans and growth."""

from fractions import Fraction

from moot_services.tools.reading.numbers import DIGITS, NUMBER, UNSIGNED, take_list, value
from moot_services.tools.reading.sheet import CUT, Call, Reader, Sheet, compiled

_AMOUNT = (
    rf"(?:[$€£¥₹] ?|(?<![\w.,-]))(?P<digits>{DIGITS})(?P<scale>[km]\b)?(?: ?(?:dollars|euros|pounds|usd|"
    rf"eur|gbp)\b)?"
)
_COMPOUNDING = {
    "half-yearly": "semi-? ?annual(?:ly)?|half-? ?yearly|twice (?:a|per) year|2 times (?:a|per) year",
    "quarterly": "quarterly|(?:every|each) quarter|4 times (?:a|per) year",
    "monthly": "monthly|(?:every|each) month|12 times (?:a|per) year",
    "weekly": "weekly",
    "daily": "daily|every day",
    "continuously": "continuous(?:ly)?",
    "yearly": "annually|yearly|annual(?= compounding)|once (?:a|per) year|(?:every|each) year",
}
_MONTHLY = rf"{_AMOUNT} (?:(?:a|per|each|every) month|monthly)\b"
_OTHER_UNKNOWN = (
    r"\bhow (?:long|many)\b|\bwhat(?:'s| is)?(?: the)?(?: interest)? rate\b|\bpayments? (?:of|is) \W?\d"
)
_PRESENT = (
    r"\bpresent value\b|\b(?:worth|value) (?:today|now)\b"
    r"|\b(?:how much|what)\b[^.?]*?\b(?:need to|have to|must|should)(?: i| we)? (?:invest|deposit|put|save)\b"
)
_GIVEN_THE_END = (
    rf"\bdiscount|\bago\b|\b(?:grows? to|becomes?|reach|end up with|(?:to|will) have) {CUT}"
    rf"|\b(?:final|future|end\w*) (?:balance|value|amount) (?:is|was|of) {CUT}+ *[,.]"
    r"|\bwhat(?: was| is|'s)?(?: the| my)?(?: \w+)? (?:principal|deposit|investment)\W*$"
)
_RECURRING = (
    r"\d(?:k| dollars| euros| pounds)? (?:yearly|annually|weekly|quarterly|daily|(?:a|per|each|every) "
    r"(?:year|week|quarter|day))\b|\b(?:\w+ly|annual) (?:deposit|contribution|investment|saving)s?\b"
    r"|\b(?:annual|yearly) interest (?:on|earned)\b|\binterest (?:per|each|a) year on\b"
)
"""A deposit that repeats, or one year's share of the interest."""
_A_YEAR = r"(?: (?:a|per) (?:year|annum)\b| p\.a\.)?"


def _rate(sheet: Sheet) -> str | None:
    if sheet.has(
        r"(?:%|percent)(?: interest)? (?:monthly|(?:daily|weekly|quarterly)(?! compound)"
        r"|(?:a|per|each|every) (?:month|week|day|quarter))|\bapy\b"
    ):
        return None
    found = sheet.take(rf"({NUMBER}) ?(?:%|per ?cent\b){_A_YEAR}")
    return value(found[1]) if found else None


def _years(sheet: Sheet) -> str | None:
    sheet.take_all(r"\bper (?:year|annum)\b|(?<=interest )a year\b")
    found = sheet.take(rf"(?<![\w.])({UNSIGNED}|(?<=after )a|(?<=for )a)[ -]?(?:years?|yrs?|(months?))\b")
    return (
        str(Fraction(1 if found[1].isalpha() else value(found[1])) / (12 if found[2] else 1))
        if found
        else None
    )


def _amounts(sheet: Sheet, pattern: str = _AMOUNT) -> list[str]:
    scales = {"": 1, "k": 10**3, "m": 10**6}
    return [
        str(Fraction(value(m["digits"])) * scales[(m["scale"] or "").lower()])
        for m in sheet.take_all(pattern)
    ]


def _loan(sheet: Sheet) -> Call | None:
    if sheet.has(rf"{_OTHER_UNKNOWN}|\b(?:can|could) (?:i|we) (?:borrow|afford)|monthly interest|{_MONTHLY}"):
        return None
    rate, years, amounts = _rate(sheet), _years(sheet), _amounts(sheet)
    sheet.take(r"\bcompounded monthly\b|\b(?:with|in) (?:equal )?monthly (?:payments|instal+ments)\b")
    want = sheet.take_named(
        {
            "total_interest": "total interest|how much (?:in )?interest(?: [a-z ]*(?:in total|altogether))?",
            "monthly_payment": "monthly|(?:a|per|each|every) month|emi",
            "total_paid": "total (?:cost|amount|paid|repayment)|in total|altogether",
        }
    )
    if not want and sheet.has(r"\b(?:re)?payments?\b"):
        want = ["monthly_payment"]
    other_terms = sheet.has(
        r"\b(?:simple|compound\w*|\w*weekly|quarterly|balance|owe|first|(?:annual|yearly) \w*pay)"
    )
    if not (rate and years and want) or len(amounts) != 1 or other_terms:
        return None
    return Call("loan_payment", {"principal": amounts[0], "rate": rate, "years": years, "want": want})


def _wanted_of_savings(sheet: Sheet) -> str | None:
    interest = sheet.has(
        r"\b(?:how much|what's|what is|calculate|find|compute|^)(?:the |my |total |compound |"
        r"\W){0,20}interest\b"
        r"|\bhow much\b[^.,]*\bearn(?:ed)?\b|\binterest (?:earned )?on\b"
    )
    balance = sheet.has(
        r"\b(?:balance|worth|grows?|(?:final|total|future) (?:amount|value)|have(?! earned)|end up|become)\b"
    )
    return "both" if interest and balance else "interest" if interest else "balance" if balance else None


def _savings(sheet: Sheet) -> Call | None:
    if sheet.has(
        rf"{_OTHER_UNKNOWN}|monthly interest|(?<!compound )interest monthly|"
        r"\bhow much\b[^.?]*\b(?:a|per|each|every) (?:month|week|"
        rf"year)\W*(?:$|to )"
    ):
        return None
    if sheet.has(_RECURRING):
        return None
    rate = _rate(sheet)
    deposits = _amounts(sheet, _MONTHLY)
    sheet.text = compiled(r"^value of\b").sub("worth of", sheet.text)
    ways = sheet.take_named(_COMPOUNDING | {"simple": "simple"})
    if len(ways) > 1 and "yearly" in ways:
        ways.remove("yearly")  # "5% annually, compounded monthly"
    years, amounts = _years(sheet), _amounts(sheet)
    amounts = amounts or ["0"] * len(deposits)
    if not (rate and years) or len(ways) > 1 or len(amounts) != 1 or len(deposits) > 1:
        return None
    compounding = ways[0] if ways else "monthly" if deposits else "yearly"
    terms = {"rate": rate, "years": years, "compounding": compounding}
    if sheet.has(_PRESENT) or sheet.has(_GIVEN_THE_END):
        sheet.guessed = not sheet.has(_PRESENT)
        return None if deposits else Call("present_value", {"amount": amounts[0], **terms})
    if (deposits and compounding != "monthly") or sheet.has(
        r"\b(?:inflation|depreciat|los[est]|declin|payment|tax)"
    ):
        return None
    want = _wanted_of_savings(sheet)
    sheet.guessed = not (want or ways)
    deposit = {"deposit": deposits[0]} if deposits else {}
    return Call("future_value", {"principal": amounts[0], **terms, "want": want or "balance", **deposit})


def _effective(sheet: Sheet) -> Call | None:
    sheet.take_all(
        r"\b(?:effective (?:annual|yearly)|annual (?:effective|percentage|equivalent)|apy|aer|ear)\b"
    )
    # In "6% effective, what is the nominal rate?" the question runs the other way.
    if sheet.has(
        rf"(?:%|percent) {CUT}|{CUT}(?: rate| yield)? is \d|\bwhat\b[^.,?{CUT}\d]*\b(?:nominal|apr)\b"
    ):
        return None
    rate, ways = _rate(sheet), sheet.take_named(_COMPOUNDING)
    return Call("effective_rate", {"rate": rate, "compounding": ways[0]}) if rate and len(ways) == 1 else None


def _growth(sheet: Sheet) -> Call | None:
    years, amounts = _years(sheet), _amounts(sheet)
    if not years or len(amounts) != 2 or sheet.has(r"\bto\b.*\bfrom\b"):
        return None
    return Call("growth_rate", {"start": amounts[0], "end": amounts[1], "years": years})


def _cash_flows(sheet: Sheet) -> Call | None:
    rate, flows = _rate(sheet), take_list(sheet)
    return Call("net_present_value", {"rate": rate, "cash_flows": flows}) if rate and flows else None


_WORDS = "interest rate annual annually yearly over after period term year apr amount fixed from "
READERS = (
    Reader(
        r"\b(?:loan|mortgage|borrow\w*|financ\w+|emi)\b",
        _loan,
        _WORDS
        + "loan mortgage borrow borrowed borrowing payment payments repayment repayments pay paid repay "
        "repaid back off car home auto personal student take life cost instalment installment",
    ),
    Reader(
        r"\b(?:interest|compound\w*|invest\w*|sav(?:e|ings?)|deposit\w*|(?:present|future) value|grows?|"
        r"become|worth|end up|bank|put|growth)\b",
        _savings,
        _WORDS + "compound compounded compounding compounds invest invested investing investment put deposit "
        "deposited save savings account earn earns earned earning paying pays grow grows worth balance "
        "final total "
        "future end up money principal return become received discount discounted present today now "
        "growth must should due away leave receive payable now owed",
    ),
    Reader(
        r"\b(?:effective|apy|aer|ear|annual (?:percentage yield|equivalent))\b",
        _effective,
        _WORDS + "yield nominal compound compounded compounding",
    ),
    Reader(
        r"\bcagr\b|\b(?:annual|annualized|yearly) (?:growth|return|rate of return)\b",
        _growth,
        _WORDS + "cagr compound growth annualized return grew grows growing went goes going investment",
    ),
    Reader(
        r"\bnpv\b|\bnet present value\b", _cash_flows, _WORDS + "npv net present cash flow flows discount"
    ),
)
