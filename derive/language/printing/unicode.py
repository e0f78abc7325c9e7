"""LaTeX as one line of Unicode. It takes any text: what it does not know, it leaves readable."""

from __future__ import annotations

import re
import unicodedata
from collections import deque
from enum import Enum, auto
from itertools import islice
from typing import NamedTuple


class Role(Enum):
    """Decides the spaces and brackets round an atom."""

    PLAIN = auto()
    WORD = auto()
    INFIX = auto()
    OPEN = auto()
    CLOSE = auto()
    COMMA = auto()
    FRACTION = auto()


class Atom(NamedTuple):
    text: str
    role: Role = Role.PLAIN


def _table(role: Role, pairs: str) -> dict[str, Atom]:
    words = pairs.split()
    return {token: Atom(sign, role) for token, sign in zip(words[::2], words[1::2], strict=True)}


ATOMS = {
    **_table(Role.PLAIN, r"\infty ∞ \partial ∂ \top ⊤ \ell ℓ \vdots … \dots … \ldots … \cdots … \prime ′ ' ′ \ast *"),
    **_table(Role.PLAIN, r"\star * \varepsilon ε \varphi φ \vartheta ϑ \lambda λ \Lambda Λ \| ‖ \cdot · \perp ⊥"),
    **_table(Role.PLAIN, r"\varsigma ς \varrho ϱ \varpi ϖ \varkappa ϰ"),
    **_table(Role.WORD, r"\sum Σ \prod Π \int ∫ \nabla ∇"),
    **_table(Role.INFIX, r":= := + + - − = = < < > > \le ≤ \leq ≤ \ge ≥ \geq ≥ \neq ≠ \ne ≠ \approx ≈ \propto ∝ \in ∈"),
    **_table(Role.INFIX, r"\odot ⊙ \otimes ⊗"),
    **_table(Role.INFIX, r"\times × \to → \mapsto ↦ \sim ∼ \implies ⟹ \iff ⟺ \mid | \pm ± \leftarrow ←"),
    **_table(Role.OPEN, r"( ( [ [ \{ { \lVert ‖ \lvert | \langle ⟨"),
    **_table(Role.CLOSE, r") ) ] ] \} } \rVert ‖ \rvert | \rangle ⟩ ! !"),
    **_table(Role.COMMA, r", , ; ; \\ ;"),
}
SILENT = re.compile(r"\\(left|right|[bB]igg?[lr]?|displaystyle|limits|[,;:! ])|\s+")
FONTS = frozenset(
    [
        r"\mathbf",
        r"\boldsymbol",
        r"\bm",
        r"\mathrm",
        r"\mathit",
        r"\mathsf",
        r"\mathcal",
        r"\mathscr",
        r"\mathbb",
        r"\pmb",
    ]
)
WORDS = frozenset([r"\text", r"\textrm", r"\textbf", r"\mbox", r"\operatorname"])
ACCENTS = {r"\hat": "\u0302", r"\widehat": "\u0302", r"\bar": "\u0304", r"\overline": "\u0304", r"\tilde": "\u0303"}
ACCENTS |= {r"\widetilde": "\u0303", r"\vec": "\u20d7", r"\dot": "\u0307"}
SUPERSCRIPTS = dict(zip("0123456789+−=()⊤Tijklmnt*′", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵀᵀⁱʲᵏˡᵐⁿᵗ*′", strict=True))
SUBSCRIPTS = dict(zip("0123456789+−=ijklmnprst", "₀₁₂₃₄₅₆₇₈₉₊₋₌ᵢⱼₖₗₘₙₚᵣₛₜ", strict=True))
COMMON_FRACTIONS = {("1", "2"): "½", ("1", "4"): "¼"}
TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|\s+|:=|.", re.DOTALL)


def to_unicode(latex: str) -> str:
    tokens = deque(TOKEN.findall(re.sub(r"\\(left|right)\.", "", latex)))
    atoms: list[Atom] = []
    while tokens:
        atoms += _atoms(tokens)
    return unicodedata.normalize("NFC", _spaced(atoms))


def _atoms(tokens: deque[str]) -> list[Atom]:
    """Read up to the brace that closes the current group."""
    atoms: list[Atom] = []
    while tokens and tokens[0] != "}":
        if tokens[0] in "^_":
            script = _script(tokens.popleft(), _argument(tokens))
            base = atoms.pop() if atoms else Atom("")
            is_spelt_out = script.startswith(("^", "_")) and not script.endswith(("}", ")"))
            atoms.append(Atom(base.text + script + "\0" * is_spelt_out, base.role))
        else:
            atoms += _next(tokens)
    if tokens:
        tokens.popleft()
    return atoms


def _argument(tokens: deque[str]) -> list[Atom]:
    while tokens and tokens[0].isspace():
        tokens.popleft()
    return _next(tokens) if tokens else []


def _verbatim(tokens: deque[str]) -> str:
    if not tokens or tokens.popleft() != "{":
        return ""
    words = []
    while tokens and (token := tokens.popleft()) != "}":
        words.append(token.lstrip("\\{"))
    return "".join(words)


def _next(tokens: deque[str]) -> list[Atom]:
    token = tokens.popleft()
    if token == "{":
        return _atoms(tokens)
    if token in ATOMS:
        return [ATOMS[token]]
    if token == r"\," and "".join(islice(tokens, 5)) == r" \mathrm{d}":
        return [Atom(" ")]
    if SILENT.fullmatch(token):
        return []
    if token in FONTS:
        atoms = _argument(tokens)
        return [Atom("𝟏")] if token == r"\mathbf" and atoms == [Atom("1")] else atoms
    if token in WORDS:
        words = _verbatim(tokens)
        return [Atom(words.strip(), Role.INFIX if words != words.strip() else Role.WORD)]
    if token in ACCENTS:
        return [Atom(_spaced(_argument(tokens)) + ACCENTS[token])]
    if token in (r"\frac", r"\dfrac", r"\tfrac"):
        return [_fraction(_argument(tokens), _argument(tokens))]
    if token == r"\sqrt":
        return [Atom("√" + _grouped(_argument(tokens)) + "\0")]
    if token == r"\binom":
        return [Atom(f"C({_spaced(_argument(tokens))}, {_spaced(_argument(tokens))})")]
    if token in (r"\begin", r"\end"):
        brackets = "{}" if _verbatim(tokens) == "cases" else "[]"
        return [Atom(brackets[0], Role.OPEN) if token == r"\begin" else Atom(brackets[1], Role.CLOSE)]
    if token == "&":
        return [Atom(",", Role.COMMA)]
    return [_command(token[1:]) if token.startswith("\\") else Atom(token)]


def _command(name: str) -> Atom:
    try:
        return Atom(unicodedata.lookup(f"GREEK {'CAPITAL' if name[:1].isupper() else 'SMALL'} LETTER {name}"))
    except KeyError:
        return Atom(name, Role.WORD)


def _script(mark: str, atoms: list[Atom]) -> str:
    tight = _spaced(atoms).replace(" ", "")
    small = SUPERSCRIPTS if mark == "^" else SUBSCRIPTS
    if all(character in small for character in tight):
        return "".join(small[character] for character in tight)
    if len(tight) == 1 or (tight.isalnum() and mark == "_"):
        return mark + tight
    return f"^({_spaced(atoms)})" if mark == "^" else f"_{{{tight}}}"


def _outside_brackets(atoms: list[Atom]) -> list[Atom]:
    """The atoms at the top level, each bracketed group standing as its opening bracket."""
    outside, depth = [], 0
    for atom in atoms:
        if depth == 0:
            outside.append(atom)
        depth = max(0, depth + (atom.role is Role.OPEN) - (atom.role is Role.CLOSE and atom.text != "!"))
    return outside


def _grouped(atoms: list[Atom]) -> str:
    text, outside = _spaced(atoms), _outside_brackets(atoms)
    is_single = len(outside) == 1 and outside[0].role is not Role.FRACTION
    return text if is_single or text.isdecimal() or (len(outside) == 2 and text[0] in "∂d") else f"({text})"


def _fraction(top: list[Atom], bottom: list[Atom]) -> Atom:
    if common := COMMON_FRACTIONS.get((_spaced(top), _spaced(bottom))):
        return Atom(common)
    is_product = all(atom.role not in (Role.INFIX, Role.FRACTION) for atom in _outside_brackets(top)[1:])
    is_product = is_product and not any(atom.role is Role.FRACTION or atom.text[:1] in "ΣΠ∫" for atom in top[:1])
    return Atom(f"{_spaced(top) if is_product else _grouped(top)}/{_grouped(bottom)}", Role.FRACTION)


def _spaced(atoms: list[Atom]) -> str:
    """A NUL ends an atom such as S_w or √x, which must not run into a letter that follows."""
    edge = Atom("", Role.OPEN)
    text = ""
    for before, atom, after in zip([edge, *atoms], atoms, [*atoms[1:], Atom("", Role.CLOSE)], strict=False):
        starts = before.role in (Role.OPEN, Role.INFIX, Role.COMMA)
        ends = after.role in (Role.CLOSE, Role.INFIX, Role.COMMA)
        match atom.role:
            case Role.INFIX if not (starts and atom.text in "+−±"):
                text += f" {atom.text} "
            case Role.COMMA:
                text += f"{atom.text} "
            case Role.WORD:
                is_call = after.role is Role.OPEN and after.text in "([" and atom.text[:1].isascii()
                text += " " * (not starts) + atom.text + " " * (not ends and not is_call)
            case Role.FRACTION if not (starts and ends):
                text += f"({atom.text})"
            case _:
                text += atom.text + " " * (atom.text.endswith("\0") and not ends and after.text not in ("(", "["))
    return re.sub(r" +", " ", text.replace("\0", "")).strip()
