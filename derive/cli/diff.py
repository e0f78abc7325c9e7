"""`derive diff FORMULA --wrt SYMBOL`: a derivative in matrix notation, proved before it is printed."""

from __future__ import annotations

import argparse
import io
import re
import sys
from collections.abc import Sequence
from pkgutil import resolve_name

from derive.cli import OK, WRONG, complain, natural
from derive.errors import CannotRun

FORMATS = {name: f"derive.tutor.formats:as_{name}" for name in ("text", "latex", "numpy")}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("formula", metavar="FORMULA", help="in LaTeX or plain text, such as '||X theta - y||^2' or 'f(x) = x^T A x'")
    add("--wrt", required=True, metavar="SYMBOL", help="the symbol to differentiate by, such as theta or W")
    add(
        "--let",
        action="append",
        default=[],
        metavar="DECLARATION",
        help="such as 'X in R^(m x n)', 'A symmetric' or 'h(x) = w^T x'; other shapes are inferred",
    )
    add("--hessian", action="store_true", help="the second derivative, in place of the gradient or Jacobian")
    add("--format", choices=FORMATS, default="text", help="how to print the answer (default: text)")
    add("--seed", type=natural, default=0, metavar="N", help="the seed of the random trials (default: 0)")
    parser.epilog = "Put the formula in single quotes, so that the shell leaves its backslashes alone."


def shielded(words: Sequence[str]) -> list[str]:
    """A space in front of a formula such as -x^2, which argparse would take for an option."""
    return [
        word if re.fullmatch(r"-h|--([a-z][a-z-]+(=.*)?)?|[^-].*", word, re.DOTALL) else f" {word}" for word in words
    ]


def run(arguments: argparse.Namespace) -> int:
    from derive.language.printing.code import NoCode
    from derive.reader.expressions import CannotRead, IllFormed
    from derive.tutor.clock import backstop
    from derive.tutor.derivatives import proved_derivative
    from derive.typed import read_question

    try:
        with backstop():
            function = read_question(arguments.formula, arguments.wrt, arguments.let)
            derivative = proved_derivative(function, 2 if arguments.hessian else 1, arguments.seed)
            answer = resolve_name(FORMATS[arguments.format])(derivative)
    except IllFormed as error:
        complain(str(error))
        return WRONG
    except (CannotRead, NoCode) as error:
        raise CannotRun(str(error)) from None
    if arguments.format != "text" and isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # what Python and LaTeX expect of the file that this is saved to
    print(answer)
    return OK
