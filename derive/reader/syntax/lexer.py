"""From TeX tokens to lexemes: arguments are gathered, spellings unified, and mere looks dropped."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial
from itertools import pairwise

from derive.reader.source.document import Token
from derive.reader.syntax import spellings as table
from derive.reader.syntax.lexeme import Lexeme, Lexemes, spell, split
from derive.reader.syntax.words import is_letter, read_letters, word

_SIMPLE = (
    ("name", table.LETTERS),
    ("relation", table.RELATIONS),
    ("sign", table.SIGNS),
    ("open", table.OPENERS),
    ("close", table.CLOSERS),
)
_SCRIPTS = {"^": "sup", "_": "sub"}


def lex(tokens: Sequence[Token], own_words: Collection[str] = ()) -> Lexemes:
    """`own_words` are the names of several letters that the note has introduced."""
    is_arithmetic = not any(
        is_letter(token) or token.text in table.LETTERS or token.text in ("[", r"\{") for token in tokens
    )
    lexer = _Lexer(_unwrap_single_tokens(tokens), own_words, is_arithmetic)
    return (*lexer.all(), *lexer.asides)


def _is_one_name(lexemes: Lexemes) -> bool:
    return bool(lexemes) and lexemes[0].kind == "name" and all(own.kind == "sub" for own in lexemes[1:])


def _as_aside(name: Lexemes, label: Lexemes) -> Lexemes:
    """What a brace says of one name, as "∈ ℂ" or "3 × 3" does, in the form of a side condition: (z ∈ ℂ)."""
    if not (label and _is_one_name(name)):
        return ()
    made = partial(Lexeme, start=label[0].start, end=label[-1].end)
    if len(label) == 3 and label[1].is_sign("×"):
        label = (made("relation", "∈"), made("name", r"\mathbb{R}"), made("sup", "^", parts=(label,)))
    return _set_apart((*name, *label), label) if label[0].kind == "relation" else ()


def _tag_as_aside(tag: Lexemes) -> Lexemes:
    """A tag is shown in brackets in the margin, and so may be a side condition."""
    kinds = {own.kind for own in tag}
    return _set_apart(tag, tag) if "relation" in kinds or kinds >= {"name", "words"} else ()


def _set_apart(inside: Lexemes, place: Lexemes) -> Lexemes:
    made = partial(Lexeme, start=place[0].start, end=place[-1].end)
    return (made("sign", "gap"), made("open", "("), *inside, made("close", ")"))


def _unwrap_single_tokens(tokens: Sequence[Token]) -> list[Token]:
    """Converters leave braces round one token, as in `mi{n}` or `{)}`, where they mean nothing."""
    kept: list[Token] = []
    for token in tokens:
        kept.append(token)
        inner = 3 if len(kept) > 3 and kept[-2].text == " " else 2
        if token.text == "}" and len(kept) > inner and kept[-inner - 1].text == "{":
            only, before = kept[-inner], kept[-inner - 2] if len(kept) > inner + 1 else None
            in_word = before is not None and is_letter(before) and is_letter(only)
            is_argument = len(kept) > inner + 2 and kept[-inner - 3].text in ("^", "_")
            if (in_word and not is_argument) or only.text in table.OPENERS or only.text in table.CLOSERS:
                kept[-inner - 1 :] = [only._replace(start=kept[-inner - 1].start, end=token.end)]
    return kept


class _Lexer:
    def __init__(self, tokens: Sequence[Token], own_words: Collection[str], is_arithmetic: bool) -> None:
        self.is_arithmetic = is_arithmetic  # with no letter in the formula, a comma between digits is in a number
        self.is_script = False
        self.tokens = tokens
        self.own_words = own_words
        self.at = 0
        self.out: list[Lexeme] = []
        self.asides: list[Lexeme] = []

    def all(self) -> Lexemes:
        while self.at < len(self.tokens):
            self._next()
        return _join(self.out)

    def _inner(self, tokens: Sequence[Token], *, is_script: bool = False) -> Lexemes:
        inner = _Lexer(tokens, self.own_words, self.is_arithmetic)
        inner.is_script, inner.asides = is_script or self.is_script, self.asides
        return inner.all()

    def _as_text(self, command: Token, tokens: Sequence[Token]) -> Lexemes:
        opening = [command._replace(text=own) for own in (r"\text", "{")]
        return self._inner([*opening, *tokens, command._replace(text="}", end=self._end)])

    def _emit(self, kind: str, text: str, first: Token, *parts: Lexemes, style: str = "") -> None:
        self.out.append(Lexeme(kind, text, first.start, max(first.end, self._end), parts, style))

    def _splice(self, lexemes: Sequence[Lexeme], first: Token) -> None:
        """Add what a wrapper held, stretching the outer lexemes over the wrapper itself."""
        for number, lexeme in enumerate(lexemes):
            start = first.start if number == 0 else lexeme.start
            self.out.append(replace(lexeme, start=start, end=self._end if number == len(lexemes) - 1 else lexeme.end))

    @property
    def _end(self) -> int:
        return self.tokens[self.at - 1].end

    def _peek(self) -> str:
        while self.at < len(self.tokens) and self.tokens[self.at].text == " ":
            self.at += 1
        return self.tokens[self.at].text if self.at < len(self.tokens) else ""

    def _until(self, opener: str, closer: str) -> Sequence[Token]:
        """The tokens up to the closer that matches an opener just passed."""
        start, depth = self.at, 1
        while self.at < len(self.tokens):
            text = self.tokens[self.at].text
            self.at += 1
            depth += (text == opener) - (text == closer)
            if not depth:
                return self.tokens[start : self.at - 1]
        return self.tokens[start:]

    def _argument(self) -> Sequence[Token]:
        text = self._peek()
        if not text:
            return ()
        start = self.at
        self.at += 1
        if text == "{":
            return self._until("{", "}")
        for _ in range(2 if text in table.FRACTIONS else int(text in table.FONTS or text in table.ACCENTS)):
            self._argument()
        return self.tokens[start : self.at]

    def _optional_argument(self) -> Sequence[Token]:
        if self._peek() != "[":
            return ()
        self.at += 1
        return self._until("[", "]")

    def _next(self) -> None:
        token = self.tokens[self.at]
        text = token.text
        if is_letter(token):
            return self._letters()
        if text.isascii() and text.isdigit():
            return self._number()
        self.at += 1
        if text in table.FONTS:
            self._skip(r"\*")
            return self._font(token, text, self._argument())
        if text in table.FONT_SWITCHES:
            rest, self.at = self.tokens[self.at :], len(self.tokens)
            return self._font(token, table.FONT_SWITCHES[text], rest)
        if text in table.ACCENTS:
            return self._accent(token)
        if text in table.SIZED:
            return self._sized(token)
        if text in _SCRIPTS:
            return self._emit(_SCRIPTS[text], text, token, self._inner(self._argument(), is_script=True))
        if text == "{":
            return self._group(token, self._inner(self._until("{", "}")))
        if text == r"\begin":
            return self._environment(token)
        if not self._structure(token):
            self._plain(token)
        return None

    def _structure(self, token: Token) -> bool:
        text = token.text
        if text in table.FRACTIONS or text in table.BINOMIALS:
            kind = "fraction" if text in table.FRACTIONS else "binomial"
            self._emit(kind, kind, token, self._inner(self._argument()), self._inner(self._argument()))
        elif text in (r"\sqrt", "√"):
            degree = self._inner(self._optional_argument())
            self._emit("root", "root", token, self._inner(self._argument()), degree)
        elif text in table.FENCES:
            self._emit("fence", table.FENCES[text], token, self._inner(self._argument()))
        elif text in (r"\underbrace", r"\overbrace"):
            inside = self._inner(self._argument())
            while self._peek() in _SCRIPTS:
                self.at += 1
                self.asides += _as_aside(inside, self._inner(self._argument()))
            self._group(token, inside)
        elif text in (r"\overset", r"\stackrel", r"\underset"):
            self._decorated(token, self._inner(self._argument()), self._inner(self._argument()))
        elif text in (r"\xrightarrow", r"\xlongequal"):
            self._optional_argument()
            self._argument()
            self._emit("relation", "=" if text == r"\xlongequal" else "→", token)
        elif text == r"\tag":
            self._skip(r"\*")
            self.asides += _tag_as_aside(self._as_text(token, self._argument()))
        elif text in table.REMARKS or text in table.COSMETIC:
            if text in table.REMARKS or table.COSMETIC[text]:
                self._skip(r"\*")
                self._argument()
            if text in table.REMARKS:
                self._emit("sign", "gap", token)
        else:
            return False
        return True

    def _plain(self, token: Token) -> None:
        text = token.text
        for kind, spellings in _SIMPLE:
            if text in spellings:
                if spellings[text] == "row":
                    self._skip(r"\[-?[\d.]+ ?[a-z]{2}\]")
                side = {r"\lvert": "l", r"\lVert": "l", r"\rvert": "r", r"\rVert": "r"}.get(text, "")
                return self._emit(kind, spellings[text], token, style=side)
        if text in (r"\iint", r"\iiint"):
            for _ in range(text.count("i")):
                self._emit("sign", "integral", token)
        elif text in table.IMPLICATIONS:
            self._emit("implies", "⇒", token)
        elif text[1:] in table.FUNCTIONS or text[1:] in table.WORDS:
            self.out.append(word(text[1:], token.start, token.end, "upright"))
        elif text in (r"\because", r"\Leftarrow", r"\impliedby", r"\exists", r"\land", r"\wedge"):
            self._emit("words", text[1:], token)
        elif self._peek() != "{" and (guessed := table.by_its_name(text)):
            self._font(token, guessed[0], [token._replace(text=guessed[1])])
        elif text not in (" ", "}", "$"):
            self._other_character(token)
        return None

    def _skip(self, pattern: str) -> None:
        """Pass over a short run of plain characters, if it is there."""
        if found := re.match(pattern, "".join(token.text for token in self.tokens[self.at : self.at + 10])):
            self.at += found.end()

    def _other_character(self, token: Token) -> None:
        text = token.text
        form = unicodedata.decomposition(text).partition(" ")[0] if len(text) == 1 else ""
        plain = [token._replace(text=character) for character in unicodedata.normalize("NFKC", text)]
        if form in ("<super>", "<sub>"):
            self._emit(form[1:4], "^" if form == "<super>" else "_", token, self._inner(plain), style="unicode")
        elif form in ("<font>", "<wide>"):
            self._font(token, r"\mathbf" if "BOLD" in unicodedata.name(text) else r"\mathit", plain)
        elif form == "<fraction>":
            self._emit("fraction", "fraction", token, self._inner(plain[:1]), self._inner(plain[2:]))
        else:
            self._emit("words" if text.isalpha() or text in '“”"' else "unknown", text, token)

    def _letters(self) -> None:
        start = self.at
        while self.at < len(self.tokens) and (is_letter(self.tokens[self.at]) or self.tokens[self.at].text == " "):
            self.at += 1
        run = self.tokens[start : self.at]
        ahead = "".join(token.text for token in self.tokens[start : start + 5])
        if found := re.match(r"s\. ?t\.?|i\.e\.", ahead):
            self.at = start + found.end()
            self._emit("words", found[0].replace(" ", ""), run[0])
        else:
            self.out.extend(read_letters(run, self.own_words))

    def _number(self) -> None:
        first, typed = self.tokens[self.at], ""
        for token in self.tokens[self.at :]:
            if token.text not in "0123456789.{,}":
                break
            typed += token.text
        found = re.match(r"\d+(\{,\}\d{3})*(\.\d+)?", typed)
        assert found
        self.at += found.end()
        digits, rest = found[0].replace("{,}", ""), "".join(token.text for token in self.tokens[self.at : self.at + 24])
        if more := self.is_arithmetic and re.match(
            r"(,\d{3})+(\.\d+)?(?!\d)" if digits != "0" else r",\d+(?![\d,])", rest
        ):
            self.at += more.end()  # 17,576 and 0,75
            digits += more[0].replace(",", "." if digits == "0" else "")
        elif power := re.match(r"e([-+]?\d{1,2})(?![\d.])", rest):
            self.at += power.end()
            digits = f"{Decimal(digits).scaleb(int(power[1])):f}"
        self._emit("number", digits, first)

    def _group(self, token: Token, inside: Lexemes) -> None:
        balanced = sum((lexeme.kind == "open") - (lexeme.kind == "close") for lexeme in inside) == 0
        depth, lays_out = 0, False
        for lexeme in inside:
            depth += (lexeme.kind == "open") - (lexeme.kind == "close")
            lays_out |= depth <= 0 and (lexeme.kind in ("relation", "words") or lexeme.is_sign("row", "&"))
        has_edge_sign = bool(inside) and (inside[0].is_sign("+") or inside[-1].is_sign("+", "-", "sum", "product"))
        is_operator = bool(inside) and (inside[0].kind == "function" or inside[0].is_sign("∇", "sum", "product"))
        only_scripts = all(lexeme.kind in ("sub", "sup", "function") for lexeme in inside[1:])
        is_differential = len(inside) > 1 and inside[0].text == "d" and inside[1].kind == "name"
        is_differential = is_differential and all(lexeme.kind in ("sub", "sup") for lexeme in inside[2:])
        # Converters put braces round all that a bracket holds, as in p\left( {x | y} \right).
        is_list = bool(self.out) and self.out[-1].kind == "open" and _has_separator(inside)
        halves = split(inside, lambda lexeme: lexeme.is_sign("over"))
        if len(halves) == 2 and [spell(halves[0]), spell(halves[1][:1])] in (["∂", "∂"], ["d", "d"]):  # an operator
            self._emit("fraction", "fraction", token, *halves)
        elif lays_out or is_list:
            self.out.extend(inside)  # no side may own the brace of a \boxed{a = b}
        elif len(inside) < 2 or not balanced or has_edge_sign or is_differential or (is_operator and only_scripts):
            self._splice(inside, token)
        else:
            self._emit("group", "", token, inside)

    def _decorated(self, token: Token, decoration: Lexemes, base: Lexemes) -> None:
        if len(base) == 1 and base[0].is_relation("=") and re.search(r"def|Delta|triangle", spell(decoration)):
            return self._emit("relation", ":=", token)
        if len(base) == 1 and base[0].kind in ("relation", "implies"):
            return self._splice(base, token)
        self._splice(base, token)
        if base and (base[0].kind in ("function", "sign", "sub") or base[0].text == r"\mathbb{E}"):
            self._emit(*(("sub", "_") if token.text == r"\underset" else ("sup", "^")), token, decoration)
        return None

    def _sized(self, token: Token) -> None:
        side = table.SIZED[token.text]
        if self._peek() in (".", ""):
            self.at += self.at < len(self.tokens)
            return
        delimiter = self.tokens[self.at]
        self.at += 1
        angle = {"<": r"\langle", ">": r"\rangle"}.get(delimiter.text, delimiter.text)
        self._plain(delimiter._replace(text=angle, start=token.start))
        if side and self.out and self.out[-1].is_sign("|", "‖"):
            is_condition = side == "m" and self.out[-1].text == "|"
            self.out[-1] = replace(self.out[-1], text="mid" if is_condition else self.out[-1].text, style=side)

    def _font(self, token: Token, command: str, tokens: Sequence[Token]) -> None:
        font = table.FONTS[command]
        typed = "".join(" " if part.text in table.COSMETIC else part.text for part in tokens).strip()
        is_text = command.startswith((r"\text", r"\mbox", r"\hbox", r"\emph"))
        is_text &= not re.fullmatch(r"\\(bf|it|rm|cal) ?\S", typed)
        letters = typed if is_text and typed not in ("arg max", "arg min") else typed.replace(" ", "")
        is_title = is_text and typed.istitle() and typed.split()[0].lower() not in (*table.CONNECTIVES, "by")
        letters = letters.replace(" ", "") if is_title else letters  # Test Error names a quantity
        letters = letters.replace("arg ", "arg").removesuffix(".") if not letters.startswith("s.") else letters
        is_word = letters.isascii() and letters.replace("-", "").isalpha() and len(letters) > 1
        is_word = is_word and not re.fullmatch("d[s-z]", letters)
        if is_word and (font == "upright" or letters in table.FUNCTIONS or letters in table.WORDS):
            if letters.lower() in table.CONNECTIVES or _stands_apart(tokens, letters):
                return self._emit("words", letters, token)
            return self.out.append(word(letters, token.start, self._end, "text" if is_text else "upright"))
        if is_text and "$" in typed:
            return self._text_with_mathematics(token, tokens)
        is_text &= not re.fullmatch(r"\(?[a-z] ?([-+] ?\d)\)?|\([a-z]\)", typed) or not self.is_script
        said = "".join(lexeme.text for lexeme in self.out if lexeme.kind == "words") if typed == ")" else ""
        is_phrase = (len(tokens) > 1 and len(typed) > 1 and not typed[0].isdigit()) or said.count("(") > said.count(")")
        if (is_text and is_phrase) or typed.startswith("s.t"):
            return self._emit("words", typed, token)
        return self._splice([_in_font(lexeme, font) for lexeme in self._inner(tokens)], token)

    def _text_with_mathematics(self, token: Token, tokens: Sequence[Token]) -> None:
        cuts = [-1, *(at for at, part in enumerate(tokens) if part.text == "$"), len(tokens)]
        for number, (before, after) in enumerate(pairwise(cuts)):
            piece = tokens[before + 1 : after]
            if number % 2:
                self.out.extend(self._inner(piece))
            elif typed := "".join(part.text for part in piece).strip():
                self.out.append(Lexeme("words", typed, piece[0].start if number else token.start, piece[-1].end))

    def _accent(self, token: Token) -> None:
        accent, inside = table.ACCENTS[token.text], self._inner(self._argument())
        if _is_one_name(inside):
            self._splice([replace(inside[0], text=f"{accent}{{{inside[0].text}}}"), *inside[1:]], token)
        else:
            self._emit("name", f"{accent}{{{spell(inside)}}}", token)

    def _environment(self, token: Token) -> None:
        name = "".join(part.text for part in self._argument()).rstrip("*")
        if name in ("aligned", "array", "gathered"):
            self._skip(r"\[[tbc]\]")
        if name in table.WITH_COLUMN_ARGUMENT:
            self._argument()
        inside = self._inner(self._until(r"\begin", r"\end"))
        self._argument()
        if name in table.MATRIX_BRACKETS:
            self._emit("grid", table.MATRIX_BRACKETS[name], token, inside, style=name)
        elif name in table.CASES:
            self._emit("cases", "cases", token, inside)
        else:
            self.out.extend(inside)


def _has_separator(lexemes: Lexemes) -> bool:
    has_lone_bar = any(sum(own.is_sign(bar) for own in lexemes) % 2 for bar in "|‖")
    return has_lone_bar or any(own.is_sign(",", ";", "mid") for own in lexemes)


def _stands_apart(tokens: Sequence[Token], letters: str) -> bool:
    r"""`\text{ gives }` is prose; `\text{loss}` and `\text{rank }` are names."""
    return tokens[0].text == " " and letters not in table.FUNCTIONS and letters not in table.WORDS


def _in_font(lexeme: Lexeme, font: str) -> Lexeme:
    if lexeme.kind == "number" and lexeme.text in ("0", "1") and font in ("bold", r"\mathbb"):
        return replace(lexeme, kind="name", text=rf"\mathb{'f' if font == 'bold' else 'b'}{{{lexeme.text}}}")
    if lexeme.kind != "name":
        return lexeme
    if (font, lexeme.text) == (r"\mathbb", "V"):
        return replace(lexeme, kind="function", text="variance")
    if font in ("bold", "upright"):
        return replace(lexeme, style="bold" if lexeme.style == "bold" else font)
    return replace(lexeme, text=f"{font}{{{lexeme.text}}}")


def _join(lexemes: Sequence[Lexeme]) -> Lexemes:
    """Fuse what was typed in pieces: `>=`, `...`, `||`, `arg max`, and runs of words."""
    out: list[Lexeme] = []
    for lexeme in lexemes:
        if lexeme.is_relation("=") and len(out) > 1 and out[-1].is_sign("&") and out[-2].is_sign(":"):
            out[-2:] = [out[-1], replace(out[-2], end=lexeme.start)]
        if lexeme.is_sign("·") and len(out) > 1 and out[-1].is_sign("·") and out[-2].is_sign("·"):
            out[-2:] = [replace(out[-2], text="…", end=lexeme.end)]
            continue
        fused = _fuse(out[-1], lexeme) if out else None
        if fused:
            out[-1] = replace(fused, end=lexeme.end)
        else:
            out.append(lexeme)
    return tuple(out)


def _fuse(first: Lexeme, second: Lexeme) -> Lexeme | None:
    pair, touching = first.text + second.text, first.end >= second.start  # or both come from one macro
    if {first.kind, second.kind} <= {"sign", "relation"} and touching:
        if pair in table.RELATION_PAIRS:
            return replace(first, kind="relation", text=table.RELATION_PAIRS[pair])
        if pair in ("=>", "<=>"):
            return replace(first, kind="implies", text="⇒")
        if pair in ("||", "midmid") and first.style == second.style:
            return replace(first, text="‖")
    if first.is_sign(".", "…") and second.is_sign(".", "…") and (touching or pair == ".."):
        return replace(first, text="…")
    if first.is_relation("⊥") and second.is_relation("⊥"):
        return first
    if first.text == r"\not" and second.kind == "relation":
        return replace(first, kind="relation", text="!=" if second.text == "=" else "other")
    if first.kind == second.kind == "function" and pair in ("argmax", "argmin"):
        return replace(first, text=pair)
    if first.kind == "function" and pair in ("log2", "log10") and touching and first.end - first.start == 3:
        return Lexeme("function", "lg" if pair == "log10" else "lb", first.start, second.end)
    if second.kind == "name" and touching and (moment := table.SPLIT_MOMENTS.get((first.text, second.text))):
        return replace(first, kind="function", text=moment)
    if first.text == r"\Delta" and first.kind == second.kind == "name":
        return replace(second, text=rf"\Delta {second.text}", start=first.start)
    if first.kind == second.kind == "words":
        return replace(first, text=first.text + (" " if second.text.isascii() else "") + second.text)
    if first.kind == second.kind and first.style == second.style == "unicode":
        return replace(first, parts=(first.inside + second.inside,))
    return None
