"""Python identifiers for symbols and definitions. They hold only ASCII letters, digits and underscores."""

from __future__ import annotations

import builtins
import keyword
import re
from collections.abc import Hashable, Iterable


class Names:
    def __init__(self, reserved: Iterable[str] = ()) -> None:
        self._taken = {"sp", *dir(builtins), *keyword.kwlist, *reserved}
        self._given: dict[Hashable, str] = {}

    def of(self, owner: Hashable, *spellings: str) -> str:
        """The same name whenever the same owner asks: the first of the LaTeX `spellings` that is free."""
        if owner not in self._given:
            wanted = [_identifier(spelling) for spelling in spellings]
            name = next((name for name in wanted if name not in self._taken), wanted[0])
            while name in self._taken:
                name += "_"
            self._taken.add(name)
            self._given[owner] = name
        return self._given[owner]


def _identifier(latex: str) -> str:
    spelt = re.sub(r"\\(hat|bar|tilde|dot)\{([^{}]*)\}", r"\2_\1", latex)
    spelt = re.sub(r"\\(?:math[a-z]+|text|operatorname|mid|var(?=[a-z]))", " ", spelt)
    spelt = spelt.replace("'", "_prime").replace("*", "_star").replace(r"\lambda", " lam ")
    name = "_".join(re.findall(r"[A-Za-z0-9]+", spelt))
    return name if name[:1].isalpha() else f"x{name}"
