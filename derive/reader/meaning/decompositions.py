"""What naming a decomposition says of its factors, as in "let X = UΣVᵀ be the thin SVD"."""

from __future__ import annotations

import re

from derive.language.statements import Quality
from derive.reader.prose.cues import words
from derive.reader.prose.lexicon import INLINE, Trait
from derive.reader.syntax.tree import Tree

_SINGULAR = words("SVD|singular value decomposition", "奇异值分解")
_ANY = words(r"\w*decomposition|factori[sz]ation", "分解")
_THIN = words("thin|reduced|compact|economy( size)?", "紧|瘦|精简")
_EIGEN = words("(eigen ?|eigen|eigenvalue |spectral )decomposition", "特征值?分解|谱分解")
_EIGENPAIR = (
    r"^[^\w@]*((let|suppose|assume)( that)? )?@ (is|be) (an?|the) (unit )?eigen{} of @,? {} (the |an )?eigen{} @$"
)
_EIGENPAIRS = {
    (first, "matrix", last): re.compile(
        _EIGENPAIR.format(first, "(with|associated with|for)", last).replace(" ", r"\s+").replace("@", INLINE), re.I
    )
    for first, last in (("value", "vector"), ("vector", "value"))
}


def eigenpair(clause: str) -> tuple[str, ...] | None:
    """What the last three formulas are, where the clause says only that they are an eigenpair of a matrix."""
    return next((roles for roles, pattern in _EIGENPAIRS.items() if pattern.search(clause)), None)


def qualities(product: Tree, prose: str) -> list[tuple[Tree, Quality | Trait]]:
    """Each factor with each of its qualities. Those of a decomposition that is not modelled are only described."""
    found = _of_three(product, prose) if product.kind == "mul" and len(product.parts) == 3 else []
    is_unknown = not found and product.kind == "mul" and _ANY.search(prose)
    return [(name, Trait.DESCRIBED) for name in product.names] if is_unknown else found


def _of_three(product: Tree, prose: str) -> list[tuple[Tree, Quality | Trait]]:
    if product.parts[2].kind != "transpose":
        return []
    left, values, right = *product.parts[:2], product.parts[2].parts[0]
    if not all(factor.kind == "name" for factor in (left, values, right)):
        return []
    if left.key == right.key and _EIGEN.search(prose):
        return [(left, Quality.ORTHONORMAL), (left, Trait.SQUARE), (values, Quality.DIAGONAL)]
    if not _SINGULAR.search(prose):
        return []
    found: list[tuple[Tree, Quality | Trait]] = [(left, Quality.ORTHONORMAL), (right, Quality.ORTHONORMAL)]
    found += [(values, quality) for quality in (Quality.DIAGONAL, Quality.DESCENDING, Quality.NONNEGATIVE)]
    found += [(left, Trait.FACTOR), (right, Trait.FACTOR)]  # one of the two is square
    # In the full form U and V are square and Σ is not, so a link that fails for the thin one may be right.
    return found + ([] if _THIN.search(prose) else [(factor, Trait.DESCRIBED) for factor in (left, values, right)])
