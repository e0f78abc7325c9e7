"""What bears an error out: a counterexample, or shapes that clash."""

from __future__ import annotations

from dataclasses import replace

from derive import judge as verdicts
from derive.judge import Judgement
from derive.reader.compare.bench import Bench, Depth, Way
from derive.reader.effort import FOR_A_FIX, Effort
from derive.reader.explain import circumstances
from derive.reader.explain.case import Case
from derive.reader.meaning.definitions import FORGET
from derive.reader.meaning.models import Model
from derive.reader.meaning.world import Clash
from derive.reader.outline import naming
from derive.reader.outline.roles import Role
from derive.reader.policy import Sign
from derive.reader.reading import Alternative
from derive.reader.wording import Wording


def refutation(case: Case, wording: Wording) -> Judgement | None:
    """A counterexample to the link itself, with no stand-in for a part that is not read."""
    bench = replace(case.trial.bench, effort=Effort(FOR_A_FIX))
    if case.closest is None:
        is_sure = Sign.CLASH in case.signs and not bench.chain.is_split
        return verdicts.ill_formed(f"The shapes clash: {case.trial.problem}.") if is_sure else None
    whole = replace(case.ways[-1][0], abstract=False, depth=Depth.WHOLE)
    ways = [whole, replace(whole, depth=Depth.TERMS)]
    # A name that only one side has may equal the other side by its definition, which must then be kept.
    own, other = (side.tree.free_letters if side.tree else frozenset() for side in (bench.left, bench.right))
    if not any(known.name.text in own ^ other for known in case.closest.model.world.unfolded):
        ways.append(replace(whole, taken=whole.taken | {Alternative(FORGET)}))
    for way in ways:
        model, depth = bench.model(way), way.depth
        if isinstance(model, Model) and not (model.world.unread or model.demoted):
            judgement = verdicts.judge(model.claim, model.assumptions, seed=bench.seed)
            if judgement.verdict.is_error:
                notes = (
                    [f"It holds if {case.premise}."] if case.premise and case.premise.is_usual and not case.mend else []
                )
                notes += ["The terms that both sides share are left out."] * (depth is Depth.TERMS)
                notes += [f"Read with {' and '.join(words)}."] if (words := wording.reliances(way, model)) else []
                return verdicts.annotated(judgement, " ".join(notes)) if notes else judgement
    return None


def clash_in_definition(bench: Bench) -> Clash | None:
    """A definition has nothing to check but its shapes."""
    chain, trees = bench.chain, bench.trees
    if chain.roles[bench.at] is not Role.DEFINITION or not trees or not naming.is_name(trees[0]):
        return None
    head, *others = [bench.scope.declaration(name) for tree in trees for name in tree.names]
    if sum(bool(said and said.rank and said.firm) for said in (head, *others)) < 2 or chain.context.disowning():
        return None
    has_shape = trees[0].kind == "name" and head and head.firm and head.origin.span != bench.scope.now.span
    bench = bench if has_shape else replace(bench, left=bench.right)
    clash = bench.model(Way())
    if not (isinstance(clash, Clash) and not clash.in_definition and circumstances.is_firm(clash)):
        return None
    others_fit = (bench.model(Way(taken=frozenset({other}))) for other in clash.offered)
    return None if any(isinstance(model, Model) for model in others_fit) else clash
