"""The meaning of each kind of tree."""

from __future__ import annotations

from derive.language.expr import Expr
from derive.reader.meaning import (
    algebra,
    calculus,
    functions,
    information,
    limits,
    moments,
    names,
    outcomes,
    powers,
    probability,
    shorthand,
    spectra,
    stand_ins,
    sums,
)
from derive.reader.meaning.world import Rule, World
from derive.reader.reading import Unreadable
from derive.reader.syntax.tree import Tree


def _refuse(cause: str) -> Rule:
    def rule(world: World, tree: Tree) -> Expr:
        raise Unreadable(cause)

    return rule


def _unread(world: World, tree: Tree) -> Expr:
    raise Unreadable(tree.parts[0].text)


RULES: dict[str, Rule] = {
    "number": algebra.number,
    "name": names.name,
    "group": algebra.group,
    "add": algebra.add,
    "neg": algebra.negative,
    "mul": algebra.multiply,
    "div": algebra.divide,
    "pow": powers.power,
    "transpose": powers.transpose,
    "factorial": algebra.factorial,
    "bars": algebra.bars,
    "entry": algebra.entry,
    "grid": algebra.grid,
    "tuple": algebra.listed,
    "stack": algebra.stack,
    "cases": algebra.cases,
    "at": algebra.evaluated,
    "function": functions.function,
    "call": functions.call,
    "reduction": sums.reduction,
    "derivative": calculus.derivative,
    "differential": shorthand.differential,
    "between": limits.between,
    "integral": limits.integral,
    "limit": limits.limit,
    "optimum": limits.optimum,
    "expectation": moments.expectation,
    "unread": _unread,
    "joint": probability.joint,
    "spectrum": spectra.listed,
    "set": _refuse("a set stands where a value is expected"),
    "relation": _refuse("a relation stands where a value is expected"),
    "span": _refuse("a range stands where a value is expected"),
    "dots": _refuse("the pattern that the dots stand for is not clear"),
    "label": _refuse("a subscript or a limit is not read"),
    "list": _refuse("a list stands where a value is expected"),
}


def _sealed(rule: Rule) -> Rule:
    """Nothing under a derivative or a mean may have a stand-in, which would pass for a constant."""

    def sealed(world: World, tree: Tree) -> Expr:
        is_open = (tree.kind == "function" and tree.text not in ("variance", "covariance")) or (
            tree.kind == "call" and not tree.parts[0].text.endswith("'") and not tree.parts[0].raised
        )
        world.sealed += not is_open
        try:
            return rule(world, tree)
        finally:
            world.sealed -= not is_open

    return sealed


def _or_else(rule: Rule, general: Rule) -> Rule:
    def lenient(world: World, tree: Tree) -> Expr:
        try:
            return rule(world, tree)
        except Unreadable as problem:
            if world.outdated or world.sealed or world.effort.is_spent:
                raise
            world.unread.append(str(problem))
            return general(world, tree)

    return lenient


def _folded_call(world: World, tree: Tree) -> Expr:
    is_read = algebra.is_product(world, tree) or probability.is_density(world, tree) or functions.is_known(tree)
    is_read = is_read or information.is_measure(world, tree)
    return (
        functions.call(world, tree)
        if is_read and not tree.parts[0].text.endswith("'")
        else stand_ins.stand_in(world, tree)
    )


def _integral(world: World, tree: Tree) -> Expr:
    """One over all the values of a density that has no formula is a sum over any outcomes."""
    parts = (tree.parts[0], *(world.setting.trees if world.knows("probabilities") else ()))
    is_general = any(outcomes.has_unknown_function(world, part) for part in parts)
    return outcomes.integral(world, tree) if is_general and outcomes.is_whole(tree) else limits.integral(world, tree)


def _with_stand_ins(rules: dict[str, Rule]) -> dict[str, Rule]:
    no_values = ("number", "group", "neg", "differential", "set", "relation", "span", "dots", "label", "list")
    return {kind: rule if kind in no_values else _or_else(rule, stand_ins.stand_in) for kind, rule in rules.items()}


_GENERAL = {"reduction": outcomes.reduction, "integral": outcomes.integral, "optimum": outcomes.optimum}
_SEALED = {kind: _sealed(RULES[kind]) for kind in ("derivative", "differential", "function", "call")}
_EXPECTATION = {"expectation": _or_else(moments.expectation, moments.weighted_mean)}

# What is not read gets a stand-in that could be anything, so a link that still holds is true whatever it means.
LENIENT = _with_stand_ins(
    RULES
    | _SEALED
    | _EXPECTATION
    | {kind: _or_else(RULES[kind], general) for kind, general in _GENERAL.items()}
    | {"integral": _or_else(_integral, outcomes.integral)}
)
# So does whatever is dear to work out. Most steps only move such parts about.
ABSTRACT = _with_stand_ins(
    RULES
    | _SEALED
    | _GENERAL
    | {"reduction": _or_else(sums.reduction, outcomes.reduction), "expectation": moments.weighted_mean}
    | {"call": _folded_call, "derivative": stand_ins.stand_in, "limit": stand_ins.stand_in}
)
