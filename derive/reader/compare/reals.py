"""A letter is a finite real number by custom. No custom covers one of which the note says something that is not read.

Most such letters are numbers all the same, so a link that needs one to be is left open with no warning.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from derive.language.build import equal
from derive.reader.compare import scalars
from derive.reader.compare.bench import Bench, Way
from derive.reader.meaning import laws, ranks
from derive.reader.meaning.dependence import run_by
from derive.reader.meaning.imaginary import is_for_reals
from derive.reader.meaning.models import Model
from derive.reader.meaning.scope import Definition, Scope, pattern_of
from derive.reader.meaning.variables import is_probability
from derive.reader.outline.number_sets import has_its_own_arithmetic
from derive.reader.outline.roles import INEQUALITIES, NO_UNKNOWNS
from derive.reader.outline.signs import sign_of
from derive.reader.prose.lexicon import Trait
from derive.reader.prose.notation import NORM, SUBSCRIPTED_NORM
from derive.reader.syntax.lexeme import Lexeme, walk
from derive.reader.syntax.tree import Tree, letter

_INFINITY = r"\infty"
_MODULI = ("abs", "absolute value", NORM, SUBSCRIPTED_NORM)
_UNREAD = (Trait.DESCRIBED, Trait.IDENTIFIED, Trait.NAMED)


def doubt(bench: Bench, way: Way, model: Model) -> str | None:
    """A sentence, for a link that holds."""
    names = _names(bench)
    latest = (next(bench.scope.definitions_of(name), None) for name in names)
    formulas = [known for known in latest if known and known.head.kind == "name"]
    found = (
        _operators(formulas),
        _infinities(bench, model, names, formulas),
        _unreal_values(bench, model, formulas),
        _unread(bench, way, model, names),
    )
    return next((sentence for each in found for sentence in each), None)


def _names(bench: Bench) -> list[str]:
    """The letters that stand for values in the link, and those in their formulas."""
    sides = bench.trees or ()
    running = {name for side in sides for part in side.walk() for name in run_by(part)}
    values = (name for side in sides for name in side.rewrite(scalars.without_arguments).names)
    return sorted(bench.scope.reached_letters(*(name for name in values if name.text not in running)))


def _operators(formulas: Sequence[Definition]) -> Iterator[str]:
    for known in formulas:
        parts = known.body.tree.walk() if known.body.tree else ()
        may_stand_alone = any(own.kind == "derivative" and own.parts[0].kind == "neg" for own in parts)  # d/dx − x
        if known.body.is_cut_short or may_stand_alone:
            yield f"It holds if {known.name.key} is a number, but its formula is that of an operator."


def _infinities(bench: Bench, model: Model, names: Sequence[str], formulas: Sequence[Definition]) -> Iterator[str]:
    doubted = [name for name in names if _is_said(bench.scope, name, Trait.INFINITE)]
    doubted += (known.name.key for known in formulas if _has_no_end(known) and _may_diverge(bench, model, known))
    if bench.comparison in ("<", ">"):  # a letter that both sides have was cancelled before the link was modelled
        cancelled = set(names) - model.world.setting.letters
        doubted += sorted(name for name in cancelled if _is_spoken_of(bench.scope, letter(name)))
    yield from (f"It holds where {name} is finite, but it may not be." for name in doubted)


def _is_said(scope: Scope, name: str, trait: Trait) -> bool:
    return any(scope.unread_words(own, trait) for own in (letter(name), letter(name, letter("i"))))


def _lexemes(known: Definition) -> list[Lexeme]:
    return list(walk(known.body.side.lexemes)) if known.body.side else []


def _has_no_end(known: Definition) -> bool:
    """As a series, an integral, a limit and a supremum have. A bare Σ_x is over finitely many values."""
    lexemes, parts = _lexemes(known), known.body.tree.walk() if known.body.tree else ()
    sums = (own for own in parts if own.kind == "reduction" and not own.parts[2].parts)
    is_open = any(own.parts[1].has("relation") for own in sums)
    is_open |= any(own.text in (_INFINITY, "max", "min", "lim") or own.is_sign("integral") for own in lexemes)
    return is_open or any(own.is_sign("…") for own in lexemes[-1:])


def _may_diverge(bench: Bench, model: Model, known: Definition) -> bool:
    """At ∞ a strict bound fails, and nothing cancels. Who cancels a formula in unknowns says that it is finite."""
    if bench.comparison in ("<", ">"):
        return not _has_a_value(bench, known)
    is_folded = known not in model.world.unfolded or known.body.tree is None
    is_cancelled = any(known.name.text not in bench.scope.reached_letters(side) for side in bench.trees or ())
    letters = {own.text for own in _lexemes(known) if own.kind == "name"} - NO_UNKNOWNS - {"d"}
    return is_folded and is_cancelled and len(letters) < 2 and not _has_a_value(bench, known)


def _has_a_value(bench: Bench, known: Definition) -> bool | None:
    """Whether its formula comes to a finite real number in some trial. None if it is not modelled."""
    value = replace(bench, left=known.body, right=known.body).model(Way())
    if not isinstance(value, Model) or value.world.stand_ins:
        return None
    return bench.look(equal(value.left, value.left), value.assumptions) is True


def _unreal_values(bench: Bench, model: Model, formulas: Sequence[Definition]) -> Iterator[str]:
    """As √−4 and log(−1) are, behind a name that was not unfolded."""
    for known in formulas:
        parts = known.body.tree.walk() if known.body.tree and known not in model.world.unfolded else ()
        if (
            any(map(_needs_a_sign, parts))
            and _needs_an_order(bench, known.name)
            and _has_a_value(bench, known) is False
        ):
            yield f"It holds if {known.name.key} is a real number, but its formula has no real value."


def _needs_a_sign(part: Tree) -> bool:
    is_root = part.kind == "pow" and not part.parts[1].key.lstrip("-").isdigit()
    return is_root or (part.kind == "function" and is_for_reals(part))


def _needs_an_order(bench: Bench, name: Tree) -> bool:
    parts = (part for side in bench.trees or () for part in side.walk())
    moduli = (own.parts[own.kind == "function"] for own in parts if sign_of(own) in _MODULI)
    inside = bench.scope.reached_letters(*(part.rewrite(scalars.without_arguments) for part in moduli))
    return name.text in inside or bench.comparison in INEQUALITIES


def _unread(bench: Bench, way: Way, model: Model, names: Sequence[str]) -> Iterator[str]:
    """A point "on the unit circle" is complex, and two "rotations" do not commute."""
    scope = bench.scope
    uses = [use for use in scalars.open_uses(model) if use.symbol.is_scalar and use.name.text in names]
    uses = [use for use in uses if _is_spoken_of(scope, use.name) or _has_a_strange_law(scope, use.name)]
    ordered = [use for use in uses if _needs_an_order(bench, use.name)]
    if ordered or (len(uses) > 1 and scalars.fails_for_matrices(bench, way, uses)):
        letters = scalars.listed(sorted(use.name.text for use in ordered or uses), "real number")
        yield f"It holds if {letters}, but the note may say otherwise in a way that is not read."


def _is_spoken_of(scope: Scope, name: Tree) -> bool:
    said = scope.declaration(name)
    if said and (said.firm or {*said.traits, *said.guesses} - {*_UNREAD, Trait.SCALAR, Trait.SQUARE}):
        return False
    words = scope.unread_words(name, *_UNREAD)
    is_real, since = scope.is_real.get(pattern_of(name), (None, scope.now))
    if is_real is not None and since.reaches(scope.now) and not (words and since.precedes(words)):
        return not is_real
    is_unread = any(known.body.tree is None for known in scope.definitions_of(name.text) if known.head.is_letter)
    return is_unread or (words is not None and words.is_close(scope.now, 0))


def _has_a_strange_law(scope: Scope, name: Tree) -> bool:
    """One with a name of its own that is not known, as Wishart's, may be a law of matrices or of complex numbers."""
    law = scope.laws.get(name.key)
    if not (law and law.named and law.origin.reaches(scope.now)):
        return False
    if any(own.text.startswith(r"\mathbb") and has_its_own_arithmetic(own) for own in law.named.names):
        return True
    return not laws.is_modelled(law.named) and any(map(_names_a_law, law.named.walk()))


def _names_a_law(part: Tree) -> bool:
    """As Haar and W(I, 3) do. A bare P, a small letter and P(· | s) stand for any law."""
    if part.kind != "call":
        return part.kind == "name" and part.is_word
    head = part.parts[0].text
    return head.startswith(r"\mathcal") or (
        ranks.is_capital(head) and not is_probability(part) and "|" not in part.text
    )
