"""A value that could be anything, for a part of a formula that is not read or need not be worked out."""

from __future__ import annotations

from derive.language.calculus import Arbitrary
from derive.language.expr import SCALAR, Expr, Shape, Symbol
from derive.reader.meaning import definitions, symbols
from derive.reader.meaning.randomness import is_reserved
from derive.reader.meaning.scope import pattern_of
from derive.reader.meaning.world import Use, World
from derive.reader.reading import Unreadable
from derive.reader.syntax.tree import Tree, letter


def _is_drawn(name: Tree, variable: Tree) -> bool:
    """z_i may move with z, with i or with z_j, but z_{t−1} does not move with z_t."""
    if any(variable.key in index.letters for index in name.indices):
        return True
    is_other_member = (
        bool(name.indices and variable.indices) and name.key != variable.key and name.letters == variable.letters
    )
    return name.text == variable.text and not is_other_member


def moving(world: World, tree: Tree) -> dict[str, Expr]:
    """The bound variables that the tree may depend on, directly or through a definition."""
    if not (world.bindings or world.drawn):
        return {}
    hidden = world.scope.reached_letters(*tree.names) - tree.letters
    found: dict[str, Expr] = {}
    for key, binding in world.bindings.items():
        if (
            key in hidden
            or key in tree.letters
            or any(key in (part.key, pattern_of(part)) for part in tree.names)
            or "(" in key
        ):
            if isinstance(binding.value, Tree):
                raise Unreadable("a part of a definition is not read")
            found[key] = binding.value
    for variable, place in world.drawn:
        if variable.key not in found and (
            variable.text in hidden or any(_is_drawn(name, variable) for name in tree.names)
        ):
            found[f"{variable.key} {getattr(getattr(place, 'upto', None), 'name', '')}"] = place
    return dict(sorted(found.items(), key=lambda item: item[0]))


def is_drawn_alone(world: World, name: Tree) -> bool:
    """Whether a mean draws it, but none of the letters of its formula, which would then pass for a constant."""
    drawn = {variable.text for variable, _ in world.drawn}
    return name.text in drawn and drawn.isdisjoint(world.scope.reached_letters(name) - {name.text})


def varies(world: World, name: Tree) -> bool:
    """Whether a name with no value of its own here still moves with a bound variable."""
    if world.knows("kind", name.key) or name.text in (r"\pi", r"\infty") or is_reserved(world, name):
        return False
    if any(_is_drawn(name, variable) for variable, _ in world.drawn):
        return True
    is_folded = world.setting.abstract and (found := definitions.find(world.scope, name)) and not found[0].weak
    return bool(is_folded) and not moving(world, name).keys() <= name.letters


def stand_in(world: World, tree: Tree, shape: Shape | None = None, *, at: tuple[Expr, ...] = ()) -> Expr:
    """Parts that are spelt alike get the same one. It is any function of the variables that move where it stands."""
    variables = moving(world, tree)
    if world.knows("weak claim"):  # it must not pass for a constant
        heads = {part.parts[0].key for part in tree.walk() if part.kind == "call"}
        hidden = map(letter, sorted(world.scope.reached_letters(tree) - tree.letters))
        free = [
            name
            for name in (*tree.names, *hidden)
            if name.text in world.scope.reached_letters(tree) and name.key not in heads
        ]
        variables |= {name.key: symbols.undefined(world, name) for name in free if name.key not in variables}
    shape = shape or _shape(world, tree)
    spelling = tree.key + " ".join(("", *variables))
    label = world.knows("stand-in", spelling) or f"⟨{len(world.guess.learned)}⟩"
    world.guess.learned["stand-in", spelling] = label
    world.stand_ins[label] = tree
    if variables or at:
        return Arbitrary(label, (*variables.values(), *at), shape)
    world.uses[label] = Use(Symbol(label, shape), letter(label), label, None)
    return world.uses[label].symbol


def _shape(world: World, tree: Tree) -> Shape:
    if tree.kind == "name":
        return symbols.shape_of(world, tree, pattern_of(tree))
    if tree.kind in ("bars", "entry", "factorial") or (tree.kind == "optimum" and "arg" not in tree.text):
        return SCALAR
    if tree.kind == "call":
        return symbols.result_shape(world, tree.parts[0])
    inner = tree.parts[-1].parts[:1] if tree.kind == "derivative" else tree.parts
    if tree.kind == "derivative" and inner and inner[0].kind == tree.parts[0].core.kind == "name":
        by, operand = (symbols.shape_of(world, name, pattern_of(name)) for name in (inner[0], tree.parts[0].core))
        if by == SCALAR != operand:
            return operand
    names = [name for part in inner for name in part.names]
    declared = [said.rank or 0 for name in names if (said := world.scope.declaration(name))]
    likely = max([*declared, *(world.setting.evidence.get(pattern_of(name), 0) for name in names)], default=0)
    likely = likely or int(tree.kind == "derivative" and tree.text == "∇" and bool(world.setting.evidence))
    return symbols.result_shape(world, letter(f"⟨{tree.key}⟩"), likely)
