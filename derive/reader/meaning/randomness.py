"""Which letters of a link are random, and the laws that the note gives them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, product
from typing import cast

from derive.language.statements import Quality
from derive.reader.meaning import definitions, variables
from derive.reader.meaning.origins import Origin
from derive.reader.meaning.recurrences import is_recurrence
from derive.reader.meaning.scope import Law, Scope, pattern_of, without_hat
from derive.reader.meaning.steadiness import is_in_doubt, looks_constant, may_be_drawn
from derive.reader.meaning.world import World
from derive.reader.prose.cues import Cue
from derive.reader.prose.lexicon import Trait
from derive.reader.syntax.times import time_of
from derive.reader.syntax.tree import Tree, bound_letters, letter, over

_MOMENTS = frozenset({r"\mu", r"\sigma", r"\Sigma"})


def is_moment(tree: Tree) -> bool:
    is_spread = tree.kind == "function" and tree.text in ("variance", "covariance")
    return tree.kind == "expectation" or is_spread


def _parts(tree: Tree, *, inside: bool, within: bool = False) -> Iterator[Tree]:
    """The names that stand inside an expectation, or those that stand outside all."""
    if tree.kind == "name" and within == inside:
        yield tree
    for part in tree.parts[:1] if tree.kind == "expectation" else tree.parts:
        yield from _parts(part, inside=inside, within=within or is_moment(tree))


def _averaged(world: World) -> list[Tree]:
    return [name for side in world.setting.trees for name in _parts(side, inside=True)]


def is_reserved(world: World, name: Tree) -> bool:
    """Whether this is the identity or Euler's number. Inside a mean, I is as often an indicator, and e an error."""
    parts, stem = world.setting.parts, name.text
    if stem not in ("I", "e") or any(index.key in world.bindings for index in name.indices):
        return False
    if not any(other.key == name.key for other in _averaged(world)):
        return True
    if stem == "e":
        return not name.indices and any(part.kind == "pow" and part.parts[0].key == "e" for part in parts)
    has_matrices = any(part.kind == "transpose" or part.bold for part in parts)
    return has_matrices or not (name.indices or world.scope.unread_words(name, Trait.DESCRIBED, Trait.NAMED))


def _averaged_in(scope: Scope, stem: str) -> list[Tree]:
    bodies = (known.body.tree for known in scope.definitions_of(stem))
    return [name for body in bodies if body for name in _parts(body, inside=True)]


def _calls_of_moments(world: World) -> list[Tree]:
    return [
        part for part in world.setting.parts if part.kind == "call" and _averaged_in(world.scope, part.parts[0].text)
    ]


def _inside_definitions(world: World) -> frozenset[str]:
    """The letters that come to stand inside a mean when a definition is unfolded, as X does in H(X) and in μ."""
    scope = world.scope
    names = [name for stem in scope.reached_letters(*world.setting.trees) for name in _averaged_in(scope, stem)]
    return scope.reached_letters(*names, *(part for call in _calls_of_moments(world) for part in call.parts[1:]))


def _is_iterate(world: World, name: Tree) -> bool:
    return any(map(is_recurrence, world.scope.definitions_of(name.text)))


def _is_one_member(world: World, name: Tree) -> bool:
    """That x_t stands outside every mean says nothing of x_{t+1}, nor of the noise in the steps between."""
    inside = (other for other in _averaged(world) if other.text == name.text)
    is_summed = not name.letters.isdisjoint(frozenset().union(*map(bound_letters, world.setting.parts)))
    return (
        bool(name.indices)
        and not is_summed
        and (_is_iterate(world, name) or any(other.indices and other.key != name.key for other in inside))
    )


def is_known_member(world: World, name: Tree) -> bool:
    """A step from an iterate is taken given that iterate. In X₁ + 𝔼[X₂], nothing sets X₁ apart."""
    is_outside = any(known.key == name.key for known in world.setting.memory.get("known members", ()))
    return is_outside and world.custom(f"{name.key} not random", contested=not _is_iterate(world, name))


def found_random(world: World) -> frozenset[str]:
    """The letters that the link has been read with as random; none if it never asked."""
    return frozenset(world.setting.memory.get("random", [()])[0])


def random_letters(world: World) -> frozenset[str]:
    """A letter inside a mean is random, unless the note calls it constant or it also stands outside.

    The second is only a custom, and confirms nothing unless the letter looks like a constant.
    """
    scope, sides, memory = world.scope, world.setting.trees, world.setting.memory
    if "random" not in memory:
        inside = scope.reached_letters(*_averaged(world))
        if not any(map(is_moment, world.setting.parts)):  # as in a claim about a distribution
            inside = world.setting.letters & scope.laws.keys()
        inside |= (hidden := _inside_definitions(world))
        traits = {stem: {*_traits(scope, letter(stem)), *_traits(scope, letter(stem, letter("i")))} for stem in inside}
        said = {stem for stem in inside if law_of(world, letter(stem)) or Trait.RANDOM in traits[stem]}
        stated = [
            law.named or over("list", *filter(None, (law.mean, law.covariance)))
            for stem in said
            if (law := law_of(world, letter(stem)))
        ]
        fixed = {stem for stem in inside if Trait.CONSTANT in traits[stem]}.union(*(law.letters for law in stated))
        fixed |= _constant_members(world, inside) | _always_given(world)
        outside = [name for side in sides for name in _parts(side, inside=False) if name.text in inside - said - fixed]
        arguments = {id(name) for call in _calls_of_moments(world) for name in call.names}
        outside = [name for name in outside if id(name) not in arguments]
        memory["known members"] = [name for name in outside if _is_one_member(world, name)]
        outside = [name for name in outside if name not in memory["known members"]]
        drawn = [name for name in _averaged(world) if name.text in _MOMENTS - said and may_be_drawn(world, name)]
        memory["maybe drawn"], outside = drawn, outside + drawn
        fixed |= _MOMENTS | {name.text for name in outside}
        fixed |= {"I", "e"} - {name.text for name in _averaged(world) if not is_reserved(world, name)}
        behind = (scope.reached_letters(*outside) - hidden - fixed - said) & inside
        outside += map(letter, sorted(behind))
        fixed |= behind
        # Where the note calls some symbols random, one that it gives a set, or never averages alone, may not be.
        means = [scope.reached_letters(*_parts(part, inside=True)) for part in world.setting.parts if is_moment(part)]
        if said:
            is_never_alone = all(letters & said for letters in means)
            declared = ((name, scope.declaration(name)) for name in map(letter, sorted(inside - said - fixed)))
            plain = [name for name, own in declared if own and (is_never_alone or own.firm)]
            memory["only inside"] = [name for name in plain if not definitions.find(scope, name)]
            outside += memory["only inside"]
            fixed |= {name.text for name in outside}
        heads = {part.parts[0].text for part in world.setting.parts if part.kind == "call"}
        fixed |= {name for name in heads if name == without_hat(name)} if inside - fixed - heads or said else set()
        memory["random"] = frozenset(said | (inside - fixed)), outside, bool(said)
    random, outside, is_said = memory["random"]
    counters = frozenset().union(*map(bound_letters, world.setting.parts))
    for name in outside:
        is_variable = name.key in (*world.bindings, *counters, r"\pi", r"\infty") or is_reserved(world, name)
        if is_variable or _has_formula(scope, name) or world.knows("kind", name.key):
            continue
        is_contested = (
            not random
            or not looks_constant(world, name, memory["random"][0], is_said=is_said)
            or is_in_doubt(world, name, memory["random"][0] - {name.text})
            or name in (*memory.get("only inside", ()), *memory["maybe drawn"])
            or bool(scope.unread_words(name, Trait.DESCRIBED, *([] if is_said else [Trait.NAMED])))
        )
        if not world.custom(f"{name.key} not random", contested=is_contested):
            random |= {name.text}
    return cast(frozenset[str], random)


def _always_given(world: World) -> set[str]:
    """As π, θ and s are, where each mean is under π_θ(· | s)."""
    means = [part for part in world.setting.parts if is_moment(part)]
    laws = [[own for own in mean.parts[mean.kind == "expectation"].walk() if own.kind == "call"] for mean in means]
    known = [[own for law in each for own in (law.parts[0], *variables.split(law)[1])] for each in laws]
    given = [{own.text for own in each} | {name for own in each[:1] for name in own.letters} for each in known]
    asked = {name for each in laws for law in each for own in variables.split(law)[0] for name in own.letters}
    drawn = (own.parts[0] for own in world.setting.parts if own.kind == "relation" and own.text == "~")
    return set.intersection(*given).difference(asked, *(own.letters for own in drawn)) if given else set()


def _constant_members(world: World, inside: frozenset[str]) -> set[str]:
    """The letters of which each member in the link and its formulas is called constant, as α₁ and α₂ may be."""
    scope = world.scope
    formulas = filter(None, (known.body.tree for stem in inside for known in scope.definitions_of(stem)))
    names = [name for tree in (*world.setting.trees, *formulas) for name in tree.names if name.text in inside]
    return {name.text for name in names} - {own.text for own in names if Trait.CONSTANT not in _traits(scope, own)}


def _has_formula(scope: Scope, name: Tree) -> bool:
    found = definitions.find(scope, name)
    return found is not None and found[0].body.tree is not None


def _traits(scope: Scope, name: Tree) -> Iterable[Trait | Quality]:
    declared = scope.declaration(name)
    if declared is None:
        return ()
    elsewhere = declared.guesses.get(Trait.CONSTANT)
    is_constant = elsewhere is not None and not (elsewhere.is_guess or scope.was_narrowed(name, Cue.STEADY))
    return (*declared.traits, *[Trait.CONSTANT] * is_constant)


def law_of(world: World, name: Tree) -> Law | None:
    keys = (name.key, pattern_of(name), name.text + "_.", name.text + "^.")
    law = next((world.scope.laws[key] for key in keys if key in world.scope.laws), None)
    if law and not law.origin.reaches(world.scope.now):
        return (
            law
            if "random" in world.setting.memory and world.instead(f"the law of {name.text} from another passage")
            else None
        )
    return law


def is_drawn(world: World, stem: str) -> bool:
    """Whether the note says that the letter, or the members of its family, are random."""
    traits = (*_traits(world.scope, letter(stem)), *_traits(world.scope, letter(stem, letter("i"))))
    return Trait.RANDOM in traits or law_of(world, letter(stem)) is not None


def are_apart(world: World, one: Tree, other: Tree) -> bool:
    """Whether the note states that the two, or the members of their families, are independent."""
    if _parted_at(world, one, other) is None:
        return False
    is_of_family = one.text == other.text and (Trait.INDEPENDENT, one.key, other.key) not in world.scope.relations
    if is_of_family and one.key != other.key and _may_coincide(world.scope, one, other):
        return world.custom(f"{one.key} and {other.key} different members", contested=True)
    return True


def _may_coincide(scope: Scope, one: Tree, other: Tree) -> bool:
    """X_i may be X_j, unless the note keeps i from j. It is never X_{i+1}."""
    # Two entries of one member, as x_{i1} and x_{i2} or x_{11} and x_{12} are, need not be independent.
    is_entry = any(len(index.key) > 1 and index.key.isdigit() for name in (one, other) for index in name.indices)
    is_said = all((said := scope.declaration(name)) and Trait.INDEPENDENT in said.traits for name in (one, other))
    if is_entry or len(one.indices) != len(other.indices) or (len(one.indices) > 1 and not is_said):
        return True
    stated = (known for known in (*scope.conditions, *scope.bounds) if known.origin.is_stated(scope.now))
    apart = [{tree.key for tree in known.trees} for known in stated if known.comparison in ("!=", "<", ">")]
    for own, theirs in zip(one.indices, other.indices, strict=True):
        is_shifted = own.key != theirs.key and time_of(own).base == time_of(theirs).base
        if is_shifted or {own.key, theirs.key} in apart:
            return False
    return True


def are_jointly_apart(world: World, groups: Sequence[Sequence[Tree]]) -> bool:
    """Of groups that are independent pair by pair. Z may be independent of X, and of Y, and still be their product."""
    found = [
        [_parted_at(world, one, other) for one, other in product(first, second)]
        for first, second in combinations(groups, 2)
    ]
    is_one_sentence = len({origin and origin.sentence for origins in found for origin in origins}) <= 1
    return is_one_sentence and all(len({origin and origin.place for origin in origins}) == 1 for origins in found)


def _parted_at(world: World, one: Tree, other: Tree) -> Origin | None:
    pairs = product((one.key, one.text), (other.key, other.text))
    found = (world.scope.relations.get((Trait.INDEPENDENT, *pair)) for pair in pairs)
    return next((origin for origin in found if origin and origin.is_stated(world.scope.now)), None)
