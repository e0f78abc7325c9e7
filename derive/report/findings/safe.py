"""A user's text must not steer the terminal or the CI log that shows it."""

import re

# Controls, line separators, overrides of the writing direction, and halves of surrogate pairs.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """One line, with as many characters as `text`."""
    return _UNSAFE.sub(lambda match: " " if match[0] in "\t\n" else "\ufffd", text)
