"""The signs that need no search: those of a link's place in the note, and of the unknowns on its two sides."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from derive.judge import judge
from derive.language.build import equal, unequal
from derive.language.expr import ONE, Kind, Relation, Symbol, relate, same_shape
from derive.language.jumps import is_strict
from derive.language.statements import Expansion, Proportional, Quality, Regular, UpToConstant
from derive.reader.compare import changes, hedges
from derive.reader.compare.bench import Bench, Depth, Way
from derive.reader.compare.face_value import redefined_signs
from derive.reader.compare.omissions import left_out
from derive.reader.compare.ranges import is_beyond_trials
from derive.reader.compare.trial import Attempt
from derive.reader.explain.case import Case
from derive.reader.meaning import calculus, definitions, functions
from derive.reader.meaning.algebra import COMPARISONS
from derive.reader.meaning.claims import UNKNOWN_FUNCTION
from derive.reader.meaning.facts import real_symbols
from derive.reader.meaning.models import Model
from derive.reader.meaning.probability import EVERY_VALUE, INDEPENDENT, SUMS_TO_ONE
from derive.reader.meaning.randomness import found_random
from derive.reader.meaning.world import Clash, Use, World
from derive.reader.outline import naming
from derive.reader.outline.roles import (
    INEQUALITIES,
    Role,
    has_probability,
    is_constant,
    is_operator,
)
from derive.reader.policy import Sign
from derive.reader.prose.cues import Cue
from derive.reader.prose.grammar import Lead
from derive.reader.prose.lexicon import Trait
from derive.reader.reading import Alternative, Standing
from derive.reader.syntax.tree import Tree, bound_letters

_NOT_MODELLED = frozenset({Trait.DESCRIBED, Trait.RANGED, Trait.LISTED, Trait.FOREIGN})


def of_place(case: Case, bench: Bench) -> None:
    chain, context, role = bench.chain, bench.chain.context, bench.chain.roles[bench.at]
    is_first, models = chain.is_first(bench.at), [known.model for known in case.trial.failed]
    case.note(Sign.IN_CHAIN, not is_first and role is Role.CLAIM)
    case.note(Sign.NEIGHBOUR_HOLDS, case.around.is_left_sure)
    is_result = context.mood is Lead.CONCLUDES or chain.theorem is not None or naming.is_name(bench.left.tree)
    is_far = case.closest and _rests_on_far_lines(case.closest)
    case.note(Sign.FAR_DEFINITION, is_far)
    is_worked_out = is_operator(bench.left.tree)
    case.note(
        Sign.ASSERTED,
        is_first
        and role is Role.CLAIM
        and is_result
        and case.closest
        and not (is_worked_out or is_far or bench.is_fresh),
    )
    case.note(Sign.ASSERTED, is_first and chain.cites and case.closest and case.closest.way.assumed)
    case.note(Sign.CONSTANT_SIDE, is_first and not is_worked_out and sum(map(is_constant, bench.trees or ())) == 1)
    is_restated = is_first and _is_second_formula(bench)
    case.note(
        Sign.RESTATED if bench.is_fresh else Sign.REDEFINED,
        is_restated and case.closest and bench.comparison == "=" and context.mood is not Lead.CONCLUDES,
    )
    is_tied = case.closest and (
        (case.closest.way.assumed and not is_worked_out)
        or (role is Role.VALUE and not case.closest.distance and not is_restated)
    )
    case.note(Sign.CONDITION, role is not Role.CLAIM and not is_tied)
    case.note(Sign.IN_PASSING, context.is_embedded and is_first)
    case.note(Sign.AFTER_SLIP, case.around.follows_slip)
    case.note(
        Sign.RESTS_ON_SLIP,
        case.closest and any(known.origin.span in case.around.doubted for known in case.closest.way.assumed),
    )
    is_exceeded = any(own.reaches(bench.scope.now) for own in bench.exceeded)
    case.note(Sign.PREMISE_SAID, is_exceeded or (case.closest and hedges.may_be_mistaken(case.closest)))
    case.note(Sign.PREMISE_SAID, hedges.turns_on_a_functions_sign(bench.scope, bench.trees or ()))
    omitted = [
        {own.place for own, _ in left_out(known.model.world, known.way.equations)} for known in case.trial.failed
    ]
    case.note(Sign.PREMISE_SAID, omitted and set.intersection(*omitted))
    case.note(Sign.DISOWNED, context.disowning())
    # Words of approximation are no excuse for a claim that allows for it already.
    is_loose = bench.comparison == "≈" or any(
        isinstance(model.claim, Expansion | UpToConstant | Proportional) for model in models
    )
    is_approximate = Cue.APPROXIMATES.within(context.lead) and not is_loose
    case.note(Sign.HEDGED, is_approximate or (is_first and (context.restriction() or context.mood is Lead.DENIES)))
    case.note(Sign.CUT_SHORT, any(side.side and side.side.uncertain for side in (bench.left, bench.right)))


def _is_second_formula(bench: Bench) -> bool:
    """A name that stands for a derivative or a mean has no formula yet, and waits to be worked out."""
    name = bench.left.tree
    if name is None or not naming.is_name(name) or name.has("number") or has_probability(name) or is_operator(name):
        return False
    found = definitions.find(bench.scope, name)
    is_waiting = found is not None and is_operator(found[0].body.tree) and not is_operator(bench.right.tree)
    return naming.has_value(bench.scope, name) and not is_waiting


def _rests_on_far_lines(attempt: Attempt) -> bool:
    world = attempt.model.world
    origins = [known.origin for known in world.unfolded] + [known.origin for known in attempt.way.equations]
    return not all(origin.is_close(world.scope.now, 4) for origin in origins)


def _labels(world: World) -> Iterator[Tree]:
    """The y of each Σₖ … 𝟏{y = k}, and of each Σₖ … 𝟏{y = cₖ}."""
    for total in (part for part in world.setting.parts if part.kind == "reduction"):
        tests = (own.parts for own in total.parts[0].walk() if (own.kind, own.text) == ("relation", "="))
        yield from (name for name, value in tests if name.kind == "name" and value.letters & bound_letters(total))


def _may_need_its_range(world: World, label: Tree) -> bool:
    """Whether the link has it in another place too, and the note has not given it a range."""
    declared = world.scope.declaration(label)
    places = sum(own.kind == "name" and own.key == label.key for own in world.setting.parts)
    counts = {sum(own.key == label.key for own in side.names) for side in world.setting.trees}
    is_elsewhere = places > sum(own.key == label.key for own in _labels(world)) or 0 in counts
    return is_elsewhere and not (declared and declared.kind) and not world.knows("probabilities")


def _constants_of_functions(world: World) -> set[Symbol]:
    return {symbol for fact in world.assumptions if isinstance(fact, Regular) for symbol in fact.constant.free_symbols}


def is_free(use: Use, world: World) -> bool:
    """Whether the note has just declared the symbol as one that can be anything of its kind."""
    said = use.declaration
    if said is None and use.symbol in _constants_of_functions(world):
        return True
    if said is None or said.guesses or said.traits.keys() & _NOT_MODELLED:
        return False
    origins = [
        origin for trait, origin in said.traits.items() if trait not in (Trait.NAMED, Trait.IDENTIFIED, Trait.LAW)
    ]
    return any(
        origin.is_close(world.scope.now, 6) for origin in (*origins, *([said.origin] if said.rank is not None else []))
    )


def of_unknowns(case: Case, bench: Bench, closest: Attempt) -> None:
    world, (own, other), left, now = closest.model.world, closest.loose, bench.left.tree, bench.scope.now
    is_first, is_inequality = bench.chain.is_first(bench.at), bench.comparison in INEQUALITIES
    uses = [
        use
        for use in world.uses.values()
        if use.symbol.kind not in (Kind.SIZE, Kind.INDEX) and use.symbol in closest.model.claim.free_symbols
    ]
    is_whole = closest.way.depth is Depth.WHOLE
    case.note(
        Sign.ONLY_NUMBERS, is_whole and all(is_constant(tree) and tree.kind != "name" for tree in bench.trees or ())
    )
    case.note(Sign.ONLY_NUMBERS, case.around.is_left_sure and _is_zero_beside_a_number(case, bench))
    is_lawless = not own <= {use.symbol.name for use in uses}  # a function or a law that the right side does without
    case.note(
        Sign.SAME_UNKNOWNS if not (own or other) else Sign.NESTED_UNKNOWNS,
        not ((own and other) or (is_lawless and (is_first or world.doubts))),
    )
    is_worked_out = (
        is_first and is_operator(left) and not (other or is_inequality or closest.way.abstract or is_lawless)
    )
    has_no_formula = world.knows("depends", left.core.parts[0].core.key if left and left.core.parts else "")
    is_chain_rule = not own and bool(world.unfolded) and bench.right.tree and bench.right.tree.has("derivative")
    case.note(Sign.WORKED_OUT, is_worked_out and (is_chain_rule or not has_no_formula))
    names = [
        *(use.name for use in world.uses.values()),
        *(known.name for known in world.unfolded if known.name.kind == "name"),
    ]
    names += [] if is_operator(left) else _compared_functions(world)  # what is worked out is meant for any function
    is_described = any(
        origin.is_close(now, 2 * is_inequality)  # a range in words serves a whole run of bounds
        for name in names
        if (origin := world.scope.unread_words(name, Trait.DESCRIBED))
    )
    is_described |= bench.chain.context.describes_in_words()
    is_general = (
        not is_described
        and (closest.left | closest.right) - {use.symbol.name for use in uses} <= closest.left & closest.right
    )
    laws = {use.name.text for use in world.uses.values()} & world.scope.laws.keys()
    has_symbols = uses or laws or any(is_free(use, world) for use in world.uses.values())
    varied = left.core.parts[1].letters if left and left.core.kind == "derivative" else ()
    fixed = [use for use in uses if use.declaration or use.name.text not in varied] or uses
    is_declared = has_symbols and is_general and all(is_free(use, world) for use in fixed) and not (own and other)
    # Where a definition makes sense in one way only, that way is no loose reading of the link.
    is_forced = isinstance(case.trial.problem, Clash) and case.trial.problem.in_definition
    taken = [other for other in closest.way.taken if not (is_forced and other.standing is Standing.FALLBACK)]
    is_rough = bool(closest.way.abstract or taken or world.unread or world.doubts)
    is_laid_down = bench.chain.context.is_inline and case.signs.keys() >= {Sign.CONDITION, Sign.CONSTANT_SIDE}
    case.note(Sign.DECLARED, is_declared and not (is_rough or is_laid_down))
    is_concluded = Sign.DECLARED in case.signs and is_first and bench.chain.context.mood is Lead.CONCLUDES
    case.note(Sign.ASSERTED, is_concluded)
    if Sign.DECLARED not in case.signs and bench.is_fresh and is_first and not ((own and other) or is_laid_down):
        case.signs |= dict.fromkeys((Sign.FRESH, Sign.UNDECLARED))
    case.note(Sign.UNBALANCED, not (own or other) and _is_unbalanced(bench))
    is_unusual = any(other.standing is Standing.ORDINARY for other in closest.way.taken) and not case.trial.problem
    # What fails for a sum over every value is not saved by saying that the set, or the total, could be another.
    contested = [words for words, is_contested in world.customs.items() if is_contested]
    case.note(Sign.CONTESTED, any(not words.endswith((EVERY_VALUE, SUMS_TO_ONE)) for words in contested))
    case.note(Sign.CONTESTED, is_first and redefined_signs(world, case.around.has_failed))
    case.note(Sign.UNUSUAL_READING, is_unusual)
    case.note(Sign.UNSAID_VALUES, any(_may_need_its_range(world, name) for name in _labels(world)))
    case.note(Sign.GUESSED_VARIABLE, world.knows(calculus.GUESSED_VARIABLE))
    is_single = (
        len(closest.left | closest.right) == 1 and len(uses) == 1 and uses[0].symbol.is_scalar and not world.unfolded
    )
    case.note(
        Sign.TO_BE_SOLVED,
        is_first
        and is_single
        and not (is_operator(left) or closest.way.assumed)
        and isinstance(closest.model.claim, Relation),
    )
    case.note(Sign.DESCRIBED, is_described and is_first)
    # "Distinct", "non-zero" and "not diagonal" are not modelled. They leave out only ties, which refute nothing else.
    is_whole_number = any(
        use.symbol.kind is not Kind.REAL and not world.knows("kind", key) for key, use in world.uses.items()
    )
    may_turn_on_ties = is_whole_number or is_strict(closest.model.claim) or _counts_cases(bench)
    denied = {trait for use in world.uses.values() if use.declaration for trait in use.declaration.denied}
    case.note(Sign.PREMISE_SAID, may_turn_on_ties and bool(denied or Cue.APART.within(bench.chain.context.since)))
    # Random matrices have full rank, and so are not those that the note speaks of.
    case.note(Sign.PREMISE_SAID, not denied.isdisjoint((Quality.INVERTIBLE, Quality.FULL_COLUMN_RANK)))
    drawn = [tree.letters & found_random(world) for tree in bench.trees or ()]
    is_exchanged = bool(drawn) and bool(drawn[0] - drawn[1]) and bool(drawn[1] - drawn[0])
    case.note(Sign.PREMISE_SAID, is_exchanged and Cue.SAME_LAW.within(bench.chain.context.since))
    case.note(Sign.NOT_MODELLED, is_rough)
    case.note(Sign.ROUGH, bench.comparison == "≈" and isinstance(closest.model.claim, Relation))
    case.note(
        Sign.TERMS_DROPPED,
        bench.change
        and bench.change.right.key == "0"
        and bench.right.tree
        and bench.right.tree.key != "0"
        and not is_inequality,
    )
    if is_inequality:
        _of_bounds(case, bench, closest, is_concluded=is_concluded)


def _counts_cases(bench: Bench) -> bool:
    """Whether it has an indicator."""
    calls = (part for tree in bench.trees or () for part in tree.walk() if part.kind == "call")
    return any(functions.is_known(call) and call.has("relation") for call in calls)


def _compared_functions(world: World) -> list[Tree]:
    """Those that the link takes at several points, as h(−x) = −h(x) does, which may need to know what they are like."""
    calls = {part.key: part for part in world.setting.parts if part.kind == "call" and not has_probability(part)}
    heads = [call.parts[0] for call in calls.values() if call.parts[0].is_letter]
    return [head for head in heads if sum(head.key == other.key for other in heads) > 1]


def _is_zero_beside_a_number(case: Case, bench: Bench) -> bool:
    """A confirmed row that comes to 0, whatever its symbols are, is as good as a number."""
    whole = next((known.model for known in case.trial.failed if known.way == Way()), None)
    if whole is None or bench.comparison != "=" or not (bench.right.tree and is_constant(bench.right.tree)):
        return False
    is_exact = not (whole.world.unread or whole.world.doubts or whole.world.knows("lost variable"))
    return is_exact and bool(bench.look(equal(whole.left, 0), whole.assumptions))


def _of_bounds(case: Case, bench: Bench, closest: Attempt, *, is_concluded: bool) -> None:
    world, chain = closest.model.world, bench.chain
    said = [{*own.traits, *own.guesses} for use in world.uses.values() if (own := use.declaration)]
    if any(traits & {Trait.SMALL, Trait.LARGE} for traits in said):
        case.note(Sign.ASYMPTOTIC)
        return
    is_case = chain.is_first(bench.at) and chain.context.mood is not Lead.CONCLUDES and not bench.is_fresh
    # What holds the other way round for every function does so for the author's, whatever is known of it.
    is_read = not is_case and set(world.doubts) <= {UNKNOWN_FUNCTION}
    models = {id(known): known.model for known in (closest, case.trial.failed[-1])}.values()
    if is_read and any(_is_reversed(bench, model) for model in models):
        case.note(Sign.REVERSED)
        case.waive(Sign.REVERSED, Sign.DESCRIBED, Sign.UNDECLARED)
    elif is_read and not world.doubts and _is_only_not_strict(bench, closest.model):
        case.note(Sign.NOT_STRICT)
    elif not (is_concluded and (bench.is_fresh or _has_its_hypotheses(closest.model))):
        is_exact = case.around.is_left_sure and not (any(closest.loose) or world.unread or world.doubts)
        case.note(Sign.UNSAID_BOUND if is_exact else Sign.BOUND)


def _has_its_hypotheses(model: Model) -> bool:
    """Whether the note has had no room for another bound: it names the class of a function, and any points for it."""
    world, letters = model.world, model.world.setting.letters
    is_bounded = any(
        known.letters & letters and known.origin.reaches(world.scope.now) for known in world.scope.conditions
    )
    is_named = any(world.scope.unread_words(use.name) for use in world.uses.values())
    return bool(_constants_of_functions(world)) and not (is_bounded or is_named or world.unfolded)


def _is_only_not_strict(bench: Bench, model: Model) -> bool:
    """Authors leave out that things are not zero or differ, so the sides must meet elsewhere too."""
    claim = model.claim
    if not isinstance(claim, Relation) or claim.comparison not in ("<", ">"):
        return False
    reals = sorted((own for own in real_symbols(claim.left - claim.right) if not own.axes), key=lambda own: own.name)
    apart = [unequal(own, 0) for own in reals]
    apart += [unequal(a, b) for a, b in combinations(reals, 2) if same_shape(a.shape, b.shape)]
    if len(reals) < max(2, len(real_symbols(claim.left - claim.right))):
        return False
    loose = relate(COMPARISONS[claim.comparison + "="], claim.left, claim.right)
    is_loose = bench.look(loose, model.assumptions)
    return bool(is_loose) and judge(claim, [*model.assumptions, *apart], seed=bench.seed).verdict.is_error


def _is_unbalanced(bench: Bench) -> bool:
    """Whether the change is between products of probabilities of the same events, which no independence makes equal."""
    sides = (bench.change.left, bench.change.right) if bench.change and bench.comparison == "=" else ()
    factors = [
        [part for part in side.walk() if part.kind not in ("mul", "div", "group", "name", "list")] for side in sides
    ]
    calls = [part for side in factors for part in side if part.kind == "call" and has_probability(part)]
    events = [{event.key for call in side for event in call.parts[1:]} for side in factors]
    if (
        not calls
        or len(calls) < sum(map(len, factors))
        or events[0] != events[1]
        or len({call.parts[0].key for call in calls}) > 1
    ):
        return False
    model = bench.model(
        Way(Depth.CHANGE, abstract=True, taken=frozenset({Alternative(INDEPENDENT, Standing.DOUBTFUL)}))
    )
    return (
        isinstance(model, Model)
        and not model.world.unread
        and not model.world.stand_ins.keys() - model.world.uses.keys()
        and bench.look(model.claim, model.assumptions) is False
    )


def _is_reversed(bench: Bench, model: Model) -> bool:
    claim = model.claim
    if not isinstance(claim, Relation) or claim.comparison not in INEQUALITIES:
        return False
    opposite = relate(COMPARISONS[changes.FLIPPED[claim.comparison]], claim.left, claim.right)
    if not bench.look(opposite, model.assumptions) or bench.look(equal(claim.left, claim.right), model.assumptions):
        return False
    # The quick look tries only small values, and the author may mean large ones.
    judgement = judge(opposite, model.assumptions, seed=bench.seed)
    return not (judgement.verdict.is_error or is_beyond_trials(model, judgement))


def is_firm(clash: Clash) -> bool:
    """Whether the shapes that clash are all the note's own words, and recent."""
    world = clash.world
    is_loose = any(
        other.standing is Standing.FALLBACK and "matrix" in other.words for other in clash.offered
    )  # it may broadcast
    if (
        world is None
        or is_loose
        or world.unread
        or any(not known.origin.is_close(world.scope.now) for known in world.unfolded)
    ):
        return False
    if any(ONE not in pair and bool(pair[0].free_symbols) != bool(pair[1].free_symbols) for pair in clash.sizes):
        return False  # an example with n = 2
    shaped = [use.declaration for use in world.uses.values() if not use.symbol.is_scalar]
    guessed = [
        pattern
        for pattern in world.open_ranks
        if pattern != "I" and not world.knows("kind", pattern) and not pattern.endswith("__.")
    ]
    is_oblong = any(said and Trait.OBLONG in said.traits for said in shaped)
    return is_oblong or (
        not guessed and all(said and said.firm and said.origin.is_close(world.scope.now, 4) for said in shaped)
    )
