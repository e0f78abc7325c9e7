"""A user's LaTeX to MathML, in another process: math-core can take for ever, and cannot be interrupted.

Its time doubles with each bracket that is left open, by rules too many to mirror here.
"""

from __future__ import annotations

import json
import subprocess
import sys
from contextlib import suppress

from markupsafe import Markup

from derive import limits
from derive.checking import children


class NotConverted(Exception):
    """With math-core's complaint, if it made one."""


class Converter:
    """Use it in a `with`, which ends the process."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._stops = 0

    def __enter__(self) -> Converter:
        return self

    def __exit__(self, *_: object) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                process.kill()

    def mathml(self, source: str, large: bool = False) -> Markup:
        if self._stops >= limits.TYPESETTING_STOPS:
            raise NotConverted
        process = self._process = self._process or children.start(__name__)
        assert process.stdin and process.stdout
        try:
            process.stdin.write(json.dumps([source, large]).encode() + b"\n")
            process.stdin.flush()
            is_done, answer = json.loads(process.stdout.readline())
        except (OSError, ValueError):
            self._stops += 1
            self.__exit__()
            raise NotConverted from None
        if not is_done:
            raise NotConverted(answer)
        return Markup(answer)


def serve() -> None:
    from math_core import LatexError

    from derive.report.web import mathml

    for line in sys.stdin:
        source, large = json.loads(line)
        children.set_clock(limits.TYPESETTING_SECONDS)
        try:
            answer = [True, str(mathml(source, large=large))]
        except LatexError as error:
            answer = [False, str(error)]
        children.set_clock(0)
        print(json.dumps(answer), flush=True)
