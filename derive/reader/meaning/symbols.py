"""A name that has no definition: a symbol, a member of a family, or an entry of a vector or matrix."""

from __future__ import annotations

from dataclasses import replace

from derive.language.build import positive_definite
from derive.language.calculus import Arbitrary
from derive.language.expr import ONE, SCALAR, Entry, Expr, Kind, Member, Shape, ShapeError, Symbol
from derive.language.matrices import Column
from derive.language.statements import SQUARE_QUALITIES, Quality
from derive.reader.meaning import dependence, indices, paths
from derive.reader.meaning.ranks import SCALAR_CAPITALS, is_capital, is_entry, typed_rank
from derive.reader.meaning.scope import Declaration, pattern_of
from derive.reader.meaning.world import Use, World
from derive.reader.prose.cues import Cue
from derive.reader.prose.lexicon import Trait
from derive.reader.reading import Standing, Unreadable
from derive.reader.syntax.tree import Tree, letter, over


def stem_of(world: World, name: Tree) -> str:
    """The letter, in braces where the plain one is kept apart from the bold one."""
    if name.bold or name.text in world.bindings or name.text not in world.scope.bold_letters:
        return name.text
    pattern = pattern_of(name)
    if pattern in world.scope.two_fonts:
        return f"{{{name.text}}}"
    declared = world.scope.declaration(name)
    has_bold_twin = (declared is not None and declared.bold) or pattern in world.setting.bold
    if has_bold_twin and world.instead(f"plain {name.text} being another symbol than bold {name.text}"):
        return f"{{{name.text}}}"
    return name.text


def declaration_of(world: World, name: Tree) -> Declaration | None:
    return world.scope.declaration(name, stem if (stem := stem_of(world, name)) != name.text else None)


def traits_of(world: World, name: Tree) -> set[Trait | Quality]:
    declared = declaration_of(world, name)
    return set(declared.traits) if declared else set()


def rank_of(world: World, name: Tree) -> int:
    declared = declaration_of(world, name)
    # An x′ of which nothing is said is another of the same sort as x.
    is_only_primed = declared is None and name.text.endswith("'")
    sort = declaration_of(world, replace(name, text=name.text.rstrip("'"))) if is_only_primed else declared
    if sort and sort.rank is not None and sort.firm:
        return sort.rank
    pattern = pattern_of(name, stem_of(world, name))
    likely = _likely_rank(world, name, pattern)
    if declared and declared.rank is not None and (declared.origin.reaches(world.scope.now) or likely == declared.rank):
        likely = declared.rank or world.setting.evidence.get(pattern, 0)
    rank = world.guess.ranks.get(pattern, likely)
    world.open_ranks[pattern] = rank
    return rank


def _likely_rank(world: World, name: Tree, pattern: str) -> int:
    if world.knows("kind", name.key) or world.knows("kind", pattern) or name.key in world.setting.exponents:
        return 0
    if (
        rank := world.setting.evidence.get(pattern)
        or world.setting.evidence.get(pattern.rstrip("'"))
        or world.knows("rank", pattern)
    ):
        return int(rank)
    traits = traits_of(world, name)
    if is_capital(name.text) and not traits.isdisjoint((*SQUARE_QUALITIES, Quality.FULL_COLUMN_RANK, Trait.SQUARE)):
        return 2
    if not traits.isdisjoint((Quality.ORTHONORMAL, Quality.ONE_HOT)) and not name.indices:
        return typed_rank(name)
    law = world.scope.laws.get(pattern)
    if name.indices and law and law.covariance and not (name.bold or any(map(is_capital, law.covariance.letters))):
        return 0
    if name.is_letter and any(world.knows("indexed", name.text + mark) for mark in ("_.", "^.")):
        return 1 if world.knows("scalars", name.text) else 0
    if not world.knows("shaped") and not world.setting.evidence:
        is_open = is_capital(name.text) and name.text not in SCALAR_CAPITALS and not is_entry(name)
        return 2 * (is_open and world.scope.leanings.get(pattern) == 2)
    if name.bold and not is_entry(name):
        return typed_rank(name)
    if Trait.RANDOM in traits:
        return 0
    if pattern in world.scope.leanings and pattern not in world.scope.typed_bold:
        return world.scope.leanings[pattern]
    return 2 if is_capital(name.text) and name.text not in SCALAR_CAPITALS and not is_entry(name) else 0


def shape_of(world: World, name: Tree, key: str) -> Shape:
    """`key` names the unknown sizes, so that all members of a family share them."""
    rank = rank_of(world, name)
    if rank == 0:
        return SCALAR
    world.learn("shaped")
    declared = declaration_of(world, name)
    if key in world.measuring:
        raise Unreadable(f"the size of {name.key} is stated in terms of itself")
    world.measuring.add(key)
    try:
        rows, columns = (
            indices.size(world, size) if size else world.unknown_size(key, axis) if axis < rank else ONE
            for axis, size in enumerate(declared.sizes if declared else (None, None))
        )
    finally:
        world.measuring.discard(key)
    traits = traits_of(world, name)
    if Trait.ROW in traits and columns == ONE:
        return (ONE, rows)
    if rank == 2 and not traits.isdisjoint((*SQUARE_QUALITIES, Trait.SQUARE)):
        world.unite(rows, columns)
    is_oblong = declared is not None and len({size.key for size in declared.sizes if size}) > 1
    if is_oblong and not traits.isdisjoint((Quality.SYMMETRIC, Quality.POSITIVE_DEFINITE)):
        raise Unreadable(f"{name.key} must be square, and is declared with two sizes")
    if rank == 2 and Trait.OBLONG in traits and rows == columns:
        raise ShapeError(f"{name.key} would have to be square, and the note says that it is not")
    return (rows, columns)


def result_shape(world: World, name: Tree, likely: int = 0) -> Shape:
    """Of a function that has no formula."""
    declared = world.scope.functions.get(name.text)
    if declared and declared.rank is not None and declared.origin.reaches(world.scope.now):
        rank, stated = declared.rank, declared.sizes
    else:
        pattern = name.text + "()"
        likely = world.setting.evidence.get(pattern, world.scope.leanings.get(pattern, likely))
        rank = world.open_ranks[pattern] = world.guess.ranks.get(pattern, typed_rank(name) if name.bold else likely)
        stated = (None, None)
    rows, columns = (
        indices.size(world, size) if size else world.unknown_size(name.text, "result", axis) if axis < rank else ONE
        for axis, size in enumerate(stated)
    )
    return (rows, columns)


def symbol(world: World, name: Tree, axes: tuple[Expr, ...] = ()) -> Symbol:
    """The symbol that the whole name is, or with `axes` the family that it belongs to."""
    stem = stem_of(world, name)
    pattern = pattern_of(name, stem)
    key = pattern if axes else stem + name.key[len(name.text) :]
    if key not in world.uses:
        declared = declaration_of(world, name)
        kind = world.knows("kind", key) or world.knows("kind", name.key) or world.knows("kind", pattern)
        stated = declared.kind if declared and not world.knows("random count", key) else None
        if kind is Kind.SIZE and stated is not Kind.SIZE and declared and Quality.NONNEGATIVE in declared.traits:
            stated = Kind.COUNT  # a sum up to it may be empty
        kind = kind if stated is None or (kind in (Kind.SIZE, Kind.INDEX) and stated is not Kind.COUNT) else stated
        shape = SCALAR if kind and not (declared and declared.rank) else shape_of(world, name, key)
        upto = None
        if kind is Kind.INDEX:
            upto = (
                indices.size(world, declared.upto) if declared and declared.upto else world.unknown_size("range", key)
            )
        made = Symbol(stem if axes else key, shape, axes, kind or Kind.REAL, upto, bool(name.raised and axes))
        if any(use.symbol.name == made.name for use in world.uses.values()):
            made = replace(made, name=f"{{{made.name}}}")
        world.uses[key] = Use(made, name, pattern, declared)
        if shape != SCALAR:
            world.learn("present", pattern if axes else key)
    return world.uses[key].symbol


def root_of(world: World, name: Tree) -> Symbol:
    """Every positive definite matrix is the square of another, so the root can be the one that is free."""
    root = Symbol(f"{name.key}^{{1/2}}", shape_of(world, name, name.key))
    world.assume(positive_definite(root))
    return root


def undefined(world: World, name: Tree) -> Expr:
    if world.knows("square", name.key):
        return root_of(world, name) * root_of(world, name)
    if variables := paths.variables(world, name):
        return Arbitrary(name.key, variables, shape_of(world, name, pattern_of(name, stem_of(world, name))))
    if not name.indices:
        return symbol(world, name)
    pattern = pattern_of(name, stem_of(world, name))
    counters = [part.text for index in name.indices for part in index.names]
    runs = any(counter in world.bindings or world.knows("compared", counter) for counter in counters)
    runs &= all(indices.is_index(world, index) for index in name.indices)
    own = world.scope.declarations.get(name.key)
    is_own_name = not runs and own is not None and own.rank is not None and not world.knows("indexed", pattern)
    if is_own_name or not all(indices.is_index(world, index) for index in name.indices):
        return symbol(world, name)
    if runs:
        world.learn("indexed", pattern)
    if any(index.key == "0" for index in name.indices) and not world.knows("from zero", pattern):
        return symbol(world, name)
    if (part := _part_of_whole(world, name)) is not None:
        return part
    if not world.knows("indexed", pattern):
        return symbol(world, name)
    if rank_of(world, name) == 0 and len(name.indices) == 1:
        world.learn("scalars", name.text)
    declared = declaration_of(world, name)
    axes = tuple(
        indices.size(world, declared.count)
        if declared and declared.count and len(name.indices) == 1 and not world.knows("from zero", pattern)
        else world.unknown_size(pattern, "axis", axis)
        for axis in range(len(name.indices))
    )
    return Member(symbol(world, name, axes), indices.fitted(world, name.indices, axes, pattern))


def _without_last(name: Tree, count: int) -> Tree:
    lowered = name.lowered[: max(0, len(name.lowered) - count)]
    raised = name.raised[: len(name.indices) - count - len(lowered)]
    return replace(name, parts=(over("list", *raised), over("list", *lowered)))


def _is_at_hand(world: World, whole: Tree) -> bool:
    """Whether the note has a vector or matrix of this name, of which an indexed name could be a part."""
    if whole.key in world.bindings or world.knows("present", whole.key) or world.knows("present", pattern_of(whole)):
        return True
    law = world.scope.laws.get(whole.key)
    if law and law.covariance and law.variables[0].key == whole.key and any(map(is_capital, law.covariance.letters)):
        world.learn("rank", whole.key, value=1)
        return True
    declared = world.scope.declaration(whole)
    if declared and declared.rank and declared.origin.reaches(world.scope.now):
        return True
    return not world.setting.abstract and any(
        pattern_of(definition.head) == pattern_of(whole) and definition not in world.unfolding and not definition.weak
        for definition in world.scope.definitions_of(whole.text)
        if definition.head.kind == "name" and definition.ranks and definition.origin.reaches(world.scope.now)
    )


def _part_of_whole(world: World, name: Tree) -> Expr | None:
    rank = rank_of(world, name)
    whole, said = world.scope.entries.get(name.text, (None, world.scope.now))
    is_its_entry = rank == 0 and len(name.lowered) == len(name.indices) == 2 and said.reaches(world.scope.now)
    if whole and is_its_entry and not world.scope.has_own_facts(name.text):
        return _entry(world, name, whole, 2)
    capital = _without_last(replace(name, text=_capital(name.text)), 2 - rank)
    if rank == 0:
        for count in (1, 2)[: len(name.indices)]:
            if (entry := _entry(world, name, _without_last(name, count), count)) is not None:
                return entry
    if len(name.indices) + rank != 2 or is_capital(name.text) or not world.knows("present", capital.key):
        return None
    if rank == 0:
        if world.instead(f"{name.text} and {capital.text} being unrelated"):
            return None
        has_samples = name.text == "x" or pattern_of(letter(name.text, name)) in world.scope.typed_bold
        if has_samples and len(name.lowered) == 2 and world.instead(f"the samples being the columns of {capital.text}"):
            name = replace(name, parts=(name.parts[0], over("list", *name.lowered[::-1])))
        return _entry(world, name, capital, 2)
    return _sample(world, name, capital)


def _capital(stem: str) -> str:
    if stem.startswith("\\") and "{" not in stem:
        return "\\" + stem[1:].capitalize()
    return stem.upper() if len(stem) == 1 else stem


def _entry(world: World, name: Tree, whole: Tree, count: int) -> Expr | None:
    if not _is_at_hand(world, whole):
        return None
    picks = name.indices[-count:]
    if all(index.kind == "number" for index in picks) and not world.knows("indexed", pattern_of(name)):
        is_moved = any(
            name.text in dependence.run_by(part) for part in world.setting.parts if part.kind == "derivative"
        )
        standing = Standing.DOUBTFUL if is_moved else Standing.ORDINARY
        if world.instead(f"{name.text} with a number below it being a symbol of its own", standing):
            return None
    value = world.value(replace(whole, bold=pattern_of(whole) in world.scope.two_fonts or _is_bold(world, whole)))
    axes = tuple(size for size in value.shape if size != ONE)
    if len(axes) != count:
        return None
    return Entry(value, indices.fitted(world, picks, axes, pattern_of(name)))


def _is_bold(world: World, whole: Tree) -> bool:
    declared = world.scope.declaration(whole)
    return bool(declared and declared.bold) or pattern_of(whole) in world.setting.bold


def _sample(world: World, name: Tree, design: Tree) -> Expr | None:
    """Notes seldom say that the vectors x_i make up the matrix X, nor which way round."""
    whole = world.value(replace(design, bold=_is_bold(world, design)))
    if ONE in whole.shape or world.instead(f"{name.text} and {design.text} being unrelated", Standing.FALLBACK):
        return None
    is_defined = any(definition.name.text == design.text for definition in world.unfolded + world.unfolding)
    if not (is_defined or Cue.ROWS_OR_COLUMNS.within(world.context.around)):
        world.doubts.append(f"the note does not say how {name.key} and {design.text} are related")
    by_columns = world.instead(f"{name.text} with an index being a column of {design.text}")
    whole = whole if by_columns else whole.T
    (index,) = indices.fitted(world, name.indices, (whole.shape[1],), pattern_of(name))
    return Column(whole, index)


def bound_variable(world: World, name: Tree, kind: Kind = Kind.REAL, upto: Expr | None = None) -> Symbol:
    """A symbol for a sum, an integral or a derivative to bind, which no value in sight could be mistaken for."""
    if name.kind != "name":
        raise Unreadable("a variable is expected here, not a formula")
    shape = SCALAR if kind is not Kind.REAL else shape_of(world, name, name.key)
    values = [binding.value for binding in world.bindings.values() if isinstance(binding.value, Expr)]
    taken = {symbol.name for value in values for symbol in value.free_symbols}
    text = name.key
    while text in taken or (text in world.uses and world.unfolding):
        text += "'"
    return Symbol(text, shape, kind=kind, upto=upto)
