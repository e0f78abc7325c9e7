"""Files, notebooks and places."""

import json

import pytest

from derive import limits
from derive.checking.files import file_text
from derive.errors import CannotRun
from derive.reader.source import read_text
from derive.reader.source.document import Formula

NOTE = "# 标题\n\n设 $a = b$。\n\n$$\nc = d\n$$\n"


def read_file(path, encoding="utf-8"):
    return read_text(file_text(path, encoding), path)


def places(document):
    return [tuple(document.place(block.span.start)) for block in document.blocks if isinstance(block, Formula)]


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": kind, "source": source} for kind, source in cells], "nbformat": 4})


@pytest.mark.parametrize(
    ("data", "encoding"),
    [
        (NOTE.encode(), "utf-8"),
        (NOTE.encode("utf-8-sig"), "utf-8"),
        (NOTE.replace("\n", "\r\n").encode(), "utf-8"),
        (NOTE.replace("\n", "\r").encode(), "utf-8"),
        (NOTE.encode("gb18030"), "gb18030"),
        (NOTE.encode("utf-16"), "utf-16"),
    ],
)
def test_encodings_and_line_ends_change_nothing(tmp_path, data, encoding):
    (tmp_path / "a.MD").write_bytes(data)
    document = read_file(str(tmp_path / "a.MD"), encoding)
    assert document.blocks == read_text(NOTE).blocks
    assert places(document) == [(None, 3, 3), (None, 5, 1)]


def test_only_line_ends_end_a_line():
    assert places(read_text("a\fb\u2028c\x85 $x$")) == [(None, 1, 8)]


@pytest.mark.parametrize("name", ["a.ipynb", "a.IPYNB", "-"])
def test_a_notebook_counts_every_cell_and_lines_within_one(name):
    text = notebook(
        ("code", ["'$a$'"]),
        ("markdown", ["```\n", "never closed"]),
        ("markdown", []),
        ("raw", "$b$"),
        ("markdown", ["text\r\n", "so $c$"]),
        ("markdown", "$$d$$"),
    )
    assert places(read_text(text, name)) == [(5, 2, 4), (6, 1, 1)]


@pytest.mark.parametrize(
    ("name", "data", "complaint"),
    [
        ("a.md", NOTE.encode("gb18030"), "--encoding"),
        ("a.md", NOTE.encode("utf-16"), "--encoding"),
        ("a.md", b"\x7fELF\0\0\0", "binary"),
        ("a.ipynb", notebook(("markdown", "$a$")).encode()[:-9], "cut off"),
        ("a.ipynb", b"[" * 100_000, "cut off"),
        ("a.ipynb", b"[1]", "not a Jupyter notebook"),
        ("a.ipynb", notebook(("markdown", [1])).encode(), "not a Jupyter notebook"),
        ("a.md", b"a" * (limits.TEXT_CHARACTERS + 1), "limit"),
        ("a.md", b"\n" * (limits.TEXT_LINES + 1), "limit"),
        ("a.tex", b"$a$ " * (limits.NOTE_FORMULAS + 1), "limit"),
    ],
    ids=lambda value: value[:16] if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, name, data, complaint):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(CannotRun, match=f"{name}: .*{complaint}"):
        read_file(str(tmp_path / name))


@pytest.mark.parametrize("name", ["a.md", "a.tex", "a.ipynb"])
def test_an_empty_file_has_no_formulas(name):
    assert places(read_text("", name)) == places(read_text("\n", name)) == []


def test_a_huge_file_is_refused(tmp_path):
    with open(tmp_path / "a.md", "wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    with pytest.raises(CannotRun, match="larger than the limit"):
        read_file(str(tmp_path / "a.md"))
