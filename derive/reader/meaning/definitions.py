"""Finding the definition that a name or a call uses, and putting its body in its place."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from derive.language import build
from derive.language.calculus import Recurrence
from derive.language.expr import ONE, SCALAR, ZERO, Entry, Expr, Filled, Kind, Symbol, linear_terms
from derive.language.matrices import Diag, Stack
from derive.language.statements import Quality
from derive.reader.meaning import domains, indices, symbols
from derive.reader.meaning.dependence import run_by
from derive.reader.meaning.recurrences import counter_and_shift, is_recurrence, previous_of, with_index
from derive.reader.meaning.scope import Definition, Scope, pattern_of, without_hat
from derive.reader.meaning.world import Binding, World
from derive.reader.reading import Standing, Unreadable
from derive.reader.syntax.times import time_of
from derive.reader.syntax.tree import Tree, letter, number, over, terms_of

VALUES = "the values given earlier"
FORGET = "the definitions from further up set aside"
FIRST_FORMS = "the first form of each definition"
SOLVED_FOR = "the derivatives as the unknowns"
RULES_OF_PROBABILITY = "the rules of probability"
PROBABILITIES = frozenset({"p", "P", "q", "Q", r"\mathbb{P}"})
_DEEPEST = 24

Pairs = list[tuple[Tree, Tree]]


def find(scope: Scope, use: Tree, skip: tuple[Definition, ...] = ()) -> tuple[Definition, Pairs] | None:
    """The latest definition that fits, and the (parameter, argument) pairs that differ."""
    name = use.parts[0] if use.kind == "call" else use
    for definition in scope.definitions_of(name.text if name.kind == "name" else name.key):
        if definition not in skip and (pairs := _match(scope, definition, use)) is not None:
            return definition, pairs
    return None


def _match(scope: Scope, definition: Definition, use: Tree) -> Pairs | None:
    head = definition.head
    if head.kind not in ("name", "call"):
        return []
    name = use.parts[0] if use.kind == "call" else use
    is_function = head.kind == "call"
    if is_function and use.kind == "name" and name.text in (*PROBABILITIES, r"\sigma"):
        return None
    if is_function and not (name.indices and definition.name.indices):
        fixed = [index for index in (*name.indices, *definition.name.indices) if not _is_setting(definition, index)]
        pairs: Pairs | None = None if fixed else []
    else:
        pairs = _match_indices(definition, name)
        shaped = [
            key in scope.declarations and scope.declarations[key].rank is not None for key in (name.key, head.key)
        ]
        if pairs and not is_function and shaped == [True, False]:
            return None  # m_1 was declared for itself, and is no instance of m_c
    if pairs is None or use.kind == "name":
        return pairs
    if not is_function:
        return pairs + _hatted(use.parts[1:]) if _shows_dependence(scope, definition, use) else None
    is_probability = name.text in PROBABILITIES
    if len(head.parts) != len(use.parts) or (is_probability and _roles(head.text) != _roles(use.text)):
        return None
    if _binds_twice(head.parts[1:], use.parts[1:]):
        return None
    arguments = [_match_argument(a, b, is_probability) for a, b in zip(head.parts[1:], use.parts[1:], strict=True)]
    if None in arguments:
        return _at_another_time(definition, use) if is_probability and not pairs else None
    pairs += [pair for found in arguments if found for pair in found]
    points = {part.parts[1].key for part in head.parts[1:] if part.kind == "relation"} - definition.letters
    if any(own.key in points and own.is_letter for own, _ in pairs):
        return None  # P(X = a) = ½ is about one value
    counters = _counters(definition, pairs)
    reached = scope.reached_letters(definition.body.tree) if definition.body.tree else None
    moved = [own for own, _ in pairs if own.kind == "name" and own not in definition.name.indices]
    if reached is not None and not counters and any(own.text not in reached for own in moved):
        return None  # so is f(a) = 0, or any formula that does not use its argument
    return pairs + counters


def _at_another_time(definition: Definition, use: Tree) -> Pairs | None:
    """A formula for q(x_t | x_0) is one for q(x_{t−1} | x_0)."""
    pairs = list(zip(definition.head.parts[1:], use.parts[1:], strict=True))
    if not all(own.kind == given.kind == "name" and pattern_of(own) == pattern_of(given) for own, given in pairs):
        return None
    times = [(mine, theirs) for own, given in pairs for mine, theirs in zip(own.indices, given.indices, strict=True)]
    moved = [(time_of(mine), time_of(theirs)) for mine, theirs in times if mine.letters or mine.key != theirs.key]
    shifts = {(mine.base, theirs.base, theirs.shift - mine.shift) for mine, theirs in moved}
    counter = next(((mine, theirs) for mine, theirs in times if mine.is_letter), None)
    if len(shifts) != 1 or counter is None or counter[0].text not in indices.INDEX_LETTERS or not counter[1].letters:
        return None
    return [counter, *((own, given) for own, given in pairs if own.key != given.key)]


def _counters(definition: Definition, pairs: Pairs) -> Pairs:
    """In P(w_j) = … u_j …, an argument only carries its index into the body."""
    body = definition.body.tree
    unused = [(own, given) for own, given in pairs if body and own.kind == "name" and own.text not in body.letters]
    return [
        (mine, theirs)
        for own, given in unused
        if given.kind == "name" and pattern_of(own) == pattern_of(given)
        for mine, theirs in zip(own.indices, given.indices, strict=True)
        if mine.key != theirs.key and _is_setting(definition, mine)
    ]


def _binds_twice(parameters: tuple[Tree, ...], arguments: tuple[Tree, ...]) -> bool:
    """A definition of b_{ii}, or of k(x, x), says nothing of b_{ij} or k(x, y)."""
    pairs = {(own.key, given.key) for own, given in zip(parameters, arguments, strict=True)}
    return len(pairs) > len({own for own, _ in pairs})


def _roles(separators: str) -> str:
    return separators.replace(";", "|")[: separators.replace(";", "|").find("|") + 1]


def _is_setting(definition: Definition, index: Tree) -> bool:
    """The θ of h_θ(x), which h(x) may leave out."""
    return index.is_letter and index.text in definition.letters - definition.labels


def _shows_dependence(scope: Scope, definition: Definition, call: Tree) -> bool:
    """Whether L(w) means the L that was defined without brackets."""
    reached = scope.reached_letters(definition.body.tree) if definition.body.tree else frozenset()
    return all(part.kind == "name" and (part.text in reached or _hatted((part,))) for part in call.parts[1:])


def _hatted(arguments: tuple[Tree, ...]) -> Pairs:
    marked = [part for part in arguments if part.kind == "name" and without_hat(part.text) != part.text]
    return [(replace(part, text=without_hat(part.text)), part) for part in marked]


def _match_indices(definition: Definition, name: Tree) -> Pairs | None:
    if pattern_of(definition.name) != pattern_of(name):
        return None
    if is_recurrence(definition):
        return None if name.indices[-1].key == "0" else []
    if _binds_twice(definition.name.indices, name.indices):
        return None
    if definition.body.tree and name.indices and not name.letters - {name.text}:
        if any(own.key == name.key for own in definition.body.tree.names):
            return None  # x_t = a_t x_0 starts from x_0, and does not define it
    pairs = []
    for own, given in zip(definition.name.indices, name.indices, strict=True):
        if own.key == given.key:
            continue
        counts = own.text.rstrip("'") in indices.INDEX_LETTERS and not given.has("label")
        counts &= all(part.text.rstrip("'") in indices.INDEX_LETTERS or part.indices for part in given.names)
        if not _is_setting(definition, own) or not (counts or definition.head.kind == "call"):
            return None
        pairs.append((own, given))
    return pairs


def _match_argument(own: Tree, given: Tree, is_probability: bool) -> Pairs | None:
    own, given = own.core, given.core
    if own.key == given.key:
        return []
    if own.kind == "relation":
        if given.kind != "relation" or own.parts[0].text != given.parts[0].text:
            return None
        if any(part.text.isupper() for part in own.parts[0].names[1:]) and own.parts[0].key != given.parts[0].key:
            return None  # x_A is another variable than x_B
        return _match_argument(own.parts[1], given.parts[1], False)
    if given.kind == "relation":
        is_value = given.text == "=" and given.parts[0].text == own.text
        return _match_argument(own, given.parts[1], False) if is_value else None
    if own.kind == "pow" and own.parts[0].kind == "name" and own.parts[1].key == "2":
        is_square = given.kind == "pow" and given.parts[1].key == "2"
        return [(own.parts[0], given.parts[0] if is_square else over("function", over("list"), given, text="sqrt"))]
    if own.kind not in ("name", "call", "stack"):
        return None
    # Each p is another function, told apart by the letters of its arguments.
    is_other_variable = given.kind == "name" and own.text not in given.text
    if own.kind == given.kind == "name" and own.indices and given.indices and not is_other_variable:
        is_other_variable = not all(index.kind in ("name", "number") for index in (*own.indices, *given.indices))
    return None if is_probability and is_other_variable else [(own, given)]


def unfold(world: World, use: Tree) -> Expr | None:
    """The value of a name or a call that the note has defined; None if it has not."""
    if world.setting.abstract:
        return None
    passed = tuple(world.unfolding)
    while (found := find(world.scope, use, passed)) and _yields(world, found[0], use, passed):
        passed += (found[0],)
    if found is None:
        return _gathered(world, use) if use.is_letter else None
    definition, pairs = found
    if not _applies(world, definition, use):
        return None
    if len(world.unfolding) >= _DEEPEST:
        raise Unreadable("its definitions are nested too deeply")
    if is_recurrence(definition) and _takes_one_step(world):
        return body_of(world, definition, {}) if use.key == definition.head.key else None
    if is_recurrence(definition):
        return _recurrence(world, definition, use)
    _refuse_capture(world, definition, pairs)
    bindings = {own.key: _binding(world, definition, own, given) for own, given in pairs}
    if len(pairs) == 1 and _acts_on_entries(definition, pairs[0][0], bindings[pairs[0][0].key].value):
        return _entry_by_entry(world, definition, pairs[0][0], world.value(pairs[0][1]))
    value = body_of(world, definition, bindings)
    return domains.confined(world, definition, bindings, value, is_running=bool(world.bindings or world.sealed))


def _refuse_capture(world: World, definition: Definition, pairs: Pairs) -> None:
    """With D(a) = d/dx (ax), the x of ∫ D(x) dx is another than the one that is differentiated by."""
    if not (pairs and definition.body.tree):
        return
    outer = {*world.bindings, *world.scope.running}
    for part in definition.body.tree.walk():
        draws = (item for own in part.parts if own.kind == "list" for item in own.parts if item.text == "~")
        drawn = {name for item in draws for name in item.parts[0].letters}
        running = drawn | (run_by(part) & outer if part.kind in ("derivative", "expectation", "limit") else set())
        for own, given in pairs if running else ():
            if own.text in part.letters and (taken := running & given.letters - own.letters):
                raise Unreadable(f"{min(taken)} runs both inside {definition.name.key} and in its argument")


def pointwise(world: World, call: Tree) -> Expr | None:
    """h(x), where h = f + g. A product of functions may be their composition, and is left open."""
    found = find(world.scope, call.parts[0])
    if not (found and (known := found[0]).functions and (body := known.body.tree)) or known in world.unfolding:
        return None
    functions = known.functions.union(name.text for name in body.names if world.scope.role(name) == "function")
    products = (part.parts for part in body.walk() if part.kind == "mul")
    is_plain = all(part.kind in ("name", "list", "number", "add", "neg", "group", "mul", "div") for part in body.walk())
    is_plain &= all(term.letters & functions or not term.letters for term in terms_of(body))  # the r of f + r?
    if found[1] or not is_plain or any(sum(bool(own.letters & functions) for own in each) > 1 for each in products):
        world.doubts.append(f"the formula for {known.name.key} is not put in")
        return None

    def applied(part: Tree) -> Tree | None:
        is_function = part.kind == "name" and part.text in functions
        return replace(call, parts=(part, *call.parts[1:])) if is_function else None

    return None if world.setting.abstract else body_of(world, known, {}, body.rewrite(applied))


def _yields(world: World, definition: Definition, use: Tree, passed: tuple[Definition, ...]) -> bool:
    """Whether to look past this definition: a passing value, or a form without the quantity differentiated by."""
    older = find(world.scope, use, (*passed, definition))
    if older is None or older[0].head.kind == "name" != definition.head.kind:
        return False
    if definition.weak:
        return not older[0].weak and older[0].origin.reaches(world.scope.now) and not _takes_values(world, use)
    if not definition.restated or not (definition.body.tree and older[0].body.tree):
        return False
    parts = [part for side in world.setting.trees for part in side.walk() if part.kind == "derivative"]
    variables = frozenset().union(*(part.parts[-1].parts[0].letters for part in parts))
    own, other = (world.scope.reached_letters(tree) & variables for tree in (definition.body.tree, older[0].body.tree))
    is_usual = bool(other - own) and older[0].origin.is_close(definition.origin)
    return is_usual != world.instead("a later form of a definition" if is_usual else FIRST_FORMS)


def _takes_values(world: World, use: Tree) -> bool:
    """A letter that still stands on both sides is being used as a variable, whatever value it had in an example."""
    is_kept = all(any(part.key == use.key for part in side.walk()) for side in world.setting.trees)
    return world.instead(VALUES, Standing.DOUBTFUL if is_kept else Standing.ORDINARY)


def _applies(world: World, definition: Definition, use: Tree) -> bool:
    name = definition.name
    if name.text in PROBABILITIES and definition.head.kind == "call" and world.knows("rules of probability"):
        return False
    if (
        use.kind == "name"
        and definition.head.kind == "name"
        and symbols.stem_of(world, use) != symbols.stem_of(world, name)
    ):
        return False
    if definition.head.kind == "pow" and not definition.letters:  # x² = 4 holds for no x that runs
        if definition.head.parts[0].key in world.scope.running.union(*map(run_by, world.setting.parts)):
            return False
    noise = terms_of(definition.body.tree)[-1] if definition.body.tree else name
    is_model = noise.text == r"\epsilon" and world.mentions("derivative", "optimum")  # in y = Xβ + ε, y is data
    if definition.weak or is_model:
        return _takes_values(world, use)
    if definition.origin.passage.is_sentence and not definition.origin.is_stated(world.scope.now):
        return world.instead(f"{name.key} as in an earlier case", Standing.DOUBTFUL)
    is_far = not (
        definition.origin.is_close(world.scope.now, 3)
        or (definition.origin.reaches(world.scope.now) and world.mentions("derivative"))
    )
    if (is_far or world.knows("unread definition", definition)) and world.instead(FORGET):
        return False
    if world.knows("implicit") and world.instead(SOLVED_FOR):
        return False
    # Under a derivative, forgetting what a letter depends on is itself a common slip.
    may_be_held = use.kind == "name" and not world.unfolding and world.mentions("derivative")
    return not (may_be_held and world.instead(f"{name.key} held fixed", Standing.DOUBTFUL))


def _binding(world: World, definition: Definition, own: Tree, given: Tree) -> Binding:
    letters = frozenset().union(*(index.letters for index in own.indices)) if own.kind == "name" else frozenset()
    if own.kind != "name":
        return Binding(given)
    if given.kind == "name" and (rank := definition.ranks.get(pattern_of(own))):
        world.learn("rank", pattern_of(given), value=world.knows("rank", pattern_of(given)) or rank)
    is_index = definition.head.kind == "name" or (
        own.text in indices.INDEX_LETTERS
        and any(own.text in index.letters for name in (definition.body.tree or own).names for index in name.indices)
    )
    if is_index and indices.is_index(world, given):
        return Binding(indices.index(world, given))
    return Binding(world.value(given), letters, given)


def body_of(world: World, definition: Definition, bindings: dict[str, Binding], body: Tree | None = None) -> Expr:
    if definition.ranks:
        world.learn("shaped")
    for pattern, rank in definition.ranks.items():
        if not world.knows("rank", pattern) and pattern not in bindings:
            world.learn("rank", pattern, value=rank)
    world.rely_on(definition)
    world.unfolding.append(definition)
    try:
        with world.binding(bindings):
            return world.value(body or definition.body.read(world.reading))
    except Unreadable as error:
        world.guess.learned["unread definition", definition] = True
        raise Unreadable(
            f"{str(error).split(', in the definition')[0]}, in the definition of {definition.name.key}"
        ) from error
    finally:
        world.unfolding.pop()


def _acts_on_entries(definition: Definition, parameter: Tree, argument: Expr | Tree) -> bool:
    body = definition.body.tree
    is_plain = body is not None and not definition.ranks and not body.has("call", "reduction", "entry")
    is_plain = is_plain and not any(name.indices for name in (body or parameter).names if name.text == parameter.text)
    return is_plain and isinstance(argument, Expr) and not argument.is_scalar


def _entry_by_entry(world: World, definition: Definition, parameter: Tree, argument: Expr) -> Expr:
    rows, columns = argument.shape
    row, column = (
        symbols.bound_variable(world, letter(name), Kind.INDEX, size)
        for name, size in ((r"\imath", rows), (r"\jmath", columns))
    )
    picks = (row,) if columns == ONE else (column,) if rows == ONE else (row, column)
    bindings = {parameter.key: Binding(Entry(argument, picks))}
    entry = domains.confined(world, definition, bindings, body_of(world, definition, bindings), is_running=True)
    if columns == ONE:
        return Stack(entry, row, rows)
    line = Stack(entry, column, columns).T
    return line if rows == ONE else Stack(line, row, rows)


def _gathered(world: World, whole: Tree) -> Expr | None:
    """A vector or matrix whose entries are defined, as O is by O_{ik} = …"""
    declared = symbols.declaration_of(world, whole)
    is_diagonal = Quality.DIAGONAL in symbols.traits_of(world, whole)
    rank = is_diagonal or (declared.rank if declared else whole.bold or world.setting.evidence.get(whole.text))
    for definition in world.scope.definitions_of(whole.text) if rank else ():
        counters = definition.head.indices if definition.head.kind == "name" else ()
        is_entrywise = len(counters) == symbols.rank_of(world, whole) and not definition.head.bold
        if (
            not is_entrywise
            or not all(_is_setting(definition, index) for index in counters)
            or is_recurrence(definition)
        ):
            continue
        if definition in world.unfolding or definition.weak or not _applies(world, definition, whole):
            return None
        shape = symbols.shape_of(world, whole, whole.key)
        if len(counters) == 2 and counters[0].key == counters[1].key:
            return _with_diagonal(world, definition, whole, shape)
        return gather(world, definition, shape)
    return None


def _with_diagonal(world: World, definition: Definition, whole: Tree, shape: tuple[Expr, Expr]) -> Expr | None:
    """The entries off it are 0 if the matrix is called diagonal, and are otherwise free."""
    counter, traits = definition.head.indices[0], symbols.traits_of(world, whole)
    if shape[0] != shape[1]:
        return None
    place = symbols.bound_variable(world, counter, Kind.INDEX, shape[0])
    entry = body_of(world, definition, {counter.key: Binding(place)})
    if not entry.is_scalar:
        return None
    diagonal = Diag(build.stack(entry, place))
    if Quality.DIAGONAL in traits:
        return diagonal
    if traits & {*Quality} - {Quality.SYMMETRIC} or world.mentions("derivative"):
        world.doubts.append(f"what else is said of {whole.key} is not met together with its diagonal")
    free = symbols.symbol(world, whole)
    return free - Diag(build.stack(Entry(free, (place, place)), place)) + diagonal


def gather(world: World, definition: Definition, shape: tuple[Expr, Expr], *, as_columns: bool = False) -> Expr | None:
    counters = definition.head.indices
    if len({own.key for own in counters}) < len(counters):  # a formula for the diagonal leaves the rest open
        return None
    variables = [
        symbols.bound_variable(world, name, Kind.INDEX, size) for name, size in zip(counters, shape, strict=False)
    ]
    entry = body_of(world, definition, {name.key: Binding(v) for name, v in zip(counters, variables, strict=True)})
    if entry.is_scalar:
        return stacked(entry, variables)
    return stacked(entry.T, variables).T if as_columns and entry.shape[1] == ONE else None


def stacked(entry: Expr, places: Sequence[Symbol]) -> Expr:
    """The vector or the matrix that has this entry at one index or two."""
    line = build.stack(entry, places[-1])
    return line if len(places) == 1 else build.stack(line.T, places[0])


def _takes_one_step(world: World) -> bool:
    """A link that only has the two terms which a recurrence relates needs no unrolling."""
    names = [name for side in world.setting.trees for name in side.names]
    found = [(name, known[0].head) for name in names if (known := find(world.scope, name)) and is_recurrence(known[0])]
    is_near = all(name.key in (head.key, previous_of(head).key) for name, head in found)
    # A mean or a derivative may reach back through every step, unless it is of some function of the two terms.
    arguments = {part.parts[1].key for part in world.setting.parts if part.kind == "call"}
    is_passed_on = any(name.key in arguments for name, _ in found) and all(
        part.parts[-1].parts[0].kind == "label" for part in world.setting.parts if part.kind == "derivative"
    )
    if not (is_near and (is_passed_on or any(name.key == head.key for name, head in found))):
        return False
    is_usual = is_passed_on or (
        any(name.key != head.key for name, head in found) and not world.mentions("derivative", "expectation")
    )
    if is_usual:
        return not world.instead("the recurrence unrolled")
    # One step holds the member before it fixed. Only a ∂ by a letter of that step may do so.
    direct = {
        name.key
        for known in (find(world.scope, name) for name, _ in found)
        if known and (body := known[0].body.tree)
        for name in body.names
    }
    slopes = [part for part in world.setting.parts if part.kind == "derivative"]
    is_total = any(
        own.parts[-1].parts[0].key not in {previous_of(head).key for _, head in found}
        and (own.text == "d" or own.parts[-1].parts[0].key not in direct)
        for own in slopes
    )
    return world.instead("one step of the recurrence", Standing.DOUBTFUL if is_total else Standing.ORDINARY)


def _recurrence(world: World, definition: Definition, use: Tree) -> Expr:
    head = definition.head
    counter, shift = counter_and_shift(head)
    first = int(find(world.scope, with_index(head, number(1)), (definition,)) is not None)
    ends = (with_index(head, number(first)).key, previous_of(head).key)
    if any(key.startswith(tuple(head.text + mark for mark in "_^")) and key not in ends for key in world.bindings):
        raise Unreadable(f"a derivative by a member of the sequence {head.text} is read for one step only")
    steps = indices.shifted(indices.size(world, use.indices[0]), -first)
    if linear_terms(steps).keys() <= {ONE} and linear_terms(steps).get(ONE, 0) < 0:
        raise Unreadable(f"{use.key} comes before the start of its sequence")
    world.unfolding.append(definition)
    try:
        start = world.value(with_index(head, number(first)))
    finally:
        world.unfolding.pop()
    if start == ZERO and (shape := symbols.shape_of(world, head, pattern_of(head))) != SCALAR:
        start = Filled(Fraction(0), shape)
    step = symbols.bound_variable(world, letter(counter.text + "'"), Kind.INDEX, steps)
    previous = Symbol(rf"{head.text}_{{\text{{before}}}}", start.shape)
    world.ranges[step] = (ONE, steps)
    bindings = {counter.key: Binding(indices.shifted(step, first - shift)), previous_of(head).key: Binding(previous)}
    return Recurrence(body_of(world, definition, bindings), (previous, step), start, steps)
