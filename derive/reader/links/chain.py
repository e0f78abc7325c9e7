"""Walk along one chain: say what each link is, judge the claims, and blame each slip once."""

from __future__ import annotations

from collections.abc import Iterator

from derive import judge as verdicts
from derive.judge import Verdict
from derive.reader.finding import Finding
from derive.reader.links import blame, brackets, diagnosis, introductions, naming, premises
from derive.reader.links.closure import FLIPPED, Place
from derive.reader.links.diagnosis import Diagnosis, Role
from derive.reader.links.evidence import is_operator
from derive.reader.links.rows import EQUALITIES, Rows
from derive.reader.links.trial import Trial
from derive.reader.meaning import definitions
from derive.reader.meaning.scope import Condition
from derive.reader.prose.cues import Cue
from derive.reader.syntax.tree import Tree


class Walk(Rows):
    zero: Condition | None = None  # of a chain that starts 0 = …, whose last row is the one to solve

    def findings(self) -> Iterator[Finding]:
        if problem := blame.bracket_finding(self, 0):
            yield problem
        for at in range(1, len(self.phrases)):
            self.tick()
            right, start = self.phrases[at], self.phrases[0].side
            finding = blame.bracket_finding(self, at) or self._finding(at)
            is_error = finding.judgement.verdict.is_error
            if not (is_error and finding.span.end == right.span.end) and (right.tree or not self.good.tree):
                self.good = right
            self.last = right
            if is_error or not (at == 1 and start and brackets.strays(start)):
                yield finding
        is_derivative = self.head is not None and is_operator(self.head) and self.head.has("derivative")
        if self.zero:
            self.zero.left = self.good
        elif is_derivative and self.good.tree and self.good.tree.letters:
            premises.note_derivative(self.scope, self.good)

    def _finding(self, at: int) -> Finding:
        found = introductions.introduction(self, at) or self._claim(at)
        verdict = found.judgement.verdict
        if verdict.is_error:
            return blame.blame(self, at, found)
        if not verdict.holds and self.comparisons[at - 1] in EQUALITIES and found.role is not Role.CONDITION:
            self.prefer(self.phrases[at])
        self.verified = verdict.holds
        return Finding(self.phrases[at].span, found.judgement, found.hint)

    def _claim(self, at: int) -> Diagnosis:
        left = self.good
        trial = self.trial(left, at)
        if found := diagnosis.if_held(trial):
            return self._held(trial, at, found)
        follows_slip = self.last is not left and self.last.tree is not None
        if follows_slip and (carried := diagnosis.if_held(self.trial(self.last, at))):
            return Diagnosis(verdicts.annotated(carried.judgement, "It follows from the row before, which is wrong."))
        return self._failed(trial, at)

    def _restated_name(self, trial: Trial, at: int) -> Tree | None:
        """The left side of a first link, if that is a name."""
        name = self.good.tree
        if not (name and naming.is_name(name) and self.is_first(at) and trial.link.comparison == "="):
            return None
        return None if name.kind == "pow" and naming.mentions_itself(name, self.phrases[at].tree) else name

    def _held(self, trial: Trial, at: int, found: Diagnosis) -> Diagnosis:
        assert trial.held
        right, is_first, reading = self.phrases[at], self.is_first(at), trial.held.reading
        if is_first and trial.link.comparison in FLIPPED and self.context.imposes():
            return diagnosis.CONDITION  # a stated assumption, which only happens to be known already
        if is_first and premises.was_used(reading, trial.link):
            premises.impose(self.scope, self.good, trial.link.comparison, right, premise=True)
        elif (name := self._restated_name(trial, at)) and not reading.taken:
            # A second form of a quantity is kept, for derivatives by the names that only this form has.
            known = definitions.find(self.scope, name)
            is_same = known is not None and not known[1] and not naming.mentions_itself(name, right.tree)
            if is_same and (definition := naming.define(self.scope, name, right)):
                definition.restated = True
        return found

    def _failed(self, trial: Trial, at: int) -> Diagnosis:
        left, right, is_first = self.good, self.phrases[at], self.is_first(at)
        name = self._restated_name(trial, at)
        if name and introductions.is_redefinition(self, name, right):
            self.define(name, right)
            return Diagnosis(verdicts.given("A new definition of the name."))
        is_solving = is_first and not name and premises.is_solving(self.scope, left, right)
        are_equalities = all(sign in EQUALITIES for sign in self.comparisons[at - 1 : at + 1])
        place = Place(is_first, are_equalities and self.leads_on(left, at), name is not None, is_solving)
        found = diagnosis.diagnose(trial, place, self.workshop)
        verdict = found.judgement.verdict
        if verdict.is_error and self.last is not left and not self._has_own_slip(trial, found):
            return diagnosis.undecided("it differs from the last good row, but the row before it is wrong already")
        may_redefine = name and verdict is Verdict.UNDECIDED and not introductions.is_at_point(name)
        is_implicit = is_first and Condition(left, "=", right, self.scope.now, premise=True).is_implicit
        if left.tree and (found.role is Role.NAMING or may_redefine):
            self.define(left.tree, right)
        elif found.role is Role.CONDITION or (is_solving if verdict.is_error else is_implicit):
            self._impose(trial, at, is_solving, is_wrong=verdict.is_error)
        return found

    def _has_own_slip(self, trial: Trial, found: Diagnosis) -> bool:
        """Two failing rows in a row more often have one cause than two."""
        if self.errors > blame.MOST_REPAIRS:
            return False
        return bool(found.repair or self.workshop.repair(trial.link, trial.setting, found.taken, telling=True))

    def _impose(self, trial: Trial, at: int, is_solving: bool, *, is_wrong: bool) -> None:
        left, right = self.good, self.phrases[at]
        if left.tree and left.tree.key == "0":
            left, right = right, left
        is_stationary = any(phrase.tree and phrase.tree.has("derivative") for phrase in self.phrases)
        is_standing = self.context.imposes() and not Cue.SETS_TO_ZERO.within(self.context.lead)
        is_premise = (is_solving or is_stationary or not is_standing) and premises.is_solvable(right, is_stationary)
        if Cue.DISOWNS.within(self.context.objection() or ""):
            return
        if condition := premises.impose(self.scope, left, trial.link.comparison, right, premise=is_premise):
            condition.wrong, condition.case = is_wrong, self.context.opens_case()
            self.zero = condition if at == 1 and self.phrases[0] is right and len(self.phrases) > 2 else None
