"""Formulas and prose, made ready for any format: cut where a line may break, with differences marked."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache
from itertools import groupby, pairwise
from typing import NamedTuple, TypeAlias

from derive.derivation import Formula, Source, Step, Update
from derive.language import printing
from derive.language.definitions import Definition
from derive.language.expr import ONE, Add, Expr, Kind, Relation, Symbol
from derive.language.printing import Run, to_unicode
from derive.language.statements import Equivalent, Implies
from derive.report.guide.catalogue import N_

PHONE_WIDTH = 22  # characters of a formula that surely fit on one line
STUB_WIDTH = 5  # too few to be left alone on a line, as in "= ½"
NUMBERS = dict.fromkeys(Kind, r"\mathbb{N}") | {Kind.REAL: r"\mathbb{R}", Kind.INTEGER: r"\mathbb{Z}"}
UNBREAKABLE = 999  # as the depth of a break
_SIGN = r"(:=|[-+=<>]|\\(?:le|ge|neq|iff|implies|propto)(?![a-z]))"
_LIMITS = r"\\(sum|prod|max|min)([_^]\{([^{}]|\{[^{}]*\})*\})+"
_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|:=|[\d.]*\d|.")
_GOES_ON = frozenset("{^_'")
_TAKES_NEXT = re.compile(r"[_^]|\\(right|[bB]igg?[lr]|hat|bar|tilde|vec|math[a-z]+|boldsymbol)")


class Part(NamedTuple):
    """A `Run`, `marked` where it differs from another formula."""

    depth: int
    latex: str
    marked: bool = False

    @property
    def may_break(self) -> bool:
        return self.depth != UNBREAKABLE

    @property
    def ends_open(self) -> bool:
        """Whether it ends with something that is spaced by what follows it."""
        return re.search(rf"({_SIGN}|,|{_LIMITS})$", self.latex) is not None


@dataclass(frozen=True)
class Group:
    """Parts that stay on one line if they can."""

    items: Sequence[Part | Group]


Printable: TypeAlias = Formula | Expr | Step


def parts(formula: Printable) -> list[Part]:
    """A step that continues a chain starts at its relation sign."""
    if not isinstance(formula, Step):
        return [Part(*run) for run in _cut(formula)]
    whole = parts(formula.formula)
    return whole[_sign_place(whole) :] if formula.continues else whole


def opening(step: Step) -> list[Part]:
    """What a student is told of a line before working it out: its left side, if it has one, and its relation sign."""
    if not isinstance(step.formula, Relation | Equivalent | Implies):
        return []
    whole = parts(step.formula)
    place = _sign_place(whole)
    sign = _atoms(whole[place])[0]
    return [*([] if step.continues else whole[:place]), sign._replace(latex=sign.latex + r" \text{?}")]


def quotation(source: str) -> list[Part]:
    """A formula in somebody else's LaTeX, which may break before an equals sign and after a semicolon."""
    pieces = [""]
    for atom in _atoms(Part(0, source)):
        if atom.latex == "=" or pieces[-1].endswith("; "):
            pieces.append("")
        pieces[-1] += atom.latex + " "
    return [Part(0, piece.strip()) for piece in pieces if piece]


def latex(formula: Formula | Expr) -> str:
    if isinstance(formula, Update):
        return f"{printing.latex(formula.target)} := {printing.latex(formula.value)}"
    return printing.latex(formula)


def text(formula: Printable) -> str:
    return to_unicode(" ".join(part.latex for part in parts(formula)))


@cache
def _cut(formula: Formula | Expr) -> list[Run]:
    if isinstance(formula, Update):
        runs = printing.runs(Relation("=", formula.target, formula.value))
        place = _sign_place(runs)
        return [*runs[:place], Run(0, ":" + runs[place].latex), *runs[place + 1 :]]
    return printing.runs(formula)


def _sign_place(relation: Sequence[Run | Part]) -> int:
    return next(place for place, run in enumerate(relation) if place and run.depth == 0)


def marked(formula: Printable, other: Printable) -> list[Part]:
    """The parts of `formula`, marked where `other` has something else."""
    own, others = ([piece for part in parts(each) for piece in _atoms(part)] for each in (formula, other))
    matcher = SequenceMatcher(None, [part.latex for part in own], [part.latex for part in others], autojunk=False)
    shared = {place for start, _, length in matcher.get_matching_blocks() for place in range(start, start + length)}
    rejoined: list[Part] = []
    for place, atom in enumerate(own):
        if not atom.may_break and rejoined[-1].marked == (place not in shared):
            rejoined[-1] = _joined([rejoined[-1], atom])
        else:
            rejoined.append(atom._replace(marked=place not in shared))
    return rejoined


def differences(text: str, other: str) -> list[tuple[str, bool]]:
    """`text` in stretches, each with whether `other` lacks it. A TeX command is never split."""
    own, others = (re.findall(r"\\[a-zA-Z]+|.", each, re.DOTALL) for each in (text, other))
    changes = SequenceMatcher(None, own, others, autojunk=False).get_opcodes()
    return [("".join(own[start:end]), kind != "equal") for kind, start, end, _, _ in changes if start < end]


def _atoms(part: Part) -> list[Part]:
    """The smallest pieces that stand alone, such as a sign, or a symbol with its scripts."""
    atoms: list[str] = []
    depth, previous = 0, ""
    for token in _TOKEN.findall(part.latex):
        if atoms and (depth or token.isspace() or token in _GOES_ON or _TAKES_NEXT.fullmatch(previous)):
            atoms[-1] += token
        else:
            atoms.append(token)
        depth += (token in ("{", r"\left", r"\begin")) - (token in ("}", r"\right", r"\end"))
        previous = previous if token.isspace() else token
    return [Part(UNBREAKABLE if place else part.depth, atom.strip()) for place, atom in enumerate(atoms)]


def grouped(formula: Sequence[Part]) -> Group:
    """Nested so that a browser, which fills each line greedily, breaks at the shallowest operator that it can."""
    if _width(formula) <= PHONE_WIDTH or not any(part.may_break for part in formula[1:]):
        return Group([_joined(list(alike)) for _, alike in groupby(formula, lambda part: part.marked)])
    shallowest = min(part.depth for part in formula[1:])
    starts = [0, *(place for place, part in enumerate(formula) if place and part.depth == shallowest)]
    stretches: list[list[Part]] = []
    for start, end in pairwise([*starts, len(formula)]):
        if stretches and _width([*stretches[-1], *formula[start:end]]) <= PHONE_WIDTH:
            stretches[-1] += formula[start:end]
        elif stretches and _width(stretches[-1]) <= STUB_WIDTH:
            stretches[-1] += [formula[start]._replace(depth=UNBREAKABLE), *formula[start + 1 : end]]
        else:
            stretches.append(list(formula[start:end]))
    return grouped(stretches[0]) if len(stretches) == 1 else Group([grouped(stretch) for stretch in stretches])


def _joined(stretch: Sequence[Part]) -> Part:
    return stretch[0]._replace(latex=" ".join(part.latex for part in stretch))


def _width(stretch: Sequence[Part]) -> int:
    return sum(_characters(part.latex) for part in stretch)


@cache
def _characters(source: str) -> int:
    return len(to_unicode(source))


class Segment(NamedTuple):
    text: str
    is_math: bool


def segments(prose: str) -> list[Segment]:
    """Prose holds $inline math$."""
    pieces = re.split(r"\$([^$]+)\$", re.sub(r"""\$[^$]+\$|(?<![^\s(])(['"])|(['"])""", _curled, prose))
    return [Segment(piece, bool(place % 2)) for place, piece in enumerate(pieces) if piece]


def _curled(found: re.Match[str]) -> str:
    """A straight quotation mark opens or closes. Within mathematics it is a prime, and stays."""
    opening, closing = found.groups()
    return {"'": "‘", '"': "“"}[opening] if opening else {"'": "’", '"': "”"}[closing] if closing else found[0]


def plain(prose: str) -> str:
    return "".join(to_unicode(segment.text) if segment.is_math else segment.text for segment in segments(prose))


def cited(sources: Sequence[Source], gettext: Callable[[str], str] = N_) -> str:
    """Such as "notes A, lines 30, 32; notes B, line 7"."""
    lines = {notes: sorted({source.line for source in sources if source.notes == notes}) for notes in "AB"}
    one, several = gettext("notes %(notes)s, line %(lines)s"), gettext("notes %(notes)s, lines %(lines)s")
    return gettext("; ").join(
        (several if numbers[1:] else one) % {"notes": notes, "lines": gettext(", ").join(map(str, numbers))}
        for notes, numbers in lines.items()
        if numbers
    )


def symbol_name(entry: Expr | Definition) -> str:
    """How the symbol table writes an entry. A family is shown by a typical member."""
    if isinstance(entry, Definition):
        return printing.latex(entry(*entry.parameters))
    if isinstance(entry, Symbol) and entry.axes:
        return printing.latex(entry[tuple(Symbol(name) for name in "ijkl"[: len(entry.axes)])])
    return printing.latex(entry)


def symbol_range(entry: Expr | Definition) -> str:
    """The set that an entry of the symbol table lies in."""
    if isinstance(entry, Symbol) and entry.upto is not None:
        return rf"\{{1, \dots, {printing.latex(entry.upto)}\}}"
    numbers = NUMBERS[entry.kind if isinstance(entry, Symbol) else Kind.REAL]
    rows, columns = (entry.body if isinstance(entry, Definition) else entry).shape
    if columns == ONE:
        return numbers if rows == ONE else f"{numbers}^{{{printing.latex(rows)}}}"
    sizes = (f"({printing.latex(size)})" if isinstance(size, Add) else printing.latex(size) for size in (rows, columns))
    return numbers + "^{" + r" \times ".join(sizes) + "}"
