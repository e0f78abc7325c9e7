"""Entering into the scope what a note declares: x ∈ ℝⁿ, σ > 0, x ∼ N(μ, Σ), "A is symmetric"."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from derive.language.expr import Kind
from derive.language.statements import Quality
from derive.reader.meaning import laws
from derive.reader.meaning.indices import INDEX_LETTERS
from derive.reader.meaning.ranks import is_capital
from derive.reader.meaning.scope import Declaration, Definition, Law, Scope, pattern_of
from derive.reader.prose.cues import Trait
from derive.reader.syntax import dots
from derive.reader.syntax.phrase import Phrase
from derive.reader.syntax.tree import Tree, factors_of, letter, mul_of, number, over

_SAME_BREATH = 300  # characters within which two statements about a symbol add up
_REALS = (r"\mathbb{R}", "R", r"\mathcal{R}")
_NUMBER_SETS = {r"\mathbb{N}": Kind.SIZE, r"\mathbb{Z}": Kind.INTEGER}
_VALUE_SETS = {"0,1": Quality.BINARY, "-1,1": Quality.SIGN}
_RANKS = {Trait.SCALAR: 0, Trait.VECTOR: 1, Trait.ROW: 1, Trait.MATRIX: 2, Trait.SQUARE: 2}
_KINDS = {Trait.INTEGER: Kind.INTEGER, Trait.SIZE: Kind.SIZE}


def _keys(scope: Scope, name: Tree) -> list[str]:
    """A declaration of x_i is also one of x_j, but one of μ_x is not one of μ_y."""
    is_apart = not name.bold and pattern_of(name) in scope.two_fonts
    stem = f"{{{name.text}}}" if is_apart else name.text
    own = stem + name.key[len(name.text) :]
    counts = name.indices and all(
        index.is_letter and index.text in INDEX_LETTERS and index.text.islower() for index in name.indices
    )
    return [pattern_of(name, stem), own] if counts else [own]


def entry_for(scope: Scope, name: Tree) -> Declaration:
    """The declaration that more can be added to; a new one if there is none in sight."""
    keys = _keys(scope, name)
    found = scope.declarations.get(keys[-1]) or scope.declarations.get(keys[0])
    if found is None or not found.moment.is_fresh(scope.now):
        found = (
            replace(found, traits=set(found.traits), moment=found.moment)
            if found
            else Declaration(scope.now, name.bold)
        )
        found.moment = found.moment if found.rank is not None else scope.now
    scope.declarations.update(dict.fromkeys(keys, found))
    return found


def _note_fonts(scope: Scope, name: Tree, rank: int | None) -> None:
    """Bold and plain forms of a letter are two symbols once the note gives them different shapes."""
    old = scope.declarations.get(name.key)
    if old and old.bold != name.bold and old.moment.is_fresh(scope.now) and None is not old.rank != rank is not None:
        if (rank > old.rank) == name.bold:
            scope.two_fonts.add(pattern_of(name))
            if name.bold:
                scope.declarations[f"{{{name.text}}}" + name.key[len(name.text) :]] = scope.declarations.pop(name.key)


def declare(scope: Scope, subjects: Sequence[Tree], space: Tree, *, anew: bool) -> None:
    """`subjects` ∈ `space`. Declaring `anew`, as with "let", drops what was said of them before."""
    declared = _element_of(scope, space.core)
    if declared is None:  # such as GL(n)
        scope.has_matrices |= any(subject.kind == "name" and is_capital(subject.text) for subject in subjects)
        return
    if gathered(subjects) is not subjects:
        declared.count = subjects[-1].indices[0]
    for subject in gathered(subjects):
        if subject.kind == "call":
            scope.functions[subject.parts[0].text] = replace(declared)
        elif subject.kind == "name":
            _enter(
                scope, subject, replace(declared, bold=subject.bold, traits=set(declared.traits), denied=set()), anew
            )


def _enter(scope: Scope, name: Tree, new: Declaration, anew: bool) -> None:
    _note_fonts(scope, name, new.rank)
    keys = _keys(scope, name)
    old = scope.declarations.get(keys[-1])
    is_same_breath = old is not None and old.moment.is_fresh(scope.now, _SAME_BREATH) and not (anew and old.firm)
    if old and (is_same_breath or (not anew and old.rank in (None, new.rank) and old.moment.is_fresh(scope.now))):
        new.traits |= old.traits
        new.denied |= old.denied
    elif old or anew:
        kept = [
            known
            for known in scope.definitions.get(name.text, ())
            if known.head.key != name.key or known.moment == scope.now
        ]
        scope.definitions.pop(over("pow", name, number(2)).key, None)
        scope.definitions[name.text].clear()
        scope.definitions[name.text].extend(kept)
        if old and old.firm:
            scope.laws.pop(name.key, None)
    scope.declarations.update(dict.fromkeys(keys, new))


def _element_of(scope: Scope, space: Tree) -> Declaration | None:
    if space.kind == "name" and space.raised:  # ℝ^{(n+1)} was taken for an index
        space = over("pow", replace(space, parts=(over("list"), space.parts[1])), space.raised[0])
    if space.kind == "function" and space.text == "pseudoinverse":  # ℝ^+
        found = _element_of(scope, space.parts[1])
        return found and replace(found, traits={Quality.POSITIVE}, kind=found.kind and Kind.SIZE)
    base, power = (space.parts[0].core, space.parts[1].core) if space.kind == "pow" else (space, None)
    if space.kind == "transpose":
        base, power = space.parts[0], letter("T")
    found = _number_set(scope, base)
    if found is None or power is None:
        return found
    sizes = _dimensions(power)
    scope.size_letters |= power.letters
    if base.kind == "name" and base.text in ("S", r"\mathbb{S}"):
        sizes = sizes[:1] * 2
    if len(sizes) > 2:
        return Declaration(scope.now, traits={Trait.TENSOR})
    if sizes[0].key == "1" and len(sizes) == 2:
        sizes, found.traits = sizes[1:], found.traits | {Trait.ROW}
    sizes = [size for size in sizes if size.key != "1"]
    rows, columns = (*sizes, None, None)[:2]
    return replace(found, rank=len(sizes), sizes=(rows, columns))


def _dimensions(power: Tree) -> list[Tree]:
    sizes: list[list[Tree]] = [[]]
    for sign, factor in zip(" " + power.text if power.kind == "mul" else " ", factors_of(power), strict=True):
        if sign in "×*":
            sizes.append([])
        sizes[-1].append(factor)
    return [mul_of(size).core for size in sizes]


def _number_set(scope: Scope, base: Tree) -> Declaration | None:
    found = Declaration(scope.now, rank=0, firm=True)
    marks = "".join(index.key for index in base.lowered) if base.kind == "name" else ""
    if base.kind == "name" and base.text in ("S", r"\mathbb{S}") and (marks or base.text != "S"):
        found.traits = {
            {"++": Quality.POSITIVE_DEFINITE, "+": Quality.POSITIVE_SEMIDEFINITE}.get(marks, Quality.SYMMETRIC)
        }
    elif base.kind == "name" and base.text in _REALS:
        found.traits = {Quality.NONNEGATIVE if "=" in marks else Quality.POSITIVE} if marks else set()
    elif base.kind == "name" and base.text == r"\mathbb{C}":
        found.traits = {Trait.COMPLEX}
    elif base.kind == "name" and base.text in _NUMBER_SETS:
        found.kind = Kind.COUNT if marks == "0" else Kind.SIZE if marks else _NUMBER_SETS[base.text]
    elif base.kind == "set" and any(map(dots.is_dots, base.parts)):
        if base.parts[0].key == "1" and not dots.is_dots(base.parts[-1]):
            found.kind, found.upto = Kind.INDEX, base.parts[-1]
        elif base.parts[0].key in ("0", "1"):
            found.kind = Kind.COUNT if base.parts[0].key == "0" else Kind.SIZE
        else:
            return None
    elif base.kind == "set" and (quality := _VALUE_SETS.get(",".join(sorted(part.key for part in base.parts)))):
        found.traits, found.firm = {quality}, False
    elif base.kind == "tuple" and len(base.parts) == 2 and base.parts[0].key == "0":
        found.traits, found.firm = {Quality.PROBABILITY if base.parts[1].key == "1" else Quality.POSITIVE}, False
    else:
        return None
    return found


def declare_listed(scope: Scope, name: Tree, listing: Tree) -> bool:
    """x = (x_1; …; x_n) only says that x is a column of length n. Say whether the listing is one such."""
    is_turned = listing.kind == "transpose"
    inner = listing.parts[0] if is_turned else listing
    if name.kind != "name" or inner.kind not in ("tuple", "grid"):
        return False
    if inner.kind == "tuple":
        items = inner.parts
        is_column = set(inner.text[2:]) == {"," if is_turned else ";"} and any(map(dots.is_dots, items))
        first, last = (items[0], items[-1]) if is_column else (name, name)
        ends = (first.indices[-1], last.indices[-1]) if _is_entry(first, name) and _is_entry(last, name) else None
    else:
        run = inner.parts[0].parts[0]
        is_column = not is_turned and len(inner.parts) == len(inner.parts[0].parts) == 1 and run.kind == "stack"
        ends = (run.parts[2], run.parts[3]) if is_column and _is_entry(run.parts[0], name) else None
    if ends is None or ends[0].key != "1" or not ends[1].is_letter:
        return False
    scope.size_letters |= ends[1].letters
    _enter(scope, name, Declaration(scope.now, name.bold, rank=1, sizes=(ends[1], None)), anew=False)
    return True


def _is_entry(item: Tree, whole: Tree) -> bool:
    is_own = item.kind == "name" and item.text == whole.text and not item.bold and bool(item.lowered)
    return is_own and [index.key for index in item.indices[:-1]] == [index.key for index in whole.indices]


def declare_function(scope: Scope, name: Tree, codomain: Tree) -> None:
    scope.functions[name.text] = _element_of(scope, codomain.core) or Declaration(scope.now)


def declare_range(scope: Scope, name: Tree, first: Tree, last: Tree) -> None:
    """i = 1, …, n"""
    if name.is_letter and first.key == "1" and not dots.is_dots(last):
        scope.declarations[name.key] = Declaration(scope.now, rank=0, kind=Kind.INDEX, upto=last)


def declare_sign(scope: Scope, subjects: Sequence[Tree], comparisons: Sequence[str], others: Sequence[Tree]) -> bool:
    """σ > 0, x ≥ 0, 0 < p < 1 and A ≻ 0, as qualities. Say whether it was one of those."""
    shape = " ".join((*comparisons, *(other.key for other in others)))
    quality = {
        "> 0": Quality.POSITIVE,
        ">= 0": Quality.NONNEGATIVE,
        "≻ 0": Quality.POSITIVE_DEFINITE,
        "⪰ 0": Quality.POSITIVE_SEMIDEFINITE,
    }.get(shape.replace(r"\mathbf{0}", "0"), Quality.PROBABILITY if shape in ("< < 0 1", "<= <= 0 1") else None)
    names = [subject.parts[0] if subject.key.startswith(r"pow(\sigma") else subject for subject in subjects]
    if quality is None or not all(name.kind == "name" for name in names):
        return False
    for name in names:
        entry_for(scope, name).traits.add(quality)
    return True


def declare_law(scope: Scope, subjects: Sequence[Tree], law: Tree) -> None:
    mean, covariance = law.parts[1:] if laws.is_normal(law) else (None, None)
    for subject in gathered(subjects):
        variables = tuple(row.parts[0] for row in subject.parts) if subject.kind == "grid" else (subject,)
        for name in variables if all(variable.kind == "name" for variable in variables) else ():
            scope.laws.update(
                dict.fromkeys([*_keys(scope, name), name.text], Law(variables, mean, covariance, scope.now, law))
            )
    for factor in factors_of(covariance.core) if covariance else ():
        is_inverse = factor.kind == "pow" and factor.parts[1].key == "-1"
        named = factor.parts[0] if is_inverse else factor
        is_matrix = named.kind == "grid" or (named.kind == "name" and is_capital(named.text))
        if named.text != "I" and (named.kind != "name" or len(factors_of(covariance or factor)) < 3):
            describe(scope, named, Quality.POSITIVE_DEFINITE if is_matrix else Quality.POSITIVE)


def named_by(subject: Tree, trait: Trait | Quality) -> Tree:
    """Calling σ² a variance says that σ is positive, by custom."""
    is_square = subject.kind == "pow" and subject.parts[1].key == "2" and subject.parts[0].kind == "name"
    return subject.parts[0] if is_square and trait is Quality.POSITIVE else subject


def describe(
    scope: Scope, subject: Tree, trait: Trait | Quality, *, negated: bool = False, size: Tree | None = None
) -> None:
    subject = named_by(subject, trait)
    if subject.kind == "call" and trait is Trait.FUNCTION and subject.parts[0].text not in "pPqQ":
        scope.functions.setdefault(subject.parts[0].text, Declaration(scope.now))
    if subject.kind in ("call", "pow") and trait in (Trait.SPECIAL, Trait.VARIANCE) and subject.parts[0].kind == "name":
        subject = subject.parts[0]
    if subject.kind != "name":
        if isinstance(trait, Quality) and not negated and subject.kind in ("add", "mul", "grid"):
            scope.properties.append((trait, subject, scope.now))
        return
    if trait is Trait.FUNCTION:
        if scope.role(subject) is None and subject.text not in "pPqQ":
            scope.functions[subject.text] = Declaration(scope.now)
        return
    if trait in (Trait.MEAN, Trait.VARIANCE):
        trait = Trait.PARTICULAR
    if isinstance(trait, Trait):
        _note_fonts(scope, subject, _RANKS.get(trait))
    declared = entry_for(scope, subject)
    (declared.denied if negated else declared.traits).add(trait)
    if negated:
        declared.traits.discard(trait)
    elif isinstance(trait, Trait):
        _describe_shape(scope, declared, trait, size)


def _describe_shape(scope: Scope, declared: Declaration, trait: Trait, size: Tree | None) -> None:
    if trait in _KINDS and not declared.rank and declared.kind in (None, Kind.INTEGER):
        declared.kind = _KINDS[trait]
    rank = 2 if trait is Trait.IDENTITY else _RANKS.get(trait)
    if rank is None or (declared.firm and declared.moment.is_fresh(scope.now)):
        return
    if rank != declared.rank:
        declared.rank, declared.sizes, declared.firm = rank, (None, None), False
    declared.moment = scope.now
    sizes = _dimensions(size.core) if size and rank else []
    if sizes and len(sizes) <= rank and all(part.key != "1" for part in sizes):
        declared.sizes, declared.firm = (sizes[0], sizes[-1] if rank == 2 else None), True
        scope.size_letters |= frozenset().union(*(part.letters for part in sizes))


def name_moment(scope: Scope, value: Tree, trait: Trait, owner: Tree) -> None:
    """ "x has mean μ" defines μ, where x is a random variable with no other law."""
    if owner.kind != "name":
        return
    declared = scope.declaration(owner)
    is_random = declared is not None and Trait.RANDOM in declared.traits
    is_name = value.kind == "name" or (value.kind == "pow" and value.parts[0].kind == "name")
    if is_random and (owner.indices or not is_name):
        _state_moment(scope, owner, trait, value)
    elif is_random and owner.key not in scope.laws:
        if trait is Trait.MEAN:
            body = over("expectation", owner, over("list"), over("list"))
        else:
            body = over("function", over("list"), owner, text="variance")
        scope.define(Definition(value, Phrase.fixed(body), scope.now, {}))


def _state_moment(scope: Scope, owner: Tree, trait: Trait, value: Tree) -> None:
    law = scope.laws.get(owner.key)
    if law is None or not law.moment.is_fresh(scope.now):
        law = Law((owner,), None, None, scope.now)
    if law.named is None:
        law = replace(law, mean=value) if trait is Trait.MEAN else replace(law, covariance=value)
        scope.laws.update(dict.fromkeys([*_keys(scope, owner), owner.text], law))


def declare_moment(scope: Scope, quantity: Tree, value: Tree) -> None:
    """E[x] = m, Var(x) = v, and E[x²] = s or E[xxᵀ] = S once the mean is known."""
    is_mean = quantity.kind == "expectation" and not quantity.parts[2].parts
    is_spread = quantity.kind == "function" and quantity.text in ("variance", "covariance") and len(quantity.parts) == 2
    if not (is_mean or is_spread) or value.has("expectation", "reduction", "integral", "function"):
        return
    subject = quantity.parts[0 if is_mean else 1].core
    owner = next(iter(subject.names), None)
    if owner is None or owner.text in value.letters or any(scope.definitions_of(owner.text)):
        return
    law = scope.laws.get(owner.key)
    if subject.kind == "name":
        _state_moment(scope, owner, Trait.MEAN if is_mean else Trait.VARIANCE, value)
    elif is_mean and law and law.mean and subject.key in [square.key for square in _squares(owner)]:
        centred = over("add", value, over("neg", _squares(law.mean)[1]))
        _state_moment(scope, owner, Trait.VARIANCE, value if law.mean.key in ("0", r"\mathbf{0}") else centred)


def _squares(tree: Tree) -> list[Tree]:
    return [over("pow", tree, number(2)), mul_of([tree, over("transpose", tree)])]


def gathered(subjects: Sequence[Tree]) -> Sequence[Tree]:
    """What is said of x_1, …, x_n is said of each x_i."""
    is_run = any(map(dots.is_dots, subjects)) and subjects[-1].kind == "name" and len(subjects[-1].indices) == 1
    return [_general_member(subjects[-1])] if is_run else subjects


def _general_member(name: Tree) -> Tree:
    counter = over("list", letter("i"))
    return replace(name, parts=(counter, over("list")) if name.raised else (over("list"), counter))
