"""A derivation as an exercise: which line is open, and what to make of a line that the student types."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import takewhile

from derive.derivation import Formula, Role, Step, Update
from derive.judge import Judgement, judge
from derive.language import printing
from derive.language.build import equal
from derive.language.definitions import Definition, unfold
from derive.language.expr import (
    Add,
    Comparison,
    Expr,
    Mul,
    Relation,
    ShapeError,
    Statement,
    Symbol,
    relate,
)
from derive.language.node import Node
from derive.language.statements import All, Equivalent, Implies
from derive.reader.expressions import CannotRead, IllFormed, Vocabulary
from derive.typed import explicit

_MIRRORED: dict[Comparison, Comparison] = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}


class Outcome(Enum):
    RIGHT = auto()
    REPEAT = auto()
    WRONG = auto()
    ASIDE = auto()  # true, but not what the derivation goes on from
    UNDECIDED = auto()


@dataclass(frozen=True)
class Reply:
    """`judgement` is on `claim`. `reached` is the step that a right line gives, maybe further down the chain."""

    outcome: Outcome
    claim: Statement | None = None
    judgement: Judgement | None = None
    reached: int = 0


def has_blank(step: Step) -> bool:
    return step.role is Role.CLAIM and isinstance(step.formula, Relation | Equivalent | Implies)


def vocabulary_at(steps: Sequence[Step], place: int) -> Vocabulary:
    """A name means what it does in this step, or else in the nearest step before it."""
    nearest = [*reversed(steps[: place + 1]), *steps[place + 1 :]]
    return Vocabulary(_names_of(step.formula) for step in nearest)


def symbols_of(steps: Sequence[Step]) -> set[Symbol]:
    formulas = [_names_of(step.formula) for step in steps]
    return {symbol for each in formulas if isinstance(each, Node) for symbol in each.free_symbols}


def _names_of(formula: Formula) -> Node | Definition:
    return equal(formula.target, formula.value) if isinstance(formula, Update) else formula


class Exercise:
    def __init__(self, steps: Sequence[Step], seed: int = 0) -> None:
        self.steps = steps
        self.seed = seed
        self._accepted: dict[int, Node] = {}

    def answer(self, place: int, typed: str) -> Reply:
        """Judge a line as the right side of the step at `place`. Raises `CannotRead`."""
        formula = self.steps[place].formula
        assert isinstance(formula, Relation | Equivalent | Implies)
        before = formula.premise if isinstance(formula, Implies) else formula.left
        line = vocabulary_at(self.steps, place).read(explicit(typed, self._is_label), before)
        try:
            if isinstance(formula, Relation):
                return self._side(place, formula, line)
            return self._statement(place, formula, line)
        except ShapeError as clash:
            raise IllFormed(str(clash)) from None

    def _is_label(self, base: str, inside: str) -> bool:
        """x^(i) is a sample. x^(2) is one only where the derivation numbers its x so, and else the square."""
        formulas = [_names_of(step.formula) for step in self.steps]
        return not inside.isdecimal() or any(f"{base}^{{(" in printing.latex(formula) for formula in formulas)

    def _judged(self, place: int, claim: Statement) -> Reply:
        step = self.steps[place]
        judgement = step.judgement if claim == step.formula else judge(claim, step.assumptions, seed=self.seed)
        verdict = judgement.verdict
        outcome = Outcome.RIGHT if verdict.holds else Outcome.WRONG if verdict.is_error else Outcome.UNDECIDED
        return Reply(outcome, claim, judgement, place)

    def _side(self, place: int, step: Relation, line: Node) -> Reply:
        """The line is the right side alone, or a chain that ends with it."""
        parts = line.statements if isinstance(line, All) else () if isinstance(line, Expr) else (line,)
        links = [part for part in parts if isinstance(part, Relation)]
        if len(links) < len(parts):
            raise CannotRead("an expression is expected here")
        sides = [links[0].left, *(link.right for link in links)] if links else [line]
        earlier = self._earlier_lines(place)
        is_backwards = _plain(sides[-1]) == _plain(step.left) and _plain(sides[0]) not in earlier
        answer = sides[0] if is_backwards else sides[-1]
        assert isinstance(answer, Expr)
        if links and not is_backwards and _plain(sides[0]) not in earlier:
            links.insert(0, equal(step.left, links[0].left))
        reached = next((at for at, side in self._lines_ahead(place) if _plain(side) == _plain(answer)), None)
        if reached is None and _plain(answer) in earlier:
            return Reply(Outcome.REPEAT)
        for link in links:
            if (reply := self._judged(place, link)).outcome is not Outcome.RIGHT:
                return reply
        reply = self._next_line(place, step, answer)
        if reply.outcome is not Outcome.RIGHT:
            return reply
        self._accepted[reached or place] = answer
        return Reply(Outcome.RIGHT, reply.claim, reply.judgement, reached or place)

    def _next_line(self, place: int, step: Relation, answer: Expr) -> Reply:
        """An inequality has many true right sides, and the derivation needs the guide's."""
        reply = self._judged(place, relate(step.comparison, step.left, answer))
        is_settled = reply.outcome is Outcome.WRONG or (reply.outcome is Outcome.RIGHT and step.comparison == "=")
        if is_settled or answer == step.right:
            return reply
        same = self._judged(place, equal(step.right, answer))
        if same.outcome is Outcome.RIGHT:
            return reply if reply.outcome is Outcome.RIGHT else same
        return Reply(Outcome.ASIDE, reply.claim) if reply.outcome is Outcome.RIGHT else reply

    def _statement(self, place: int, step: Equivalent | Implies, line: Node) -> Reply:
        """The line is what follows the arrow, or the whole implication, or the value of the symbol solved for."""
        before, wanted = step.parts
        if isinstance(line, Expr) and isinstance(wanted, Relation) and isinstance(wanted.left, Symbol):
            line = relate(wanted.comparison, wanted.left, line)
        if not isinstance(line, Statement):
            raise CannotRead("an equation or an inequality is expected here")
        start, answer = line.parts if isinstance(line, Equivalent | Implies) else (before, line)
        if _plain(answer) != _plain(wanted) and _plain(before) in map(_plain, _both_ways(answer)):
            return Reply(Outcome.REPEAT)
        if start != before and (reply := self._judged(place, Equivalent(before, start))).outcome is not Outcome.RIGHT:
            return reply
        reply = self._judged(place, type(step)(before, answer))
        if answer != wanted and isinstance(step, Implies) and reply.outcome is Outcome.RIGHT:
            is_same = self._judged(place, Equivalent(wanted, answer)).outcome is Outcome.RIGHT
            return reply if is_same else Reply(Outcome.ASIDE, reply.claim)
        return reply

    def _earlier_lines(self, place: int) -> set[str]:
        """Those of the chain so far, as the guide has them and as the student typed them.

        A student's line that is as short as the last one has got that far, however early it was typed.
        """
        start = next(at for at in range(place, -1, -1) if not self.steps[at].continues)
        lefts = [step.formula.left for step in self.steps[start : place + 1] if isinstance(step.formula, Relation)]
        wanted = _length(self._lines_ahead(place)[-1][1])
        typed = [line for at, line in self._accepted.items() if start <= at < place and _length(line) > wanted]
        return set(map(_plain, [*lefts, *typed]))

    def _lines_ahead(self, place: int) -> list[tuple[int, Expr]]:
        """The open line, and the later ones that are joined to it by = alone."""
        later = takewhile(lambda at: self.steps[at].continues, range(place + 1, len(self.steps)))
        links = [(at, link) for at in (place, *later) if isinstance(link := self.steps[at].formula, Relation)]
        run = [links[0], *takewhile(lambda pair: pair[1].comparison == "=", links[1:])]
        return [(at, link.right) for at, link in run]


def _length(line: Node) -> int:
    return sum(1 for _ in unfold(line).walk())


def _both_ways(statement: Statement) -> list[Statement]:
    if not isinstance(statement, Relation):
        return [statement]
    mirrored = _MIRRORED.get(statement.comparison, statement.comparison)
    return [statement, Relation(mirrored, statement.right, statement.left)]


def _plain(line: Node) -> str:
    """Alike for two lines that differ only in spelling, an added 0 or a factor of 1."""

    def stripped(part: Node) -> Node:
        part = part.map(stripped)
        if not isinstance(part, Add | Mul):
            return part
        idle = ("0", "-0") if isinstance(part, Add) else ("1",)
        kept = tuple(each for each in part.parts[0] if printing.latex(each) not in idle)
        return kept[0] if len(kept) == 1 else type(part)(kept) if kept else part

    return printing.latex(stripped(line))
