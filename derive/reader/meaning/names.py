"""What a name means: its definition, a usual convention, or else a symbol."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction

from derive.language.build import equal, sqrt
from derive.language.expr import ONE, Constant, Entry, Expr, Filled, Kind, Symbol
from derive.language.matrices import Column, Identity, Indicator
from derive.language.statements import Quality
from derive.reader.meaning import definitions, events, indices, moments, processes, stand_ins, symbols, upstream
from derive.reader.meaning.randomness import is_reserved
from derive.reader.meaning.scope import pattern_of, without_hat
from derive.reader.meaning.world import World
from derive.reader.prose.cues import Cue
from derive.reader.prose.lexicon import UNREAD_TRAITS, Trait
from derive.reader.reading import Standing, Unreadable
from derive.reader.syntax.tree import Tree, letter, number, over

ONES = (r"\mathbf{1}", r"\mathbb{1}")  # either may be an indicator
_SETS = (r"\mathbb{R}", r"\mathbb{N}", r"\mathbb{Z}")
_UNREAD = UNREAD_TRAITS | {Trait.LAW, Trait.CONSTANT}


def name(world: World, tree: Tree) -> Expr:
    if cut := world.bindings.get(pattern_of(tree)) if tree.indices else None:
        assert isinstance(cut.value, Expr)
        if cut.value.shape[1] != ONE:
            return Column(cut.value, *indices.fitted(world, tree.indices, cut.value.shape[1:], pattern_of(tree)))
        return Entry(cut.value, indices.fitted(world, tree.indices, cut.value.shape[:1], pattern_of(tree)))
    if any(index.key == ":" for index in tree.lowered) and not definitions.find(world.scope, tree):
        return _line(world, tree)
    if world.knows("only a size", tree.key):  # whatever else the letter has stood for
        return Symbol(tree.key, kind=Kind.SIZE)
    is_free = tree.text in world.bindings or stand_ins.is_drawn_alone(world, tree)
    if not is_free and (defined := definitions.unfold(world, tree)) is not None:
        return defined
    if not is_free and (deviation := _root_of_variance(world, tree)) is not None:
        return deviation
    if world.knows("decisions") and (decided := processes.name(world, tree)) is not None:
        return decided
    if tree.has("span") and not (tree.letters - {tree.text}).isdisjoint(world.bindings):
        raise Unreadable("a run of a sequence is read only inside a probability")
    if (world.drawn or world.setting.abstract) and stand_ins.varies(world, tree):
        return stand_ins.stand_in(world, tree)
    if variables := world.knows("depends", tree.key):
        return upstream.dependent(world, tree, variables)
    # A name with a formula, or with one for its entries, may be anything where that is not put in, but not the usual.
    if (
        world.scope.taken.isdisjoint((pattern_of(tree), f"{tree.text}__."))
        and (usual := _convention(world, tree)) is not None
    ):
        return usual
    if tree.text.endswith("'") and _primes_transpose(world, tree):
        return world.value(over("transpose", replace(tree, text=tree.text[:-1]), text="'"))
    if tree.text.endswith("'") and _may_be_transposed(world, unprimed := replace(tree, text=tree.text[:-1])):
        if world.instead("a prime being a transpose", Standing.FALLBACK):
            return world.value(over("transpose", unprimed, text="'"))
    solved, plain = world.knows("solving") or (), without_hat(tree.text)
    if plain in solved and tree.text not in solved and world.custom(f"{tree.text} a solution for {plain}"):
        return world.value(replace(tree, text=plain))
    return symbols.undefined(world, tree)


def _root_of_variance(world: World, name: Tree) -> Expr | None:
    """σ, where only σ² has a formula."""
    is_deviation = name.text == r"\sigma" and Quality.POSITIVE in symbols.traits_of(world, name)
    variance = definitions.unfold(world, over("pow", name, number(2))) if is_deviation else None
    return sqrt(variance) if variance is not None and variance.is_scalar else None


def _primes_transpose(world: World, name: Tree) -> bool:
    """The note says so, and nothing of this name. Or the link has a prime on a bracket."""
    turned = (part.parts[0] for part in world.setting.parts if (part.kind, part.text) == ("transpose", "'"))
    is_said = Cue.PRIME_TRANSPOSES.name in world.scope.conventions and not world.scope.has_own_facts(name.text)
    return is_said or any(own.kind == "group" for own in turned)


def _may_be_transposed(world: World, name: Tree) -> bool:
    """Whether the letter has a shape, and nothing is said of it with a prime."""
    declared, primed = world.scope.declaration(name), replace(name, text=f"{name.text}'")
    has_shape = bool(declared and declared.rank) or pattern_of(name) in world.setting.evidence
    return has_shape and not definitions.find(world.scope, primed) and world.scope.declaration(primed) is None


def _line(world: World, tree: Tree) -> Expr:
    """X_{:,j} and X_{i,:}"""
    whole = replace(tree, parts=(tree.parts[0], over("list")))
    world.learn("rank", pattern_of(whole), value=2)
    is_row = tree.lowered[-1].key == ":"
    lines = world.value(whole).T if is_row else world.value(whole)
    picks = [index for index in tree.lowered if index.key != ":"]
    line = Column(lines, *indices.fitted(world, picks, lines.shape[1:], pattern_of(tree)))
    return line.T if is_row else line


def _convention(world: World, tree: Tree) -> Expr | None:
    stem = tree.text
    traits = symbols.traits_of(world, tree)
    declared = symbols.declaration_of(world, tree)
    if stem in _SETS:
        raise Unreadable("a set stands where a value is expected")
    if stem == r"\infty":
        return Constant("infinity")
    if Trait.ONES in traits:
        return Filled(Fraction(1), symbols.shape_of(world, tree, tree.key))
    is_pair = len(tree.lowered) == 2 and all(indices.is_index(world, part) for part in tree.lowered)
    if is_pair and stem in ("I", r"\delta") and not (declared and declared.firm):
        if not (Cue.KRONECKER.name in world.scope.conventions or _is_usual(world, tree, "Kronecker's delta")):
            return None
        first, second = (indices.index(world, part) for part in tree.lowered)
        world.unite(getattr(first, "upto", None) or ONE, getattr(second, "upto", None) or ONE)
        return Indicator(equal(first, second))
    if stem in ("I", "e") and Trait.IDENTITY not in traits and not is_reserved(world, tree):
        return None
    if Trait.IDENTITY in traits or (stem in ("I", r"\mathbb{I}") and not (declared and declared.rank in (0, 1))):
        return _identity(world, tree) if Trait.IDENTITY in traits or _is_usual(world, tree, "the identity") else None
    if stem in (r"\mathbf{0}", *ONES):
        return _filled(world, tree) if stem == r"\mathbf{0}" or _is_usual(world, tree, "all ones") else None
    if stem.startswith(r"\bar{") and not (declared and declared.firm):
        return _mean(world, tree)
    if stem in (r"\mu", r"\Sigma") and (moment := moments.customary(world, tree)) is not None:
        return moment
    if declared and declared.origin.reaches(world.scope.now) and (declared.rank is not None or traits - _UNREAD):
        return None
    if tree.is_letter and not tree.bold and stem in ("e", r"\pi") and pattern_of(tree) not in world.setting.evidence:
        is_contested = stem == "e" and not any(
            part.kind == "pow" and part.parts[0].key == "e" for part in world.setting.parts
        )
        is_an_angle = stem != "e" and any(part.text in ("sin", "cos", "tan") for part in world.setting.parts)
        if not (
            world.instead(f"{stem} being a variable", Standing.DOUBTFUL if is_an_angle else Standing.ORDINARY)
            or (is_contested and not world.custom("e as Euler's number", tree))
        ):
            return Constant("e" if stem == "e" else "pi")
    return None


def _is_usual(world: World, tree: Tree, meaning: str) -> bool:
    """Whatever the note says of the sign, but for its size, may make it something else."""
    declared = symbols.declaration_of(world, tree)
    if declared is None or not declared.guesses.keys().isdisjoint((Trait.IDENTITY, Trait.ONES)):
        return True
    is_spoken_of = any(said.reaches(world.scope.now) for said in declared.traits.values())
    return not is_spoken_of or world.custom(f"{tree.key} as {meaning}", contested=True)


def _identity(world: World, tree: Tree) -> Expr | None:
    if len(tree.lowered) == 1:
        size = tree.lowered[0]
        return Identity(indices.size(world, size.parts[0] if size.kind == "mul" else size))
    if tree.indices:
        return None
    declared = symbols.declaration_of(world, tree)
    if declared and declared.sizes[0] and not world.instead("each I having the size that its place needs"):
        return Identity(indices.size(world, declared.sizes[0]))
    if world.guess.ranks.get("I") == 0:
        return ONE
    world.open_ranks["I"] = 2
    return Identity(world.unknown_size("I", tree.start))


def _filled(world: World, tree: Tree) -> Expr:
    value = Fraction(tree.text != r"\mathbf{0}")
    is_combined = any(events.combines_events(index) for index in tree.lowered)
    if value and (is_combined or any(_may_be_a_set(world, own) for index in tree.lowered for own in index.names)):
        raise Unreadable("the indicator of an event with a name is not read")
    if tree.lowered and value:
        stated = tree.lowered[0].parts if tree.lowered[0].kind == "mul" else tree.lowered
        sizes = [indices.size(world, size) for size in stated]
        return Filled(value, (sizes[0], sizes[1] if len(sizes) > 1 else ONE))
    if not value:
        return world.value(Tree("number", "0", (), tree.start, tree.end))
    return Filled(value, (world.unknown_size("ones", tree.start), ONE))


def _may_be_a_set(world: World, name: Tree) -> bool:
    """The B of 𝟏_B is a size if it counts something, or if it stands among vectors and nothing is said of it."""
    scope, parts = world.scope, world.setting.parts
    said = scope.declaration(name)
    below = {id(own) for part in parts if part.text in ONES for own in part.walk()}
    counted = {id(own) for part in parts if part.kind in ("bars", "call", "relation") for own in part.walk()}
    is_a_value = any(part.key == name.key and id(part) not in below | counted for part in parts)
    if is_a_value or name.text in scope.size_letters or (said and said.is_number) or name.text.islower():
        return False
    has_shapes = any(own.rank for part in parts if part.kind == "name" and (own := scope.declaration(part)))
    is_spoken_of = said is not None or name.text in scope.definitions or name.text in scope.remarks
    return is_spoken_of or not (has_shapes or world.mentions("transpose"))


def _mean(world: World, tree: Tree) -> Expr | None:
    """x̄ beside a sum over x_i is their mean, unless the sum may leave some out or weigh them."""
    stem, counter = tree.text[len(r"\bar{") : -1], letter(r"\imath")
    raised = replace(letter(stem), parts=(over("list", counter), over("list")))
    member = next((name for name in (letter(stem, counter), raised) if world.knows("indexed", pattern_of(name))), None)
    if member is None or tree.indices:
        return None
    is_said, declared = Trait.MEAN in symbols.traits_of(world, tree), symbols.declaration_of(world, member)
    ends = {end.key for part in world.setting.parts if part.kind == "reduction" for end in part.parts[2].parts}
    first, last = world.scope.runs.get(stem, ("1", ""))
    count = declared.count.key if declared and declared.count else last
    is_partial = first != "1" or not ends <= ({count} if count else {"n", "N"})
    families = {part.text for part in world.setting.parts if part.kind == "name" and part.indices}
    may_be_weighted = not is_said and any(rf"\bar{{{other}}}" not in world.setting.letters for other in families)
    if not world.custom(
        f"{tree.key} as the mean", *([] if is_said else [tree]), contested=is_partial or may_be_weighted
    ):
        return None
    total = over("reduction", replace(member, bold=tree.bold), over("list", counter), over("list"), text="sum")
    return world.value(total) / world.unknown_size("range", counter.key)
