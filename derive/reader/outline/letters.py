"""What must be known of a formula's letters before it is parsed: which are words, functions or values."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Literal

from derive.reader.meaning.definitions import PROBABILITIES
from derive.reader.meaning.ranks import is_capital
from derive.reader.meaning.scope import ChainRoles, Declaration, Scope
from derive.reader.source.document import Formula
from derive.reader.syntax.chains import Chain, Side, chains
from derive.reader.syntax.lexeme import Lexeme, spell, walk
from derive.reader.syntax.lexer import lex
from derive.reader.syntax.parser import MEANS, needs_no_bracket
from derive.reader.syntax.tree import letter

_CONFUSION_COUNTS = re.compile(r"(?<![A-Za-z^])[TF][PN](?![A-Za-z])")


def chains_of(formula: Formula, scope: Scope) -> tuple[list[Chain], Scope]:
    """The scope learns the words that the formula coins, and the functions and iterates that it shows."""
    found = chains(lex(formula.tokens, scope.words))
    coined = {word for chain in found for word in _coined_words(chain, scope)}
    counts = set(_CONFUSION_COUNTS.findall("".join(token.text for token in formula.tokens)))
    coined |= {"TP", "TN", "FP", "FN"} if len(counts) > 1 else set()
    if coined:
        scope = replace(scope, words=scope.words | coined)
        found = chains(lex(formula.tokens, scope.words))
    for chain in found:
        if iterates := _iterates(chain):
            scope = replace(scope, iterates=scope.iterates | iterates)
        if any(_closes_a_mean(side.lexemes) for side in chain.sides if side):
            scope = replace(scope, closes_means=True)
        if _defines_error_function(scope, chain):
            scope = replace(scope, functions={**scope.functions, "E": Declaration(scope.now)})
    return found, scope


def _coined_words(chain: Chain, scope: Scope) -> Iterator[str]:
    """Letters typed together that are declared or defined as one thing, as in `ELBO = …`, `LL(θ) = …` and `dA ∈ …`."""
    if chain.comparisons[:1] not in (["="], [":="], ["∈"]):
        return
    rest = {lexeme.text for side in chain.sides[1:] if side for lexeme in walk(side.lexemes)}
    for side in (*chain.before, chain.sides[0]):
        run: list[Lexeme] = []
        for lexeme in side.lexemes if side else ():
            if lexeme.kind != "name" or len(lexeme.text) > 1 or lexeme.style or (run and run[-1].end != lexeme.start):
                break
            run.append(lexeme)
        word, tail = spell(run), [lexeme.kind for lexeme in side.lexemes[len(run) :]] if side else []
        if len(word) < 2 or not set(tail) <= {"sub", "bracket"}:
            continue
        is_differential = chain.comparisons[0] == "∈" and len(word) == 2 and word[0] == "d"
        is_one_case = word.isupper() or word.islower()
        is_new = (
            not any(name in scope.declarations or name in scope.definitions for name in word)
            and len(rest & set(word)) < 2
        )
        if is_differential or (is_new and is_one_case and (len(word) > 2 or (word.isupper() and "bracket" in tail))):
            yield word


def roles_for(scope: Scope, found: Sequence[Chain]) -> ChainRoles:
    """A letter that also stands with no bracket after it is a value, so p(1 − p) is a product.

    One that never does, and has a lone symbol in its brackets somewhere, is a function throughout.
    """
    values: set[str] = set()
    called: set[str] = set()

    def visit(lexemes: Sequence[Lexeme]) -> None:
        has_gradient = any(lexeme.is_sign("∇") for lexeme in lexemes)
        for lexeme, following, after in zip(lexemes, (*lexemes[1:], None), (*lexemes[2:], None, None), strict=False):
            if (
                lexeme.kind == "name"
                and following
                and following.kind == "sub"
                and (after is None or after.kind not in ("bracket", "sup"))
            ):
                values.add(lexeme.text + "_.")
            if lexeme.kind == "name" and following and spell([following]) == "^{-}":
                values.add(lexeme.text + r"^{\text{-}}")
            is_bare = following is None or not (following.kind in ("bracket", "sub", "sup") or following.is_sign("'"))
            is_square = following is not None and following.kind == "sup" and spell(following.inside) == "2"
            is_bare |= is_square and (after is None or after.kind not in ("bracket", "sub"))
            if lexeme.kind == "name" and is_bare and not needs_no_bracket(lexeme, following):
                values.add(lexeme.text)
            elif following and _shows_a_call(scope, lexeme, after if following.is_sign("'") else following):
                called.add(lexeme.text)
            is_derivative = lexeme.kind == "fraction" and spell(lexeme.inside)[:1] in ("∂", "d")
            if not (is_derivative and len(lexeme.inside) < 5) and lexeme.kind != "sub" and not has_gradient:
                for part in lexeme.parts:
                    visit(part)

    for chain in found:
        for side in chain.sides:
            if side and not (len(side.lexemes) == 2 and side.lexemes[0].is_sign("∇")):
                visit(side.lexemes)
    usage: dict[str, Literal["function", "value"]] = dict.fromkeys(called - {"d", *MEANS, *PROBABILITIES}, "function")
    return ChainRoles(scope, usage | dict.fromkeys(values, "value"))


def _shows_a_call(scope: Scope, name: Lexeme, bracket: Lexeme | None) -> bool:
    """v(t) does, and after it v(2t) does too. By itself, that may be a product."""
    if bracket is None or bracket.text not in ("()", "[]"):
        return False
    return [part.kind for part in bracket.inside] == ["name"] or name.text in scope.called


def _closes_a_mean(lexemes: Sequence[Lexeme]) -> bool:
    """E((X + Y)²) has brackets that others would leave out."""
    runs = (lexemes, *(part for lexeme in walk(lexemes) for part in lexeme.parts))
    bodies = (
        after.inside for run in runs for name, after in pairwise(run) if name.text in MEANS and after.text == "()"
    )
    return any(len(body) > 1 and body[0].text == "()" and not body[1].is_sign("+", "-") for body in bodies)


def _defines_error_function(scope: Scope, chain: Chain) -> bool:
    """E(w) = … defines a function, and no expectation, if the right side depends on w and averages over nothing."""
    first, second = (*chain.sides, None)[:2]
    if not (first and second and re.fullmatch(r"E(_\{\w+\})?\([^-+^]*\)", first.spelling)):
        return False
    arguments = {lexeme.text for lexeme in first.lexemes[-1].inside if lexeme.kind == "name"}
    used = {lexeme.text for lexeme in walk(second.lexemes)}
    reached = scope.reached_letters(*map(letter, used))
    averages = not used.isdisjoint(("E", "integral", "p", "P", "f")) or not arguments.isdisjoint(scope.laws)
    return bool(arguments & reached) and not averages and not any(map(is_capital, arguments))


def _iterates(chain: Chain) -> set[str]:
    """w^{t+1} = … w^t … numbers its iterates upstairs, and so do the other letters with ^t there."""
    first = chain.sides[0]
    if first and len(first.lexemes) == 2 and first.lexemes[1].kind == "sup" and len(chain.sides) > 1 and chain.sides[1]:
        counter, _, step = spell(first.lexemes[1].inside).partition("+")
        lexemes = [*walk(chain.sides[1].lexemes)]
        raised = {a.text for a, b in pairwise(lexemes) if b.kind == "sup" and spell(b.inside) == counter}
        if step == "1" and first.lexemes[0].text in raised and chain.sides[1].lexemes[0].text == first.lexemes[0].text:
            is_sum = any(lexeme.is_sign("+", "-") for lexeme in chain.sides[1].lexemes)
            return raised if is_sum else set()
    return set()


def subjects_of(chain: Chain) -> list[Side]:
    """What stands before its first relation, or in the middle of a range."""
    is_range = chain.comparisons[:2] in (["<", "<"], ["<=", "<="])
    return [side for side in (chain.sides[1:2] if is_range else (*chain.before, *chain.sides[:1])) if side]
