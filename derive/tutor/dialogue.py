"""`derive practice` in a terminal or a pipe: show a line's left side, and answer what is typed."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import suppress

from rich.text import Text

from derive import limits
from derive.derivation import Step, WorkedResult
from derive.errors import CannotRun
from derive.language.printing import to_unicode
from derive.reader.expressions import CannotRead, IllFormed
from derive.report.findings.safe import printable
from derive.report.guide import formulas
from derive.report.guide.formulas import plain
from derive.report.guide.headlines import lines
from derive.report.guide.terminal import Terminal
from derive.tutor.clock import backstop
from derive.tutor.exercise import Exercise, Outcome, Reply, has_blank, symbols_of
from derive.tutor.shapes import shapes

HELP = "Type what stands for the ?, in LaTeX or plain text such as X^T (X theta - y). Or type hint, answer or quit."
COMMANDS = {"hint": "hint", "?": "hint", "answer": "answer", "skip": "answer", "quit": "quit", "exit": "quit"}
COMMANDS |= {"help": "help", "": "help"}
INDENT = 8
LONGEST_ECHO = 200


class Quit(Exception):
    """The student has stopped, or the input has ended."""


class Dialogue:
    def __init__(self, seed: int) -> None:
        self.terminal = Terminal()
        self.seed = seed
        self.asked = self.solved = 0

    def ask(self, prompt: str) -> str:
        """Raises `Quit`."""
        typed = self._next_line(prompt)
        if COMMANDS.get(typed.lower().lstrip(":/")) == "quit":
            raise Quit
        return typed

    def _next_line(self, prompt: str) -> str:
        """A line from a pipe is echoed, so that the output reads like the screen."""
        if sys.stdin is None:
            raise Quit
        if sys.stdin.isatty():
            with suppress(ImportError):
                import readline  # noqa: F401 (it gives `input` the arrow keys; Windows has them without it)
            try:
                return input(prompt).strip()
            except (EOFError, KeyboardInterrupt) as ending:
                print()
                raise (Quit if isinstance(ending, EOFError) else ending) from None
        sys.stdout.flush()
        line = sys.stdin.readline(limits.TEXT_CHARACTERS)
        if not line:
            raise Quit
        if len(line) == limits.TEXT_CHARACTERS:
            raise CannotRun(f"a line of the input reaches the limit of {limits.TEXT_CHARACTERS:,} characters")
        line = line.removeprefix("\ufeff").strip()
        print(prompt + printable(line[:LONGEST_ECHO]) + "…" * (len(line) > LONGEST_ECHO))
        return line

    def practise(self, worked: WorkedResult) -> None:
        """Raises `Quit`."""
        line, steps = self.terminal.line, worked.steps
        line(Text(plain(worked.result.title), "bold"))
        line(plain(worked.result.summary))
        if listed := shapes(symbols_of(steps)):
            line(f"Shapes: {listed}.", hang=2)
        line(Text(HELP, "dim"))
        line()
        exercise, reached = Exercise(steps, self.seed), -1
        for place, (step, depth, _) in enumerate(lines(worked)):
            if has_blank(step) and place > reached:
                reached = self._work_out(exercise, place, depth)
            self.terminal.step(place + 1, step, depth)
        line()
        self.terminal.conclusion(worked)

    def close(self, *, finished: bool) -> None:
        count = f" You worked out {self.solved} of {self.asked} line{'s' * (self.asked != 1)}." * bool(self.asked)
        self.terminal.line(("Done." if finished else "Stopped.") + count)

    def _work_out(self, exercise: Exercise, place: int, depth: int) -> int:
        """The last step that the student's line, or the answer, has settled."""
        step = exercise.steps[place]
        opening = to_unicode(" ".join(part.latex for part in formulas.opening(step)))
        self.terminal.line(
            Text.assemble((f"{place + 1:>2}  ", "dim"), "  " * (depth + step.continues), (opening, "bold cyan")), hang=8
        )
        hints = _hints(step)
        while True:
            typed = self.ask("> ")
            match COMMANDS.get(typed.lower().lstrip(":/")):
                case "help":
                    self._say(HELP)
                case "hint":
                    self._say(next(hints, "That was the last hint. Type answer to see the line."))
                case "answer":
                    self.asked += 1
                    return place
                case _ if (reply := self._reply(exercise, place, typed)) and reply.outcome is Outcome.RIGHT:
                    self.asked += reply.reached - place + 1
                    self.solved += reply.reached - place + 1
                    return reply.reached

    def _reply(self, exercise: Exercise, place: int, typed: str) -> Reply | None:
        try:
            with backstop():
                reply = exercise.answer(place, typed)
        except IllFormed as clash:
            self._say(f"The shapes clash: {clash}.", "Wrong. ", "bold red")
        except CannotRead as problem:
            self._say(f"That could not be read: {problem}. Try again.")
        except CannotRun as problem:
            self._say(f"That could not be judged: {problem}. Try another form.")
        else:
            self._tell(reply, place)
            return reply
        return None

    def _tell(self, reply: Reply, place: int) -> None:
        judgement, claim = reply.judgement, formulas.text(reply.claim) if reply.claim is not None else ""
        if reply.outcome is Outcome.REPEAT:
            self._say("That repeats a line that is already there. Take it one step further.")
        elif reply.outcome is Outcome.ASIDE or judgement is None:
            self._say(f"It is true that {claim}, but the derivation needs another line. Try again.")
        elif reply.outcome is Outcome.RIGHT:
            ahead = f" That is line {reply.reached + 1} already." * (reply.reached > place)
            self._say(f"({judgement.verdict}).{ahead}", "Right ", "bold green")
        elif reply.outcome is Outcome.WRONG:
            self._say(f"That says {claim}", "Wrong. ", "bold red")
            self._say(judgement.reason)
            self.terminal.counterexample(judgement, ("left side", "right side"), INDENT)
        else:
            self._say(f"It could not be decided whether {claim}. {judgement.reason} Try another form.")

    def _say(self, words: str, lead: str = "", style: str = "") -> None:
        self.terminal.line(Text.assemble((lead, style), printable(words)), INDENT)


def _hints(step: Step) -> Iterator[str]:
    """The step's reason, and then how its line begins."""
    if step.reason:
        yield plain(step.reason) + (f" It uses {', '.join(step.uses)}." if step.uses else "")
    parts = formulas.parts(step)
    start = len(formulas.opening(step)) - 1
    if len(parts) - start > 1:
        beginning = " ".join(part.latex for part in parts[start : start + (len(parts) - start) // 2])
        yield f"It begins: {to_unicode(beginning)} …"
