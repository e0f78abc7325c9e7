"""Sums, products and the reach of operators: the part of the grammar where precedence and ambiguity live."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from derive import limits
from derive.reader.reading import CutShort, Reading, Standing, Unreadable
from derive.reader.syntax import chain_rule, dots
from derive.reader.syntax.atoms import AtomParser, Roles
from derive.reader.syntax.cursor import REDUCTIONS, differentials, is_derivative, is_differential_sign
from derive.reader.syntax.lexeme import Lexeme, Lexemes, spell, split, walk
from derive.reader.syntax.tree import Tree, add_of, bound_letters, factors_of, letter, mul_of, number, over, running_in

TOO_DEEP = f"its operations are nested deeper than the limit of {limits.OPERATION_DEPTH}"
_TIMES = ("·", "×", "*", "⊙", "⊗", "∩", "∪")
_REDUCTIONS = {r"\Sigma": "sum", r"\Pi": "product"}
_OF_SETS = {"∪": "union", "∩": "intersection"}
MEANS = ("E", r"\mathbb{E}")
_OPTIMA = ("min", "max", "argmin", "argmax")
# These reach over a whole product when they have no brackets, as in tr ABC; others take a run of plain symbols.
_MATRIX_FUNCTIONS = ("trace", "det", "logdet")


def parse(lexemes: Sequence[Lexeme], roles: Roles, reading: Reading) -> Tree:
    """Operators nest with no brackets too, as in sin sin sin x, and all later passes recurse over the tree."""
    try:
        tree = Parser(lexemes, roles, reading).whole()
    except RecursionError:
        raise Unreadable(TOO_DEEP) from None
    level = [tree]
    for _ in range(limits.OPERATION_DEPTH):
        if not (level := [part for whole in level for part in whole.parts]):
            return tree
    raise Unreadable(TOO_DEEP)


class Parser(AtomParser):
    def expression(self) -> Tree:
        return self._sum_from([self._signed_term()])

    def _sum_from(self, terms: list[Tree]) -> Tree:
        while self.sees("+", "-", "…"):
            terms.append(self._signed_term())
        if len(terms) > 2 and dots.is_dots(terms[-1]):
            return dots.endless(terms[:-1])
        return add_of(dots.fold_terms(terms)) if len(terms) > 1 else terms[0]

    def _signed_term(self) -> Tree:
        if not self.sees("+", "-"):
            return self.term()
        sign = self.take()
        term = self._signed_term()
        return replace(over("neg", term), start=sign.start) if sign.text == "-" else term

    def term(self, *, until_derivative: bool = False) -> Tree:
        """A product. As the operand of a derivative it ends at the next derivative, or at an evaluation bar."""
        factors, signs = [self.factor()], ""
        while True:
            if self.sees_evaluation() and not until_derivative:
                self.take()
                factors, signs = [self.evaluated(mul_of(factors, signs))], ""
                continue
            if self.sees("/"):
                self.take()
                factors, signs = [over("div", mul_of(factors, signs), self._denominator(factors))], ""
                continue
            if self.sees("…") and self.peek(1).is_sign("+", "-") and factors[-1].kind != "number":
                break  # a − b ⋯ − z, with no sign before the dots
            mark = self.at
            sign = self.take().text if self.sees(*_TIMES) else " "
            if (sign == " " and not self.starts_factor()) or (until_derivative and self.sees_derivative()):
                self.at = mark
                break
            signs += sign
            factors.append(self.factor())
        if len(factors) == 2 and factors[0].kind == "number" and factors[1].kind == "dots":
            return factors[0]  # 1.41…
        if len(factors) > 1 and any(map(dots.is_dots, factors)):
            return _with_dots(factors, signs)
        return mul_of(factors, signs)

    def _denominator(self, numerator: Sequence[Tree]) -> Tree:
        factors = [self.factor()]
        if self._sees_plain_symbol():
            is_fraction = factors[0].kind == "number" and [part.kind for part in numerator] == ["number"]
            if is_fraction == self.reading.instead(
                "/ dividing by " + ("all" if is_fraction else "less") + " that follows"
            ):
                factors += self._plain_symbols()
        return mul_of(factors)

    def _sees_plain_symbol(self) -> bool:
        return self.peek().kind in ("name", "number", "root") and not self.sees_differential() and not self._is_sum()

    def _plain_symbols(self) -> list[Tree]:
        factors = []
        while self._sees_plain_symbol():
            factors.append(self.factor())
        return factors

    def factor(self) -> Tree:
        first = self.peek()
        if self.sees("-", "+"):
            self.take()
            return replace(over("neg", self.factor()), start=first.start) if first.text == "-" else self.factor()
        if self._is_sum():
            tree = self._reduction(_REDUCTIONS.get(self.take().text, first.text))
        elif self.sees("integral"):
            tree = self._integral()
        elif self.sees_derivative():
            tree = self._derivative()
        elif self._sees_jacobian():
            self.take()
            tree = self._differentiated([over("list", self.inner(self.take().inside), number(1))], first, "∇")
        elif first.kind == "function":
            tree = self._function()
        elif self._sees_expectation():
            tree = self._expectation()
        else:
            return self.postfixed(self.atom())
        return replace(tree, start=first.start, end=self.last.end)

    def _sees_jacobian(self) -> bool:
        """J_x f(x), where J means nothing else."""
        name, below, function = self.peek(), self.peek(1), self.peek(2)
        if name.text not in ("J", "D") or below.kind != "sub" or function.kind != "name":
            return False
        bracket = self.peek(4) if self.peek(3).kind == "sub" else self.peek(3)
        has_variable = bracket.kind == "bracket" and spell(below.inside) == spell(bracket.inside)
        return has_variable and self.roles.role(self.bare(name)) is None

    def _is_sum(self) -> bool:
        below = self.peek(1) if self.peek(1).kind == "sub" else self.peek(2)
        has_limit = below.kind == "sub" and any(lexeme.is_relation("=") for lexeme in below.inside)
        return self.sees(*REDUCTIONS) or (self.peek().text in _REDUCTIONS and has_limit)

    def _limits(self, *, of_sum: bool = False) -> tuple[Tree, Tree]:
        found = {"sub": over("list"), "sup": over("list")}
        while self.peek().kind in found:
            script = self.take()
            found[script.kind] = self.items(_without_set_builder(script.inside) if of_sum else script.inside)
        return found["sub"], found["sup"]

    def _reduction(self, operation: str, limits: tuple[Tree, Tree] | None = None) -> Tree:
        below, above = limits or self._limits(of_sum=True)
        body = self._signed_term()
        running = bound_letters(over("reduction", body, below, above))
        if operation == "sum":
            return over("reduction", self._reach(body, running), below, above, text=operation)
        factors = list(factors_of(body))
        reach = max((at for at, factor in enumerate(factors, 1) if running & factor.free_letters), default=0)
        if 0 < reach < len(factors) and self.reading.instead(
            "a product ending with the last factor that has its index"
        ):
            return mul_of([over("reduction", mul_of(factors[:reach]), below, above, text=operation), *factors[reach:]])
        return over("reduction", body, below, above, text=operation)

    def _later_terms(self, body: Tree) -> tuple[list[Tree], list[int]]:
        """The terms that an operator with no brackets could cover, and where each ends."""
        terms, marks = [body], [self.at]
        while self.sees("+", "-") and not self.peek(1).is_sign("…"):
            if self.at not in self.later_terms:  # or each of n sums in a row would parse all the later ones again
                mark, term = self.at, self._signed_term()
                self.later_terms[mark] = (term, self.at)
                self.at = mark
            term, self.at = self.later_terms[self.at]
            terms.append(term)
            marks.append(self.at)
        return terms, marks

    def _reach(self, body: Tree, running: frozenset[str]) -> Tree:
        """A sum with no brackets runs on over the later terms that use its index."""
        terms, marks = self._later_terms(body)
        reach = max((at for at, term in enumerate(terms) if running & term.free_letters), default=0)
        if reach and self.reading.instead("a sum ending at the next + or −", Standing.DOUBTFUL):
            reach = 0
        elif reach + 1 < len(terms) and not any(term.has("reduction") for term in terms[reach + 1 :]):
            if self.reading.instead("a sum covering all later terms", Standing.DOUBTFUL):
                reach = len(terms) - 1
        self.at = marks[reach]
        return add_of(terms[: reach + 1])

    def _integral(self) -> Tree:
        self.take()
        below, above = self._limits()
        variable = self._differential() if self.sees_differential(anywhere=True) else None
        self.integrals += 1
        if self.sees_differential():
            body = mul_of([])
        elif variable is None and any(map(is_differential_sign, self.lexemes[self.at :])):
            body = self.expression()
        else:  # no dx closes it
            body = self._covered("an integral", over("list", variable or letter("x")), is_scaled=True)
        self.integrals -= 1
        if variable is None and self.sees_differential(anywhere=True):
            variable = self._differential()
        variable = variable or next((name for name in body.names if name.key == "x" and below.parts), None)
        if variable is None:
            raise Unreadable("the integral does not say what it is taken over")
        return over("integral", body, variable, below, above)

    def _differential(self) -> Tree:
        self.take()
        return self.name(self.take())[0]

    def _derivative(self) -> Tree:
        first = self.take()
        if first.kind == "fraction":
            top, bottom = differentials(first)
            is_higher = len(top) > 1 and top[1].kind == "sup"
            variables = self._variables(bottom, is_higher)
            operand = top[2:] if is_higher else top[1:]
            if not operand:
                return self._differentiated(variables, first, top[0].text)
            tree = replace(over("derivative", self.inner(operand), *variables, text=top[0].text), start=first.start)
            return self.postfixed(self._evaluated(replace(tree, end=first.end)))
        below, above = self._limits()
        if first.text == "∂" and not below.parts:
            return over("differential", self.factor())
        order = above.parts[0] if above.parts else number(1)
        if first.text == "∇" and not below.parts + above.parts and self.sees("∇"):  # ∇∇f is the Hessian
            self.take()
            below, order = self._limits()[0], number(2)
        variables = [over("list", variable, order) for variable in below.parts or [over("label")]]
        if first.text == "∇" and len(variables) > 1:
            raise Unreadable("a gradient by several variables at once is not read")
        return self._differentiated(variables, first, first.text)

    def _variables(self, bottom: Sequence[Lexeme], is_higher: bool) -> list[Tree]:
        """What ∂x² ∂y differentiates by: each variable with its order, the innermost first."""
        variables = []
        for piece in split(bottom, is_differential_sign)[1:]:
            order = number(1)
            if len(piece) > 1 and piece[0].kind == "sup":
                order, piece = self.inner(piece[0].inside), piece[1:]
            tree = self.inner(piece[0].inside if len(piece) == 1 and piece[0].kind == "sub" else piece).core
            if is_higher and tree.kind == "pow":  # else ∂/∂σ² is the derivative by the variance
                tree, order = tree.parts
            variables.append(over("list", tree, order))
        return variables[::-1]

    def _differentiated(self, variables: list[Tree], operator: Lexeme, style: str) -> Tree:
        mark = self.at
        if self.sees("+"):  # the sign stands alone, as a term of an operator
            raise CutShort("a derivative has nothing to act on")
        head = self.factor()
        is_transposed = head.kind == "transpose" and head.parts[0].kind in ("call", "name")
        named = head.parts[0] if is_transposed else head
        is_named = named.kind == "call" or (named.kind == "name" and self.roles.role(named) == "function")
        is_bare = named.kind == "name" and variables[0].parts[0].kind == "label"
        is_named |= is_bare and not any(
            lexeme.text == named.text for lexeme in self.lexemes[self.at :][:4] if lexeme.kind == "name"
        )
        has_more = self.starts_factor() or self.sees(*_TIMES, "/")
        narrow = is_named and (is_transposed or has_more)
        words, standing = ("more", Standing.ORDINARY) if narrow else ("only the next factor", Standing.DOUBTFUL)
        if has_more and self.reading.instead(f"a derivative taking {words}", standing):
            narrow = not narrow
        if narrow and is_named and is_transposed:
            return over("transpose", over("derivative", named, *variables, text=style), text=head.text)
        if has_more and not narrow:
            self.at = mark
            head = self.term(until_derivative=True)
        if self.sees("+", "-") and head.kind not in ("group", "call", "name", "function"):
            # As one term among others, or beside another derivative, it is not what the whole side is about.
            is_alone = operator is self.lexemes[0] and not any(map(is_derivative, walk(self.lexemes[self.at :])))
            standing = Standing.ORDINARY if is_alone else Standing.DOUBTFUL
            if self.reading.instead("a derivative taking all later terms", standing):
                self.at = mark
                head = self.expression()
        return over("derivative", head, *variables, text=style)

    def _evaluated(self, derivative: Tree) -> Tree:
        """∂f/∂x (a, b) is the derivative at a point, when the brackets hold a list."""
        bracket = self.peek()
        if bracket.kind == "bracket" and any(lexeme.is_sign(",") for lexeme in bracket.inside):
            raise Unreadable("a derivative with its point in brackets after it is not read; write |_{x=a}")
        return derivative

    def _function(self) -> Tree:
        is_scaled = self.at > 0 and not self.last.is_sign("+")
        name = self.take()
        below, above = self._limits()
        if name.text in _OPTIMA and (below.parts or not self._sees_list() or name.text.startswith("arg")):
            if above.parts and not name.text.startswith("arg"):
                return self._reduction(name.text, (below, above))
            return over("optimum", self._covered(name.text, below, is_scaled=is_scaled), below, text=name.text)
        if name.text == "lim":
            return over("limit", self._covered(name.text, below, is_scaled=is_scaled), *below.parts)
        if self._sees_arguments() and self.peek().inside and not self._is_only_first_factor(name.text):
            arguments, separators = self.arguments(self.take())
            if name.text == "covariance" and separators[:1] in ("|", ";"):  # of one variable, given the others
                name = replace(name, text="variance")
            tree = replace(over("function", below, *arguments, text=name.text), start=name.start, end=self.last.end)
            tree = self._raised(tree, above)
            if self.sees("!") and len(arguments) == 1:
                return over("function", below, self.postfixed(over("group", arguments[0])), text=name.text)
            if self.peek().kind == "sup" and len(arguments) == 1 and name.text in ("log", "ln", "trace"):
                # No one puts brackets round a single symbol to raise it to a power.
                standing = Standing.DOUBTFUL if arguments[0].kind in ("name", "number") else Standing.ORDINARY
                if self.reading.instead(f"a power after {name.text}(…) belonging to its argument", standing):
                    return over("function", below, self.postfixed(over("group", arguments[0])), text=name.text)
            return self.postfixed(tree)
        return self._raised(over("function", below, self._bare_argument(name.text), text=name.text), above)

    def _covered(self, name: str, below: Tree, *, is_scaled: bool) -> Tree:
        """What an optimum, a limit or ∫dx covers: up to the last term with its variable, as in γ max_a Q(a) + r."""
        running = running_in(below) or below.names
        terms, marks = self._later_terms(self._signed_term())
        again = (at for at, term in enumerate(terms) if at and _runs_again(term, below))
        last = next(again, len(terms)) - 1
        reach = max((at for at in range(last + 1) if _holds(terms[at], running)), default=None)
        # A term may hold the variable through a definition. With no factor in front, nothing else turns on the reach.
        standing = Standing.DOUBTFUL if is_scaled else Standing.ORDINARY
        if not is_scaled and (reach is None or name.startswith("arg")):
            reach = last
        reach = reach or 0
        may_be_short = reach > 0 and (is_scaled or name == "lim")
        if may_be_short and self.reading.instead(f"{name} taking only the next term", standing):
            reach = 0
        elif reach < last and self.reading.instead(f"{name} covering all later terms", standing):
            reach = last
        self.at = marks[reach]
        if reach + 1 == len(terms) and self.sees("+", "-"):
            return self._sum_from(terms)
        return add_of(terms[: reach + 1])

    def _is_only_first_factor(self, function: str) -> bool:
        """In tr (A+B)ᵀC and log (1−p)(1−q), the brackets may be only the start of the argument."""
        mark = self.at
        self.take()
        transposed = self.peek().kind == "sup" and self.is_transpose(self.peek())
        self.at += self.peek().kind == "sup"
        has_more = self.starts_factor() and self.peek().kind in ("name", "bracket")
        self.at = mark
        if not has_more or self._sees_list():
            return False
        if function in _MATRIX_FUNCTIONS:
            return transposed or self.reading.instead(f"{function} taking the whole product", Standing.FALLBACK)
        return function in ("log", "ln") and self.reading.instead("log taking the whole product", Standing.DOUBTFUL)

    def _raised(self, tree: Tree, above: Tree) -> Tree:
        if not above.parts:
            return tree
        if above.parts[0].key == "-1":
            raise Unreadable(f"the inverse function of {tree.text} is not read")
        return over("pow", tree, above.parts[0])

    def _bare_argument(self, function: str) -> Tree:
        mark = self.at
        factors = [self.factor()]
        if not (self.starts_factor() or self.sees(*_TIMES, "/")):
            return factors[0]
        first_end = self.at
        if function not in _MATRIX_FUNCTIONS and factors[0].kind not in ("neg", "div", "bars"):
            factors += self._plain_symbols()
        # Numbers and letters side by side are one argument, as in sin 2x and log xy, unlike log x p(x).
        bases = [part.parts[0] if part.kind == "pow" else part for part in factors[:2]]
        is_monomial = len(bases) == 2 and bases[0].kind in ("name", "number") and bases[1].kind != "call"
        standing = Standing.DOUBTFUL if is_monomial else Standing.ORDINARY
        if self.reading.instead(f"{function} taking only the next factor", standing):
            self.at = first_end
            return factors[0]
        if function in _MATRIX_FUNCTIONS or factors[0].kind == "neg":
            while self.starts_factor() and self.peek().kind != "function" and not self.sees_derivative():
                factors.append(self.factor())
            return mul_of(factors)
        has_more = self.starts_factor() or self.sees(*_TIMES, "/")
        # A logarithm is often meant to cover a density with its exp. No one nests log a log b, or sin x cos x.
        is_usual = self.peek().kind != "function" or (function in ("log", "ln") and self.peek().text == "exp")
        standing = Standing.ORDINARY if is_usual else Standing.DOUBTFUL
        if has_more and self.reading.instead(f"{function} taking the whole product", standing):
            self.at = mark
            return self.term()
        return mul_of(factors)

    def _sees_arguments(self) -> bool:
        """Angle brackets are an inner product or a mean, and keep that sense after a function."""
        return self.peek().kind == "bracket" and self.peek().text != "⟨⟩"

    def _sees_list(self) -> bool:
        return self._sees_arguments() and any(lexeme.is_sign(",") for lexeme in self.peek().inside)

    def _sees_expectation(self) -> bool:
        name = self.peek()
        if name.kind != "name" or name.text not in MEANS:
            return False
        following = self.peek(2) if self.peek(1).kind == "sub" else self.peek(1)
        role = self.roles.role(self.bare(name))
        if role == "value" or (role and following.text != "[]"):
            return False
        closes_a_norm = name.text == "E" and following.is_sign("‖") and bool(self.bars)
        return following.kind == "bracket" or (needs_no_bracket(name, following) and not closes_a_norm)

    def _expectation(self) -> Tree:
        self.take()
        below, above = self._limits()
        if not self._sees_arguments():
            return over("expectation", self.term(), below, over("list"))
        if not above.parts and self._brackets_only_a_sum():
            factors = [self.factor()]
            while self._sees_more_of_a_mean():
                factors.append(self.factor())
            return over("expectation", mul_of(factors), below, over("list"))
        arguments, separators = self.arguments(self.take())
        if separators[:1] not in ("", "|", ";"):
            raise Unreadable("an expectation has one argument")
        return self.postfixed(
            self._raised(over("expectation", arguments[0], below, over("list", *arguments[1:])), above)
        )

    def _brackets_only_a_sum(self) -> bool:
        """In E(X − μ)² and E(X − μ)(Y − ν) the brackets are the sum's, and the mean goes on past them."""
        mark, bracket = self.at, self.take()
        self.at += self.peek().kind == "sup" and self.is_transpose(self.peek())
        has_more = self.peek().kind == "sup" or self._sees_more_of_a_mean()
        self.at = mark
        if not has_more or [argument.kind for argument in self.arguments(bracket)[0]] != ["add"]:
            return False
        is_closed = bracket.text != "()" or self.roles.closes_means()
        words = "a mean going on past its brackets" if is_closed else "a mean ending with its brackets"
        return is_closed == self.reading.instead(words, Standing.DOUBTFUL)

    def _sees_more_of_a_mean(self) -> bool:
        is_round = self.peek().kind == "bracket" and self.peek().text == "()"
        return is_round or (self._sees_plain_symbol() and not self._sees_expectation())


def needs_no_bracket(name: Lexeme, following: Lexeme | None) -> bool:
    """Whether it is a mean all the same: 𝔼X, E‖x‖, and an upright or bold E before a letter or a sum."""
    if name.text != "E" or following is None:
        return name.text == r"\mathbb{E}"
    is_averaged = following.is_sign("sum") or (following.kind == "name" and following.style != "upright")
    is_marked = name.style == "upright" or name.style == "bold" != following.style  # a bold 𝐄𝐱 is a product
    return following.is_sign("‖") or (is_marked and is_averaged)


def _with_dots(factors: list[Tree], signs: str) -> Tree:
    if not set(signs) <= set(" ·×*"):
        if (operation := _OF_SETS.get("".join(set(signs) - {" "}))) is None:
            raise Unreadable("dots are read only in a sum, an ordinary product, a union or an intersection")
        run = dots.find_run(factors)
        items = [*run.before, run.reduction(operation), *run.after]
        return mul_of(items, signs.strip()[0] * (len(items) - 1))
    return chain_rule.folded(factors) or mul_of(dots.fold_factors(factors))


def _holds(term: Tree, variables: Sequence[Tree]) -> bool:
    """w and Σ_i w_i hold the variable w_1, and w_2 does not."""
    return any(
        name.key == own.key or name.is_letter or own.is_letter or not name.letters <= term.free_letters
        for name in term.names
        for own in variables
        if name.text == own.text and name.text in term.free_letters
    )


def _runs_again(term: Tree, below: Tree) -> bool:
    """Whether it has an optimum or a limit of its own over the same variable, as in max_a f(a) − max_a g(a)."""
    factors = factors_of(term.parts[0] if term.kind == "neg" else term)
    return any(
        part.kind in ("optimum", "limit") and below.letters & over("list", *part.parts[1:]).letters for part in factors
    )


def _without_set_builder(lexemes: Lexemes) -> Lexemes:
    """Under a sum, {i | y_i = 1} and i | y_i = 1 say what i : y_i = 1 says."""
    inside = lexemes[0].inside if len(lexemes) == 1 and lexemes[0].kind == "bracket" else lexemes
    if len(inside) > 2 and inside[1].is_sign(":", "|", "mid") and any(own.is_relation() for own in inside[2:]):
        return (inside[0], replace(inside[1], text=":"), *inside[2:])
    return lexemes
