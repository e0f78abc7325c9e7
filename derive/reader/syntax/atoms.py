"""The part of the grammar that is closed by its own brackets: names, calls, fractions, bars, matrices and cases."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from operator import methodcaller
from typing import Literal, Protocol

from derive.reader.reading import Reading, Standing, Unreadable
from derive.reader.syntax import grids, indicators
from derive.reader.syntax.cursor import Cursor
from derive.reader.syntax.lexeme import Lexeme, Lexemes, spell, split, walk
from derive.reader.syntax.spellings import spelt
from derive.reader.syntax.tree import Tree, add_of, letter, mul_of, number, over, terms_of

# Letters that are usually functions, so that brackets after them hold an argument.
_FUNCTION_LETTERS = spelt(
    r"f g h p q P Q F G J L \ell \sigma \phi \varphi \psi \Gamma \mathcal{L} \mathcal{O} O \mathbb{P}"
)
_INDICATORS = spelt(r"1 I \mathbb{1} \mathbf{1} \mathbb{I}")
_UNIFORM = spelt(r"Uniform Unif U \mathcal{U}")
_INDEX = re.compile(r"[a-zA-Z]'?([+-]\d)?|\d+|\\(ell|tau)")


class Roles(Protocol):
    def role(self, name: Tree) -> Literal["function", "value"] | None:
        """What the note has made of this name, if anything."""

    def counts_upstairs(self, name: str) -> bool:
        """Whether a superscript of this letter numbers its iterates, as in w^{t+1}."""

    def closes_means(self) -> bool:
        """Whether round brackets after E hold all that is averaged, as they do for who writes E((X + Y)²)."""


class AtomParser(Cursor):
    def __init__(self, lexemes: Sequence[Lexeme], roles: Roles, reading: Reading) -> None:
        super().__init__(lexemes)
        self.roles = roles
        self.reading = reading
        self.later_terms: dict[int, tuple[Tree, int]] = {}
        self.inner_trees: dict[tuple[Lexeme, ...], Tree] = {}

    def expression(self) -> Tree:
        raise NotImplementedError

    def factor(self) -> Tree:
        raise NotImplementedError

    def inner(self, lexemes: Sequence[Lexeme]) -> Tree:
        """Remembered, or going back over a bracket would double the work at each level of nesting."""
        if (key := tuple(lexemes)) not in self.inner_trees:
            self.inner_trees[key] = type(self)(lexemes, self.roles, self.reading).whole()
        return self.inner_trees[key]

    def whole(self) -> Tree:
        for kind, infix in (("fraction", "over"), ("binomial", "choose")):
            halves = split(self.lexemes, methodcaller("is_sign", infix))
            if len(halves) == 2:
                return self.inner([Lexeme(kind, kind, self.lexemes[0].start, self.lexemes[-1].end, tuple(halves))])
        tree = self.expression()
        while self.peek().kind == "relation":
            comparison = self.take().text
            tree = over("relation", tree, self.expression(), text=comparison)
        if self.peek().kind != "end":
            raise self.unexpected()
        return tree

    def items(self, lexemes: Sequence[Lexeme]) -> Tree:
        pieces = split(lexemes, lambda lexeme: lexeme.is_sign(",", ";", ":", "row") or lexeme.kind == "words")
        return over("list", *(self._item(piece) for piece in pieces if piece))

    def _item(self, lexemes: Lexemes) -> Tree:
        """Something under a sign, or an index. What is no formula, such as the star of K_*, is a label."""
        try:
            return self.inner(lexemes)
        except Unreadable:
            cut = next((at for at, lexeme in enumerate(lexemes[:-1]) if lexeme.is_relation()), 0)
            if cut:  # the variable of x ∈ S ∖ T is known, though its range is not
                return over(
                    "relation", self._item(lexemes[:cut]), self._item(lexemes[cut + 1 :]), text=lexemes[cut].text
                )
            is_lone_sign = len(lexemes) == 1 and lexemes[0].is_relation()  # its text must not pass for a relation's
            typed = f"{{{spell(lexemes)}}}" if is_lone_sign else spell(lexemes)
            return Tree("label", typed, (), lexemes[0].start, lexemes[-1].end)

    def arguments(self, bracket: Lexeme) -> tuple[list[Tree], str]:
        """The items in a bracket, and the separators between them."""
        inside = indicators.with_commas_for_and(bracket.inside)
        unpaired = {bar for bar in "|‖" if sum(lexeme.is_sign(bar) for lexeme in inside) % 2}
        cuts: list[int] = []
        for at, lexeme in enumerate(inside):
            if lexeme.is_sign(",", ";", ":", "mid") or (lexeme.is_sign(*unpaired) and _could_condition(inside, at)):
                cuts.append(at)
                unpaired.discard(lexeme.text)
        pieces = [inside[a + 1 : b] for a, b in zip([-1, *cuts], [*cuts, len(inside)], strict=True)]
        separators = "".join({"mid": "|", ":": ";"}.get(inside[at].text, inside[at].text) for at in cuts)
        return [self._operand(piece) for piece in pieces], separators

    def _operand(self, lexemes: Lexemes) -> Tree:
        """What stands in brackets is one thing whether or not it is read, so the rest of the side can be."""
        try:
            return self.inner(lexemes)
        except Unreadable as problem:
            if not lexemes or any(lexeme.kind == "stray" for lexeme in walk(lexemes)):
                raise
            names = [self.bare(lexeme) for lexeme in walk(lexemes) if lexeme.kind == "name"]
            return Tree(
                "unread",
                spell(lexemes),
                (Tree("label", str(problem), (), 0, 0), *names),
                lexemes[0].start,
                lexemes[-1].end,
            )

    def atom(self) -> Tree:
        if not self.starts_factor():
            raise self.unexpected()
        first = self.take()
        return replace(self._atom(first), start=first.start, end=self.last.end)

    def _atom(self, first: Lexeme) -> Tree:
        match first.kind:
            case "number" if first.text == "1" and indicators.holds_comparison(self.peek()):
                return self._indicator(self.take().inside)
            case "number" | "name" if first.text in _INDICATORS and (test := indicators.condition_below(self.peek())):
                self.take()
                return self._indicator(test)
            case "number" if first.text in ("0", "1") and self.peek().kind == "sub":  # 0_n is no number
                return self._name_or_call(replace(first, kind="name", text=rf"\mathbf{{{first.text}}}"))
            case "number":
                return number(first.text)
            case "name":
                return self._name_or_call(first)
            case "fraction":
                return over("div", *(over("group", self.inner(part)) for part in first.parts))
            case "binomial":
                return over("function", over("list"), *map(self.inner, first.parts), text="binomial")
            case "root" if first.parts[1]:
                return over("pow", self.inner(first.inside), over("div", number(1), self.inner(first.parts[1])))
            case "root":
                return over("function", over("list"), self.inner(first.inside), text="sqrt")
            case "group":
                inside = self.inner(first.inside)
                return inside if inside.kind in ("name", "call") else over("group", inside)
            case "bracket":
                return self._bracketed(first)
            case "grid":
                return grids.grid(first, self.inner, self.reading)
            case "cases":
                return grids.cases(first, self.inner, self.items)
            case "fence":
                return self._with_norm_order(first.text, self.inner(first.inside))
        return over("dots") if first.text == "…" else self._bars(first)

    def _indicator(self, inside: Lexemes) -> Tree:
        """That of several tests is the product of theirs."""
        factors = [over("group", self._operand(own), text="[]") for own in indicators.conjuncts(inside)]
        return over("group", mul_of(factors)) if factors[1:] else factors[0]

    def _bracketed(self, bracket: Lexeme) -> Tree:
        if len(bracket.inside) == 1 and bracket.inside[0].kind == "grid":
            return grids.grid(replace(bracket.inside[0], text=bracket.text), self.inner, self.reading)
        items, separators = self.arguments(bracket) if bracket.inside else ([], "")
        if bracket.text == "⟨⟩" and len(items) == 1:
            below = self.items(self.take().inside) if self.peek().kind == "sub" else over("list")
            return over("expectation", items[0], below, over("list"))
        if bracket.text == "⟨⟩" and len(items) == 2:
            return over("function", over("list"), *items, text="inner")
        if len(items) == 1:
            return over("group", items[0], text=bracket.text)
        return over("set" if bracket.text == "{}" else "tuple", *items, text=bracket.text + separators)

    def _bars(self, bar: Lexeme) -> Tree:
        self.bars.append(bar.text)
        inside = self.expression()
        self.bars.pop()
        if not self.sees(bar.text):
            raise Unreadable(f"a {bar.text} has no partner")
        self.take()
        return self._with_norm_order(bar.text, inside)

    def _with_norm_order(self, bar: str, inside: Tree) -> Tree:
        scripts = {}
        while self.peek().kind in ("sub", "sup") and self.peek().kind not in scripts:
            script = self.take()
            scripts[script.kind] = script
        tree = over("bars", inside, self.items(scripts["sub"].inside if "sub" in scripts else ()), text=bar)
        return self._powered(tree, scripts["sup"]) if "sup" in scripts else tree

    def bare(self, lexeme: Lexeme) -> Tree:
        return replace(letter(lexeme.text, bold=lexeme.style == "bold"), start=lexeme.start, end=lexeme.end)

    def _name_or_call(self, first: Lexeme) -> Tree:
        name, power = self.name(first)
        following = self.peek()
        is_inverse = power is not None and spell(power.inside) in ("-1", "(-1)")
        may_call = power is None or is_inverse or spell(power.inside).isdigit()
        may_call &= not is_inverse or not name.text.lstrip("\\")[0].isupper() or self.roles.role(name) == "function"
        may_call &= not (power and self._is_scaled_inverse(name))
        if following.kind == "bracket" and may_call and self._is_call(name, following):
            if is_inverse:
                name, power = replace(name, text=name.text + "^{-1}"), None
            if following.text == "{}" and name.text in _UNIFORM:
                raise Unreadable("a uniform distribution over a set is not modelled")
            arguments, separators = self.arguments(self.take())
            name = replace(over("call", name, *arguments, text=separators), end=self.last.end)
        return self._powered(name, power) if power else name

    def _is_scaled_inverse(self, name: Tree) -> bool:
        """As σ²(XᵀX)⁻¹ is. Nobody writes a power of a function and then inverts it."""
        bracket, above = self.peek(), self.peek(1)
        is_inverted = bracket.kind == "bracket" and above.kind == "sup" and spell(above.inside) == "-1"
        return is_inverted and len(bracket.inside) > 1 and self.roles.role(name) != "function"

    def name(self, first: Lexeme) -> tuple[Tree, Lexeme | None]:
        """A letter with its marks and indices, and the superscript that is a power of it."""
        text, power, end = first.text, None, first.end
        raised: tuple[Tree, ...] = ()
        lowered: tuple[Tree, ...] = ()
        while self.sees("'") or self.peek().kind == "sub" or (self.peek().kind == "sup" and not power):
            script = self.take()
            inside = script.inside if script.parts else (script,)
            while script.kind != "sub" and inside and inside[0].is_sign("'", "*"):
                text, inside = text + ("'" if inside[0].text == "'" else "^*"), inside[1:]
            if script.kind == "sub":
                lowered += self._indices(inside)
                # The order statistic x_{(1)} is a member of another family than x_1.
                is_sorted = len(inside) == 1 and inside[0].text == "()" and spell(inside[0].inside).isalnum()
                text += r"^{\text{()}}" * is_sorted
            elif inside and self._is_raised_index(
                first.text, inside[0] if inside[0].kind == "bracket" else None, inside
            ):
                bracketed = inside[0].kind == "bracket"
                raised += self._indices(inside[0].inside if bracketed else inside)
                power = replace(script, parts=(inside[1:],)) if bracketed and inside[1:] else None
            elif len(inside) == 1 and inside[0].kind == "name" and inside[0].text.isalpha() and len(inside[0].text) > 2:
                text += rf"^{{\text{{{inside[0].text}}}}}"
            elif any(lexeme.kind == "words" for lexeme in walk(inside)) or self._is_sign_label(text, spell(inside)):
                text += rf"^{{\text{{{spell(inside)}}}}}" * bool(inside)
            elif inside:
                power = replace(script, parts=(inside,))
                continue
            end = script.end
        parts = (over("list", *raised), over("list", *lowered))
        return Tree("name", text, parts, first.start, end, first.style == "bold"), power

    def _is_sign_label(self, stem: str, typed: str) -> bool:
        """A⁺ is a pseudoinverse, unless there is an A⁻ beside it."""
        if typed == "+":
            return stem[-1:].islower() or self.roles.role(letter(stem + r"^{\text{-}}")) is not None
        return typed in ("-", "")

    def _is_raised_index(self, base: str, bracket: Lexeme | None, inside: Lexemes) -> bool:
        if base == "e":
            return False
        if bracket and bracket.text in ("()", "[]") and (len(inside) == 1 or spell(inside[1:]) in ("T", "⊤", "2")):
            typed = spell(bracket.inside)
            if not all(_INDEX.fullmatch(part) for part in typed.split(",")):
                return False
            return not (re.search("[+-]", typed) and self.reading.instead(f"^{{({typed})}} being a power"))
        typed = spell(inside)
        if inside[0].text == r"\pi" and all(part.kind in ("sub", "sup") or part.text == "'" for part in inside[1:]):
            return True  # the policy of a value function
        if not _INDEX.fullmatch(typed) or typed == "T":
            return False
        if self.roles.counts_upstairs(base):
            return not (typed.isdigit() and int(typed) > 1) and not self.reading.instead(f"{base}^{{…}} being a power")
        return typed in ("i", "j") and self.reading.instead(f"^{typed} numbering the samples")

    def _indices(self, lexemes: Lexemes) -> tuple[Tree, ...]:
        if len(lexemes) == 1 and lexemes[0].kind == "bracket":
            lexemes = lexemes[0].inside
        if any(lexeme.kind in ("words", "function") or lexeme.is_sign("|", "mid") for lexeme in lexemes):
            return (Tree("label", spell(lexemes), (), lexemes[0].start, lexemes[-1].end),)
        pieces = split(lexemes, methodcaller("is_sign", ","))
        if len(pieces) == 2 and all(pieces) and [spell(piece) for piece in pieces].count(":") == 1:
            return tuple(map(self._item, pieces))  # a row or a column, whose colon stays as a label
        if span := self._span(lexemes) if len(pieces) == 1 else None:
            return (span,)
        items = self.items(lexemes).parts
        if len(items) == 1 and items[0].kind == "number" and re.fullmatch("[1-9]{2}", items[0].text):
            return tuple(map(number, items[0].text))  # a_{12} is an entry of a matrix
        if len(items) == 1 and items[0].kind == "mul" and not items[0].text.strip():
            parts = items[0].parts
            if all(part.kind in ("name", "number") for part in parts):
                return parts
        return items

    def _span(self, lexemes: Lexemes) -> Tree | None:
        """The 1:t of x_{1:t}, which x_{≤t} also has."""
        ends = split(lexemes, methodcaller("is_sign", ":"))
        if len(ends) == 2 and all(ends):
            return over("span", *map(self._item, ends))
        if len(lexemes) > 1 and lexemes[0].is_relation("<", "<="):
            last = self._item(lexemes[1:])
            return over(
                "span",
                number(1),
                last if lexemes[0].text == "<=" else add_of([*terms_of(last), over("neg", number(1))]),
            )
        return None

    def _is_call(self, name: Tree, bracket: Lexeme) -> bool:
        inside = bracket.inside
        is_matrix = all(lexeme.kind == "grid" for lexeme in inside)
        if is_matrix or bracket.text not in ("()", "[]", "{}"):
            return False
        if name.text == r"\mathbb{H}":
            return True
        if bracket.text == "()" and any(lexeme.is_sign("mid") for lexeme in inside):
            return True
        if any(lexeme.is_sign(",", ";", "mid") or lexeme.kind == "relation" for lexeme in inside):
            is_vector = bracket.text == "[]" or (self.roles.role(name) == "value" and name.text[0] not in "pP")
            return not is_vector or name.text.isalpha() or any(lexeme.kind == "relation" for lexeme in inside)
        is_unpaired = any(sum(lexeme.is_sign(bar) for lexeme in inside) % 2 for bar in "|‖")
        if is_unpaired and any(
            lexeme.is_sign("|", "‖") and _could_condition(inside, at) for at, lexeme in enumerate(inside)
        ):
            return True
        role = self.roles.role(name)
        is_simple = inside[0].kind == "name" and all(
            part.kind in ("sub", "sup") or part.text == "'" for part in inside[1:]
        )
        if role == "function" or (name.is_word and role is None):
            return True
        if bracket.text != "()":
            is_a_place = bracket.text == "[]" and is_simple and role is None  # as of a signal, w[k]
            return is_a_place and not self.reading.instead(f"{name.text}[…] being a product", Standing.FALLBACK)
        stem = name.text.rstrip("'")
        bare = [lexeme for lexeme, after in zip(inside, (*inside[1:], None), strict=True) if not _is_bracket(after)]
        repeats = any(lexeme.kind == "name" and lexeme.text == name.text for lexeme in bare)
        if repeats and name.indices:  # p_i(1 − p_i) is a product, and f_2(f_1(x)) is not
            terms = [] if any(map(_is_bracket, inside)) else terms_of(self._operand(inside))
            repeats = any(name.key == (term.parts[0] if term.kind == "neg" else term).key for term in terms)
        is_likely = role is None and (stem in _FUNCTION_LETTERS or spell(inside) == "0")
        usual = is_simple or (is_likely and not repeats)
        if (
            role == "value"
            and is_simple
            and any(part.kind == "sup" and spell(part.inside)[:1] != "(" for part in inside)
        ):
            usual = False
        if usual:
            # Any P(A + B) = P(A) + P(B) would hold if a function's usual letter were a factor throughout.
            standing = Standing.DOUBTFUL if is_likely else Standing(is_simple)
            return not self.reading.instead(f"{name.text}(…) being a product", standing)
        return role is None and not repeats and self.reading.instead(f"{name.text} being a function")

    def evaluated(self, body: Tree) -> Tree:
        """The body at the point, or between the two limits, that the next scripts give."""
        scripts = {}
        while self.peek().kind in ("sub", "sup") and self.peek().kind not in scripts:
            script = self.take()
            scripts[script.kind] = script.inside
        if "sup" not in scripts:
            return over("at", body, *self.items(scripts["sub"]).parts)
        return over("between", body, self.inner(scripts["sub"]), self.inner(scripts["sup"]))

    def _sees_limits(self) -> bool:
        """Two scripts that are no index and power, as those of [Ax]_i^2 are."""
        scripts = {script.kind: spell(script.inside) for script in (self.peek(), self.peek(1)) if script.parts}
        if set(scripts) != {"sub", "sup"} or re.fullmatch(r"[ijklmn,]+|\+|.*×.*", scripts["sub"]):
            return False
        return scripts["sup"] not in ("T", "⊤", "-1") and not self.reading.instead("[…] with an index and a power")

    def postfixed(self, tree: Tree) -> Tree:
        while True:
            script = self.peek()
            if tree.kind == "group" and tree.text == "[]" and self._sees_limits():
                tree = self.evaluated(tree)
            elif script.kind == "sup":
                tree = self._powered(tree, self.take())
            elif script.kind == "sub":
                tree = self._subscripted(tree, self.take())
            elif self.sees("!"):
                self.take()
                tree = over("factorial", tree)
            elif self.sees("%"):
                self.take()
                tree = over("div", tree, number(100), text="%")
            elif self.sees("⊤") or (self.sees("'") and tree.kind == "group"):
                tree = over("transpose", tree, text=self.take().text)
            else:
                return tree
            tree = replace(tree, end=self.last.end)

    def _subscripted(self, tree: Tree, script: Lexeme) -> Tree:
        if any(lexeme.is_sign("×") for lexeme in script.inside):
            return tree  # a size noted under a matrix
        if any(lexeme.is_relation("=") for lexeme in script.inside):
            return over("at", tree, *self.items(script.inside).parts)
        return over("entry", tree, *self._indices(script.inside))

    @staticmethod
    def is_transpose(script: Lexeme) -> bool:
        return spell(script.inside) in ("T", "⊤", "'")

    def _powered(self, base: Tree, script: Lexeme) -> Tree:
        typed = spell(script.inside)
        if self.is_transpose(script):
            is_plain = typed == "T" and not script.inside[0].style
            tree = over("transpose", base, text="T" if is_plain else "⊤")
        elif typed == "t" and self.reading.instead("^t being a transpose", Standing.FALLBACK):
            tree = over("transpose", base, text="⊤")
        elif typed == r"\complement":
            tree = over("pow", base, letter("c"))
        elif typed in ("-T", "-⊤"):
            tree = over("transpose", over("pow", base, over("neg", number(1))), text="⊤")
        elif typed == "⊙":  # degrees, typed as ^\circ
            tree = over("div", mul_of([base, letter(r"\pi")]), number(180))
        elif typed in ("+", r"\dagger"):
            tree = over("function", over("list"), base, text="pseudoinverse")
        else:
            tree = over(
                "pow", base, replace(over("group", self.inner(script.inside)), start=script.start, end=script.end)
            )
        return replace(tree, start=base.start, end=max(base.end, script.end))


def _is_bracket(lexeme: Lexeme | None) -> bool:
    return lexeme is not None and lexeme.kind == "bracket"


def _could_condition(inside: Lexemes, at: int) -> bool:
    """Whether the bar here stands between two things, outside any pair of bars."""
    before = sum(lexeme.is_sign(inside[at].text) for lexeme in inside[:at])
    is_between = 0 < at < len(inside) - 1 and inside[at + 1].kind not in ("sub", "sup")
    return is_between and before % 2 == 0 and not inside[at - 1].is_sign("+", "-", ",", *["·"] * (at > 1))
