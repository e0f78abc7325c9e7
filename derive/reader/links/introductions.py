"""Links that claim nothing, but introduce a name or give it a new value."""

from __future__ import annotations

from dataclasses import replace

from derive import judge as verdicts
from derive.language.statements import Quality
from derive.reader.links import diagnosis, naming, premises
from derive.reader.links.closure import Place, is_firm
from derive.reader.links.diagnosis import Diagnosis, Role
from derive.reader.links.rows import EQUALITIES, Rows
from derive.reader.links.trial import try_link
from derive.reader.meaning import declarations, definitions, models
from derive.reader.meaning.scope import Condition, without_hat
from derive.reader.meaning.world import Clash
from derive.reader.prose.cues import Cue
from derive.reader.reading import Reading, Unreadable
from derive.reader.syntax.phrase import Phrase
from derive.reader.syntax.tree import Tree

DEFINITION = Diagnosis(verdicts.given("A definition."))
UPDATE = Diagnosis(verdicts.given("An update, or an equation that its left side must satisfy."))
_RESERVED = frozenset({"I", "e", r"\pi", r"\delta", *definitions.PROBABILITIES})


def introduction(rows: Rows, at: int) -> Diagnosis | None:
    """None for a link that must be judged as a claim."""
    comparison, left, right = rows.comparisons[at - 1], rows.last, rows.phrases[at]
    is_equality = comparison in (*EQUALITIES, ":=")
    if right.tree is None or left.tree is None:
        # An old meaning of the name must not outlive a definition that cannot be read.
        is_defined = left.tree and is_equality and naming.is_name(left.tree)
        if left.tree and is_defined and (not rows.has_value(left) or Cue.DEFINES.within(rows.context.lead)):
            rows.define(left.tree, right)
        return None
    is_circular = naming.mentions_itself(left.tree, right.tree)
    if comparison == "←" or (comparison == ":=" and is_circular):
        return UPDATE
    if not is_equality or left is not rows.good:
        return None
    if naming.is_name(left.tree) and not is_circular and (comparison == ":=" or not rows.has_value(left)):
        return _definition(rows, at, left.tree, right.tree)
    if naming.is_name(left.tree) and is_circular and left.tree.kind == "name" and rows.is_first(at):
        return _update(rows, at, left.tree, right.tree)
    if naming.is_name(right.tree) and _names_result(rows, at, left.tree, right.tree):
        may_hold = left.tree.has("call", "derivative", "expectation") or right.tree.kind != "name"
        if may_hold and (found := diagnosis.if_held(rows.trial(left, at))):
            return found
        naming.define(rows.scope, right.tree, left)
        return DEFINITION
    return None


def _names_result(rows: Rows, at: int, left: Tree, name: Tree) -> bool:
    """As in ¹⁄ₙ Σ xᵢ = x̄, where the new name comes last."""
    scope, stem = rows.scope, naming.stem(name)
    is_between_names = naming.is_name(left) and not rows.verified and rows.last is rows.phrases[0]
    if is_between_names and (name.kind != "name" or not rows.has_value(rows.last) or scope.declaration(name)):
        return False
    if stem.text in _RESERVED | scope.reached_letters(left):
        return False
    is_declared = scope.declaration(stem) is not None or stem.text in scope.size_letters
    is_condition = not left.letters or (is_declared and (left.has("derivative") or rows.context.imposes()))
    return (rows.comparisons[at - 1] == ":=" or not is_condition) and not rows.has_value(rows.phrases[at])


def _definition(rows: Rows, at: int, head: Tree, body: Tree) -> Diagnosis:
    """A name with no value may still be the subject of a claim: a probability, or an unknown being solved for."""
    scope, left, right, stem = rows.scope, rows.last, rows.phrases[at], naming.stem(head).text
    is_call, is_first = head.kind == "call", rows.is_first(at)
    is_probability = is_call and stem in definitions.PROBABILITIES and _has_probability(body)
    is_customary = is_call and (stem.endswith("'") or stem in (r"\Gamma", "softmax"))
    is_solved = is_first and premises.solves_for(scope, {stem, without_hat(stem)})
    has_weak_value = definitions.find(scope, head) is not None and bool(body.letters)
    may_hold = is_probability or is_customary or is_solved or has_weak_value or not is_first
    if may_hold and rows.comparisons[at - 1] != ":=":
        trial = rows.trial(left, at)
        if found := diagnosis.if_held(trial):
            if is_solved:
                rows.define(head, right, weak=True)
            return found
        is_claim = is_probability or is_customary or rows.verified
        if (is_claim or (is_solved and premises.is_solving(scope, left, right))) and not rows.context.imposes():
            found = diagnosis.diagnose(trial, Place(is_first, is_solving=is_solved), rows.workshop)
            if found.judgement.verdict.is_error:
                return found
    clash = _misshapen(rows, at, head)
    if rows.context.opens_case() and head.kind == "name" and len(body.names) == 1:
        scope.conditions.append(Condition(left, "=", right, scope.now, case=True))
    elif clash is None:
        rows.define(head, right, weak=is_solved)
    return clash or DEFINITION


def _has_probability(tree: Tree) -> bool:
    return any(part.kind == "call" and part.parts[0].text in definitions.PROBABILITIES for part in tree.walk())


def _misshapen(rows: Rows, at: int, head: Tree) -> Diagnosis | None:
    """A definition has nothing to check but its shapes."""
    link, setting = rows.link(rows.last, at)
    declared = [rows.scope.declaration(name) for tree in setting.trees for name in tree.names]
    if not any(known and known.rank for known in declared):
        return None
    has_shape = head.kind == "name" and declared[0] is not None and declared[0].firm
    link = replace(link, conditions=(), left=link.left if has_shape else link.right)
    try:
        models.model(link, setting, Reading())
    except Clash as clash:
        # Z = … ∈ ℝ^{k×m}, where the formula is m×m, says that k is m.
        is_naming_a_size = clash.tree is None and has_shape and declared[0] and declared[0].moment == rows.scope.now
        is_naming_a_size = is_naming_a_size and sum(first != second for first, second in clash.sizes) == 1
        if is_firm(clash) and not (is_naming_a_size or rows.context.objection()):
            trial = try_link(link, setting, rows.workshop.seed, confirm=False)
            if not (trial.held or trial.failed or trial.unknown or trial.doubtful):
                return Diagnosis(verdicts.ill_formed(f"The shapes clash: {clash}."), Role.NAMING)
    except Unreadable:
        return None
    return None


def _update(rows: Rows, at: int, name: Tree, body: Tree) -> Diagnosis:
    left = rows.last
    if body.kind == "transpose" and body.parts[0].key == name.key and not rows.has_value(left):
        declarations.describe(rows.scope, name, Quality.SYMMETRIC)
        return diagnosis.CONDITION
    if body.kind == "call" and body.parts[0].key == name.key:  # y = y(x)
        rows.scope.note_dependence(name, body.parts[1:])
    has_others = bool(body.letters - name.letters - {"I"})
    is_step = body.core.kind == "add" and (has_others or body.has("derivative"))
    trial = None if is_step else rows.trial(left, at)
    if trial and (found := diagnosis.if_held(trial)):
        return found
    if rows.context.imposes() and Cue.IS_AN_EQUATION.within(rows.context.lead[-30:]):
        for premise in (False, True):  # it bears on identities, and may be solved too
            rows.scope.conditions.append(Condition(left, "=", rows.phrases[at], rows.scope.now, premise))
    elif rows.context.imposes():
        return UPDATE
    elif trial and not has_others and len(body.names) > 1 and not Cue.UPDATES.within(rows.context.around):
        # A = ½(A + Aᵀ) − ½(A − Aᵀ) is one small edit from an identity, as no update is.
        is_near = rows.workshop.repair(trial.link, trial.setting, frozenset(), telling=True)
        slip = diagnosis.diagnose(trial, Place(is_first=False), rows.workshop) if is_near else UPDATE
        return slip if slip.judgement.verdict.is_error else UPDATE
    return UPDATE


def is_redefinition(rows: Rows, name: Tree, body: Phrase) -> bool:
    """Whether a second equation for a name, which fails as a claim, gives it a new meaning."""
    scope, context = rows.scope, rows.context
    if name.kind == "name" and body.tree and body.tree.has("grid", "tuple") and not body.tree.letters:
        return True  # another example
    found = definitions.find(scope, name)
    if found is None or is_at_point(name):
        return found is None and name.kind != "call" and bool(Cue.DEFINES.within(context.lead))
    moment = found[0].moment
    is_far = moment.section != scope.now.section or not moment.is_fresh(scope.now)
    if is_far or moment == scope.now:
        return is_far
    between = rows.workshop.document.text[found[0].body.span.end or moment.offset : scope.now.offset]
    # A case may have a formula of its own, but "for n ≥ 2" before a recurrence or its solution only gives a range.
    is_sequence = name.kind == "name" and bool(name.indices)
    is_case = not is_sequence and Cue.IS_A_CASE.within(context.since or context.lead)
    return bool(is_case or (Cue.DEFINES.within(between) and Cue.DEFINES.within(context.around)))


def is_at_point(name: Tree) -> bool:
    """f(1) and f(g(x)) are values of f, and never a new f."""
    return name.kind == "call" and any(part.kind in ("number", "call") for part in name.parts[1:])
