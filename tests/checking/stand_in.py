"""A checker whose formulas name what it does, to test the workers apart from the mathematics."""

import os
import re
import time
from pathlib import Path

from derive.judge import Judgement, Verdict, given, undecided
from derive.reader.finding import Finding
from derive.reader.source.document import Formula


def check_document(document, givens, *, seed, watch):
    if "broken from the start" in document.text:
        raise ValueError("at once")
    for block in document.blocks:
        if isinstance(block, Formula):
            watch(block.span)
            word = "".join(token.text for token in block.tokens)
            if block.problem:
                yield Finding(block.span, undecided(block.problem))
            elif word == "wrong":
                yield Finding(block.span, Judgement(Verdict.REFUTED, word), fix="two\nlines")
            else:
                yield Finding(block.span, given(str(_act(word, document, givens, seed))))


def _act(word, document, givens, seed):
    match word:
        case "hang":
            return re.match("(a+)+b", "a" * 100)  # holds the interpreter's lock
        case "wait":
            Path(document.name).with_suffix(".pid").write_text(str(os.getpid()))
            while True:
                pass
        case "nap":
            time.sleep(0.05)
        case "crash":
            os._exit(3)
        case "raise":
            raise KeyError("a bug")
        case "recurse":
            return _act(word, document, givens, seed)
        case "grow":
            return len(bytearray(2**31))
        case "print":
            print("stray output", flush=True)
        case "pid":
            return os.getpid()
        case "settings":
            return [given.name for given in givens], seed, os.environ["OPENBLAS_NUM_THREADS"]
    return word
