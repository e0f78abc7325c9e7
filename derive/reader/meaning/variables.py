"""The random variables that a probability speaks of, going by its tree alone."""

from __future__ import annotations

from derive.reader.meaning.definitions import PROBABILITIES
from derive.reader.syntax import dots
from derive.reader.syntax.times import time_of
from derive.reader.syntax.tree import Tree, over


def is_divergence(name: Tree) -> bool:
    return "KL" in name.key.replace(",", "")


def is_probability(tree: Tree) -> bool:
    return tree.kind == "call" and tree.parts[0].text in PROBABILITIES and not is_action_value(tree)


def is_action_chance(tree: Tree) -> bool:
    """As π(a | s) is."""
    return tree.kind == "call" and tree.parts[0].text.startswith(r"\pi") and "|" in tree.text


def is_action_value(call: Tree) -> bool:
    """Q(s, a) and q_π(s, a) are no densities."""
    name, *arguments = call.parts
    is_of_state = call.text == "," and [part.text[:1].lower() for part in arguments][:1] == ["s"]
    return name.text.lower().removesuffix("^*") == "q" and "|" not in call.text and (is_of_state or r"\pi" in name.key)


def law_letter(name: Tree) -> str:
    return {"P": "p", r"\mathbb{P}": "p", "Q": "q"}.get(name.text, name.text)


def split(call: Tree) -> tuple[list[Tree], list[Tree]]:
    """What is asked, and what is given. A parameter after a semicolon is given."""
    arguments = [part.core for part in call.parts[1:]]
    for at, argument in enumerate(arguments):
        if dots.is_dots(argument):  # they stand for what lies between their neighbours
            arguments[at] = over("list", *arguments[max(0, at - 1) : at + 2])
    cut = next((at + 1 for at, sign in enumerate(call.text) if sign in "|;"), len(arguments))
    return arguments[:cut], arguments[cut:]


def parameters_of(call: Tree) -> tuple[Tree, ...]:
    return tuple(part.core for part in call.parts[call.text.index(";") + 2 :]) if ";" in call.text else ()


def variable_and_value(event: Tree) -> tuple[Tree, Tree] | None:
    if event.kind == "pow" and event.parts[0].kind == "name" and event.parts[1].key == "2":
        event = event.parts[0]  # σ² names the same parameter as σ
    named, value = event.parts if event.kind == "relation" and event.text == "=" else (event, event)
    return (named, value) if named.kind == "name" else None


def name_of(variable: Tree) -> str:
    """The same for a variable X and its value x."""
    return variable.text.lower() + variable.key[len(variable.text) :]


def run_of(event: Tree) -> tuple[Tree, Tree, Tree] | None:
    """A member, and the first and last index, of x_{1:t}, of x_1, …, x_t, and of x_t alone."""
    ends = [event.parts[0], event.parts[-1]] if event.kind == "list" and len(event.parts) == 3 else [event]
    found = [pair[0] for end in ends if (pair := variable_and_value(end)) and name_of(pair[0]) == name_of(pair[1])]
    if len(found) < len(ends) or any(len(name.indices) != 1 for name in found):
        return None
    if len({(name.text.lower(), len(name.raised)) for name in found}) > 1:
        return None
    first, last = found[0].indices[0], found[-1].indices[0]
    if first.kind == "span" and len(found) == 1:
        first, last = first.parts
    if any(end.has("label", "span") for end in (first, last)):
        return None
    is_falling = len(found) > 1 and time_of(last).precedes(time_of(first))
    return (found[0], last, first) if is_falling else (found[0], first, last)


def is_long_run(event: Tree) -> bool:
    return (event.kind == "list" or event.has("span")) and run_of(event) is not None
