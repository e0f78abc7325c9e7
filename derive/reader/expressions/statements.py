"""The logic of one line: its ⟺, its "for each", its relations, and qualities such as "is symmetric"."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise

from derive.language.expr import Expr, Statement, Symbol, relate
from derive.language.node import Node
from derive.language.statements import All, Equivalent, ForEach, FreeOf, Implies, Property, Quality
from derive.reader.expressions.keyboard import EACH_ENTRY, FOR_EACH, FREE_OF, UNIT_VECTOR
from derive.reader.meaning import algebra, spectra
from derive.reader.meaning.world import Rule, World
from derive.reader.reading import Unreadable
from derive.reader.syntax.lexeme import Lexeme, Lexemes, spell, split
from derive.reader.syntax.tree import Tree

Meaning = Callable[[World, Node | None], Node]

_QUALITIES = {quality.value: quality for quality in Quality} | {UNIT_VECTOR: Quality.ORTHONORMAL}
_SETS = {"{0,1}": Quality.BINARY, "{-1,+1}": Quality.SIGN, "{-1,1}": Quality.SIGN}
_BOTH_WAYS = ("iff", "eftright", "⇔", "⟺")


class LineReader:
    """Parses the line's sides once, into `trees`. `meaning` is then asked as often as the sizes need."""

    def __init__(self, lexemes: Lexemes, source: str, parse: Callable[[Lexemes], Tree], subject: Rule) -> None:
        self._subject = subject
        self._source = source
        self._parse = parse
        self.trees: tuple[Tree, ...] = ()
        self.meaning = self._line(lexemes)

    def _side(self, lexemes: Lexemes) -> Tree:
        self.trees += (self._parse(lexemes),)
        return self.trees[-1]

    def _line(self, lexemes: Lexemes) -> Meaning:
        if len(lexemes) == 1 and lexemes[0].kind == "bracket" and any(map(_is_logic, lexemes[0].inside)):
            return self._line(lexemes[0].inside)
        arrows = [at for at, lexeme in enumerate(lexemes) if lexeme.kind == "implies"]
        if arrows:
            return self._implication(lexemes, arrows[0])
        words = {
            lexeme.text.removesuffix(EACH_ENTRY): at for at, lexeme in enumerate(lexemes) if lexeme.kind == "words"
        }
        if FOR_EACH in words:
            body, index = self._line(lexemes[: words[FOR_EACH]]), self._side(lexemes[words[FOR_EACH] + 1 :])
            return lambda world, _: ForEach(_statement(body(world, None)), _symbol(world, index))
        if "and" in words:
            parts = [self._line(run) for run in split(lexemes, lambda lexeme: lexeme.text == "and")]
            return lambda world, _: All(tuple(_statement(part(world, None)) for part in parts))
        if FREE_OF in words:
            subject = self._side(lexemes[: words[FREE_OF]])
            names = [self._side(run) for run in split(lexemes[words[FREE_OF] + 1 :], lambda each: each.is_sign(","))]
            return lambda world, _: FreeOf(world.value(subject), tuple(_symbol(world, name) for name in names))
        return self._property(lexemes) or self._chain(lexemes)

    def _implication(self, lexemes: Lexemes, at: int) -> Meaning:
        typed = self._source[lexemes[at].start : lexemes[at].end]
        kind = Equivalent if any(sign in typed for sign in _BOTH_WAYS) else Implies
        left, right = self._line(lexemes[:at]) if at else None, self._line(lexemes[at + 1 :])

        def meaning(world: World, before: Node | None) -> Node:
            return kind(_statement(left(world, None) if left else before), _statement(right(world, None)))

        return meaning

    def _property(self, lexemes: Lexemes) -> Meaning | None:
        for at, lexeme in enumerate(lexemes):
            quality = None
            if lexeme.kind == "words" and at == len(lexemes) - 1:
                quality = _QUALITIES.get(lexeme.text.removesuffix(EACH_ENTRY))
            elif lexeme.is_relation("∈") and all(each.kind == "sup" for each in lexemes[at + 2 :]):
                quality = _SETS.get(spell(lexemes[at + 1 : at + 2]))
            if quality:
                return self._quality(quality, self._side(lexemes[:at]))
        return None

    def _quality(self, quality: Quality, subject: Tree) -> Meaning:
        return lambda world, _: Property(quality, self._subject(world, subject))

    def _chain(self, lexemes: Lexemes) -> Meaning:
        signs = ["=" if lexeme.text in (":=", "←") else lexeme.text for lexeme in lexemes if lexeme.is_relation()]
        if unknown := [sign for sign in signs if sign not in algebra.COMPARISONS or sign in spectra.ORDERS]:
            raise Unreadable(f"the relation {unknown[0]} is not read here")
        first, *others = split(lexemes, Lexeme.is_relation)
        start = self._side(first) if first or not signs else None
        sides = [self._side(run) for run in others]

        def meaning(world: World, before: Node | None) -> Node:
            left = world.value(start) if start else before
            if not isinstance(left, Expr):
                raise Unreadable("the left side is missing")
            if not signs:
                return relate("=", before, left).right if isinstance(before, Expr) else left
            pairs = zip(signs, pairwise([left, *map(world.value, sides)]), strict=True)
            links = tuple(relate(algebra.COMPARISONS[sign], *pair) for sign, pair in pairs)
            return links[0] if len(links) == 1 else All(links)

        return meaning


def _is_logic(lexeme: Lexeme) -> bool:
    return lexeme.kind in ("relation", "implies", "words")


def _statement(node: Node | None) -> Statement:
    if not isinstance(node, Statement):
        raise Unreadable("an equation or an inequality is expected")
    return node


def _symbol(world: World, tree: Tree) -> Symbol:
    value = world.value(tree)
    if not isinstance(value, Symbol):
        raise Unreadable("a symbol is expected")
    return value
