"""Walk along one chain: say what each link is, judge the claims, and blame each slip once."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from derive import judge as verdicts
from derive.judge import Judgement, Verdict
from derive.language.statements import Quality
from derive.reader.finding import Finding
from derive.reader.links import brackets, diagnosis, naming, premises
from derive.reader.links.diagnosis import Diagnosis, Place, Role
from derive.reader.links.evidence import is_operator
from derive.reader.links.repairs import Repair, Workshop
from derive.reader.links.trial import Trial, try_link
from derive.reader.meaning import declarations, definitions, models
from derive.reader.meaning.claims import Link
from derive.reader.meaning.scope import Condition, Definition, Scope, without_hat
from derive.reader.meaning.world import Clash, Setting
from derive.reader.prose.context import Context
from derive.reader.prose.cues import Cue
from derive.reader.reading import Reading, Unreadable
from derive.reader.syntax.phrase import Phrase
from derive.reader.syntax.tree import Tree

EQUALITIES = ("=", "≡")
DEFINITION = Diagnosis(verdicts.given("A definition."))
UPDATE = Diagnosis(verdicts.given("An update, or an equation that its left side must satisfy."))


@dataclass
class Walk:
    """`good` is the last row that was not blamed, and `last` the last row."""

    scope: Scope
    context: Context
    workshop: Workshop
    phrases: list[Phrase]
    comparisons: list[str]
    about: frozenset[str]
    tick: Callable[[], None]
    head: Tree | None = None
    resumed: bool = False  # it goes on from an earlier display

    def __post_init__(self) -> None:
        self.head = self.head or self.phrases[0].tree
        self.good = self.last = self.phrases[0]
        self.verified = self.resumed
        self.defined: list[Definition] = []
        self.zero: Condition | None = None

    def findings(self) -> Iterator[Finding]:
        if problem := self._bracket_finding(0):
            yield problem
        for at in range(1, len(self.phrases)):
            self.tick()
            right = self.phrases[at]
            finding = self._bracket_finding(at) or self._link(at)
            if finding.span != right.span or not finding.judgement.verdict.is_error:
                self.good = right if right.tree or not self.good.tree else self.good
            self.last = right
            if (
                not (brackets.strays(self.phrases[0].side) if at == 1 and self.phrases[0].side else False)
                or finding.judgement.verdict.is_error
            ):
                yield finding
        if self.zero:
            self.zero.left = self.good
        elif (
            is_operator(self.head)
            and self.head
            and self.head.has("derivative")
            and self.good.tree
            and self.good.tree.letters
        ):
            premises.note_derivative(self.scope, self.good)

    def _make(self, left: Phrase, at: int, right: Phrase | None = None) -> tuple[Link, Setting]:
        comparison = self.comparisons[at - 1]
        right = right or self.phrases[at]
        in_force = premises.in_force(
            self.scope, left, right, is_first=self._is_first(at), is_equality=comparison == "="
        )
        link = Link(
            left, "=" if comparison in ("≡", ":=") else comparison, right, self.context, self.head, self.about, in_force
        )
        near = tuple(phrase.tree for phrase in self.phrases[max(0, at - 3) : at + 2] if phrase.tree)
        return link, models.setting_of(self.scope, self.context, left, right, neighbours=near)

    def _is_first(self, at: int) -> bool:
        """The second link of a range, such as 0 < P(B) < 1, stands on its own as the first does."""
        is_range = at == 2 and self.comparisons[0] in diagnosis.FLIPPED and self.comparisons[1] in diagnosis.FLIPPED
        return (at == 1 or (is_range and (self.context.imposes() or not self.verified))) and not self.resumed

    def _try(self, left: Phrase, at: int, right: Phrase | None = None, *, confirm: bool = True) -> Trial:
        return try_link(*self._make(left, at, right), self.workshop.seed, confirm=confirm)

    def _link(self, at: int) -> Finding:
        right = self.phrases[at]
        found = self._introduction(at) or self._claim(at)
        verdict = found.judgement.verdict
        if verdict.is_error:
            return self._blame(at, found)
        if (
            not verdict.holds
            and right.tree
            and self.comparisons[at - 1] in EQUALITIES
            and found.role is not Role.CONDITION
        ):
            self._prefer(right)
        self.verified = verdict.holds
        return Finding(right.span, found.judgement, found.hint)

    def _prefer(self, phrase: Phrase) -> None:
        """Where a link could not be checked, the later side is the more explicit one to define a name by."""
        for definition in self.defined:
            is_name = naming.is_name(phrase.tree) and not naming.has_value(self.scope, self.context, phrase)
            if (
                definition.body is not phrase
                and not is_name
                and not naming.mentions_itself(definition.head, phrase.tree)
            ):
                if definition.body in self.phrases and phrase.tree and phrase.tree.letters:
                    definition.body = phrase

    def _define(self, head: Tree, body: Phrase, *, weak: bool = False) -> None:
        if definition := naming.define(self.scope, head, body, weak=weak):
            self.defined.append(definition)

    def _introduction(self, at: int) -> Diagnosis | None:
        """A link that introduces a name, or gives it a new value; None for any other."""
        comparison, left, right = self.comparisons[at - 1], self.last, self.phrases[at]
        for side in (left, right):
            if side.tree is None and (side is right or self.good is left):
                return self._unparsed(side, at)
        if comparison == "←" or (comparison == ":=" and left.tree and naming.mentions_itself(left.tree, right.tree)):
            return UPDATE
        if comparison not in (*EQUALITIES, ":=") or left is not self.good:
            return None
        assert left.tree and right.tree
        if naming.is_name(left.tree) and not naming.mentions_itself(left.tree, right.tree):
            if comparison == ":=" or not naming.has_value(self.scope, self.context, left):
                return self._definition(at, left.tree)
        elif naming.is_name(left.tree) and left.tree.kind == "name" and self._is_first(at):
            return self._update(at)
        if naming.is_name(right.tree) and self._names_result(left.tree, right, comparison):
            held = (
                self._try(left, at)
                if left.tree.has("call", "derivative", "expectation") or right.tree.kind != "name"
                else None
            )
            if held and held.held and held.judgement:
                return Diagnosis(diagnosis.confirmed(held.held, held.judgement))
            naming.define(self.scope, right.tree, left)
            return DEFINITION
        return None

    def _unparsed(self, side: Phrase, at: int) -> Diagnosis | None:
        left = self.last.tree
        if side is not self.last and left and naming.is_name(left) and self.comparisons[at - 1] in (*EQUALITIES, ":="):
            if not naming.has_value(self.scope, self.context, self.last) or Cue.DEFINES.within(self.context.lead):
                self._define(left, side)
        return None

    def _names_result(self, left: Tree, right: Phrase, comparison: str) -> bool:
        """As in ¹⁄ₙ Σ xᵢ = x̄, where the new name comes last."""
        name = right.tree
        assert name
        stem = naming.stem(name)
        if naming.is_name(left) and not self.verified and self.last is self.phrases[0]:
            if not (
                name.kind == "name" and naming.has_value(self.scope, self.context, self.last)
            ) or self.scope.declaration(name):
                return False
        if stem.text in (
            "I",
            "e",
            r"\pi",
            r"\delta",
            *definitions.PROBABILITIES,
        ) or stem.text in self.scope.reached_letters(left):
            return False
        is_declared = self.scope.declaration(stem) is not None or stem.text in self.scope.size_letters
        if comparison != ":=" and (
            not left.letters or (is_declared and (left.has("derivative") or self.context.imposes()))
        ):
            return False
        return not naming.has_value(self.scope, self.context, right)

    def _definition(self, at: int, head: Tree) -> Diagnosis:
        left, right = self.last, self.phrases[at]
        assert right.tree
        stem = naming.stem(head)
        is_probability = head.kind == "call" and stem.text in definitions.PROBABILITIES and _has_probability(right.tree)
        is_solved = self._is_first(at) and premises.solves_for(self.scope, {stem.text, without_hat(stem.text)})
        has_weak_value = definitions.find(self.scope, head) is not None and bool(right.tree.letters)
        is_customary = head.kind == "call" and (stem.text.endswith("'") or stem.text in (r"\Gamma", "softmax"))
        if self.comparisons[at - 1] != ":=" and (
            is_probability or is_solved or has_weak_value or is_customary or not self._is_first(at)
        ):
            trial = self._try(left, at)
            if trial.held and trial.judgement:
                if is_solved:
                    self._define(head, right, weak=True)
                return Diagnosis(diagnosis.confirmed(trial.held, trial.judgement))
            is_claim = is_probability or (is_solved and premises.is_solving(self.scope, left, right)) or self.verified
            if (is_claim or is_customary) and not self.context.imposes():
                found = diagnosis.diagnose(trial, Place(self._is_first(at), is_solving=is_solved), self.workshop)
                if found.judgement.verdict.is_error:
                    return found
        found = self._misshapen(at) or DEFINITION
        is_case = self.context.opens_case() and len(right.tree.names) < 2
        if is_case and head.kind == "name" and right.tree.letters:
            self.scope.conditions.append(Condition(left, "=", right, self.scope.now, case=True))
        elif not found.judgement.verdict.is_error:
            self._define(head, right, weak=is_solved)
        return found

    def _misshapen(self, at: int) -> Diagnosis | None:
        """A definition has nothing to check but its shapes."""
        link, setting = self._make(self.last, at)
        if not any(
            (declared := self.scope.declaration(name)) and declared.rank
            for tree in setting.trees
            for name in tree.names
        ):
            return None
        head = self.last.tree
        is_declared = (
            head is not None and head.kind == "name" and (known := self.scope.declaration(head)) and known.firm
        )
        link = replace(link, conditions=(), left=link.left if is_declared else link.right)
        try:
            models.model(link, setting, Reading())
        except Clash as clash:
            if diagnosis.is_firm(clash) and not self.context.objection():
                trial = try_link(link, setting, self.workshop.seed, confirm=False)
                if not (trial.held or trial.failed or trial.unknown or trial.doubtful):
                    return Diagnosis(verdicts.ill_formed(f"The shapes clash: {clash}."), Role.NAMING)
        except Unreadable:
            return None
        return None

    def _update(self, at: int) -> Diagnosis:
        left, right = self.last, self.phrases[at]
        assert left.tree and right.tree
        if (
            right.tree.kind == "transpose"
            and right.tree.parts[0].key == left.tree.key
            and not naming.has_value(self.scope, self.context, left)
        ):
            declarations.describe(self.scope, left.tree, Quality.SYMMETRIC)
            return diagnosis.CONDITION
        if right.tree.has("derivative") or right.tree.letters - left.tree.letters - {"I"}:
            trial = self._try(left, at) if right.tree.core.kind != "add" else None
        else:
            trial = self._try(left, at)
        if trial and trial.held and trial.judgement:
            return Diagnosis(diagnosis.confirmed(trial.held, trial.judgement))
        if self.context.imposes():
            self.scope.conditions.append(Condition(left, "=", right, self.scope.now))
        elif trial and right.tree.letters <= left.tree.letters | {"I"} and len(right.tree.names) > 1:
            # A = ½(A + Aᵀ) − ½(A − Aᵀ) is one small edit from an identity, as no update is.
            if not Cue.UPDATES.within(self.context.around) and self.workshop.repair(
                trial.link, trial.setting, frozenset(), telling=True
            ):
                found = diagnosis.diagnose(trial, Place(is_first=False), self.workshop)
                return found if found.judgement.verdict.is_error else UPDATE
        return UPDATE

    def _claim(self, at: int) -> Diagnosis:
        left, right = self.good, self.phrases[at]
        trial = self._try(left, at)
        if not trial.held and self.last is not left and self.last.tree and (carried := self._try(self.last, at)).held:
            assert carried.held and carried.judgement
            note = "It follows from the row before, which is wrong."
            return Diagnosis(verdicts.annotated(diagnosis.confirmed(carried.held, carried.judgement), note))
        is_first = self._is_first(at)
        if trial.held and is_first and trial.link.comparison in diagnosis.FLIPPED and self.context.imposes():
            return diagnosis.CONDITION  # a stated assumption, which only happens to be known already
        if trial.held and trial.judgement:
            if is_first and premises.was_used(trial.held.reading, trial.link):
                premises.impose(self.scope, left, trial.link.comparison, right, premise=True)
            elif is_first and left.tree and naming.is_name(left.tree) and trial.link.comparison == "=":
                self._restate(left.tree, right, trial.held.reading)
            return Diagnosis(diagnosis.confirmed(trial.held, trial.judgement))
        restates = is_first and naming.is_name(left.tree) and trial.link.comparison == "="
        is_literal = right.tree is not None and right.tree.has("grid", "tuple") and not right.tree.letters
        if restates and left.tree and ((is_literal and left.tree.kind == "name") or self._is_redefinition(left.tree)):
            self._define(left.tree, right)
            return Diagnosis(verdicts.given("A new definition of the name."))
        is_solving = is_first and not restates and premises.is_solving(self.scope, left, right)
        place = Place(is_first, self._is_bypassed(at), restates, is_solving)
        found = diagnosis.diagnose(trial, place, self.workshop)
        if (found.role is Role.NAMING and left.tree) or (
            restates and left.tree and found.judgement.verdict is Verdict.UNDECIDED and self._may_redefine(left.tree)
        ):
            self._define(left.tree, right)
        elif (
            found.role is Role.CONDITION
            or (is_solving and found.judgement.verdict.is_error)
            or (
                is_first
                and not found.judgement.verdict.is_error
                and Condition(left, "=", right, self.scope.now, True).is_implicit
            )
        ):
            self._impose(left, at, found, is_solving)
        return found

    def _restate(self, head: Tree, body: Phrase, reading: Reading) -> None:
        """Keep a second form of a quantity, for derivatives by the names that only this form has."""
        found = definitions.find(self.scope, head)
        is_same = found is not None and not found[1] and not naming.mentions_itself(head, body.tree)
        if is_same and not reading.taken and (definition := naming.define(self.scope, head, body)):
            definition.restated = True

    def _impose(self, left: Phrase, at: int, found: Diagnosis, is_solving: bool) -> None:
        right, comparison = self.phrases[at], self._make(left, at)[0].comparison
        is_stationary = any(phrase.tree and phrase.tree.has("derivative") for phrase in self.phrases)
        is_premise = (
            is_solving
            or is_stationary
            or not self.context.imposes()
            or bool(Cue.SETS_TO_ZERO.within(self.context.lead))
        )
        if left.tree and left.tree.key == "0":
            left, right = right, left
        condition = premises.impose(
            self.scope, left, comparison, right, premise=is_premise and premises.is_solvable(left, right, is_stationary)
        )
        if condition:
            condition.wrong = found.judgement.verdict.is_error
            condition.case = self.context.opens_case()
            self.zero = condition if at == 1 and self.phrases[0] is right and len(self.phrases) > 2 else None

    def _may_redefine(self, name: Tree) -> bool:
        return not any(part.kind == "number" for part in name.parts[1:] if name.kind == "call")

    def _is_redefinition(self, name: Tree) -> bool:
        found = definitions.find(self.scope, name)
        if found is None or (name.kind == "call" and not all(part.kind != "number" for part in name.parts[1:])):
            return found is None and bool(Cue.DEFINES.within(self.context.lead)) and not name.key.startswith("call")
        moment = found[0].moment
        is_far = moment.section != self.scope.now.section or not moment.is_fresh(self.scope.now)
        if is_far or moment == self.scope.now:
            return is_far
        between = self.workshop.document.text[found[0].body.span.end or moment.offset : self.scope.now.offset]
        # A case may have a formula of its own, but "for n ≥ 2" before a recurrence or its solution only gives a range.
        is_sequence = name.kind == "name" and bool(name.indices)
        is_case = not is_sequence and Cue.IS_A_CASE.within(self.context.since or self.context.lead)
        return bool(is_case or (Cue.DEFINES.within(between) and Cue.DEFINES.within(self.context.around)))

    def _is_bypassed(self, at: int) -> bool:
        if at + 1 >= len(self.phrases) or any(sign not in EQUALITIES for sign in self.comparisons[at - 1 : at + 1]):
            return False
        return self._try(self.good, at + 1, confirm=False).held is not None

    def _blame(self, at: int, found: Diagnosis) -> Finding:
        left, right = self.good, self.phrases[at]
        link, setting = self._make(left, at)
        if found.role is Role.NAMING:
            return Finding(right.span, found.judgement)
        if found.is_reversed and (turned := self.workshop.turned_round(left, right)):
            note = "The inequality points the wrong way."
            return Finding(turned[0], verdicts.annotated(found.judgement, note), fix=turned[1])
        is_carried = at + 1 < len(self.phrases) and self._try(right, at + 1, confirm=False).held is not None
        # The left side is suspect only if nothing has confirmed it, and it is not what the chain sets out to find.
        is_inline = "\n" not in self.workshop.document.text[left.span.end : right.span.start]
        may_be_left = not (self.verified or is_operator(left.tree) or naming.is_name(left.tree))
        may_be_left &= is_inline or left is self.phrases[0]
        is_left_likelier = may_be_left and is_inline and (is_carried or _is_plain_number(right))
        repair = None
        for on_left in (True, False) if is_left_likelier else (False, True) if may_be_left else (False,):
            if not on_left and (repair := found.repair or self.workshop.repair(link, setting, found.taken)):
                break
            mended = self.workshop.repair(link, setting, found.taken, left=True) if on_left else None
            if mended and mended.edit.kind != "term":
                self._prefer(right)
                self.verified = True
                return Finding(left.span, _with_repair(found.judgement, mended), fix=mended.edit.text)
        if repair and is_carried:
            note = f"It would hold as {repair.edit.text}; the next row carries the slip on."
            return Finding(right.span, verdicts.annotated(found.judgement, note))
        return Finding(right.span, _with_repair(found.judgement, repair), fix=repair.edit.text if repair else None)

    def _bracket_finding(self, at: int) -> Finding | None:
        phrase = self.phrases[at]
        problem = brackets.bracket_problem(phrase.side) if phrase.side and (at or not self.resumed) else None
        if problem is None:
            return None
        other = self.good if at else self.phrases[1]
        if at and naming.is_name(other.tree) and not naming.has_value(self.scope, self.context, other):
            other = self.phrases[at + 1] if at + 1 < len(self.phrases) else other
        link, setting = self._make(other, max(at, 1), phrase)
        repair = self.workshop.repair(link, setting, frozenset()) if link.comparison == "=" else None
        if repair and not at:
            self.phrases[0] = self.good = self.last = repair.phrase
        return Finding(phrase.span, verdicts.ill_formed(problem), fix=repair.edit.text if repair else None)


def _with_repair(judgement: Judgement, repair: Repair | None) -> Judgement:
    return verdicts.annotated(judgement, repair.edit.description) if repair else judgement


def _has_probability(tree: Tree) -> bool:
    return any(part.kind == "call" and part.parts[0].text in definitions.PROBABILITIES for part in tree.walk())


def _is_plain_number(phrase: Phrase) -> bool:
    return phrase.tree is not None and phrase.tree.kind == "number" and "." in phrase.tree.text
