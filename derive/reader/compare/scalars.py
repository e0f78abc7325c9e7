"""A link may hold only for real numbers, where the note lets a letter be complex, a vector or a matrix."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from derive.language.expr import ONE, Relation, Statement
from derive.language.statements import Property
from derive.reader.compare.bench import Bench, Depth, Way
from derive.reader.meaning import definitions, ranks
from derive.reader.meaning.imaginary import is_for_reals
from derive.reader.meaning.models import Model
from derive.reader.meaning.randomness import found_random
from derive.reader.meaning.scope import Scope, pattern_of
from derive.reader.meaning.world import Use
from derive.reader.outline.roles import INEQUALITIES
from derive.reader.prose.cues import Cue
from derive.reader.prose.lexicon import Trait
from derive.reader.syntax.tree import Tree, letter


def condition(bench: Bench, way: Way, model: Model) -> str | None:
    """Words that complete "It holds only …"."""
    return _as_numbers(bench, way, model) or _as_their_formulas(bench, way, model) or _as_scalars(bench, way, model)


def _as_numbers(bench: Bench, way: Way, model: Model) -> str | None:
    """A letter may be complex or a matrix, where notation allows it or the words for "a number" are set aside."""
    world, scope = model.world, bench.scope
    trees = (*world.setting.trees, *world.unfolded_bodies())
    bare = {name.text for tree in trees for name in tree.rewrite(without_arguments).names}
    unsettled = open_uses(model)
    foreign = [use for use in unsettled if use.symbol.is_scalar and use.name.text in bare and _is_foreign(scope, use)]
    if not (uses := foreign + [use for use in unsettled if _was_called_a_number(bench, use)]):
        return None
    letters = {use.name.text for use in uses}
    branched = (part.rewrite(without_arguments) for part in world.setting.parts if is_for_reals(part))
    is_ordered = bool(foreign) and bench.comparison in INEQUALITIES
    if is_ordered or any(scope.reached_letters(part) & letters for part in branched):
        return f"if {listed(sorted(letters), 'real number')}"
    is_number_needed = fails_for_matrices(bench, way, uses)
    if len(foreign) > 1:  # (1 + f)(1 + g) cannot be tried with matrices
        general = _with_matrices(bench, uses).model(way)
        is_number_needed |= not isinstance(general, Model) or bool(general.demoted)
    return f"if {listed(sorted(letters))}" if is_number_needed else None


def open_uses(model: Model) -> list[Use]:
    """One that counts is a number by its place, and one that is still compared with a number is real."""
    world = model.world
    compared = {name for own in model.assumptions if _needs_an_order(own) for name in own.free_symbols}
    return [use for use in world.uses.values() if use.symbol not in compared and not world.knows("kind", use.name.key)]


def fails_for_matrices(bench: Bench, way: Way, uses: Sequence[Use]) -> bool:
    widened = _with_matrices(bench, uses)
    return _fails_as_posed(widened, way) or _only_starts_as_posed(widened, way)


def _with_matrices(bench: Bench, uses: Sequence[Use]) -> Bench:
    shapes = {**bench.shapes, **dict.fromkeys((use.pattern for use in uses), 2)}
    return replace(bench, scope=bench.scope.undeclaring({use.name.text for use in uses}), shapes=shapes)


def _needs_an_order(known: Statement) -> bool:
    return isinstance(known, Property) or (isinstance(known, Relation) and known.comparison != "!=")


def _was_called_a_number(bench: Bench, use: Use) -> bool:
    said = use.declaration
    is_set_aside = said is not None and said.is_number and said.origin.place in bench.scope.now.set_aside
    return is_set_aside or (use.symbol.is_scalar and bench.scope.was_narrowed(use.name, Cue.NUMERIC))


def without_arguments(part: Tree) -> Tree | None:
    return part.parts[0] if part.kind == "call" else None


def _is_foreign(scope: Scope, use: Use) -> bool:
    """Or made of what is, by a formula that was not put in."""
    if use.declaration and use.declaration.firm and use.declaration.rank == 0:
        return False
    sources = map(letter, scope.reached_letters(use.name) - use.name.letters)
    is_made_of_one = any(scope.unread_words(own, Trait.COMPLEX) for own in sources)
    return is_made_of_one or bool(scope.unread_words(use.name, Trait.FOREIGN))


def _as_their_formulas(bench: Bench, way: Way, model: Model) -> str | None:
    """A shape that was guessed from a letter may be at odds with the name's formula, or with a function's domain."""
    world = model.world
    heads = [part for part in world.setting.parts if part.kind == "call" and part.parts[0].kind == "name"]
    guessed = {use.pattern: use.name for use in world.uses.values()} | {f"{own.parts[0].text}()": own for own in heads}
    found = {
        pattern: rank
        for pattern, name in guessed.items()
        if world.open_ranks.get(pattern) == 0 and (rank := _rank_of_formula(bench, name))
    }
    found |= {pattern: rank for pattern, rank in _arguments(model) if world.open_ranks.get(pattern) == 0}
    unread = {f"⟨{tree.key}⟩()": _rank_by_its_look(tree) for tree in world.stand_ins.values()}
    unread = {pattern: rank for pattern, rank in unread.items() if rank and world.open_ranks.get(pattern) == 0}
    if not (found or unread):
        return None
    shaped = replace(bench, shapes={**bench.shapes, **found, **unread})
    is_number_needed = _fails_as_posed(shaped, way) or _only_starts_as_posed(shaped, way)
    names = [pattern.rstrip("_^.()") for pattern in found] or ["a part that is not read"]
    return f"if {listed(names)}" if is_number_needed else None


def _arguments(model: Model) -> Iterator[tuple[str, int]]:
    """The x of f(x), where f: ℝⁿ → ℝ, with the rank that this gives it."""
    world = model.world
    bodies = (part for body in world.unfolded_bodies() for part in body.walk())
    for call in (part for part in (*world.setting.parts, *bodies) if part.kind == "call" and len(part.parts) == 2):
        declared = world.scope.functions.get(call.parts[0].text)
        if declared and declared.takes and call.parts[1].kind == "name":
            yield pattern_of(call.parts[1]), declared.takes


def _rank_of_formula(bench: Bench, name: Tree) -> int:
    scope = bench.scope
    found = definitions.find(scope, name)
    if not (found and (body := found[0].body.tree)):
        return 0
    names = (*body.names, *map(letter, scope.reached_letters(body)))
    declared = list(filter(None, map(scope.declaration, names)))
    if any(Trait.FOREIGN in own.traits for own in declared):
        return 2
    if not (found[0].ranks or body.has("grid", "function") or any(own.rank for own in declared)):
        return _rank_by_its_look(body)
    value = replace(bench, left=found[0].body, right=found[0].body).model(Way())
    return (isinstance(value, Model) and sum(size != ONE for size in value.left.shape)) or _rank_by_its_look(body)


def _rank_by_its_look(formula: Tree) -> int:
    """Where no letter has a known shape: ∇f, (1, 2) and Wx are vectors, and ∇²f is a matrix."""
    core = formula.core
    if core.kind == "derivative" and core.text == "∇":
        return 2 if core.parts[1].parts[-1].key == "2" else 1
    if core.kind == "mul" and core.parts[0].is_letter and core.parts[-1].kind == "name":
        first = core.parts[0].text
        if ranks.is_capital(first) and first not in ranks.SCALAR_CAPITALS:
            return 1
    is_linear = core.kind in ("add", "neg", "mul")
    return max(map(_rank_by_its_look, core.parts)) if is_linear else int(core.kind == "tuple")


def _only_starts_as_posed(bench: Bench, way: Way) -> bool:
    """Whether the left side has a meaning with these shapes, and the right side has none."""
    models = (own.model(replace(way, depth=Depth.WHOLE)) for own in (bench, replace(bench, right=bench.left)))
    fits = (isinstance(own, Model) and not own.demoted for own in models)
    return not next(fits) and next(fits)


def _as_scalars(bench: Bench, way: Way, model: Model) -> str | None:
    """Capitals do not commute, and a dot may be an inner product, unless the note makes them numbers."""
    world, lead = model.world, f"{bench.chain.context.heading} {bench.chain.context.lead}"
    guessed = {
        use.pattern: use.name
        for use in world.uses.values()
        if world.open_ranks.get(use.pattern) == 0 and not ranks.is_entry(use.name)
    }
    names = {pattern: name.text for pattern, name in guessed.items()}
    names |= {
        pattern: pattern[:-2] for pattern, rank in world.open_ranks.items() if pattern.endswith("()") and not rank
    }
    small = [
        pattern
        for pattern, name in guessed.items()
        if not ranks.is_capital(name.text) and name.text not in ranks.COEFFICIENTS
    ]
    is_spoken_of = Cue.VECTORS.within(lead) or any(world.scope.unread_words(guessed[pattern]) for pattern in small)
    has_dot = any(part.kind == "mul" and "·" in part.text for part in world.setting.parts)
    if has_dot and is_spoken_of and _fails_at_rank(bench, way, small, 1):
        return f"if {listed([names[pattern] for pattern in small])}"
    beside = {
        operand.key
        for part in world.setting.parts
        if part.kind == "mul"
        for at, sign in enumerate(part.text)
        for operand in part.parts[at : at + 2] * (sign == "⊙")
    }
    masks = [pattern for pattern, name in guessed.items() if name.key in beside]
    if masks and _fails_at_rank(bench, way, masks, 1):
        return f"if {listed([names[pattern] for pattern in masks])}"
    capitals = [
        pattern for pattern, name in names.items() if ranks.is_capital(name) and not name.startswith(r"\mathcal")
    ]
    capitals = [pattern for pattern in capitals if names[pattern] not in found_random(world)]
    counts = [pattern for pattern in capitals if names[pattern] in ranks.SCALAR_CAPITALS or pattern.endswith("()")]
    matrices = {use.name.text for use in world.uses.values() if len(use.name.text) == 1 and ONE not in use.symbol.shape}
    beside_matrices = {chr(ord(name) + step) for name in matrices for step in (-1, 1)}  # as C is in ABC
    counts = [pattern for pattern in counts if names[pattern] not in beside_matrices]
    is_plain = any(part.kind == "bars" or part.text == "exp" or part.key == "e" for part in world.setting.parts)
    is_plain |= bool(Cue.MATRICES.within(lead))
    members = {use.symbol for use in world.uses.values() if use.pattern in capitals}
    if (
        max(len(capitals), len(members)) + is_plain + any(world.open_ranks.values()) < 2
        or not capitals
        or not _fails_at_rank(bench, way, capitals, 2)
    ):
        return None
    open_capitals = [pattern for pattern in capitals if pattern not in counts]
    is_contested = (
        Cue.MATRICES.within(lead)
        or len(open_capitals) > 1
        or (open_capitals and _fails_at_rank(bench, way, open_capitals, 2))
    )
    words = listed([names[pattern] for pattern in capitals])
    if is_contested or any(
        world.scope.unread_words(guessed[pattern], Trait.DESCRIBED)
        for pattern in capitals
        if pattern in guessed and pattern not in counts
    ):
        return f"if {words}"
    world.customs[words.replace(" are ", " as ").replace(" is ", " as ")] = False
    return None


def listed(names: list[str], noun: str = "scalar") -> str:
    names = list(dict.fromkeys(names))
    joined = " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))
    return f"{joined} {f'are {noun}s' if len(names) > 1 else f'is a {noun}'}"


def _fails_at_rank(bench: Bench, way: Way, patterns: list[str], rank: int) -> bool:
    return _fails_as_posed(replace(bench, shapes={**bench.shapes, **dict.fromkeys(patterns, rank)}), way)


def _fails_as_posed(bench: Bench, way: Way) -> bool:
    general = bench.model(way)
    return (
        isinstance(general, Model) and not general.demoted and bench.look(general.claim, general.assumptions) is False
    )
