"""The independences that a note states: in words, with ⊥, or by factorising a joint density."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from derive.language.independence import Independence, Names, of_chain, of_mutual
from derive.reader.meaning import variables
from derive.reader.meaning.indices import INDEX_LETTERS
from derive.reader.meaning.origins import Origin
from derive.reader.meaning.scope import Scope, Tie
from derive.reader.meaning.variables import name_of
from derive.reader.outline.declarations import REMEMBERED
from derive.reader.syntax.times import time_of
from derive.reader.syntax.tree import Tree, factors_of


def with_tie(scope: Scope, tie: Tie | None) -> Scope:
    return replace(scope, ties=(tie, *scope.ties)[:REMEMBERED]) if tie else scope


def _names(trees: Sequence[Tree]) -> Names:
    return frozenset(map(name_of, trees))


def _listed(trees: Sequence[Tree]) -> str:
    return ", ".join(tree.key for tree in trees)


def _members(trees: Sequence[Tree]) -> list[Tree]:
    """Brackets round several variables, or round a sequence, only gather them."""
    return [part for tree in trees for part in (tree.core.parts if tree.core.kind in ("tuple", "set") else [tree.core])]


def _family(trees: Sequence[Tree]) -> str | None:
    """The letter of x_i, or of x_1, …, x_n."""
    names = [tree for tree in trees if tree.kind != "dots"]
    if not names or any(name.kind != "name" or len(name.indices) != 1 or name.text != names[0].text for name in names):
        return None
    is_open = len(names) < len(trees) or (len(names) == 1 and names[0].indices[0].text in INDEX_LETTERS)
    is_bounded = len(names) < len(trees) and trees[-1].kind != "dots" and not trees[-1].indices[0].letters
    return names[0].text.lower() if is_open and not is_bounded else None


def apart(first: Sequence[Tree], second: Sequence[Tree], given: Sequence[Tree], origin: Origin) -> Tie | None:
    """Each of several subjects is independent of the others on its own, unless brackets gather them."""
    subjects = [_names(_members([subject])) for subject in first]
    first, second, given = map(_members, (first, second, given))
    everything = [*first, *second, *given]
    if not (first and second and _are_distinct(everything)):
        return None
    words = f"{_listed(first)} independent of {_listed(second)}" + (f" given {_listed(given)}" if given else "")
    return Tie("p", origin, words, tuple(Independence(own, _names(second), _names(given)) for own in subjects))


def mutual(subjects: Sequence[Tree], given: Sequence[Tree], origin: Origin) -> Tie | None:
    subjects, given = _members(subjects), _members(given)
    condition = f" given {_listed(given)}" if given else ""
    if not _are_distinct(given):
        return None
    if stem := _family(subjects):
        return Tie(
            "p", origin, f"the members of {subjects[0].text} independent{condition}", (), stem, given=_names(given)
        )
    if len(subjects) < 2 or not _are_distinct([*subjects, *given]):
        return None
    said = of_mutual([_names([subject]) for subject in subjects], _names(given))
    return Tie("p", origin, f"{_listed(subjects)} independent{condition}", tuple(said))


def chain(links: Sequence[Tree], origin: Origin) -> Tie | None:
    """With no links, of whichever sequence a step is about."""
    if not links:
        return Tie("", origin, "the Markov property", family="", is_chain=True)
    if stem := _family(_members(links)):
        return Tie("p", origin, f"{_members(links)[0].text} a Markov chain", family=stem, is_chain=True)
    if len(links) < 3 or not _are_distinct(_members(links)):
        return None
    words = f"{' → '.join(_listed(_members([link])) for link in links)} a Markov chain"
    return Tie("p", origin, words, tuple(of_chain([_names(_members([link])) for link in links])))


def _are_distinct(trees: Sequence[Tree]) -> bool:
    return all(tree.kind == "name" and not tree.has("span") for tree in trees) and len(_names(trees)) == len(trees)


def _halves(call: Tree) -> tuple[list[Tree], list[Tree]]:
    asked, given = variables.split(call)
    return asked, [event for event in given if event not in variables.parameters_of(call)]


def _variables(events: Sequence[Tree]) -> list[Tree] | None:
    """None unless each stands for any value of its variable."""
    found = [pair[0] for event in events if (pair := variables.variable_and_value(event)) and _is_general(*pair)]
    return found if len(found) == len(events) and _are_distinct(found) else None


def _is_general(variable: Tree, value: Tree) -> bool:
    return value.kind == "name" and name_of(variable) == name_of(value)


def of_equation(left: Tree, right: Tree, origin: Origin) -> Tie | None:
    """p(x | y, z) = p(x | z), or a joint density as a product with one factor for each variable."""
    factors = [factor.core for factor in factors_of(right.core)]
    calls = [left.core, *factors]
    if not all(map(variables.is_probability, calls)) or len({variables.law_letter(c.parts[0]) for c in calls}) > 1:
        return None
    law, (asked, given) = variables.law_letter(left.core.parts[0]), _halves(left.core)
    if len(factors) == 1 and (stem := _forgetting(asked, given, _halves(factors[0]))):
        return Tie(law, origin, f"{stem} a Markov chain", family=stem, is_chain=True)
    lists = [_variables(half) for call in calls for half in _halves(call)]
    if None in lists or not _are_distinct([*(lists[0] or ()), *(lists[1] or ())]):
        return None
    whole, known, *rest = (_names(own or ()) for own in lists)
    waiting, earlier = list(zip(rest[::2], rest[1::2], strict=True)), known
    said = []
    while step := next((pair for pair in waiting if pair[1] <= earlier and pair[0] <= whole - earlier), None):
        said += [Independence(step[0], earlier - step[1], step[1])] * (step[1] < earlier)
        earlier |= step[0]
        waiting.remove(step)
    is_whole = not waiting and earlier == whole | known
    return (
        Tie(law, origin, f"the factors of {law}({_listed(lists[0] or ())})", tuple(said)) if is_whole and said else None
    )


def _forgetting(asked: list[Tree], given: list[Tree], other: tuple[list[Tree], list[Tree]]) -> str | None:
    """The letter of a sequence whose next member, given all before it, depends only on the last."""
    runs = [run for event in (*asked, *other[0], *other[1], *given) if (run := variables.run_of(event))]
    if (
        [len(asked), *map(len, other)] != [1, 1, 1]
        or len(runs) != 3 + len(given)
        or not any(map(variables.is_long_run, given))
    ):
        return None
    now, again, last = (time_of(run[2]) for run in runs[:3])
    is_step = bool(now.base) and now == again == last._replace(shift=last.shift + 1)
    ends = [time_of(end) for run in runs[3:] for end in run[1:]]
    is_whole_past = last in ends and any(not end.base and end.shift < 2 for end in ends)
    stems = {run[0].text.lower() for run in runs}
    return stems.pop() if is_step and is_whole_past and len(stems) == 1 else None
