"""Calls: of known functions, of those that the note defines, and of those that it leaves arbitrary."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce
from operator import mul

from derive.language import build
from derive.language.calculus import Arbitrary
from derive.language.expr import ONE, Expr, Inverse, Mul, as_expr
from derive.language.matrices import FUNCTIONS, Apply, Determinant, Diag, Trace
from derive.language.statements import Quality
from derive.language.stops import stop_gradient
from derive.reader.meaning import (
    adjoints,
    algebra,
    calculus,
    definitions,
    densities,
    facts,
    indices,
    information,
    laws,
    moments,
    paths,
    probability,
    processes,
    spectra,
    symbols,
    variables,
)
from derive.reader.meaning.world import World
from derive.reader.prose.cues import Cue
from derive.reader.prose.lexicon import Trait
from derive.reader.reading import Standing, Unreadable
from derive.reader.syntax import dots, grids
from derive.reader.syntax.tree import Tree, letter, mul_of, over

_INDICATORS = ("I", r"\mathbb{I}", r"\mathbb{1}", r"\mathbf{1}", r"\delta")
_AXIS = re.compile(r"(?:\b|(?<=[按每逐]))(row|column|行|列)(?=s?\b(?! vector)|wise|(?<=[行列]))", re.IGNORECASE)


def _total(vector: Expr) -> Expr:
    return build.ones(vector.shape[0]).T * vector


def _softmax(world: World, logits: Expr) -> Expr:
    """Of a matrix it goes row by row, as in attention, unless the prose speaks of columns alone."""
    rows, columns = logits.shape
    weights = build.exp(logits)
    if ONE in logits.shape:
        return weights / (_total(weights) if columns == ONE else weights * build.ones(columns))
    said = {word.lower() for word in _AXIS.findall(world.context.around)}
    by_columns = bool(said) and said <= {"column", "列"}
    other = f"softmax taken {'row by row' if by_columns else 'column by column'}"
    if by_columns != world.instead(other, Standing.DOUBTFUL):
        return weights / Mul((build.ones(rows), build.ones(rows).T, weights))
    return weights / Mul((weights, build.ones(columns), build.ones(columns).T))


# Functions that are written in terms of the language's own.
_DERIVED: dict[str, Callable[..., Expr]] = {
    "ln": build.log,
    "lg": lambda x: build.log(x) / build.log(10),
    "lb": lambda x: build.log(x) / build.log(2),
    "trace": lambda x: x if x.is_scalar else Trace(x),
    "det": lambda x: x if x.is_scalar else Determinant(x),
    "expm": lambda x: build.exp(x) if x.is_scalar else build.expm(x),
    "logdet": lambda x: build.log(Determinant(x)),
    "cot": lambda x: Apply("cos", (x,)) / Apply("sin", (x,)),
    "sec": lambda x: 1 / Apply("cos", (x,)),
    "csc": lambda x: 1 / Apply("sin", (x,)),
    "sech": lambda x: 1 / Apply("cosh", (x,)),
    "pseudoinverse": lambda x: Inverse(x.T * x) * x.T,
}
# Names that mean these functions of one argument unless the note defines them.
_CUSTOMARY: dict[str, Callable[[Expr], Expr]] = {
    "sigmoid": build.sigmoid,
    "softplus": lambda x: build.log(1 + build.exp(x)),
    "logit": lambda x: build.log(x / (1 - x)),
    "relu": lambda x: build.maximum(0, x),
    "vec": build.vec,
    "logsumexp": lambda x: build.log(_total(build.exp(x))),
    r"\Gamma": build.gamma,
}
# What makes an arbitrary function take only the values that the note declares.
_RANGES: dict[Quality, Callable[[Expr], Expr]] = {
    Quality.SIGN: lambda x: 2 * build.maximum(0, build.sign(x)) - 1 if x.is_scalar else x,
    Quality.BINARY: lambda x: build.maximum(0, build.sign(x)),
    Quality.PROBABILITY: build.sigmoid,
    Quality.POSITIVE: build.exp,
}


def function(world: World, tree: Tree) -> Expr:
    name, below, arguments = tree.text, tree.parts[0].parts, tree.parts[1:]
    if name in ("variance", "covariance"):
        return moments.covariance(world, tree)
    if name == "binomial":
        whole, chosen = (indices.count(world, argument) for argument in arguments)
        if chosen.free_symbols and tree.letters.isdisjoint(world.bindings):
            world.assume(chosen <= whole)
        return build.binomial(whole, chosen)
    if name == "diag" and len(arguments) > 1:
        return Diag(world.value(grids.matrix([[argument] for argument in arguments])))
    values = [world.value(argument) for argument in arguments]
    if name in ("max", "min") and len(values) > 1:
        return reduce(lambda left, right: Apply(name, (left, right)), values)
    if name == "inner":
        left, right = values
        return left * right if left.is_scalar else left.T * right if left.shape[1] == ONE else Trace(left.T * right)
    if len(values) != 1 or name not in {*FUNCTIONS, *_DERIVED, "diag"} or name in ("max", "min"):
        raise Unreadable(f"{name} of {len(values)} argument(s) is not read")
    (value,) = values
    if name == "exp" and ONE not in value.shape and value.is_square:
        is_entrywise = bool(Cue.ENTRY_BY_ENTRY.within(world.context.around))
        if is_entrywise == world.instead(
            f"exp {'the matrix exponential' if is_entrywise else 'taken entry by entry'}", Standing.DOUBTFUL
        ):
            return build.expm(value)
    elif name in ("exp", "log", "ln", "sqrt", "sin", "cos", "sinh", "cosh") and ONE not in value.shape:
        world.doubts.append(f"{name} of a matrix is taken entry by entry")
    if name == "pseudoinverse":
        world.doubts.append("the pseudoinverse is taken to be that of a matrix of full column rank")
    if name in ("sin", "cos", "tan") and arguments[0].core.key.isdigit() and int(arguments[0].core.key) >= 10:
        value = value * build.pi / 180 if world.instead("angles in degrees", Standing.DOUBTFUL) else value
    if name == "log":
        return _logarithm(world, value, below)
    if name == "diag":
        return Diag(value.T if value.shape[0] == ONE else value)
    return _DERIVED[name](value) if name in _DERIVED else Apply(name, (value,))


def _logarithm(world: World, value: Expr, below: tuple[Tree, ...]) -> Expr:
    if below:
        return build.log(value) if below[0].key == "e" else build.log(value) / build.log(world.value(below[0]))
    if not value.free_symbols or Cue.OTHER_BASE.within(f"{world.context.heading} {world.context.around}"):
        standing = Standing.DOUBTFUL if world.scope.unread_words(letter("log")) else Standing.ORDINARY
        for base in (2, 10):
            if world.instead(f"log to base {base}", standing):
                return build.log(value) / build.log(base)
    said = world.scope.conventions.get(Cue.STATED_BASE.name)
    is_natural = said is None or world.custom("log to base e", contested=True)
    return build.log(value) if is_natural else build.log(value) / build.log(2)


def is_known(call: Tree) -> bool:
    """Whether it is an indicator or a divergence, which are no functions of their arguments' values."""
    return call.parts[0].text in (*_INDICATORS, *adjoints.STOPS) or variables.is_divergence(call.parts[0])


def call(world: World, tree: Tree) -> Expr:
    name, arguments = tree.parts[0], tree.parts[1:]
    if (bound := world.bindings.get(name.key)) and bound.tree and bound.tree.kind == "name" and len(arguments) == 1:
        if world.scope.role(name) != "value" and arguments[0].kind == "name":  # the h of a risk R(h) is a function
            with world.binding({}, hiding=name.key):
                return call(world, replace(tree, parts=(bound.tree, *arguments)))
    if information.is_measure(world, tree):
        return information.measure(world, tree)
    is_density = probability.is_density(world, tree)
    if is_density and definitions.find(world.scope, tree) and world.instead(definitions.RULES_OF_PROBABILITY):
        world.learn("rules of probability")
    if (defined := definitions.unfold(world, tree)) is not None:
        return defined
    if (combined := definitions.pointwise(world, tree)) is not None:
        return combined
    if world.knows("decisions") and (decided := processes.call(world, tree)) is not None:
        return decided
    if transform := densities.transform_of(world.scope, tree, world.setting.parts):
        return densities.transformed(world, tree, transform)
    if densities.is_source(world, tree):
        return densities.source_density(world, tree)
    if name.text.endswith("^{-1}"):
        return densities.inverse_function(world, tree)
    if name.text.lower() in adjoints.STOPS and len(arguments) == 1:
        return stop_gradient(world.value(arguments[0]))
    if spectra.is_call(world, tree):
        return spectra.call(world, tree)
    if order := _order_of_derivative(world, name):
        return calculus.derived_function(world, tree, *order)
    if name.text in _INDICATORS and arguments and all(test.core.kind == "relation" for test in arguments):
        return reduce(mul, (algebra.indicator(world, test) for test in arguments))
    if name.text in laws.NORMALS and len(arguments) == 3:
        return laws.normal_density(world, *arguments)
    if (density := laws.named_density(world, tree)) is not None:
        return density
    if name.text in ("O", "o", r"\mathcal{O}", *laws.NORMALS):
        raise Unreadable(f"{name.text}(…) is not read in this place")
    if variables.is_divergence(name):
        return probability.divergence(world, tree)
    if is_density:
        stated = densities.of_stated_law(world, tree)
        return probability.probability(world, tree) if stated is None else stated
    if len(arguments) == 1:
        if algebra.picks_entry(world, tree):
            return algebra.entry(world, over("entry", *tree.parts))
        if world.scope.role(name) == "value" or name.key in world.bindings:
            return world.value(mul_of([name, over("group", arguments[0])]))
        if (custom := _customary(world, name)) is not None:
            return custom(world.value(arguments[0]))
    return arbitrary(world, tree)


def _customary(world: World, name: Tree) -> Callable[[Expr], Expr] | None:
    if name.text == r"\sigma" and not name.indices:
        said = world.scope.declaration(name)
        is_said = said is not None and Trait.SIGMOID in said.traits
        typed = world.scope.functions.get(name.text)
        is_any_function = typed is not None and (typed.firm or not typed.rank)
        if not (is_said or world.custom(r"\sigma as the sigmoid", name, contested=is_any_function)):
            return None
        if not is_said:
            world.doubts.append(r"the note does not say that \sigma is the sigmoid")
        return build.sigmoid
    if name.text in (r"\psi", r"\Psi") and Cue.DIGAMMA.within(world.context.around):
        return lambda x: Apply("digamma", (x,))
    if name.text == r"\Gamma" and (name.text in world.scope.functions or world.scope.unread_words(name)):
        return build.gamma if world.custom(r"\Gamma as the gamma function", contested=True) else None
    if name.text.lower() == "softmax" and not name.indices:
        return partial(_softmax, world)
    return None if name.indices else _CUSTOMARY.get(name.text) or _CUSTOMARY.get(name.text.lower())


def _order_of_derivative(world: World, name: Tree) -> tuple[Tree, Expr] | None:
    """For f′, f″ and f^{(k)}: the function itself, and the order."""
    stem = name.text.rstrip("'")
    plain = replace(name, text=stem, parts=(over("list"), name.parts[1]))
    if stem != name.text and not name.raised and stem not in (*definitions.PROBABILITIES, r"\pi"):
        return plain, as_expr(len(name.text) - len(stem))
    if (
        len(name.raised) == 1
        and not processes.is_policy(name.raised[0])
        and (stem in world.scope.functions or stem == "f")
    ):
        if not world.instead(f"{stem}^{{(k)}} numbering functions, not derivatives"):
            return plain, indices.count(world, name.raised[0])
    return None


def argument_values(world: World, arguments: tuple[Tree, ...]) -> tuple[Expr, ...]:
    if any(map(dots.is_dots, arguments)):
        return (world.value(grids.matrix([[argument] for argument in arguments])),)
    return tuple(map(world.value, arguments))


def arbitrary(world: World, tree: Tree) -> Expr:
    name = tree.parts[0]
    traits = (symbols.traits_of(world, own) for argument in tree.parts[1:] for own in argument.names)
    if not (world.sealed or world.drawn or name.text in world.scope.functions) and any(
        Trait.RANDOM in own for own in traits
    ):
        world.custom(f"{name.key} no moment or other measure of a distribution", contested=True)
    if name.is_word:  # as rank and median are one function each, and not any
        world.doubts.append(f"the note gives no formula for {name.text}")
    # An index that runs, or a setting such as the θ of f_θ, is one more argument.
    extra = [index for index in name.indices if index.kind == "name" and not index.text[0].isupper()]
    label = paths.label(name, extra)
    settings = [indices.index(world, index) if index.text in "ijk" else world.value(index) for index in extra]
    settings += paths.settings(world, [index for index in name.indices if index not in extra])
    values = (*settings, *moments.randomness(world, tree), *argument_values(world, tree.parts[1:]))
    # One letter with another number of arguments is another function.
    while world.arities.setdefault(label, len(values)) != len(values):
        label += "'"
    result = Arbitrary(label, values, symbols.result_shape(world, name))
    facts.assume_regular(world, name, result)
    declared = world.scope.functions.get(name.text)
    return next((squeeze(result) for kind, squeeze in _RANGES.items() if declared and kind in declared.traits), result)
