"""The gradient vanishes at a minimiser, unless the note may have confined it to a set."""

from __future__ import annotations

from dataclasses import replace

from derive.reader.meaning.limits import is_whole_space
from derive.reader.meaning.origins import Origin
from derive.reader.meaning.scope import Equation, Scope, without_hat
from derive.reader.outline import declarations
from derive.reader.outline.letters import chains_of, roles_for
from derive.reader.prose.lexicon import Trait
from derive.reader.source.document import Formula
from derive.reader.syntax.phrase import Phrase
from derive.reader.syntax.tree import Tree, letter, number, over

_SHAPES = frozenset({Trait.SCALAR, Trait.VECTOR, Trait.MATRIX})


def with_minimiser(scope: Scope, function: Tree, point: Tree, origin: Origin) -> Scope:
    """Only for a convex function does the gradient say all that there is to say of the point."""
    is_call = function.kind == "call" and len(function.parts) == 2 and function.parts[1].is_letter
    name, variable = function.parts if is_call else (function, letter(without_hat(point.text)))
    if _is_unconstrained(scope, name, point, variable):
        scope = _stationary(scope, name, point, origin)
        if (name.text, Trait.CONVEX) in scope.regularities:
            return scope
    for own in point.names:
        scope = declarations.describe(scope, own, Trait.DESCRIBED, scope.now)
    return scope


def with_argmin(scope: Scope, formula: Formula, origin: Origin) -> Scope:
    """Where the formula is x* = argmin f(x) and no more."""
    if "arg" not in "".join(token.text for token in formula.tokens):
        return scope
    found = chains_of(formula, scope)[0]
    if len(found) != 1 or found[0].comparisons not in (["="], [":="]) or found[0].tail or found[0].after:
        return scope
    point, body = (side and Phrase.of(side, roles_for(scope, found)).tree for side in found[0].sides)
    if not (point and body) or (body.kind, body.text) != ("optimum", "argmin") or len(body.parts[1].parts) != 1:
        return scope
    call, below = body.parts[0].core, body.parts[1].parts[0]
    variable = below.parts[0] if below.text == "∈" and is_whole_space(below.parts[1]) else below
    is_of_a_function = call.kind == "call" and [part.key for part in call.parts[1:]] == [variable.key]
    return with_minimiser(scope, call, point, origin) if is_of_a_function else scope


def _is_unconstrained(scope: Scope, name: Tree, point: Tree, variable: Tree) -> bool:
    """Any words before it that are not read may have set a constraint."""
    if scope.now.stretch.number or not (name.is_letter and point.is_letter):
        return False
    vectors = (
        letter(key) for key, said in scope.declarations.items() if said.rank == 1 or Trait.DESCRIBED in said.traits
    )
    return _is_defined_everywhere(scope, name) and all(_is_free(scope, own) for own in (point, variable, *vectors))


def _is_defined_everywhere(scope: Scope, name: Tree) -> bool:
    typed = scope.functions.get(name.text)
    is_described = scope.unread_words(name, Trait.DESCRIBED, Trait.RELATED) or any(scope.definitions_of(name.text))
    return typed is not None and Trait.SUBSET not in typed.traits and not is_described


def _is_free(scope: Scope, name: Tree) -> bool:
    declared = scope.declaration(name)
    is_plain = declared is None or (not declared.kind and declared.traits.keys() <= _SHAPES)
    return is_plain and not any(name.text in known.letters for known in (*scope.bounds, *scope.conditions))


def _stationary(scope: Scope, name: Tree, point: Tree, origin: Origin) -> Scope:
    slope = over("derivative", over("call", name, point), over("list", over("label"), number(1)), text="∇")
    return replace(scope, bounds=(Equation(Phrase.fixed(slope), "=", Phrase.fixed(number(0)), origin), *scope.bounds))
