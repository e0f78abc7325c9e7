"""Gather what speaks for a slip in a link that fails, and what for innocence. The dear searches come last."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from derive.language.expr import Kind, Relation, Symbol
from derive.language.statements import Quality
from derive.reader import policy
from derive.reader.compare import changes, ranges
from derive.reader.compare.bench import Bench, Depth, Way
from derive.reader.compare.trial import Trial
from derive.reader.effort import FOR_A_LIKELY_SLIP, FOR_EVIDENCE, Effort
from derive.reader.explain import premises, slips
from derive.reader.explain.case import Case, Surroundings
from derive.reader.explain.circumstances import is_firm, is_free, of_place, of_unknowns
from derive.reader.explain.echoes import Echo, echo_in, flipped
from derive.reader.explain.slips import Mend
from derive.reader.meaning.models import Model
from derive.reader.meaning.world import Clash
from derive.reader.outline import naming
from derive.reader.outline.roles import (
    INEQUALITIES,
    NO_UNKNOWNS,
    Derivation,
    Role,
    is_constant,
    is_operator,
)
from derive.reader.policy import Outcome, Sign
from derive.reader.prose.lexicon import Trait
from derive.reader.syntax.tree import Tree, over

_LATIN_FOR_GREEK = {
    "u": r"\mu",
    "v": r"\nu",
    "p": r"\rho",
    "w": r"\omega",
    "a": r"\alpha",
    "n": r"\eta",
    "r": r"\gamma",
}
_LOOK_ALIKES = _LATIN_FOR_GREEK | {greek: latin for latin, greek in _LATIN_FOR_GREEK.items()}
_MANY_PARTS = 30  # in the trees of both sides


def gather(trial: Trial, around: Surroundings) -> Case:
    bench = replace(trial.bench, effort=Effort(FOR_EVIDENCE * (3 if trial.bench.is_fresh else 1)))
    is_clash = isinstance(trial.problem, Clash) and not trial.problem.in_definition
    failed = [known for known in trial.failed if not is_clash or known.way.depth is Depth.WHOLE]
    case = Case(
        trial,
        around,
        min(
            failed,
            key=lambda known: (known.distance + len(known.way.taken), known.way.abstract, -known.way.depth),
            default=None,
        ),
    )
    of_place(case, bench)
    if case.closest:
        of_unknowns(case, bench, case.closest)
    elif isinstance(trial.problem, Clash) and is_clash:
        case.note(Sign.CLASH)
        case.note(Sign.STATED_SHAPES, is_firm(trial.problem))
        case.note(Sign.FRESH, bench.is_fresh and bench.chain.is_first(bench.at))
    elif trial.unknown and not trial.judgement and not trial.unknown.model.world.unread:
        world = trial.unknown.model.world
        case.note(
            Sign.UNDEFINED,
            world.uses
            and all(
                use.declaration and use.declaration.firm for use in world.uses.values() if use.symbol.kind is Kind.REAL
            )
            and bench.left.tree
            and not bench.left.tree.has("optimum", "limit", "integral", "reduction", "expectation"),
        )
    if Sign.DISOWNED in case.signs or Sign.ROUGH in case.signs:
        return case
    _of_echoes(case, bench)
    if _is_worth_mending(case, bench):
        _of_mends(case, bench)
    is_exact = case.closest is not None and Sign.NOT_MODELLED not in case.signs
    is_row = (
        bench.chain.roles[bench.at] is Role.CLAIM and bench.right.tree is not None and not is_constant(bench.right.tree)
    )
    if (
        is_row
        and bench.comparison == "="
        and (case.mend or case.echo or Sign.CLASH in case.signs or Sign.SAME_UNKNOWNS in case.signs or is_exact)
    ):
        case.note(Sign.BYPASSED, around.is_bypassed() and not around.leads_on())
        if Sign.SAME_UNKNOWNS in case.signs:  # the rows round it needed nothing that the prose may say
            case.waive(Sign.BYPASSED, Sign.DESCRIBED)
    is_loose = not case.signs.keys().isdisjoint((Sign.FAR_DEFINITION, Sign.NOT_MODELLED, Sign.CONTESTED, Sign.CLASH))
    is_telling = case.mend or case.echo or not case.signs.keys().isdisjoint((Sign.ASSERTED, Sign.ONLY_NUMBERS))
    case.note(Sign.ROUTINE, is_loose and not (bench.is_fresh or is_telling))
    case.note(Sign.INHERITED, trial.proviso and trial.proviso.line and not bench.chain.is_first(bench.at))
    if trial.proviso and not trial.proviso.line:
        is_plain_slip = (
            Sign.IN_CHAIN in case.signs and case.mend and case.mend.edit.kind in ("sign", "factor", "exponent")
        )
        is_plain_slip = is_plain_slip or {Sign.DECLARED, Sign.WORKED_OUT} <= case.signs.keys()
        case.note(Sign.FAR_FETCHED_READING if is_plain_slip else Sign.OTHER_READING)
    if case.outcome is Outcome.NOTE and case.closest and case.closest.distance < 2 and Sign.CONDITION not in case.signs:
        case.premise = premises.find_premise(
            replace(bench, effort=Effort(FOR_EVIDENCE // 6)), case.closest.model, only_said=True
        )
        case.note(Sign.HOLDS_ELSEWHERE, case.premise)
    if case.outcome is not Outcome.NOTE:
        _of_innocence(
            case,
            replace(
                bench,
                effort=Effort(FOR_EVIDENCE if case.outcome is Outcome.ERROR or bench.is_fresh else FOR_EVIDENCE // 6),
            ),
        )
    return case


def _of_echoes(case: Case, bench: Bench) -> None:
    chain = bench.chain
    if (not chain.context.is_embedded and not is_operator(bench.left.tree)) or len(chain.rows) > 2:
        case.echo = echo_of(chain, bench.at, case.around.near if len(chain.rows) > 2 else (), bench.change)
    if (
        bench.change
        and bench.comparison == "="
        and not (case.echo or chain.is_first(bench.at) or bench.change.left.has("derivative"))
    ):
        case.note(Sign.FLIPPED, flipped(bench.change))
    if case.echo:
        case.note(
            Sign.ODD_ONE_OUT if case.echo.count > 1 and not chain.context.is_embedded else Sign.DRIFTED,
            len(chain.rows) > 2 or not chain.context.is_embedded,
        )
        case.waive(Sign.ODD_ONE_OUT, Sign.CONDITION)
    directions = [sign[0] for sign in chain.comparisons if sign in INEQUALITIES]
    is_turned = bench.comparison in INEQUALITIES and 2 * directions.count(bench.comparison[0]) <= len(directions)
    case.note(Sign.TURNED, is_turned and not all(len(row.tree.walk()) < 6 for row in chain.rows if row.tree))
    case.waive(Sign.TURNED, Sign.BOUND, Sign.REDEFINED, Sign.RESTATED)


def echo_of(
    chain: Derivation, at: int, near: Sequence[Derivation], change: changes.Change | None = None
) -> Echo | None:
    row, before = chain.rows[at].tree, chain.rows[at - 1].tree
    others = [
        tree for other in near for each in other.rows if (tree := each.tree) and tree is not row and tree is not before
    ]
    echo = echo_in(row, before, others, change) if row else None
    return echo if echo and (echo.count > 1 or echo.is_in_row_before) else None


def _is_stray(name: str, around: Surroundings, bench: Bench) -> bool:
    """It occurs once in the note, or it looks like a letter of the link and occurs once in the rows round it."""
    if around.count_of(name) == 1:
        return True
    rows = [row.tree for chain in around.near for row in chain.rows if row.tree]
    has_twin = any(_LOOK_ALIKES.get(name) in tree.letters for tree in bench.trees or ())
    return has_twin and sum(name in tree.letters for tree in rows) <= 1


def _is_worth_mending(case: Case, bench: Bench) -> bool:
    """An edit changes one symbol at most, and is looked for only where finding it would show."""
    if Sign.REVERSED in case.signs or Sign.NOT_STRICT in case.signs:
        return False
    if policy.decide([*case.signs, Sign.MENDED]) is Outcome.NOTE or (
        bench.comparison in INEQUALITIES
        and case.outcome is Outcome.NOTE
        and case.signs.keys().isdisjoint((Sign.SAME_UNKNOWNS, Sign.DECLARED))
    ):
        return False
    if case.closest and bench.look(case.closest.model.claim, case.closest.model.assumptions):
        return False  # edits are tried by a quick look, and it misses this fault
    if case.closest is None:
        return Sign.CLASH in case.signs
    own, other = case.closest.loose
    has_stray = any(_is_stray(name, case.around, bench) for tree in bench.trees or () for name in tree.letters)
    return not other or (len(other) == 1 and (not own or (len(own) == 1 and has_stray)))


def _best(mends: Iterator[Mend]) -> Mend | None:
    """Almost any bound is mended by making it looser, so such an edit is kept only for want of a better one."""
    first = next(mends, None)
    return next((mend for mend in mends if not mend.is_looser), first) if first and first.is_looser else first


def _is_exchange(case: Case, mend: Mend) -> bool:
    if mend.edit.kind == "bound":  # of one size for another
        start, end, new = mend.edit.changes[0]
        return set(filter(str.isalpha, new)) != set(filter(str.isalpha, case.around.document.text[start:end]))
    return mend.edit.kind == "symbol" or (
        mend.edit.kind in ("index", "multiplier") and Sign.SAME_UNKNOWNS not in case.signs
    )


def _are_ordered(case: Case, mend: Mend) -> bool:
    """Whoever writes r ≤ s has said how the two stand, and does not mean them to be equal."""
    start, end, new = mend.edit.changes[0]
    pair = {text.strip("{} ") for text in (case.around.document.text[start:end], new)}
    return Sign.SAME_UNKNOWNS in case.signs and any(
        isinstance(known, Relation)
        and known.comparison in INEQUALITIES
        and pair == {side.name for side in (known.left, known.right) if isinstance(side, Symbol)}
        for known in mend.model.assumptions
    )


def _is_telling_exchange(case: Case, mend: Mend, *, is_long: bool) -> bool:
    """Whether no fact about the two symbols is likely to be what the step uses. Among probabilities, one is."""
    if Sign.DECLARED in case.signs or Sign.CLASH in case.signs or _are_ordered(case, mend):
        return True
    is_plain = case.closest and not (case.closest.way.equations or case.closest.model.world.knows("probabilities"))
    is_exact = (
        is_plain
        and Sign.SAME_UNKNOWNS in case.signs
        and case.signs.keys().isdisjoint((Sign.NOT_MODELLED, Sign.FAR_DEFINITION))
    )
    is_worked = Sign.WORKED_OUT in case.signs or (is_long and Sign.IN_CHAIN in case.signs)
    return bool(is_exact and is_worked and not mend.is_of_left and mend.edit.kind != "bound")


def _holds_as_usually_read(mend: Mend) -> bool:
    bench = replace(mend.bench, effort=Effort(FOR_EVIDENCE))
    model = bench.model(Way())
    if not isinstance(model, Model) or model.world.unread or model.world.doubts or model.demoted:
        return False
    return bool(bench.look(model.claim, model.assumptions))


def _of_mends(case: Case, bench: Bench) -> None:
    around, left = case.around, bench.left.tree
    # A wrong row may still be a true bound on the one before it.
    is_pinned = around.is_left_sure and bench.chain.comparisons[bench.at - 2] not in INEQUALITIES
    may_be_left = not (is_pinned or is_operator(left) or naming.is_name(left) or bench.left.side is None)
    bench.effort.left //= 1 if bench.is_fresh or case.echo or Sign.SAME_UNKNOWNS in case.signs else 2
    is_close = Sign.SAME_UNKNOWNS in case.signs or Sign.DECLARED in case.signs
    if is_close and policy.decide([*case.signs, Sign.MENDED]) is Outcome.ERROR:
        bench.effort.left = max(bench.effort.left, FOR_A_LIKELY_SLIP)
    share = bench.effort.left // 3 * may_be_left
    bench.effort.left -= share
    only = (
        "symbol" if case.closest and all(case.closest.loose) else None
    )  # nothing else removes an unknown from each side
    is_left_odd = may_be_left and only and left and any(_is_stray(name, around, bench) for name in left.letters)
    case.mend = None if is_left_odd else _best(slips.mends(around.document, bench, case.ways, only=only))
    if case.mend is None and may_be_left:
        case.mend = _best(
            slips.mends(around.document, replace(bench, effort=Effort(share)), case.ways, left=True, only=only)
        )
    if case.mend is None:
        return
    kind, trees = case.mend.edit.kind, bench.trees or ()
    stray = [
        name for name in (trees[not case.mend.is_of_left].letters if trees else ()) if _is_stray(name, around, bench)
    ]
    is_stray = kind == "symbol" and any(
        name not in (case.mend.bench.trees or trees)[not case.mend.is_of_left].letters for name in stray
    )
    case.note(Sign.STRAY_SYMBOL, is_stray)
    # Exchanging a symbol also mends a true step that puts in what an unknown stands for.
    is_long = sum(len(tree.walk()) for tree in trees) >= _MANY_PARTS
    is_shown = is_stray or _is_telling_exchange(case, case.mend, is_long=is_long)
    is_loose = (_is_exchange(case, case.mend) and not is_shown) or case.mend.is_looser
    # A name's second formula agrees with its first in most things, whether it is a slip or an update.
    is_brought_in = bench.chain.is_first(bench.at) and Sign.FAR_DEFINITION in case.signs and not is_operator(left)
    case.note(Sign.LOOSELY_MENDED if is_loose or Sign.ONLY_NUMBERS in case.signs else Sign.MENDED)
    case.note(
        Sign.MUCH_AGREES,
        Sign.MENDED in case.signs and not is_brought_in and is_long,
    )
    # A reading under which so much comes out right is the author's.
    # But among many readings of stale definitions, one is mended by chance.
    if Sign.UNUSUAL_READING not in case.signs or Sign.FAR_DEFINITION not in case.signs:
        case.waive(Sign.MUCH_AGREES, Sign.FAR_DEFINITION, Sign.UNUSUAL_READING)
    case.waive(Sign.MUCH_AGREES, Sign.NOT_MODELLED)
    if Sign.UNUSUAL_READING in case.signs and _holds_as_usually_read(case.mend):
        case.waive(Sign.MENDED, Sign.NOT_MODELLED, Sign.UNUSUAL_READING)
    case.waive(Sign.MENDED, Sign.BOUND)
    case.note(Sign.GUESSED_MATRIX, kind == "order" and _moves_a_bare_capital(case.mend))
    if kind in ("sign", "factor") and Sign.SAME_UNKNOWNS in case.signs:  # no long condition is so near an identity
        case.waive(Sign.MUCH_AGREES, Sign.CONDITION)
    if kind == "index":  # nobody defines a sequence anew only to move one of its indices
        case.waive(Sign.MENDED, Sign.REDEFINED)
    # What is said of a symbol may well do away with a power or a transpose, but hardly with a sign or a factor.
    before, after = (sides[not case.mend.is_of_left] for sides in (trees, case.mend.bench.trees or trees))
    dropped = [name for name in after.names if _count(name, after) > _count(name, before)]
    may_act_as_one = kind == "multiplier" and any(bench.scope.unread_words(name, Trait.DESCRIBED) for name in dropped)
    case.note(Sign.DESCRIBED, may_act_as_one)
    if kind in ("sign", "factor", "symbol", "index", "operation") and not may_act_as_one:
        case.waive(Sign.MUCH_AGREES, Sign.DESCRIBED)
    if kind in ("sign", "factor", "exponent"):
        case.waive(Sign.MUCH_AGREES, Sign.CONTESTED)
    case.note(Sign.NEIGHBOUR_HOLDS, not around.is_left_sure and around.leads_on())


def _moves_a_bare_capital(mend: Mend) -> bool:
    """One that only its case makes a matrix: it is not declared or bold, nor transposed, inverted or in a trace."""
    world = mend.model.world
    marked = (own for own in world.setting.parts if own.kind in ("transpose", "pow", "function"))
    shown = {name.key for part in marked for name in part.names}
    guessed = [use for use in world.uses.values() if world.open_ranks.get(use.pattern) == 2 and not use.declaration]
    return any(not use.name.bold and use.name.key not in shown for use in guessed)


def _count(name: Tree, side: Tree) -> int:
    return sum(own.key == name.key for own in side.names)


def _of_innocence(case: Case, bench: Bench) -> None:
    chain, left = bench.chain, bench.left.tree
    if chain.is_first(bench.at) and left:
        twins = [
            other
            for other in case.around.near
            if other.head and other.head.key == left.key and other.formula != chain.formula
        ]
        case.note(
            Sign.QUOTED, not naming.is_name(left) and chain.context.is_inline and any(map(case.around.holds, twins))
        )
        case.note(
            Sign.SOLVED_NEXT, not is_operator(left) and any(_solves(other, bench) for other in _later(case, chain))
        )
    if case.closest:
        case.note(Sign.OUT_OF_RANGE, ranges.leaves_a_domain(bench, case.closest.way, case.closest.model))
    if case.closest and Sign.NOT_STRICT not in case.signs:
        case.note(Sign.WEIGHTS, premises.holds_for_weights(bench, case.closest.way))
    if (
        case.closest
        and not (case.premise or Sign.NOT_STRICT in case.signs)  # a probe seldom meets a tie, so any premise would do
        and case.outcome is not Outcome.NOTE
        and (case.outcome is Outcome.ERROR or not case.mend)
    ):
        case.premise = premises.find_premise(bench, case.closest.model)
    if premise := case.premise:
        world = case.closest.model.world if case.closest else None
        later = [chain.afterwards.declaration(use.name) for use in premise.uses]
        is_said = any(use.declaration and premise.quality in use.declaration.guesses for use in premise.uses)
        # Unread words hardly state a rare premise that just makes up for a sign.
        is_chance = Sign.MUCH_AGREES in case.signs and case.mend and case.mend.edit.kind in ("sign", "factor")
        telling = {premise.quality} if is_chance and not premise.is_usual else {Trait.DESCRIBED, premise.quality}
        is_said |= any(said and not telling.isdisjoint((*said.traits, *said.guesses)) for said in later)
        if premise.quality in (Quality.SYMMETRIC, Quality.POSITIVE):
            is_said |= any(said and Quality.POSITIVE_DEFINITE in {*said.traits, *said.guesses} for said in later)
        is_said |= chain.context.is_inline and chain.context.frame.has_unread_reason
        is_denied = any(use.declaration and premise.quality in use.declaration.denied for use in premise.uses)
        is_excluded = bool(premise.uses) and all(
            world and is_free(use, world) and not world.scope.unread_words(use.name) for use in premise.uses
        )
        sign = Sign.PREMISE_SAID if is_said else Sign.PREMISE if premise.is_usual else Sign.RARE_PREMISE
        case.note(sign, not is_denied and (is_said or not is_excluded))
        case.waive(Sign.PREMISE_SAID, Sign.DESCRIBED)


def _later(case: Case, chain: Derivation) -> Iterator[Derivation]:
    return (other for other in case.around.near if other.rows and other.rows[0].span > chain.rows[0].span)


def _solves(other: Derivation, bench: Bench) -> bool:
    """Whether the chain gives a number to one of the link's few unknowns."""
    letters = frozenset().union(*(tree.free_letters for tree in bench.trees or ())) - NO_UNKNOWNS
    head, last = other.head, other.rows[-1].tree
    return (
        len(letters) < 3
        and bool(head and last and head.kind == "name" and head.text in letters and head.text not in last.letters)
        and (len(letters) == 2 or is_constant(last or over("list")))
    )
