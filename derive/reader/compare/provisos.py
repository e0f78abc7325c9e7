"""What keeps a link that holds from being confirmed: it needs something that the note does not state."""

from __future__ import annotations

from dataclasses import dataclass, replace

from derive.language.build import equal, norm
from derive.language.expr import ZERO
from derive.reader.compare import face_value, ranges, scalars
from derive.reader.compare.bench import Bench, Depth, Way
from derive.reader.compare.ledger import Ledger
from derive.reader.meaning.definitions import VALUES
from derive.reader.meaning.models import Model
from derive.reader.meaning.origins import Origin
from derive.reader.meaning.world import Use
from derive.reader.outline.roles import is_constant
from derive.reader.prose.lexicon import Trait
from derive.reader.reading import Alternative, Standing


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
        return Proviso(f"if {scalars.listed(shrunk)}", model)
    for words in [words for words, is_contested in world.customs.items() if is_contested]:
        general = bench.model(replace(way, taken=way.taken | {Alternative(words, Standing.WAIVER)}))
        is_clear = isinstance(general, Model) and general.world.customs.keys() <= world.customs.keys()
        if not (isinstance(general, Model) and is_clear and bench.look(general.claim, general.assumptions)):
            return Proviso(f"with {words}", model)
        del world.customs[words]
    if ranges.leaves_a_domain(bench, way, model):
        return Proviso("if a formula holds beyond the range that it was given for", model)
    needed = face_value.condition(world) or scalars.condition(bench, way, model)
    return Proviso(needed, model) if needed else None


def _is_shrunk(use: Use, now: Origin) -> bool:
    """Whether it was just called a matrix, or no scalar, and fits the link only as a number."""
    if not use.declaration or use.name.indices or not use.symbol.is_scalar:
        return False
    said = (
        use.declaration.origin if Trait.SCALAR in use.declaration.denied else use.declaration.traits.get(Trait.MATRIX)
    )
    return said is not None and said.is_close(now, 0)


def _is_empty(bench: Bench, way: Way, model: Model) -> bool:
    """Whether the link says 0 = 0, as a whole or in the terms that it rewrites."""
    terms = bench.model(replace(way, depth=Depth.TERMS)) if bench.change and way.depth is Depth.WHOLE else None
    parts = [model, terms] if isinstance(terms, Model) and ZERO not in (terms.left, terms.right) else [model]
    return any(bench.look(equal(norm(part.left), 0), part.assumptions) for part in parts)
