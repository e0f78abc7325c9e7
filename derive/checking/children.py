"""Python processes of our own, for work that may have to be stopped."""

from __future__ import annotations

import faulthandler
import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import IO

from derive import limits

OUT_OF_TIME = 1 if sys.platform == "win32" else -signal.SIGPROF  # the status that `set_clock` ends a process with
_HOME = str(Path(__file__).absolute().parents[2])


def start(module: str, stderr: IO[bytes] | int = subprocess.DEVNULL) -> subprocess.Popen[bytes]:
    """Run a module's `serve`. In a process group of its own it does not see Ctrl-C: the caller must end it."""
    return subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {module} import serve; serve()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=stderr,
        env={**os.environ, **limits.ONE_BLAS_THREAD, "PYTHONPATH": os.pathsep.join(_search_path())},
        process_group=0,
    )


def _search_path() -> list[str]:
    """This process's, but with the user's own folders last, so that none of their modules is run in place of ours."""
    folders = [os.path.abspath(folder) for folder in sys.path]
    theirs = {folder for folder in folders if any(Path(folder, name).exists() for name in ("numeric.py", "numeric"))}
    theirs |= {os.getcwd(), os.path.dirname(os.path.realpath(sys.argv[0]))}
    theirs &= {*folders} - {_HOME}
    return [*(folder for folder in folders if folder not in theirs), _HOME, *sorted(theirs)]


def set_clock(seconds: float) -> None:
    """End this process after so long, or never for 0, even inside a computation that does not return to Python.

    It counts processor time where it can, so that a busy or suspended machine changes no verdict.
    """
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, seconds)
    elif seconds:
        faulthandler.dump_traceback_later(seconds, exit=True)
    else:
        faulthandler.cancel_dump_traceback_later()
