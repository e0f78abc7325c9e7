"""Reading a formula as a function of one of its symbols, with the shapes that declarations and use give them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise

from derive.language.calculus import Arbitrary
from derive.language.expr import Expr, Statement, Symbol
from derive.language.matrices import FUNCTIONS
from derive.language.node import Node
from derive.reader.expressions import lines
from derive.reader.expressions.declaring import declaration
from derive.reader.expressions.lines import CannotRead, IllFormed
from derive.reader.meaning import facts, models, ranks
from derive.reader.meaning.scope import Scope
from derive.reader.meaning.world import World
from derive.reader.outline.letters import chains_of, roles_for
from derive.reader.outline.notes import scope_of
from derive.reader.prose.context import Context
from derive.reader.reading import Reading
from derive.reader.source.document import Document
from derive.reader.syntax.chains import Side
from derive.reader.syntax.lexeme import Lexeme, Lexemes, split
from derive.reader.syntax.phrase import Phrase
from derive.reader.syntax.spellings import ACCENTS, FONTS, LETTERS
from derive.reader.syntax.tree import Tree, over

# Capitals that are more often counts or constants than matrices.
_COUNTS = frozenset("CEFJKLMNTZ")
_ACTIVATIONS = (r"\sigma", "sigmoid", "relu", "softplus")
_OF_VECTORS = ("softmax", "total", "mean")
_NAME_COMMANDS = {*LETTERS, *FONTS, *ACCENTS, r"\in", r"\imath", r"\jmath"}


@dataclass(frozen=True)
class Function:
    """`name` is the LaTeX before the formula's =, if any. `conventions` say how doubtful notation was read."""

    body: Expr
    variable: Expr
    name: str | None
    assumptions: tuple[Statement, ...]
    conventions: tuple[str, ...]


def read_function(typed: str, variable: str, declarations: Sequence[str] = ()) -> Function:
    """`typed` is a formula, or `f(x) = formula`. Raises `CannotRead`, whose message names the part at fault."""
    scope = scope_of([_declaration(each) for each in declarations])
    with blaming("the formula"):
        formula, _ = lines.formula_of(typed)
        found, scope = chains_of(formula, scope)
        head, run = _named(lines.lexemes_of(formula, sorted(scope.words)))
        roles = roles_for(scope, found)
        body = Phrase.of(Side(run), roles)
    with blaming(f"the variable {quoted(variable)}"):
        by = Phrase.of(Side(lines.lexemes_of(lines.formula_of(variable)[0], sorted(scope.words))), roles)
        if by.side and any(lexeme.is_sign(",") for lexeme in by.side.lexemes):
            raise CannotRead("give one symbol, or call the entries x_1, x_2, … and give x")
        lines.first_meaning(by.read)
    if body.tree and by.tree and (space := _space_of_entries(scope, body.tree, by.tree)):
        return read_function(typed, variable, [*declarations, space])
    name = _name_of(Phrase.of(Side(head), roles).tree) if head else None

    def attempt(world: World) -> Function:
        value = world.value(body.read(world.reading))
        symbol = world.value(_as_typed_in(body.read(world.reading), by.read(world.reading)))
        for condition in scope.conditions:
            world.assume(facts.statement_of(world, condition))
        facts.assume_declared(world)
        _require_plain_names(value, symbol, *world.assumptions)
        notes = [*world.customs, *(doubt for doubt in world.doubts if "the note" not in doubt)]
        notes += filter(None, [world.reading.describe()])
        return Function(value, symbol, name, tuple(world.assumptions), tuple(dict.fromkeys(notes)))

    def mean(reading: Reading) -> Function:
        tree = body.read(reading)
        bodies = [known.body.tree for group in scope.definitions.values() for known in group if known.body.tree]
        shaped = [over("transpose", part, text="⊤") for each in (tree, *bodies) for part in _no_scalars(each)]
        setting = models.setting_of(scope, Context(), Phrase.fixed(tree), by, neighbours=tuple(shaped))
        return models.settle(setting, reading, attempt)

    with blaming("the formula"):
        return lines.first_meaning(mean)


@contextmanager
def blaming(part: str) -> Iterator[None]:
    try:
        yield
    except IllFormed as error:
        raise IllFormed(f"the shapes in {part} clash: {error}") from None
    except CannotRead as error:
        raise CannotRead(f"{part} cannot be read: {error}") from None


def quoted(typed: str) -> str:
    return f"`{typed if len(typed) <= 40 else typed[:39] + '…'}`"


def _named(lexemes: Lexemes) -> tuple[Lexemes, Lexemes]:
    """The name before an =, and the formula."""
    *heads, body = split(lexemes, Lexeme.is_relation)
    if not heads:
        return (), body
    is_name = bool(heads[0]) and heads[0][0].kind in ("name", "function") and len(heads) == 1
    is_name = is_name and not any(lexeme.kind == "sign" and lexeme.text != "'" for lexeme in heads[0])
    if not is_name or not any(lexeme.is_relation("=", ":=", "≡") for lexeme in lexemes):
        raise CannotRead("it is a relation; give one expression, or `f(x) = …`")
    return heads[0], body


def _name_of(head: Tree | None) -> str | None:
    name, *arguments = head.parts if head and head.kind == "call" else (head,)
    if not head or not name or any(part.kind != "name" for part in (name, *arguments) if part):
        return None
    listed = "".join(f"{sign} {part.key}" for sign, part in zip(" " + head.text, arguments, strict=False) if part)
    latex = name.key + (f"({listed.strip()})" if arguments else "")
    return latex if _is_plain(latex) else None


def _require_plain_names(*nodes: Node) -> None:
    """A subscript may hold any words, and names go into LaTeX that someone will compile."""
    symbols = [part for node in nodes for part in (*node.walk(), *node.free_symbols)]
    for name in sorted({part.name for part in symbols if isinstance(part, Symbol | Arbitrary)}):
        if not _is_plain(name):
            raise CannotRead(f"{quoted(name)} is not a name")


def _is_plain(name: str) -> bool:
    commands = set(re.findall(r"\\[A-Za-z]*", name))
    return commands <= _NAME_COMMANDS and bool(re.fullmatch(r"(?:[\w\\{}(),;|'*+ -]|\^(?!\^))+", name))


def _as_typed_in(body: Tree, variable: Tree) -> Tree:
    """`--wrt x` means the formula's x, be that bold or not."""
    return next((name for name in body.names if name.key == variable.key), variable)


def _space_of_entries(scope: Scope, body: Tree, variable: Tree) -> str | None:
    """A declaration of x, where the formula has only x_1 to x_k."""
    entries = [name.indices for name in body.names if name.text == variable.text]
    numbers = [int(own[0].key) for own in entries if len(own) == 1 and re.fullmatch("[1-9]", own[0].key)]
    if (
        not variable.is_letter
        or scope.declaration(variable)
        or len(numbers) < len(entries)
        or max(numbers, default=0) < 2
    ):
        return None
    return rf"{variable.key} \in \mathbb{{R}}^{{{max(numbers)}}}"


def _no_scalars(tree: Tree) -> Iterator[Tree]:
    """Parts that are vectors or matrices when a formula stands alone, though a note would need more evidence."""
    is_polynomial = any(part.kind == "pow" and re.fullmatch("[a-z]", part.parts[0].key) for part in tree.walk())
    for part in tree.walk():
        if part.kind == "mul":
            for factor, following in pairwise(part.parts):
                is_linear_map = _is_matrix_letter(factor) and not is_polynomial and _may_be_vector(following)
                yield from [factor, _argument(following)] * is_linear_map
                yield from [_argument(following)] * (factor.kind == "transpose" and following is part.parts[-1])
            yield from part.parts * ("⊙" in part.text)
        elif part.kind == "call" and part.parts[0].text == "vec":
            yield from part.parts[1:]
        elif part.kind == "bars" and (part.text == "‖" or _is_matrix_letter(part.parts[0])):
            yield _argument(part.parts[0])
        elif part.kind == "call" and (part.parts[0].text.lower() in _OF_VECTORS or _is_joint_density(part)):
            yield from map(_argument, part.parts[1:])
        elif part.kind == "function" and part.text == "trace":
            yield _argument(part.parts[-1].core)


def _may_be_vector(factor: Tree) -> bool:
    """As x is in Ax, and sin t is not in A sin t."""
    return (factor.kind in ("name", "group", "call") and factor.key != "T") or (
        factor.kind == "function" and factor.text == "tanh"
    )


def _argument(tree: Tree) -> Tree:
    """What gives its shape to a function that acts on each entry."""
    is_entrywise = (tree.kind == "function" and tree.text in FUNCTIONS) or (
        tree.kind == "call" and tree.parts[0].text.lower() in _ACTIVATIONS
    )
    return _argument(tree.parts[-1].core) if is_entrywise else tree


def _is_joint_density(call: Tree) -> bool:
    return call.parts[0].text in ("N", r"\mathcal{N}") and _is_matrix_letter(call.parts[-1])


def _is_matrix_letter(tree: Tree) -> bool:
    return tree.is_letter and ranks.is_capital(tree.text) and tree.text not in _COUNTS


def _declaration(typed: str) -> Document:
    with blaming(f"the declaration {quoted(typed)}"):
        return declaration(typed)
