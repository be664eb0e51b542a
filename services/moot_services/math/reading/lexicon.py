"""The words and signs of formulas, and the terminal of the grammar that each usually is."""

from moot_services.math.tree import IT, Term, name

Terminal = tuple[str, Term | None]


def _spelt(kind: str, spellings: str, term: Term | None = None) -> dict[tuple[str, ...], Terminal]:
    return {tuple(spelling.split()): (kind, term) for spelling in spellings.split("; ")}


def _named(kind: str, table: str) -> dict[tuple[str, ...], Terminal]:
    """Each line is an operation and its spellings."""
    lines = (line.strip().partition(": ") for line in table.strip().splitlines())
    return {key: value for op, _, rest in lines for key, value in _spelt(kind, rest, Term(op)).items()}


_FUNCTIONS = """
    sqrt: sqrt; root; positive sqrt
    cbrt: cbrt
    abs: abs; absolute value; modulus; magnitude
    exp: exp
    ln: ln; natural log; natural logarithm
    log: log; logarithm
    log10: log10; common log; common logarithm
    log2: log2
    sin: sin; sine
    cos: cos; cosine
    tan: tan; tangent
    sec: sec; secant
    csc: csc; cosec; cosecant
    cot: cot; cotangent
    asin: asin; arcsin; arcsine; inverse sine; inverse sin
    acos: acos; arccos; arccosine; inverse cosine; inverse cos
    atan: atan; arctan; arctangent; inverse tangent; inverse tan
    sinh: sinh
    cosh: cosh
    tanh: tanh
    floor: floor
    ceiling: ceil; ceiling
    factorial: fact
    gamma: gamma
    gcd: gcd; gcf; hcf
    lcm: lcm
    max: max
    min: min
    pow: pow
    round: round
    choose: binomial; comb
    det: det
    totient: totient; phi
    fibonacci: fib; fibonacci
    conjugate: conjugate; complex conjugate
"""
_POSTFIX = """
    factorial: !; factorial
    percent: %; percent; pct
    degrees: °; degrees; degree; deg
    radians: radians; radian; rad
    squared: squared
    cubed: cubed
    doubled: doubled
    tripled: tripled
    halved: halved
"""
CURRENCIES = {"$": "$; dollars; dollar; bucks", "€": "€; euros; euro", "£": "£", "₹": "₹; rupees"}
SPELLINGS = (
    _named("FUNCTION", _FUNCTIONS)
    | _named("POSTFIX", _POSTFIX)
    | _named("INFIX", "choose: choose; ncr\npermute: permute; npr")
    | _named("PAIRED", "div: frac\nchoose: binom\nnthroot: nthroot")
    | _named("VALUE", "pi: pi\ninfinity: infinity; inf; oo")
    | _spelt("VALUE", "it; that; this; result; answer; ans; that number; that result; that answer", IT)
    | _spelt("VALUE", "a number; number; some number; a certain number; what number; what", name("n"))
    | _spelt("_PLUS", "+; plus; added to; added with")
    | _spelt("_MINUS", "-; minus; negative; take away; less; subtract")
    | _spelt(
        "_TIMES",
        "*; times; lots of; groups of; timesed by; multiplied by; multiplied with; multiply by; times by",
    )
    | _spelt("_DIVIDE", "÷; divided by; divide by; over")
    | _spelt("_SLASH", "/")
    | _spelt("_MOD", "mod; modulo")
    | _spelt("_OF", "of")
    | _spelt(
        "_POWER",
        "^; power; to exponent; to power of; to power; raised to; raised to power of; raised to power",
    )
    | _spelt("_UNDER", "_")
    | _spelt("_OPEN", "(; {")
    | _spelt("_CLOSE", "); }")
    | _spelt("_SQUARE_OPEN", "[")
    | _spelt("_SQUARE_CLOSE", "]")
    | _spelt("_BAR_OPEN", "|")
    | _spelt("_COMMA", ",")
    | {
        key: value
        for sign, spellings in CURRENCIES.items()
        for key, value in _spelt("POSTFIX", spellings, Term("money", text=sign)).items()
    }
)
WORDS = frozenset(word for spelling in SPELLINGS for word in spelling) | {"'", "twice", "double", "triple"}
