"""Workers: order, backstops, and that none is left behind."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from derive import limits
from derive.checking.pool import checking
from derive.checking.protocol import Settings
from derive.checking.results import ERRORS, HOLDING, VERDICTS
from derive.checking.sources import Source
from derive.judge import Verdict

STAND_IN = "tests.checking.stand_in:check_document"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's memory limit and /proc")


def check(*texts, jobs=1, progress=lambda *_: None, **settings):
    sources = [Source(f"{number}.md", text) for number, text in enumerate(texts)]
    with checking(sources, Settings(checker=STAND_IN, **settings), jobs, progress) as notes:
        return list(notes)


def messages(note):
    return [step.message for step in note.steps]


def test_the_verdicts_are_the_judges():
    assert tuple(Verdict) == VERDICTS
    assert tuple(verdict for verdict in Verdict if verdict.is_error) == ERRORS
    assert tuple(verdict for verdict in Verdict if verdict.holds) == HOLDING


def test_notes_come_in_order_from_no_more_workers_than_asked():
    done = {}
    notes = check(*[f"${number}$ $print$ $pid$" for number in range(12)], jobs=2, progress=done.__setitem__)
    assert [messages(note)[0] for note in notes] == [str(number) for number in range(12)]
    assert len({messages(note)[2] for note in notes}) == 2
    assert list(done.values()) == [1] * 12


def test_settings_reach_the_worker():
    given = (Source("a.tex", r"\def\a{sett}"), Source("b.tex", r"\def\b{ings}"))
    (note,) = check(r"$\a\b$", given=given, seed=7)
    assert messages(note) == ["(['a.tex', 'b.tex'], 7, '1')"]


def test_a_fix_has_the_files_own_line_ends():
    unix, windows = check("\n $wrong$", "\r\n $wrong$")
    assert [(step.line, step.column, step.end_column, step.fix) for step in unix.errors + windows.errors] == [
        (2, 2, 9, "two\nlines"),
        (2, 2, 9, "two\r\nlines"),
    ]


@pytest.mark.parametrize(
    ("word", "cause"),
    [
        ("hang", "limit of 1 seconds"),
        ("recurse", "nested too deeply"),
        ("crash", "status 3"),
        ("raise", "bug (KeyError at stand_in.py"),
        pytest.param("grow", "MB of memory", marks=on_linux),
    ],
)
def test_a_step_that_stops_the_worker_is_undecided_and_the_rest_is_checked(word, cause):
    note, next_note = check(f"$wrong$\n${word}$\n$after$", "$next$", seconds=1 if word == "hang" else 60)
    assert [(step.line, step.verdict) for step in note.steps] == [(1, "refuted"), (2, "undecided"), (3, "given")]
    assert cause in note.steps[1].message
    assert note.stops[0].startswith("0.md:2:1: stopped: ")
    assert (note.failure, messages(next_note)) == (None, ["next"])


@pytest.mark.parametrize(("word", "limit"), [("raise", "STOPS_PER_NOTE"), ("hang", "TIMEOUTS_PER_NOTE")])
def test_a_note_that_keeps_stopping_is_given_up_on(monkeypatch, word, limit):
    monkeypatch.setattr(limits, limit, 2)
    (note,) = check("$first$ " + f"${word}$ " * 50, seconds=1 if word == "hang" else 60)
    assert [step.verdict for step in note.steps] == ["given"] + ["undecided"] * 50
    assert (len(note.stops), "not tried" in messages(note)[-1]) == (2, True)


def test_a_bad_note_does_not_stop_the_others():
    broken, binary, good = check("broken from the start", "\0", "$fine$")
    assert "could not be checked to its end" in broken.failure
    assert "binary" in binary.failure
    assert messages(good) == ["fine"]


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@on_linux
@pytest.mark.parametrize(("name", "status"), [("SIGINT", 130), ("SIGTERM", -15), ("SIGKILL", -9)])
def test_no_worker_outlives_its_parent(tmp_path, name, status):
    program = f"""
import functools, signal, sys
from derive.cli import check, main
signal.signal(signal.SIGINT, signal.default_int_handler)
check.Settings = functools.partial(check.Settings, checker={STAND_IN!r}, seconds=600)
sys.exit(main(["check", "--jobs", "2", {str(tmp_path)!r}]))"""
    for stem in "abc":
        (tmp_path / f"{stem}.md").write_text("$wait$")
    marks = [tmp_path / "a.pid", tmp_path / "b.pid"]
    with subprocess.Popen(
        [sys.executable, "-c", program], stderr=subprocess.PIPE, cwd=Path(__file__).parents[2]
    ) as run:
        try:
            wait_for(lambda: all(mark.exists() and mark.read_text() for mark in marks))
        finally:
            os.kill(run.pid, getattr(signal, name))
        assert (run.wait(60), run.stderr.read()) == (status, b"")
    wait_for(lambda: not any(is_running(mark.read_text()) for mark in marks))
    assert not (tmp_path / "c.pid").exists()
