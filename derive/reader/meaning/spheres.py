"""The largest and least values of a linear or quadratic form over the unit vectors."""

from __future__ import annotations

from derive.language import build
from derive.language.calculus import At, Derivative
from derive.language.expr import ONE, Expr, Symbol
from derive.language.matrices import Norm
from derive.reader.meaning import symbols
from derive.reader.meaning.degrees import degree
from derive.reader.meaning.world import Binding, World
from derive.reader.syntax.tree import Tree


def _vector_of(length: Tree) -> Tree | None:
    """The x of ‖x‖, ‖x‖² and xᵀx."""
    length = length.core.parts[0] if length.core.kind == "pow" and length.core.parts[1].key == "2" else length.core
    if length.kind == "bars" and length.text == "‖" and length.parts[1].key in ("list()", "list(2)"):
        return length.parts[0] if length.parts[0].kind == "name" else None
    is_square = length.kind == "mul" and [part.key for part in length.parts] == [
        f"transpose({length.parts[-1].key})",
        length.parts[-1].key,
    ]
    return length.parts[-1] if is_square and length.parts[-1].kind == "name" else None


def optimum(world: World, tree: Tree) -> Expr | None:
    body, below = tree.parts[0].core, tree.parts[1].parts
    is_constrained = bool(below) and below[-1].kind == "relation" and below[0].letters <= below[-1].letters
    if "arg" in tree.text or not is_constrained:
        return None
    sign, (left, right) = below[-1].text, below[-1].parts
    name = _vector_of(left) if sign in ("=", "<=") and right.key == "1" and len(below) < 3 else None
    if sign == "!=" and right.key in ("0", r"\mathbf{0}") and body.kind == "div" and len(below) == 1:
        length = body.parts[1].core  # a Rayleigh quotient
        name = left if (found := _vector_of(length)) and found.key == left.key and length.kind != "bars" else None
        body = body.parts[0]
    if name is None:
        return None
    world.learn("rank", name.text, value=1)
    x = symbols.bound_variable(world, name)
    with world.binding({name.key: Binding(x)}):
        value = world.value(body)
    if not value.is_scalar or x.shape[1] != ONE or x.is_scalar:
        return None
    if isinstance(value, Norm) and value.order == "2" and tree.text == "max" and sign != "!=":
        is_linear = value.operand.shape[1] == ONE and degree(value.operand, (x,), is_exact=True) == 1
        return build.spectral_norm(_at_zero(Derivative(value.operand, x), x)) if is_linear else None
    order = degree(value, (x,), is_exact=True)
    if order == 1 and sign != "!=":
        return Norm(_at_zero(Derivative(value, x), x)) * (1 if tree.text == "max" else -1)
    if order == 2 and sign != "<=":
        extreme = build.largest_eigenvalue if tree.text == "max" else build.smallest_eigenvalue
        return extreme(_at_zero(build.hessian(value, x), x) / 2)
    return None


def _at_zero(value: Expr, x: Symbol) -> Expr:
    return At(value, (x,), (build.zeros(x.shape[0]),))
