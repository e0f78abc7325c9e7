"""The small edits of a side's source text that could mend a slip, likeliest first."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise

from derive.reader.explain.retyping import Change, Typist
from derive.reader.syntax.lexeme import walk
from derive.reader.syntax.tree import Tree, bound_letters, factors_of, terms_of

_CONFUSED = {
    r"\sum": r"\prod",
    r"\prod": r"\sum",
    r"\max": r"\min",
    r"\min": r"\max",
    r"\sin": r"\cos",
    r"\cos": r"\sin",
}
_DESCRIPTIONS = {
    "sign": "A sign is wrong.",
    "transpose": "A transpose is missing or extra.",
    "inverse": "An inverse is missing or extra.",
    "factor": "A factor is wrong.",
    "order": "Factors or arguments are in the wrong order.",
    "exponent": "An exponent is wrong.",
    "bound": "A limit or a count is wrong.",
    "index": "An index is wrong.",
    "bracket": "A bracket is misplaced.",
    "symbol": "One symbol stands for another.",
    "function": "A function or an operator is missing or extra.",
    "operation": "One operation stands for another.",
    "multiplier": "A factor is missing or extra.",
    "term": "A term is missing or extra.",
}


@dataclass(frozen=True)
class Edit:
    """A `telling` edit is so small that its mending a link shows the link to be a slip."""

    kind: str
    text: str
    telling: bool
    changes: Sequence[Change]

    @property
    def description(self) -> str:
        return _DESCRIPTIONS[self.kind]


class Editor(Typist):
    def edits(self) -> Iterator[Edit]:
        kinds: list[tuple[str, Callable[[], Iterator[Sequence[Change]]], bool]] = [
            ("sign", self._signs, True),
            ("exponent", self._squares, True),
            ("transpose", self._transposes, True),
            ("factor", self._factors, True),
            ("operation", self._operations, True),
            ("function", self._functions, True),
            ("inverse", self._inverses, True),
            ("order", self._orders, True),
            ("exponent", self._exponents, True),
            ("bound", self._bounds, True),
            ("index", self._indices, True),
            ("bracket", self._brackets, True),
            ("symbol", self._symbols, True),
            ("multiplier", self._multipliers, True),
            ("factor", self._whole_factors, False),
            ("term", self._terms, False),
        ]
        seen = {self._changed(())}
        for kind, changes, telling in kinds:
            for change in changes():
                if (text := self._changed(change)) not in seen:
                    seen.add(text)
                    yield Edit(kind, text, telling, change)

    def _signs(self) -> Iterator[Sequence[Change]]:
        unary = {part.start for part in self._of("neg")} - {
            term.start for total in self.parts if total.kind == "add" for term in total.parts[1:]
        }
        for sign in walk(self.side.lexemes):
            if sign.is_sign("+", "-"):
                if self.source[sign.start - 1] == "-" or sign.start in unary:
                    yield [(sign.start, sign.end, "")]
                if self.source[sign.end : sign.end + 1] != "-":
                    yield [(sign.start, sign.end, "-" if sign.text == "+" else "+")]
        yield self._scaled("-")
        for total in self._of("add"):
            yield [(total.start, total.start, "-")]
        for part in self._of("function", "pow"):
            if part.text == "exp" or part.kind == "pow":
                inner = part.parts[-1].core
                if inner.kind != "neg" and self._is_placed(inner) and self.source[inner.start - 1] != "^":
                    yield [(inner.start, inner.start, "-")]

    def _matrices(self) -> list[Tree]:
        marked = {id(part.parts[0]) for part in self._of("transpose", "pow")}
        candidates = [
            part for part in self._of("name", "group") if id(part) not in marked and part.letters & self.shaped
        ]
        return [part for part in candidates if part.kind == "name" or self.source[part.end - 1] in ")]"]

    def _transpose_mark(self) -> str:
        marks = [part for tree in (self.tree, *self.others) if tree for part in tree.walk() if part.kind == "transpose"]
        typed = [self.source[part.parts[0].end : part.end] for part in marks if part.parts[0].end]
        return next((mark for mark in typed if mark.startswith("^") and "-" not in mark), "^T")

    def _transposes(self) -> Iterator[Sequence[Change]]:
        for part in self._of("transpose"):
            base = part.parts[0]
            if self._text(part).rstrip("}").endswith(("-T", r"-\top")):
                yield [(base.parts[0].end, part.end, "^{-1}")]
            elif "_" not in self.source[base.end : part.end] and base.end < part.end:
                yield [(base.end, part.end, "")]
        for part in self._matrices():
            yield [(part.end, part.end, self._transpose_mark())]
        for part in self._of("pow"):
            if part.parts[1].key == "-1":
                yield [(part.start, part.start, "("), (part.end, part.end, ")" + self._transpose_mark())]

    def _inverses(self) -> Iterator[Sequence[Change]]:
        for part in self._of("pow"):
            if part.parts[1].key == "-1":
                yield [(part.parts[1].start, part.parts[1].end, "")]
        for part in (*self._matrices(), *(part for part in self._of("group") if self.source[part.end - 1] == ")")):
            yield [(part.end, part.end, "^{-1}")]
        for part in self._of("transpose"):
            yield [(part.parts[0].end, part.end, "^{-T}")]
            yield [(part.parts[0].end, part.end, "^{-1}")]
        for factor in (factor for product in self._of("mul") for factor in product.parts):
            if factor.is_letter and factor.text not in self.shaped and self._is_placed(factor):
                yield [(factor.start, factor.start, r"\frac{1}{"), (factor.end, factor.end, "}")]
        for part in self._of("div"):
            top, bottom = (half.core for half in part.parts)
            yield [(top.start, top.end, self._text(bottom)), (bottom.start, bottom.end, self._text(top))]
        yield [
            (self.side.span.start, self.side.span.start, r"\frac{1}{"),
            (self.side.span.end, self.side.span.end, "}"),
        ]

    def _factors(self) -> Iterator[Sequence[Change]]:
        for product in self._of("mul"):
            if not product.parts[0].letters and self._is_placed(product.parts[1]):
                yield [(product.start, product.parts[1].start, "")]
        limits = {id(inner) for part in self._of("set") for inner in part.walk()}
        scaling = {id(part.parts[-1 if part.kind == "pow" else 0].core) for part in self._of("mul", "pow")}
        for part in (part for part in self._of("number") if id(part) not in limits):
            value = int(part.text) if part.text.isdigit() else None
            for other in dict.fromkeys((value + 1, value - 1, 2 * value, value // 2)) if value is not None else ():
                # Nobody writes a factor or a power of 1, or of 0, but a limit may be either.
                if other > (id(part) in scaling) or (other == 0 and self.source[part.start - 1] == "="):
                    yield [(part.start, part.end, self._like(part, str(other)))]
        for factor in ("2", r"\frac{1}{2}"):
            inner = [part.parts[-1].core for part in self._of("div", "function")] if factor == "2" else []
            for term in (*self._all_terms(), *(part for part in inner if self._is_placed(part) and part.kind != "neg")):
                if not self._text(term)[0].isdigit() and self.source[term.start - 1] not in "^_":
                    yield [(term.start, term.start, factor)]
        for factor in (
            ("2", r"\frac{1}{2}", "-2") if self.tree and not self._text(self.tree).lstrip("- ")[:1].isdigit() else ()
        ):
            yield self._scaled(factor)

    def _orders(self) -> Iterator[Sequence[Change]]:
        for product in self._of("mul"):
            factors = [part for part in product.parts if part.letters & self.shaped and self._is_placed(part)]
            places = range(len(factors))
            orders = [[{a: b, b: a}.get(at, at) for at in places] for a, b in combinations(places, 2) if b - a < 3]
            orders += (
                [list(places)[::-1], [*places[1:], 0], [len(factors) - 1, *places[:-1]]] if len(factors) > 2 else []
            )
            for order in orders:
                yield [
                    (factors[at].start, factors[at].end, self._text(factors[source])) for at, source in enumerate(order)
                ]
            names = [factor.parts[0] if factor.kind == "transpose" else factor for factor in factors]
            for first, second in pairwise(names):
                yield [(first.start, first.end, self._text(second)), (second.start, second.end, self._text(first))]
        for call in self._of("call"):
            if len(call.parts) == 3:
                first, second = call.parts[1:]
                yield [(first.start, first.end, self._text(second)), (second.start, second.end, self._text(first))]

    def _exponents(self) -> Iterator[Sequence[Change]]:
        for part in self._of("pow"):
            exponent = part.parts[1]
            if self._is_placed(exponent):
                yield [(exponent.start, exponent.end, "")]
                for shift in ("+1", "-1") if exponent.letters else ():
                    yield [(exponent.start, exponent.end, f"^{{{self._text(exponent.core).strip('{}')}{shift}}}")]
        for power in ("3", *self.sizes):
            yield from self._raised(power)

    def _squares(self) -> Iterator[Sequence[Change]]:
        yield from (
            [(part.parts[1].start, part.parts[1].end, "")]
            for part in self._of("pow")
            if part.parts[1].key == "2" and self._is_placed(part.parts[1])
        )
        yield from self._raised("2")

    def _raised(self, power: str) -> Iterator[Sequence[Change]]:
        barred = {id(part.parts[0]) for part in self._of("transpose", "pow", "call")}
        barred |= {id(name) for part in self._of("list") for name in part.names}  # limits and subscripts
        barred |= {id(part) for part in self.parts if self.source[part.start - 1 : part.start] == "^"}  # e^z^2
        for part in self._of("name", "group", "bars", "call", "expectation"):
            if id(part) not in barred and (part.kind != "group" or self.source[part.end - 1] in ")]"):
                if part.kind != "name" or not (
                    "^" in self._text(part) or (part.text in self.shaped and part.text.islower())
                ):
                    yield [(part.end, part.end, f"^{power}")]

    def _bounds(self) -> Iterator[Sequence[Change]]:
        for total in self._of("reduction"):
            limits = [item.parts[1] for item in total.parts[1].parts if item.kind == "relation"] + [
                *total.parts[2].parts
            ]
            yield from self._off_by_one(limits)
        for counted in self._of("function", "call"):
            if counted.text == "binomial" or counted.parts[0].text == r"\Gamma":
                yield from self._off_by_one(counted.parts[1:])

    def _off_by_one(self, counts: Sequence[Tree]) -> Iterator[Sequence[Change]]:
        for count in filter(self._is_placed, counts):
            stem = self._text(terms_of(count)[0])
            for new in (stem, f"{stem}-1", f"{stem}+1", *self.sizes) if count.letters else ():
                yield [(count.start, count.end, self._like(count, new))]

    def _indices(self) -> Iterator[Sequence[Change]]:
        own = [part for part in self.parts if id(part) in self.indices]
        pool = {
            index.key for tree in (self.tree, *self.others) if tree for name in tree.names for index in name.indices
        }
        counters = frozenset().union(*map(bound_letters, self.parts))
        for index in own:
            shifts = [f"{index.key}-1", f"{index.key}+1"] if index.is_letter else []
            if index.kind == "add" and not index.parts[-1].letters:
                yield [(index.parts[-2].end, index.parts[-1].end, "")]
            elif index.kind == "add":
                yield from ([(index.parts[-1].end, index.parts[-1].end, shift)] for shift in ("-1", "+1"))
            is_running = index.key in counters  # with a number for it, any step about like terms would be mended
            for new in sorted(key for key in pool - {index.key} if not (is_running and key.isdigit())) + shifts:
                yield [(index.start, index.end, self._like(index, new.strip("()")))]
        for first, second in combinations(own, 2):
            if first.key != second.key and second.start - first.end < 30:
                yield [(first.start, first.end, self._text(second)), (second.start, second.end, self._text(first))]

    def _brackets(self) -> Iterator[Sequence[Change]]:
        lexemes = list(walk(self.side.lexemes))
        for stray in (lexeme for lexeme in lexemes if lexeme.kind == "stray"):
            opens, sized = stray.text == "(", self._text(stray).startswith((r"\left", r"\right"))
            partner = (r"\right" * sized + ")") if opens else (r"\left" * sized + "(")
            if not opens:
                yield [(stray.start, stray.end, "")]
            for other in sorted(lexemes, key=lambda lexeme: abs(lexeme.start - stray.start)):
                if (other.start > stray.start) == opens and other.kind != "sign":
                    place = other.end if opens else other.start
                    yield [(place, place, partner)]
            yield [(stray.start, stray.end, "")]
        for bracket in (lexeme for lexeme in lexemes if lexeme.kind == "bracket" and lexeme.inside):
            closer = self.source[bracket.inside[-1].end : bracket.end].strip()
            for before, sign in zip(bracket.inside, bracket.inside[1:], strict=False):
                if sign.is_sign("+", "-", "/"):
                    yield [(before.end, before.end, closer), (bracket.inside[-1].end, bracket.end, "")]
        for total in self._of("add"):
            for term, following in zip(total.parts, total.parts[1:], strict=False):
                factors = factors_of(term.parts[0] if term.kind == "neg" else term)
                if len(factors) > 1 and self._is_placed(factors[-1]):
                    yield [(factors[-1].start, factors[-1].start, "("), (following.end, following.end, ")")]

    def _symbols(self) -> Iterator[Sequence[Change]]:
        vocabulary = self._vocabulary()
        heads = {id(part.parts[0]) for part in self._of("call")}
        for name in (own for own in self._of("name") if own.text != r"\infty"):  # nobody types it for a letter
            for key, typed in vocabulary.items() if id(name) not in heads else ():
                if key != name.key:
                    yield [(name.start, name.end, typed)]
        calls = [part for tree in (self.tree, *self.others) if tree for part in tree.walk() if part.kind == "call"]
        functions = {(call.parts[0].key, call.text): self._text(call.parts[0]) for call in calls if call.parts[0].end}
        for call in self._of("call"):
            for (key, separators), typed in functions.items():
                if key != call.parts[0].key and separators == call.text:
                    yield [(call.parts[0].start, call.parts[0].end, typed)]

    def _functions(self) -> Iterator[Sequence[Change]]:
        """A root or a logarithm is easily lost. Any other function is put in only if it is in sight."""
        for part in self._of("function", "bars", "expectation"):
            inner = part.parts[-1 if part.kind == "function" else 0]
            if self._is_placed(inner) and (part.kind != "function" or len(part.parts) == 2):
                yield [(part.start, part.end, self._enclosed(inner.core))]
            if part.text == "sqrt" and self._is_placed(inner):  # squaring both sides, gone the wrong way
                yield [(part.start, part.end, self._like(part, self._enclosed(inner.core) + "^2"))]
        sight = [part for tree in (self.tree, *self.others) if tree for part in tree.walk()]
        names = {part.text for part in sight if part.kind == "function"} & {"log", "ln", "exp"}
        if not names & {"log", "ln"} and any(part.kind == "call" for part in sight):
            names.add("log")
        prefixes = [f"\\{name} " for name in sorted(names)] + [
            *dict.fromkeys(self._operator(part) for part in sight if part.kind == "derivative" and part.text == "∇")
        ]
        for part in self._operands():
            start, end, typed = part.start, part.end, self._text(part)
            yield [(start, end, self._like(part, rf"\sqrt{{{self._text(part.core)}}}"))]
            for prefix in prefixes:
                yield [(start, end, self._like(part, prefix + (f"({typed})" if part.core.kind == "add" else typed)))]

    def _operations(self) -> Iterator[Sequence[Change]]:
        """A lost plus makes two terms a product, and a sum and a product are taken for each other."""
        for product in self._of("mul"):
            for first, second, between in zip(product.parts, product.parts[1:], product.text, strict=False):
                are_whole = first.letters and first.kind != "name" != second.kind
                if between == " " and are_whole and self._is_placed(first) and self._is_placed(second):
                    yield from ([(first.end, second.start, f" {sign} ")] for sign in "+-")
        for sign in walk(self.side.lexemes):
            if other := _CONFUSED.get(self._text(sign)):
                yield [(sign.start, sign.end, other)]

    def _multipliers(self) -> Iterator[Sequence[Change]]:
        """One letter too many or too few in a term."""
        for product in self._of("mul"):
            for factor in filter(self._is_placed, product.parts):
                yield from [[(factor.start, factor.end, "")]] * (factor.kind == "name")
        numbers = [typed for key, typed in self._vocabulary().items() if key not in self.shaped]
        for typed in dict.fromkeys((*self.sizes, *numbers)):
            for term in self._all_terms():
                top = term.parts[0].core if term.kind == "div" and self._is_placed(term.parts[0].core) else term
                top = term if top.kind in ("add", "number") else top
                yield [self._times(top, typed)]
                yield [(term.start, term.start, rf"\frac{{1}}{{{typed}}} ")]

    def _times(self, term: Tree, factor: str) -> Change:
        """A letter goes after a number, and takes the place of a 1."""
        if term.kind != "number":
            return term.start, term.start, f"{factor} "
        return term.start, term.end, self._like(term, factor if term.text == "1" else f"{term.text}{factor}")

    def _whole_factors(self) -> Iterator[Sequence[Change]]:
        for product in self._of("mul"):
            for factor in filter(self._is_placed, product.parts):
                yield [(factor.start, factor.end, "")]
        decimals = {part.text for tree in self.others for part in tree.walk() if part.kind == "number"}
        for part in self._of("number"):
            for other in sorted(decimals - {part.text}):
                yield [(part.start, part.end, self._like(part, other))]
        matrices = ["I", *(typed for key, typed in self._vocabulary().items() if key in self.shaped)]
        for term in self._all_terms() if self.shaped else ():
            for after in matrices:
                yield [(term.start, term.start, after + " ")]
                yield [(term.end, term.end, " " + after)]

    def _terms(self) -> Iterator[Sequence[Change]]:
        for total in self._of("add"):
            for before, term in zip(total.parts, total.parts[1:], strict=False):
                yield [(before.end, term.end, "")]
        loose = [
            term.parts[0] if term.kind == "neg" else term
            for tree in self.others
            for part in tree.walk()
            for term in terms_of(part)
            if part.kind == "add"
        ]
        extras = dict.fromkeys(("1", *self._vocabulary().values(), *(self._text(term) for term in loose if term.end)))
        ends = [
            self.side.span.end,
            *(part.parts[0].end for part in self._of("group") if self.source[part.end - 1] in ")]"),
        ]
        for end in ends:
            for extra in extras:
                for sign in "+-":
                    yield [(end, end, f" {sign} {extra}")]
