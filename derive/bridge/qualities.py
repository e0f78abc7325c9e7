"""Properties such as "is symmetric", spelt out as the relations that SymPy can hold."""

from __future__ import annotations

from itertools import combinations

from derive.bridge.writer import CannotTranslate, Code, Writer, rule
from derive.language import build as b
from derive.language.expr import ONE, Entry, Expr, Statement, Symbol
from derive.language.printing.code import Level
from derive.language.statements import All, ForEach, Implies, Property, Quality


@rule.register
def _property(tree: Property, writer: Writer) -> Code:
    spelt = writer.code(relations(tree))
    if tree.quality not in (Quality.POSITIVE_DEFINITE, Quality.POSITIVE_SEMIDEFINITE):
        return spelt
    if isinstance(tree.subject, Symbol) and tree.subject.axes:
        raise CannotTranslate("SymPy cannot say that a whole family is definite")
    # The eigenvalues of a symmetric A are positive exactly if the coefficients of det(tI + A) are.
    whole = f"sp.Matrix([{writer.code(-tree.subject).at_least(Level.SUM)}])"
    sign = ">" if tree.quality is Quality.POSITIVE_DEFINITE else ">="
    writer.require_explicit("definiteness", *tree.subject.shape)
    return Code(f"sp.And({spelt.text}, *[_ {sign} 0 for _ in {whole}.charpoly(sp.Dummy()).all_coeffs()])")


def relations(fact: Property) -> Statement:
    """The same statement, except that of a definite matrix it says only that it is symmetric."""
    subject = fact.subject
    if isinstance(subject, Symbol) and subject.axes:
        indices = [b.index("i" + "'" * place, size) for place, size in enumerate(subject.axes)]
        member = subject[tuple(indices)]
        if fact.quality is Quality.SUMS_TO_ONE and subject.is_scalar:
            return b.equal(_total(member, indices), 1)
        return _for_all(relations(Property(fact.quality, member)), indices)
    entry, indices = _entry(subject)
    match fact.quality:
        case Quality.POSITIVE:
            return _for_all(entry > 0, indices)
        case Quality.NONNEGATIVE:
            return _for_all(entry >= 0, indices)
        case Quality.PROBABILITY:
            return _for_all(All((entry > 0, entry < 1)), indices)
        case Quality.BINARY:
            return _for_all(b.equal(entry * (entry - 1), 0), indices)
        case Quality.SIGN:
            return _for_all(b.equal(entry**2, 1), indices)
        case Quality.SUMS_TO_ONE:
            return b.equal(_total(entry, indices), 1)
        case Quality.ONE_HOT:
            return All((relations(b.sums_to_one(subject)), relations(b.binary(subject))))
        case Quality.SYMMETRIC | Quality.POSITIVE_DEFINITE | Quality.POSITIVE_SEMIDEFINITE:
            return b.equal(subject, subject.T)
        case Quality.DIAGONAL:
            return b.equal(subject, b.diag(b.diag(subject)))
        case Quality.DESCENDING:
            pairs = [Implies(i < j, subject[i, i] >= subject[j, j]) for i, j in combinations(indices, 2)]
            return All((relations(b.diagonal(subject)), _for_all(All(tuple(pairs)), indices)))
        case Quality.INVERTIBLE:
            return b.unequal(b.det(subject), 0)
        case Quality.FULL_COLUMN_RANK:
            return b.unequal(b.det(subject.T * subject), 0)
        case Quality.ORTHONORMAL:
            return b.equal(subject.T * subject, b.identity(subject.shape[1]))


def _entry(subject: Expr) -> tuple[Expr, list[Symbol]]:
    taken = {symbol.name for symbol in subject.free_symbols}
    letters = (
        name for primes in range(len(taken) + 2) for letter in "ij" if (name := letter + "'" * primes) not in taken
    )
    indices = [b.index(next(letters), size) for size in subject.shape if size != ONE]
    return (Entry(subject, tuple(indices)) if indices else subject), indices


def _for_all(statement: Statement, indices: list[Symbol]) -> Statement:
    return ForEach(_for_all(statement, indices[1:]), indices[0]) if indices else statement


def _total(term: Expr, indices: list[Symbol]) -> Expr:
    return b.total(_total(term, indices[1:]), indices[0]) if indices else term
