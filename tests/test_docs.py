"""The examples in the README and the docs run, and their links lead somewhere."""

import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(language):
    return [
        pytest.param(example, id=f"{page.name}-{number}")
        for page in PAGES
        for number, example in enumerate(re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL))
    ]


@pytest.mark.parametrize("example", examples("python"))
def test_a_python_example_runs_on_its_own(example, tmp_path):
    (tmp_path / "example.py").write_text(example, "utf-8")
    runpy.run_path(str(tmp_path / "example.py"))


@pytest.mark.parametrize("example", examples("console"))
def test_a_command_prints_what_is_shown(example):
    command, _, shown = example.partition("\n")
    words = shlex.split(command.removeprefix("$ derive "))
    run = subprocess.run([sys.executable, "-m", "derive", *words], cwd=ROOT, capture_output=True, encoding="utf-8")
    assert run.stdout.strip() == shown.strip()


def test_every_link_leads_to_a_file_and_the_readme_lists_every_page():
    linked = {
        page: {(page.parent / target).resolve() for target in re.findall(r"\]\(([\w./-]+)", page.read_text("utf-8"))}
        for page in PAGES
    }
    assert [target for targets in linked.values() for target in targets if not target.exists()] == []
    assert {page.resolve() for page in PAGES[1:]} <= linked[PAGES[0]]
