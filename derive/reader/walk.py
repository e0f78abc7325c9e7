"""Walk along one chain: try each link that its role asks for, and blame each slip once."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from derive import judge as verdicts
from derive.judge import Judgement
from derive.reader import fixes, refuting
from derive.reader.compare import reals
from derive.reader.compare.bench import Bench, Way
from derive.reader.compare.ends import needs_weights_above_zero
from derive.reader.compare.face_value import contested_sign
from derive.reader.compare.hedges import without_doubts
from derive.reader.compare.ledger import Ledger
from derive.reader.compare.provisos import Proviso
from derive.reader.compare.ranges import is_beyond_trials
from derive.reader.compare.reach import Reach
from derive.reader.compare.trial import Trial, try_link
from derive.reader.effort import FOR_A_FIX, Effort
from derive.reader.explain import brackets, evidence, slips
from derive.reader.explain.case import Case, Surroundings
from derive.reader.finding import Finding
from derive.reader.meaning.normalising import breach
from derive.reader.meaning.origins import Origin
from derive.reader.meaning.probability import INDEPENDENT
from derive.reader.outline import naming
from derive.reader.outline.roles import EQUALITIES, IMPOSING, Derivation, Role, is_operator
from derive.reader.policy import Outcome, Sign
from derive.reader.prose.affirming import Doubt
from derive.reader.prose.cues import Cue
from derive.reader.prose.grammar import Lead
from derive.reader.source.document import Document, Span
from derive.reader.syntax.phrase import Phrase
from derive.reader.wording import Wording, plain

MOST_FAILURES = 20  # that are explained in one chain


class Walk:
    """`near` are the chains round this one, and `count_of` says how often a letter occurs in the whole note."""

    def __init__(
        self,
        document: Document,
        ledger: Ledger,
        chain: Derivation,
        near: Sequence[Derivation],
        seed: int,
        count_of: Callable[[str], int],
    ) -> None:
        self.document, self.ledger, self.chain, self.near = document, ledger, chain, near
        self.seed, self.count_of = seed, count_of
        self.words = Wording(document, ledger)
        self.failures = 0
        self.good = chain.rows[0]  # the last row that was not blamed
        self.is_sure = False  # the last link holds
        self.withheld: Finding | None = None  # the last one that held, but was not confirmed
        self.is_tainted = False  # the last row is wrong, or follows from one that is
        self.is_derived = False  # some link was confirmed by a definition or an earlier line
        self.has_premise = False  # some link was confirmed as a consequence of an equation, and so is one itself

    def findings(self, tick: Callable[[], None]) -> Iterator[Finding]:
        chain, ledger = self.chain, self.ledger
        is_open = has_gap = needs_facts = False
        if not chain.resumed and (problem := self._bracket(0)):
            yield problem
        for at in range(1, len(chain.rows)):
            tick()
            finding = self._bracket(at) or self._link(at)
            holds = finding.judgement.verdict.holds
            # A blamed row that the next one gets past leaves no gap in the chain.
            has_gap |= not holds and chain.roles[at].is_tried and self.good is chain.rows[at]
            is_open = has_gap or self.is_tainted or self.good is not chain.rows[at]
            needs_facts |= bool(finding.judgement.conditions or finding.relies_on)
            self.is_sure = holds or self.withheld is finding
            ledger.confirmed |= {chain.rows[at].span} if holds and not is_open else set()
            ledger.unconditional |= (
                {chain.rows[at].span} if holds and not (is_open or needs_facts or self.is_derived) else set()
            )
            ledger.doubted |= {chain.rows[at].span} if self.is_tainted else set()
            ledger.unconfirmed |= {chain.rows[at].span} if is_open and Role.CLAIM in chain.roles.values() else set()
            if finding.severity == "error" or not (
                at == 1 and chain.rows[0].side and brackets.strays(chain.rows[0].side)
            ):
                yield finding
        is_identity = not is_open and any(role.is_tried for role in chain.roles.values()) and not self.has_premise
        ledger.record(chain, is_identity=is_identity, needs_facts=needs_facts)

    def _bench(self, left: Phrase, at: int, chain: Derivation | None = None) -> Bench:
        chain = chain or self.chain
        reach = Reach(self.ledger.trusted(chain.scopes[at]), [row.tree for row in (left, chain.rows[at]) if row.tree])
        return Bench(chain, at, left, chain.rows[at], reach.scope(), self.seed, exceeded=tuple(reach.exceeded))

    def _seems_to_hold(self, left: Phrase, at: int, chain: Derivation | None = None) -> bool:
        chain = chain or self.chain
        is_equation = at < len(chain.rows) and chain.comparisons[at - 1] in EQUALITIES and chain.roles[at].is_tried
        return is_equation and try_link(self._bench(left, at, chain), self.ledger, is_quick=True).held is not None

    def _link(self, at: int) -> Finding:
        chain, role, right, last = self.chain, self.chain.roles[at], self.chain.rows[at], self.chain.rows[at - 1]
        good, self.good = self.good, right
        if not role.is_tried:
            if at == 1 and chain.defines_a_sign and try_link(self._bench(last, at), self.ledger).held:
                self.ledger.confirmed.add(right.span)
            return self._misshapen(at) or self._out_of_step(at) or Finding(right.span, verdicts.given(role.value))
        if good is not last and (trial := try_link(self._bench(good, at), self.ledger)).held:
            self.is_tainted = False
            return self._confirmed(trial)
        trial = try_link(bench := self._bench(last, at), self.ledger)
        if trial.held and good is not last:
            found = self._confirmed(trial)
            return replace(
                found,
                judgement=verdicts.annotated(found.judgement, "It follows from the row before, which is in doubt."),
            )
        if trial.held:
            return self._confirmed(trial)
        if trial.proviso and trial.failed and self._may_be_chance(trial.proviso, bench):
            found = self._failed(trial, good)
            if found.judgement.verdict.is_error:
                return found
        if trial.proviso:
            return self._with_proviso(
                bench, trial.proviso, is_closed=any(known.left == known.right for known in trial.failed)
            )
        if (
            bench.scope is not chain.scopes[at]
            and (
                loose := try_link(replace(self._bench(last, at), scope=chain.scopes[at]), self.ledger, is_quick=True)
            ).held
        ):
            origins = [
                known.origin
                for known in loose.held.model.world.unfolded
                if known.origin.span in self.ledger.doubted | self.ledger.pending
            ]
            line = next(iter((*origins, *bench.exceeded)), bench.scope.now)
            return self._with_proviso(bench, Proviso("by an earlier line", loose.held.model, line=line))
        return self._failed(trial, good)

    def _may_be_chance(self, proviso: Proviso, bench: Bench) -> bool:
        """Whether the proviso may only hide a slip: an odd reading of a row, or the same slip made once before."""
        if proviso.line:
            is_repeat = self.chain.is_first(bench.at) and self._typed(proviso.line.span) == self._typed(
                bench.right.span
            )
            return proviso.line.span in self.ledger.doubted and (
                is_repeat or not proviso.line.is_close(bench.scope.now, 4)
            )
        return bool(proviso.model.reading.doubtful) and (
            not self.chain.is_first(bench.at) or is_operator(bench.left.tree)
        )

    def _typed(self, span: Span | None) -> str:
        return "".join(self.document.text[slice(*span)].split()) if span else ""

    def _confirmed(self, trial: Trial) -> Finding:
        assert trial.held
        if (
            trial.held.model.assumptions
            or trial.held.way.assumed
            or any(own.weak for own in trial.held.model.world.unfolded)
        ):
            self.ledger.qualify(self.chain, trial.bench.at)
        trial = without_doubts(trial, self.ledger)
        if not trial.held and trial.proviso and trial.proviso.line:
            return self._unaffirmed(trial.bench, trial.proviso.line)
        assert trial.held and trial.judgement
        way, model, bench = trial.held.way, trial.held.model, trial.bench
        self.is_derived |= bool(model.world.unfolded or way.equations)
        self.has_premise |= any(known.is_solved for known in way.equations)
        if sign := contested_sign(model.world, bench.trees or (), self.ledger.confirmed):
            return self._withheld(bench, f"It holds with the usual {sign}, but the note may have its own.")
        if line := breach(model.world, self.ledger.failed):
            return self._withheld(
                bench, f"It holds by the rules of probability, but {self.words.line(line)} breaks them."
            )
        if reason := reals.doubt(bench, way, model):
            return self._withheld(bench, plain(reason))
        if is_beyond_trials(model, trial.judgement):
            return self._withheld(bench, "No proof was found, and only extreme values could test so wide a bound.")
        if needs_weights_above_zero(model):
            return self._withheld(bench, "It holds where no probability is 0 and no set is empty, and may fail there.")
        open_lines = [known.origin for known in way.equations if known.origin.span in self.ledger.unconfirmed]
        is_stated = bench.chain.theorem is not None and not bench.chain.is_proof
        is_repeat = bench.chain.is_first(bench.at) and any(
            [tree.key for tree in known.trees] == [tree.key for tree in bench.trees or ()] for known in way.equations
        )
        if is_repeat and not open_lines and bench.chain.roles[bench.at] is not Role.CLAIM:
            return Finding(bench.right.span, verdicts.given(bench.chain.roles[bench.at].value))
        # A copy of an open row is no surer than that row, whether it came back as an equation or as a name's value.
        rows = [(known.origin, known.right.tree) for known in way.equations]
        rows += [(known.origin, known.body.tree) for known in model.world.unfolded if known.restated]
        copied = [
            origin
            for origin, tree in rows
            if origin.span in self.ledger.unconfirmed and tree and bench.right.tree and tree.key == bench.right.tree.key
        ]
        if open_lines := copied or (open_lines if is_repeat or is_stated else []):
            return Finding(
                bench.right.span,
                verdicts.undecided(f"It agrees with {self.words.line(open_lines[0])}, which is not itself confirmed."),
            )
        return Finding(
            bench.right.span,
            trial.judgement,
            relies_on=self.words.reliances(way, model),
            account=self.words.account(way, model, is_read=False),
        )

    def _unaffirmed(self, bench: Bench, line: Origin) -> Finding:
        now, where = bench.scope.now, self.words.line(line)
        if line.is_affirmed(now):
            cause = f'the words "{now.stretch.words}" are not read, and' if line.may_be_over(now) else "a later line"
            return self._withheld(bench, f"It holds by {where}, but {cause} may take that back. Restate it here.")
        is_hedged = line.doubt is Doubt.HEDGED and line.is_close(now, 1) and not bench.chain.context.disowning()
        reason = f"It holds by {where}, but the words round that formula may limit it or take it back."
        return self._withheld(bench, reason, is_warning=is_hedged and bench.chain.roles[bench.at] is Role.CLAIM)

    def _withheld(self, bench: Bench, reason: str, *, is_warning: bool = False) -> Finding:
        """Of a link that holds, but is not confirmed. One that the note lays down needs no confirming."""
        role, context = bench.chain.roles[bench.at], bench.chain.context
        is_step = role is Role.CLAIM or (
            role is Role.CONSTRAINT and not context.is_inline and context.mood not in IMPOSING
        )
        judgement = verdicts.undecided(reason) if is_step else verdicts.given(role.value)
        self.withheld = Finding(bench.right.span, judgement, is_warning=is_warning)
        return self.withheld

    def _with_proviso(self, bench: Bench, proviso: Proviso, *, is_closed: bool = False) -> Finding:
        span, context, role = bench.right.span, bench.chain.context, bench.chain.roles[bench.at]
        account = self.words.account(Way(), proviso.model)
        if role is Role.CLAIM:
            self.ledger.qualify(bench.chain, bench.at)
        if proviso.line and proviso.line.span in self.ledger.doubted | self.ledger.pending:
            self.is_tainted = True
            reason = f"It follows from {self.words.line(proviso.line)}, which is in doubt."
            return Finding(
                span,
                verdicts.undecided(reason),
                is_warning=is_closed and bench.chain.is_first(bench.at),
                account=account,
            )
        is_presumed = any(proviso.model.world.customs.values()) or INDEPENDENT in proviso.words
        if role is not Role.CLAIM and not is_presumed:
            return Finding(span, verdicts.given(role.value))
        words = (
            f"by {self.words.line(proviso.line)}, which is not in force here"
            if proviso.line
            else f"{plain(proviso.words)}; the note does not say so"
        )
        # In a long note these are far more often its model, or our misreading, than a slip.
        is_said = (INDEPENDENT in proviso.words or bool(proviso.model.demoted)) and not bench.is_fresh
        is_said |= INDEPENDENT in proviso.words and bool(Cue.INDEPENDENCE.within(f"{context.heading} {context.around}"))
        now = bench.scope.now  # where the note has just said what is independent, the step needs more than that
        is_said &= not any(
            tie.origin.is_stated(now) and tie.origin.is_close(now, 1) for tie in bench.scope.ties if tie.independences
        )
        return Finding(
            span,
            verdicts.undecided(f"It holds only {words}."),
            is_warning=not (is_said or context.disowning()),
            account=account,
        )

    def _failed(self, trial: Trial, good: Phrase) -> Finding:
        bench, at, role = trial.bench, trial.bench.at, self.chain.roles[trial.bench.at]
        self.failures += 1
        if trial.failed and self.chain.is_first(at):
            self.ledger.gainsay(self.chain, at)
        if self.failures > MOST_FAILURES:
            return Finding(
                bench.right.span, verdicts.undecided(f"It is not confirmed, nor are {MOST_FAILURES} rows before it.")
            )
        around = Surroundings(
            self.document,
            self.near,
            is_left_sure=self.is_sure,
            follows_slip=good is not bench.left,
            is_bypassed=lambda: self._seems_to_hold(bench.left, at + 1),
            leads_on=cache(lambda: self._seems_to_hold(bench.right, at + 1)),
            holds=lambda other: self._seems_to_hold(other.rows[0], 1, other),
            count_of=self.count_of,
            has_failed=lambda row: row != bench.right.span and row in self.ledger.failed,
            doubted=self.ledger.doubted,
        )
        case = evidence.gather(trial, around)
        way, model = case.ways[-1]
        outcome = case.outcome
        account = self.words.account(way, model, case.signs, is_read=outcome is not Outcome.NOTE)
        is_no_identity = role is Role.CLAIM and self.chain.is_first(at) and Sign.SAME_UNKNOWNS in case.signs
        is_put_forward = (
            case.signs.keys().isdisjoint((Sign.TO_BE_SOLVED, Sign.SOLVED_NEXT, Sign.REDEFINED, Sign.RESTATED))
            and not case.closest.model.world.stand_ins
            if case.closest
            else False
        )
        self.is_tainted |= (is_no_identity and is_put_forward) or Sign.DISOWNED in case.signs
        if outcome is Outcome.NOTE:
            is_concluded = self.chain.is_first(at) and self.chain.context.mood is Lead.CONCLUDES
            is_given = role is not Role.CLAIM and bench.trees is not None and not is_concluded
            return Finding(
                bench.right.span,
                verdicts.given(role.value) if is_given else verdicts.undecided(self.words.why_open(case)),
                account=account,
            )
        if outcome is Outcome.ERROR and (refutation := refuting.refutation(case, self.words)):
            return replace(self._blamed(case, refutation), account=account)
        is_mended = case.mend is not None and not case.premise and Sign.MENDED in case.signs
        self.is_tainted |= is_mended
        self.good = bench.left if is_mended or Sign.BYPASSED in case.signs else self.good
        hint = fixes.settling_hint(bench, case.premise.hint) if case.premise else None
        side = bench.left if case.mend and case.mend.is_of_left and is_mended else bench.right
        return Finding(side.span, verdicts.undecided(self.words.why_open(case)), hint, is_warning=True, account=account)

    def _blamed(self, case: Case, refutation: Judgement) -> Finding:
        bench, mend = case.trial.bench, fixes.sure_mend(case)
        if Sign.REVERSED in case.signs and not mend:
            self.is_tainted = True
            span, fix = fixes.turned_round(bench, self.document.text, is_sure=fixes.is_surely_reversed(case)) or (
                bench.right.span,
                None,
            )
            return Finding(span, verdicts.annotated(refutation, "It holds the other way round."), fix=fix)
        if (found := mend or case.mend) and found.is_of_left:
            self.ledger.doubted.add(bench.left.span)
            return Finding(
                bench.left.span,
                verdicts.annotated(refutation, found.edit.description),
                fix=mend.edit.text if mend else None,
            )
        self.good, self.is_tainted = bench.left, True
        if mend and case.around.leads_on():
            note = f"It would hold as {' '.join(mend.edit.text.split())}; the next row carries the slip on."
            return Finding(bench.right.span, verdicts.annotated(refutation, note))
        return Finding(
            bench.right.span,
            verdicts.annotated(refutation, mend.edit.description) if mend else refutation,
            fix=mend.edit.text if mend else None,
        )

    def _out_of_step(self, at: int) -> Finding | None:
        """A definition that the rest of its own chain spells otherwise."""
        echo = evidence.echo_of(self.chain, at, [self.chain]) if self.chain.roles[at] is Role.DEFINITION else None
        if echo is None or self._seems_to_hold(self.chain.rows[at], at + 1):
            return None
        return Finding(self.chain.rows[at].span, verdicts.undecided(self.words.echo(echo)), is_warning=True)

    def _misshapen(self, at: int) -> Finding | None:
        if not (clash := refuting.clash_in_definition(self._bench(self.chain.rows[at - 1], at))):
            return None
        self.is_tainted = True
        return Finding(self.chain.rows[at].span, verdicts.ill_formed(f"The shapes clash: {clash}."))

    def _bracket(self, at: int) -> Finding | None:
        chain, row = self.chain, self.chain.rows[at]
        if chain.is_split or not row.side or not (problem := brackets.bracket_problem(row.side)):
            return None
        is_new_name = chain.roles[max(at, 1)] is not Role.CLAIM
        if at == 1 and chain.head and naming.is_name(chain.head):
            is_new_name |= not naming.has_value(chain.scopes[1], chain.head)
        other = chain.rows[at + 1] if at + 1 < len(chain.rows) and (is_new_name or not at) else self.good
        bench = replace(self._bench(other, max(at, 1)), right=row, effort=Effort(FOR_A_FIX // 4))
        mend = next(slips.mends(self.document, bench, [(Way(), None)]), None) if bench.comparison == "=" else None
        return Finding(row.span, verdicts.ill_formed(problem), fix=mend.edit.text if mend else None)
