"""The scope after each thing that a note declares: x ∈ ℝⁿ, σ > 0, x ∼ N(μ, Σ), "A is symmetric"."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from derive.language.expr import Kind
from derive.language.statements import Quality
from derive.reader.meaning import laws, moments
from derive.reader.meaning.indices import INDEX_LETTERS
from derive.reader.meaning.limits import is_whole_space
from derive.reader.meaning.measures import measure_of
from derive.reader.meaning.origins import Origin
from derive.reader.meaning.ranks import is_capital
from derive.reader.meaning.scope import SPECIAL, Declaration, Definition, Law, Scope, pattern_of
from derive.reader.outline import spaces
from derive.reader.outline.signs import is_barred
from derive.reader.prose.affirming import Doubt
from derive.reader.prose.lexicon import REGULARITIES, Trait
from derive.reader.syntax.phrase import Phrase
from derive.reader.syntax.tree import Tree, factors_of, mul_of, number, over

_RANKS = {Trait.SCALAR: 0, Trait.VECTOR: 1, Trait.ROW: 1, Trait.MATRIX: 2, Trait.SQUARE: 2, Trait.IDENTITY: 2}
_KINDS = {Trait.INTEGER: Kind.INTEGER, Trait.SIZE: Kind.SIZE}
_SIGNS = {
    "> 0": Quality.POSITIVE,
    ">= 0": Quality.NONNEGATIVE,
    "≻ 0": Quality.POSITIVE_DEFINITE,
    "⪰ 0": Quality.POSITIVE_SEMIDEFINITE,
    "< < 0 1": Quality.PROBABILITY,
    "<= <= 0 1": Quality.PROBABILITY,
}
_OPEN_ENDS = {">": (Trait.ABOVE_ZERO,), "≻": (Trait.DEFINITE,), "<": (Trait.ABOVE_ZERO, Trait.BELOW_ONE)}
REMEMBERED = 12


def _keys(scope: Scope, name: Tree) -> list[str]:
    """A declaration of x_i is also one of x_j, but one of μ_x is not one of μ_y."""
    stem = f"{{{name.text}}}" if not name.bold and pattern_of(name) in scope.two_fonts else name.text
    own = stem + name.key[len(name.text) :]
    counts = name.indices and all(
        index.is_letter and index.text in INDEX_LETTERS and index.text.islower() for index in name.indices
    )
    is_diagonal = len({index.key for index in name.indices}) < len(name.indices)
    return [pattern_of(name, stem), own] if counts and not is_diagonal else [own]


def _known(scope: Scope, name: Tree) -> Declaration:
    found = next(filter(None, map(scope.declarations.get, reversed(_keys(scope, name)))), None)
    return found or Declaration(scope.now, name.bold)


def _put(scope: Scope, name: Tree, declared: Declaration) -> Scope:
    if name.indices and scope.now.sentence:
        scope.now.sentence.members.append(name)
    sizes = scope.size_letters.union(*(size.letters for size in declared.sizes if size))
    return replace(
        scope, declarations={**scope.declarations, **dict.fromkeys(_keys(scope, name), declared)}, size_letters=sizes
    )


def with_definition(scope: Scope, definition: Definition) -> Scope:
    stem = definition.name.text if definition.name.kind == "name" else definition.name.key
    found, head = (definition, *scope.definitions.get(stem, ()))[:REMEMBERED], definition.head
    # A formula for x̄ may well be the usual one, so `signs` has it judged instead.
    is_taken = head.kind == "name" and not (is_barred(head) or (definition.weak and head.is_letter))
    taken = scope.taken | {pattern_of(head)} if is_taken else scope.taken
    return replace(scope, definitions={**scope.definitions, stem: found}, taken=taken)


def related(scope: Scope, kind: Trait, names: Iterable[Tree], others: Sequence[Tree], origin: Origin) -> Scope:
    pairs = {(kind, name.key, other.key) for name in names for other in others}
    if kind is Trait.INDEPENDENT:  # of x_i, it is said of the family
        pairs |= {
            (kind, name.text, other.text) for name in names for other in others if name.key == other.key != name.text
        }
        pairs = {pair for pair in pairs if pair[1] != pair[2] or len(others) == 1}
        pairs |= {(kind, other, name) for _, name, other in pairs}
    return replace(scope, relations={**scope.relations, **dict.fromkeys(pairs, origin)})


def _with_fonts(scope: Scope, name: Tree, rank: int | None) -> Scope:
    """Bold and plain forms of a letter are two symbols once the note gives them different shapes."""
    old = scope.declarations.get(name.key)
    if (
        not old
        or old.bold == name.bold
        or not old.origin.reaches(scope.now)
        or old.rank is None
        or rank in (None, old.rank)
    ):
        return scope
    if rank is None or (rank > old.rank) != name.bold:
        return scope
    plain = (
        {f"{{{name.text}}}" + name.key[len(name.text) :]: old, name.key: Declaration(scope.now, True)}
        if name.bold
        else {}
    )
    return replace(scope, declarations={**scope.declarations, **plain}, two_fonts=scope.two_fonts | {pattern_of(name)})


def _afresh(scope: Scope, name: Tree) -> Scope:
    """Without the values that the name had before this sentence, or the law that it had before the last claim."""
    now, square = scope.now, over("pow", name, number(2)).key
    kept = tuple(
        known
        for known in scope.definitions.get(name.text, ())
        if known.head.key != name.key or known.origin.shares_sentence(now)
    )
    lasting = {key: law for key, law in scope.laws.items() if key != name.key or law.origin.turn == now.turn}
    definitions = {**scope.definitions, name.text: kept, square: ()}
    used, taken = scope.used - {name.text}, scope.taken - {pattern_of(name)}
    return replace(scope, definitions=definitions, laws=lasting, used=used, taken=taken)


def enter(scope: Scope, name: Tree, new: Declaration, *, anew: bool = False) -> Scope:
    """Declaring `anew`, as with "let", or with another shape, drops what was said of the name for earlier claims."""
    scope, now = _with_fonts(scope, name, new.rank), scope.now
    old = _known(scope, name)
    anew |= old.rank not in (None, new.rank) or not old.origin.reaches(now)
    kept = {trait: said for trait, said in old.traits.items() if not anew or (said.turn == now.turn and not old.firm)}
    new = replace(
        new, bold=name.bold, traits={**kept, **new.traits}, denied=old.denied if kept or not anew else frozenset()
    )
    return _put(_afresh(scope, name) if anew else scope, name, new)


def declare(scope: Scope, subjects: Sequence[Tree], space: Tree, origin: Origin, *, anew: bool) -> Scope:
    """`subjects` ∈ `space`. A shape holds for the passage, and a quality only where `origin` does."""
    declared, members = spaces.element_of(origin, space.core), spaces.gathered(subjects)
    if declared and members and members[0] not in subjects:
        declared = replace(declared, count=subjects[-1].indices[0])
    for subject in members:
        is_on_a_sphere = declared and Quality.SYMMETRIC in declared.traits and not is_capital(subject.text)
        if declared is None or is_on_a_sphere:  # such as GL(n)
            scope = describe(scope, subject, Trait.DESCRIBED, scope.now)
        elif subject.kind == "call":
            scope = declare_function(scope, subject.parts[0], space)
        elif subject.kind == "name":
            scope = enter(scope, subject, replace(declared, origin=scope.now), anew=anew)
    return scope


def declare_function(scope: Scope, name: Tree, codomain: Tree | None = None, domain: Tree | None = None) -> Scope:
    """It is marked where the note gives it a domain other than a whole ℝⁿ."""
    declared = (codomain and spaces.element_of(scope.now, codomain.core)) or Declaration(scope.now)
    if domain and not is_whole_space(domain):
        declared = replace(declared, traits={**declared.traits, Trait.SUBSET: scope.now})
    if argument := domain and spaces.element_of(scope.now, domain.core):
        declared = replace(declared, takes=argument.rank or 0)
    return replace(scope, functions={**scope.functions, name.text: declared})


def declare_sign(scope: Scope, subjects: Sequence[Tree], bound: Sequence[str], origin: Origin) -> Scope | None:
    """σ > 0, x ≥ 0, 0 < p < 1 and A ≻ 0, as qualities; None for any other `bound`, which is signs and then limits."""
    quality = _SIGNS.get(" ".join(bound).replace(r"\mathbf{0}", "0"))
    names = [subject.parts[0] if subject.key.startswith(r"pow(\sigma") else subject for subject in subjects]
    if quality is None or not all(name.kind == "name" for name in names):
        return None
    for name in names:
        scope = describe(scope, name, quality, origin)
        for end in _OPEN_ENDS.get(bound[0], ()):
            scope = describe(scope, name, end, origin)
    return scope


def with_law(scope: Scope, name: Tree, law: Law) -> Scope:
    return replace(scope, laws={**scope.laws, **dict.fromkeys([*_keys(scope, name), name.text], law)})


def declare_law(scope: Scope, subjects: Sequence[Tree], law: Tree) -> Scope:
    mean, covariance = law.parts[1:] if laws.is_normal(law) else (None, None)
    for subject in spaces.gathered(subjects):
        variables = tuple(row.parts[0] for row in subject.parts) if subject.kind == "grid" else (subject,)
        for name in variables if all(variable.kind == "name" for variable in variables) else ():
            old = scope.laws.get(name.key)
            # Two laws with no claim between them are for different cases or members.
            is_mixed = (
                old is not None
                and old.named is not None
                and old.named.key != law.key
                and old.origin.turn == scope.now.turn
                and old.origin.reaches(scope.now)
                and laws.is_modelled(old.named)
            )
            scope = with_law(
                scope,
                name,
                Law(
                    variables, mean, covariance, replace(scope.now, doubt=Doubt.LIMITED) if is_mixed else scope.now, law
                ),
            )
    for factor in factors_of(covariance.core) if covariance else ():
        named = factor.parts[0] if factor.kind == "pow" and factor.parts[1].key == "-1" else factor
        is_matrix = named.kind == "grid" or (named.kind == "name" and is_capital(named.text))
        if named.text != "I" and (named.kind != "name" or len(factors_of(covariance or factor)) < 3):
            scope = describe(scope, named, Quality.POSITIVE_DEFINITE if is_matrix else Quality.POSITIVE, scope.now)
    return scope


def _regular(scope: Scope, subject: Tree, trait: Trait, constant: Tree | None, origin: Origin) -> Scope:
    """Where ∇f is Lipschitz, f is smooth."""
    if subject.kind == "derivative" and trait is Trait.LIPSCHITZ:
        subject, trait = subject.parts[0].core, Trait.SMOOTH
    name = subject.parts[0] if subject.kind == "call" else subject
    is_plain = name.is_letter and (name is subject or all(part.is_letter for part in subject.parts[1:]))
    if not is_plain or (constant is None and trait is not Trait.CONVEX):
        return scope
    scope = scope if scope.role(name) else declare_function(scope, name)
    if constant and constant.is_letter and trait is not Trait.CONVEX and not scope.role(constant):
        scope = describe(scope, constant, Quality.NONNEGATIVE, origin)  # and so L(a − b) is a product
    return replace(scope, regularities={**scope.regularities, (name.text, trait): (constant, origin)})


def describe(
    scope: Scope,
    subject: Tree,
    trait: Trait | Quality,
    origin: Origin,
    *,
    negated: bool = False,
    size: Tree | None = None,
    anew: bool = False,
) -> Scope:
    if (
        subject.kind == "pow"
        and subject.parts[0].kind == "name"
        and subject.parts[1].key == "2"
        and trait in (Quality.POSITIVE, Trait.MAY_BE_ZERO, Trait.ABOVE_ZERO)
    ):
        subject = subject.parts[0]  # calling σ² a variance says that σ is positive, by custom
    if isinstance(trait, Trait) and trait in REGULARITIES:
        return _regular(scope, subject, trait, size, replace(origin, is_guess=True) if negated else origin)
    if subject.kind == "call" and trait in (
        Trait.FUNCTION,
        Trait.SIGMOID,
        Trait.LAW,
        Trait.UNNORMALISED,
        Trait.DESCRIBED,
        Trait.NAMED,
        Trait.IDENTIFIED,
    ):
        subject = subject.parts[0]
    if subject.kind == "call" and trait in (Trait.MATRIX, Trait.SQUARE, Trait.VECTOR) and not negated:
        shaped = Declaration(scope.now, rank=1 if trait is Trait.VECTOR else 2)
        known = scope.functions.get(subject.parts[0].text)
        if (known is None or known.rank is None) and all(part.is_letter for part in subject.parts):
            scope = replace(scope, functions={**scope.functions, subject.parts[0].text: shaped})
    if trait is Trait.UNIT:  # a vector is then orthonormal, and a matrix is not
        is_matrix = subject.kind == "name" and (is_capital(subject.text) or _known(scope, subject).rank == 2)
        trait = Trait.DESCRIBED if is_matrix else Quality.ORTHONORMAL
    if subject.kind != "name":
        is_property = isinstance(trait, Quality) and not negated and subject.kind in ("add", "mul", "grid")
        found = ((trait, subject, origin),) if is_property and isinstance(trait, Quality) else ()
        return replace(scope, properties=(*found, *scope.properties)[:REMEMBERED])
    if trait is Trait.PERPENDICULAR:  # of a matrix, its quality says all; of a vector, to what is not read
        is_modelled = is_capital(subject.text) and Quality.ORTHONORMAL in _known(scope, subject).traits
        return scope if is_modelled else describe(scope, subject, Trait.DESCRIBED, origin)
    if trait is Trait.FUNCTION:
        return declare_function(scope, subject) if scope.role(subject) is None and subject.text not in "pPqQ" else scope
    rank = (
        _RANKS.get(trait)
        if isinstance(trait, Trait) and not negated and (trait is not Trait.SQUARE or is_capital(subject.text))
        else None
    )
    scope = _with_fonts(scope, subject, rank)
    old, now = _known(scope, subject), scope.now
    # Of a matrix, "real" tells of its entries, whichever of the two words comes first.
    is_same_sentence = old.origin.shares_sentence(now) and old.rank is not None and rank is not None
    if is_same_sentence and old.rank and trait is Trait.SCALAR:
        return scope
    old = replace(old, firm=False) if is_same_sentence and rank and Trait.SCALAR in old.traits else old
    traits = {
        known: said for known, said in old.traits.items() if not (anew and known in SPECIAL and said.turn < now.turn)
    }
    if negated:
        traits.pop(trait, None)
    elif not ((origin.is_guess or origin.doubt) and trait in traits and traits[trait].is_stated(now)):
        traits[trait] = origin
    if trait in (Trait.MEAN, Trait.VARIANCE):
        traits[Trait.NAMED] = origin
    new = replace(old, traits=traits, denied=old.denied | {trait} if negated else old.denied - {trait})
    if not old.origin.reaches(now) and old.rank is None:
        new = replace(new, origin=now)
    if trait in _KINDS and not (negated or origin.is_guess or old.rank) and old.kind in (None, Kind.INTEGER):
        new = replace(new, kind=_KINDS[trait], origin=now)
    if rank is not None and not (old.firm and old.origin.reaches(now) and not (anew and old.origin.turn < now.turn)):
        sizes = spaces.dimensions(size.core) if size and rank else []
        is_sized = bool(sizes) and len(sizes) <= rank and all(part.key != "1" for part in sizes)
        stated = (sizes[0], sizes[-1] if rank == 2 else None) if is_sized else (None, None)
        new = replace(
            new, origin=now, rank=rank, sizes=stated, firm=is_sized or (trait is Trait.SCALAR and not origin.is_guess)
        )
    return _put(scope, subject, new)


def name_moment(scope: Scope, value: Tree, trait: Trait, owner: Tree) -> Scope:
    """ "x has mean μ" defines μ, where x is a random variable with no other law."""
    declared = scope.declaration(owner) if owner.kind == "name" else None
    if declared is None or Trait.RANDOM not in declared.traits:
        return scope
    if owner.indices or not (value.kind == "name" or (value.kind == "pow" and value.parts[0].kind == "name")):
        return _state_moment(scope, owner, trait, value)
    mean, spread = (
        over("expectation", owner, over("list"), over("list")),
        over("function", over("list"), owner, text="variance"),
    )
    definition = Definition(value, Phrase.fixed(mean if trait is Trait.MEAN else spread), scope.now, {})
    return scope if owner.key in scope.laws else with_definition(scope, definition)


def _state_moment(scope: Scope, owner: Tree, trait: Trait, value: Tree) -> Scope:
    law = scope.laws.get(owner.key)
    if law is None or not law.origin.reaches(scope.now):
        law = Law((owner,), None, None, scope.now)
    if scope.now.doubt > law.origin.doubt:
        law = replace(law, origin=scope.now)
    return (
        scope
        if law.named
        else with_law(scope, owner, replace(law, mean=value) if trait is Trait.MEAN else replace(law, covariance=value))
    )


def declare_moment(scope: Scope, quantity: Tree, value: Tree) -> Scope | None:
    """E[x] = m, Var(x) = v, and E[x²] = s or E[xxᵀ] = S once the mean is known. None if it was said already."""
    is_gradient = value.core.kind == "derivative" and value.core.text == "∇"  # of a stochastic one, given the past
    is_mean = quantity.kind == "expectation" and (is_gradient or not quantity.parts[2].parts)
    is_spread = quantity.kind == "function" and quantity.text in ("variance", "covariance") and len(quantity.parts) == 2
    is_plain = not value.has("expectation", "reduction", "integral", "function") and (
        is_gradient or not value.has("derivative")
    )
    if not ((is_mean or is_spread) and is_plain):
        return None
    subject = quantity.parts[0 if is_mean else 1].core
    owner = next(iter(subject.names), None)
    if owner is None or owner.text in value.letters or any(scope.definitions_of(owner.text)):
        return None
    whole = scope.laws.get(owner.text)
    if whole and whole.named and whole.origin.reaches(scope.now) and f"{owner.text}_." in scope.laws and owner.lowered:
        return None
    law = scope.laws.get(owner.key)
    law = law if law and law.origin.reaches(scope.now) else Law((owner,), None, None, scope.now)
    measure = measure_of(quantity.parts[1 if is_mean else 0].parts, subject.letters)
    if measure and law.measure not in ("", measure):
        return None
    if measure:
        law = replace(law, measure=measure)
        scope = with_law(scope, owner, law)
    if law.named or (law.mean if is_mean and subject.kind == "name" else law.covariance):
        return None
    if subject.kind == "name" and is_mean and is_gradient:
        under = moments.spelling_of(quantity.parts[1].parts, quantity.parts[2].parts)
        return with_law(scope, owner, replace(law, mean=value, under=under))
    if subject.kind == "name":
        return _state_moment(scope, owner, Trait.MEAN if is_mean else Trait.VARIANCE, value)
    if not (is_mean and law.mean and subject.key in [square.key for square in _squares(owner)]):
        return None
    centred = over("add", value, over("neg", _squares(law.mean)[1]))
    return _state_moment(scope, owner, Trait.VARIANCE, value if law.mean.key in ("0", r"\mathbf{0}") else centred)


def _squares(tree: Tree) -> list[Tree]:
    return [over("pow", tree, number(2)), mul_of([tree, over("transpose", tree)])]
