"""H(X | Y) and I(X; Y | Z), as sums of joint entropies that may be anything. Every chain rule follows from that."""

from __future__ import annotations

from derive.language.calculus import Arbitrary
from derive.language.expr import SCALAR, ZERO, Expr
from derive.reader.meaning.definitions import PROBABILITIES
from derive.reader.meaning.ranks import is_capital
from derive.reader.meaning.world import World
from derive.reader.syntax.tree import Tree

_SEPARATORS = {"H": ("", "|"), "I": (";", ";|")}  # apart from the commas


def looks_like_measure(call: Tree) -> bool:
    if call.kind != "call" or call.text.replace(",", "") not in _SEPARATORS.get(call.parts[0].key, ()):
        return False
    return all(part.kind == "name" and is_capital(part.text) for part in call.parts[1:])


def is_measure(world: World, call: Tree) -> bool:
    """H(X) alone could be any function, and beside a probability it stands for the note's own formula."""
    calls = [part for part in world.setting.parts if part.kind == "call"]
    if not looks_like_measure(call) or any(other.parts[0].text in PROBABILITIES for other in calls):
        return False
    is_plain = any(looks_like_measure(other) and other.text.strip(",") for other in calls)
    return is_plain and world.custom("H as entropy and I as mutual information")


def measure(call: Tree) -> Expr:
    groups: list[set[str]] = [set()]
    for sign, part in zip(f",{call.text}", call.parts[1:], strict=True):
        groups += [set()] * (sign != ",")
        groups[-1].add(part.key)
    given = groups.pop() if "|" in call.text else set()

    def entropy(variables: set[str]) -> Expr:
        return _joint(variables | given) - _joint(given)

    if len(groups) == 1:
        return entropy(groups[0])
    return entropy(groups[0]) + entropy(groups[1]) - entropy(groups[0] | groups[1])


def _joint(variables: set[str]) -> Expr:
    return Arbitrary(f"H_{{{','.join(sorted(variables))}}}", (ZERO,), SCALAR) if variables else ZERO
