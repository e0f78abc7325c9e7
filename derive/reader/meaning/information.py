"""H(X | Y) and I(X; Y | Z): on their own, and as the sums that they stand for beside a probability."""

from __future__ import annotations

from derive.language.expr import Expr
from derive.language.independence import Independence
from derive.language.information import Information, as_statement
from derive.reader.meaning import networks
from derive.reader.meaning.ranks import is_capital
from derive.reader.meaning.variables import is_probability, name_of
from derive.reader.meaning.world import World
from derive.reader.prose.cues import Cue
from derive.reader.reading import Unreadable
from derive.reader.syntax.tree import Tree

# Apart from the commas.
_SEPARATORS = {"H": ("", "|"), "I": (";", ";|"), r"\mathbb{H}": ("", "|"), r"\mathbb{I}": (";", ";|")}
AS_MEASURES = "H as entropy and I as mutual information"


def looks_like_measure(call: Tree) -> bool:
    if call.kind != "call" or call.text.replace(",", "") not in _SEPARATORS.get(call.parts[0].key, ()):
        return False
    are_laws = {part.text for part in call.parts[1:]} <= {"P", "Q"}  # H(P, Q) is a cross-entropy
    return not are_laws and all(part.kind == "name" and is_capital(part.text) for part in call.parts[1:])


def is_measure(world: World, call: Tree) -> bool:
    """H(X) alone could be any function."""
    calls = [part for part in world.setting.parts if part.kind == "call"]
    if not looks_like_measure(call) or any(map(is_probability, calls)):
        return False
    is_plain = any(looks_like_measure(other) and other.text.strip(",") for other in calls)
    about = [] if Cue.SHANNON.name in world.scope.conventions else [call.parts[0]]
    return (is_plain or Cue.ENTROPY.name in world.scope.conventions) and world.custom(AS_MEASURES, *about)


def groups_of(call: Tree) -> tuple[list[Tree], list[Tree], list[Tree]]:
    """The two lists that it is between, which for an entropy are one, and what is given."""
    groups: list[list[Tree]] = [[]]
    for sign, part in zip(f",{call.text}", call.parts[1:], strict=True):
        groups += [[]] * (sign != ",")
        groups[-1].append(part)
    given = groups.pop() if "|" in call.text else []
    return groups[0], groups[-1], given


def take_as_discrete(world: World) -> None:
    is_continuous = Cue.DIFFERENTIAL_ENTROPY.name in world.scope.conventions
    if not world.custom("discrete variables", contested=is_continuous):
        raise Unreadable("a differential entropy is not read")


def measure(world: World, call: Tree) -> Expr:
    names = [name for part in world.setting.parts if looks_like_measure(part) for name in part.parts[1:]]
    if any(not name.letters.isdisjoint(world.bindings) or name.has("span") for name in (*names, *call.parts[1:])):
        raise Unreadable("the entropy of a variable that changes from term to term is not read")
    if world.knows("inequality"):
        take_as_discrete(world)
    spelt = {name_of(name): name.key for name in names}
    for independence in sorted(networks.stated(world, "p", names), key=lambda each: [*map(sorted, each)]):
        renamed = (frozenset(spelt.get(name, name[:1].upper() + name[1:]) for name in own) for own in independence)
        world.assume(as_statement(Independence(*renamed)))
    first, second, given = (tuple(name.key for name in group) for group in groups_of(call))
    return Information(first, second, given)
