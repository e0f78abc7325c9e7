"""A user's formula as MathML, with each link marked. LaTeX that math-core lacks is first rewritten into what it has."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise

from markupsafe import Markup

from derive.checking.results import CheckedStep
from derive.reader.source.document import Formula
from derive.report.findings.converter import Converter, NotConverted
from derive.report.findings.wording import label

# math-core has no way to name a part of a formula, so a link is given a colour that stands for its number.
_COLOURED = re.compile(r'<mrow style="color:#FE([0-9A-Fa-f]{4});">')
_SIGN = "\ue002"
_SIGN_ELEMENT = re.compile(rf"<mtext>{_SIGN}(\d+)</mtext>")

_OPENERS = {"{", r"\left", r"\begin"}
_CLOSERS = {"}", r"\right", r"\end"}
_BREAKS = {"&", "\\\\"}
_GROUP = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+)\}"
_WITH_COLUMNS = "alignat|alignedat|IEEEeqnarray"
_END = "(?![A-Za-z])"
_SPELLINGS = {
    **dict.fromkeys([r"\nonumber", r"\notag", r"\hfill", r"\qedhere", r"\displaybreak", r"\allowbreak"], " "),
    **dict.fromkeys([r"\dotsb", r"\dotsc", r"\dotsi", r"\dotsm", r"\dotso", r"\hdots"], r"\dots"),
    **dict.fromkeys([r"\mbox", r"\hbox"], r"\text"),
    **dict.fromkeys([r"\mathds", r"\mathbbm"], r"\mathbb"),
    r"\centerdot": r"\cdot",
    r"\nicefrac": r"\tfrac",
    r"\widetilde": r"\tilde",
    r"\argmin": r"\arg\min",
    r"\argmax": r"\arg\max",
}
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (rf"\\label ?{_GROUP}", ""),
        (rf"\\tag\*? ?{_GROUP}", r"\\qquad\\text{(\1)}"),
        (rf"\\(?:eq)?ref ?{_GROUP}", r"\\text{(ref)}"),
        (rf"\\textcircled ?{_GROUP}", r"{(\1)}"),
        (r"\\(?:begin|end) ?\{(?:equation|displaymath|math|dmath)\*?\}", ""),
        (rf"\\begin ?\{{(?:{_WITH_COLUMNS})\*?\}} ?\{{[^{{}}]*\}}", r"\\begin{aligned}"),
        (rf"\\(begin|end) ?\{{(?:align|flalign|split|eqnarray|{_WITH_COLUMNS})\*?\}}", r"\\\1{aligned}"),
        (r"\\(begin|end) ?\{(?:gather|multline)\*?\}", r"\\\1{gathered}"),
        (r"& ?(:?=|[<>]|\\(?:approx|leq?|geq?|neq?|propto|equiv|in|sim|triangleq)) ?&", r"&\1 "),
        (r"\\\\ ?\[[-\d.]+ ?[a-z]{2}\]", r"\\\\"),
        (rf"\\substack ?{_GROUP}", r"\\begin{subarray}{c}\1\\end{subarray}"),
        (rf"\\(?:short)?intertext ?{_GROUP}", r"&\\text{\1}\\\\"),
        # An operator's name must be plain letters, so any other is set as it stands.
        (r"\\operatorname\*?(?= ?\{[^{}]*\\(?![,;!]))", r"\\mathop"),
        (rf"\\mathop ?{_GROUP}(?: ?\\limits{_END})? ?_ ?(?:{_GROUP}|(\\[A-Za-z]+|.))", r"\\underset{\2\3}{\1}"),
        (rf"\\mathop ?{_GROUP}(?: ?\\(?:no)?limits{_END})?", r"{\1}"),
    ]
]
_TEXT = re.compile(r"\\text[a-z]* ?" + _GROUP)
# What is left of \ensuremath{...} once the macros are expanded.
_MATH_IN_TEXT = re.compile(r"(?<![A-Za-z}$^_])\{([^{}$]*\\[A-Za-z](?:[^{}$]|\{[^{}$]*\})*)\}")
_UNKNOWN = re.compile(r'Unknown command "\\([A-Za-z]+)"')
_MOST_UNKNOWN = 12


def typeset(
    formula: Formula, steps: Sequence[CheckedStep], sign: Callable[[CheckedStep], Markup], converter: Converter
) -> Markup | None:
    """None if the formula cannot be shown as mathematics. `sign` makes the element that follows a link."""
    if not formula.tokens:
        return None
    markup = _converted(_marked(formula, steps), formula.display, converter) if steps else None
    if markup is None:
        return _converted([token.text for token in formula.tokens], formula.display, converter)

    def step(number: int) -> CheckedStep:
        return steps[number % len(steps)]  # the note itself may use one of our colours

    marked = _COLOURED.sub(lambda match: f'<mrow class="link {label(step(int(match[1], 16)))}">', markup)
    return Markup(_SIGN_ELEMENT.sub(lambda match: sign(step(int(match[1]))), marked))


def _marked(formula: Formula, steps: Sequence[CheckedStep]) -> list[str]:
    words = [token.text for token in formula.tokens]
    before, after = [""] * len(words), [""] * len(words)
    for number, step in enumerate(steps):
        inside = [n for n, token in enumerate(formula.tokens) if step.span.start <= token.start < step.span.end]
        runs = list(_balanced_runs(words, range(inside[0], inside[-1] + 1))) if inside else []
        for first, last in runs:
            before[first] += rf"{{\color[HTML]{{FE{number:04X}}}"
            after[last] = "}" + after[last]
        if runs:
            after[runs[-1][1]] += rf"\text{{{_SIGN}{number}}}"
        elif step.is_flagged:
            after[-1] += rf"\text{{{_SIGN}{number}}}"
    return [part for parts in zip(before, words, after, strict=True) for part in parts if part]


def _balanced_runs(words: list[str], indices: range) -> Iterator[tuple[int, int]]:
    """The stretches that may be put in braces: those between the breaks of rows and columns, if all is balanced."""
    depth, breaks = 0, set()
    for index in indices:
        depth += (words[index] in _OPENERS) - (words[index] in _CLOSERS)
        if depth < 0:
            return
        if depth == 0 and words[index] in _BREAKS:
            breaks.add(index)
    if depth == 0:
        for is_break, run in groupby((index for index in indices if words[index] != " "), breaks.__contains__):
            if not is_break:
                stretch = list(run)
                yield stretch[0], stretch[-1]


def _converted(words: list[str], large: bool, converter: Converter) -> Markup | None:
    pairs = pairwise([*(_SPELLINGS.get(word, word) for word in words), ""])
    source = "".join(
        word + " " * (word[0] == "\\" and word[-1].isalpha() and then[:1].isalpha()) for word, then in pairs
    )
    source = _TEXT.sub(_without_dollars, source)
    for pattern, replacement in _REWRITES:
        source = pattern.sub(replacement, source)
    if breaks := _outer_breaks(source):
        environment = "aligned" if "&" in breaks else "gathered"
        source = rf"\begin{{{environment}}}{source}\end{{{environment}}}"
    for _ in range(_MOST_UNKNOWN):
        try:
            return converter.mathml(source, large)
        except NotConverted as error:
            unknown = _UNKNOWN.search(str(error))
            if not unknown:
                break
            source = re.sub(rf"\\{unknown[1]}{_END}", rf"{{\\backslash\\mathtt{{{unknown[1]}}}}}", source)
    return None


def _without_dollars(text: re.Match[str]) -> str:
    parts = re.split(r"(?<!\\)\$", _MATH_IN_TEXT.sub(r"$\1$", text[1]))
    if len(parts) == 1:
        return text[0]
    return "".join(f"{{{part}}}" if index % 2 else rf"\text{{{part}}}" for index, part in enumerate(parts))


def _outer_breaks(source: str) -> set[str]:
    depth, found = 0, set()
    for word in re.findall(r"\\[A-Za-z]+|\\.|[{}&]", source):
        depth += (word in _OPENERS) - (word in _CLOSERS)
        if depth == 0 and word in _BREAKS:
            found.add(word)
    return found
