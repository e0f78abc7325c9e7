"""Reading a density as a member of the exponential family."""

from __future__ import annotations

from collections.abc import Sequence

from derive.language.expr import ONE, SCALAR, Expr, Kind, Statement, Symbol
from derive.language.matrices import Block
from derive.prover.budget import Unsupported
from derive.prover.computing.workspace import Workspace, clear_errors
from derive.prover.forms import contraction, signs
from derive.prover.forms.form import Form, Index, Tensor, Variable
from derive.prover.outcome import ExponentialFamily
from derive.prover.readback.pieces import piece
from derive.prover.rules import functions


def exponential_family(density: Expr, y: Symbol, assumptions: Sequence[Statement] = ()) -> ExponentialFamily:
    """Every real symbol but `y` is a parameter."""
    with clear_errors():
        work = Workspace(density, assumptions, names=False)
        form, indices = work.tensor(density)
        variable = work.context.value(y, work.context.site)
        if indices or not isinstance(variable, Variable) or not signs.is_positive(form):
            raise Unsupported("the density is not known to be a positive scalar")
        space = work.space
        base, partition = space.zero, space.zero
        pairs = []
        for statistic, natural in _separated(functions.log(form), variable).items():
            if _has_parameters(statistic.form, variable):
                raise Unsupported("the density does not part into a function of the parameters and one of the data")
            if not _has_parameters(natural, variable):
                base += contraction.total(statistic.form * natural, *statistic.indices)
            elif statistic.form == space.one:
                constant = Form(space, {m: c for m, c in natural if not _has_parameters(space.term(m), variable)})
                base, partition = base + constant, constant - natural
            else:
                pairs.append([_column(work, Tensor(own, statistic.indices)) for own in (statistic.form, natural)])
        if not pairs:
            raise Unsupported("the density has no parameter that meets the data")
        pairs.sort(key=lambda pair: piece(pair[0]).rank)
        statistics, naturals = (
            own[0] if len(own) == 1 else Block(tuple((x,) for x in own)) for own in zip(*pairs, strict=True)
        )
        log_partition, measure = (work.written(Tensor(own), SCALAR) for own in (partition, functions.exp(base)))
        return ExponentialFamily(naturals, statistics, log_partition, measure)


def _column(work: Workspace, tensor: Tensor) -> Expr:
    return work.written(tensor, (work.scribe.size(tensor.indices[0].range), ONE) if tensor.indices else SCALAR)


def _has_parameters(form: Form, data: Variable) -> bool:
    return any(own.symbol.kind is Kind.REAL and own not in (data, form.space.pi) for own in form.variables)


def _separated(form: Form, data: Variable) -> dict[Tensor, Form]:
    """The coefficient of each function of the data."""
    space = form.space
    groups: dict[Tensor, Form] = {}
    for monomial, coefficient in form:
        atoms, summed = contraction.open_up(space, monomial)
        moving = [atom for atom in atoms if data in atom[0].variables]
        fixed = [atom for atom in atoms if data not in atom[0].variables]
        ours = [index for index in summed if any(index in atom[1] for atom in moving)]
        shared = [index for index in ours if any(index in atom[1] for atom in fixed)] or ours[:1] * (len(moving) == 1)
        if len(shared) > 1:
            raise Unsupported("a statistic is a matrix, which a column of statistics cannot hold")
        names: dict[Index, Index] = {index: space.reserved("statistic", 0, index.range) for index in shared}
        statistic = contraction.close_renamed(space, moving, names, [index for index in ours if index not in names])
        natural = contraction.close_renamed(space, fixed, names, [index for index in summed if index not in ours])
        key = Tensor(statistic, tuple(names.values()))
        groups[key] = groups.get(key, space.zero) + natural * coefficient
    return groups
