"""Which symbol each parameter of a function stands for."""

from __future__ import annotations

import inspect
import re
import unicodedata
from collections.abc import Callable, Mapping
from typing import Any

from derive.errors import CannotRun
from derive.language.expr import Symbol
from derive.language.printing import to_unicode
from derive.testing.target import Target

_FONTS = re.compile(r"\\(?:math[a-z]+|boldsymbol|bm|text|operatorname|var(?=[a-z]))")
_GATHERING = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)
_SHORT = {"lam": "lambda", "lamb": "lambda", "lmbda": "lambda", "lamda": "lambda", "eps": "epsilon"}


def symbols_of(code: Callable[..., Any], target: Target, names: Mapping[str, str]) -> dict[inspect.Parameter, Symbol]:
    """A parameter with a default may stand for none. Every input of the formula needs a parameter."""
    try:
        parameters = inspect.signature(code).parameters
    except (TypeError, ValueError):
        raise CannotRun("the code has no named parameters; wrap it, as in `lambda x: np.tanh(x)`") from None
    if unknown := sorted(names.keys() - parameters.keys()):
        raise CannotRun(f"`names` has {unknown[0]}, which is not a parameter of the code")
    found, spare = {}, []
    for name, parameter in parameters.items():
        matches = [symbol for symbol in target.symbols if _parts(symbol.name) == _parts(names.get(name, name))]
        # `X` holds the examples x_i, one in each row.
        matches = matches or [
            symbol for symbol in target.symbols if symbol.axes and _parts(symbol.name) == _parts(name.lower())
        ]
        if len(matches) == 1:
            found[parameter] = matches[0]
        elif name in names or (parameter.default is parameter.empty and parameter.kind not in _GATHERING):
            spare.append(name)
    missing = [to_unicode(symbol.name) for symbol in target.inputs if symbol not in found.values()]
    if spare or missing:
        faults = [f"no one symbol is called {', '.join(spare)}"] * bool(spare)
        faults += [f"no parameter stands for {', '.join(sorted(missing))}"] * bool(missing)
        raise CannotRun(f"{', and '.join(faults)}. Pair them with names={{'parameter': 'symbol'}}. {target.reading}")
    return found


def _parts(name: str) -> tuple[list[str], list[str]]:
    r"""The same for `W1` and `W^{[1]}`, and for `y_hat` and `\hat{y}`."""
    spelt = re.sub("[α-ωΑ-Ω]", lambda letter: f" {_greek(letter[0])} ", _FONTS.sub(" ", name))
    return sorted(_SHORT.get(word, word) for word in re.findall("[A-Za-z]+", spelt)), re.findall(r"\d+", spelt)


def _greek(letter: str) -> str:
    name = unicodedata.name(letter, "?").split()[-1].lower().replace("lamda", "lambda")
    return name.capitalize() if letter.isupper() else name
