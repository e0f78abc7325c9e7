"""What a link asserts: equality, or something weaker where it has a constant, a remainder or a rounded number."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace
from fractions import Fraction

from derive.language import build
from derive.language.calculus import Arbitrary, At
from derive.language.definitions import unfold
from derive.language.expr import Expr, Kind, Statement, Symbol, as_expr
from derive.language.matrices import Block
from derive.language.statements import All, Expansion, Near, Proportional, Quality, UpToConstant
from derive.reader.meaning import algebra, averages, definitions, laws, moments, probability, shorthand, symbols
from derive.reader.meaning.degrees import degree
from derive.reader.meaning.facts import real_symbols
from derive.reader.meaning.laws import is_named_density
from derive.reader.meaning.normalising import is_weight
from derive.reader.meaning.scope import Equation
from derive.reader.meaning.world import World
from derive.reader.prose.cues import Cue
from derive.reader.prose.lexicon import Trait
from derive.reader.reading import Standing, Unreadable
from derive.reader.syntax.phrase import Phrase
from derive.reader.syntax.tree import Tree, add_of, mul_of, over, terms_of

UNKNOWN_FUNCTION = "an inequality may rest on a property of a function that has no formula"
_CONSTANTS = ("const", "constant", "Const", "cst")
_SMALL = (r"\epsilon", "h", r"\delta")
_REMAINDERS = ("O", r"\mathcal{O}", "o")


@dataclass(frozen=True)
class Link:
    """`head` is the first side of its chain. `about` are the letters that the prose before it names.

    A `literal` link is a part cut out of another, in which no constant is absorbed and no number rounded.
    """

    left: Phrase
    comparison: str
    right: Phrase
    head: Tree | None = None
    about: frozenset[str] = frozenset()
    assumed: tuple[Equation, ...] = ()
    literal: bool = False


@dataclass(frozen=True)
class Claim:
    statement: Statement
    left: Expr
    right: Expr


def claim(world: World, link: Link) -> Claim:
    left, right = link.left.read(world.reading), link.right.read(world.reading)
    if link.comparison == "~":
        return _distribution(world, left, right)
    if link.comparison == "=":
        left, right = shorthand.written_out(world, (left, right))
    left, right = averages.written_out(world, (left, right))
    probability.note_sums(world, (left, right))
    if link.literal:
        return _compared(world, link.comparison, left, right)
    if link.comparison in ("=", "≈", "∝") and left.core.kind == right.core.kind == "optimum":
        if (same := _same_optimum(world, left.core, right.core)) is not None:
            return same
    if link.comparison == "∝":
        return _proportion(world, link, left, right)
    if link.comparison not in ("=", "≈"):
        return _compared(world, link.comparison, left, right)
    if any(_is_remainder(term) for side in (left, right) for term in terms_of(side)):
        return _with_remainder(world, left, right)
    kept = [[term for term in terms_of(side) if not _is_constant(world, term, side)] for side in (left, right)]
    if sum(map(len, kept)) < len(terms_of(left)) + len(terms_of(right)):
        return _up_to_constant(world, link, add_of(kept[0]), add_of(kept[1]))
    exact = _compared(world, "=", left, right)
    if link.comparison == "≈":
        return _approximate(world, exact, left, right)
    return _rounded(world, exact, left, right) or _leading_order(world, exact, right) or exact


def is_loose(sides: tuple[Tree, Tree]) -> bool:
    """Whether an = between them may say less than that they are equal, so that nothing can be cancelled."""
    terms = [term.parts[0] if term.kind == "neg" else term for side in sides for term in terms_of(side)]
    return any(_is_remainder(term) or (term.kind == "name" and term.text in (*_CONSTANTS, "C")) for term in terms)


def _compared(world: World, comparison: str, left: Tree, right: Tree) -> Claim:
    relation = algebra.compare(world, comparison, world.value(left), world.value(right))
    if comparison != "=":
        world.learn("inequality")
    if (
        comparison != "="
        and any(isinstance(part, Arbitrary) and not world.knows("regular", part.name) for part in relation.walk())
        and not world.knows("probabilities")
    ):
        world.doubts.append(UNKNOWN_FUNCTION)
    return Claim(algebra.statement(world, comparison, relation.left, relation.right), relation.left, relation.right)


def _same_optimum(world: World, left: Tree, right: Tree) -> Claim | None:
    """Equal objectives have equal optima, whatever the variables and the constraints."""
    if left.parts[1].key != right.parts[1].key or ("arg" in left.text) != ("arg" in right.text):
        return None
    if world.instead("the optima themselves compared"):
        return None
    is_flipped = left.text != right.text
    if is_flipped and "arg" not in left.text:
        return None
    world.unread.append("the objectives differ, and the optima could not be compared")
    first, second = left.parts[0], over("neg", right.parts[0]) if is_flipped else right.parts[0]
    variables = left.parts[1].letters & world.scope.reached_letters(first) & world.scope.reached_letters(second)
    if "arg" not in left.text or not variables:
        return _compared(world, "=", first, second)
    if world.instead("one objective the logarithm of the other"):
        first = over("function", over("list"), first, text="log")
    elif all(_has_a_logarithm(world, own, variables) for own in (first, second)) and world.instead(
        "the logarithms of both objectives compared"
    ):
        first, second = (over("function", over("list"), side, text="log") for side in (first, second))
    world.learn("weak claim")
    sides = _compared(world, "=", _essence(world, first, variables), _essence(world, second, variables))
    varying = tuple(
        use.symbol for use in world.uses.values() if use.name.text in variables and use.symbol.kind is Kind.REAL
    )
    is_whole = {use.name.text for use in world.uses.values() if use.symbol in varying} == variables
    heads = {id(part.parts[0]) for side in (first, second) for part in side.walk() if part.kind == "call"}
    members = (name for name in (*first.names, *second.names) if id(name) not in heads)
    is_whole &= not any(variables & index.letters for name in members for index in name.indices)  # π_k moves with k
    return replace(sides, statement=UpToConstant(sides.left, sides.right, varying)) if is_whole else sides


def _has_a_logarithm(world: World, objective: Tree, variables: frozenset[str]) -> bool:
    """By its form, wherever its variables go. Otherwise the logarithm would leave out where it is negative."""
    tree = objective.core
    if tree.kind in ("mul", "div"):
        return all(_has_a_logarithm(world, part, variables) for part in tree.parts)
    if tree.kind in ("pow", "reduction", "integral"):
        is_of_chances = tree.kind == "pow" and bool(tree.parts[1].letters)  # θ^k (1 − θ)^{n − k}
        return is_of_chances or _has_a_logarithm(world, tree.parts[0], variables)
    is_positive = is_weight(tree) or is_named_density(tree) or (tree.kind, tree.text) == ("function", "exp")
    if (found := definitions.find(world.scope, tree) if tree.kind == "call" else None) and found[0].body.tree:
        is_positive |= found[0].body.tree.core.text == "product"  # a likelihood
    is_positive |= tree.kind == "name" and Quality.POSITIVE in symbols.traits_of(world, tree)
    return is_positive or variables.isdisjoint(world.scope.reached_letters(tree))


def _essence(world: World, objective: Tree, variables: frozenset[str]) -> Tree:
    """Without the added constants and the positive constant factors, which move no optimum."""

    def is_positive(tree: Tree) -> bool:
        tree = tree.core
        if tree.kind in ("div", "mul"):
            return all(map(is_positive, tree.parts))
        is_count = tree.is_letter and (tree.text in "nmNM" or Quality.POSITIVE in symbols.traits_of(world, tree))
        return (
            is_count or (tree.kind == "number" and tree.key != "0") or (tree.kind == "pow" and tree.parts[1].key == "2")
        )

    def moves(tree: Tree) -> bool:
        return not variables.isdisjoint(world.scope.reached_letters(tree))

    terms = [term for term in terms_of(objective) if moves(term) or term.has("call") or term.core.is_letter]
    if len(terms) == 1 and terms[0].kind == "neg":
        return over("neg", _essence(world, terms[0].parts[0], variables))
    if len(terms) == 1 and terms[0].kind == "mul" and not terms[0].text.strip():
        return mul_of([factor for factor in terms[0].parts if moves(factor) or not is_positive(factor)])
    return add_of(terms)


def _is_constant(world: World, term: Tree, side: Tree) -> bool:
    name = term.parts[0] if term.kind == "neg" else term
    if name.kind == "name" and name.text in _CONSTANTS:
        return True
    if name.kind != "name" or name.text.rstrip("'") not in ("C", "c", "K", "k") or term is not terms_of(side)[-1]:
        return False
    uses = [other for tree in world.setting.trees for other in tree.names if other.key == name.key]
    lasts = [terms_of(tree)[-1] for tree in world.setting.trees]
    if len(terms_of(side)) < 2 or len(uses) > sum(last.key.lstrip("-") == name.key for last in lasts):
        return False
    declared = world.scope.declaration(name)
    is_said = bool(declared and Trait.CONSTANT in declared.traits) or bool(
        Cue.GATHERS_CONSTANTS.within(world.context.around)
    )
    if definitions.find(world.scope, name) or (declared and declared.rank is not None and not is_said):
        return False
    words = f"{name.key} absorbing constants"
    if len(uses) > 1:  # the same letter on both sides is the same number, unless nothing at all has been said of it
        return world.instead(words, Standing.DOUBTFUL if declared or name.text[0] != "C" else Standing.ORDINARY)
    return (is_said or name.text[0] == "C") and world.custom(words, *([] if is_said else [name]))


def _varying(world: World, link: Link, left: Expr, right: Expr, shorter: Tree) -> tuple[Symbol, ...]:
    """What a constant must be free of: as the prose says, else as the chain's head shows, else the commonest symbol."""
    present = real_symbols(left) | real_symbols(right)
    uses = [use for use in world.uses.values() if use.symbol in present]
    uses = [use for use in uses if Trait.CONSTANT not in symbols.traits_of(world, use.name)]
    is_told = len(link.about) == 1 and Cue.FUNCTION_OF.within(world.context.lead)
    arguments = link.about if is_told else _arguments_of(link.head)
    named = [use for use in uses if use.name.key in arguments] or [use for use in uses if use.name.text in arguments]
    if not named and any(use.name.key in arguments and use.symbol.kind is not Kind.REAL for use in world.uses.values()):
        raise Unreadable("a constant that is free of a whole number is not read")
    named = named or [use for use in uses if not link.about.isdisjoint((use.name.key, use.name.text))]
    shared = named or [use for use in uses if use.symbol in real_symbols(left) & real_symbols(right)]
    if not shared:
        world.doubts.append("the note does not say what the constant may depend on")
        if not uses:
            raise Unreadable("nothing varies, so any two sides would differ by a constant")
        return tuple(use.symbol for use in uses)
    counts = Counter(name.text for name in shorter.names)
    shared.sort(key=lambda use: -counts[use.name.text])
    for use in shared:
        is_likely = not (named or link.about) and counts[use.name.text] == counts[shared[0].name.text]
        standing = Standing.ORDINARY if is_likely else Standing.DOUBTFUL
        if len(shared) > 1 and world.instead(f"{use.name.key} the only variable", standing):
            return (use.symbol,)
    world.customs[f"{' and '.join(dict.fromkeys(use.name.key for use in shared))} varying"] = False
    return tuple(use.symbol for use in shared)


def _arguments_of(head: Tree | None) -> frozenset[str]:
    call = next((part for part in head.walk() if part.kind == "call"), None) if head else None
    if call is None:
        return frozenset()
    cut = next((at + 1 for at, sign in enumerate(call.text) if sign in "|;"), len(call.parts))
    arguments = call.parts[1 : cut + 1]
    values = [argument.parts[1] for argument in arguments if argument.kind == "relation"]  # the k of p(Y = k | x)
    return frozenset(name.key for argument in (*arguments, *values) for name in argument.names[:1])


def _up_to_constant(world: World, link: Link, left: Tree, right: Tree) -> Claim:
    world.learn("weak claim")
    sides = _compared(world, "=", left, right)
    varying = _varying(world, link, sides.left, sides.right, right)
    return replace(sides, statement=UpToConstant(sides.left, sides.right, varying))


def _proportion(world: World, link: Link, left: Tree, right: Tree) -> Claim:
    is_logarithm = any(
        part.text in ("log", "ln", r"\ell") for side in (link.head or left, left) for part in side.walk()
    )
    if world.instead("∝ dropping added terms", Standing.ORDINARY if is_logarithm else Standing.DOUBTFUL):
        return _up_to_constant(world, link, left, right)
    world.learn("weak claim")
    sides = _compared(world, "=", left, right)
    varying = _varying(world, link, sides.left, sides.right, right) if sides.left.is_scalar else ()
    if sides.left.is_scalar and (left.core.kind == "add" or right.core.kind == "add" or left.has("reduction")):
        world.doubts.append("∝ may drop both a factor and added terms")
    return replace(sides, statement=Proportional(sides.left, sides.right, varying))


def _is_remainder(term: Tree) -> bool:
    return term.kind == "call" and term.parts[0].text in _REMAINDERS and len(term.parts) == 2


def _with_remainder(world: World, left: Tree, right: Tree) -> Claim:
    world.learn("weak claim")
    remainder = next(term for side in (right, left) for term in terms_of(side) if _is_remainder(term))
    base, order = remainder.parts[1].core, 1
    if base.kind == "pow" and base.parts[1].key.isdigit():
        base, order = base.parts[0].core, int(base.parts[1].key)
    base = base.parts[0].core if base.kind == "bars" else base
    order += remainder.parts[0].text == "o"
    left, right = (add_of([term for term in terms_of(side) if not _is_remainder(term)]) for side in (left, right))
    if base.kind == "add" and len(base.parts) == 2 and base.parts[0].kind == "name" and base.parts[1].kind == "neg":
        centre = world.value(base.parts[1].parts[0])  # the remainder is in x − a
        sides, point = _compared(world, "=", left, right), world.value(base.parts[0])
        if not isinstance(point, Symbol):
            raise Unreadable("the remainder is not in one small quantity")
        step = Symbol(rf"\Delta {point.name}", point.shape)
        near = [At(side, (point,), (centre + step,)) for side in (sides.left, sides.right)]
        return replace(sides, statement=Expansion(near[0], near[1], (step,), order))
    small = world.value(base) if base.kind == "name" and base.text not in "nmNd" else None
    if not isinstance(small, Symbol):
        raise Unreadable("the remainder is not in one small quantity")
    sides = _compared(world, "=", left, right)
    if remainder.parts[0].text == "o" and len(real_symbols(sides.left) - {small}) > 2:
        world.doubts.append("other symbols may be small too")
    return replace(sides, statement=Expansion(sides.left, sides.right, (small,), order))


def _small_symbols(world: World, sides: Claim, *, by_letter: bool) -> tuple[Symbol, ...]:
    present = real_symbols(sides.left) | real_symbols(sides.right)
    uses = [use for use in world.uses.values() if use.symbol in present]
    said = [
        use.symbol
        for use in uses
        if Trait.SMALL in symbols.traits_of(world, use.name)
        or use.name.text.startswith(r"\Delta ")
        or _is_differential(use.name)
    ]
    return tuple(said or (use.symbol for use in uses if by_letter and use.name.text in _SMALL))


def _is_differential(name: Tree) -> bool:
    return len(name.text) == 2 and name.text[0] == "d"


def _stated_order(world: World) -> int | None:
    words = world.context.lead
    return 2 if Cue.SECOND_ORDER.within(words) else 1 if Cue.FIRST_ORDER.within(words) else None


def _leading_order(world: World, exact: Claim, right: Tree) -> Claim | None:
    """An = that the prose limits to first or second order."""
    order, small = _stated_order(world), _small_symbols(world, exact, by_letter=True)
    if order is None or not small or not world.instead(f"terms beyond order {order} dropped"):
        return None
    world.learn("weak claim")
    return replace(exact, statement=Expansion(exact.left, exact.right, small, order + 1))


def _approximate(world: World, exact: Claim, left: Tree, right: Tree) -> Claim:
    if not (real_symbols(exact.left) or real_symbols(exact.right)) and (unit := _last_place(right)) is not None:
        if world.instead("≈ being rough", Standing.DOUBTFUL):
            return replace(exact, statement=Near(exact.left / exact.right, exact.right / exact.right, Fraction(1, 4)))
        return replace(exact, statement=Near(exact.left, exact.right, unit))
    world.learn("weak claim")
    small = _small_symbols(world, exact, by_letter=True)
    order = _stated_order(world) or (degree(unfold(exact.right), small) if small else None)
    if not small or order is None:
        world.doubts.append("≈ does not say how close the sides are")
        return exact
    has_power = any(part.kind == "pow" and part.parts[0].key in [s.name for s in small] for part in right.walk())
    is_unsure = order > 1 and _stated_order(world) is None and not has_power
    if is_unsure and world.instead("≈ meaning first order only", Standing.DOUBTFUL):
        order = 1
    return replace(exact, statement=Expansion(exact.left, exact.right, small, order + 1))


def _last_place(tree: Tree) -> Fraction | None:
    """One unit in the last digit of a side that is only a number, or a matrix of them."""
    tree = tree.core
    if tree.kind == "number":
        return Fraction(1, 10 ** len(tree.text.partition(".")[2]))
    if tree.kind == "div" and tree.text == "%":
        return unit / 100 if (unit := _last_place(tree.parts[0])) else None
    if (
        tree.kind == "mul"
        and len(tree.parts) == 2
        and tree.parts[1].kind == "pow"
        and tree.parts[1].parts[0].key == "10"
    ):
        unit, power = _last_place(tree.parts[0]), tree.parts[1].parts[1].key
        return (
            unit * Fraction(10) ** int(power) if unit and power.removeprefix("-").isdigit() and len(power) < 4 else None
        )
    if tree.kind in ("neg", "grid", "list", "tuple", "transpose"):
        units = [_last_place(part) for part in tree.parts]
        decimal = [unit for unit in units if unit and unit < 1]
        return None if None in units or not units else max(decimal, default=Fraction(1))
    return None


def _rounded(world: World, exact: Claim, left: Tree, right: Tree) -> Claim | None:
    decimals = [
        part.text for side in (left, right) for part in side.walk() if part.kind == "number" and "." in part.text
    ]
    if not decimals and not right.has("div"):
        return None
    digits = [int(text.replace(".", "")) for text in decimals]
    unit = _last_place(right) or _last_place(left)
    if unit is not None and unit != 1:
        if world.instead("the decimal rounded"):
            return replace(exact, statement=Near(exact.left, exact.right, unit / 2))
        # Cutting to one significant digit can lose half the value, as from 0.19 to 0.1.
        kept = digits[-1:] if _last_place(right) else digits[:1]
        standing = Standing.ORDINARY if all(value >= 10 for value in kept) else Standing.DOUBTFUL
        if exact.left.is_scalar and world.instead("the decimal cut short", standing):
            gap = build.absolute(exact.left) - build.absolute(exact.right)
            is_same_sign = exact.left * exact.right >= 0
            return replace(exact, statement=All((Near(gap, as_expr(unit / 2), unit / 2), is_same_sign)))
    slack = sum((Fraction(1, 2 * value) for value in digits if value >= 10), Fraction(0))
    if (
        slack
        and len(decimals) > (unit is not None)
        and world.instead("rounded numbers carried along", Standing.DOUBTFUL)
    ):
        return replace(exact, statement=build.norm(exact.left - exact.right) <= slack * build.norm(exact.right))
    return None


def _distribution(world: World, left: Tree, right: Tree) -> Claim:
    """An affine function of normal variables is normal, so only its two moments are in question."""
    if not laws.is_normal(right):
        raise Unreadable("only normal distributions are checked")
    subject, *given = left.parts if left.kind == "list" else (left,)
    value = world.value(subject)
    random = tuple(use.symbol for use in world.uses.values() if use.name.key in world.scope.laws)
    if degree(value, random) != 1:
        raise Unreadable("the left side is not an affine function of normal variables")
    mean, law = moments.mean_given(world, tuple(given)), laws.parameters(world, value, *right.parts[1:])
    variance = moments.spread(mean, value, value)
    statement = All((build.equal(mean(value), law.mean), build.equal(variance, law.covariance)))
    return Claim(statement, Block(((mean(value), variance),)), Block(((law.mean, law.covariance),)))
