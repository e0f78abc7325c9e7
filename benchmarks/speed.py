"""The speed of each command, as a multiple of `python -c "import sympy, numpy"`, with its peak memory.

    python benchmarks/speed.py [--repeat N] [--skip-prover]

Each time is the median of the repeats, by the wall clock. Memory is that of the largest process, workers included.
The exit status is 1 if a target is missed. Needs Linux or macOS.
"""

from __future__ import annotations

import argparse
import compileall
import json
import os
import platform
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from editing import chapter, edit_latency

SHORT_NOTE = r"""Let $A \in \mathbb{R}^{m \times n}$, $X \in \mathbb{R}^{n \times p}$, $B \in \mathbb{R}^{p \times m}$.

$$\frac{\partial}{\partial X} \operatorname{tr}(AXB) = A^T B^T$$
"""
# Its numbers make each section a different problem, so that no verdict could be reused.
SECTION = r"""## Model NUMBER

Let $X \in \mathbb{R}^{m \times n}$, $w \in \mathbb{R}^n$ and $y \in \mathbb{R}^m$.

$$
\begin{aligned}
\nabla_w \frac{1}{2} \|Xw - NUMBER y\|^2
&= \nabla_w \frac{1}{2} (w^T X^T X w - DOUBLE y^T X w + SQUARE y^T y) \\
&= X^T X w - NUMBER X^T y
\end{aligned}
$$
"""
MEGABYTES = 300
FOLDER_NOTES = 8


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def long_note(sections: int) -> str:
    return "\n".join(
        SECTION.replace("NUMBER", str(k)).replace("DOUBLE", str(2 * k)).replace("SQUARE", str(k * k))
        for k in range(2, sections + 2)
    )


def run_once(words: tuple[str, ...]) -> Run:
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen([sys.executable, *words], stdout=output, stderr=subprocess.STDOUT)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        text = output.read().decode(errors="replace")
    if process.returncode:
        sys.exit(f"python {' '.join(words)} ended with status {process.returncode}:\n{text[-2000:]}")
    return Run(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), text)


def measure(repeat: int, *words: str) -> Run:
    runs = [run_once(words) for _ in range(repeat)]
    return Run(statistics.median(run.seconds for run in runs), max(run.megabytes for run in runs), runs[0].output)


def measure_check(repeat: int, path: Path, links: int, *options: str) -> Run:
    """A fast run counts only if it did the work."""
    run = measure(repeat, "-m", "derive", "check", "--format", "json", "--no-cache", *options, str(path))
    counts = json.loads(run.output)["counts"]
    if counts["proved"] != links:
        sys.exit(f"{path.name}: expected {links} proved links, got {counts}")
    return run


def report(name: str, run: Run, unit: Run, unit_name: str, target: float | None) -> bool:
    ratio = run.seconds / unit.seconds
    met = run.megabytes < MEGABYTES and (target is None or ratio <= target)
    goal = "" if target is None else f"at most {target:g}"
    figures = f"{run.seconds:7.2f} s {ratio:6.2f} x {unit_name:<13} {goal:<12} {run.megabytes:4.0f} MB"
    print(f"{name:<32}{figures}  {'ok' if met else 'MISSED'}", flush=True)
    return met


def measure_chapter(path: Path, unit: Run, repeat: int) -> list[bool]:
    os.environ.pop("DERIVE_NO_CACHE", None)
    os.environ["DERIVE_CACHE_DIR"] = str(path.with_name("cache"))
    words = ("-m", "derive", "check", "--format", "json", str(path))
    first, cached = run_once(words), measure(repeat, *words)
    if cached.output != first.output:
        sys.exit("the cache changed an answer")
    met = [report("check, an 80-display chapter", first, unit, "import", None)]
    met.append(
        report(
            "the same again, from the cache", cached, unit, "import", round(2 + first.seconds / unit.seconds / 20, 1)
        )
    )
    glance, verdict = (Run(seconds, 0, "") for seconds in edit_latency(path, repeat))
    met.append(report("lsp, an edit to a first look", glance, unit, "import", 1))
    return [*met, report("lsp, an edit to its verdict", verdict, unit, "import", 1)]


def measure_commands(folder: Path, repeat: int) -> list[bool]:
    def note(name: str, text: str) -> Path:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
        return folder / name

    unit = measure(2 * repeat + 1, "-c", "import sympy, numpy")
    met = [report("import sympy, numpy", unit, unit, "import", None)]

    imports = run_once(("-X", "importtime", "-m", "derive", "--help")).output
    met.append(report("--help", measure(repeat, "-m", "derive", "--help"), unit, "import", None))
    met.append(" sympy" not in imports)
    print(f"--help {'does not import' if met[-1] else 'IMPORTS'} SymPy")

    short = measure_check(2 * repeat + 1, note("short.md", SHORT_NOTE), 1)
    met.append(report("check, a short note", short, unit, "import", 2.5))
    long = measure_check(repeat, note("long.md", long_note(200)), 400)
    met.append(report("check, 200 sections", long, unit, "import", 25))
    longer = measure_check(1, note("longer.md", long_note(2000)), 4000)
    met.append(report("check, 2,000 sections", longer, long, "200 sections", 11))

    for number in range(FOLDER_NOTES):
        note(f"folder/{number}.md", long_note(50))
    serial = measure_check(repeat, folder / "folder", 100 * FOLDER_NOTES, "--jobs", "1")
    parallel = measure_check(repeat, folder / "folder", 100 * FOLDER_NOTES)
    met.append(report(f"check, {FOLDER_NOTES} notes, one core", serial, unit, "import", None))
    met.append(report(f"check, {FOLDER_NOTES} notes, all cores", parallel, serial, "one core", None))

    met += measure_chapter(note("chapter.md", chapter()), unit, repeat)

    guide = measure(repeat, "-m", "derive", "all", "--out", str(folder / "reports"))
    return [*met, report("all, with figures and SymPy", guide, unit, "import", 70)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--repeat", type=int, default=3, metavar="N")
    parser.add_argument("--skip-prover", action="store_true", help="leave out the prover beside SymPy")
    arguments = parser.parse_args()
    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}, {os.cpu_count()} cores")
    for package in ("derive", "numeric"):  # as an installation does, and as SymPy and NumPy are
        compileall.compile_dir(Path(__file__).parents[1] / package, quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        met = measure_commands(Path(folder), max(1, arguments.repeat))
    if not arguments.skip_prover:
        print(flush=True)
        met.append(subprocess.call([sys.executable, Path(__file__).with_name("prover.py")]) == 0)
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
