"""The passages of a note, which are where its facts live."""

from __future__ import annotations

from derive.reader.meaning.origins import EVERYWHERE, Passage

_RESULTS = ("theorem", "thm", "lemma", "lem", "proposition", "prop", "corollary", "cor", "claim", "定理", "引理")
_ASSUMPTIONS = ("assumption", "assump", "hypothesis")
_PROOFS = ("proof", "证明")
_EXAMPLES = ("example", "exercise", "case", "例")


class Structure:
    """The passages that are open, outermost first. A proof stands inside its theorem."""

    def __init__(self, *, is_lasting: bool) -> None:
        self._is_lasting = is_lasting
        self._sections = [(0, EVERYWHERE if is_lasting else Passage(EVERYWHERE))]
        self._blocks: list[tuple[str, str, Passage]] = []
        self._last_theorem: Passage | None = None

    @property
    def here(self) -> Passage:
        return self._blocks[-1][2] if self._blocks else self._sections[-1][1]

    @property
    def theorem(self) -> tuple[Passage | None, bool]:
        """The theorem that is being stated or proved, and whether this is its proof."""
        for _, name, passage in reversed(self._blocks):
            if name in _RESULTS + _PROOFS:
                return (passage.parent, True) if name in _PROOFS else (passage, False)
        return None, False

    @property
    def is_assumption(self) -> bool:
        return any(name in _ASSUMPTIONS for _, name, _ in self._blocks)

    @property
    def is_formal(self) -> bool:
        theorem, is_proof = self.theorem
        return self.is_assumption or (theorem is not None and not is_proof)

    @property
    def is_enclosed(self) -> bool:
        """Whether this is a theorem or a proof with a marked end. One that has only a label may be over already."""
        return any(kind == "begin" and name in _RESULTS + _PROOFS for kind, name, _ in self._blocks)

    @property
    def is_item(self) -> bool:
        return any(kind == "item" for kind, _, _ in self._blocks)

    def heading(self, level: int) -> None:
        self._blocks, self._last_theorem = [], None
        self._sections = [section for section in self._sections if section[0] < level] or self._sections[:1]
        if not self._is_lasting:
            self._sections.append((level, Passage(self.here)))

    def edge(self, kind: str, name: str) -> None:
        """An item lasts until the next one or a plain paragraph, and a label until the next label."""
        name, kinds = name.rstrip("*"), [block[0] for block in self._blocks]
        if kind == "end" and (named := [at for at, block in enumerate(self._blocks) if block[:2] == ("begin", name)]):
            del self._blocks[named[-1] :]
        elif kind == "label" and "label" in kinds and not (name == "case" and self.theorem[1] and len(kinds) == 1):
            del self._blocks[len(kinds) - 1 - kinds[::-1].index("label") if name == "case" else kinds.index("label") :]
        elif kinds[-1:] == ["item"] and (kind == "item" or (kind in ("paragraph", "label") and "begin" not in kinds)):
            self._blocks.pop()
        if kind in ("begin", "item", "label") and name != "document" and not self._is_lasting and len(kinds) < 20:
            parent = self._last_theorem if name in _PROOFS and self._last_theorem else self.here
            self._blocks.append((kind, name, Passage(parent, keeps=name in _RESULTS + _PROOFS + _EXAMPLES)))
            self._last_theorem = self.here if name in _RESULTS else None if name in _PROOFS else self._last_theorem
