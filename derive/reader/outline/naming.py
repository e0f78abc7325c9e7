"""Which sides can be given a value, and the scope after they are."""

from __future__ import annotations

from dataclasses import replace

from derive.reader.meaning import definitions, densities, models, ranks
from derive.reader.meaning.origins import Origin
from derive.reader.meaning.scope import Declaration, Definition, Scope, pattern_of
from derive.reader.meaning.variables import is_probability
from derive.reader.meaning.world import Clash, World
from derive.reader.outline import declarations, spaces
from derive.reader.prose.context import Context
from derive.reader.prose.lexicon import Trait
from derive.reader.reading import Reading, Unreadable
from derive.reader.syntax.phrase import Phrase
from derive.reader.syntax.tree import Tree, over

_NOT_NAMES = (r"\mathbf{0}", r"\mathbf{1}", r"\infty", "const", "constant")
_APPLYING = ("call", "expectation", "integral", "optimum")


def is_name(tree: Tree | None) -> bool:
    """A letter, a call whose arguments are plain, or the square of a letter, as σ² is."""
    if tree is None:
        return False
    if tree.kind == "name":
        return tree.text not in _NOT_NAMES
    if tree.kind == "pow":
        return tree.parts[0].kind == "name" and tree.parts[1].key == "2"
    return tree.kind == "call" and all(map(_is_plain, tree.parts[1:]))


def _is_plain(argument: Tree) -> bool:
    if argument.kind == "relation":
        return argument.parts[0].kind == "name"
    return argument.kind in ("number", "dots") or is_name(argument)


def stem(tree: Tree) -> Tree:
    return tree if tree.kind == "name" else tree.parts[0]


def has_value(scope: Scope, tree: Tree) -> bool:
    """Whether the name has a definition, or is a part or the whole of something that has."""
    if found := definitions.find(scope, tree):
        older = definitions.find(scope, tree, (found[0],)) if found[0].weak and tree.kind == "call" else None
        return not (older or found)[0].weak
    if tree.kind == "call":
        if densities.transform_of(scope, tree) or any(own.functions for own in scope.definitions_of(stem(tree).text)):
            return True
        plain = tree.parts[0].text.rstrip("'")
        return plain != tree.parts[0].text and any(known.head.kind == "call" for known in scope.definitions_of(plain))
    if tree.kind == "pow":
        return definitions.find(scope, tree.parts[0]) is not None
    if all(known.weak or known.head.kind == "call" for known in scope.definitions_of(tree.text)):
        return False

    def unfolds(world: World) -> bool:
        world.value(tree)
        return any(known.name.text == tree.text for known in world.unfolded)

    try:
        return models.settle(models.setting_of(scope, Context(), Phrase.fixed(tree)), Reading(), unfolds, rankings=1)
    except (Clash, Unreadable):
        return False


def mentions_itself(name: Tree, body: Tree | None) -> bool:
    if body is None:
        return False
    if name.kind == "pow":
        return any(other.key == name.parts[0].key for other in body.names)
    if name.kind == "call" and body.core.kind == "call" and body.core.parts[0].key == name.parts[0].key:
        return stem(name).text not in definitions.PROBABILITIES  # f(z) = f(x + y) relates two values of f
    is_free = bool(name.parts) and stem(name).text in body.free_letters
    return is_free and any(part.key == name.key and part.bold == name.bold for part in body.walk())


def define(
    scope: Scope,
    head: Tree,
    body: Phrase,
    origin: Origin,
    *,
    weak: bool = False,
    restated: bool = False,
    is_fiat: bool = True,
) -> Scope:
    tree = body.tree
    if mentions_itself(head, tree):
        return scope
    if tree and (length := spaces.listed_length(head, tree)):
        return declarations.enter(scope, head, Declaration(scope.now, rank=1, sizes=(length, None)))
    if tree and (entry := spaces.general_entry(head, tree)):
        shaped = declarations.describe(scope, head, Trait.MATRIX, scope.now)
        return replace(shaped, entries={**scope.entries, entry.text: (head, scope.now)})
    found = ranks.evidence([head, tree] if tree else [head])
    if tree and head.kind == "call":
        indexed = {name.text for name in tree.names if name.lowered and name.lowered[0].text in "ijk"}
        found |= {pattern_of(part): 1 for part in head.parts[1:] if part.is_letter and part.text in indexed}
    is_constant = tree is not None and tree.letters <= {r"\mathbf{0}"} and not tree.has("grid", "tuple")
    is_general = head.kind == "name" or (head.kind == "call" and all(part.kind == "name" for part in head.parts))
    is_passing = (is_general and is_constant) or (tree is not None and tree.core.kind == "optimum")
    is_pointwise = head.kind == "call" and tree is not None and _is_mere_value(scope, head, tree.core, is_fiat=is_fiat)
    labels, functions = _labels(scope, head, tree), _bare_functions(scope, head, tree)
    definition = Definition(head, body, origin, found, weak or is_passing, restated, is_pointwise, labels, functions)
    return declarations.with_definition(scope, definition)


def _bare_functions(scope: Scope, head: Tree, body: Tree | None) -> frozenset[str]:
    """What is built from functions that have no arguments is a function too."""
    if body is None or head.kind != "name":
        return frozenset()
    bare = body.rewrite(lambda part: over("dots") if part.kind in _APPLYING or part.text == "‖" else None).names
    roles = ((name.text, scope.role(name)) for name in bare)
    is_usual = head.text in "fgh"
    return frozenset(
        name for name, role in roles if role == "function" or (is_usual and not role and name.rstrip("'") in "fgh")
    )


def _is_mere_value(scope: Scope, call: Tree, body: Tree, *, is_fiat: bool) -> bool:
    """A constant. Or, with no word such as "let", the argument itself or another function's value there."""
    arguments = [part.key for part in call.parts[1:]]
    if not body.letters or (body.kind == "name" and body.text not in call.letters):
        return True
    is_other_call = body.kind == "call" and [part.key for part in body.parts[1:]] == arguments
    is_unknown = is_other_call and len(body.parts[0].text) == 1 and not (has_value(scope, body) or is_probability(body))
    is_fiat &= not is_unknown or any(name in scope.now.general for name in call.letters)  # "let f(a) = g(a)"
    return not is_fiat and (is_other_call or [body.key] == arguments)


def _labels(scope: Scope, head: Tree, body: Tree | None) -> frozenset[str]:
    """The letters under the head that the body has only inside other defined names, where they do not count either."""

    def hide(part: Tree) -> Tree | None:
        found = definitions.find(scope, part) if part.kind == "name" and part.indices else None
        is_fixed = found is not None and (part.letters - {part.text}).isdisjoint(found[0].letters - found[0].labels)
        return over("dots") if is_fixed else None

    if body is None or head.kind != "name":
        return frozenset()
    # A capital that only picks members is the last of them, as L is in δ_L = a_L − y.
    bare = body.rewrite(lambda part: over("dots") if part.kind == "name" and part.indices else None).letters
    last = {index.text for index in head.indices if index.is_letter and index.text.isupper()} - bare
    return (head.letters - body.rewrite(hide).free_letters) | (last if head.text not in body.letters else set())
