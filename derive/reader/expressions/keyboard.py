"""What people type at a prompt, as LaTeX: loose ASCII, and the Unicode that the terminal prints."""

from __future__ import annotations

import re
import unicodedata
from collections import deque

from derive.language.statements import Quality
from derive.reader.syntax.spellings import FUNCTIONS, LETTERS, WORDS

UNIT_VECTOR, FOR_EACH, FREE_OF, EACH_ENTRY = "is a unit vector", "for each", "does not depend on", ", entry by entry"

_DELIMITED = re.compile(r"(\$\$?|`+)(.*?)\1[.,]?|\\\[(.*)\\\]|\\\((.*)\\\)", re.DOTALL)
_ACCENTS = {"\u0302": r"\hat", "\u0304": r"\bar", "\u0303": r"\tilde"}
_RAISED, _LOWERED = "⁰¹²³⁴-⁹⁺⁻⁼⁽⁾ⁱʲᵏˡᵐⁿᵗᵈᵖ", "₀-₉₊₋₌ᵢⱼₖₗₘₙₚᵣₛₜₓ"
_GREEK = [name[1:] for name, meaning in LETTERS.items() if name == meaning and name[1:].isalpha()]
_COMMANDS = {name: f"\\{name} " for name in (*_GREEK, "sum", "prod", "int", "nabla", "partial", "odot", "times", "in")}
_COMMANDS |= {"grad": r"\nabla ", "inf": r"\infty ", "eps": r"\epsilon ", "iff": r"\iff ", "varphi": r"\varphi "}
# Anything shorter is too often a product of letters, so it counts only as a whole word.
_WITHIN_A_WORD = "|".join(sorted((w for w in (*_GREEK, *FUNCTIONS, *WORDS) if len(w) > 2), key=len, reverse=True))
_PHRASES = "|".join(
    map(re.escape, sorted([UNIT_VECTOR, FOR_EACH, FREE_OF, *(q.value for q in Quality)], key=len, reverse=True))
)
_WORD = re.compile(
    r"\\(?:text\w*|math(?:rm|it|sf)|mbox|operatorname\*?|begin|end)\s*\{[^{}]*\}|\\[A-Za-z]+|\\."
    rf"|(?P<phrase>\b(?:{_PHRASES})(?:{EACH_ENTRY})?)|(?P<word>[A-Za-z]+)"
)
_TOKEN = re.compile(r"\\(?:left|right|[bB]igg?[lr]?)\s*\\?[^A-Za-z]|\\[A-Za-z]+|\\.|[A-Za-z]+|.", re.DOTALL)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_CALLS = {"√": r"\sqrt{#}", "sqrt": r"\sqrt{#}", "norm": r"\lVert # \rVert ", "inv": "(#)^{-1}", "transpose": "(#)^T"}
_SCRIPT = r"(?:\\[A-Za-z]+ ?|\{(?:[^{}]|\{[^{}]*\})*\}|[^\s{}])"
_DIFFERENTIAL = rf"(?:[∂d]|\\partial ?)(?:\^{_SCRIPT})?"
_VARIABLE = rf"(?:\\[A-Za-z]+ ?|[^\W\d_])(?:[_^]{_SCRIPT})*"

_SPELLINGS = [
    (re.compile(pattern), latex)
    for pattern, latex in [
        (r"<=+>|⟺", r"\\iff "),
        (r"\.T\b", "^T"),
        (r"\.\*", r"\\odot "),
        (r"@|\bnp\.(?:linalg\.)?", " "),
        (r"!=(?!=)(?<=\s!=)", r"\\neq "),
        (r"(?<![\\A-Za-z])([A-Za-z]+)_hat\b", r"\\hat{\1}"),
        (r"(?<![\\A-Za-z])([A-Za-z]+)_bar\b", r"\\bar{\1}"),
        (r"_([ijkl]{2}|[1-9]{2}|[a-z]{3,})(?![_A-Za-z\d])", r"_{\1}"),
        (rf"([^\s{{])_(\w)(?<![{_LOWERED}])([{_LOWERED}]+)", r"\1_{\2\3}"),
    ]
]
_OPERATORS = [
    (re.compile(pattern), latex)
    for pattern, latex in [
        (r"Σ(?=_\{[^{}]*=|_\{?[ij]\}?(?!\s*\^|\}))", r"\\sum "),
        (r"(?<![\d.^_{])1(?=\^\{?(?:T|\\top))", r"\\mathbf{1}"),
        (r"(\^T|\^\\top|\^\{(?:T|\\top)\}) ?1(?= ?(?:[-+)=]|$))", r"\1 \\mathbf{1}"),
        (r"Π(?=_)", r"\\prod "),
        (rf"\(({_DIFFERENTIAL})/\(?((?:{_DIFFERENTIAL}{_VARIABLE})+)\)?\)", r"\\frac{\1}{\2}"),
        (rf"([∂d][^\s∂d/()]*['′]\([^()]*\))/([∂d]{_VARIABLE})", r"\\frac{\1}{\2}"),
        (rf"(∂\^{_SCRIPT}[^∂/]+)/\(((?:∂{_VARIABLE})+)\)", r"\\frac{\1}{\2}"),
    ]
]


def as_latex(typed: str) -> str:
    text = unwrapped(typed)
    text = re.sub(f"(.)([{''.join(_ACCENTS)}])", _accented, unicodedata.normalize("NFD", text))
    text = unicodedata.normalize("NFC", text)
    for pattern, latex in _SPELLINGS:
        text = pattern.sub(latex, text)
    text = re.sub(f"⁻?ᵀ|[{_RAISED}]+(?!ᵀ)|[{_RAISED}]+", lambda run: _script("^", run[0]), text)
    text = re.sub(f"[{_LOWERED}]+", lambda run: _script("_", run[0]), text)
    for pattern, latex in _OPERATORS:
        text = pattern.sub(latex, text)
    return "".join(_bracketed(deque(_TOKEN.findall(_WORD.sub(_word, text))), ""))


def unwrapped(typed: str) -> str:
    """Without the delimiters that came along when it was copied out of a note."""
    text = " ".join(typed.replace("\ufeff", "").split())
    found = _DELIMITED.fullmatch(text)
    inside = found[found.lastindex or 0] if found else text
    return text if "$" in inside else inside.strip()


def _accented(found: re.Match[str]) -> str:
    return f"{_ACCENTS[found[2]]}{{{found[1]}}}"


def _script(mark: str, small: str) -> str:
    plain = unicodedata.normalize("NFKC", small.replace("ᵀ", r"\top"))
    return f"{mark}{{{plain}}}"


def _word(found: re.Match[str]) -> str:
    if found["phrase"]:
        return rf"\text{{ {found[0]} }}"
    if not found["word"] or found[0] in _CALLS:
        return found[0]
    if found[0] in _COMMANDS:
        return _COMMANDS[found[0]]
    is_glued = re.fullmatch(rf"[A-Za-z]{{0,2}}(?:(?:{_WITHIN_A_WORD})[A-Za-z]?)+", found[0])
    return re.sub(_WITHIN_A_WORD, lambda part: _COMMANDS.get(part[0], part[0]), found[0]) if is_glued else found[0]


def _bracketed(tokens: deque[str], closer: str) -> list[str]:
    """The items up to `closer`, each bracket as one item. One that is never closed is left as it is."""
    items: list[str] = []
    while tokens and tokens[0] != closer:
        token = tokens.popleft()
        if token not in _CLOSERS:
            items.append(token)
            continue
        inside = _bracketed(tokens, _CLOSERS[token])
        if not tokens:
            return [*items, token, *inside]
        tokens.popleft()
        while items[-1:] == [" "] and token != "{":
            items.pop()
        items.append({"(": _round, "[": _square, "{": _curly}[token](items, inside))
    return items


def _round(before: list[str], inside: list[str]) -> str:
    last, text = "".join(before[-1:]), "".join(inside)
    if last in _CALLS and "," not in inside:
        return _CALLS[before.pop()].replace("#", text)
    if last == "_" or (last == "^" and not re.fullmatch(r"[a-z]|\d", text)):
        return f"{{{text}}}"
    return f"{{({text})}}" if last == "^" else f"({text})"


def _square(before: list[str], inside: list[str]) -> str:
    if {",", ";"}.isdisjoint(inside) or re.search(r"(Cov|\\in)\W*$", "".join(before[-3:])):
        return f"[{''.join(inside)}]"
    return _environment("bmatrix", inside)


def _curly(before: list[str], inside: list[str]) -> str:
    """Braces are LaTeX's own, but for a list of cases, an indicator and a set."""
    text, lead = "".join(inside), "".join(before[-3:]).rstrip()
    if "if" in inside and ";" in inside:
        return _environment("cases", inside)
    if lead.endswith(("1", "𝟏", "𝟙")) and not set("<>=≤≥≠").isdisjoint(inside) and not lead.endswith(("_1", "^1")):
        before[-1] = r"\mathbf{1}"
        return rf"\{{{text}\}}"
    return rf"\{{{text}\}}" if lead.endswith(("∈", r"\in")) else f"{{{text}}}"


def _environment(name: str, inside: list[str]) -> str:
    cells = "".join({",": "&", ";": r"\\ {}"}.get(item, item) for item in inside)
    return rf"\begin{{{name}}}{cells}\end{{{name}}}"
