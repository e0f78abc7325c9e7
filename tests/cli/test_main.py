"""What all commands share: usage errors, start-up, pipes and terminals."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from derive.cli import COMMANDS, main
from derive.version import VERSION

ROOT = Path(__file__).parents[2]
DERIVE = [sys.executable, "-m", "derive"]


@pytest.mark.parametrize(
    "words",
    [["chek"], ["--nonsense"], ["check"], ["check", "--format", "xml", "a.md"], ["check", "--seed", "-1", "a.md"]],
)
def test_a_usage_error_is_one_line_and_status_2(words, capsys):
    assert main(words) == 2
    output = capsys.readouterr()
    assert (output.out, output.err.count("\n")) == ("", 1)
    assert output.err.startswith("derive: ")


def test_no_command_shows_them_all(capsys):
    assert main([]) == 2
    assert set(COMMANDS) <= set(capsys.readouterr().err.split())


def test_version(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"derive {VERSION}\n"


@pytest.mark.parametrize("words", [[], *([name] for name in COMMANDS)], ids=" ".join)
def test_help_loads_no_mathematics(words):
    command = [sys.executable, "-X", "importtime", "-m", "derive", *words, "--help"]
    run = subprocess.run(command, capture_output=True, text=True, cwd=ROOT, check=True)
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert run.stdout.startswith("usage: derive")
    assert "derive.cli" in imported
    assert not imported & {"sympy", "numpy"}


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX pipes")
@pytest.mark.parametrize("words", [["list"], ["check", "-"], ["check", "--format", "json", "-"]], ids=" ".join)
def test_a_closed_pipe_ends_the_command_quietly(words):
    reader, writer = os.pipe()
    os.close(reader)
    run = subprocess.run([*DERIVE, *words], input=b"", stdout=writer, stderr=subprocess.PIPE, cwd=ROOT)
    os.close(writer)
    assert (run.returncode, run.stderr) == (141, b"")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_is_one_line_and_status_2():
    with open("/dev/full", "w") as full:
        run = subprocess.run([*DERIVE, "check", "-"], input=b"", stdout=full, stderr=subprocess.PIPE, cwd=ROOT)
    assert (run.returncode, run.stderr) == (2, b"derive: No space left on device\n")


@pytest.mark.parametrize("words", [["list"], ["check", "-v", "-"]], ids=" ".join)
def test_a_terminal_that_knows_only_ascii_does_not_crash_it(words):
    environment = {**os.environ, "PYTHONIOENCODING": "ascii"}
    run = subprocess.run([*DERIVE, *words], input="设 $θ = 1$".encode(), capture_output=True, env=environment, cwd=ROOT)
    assert (run.returncode, run.stderr) == (0, b"")
    assert run.stdout


@pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")
def test_a_closed_standard_output_is_one_line_and_status_2():
    run = subprocess.run(
        ["sh", "-c", '"$@" >&-', "sh", *DERIVE, "check", "-"], input=b"", capture_output=True, cwd=ROOT
    )
    assert (run.returncode, run.stderr.count(b"\n")) == (2, 1)
