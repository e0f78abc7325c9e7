"""Settings, a baseline and fixes, from end to end."""

import json
import subprocess
from pathlib import Path

import pytest

from derive.cli import main

SLIP = "\n$$\n(a+b)^2 = a^2 - 2ab + b^2\n$$\n"
WRONG = "Let $a, b \\in \\mathbb{R}$. Then\n" + SLIP


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch, cache):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DERIVE_CACHE_DIR", str(cache))
    monkeypatch.delenv("DERIVE_NO_CACHE", raising=False)
    Path("notes").mkdir()
    Path("notes/a.md").write_text(WRONG)


def test_a_baseline_survives_moves_but_excuses_nothing_new(capsys, monkeypatch):
    assert main(["check", "notes", "--write-baseline", "known.json"]) == 0
    Path("derive.toml").write_text('baseline = "known.json"\nstrict = true')
    Path("notes/a.md").write_text("# Title\n\n" + WRONG.replace(" = ", "\n  = "))
    monkeypatch.chdir("notes")
    assert main(["check", "a.md"]) == 0
    assert capsys.readouterr().out.splitlines()[-1].startswith("No new errors.")
    Path("a.md").write_text(WRONG + "\n# Again\n\n" + WRONG)
    assert main(["check", "a.md"]) == 1
    assert "Found 1 error." in capsys.readouterr().out


def test_the_first_format_of_baseline_still_opens_and_other_files_keep_their_entries():
    entry = {"file": "notes/a.md", "severity": "error", "fingerprint": "e48e39a1ffa33a43", "source": ""}
    Path("known.json").write_text(json.dumps({"schema": 1, "baseline": [entry, {**entry, "file": "gone.md"}]}))
    assert main(["check", "notes", "--baseline", "known.json"]) == 0
    assert main(["check", "notes", "--exclude", "a.md", "--write-baseline", "known.json"]) == 0
    assert json.loads(Path("known.json").read_text())["baseline"] == [entry]


@pytest.mark.parametrize(
    ("name", "text", "words", "complaint"),
    [
        ("derive.toml", "strict = ", [], "not valid TOML"),
        ("derive.toml", "exlude = []", [], "exlude is not a setting"),
        ("pyproject.toml", "[tool.derive]\ngiven = [1]", [], "given must be a list of strings"),
        ("pyproject.toml", "[tool.derive]\ngiven = 'no.tex'", [], "no.tex: No such file"),
        ("derive.toml", "baseline = 'no.json'", [], "make it with --write-baseline"),
        ("derive.toml", "baseline = ''", [], "baseline has an empty string"),
        ("derive.toml", "given = ['']", [], "given has an empty string"),
        ("b.json", '{"schema": 2}', ["--baseline", "b.json"], "newer derive"),
        ("b.json", "{\n<<<<<<<", ["--baseline", "b.json"], "b.json:2: is not a baseline, or is damaged"),
        ("b.json", "mine", ["--write-baseline", "b.json"], "derive did not write"),
        ("b.json", "", ["--fix", "-"], "not standard input"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(capsys, name, text, words, complaint):
    Path(name).write_text(text)
    assert main(["check", "notes", *words]) == 2
    assert complaint in capsys.readouterr().err
    assert (Path(name).read_text(), Path("notes/a.md").read_text()) == (text, WRONG)


def test_exclusions_hold_for_named_files_too():
    for glob, status in {
        "notes": 0,
        "./notes/": 0,
        "*.md": 0,
        str(Path("notes/a.md").absolute()): 0,
        "b.md": 1,
    }.items():
        assert main(["check", "notes/a.md", "--exclude", glob]) == main(["check", ".", "--exclude", glob]) == status
    Path("pyproject.toml").write_text('[tool.derive]\nexclude = ["/notes/a.md"]')
    assert main(["check", "notes"]) == 0


def test_fix_makes_the_change_that_diff_prints(capsysbinary, git):
    right = WRONG.replace("- 2ab", "+ 2ab")
    assert main(["check", "notes", "--diff"]) == 1
    assert Path("notes/a.md").read_text() == WRONG
    subprocess.run([git, "apply", "-p0"], input=capsysbinary.readouterr().out, check=True)
    assert Path("notes/a.md").read_text() == right
    Path("notes/a.md").write_text(WRONG)
    assert main(["check", "notes", "--fix"]) == 0
    assert Path("notes/a.md").read_text() == right
