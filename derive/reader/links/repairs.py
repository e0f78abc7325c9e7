"""Search the small edits of a side for one under which its link holds."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from derive.judge import judge, probe
from derive.language.build import equal
from derive.language.expr import Statement
from derive.reader.effort import FOR_A_REPAIR, FOR_EVIDENCE, Effort
from derive.reader.links.edits import Edit, Editor
from derive.reader.meaning import models, ranks
from derive.reader.meaning.claims import Link
from derive.reader.meaning.models import Model
from derive.reader.meaning.scope import ATTENTION, ChainRoles
from derive.reader.meaning.world import Clash, Setting
from derive.reader.reading import Alternative, Reading, Unreadable
from derive.reader.source import read_text
from derive.reader.source.document import Document, Formula, Span
from derive.reader.syntax.chains import chains
from derive.reader.syntax.lexer import lex
from derive.reader.syntax.phrase import Phrase
from derive.reader.syntax.tree import Tree

MOST_EDITS = 600
_PAIRS = {"<": ">", "≤": "≥", "⩽": "⩾", r"\le": r"\ge", r"\lt": r"\gt"}
_OPPOSITES = _PAIRS | {greater: less for less, greater in _PAIRS.items()}
_INEQUALITY = re.compile(r"[<>≤≥⩽⩾]|\\[lg][et](?=q|(?![a-z]))")


@dataclass(frozen=True)
class Repair:
    edit: Edit
    phrase: Phrase
    is_of_left: bool = False


@dataclass(frozen=True)
class Workshop:
    """What is needed to read an edited side as the author's own."""

    document: Document
    roles: ChainRoles
    seed: int

    def variants(self, phrase: Phrase, setting: Setting, others: list[Tree]) -> Iterator[Repair]:
        """Each edit that can be parsed. A side whose text comes out of a macro has none that can."""
        if phrase.side is None:
            return
        scope = setting.scope
        shaped = {pattern.rstrip("_^.") for pattern in setting.evidence}
        shaped |= {
            name.text for tree in setting.trees for name in tree.names if (d := scope.declaration(name)) and d.rank
        }
        declared = [scope.declaration(name) for tree in others for name in tree.names]
        sizes = {size.key for known in declared if known for size in known.sizes if size and size.is_letter}
        for edit in Editor(self.document.text, phrase.side, phrase.tree, others, shaped, sizes).edits():
            blocks = read_text(f"$${edit.text}$$", macros=self.document.macros).blocks
            found = chains(lex(blocks[0].tokens, scope.words)) if blocks and isinstance(blocks[0], Formula) else []
            if len(found) == 1 and len(found[0].sides) == 1 and found[0].sides[0]:
                edited = Phrase.of(found[0].sides[0], self.roles)
                if edited.tree:
                    yield Repair(edit, edited)

    def repair(
        self, link: Link, setting: Setting, taken: frozenset[Alternative], *, left: bool = False, telling: bool = False
    ) -> Repair | None:
        """The first edit of one side that the judge confirms, other than one that copies the other side."""
        own, other = (link.left, link.right) if left else (link.right, link.left)
        if other.tree is None:
            return None
        others = _with_definitions(setting, other.tree, own.tree)
        seen: set[Statement] = set()
        is_zero = not other.tree.letters
        effort = Effort(FOR_EVIDENCE if telling else FOR_A_REPAIR)
        evidence = _forced_ranks(link, replace(setting, effort=effort), taken) | dict(setting.evidence)
        for repair in islice(self.variants(own, setting, others), MOST_EDITS):
            tree = repair.phrase.tree
            if effort.is_spent or (telling and not repair.edit.telling):
                break
            if (
                tree is None
                or tree.key == other.tree.key
                or (telling and len(others) > 1 and tree.key == others[1].key)
            ):
                continue
            trees = (tree, other.tree) if left else (other.tree, tree)
            mended = replace(link, left=repair.phrase) if left else replace(link, right=repair.phrase)
            around = replace(setting, trees=trees, evidence=ranks.evidence(trees) | evidence, effort=effort)
            try:
                model = models.model(mended, around, Reading(taken), rankings=1)
            except (Clash, Unreadable):
                continue
            if model.claim not in seen and not (telling and model.left == model.right):
                seen.add(model.claim)
                if self._holds(model, may_vanish=is_zero):
                    return replace(repair, is_of_left=left)
        return None

    def stands_once(self, letter: str, side: Phrase) -> bool:
        """Whether the letter is nowhere else in the formulas round this side, and so is probably mistyped."""
        low, high = side.span.start - ATTENTION, side.span.end + ATTENTION
        blocks = self.document.blocks
        near = blocks[
            bisect_left(blocks, low, key=lambda b: b.span.end) : bisect_left(blocks, high, key=lambda b: b.span.start)
        ]
        return sum(token.text == letter for block in near if isinstance(block, Formula) for token in block.tokens) == 1

    def turned_round(self, left: Phrase, right: Phrase) -> tuple[Span, str] | None:
        """The inequality sign before `right` with that side, and the same text with the sign reversed."""
        text = self.document.text
        signs = list(_INEQUALITY.finditer(text, left.span.end, right.span.start))
        if not signs:
            return None
        return Span(signs[-1].start(), right.span.end), _OPPOSITES[signs[-1][0]] + text[
            signs[-1].end() : right.span.end
        ]

    def _holds(self, model: Model, *, may_vanish: bool) -> bool:
        """An edit that leaves only 0 = 0 has changed the subject."""
        if not model.world.setting.effort.probe(model.claim, model.assumptions, self.seed):
            return False
        if not may_vanish and probe(equal(model.left, 0), model.assumptions, seed=self.seed):
            return False
        return judge(model.claim, model.assumptions, seed=self.seed).verdict.holds


def _forced_ranks(link: Link, setting: Setting, taken: frozenset[Alternative]) -> dict[str, int]:
    """The symbols that only the link's shapes show to be vectors or matrices. An edit does not search for them."""
    try:
        chosen = models.model(link, setting, Reading(taken)).world.guess.ranks
    except (Clash, Unreadable):
        return {}
    return {pattern: rank for pattern, rank in chosen.items() if rank}


def _with_definitions(setting: Setting, other: Tree, own: Tree | None) -> list[Tree]:
    scope = setting.scope
    letters = sorted(scope.reached_letters(other, *([own] if own else [])), key=lambda name: name not in other.letters)
    latest = [next(scope.definitions_of(name), None) for name in letters]
    is_here = [known for known in latest if known and known.moment.section >= 0]
    return [other, *(known.body.tree for known in is_here if known.body.tree)]
