"""Matrices and lists of cases, written as rows and columns."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from derive.reader.reading import Reading, Unreadable
from derive.reader.syntax import dots
from derive.reader.syntax.lexeme import Lexeme, Lexemes, split
from derive.reader.syntax.tree import Tree, over

Parse = Callable[[Sequence[Lexeme]], Tree]
_OTHERWISE = ("otherwise", "else", "其他", "其它", "否则")


def _rows(lexeme: Lexeme) -> list[Lexemes]:
    return [row for row in split(lexeme.inside, lambda part: part.is_sign("row")) if row]


def _trimmed(cell: Lexemes) -> Lexemes:
    while cell and cell[-1].is_sign(",", ".", ";", "gap"):
        cell = cell[:-1]
    return cell


def grid(lexeme: Lexeme, parse: Parse, reading: Reading) -> Tree:
    rows = [
        [parse(_trimmed(cell)) for cell in split(row, lambda part: part.is_sign("&")) if cell] for row in _rows(lexeme)
    ]
    if not rows or not all(rows):
        raise Unreadable("the matrix has an empty row")
    if lexeme.style == "array" and lexeme.text == "()" and [len(row) for row in rows] == [1, 1]:
        is_counted = all(
            part.kind in ("name", "number", "add", "neg", "list", "group") for row in rows for part in row[0].walk()
        )
        if is_counted and not any(name.indices or name.bold for row in rows for name in row[0].names):
            if not reading.instead("two entries in round brackets being a column, not a binomial coefficient"):
                return over("function", over("list"), rows[0][0], rows[1][0], text="binomial")
    tree = matrix(rows)
    return over("function", over("list"), tree, text="det") if lexeme.text == "||" else tree


def matrix(rows: Sequence[Sequence[Tree]]) -> Tree:
    lines = [over("dots") if all(map(dots.is_dots, row)) else _line(row) for row in rows]
    if not any(map(dots.is_dots, lines)):
        return over("grid", *lines)
    run = dots.find_run([line.parts[0] if len(line.parts) == 1 else _one_row(line) for line in lines])
    return over("grid", *(over("list", line) for line in (*run.before, run.stack(), *run.after)))


def _one_row(line: Tree) -> Tree:
    return line if dots.is_dots(line) else over("grid", line)


def _line(cells: Sequence[Tree]) -> Tree:
    if not any(map(dots.is_dots, cells)):
        return over("list", *cells)
    run = dots.find_run(cells)
    across = over("stack", over("transpose", run.body), run.counter, run.first, run.last)
    return over("list", *run.before, over("transpose", across), *run.after)


def cases(lexeme: Lexeme, parse: Parse, items: Parse) -> Tree:
    branches = []
    for row in _rows(lexeme):
        row = row[1:] if row[0].is_sign("&") else row
        cut = next(
            (at for at, part in enumerate(row) if part.is_sign("&", ",", "gap") or part.kind == "words"), len(row)
        )
        rest = [part for part in row[cut:] if not part.is_sign("&", ".", "gap")]
        is_last = any(word in part.text.lower() for part in rest for word in _OTHERWISE)
        conditions = () if is_last else items(rest).parts
        if not is_last and not (conditions and all(part.kind == "relation" for part in conditions)):
            raise Unreadable("a case has no condition in symbols")
        branches.append(over("list", parse(row[:cut]), *conditions))
    if not branches:
        raise Unreadable("the list of cases is empty")
    return over("cases", *branches)
