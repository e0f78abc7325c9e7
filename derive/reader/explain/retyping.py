"""The source text of a side, and how a part of it is typed anew."""

from __future__ import annotations

from collections.abc import Sequence

from derive.reader.syntax.chains import Side
from derive.reader.syntax.lexeme import Lexeme
from derive.reader.syntax.tree import Tree, terms_of

Change = tuple[int, int, str]
Placed = Tree | Lexeme


class Typist:
    """`others` are the trees that the side is compared with; their symbols and terms are the raw material."""

    def __init__(
        self, source: str, side: Side, tree: Tree | None, others: Sequence[Tree], shaped: set[str], sizes: set[str]
    ) -> None:
        self.source = source
        self.side = side
        self.tree = tree
        self.others = others
        self.shaped = shaped
        self.sizes = sorted(sizes | (frozenset().union(*(tree.letters for tree in others)) & set("nmkdNKLD")))
        self.parts = [part for part in tree.walk() if self._is_placed(part)] if tree else []
        self.indices = {id(index) for name in self.parts if name.kind == "name" for index in name.indices}

    def _is_placed(self, part: Tree) -> bool:
        return self.side.span.start <= part.start < part.end <= self.side.span.end

    def _text(self, part: Placed) -> str:
        return self.source[part.start : part.end]

    def _changed(self, changes: Sequence[Change]) -> str:
        text, at = "", self.side.span.start
        for start, end, new in sorted(changes):
            for piece in (self.source[at:start], new):
                # A letter straight after a command would lengthen its name.
                ends_in_command = text[-1:].isalpha() and text.rpartition("\\")[2].isalpha() and "\\" in text
                text += " " * (ends_in_command and piece[:1].isalpha()) + piece
            at = max(at, end)
        rest = self.source[at : self.side.span.end]
        gap = " " * (text.rpartition("\\")[2].isalpha() and "\\" in text and rest[:1].isalpha())
        return (text + gap + rest).strip()

    def _of(self, *kinds: str) -> list[Tree]:
        return [part for part in self.parts if part.kind in kinds and id(part) not in self.indices]

    def _all_terms(self) -> list[Tree]:
        """The side's own terms, and those of each sum within it, without their signs."""
        sums = [self.tree, *self._of("add")] if self.tree else []
        terms = [term.parts[0] if term.kind == "neg" else term for total in sums for term in terms_of(total)]
        return [term for term in terms if self._is_placed(term) and id(term) not in self.indices]

    def _operands(self) -> list[Tree]:
        """What a function could be applied to: the side, and each name, call or half of a fraction in it."""
        barred = {id(part.parts[0]) for part in self._of("call")}
        barred |= {
            id(inner)
            for part in self._of("list", "call")
            for each in part.parts[part.kind == "call" :]
            for inner in each.walk()
        }
        halves = [half.core for part in self._of("div") for half in part.parts]
        found = [*filter(None, [self.tree]), *halves, *self._of("call", "name", "div")]
        found += [part for part in self._of("group") if self.source[part.end - 1] in ")]"]
        return [part for part in found if part.letters and self._is_placed(part) and id(part) not in barred]

    def _enclosed(self, part: Tree) -> str:
        return f"({self._text(part)})" if part.kind in ("add", "neg") else self._text(part)

    def _operator(self, applied: Tree) -> str:
        return self.source[applied.start : applied.parts[0].start].strip() + " "

    def _scaled(self, factor: str) -> list[Change]:
        start, end = self.side.span
        if any(lexeme.is_sign("+", "-") for lexeme in self.side.lexemes[1:]):
            return [(start, start, factor + r"\left("), (end, end, r"\right)")]
        if self.source[start] == "-":
            return [(start, start + 1, factor[1:] if factor[0] == "-" else "-" + factor)]
        return [(start, start, factor)]

    def _like(self, part: Tree, new: str) -> str:
        """The replacement, in braces where the part had them or stands alone in a script."""
        is_script = self.source[part.start - 1] in "^_" and len(new) > 1
        return f"{{{new}}}" if is_script or self._text(part).startswith("{") else new

    def _vocabulary(self) -> dict[str, str]:
        """The names in sight, each as the author typed it."""
        trees = [tree for tree in (self.tree, *self.others) if tree]
        indices = {id(index) for tree in trees for name in tree.names for index in name.indices}
        heads = {id(part.parts[0]) for tree in trees for part in tree.walk() if part.kind == "call"}
        names = [name for tree in trees for name in tree.names if name.end and id(name) not in indices | heads]
        return {
            name.key: self._text(name) for name in names if self._text(name).count("{") == self._text(name).count("}")
        }
