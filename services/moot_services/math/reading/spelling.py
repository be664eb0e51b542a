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
    | {"⌊": " floor(", "⌋": ")", "⌈": " ceil(", "⌉": ")"}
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


def _listed_rows(found: re.Match[str]) -> str:
    """Rows in any brackets: "with rows (1, 2) and (3, 4)", {{1, 2}, {3, 4}}."""
    rows = re.findall(_ROW, found[1] or found[2])
    return f" [{', '.join(f'[{row[1:-1]}]' for row in rows)}]"


def _sized(found: re.Match[str]) -> str:
    """Drops "2x2" before a matrix, if that is its size."""
    shape = [len(row.split(",")) for row in re.findall(_ROW, found[3])]
    return f"matrix {found[3]}" if shape == [int(found[2])] * int(found[1]) else found[0]


def _letter_counts(found: re.Match[str]) -> str:
    """Only how often each letter comes matters to the arrangements of a word."""
    return f"letters ({', '.join(map(str, Counter((found[1] or found[2]).lower()).values()))})"


def _anagrams(found: re.Match[str]) -> str:
    return f"arrangements of {_letter_counts(found)}"


_A_WORD = r"(?:the word [\"']?([a-z]+)|[\"']?((?-i:[A-Z]{2,})))\b[\"']?"
_ROW = r"[(\[{][^()\[\]{}]+[)\]}]"
_CELLS = r"[({][-\d./ ]+(?:,[-\d./ ]+)+[)}]"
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
    (
        rf"\b(?:letters (?:in|of) |(?<=ations of )|(?<=ments of )){_A_WORD}",
        _letter_counts,
    ),
    (rf"\banagrams (?:does|of|has) {_A_WORD}(?: have)?", _anagrams),
    (
        r"\b(?:top|first) row:? ([-\d., ]+?),? (?:and )?(?:bottom|second) row:? ([-\d., ]*\d)",
        r"rows (\1) (\2)",
    ),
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
    (
        rf"\b(?:(?:with|whose|having) )?rows(?: are)?:? ({_ROW}(?:[,; ]+(?:and )?{_ROW})+)"
        rf"|[({{] ?({_CELLS}(?:, ?{_CELLS})+) ?[)}}]",
        _listed_rows,
    ),
    (r"\b(?:an? )?(\d) ?(?:x|\*|by) ?(\d)(?: matrix)?:? +(\[\[.*?\]\])", _sized),
    (r"\ban? (?=matrix\b)", ""),
    (r"\bper cent\b", "percent"),
    (r"\bdoesn'?t\b", "does not"),
    (r" \((\w+ (?:dp|sf|sig figs|decimals|decimal places)|(?:fraction|decimal)(?: please| pls)?)\)", r", \1"),
    (
        r"\b(?:gets|comes) (?:very |really )?(?:closer?|nearer|near)(?: and closer)? to\b"
        r"|\bheads to(?:wards?)?\b",
        "->",
    ),
    (r"\b(left|right)[- ]hand(?:ed)? limit\b", r"\1 limit"),
    (r"(?<=\d)[- ]element (?=(?:sub)?sets?\b)", " things "),
    (r"#(?=[0-9a-f]+ (?:in|to|as) (?:dec|bin))", "0x"),
    (r"\btwo (?=binomials|(?:simultaneous )?equations)", ""),
    (r"\btheir\b", "its"),
    (r"\bgimme\b", "give me"),
    (r"\b(work|figure) (this|it|that) out\b(?=:)", r"\1 out \2"),
    (r"(?<=\d) ?quid\b", "£"),
    (r"(?<=\d)\.\.(?=\d)", " through "),
    (r"(?<=\S) & (?=\S)", " and "),
    (r"(?<=[a-z\d]) ?-> ?(?=(?:dec|bin|hex|oct|base|fraction|percent))", " to "),
    (r"\b(?:normal|regular|plain|ordinary)(?: decimal| base 10)? number\b", "decimal"),
    (r"\bdec(?= to\b)|(?<=to |in |as )dec\b", "decimal"),
    (r"\bbin(?= to\b)|(?<=to |in |as )bin\b", "binary"),
    (r"\blog(2|10) (?=\d)", r"log base \1 of "),
    (r"\b(?:gets|grows|becomes) (?:very |really |infinitely )?(?:larger?|big|huge|without bound)", "-> inf"),
    (r"\b(?:different|possible|distinct) orders\b|(?<=many )orders\b", "ways"),
    (r"\bsolve:? \{([^{}]*=[^{}]*)\}", r"solve \1"),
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
