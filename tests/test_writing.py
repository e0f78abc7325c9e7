"""Nothing is lost by writing."""

import os
import stat

import pytest

from derive.errors import CannotRun
from derive.writing import replace_files, write_output

# How the files of the first release begin.
RELEASED = [
    b'<title>a</title>\n<link rel="icon" href="data:,">\n<!-- A subset of STIX Two Math. Copyright',
    b"% Written by `derive all`. Run pdflatex twice",
    b'{\n "schema": 1,\n "seed": 0,\n "results": [',
]


@pytest.mark.parametrize("old", [*RELEASED, b"", b"#!/bin/python\n# Written by `derive all`."])
def test_our_own_output_is_replaced(tmp_path, old):
    (tmp_path / "a").write_bytes(old)
    write_output({tmp_path / "a": b"new", tmp_path / "b" / "c": b"more"})
    assert [(tmp_path / name).read_bytes() for name in ("a", "b/c")] == [b"new", b"more"]


@pytest.mark.parametrize("old", [b"<h1>Mine</h1>", b"Its pages say Written by `derive all`.", b'{"schema": 1}'])
def test_one_file_of_somebody_else_stops_them_all(tmp_path, old):
    (tmp_path / "mine").write_bytes(old)
    with pytest.raises(CannotRun, match="mine: derive did not write"):
        write_output({tmp_path / "new" / "a": b"new", tmp_path / "mine": b"new"})
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"mine": old}


def test_a_failure_replaces_nothing_and_leaves_no_draft(tmp_path):
    (tmp_path / "a").write_bytes(b"old")
    with pytest.raises(CannotRun, match="cannot write"):
        replace_files({tmp_path / "a": b"new", tmp_path / "a" / "b": b"new"})
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"a": b"old"}


@pytest.mark.skipif(os.name != "posix", reason="needs modes and symlinks")
def test_a_mode_and_a_symlink_are_kept(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_bytes(b"old")
    real.chmod(0o640)
    link.symlink_to("real")
    replace_files({link: b"new"})
    assert (link.is_symlink(), real.read_bytes(), stat.S_IMODE(real.stat().st_mode)) == (True, b"new", 0o640)
