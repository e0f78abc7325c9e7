#!/usr/bin/env python3
"""Run derive from a clone, with nothing installed but Python. The first run makes .venv and installs into it.

python run.py all          any derive command, with its options
python run.py test         the tests, with any options for pytest
python run.py lint         ruff, mypy and import-linter
"""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = Path(os.environ.get("DERIVE_VENV") or ROOT / ".venv").resolve()
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = SCRIPTS / ("python.exe" if os.name == "nt" else "python")
OLDEST_PYTHON = (3, 11)
LINTERS = [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]]


def set_up(extra: str = "") -> None:
    """Install the project with one of its extras, unless that was done for this very pyproject.toml."""
    wanted = os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()
    stamp = VENV / f"installed-{extra or 'derive'}"
    if PYTHON.exists() and stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Installing into {VENV}. This is done once.", file=sys.stderr, flush=True)
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable"]
    for command in ([sys.executable, "-m", "venv", str(VENV)], [*pip, f".[{extra}]" if extra else "."]):
        if subprocess.call(command, cwd=ROOT, stdout=sys.stderr):
            fail("the installation failed; the messages above say why")
    stamp.write_bytes(wanted)


def fail(message: str) -> None:
    print(f"run.py: {message}", file=sys.stderr)
    sys.exit(2)


def main(command: str = "", *words: str) -> int:
    if sys.version_info < OLDEST_PYTHON:
        fail("derive needs Python {}.{} or later".format(*OLDEST_PYTHON))
    if not command:
        print(__doc__, file=sys.stderr)
        return 2
    if command == "test":
        set_up("test")
        # With `worksteal`, neighbouring tests stay in one process and share their dear fixtures.
        return subprocess.call([PYTHON, "-m", "pytest", "-n", "auto", "--dist", "worksteal", *words], cwd=ROOT)
    if command == "lint":
        set_up("lint")
        statuses = [subprocess.call([SCRIPTS / name, *options], cwd=ROOT) for name, *options in LINTERS]
        return int(any(statuses))
    set_up()
    return subprocess.call([PYTHON, "-P", "-m", "derive", command, *words])


if __name__ == "__main__":
    try:
        sys.exit(main(*sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
