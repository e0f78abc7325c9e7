"""A result's goals as one program that needs nothing but SymPy."""

from __future__ import annotations

import ast
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import cast

from derive.bridge import CannotTranslate
from derive.bridge.writer import Writer
from derive.language.build import norm
from derive.language.definitions import AnyNode, Definition
from derive.language.expr import ONE, Inverse, Mul, Statement, Symbol, Transpose
from derive.language.printing import text, to_unicode
from derive.language.statements import Property, Quality
from derive.rederiving.checks import LOCALS, check, replaced
from derive.rederiving.declaring import as_property, built_in, declarations, root_of
from derive.rederiving.goals import Goal, elementary
from derive.rederiving.layout import assigned, comment, fitted, indented
from derive.rederiving.sizes import choose_sizes
from derive.writing import MARK

NOTICE = f"# {MARK} all`, which will write it again: make your changes in a copy."

DERIVATION = "# ---- The derivation ----"


@dataclass(frozen=True)
class Script:
    source: str
    sizes: Mapping[Symbol, int]
    sizes_in_words: str


def write_script(title: str, goals: Sequence[Goal], named: Sequence[Definition] = ()) -> Script:
    """Raises `CannotTranslate` where there is no check for some goal."""
    goals = [each for goal in goals for each in elementary(goal)]
    if not goals:
        raise CannotTranslate("nothing is claimed")
    writer = Writer(choose_sizes(goals), [*LOCALS, *_tools()])
    qualities = built_in(goals)
    declared = {Property(quality, symbol) for symbol, quality in qualities.items()}
    if all(goal.is_rational and not goal.is_inequality for goal in goals):  # then no sign matters, and L Lᵀ is dearer
        qualities |= dict.fromkeys(_definite(qualities), Quality.SYMMETRIC)
    checks = []
    given: tuple[Statement, ...] = ()
    for goal in goals:
        if goal.assumptions != given:
            given = goal.assumptions
            checks.append(comment(f"From here on, given: {'; '.join(map(text, given)) or 'nothing'}."))
        claim = _with_squares(_with_names(goal.claim, named), _definite(qualities))
        undeclared = [each for each in goal.assumptions if as_property(each) not in declared]
        checks.append("\n".join([comment(text(goal.claim)), *check(Goal(claim, goal.assumptions), undeclared, writer)]))
    definitions = [_definition(*each) for each in writer.definitions.items()]
    body = _paragraphs("\n".join(declarations(writer, qualities)), *definitions, *checks, 'print("SymPy agrees.")')
    source = _paragraphs(_heading(title), "import sympy as sp", *_tools_for(body), DERIVATION, body) + "\n"
    in_words = ", ".join(f"{text(size)} = {value}" for size, value in writer.sizes.items() if size in writer.symbols)
    return Script(source, writer.sizes, in_words)


def _paragraphs(*blocks: str) -> str:
    return "\n\n".join(filter(None, blocks))


def _heading(title: str) -> str:
    words = re.sub(r"\$([^$]+)\$", lambda math: to_unicode(math[1]), title)
    string = json.dumps(f"{words}, re-derived by SymPy.", ensure_ascii=False)  # whose escapes are also Python's
    return f'{NOTICE}\n""{string}""'


def _definite(qualities: Mapping[Symbol, Quality]) -> list[Symbol]:
    return [symbol for symbol, quality in qualities.items() if quality is Quality.POSITIVE_DEFINITE]


def _with_squares(tree: AnyNode, definite: Sequence[Symbol]) -> AnyNode:
    """With K = L Lᵀ, vᵀKv is written ‖Lᵀv‖², whose sign SymPy can see. Likewise for the inverse of K."""
    tree = tree.map(lambda child: _with_squares(child, definite))
    match tree:
        case Mul((*before, Transpose(v), middle, same)) if same == v and v.shape[1] == ONE:
            for symbol in definite:
                if middle in (symbol, Inverse(symbol)) and all(factor.is_scalar for factor in before):
                    root = root_of(symbol).T if middle == symbol else root_of(symbol).inv()
                    return cast(AnyNode, Mul((*before, norm(root * v) ** 2)))
    return tree


def _with_names(claim: Statement, named: Sequence[Definition]) -> Statement:
    for definition in named:
        if definition.body.children:
            claim = replaced(claim, definition.body, definition(*definition.parameters))
    return claim


def _definition(definition: Definition, source: str) -> str:
    if not definition.parameters:
        return f"{comment(text(definition))}\n{assigned(*source.split(' = ', 1))}"
    head, value = source.split("\n    return ")
    return "\n".join([comment(text(definition)), head, *indented([fitted("return ", value)])])


@cache
def _tools() -> dict[str, str]:
    """The source of each function of the two toolkits. They are read and not imported, as that would load SymPy."""
    found = {}
    for package in ("derive.bridge", __package__):
        source = files(package).joinpath("toolkit.py").read_text("utf-8")
        for node in ast.parse(source).body:
            if isinstance(node, ast.FunctionDef):
                found[node.name] = "\n".join(source.splitlines()[node.lineno - 1 : node.end_lineno])
    return found


def _tools_for(source: str) -> list[str]:
    """The tools that the source calls, and those that they call."""
    needed: set[str] = set()
    waiting = [source]
    while waiting:
        names = {node.id for node in ast.walk(ast.parse(waiting.pop())) if isinstance(node, ast.Name)}
        waiting += [_tools()[name] for name in names & _tools().keys() - needed]
        needed |= names
    return [tool for name, tool in _tools().items() if name in needed]
