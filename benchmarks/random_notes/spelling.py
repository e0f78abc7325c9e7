"""One author's way of typing formulas. Brackets are left out only where no reader could be in doubt."""

from __future__ import annotations

import re
from enum import IntEnum
from random import Random

from benchmarks.random_notes.terms import SCALAR, Term

_LETTERS = {
    "scalar": r"a b c r s t \alpha \beta \gamma \lambda \eta \tau \rho \kappa \omega",
    "vector": r"x y z u v w q h \theta \mu \phi \xi \psi",
    "matrix": r"A B C D M U V W X Y Z K G H S \Phi \Lambda \Omega",
}
# In a spelling, # is the argument, and @ is the variable of a derivative.
_SPELLINGS = {
    "transpose": [*["^T"] * 3, r"^\top", r"^{\top}", "^{T}", r"^\mathrm{T}", r"^{\mathsf{T}}", r"^\intercal", r"\tran"],
    "trace": ["tr", "Tr", r"\mathrm{tr}", r"\text{Tr}", r"\operatorname{tr}", r"\operatorname{trace}", r"\tr"],
    "det": [r"\det(#)", r"\det\left(#\right)", r"\mathrm{det}(#)", r"\left|#\right|", "|#|", r"\lvert #\rvert"],
    "norm": [r"\|#\|", r"\left\|#\right\|", "||#||", r"\lVert #\rVert", r"\Vert #\Vert", r"\norm{#}"],
    "two": ["", "_2", "_{2}"],
    "inner": [r"\langle #\rangle", r"\left\langle #\right\rangle"],
    "brackets": ["(#)", "(#)", r"\left(#\right)", r"\left( # \right)", r"\big(#\big)", r"\Bigl(#\Bigr)"],
    "times": [" ", " ", " ", r"\,", r" \cdot ", r" \times ", " * "],
    "fraction": [r"\frac", r"\frac", r"\dfrac", r"\tfrac"],
    "exp": [r"\exp", r"\exp", "exp", "e", r"\mathrm{e}"],
    "log": [r"\log", r"\ln", "log", "ln"],
    "gradient": [r"\nabla_{@}#", r"\frac{\partial}{\partial @}#", r"\frac{\partial #}{\partial @}"],
    "derivative": [
        r"\frac{d}{d@}#",
        r"\frac{\mathrm{d}}{\mathrm{d}@}#",
        r"\frac{\partial #}{\partial @}",
        r"\partial_{@}#",
    ],
    "sample": ["_#", "_{#}", "^{(#)}"],
    "comma": ["", "", ","],
    "sum": [r"\sum", r"\sum", r"\sum\limits", r"\displaystyle\sum"],
    "bold": [*["#"] * 4, r"\mathbf{#}", r"\boldsymbol{#}", r"\bm{#}", r"\mathbf #"],
    "identity": ["I", "I", "I_#"],
    "entrywise": [r"\odot", r"\circ"],
    "largest eigenvalue": [r"\lambda_{\max}", r"\lambda_\max", r"\lambda_{\mathrm{max}}", r"\lambda_{\text{max}}"],
    "spectral norm": ["_2", "_{2}", r"_{\mathrm{op}}", r"\sigma_{\max}"],
    "nuclear norm": ["_*", "_{*}", r"_\ast"],
    "root": ["^{1/2}", r"^{\frac{1}{2}}", r"^{\frac12}"],
    "vec": [r"\operatorname{vec}", r"\mathrm{vec}", r"\text{vec}"],
    "<=": [r"\le", r"\leq", "≤"],
    ">=": [r"\ge", r"\geq", "≥"],
    "minus": ["-", "-", "-", "-", "−"],
    "space": [" ", " ", ""],
}
MACROS = {
    r"\tran": r"\newcommand{\tran}{^{\top}}",
    r"\tr": r"\DeclareMathOperator{\tr}{tr}",
    r"\norm": r"\def\norm#1{\left\lVert #1 \right\rVert}",
}


class Binds(IntEnum):
    SUM = 0
    OPEN = 1  # a product that ends in a sum or a derivative, which would take in a later factor
    PRODUCT = 2
    SCRIPTED = 3
    ATOM = 4


def kind_of(symbol: Term) -> str:
    return "scalar" if symbol.shape == SCALAR else "vector" if symbol.shape[1] == "1" else "matrix"


class Hand:
    def __init__(self, random: Random) -> None:
        self._habits = {idea: random.choice(spellings) for idea, spellings in _SPELLINGS.items()}
        self._unused = {kind: random.sample(row.split(), len(row.split())) for kind, row in _LETTERS.items()}
        self._letters: dict[Term, str] = {}

    def write(self, term: Term, at_least: Binds = Binds.SUM) -> str:
        text, binds = self._written(term)
        return text if binds >= at_least else self._spelt("brackets", text)

    def sample(self, family: Term, index: str) -> str:
        return self.write(family) + self._spelt("sample", index)

    def comparison(self, sign: str) -> str:
        return self._habits.get(sign, sign)

    def _spelt(self, idea: str, argument: str) -> str:
        return self._habits[idea].replace("#", argument)

    def _bracketed(self, term: Term) -> str:
        return self._spelt("brackets", self.write(term))

    def _letter(self, symbol: Term) -> str:
        if symbol not in self._letters:
            self._letters[symbol] = self._unused[kind_of(symbol)].pop()
        return self._letters[symbol]

    def _written(self, term: Term) -> tuple[str, Binds]:
        habits, parts, label = self._habits, term.parts, term.label
        match term.operation:
            case "symbol":
                return self._letter(term) if term.shape == SCALAR else self._spelt(
                    "bold", self._letter(term)
                ), Binds.ATOM
            case "number":
                return str(label), Binds.ATOM
            case "identity":
                return self._spelt("identity", term.shape[0]).replace("I", self._spelt("bold", "I")), Binds.ATOM
            case "sample":
                return self.sample(parts[0], label), Binds.SCRIPTED if "^" in habits["sample"] else Binds.ATOM
            case "entry":
                return f"{self._letter(parts[0])}_{{{habits['comma'].join(label)}}}", Binds.ATOM
            case "add" | "subtract":
                sign = "+" if term.operation == "add" else habits["minus"]
                return habits["space"].join([self.write(parts[0]), sign, self.write(parts[1], Binds.OPEN)]), Binds.SUM
            case "negate":
                return habits["minus"] + self.write(parts[0], Binds.OPEN), Binds.SUM
            case "scale" | "multiply":
                return self._product(term)
            case "entrywise":
                return f" {habits['entrywise']} ".join(self.write(part, Binds.SCRIPTED) for part in parts), Binds.SUM
            case "kronecker":
                return r" \otimes ".join(self.write(part, Binds.SCRIPTED) for part in parts), Binds.SUM
            case "root":
                return self.write(parts[0], Binds.ATOM) + habits["root"], Binds.SCRIPTED
            case "counter":
                return "k", Binds.ATOM
            case "raised":
                return f"{self.write(parts[0], Binds.ATOM)}^{{{self.write(parts[1])}}}", Binds.SCRIPTED
            case "series":
                return rf"{habits['sum']}_{{k=1}}^{{\infty}} {self.write(parts[0], Binds.OPEN)}", Binds.OPEN
            case "divide":
                return f"{habits['fraction']}{{{self.write(parts[0])}}}{{{self.write(parts[1])}}}", Binds.SCRIPTED
            case "power":
                return self.write(parts[0], Binds.ATOM) + (
                    f"^{label}" if label > 0 else f"^{{{label}}}"
                ), Binds.SCRIPTED
            case "transpose":
                return self.write(parts[0], Binds.ATOM) + habits["transpose"], Binds.SCRIPTED
            case "sum" | "product":
                sign = habits["sum"].replace("sum", "sum" if term.operation == "sum" else "prod")
                return f"{sign}_{{{label[0]}=1}}^{label[1]} {self.write(parts[0], Binds.OPEN)}", Binds.OPEN
            case "gradient":
                spelling = habits["derivative" if label.shape == SCALAR else "gradient"]
                return spelling.replace("@", self.write(label)).replace("#", self._bracketed(parts[0])), Binds.OPEN
        return self._function(term), Binds.SCRIPTED

    def _product(self, term: Term) -> tuple[str, Binds]:
        left, right = term.parts
        # A product of matrices that is 1×1 keeps its brackets beside a matrix, whose shape it would not fit.
        is_inner = term.operation == "scale" and term.shape != SCALAR and _has_matrix_product(left)
        is_scaled_inner = term.operation == "multiply" and right.operation == "scale"
        first = self.write(left, Binds.ATOM if is_inner else Binds.PRODUCT)
        second = self.write(right, Binds.ATOM if is_scaled_inner else Binds.OPEN)
        times = self._habits["times"] if term.shape == right.shape == SCALAR else " "
        if second[0].isdigit() or (first[-1].isdigit() and re.match(r"\\.?frac", second)):
            times = r" \cdot "
        is_open = self._written(right)[1] is Binds.OPEN and not is_scaled_inner
        return first + times + second, Binds.OPEN if is_open else Binds.PRODUCT

    def _function(self, term: Term) -> str:
        habits, argument = self._habits, term.parts[0]
        match term.operation:
            case "det":
                return self._spelt("det", self.write(argument))
            case "norm" | "squared norm":
                which = habits["two"] if kind_of(argument) == "vector" else "_F"
                return self._spelt("norm", self.write(argument)) + which + "^2" * (term.operation != "norm")
            case "spectral norm" | "nuclear norm" if habits[term.operation].startswith("_"):
                return self._spelt("norm", self.write(argument)) + habits[term.operation]
            case "least eigenvalue":
                return habits["largest eigenvalue"].replace("max", "min") + self._bracketed(argument)
            case "abs":
                return rf"\left|{self.write(argument)}\right|"
            case "inner":
                return self._spelt("inner", ", ".join(map(self.write, term.parts)))
            case "sqrt":
                return rf"\sqrt{{{self.write(argument)}}}"
            case "exp" if "exp" not in habits["exp"]:
                return f"{habits['exp']}^{{{self.write(argument)}}}"
        return habits.get(term.operation, f"\\{term.operation}") + self._bracketed(argument)


def _has_matrix_product(term: Term) -> bool:
    return term.operation == "multiply" or (term.operation == "scale" and any(map(_has_matrix_product, term.parts)))
