"""Which files a path stands for."""

import os

import pytest

from derive.checking.files import Disk
from derive.checking.sources import find_sources, given_sources
from derive.errors import CannotRun


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    notes = ["b.md", "a.TEX", "z/c.ipynb", "y/d.txt"]
    others = ["e.py", "f.sty", ".#g.md", ".git/h.md", "node_modules/i.md", "env/j.md", "env/pyvenv.cfg"]
    for name in notes + others:
        (tmp_path / "notes" / name).parent.mkdir(exist_ok=True)
        (tmp_path / "notes" / name).write_text("text")
    return tmp_path / "notes"


def names(*paths):
    return [source.name.replace(os.sep, "/") for source in find_sources(paths, Disk())]


def test_a_folder_gives_its_own_notes_by_name(folder):
    assert names("notes") == ["notes/a.TEX", "notes/b.md", "notes/y/d.txt", "notes/z/c.ipynb"]


def test_a_named_file_is_taken_whatever_it_is_called_and_only_once(folder):
    assert names("notes/e.py", "./notes/y/d.txt", "notes/y") == ["notes/e.py", "./notes/y/d.txt"]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes and links")
def test_a_pipe_or_a_loop_of_links_in_a_folder_is_passed_over(folder):
    os.mkfifo(folder / "y" / "pipe.md")
    (folder / "y" / "loop").symlink_to(folder)
    assert names("notes/y") == ["notes/y/d.txt"]


@pytest.mark.parametrize(("path", "complaint"), [("missing.md", "missing.md: No such file"), ("empty", "no notes")])
def test_a_path_with_nothing_to_check_fails_when_read(folder, path, complaint):
    os.mkdir("empty")
    (source,) = find_sources([path], Disk())
    with pytest.raises(CannotRun, match=complaint):
        source.read()


@pytest.mark.parametrize("encoding", ["klingon", "base64", ""])
def test_an_unknown_encoding_is_refused(folder, encoding):
    with pytest.raises(CannotRun, match="not a text encoding"):
        find_sources(["notes"], Disk(encoding))


def test_a_given_file_that_cannot_be_read_stops_the_run(folder):
    with pytest.raises(CannotRun, match="cut off"):
        given_sources(["notes/z/c.ipynb"], Disk())


def test_a_link_to_a_folder_is_followed_once(write):
    write({"notes/a.md": "", "notes/own/b.md": "", "elsewhere/c.md": ""})
    os.symlink("../elsewhere", "notes/linked")
    os.symlink("own", "notes/again")
    assert names("notes") == ["notes/a.md", "notes/own/b.md", "notes/linked/c.md"]


def test_what_git_ignores_is_left_out_unless_it_is_named(write):
    ignores = {".git/HEAD": "", ".gitignore": "build/\n!build/b.md\n*.txt\n!\n", "n/sub/.gitignore": "!keep.txt"}
    write(ignores | dict.fromkeys(["n/a.md", "n/a.txt", "n/build/b.md", "n/sub/keep.txt"], ""))
    assert names("n") == ["n/a.md", "n/sub/keep.txt"]
    assert names("n/a.txt", "n/build") == ["n/a.txt", "n/build/b.md"]
