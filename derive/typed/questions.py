"""What `diff` is asked, read as it was meant or refused."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial, reduce

from derive.language.build import ones
from derive.language.calculus import Arbitrary
from derive.language.definitions import rewritten
from derive.language.expr import ONE, Expr, Mul, Number, Pow, Symbol, describe
from derive.language.matrices import Hadamard, Norm, size_product
from derive.language.node import Node
from derive.language.printing import text, to_unicode
from derive.language.spectra import SingularValue
from derive.reader.expressions import CannotRead, Function, IllFormed, blaming, quoted, read_function
from derive.typed.calls import GREEK, MEAN, TOTAL
from derive.typed.rewriting import explicit

LARGEST_ENTRYWISE_POWER = 8
_RANKED = re.compile(r"((?:[^\s,]+(?:, *| and ))*[^\s,:]+):? (?:is |are )?(?:an? )?(?:[\w-]+ )?(scalar|vector|matri)")
_RANKS = {"scalar": 0, "vector": 1, "matri": 2}
_NORM_END = r"(?:\|\||\\\||‖|\\[rl]?Vert ?)"


def read_question(formula: str, variable: str, declarations: Sequence[str] = ()) -> Function:
    """Raises `CannotRead`, whose message names the part at fault."""
    others = " ".join([variable, *declarations])
    rewrite = partial(
        explicit,
        is_label=partial(_is_label, formula, variable, others),
        declared=re.findall(r"(\w+)\([^()]*\) *:?=", " ".join([formula, *declarations])),
        primed=re.findall(r"\w+'", " ".join([variable, *(each for each in declarations if "=" not in each)])),
    )
    with blaming("the formula"):
        body = rewrite(formula)
    with blaming(f"the variable {quoted(variable)}"):
        by = rewrite(variable)
    told = []
    for each in declarations:
        with blaming(f"the declaration {quoted(each)}"):
            told.append(rewrite(each) if re.search("[=<>]", each) else each)
    function = read_function(body, by, told)
    everything = " ".join([body, *told])
    with blaming("the formula"):
        value = rewritten(function.body, _with_totals)
        if ".^" in formula + others:
            value = rewritten(value, partial(_entrywise, is_mixed=bool(re.search(r"(?<!\.)\^|\*\*", formula))))
        _require_clear_norms(value, everything)
        for declaration in declarations:
            _require_rank(value, declaration)
    facts = tuple(rewritten(fact, _with_totals) for fact in function.assumptions)
    return replace(function, body=value, assumptions=facts)


def _is_label(formula: str, variable: str, others: str, base: str, inside: str) -> bool:
    """x^(i) is sample i, and so is whatever --wrt or --let spells so. Of the variable itself, x^(2) is the square."""
    is_counted = re.search(rf"(?:sum|prod|[ΣΠ∑∏])_[{{(]?{re.escape(inside)}\b", formula)
    if is_counted or inside in "ij" or re.search(rf"\^\{{?\({re.escape(inside)}\)", others):
        return True
    name = variable.strip().lstrip("\\")
    if name in (base.lstrip("\\"), inside) or (base.lstrip("\\") not in GREEK and name == base[-1]):
        return False
    raise CannotRead(f"{base}^({inside}) may be a power or a label; write {base}^{inside} or {base}^{{({inside})}}")


def _with_totals(part: Node) -> Node:
    match part:
        case Arbitrary(name, (operand,)) if to_unicode(name) in (TOTAL, MEAN):
            rows, columns = operand.shape
            factors = (*[ones(rows).T] * (rows != ONE), operand, *[ones(columns)] * (columns != ONE))
            total = Mul(factors) if len(factors) > 1 else operand
            return total if to_unicode(name) == TOTAL else total / size_product(rows, columns)
    return part


def _entrywise(part: Node, *, is_mixed: bool) -> Node:
    """The language's power of a square matrix is the matrix power."""
    if not isinstance(part, Pow) or part.is_scalar or not part.is_square:
        return part
    power = part.exponent.value if isinstance(part.exponent, Number) else 0
    if is_mixed or power not in range(1, LARGEST_ENTRYWISE_POWER + 1):
        raise CannotRead(f"it is unclear whether {text(part)} is a matrix power; write A .* A or A * A")
    return reduce(Hadamard, [part.base] * int(power))


def _require_clear_norms(body: Expr, typed: str) -> None:
    """Of a matrix, ‖W‖₂ is the largest singular value in mathematics and NumPy, and Frobenius's in many papers."""
    norms = {part for part in body.walk() if isinstance(part, Norm) and part.order == "2"}
    of_matrices = sum(ONE not in norm.operand.shape for norm in norms)
    is_open = of_matrices > len(re.findall(_NORM_END + r"_\W*(?:\\\w+\{)?F", typed))
    if is_open or any(isinstance(part, SingularValue) for part in body.walk()):
        if re.search(_NORM_END + r"(?:\^\{?\w\}?)?(?:_\{?2|₂)", typed):
            raise CannotRead("the 2-norm of a matrix is the spectral norm or the Frobenius norm; write _{op} or _F")


def _require_rank(body: Expr, declaration: str) -> None:
    """Shapes are inferred from use, which must not overrule what the user said."""
    if not (found := _RANKED.match(declaration.replace("$", "").strip())):
        return
    names = {to_unicode("\\" * (name in GREEK) + name) for name in re.split(r", *| and ", found[1])}
    for symbol in sorted(body.free_symbols, key=lambda symbol: symbol.name):
        if to_unicode(symbol.name) in names and _rank(symbol) != _RANKS[found[2]]:
            hint = f"; to add it to each entry, write {text(symbol)} * vector(1)" * (found[2] == "scalar")
            raise IllFormed(
                f"{quoted(declaration)} was declared, but {text(symbol)} fits only as a {describe(symbol)}{hint}"
            )


def _rank(symbol: Symbol) -> int:
    return sum(size != ONE for size in symbol.shape)
