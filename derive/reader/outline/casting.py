"""What each link of a chain is for. That follows from its form and the words before it, never from whether it holds."""

from __future__ import annotations

from dataclasses import replace

from derive.language.statements import Quality
from derive.reader.meaning import adjoints, decompositions, definitions, information, spectra, variables
from derive.reader.meaning.algebra import COMPARISONS
from derive.reader.meaning.origins import Origin
from derive.reader.meaning.randomness import is_moment
from derive.reader.meaning.scope import Equation, Scope, without_hat
from derive.reader.outline import customs, declarations, hypotheses, naming, ties
from derive.reader.outline.roles import (
    EQUALITIES,
    IMPOSING,
    NO_UNKNOWNS,
    Derivation,
    Role,
    has_probability,
    is_constant,
    is_operator,
)
from derive.reader.prose.affirming import Doubt
from derive.reader.prose.cues import Cue
from derive.reader.prose.grammar import Lead
from derive.reader.prose.lexicon import Trait
from derive.reader.syntax.phrase import Phrase
from derive.reader.syntax.tree import Tree, letter, number, over, terms_of

_RESERVED = frozenset({"I", "e", r"\pi", r"\delta", *definitions.PROBABILITIES})


def _is_at_a_point(scope: Scope, call: Tree) -> bool:
    """Once f(x) has a formula, to suppose one for f(a) is to say something of a."""
    found = definitions.find(scope, call)
    return found is not None and found[0].head.kind == "call" and bool(found[1])


class Casting:
    """Gives the links of one chain their roles, and makes the scope that follows it.

    `supposed` is where a condition of the chain holds.
    """

    def __init__(self, chain: Derivation, scope: Scope, supposed: Origin, labels: frozenset[str]) -> None:
        self.chain, self.scope, self.supposed, self.labels = chain, scope, supposed, labels
        self.lead = chain.context.mood
        self.is_asserted = self.lead is Lead.CONCLUDES or (
            chain.theorem is not None and not chain.is_proof and self.lead is Lead.NONE
        )

    def cast(self) -> Scope:
        chain = self.chain
        for at in range(1, len(chain.rows)):
            chain.scopes[at] = self.scope
            chain.roles[at] = self._role(at)
            if chain.is_first(at):
                self.scope = customs.with_signs(self.scope, chain, self._origin(at))
                self.scope = customs.with_density(self.scope, chain, self._origin(at))
        self._sum_up()
        return self.scope

    def _origin(self, at: int, base: Origin | None = None) -> Origin:
        return replace(base or self.scope.now, span=self.chain.rows[at].span if self.scope.now.span else None)

    def _define(self, head: Tree, body: Phrase, at: int, *, weak: bool = False, restated: bool = False) -> None:
        is_case = self.lead in (Lead.CASE, Lead.DOUBTS)
        is_value = body.tree is not None and is_constant(body.tree)
        origin = self._origin(at, self.supposed if is_case or is_value else None)
        is_new, is_display = self._is_new_matter(head, body), not self.chain.context.is_inline
        origin = replace(origin, is_stipulated=not is_value and (is_new or is_display))
        if origin.is_stipulated and is_new and is_display and origin.doubt is Doubt.UNREAD:
            origin = replace(origin, doubt=Doubt.NONE)  # whatever words lead to it, and whatever setting follows
        self.scope = naming.define(
            self.scope,
            head,
            body,
            origin,
            weak=weak or (is_case and head.kind == "name" and (is_value or self.lead is Lead.DOUBTS)),
            restated=restated,
            is_fiat=self.lead in (Lead.INTRODUCES, Lead.NONE) or self.chain.is_general,
        )

    def _is_new_matter(self, head: Tree, body: Phrase) -> bool:
        """An equation between things that the note has already is a hypothesis about them. An iterate is new."""
        scope = self.scope
        declared = scope.declaration(head) if head.kind == "name" else scope.functions.get(naming.stem(head).text)
        is_known = declared is not None and declared.firm and declared.origin.sentence is not scope.now.sentence
        is_alias = body.tree is not None and body.tree.kind == head.kind
        return not (is_known or is_alias) or (head.kind == "name" and bool(head.raised))

    def _leave(self, left: Phrase, comparison: str, right: Phrase, at: int, *, is_solved: bool = False) -> None:
        if left.tree and right.tree and (comparison := "=" if comparison in EQUALITIES else comparison) in COMPARISONS:
            is_fixed_point = not is_constant(left.tree) and left.tree.key in [part.key for part in right.tree.walk()]
            is_solved |= is_fixed_point and comparison == "="
            left, right = (right, left) if is_constant(left.tree) and comparison == "=" else (left, right)
            is_imposed = self.chain.roles.get(at, Role.CLAIM) in (Role.CONDITION, Role.CONSTRAINT)
            is_stipulated = (is_solved or not is_imposed) and not self.chain.context.is_inline
            origin = replace(self._origin(at, self.supposed), is_stipulated=is_stipulated)
            equation = Equation(left, comparison, right, origin, is_solved, self.labels, is_imposed)
            self.chain.equations.append(equation)
            if is_imposed:
                self.scope = replace(
                    self.scope, conditions=(equation, *self.scope.conditions)[: declarations.REMEMBERED]
                )

    def _role(self, at: int) -> Role:
        chain, comparison = self.chain, self.chain.comparisons[at - 1]
        left, right = chain.rows[at - 1].tree, chain.rows[at].tree
        is_first, is_equality = chain.is_first(at), comparison in EQUALITIES
        if left is None or right is None:
            # An old meaning of the name must not outlive a definition that cannot be read.
            if left and is_first and is_equality and naming.is_name(left):
                self._define(left, chain.rows[at], at, restated=self.lead is not Lead.INTRODUCES)
            return Role.CLAIM
        if comparison == "!=" and not self.is_asserted:
            return Role.CONDITION
        if is_first and (supposing := self._hypothesis(at, left, right)):
            self.scope = supposing
            return Role.CONDITION
        if is_first and is_equality and (derivative := adjoints.adjoint(self.scope, left)):
            self._define_adjoints(left, derivative, right, at)
        if is_first and comparison == "=" and self._restricts_by_square(left, right):
            return self._of_statement(at, left, right)
        is_circular = naming.mentions_itself(left, right)
        if comparison == "←" or (comparison == ":=" and is_circular):
            return Role.UPDATE
        is_new = naming.is_name(left) and not naming.has_value(self.scope, left)
        if (
            is_equality
            and naming.is_name(left)
            and (is_first or (is_new and chain.roles.get(at - 1) is not Role.CLAIM))
        ):
            if not is_circular:
                return self._of_name(at, left, right, is_new)
            if left.kind == "name":
                return self._of_update(left, right)
        if is_equality and naming.is_name(right) and self._names_result(at, left, right):
            is_tied = self.is_asserted and any(right.text in known.letters for known in self.scope.equalities())
            is_tried = is_tied or is_operator(left) or right.kind != "name" or has_probability(left)
            self._define(right, chain.rows[at - 1], at)
            return Role.VALUE if is_tried and comparison != ":=" else Role.DEFINITION
        if comparison == ":=":
            return Role.DEFINITION
        if is_first:
            return self._of_statement(at, left, right)
        is_zeroed = chain.head is not None and chain.head.has("derivative") and right.key in ("0", r"\mathbf{0}")
        is_listed = chain.roles.get(at - 1) in (Role.CONSTRAINT, Role.CONDITION) and is_constant(left) != is_constant(
            right
        )
        return Role.CONSTRAINT if (is_zeroed or is_listed) and is_equality else Role.CLAIM

    def _restricts_by_square(self, left: Tree, right: Tree) -> bool:
        """σ² may be a name, but M² = I says something of a declared M."""
        is_square = left.kind == "pow" and naming.is_name(left) and not naming.has_value(self.scope, left)
        declared = self.scope.declaration(left.parts[0]) if is_square and is_constant(right) else None
        return declared is not None and (declared.firm or declared.rank == 2)

    def _hypothesis(self, at: int, left: Tree, right: Tree) -> Scope | None:
        """The scope after a link that says what is independent, or what a function or a random vector is like."""
        chain, scope, context = self.chain, self.scope, self.chain.context
        comparison, is_imposed = chain.comparisons[at - 1], self.lead in IMPOSING
        if self.is_asserted or self.lead is Lead.DENIES or context.disowning():
            return None
        stipulated = replace(self.supposed, is_stipulated=not context.is_inline)
        if comparison in EQUALITIES and (tie := ties.of_equation(left, right, stipulated)):
            is_first_word = not any(known.origin.is_stated(scope.now) for known in scope.ties if known.law)
            is_model = is_first_word and any(cue.within(context.since) for cue in (Cue.INDEPENDENCE, Cue.FACTORISATION))
            return ties.with_tie(scope, tie) if is_imposed or is_model or comparison == ":=" else None
        if comparison != "<=" or len(chain.rows) > 2:
            return None
        bound = Equation(chain.rows[0], comparison, chain.rows[1], self.supposed)
        found = hypotheses.regularity(scope, left, right, self.supposed) if chain.is_general else None
        return found or hypotheses.moment_bound(scope, bound, is_imposed=is_imposed)

    def _define_adjoints(self, name: Tree, derivative: Tree, body: Tree, at: int) -> None:
        """A bar also marks a mean, so a new barred name is a derivative only if it is worked out from others,
        or if the loss is built from its letter and the formula is no average.
        """
        found = [(part, own) for part in body.names if (own := adjoints.adjoint(self.scope, part))]
        is_node = derivative.parts[1].parts[0].text in self.scope.reached_letters(derivative.parts[0])
        if (found or (is_node and not body.has("reduction", "expectation", "div"))) and body.key != derivative.key:
            for barred, own in [(name, derivative), *found]:
                if not any(self.scope.definitions_of(barred.text)):
                    self._define(barred, Phrase.fixed(own), at)
            self.chain.scopes[at] = self.scope

    def _of_name(self, at: int, name: Tree, body: Tree, is_new: bool) -> Role:
        chain, stem, row = self.chain, naming.stem(name).text, self.chain.rows[at]
        is_fiat = chain.comparisons[at - 1] == ":=" or self.lead in IMPOSING
        if name.is_letter and body.is_letter and {stem, body.text} <= set("ijkl"):
            return Role.CONDITION
        for factor, quality in decompositions.qualities(body, f"{chain.context.lead} {chain.context.sequel[:80]}"):
            self.scope = declarations.describe(self.scope, factor, quality, self.scope.now)
        is_customary = name.kind == "call" and (
            stem.endswith("'")
            or variables.is_divergence(name.parts[0])
            or stem == r"\Gamma"
            or spectra.is_known(self.scope, name.parts[0])
        )
        if (variables.is_probability(name) and has_probability(body)) or (is_customary and is_new):
            return Role.CONDITION if is_fiat else Role.CLAIM if self.is_asserted else Role.VALUE
        is_evaluated = self.lead is Lead.CONCLUDES and is_new and body.letters.isdisjoint(name.letters)
        if information.looks_like_measure(name) and (
            is_evaluated or any(map(information.looks_like_measure, body.walk()))
        ):
            return Role.CONDITION if is_fiat else Role.CLAIM if self.is_asserted else Role.VALUE
        if name.kind == "call" and any(self._is_one_point(part, body) for part in name.parts[1:]):
            return Role.CONDITION if is_fiat else Role.VALUE
        if name.kind == "call" and not is_new and any(part.kind in ("number", "call") for part in name.parts[1:]):
            return Role.CONDITION if is_fiat else Role.CLAIM  # f(1) and f(g(x)) are values of f, and never a new f
        if self.lead in (Lead.SUPPOSES, Lead.CASE) and name.kind == "call" and _is_at_a_point(self.scope, name):
            return Role.CONDITION
        through = self.scope.reached_letters(body) - body.letters
        if (
            name.kind == "call"
            and is_new
            and not is_fiat
            and stem in through
            and not definitions.find(self.scope, name)
        ):
            return Role.CLAIM if self.is_asserted else Role.VALUE  # an earlier formula, solved for a function in it
        is_solved = name.kind != "call" and not is_fiat and (self._solves_for(name) or self._rearranges(name, body))
        old = definitions.find(self.scope, name)
        is_example = not body.letters and body.has("grid", "tuple") and name.kind == "name"
        is_restated = not (is_new or is_fiat or is_example)
        if not (is_customary or (is_restated and old is None)):
            self._define(name, row, at, weak=is_solved and is_new, restated=is_restated)
        if is_restated:
            is_here = old is None or (
                old[0].origin.reaches(self.scope.now) and old[0].origin.span != self.scope.now.span
            )
            return Role.CLAIM if self.is_asserted or (is_here and self.lead is not Lead.INTRODUCES) else Role.VALUE
        is_tried = is_solved or (old is not None and bool(body.letters) and not is_fiat)
        return Role.DEFINITION if not is_tried else Role.CLAIM if self.is_asserted and is_solved else Role.VALUE

    def _rearranges(self, name: Tree, body: Tree) -> bool:
        """Whether the body uses something that has just been defined by this very name."""
        found = filter(None, (definitions.find(self.scope, own) for own in body.names))
        bodies = (known.body.tree for known, _ in found if known.origin.is_close(self.scope.now) and not known.weak)
        return any(own.key == name.key for tree in bodies if tree for own in tree.names)

    def _is_one_point(self, argument: Tree, body: Tree) -> bool:
        """Where z has a value that the formula uses, f(z) = … is about that one point."""
        found = definitions.find(self.scope, argument) if argument.kind == "name" else None
        value = found[0].body.tree if found and not found[0].weak and found[0].origin.is_close(self.scope.now) else None
        return value is not None and argument.text not in body.letters and not value.letters.isdisjoint(body.letters)

    def _solves_for(self, name: Tree) -> bool:
        """Whether an equation or a derivative that has the name came just before, or the name is an optimum's."""
        scope, stem = self.scope, naming.stem(name).text
        plain = without_hat(stem)
        if name.raised and all(index.kind == "number" for index in name.raised):
            return False  # the quantity of another layer
        recent = [known for known in scope.unsolved if known.origin.is_close(scope.now)]
        if any({stem, plain} & scope.reached_letters(*known.trees) for known in recent):
            return self.lead is not Lead.INTRODUCES
        heads = [known for found in scope.definitions.values() for known in found[:1] if known.head.kind == "call"]
        heads = [
            known for known in heads if known.origin.is_close(scope.now, 0) and known.head.parts[1].key == plain != stem
        ]
        if heads and self.lead is not Lead.INTRODUCES:
            slope = over("derivative", heads[-1].head, over("list", letter(plain), number(1)), text="∂")
            self.chain.slope = Equation(
                Phrase.fixed(slope), "=", Phrase.fixed(number(0)), heads[-1].origin, is_solved=True
            )
        return self.chain.slope is not None

    def _of_update(self, name: Tree, body: Tree) -> Role:
        if body.kind == "transpose" and body.parts[0].key == name.key and not naming.has_value(self.scope, name):
            self.scope = declarations.describe(self.scope, name, Quality.SYMMETRIC, self.supposed)
            return Role.DEFINITION
        if body.kind == "call" and body.parts[0].key == name.key:  # y = y(x)
            self.scope = declarations.related(self.scope, Trait.DEPENDENT, [name], body.parts[1:], self.scope.now)
            return Role.DEFINITION
        is_step = (
            any(term.core.key == name.key for term in terms_of(body)) and body.letters - NO_UNKNOWNS != name.letters
        )
        return Role.UPDATE if is_step else Role.CONDITION if self.lead in IMPOSING else Role.CONSTRAINT

    def _names_result(self, at: int, left: Tree, name: Tree) -> bool:
        """As in ¹⁄ₙ Σ xᵢ = x̄, where the new name comes last."""
        scope, stem = self.scope, naming.stem(name)
        if stem.text in _RESERVED | scope.reached_letters(left) or naming.has_value(scope, name) or is_constant(left):
            return False
        if variables.is_divergence(stem):
            return False
        declared = scope.declaration(stem)
        is_known = (declared is not None and declared.rank is not None) or stem.text in scope.size_letters
        is_condition = is_known and (left.has("derivative") or self.lead in IMPOSING or naming.is_name(left))
        is_stated = declarations.declare_moment(scope, left.core, name) is not None
        return self.chain.comparisons[at - 1] == ":=" or not (is_condition or is_stated)

    def _of_statement(self, at: int, left: Tree, right: Tree) -> Role:
        scope, is_equality = self.scope, self.chain.comparisons[at - 1] in EQUALITIES
        if is_equality and (with_moment := declarations.declare_moment(scope, left.core, right)):
            self.scope = with_moment
            return Role.DEFINITION
        operand = left.core.parts[-1 if left.core.kind == "function" else 0].core if left.core.parts else left
        if is_equality and left.core.kind == "function" and left.core.text in ("log", "ln") and naming.is_name(operand):
            if not (
                naming.has_value(scope, operand)
                or has_probability(right)
                or (operand.kind != "call" and naming.stem(operand).text in right.letters)
            ):
                self._define(
                    operand,
                    self.chain.rows[at].changed(lambda tree: over("function", over("list"), tree, text="exp")),
                    at,
                )
                return Role.VALUE
        is_zero = right.key in ("0", r"\mathbf{0}")
        is_lawless = is_moment(left.core) and left.letters.isdisjoint({*scope.laws, *scope.definitions})
        is_supposed = self.lead in IMPOSING or (self.lead is Lead.INTRODUCES and is_lawless)
        is_worked_out = is_operator(left) and not (is_zero or ((is_constant(right) or not is_equality) and is_supposed))
        if self.chain.comparisons[at - 1] == "~":
            return Role.CLAIM
        if self.lead in IMPOSING and not is_worked_out:
            return Role.CONDITION
        if self.is_asserted and not (is_zero and left.has("derivative")):
            return Role.CLAIM
        if is_worked_out:
            is_unknown = (
                left.core.kind == "derivative" and naming.is_name(operand) and not naming.has_value(scope, operand)
            )
            is_chain_rule = any(part.kind == "derivative" and part.parts[0].key == operand.key for part in right.walk())
            return Role.VALUE if is_unknown and not is_chain_rule else Role.CLAIM
        counts = {
            part.text for side in (left, right) for name in side.names for index in name.indices for part in index.names
        }
        first, second = (
            scope.reached_letters(side) - NO_UNKNOWNS - scope.definitions.keys() - counts - scope.size_letters
            for side in (left, right)
        )
        is_evaluated = is_operator(left) and not left.has("derivative")
        is_lopsided = bool(first) != bool(second) or bool(first - second and second - first)
        is_evaluated |= has_probability(left) and has_probability(right) and len(self.chain.rows) > 2
        return Role.CONSTRAINT if (is_lopsided and not is_evaluated) or self.lead is Lead.INTRODUCES else Role.CLAIM

    def _sum_up(self) -> None:
        """What the chain as a whole says: its head against its last row, and each equation that it sets."""
        chain, rows = self.chain, self.chain.rows
        head = Phrase.fixed(chain.head) if chain.resumed and chain.head else rows[0]
        last = max((at for at in chain.roles if chain.roles[at] is Role.CLAIM or at == 1), default=1)
        signs = {"=" if sign in EQUALITIES else sign for sign in chain.comparisons[:last]}
        overall = "=" if signs == {"="} else next(iter(signs - {"="})) if len(signs - {"="}) == 1 else ""
        is_slope = chain.head is not None and chain.head.has("derivative") and is_operator(chain.head)
        for at, role in chain.roles.items():
            if role in (Role.CONDITION, Role.CONSTRAINT) and (at > last or last == 1 or overall != "="):
                sides = [row.tree for row in rows[at - 1 : at + 1] if row.tree]
                is_equation = is_slope or not (role is Role.CONDITION or any(map(is_constant, sides)))
                self._leave(rows[at - 1], chain.comparisons[at - 1], rows[at], at, is_solved=is_equation)
        is_defined = (
            chain.head is not None
            and naming.is_name(chain.head)
            and definitions.find(self.scope, chain.head) is not None
        )
        if is_defined and overall == "=" and (last > 1 or chain.resumed) and chain.head and rows[last].tree:
            self._define(chain.head, rows[last], last, weak=not naming.has_value(self.scope, chain.head), restated=True)
        elif (
            not (is_defined and overall == "=")
            and chain.roles[1] not in (Role.DEFINITION, Role.UPDATE)
            and not (chain.equations and last == 1)
        ):
            self._leave(
                head,
                overall,
                rows[last],
                last,
                is_solved=not (
                    is_operator(chain.head)
                    or (
                        chain.head is not None
                        and chain.head.core.kind in ("call", "function")
                        and chain.head.has("call")
                    )
                ),
            )
        if is_slope and overall == "=" and (result := rows[last].tree) and result.letters and last == len(rows) - 1:
            chain.slope = Equation(rows[last], "=", Phrase.fixed(number(0)), self._origin(last), is_solved=True)
        unsolved = [
            known for known in (*chain.equations, chain.slope) if known and known.is_solved and known.comparison == "="
        ]
        self.scope = replace(self.scope, unsolved=(*unsolved, *self.scope.unsolved)[:3])
