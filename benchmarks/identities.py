"""Check random identities in varied notation. No false one may pass, and no true one may be an error.

    python -m benchmarks.identities [--start SEED] [--count N] [--jobs N]
    python -m benchmarks.identities --show SEED

An even seed gives a true identity, and an odd one a false one. A long run can be split or resumed by its seeds.
Each note that is not confirmed or caught gets a line. The exit status is 1 if there is a fault.
"""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from benchmarks.random_notes.notes import Note, random_note
from derive.checking.pool import checking
from derive.checking.protocol import Settings
from derive.checking.results import CheckedNote
from derive.checking.sources import Source

BATCH = 250


class Outcome(StrEnum):
    PROVED = "true, proved"
    CHECKED = "true, checked"
    UNCONFIRMED = "true, not confirmed"
    MENDED = "false, caught, with a fix"
    CAUGHT = "false, caught, with no fix"
    MISSED = "false, not caught"
    FALSE_ALARM = "FAULT: a true link is an error"
    PASSED = "FAULT: a false link passes"
    STOPPED = "FAULT: the check was stopped"


FAULTS = {Outcome.FALSE_ALARM, Outcome.PASSED, Outcome.STOPPED}
SETTLED = {Outcome.PROVED, Outcome.CHECKED, Outcome.MENDED, Outcome.CAUGHT}


class Trial(NamedTuple):
    note: Note
    outcome: Outcome
    reason: str = ""


def trials(seeds: range, jobs: int | None = None) -> Iterator[Trial]:
    for start in range(0, len(seeds), BATCH):
        notes = [random_note(seed) for seed in seeds[start : start + BATCH]]
        with checking([Source(note.name, note.text) for note in notes], Settings(), jobs) as results:
            yield from map(assess, notes, results)


def assess(note: Note, result: CheckedNote) -> Trial:
    if result.failure or result.stops:
        return Trial(note, Outcome.STOPPED, result.failure or result.stops[0])
    start = result.document.text.rindex(note.last_side)
    last = [step for step in result.steps if step.span.end > start and step.span.start < start + len(note.last_side)]
    confirmed = [step.verdict for step in result.steps if step.holds]
    doubt = next((step.message for step in (*result.steps, *last) if step.verdict == "undecided"), "Taken as given.")
    if note.true:
        if result.errors:
            return Trial(note, Outcome.FALSE_ALARM, result.errors[0].message)
        if len(confirmed) < note.links:
            return Trial(note, Outcome.UNCONFIRMED, doubt)
        return Trial(note, Outcome.CHECKED if "checked" in confirmed else Outcome.PROVED)
    if passed := [step for step in last if step.holds]:
        return Trial(note, Outcome.PASSED, passed[0].message)
    # A false link with no true one before it may be blamed on either side.
    if stray := [error for error in result.errors if note.links > 1 and error not in last]:
        return Trial(note, Outcome.FALSE_ALARM, stray[0].message)
    if not result.errors:
        return Trial(note, Outcome.MISSED, doubt)
    return Trial(note, Outcome.CAUGHT if result.errors[0].fix is None else Outcome.MENDED)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--start", type=int, default=0, metavar="SEED")
    parser.add_argument("--count", type=int, default=10_000, metavar="N")
    parser.add_argument("--jobs", type=int, metavar="N")
    parser.add_argument("--show", type=int, metavar="SEED", help="print one note, to pipe into `derive check -v -`")
    arguments = parser.parse_args()
    if arguments.show is not None:
        print(random_note(arguments.show).text)
        return 0
    tally: Counter[Outcome] = Counter()
    for note, outcome, reason in trials(range(arguments.start, arguments.start + arguments.count), arguments.jobs):
        tally[outcome] += 1
        if outcome not in SETTLED:
            print(f"{note.name} ({note.subject}): {outcome}: {reason}", flush=True)
        if tally.total() % BATCH == 0:
            print(f"{tally.total():,} done", file=sys.stderr)
    for outcome in Outcome:
        print(f"{tally[outcome]:>6,}  {outcome}")
    return int(bool(FAULTS & set(tally)))


if __name__ == "__main__":
    sys.exit(main())
