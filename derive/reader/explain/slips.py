"""Search the small edits of a side for those under which its link holds."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from derive.judge import judge
from derive.language.build import equal, norm
from derive.language.expr import Relation
from derive.reader.compare.bench import Bench, Way
from derive.reader.explain.edits import Edit, Editor
from derive.reader.explain.screening import Screen
from derive.reader.meaning.models import Model
from derive.reader.meaning.randomness import found_random
from derive.reader.outline import naming
from derive.reader.outline.roles import INEQUALITIES, is_constant
from derive.reader.source import read_text
from derive.reader.source.document import Document, Formula
from derive.reader.syntax.chains import chains
from derive.reader.syntax.lexer import lex
from derive.reader.syntax.phrase import Phrase
from derive.reader.syntax.tree import Tree, terms_of

MOST_EDITS = 1_000
_TO_JUDGE = 1_500
_LOOKS = re.compile(r"\\left|\\right|\\[bB]igg?|\\[,;!]|[\s{}&]")
_POWER_ZERO = re.compile(r"\^\{?-?0(?![\d.])")  # it may well hold, but nobody meant it
_WINDOW = 4  # characters on each side of an edit that the rows nearby must share with it to suggest it


@dataclass(frozen=True)
class Mend:
    """`bench` has the edited side. The edit `is_copied` if the rows nearby have just that text."""

    edit: Edit
    bench: Bench
    model: Model
    is_of_left: bool
    is_copied: bool
    is_looser: bool = False  # it only weakens a bound, or turns one condition into another


def mends(
    document: Document,
    bench: Bench,
    ways: Sequence[tuple[Way, Model | None]],
    *,
    left: bool = False,
    telling: bool = True,
    only: str | None = None,
) -> Iterator[Mend]:
    """The likeliest first, until the effort is spent. Edits that the screens cannot judge are dear, and mostly wait."""
    forced = {pattern: rank for _, like in ways if like for pattern, rank in like.world.guess.ranks.items() if rank}
    screens = {way: Screen(bench, way, like) for way, like in ways if like}
    waiting: deque[Callable[[], Mend | None]] = deque()
    turn = bench.effort.left
    for edit, is_copied, edited in _edited(document, bench, left=left, telling=telling, only=only):
        mended = replace(bench, left=edited, shapes=forced) if left else replace(bench, right=edited, shapes=forced)
        looks = [(way, like, screens[way].look(mended) if way in screens else None) for way, like in ways]
        if left_open := [(way, like) for way, like, look in looks if look is not False]:
            waiting.append(partial(_tried, bench, mended, left_open, edit, is_copied=is_copied, left=left))
        is_urgent = any(look for *_, look in looks) or (is_copied and left_open)
        if waiting and (is_urgent or bench.effort.left <= turn or not screens):
            before = bench.effort.left
            yield from filter(None, [(waiting.pop() if is_urgent else waiting.popleft())()])
            turn = bench.effort.left - (
                0 if is_urgent else before - bench.effort.left
            )  # as much again for the cheap ones
    while waiting and not bench.effort.is_spent:
        yield from filter(None, [waiting.popleft()()])


def _edited(
    document: Document, bench: Bench, *, left: bool, telling: bool, only: str | None
) -> Iterator[tuple[Edit, bool, Phrase]]:
    """None makes a side a copy of the other."""
    own, other = (bench.left, bench.right) if left else (bench.right, bench.left)
    if own.side is None or other.tree is None:
        return
    seen = {other.tree.key, own.tree.key if own.tree else ""}
    if naming.is_name(other.tree):  # nobody derives a definition's own words: it is a new one
        earlier = bench.scope.definitions_of(
            naming.stem(other.tree).text if other.tree.kind != "pow" else other.tree.key
        )
        seen.update(known.body.tree.key for known in earlier if known.body.tree)
    for edit, is_copied in _edits(document, bench, own, other.tree, left=left, telling=telling):
        if bench.effort.is_spent:
            return
        if (only and edit.kind != only) or _POWER_ZERO.search(edit.text):
            continue
        bench.effort.left -= len(edit.text) // 8
        edited = _parsed(document, bench, edit.text)
        if edited and edited.tree and edited.tree.key not in seen:
            seen.add(edited.tree.key)
            yield edit, is_copied, edited


def _tried(
    bench: Bench, mended: Bench, ways: Sequence[tuple[Way, Model | None]], edit: Edit, *, is_copied: bool, left: bool
) -> Mend | None:
    """An edit that makes both sides 0 mends nothing."""
    old, new, other = (bench.left, mended.left, bench.right) if left else (bench.right, mended.right, bench.left)
    for way, like in ways:
        model = mended.model(way, like)
        if not (isinstance(model, Model) and not model.demoted and mended.look(model.claim, model.assumptions)):
            continue
        if like and edit.kind == "function" and not found_random(like.world) <= found_random(model.world):
            continue  # a variable that is taken out of its mean is read as a constant, and then almost anything holds
        if (
            other.tree
            and not is_constant(other.tree)
            and way.depth
            and mended.look(equal(norm(model.left), 0), model.assumptions)
        ):
            return None
        if bench.comparison not in INEQUALITIES:
            return Mend(edit, mended, model, left, is_copied)
        is_looser = not other.tree or is_constant(other.tree) or _is_looser(bench, way, old, new, left=left)
        # A true step that puts one quantity in place of a smaller one is an identity once that is undone.
        is_looser |= edit.kind in ("index", "symbol") and bool(mended.look(equal(model.left, model.right), []))
        bench.effort.left -= _TO_JUDGE * (not is_looser)  # a few points are too few to trust that a bound holds
        if is_looser or judge(model.claim, model.assumptions, seed=bench.seed).verdict.holds:
            return Mend(edit, mended, model, left, is_copied, is_looser)
    return None


def _is_looser(bench: Bench, way: Way, old: Phrase, new: Phrase, *, left: bool) -> bool:
    between = replace(bench, left=new, right=old) if left else replace(bench, left=old, right=new)
    model = between.model(replace(way, matched=(), assumed=()))
    if not isinstance(model, Model) or not isinstance(claim := model.claim, Relation):
        return True
    loose = replace(claim, comparison="<=" if "<" in claim.comparison else ">=")
    return between.look(loose, model.assumptions) is not False


def _parsed(document: Document, bench: Bench, text: str) -> Phrase | None:
    blocks = read_text(rf"\[{text}\]", "edit.tex", document.macros).blocks
    found = chains(lex(blocks[0].tokens, bench.scope.words)) if blocks and isinstance(blocks[0], Formula) else []
    side = found[0].sides[0] if len(found) == 1 and len(found[0].sides) == 1 else None
    return Phrase.of(side, bench.chain.letters) if side else None


def _edits(
    document: Document, bench: Bench, own: Phrase, other: Tree, *, left: bool, telling: bool
) -> list[tuple[Edit, bool]]:
    """Only those within the part that changed."""
    assert own.side
    scope, source = bench.scope, document.text
    reached = sorted(
        scope.reached_letters(other, *filter(None, [own.tree])), key=lambda name: (name not in other.letters, name)
    )
    bodies = [
        known.body.tree
        for name in reached
        for known in [*scope.definitions_of(name)][:1]
        if known.origin.span and known.body.tree
    ]
    declared = {
        name.text: said
        for tree in (other, *bodies, *filter(None, [own.tree]))
        for name in tree.names
        if (said := scope.declaration(name))
    }
    shaped = {pattern.rstrip("_^.") for pattern in bench.evidence} | {
        name for name, said in declared.items() if said.rank
    }
    sizes = {size.key for said in declared.values() for size in said.sizes if size and size.is_letter}
    changed = terms_of(bench.change.left if left else bench.change.right) if bench.change and bench.trees else ()
    spans = [(term.start - 3, term.end + 1) for term in changed] if all(term.end for term in changed) else []
    rows = [row.span for row in bench.chain.rows[max(0, bench.at - 2) : bench.at + 2] if row is not own]
    near = _LOOKS.sub(
        "", "=".join(source[start:end] for start, end in (*rows, *((body.start, body.end) for body in bodies)))
    )
    found: list[tuple[Edit, bool]] = []
    for edit in Editor(source, own.side, own.tree, [other, *bodies], shaped, sizes).edits():
        if len(found) == MOST_EDITS or (telling and not edit.telling):
            break
        start, end, new = edit.changes[0]
        if not spans or any(low <= start <= high for low, high in spans):
            before, after = (
                _LOOKS.sub("", source[low:high])
                for low, high in ((max(own.span.start, start - 30), start), (end, min(own.span.end, end + 30)))
            )
            found.append(
                (edit, len(edit.changes) == 1 and before[-_WINDOW:] + _LOOKS.sub("", new) + after[:_WINDOW] in near)
            )
    known = {part.key for part in other.walk()}
    kept = [part for part in (own.tree.walk() if own.tree else ()) if part.key in known and part.kind != "list"]

    def unlikeliness(edit: Edit, is_copied: bool) -> tuple[bool, ...]:
        """A slip is seldom inside a part that the other side has too."""
        start, end, _ = edit.changes[0]
        is_kept = any(
            part.start <= start and end <= part.end and (part.start < start < part.end or part.start < end < part.end)
            for part in kept
        )
        return not edit.telling, not is_copied, is_kept

    return sorted(found, key=lambda pair: unlikeliness(*pair))
