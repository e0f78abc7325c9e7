"""Integrals, limits and optima: what runs a variable over a range or towards an end."""

from __future__ import annotations

from derive.language import build
from derive.language.calculus import Arbitrary, At, Integral, Limit, Optimum
from derive.language.expr import ZERO, Expr
from derive.language.statements import Quality
from derive.reader.meaning import laws, outcomes, spheres, symbols
from derive.reader.meaning.dependence import remark_on
from derive.reader.meaning.world import Binding, World
from derive.reader.prose.cues import Cue
from derive.reader.prose.lexicon import Trait
from derive.reader.reading import Unreadable
from derive.reader.syntax.tree import Tree, letter, over

_USUAL_VARIABLES = ("x", "t", "u", "z", "y", r"\theta")

_ANY_VALUE = frozenset(
    {Trait.SCALAR, Trait.VECTOR, Trait.ROW, Trait.MATRIX, Trait.SQUARE, Trait.NAMED, Trait.IDENTIFIED}
)


def integral(world: World, tree: Tree) -> Expr:
    body, name, below, above = tree.parts[0], tree.parts[1], tree.parts[2].parts, tree.parts[3].parts
    below = tuple(end.parts[1] if end.text == "=" and end.parts[0].key == name.key else end for end in below)
    others = [side for side in world.setting.trees if not side.has("integral")]
    if not below and not world.unfolding and any(other.key == name.key for side in others for other in side.names):
        world.doubts.append("the integral has no limits")
    if below and not above and not outcomes.is_whole(tree):
        raise Unreadable("an integral over a region is not worked out")
    variable = symbols.bound_variable(world, name)
    low: Expr = -build.infinity
    high: Expr = build.infinity
    if below and above:
        low, high = world.value(below[0]), world.value(above[0])
    elif Quality.POSITIVE in symbols.traits_of(world, name):
        low = ZERO
    elif not _is_over_the_line(world, tree):
        world.doubts.append("the integral is taken over the whole line")
    with world.binding({name.key: Binding(variable)}):
        return Integral(world.value(body), variable, low, high)


def _is_over_the_line(world: World, tree: Tree) -> bool:
    body, name, below = tree.parts[0], tree.parts[1], tree.parts[2].parts
    if below:
        return below[0].key == name.key or any("R" in part for part in below[0].letters)
    declared = symbols.declaration_of(world, name)
    normals = [part for part in body.walk() if part.kind == "call" and part.parts[0].text in laws.NORMALS]
    return bool(declared and declared.firm) or any(normal.parts[1].key == name.key for normal in normals)


def between(world: World, tree: Tree) -> Expr:
    """[F]_a^b"""
    body, low, high = tree.parts
    named = [end.parts[0] for end in (low, high) if end.kind == "relation"]
    named += [part.parts[1] for side in world.setting.trees for part in side.walk() if part.kind == "integral"]
    free = body.free_letters - low.letters - high.letters - {"e", r"\pi"}
    named += [letter(name) for name in (sorted(free) if len(free) == 1 else _USUAL_VARIABLES) if name in free]
    if not named:
        raise Unreadable("the limits after the bracket do not say which variable takes them")
    ends = [world.value(end.parts[1] if end.kind == "relation" else end) for end in (low, high)]
    variable = symbols.bound_variable(world, named[0])
    with world.binding({named[0].key: Binding(variable)}):
        value = world.value(body)
    first, last = (
        Limit(value, variable, end) if build.infinity in end.walk() else At(value, (variable,), (end,)) for end in ends
    )
    return last - first


def limit(world: World, tree: Tree) -> Expr:
    if len(tree.parts) != 2 or tree.parts[1].kind != "relation" or tree.parts[1].text != "→":
        raise Unreadable("the limit does not say where its variable goes")
    name, target = tree.parts[1].parts
    is_from_above = target.kind == "function" and target.text == "pseudoinverse"  # the parser's reading of 0^+
    point = world.value(target.parts[1] if is_from_above else target)
    variable = symbols.bound_variable(world, name)
    if not variable.is_scalar:
        raise Unreadable("a limit of a vector variable is not read")
    with world.binding({name.key: Binding(variable)}):
        return Limit(world.value(tree.parts[0]), variable, point, "above" if is_from_above else "both")


def _may_be_constrained(world: World, name: Tree) -> bool:
    """Whether the note has said more of the variable than its shape and its name."""
    scope, remark = world.scope, remark_on(world, name)
    declared = scope.declaration(name)
    said = [*declared.traits.items(), *declared.guesses.items()] if declared else []
    origins = [origin for trait, origin in said if trait not in _ANY_VALUE]
    origins += [declared.origin] if declared and declared.kind else []
    origins += (known.origin for known in (*scope.conditions, *scope.bounds) if name.text in known.letters)
    origins += [remark.origin] if remark and remark.acts else []
    return any(own.reaches(scope.now) for own in origins) or bool(Cue.CONSTRAINS.within(world.context.since))


def is_whole_space(space: Tree) -> bool:
    return (space.parts[0] if space.kind == "pow" else space).key == r"\mathbb{R}"


def _is_counted(item: Tree) -> bool:
    """As 1 ≤ i ≤ n, i ∈ [n] and i ∈ {1, …, n} are, and 1 ≤ x ≤ 2 is not."""
    if item.kind != "relation":
        return False
    first, last = item.parts
    if item.text == "∈":
        is_listed = (
            last.kind == "set"
            and last.has("dots")
            and last.parts[0].key == "1"
            and (last.parts[1].key == "2" or last.parts[1].kind == "dots")
        )
        return first.is_letter and (is_listed or (last.kind, last.text) == ("group", "[]"))
    is_between = item.text == first.text == "<=" and first.kind == "relation" and first.parts[0].key == "1"
    return is_between and first.parts[1].key in ("i", "j", "k")


def optimum(world: World, tree: Tree) -> Expr:
    body, below = tree.parts[0], tree.parts[1].parts
    is_whole = len(below) == 1 and below[0].text == "∈" and is_whole_space(below[0].parts[1])
    if is_whole and below[0].parts[0].is_letter:
        if (space := below[0].parts[1]).kind == "pow":
            world.learn("rank", below[0].parts[0].text, value=1 + ("×" in space.parts[1].core.text))
        below = below[0].parts[:1]
    if (on_sphere := spheres.optimum(world, tree)) is not None:
        return on_sphere
    if len(below) == 1 and _is_counted(below[0]) and not tree.text.startswith("arg"):
        return world.value(over("reduction", body, tree.parts[1], over("list"), text=tree.text))
    if len(below) != 1 or below[0].kind != "name":
        raise Unreadable(f"{tree.text} is read only over one variable with no constraint")
    if below[0].text in "ijk" and not tree.text.startswith("arg"):
        return world.value(over("reduction", body, tree.parts[1], over("list"), text=tree.text))
    variable = symbols.bound_variable(world, below[0])
    if not is_whole and _may_be_constrained(world, below[0]):
        if not world.custom(f"{below[0].key} free to take any value", contested=True):
            raise Unreadable(f"{below[0].key} may be constrained")
    with world.binding({below[0].key: Binding(variable)}):
        objective = world.value(body)
    if any(isinstance(part, Arbitrary) for part in objective.walk()):
        raise Unreadable("the optimum of a function that has no formula cannot be found")
    return Optimum(objective, variable, "min" if tree.text.endswith("min") else "max", "arg" in tree.text)
