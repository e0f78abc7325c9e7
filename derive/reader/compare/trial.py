"""Try a link in its cheapest ways first: the part that changed, the whole, earlier equations, other readings."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

from derive.judge import Judgement, judge
from derive.language.calculus import Arbitrary, Expectation
from derive.language.expr import Expr, Kind, Statement
from derive.language.information import Information, as_independence
from derive.language.statements import Regular
from derive.reader.compare import matching, provisos, ranges
from derive.reader.compare.bench import Bench, Depth, Way
from derive.reader.compare.ledger import Ledger
from derive.reader.compare.provisos import Proviso
from derive.reader.compare.reach import Reach
from derive.reader.meaning.models import Model
from derive.reader.meaning.world import Clash
from derive.reader.outline.roles import NO_UNKNOWNS, Role
from derive.reader.reading import Alternative, Standing, Unreadable

MOST_READINGS = 14
_WORKED_OUT = ("call", "derivative", "integral", "expectation", "optimum", "limit")


@dataclass(frozen=True)
class Attempt:
    """`left` and `right` are the unknowns of each side: its symbols, arbitrary functions and laws, by name."""

    way: Way
    model: Model
    left: frozenset[str]
    right: frozenset[str]

    @property
    def loose(self) -> tuple[frozenset[str], frozenset[str]]:
        """The unknowns that only one side has, and that no assumed equation ties to the others."""
        ties = (known for known in self.model.assumptions if self.way.assumed or _is_hypothesis(known))
        tied = {symbol.name for known in ties for symbol in known.free_symbols}
        tied.update(*(known.variables for known in map(as_independence, self.model.assumptions) if known))
        return self.left - self.right - tied, self.right - self.left - tied

    @property
    def distance(self) -> int:
        own, other = self.loose
        return len(own) + 2 * len(other) + 2 * bool(own and other)


def _is_hypothesis(known: Statement) -> bool:
    """The class of a function, or a bound on a moment."""
    return isinstance(known, Regular) or any(isinstance(part, Expectation) for part in known.walk())


@dataclass
class Trial:
    """`held` is the attempt that the judge confirmed. Failing that, the other fields say what came of the rest."""

    bench: Bench
    held: Attempt | None = None
    judgement: Judgement | None = None
    proviso: Proviso | None = None  # it holds, but only by something that the note does not state
    failed: list[Attempt] = field(default_factory=list)
    unknown: Attempt | None = None
    problem: Clash | Unreadable | None = None  # of the whole link as usually read
    _seen: set[tuple[Statement, ...]] = field(default_factory=set)


def try_link(bench: Bench, ledger: Ledger, *, is_quick: bool = False) -> Trial:
    """A quick trial tries no other reading, and goes by the probe alone."""
    trial = Trial(bench)
    for way in _ways(trial, ledger, is_quick):
        if bench.effort.is_spent:
            break
        _attempt(trial, way, ledger, is_quick)
        if trial.held:
            break
    return trial


def _unknowns(side: Expr, model: Model) -> frozenset[str]:
    names = {symbol.name for symbol in side.free_symbols if symbol.kind not in (Kind.SIZE, Kind.INDEX)}
    for part in side.walk():
        if isinstance(part, Arbitrary):
            names.add(part.name.partition("(")[0])  # all probabilities with one letter are one unknown
        elif isinstance(part, Information):
            names.update(part.variables)
        elif isinstance(part, Expectation) and not part.law:
            names.update(variable.name.partition(r" \sim")[0] for variable in part.variables)
    return frozenset(names)


def _attempt(trial: Trial, way: Way, ledger: Ledger, is_quick: bool) -> None:
    bench, is_usual = trial.bench, way == Way()
    model = bench.model(way)
    if not isinstance(model, Model):
        trial.problem = model if is_usual else trial.problem
        return
    if (statement := (model.claim, *model.assumptions)) in trial._seen and not is_usual:
        return
    attempt = Attempt(way, model, _unknowns(model.left, model), _unknowns(model.right, model))
    is_hopeless = bench.change is not None and bench.comparison == "=" and sorted(map(len, attempt.loose)) > [1, 1]
    is_repeat = statement in trial._seen and any(old.model.claim == model.claim for old in trial.failed)
    trial._seen.add(statement)
    holds = False if is_hopeless or is_repeat else bench.look(model.claim, model.assumptions)
    if holds and (proviso := provisos.before_judging(bench, way, model, ledger)):
        trial.proviso = trial.proviso or (proviso if proviso.words and not way.abstract else None)
        return
    if holds and not is_quick:
        judgement = judge(model.claim, model.assumptions, seed=bench.seed)
        if judgement.verdict.holds and (words := ranges.narrower_range(bench, way, model, judgement)):
            trial.proviso = trial.proviso or Proviso(words, model)
            return
        trial.judgement = judgement
        holds = True if judgement.verdict.holds else False if judgement.verdict.is_error else None
    if holds:
        trial.held = attempt
    elif holds is None and not model.reading.doubtful:
        trial.unknown = trial.unknown or attempt
    elif holds is False and not model.reading.doubtful and not model.demoted:
        trial.failed.append(attempt)


def _ways(trial: Trial, ledger: Ledger, is_quick: bool) -> Iterator[Way]:
    bench = trial.bench
    change, trees, scope = bench.change, bench.trees, bench.scope
    if change:
        own, other = (side.free_letters - NO_UNKNOWNS for side in (change.left, change.right))
        is_folded = (
            change.left.has(*_WORKED_OUT)
            or change.right.has(*_WORKED_OUT)
            or not scope.definitions.keys().isdisjoint(own | other)
        )
        is_smaller = not trees or 3 * sum(len(side.walk()) for side in (change.left, change.right)) < 2 * sum(
            len(side.walk()) for side in trees
        )
        if is_folded and (
            own <= other
            or other <= own
            or change.left.has("integral", "expectation")
            or change.right.has("integral", "expectation")
        ):
            yield Way(Depth.CHANGE, abstract=True)
        if is_smaller or (trees and trees[0].has("expectation") and not change.left.has("expectation")):
            yield Way(Depth.CHANGE)
    yield Way()
    if not trees:
        return
    reach = Reach(scope, trees)
    earlier = list(filter(reach.covers, ledger.to_match(bench.chain, scope.now)))
    sound = [known for known in earlier if ledger.is_sound(known.origin, scope.now)]
    matched = matching.rewritten(trees, sound)[1]
    if matched:
        yield from (Way(Depth.CHANGE, True, matched), Way(matched=matched))[: 1 + (trial.problem is None)]
    # A line that is given again is the same, whatever other lines say of its parts.
    if len(matched) > 1 and (repeated := tuple(own for own in matched if own.trees[0].key == trees[0].key)):
        yield Way(matched=repeated)
    if (
        change
        and change.comparison != "="
        and (bounds := tuple(matching.bounds_on((change.left, change.right), sound))[:3])
    ):
        yield Way(Depth.CHANGE if change.bound <= set("ijkt") else Depth.TERMS, True, assumed=bounds)
    is_claim = bench.chain.roles[bench.at] is Role.CLAIM or bench.is_fresh
    groups = (group for group in ledger.premises(bench.chain, bench.at, scope, trees) if all(map(reach.covers, group)))
    for group in islice(groups, 1 if is_quick or trial.problem else 4 if is_claim else 2):
        has_calls = any(tree.has("call") and not known.is_solved for known in group for tree in known.trees)
        is_implicit = any(known.is_solved and known.is_implicit for known in group) and trees[0].has("derivative")
        if is_implicit or not trial.problem:
            yield Way(abstract=has_calls or is_implicit, assumed=group)
    if not is_quick and not trial.proviso:
        yield from _readings(trial)
    if not is_quick and len(earlier) > len(sound) and (doubted := matching.rewritten(trees, earlier)[1]) != matched:
        yield Way(matched=doubted)


def _readings(trial: Trial) -> Iterator[Way]:
    """Those that leave the usual one at one fork, then at two; doubtful ones last."""
    bench = trial.bench
    whole = [attempt for attempt in trial.failed if attempt.way.depth is Depth.WHOLE]
    bases = {
        attempt.way: attempt.model.reading.offered
        for attempt in (*whole[:1], *sorted(whole, key=lambda known: known.distance)[:1])
    }
    is_sensible = trial.problem is None
    if not is_sensible:
        bases[Way()] = trial.problem.offered if trial.problem else {}
    elif trial.unknown and not bases:
        bases[trial.unknown.way] = trial.unknown.model.reading.offered
    is_near = not whole or min(attempt.distance for attempt in whole) <= 2
    most = (
        MOST_READINGS
        if bench.is_fresh
        else 0
        if bench.chain.roles[bench.at] is not Role.CLAIM
        else 3
        if not is_sensible
        else 6
        if is_near
        else 2
    )

    def forks(way: Way, offered: dict[Alternative, None]) -> list[Way]:
        kinds = (
            (Standing.ORDINARY, Standing.DOUBTFUL)
            if is_sensible
            else (Standing.FALLBACK, Standing.ORDINARY, Standing.DOUBTFUL)
        )
        return [
            replace(way, taken=way.taken | {other})
            for kind in kinds
            for other in offered
            if other.standing is kind and other not in way.taken
        ]

    waiting = [way for base, offered in bases.items() for way in forks(base, offered)]
    waiting.sort(key=lambda way: any(other.standing is Standing.DOUBTFUL for other in way.taken))
    for count, way in enumerate(waiting):
        if count == most or trial.proviso:
            return
        known = len(trial.failed)
        yield way
        if len(way.taken) == 1 and len(trial.failed) > known:
            waiting += [more for more in forks(way, trial.failed[-1].model.reading.offered) if more not in waiting]
