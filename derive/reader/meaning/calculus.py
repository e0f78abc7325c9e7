"""Derivatives, and what depends on their variables."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from derive.language import build
from derive.language.calculus import At, Derivative
from derive.language.expr import ONE, ZERO, Entry, Expr, Kind, Member, Symbol, as_expr
from derive.language.matrices import Block
from derive.language.statements import Quality
from derive.language.stops import past_stops
from derive.reader.meaning import cuts, definitions, dependence, indices, paths, symbols
from derive.reader.meaning.facts import real_symbols
from derive.reader.meaning.ranks import COEFFICIENTS, is_capital
from derive.reader.meaning.scope import pattern_of, without_hat
from derive.reader.meaning.variables import is_probability
from derive.reader.meaning.world import Binding, World
from derive.reader.prose.cues import Cue
from derive.reader.prose.lexicon import Trait
from derive.reader.reading import Standing, Unreadable
from derive.reader.syntax import dots
from derive.reader.syntax.tree import Tree, letter

_PARAMETERS = frozenset({r"\theta", r"\phi", "w"})  # by which ∇p_θ(x) is taken, unless it reads otherwise
_COUNTERS = frozenset("ijk")
GUESSED_VARIABLE = "a guessed variable"


def derivative(world: World, tree: Tree) -> Expr:
    if world.knows("implicit") and world.instead(definitions.SOLVED_FOR):
        return _as_unknown(world, tree)
    operand, (variable, order) = tree.parts[0], tree.parts[-1].parts
    if len(tree.parts) > 2:
        operand = replace(tree, parts=tree.parts[:-1])
    if variable.kind == "label":
        return _gradient_by_arguments(world, tree, operand.core, order)
    if tree.text == "∂" and variable.key in _COUNTERS and any(name.indices for name in operand.names):
        variable = _coordinate(world, operand, variable)
    if variable.kind == "transpose":
        return _by(world, operand, variable.parts[0].core, order, transposed=True, style=tree.text)
    if variable.kind == "pow" and variable.parts[1].key == "2" and order.key == "1":
        if definitions.find(world.scope, variable):  # a variance that is a node of its own
            return _by(world, operand, variable, order, style=tree.text)
        base = _as_in(operand, variable.parts[0])
        return _by(world, operand, base, order) / (2 * world.value(base))  # by σ², through σ
    if _is_at_point(world, operand.core, variable):
        return _at_argument(
            world, operand.core, lambda value, by: _gradient(world, value, by, _order(world, order), tree.text)
        )
    return _by(world, operand, _as_in(operand, variable), order, style=tree.text)


def _coordinate(world: World, operand: Tree, index: Tree) -> Tree:
    """∂_k is short for ∂/∂x_k, unless k is a number in the operand."""
    subscripts = {id(name) for whole in operand.names for own in whole.indices for name in own.names}
    if any(name.key == index.key and id(name) not in subscripts for name in operand.names):
        return index
    if not any(name.text == "x" and len(name.lowered) == 1 for name in operand.names):
        raise Unreadable(f"∂_{index.key} does not say by what to differentiate")
    world.customs[f"∂_{index.key} taken by x_{index.key}"] = False
    world.doubts.append(f"∂_{index.key} does not say by what to differentiate")
    return letter("x", index)


def _is_at_point(world: World, operand: Tree, variable: Tree) -> bool:
    """∇ₓ f(x₀) and df(0)/dx are the derivative of f, taken at the argument."""
    if operand.kind != "call" or len(operand.parts) != 2 or not variable.is_letter:
        return False
    if any(name.key == variable.key for name in operand.names):
        return False
    found = definitions.find(world.scope, operand)
    if found and found[0].head.kind == "call":
        return (
            found[0].head.parts[1].key == variable.key
            and variable.text not in world.scope.reached_letters(operand.parts[1]) - operand.letters
        )
    argument = operand.parts[1]
    if argument.kind == "name" and argument.indices and argument.text == variable.text:
        return not world.instead(f"{operand.parts[0].key}({argument.key}) being a constant", Standing.DOUBTFUL)
    return not argument.letters or (argument.kind == "name" and without_hat(argument.text) == variable.text)


def _as_unknown(world: World, tree: Tree) -> Expr:
    """An equation with a derivative on both sides is solved for it by algebra alone."""
    operand, variable = tree.parts[0].core, tree.parts[-1].parts[0]
    if operand.kind != "name" or len(tree.parts) > 2:
        raise Unreadable("only the derivative of a letter can be solved for")
    shape = Derivative(symbols.symbol(world, operand), symbols.symbol(world, variable)).shape
    return Symbol(rf"\partial {operand.key} / \partial {variable.key}", shape)


def _as_in(operand: Tree, variable: Tree) -> Tree:
    """∂L(θ̂)/∂θ is the derivative at θ̂."""
    if variable.kind != "name" or variable.text in operand.letters or operand.core.kind != "call":
        return variable
    return next((name for name in operand.names if without_hat(name.text) == variable.text), variable)


def _gradient_by_arguments(world: World, tree: Tree, operand: Tree, order: Tree) -> Expr:
    """∇f(x), with no variable: by the arguments of f."""
    if operand.kind == "name":
        found = definitions.find(world.scope, operand)
        if found and found[0].head.kind == "call":
            operand = found[0].head
        elif len(operand.lowered) == 1 and found:
            return _by(world, operand, operand.lowered[0], order, style="∇")
    if operand.kind != "call" or (is_probability(operand) and operand.parts[0].letters & _PARAMETERS):
        return _by(world, tree.parts[0], _unsaid_variable(world, operand), order, style="∇")
    arguments = operand.parts[1:]
    if any(map(dots.is_dots, arguments)) or set(operand.text) - {","}:
        raise Unreadable("∇ does not say by which arguments to differentiate")
    if len(arguments) == 1:
        return _at_argument(world, operand, lambda value, by: _gradient(world, value, by, _order(world, order), "∇"))
    if order.key == "2":
        rows = [[_partials(world, operand, (a, b)) for b in range(len(arguments))] for a in range(len(arguments))]
        return Block(tuple(map(tuple, rows)))
    column = Block(tuple((_partials(world, operand, (at,)),) for at in range(len(arguments))))
    return column.T if world.instead("gradients being rows") else column


def _unsaid_variable(world: World, operand: Tree) -> Tree:
    """For a bare ∇ before a formula: the variable that another derivative names, or else one of its small letters."""
    named = [part.parts[-1].parts[0] for part in world.setting.parts if part.kind == "derivative"]
    counts = Counter(name.text for name in operand.names if name.is_letter and name.text in operand.free_letters)
    small = [letter(name) for name, _ in counts.most_common() if not is_capital(name) and name not in COEFFICIENTS]
    choices = [name for name in named if name.kind == "name"][:1] or small
    if not choices or operand.kind == "name":
        raise Unreadable("∇ does not say by what to differentiate")
    if len(choices) > 1:
        world.doubts.append("∇ does not say by what to differentiate")
    is_density = is_probability(operand.parts[-1].core if operand.kind == "function" else operand)  # by its parameter
    if (
        len({name for name in counts if not is_capital(name)} | {choices[0].text}) > 1
        and choices is small
        and not is_density
    ):
        world.guess.learned[GUESSED_VARIABLE,] = True
    chosen = next((name for name in choices[1:] if world.instead(f"∇ taken by {name.key}")), None)
    world.customs |= {} if chosen else {f"∇ taken by {choices[0].key}": False}
    return next((name for name in operand.names if name.key == (chosen or choices[0]).key), choices[0])


def _partials(world: World, call: Tree, places: tuple[int, ...]) -> Expr:
    values = [world.value(argument) for argument in call.parts[1:]]
    slots = [letter(f"u_{{{at + 1}}}'") for at in range(len(values))]
    variables = [Symbol(slot.key, value.shape) for slot, value in zip(slots, values, strict=True)]
    with world.binding({slot.key: Binding(variable) for slot, variable in zip(slots, variables, strict=True)}):
        result = world.value(replace(call, parts=(call.parts[0], *slots)))
    for place in places:
        result = Derivative(result, variables[place])
    return At(result, tuple(variables), tuple(values))


def _at_argument(world: World, call: Tree, differentiate: Callable[[Expr, Symbol], Expr]) -> Expr:
    argument = call.parts[1]
    if argument.kind == "name" and (found := definitions.find(world.scope, call)) and found[0].head.kind == "call":
        rank = found[0].ranks.get(pattern_of(found[0].head.parts[1])) if found[0].head.parts[1].kind == "name" else None
        if rank and not world.knows("rank", pattern_of(argument)):
            world.learn("rank", pattern_of(argument), value=rank)
    point = world.value(argument)
    if isinstance(point, Symbol) and argument.key not in world.bindings and _is_only_way_in(world, call, argument):
        return differentiate(world.value(call), point)
    slot = letter((argument.text if argument.kind == "name" else "u") + "'" * (1 + len(world.bindings)))
    variable = Symbol(slot.key, point.shape)
    with world.binding({slot.key: Binding(variable)}):
        value = world.value(replace(call, parts=(call.parts[0], slot)))
    return At(differentiate(value, variable), (variable,), (point,))


def _is_only_way_in(world: World, call: Tree, argument: Tree) -> bool:
    """In f′(a), a may also be a constant of f, which the derivative must leave alone."""
    found = definitions.find(world.scope, call)
    return argument.text not in call.parts[0].letters - {call.parts[0].text} and (found is None or not found[1])


def derived_function(world: World, call: Tree, function: Tree, order: Expr) -> Expr:
    """f′(x), f″(x) and f^{(k)}(x)."""
    if len(call.parts) != 2:
        raise Unreadable("a prime on a function of several arguments is not read")

    def differentiate(value: Expr, by: Symbol) -> Expr:
        if ONE == value.shape[1] != value.shape[0] and value.shape == by.shape:
            return build.diag(Derivative(value, by))  # a function applied to each entry
        return _gradient(world, value, by, order, "∂")

    return _at_argument(world, replace(call, parts=(function, call.parts[1])), differentiate)


def _order(world: World, order: Tree) -> Expr:
    return indices.size(world, order)


def _by(
    world: World, operand: Tree, variable: Tree, order: Tree, *, transposed: bool = False, style: str = "∂"
) -> Expr:
    if variable.kind not in ("name", "call") and not definitions.find(world.scope, variable):
        return _by_formula(world, operand, variable, order, style)
    is_entry = variable.kind == "name" and len(variable.lowered) == 1 and variable.lowered[0].text in "ijk"
    if is_entry and not variable.bold and any(name.key == variable.text for name in operand.names):
        world.learn("rank", variable.text, value=1)
    for name in operand.names if variable.kind == "name" else ():  # w_j may be w_k
        counters = [index for pair in zip(name.indices, variable.indices, strict=False) for index in pair]
        if (
            pattern_of(name) == pattern_of(variable)
            and name.key != variable.key
            and all(index.is_letter and index.text in "ijkl" for index in counters)
        ):
            for index in counters:
                world.learn("compared", index.text)
    arguments = (
        operand.core.parts[1:]
        if operand.core.kind == "call" and not definitions.find(world.scope, operand.core)
        else ()
    )
    if variable.key in [part.key for part in arguments] and any(
        variable.text in world.scope.reached_letters(part) - part.letters
        for part in arguments
        if part.kind != "name" or (part.key != variable.key and definitions.find(world.scope, part))
    ):
        raise Unreadable(f"this derivative may or may not follow {variable.key} into the other arguments")
    _note_dependence(world, operand.core, variable.parts[0] if variable.kind == "pow" else variable)
    _note_stated_dependence(world, operand, variable, style)
    bindings, outer = cuts.cut(world, variable, operand)
    with world.binding(bindings):
        by, value = world.value(variable), world.value(operand)
    if not cuts.is_variable(by):
        raise Unreadable(f"{variable.key} is not a variable here")
    if Derivative(ZERO, by).symbol not in value.free_symbols and value.free_symbols:
        world.learn("lost variable")
        if _is_only_differentiated_by(world, variable):
            for name in operand.names:
                if name.key in world.uses and world.uses[name.key].symbol.kind is Kind.REAL:
                    if Trait.CONSTANT not in symbols.traits_of(world, name):
                        _note_dependence(world, name, variable)
        unsaid = [
            use.name.key for use in world.uses.values() if use.symbol in real_symbols(value) and not use.declaration
        ]
        world.doubts += [f"the note does not say whether {unsaid[0]} depends on {variable.key}"] if unsaid else []
    if transposed:
        result = Derivative(value, by).T if value.is_scalar else Derivative(value, by)
    else:
        result = _gradient(world, value, by, _order(world, order), style)
    return At(result, (outer[0],), (outer[1],)) if outer else result


def _by_formula(world: World, operand: Tree, formula: Tree, order: Tree, style: str) -> Expr:
    """A step of the chain rule, such as ∂ log(1 − y) / ∂(1 − y)."""
    point = world.value(formula)
    variable = Symbol("u" + "'" * (1 + len(world.bindings)), point.shape)
    with world.binding({formula.key: Binding(variable)}):
        value = world.value(operand)
    if variable not in value.free_symbols or real_symbols(value) & real_symbols(point):
        raise Unreadable("the derivative is by a formula, and its operand is not written in terms of that formula")
    return At(_gradient(world, value, variable, _order(world, order), style), (variable,), (point,))


def _is_only_differentiated_by(world: World, variable: Tree) -> bool:
    """Such a variable must be hidden in the other letters, or the link would be about nothing but zeros."""

    sides = world.setting.operands
    return variable.text not in world.scope.reached_letters(*sides) and all(side.letters for side in sides)


def _note_stated_dependence(world: World, operand: Tree, variable: Tree, style: str) -> None:
    """The note has said that y depends on x, or has spoken of the two in words that are not read."""
    scope = world.scope
    for name in operand.names:
        if name is operand.core or name.key == variable.key or any(scope.definitions_of(name.text)):
            continue
        said, spoken = (
            scope.relations.get((kind, name.key, variable.key)) for kind in (Trait.DEPENDENT, Trait.DESCRIBED)
        )
        if any(part.kind == "call" and part.parts[0] is name for part in operand.walk()):
            continue
        if paths.moves_with(world, name, variable.key):
            _note_dependence(world, name, variable)
        elif said and said.reaches(scope.now):
            if not world.instead(f"{name.key} held fixed", Standing.DOUBTFUL):
                _note_dependence(world, name, variable)
        elif (
            style == "d"
            and spoken
            and spoken.reaches(scope.now)
            and Trait.CONSTANT not in symbols.traits_of(world, name)
        ):
            if not world.custom(f"{name.key} not depending on {variable.key}", contested=True):
                _note_dependence(world, name, variable)
        elif dependence.moves(world, name, variable.text, is_total=style == "d"):
            _note_dependence(world, name, variable)


def _note_dependence(world: World, operand: Tree, variable: Tree) -> None:
    is_unknown = operand.kind == "name" and operand.text != variable.text and operand.key not in world.bindings
    if not is_unknown or variable.kind != "name" or operand.text in world.bindings:
        return
    value = world.value(operand)
    if not isinstance(value, Symbol) and any(definition.name.text == operand.text for definition in world.unfolded):
        return
    if operand.key not in world.uses and not world.knows("depends", operand.key):
        raise Unreadable(f"the note does not say how {operand.key} depends on {variable.key}")
    if isinstance(world.value(variable), Member | Entry):
        if isinstance(world.value(variable), Entry):
            variable = letter(variable.text, bold=variable.bold)
        elif not world.value(variable).is_scalar:
            raise Unreadable(f"the note does not say how {operand.key} depends on {variable.key}")
    known = world.knows("depends", operand.key) or ()
    if variable.key not in [other.key for other in known]:
        world.learn("depends", operand.key, value=(*known, variable))


def _gradient(world: World, value: Expr, by: Expr, order: Expr, style: str) -> Expr:
    return past_stops(value, by, lambda free: _laid_out(world, free, by, order, style))


def _laid_out(world: World, value: Expr, by: Expr, order: Expr, style: str) -> Expr:
    if by.is_scalar:
        return Derivative(value, by, order)
    if order == as_expr(2) and value.is_scalar and by.shape[1] == ONE:
        return Derivative(Derivative(value, by), by)
    if order != ONE or (not value.is_scalar and (ONE not in value.shape or by.shape[1] != ONE)):
        if not world.open_ranks:
            raise Unreadable("this derivative has more than two indices")
        return Derivative(value, by, order)
    is_pinned, is_numerator = (
        cue.name in world.scope.conventions for cue in (Cue.DENOMINATOR_LAYOUT, Cue.NUMERATOR_LAYOUT)
    )
    if value.is_scalar and _is_symmetric(world, by) and world.instead("mirrored entries moving together"):
        free = Derivative(value, by)
        return free + free.T - build.diag(build.diag(free))
    if value.is_scalar:
        if by.shape[1] != ONE and style == "∇":
            return Derivative(value, by)
        is_row = is_numerator and style != "∇"
        if is_row:
            words = "the derivative in the shape of its variable"
        else:
            words = "gradients being rows" if by.shape[1] == ONE else "the derivative by a matrix in numerator layout"
        standing = Standing.DOUBTFUL if is_pinned or is_row or by.shape[1] != ONE else Standing.ORDINARY
        return Derivative(value, by).T if is_row != world.instead(words, standing) else Derivative(value, by)
    if value.shape[0] == ONE:
        return Derivative(value.T, by).T
    words = f"a Jacobian having one row per {'output' if is_pinned else 'input'}"
    is_turned = world.instead(words, Standing.DOUBTFUL if is_pinned or is_numerator else Standing.ORDINARY)
    return Derivative(value, by).T if is_pinned != is_turned else Derivative(value, by)


def _is_symmetric(world: World, by: Expr) -> bool:
    use = next((use for use in world.uses.values() if use.symbol == by), None)
    traits = symbols.traits_of(world, use.name) if use and by.is_square else set()
    return not traits.isdisjoint((Quality.SYMMETRIC, Quality.POSITIVE_DEFINITE))
