"""The scope after words that name a law."""

from __future__ import annotations

from collections.abc import Sequence

from derive.reader.meaning import definitions
from derive.reader.meaning.origins import Origin
from derive.reader.meaning.scope import Scope
from derive.reader.outline import declarations, spaces, ties
from derive.reader.prose.lexicon import Trait
from derive.reader.prose.named_laws import NamedLaw
from derive.reader.syntax.tree import Tree, letter, number, over

_NAMES = {
    NamedLaw.POISSON: "Poisson",
    NamedLaw.BERNOULLI: "Bernoulli",
    NamedLaw.BINOMIAL: "Binomial",
    NamedLaw.EXPONENTIAL: "Exponential",
}


def with_law(
    scope: Scope, law: NamedLaw, subjects: Sequence[Tree], values: Sequence[Tree], origin: Origin, *, are_apart: bool
) -> Scope:
    """Of a name with a formula, the words are a claim, and declare nothing."""
    names, named = spaces.gathered(subjects), _spelt(law, values)
    is_plain = all(own.kind == "name" and not definitions.find(scope, own) for own in names)
    for name in names:
        scope = declarations.describe(scope, name, Trait.RANDOM if named and is_plain else Trait.DESCRIBED, scope.now)
    if not (named and is_plain):
        return scope
    if are_apart:
        scope = declarations.related(scope, Trait.INDEPENDENT, names, names, origin)
        scope = ties.with_tie(scope, ties.mutual(subjects, [], origin))
    return declarations.declare_law(scope, subjects, named)


def _spelt(law: NamedLaw, values: Sequence[Tree]) -> Tree | None:
    def called(name: str, *parameters: Tree) -> Tree:
        return over("call", letter(name), *parameters, text="," * (len(parameters) - 1))

    if any(value.has("label", "unread") for value in values):
        return None
    match law:
        case NamedLaw.UNIFORM:
            (ends,) = values
            is_interval = (
                ends.kind == "tuple" and len(ends.parts) == 2 and ends.text[0] in "([" and not ends.has("dots")
            )
            return called("Uniform", *ends.parts) if is_interval else None
        case NamedLaw.NORMAL:
            mean, variance = values
            # N(μ, σ) may be read with σ as the deviation, which these words rule out.
            return called("N", mean, over("group", variance) if variance.key == r"\sigma" else variance)
        case NamedLaw.NORMAL_BY_DEVIATION:
            return called("N", values[0], over("pow", values[1], number(2)))
        case NamedLaw.STANDARD_NORMAL:
            return called("N", number(0), number(1))
        case NamedLaw.EXPONENTIAL_BY_MEAN:
            return called("Exponential", over("div", number(1), values[0]))
    return called(_NAMES[law], *values)
