"""The stand-in's `$pid$` tells a fresh answer from a stored one."""

from dataclasses import replace

from derive.checking import cache
from derive.checking.pool import checking
from derive.checking.protocol import Settings, Task
from derive.checking.results import CheckedStep, Explanation, Fact
from derive.checking.sources import Source

STEP = CheckedStep("a.md", None, 1, 1, 1, 2, "refuted", "why", ("c",), {"x": [[1, 0.1]]}, (1, [2]))
STEP = replace(STEP, relies_on=("r",), facts=(Fact("f", "stated", "a.md", None, 1),), weighed=(Explanation("e", 1),))
TASK = Task(Source("a.md", "$a$"), Settings())


def check(text, folder):
    settings = Settings(cache=str(folder), checker="tests.checking.stand_in:check_document")
    with checking([Source("a.md", text)], settings) as notes:
        return next(notes)


def test_an_unchanged_note_is_not_checked_again_unless_it_was_stopped(tmp_path):
    assert check("$pid$ $wrong$", tmp_path) == check("$pid$ $wrong$", tmp_path)
    assert check("$raise$", tmp_path).stops
    assert len(list(tmp_path.iterdir())) == 1


def test_all_that_an_answer_depends_on_is_in_the_key(tmp_path, monkeypatch):
    cache.Entry(tmp_path, TASK).store([STEP])
    assert cache.Entry(tmp_path, TASK).load() == [STEP]
    for other in (
        replace(TASK, source=Source("a.md", "$b$")),
        replace(TASK, source=Source("a.md", "$a$", preambles=(r"\def\a{}",))),
        replace(TASK, settings=Settings(seed=1)),
        replace(TASK, settings=Settings(given=(Source("g.md", ""),))),
    ):
        assert cache.Entry(tmp_path, other).load() is None
    monkeypatch.setattr(cache, "_code", lambda: "another release")
    assert cache.Entry(tmp_path, TASK).load() is None


def test_a_damaged_or_unwritable_cache_is_passed_over(tmp_path):
    cache.Entry(tmp_path, TASK).store([STEP])
    (path,) = tmp_path.iterdir()
    path.write_bytes(path.read_bytes().replace(b"refuted", b"checked"))
    assert cache.Entry(tmp_path, TASK).load() is None
    cache.Entry(path, TASK).store([STEP])
    assert cache.Entry(path, TASK).load() is None
