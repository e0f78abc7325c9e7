"""A user's formula as MathML, with each link marked. LaTeX that math-core lacks is first rewritten into what it has."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise, zip_longest
from typing import NamedTuple

from markupsafe import Markup

from derive.checking.results import CheckedStep
from derive.reader.source.document import Formula
from derive.report.findings.converter import Converter, NotConverted
from derive.report.findings.numbering import Numbering
from derive.report.findings.rows import CLOSERS, OPENERS, Display, Row, display_of
from derive.report.findings.tex import spelt
from derive.report.findings.wording import label

# math-core has no way to name a part of a formula, so a link is given a colour that stands for its number.
_COLOURED = re.compile(r'<mrow style="color:#([0-9A-Fa-f]{6});">')
_FIRST_LINK = 0xFE0100
_SIGN = "\ue002"
_SIGN_ELEMENT = re.compile(rf"<mtext>{_SIGN}(\d+)</mtext>")

_BREAKS = {"&", "\\\\"}
_GROUP = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+)\}"
_WITH_COLUMNS = "alignat|alignedat|IEEEeqnarray"
_END = "(?![A-Za-z])"
_SPELLINGS = {
    **dict.fromkeys([r"\nonumber", r"\notag", r"\hfill", r"\qedhere", r"\displaybreak", r"\allowbreak"], " "),
    **dict.fromkeys([r"\dotsb", r"\dotsc", r"\dotsi", r"\dotsm", r"\dotso", r"\hdots"], r"\dots"),
    **dict.fromkeys([r"\mbox", r"\hbox"], r"\text"),
    **dict.fromkeys([r"\mathds", r"\mathbbm"], r"\mathbb"),
    r"\pmb": r"\boldsymbol",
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
_TAG = re.compile(rf"\\tag\*? ?{_GROUP}")
_TEXT = re.compile(r"\\text[a-z]* ?" + _GROUP)
# What is left of \ensuremath{...} once the macros are expanded.
_MATH_IN_TEXT = re.compile(r"(?<![A-Za-z}$^_])\{([^{}$]*\\[A-Za-z](?:[^{}$]|\{[^{}$]*\})*)\}")
_UNKNOWN = re.compile(r'Unknown command "\\([A-Za-z]+)"')
_UNKNOWN_COLOUR = re.compile(r'Unknown color "(.*)"')
_MOST_UNKNOWN = 12


class Part(NamedTuple):
    """Some rows of a formula, with the number that they share, or the text between two such."""

    html: Markup
    number: str | None = None
    is_text: bool = False


class Typesetter:
    """`sign` makes the element that follows a link. `anchored` are the anchors that have been put on a term."""

    def __init__(
        self,
        converter: Converter,
        numbering: Numbering,
        sign: Callable[[CheckedStep], Markup],
        anchor: Callable[[CheckedStep], str],
    ) -> None:
        self._converter, self._numbering, self._sign, self._anchor = converter, numbering, sign, anchor
        self.anchored: set[str] = set()

    def parts(self, formula: Formula, steps: Sequence[CheckedStep], numbers: Sequence[str | None] = ()) -> list[Part]:
        """Nothing, if the formula cannot be shown as mathematics. `numbers` are those of its rows."""
        display = display_of(formula)
        words = [_SPELLINGS.get(token.text, token.text) for token in formula.tokens]
        for row in display.rows if display.environment.endswith("eqnarray") else ():
            for cell in row.cells[1:2]:  # its relations have a column of their own, which `aligned` lacks
                words[cell] = " "
        for marks in (_marked(formula, words, steps, True), _marked(formula, words, steps, False), words):
            if parts := self._parts(display, marks, words, numbers, formula.display):
                return [part._replace(html=self._with_links(part.html, steps)) for part in parts]
        return []

    def _parts(
        self, display: Display, marks: list[str], words: list[str], numbers: Sequence[str | None], large: bool
    ) -> list[Part]:
        groups: list[list[tuple[Row, str | None]]] = []
        for row, number in zip_longest(display.rows, numbers):
            groups += [[]] * (not groups or row.text is not None)
            groups[-1].append((row, number))
        parts = []
        for group in groups:
            if text := group[0][0].text:
                parts.append(Part(self._text(_joined(marks[text.start : text.stop])), is_text=True))
            rows = [_joined(marks[row.tokens.start : row.tokens.stop]) for row, _ in group]
            # One tag is the row's number. Several, as in one `aligned`, stay where they stand.
            rows = [_TAG.sub("", row) if len(_TAG.findall(row)) == 1 else row for row in rows]
            if len(group) > 1:
                cells = [sum(words[cell] == "&" for cell in row.cells) for row, _ in group]
                width = max(cells) + 2 - max(cells) % 2 if any(cells) else 0  # the next column that is set right
                for index, (_, number) in enumerate(group):
                    rows[index] += "&" * (width - cells[index]) + rf"\qquad\text{{({_safe(number)})}}" if number else ""
            if (html := self._converted("\\\\ ".join(rows), large)) is None:
                return []
            parts.append(Part(html, spelt(group[0][1] or "") if len(group) == 1 else None))
        return parts

    def _text(self, latex: str) -> Markup:
        pieces = re.split(r"(?<!\\)\$", self._with_references(latex))
        return Markup().join(
            (self._converted(piece, False) or piece) if index % 2 else spelt(piece)
            for index, piece in enumerate(pieces)
        )

    def _with_references(self, source: str) -> str:
        def reference(found: re.Match[str]) -> str:
            target = self._numbering.labels.get(found[2])
            number = _safe(target.number if target else found[2])
            return rf"\text{{({number})}}" if found[1] else rf"\text{{{number}}}"

        return re.sub(r"\\(?:(eq)|[cC]|auto)?ref ?\{([^{}]*)\}", reference, source)

    def _converted(self, source: str, large: bool) -> Markup | None:
        source = self._with_references(_TEXT.sub(_without_dollars, source))
        for pattern, replacement in _REWRITES:
            source = pattern.sub(replacement, source)
        if breaks := _outer_breaks(source):
            environment = "aligned" if "&" in breaks else "gathered"
            source = rf"\begin{{{environment}}}{source}\end{{{environment}}}"
        for _ in range(_MOST_UNKNOWN):
            try:
                return self._converter.mathml(source, large)
            except NotConverted as error:
                if unknown := _UNKNOWN.search(str(error)):
                    source = re.sub(rf"\\{unknown[1]}{_END}", rf"{{\\backslash\\mathtt{{{unknown[1]}}}}}", source)
                elif colour := _UNKNOWN_COLOUR.search(str(error)):
                    source = re.sub(rf"(?<=color) ?\{{{re.escape(colour[1])}\}}", "{teal}", source)
                else:
                    break
        return None

    def _with_links(self, html: Markup, steps: Sequence[CheckedStep]) -> Markup:
        def link(coloured: re.Match[str]) -> str:
            number = int(coloured[1], 16) - _FIRST_LINK
            if not 0 <= number < len(steps):  # the author's own colour, which the page suits to its background
                return f'<mrow class="tinted" style="--tint:#{coloured[1]}">'
            anchor = self._anchor(steps[number])
            identity = f' id="{anchor}"' * (anchor not in self.anchored)
            self.anchored.add(anchor)
            return f'<mrow class="link {label(steps[number])}"{identity}>'

        return Markup(_SIGN_ELEMENT.sub(lambda sign: self._sign(steps[int(sign[1])]), _COLOURED.sub(link, html)))


def _safe(number: str) -> str:
    return re.sub(r"[\\{}$%#&_^]", "", spelt(number))


def _joined(words: Sequence[str]) -> str:
    return "".join(
        f"{word} " if re.search(r"\\[A-Za-z]+\Z", word) and then[:1].isalpha() else word
        for word, then in pairwise([*words, ""])
    )


def _marked(formula: Formula, words: list[str], steps: Sequence[CheckedStep], underlined: bool) -> list[str]:
    """One string for each token. If links cannot be `underlined`, what is wrong still gets its sign."""
    marks = [word.replace(_SIGN, "\ufffd") for word in words]
    rows = display_of(formula).rows
    shown = {index for row in rows for index in (*row.tokens, *(row.text or ())) if words[index] != " "}
    for number, step in enumerate(steps):
        inside = [n for n, token in enumerate(formula.tokens) if step.span.start <= token.start < step.span.end]
        runs = list(_balanced_runs(words, range(inside[0], inside[-1] + 1), shown)) if inside and underlined else []
        for first, last in runs:
            marks[first] = rf"{{\color[HTML]{{{_FIRST_LINK + number:06X}}}" + marks[first]
            marks[last] += "}"
        if runs or (step.is_flagged and rows):
            row = next((row for row in rows if inside and inside[-1] < row.tokens.stop), rows[-1])
            marks[runs[-1][1] if runs else row.tokens.stop - 1] += rf"\text{{{_SIGN}{number}}}"
    return marks


def _balanced_runs(words: list[str], indices: range, shown: set[int]) -> Iterator[tuple[int, int]]:
    """The stretches that may be put in braces: between the breaks of rows and columns, and braces without a partner."""
    opened: list[int] = []
    breaks = {index for index in indices if index not in shown and words[index] != " "}
    for index in indices:
        if words[index] in OPENERS:
            opened.append(index)
        elif words[index] in CLOSERS and opened:
            opened.pop()
        elif not opened and words[index] in CLOSERS | _BREAKS:
            breaks.add(index)
    for is_break, run in groupby((index for index in indices if words[index] != " "), {*breaks, *opened}.__contains__):
        if not is_break:
            stretch = list(run)
            yield stretch[0], stretch[-1]


def _without_dollars(text: re.Match[str]) -> str:
    parts = re.split(r"(?<!\\)\$", _MATH_IN_TEXT.sub(r"$\1$", text[1]))
    if len(parts) == 1:
        return text[0]
    return "".join(f"{{{part}}}" if index % 2 else rf"\text{{{part}}}" for index, part in enumerate(parts))


def _outer_breaks(source: str) -> set[str]:
    depth, found = 0, set()
    for word in re.findall(r"\\[A-Za-z]+|\\.|[{}&]", source):
        depth += (word in OPENERS) - (word in CLOSERS)
        if depth == 0 and word in _BREAKS:
            found.add(word)
    return found
