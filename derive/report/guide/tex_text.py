"""Text that stays text in LaTeX, in the fonts that every TeX installation has."""

from __future__ import annotations

import re
import unicodedata

from derive.language.printing.unicode import ATOMS

SPELLINGS = {
    **{sign: "\\" + sign for sign in "#%&"},
    **{sign: rf"\ensuremath{{{sign}}}" for sign in "<>|"},
    **{sign: rf"\texttt{{\char{ord(sign)}}}" for sign in '\\{}_^~"$'},
    "“": "``",
    "”": "''",
    "‘": "`",
    "’": "'",
    "–": "--",
    "—": "---",
    "…": r"\dots{}",
    "\u00a0": "~",
}
# Whatever a formula prints as in Unicode can be read back, and a few more.
MATH_SPELLINGS = {atom.text: token for token, atom in ATOMS.items() if not atom.text.isascii()}
MATH_SPELLINGS |= {"½": r"\frac12", "²": "^2", "³": "^3", "ᵀ": r"^\top", "‖": r"\|", "√": r"\surd", "Σ": r"\Sigma"}
GREEK = "αβγδεζηθικμνξπρστυφχψωΓΔΘΞΠΣΦΨΩ"
ACCENTED = "áàâäéèêëíïóôöúüñç"
# pdflatex has no Chinese, and would drop it without a word.
CHINESE = re.compile(r"[\u3400-\u9fff]+")


def escaped(text: str) -> str:
    return "".join(SPELLINGS.get(character) or _spelt(character) for character in CHINESE.sub("[Chinese]", text))


def verbatim(text: str) -> str:
    """For a typewriter font, which has all of ASCII. A line may break at any space or backslash."""

    def typed(character: str) -> str:
        if character == " ":
            return r"\ "
        if character.isascii() and character.isprintable() and not character.isalnum():
            return r"\allowbreak" * (character in "\\=+(") + rf"\char{ord(character)}{{}}"
        return escaped(character)

    return "".join(map(typed, CHINESE.sub("[Chinese]", text)))


def bookmark(title: str) -> str:
    """A title without the markup of its mathematics, which a PDF's outline cannot hold."""
    return re.sub(r"[$\\{}^_]", "", title)


def _spelt(character: str) -> str:
    if character.isspace():
        return " "
    if (character.isascii() and character.isprintable()) or character in ACCENTED:
        return character
    if character in MATH_SPELLINGS:
        return rf"\ensuremath{{{MATH_SPELLINGS[character]}}}"
    if character in GREEK:
        name = unicodedata.name(character).split()[-1]
        return rf"\ensuremath{{\{name.capitalize() if character.isupper() else name.lower()}}}"
    simpler = unicodedata.normalize("NFKC", character)  # full-width punctuation, raised and lowered letters
    return escaped(simpler) if simpler != character else f"[U+{ord(character):04X}]"
