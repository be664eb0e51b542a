"""Respells typeset mathematics, LaTeX and contractions in the plain notation that the tokens are cut from."""

import re
import unicodedata
from collections import Counter

_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿˣ", "0123456789+-nx")
_SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
_SIGNS = str.maketrans(
    dict.fromkeys("×✕✖·⋅∗∙", "*")
    | dict.fromkeys("−–‐‑", "-")
    | dict.fromkeys("’‘′", "'")
    | {"″": "''", "⁄": "/", "∕": "/", "º": "°", "≤": "<=", "≥": ">=", "→": "->", "—": " , "}
    | {"π": " pi ", "∞": " infinity ", "√": " sqrt ", "∛": " cbrt ", "∫": " int ", "∂": "d"}
    | {"∑": " sum ", "Σ": " sum ", "∏": " prod ", "θ": " theta ", "φ": " phi ", "`": " ", "\ufe0f": ""}
)
_COMMANDS = (
    {"cdot": "*", "times": "*", "div": "÷", "le": "<=", "leq": "<=", "ge": ">=", "geq": ">=", "ne": "≠"}
    | {"neq": "≠", "lt": "<", "gt": ">", "to": "->", "rightarrow": "->", "infty": "infinity", "bmod": "mod"}
    | {"pmod": "mod", "dfrac": "frac", "tfrac": "frac", "dbinom": "binom", "partial": "d", "varphi": "phi"}
    | {"lfloor": "floor(", "rfloor": ")", "lceil": "ceil(", "rceil": ")", "lvert": "|", "rvert": "|"}
    | dict.fromkeys(("left", "right", "displaystyle", "limits", "quad", "qquad", "big", "Big"), "")
)


def _matrix(found: re.Match[str]) -> str:
    rows = ",".join(f"[{row.replace('&', ', ')}]" for row in found[2].split("\\\\") if row.strip())
    return f" det([{rows}]) " if found[1] == "v" else f" [{rows}] "


def _rows(found: re.Match[str]) -> str:
    """A matrix as MATLAB writes it: [1 2; 3 4]."""
    rows = (", ".join(row.replace(",", " ").split()) for row in found[1].split(";"))
    return f"[[{'], ['.join(rows)}]]"


def _letter_counts(found: re.Match[str]) -> str:
    """Only how often each letter comes matters to the arrangements of a word."""
    return f"letters ({', '.join(map(str, Counter((found[1] or found[2]).lower()).values()))})"


_LATEX = [
    (r"\\begin\{([pbv]?)matrix\}(.*?)\\end\{\1matrix\}", _matrix),
    (r"\\(?:begin|end)\{(?:cases|aligned|align\*?)\}|&", " "),
    (r"\\\\", ", "),
    (r"\\(?:text|mathrm|operatorname|mathbf)\{([^{}]*)\}", r" \1 "),
    (r"\\[()\[\],;:! ]", " "),
    (r"\\([%$])", r"\1"),
    (r"\{,\}", ","),
    (r"\^\s*(?:\\circ|\{\\circ\})", "°"),
    (r"\\[dt]?frac\s*(\d)(\d)", r"\\frac{\1}{\2}"),
    (r"(?<![\w.^])(\d+)\s*\\[dt]?frac\{(\d+)\}\{(\d+)\}", r"\1 \2/\3"),
    (r"\\[dt]?frac\{\s*d(\^\d)?\s*([a-z]?)\s*\}\{\s*d\s*([a-z])(\^\d)?\s*\}", r" d\1\2/d\3\4 "),
    (r"\\sqrt\s*\[([^\[\]]*)\]", r" nthroot{\1}"),
    (r"\\([A-Za-z]+)", lambda found: f" {_COMMANDS.get(found[1], found[1])} "),
]
_TYPESET = [
    (r"[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿˣ]{2,}", lambda found: f"^({found[0].translate(_SUPERSCRIPTS)})"),
    (r"[⁰¹²³⁴⁵⁶⁷⁸⁹ⁿˣ]", lambda found: f"^{found[0].translate(_SUPERSCRIPTS)}"),
    (r"[₀-₉]+", lambda found: f"_{found[0].translate(_SUBSCRIPTS)}"),
    (r"(?<=\d)(?=[¼-¾⅐-⅞])", " "),
]
_PLAIN = [
    # A numbered list of questions.
    (r"(?:^|(?<=\n))1[.)] .*\n2[.)] .*", lambda found: re.sub(r"(?m)^\d\d?[.)] ", "", found[0])),
    (r"\bletters (?:in|of) (?:the word [\"']?([a-z]+)|[\"']?((?-i:[A-Z]{2,})))\b[\"']?", _letter_counts),
    # In "$5 and $6" the second sign comes before a digit, and so closes nothing.
    (r"(?<![\d$])\$\$([^$]+)\$\$|(?<![\d$])\$([^$]*[^$\s]|\s[^$]+)\$(?![\d.]?\d)", r" \1\2 "),
    (r"\b(what|that|it|how)'s\b|\b(what)s\b", r"\1\2 is"),
    (r"\blet'?s\b", "let us"),
    (r"\bi'd\b", "i would"),
    (r"\bi'?m\b", "i am"),
    (r"\bcan'?t\b|\bcannot\b", "can not"),
    (r"\bhere's\b", "here is"),
    (r"\bwhat're\b", "what are"),
    (r"\b(add|subtract|multiply|convert|round|expand|simplify|factor|deduct)ing\b", r"\1"),
    (r"\b(divid|tak|rais|squar|cub|halv|increas|decreas|reduc|differentiat|integrat|solv)ing\b", r"\1e"),
    (r"\bdon'?t\b", "do not"),
    (r"\bw\.r\.t\b\.?|\bwith (?:respect|regards?) to\b", "wrt"),
    (r"\bd\.p\b\.?", "dp"),
    (r"\bs\.f\b\.?", "sf"),
    (r"\b(?:square|sq)[ -]?root\b", "sqrt"),
    (r"\bcub(?:ed?|ic)[ -]?root\b", "cbrt"),
    (r"((?:->|\bapproaches|\b(?:tends|goes) to) *-?\w+)([+-])(?=[\s)}?.]|$)", r"\1^\2"),
    (r"\bto the (?=(?:-|minus |negative )?(?:\d+|[nx])\b(?! ?(?:power|decimal|sig|dp)))", "^"),
    (r"\[([-\d./ ,]+(?:;[-\d./ ,]+)+)\]", _rows),
    (r"\bper cent\b", "percent"),
    (r"\bbase-(?=\w)", "base "),
    (r"(?<=[a-z]{3})-(?=[a-z]{3})|(?<=\b\w\w)-(?=(?:order|degree)\b)|(?<=\dth)-(?=[a-z]{3})", "‐"),
    (r"\*\*", "^"),
    (r"==", "="),
    (r"(?<=\s)!=", "≠"),
    (r"\.\.\.+", " … "),
    (r"(?<!\w)\"([^\"]*)\"|“([^”]*)”", r" \1\2 "),
]


def respell(text: str) -> str:
    if "\\" in text:
        text = _apply(_LATEX, text)
    if not text.isascii():
        # Superscripts first: NFKC would turn 2³ into 23.
        text = _apply(_TYPESET, text).translate(_SIGNS)
        text = unicodedata.normalize("NFKC", text).translate(_SIGNS)
    return re.sub(r"(\w+)‐(?=(\w+))", _hyphen, _apply(_PLAIN, text))


def _hyphen(found: re.Match[str]) -> str:
    """The hyphen of "twenty-one" joins words; that of "five-three" or "sinx-cosx" does not."""
    joins = re.search(r"(?:ty|non)$", found[1], re.I) or re.search(
        r"(?:ths?|thirds?|half|halves|quarters?|hundred|thousand|order|degree|root)$", found[2], re.I
    )
    return found[1] + (" " if joins else "-")


def _apply(rules: list[tuple[str, object]], text: str) -> str:
    for pattern, replacement in rules:
        text = re.sub(pattern, replacement, text, flags=re.I | re.S)  # type: ignore[call-overload]
    return text
