"""Functions as new tensors: making a head from arguments, opening one, and substituting through it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from itertools import permutations
from typing import Any, NamedTuple

from derive.prover.budget import PERMUTED_INDICES, Unsupported
from derive.prover.forms import contraction
from derive.prover.forms.form import (
    Atom,
    Factor,
    Form,
    Index,
    Monomial,
    Op,
    Rational,
    Tensor,
    Variable,
    accumulate,
    multiply,
)
from derive.prover.forms.space import Space


class Template(NamedTuple):
    """Arguments with their free indices turned into numbered slots. `key` is the same under any renaming."""

    key: tuple[Any, ...]
    arguments: tuple[Tensor, ...]
    indices: tuple[Index, ...]
    symmetries: tuple[tuple[int, ...], ...]


class Opened(NamedTuple):
    """An atom's parts, with new names for everything that the head binds."""

    tag: Any
    arguments: list[Tensor]
    ports: tuple[Index, ...]
    binds: tuple[Variable, ...]

    @property
    def form(self) -> Form:
        return self.arguments[0].form


def template_of(space: Space, arguments: Sequence[Tensor]) -> Template:
    memo = ("shape", *arguments)
    return space.facts.remembered(memo, lambda: _template_of(space, arguments))


def _template_of(space: Space, arguments: Sequence[Tensor]) -> Template:
    free = sorted(frozenset().union(*(form.free.difference(axes) for form, axes in arguments)))
    orders = permutations(free) if len(free) <= PERMUTED_INDICES else [tuple(free)]
    candidates = []
    for order in orders:
        slots = {index: space.reserved("slot", place) for place, index in enumerate(order)}
        named = []
        for form, axes in arguments:
            standard = tuple(space.reserved("axis", place, axis.range) for place, axis in enumerate(axes))
            named.append(Tensor(contraction.rename(form, slots | dict(zip(axes, standard, strict=True))), standard))
        candidates.append((tuple((form.key, axes) for form, axes in named), tuple(named), order))
    key, best, indices = min(candidates, key=lambda candidate: candidate[0])
    ties = [order for other, _, order in candidates if other == key and order != indices]
    return Template((len(free), key), best, indices, tuple(tuple(map(indices.index, order)) for order in ties))


def opaque(
    space: Space,
    op: Op,
    arguments: Sequence[Tensor],
    *,
    tag: Hashable = None,
    ports: tuple[Index, ...] = (),
    port_symmetries: Sequence[tuple[int, ...]] = (),
    binds: Sequence[Variable] = (),
    exponent: Rational = 1,
) -> Form:
    """One atom, with no rule of its function applied."""
    if binds:
        depth = _depth(arguments)
        standard = [_standard(space, variable, place, depth) for place, variable in enumerate(binds)]
        for old, new in zip(binds, standard, strict=True):
            arguments = [Tensor(substitute(form, old, whole_of(space, new)), axes) for form, axes in arguments]
        binds = standard
    shape = template_of(space, arguments)
    key = (op, tag, shape.key, tuple(binds), tuple(port_symmetries))
    if key not in space.heads:
        slots = len(shape.indices)
        own = [*shape.symmetries, tuple(range(slots))]
        theirs = [*port_symmetries, tuple(range(len(ports)))]
        variables = frozenset().union(
            *(form.variables.union(*(axis.variables for axis in axes)) for form, axes in shape.arguments),
            tag.variables if isinstance(tag, Variable) else (),
        )
        space.heads[key] = space.head(
            op,
            tag=tag,
            arguments=shape.arguments,
            slots=slots,
            binds=tuple(binds),
            symmetries=tuple((*a, *(slots + place for place in b)) for a in own for b in theirs)[:-1],
            variables=variables.difference(binds),
            positional=any(atom[0].positional for form, _ in shape.arguments for atom in form.atoms()),
            depth=_depth(shape.arguments),
        )
    return space.atom(space.heads[key], (*shape.indices, *ports), exponent)


def _depth(arguments: Sequence[Tensor]) -> int:
    return 1 + max((head.depth for form, _ in arguments for head, _, _ in form.atoms()), default=0)


def _standard(space: Space, variable: Variable, place: int, depth: int) -> Variable:
    """The name of a bound variable. It differs from every name bound deeper, so nothing is captured."""
    key = ("bound", place, depth, variable.axes)
    if key not in space.memo:
        space.memo[key] = space.variable(variable.symbol, variable.axes)
    standard: Variable = space.memo[key]
    return standard


def whole_of(space: Space, variable: Variable) -> Tensor:
    indices = tuple(map(space.index, variable.axes))
    return Tensor(space.atom(variable, indices), indices)


def opened(space: Space, atom: Atom) -> Opened:
    head, indices, _ = atom
    names = {space.reserved("slot", place): index for place, index in enumerate(indices[: head.slots])}
    binds = tuple(space.variable(variable.symbol, variable.axes) for variable in head.binds)
    arguments = []
    for form, axes in head.arguments:
        new = tuple(space.index(axis.range) for axis in axes)
        form = contraction.rename(form, names | dict(zip(axes, new, strict=True)))
        for old, variable in zip(head.binds, binds, strict=True):
            form = substitute(form, old, whole_of(space, variable))
        arguments.append(Tensor(form, new))
    return Opened(head.tag, arguments, indices[head.slots :], binds)


def argument(space: Space, atom: Atom) -> Form:
    return opened(space, atom).form


def rebuild(space: Space, atom: Atom, change: Callable[[Form], Form] | None = None) -> Form:
    """Apply the atom's function again, to its arguments after `change`."""
    parts = opened(space, atom)
    if change:
        parts = parts._replace(arguments=[Tensor(change(form), axes) for form, axes in parts.arguments])
    return space.rules.build(space, atom[0], parts, atom[2])


def raised(form: Form, exponent: Rational) -> Form:
    return form.space.rules.power(form, int(exponent))


def replace_atoms(form: Form, replacement: Callable[[Atom], Form | None], affected: Callable[[Factor], bool]) -> Form:
    """Replace atoms at the top level of the affected factors. `None` keeps an atom."""
    space = form.space
    if not any(map(affected, form.factors)):
        return form
    done: dict[tuple[Factor, Rational], Form] = {}

    def replaced(factor: Factor, exponent: Rational) -> Form:
        if factor.bound and exponent != 1:
            return raised(replaced(factor, 1), exponent)
        if (factor, exponent) not in done:
            atoms, summed = contraction.open_up(space, ((factor, exponent),))
            changes = [replacement(atom) for atom in atoms]
            kept = [atom for atom, change in zip(atoms, changes, strict=True) if change is None]
            product = multiply(space, [change for change in changes if change is not None])
            done[factor, exponent] = contraction.attach(kept, product, summed) if kept or summed else product
        return done[factor, exponent]

    terms: dict[Monomial, Rational] = {}
    for monomial, coefficient in form:
        kept = space.term(tuple(item for item in monomial if not affected(item[0])))
        accumulate(terms, multiply(space, [kept, *(replaced(*i) for i in monomial if affected(i[0]))]), coefficient)
    return Form(space, terms)


def once_per_head(space: Space, rule: Callable[[Atom], Form]) -> Callable[[Atom], Form]:
    """The rule, worked out once for all the atoms that differ only in the names of their running indices."""
    done: dict[Atom, tuple[tuple[Index, ...], Form]] = {}

    def remembered(atom: Atom) -> Form:
        head, indices, exponent = atom
        key = (head, space.like(indices), exponent)
        if key not in done:
            new = {index: space.index(index.range) for index in indices if index.range is not None}
            own = tuple(new.get(index, index) for index in indices)
            done[key] = own, rule((head, own, exponent))
        own, form = done[key]
        return contraction.rename(form, dict(zip(own, indices, strict=True)))

    return remembered


def require_continuous(atom: Atom, variable: Variable) -> None:
    head, indices, _ = atom
    axes = [axis for _, axes in head.arguments for axis in axes]
    if any(variable in index.variables for index in (*indices, *axes)):
        raise Unsupported("a variable that moves is also used as an index or a size")


def substitute(form: Form, variable: Variable, value: Tensor) -> Form:
    space = form.space

    def within(inner: Form) -> Form:
        return replace_atoms(inner, replacement, lambda factor: variable in factor.variables)

    def through(atom: Atom) -> Form:
        if atom[0].op is Op.LOOKUP and atom[0].tag == variable:
            places = [within(place) for place, _ in opened(space, atom).arguments]
            return raised(space.rules.entry_at(value, places), atom[2])
        return rebuild(space, atom, within)

    def replacement(atom: Atom) -> Form | None:
        head, indices, exponent = atom
        require_continuous(atom, variable)
        if head == variable:
            return raised(contraction.entry(value, *indices), exponent)
        return inside(atom) if variable in head.variables else None

    inside: Callable[[Atom], Form] = once_per_head(space, through)
    return within(form)


def deeply(form: Form, change: Callable[[Form], Form]) -> Form:
    """Apply `change` to every argument, from the inside out, and build each function again."""
    space = form.space

    def rebuildable(atom: Atom) -> bool:
        return bool(atom[0].arguments) or atom[0].op is Op.DELTA

    def replacement(atom: Atom) -> Form | None:
        return inside(atom) if rebuildable(atom) else None

    def within(inner: Form) -> Form:
        return change(replace_atoms(inner, replacement, lambda factor: any(map(rebuildable, factor.atoms))))

    inside: Callable[[Atom], Form] = once_per_head(space, lambda atom: rebuild(space, atom, within))
    return within(form)


def refreshed(form: Form) -> Form:
    """The form after every rule that facts learnt since may allow."""
    return deeply(form, lambda same: same)
