"""Defining macros, and expanding them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial

from derive import limits
from derive.reader.source.delimiters import ENVIRONMENT, ENVIRONMENTS
from derive.reader.source.document import Macro, Token
from derive.reader.source.tokens import Stream, Unreadable

# These mean nothing inside mathematics.
_IDLE = {r"\global", r"\long", r"\protect", r"\relax", r"\ensuremath", r"\xspace"}
# Style files redefine these for looks. They keep their meaning.
_FIXED = {r"\begin", r"\end", r"\label", r"\tag", r"\left", r"\right", r"\[", r"\]", "\\\\", r"\eqref", r"\ref"}
_PARAMETERS = "#1#2#3#4#5#6#7#8#9"
_AS_ENVIRONMENT: dict[str | int, list[str | int]] = {
    f"\\{prefix}{name}": [command, "{", *name, "}"]
    for name in ENVIRONMENTS
    for prefix, command in (("", r"\begin"), ("end", r"\end"))
}

Macros = dict[str, Macro]


class Expander:
    """The macros in force as a note is read."""

    def __init__(self, macros: Mapping[str, Macro]) -> None:
        self.macros = dict(macros)
        self._produced = 0

    def define(self, command: str, stream: Stream) -> None:
        DEFINERS[command](stream, self.macros)
        for name in _FIXED:
            self.macros.pop(name, None)

    def expand(self, tokens: Iterable[Token]) -> list[Token]:
        """Expand one formula, and learn the macros that it defines."""
        stream, before = Stream(tokens), self._produced
        expanded: list[Token] = []
        while token := stream.pop():
            token = self.whole_name(token, stream)
            if token.text in DEFINERS:
                self.define(token.text, stream)
            elif macro := self.macros.get(token.text):
                body = self._call(macro, token, stream, limits.MACRO_TOKENS + before)
                (expanded.extend if macro.final else stream.push)(body)
            elif token.text not in _IDLE and not (token.text == " " and (not expanded or expanded[-1].text == " ")):
                expanded.append(token)
        return expanded[:-1] if expanded and expanded[-1].text == " " else expanded

    def whole_name(self, token: Token, stream: Stream) -> Token:
        r"""The `\begin{name}` and `\end{name}` of the note's own environments are macros, each of one token."""
        if token.text not in (r"\begin", r"\end"):
            return token
        reach, seen = stream.reach, [token]
        while seen[-1].text != "}" and len(seen) < 40 and (following := stream.pop()):
            seen.append(following)
        if (name := "".join(_texts(seen)).replace(" ", "")) in self.macros:
            return token._replace(text=name, end=seen[-1].end)
        stream.push(seen[1:])
        stream.reach = reach
        return token

    def _call(self, macro: Macro, name: Token, stream: Stream, budget: int) -> list[Token]:
        stream.reach = name.end
        arguments = read_arguments(macro, name, stream)
        body: list[Token] = []
        for part in macro.body:
            tokens = arguments[part - 1] if isinstance(part, int) else [Token(part, name.start, stream.reach, False)]
            self._produced += max(1, len(tokens))
            if self._produced > limits.NOTE_MACRO_TOKENS:
                raise Unreadable(f"this note's macros expand past the limit of {limits.NOTE_MACRO_TOKENS:,} tokens")
            if self._produced > budget:
                raise Unreadable(f"{name.text} expands past the limit of {limits.MACRO_TOKENS:,} tokens")
            body += tokens
        return body


def read_arguments(macro: Macro, name: Token, stream: Stream) -> list[list[Token]]:
    arguments = []
    if macro.sized and not stream.accept("*"):
        stream.optional_argument()
    if macro.default is not None:
        given = stream.optional_argument()
        arguments.append(
            [Token(text, name.start, name.end, False) for text in macro.default] if given is None else given
        )
    return arguments + [stream.argument() for _ in range(macro.arguments - len(arguments))]


def _texts(tokens: Iterable[Token]) -> tuple[str, ...]:
    return tuple(token.text for token in tokens)


def _name(stream: Stream) -> str:
    name = "".join(_texts(stream.argument())).strip()
    if not name.startswith("\\"):
        raise Unreadable("a definition does not name its macro")
    if stream.accept("@"):
        raise Unreadable("a definition is of TeX's internals")
    return name


def _body(stream: Stream, arguments: int) -> tuple[str | int, ...]:
    def parts(texts: Iterator[str]) -> Iterator[str | int]:
        for text in texts:
            if text != "#":
                yield text
            elif (number := next(texts, "#")) in _PARAMETERS[1 : 2 * arguments : 2]:
                yield int(number)
            else:
                yield "#"

    texts = _texts(stream.argument())
    if re.search(r"\\[A-Za-z]*@[A-Za-z]", "".join(texts)):  # not followed, so the name keeps the meaning that it had
        raise Unreadable("a definition is made of TeX's internals")
    return tuple(parts(iter(texts)))


def _command(stream: Stream) -> tuple[str, Macro]:
    stream.accept("*")
    name = _name(stream)
    return name, _with_parameters(name, stream)


def _with_parameters(name: str, stream: Stream) -> Macro:
    count = "".join(_texts(stream.optional_argument() or [])).strip() or "0"
    if not re.fullmatch("[0-9]", count):
        raise Unreadable(f"{name} must have from 0 to 9 arguments")
    default = stream.optional_argument() if count != "0" else None
    return Macro(_body(stream, int(count)), int(count), None if default is None else _texts(default))


def _new_command(stream: Stream, macros: Macros) -> None:
    macros.update([_command(stream)])


def _provide_command(stream: Stream, macros: Macros) -> None:
    macros.setdefault(*_command(stream))


def _def(stream: Stream, macros: Macros) -> None:
    name = _name(stream)
    parameters = ""
    while (token := stream.take()).text != "{":
        parameters += token.text
    stream.push([token])
    count = parameters.count("#")
    body = _body(stream, count)
    if parameters == _PARAMETERS[: 2 * count]:
        macros[name] = Macro(body, count)
    elif re.fullmatch(r"#1\\[A-Za-z]+", parameters) and body.count(1) == 1:  # such as \def\ba#1\ea{...}
        macros[name], macros[parameters[2:]] = Macro(body[: body.index(1)]), Macro(body[body.index(1) + 1 :])
    else:  # Other delimited parameters are not followed, so the name stays unknown notation.
        macros.pop(name, None)


def _let(stream: Stream, macros: Macros) -> None:
    name = _name(stream)
    stream.accept("=")
    meaning = stream.take().text
    if meaning in (r"\relax", r"\undefined"):
        macros.pop(name, None)
    else:
        macros[name] = macros.get(meaning) or Macro((meaning,), final=True)


def _operator(stream: Stream, macros: Macros) -> None:
    stream.accept("*")
    name = _name(stream)
    macros[name] = Macro((r"\operatorname", "{", *_body(stream, 0), "}"))


def _paired_delimiter(stream: Stream, macros: Macros) -> None:
    name = _name(stream)
    macros[name] = Macro((r"\left", *_body(stream, 0), 1, r"\right", *_body(stream, 0)), 1, sized=True)


def _paired_delimiter_with_body(stream: Stream, macros: Macros) -> None:
    name, count = _name(stream), "".join(_texts(stream.optional_argument() or [])).strip()
    arguments = int(count) if re.fullmatch("[0-9]", count) else 0
    opener, closer, body = _body(stream, 0), _body(stream, 0), _body(stream, arguments)
    inside = (word for word in body if word != r"\delimsize")
    macros[name] = Macro((r"\left", *opener, *inside, r"\right", *closer), arguments, sized=True)


def _document_command(stream: Stream, macros: Macros) -> None:
    name, kinds = _name(stream), "".join(_texts(stream.argument())).replace(" ", "")
    found = re.fullmatch(r"(?:O\{([^{}]*)\})?(m{0,8})", kinds)
    default = tuple(re.findall(r"\\[A-Za-z]+|\\?.", found[1])) if found and found[1] is not None else None
    count = len(found[2]) + (default is not None) if found else 0
    macros[name] = Macro(_body(stream, count), count, default)
    if not found:
        del macros[name]


def _environment(stream: Stream, macros: Macros, has_end: bool = True) -> None:
    stream.accept("*")
    name = "{" + "".join(_texts(stream.argument())).strip() + "}"
    begin = _with_parameters(name, stream)
    body = (*begin.body, r"\BODY", *_body(stream, 0)) if has_end else begin.body
    # In a definition, `\align` and `\endalign` are how one environment is made of another.
    body = tuple(part for word in body for part in _AS_ENVIRONMENT.get(word, [word]))
    if r"\BODY" in body and not re.fullmatch(ENVIRONMENT, name):
        middle = body.index(r"\BODY")
        macros[r"\begin" + name] = replace(begin, body=body[:middle])
        macros[r"\end" + name] = Macro(body[middle + 1 :])


DEFINERS: dict[str, Callable[[Stream, Macros], None]] = {
    r"\newcommand": _new_command,
    r"\renewcommand": _new_command,
    r"\DeclareRobustCommand": _new_command,
    r"\providecommand": _provide_command,
    r"\def": _def,
    r"\gdef": _def,
    r"\let": _let,
    r"\DeclareMathOperator": _operator,
    r"\DeclarePairedDelimiter": _paired_delimiter,
    r"\DeclarePairedDelimiterX": _paired_delimiter_with_body,
    r"\newenvironment": _environment,
    r"\renewenvironment": _environment,
    r"\NewEnviron": partial(_environment, has_end=False),
    **{rf"\{verb}DocumentCommand": _document_command for verb in ("New", "Renew", "Declare")},
}
