"""Fixes as a unified diff, which `patch -p0` applies."""

from __future__ import annotations

import difflib
import re

from derive.checking.fixing import Mended
from derive.report.findings.safe import printable


def unified_diff(mended: Mended, for_terminal: bool) -> str:
    old, new = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in (mended.old, mended.new))
    name = printable(mended.file) + "\t" * (" " in mended.file)
    lines = difflib.unified_diff(old, new, name, name)
    if for_terminal:
        return "".join(printable(line.rstrip("\r\n")) + "\n" for line in lines)
    return "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)
