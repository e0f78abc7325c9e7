"""Cut a formula into chains of relations, following its rows, commas, gaps and words."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile

from derive.caching import cached
from derive.reader.source.document import Span
from derive.reader.syntax.brackets import nest
from derive.reader.syntax.lexeme import Lexeme, Lexemes, spell, split

_COUNTERS = frozenset("ijklmnst")
_JOINING = ("+", "-", "·", "×", "*", "/", "⊙", "⊗")


@dataclass(frozen=True, eq=False)
class Side:
    """`uncertain` marks a side that may be cut short or run on, as where words or an unexplained break touch it."""

    lexemes: Lexemes
    uncertain: bool = False

    @cached
    def span(self) -> Span:
        return Span(min(lexeme.start for lexeme in self.lexemes), max(lexeme.end for lexeme in self.lexemes))

    @cached
    def spelling(self) -> str:
        return spell(self.lexemes)


@dataclass
class Chain:
    """Sides with a relation between each two. A side is None where it is missing, or is only dots or words.

    `before` and `after` are the bare items of a list that the chain ends or begins: `a, b ∈ ℝ` and `i = 1, …, n`.
    `lead` is the words in front of it, within the formula, and `tail` those that end the formula. `implied` says that
    an arrow leads to it. The first chain of a formula has its `asides`, which stand apart in brackets: (x > 0).
    """

    sides: list[Side | None]
    relations: list[Lexeme]
    before: list[Side] = field(default_factory=list)
    after: list[Side] = field(default_factory=list)
    lead: str = ""
    implied: bool = False
    row: int = 0
    tail: str = ""
    asides: list[list[Chain]] = field(default_factory=list)

    @property
    def comparisons(self) -> list[str]:
        return [relation.text for relation in self.relations]


@dataclass
class _Piece:
    """A run with no separator in it, and the separators in front of it."""

    lexemes: list[Lexeme]
    breaks: list[Lexeme]
    row: int
    uncertain: bool = False

    def follows(self, *signs: str) -> bool:
        return any(lexeme.is_sign(*signs) for lexeme in self.breaks)

    @property
    def words(self) -> str:
        return " ".join(lexeme.text for lexeme in self.breaks if lexeme.kind == "words" or lexeme.is_sign("∀"))

    @property
    def only_space_before(self) -> bool:
        return all(lexeme.is_sign("row", "&", "gap") for lexeme in self.breaks)

    @property
    def has_relation(self) -> bool:
        return any(lexeme.kind == "relation" for lexeme in self.lexemes)

    @property
    def is_open_ended(self) -> bool:
        last = self.lexemes[-1]
        return last.kind == "relation" or last.is_sign(*_JOINING)


def chains(lexemes: Sequence[Lexeme]) -> list[Chain]:
    stream = list(_with_dots_for_colons(list(_open_layouts(nest(lexemes)))))
    found = _chains(stream)
    for before, own, after in zip((None, *stream), stream, (*stream[1:], None), strict=False):
        stands_apart = all(near is None or _is_break(near) for near in (before, after))
        if found and stands_apart and own.kind == "bracket" and own.text in ("()", "[]"):
            found[0].asides.append(_chains(own.inside))
    return found


def _chains(lexemes: Sequence[Lexeme]) -> list[Chain]:
    *pieces, closing = _pieces(lexemes)
    found: list[Chain] = []
    for piece in _glue(pieces):
        chain = _chain(piece)
        if found and piece.follows(",") and not piece.follows("row") and not piece.words:
            previous = found[-1]
            if not previous.relations and previous.sides[0]:
                chain = replace(chain, before=[*previous.before, previous.sides[0]], lead=previous.lead)
                found.pop()
            elif not chain.relations and chain.sides[0] and _continues_list(previous, chain):
                previous.after.append(chain.sides[0])
                continue
        found.append(chain)
    return [*found[:-1], *(replace(last, tail=closing.words) for last in found[-1:])]


def _continues_list(previous: Chain, item: Chain) -> bool:
    last = previous.after[-1] if previous.after else previous.sides[-1]
    is_item = last is not None and (last.spelling.isdigit() or last.spelling == "…")
    return is_item or previous.comparisons == ["⊥"] or (item.sides[0] is not None and item.sides[0].spelling == "…")


def _open_layouts(lexemes: Sequence[Lexeme]) -> Iterator[Lexeme]:
    """A grid or a brace that holds equations, and is no one's value, only lays them out."""
    for before, lexeme in zip((None, *lexemes), lexemes, strict=False):
        is_value = before is not None and before.kind not in ("words", "implies") and not _is_break(before)
        is_layout = lexeme.kind == "cases" or (lexeme.kind == "grid" and not lexeme.text)
        if is_layout and not is_value and any(part.kind == "relation" for part in lexeme.inside):
            row = Lexeme("sign", "row", lexeme.start, lexeme.start)
            yield from (row, *_open_layouts(lexeme.inside), row)
        else:
            yield lexeme


def _with_dots_for_colons(lexemes: Sequence[Lexeme]) -> Iterator[Lexeme]:
    """i = 1 : n counts, as in code. In "for i = 1: x_i = 0", the colon only leads on."""
    for at, lexeme in enumerate(lexemes):
        is_after_a_start = lexeme.is_sign(":") and at > 2 and lexemes[at - 1].kind in ("number", "name")
        is_counting = is_after_a_start and lexemes[at - 2].is_relation("=", "∈") and lexemes[at - 3].text in _COUNTERS
        rest = list(takewhile(lambda own: not _is_break(own), lexemes[at + 1 :])) if is_counting else []
        has_step = any(own.is_sign(":") for own in lexemes[at + 1 + len(rest) :][:1]) if rest else False
        yield replace(lexeme, text="…") if rest and not (has_step or any(map(Lexeme.is_relation, rest))) else lexeme


def _is_break(lexeme: Lexeme) -> bool:
    return lexeme.kind in ("words", "implies") or lexeme.is_sign("row", "&", "gap", ",", ";", ":", ".", "∀")


def _pieces(lexemes: Sequence[Lexeme]) -> list[_Piece]:
    """The last piece is empty, and holds the formula's closing words."""
    pieces = [_Piece([], [], 0)]
    row = 0
    for at, lexeme in enumerate(lexemes):
        if _is_remark(lexemes, at):
            lexeme = replace(lexeme, kind="words", text=spell(lexeme.parts[0]) if lexeme.parts else lexeme.text)
        row += lexeme.is_sign("row")
        if _is_break(lexeme):
            if pieces[-1].lexemes:
                pieces.append(_Piece([], [], row))
            pieces[-1].breaks.append(lexeme)
        else:
            pieces[-1].lexemes.append(lexeme)
        pieces[-1].row = row
    return [*pieces, _Piece([], [], row)] if pieces[-1].lexemes else pieces


def _is_remark(lexemes: Sequence[Lexeme], at: int) -> bool:
    r"""Words in brackets, or one `\text` word with no operator on either side."""
    lexeme = lexemes[at]
    if lexeme.kind == "bracket":
        return bool(lexeme.inside) and lexeme.inside[0].kind == "words"
    if lexeme.kind != "name" or lexeme.style != "text" or len(lexeme.text) < 3:
        return False
    before, after = (lexemes[near] if 0 <= near < len(lexemes) else None for near in (at - 1, at + 1))
    used_before = before is not None and (before.kind in ("relation", "function") or before.kind == "sign")
    used_after = after is not None and after.kind in ("relation", "bracket", "sub", "sup", "sign")
    return not (before and used_before and not _is_break(before)) and not (
        after and used_after and not _is_break(after)
    )


def _glue(pieces: Sequence[_Piece]) -> list[_Piece]:
    """Join the pieces of one chain: rows that begin or end with an operator, with margin notes left out."""
    glued: list[_Piece] = []
    main: _Piece | None = None
    for piece, following in zip(pieces, (*pieces[1:], None), strict=False):
        last = glued[-1] if glued else None
        starts_with_relation = piece.lexemes[0].kind == "relation"
        if main and starts_with_relation and piece.follows("row") and not _is_arrow(piece):
            last = main
        if last and (starts_with_relation or _continues(last, piece, following)) and not _is_arrow(piece):
            if last.is_open_ended and starts_with_relation and last.lexemes[-1].kind == "relation":
                last.lexemes.pop()  # the sign is repeated after the break
            if piece.words and not piece.follows("row") and starts_with_relation:
                glued.append(piece)  # words are the left side
            else:
                last.lexemes += piece.lexemes
                last.uncertain |= not (starts_with_relation or _is_sure_join(last, piece))
            continue
        if last and last.lexemes[-1].is_sign(*_JOINING):
            last.uncertain = True
        is_within = piece.follows("row") and piece.follows("&") and following is not None and following.follows("row")
        if (
            last
            and piece.only_space_before
            and not piece.has_relation
            and (is_within or not _is_margin_note(piece, following))
        ):
            last.uncertain = True
            piece.uncertain |= is_within and last.has_relation
        glued.append(piece)
        if main is None or piece.follows("row") or not main.has_relation or _is_arrow(piece):
            main = piece
    return glued


def _is_arrow(piece: _Piece) -> bool:
    return any(lexeme.kind == "implies" for lexeme in piece.breaks)


def _is_sure_join(last: _Piece, piece: _Piece) -> bool:
    before = last.lexemes[-len(piece.lexemes) - 1]
    return before.kind == "relation" or before.is_sign(*_JOINING) or piece.lexemes[0].is_sign(*_JOINING)


def _continues(last: _Piece, piece: _Piece, following: _Piece | None) -> bool:
    if not piece.only_space_before:
        return False
    if last.is_open_ended:
        return True
    if piece.lexemes[0].is_sign("-"):
        return not _heads_chain(piece, following) or (piece.follows("gap") and piece.follows("row"))
    if piece.lexemes[0].is_sign(*_JOINING):
        return True
    is_indented = piece.follows("row") and piece.breaks[-1].is_sign("gap")
    is_operator = last.lexemes[0].kind == "function" and all(part.kind == "sub" for part in last.lexemes[1:])
    return is_operator or (is_indented and not _heads_chain(piece, following) and not _is_margin_note(piece, None))


def _heads_chain(piece: _Piece, following: _Piece | None) -> bool:
    if piece.has_relation:
        return True
    return following is not None and following.lexemes[0].kind == "relation" and not following.follows("row")


def _is_margin_note(piece: _Piece, following: _Piece | None) -> bool:
    is_number = len(piece.lexemes) == 1 and piece.lexemes[0].kind == "bracket"
    heads_next = following is not None and following.lexemes[0].kind == "relation"
    return (is_number and not piece.follows("row")) or heads_next or piece.lexemes[0].text == "…"


def _chain(piece: _Piece) -> Chain:
    runs = split(piece.lexemes, Lexeme.is_relation)
    runs = [run[0].inside if len(run) == 1 and run[0].kind == "group" else run for run in runs]  # \boxed{…}
    sides = [Side(run, piece.uncertain) if run and not all(part.is_sign("?") for part in run) else None for run in runs]
    relations = [lexeme for lexeme in piece.lexemes if lexeme.kind == "relation"]
    # `a = … = b` hides steps, and is the one link a = b.
    for at in reversed(range(1, len(sides) - 1)):
        if (side := sides[at]) and side.spelling == "…":
            del sides[at], relations[at]
    after: list[Side] = []
    if [own.text for own in relations] in (["="], ["∈"]) and (listing := _range_without_commas(*runs)):
        (sides[1], *after), relations = listing, [replace(relations[0], text="=")]
    return Chain(sides, relations, after=after, lead=piece.words, implied=_is_arrow(piece), row=piece.row)


def _range_without_commas(counter: Lexemes, values: Lexemes, *others: Lexemes) -> list[Side]:
    """i = 1..n, as if it were i = 1, …, n."""
    is_range = len(values) > 2 and values[0].kind in ("number", "name") and values[1].is_sign("…") and not others
    if not (is_range and len(counter) == 1 and counter[0].text in _COUNTERS):
        return []
    return [Side(values[:1]), Side(values[1:2]), Side(values[2:])]
