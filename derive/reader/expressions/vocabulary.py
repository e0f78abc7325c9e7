"""Reading a line in terms of symbols and definitions that already exist, as those of a derivation do."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

from derive.language.build import gradient, hessian
from derive.language.calculus import Arbitrary, Derivative, Expectation, Normal, Optimum, Reduction
from derive.language.definitions import Call, Definition, substitute
from derive.language.expr import ONE, SCALAR, Entry, Expr, Kind, Member, Number, Shape, ShapeError, Symbol, relate
from derive.language.matrices import Apply, Column
from derive.language.node import Node
from derive.language.printing import latex, to_unicode
from derive.reader.expressions import lines
from derive.reader.expressions.statements import LineReader
from derive.reader.meaning import indices, laws, models, moments
from derive.reader.meaning.rules import RULES
from derive.reader.meaning.scope import Scope
from derive.reader.meaning.world import Binding, Setting, World
from derive.reader.prose.context import Context
from derive.reader.reading import Reading, Standing, Unreadable
from derive.reader.syntax.lexeme import Lexeme, Lexemes
from derive.reader.syntax.parser import parse
from derive.reader.syntax.tree import Tree, letter, over

Known = Symbol | Definition | Arbitrary
# A template's #1 is parsed as the number 9001, since a number can stand wherever an index or an argument can.
_SLOT = 9000


@dataclass(frozen=True)
class _Fit:
    """How a typed name fits a known one: the trees in its slots, and the indices that pick an entry of it."""

    known: Known
    slots: dict[int, Tree]
    picks: tuple[Tree, ...]
    distance: int


class Vocabulary:
    """The names in some formulas. Where two things share a name, the earlier formula's comes first."""

    def __init__(self, formulas: Iterable[Node | Definition]) -> None:
        formulas = list(formulas)
        found = [known for formula in formulas for known in _known_in(formula, deep=False)]
        found += [known for formula in formulas for known in _known_in(formula, deep=True)]
        parts = [part for formula in formulas for part in _body(formula).walk()]
        means = [part for part in parts if isinstance(part, Expectation)]
        sums = [part for part in reversed(parts) if isinstance(part, Reduction)]
        self._counters = {(total.variable.name, latex(total.high)): total.variable for total in sums}
        self._variable = next((part.by for part in parts if isinstance(part, Derivative)), None)
        self._laws = {variable: mean.law for mean in means for variable in mean.variables}
        self._by_stem: dict[str, list[tuple[Known, Tree]]] = {}
        for known in dict.fromkeys(found):
            if head := _head(_template(known)):
                self._by_stem.setdefault(_stem(_name(head).text), []).append((known, head))

    def read(self, typed: str, before: Node | None = None) -> Node:
        """An expression or a statement; a chain is `All` of its links. Raises `CannotRead`.

        `before` is what the line goes on from: the left side of a leading relation sign, and the shape of a bare
        expression.
        """
        formula, source = lines.formula_of(typed)
        lexemes = self._settled(lines.lexemes_of(formula))
        scope = Scope(size_letters=frozenset(self._by_stem.keys()))
        rules = {
            **RULES,
            "name": self._value,
            "call": self._value,
            "function": self._function,
            "reduction": self._reduction,
            "derivative": self._derivative,
            "expectation": self._expectation,
            "optimum": self._optimum,
        }

        def mean(reading: Reading) -> Node:
            reader = LineReader(lexemes, source, lambda run: parse(run, self, reading), self._subject)
            setting = Setting(scope, Context(), reader.trees, {}, rules)
            return models.settle(setting, reading, lambda world: reader.meaning(world, before), rankings=4)

        return lines.first_meaning(mean)

    def _named(self, stem: str) -> list[tuple[Known, Tree]]:
        return self._by_stem.get(_stem(stem), [])

    def role(self, name: Tree) -> Literal["function", "value"] | None:
        heads = [head for _, head in self._named(name.text)]
        is_function = any(head.kind == "call" and (not name.indices or _name(head).indices) for head in heads)
        return "function" if is_function else "value" if heads else None

    def counts_upstairs(self, name: str) -> bool:
        return False

    def closes_means(self) -> bool:
        return True

    def _settled(self, lexemes: Lexemes) -> Lexemes:
        """What the known names settle: λ(x)² is no square of a call, X′ is Xᵀ, and the colon of X_{:,j} is an index."""
        out: list[Lexeme] = []
        for lexeme in lexemes:
            name = next((each for each in reversed(out) if each.kind not in ("sub", "sup")), None)
            if lexeme.is_sign("'") and name and self._is_transposed(name):
                lexeme = replace(lexeme, text="⊤")
            if lexeme.kind == "bracket" and name and name.kind == "name" and self._multiplies(name, lexeme):
                out.append(Lexeme("sign", "*", lexeme.start, lexeme.start))
            if lexeme.kind == "sub" and lexeme.inside and any(lexeme.inside[end].is_sign(":") for end in (0, -1)):
                colons = (replace(each, kind="name") if each.is_sign(":") else each for each in lexeme.inside)
                lexeme = replace(lexeme, parts=(tuple(colons),))
            out.append(replace(lexeme, parts=tuple(map(self._settled, lexeme.parts))))
        return tuple(out)

    def _is_transposed(self, name: Lexeme) -> bool:
        is_shaped = any(head.kind == "name" and _shape(known) != SCALAR for known, head in self._named(name.text))
        return name.kind == "name" and is_shaped and not self._named(name.text + "'")

    def _multiplies(self, name: Lexeme, bracket: Lexeme) -> bool:
        heads = [head for _, head in self._named(name.text)]
        has_list = any(lexeme.is_sign(",") or lexeme.kind == "relation" for lexeme in bracket.inside)
        is_value = all(head.kind == "name" for head in heads) and (bool(heads) or name.text in (r"\pi", "I"))
        return is_value and not has_list

    def _value(self, world: World, tree: Tree) -> Expr:
        name = _name(tree)
        fits = [fit for known, head in self._named(name.text) if (fit := _fit(known, head, tree))]
        if not fits:
            return self._usual(world, tree)
        fits.sort(key=lambda fit: fit.distance)
        others = (
            fit
            for place, fit in enumerate(fits[1:], 2)
            if world.instead(f"{name.key} in its sense number {place}", Standing.FALLBACK)
        )
        fit = next(others, fits[0])
        return _picked(world, _filled_in(world, fit), fit.picks)

    def _subject(self, world: World, tree: Tree) -> Expr:
        """A quality, unlike an operation, can be said of a whole family."""
        first = next((known for known, _ in self._named(tree.text)), None) if tree.is_letter else None
        return first if isinstance(first, Symbol) and first.axes else world.value(tree)

    def _usual(self, world: World, tree: Tree) -> Expr:
        """What every note may use, such as π, I and σ(z). Anything else would be a new symbol."""
        name = _name(tree)
        if name.key == "C" and len(tree.parts) == 3 and tree.kind == "call":  # as the terminal prints a binomial
            return Apply("binomial", tuple(map(world.value, tree.parts[1:])))
        used = set(world.uses)
        value = RULES[tree.kind](world, tree)
        is_new = any(use.name is tree for key, use in world.uses.items() if key not in used)
        if is_new or isinstance(value, Arbitrary):
            names = ", ".join(dict.fromkeys(to_unicode(stem) for stem in sorted(self._by_stem, key=to_unicode)))
            what = "function" if tree.kind == "call" else "symbol"
            raise Unreadable(f"there is no {what} {to_unicode(name.key)} here; the names are {names}")
        return value

    def _expectation(self, world: World, tree: Tree) -> Expr:
        """Over the variables below the sign, or else over all that are known to be random."""
        body, below, given = world.value(tree.parts[0]), tree.parts[1].parts, tree.parts[2].parts
        if given or not (below or self._laws):
            raise Unreadable("nothing here is random" if not given else "a conditional expectation is not read here")
        layers = [self._law(world, item) for item in below]
        layers = layers or [(variable, law) for variable, law in self._laws.items() if variable in body.free_symbols]
        for variable, law in reversed(layers):
            body = Expectation(body, (variable,), law)
        return body

    def _law(self, world: World, item: Tree) -> tuple[Symbol, Normal | None]:
        name, *law = item.parts if item.kind == "relation" else (item,)
        variable = world.value(name)
        if not isinstance(variable, Symbol) or (law and not laws.is_normal(law[0])):
            raise Unreadable("the subscript of the expectation is not read")
        return variable, laws.parameters(world, variable, *law[0].parts[1:]) if law else self._laws.get(variable)

    def _function(self, world: World, tree: Tree) -> Expr:
        if tree.text == "exp" and len(tree.parts) == 2:  # entry by entry, as it is printed; the other is expm
            return Apply("exp", (world.value(tree.parts[1]),))
        if tree.text not in ("variance", "covariance"):
            return RULES["function"](world, tree)

        def mean(body: Expr) -> Expr:
            with world.binding({"·": Binding(body)}):
                return self._expectation(world, over("expectation", letter("·"), tree.parts[0], over("list")))

        return moments.spread(mean, world.value(tree.parts[1]), world.value(tree.parts[-1]))

    def _reduction(self, world: World, tree: Tree) -> Expr:
        """A sum with the letter and the upper limit of a known one runs over the same index."""
        total = RULES["reduction"](world, tree)
        if not isinstance(total, Reduction) or not isinstance(total.low, Number):
            return total
        old = total.variable
        own = self._counters.get((old.name, latex(total.high)), old)
        bounds_another = any(old in part.free_symbols - {part} for part in total.walk() if isinstance(part, Symbol))
        return total if bounds_another else replace(total, body=substitute(total.body, {old: own}), variable=own)

    def _optimum(self, world: World, tree: Tree) -> Expr:
        """Over known variables, in their known shapes."""
        below = tree.parts[1].parts
        variables = [world.value(item) for item in below if item.kind == "name" and self._named(item.text)]
        reals = [each for each in variables if isinstance(each, Symbol) and each.kind is Kind.REAL]
        if not reals or len(reals) < len(below) or ("arg" in tree.text and len(reals) > 1):
            return RULES["optimum"](world, tree)
        body = world.value(tree.parts[0])
        for variable in reversed(reals):
            body = Optimum(body, variable, "min" if tree.text.endswith("min") else "max", "arg" in tree.text)
        return body

    def _derivative(self, world: World, tree: Tree) -> Expr:
        """In a note, a bare letter under a derivative depends on the variable. Here it means what it is known to."""
        operand, (variable, order) = tree.parts[0].core, tree.parts[-1].parts
        if variable.kind == "label" and self._variable and order.key in ("1", "2"):  # a bare ∇
            return (gradient if order.key == "1" else hessian)(world.value(operand), self._variable)
        if operand.kind != "name" or operand.key in world.bindings:
            return RULES["derivative"](world, tree)
        with world.binding({operand.key: Binding(world.value(operand))}):
            return RULES["derivative"](world, tree)


def _body(formula: Node | Definition) -> Node:
    return formula.body if isinstance(formula, Definition) else formula


def _known_in(formula: Node | Definition, *, deep: bool) -> Iterator[Known]:
    """With `deep`, also what the definitions are made of, and the sizes."""
    if isinstance(formula, Definition):
        yield formula
        yield from formula.parameters
    for part in _body(formula).walk():
        if isinstance(part, Symbol | Arbitrary):
            yield part
        elif isinstance(part, Call):
            yield from _known_in(part.definition, deep=True) if deep else [part.definition]
    if deep:
        yield from sorted(_body(formula).free_symbols, key=lambda symbol: symbol.name)


def _shape(known: Known) -> Shape:
    return known.body.shape if isinstance(known, Definition) else known.shape


def _template(known: Known) -> str:
    if isinstance(known, Definition):
        return known.template
    count = len(known.axes if isinstance(known, Symbol) else known.arguments)
    slots = ",".join(f"#{place + 1}" for place in range(count))
    if isinstance(known, Arbitrary):
        return f"{known.name}({slots})"
    return known.name + (f"^{{({slots})}}" if known.raised else f"_{{{slots}}}") * bool(slots)


class _AllFunctions:
    def role(self, name: Tree) -> Literal["function"]:
        return "function"

    def counts_upstairs(self, name: str) -> bool:
        return False

    def closes_means(self) -> bool:
        return True


@cache
def _head(template: str) -> Tree | None:
    """None for a name such as `\\lVert #1 \\rVert_W`, which no typed name can fit."""
    try:
        formula, _ = lines.formula_of(re.sub(r"#(\d)", lambda slot: str(_SLOT + int(slot[1])), template))
        head = parse(lines.lexemes_of(formula), _AllFunctions(), Reading())
    except (lines.CannotRead, Unreadable):
        return None
    return head if head.kind in ("name", "call") else None


def _stem(text: str) -> str:
    """The terminal prints both forms of a Greek letter alike."""
    return text.replace(r"\var", "\\")


def _name(tree: Tree) -> Tree:
    return tree.parts[0] if tree.kind == "call" else tree


def _slot(tree: Tree) -> int | None:
    return int(tree.text) - _SLOT - 1 if tree.kind == "number" and re.fullmatch(r"900\d", tree.text) else None


def _fit(known: Known, head: Tree, tree: Tree) -> _Fit | None:
    """x_i also fits x^{(i)}, h(x) fits h_θ(x) and J fits J(θ), each at some distance."""
    own, typed = _name(head), _name(tree)
    if tree.kind == "call" and (head.kind != "call" or len(head.parts) != len(tree.parts)):
        return None
    own_indices, typed_indices = own.indices, typed.indices
    if own_indices and "".join(each.key for each in own_indices) == "".join(each.key for each in typed_indices):
        own_indices = typed_indices = ()  # one label, whether or not it was cut into letters
    if len(typed_indices) < len(own_indices) and (head.kind != "call" or typed_indices):
        return None
    pairs = [*zip(own_indices, typed_indices, strict=False)]
    pairs += zip(head.parts[1:], tree.parts[1:], strict=True) if tree.kind == "call" else ()
    if any(_slot(part) is None and part.key != given.key for part, given in pairs):
        return None
    picks = typed_indices[len(own_indices) :]
    if len(picks) > sum(size != ONE for size in _shape(known)) or (picks and tree.kind == "call"):
        return None
    is_raised = bool(own.raised) or (isinstance(known, Symbol) and known.raised and bool(picks))
    distance = 4 * (head.kind != tree.kind) + 2 * (is_raised != bool(typed.raised))
    distance += bool(picks) or len(typed_indices) < len(own_indices)
    slots = {slot: given for part, given in pairs if (slot := _slot(part)) is not None}
    return _Fit(known, slots, picks, distance)


def _filled_in(world: World, fit: _Fit) -> Expr:
    known = fit.known
    if isinstance(known, Symbol):
        trees = [fit.slots[place] for place in range(len(known.axes))]
        return Member(known, _indices(world, trees, known.axes)) if trees else known
    usual: Sequence[Expr] = known.parameters if isinstance(known, Definition) else known.arguments
    arguments = [
        _argument(world, fit.slots[place], parameter) if place in fit.slots else parameter
        for place, parameter in enumerate(usual)
    ]
    return known(*arguments) if isinstance(known, Definition) else replace(known, arguments=tuple(arguments))


def _argument(world: World, given: Tree, parameter: Expr) -> Expr:
    if isinstance(parameter, Symbol) and parameter.kind is Kind.INDEX and parameter.upto is not None:
        return _indices(world, [given], [parameter.upto])[0]
    return relate("=", parameter, world.value(given)).right


def _picked(world: World, value: Expr, picks: tuple[Tree, ...]) -> Expr:
    axes = [size for size in value.shape if size != ONE]
    if not picks:
        return value
    if len(picks) < len(axes):
        raise ShapeError("an entry of a matrix has two indices")
    if len(picks) == 2 and picks[0].text == ":":
        return Column(value, *_indices(world, picks[1:], axes[1:]))
    if len(picks) == 2 and picks[1].text == ":":
        return Column(value.T, *_indices(world, picks[:1], axes[:1])).T
    return Entry(value, _indices(world, picks, axes))


def _indices(world: World, trees: Sequence[Tree], axes: Sequence[Expr]) -> tuple[Expr, ...]:
    """A sum with no stated range runs over the axis that it indexes."""
    values = tuple(map(world.value, trees))
    for value, axis in zip(values, axes, strict=True):
        if not indices.is_integer(value):
            raise Unreadable("an index is a whole number")
        if isinstance(value, Symbol) and value.upto is not None:
            world.unite(value.upto, axis)
    return values
