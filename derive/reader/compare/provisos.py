"""What keeps a link that holds from being confirmed: it needs something that the note does not state."""

from __future__ import annotations

from dataclasses import dataclass, replace

from derive.language.build import equal, norm
from derive.language.expr import ONE, ZERO, Relation
from derive.language.statements import Property
from derive.reader.compare import face_value, ranges
from derive.reader.compare.bench import Bench, Depth, Way
from derive.reader.compare.ledger import Ledger
from derive.reader.meaning import ranks
from derive.reader.meaning.definitions import VALUES
from derive.reader.meaning.models import Model
from derive.reader.meaning.origins import Origin
from derive.reader.meaning.randomness import found_random
from derive.reader.meaning.world import Use
from derive.reader.outline.roles import is_constant
from derive.reader.prose.cues import Cue
from derive.reader.prose.lexicon import Trait
from derive.reader.reading import Alternative, Standing
from derive.reader.syntax.tree import Tree

_BRANCHED = frozenset({"abs", "sign", "sqrt", "log", "ln", "lg", "arcsin", "arccos", "arctan"})
_COUNTERS = frozenset("ijk")


@dataclass(frozen=True)
class Proviso:
    """`words` complete "It holds only …"; none where the link holds as 0 = 0. `line` is one that it rests on."""

    words: str
    model: Model
    hint: str | None = None
    line: Origin | None = None


def before_judging(bench: Bench, way: Way, model: Model, ledger: Ledger) -> Proviso | None:
    now, world = bench.scope.now, model.world
    is_narrowed = way.assumed or any(other.words == VALUES for other in way.taken)
    has_unknowns = bench.trees is not None and not any(map(is_constant, bench.trees))
    # Losing the variable of a derivative, or putting in a root, turns almost any link into 0 = 0.
    if (is_narrowed or world.knows("lost variable")) and has_unknowns and _is_empty(bench, way, model):
        return Proviso("", model)
    if unsound := [known for known in way.equations if not ledger.is_sound(known.origin, now)]:
        return Proviso("by an earlier line", model, line=unsound[0].origin)
    if model.reading.doubtful:
        return Proviso(f"with {model.reading.describe()}", model)
    if model.demoted:
        return Proviso(f"if {model.demoted[0].removesuffix('()')} is a scalar", model)
    if shrunk := [use.name.text for use in world.uses.values() if _is_shrunk(use, now)]:
        return Proviso(f"if {_listed(shrunk)}", model)
    for words in [words for words, is_contested in world.customs.items() if is_contested]:
        general = bench.model(replace(way, taken=way.taken | {Alternative(words, Standing.WAIVER)}))
        is_clear = isinstance(general, Model) and general.world.customs.keys() <= world.customs.keys()
        if not (isinstance(general, Model) and is_clear and bench.look(general.claim, general.assumptions)):
            return Proviso(f"with {words}", model)
        del world.customs[words]
    if ranges.leaves_a_domain(bench, way, model):
        return Proviso("if a formula holds beyond the range that it was given for", model)
    if words_needed := face_value.condition(world):
        return Proviso(words_needed, model)
    return _as_numbers(bench, way, model) or _as_scalars(bench, way, model)


def _is_shrunk(use: Use, now: Origin) -> bool:
    """Whether it was just called a matrix, and fits the link only as a number."""
    said = use.declaration.traits.get(Trait.MATRIX) if use.declaration and not use.name.indices else None
    return said is not None and said.is_close(now, 0) and use.symbol.is_scalar


def _is_empty(bench: Bench, way: Way, model: Model) -> bool:
    """Whether the link says 0 = 0, as a whole or in the terms that it rewrites."""
    terms = bench.model(replace(way, depth=Depth.TERMS)) if bench.change and way.depth is Depth.WHOLE else None
    parts = [model, terms] if isinstance(terms, Model) and ZERO not in (terms.left, terms.right) else [model]
    return any(bench.look(equal(norm(part.left), 0), part.assumptions) for part in parts)


def _as_numbers(bench: Bench, way: Way, model: Model) -> Proviso | None:
    """A letter that the note called a number, in words that are now set aside, may be complex or a matrix."""
    aside = bench.scope.now.set_aside
    uses = [
        use
        for use in model.world.uses.values()
        if (use.declaration and use.declaration.is_number and use.declaration.origin.place in aside)
        or (use.symbol.is_scalar and bench.scope.was_narrowed(use.name, Cue.NUMERIC))
    ]
    # One that counts is a number by its place, and one that is still compared with a number is real.
    compared = {name for own in model.assumptions if isinstance(own, Relation | Property) for name in own.free_symbols}
    uses = [use for use in uses if use.symbol not in compared and not model.world.knows("kind", use.name.key)]
    letters = {use.name.text for use in uses}
    needs_reals = any(_is_for_reals(part) and part.letters & letters for part in model.world.setting.parts)
    if not uses:
        return None
    shapes = {**bench.shapes, **dict.fromkeys((use.pattern for use in uses), 2)}
    widened = replace(bench, scope=bench.scope.undeclaring(letters), shapes=shapes)
    is_number_needed = needs_reals or _fails_as_posed(widened, way) or _only_starts_as_posed(widened, way)
    return Proviso(f"if {_listed(sorted(letters))}", model) if is_number_needed else None


def _only_starts_as_posed(bench: Bench, way: Way) -> bool:
    """Whether the left side has a meaning with these shapes, and the right side has none."""
    models = (own.model(replace(way, depth=Depth.WHOLE)) for own in (bench, replace(bench, right=bench.left)))
    fits = (isinstance(own, Model) and not own.demoted for own in models)
    return not next(fits) and next(fits)


def _is_for_reals(part: Tree) -> bool:
    """An identity between the other operations carries over to complex numbers, as they are analytic."""
    return part.kind == "bars" or (part.kind == "function" and part.text in _BRANCHED)


def _as_scalars(bench: Bench, way: Way, model: Model) -> Proviso | None:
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
        return Proviso(f"if {_listed([names[pattern] for pattern in small])}", model)
    beside = {
        operand.key
        for part in world.setting.parts
        if part.kind == "mul"
        for at, sign in enumerate(part.text)
        for operand in part.parts[at : at + 2] * (sign == "⊙")
    }
    masks = [pattern for pattern, name in guessed.items() if name.key in beside]
    if masks and _fails_at_rank(bench, way, masks, 1):
        return Proviso(f"if {_listed([names[pattern] for pattern in masks])}", model)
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
    words = _listed([names[pattern] for pattern in capitals])
    if is_contested or any(
        world.scope.unread_words(guessed[pattern], Trait.DESCRIBED)
        for pattern in capitals
        if pattern in guessed and pattern not in counts
    ):
        return Proviso(f"if {words}", model)
    world.customs[words.replace(" are ", " as ").replace(" is ", " as ")] = False
    return None


def _listed(names: list[str]) -> str:
    names = list(dict.fromkeys(names))
    return f"{' and '.join(names)} {'are scalars' if len(names) > 1 else 'is a scalar'}"


def _fails_at_rank(bench: Bench, way: Way, patterns: list[str], rank: int) -> bool:
    return _fails_as_posed(replace(bench, shapes={**bench.shapes, **dict.fromkeys(patterns, rank)}), way)


def _fails_as_posed(bench: Bench, way: Way) -> bool:
    general = bench.model(way)
    return (
        isinstance(general, Model) and not general.demoted and bench.look(general.claim, general.assumptions) is False
    )
