"""Where a formula that opens at some place closes, or that it is no formula after all.

No stretch of text is searched twice for the same thing, so hostile text takes linear time.
"""

from __future__ import annotations

import re
from collections import defaultdict

from derive.reader.source.document import Span

ENVIRONMENTS = [
    *("equation", "align", "alignat", "flalign", "gather", "multline", "eqnarray", "displaymath", "math", "dmath"),
    *("IEEEeqnarray", "aligned", "alignedat", "gathered", "split", "cases", "array"),
    *("matrix", "pmatrix", "bmatrix", "Bmatrix", "vmatrix", "Vmatrix"),
]
ENVIRONMENT = rf"\s?\{{(?:{'|'.join(ENVIRONMENTS)})\*?\}}"

BEGIN_OR_END = re.compile(rf"\\(begin|end)({ENVIRONMENT})")
_INLINE = re.compile(r"(?:\\(?:text[a-z]*|[hm]box) ?\{[^{}]*+\}|\\.|[^$\\\n]|\n(?![ \t]*\n))*+", re.S)
_BLANK_LINE = re.compile(r"\n[ \t>]*\n")
_CHINESE = r"[\u4e00-\u9fff]"
_MATHEMATICAL = re.compile(r"[\\{}^_=&<+]")
_WORDS = re.compile(rf"(?<![\\\w])[A-Za-z]{{2,}}+(?:[:,.]| +[A-Za-z]{{2}})|[A-Z][a-z]{{2}}|{_CHINESE}|^#+ |^```")
_LOOSE_WORD = re.compile(rf"\s[A-Za-z]{{2,}}+[\s,.]|{_CHINESE}")
_NOT_WORDS = re.compile(r"\{[^{}]*+\}")
_INLINE_SPAN = re.compile(r"\$[^$]*+\$")
_DISPLAY_OPENER = re.compile(rf"\$\$|\\\[|\\begin{ENVIRONMENT}|\$[^$\n]{{0,200}}?[\\^][^$\n]{{1,200}}\$")
_RELATION = re.compile(r"=|\\(?:[lg]eq?|approx|propto)\b")


def looks_mathematical(text: str) -> bool:
    return bool(_RELATION.search(text) and _DISPLAY_OPENER.search(text))


class Closers:
    """Finds closing delimiters in one text, for openers that are met in order."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._found: dict[str, re.Match[str] | None] = {}
        self._no_inline_before = 0
        self._ends = _environment_ends(text)

    def next(self, pattern: str, start: int) -> re.Match[str] | None:
        found = self._found.get(pattern)
        if pattern not in self._found or (found and found.start() < start):
            found = self._found[pattern] = re.compile(pattern).search(self._text, start)
        return found

    def paragraph_end(self, start: int) -> int:
        blank = self.next(_BLANK_LINE.pattern, start)
        return blank.start() if blank else len(self._text)

    def environment(self, begin: int) -> int | None:
        """The end of the `\\end` that matches the `\\begin` at this place."""
        return self._ends.get(begin)

    def pair(self, opener: str, closer: str, start: int) -> Span | None:
        """The closer's place, if it comes before another opener and before the text goes back to prose."""
        found = self.next(rf"(?<!\\)(?:(?:\\\\)*?({closer})|{opener})", start)
        if not found or not found[1]:
            return None
        if opener == closer and self._opens_instead(start, Span(*found.span(1))):
            return None
        return Span(*found.span(1))

    def inline(self, start: int) -> Span | None:
        """The place of the `$` that closes one which ends at `start`."""
        if start <= self._no_inline_before:
            return None
        content = _INLINE.match(self._text, start)
        assert content
        end = content.end()
        if self._text[end : end + 1] == "$" and not _is_money_or_stray(content[0], self._text[end + 1 : end + 2]):
            return Span(end, end + 1)
        self._no_inline_before = end
        return None

    def _opens_instead(self, start: int, closer: Span) -> bool:
        """Whether the `$$` that seems to close a display really opens the next, because this one was left open."""
        content = self._text[start : closer.start]
        lines = [line.strip(" \t>") for line in content.split("\n")]
        if len(lines) == 1:
            return False
        after = self._text[closer.end : closer.end + 200].split("\n")
        starts_line = not lines[-1]
        math_follows = _is_math(after[0].partition("$")[0] if after[0].strip() else "".join(after[1:2]))
        if _BLANK_LINE.search(content) or (starts_line and math_follows):
            return any(map(_is_prose, lines[1:])) or (starts_line and not lines[-2] and math_follows)
        return False


def _environment_ends(text: str) -> dict[int, int]:
    ends = {}
    begun: defaultdict[str, list[int]] = defaultdict(list)
    for match in BEGIN_OR_END.finditer(text):
        places = begun[match[2].strip()]
        if match[1] == "begin":
            places.append(match.start())
        elif places:
            ends[places.pop()] = match.end()
    return ends


def _is_math(line: str) -> bool:
    return "$" not in line and not line.startswith("<") and bool(re.search(r"=|\\[A-Za-z]", line))


def _is_prose(line: str) -> bool:
    words = _INLINE_SPAN.sub(" ", line)
    return not _MATHEMATICAL.search(words) and bool(_WORDS.search(words))


def _is_money_or_stray(content: str, following: str) -> bool:
    """Whether the text between two `$` is prose, as in "$5 and $6" or "from $x to $y$"."""
    if not content.strip() or "`" in content:
        return True
    has_words = bool(_LOOSE_WORD.search(_NOT_WORDS.sub("", content)))
    if not _MATHEMATICAL.search(content):
        if content[0].isdigit() and following.isdigit():
            return True
        if has_words and (content.strip()[0].isdigit() or content.strip()[-1].isdigit()):
            return True
    ends_in_prose = re.fullmatch(rf"[\s(，。：]|{_CHINESE}", content[-1])
    return has_words and bool(ends_in_prose) and bool(re.fullmatch(r"[A-Za-z0-9\\(|{$]", following))
