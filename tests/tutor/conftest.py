import ast
import importlib.util
import io

import pytest

from derive.cli import main
from derive.report.guide.loading import load_guide


@pytest.fixture(scope="session")
def guide():
    return load_guide(0)


@pytest.fixture
def derive(capsys, monkeypatch):
    """Runs the command line, and gives its status, output and complaints."""

    def run(*words, typing=()):
        monkeypatch.setenv("COLUMNS", "200")
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in typing)))
        status = main(words)
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def imported(tmp_path):
    """Saves generated source as a module, and gives its last function."""

    def last_function(source):
        (path := tmp_path / "answer.py").write_text(source, encoding="utf-8")
        spec = importlib.util.spec_from_file_location("answer", path)
        spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
        return getattr(module, ast.parse(source).body[-1].name)

    return last_function
