"""Strips Markdown, LaTeX and typography, so that the readers see one spelling."""

import re
import unicodedata

SIGNS = str.maketrans({
    **dict.fromkeys("−–‑‐", "-"), **dict.fromkeys("×·⋅", "*"), **dict.fromkeys("÷⁄", "/"),
    **dict.fromkeys("$€£¥₹`\u200b", ""), **dict.fromkeys("‘’", "'"), **dict.fromkeys("“”", '"'),
})  # fmt: skip
COMMANDS = {
    "times": "*", "cdot": "*", "div": "/", "approx": "≈", "pm": "±", "pi": "π", "infty": "∞",
    "le": "<=", "leq": "<=", "ge": ">=", "geq": ">=", "ne": "!=", "neq": "!=", "circ": "°",
    "left": "", "right": "", "displaystyle": "", "quad": "", "qquad": "",
}  # fmt: skip
GROUP = r"\{([^{}]{0,5000})\}"
WRAPPER = r"\\(?:boxed|fbox|text\w{0,2}|math\w{2,3}|mbox|operatorname)\s?"
DEPTH = 12


def plain(text: str) -> str:
    text = re.sub(r"[⁻⁰¹²³⁴-⁹]+", lambda power: "^" + power[0], text)
    text = re.sub(r"[₀-₉]+", lambda base: "_" + base[0], text)
    text = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", text)
    text = re.sub(r"(?<=\d)(?:[\u2009\u202f\xa0]|\\,|\{,\}|,\\!)(?=\d{3}(?!\d))", ",", text)
    text = _without_latex(unicodedata.normalize("NFKC", text)).translate(SIGNS)
    # Stars after a name or a bracket are powers and products, not emphasis.
    text = re.sub(r"(?<![\w)*])(\*{1,3}|_{1,2})(?=[^\s*_])(.{1,500}?)(?<=\S)\1(?![\w(])", r"\2", text)
    return re.sub(r"[^\S\n]+", " ", text).strip()


def _without_latex(text: str) -> str:
    text = re.sub(
        r"(?s)(?<=matrix\}).{0,2000}?(?=\\end)",
        lambda cells: re.sub(r"\s*(?:&|\\\\)\s*", ", ", cells[0]),
        text,
    )
    text = re.sub(r"\\(?:begin|end)\{\w+\*?\}|\\[()\[\]]", " ", text.replace("\\\\", "\n"))
    text = text.replace(r"\{", "(").replace(r"\}", ")").replace("&=", "=")
    for _ in range(DEPTH):
        before = text
        text = re.sub(WRAPPER + GROUP, r"\1", text)
        text = re.sub(r"(?<=\d) ?\\[dt]?frac\{(\d+)\}\{(\d+)\}", r" \1/\2", text)
        text = re.sub(r"\\[dt]?frac\s?" + GROUP + r"\s?" + GROUP, _fraction, text)
        text = re.sub(r"\\sqrt\[(\d+)\]" + GROUP, r"(\2)^(1/\1)", text)
        text = re.sub(r"\\sqrt" + GROUP, r" sqrt(\1)", text)
        text = re.sub(r"([_^])" + GROUP, lambda script: script[1] + _bracketed(script[2]) + " ", text)
        if text == before:
            break
    text = re.sub(r"\\([a-zA-Z]+)", lambda command: COMMANDS.get(command[1], " " + command[1]), text)
    return re.sub(r"\\([%$*_#])|\\[,;:! ]", lambda escape: escape[1] or " ", text).replace("^°", "°")


def _fraction(parts: re.Match[str]) -> str:
    fraction = f"{_bracketed(parts[1])}/{_bracketed(parts[2])}"
    # 1/2 x must not turn into 1/(2x).
    multiplies = re.match(r" ?(?:[a-z]\b|\(|\\(?:left|sqrt|pi|sin|cos|ln))", parts.string[parts.end() :][:8])
    return f"({fraction})" if multiplies else fraction


def _bracketed(part: str) -> str:
    return part.strip() if re.fullmatch(r"-?[\d.,]+|[a-zA-Z]", part.strip()) else f"({part})"
